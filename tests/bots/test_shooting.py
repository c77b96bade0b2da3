from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from battleship.bots.level import Level
from battleship.bots.shooting import choose_calls
from battleship.coach.hints import hint
from battleship.inference.odds import chances
from battleship.inference.sunk import sunk_squares
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules, Turns
from battleship.rules.shots import MISS, Hit, ShotGrid, Sunk
from battleship.rules.turns import Target
from tests.benchmarks.bots_strength import FIGURES
from tests.positions import grid_of, review, squares

every_level = pytest.mark.parametrize("level", Level)
HOUSE_RULES = [
    PRESETS["russian"],
    Rules(turns=Turns.SALVO, name_hits=True),
    Rules(5, (1,)),
    Rules(5, (1,) * 24),
    Rules(5, (5,) * 5, turns=Turns.SALVO),
    Rules(7, touching=False, turns=Turns.SALVO),
    Rules(26, tuple(range(1, 25)), turns=Turns.SALVO),
]


def calls_from(level, grid):
    return {choose_calls(level, grid, 1, Random(seed))[0] for seed in range(30)}


@every_level
def test_rule_15_after_a_hit_a_neighbour_is_tried(level):
    assert calls_from(level, grid_of("E5x")) <= squares("D5 F5 E4 E6")


@every_level
def test_rule_16_a_line_is_carried_on_and_then_its_other_end_is_tried(level):
    assert calls_from(level, grid_of("C5x C6x")) <= squares("C4 C7")
    assert calls_from(level, grid_of("C5x C6x C7")) == squares("C4")


@every_level
def test_rule_17_a_hit_left_over_from_a_sinking_is_followed_up(level):
    assert calls_from(level, grid_of("E5x F5x G5=2")) <= squares("D5 E4 E6")


def test_hard_does_not_take_hits_on_two_named_ships_for_a_line():
    grid = grid_of("E5x/R F5x/S D5 G6 G4", PRESETS["hasbro"])
    assert calls_from(Level.HARD, grid) <= squares("E4 E6 F4 F6")


@pytest.mark.parametrize("level", [Level.NORMAL, Level.HARD])
def test_rule_18_with_no_lead_the_search_is_spread(level):
    grid, rng = ShotGrid(CLASSIC), Random(1)
    for _ in range(20):
        grid.mark(*choose_calls(level, grid, 1, rng), MISS)
    assert not any(next_to(*pair) for pair in combinations(grid.replies, 2))


@pytest.mark.parametrize("level", [Level.NORMAL, Level.HARD])
def test_rule_18_a_salvo_is_spread_too(level):
    salvo = choose_calls(level, ShotGrid(CLASSIC), 10, Random(1))
    assert not any(next_to(*pair) for pair in combinations(salvo, 2))


def next_to(one, other):
    return abs(one.column - other.column) + abs(one.row - other.row) == 1


@every_level
def test_rule_19_a_gap_too_short_for_any_ship_is_left_until_last(level):
    grid = grid_of("A2 B2 C1", Rules(5, (3,)))
    calls = choose_calls(level, grid, grid.untried_count, Random(1))
    assert set(calls[-2:]) == squares("A1 B1")


@every_level
@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_every_call_is_new_until_the_fleet_is_sunk(level, rules):
    rng = Random(1)
    target, grid = Target(random_fleet(rules, rng), rules), ShotGrid(rules)
    while grid.afloat:
        count = len(rules.ships) if rules.turns is Turns.SALVO else 1
        calls = choose_calls(level, grid, count, rng)
        assert len(set(calls) & set(grid.untried())) == len(calls) == min(count, grid.untried_count)
        for call in calls:
            grid.mark(call, target.reply(call, grid.replies))


@pytest.mark.parametrize("rules", [CLASSIC, *HOUSE_RULES[:-1]], ids=str)
@pytest.mark.parametrize("misses", [0, 0.6, 1])
def test_replies_that_fit_no_fleet_still_get_a_call_a_hint_and_a_review(rules, misses):
    grid, rng = ShotGrid(rules), Random(1)
    while untried := grid.untried():
        for level in Level:
            assert choose_calls(level, grid, 2, rng)[-1] in untried
        assert hint(grid).square in untried
        assert all(0 <= chance <= 1 for chance in chances(grid).values())
        assert sunk_squares(grid) <= grid.hits
        for call in rng.sample(untried, min(len(untried), rules.size - 3)):
            ship = rng.randrange(len(rules.ships) + 1) if rules.name_hits else None
            lie = rng.choice([Hit(ship), Hit(ship), Sunk(rng.choice([*rules.ships, 9]), ship)])
            grid.mark(call, MISS if rng.random() < misses else lie)
    assert len(review(rules, grid.shots, [rules.size] * rules.size).shots) == rules.size**2


def test_each_level_needs_fewer_shots_than_the_one_below():
    easy, normal, hard = (
        fmean(FIGURES[name].game(Random(seed)) for seed in range(50))
        for name in ("easy", "normal", "uniform")
    )
    assert hard + 3 < normal < easy - 8
    assert hard < 47


@every_level
def test_the_same_seed_gives_the_same_calls_and_others_vary(level):
    grid = ShotGrid(CLASSIC)
    assert choose_calls(level, grid, 5, Random(1)) == choose_calls(level, grid, 5, Random(1))
    assert len(calls_from(level, grid)) > 1
