from collections import Counter
from random import Random

import pytest

from battleship.coach.hints import hint
from battleship.inference import leads, odds
from battleship.inference.odds import chances
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules
from battleship.rules.shots import MISS, ShotGrid
from tests.benchmarks.bots_calibration import calibrate
from tests.positions import SMALL, aimless_game, brute_force_game, grid_of, square, squares


def true_chances(grid, fleets):
    counts = Counter(part for fleet in fleets for part in fleet.ship_at)
    return {square: counts[square] / len(fleets) for square in grid.untried()}


@pytest.mark.parametrize("rules", SMALL, ids=str)
def test_chances_agree_with_brute_force(rules):
    rng = Random(2)
    for _ in range(4):
        for grid, fleets in brute_force_game(rules, rng):
            truth, found = true_chances(grid, fleets), chances(grid)
            assert all(found[square] for square in truth if truth[square])
            assert all(found[square] < 1 for square in truth if truth[square] < 1)
            assert found == pytest.approx(truth, abs=1e-9 if len(fleets) < 200 else 0.03)


@pytest.mark.parametrize("rules", SMALL, ids=str)
@pytest.mark.parametrize(
    "cuts",
    [
        [(odds, "_COUNTING_STEPS")],
        [(odds, "_LEAD_STEPS")],
        [(odds, "_LEAD_STEPS"), (leads, "_BALANCING_STEPS")],
    ],
    ids=["no counting", "no search", "no balancing"],
)
def test_no_cheaper_answer_calls_a_possible_square_impossible(rules, cuts, monkeypatch):
    for module, budget in cuts:
        monkeypatch.setattr(module, budget, 0)
    for grid, fleets in brute_force_game(rules, Random(3)):
        truth, found = true_chances(grid, fleets), chances(grid)
        assert all(0 < found[square] <= 1 for square in truth if truth[square])


def test_the_answer_without_a_search_is_near_the_answer_with_one(monkeypatch):
    grid = grid_of("C3x H7x H8x E5 C4")
    searched = chances(grid)
    monkeypatch.setattr(odds, "_LEAD_STEPS", 0)
    assert chances(grid) != searched
    assert chances(grid) == pytest.approx(searched, abs=0.15)


@pytest.mark.parametrize("preset", ["classic", "russian"])
def test_squares_are_hit_about_as_often_as_their_chances_say(preset):
    tenths = calibrate(PRESETS[preset], map(Random, range(40)))
    for tenth in tenths[:3]:
        assert abs(tenth.gap) < 0.02


def test_rule_15_after_a_hit_the_four_neighbours_come_before_any_diagonal():
    grid = grid_of("E5x")
    chance = chances(grid)
    assert set(sorted(chance, key=chance.get)[-4:]) == squares("D5 F5 E4 E6")
    assert hint(grid).reason == "E5 was a hit, so try its neighbours."


def test_rule_16_two_hits_in_line_suggest_carrying_on():
    advice = hint(grid_of("C5x C6x"))
    assert advice.square in squares("C4 C7")
    assert advice.reason == "C5 and C6 line up, so carry on along the line."


def test_rule_16_after_a_miss_at_one_end_try_the_other():
    advice = hint(grid_of("C7x C8x C6"))
    assert advice.square == square("C9")
    assert advice.reason == "C7 and C8 line up, and C6 was a miss, so try the other end."


def test_rule_16_the_edge_ends_a_line_as_a_miss_does():
    assert hint(grid_of("A4x B4x")).reason.startswith("A4 and B4 line up and reach the edge")


def test_a_square_further_along_from_a_hit_is_explained_by_that_hit():
    advice = hint(grid_of("A1x A2"), [square("B1")])
    assert advice.reason == "C1 is in line with the hit on A1, and one ship could cover both."


def test_rule_17_a_line_closed_at_both_ends_is_ships_side_by_side():
    advice = hint(grid_of("E5x E6x E4 E7"))
    assert advice.square in squares("D5 F5 D6 F6")
    assert advice.reason.startswith("E5 and E6 may be different ships")


def test_rule_17_a_hit_beside_a_wreck_may_be_another_ship():
    assert "may belong to another" in hint(grid_of("C5x E5x D5=2")).reason


def test_rule_18_with_no_lead_the_search_is_spread():
    grid = grid_of("E5")
    advice = hint(grid)
    assert advice.square not in squares("D5 F5 E4 E6")
    assert advice.reason.startswith("There is no lead, so spread the search.")


@pytest.mark.parametrize(
    ("rules", "calls", "taught"),
    [
        (CLASSIC, "", "is 2 long, so one colour of a chequerboard must find it. Keep to"),
        (CLASSIC, "J9x J10=2", "is 3 long, so widen the chequerboard: one diagonal in 3 must"),
        (PRESETS["russian"], "", "is 1 long, so no chequerboard is sure to find it"),
    ],
)
def test_rule_18_the_chequerboard_is_as_wide_as_the_shortest_ship_afloat(rules, calls, taught):
    assert taught in hint(grid_of(calls, rules)).reason


@pytest.mark.parametrize("length", [2, 3, 4])
def test_hints_that_say_to_keep_to_a_pattern_do_keep_to_one(length):
    grid, kept = ShotGrid(Rules(ships=(5, length))), []
    for _ in range(12):
        advice = hint(grid)
        kept += [advice.square] * ("Keep to" in advice.reason)
        grid.mark(advice.square, MISS)
    sets = [{(column + way * row) % length for column, row in kept} for way in (1, -1)]
    assert len(kept) > 8
    assert 1 in map(len, sets)


def test_a_hint_leaves_the_pattern_only_for_the_likeliest_square():
    rules, off = Rules(5, (3,)), 0
    for seed in range(40):
        for grid, _ in aimless_game(rules, Random(seed)):
            if grid.afloat and not grid.wounded and "leaving the pattern" in hint(grid).reason:
                assert hint(grid).chance == max(chances(grid).values())
                off += 1
    assert off


@pytest.mark.parametrize(
    ("calls", "reason"),
    [
        ("E5x/R", "The cruiser was hit on E5, so try that square's neighbours."),
        (
            "C5x/S E5x/S",
            "The submarine was hit on C5 and E5, so D5 between them must be part of it.",
        ),
        (
            "H3x/C H4x/C H5x/C H6",
            "The carrier's hits on H3, H4 and H5 line up, and H6 was a miss, so try the other end.",
        ),
        (
            "C7x/B C8x/B C6",
            "The battleship's hits on C7 and C8 line up, and C6 was a miss, so try the other end.",
        ),
    ],
)
def test_a_hint_names_the_ship_where_hits_do(calls, reason):
    assert hint(grid_of(calls, PRESETS["hasbro"])).reason == reason


def test_rule_19_a_gap_too_short_for_any_ship_afloat_has_no_chance():
    pocket = "A2 B2 C1"
    assert chances(grid_of(pocket))[square("A1")] > 0
    assert chances(grid_of(f"{pocket} J9x J10=2"))[square("A1")] == 0


def test_rule_19_a_hint_names_only_the_lengths_afloat_that_fit():
    grid = grid_of("A2 B2 C2 D1 J9x J10=2")
    others = set(grid.untried()) - squares("B1")
    assert "B1 has room for a ship of length 3," in hint(grid, others).reason


def test_where_ships_may_not_touch_the_diagonals_of_a_hit_have_no_chance():
    chance = chances(grid_of("E5x", Rules(touching=False)))
    assert {square for square in chance if not chance[square]} == squares("D4 D6 F4 F6")


def test_a_hint_passes_over_squares_already_picked_for_a_salvo():
    grid = grid_of("C7x C8x C6")
    advice = hint(grid, [square("C9")])
    assert advice.square != square("C9")
    assert advice.chance == sorted(chances(grid).values())[-2]


def test_there_is_no_hint_when_no_square_is_left():
    grid = ShotGrid(CLASSIC)
    with pytest.raises(ValueError, match="No square"):
        hint(grid, grid.untried())
