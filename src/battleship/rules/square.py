"""Squares, and the ships that lie on them."""

from __future__ import annotations

from typing import NamedTuple

COLUMNS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Square(NamedTuple):
    """One cell of a grid, counted from zero at the top left: C7 is column 2, row 6."""

    column: int
    row: int

    def __str__(self) -> str:
        return f"{COLUMNS[self.column]}{self.row + 1}"

    def on_grid(self, size: int) -> bool:
        return 0 <= self.column < size and 0 <= self.row < size

    def moved(self, columns: int, rows: int) -> Square:
        return Square(self.column + columns, self.row + rows)

    def neighbours(self) -> tuple[Square, ...]:
        """The squares to the left, to the right, above and below. Some may be off the grid."""
        return self.moved(-1, 0), self.moved(1, 0), self.moved(0, -1), self.moved(0, 1)


class Ship(NamedTuple):
    """Consecutive squares of one row or column, from the top or left end to the other."""

    first: Square
    last: Square

    @classmethod
    def at(cls, first: Square, length: int, vertical: bool) -> Ship:
        return cls(first, first.moved(0, length - 1) if vertical else first.moved(length - 1, 0))

    def __str__(self) -> str:
        return str(self.first) if self.length == 1 else f"{self.first}-{self.last}"

    @property
    def vertical(self) -> bool:
        return self.first.row != self.last.row

    @property
    def length(self) -> int:
        return self.last.column - self.first.column + self.last.row - self.first.row + 1

    @property
    def squares(self) -> tuple[Square, ...]:
        return tuple(
            Square(column, row)
            for column in range(self.first.column, self.last.column + 1)
            for row in range(self.first.row, self.last.row + 1)
        )

    def covers(self, square: Square) -> bool:
        return (
            self.first.column <= square.column <= self.last.column
            and self.first.row <= square.row <= self.last.row
        )

    def on_grid(self, size: int) -> bool:
        return self.first.on_grid(size) and self.last.on_grid(size)

    def distance(self, other: Ship) -> int:
        """King's moves between the nearest squares: 0 if the ships overlap, 1 if they touch."""
        return max(
            0,
            other.first.column - self.last.column,
            self.first.column - other.last.column,
            other.first.row - self.last.row,
            self.first.row - other.last.row,
        )


def all_squares(size: int) -> list[Square]:
    """Every square of a grid, in reading order."""
    return [Square(column, row) for row in range(size) for column in range(size)]


def extent(size: int) -> str:
    """The grid in a player's words: "A1 to J10"."""
    return f"A1 to {Square(size - 1, size - 1)}"
