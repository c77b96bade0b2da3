from random import Random

import pytest

from battleship.inference.clues import Clues
from battleship.inference.readings import Budget, OutOfSteps, readings
from battleship.inference.sunk import sunk_squares
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules
from battleship.rules.shots import ShotGrid
from tests.positions import SMALL, brute_force_game, grid_of, squares


def sunk_in_all(fleets, grid):
    return {
        hit
        for hit in grid.hits
        if all(grid.hits.issuperset(fleet.ship_at[hit].squares) for fleet in fleets)
    }


@pytest.mark.parametrize("rules", SMALL, ids=str)
def test_sunk_squares_and_the_number_of_fleets_agree_with_brute_force(rules):
    rng = Random(1)
    for _ in range(8):
        for grid, fleets in brute_force_game(rules, rng):
            if len(fleets) < 1000:
                assert sunk_squares(grid) == sunk_in_all(fleets, grid)
                # Two unhit ships of one length make one reading, whichever has which name.
                layouts = {frozenset(fleet.ship_at.values()) for fleet in fleets}
                assert sum(1 for _ in readings(Clues(grid), Budget(10**9))) == len(layouts)


def test_rule_17_a_lone_line_of_hits_is_the_sunk_ship():
    assert sunk_squares(grid_of("C7x C8x C9=3")) == squares("C7 C8 C9")


def test_rule_17_hits_that_could_be_either_ship_are_not_marked():
    assert sunk_squares(grid_of("C5x E5x D5=2")) == squares("D5")


def test_rule_17_the_order_of_the_replies_counts():
    assert sunk_squares(grid_of("C5x D5=2 E5x")) == squares("C5 D5")


def test_rule_17_a_hit_with_no_room_for_a_ship_afloat_belongs_to_the_sunk_one():
    assert sunk_squares(grid_of("A1x C1x B1=2")) == squares("B1")
    assert sunk_squares(grid_of("A1x C1x B1=2 A2")) == squares("A1 B1")


def test_rule_17_two_doubtful_wrecks_can_cover_the_same_squares_either_way():
    assert sunk_squares(grid_of("A1x B2x B1=2 A2=2", Rules(ships=(3, 2, 2)))) == squares(
        "A1 A2 B1 B2"
    )


def test_named_hits_leave_no_doubt_which_squares_sank():
    assert sunk_squares(grid_of("C5x/R E5x/D D5=2/D", PRESETS["hasbro"])) == squares("D5 E5")


def test_a_search_that_runs_out_marks_less_and_never_more(monkeypatch):
    monkeypatch.setattr("battleship.inference.sunk._STEPS", 0)
    assert sunk_squares(grid_of("A1x C1x B1=2 A2")) == squares("B1")


def test_replies_that_fit_no_fleet_prove_nothing():
    assert sunk_squares(grid_of("A1x C1x B1=2 A2 C2 D1")) == squares("B1")


def test_a_search_stops_when_its_budget_is_spent():
    with pytest.raises(OutOfSteps):
        list(readings(Clues(ShotGrid(CLASSIC)), Budget(50_000)))
