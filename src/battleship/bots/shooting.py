"""The computer's calls, at each level."""

from collections.abc import Sequence
from random import Random

from battleship.bots.easy_and_normal import easy_calls, normal_calls
from battleship.bots.habits import PastGame, learn
from battleship.bots.hard import hard_calls
from battleship.bots.level import Level
from battleship.bots.spacing import likelier_clues
from battleship.inference.clues import Clues
from battleship.inference.geometry import geometry
from battleship.rules.shots import ShotGrid
from battleship.rules.square import Square


def choose_calls(
    level: Level,
    grid: ShotGrid,
    count: int,
    rng: Random,
    past: Sequence[PastGame] = (),
    picked: Sequence[Square] = (),
) -> list[Square]:
    """`count` different untried squares, or all that are left. Only `hard` looks at `past`.

    They are to join a salvo that has the squares `picked` so far.
    """
    board = geometry(grid.rules.size, grid.rules.touching)
    count, earlier = min(count, grid.untried_count - len(picked)), board.mask(picked)
    match level:
        case Level.EASY:
            calls = easy_calls(Clues(grid), count, rng, earlier)
        case Level.NORMAL:
            calls = normal_calls(Clues(grid), count, rng, earlier)
        case Level.HARD:
            weights = learn(grid.rules, past)
            calls = hard_calls(likelier_clues(grid, weights, past), weights, count, rng, earlier)
    return [board.squares[index] for index in calls]
