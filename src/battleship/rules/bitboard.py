"""Sets of squares as integers, one bit a square in reading order."""

from functools import lru_cache
from typing import NamedTuple

from battleship.rules.square import Ship, Square, all_squares


class ShipPlace(NamedTuple):
    """One place where a ship could lie."""

    ship: Ship
    mask: int
    halo: int
    """The ship's squares and every square that touches them, corners included."""


def bit(size: int, square: Square) -> int:
    return 1 << (square.row * size + square.column)


def place_of(size: int, ship: Ship) -> ShipPlace:
    def box(margin: int) -> int:
        left, top = max(ship.first.column - margin, 0), max(ship.first.row - margin, 0)
        right = min(ship.last.column + margin, size - 1)
        bottom = min(ship.last.row + margin, size - 1)
        line = (1 << (right + 1)) - (1 << left)
        return sum(line << (row * size) for row in range(top, bottom + 1))

    return ShipPlace(ship, box(0), box(1))


@lru_cache(maxsize=64)
def all_places(size: int, length: int) -> tuple[ShipPlace, ...]:
    """Every place for a ship of this length on an empty grid, each once, in reading order."""
    ships = (
        Ship.at(square, length, vertical)
        for square in all_squares(size)
        for vertical in ((False, True) if length > 1 else (False,))
    )
    return tuple(place_of(size, ship) for ship in ships if ship.on_grid(size))
