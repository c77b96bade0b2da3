from random import Random

import pytest

from battleship.bots.habits import PastGame
from battleship.coach.learnt import learnt_habits
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules
from tests.benchmarks import bots_opponents as opponents
from tests.positions import history
from tests.table import CLASSIC_FLEET, fleet


@pytest.mark.parametrize(
    ("place", "sentence"),
    [
        (opponents.never_touching, "Your ships never touch."),
        (opponents.along_the_edge, "Your ships always lie along the edge (50 of the last 50)."),
        (opponents.touching_the_edge, "Your ships always touch the edge (50 of the last 50)."),
        (opponents.HALVES[3], "Your ships always lie in the bottom half (50 of the last 50)."),
        (
            opponents.weighted(lambda ship: ship.vertical),
            "Your ships always point down (50 of the last 50).",
        ),
        (lambda rng: CLASSIC_FLEET, "Your ships go back to the same places."),
    ],
)
def test_a_habit_kept_for_ten_games_is_named(place, sentence):
    assert sentence in learnt_habits(CLASSIC, history(place, 10))


def test_never_is_not_said_of_ships_that_once_touched():
    lapse = PastGame(10, fleet("A1-E1 A2-D2 D4-D6 H8-J8 J1-J2"))
    past = [lapse, *history(opponents.never_touching, 10)]
    assert learnt_habits(CLASSIC, past)[0] == "Your ships seldom touch."


def test_spacing_is_no_news_where_the_rules_demand_it():
    past = history(opponents.never_touching, 10)
    assert "Your ships never touch." not in learnt_habits(PRESETS["russian"], past)


def test_nothing_is_claimed_of_random_fleets_or_of_none():
    rng = Random(1)
    for games in range(30):
        past = [PastGame(10, opponents.uniform(rng)) for _ in range(games)]
        assert learnt_habits(CLASSIC, past) == []


def test_what_the_rules_left_no_choice_about_is_no_habit():
    rules, past = Rules(5, (1, 1)), [PastGame(5, fleet(f"A{n} B{n}")) for n in range(1, 6)]
    assert not any("point" in habit for habit in learnt_habits(rules, past))
