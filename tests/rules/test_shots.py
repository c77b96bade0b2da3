from random import Random

import pytest

from battleship.rules.fleet import Misplaced, check_ship, touching_pairs
from battleship.rules.ruleset import Rules
from battleship.rules.shots import HIT, MISS, Hit, Shot, ShotGrid, Sunk
from battleship.rules.square import Ship, Square, all_squares
from tests.positions import brute_force_game, grid_of
from tests.table import SMALL, fleet, squares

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


def test_a_square_has_four_neighbours():
    assert Square(2, 6).neighbours() == squares("B7 D7 C6 C8")


def test_only_a_ship_of_the_fleet_can_be_named():
    assert ShotGrid(SMALL, [Shot(A1, Hit(0)), Shot(A3, Hit(2))]).hits_on == {0: [A1]}


@pytest.mark.parametrize("last", ["B3", "C3", "D3", "E3", "F3"])
def test_all_the_water_round_a_sunk_ship_is_too_close_whichever_square_sank_it(last):
    rules, ship = Rules(7, (5,), touching=False), Ship(*squares("B3 F3"))
    hits = [Shot(square, HIT) for square in ship.squares if str(square) != last]
    grid = ShotGrid(rules, [*hits, Shot(*squares(last), Sunk(5))])
    assert grid.too_close() == {s for s in all_squares(7) if ship.distance(Ship(s, s)) == 1}


def test_ships_touch_at_a_corner_but_not_across_a_square():
    assert touching_pairs(fleet("A1-D1 E2-E4 A3-B3")) == [(0, 1)]


def test_a_ship_off_the_grid_is_blamed_on_no_other():
    with pytest.raises(Misplaced, match=r"runs from A1 to E5$"):
        check_ship(SMALL, Ship(*squares("E5 F5")), ())


def test_a_preset_is_found_by_its_name():
    assert Rules.named("quick") == Rules(7, (4, 3, 2))
    with pytest.raises(ValueError, match="classic, quick, hasbro, russian, and not 'fast'"):
        Rules.named("fast")
