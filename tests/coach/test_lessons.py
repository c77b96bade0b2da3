from dataclasses import replace
from random import Random

import pytest

from battleship.bots.level import Level
from battleship.coach.faults import Fault
from battleship.coach.lessons import headline, lessons
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules
from tests.benchmarks import bots_coaching as coach
from tests.positions import grid_of, review

APART = Rules(touching=False)


def reviewed(calls, rules=CLASSIC, turns=None):
    return review(rules, grid_of(calls, rules).shots, turns)


@pytest.mark.parametrize(
    ("rules", "calls", "fault"),
    [
        (CLASSIC, "E5x B9", Fault.LEFT_WOUNDED),
        (CLASSIC, "E5x F6", Fault.DIAGONAL),
        (APART, "E5x F6", Fault.DIAGONAL),
        (CLASSIC, "E5x E6x F6", Fault.OFF_THE_LINE),
        (CLASSIC, "E5x E6x E4 E7 B9", Fault.TWO_FOR_ONE),
        (CLASSIC, "E5x F5x G5=2 B9", Fault.TWO_FOR_ONE),
        (PRESETS["hasbro"], "E5x/R F5x/D G5=2/D B9", Fault.LEFT_WOUNDED),
        (PRESETS["hasbro"], "E5x/R E6x/S F6", None),
        (APART, "E5x E6=2 F6", Fault.TOO_CLOSE),
        (CLASSIC, "E5 E4", Fault.BUNCHED),
        (CLASSIC, "A2 B1 A1", Fault.SHORT_GAP),
        (CLASSIC, "A1", Fault.LITTLE_ROOM),
        (CLASSIC, "E5x E6", None),
    ],
)
def test_a_poor_call_is_put_down_to_the_advice_that_it_went_against(rules, calls, fault):
    assert reviewed(calls, rules).shots[-1].fault is fault


def test_a_salvo_leaves_a_wounded_ship_only_if_none_of_it_follows_the_hit():
    def faults(calls):
        return {shot.fault for shot in reviewed(calls, turns=[1, 3]).shots}

    assert Fault.LEFT_WOUNDED in faults("E5x B9 I2 J9")
    assert Fault.LEFT_WOUNDED not in faults("E5x B9 I2 E6")


def test_a_salvo_of_the_likeliest_squares_is_bunched_if_they_are_neighbours():
    assert lessons(reviewed("E5 E6 F5 F6", turns=[4]))[0].fault is Fault.BUNCHED


def test_a_lesson_counts_the_occasions_and_gives_the_first_shot():
    [lesson] = lessons(reviewed("E5x B9 I2 E6x I9"))
    assert lesson.text == "You left a wounded ship twice (first at shot 2)."
    assert (lesson.times, lesson.shots) == (2, (2, 3, 5))
    assert lessons(reviewed("E5x F6"))[0].text.endswith("a hit once (at shot 2).")


def test_leaving_ships_side_by_side_is_its_own_lesson_only_if_plain_hits_were_followed():
    assert [one.fault for one in lessons(reviewed("E5x F5x G5=2 B9"))] == [Fault.TWO_FOR_ONE]
    [lesson] = lessons(reviewed("E5x I2 F5x G5=2 B9"))
    assert (lesson.fault, lesson.shots) == (Fault.LEFT_WOUNDED, (2, 5))


def test_there_are_at_most_three_lessons_and_the_costliest_comes_first():
    result = reviewed("A2 B1 A1 E5x F6 D4 F4 D6 B9 E6x F7 E4x F5")
    assert len({shot.fault for shot in result.shots} - {None}) > 3
    costs = [lesson.cost for lesson in lessons(result)]
    assert (len(costs), costs) == (3, sorted(costs, reverse=True))
    assert lessons(result)[0].fault is Fault.DIAGONAL
    assert headline(result).startswith("Three lessons")


def test_a_game_with_no_shots_is_not_praised():
    assert headline(reviewed("")).startswith("You fired no shots")


def test_poor_calls_with_no_habit_are_not_praised_and_a_few_are_not_judged():
    poor = reviewed("B1 I9 B9 I2 A9 J2 B10 I10 A2 J9")
    shots = tuple(replace(shot, fault=None) for shot in poor.shots)
    assert headline(replace(poor, shots=shots)).endswith("most calls could have been likelier.")
    assert headline(reviewed("B1")).startswith("You fired too few shots")


@pytest.mark.parametrize("fault", Fault)
def test_a_players_one_bad_habit_is_named_first(fault):
    rules = CLASSIC if coach.can_show(fault, CLASSIC) else APART
    games = [coach.coached_game(fault, rules, Random(seed)) for seed in range(3)]
    assert {game.first_lesson for game in games if game.showed} == {fault}


@pytest.mark.parametrize("name", coach.RULES)
def test_a_game_of_hards_is_called_well_played(name):
    rng = Random(1)
    result = coach.reviewed_game(coach.RULES[name], rng, coach.at_level(Level.HARD, rng))
    assert (lessons(result), headline(result)[:11]) == ([], "Well played")


def test_a_salvo_picked_by_hints_is_not_faulted():
    assert lessons(coach.reviewed_game(coach.RULES["salvo"], Random(1), coach.by_hints)) == []
