"""How thickly the places for unhit ships cover each square.

A bitboard gives each square one bit. Here each square gets a *lane* of 64 bits in one long
integer, so that a single shift, mask or addition works on a number for every square at once.
"""

import struct
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from battleship.inference.geometry import Geometry, geometry

_LANE = 64
_FULL = (1 << _LANE) - 1
_ONE = 1 << 52
"""What stands for 1.0 in a lane, leaving room above it for sums."""

USUAL = 1 << 16
"""The weight of a place that is neither liked nor shunned."""

_LANES_OF_BYTE = [
    b"".join(b"\xff" * 8 if byte >> bit & 1 else bytes(8) for bit in range(8))
    for byte in range(256)
]


class Weights:
    """How much an opponent is thought to like each place."""

    def __init__(self, tables: Mapping[tuple[int, int], Sequence[int]]) -> None:
        self.tables = tables
        """By length and step, then by first square. Zero where a ship would leave the grid."""
        self.lanes = {
            shape: int.from_bytes(struct.pack(f"<{len(table)}Q", *table), "little")
            for shape, table in tables.items()
        }


@lru_cache(maxsize=8)
def uniform(size: int, lengths: tuple[int, ...]) -> Weights:
    """The weights of an opponent who likes every place equally."""
    tables = {}
    for length in set(lengths):
        fits = size - length + 1
        for step in geometry(size, True).steps(length):
            tables[length, step] = (
                ([USUAL] * fits + [0] * (length - 1)) * size
                if step == 1
                else [USUAL] * fits * size + [0] * (length - 1) * size
            )
    return Weights(tables)


class OpenPlaces:
    """The places that lie wholly in some water, each ship taken as if it were alone there."""

    def __init__(
        self, board: Geometry, water: int, lengths: Iterable[int], weights: Weights
    ) -> None:
        self._board = board
        self._starts: dict[tuple[int, int], int] = {}
        self.totals: dict[int, int] = {}
        """For each length, the weight of all its places."""

        octets = water.to_bytes(len(board.squares) // 8 + 1, "little")
        lanes = int.from_bytes(b"".join([_LANES_OF_BYTE[octet] for octet in octets]), "little")
        runs, run = {1: lanes, board.size: lanes}, 1
        for length in sorted(lengths):
            for _ in range(length - run):
                for step, starts in runs.items():
                    runs[step] = starts & starts >> step * _LANE
            run, both = length, 0
            for step in board.steps(length):
                # This also drops the runs that wrap round the edge: their weight is zero.
                self._starts[length, step] = starts = runs[step] & weights.lanes[length, step]
                both += starts
            # Casting out nines, in base 2**64: the remainder is the sum of the lanes.
            self.totals[length] = both % _FULL

    def density(self, ships: Mapping[int, float]) -> list[float]:
        """The expected number of ships on each square, given how many there are of each length."""
        covered = 0
        for step in (1, self._board.size):
            # Every ship longer than k covers the square k steps from its first.
            longer = trail = 0
            for length in range(max(ships, default=0), 0, -1):
                if length in ships and (starts := self._starts.get((length, step))):
                    longer += starts * int(_ONE * ships[length] / self.totals[length])
                trail = (trail << step * _LANE) + longer
            covered += trail
        count = len(self._board.squares)
        lanes = struct.unpack(f"<{count}Q", covered.to_bytes(8 * count, "little"))
        unit = 1 / _ONE
        return [lane * unit for lane in lanes]
