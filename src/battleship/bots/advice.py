"""The paper game's advice as sets of squares, and the two levels that use it."""

from random import Random

from battleship.bots.clues import Clues
from battleship.bots.geometry import Geometry, indices


def line_ends(board: Geometry, hits: int) -> int:
    """The squares that would carry on a line of two or more of these hits."""
    across, down = hits & board.beside(hits), hits & board.above_and_below(hits)
    return (board.beside(across) | board.above_and_below(down)) & ~hits


def search_pattern(board: Geometry, water: int, shortest: int) -> int:
    """Of the sets of diagonals sure to find the shortest ship, the one with least left to call.

    For a ship of length 2 that is one colour of a chequerboard.
    """
    if shortest == 1:
        return 0
    possible = board.reach(water, shortest)
    return min((pattern & possible for pattern in board.diagonals(shortest)), key=int.bit_count)


def easy_calls(clues: Clues, count: int, rng: Random) -> list[int]:
    """Follows a lead properly, but searches as a beginner does: next to its earlier misses."""
    misses = clues.geometry.everything & ~clues.untried & ~clues.hits
    return _calls(clues, clues.geometry.neighbours(misses), count, rng)


def normal_calls(clues: Clues, count: int, rng: Random) -> list[int]:
    """Spreads its search over one colour of a chequerboard."""
    possible = clues.possible()
    colour = min(clues.geometry.diagonals(2), key=lambda colour: (colour & possible).bit_count())
    return _calls(clues, colour, count, rng)


def _calls(clues: Clues, search: int, count: int, rng: Random) -> list[int]:
    board, possible = clues.geometry, clues.possible()
    preferences = (line_ends(board, clues.leads), board.neighbours(clues.leads), search, possible)
    return draw([*(preferred & possible for preferred in preferences), clues.untried], count, rng)


def draw(preferences: list[int], count: int, rng: Random) -> list[int]:
    """Different squares at random from the first set, and when that runs out from the next."""
    calls: list[int] = []
    used = 0
    for preferred in preferences:
        choices = list(indices(preferred & ~used))
        calls += rng.sample(choices, min(count - len(calls), len(choices)))
        if len(calls) == count:
            break
        used |= preferred
    return calls
