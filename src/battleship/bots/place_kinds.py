"""Places sorted into a few kinds, and how much people like each kind.

Kinds mean the same on every grid, so a habit seen on one can be looked for on another.
"""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from battleship.rules.square import Ship

# Fitted to where people put their ships in the 56,837 games of C. Liam Brown's data set,
# github.com/cliambrown/battleship-data (MIT licence). Each is by the gap to the edge.
_FOR_EACH_SQUARE_ALONGSIDE = (1.17, 1.11, 1.0)
_FOR_THE_NEARER_END = (1.33, 1.14, 1.0)
_FOR_A_CORNER = 1.65
_LONGEST_IN_THE_DATA = 5


class AxisPosition(NamedTuple):
    """Where a ship lies along one axis."""

    gap: int
    """Squares between it and the nearer edge: 0, 1, or 2 for any more."""
    side: int
    """-1 or 1 if it keeps to the first or the second half, and 0 if it crosses the middle."""


class PlaceKind(NamedTuple):
    """A class of places that point the same way and lie alike toward the edges and the middle."""

    vertical: bool
    along: AxisPosition
    sideways: AxisPosition

    @property
    def sides(self) -> tuple[int, int]:
        """Left or right, then top or bottom."""
        along, sideways = self.along.side, self.sideways.side
        return (sideways, along) if self.vertical else (along, sideways)


@lru_cache(maxsize=256)
def axis_positions(size: int, extent: int) -> tuple[AxisPosition, ...]:
    """For each position of something `extent` squares long."""
    return tuple(
        AxisPosition(
            gap=min(first, size - first - extent, 2),
            side=(first >= size // 2) - (first + extent <= (size + 1) // 2),
        )
        for first in range(size - extent + 1)
    )


def kind_of(size: int, ship: Ship) -> PlaceKind:
    along, sideways = reversed(ship.first) if ship.vertical else ship.first
    return PlaceKind(
        ship.vertical, axis_positions(size, ship.length)[along], axis_positions(size, 1)[sideways]
    )


@lru_cache(maxsize=256)
def kind_shares(size: int, length: int) -> dict[PlaceKind, float]:
    """The share of all places on an empty grid that each kind has."""
    directions = (False, True) if length > 1 else (False,)
    places = len(directions) * size * (size - length + 1)
    lanes = Counter(axis_positions(size, 1))
    return {
        PlaceKind(vertical, along, sideways): positions * lines / places
        for along, positions in Counter(axis_positions(size, length)).items()
        for sideways, lines in lanes.items()
        for vertical in directions
    }


def people_like(kind: PlaceKind, length: int) -> float:
    """How many times as often people choose such a place as one in the middle of the grid."""
    liking = _FOR_EACH_SQUARE_ALONGSIDE[kind.sideways.gap] ** min(length, _LONGEST_IN_THE_DATA)
    liking *= _FOR_THE_NEARER_END[kind.along.gap]
    return liking * _FOR_A_CORNER if kind.along.gap == kind.sideways.gap == 0 else liking
