from random import Random

from battleship.rules.ruleset import Rules
from battleship.rules.shots import HIT, MISS, Shot, ShotGrid, Sunk
from battleship.rules.square import Ship, Square, all_squares
from tests.positions import brute_force_game, grid_of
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


def test_where_ships_may_not_touch_the_water_round_a_sunk_ship_and_diagonal_to_a_hit_is_too_close():
    calls = "A1x C1x B1=3 A2 E5x"
    assert grid_of(calls, Rules(touching=False)).too_close() == set(
        squares("B2 C2 D2 D1 D4 F4 D6 F6")
    )
    assert grid_of(calls).too_close() == set()


def test_a_square_that_is_too_close_holds_a_ship_in_no_fleet_that_fits():
    marked = 0
    for grid, fleets in brute_force_game(Rules(5, (3, 2, 2), touching=False), Random(1)):
        close = grid.too_close()
        assert all(close.isdisjoint(fleet.ship_at) for fleet in fleets)
        marked += len(close)
    assert marked > 20
