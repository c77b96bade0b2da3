from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from battleship.bots.level import Level
from battleship.coach.hints import hint
from battleship.coach.review import Review, ShotReview
from battleship.inference.odds import chances
from battleship.rules.ruleset import CLASSIC, Rules
from battleship.rules.shots import HIT, MISS, Shot
from tests.benchmarks import bots_coaching as coach
from tests.benchmarks.bots_opponents import along_the_edge
from tests.positions import aimless_game, grid_of, history, review, square


def reviewed(text, rules=CLASSIC, turns=None):
    return review(rules, grid_of(text, rules).shots, turns)


def test_a_shot_is_set_beside_the_best_one_available_then():
    before = grid_of("C7x C8x C6")
    last = reviewed("C7x C8x C6 J1").shots[-1]
    assert (last.square, last.chance) == (square("J1"), chances(before)[square("J1")])
    assert (last.best, last.best_chance) == hint(before)[:2]
    assert last.wasted is None


@pytest.mark.parametrize("opening", ["E5", "E6", "F5", "F6"])
def test_a_shot_as_good_as_any_is_its_own_best(opening):
    result = reviewed(opening)
    assert result.shots[0].best == square(opening)
    assert result.shots[0].worth == 1


@pytest.mark.parametrize(
    ("rules", "calls", "why"),
    [
        (CLASSIC, "A2 B1 A1", "A1 is in a gap too short for any ship afloat"),
        (Rules(touching=False), "E5x F6", "F6 is diagonal to the hit on E5"),
        (Rules(touching=False), "E5x E6=2 E7", "E7 touches the sunk ship on E6"),
        (Rules(ships=(3,)), "E5x A1", "The last ship"),
        (Rules(ships=(3, 2), name_hits=True), "B2x/R H8x/D E5", "the cruiser and the destroyer"),
        (Rules(ships=(3, 2)), "B2x H8x E5", "the rest of the fleet cannot fit"),
    ],
)
def test_a_shot_that_could_not_hit_is_told_why(rules, calls, why):
    *earlier, last = reviewed(calls, rules).shots
    assert why in last.wasted
    assert not any(shot.wasted for shot in earlier)


def test_a_salvo_is_judged_on_what_was_known_before_it():
    assert reviewed("A2 B1 A1").shots[-1].wasted
    assert not reviewed("A2 B1 A1", turns=[3]).shots[-1].wasted


def test_a_salvo_is_set_beside_as_many_different_squares():
    result = reviewed("A1 E5 J10 A10", turns=[4])
    assert {str(shot.best) for shot in result.shots} == {"E5", "E6", "F5", "F6"}
    assert result.shots[1].best == square("E5")


def test_turns_must_account_for_every_shot():
    with pytest.raises(ValueError, match="2 shots, not 3"):
        reviewed("A1 A2 A3", turns=[1, 1])


def test_hitting_with_every_shot_is_mostly_luck():
    result = reviewed("A1x A2=2 J10x")
    assert result.hits == 3
    assert result.luck > 2 * result.usual_luck > 0


def test_luck_averages_out_and_aimless_play_shows_as_choice():
    rules, rng, results = Rules(5, (3, 2)), Random(1), []
    for _ in range(60):
        *_, (grid, _) = aimless_game(rules, rng)
        results.append(review(rules, grid.shots))
    assert abs(fmean(result.luck for result in results)) < 0.6
    assert fmean(result.sound_calls / len(result.shots) for result in results) < 0.5


@pytest.mark.parametrize(
    ("hits", "words"),
    [
        (16, "about as usual"),
        (20, "lucky"),
        (22, "very lucky"),
        (25, "extraordinarily lucky"),
        (10, "very unlucky"),
    ],
)
def test_luck_is_put_in_graded_words(hits, words):
    even = ShotReview(square("A1"), MISS, 0.5, square("A1"), 0.5, None, 1, 1.0, None)
    shots = [replace(even, reply=HIT)] * hits + [even] * (32 - hits)
    assert Review(tuple(shots)).luck_in_words == words


def test_no_weaker_player_makes_a_greater_share_of_sound_calls_than_hard():
    shares = {}
    for player, shooter in coach.SHOOTERS.items():
        rng = Random(1)
        result = coach.reviewed_game(CLASSIC, rng, shooter(rng))
        shares[player] = result.sound_calls / len(result.shots)
    assert shares["easy"] < shares["normal"] < shares["hints"] <= shares["hard"] == 1


def test_a_call_that_plays_on_a_known_habit_is_sound():
    rng, past = Random(1), history(along_the_edge, 10)
    hard = coach.at_level(Level.HARD, rng, past)
    knowing = coach.reviewed_game(CLASSIC, rng, hard, along_the_edge(rng), past)
    unknowing = review(CLASSIC, [Shot(shot.square, shot.reply) for shot in knowing.shots])
    assert unknowing.sound_calls < knowing.sound_calls == len(knowing.shots)
