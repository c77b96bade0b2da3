"""What a bot knows of the other fleet: the notes that are kept for it, and its view of them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice, starmap
from random import Random

from battleship.inference.sunk import sunk_squares
from battleship.rules.ruleset import Rules
from battleship.rules.shots import Shot, ShotGrid
from battleship.rules.square import Square, all_squares


class _Squares(tuple[Square, ...]):
    """A bot may answer with a square's name, so it may also look for one by its name."""

    __slots__ = ()

    def __contains__(self, square: object) -> bool:
        if isinstance(square, str):
            return square.upper() in map(str, self)
        return tuple.__contains__(self, square)


class Notes:
    """One player's calls in one game. What is worked out from them is kept until they change."""

    def __init__(self, rules: Rules, shots: Iterable[Shot] = ()) -> None:
        self.grid = ShotGrid(rules, shots)
        """The reply to each square that is picked is to be marked here."""
        self.picked: list[Square] = []
        """The squares of the call that is being made."""
        self._numbers, self._open = _numbers(rules.size), list(_numbers(rules.size))
        self._open_numbers = list(self._numbers.values())
        """Those of the `_open` squares. A square is quicker to find by its number."""
        self._sunk: frozenset[Square] = frozenset()
        self.untried = _Squares(self._open)
        self._shots: tuple[Shot, ...] = ()
        self._hits, self._hits_after = _Squares(), 0
        for square in self.grid.replies:
            self.pick(square)
        self.picked = []

    def pick(self, square: Square) -> None:
        """Add a square to the call. Raises `LookupError` unless it is untried."""
        number = self._numbers[square]
        index = bisect_left(self._open_numbers, number)
        if self._open_numbers[index] != number:
            raise KeyError(square)
        del self._open_numbers[index]
        self.picked.append(self._open.pop(index))
        self.untried = _Squares(self._open)

    def shots(self) -> tuple[Shot, ...]:
        replies = self.grid.replies
        if len(self._shots) < len(replies):
            self._shots += tuple(starmap(Shot, islice(replies.items(), len(self._shots), None)))
        return self._shots

    def hits(self) -> _Squares:
        grid = self.grid
        if self._hits_after != len(grid.replies):
            self._hits_after = len(grid.replies)
            if len(self._sunk) < sum(grid.sunk):
                self._sunk = sunk_squares(grid) if grid.wounded else frozenset(grid.hits)
            hits = grid.hits - self._sunk
            self._hits = _Squares(filter(hits.__contains__, grid.replies) if hits else ())
        return self._hits


class View:
    """All that a player may know of the other fleet. Nothing in it can be changed.

    It moves on with the game. Each sequence that it gives is a tuple, and stays as it was.
    """

    __slots__ = ("_notes", "_random")

    def __init__(self, notes: Notes, random: Random) -> None:
        self._notes, self._random = notes, random

    @property
    def rules(self) -> Rules:
        """The size of the grid, the lengths of the ships, and the house rules."""
        return self._notes.grid.rules

    @property
    def untried(self) -> Sequence[Square]:
        """The squares that may be called, in reading order."""
        return self._notes.untried

    @property
    def shots(self) -> Sequence[Shot]:
        """Our shots so far, oldest first, each with its reply."""
        return self._notes.shots()

    @property
    def hits(self) -> Sequence[Square]:
        """Our hits that are not yet known to belong to a sunk ship, oldest first."""
        return self._notes.hits()

    @property
    def afloat(self) -> Sequence[int]:
        """The lengths of the ships that are still to be sunk, longest first."""
        return tuple(self._notes.grid.afloat)

    @property
    def picked(self) -> Sequence[Square]:
        """The earlier squares of this salvo. They have no replies yet, and are not `untried`."""
        return _Squares(self._notes.picked)

    @property
    def random(self) -> Random:
        """A generator that is seeded for this bot and this game."""
        return self._random

    def __repr__(self) -> str:
        hits = " ".join(map(str, self.hits)) or "none"
        return f"<View: {len(self.untried)} untried, hits {hits}, afloat {self.afloat}>"


def grid_of(view: View) -> ShotGrid:
    """For our own strategies, which can be trusted not to write on it."""
    return view._notes.grid


@lru_cache(maxsize=4)
def _numbers(size: int) -> dict[Square, int]:
    return {square: number for number, square in enumerate(all_squares(size))}
