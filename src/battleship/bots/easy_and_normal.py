"""The two lower levels, which follow the paper game's advice and count no chances."""

from random import Random

from battleship.inference.clues import Clues
from battleship.inference.geometry import indices
from battleship.inference.patterns import line_ends


def easy_calls(clues: Clues, count: int, rng: Random, earlier: int) -> list[int]:
    """Follows a lead properly, but searches as a beginner does: next to its earlier misses."""
    misses = clues.geometry.everything & ~clues.untried & ~clues.hits
    return _calls(clues, clues.geometry.neighbours(misses), count, rng, earlier)


def normal_calls(clues: Clues, count: int, rng: Random, earlier: int) -> list[int]:
    """Spreads its search over one colour of a chequerboard."""
    possible = clues.possible()
    colour = min(clues.geometry.diagonals(2), key=lambda colour: (colour & possible).bit_count())
    return _calls(clues, colour, count, rng, earlier)


def _calls(clues: Clues, search: int, count: int, rng: Random, earlier: int) -> list[int]:
    board, possible = clues.geometry, clues.possible()
    preferences = (line_ends(board, clues.leads), board.neighbours(clues.leads), search, possible)
    choices = [*(preferred & possible for preferred in preferences), clues.untried]
    return draw([choice & ~earlier for choice in choices], count, rng)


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
