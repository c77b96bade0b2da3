from random import Random
from statistics import fmean

import pytest

from battleship.coach.exposure import Concealment, review_placement
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules
from tests.benchmarks.bots_strength import density_against
from tests.table import fleet

MIDDLE, EDGE = fleet("C4-G4 D5-G5 D6-F6 D7-F7 G6-G7"), fleet("A1-E1 J1-J4 A5-A7 D10-F10 I10-J10")


def test_a_fleet_in_the_middle_is_easy_to_find_and_is_told_why():
    judged = review_placement(CLASSIC, MIDDLE)
    assert (judged.concealment, judged.text) == (
        Concealment.POOR,
        "A fleet like yours is easy to find.",
    )
    assert "the destroyer lay in the middle, where a search looks early" in judged.reasons[0]
    assert judged.reasons[-1].startswith("The carrier touched the battleship")


def test_a_fleet_round_the_edge_is_hard_to_find():
    judged = review_placement(CLASSIC, EDGE)
    assert judged.concealment is Concealment.GOOD
    assert "the destroyer lay in a corner, where a search looks late" in judged.reasons[0]


def test_the_fleet_judged_harder_takes_an_independent_shooter_longer():
    def shots(ships):
        return fmean(density_against(lambda _: ships, Random(seed)) for seed in range(5))

    assert shots(MIDDLE) + 10 < shots(EDGE)


@pytest.mark.parametrize(
    "rules", [CLASSIC, PRESETS["russian"], Rules(5, (1,)), Rules(5, (5,) * 5)], ids=str
)
def test_random_fleets_are_middling_under_any_rules(rules):
    rng = Random(1)
    exposures = [review_placement(rules, random_fleet(rules, rng)).exposure for _ in range(10)]
    assert fmean(exposures) == pytest.approx(0.5, abs=0.2)
