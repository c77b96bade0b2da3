from random import Random
from statistics import fmean

import pytest

from battleship.bots.habits import PastGame
from battleship.bots.level import Level
from battleship.bots.shooting import choose_calls
from battleship.bots.spacing import apart_by_chance, belief_in_spacing
from battleship.rules.fleet import touching_pairs
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules, Turns
from battleship.rules.shots import MISS, ShotGrid
from battleship.rules.turns import Target
from tests.benchmarks import bots_opponents as opponents
from tests.benchmarks.bots_strength import shots_to_sink
from tests.positions import grid_of, history, squares
from tests.table import fleet

APART = history(opponents.never_touching, 10)


@pytest.mark.parametrize("rules", [CLASSIC, PRESETS["quick"], Rules(5, (5, 1))], ids=str)
def test_the_chance_that_no_ships_touch_is_near_what_random_fleets_show(rules):
    rng = Random(1)
    share = fmean(not touching_pairs(random_fleet(rules, rng)) for _ in range(2000))
    assert apart_by_chance(rules.size, rules.ships) == pytest.approx(share, rel=0.35)


def test_spacing_is_believed_after_a_few_such_fleets_and_not_after_one():
    assert belief_in_spacing(APART[:1]) < 0.5 < 0.9 < belief_in_spacing(APART[:3])
    assert belief_in_spacing(history(opponents.uniform, 10)) < 0.01


def test_fleets_that_the_rules_kept_apart_show_no_habit():
    forced = [PastGame(size, ships, touching=False) for size, ships, _ in APART]
    assert belief_in_spacing(forced) == belief_in_spacing([])


def test_the_water_round_a_sunk_ship_is_left_until_last_and_not_for_good():
    grid = grid_of("A1x B1x C1=3", Rules(5, (3, 2)))
    ring, calls = squares("A2 B2 C2 D2 D1"), []
    while len(calls) < 22 and not ring.intersection(calls):
        calls += choose_calls(Level.HARD, grid, 1, Random(1), APART)
        grid.mark(calls[-1], MISS)
    assert 6 < len(calls) < 12


def test_ships_that_touch_after_all_are_sunk_in_good_time():
    rng, huddled = Random(1), fleet("C3-G3 C4-F4 C5-E5 F5-H5 G4-H4")
    shots = shots_to_sink(huddled, lambda grid: choose_calls(Level.HARD, grid, 1, rng, APART)[0])
    assert shots < 45


@pytest.mark.parametrize(
    "rules", [Rules(5, (5,) * 4), Rules(5, (1,) * 24), Rules(7, turns=Turns.SALVO)], ids=str
)
def test_the_habit_is_dropped_under_rules_that_leave_no_room_for_it(rules):
    rng = Random(1)
    target, grid = Target(random_fleet(rules, rng)), ShotGrid(rules)
    while grid.afloat:
        calls = choose_calls(Level.HARD, grid, 3, rng, APART)
        assert len(set(calls) - set(grid.replies)) == min(3, grid.untried_count)
        for call in calls:
            grid.mark(call, target.reply(call, grid.replies))
