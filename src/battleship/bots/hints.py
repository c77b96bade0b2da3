"""Advice for a person: the likeliest square and why, and the chances behind it."""

from collections.abc import Collection
from typing import NamedTuple

from battleship.bots.clues import Clues
from battleship.bots.odds import odds
from battleship.bots.reasons import why_call, why_not
from battleship.rules.shots import ShotGrid
from battleship.rules.square import Square


class Hint(NamedTuple):
    """A square to call, its chance of a hit, and the reason in a player's words."""

    square: Square
    chance: float
    reason: str


def chances(grid: ShotGrid) -> dict[Square, float]:
    """The chance of a hit on each untried square, taking every fleet as equally likely.

    It is exactly 0.0 only where a hit is impossible.
    """
    clues = Clues(grid)
    return {clues.geometry.squares[index]: chance for index, chance in odds(clues).items()}


def hint(grid: ShotGrid, exclude: Collection[Square] = ()) -> Hint:
    """The likeliest untried square outside `exclude`. Raise `ValueError` if there is none."""
    choices = {square: chance for square, chance in chances(grid).items() if square not in exclude}
    if not choices:
        raise ValueError("No square is left to call.")
    square = max(choices, key=choices.__getitem__)
    if choices[square]:
        return Hint(square, choices[square], why_call(grid, Clues(grid), square))
    reason = f"No square left to pick can be a hit. {why_not(grid, Clues(grid), square)}"
    return Hint(square, 0.0, reason)
