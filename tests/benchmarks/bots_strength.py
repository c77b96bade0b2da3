"""How many shots it takes to sink the classic fleet, for each shooter and each way of placing."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from battleship import hard, play_game
from battleship.bots.habits import PastGame
from battleship.bots.hard import hard_calls
from battleship.bots.level import Level
from battleship.bots.shooting import choose_calls
from battleship.bots.view import grid_of
from battleship.inference.clues import Clues
from battleship.inference.density import uniform
from battleship.rules.ruleset import CLASSIC, PRESETS
from battleship.rules.square import all_squares
from tests.benchmarks import bots_opponents as opponents
from tests.test_docs import blocks, page

SQUARES = all_squares(CLASSIC.size)


def _in_order(view):
    return view.untried[0]


def shots_to_sink(fleet, call, rules=CLASSIC):
    """`call` is given the shot grid. The opponent only holds the fleet, whoever wins."""
    bots = (lambda view: call(grid_of(view))), _in_order
    game = play_game(*bots, rules, seed=0, fleets=(None, fleet), play_on=True)
    return game.shots_to_sink[0]


def shipped(level, *placers, after=0, then=None, rules=CLASSIC):
    """Each game is against a new opponent, with one of these habits and a history of their own.

    With `then`, they drop the habit for that one in the game that is measured.
    """

    def game(rng):
        place = rng.choice(placers)
        past = [PastGame(CLASSIC.size, place(rng)) for _ in range(after)]
        fleet = (then or place)(rng)
        return shots_to_sink(fleet, lambda grid: choose_calls(level, grid, 1, rng, past)[0], rules)

    return game


def told_uniform(rng):
    weights = uniform(CLASSIC.size, CLASSIC.ships)
    return shots_to_sink(
        opponents.uniform(rng),
        lambda grid: SQUARES[hard_calls(Clues(grid), weights, 1, rng)[0]],
    )


def hard_fleet(rng):
    return hard.place(CLASSIC, rng)


def density_against(place, rng):
    shooter = opponents.PlainDensity(rng)

    def call(grid):
        if grid.replies:
            shooter.mark(*next(reversed(grid.replies.items())))
        return SQUARES[shooter.call()]

    return shots_to_sink(place(rng), call)


def lesson(step):
    """One of the bots of docs/bot.md, as it is printed there."""
    names = {}
    exec(blocks(page("bot"), "python")[step - 1], names)

    def game(rng):
        played = play_game(names["shoot"], _in_order, seed=rng.getrandbits(64), play_on=True)
        return played.shots_to_sink[0]

    return game


def placement_gain(rng):
    return density_against(hard_fleet, rng) - density_against(opponents.uniform, rng)


class Figure(NamedTuple):
    what: str
    game: Callable[[Random], int]
    least: float | None = None
    most: float | None = None


def _hard(what, *placers, after=0, most=None, **how):
    when = "after ten games" if after else "fresh"
    return Figure(
        f"hard {when}, {what}", shipped(Level.HARD, *placers, after=after, **how), most=most
    )


FIGURES = {
    **{f"step-{n}": Figure(f"step {n} of the lesson", lesson(n)) for n in (1, 2, 3)},
    "easy": Figure("easy, uniform fleets", shipped(Level.EASY, opponents.uniform), 62, 70),
    "normal": Figure("normal, uniform fleets", shipped(Level.NORMAL, opponents.uniform), 50, 54),
    "told": Figure("hard, told that fleets are uniform", told_uniform, most=44.1),
    "uniform": _hard("uniform fleets", opponents.uniform, most=44.8),
    "human": _hard("human-like fleets", opponents.human_like, most=44.8),
    "named": _hard("uniform fleets, hits named", opponents.uniform, rules=PRESETS["hasbro"]),
    "uniform-10": _hard("uniform fleets", opponents.uniform, after=10, most=44.3),
    "human-10": _hard("human-like fleets", opponents.human_like, after=10, most=44.8),
    "half-10": _hard("all in one half", *opponents.HALVES, after=10, most=39),
    "edge-10": _hard("all along the edge", opponents.along_the_edge, after=10, most=39),
    "touching-edge-10": _hard("all touching the edge", opponents.touching_the_edge, after=10),
    "apart-10": _hard("never touching", opponents.never_touching, after=10, most=39.8),
    "apart-broken": _hard(
        "never touching, then uniform", opponents.never_touching, after=10, then=opponents.uniform
    ),
    "placement": Figure("extra shots for plain density at hard's fleets", placement_gain, 1.3),
    "own-10": _hard("hard's own fleets", hard_fleet, after=10),
}
