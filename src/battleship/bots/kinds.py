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


class Span(NamedTuple):
    """Where a ship lies along one axis."""

    gap: int
    """Squares between it and the nearer edge: 0, 1, or 2 for any more."""
    side: int
    """-1 or 1 if it keeps to the first or the second half, and 0 if it crosses the middle."""


class PlaceKind(NamedTuple):
    vertical: bool
    along: Span
    athwart: Span

    @property
    def sides(self) -> tuple[int, int]:
        """Left or right, then top or bottom."""
        along, athwart = self.along.side, self.athwart.side
        return (athwart, along) if self.vertical else (along, athwart)


@lru_cache(maxsize=256)
def spans(size: int, extent: int) -> tuple[Span, ...]:
    """For each position of something `extent` squares long."""
    return tuple(
        Span(
            gap=min(first, size - first - extent, 2),
            side=(first >= size // 2) - (first + extent <= (size + 1) // 2),
        )
        for first in range(size - extent + 1)
    )


def kind_of(size: int, ship: Ship) -> PlaceKind:
    along, athwart = reversed(ship.first) if ship.vertical else ship.first
    return PlaceKind(ship.vertical, spans(size, ship.length)[along], spans(size, 1)[athwart])


@lru_cache(maxsize=256)
def kind_shares(size: int, length: int) -> dict[PlaceKind, float]:
    """The share of all places on an empty grid that each kind has."""
    directions = (False, True) if length > 1 else (False,)
    places = len(directions) * size * (size - length + 1)
    lanes = Counter(spans(size, 1))
    return {
        PlaceKind(vertical, along, athwart): positions * lines / places
        for along, positions in Counter(spans(size, length)).items()
        for athwart, lines in lanes.items()
        for vertical in directions
    }


def people_like(kind: PlaceKind, length: int) -> float:
    """How many times as often people choose such a place as one in the middle of the grid."""
    liking = _FOR_EACH_SQUARE_ALONGSIDE[kind.athwart.gap] ** min(length, _LONGEST_IN_THE_DATA)
    liking *= _FOR_THE_NEARER_END[kind.along.gap]
    return liking * _FOR_A_CORNER if kind.along.gap == kind.athwart.gap == 0 else liking
