"""Questions about a whole bitboard at once, answered by shifting it.

`rules.bitboard.all_places` lists every place for a ship, and a large grid with many lengths has too
many to list within one move. Here a place is made only when something asks for it.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from battleship.rules.bitboard import bit
from battleship.rules.square import Square, all_squares


class Place(NamedTuple):
    """Where one ship might lie."""

    mask: int
    claim: int
    """The squares that no other ship may use: its own, and its halo if ships may not touch."""
    length: int
    start: int
    step: int
    """From one of its squares to the next: 1 across, the grid's size down."""


def indices(mask: int) -> Iterator[int]:
    """The numbers of the set bits, in reading order."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Geometry:
    """The bitboard operations for one size of grid, under one rule about touching.

    Get it from `geometry`, which shares it.
    """

    def __init__(self, size: int, touching: bool) -> None:
        self.size, self.touching = size, touching
        self.squares = all_squares(size)
        self.bits = {square: bit(size, square) for square in self.squares}
        self.everything = (1 << size * size) - 1
        self._first_column = self.mask(Square(0, row) for row in range(size))
        self._has_left = self.everything ^ self._first_column
        self._has_right = self.everything ^ (self._first_column << size - 1)
        self.adjacent = [list(indices(self.neighbours(square))) for square in self.bits.values()]
        """The numbers of each square's neighbours."""
        self._diagonals: dict[int, list[int]] = {}
        self._through: dict[tuple[int, int], list[Place]] = {}
        self._places: dict[tuple[int, int, int], Place] = {}

    def mask(self, squares: Iterable[Square]) -> int:
        return sum(self.bits[square] for square in set(squares))

    def squares_of(self, mask: int) -> list[Square]:
        return [self.squares[index] for index in indices(mask)]

    def beside(self, mask: int) -> int:
        """The squares to the left and right."""
        return (mask & self._has_left) >> 1 | (mask & self._has_right) << 1

    def above_and_below(self, mask: int) -> int:
        return (mask >> self.size | mask << self.size) & self.everything

    def neighbours(self, mask: int) -> int:
        return self.beside(mask) | self.above_and_below(mask)

    def claim(self, mask: int) -> int:
        """The squares that ships on these squares deny to other ships."""
        if self.touching:
            return mask
        wide = mask | self.beside(mask)
        return wide | self.above_and_below(wide)

    def diagonals(self, spacing: int) -> list[int]:
        """Sets of evenly spaced diagonals. A ship as long as the spacing crosses every set."""
        if spacing not in self._diagonals:
            rising, falling = [0] * spacing, [0] * spacing
            for (column, row), square in self.bits.items():
                rising[(column + row) % spacing] |= square
                falling[(column - row) % spacing] |= square
            self._diagonals[spacing] = list(dict.fromkeys(rising + falling))
        return self._diagonals[spacing]

    def steps(self, length: int) -> tuple[int, ...]:
        """The directions in which a ship can point. A single square has only one."""
        return (1, self.size) if length > 1 else (1,)

    def starts(self, water: int, length: int, step: int) -> int:
        """The first square of every place that lies wholly in `water`."""
        onward = water & self._has_left if step == 1 else water
        for offset in range(step, length * step, step):
            water &= onward >> offset
        return water

    def reach(self, water: int, length: int) -> int:
        """Every square that a ship of this length could cover without leaving `water`."""
        covered = 0
        for step in self.steps(length):
            starts = self.starts(water, length, step)
            for offset in range(0, length * step, step):
                covered |= starts << offset
        return covered

    def within(self, water: int, length: int) -> Iterator[Place]:
        for step in self.steps(length):
            for start in indices(self.starts(water, length, step)):
                yield self._place(length, start, step)

    def through(self, index: int, length: int) -> list[Place]:
        """Every place on an empty grid that covers this square."""
        if (index, length) not in self._through:
            column, row = self.squares[index]
            self._through[index, length] = [
                self._place(length, index - back * step, step)
                for step, along in zip(self.steps(length), (column, row), strict=False)
                for back in range(max(0, along + length - self.size), min(length, along + 1))
            ]
        return self._through[index, length]

    def _place(self, length: int, start: int, step: int) -> Place:
        if (length, start, step) not in self._places:
            line = (self.everything if step == 1 else self._first_column) % (1 << length * step)
            mask = line << start
            self._places[length, start, step] = Place(mask, self.claim(mask), length, start, step)
        return self._places[length, start, step]


@lru_cache(maxsize=4)
def geometry(size: int, touching: bool) -> Geometry:
    return Geometry(size, touching)
