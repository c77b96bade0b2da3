from battleship.rules.shots import HIT, MISS, Shot, ShotGrid, Sunk
from battleship.rules.square import Ship, Square, all_squares
from tests.table import SMALL, squares

A1, B1, C1, A3, A4, E5 = squares("A1 B1 C1 A3 A4 E5")


def test_columns_are_letters_and_rows_are_numbers():
    assert str(Square(column=2, row=6)) == "C7"
    assert [str(square) for square in all_squares(10)[9::90]] == ["J1", "J10"]
    assert [str(Ship.at(B1, 3, vertical)) for vertical in (False, True)] == ["B1-D1", "B1-B3"]


def test_a_grid_keeps_its_marks_in_order_with_the_lengths_afloat():
    shots = [Shot(E5, MISS), Shot(A3, HIT), Shot(A4, Sunk(2))]
    grid = ShotGrid(SMALL, shots)
    assert (grid.shots, grid.afloat, grid.sunk, grid.hits) == (shots, [3], [2], {A3, A4})
    assert len(grid.untried()) == grid.untried_count == 22
    assert [shot.described() for shot in shots] == [
        {"square": "E5", "result": "miss"},
        {"square": "A3", "result": "hit"},
        {"square": "A4", "result": "sunk", "length": 2},
    ]
