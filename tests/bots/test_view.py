"""What a bot is shown, and the levels in the form of a bot."""

from random import Random

import pytest

from battleship import Rules, View, easy, hard, normal, play_game
from battleship.bots.view import Notes
from battleship.inference.sunk import sunk_squares
from battleship.rules.ruleset import PRESETS
from battleship.rules.shots import ShotGrid, Sunk
from battleship.rules.turns import Target
from tests.table import fleet, squares

SALVO = Rules(7, (4, 3, 2), turns="salvo")


def view_after(ships, calls):
    rules = Rules(5, tuple(ship.length for ship in fleet(ships)))
    return View(Notes(rules, Target(fleet(ships), rules).answer(squares(calls))), Random())


def test_a_view_holds_the_shots_and_what_follows_from_them():
    view = view_after("A1-C1 A3-A4", "E5 B1 A3 A4")
    assert [(str(square), reply.result) for square, reply in view.shots] == [
        ("E5", "miss"),
        ("B1", "hit"),
        ("A3", "hit"),
        ("A4", "sunk"),
    ]
    assert (view.hits, view.afloat, len(view.untried)) == (squares("B1"), (3,), 21)
    assert ["A1" in view.untried, "b1" in view.untried, "b1" in view.hits] == [True, False, True]


def test_a_hit_stays_while_it_could_belong_to_a_ship_afloat():
    assert view_after("B3-C3 D2-D4", "B3 D3 C3").hits == squares("B3 D3")


def test_a_view_cannot_be_changed():
    view = view_after("A1-C1", "A1")
    for name in ("rules", "untried", "shots", "hits", "afloat", "picked", "random", "mine"):
        with pytest.raises(AttributeError):
            setattr(view, name, None)
    for held in (view.untried, view.shots, view.hits, view.afloat, view.picked):
        assert isinstance(held, tuple)


@pytest.mark.parametrize("rules", [*PRESETS.values(), SALVO], ids=str)
def test_what_a_view_keeps_is_what_would_be_worked_out_afresh(rules):
    def shoot(view):
        grid = ShotGrid(rules, view.shots)
        assert list(view.untried) == [s for s in grid.untried() if s not in view.picked]
        assert list(view.afloat) == grid.afloat
        if view.random.random() < 0.7:  # a bot need not look every time
            assert set(view.hits) == grid.hits - sunk_squares(grid)
        return view.random.choice(view.untried)

    for seed in range(3):
        play_game(shoot, shoot, rules, seed=seed)


def test_in_a_salvo_a_bot_is_asked_for_each_square_before_any_reply():
    asked = []

    def shoot(view):
        asked.append((len(view.picked), len(view.shots)))
        return view.untried[0]

    play_game(shoot, easy, SALVO, seed=1)
    assert asked[:4] == [(0, 0), (1, 0), (2, 0), (0, 3)]


@pytest.mark.parametrize("level", [easy, normal, hard], ids=lambda bot: bot.level)
def test_a_level_calls_different_squares_in_a_salvo_to_the_last(level):
    full = Rules(5, (5, 5, 5, 5, 4), turns="salvo")
    for rules in (SALVO, full):
        game = play_game(level, level, rules, seed=1)
        sunk = [r.length for _, r in game.shots[game.winner] if isinstance(r, Sunk)]
        assert sorted(sunk) == sorted(rules.ships)
