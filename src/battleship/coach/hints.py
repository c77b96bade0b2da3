"""A square to call, and why."""

from collections.abc import Collection
from typing import NamedTuple

from battleship.coach.reasons import why_follow, why_not, why_search
from battleship.inference.clues import Clues
from battleship.inference.odds import chances
from battleship.inference.patterns import search_pattern
from battleship.rules.shots import ShotGrid
from battleship.rules.square import Square

_ON_THE_PATTERN = 1.2
"""How many times likelier a square must be for a hint to leave the chequerboard."""
_BESIDE_A_PICK = 0.6


class Hint(NamedTuple):
    """A square to call, its chance of a hit, and the reason in a player's words."""

    square: Square
    chance: float
    reason: str


def hint(grid: ShotGrid, exclude: Collection[Square] = ()) -> Hint:
    """The likeliest untried square outside `exclude`, or in a search one nearly as likely.

    A search keeps to a chequerboard where it can, and a salvo is spread. Raise `ValueError`
    if no square is left.
    """
    choices = {square: chance for square, chance in chances(grid).items() if square not in exclude}
    if not choices:
        raise ValueError("No square is left to call.")
    clues = Clues(grid)
    pattern = set() if grid.wounded else _pattern(clues, exclude)
    board = clues.geometry
    # In a search, a square next to one already picked looks for much the same ships.
    searching = ~board.neighbours(clues.leads)
    crowded = board.neighbours(board.mask(exclude) & searching) & searching

    def merit(square: Square) -> tuple[float, bool]:
        merit = choices[square] * (_ON_THE_PATTERN if square in pattern else 1)
        merit *= _BESIDE_A_PICK if board.bits[square] & crowded else 1
        # Of equals, a square beside a hit is the one that a player would expect.
        return round(merit, 9), not board.bits[square] & searching

    square = max(choices, key=merit)
    if not choices[square]:
        return Hint(
            square, 0.0, f"No square left to pick can be a hit. {why_not(grid, clues, square)}"
        )
    if grid.wounded:
        return Hint(square, choices[square], why_follow(grid, clues, square))
    return Hint(square, choices[square], why_search(clues, square, square in pattern))


def _pattern(clues: Clues, picked: Collection[Square]) -> set[Square]:
    board = clues.geometry
    water = clues.open_water & ~board.mask(picked)
    return set(board.squares_of(search_pattern(board, water, min(clues.afloat, default=1))))
