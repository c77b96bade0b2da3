"""Which piece of the paper game's advice a poor call went against."""

from collections.abc import Sequence
from enum import StrEnum

from battleship.inference.clues import Clues
from battleship.inference.patterns import line_ends
from battleship.inference.sunk import certainly_sunk
from battleship.rules.shots import ShotGrid
from battleship.rules.square import Square


class Fault(StrEnum):
    """A kind of poor call."""

    LEFT_WOUNDED = "left_wounded"
    """Away from a hit that is still open."""
    DIAGONAL = "diagonal"
    """Diagonal to an open hit, and beside none."""
    OFF_THE_LINE = "off_the_line"
    """Beside a line of hits that could have been carried on."""
    TWO_FOR_ONE = "two_for_one"
    """Away from hits that look finished with, and belong to ships side by side."""
    TOO_CLOSE = "too_close"
    """Where the rule against touching allows no ship."""
    BUNCHED = "bunched"
    """In a search, next to a square that was called already."""
    SHORT_GAP = "short_gap"
    """In a gap too short for any ship afloat."""
    LITTLE_ROOM = "little_room"
    """In a search, where few of the ships afloat could lie."""


class Position:
    """What a player could see before one turn, and the squares that they then called."""

    def __init__(self, grid: ShotGrid, call: Sequence[Square]) -> None:
        self._grid, self._call = grid, list(call)
        self._clues = clues = Clues(grid)
        self._board = board = clues.geometry
        self._leads = clues.hits & ~certainly_sunk(clues) if grid.wounded else 0
        # Where hits are named, those on different ships make no line.
        ships = [board.mask(hits) & self._leads for hits in grid.hits_on.values()]
        self._ends = 0
        for hits in ships or [self._leads]:
            self._ends |= line_ends(board, hits) & clues.possible()

    def searches_beside_its_own_call(self, square: Square) -> bool:
        """Whether this square and a neighbour earlier in the salvo are both beside no open hit."""
        board, searching = self._board, ~self._board.neighbours(self._leads)
        crowded = board.neighbours(self._earlier(square) & searching) & searching
        return bool(board.bits[square] & crowded)

    def fault(self, square: Square, best: Square) -> Fault | None:
        """What was wrong with a poor call, made in place of `best`. None if no advice covers it."""
        board, leads = self._board, self._leads
        here, better = board.bits[square], board.bits[best]
        beside_a_lead = board.neighbours(leads)
        if here & board.above_and_below(board.beside(leads)) and not here & beside_a_lead:
            return Fault.DIAGONAL
        if here & beside_a_lead and better & self._ends and not here & self._ends:
            return Fault.OFF_THE_LINE
        if square in self._grid.too_close():
            return Fault.TOO_CLOSE
        if not here & self._clues.possible():
            return Fault.SHORT_GAP
        if here & beside_a_lead:
            return None
        if better & beside_a_lead:
            return self._why_left(self._joined(board.neighbours(better) & leads))
        called = board.everything & ~self._clues.untried | self._earlier(square)
        return Fault.BUNCHED if board.neighbours(here) & called else Fault.LITTLE_ROOM

    def _why_left(self, hits: int) -> Fault | None:
        board, rules = self._board, self._grid.rules
        around = board.neighbours(hits)
        if around & board.mask(self._call):
            return None  # Another square of the salvo followed them up.
        beside_a_wreck = around & self._clues.hits & ~self._leads
        closed_line = hits.bit_count() > 1 and not around & self._ends
        if rules.touching and not rules.name_hits and (beside_a_wreck or closed_line):
            return Fault.TWO_FOR_ONE
        return Fault.LEFT_WOUNDED

    def _joined(self, hits: int) -> int:
        """These open hits, and all that a chain of neighbouring open hits joins to them."""
        while more := self._board.neighbours(hits) & self._leads & ~hits:
            hits |= more
        return hits

    def _earlier(self, square: Square) -> int:
        return self._board.mask(self._call[: self._call.index(square)])
