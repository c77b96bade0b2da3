from random import Random
from statistics import fmean

import pytest

from battleship.bots.habits import PastGame, learn
from battleship.bots.level import Level
from battleship.bots.shooting import choose_calls
from battleship.inference.density import OpenPlaces
from battleship.inference.geometry import geometry
from battleship.rules.ruleset import CLASSIC, Rules
from battleship.rules.square import Ship, Square
from tests.benchmarks import bots_opponents as opponents
from tests.benchmarks.bots_strength import FIGURES, shots_to_sink
from tests.positions import history

LEFT, RIGHT, *_ = opponents.HALVES


def expected_share(past, where, rules=CLASSIC):
    """How much of the next fleet is expected on the squares that pass the test."""
    board, ships = geometry(rules.size, True), dict.fromkeys(rules.ships, 1)
    density = OpenPlaces(board, board.everything, ships, learn(rules, past)).density(ships)
    chosen = [value for square, value in zip(board.squares, density, strict=True) if where(square)]
    return sum(chosen) / sum(density)


def on_the_left(square):
    return square.column < 5


def on_the_edge(square):
    return bool({0, 9} & set(square))


def test_a_stranger_is_expected_nearer_the_edge_than_a_player_known_to_place_at_random():
    at_random = expected_share(history(opponents.uniform, 30), on_the_edge)
    like_people = expected_share(history(opponents.human_like, 30), on_the_edge)
    assert at_random + 0.02 < expected_share([], on_the_edge) < like_people - 0.02


@pytest.mark.parametrize("figure", ["half-10", "edge-10"])
def test_a_habit_kept_for_ten_games_is_punished(figure):
    assert fmean(FIGURES[figure].game(Random(seed)) for seed in range(20)) < 35


def test_a_habit_seen_on_one_grid_is_expected_on_another():
    rules = Rules(20, (7, 6, 1))
    assert expected_share(history(LEFT, 10), lambda square: square.column < 10, rules) > 0.9


def test_an_old_habit_is_forgotten():
    assert expected_share(history(LEFT, 1000) + history(RIGHT, 30), on_the_left) < 0.1


def test_a_broken_habit_does_not_hide_a_ship():
    assert min(expected_share(history(LEFT, 30), Square(9, row).__eq__) for row in range(10)) > 0


def test_a_fleet_used_again_and_again_is_sunk_with_hardly_a_miss():
    rng = Random(1)
    fleet = opponents.uniform(rng)
    past = [PastGame(10, fleet)] * 3
    assert shots_to_sink(fleet, lambda grid: choose_calls(Level.HARD, grid, 1, rng, past)[0]) < 20


def test_past_games_on_any_grid_with_any_ships_leave_every_square_in_play():
    past = [
        PastGame(size, (Ship.at(Square(0, 0), length, length % 2 == 0),))
        for size in (5, 10, 11, 26)
        for length in range(1, size + 1)
    ]
    assert 0 < expected_share(past, Square(5, 5).__eq__) < expected_share(past, Square(0, 0).__eq__)
