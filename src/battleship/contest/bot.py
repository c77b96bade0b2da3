"""Asking a bot for its moves, and holding its answers to the rules."""

import operator
import reprlib
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from random import Random
from types import FrameType
from typing import Any, cast

from battleship.bots.level import Level
from battleship.bots.strategy import Strategy
from battleship.bots.view import Notes, View
from battleship.contest import loading
from battleship.contest.entrants import BotFile, Entrant
from battleship.contest.faults import BotFailed, Frame, Kind, fault_at, of_exception
from battleship.notation.squares import Unclear, parse_ship, parse_squares
from battleship.rules.fleet import Fleet, as_fleet, check_fleet
from battleship.rules.ruleset import MAX_SHIPS, MAX_SIZE, Rules
from battleship.rules.shots import Shot
from battleship.rules.square import Ship, Square, extent

_parse_ship = lru_cache(maxsize=1024)(parse_ship)
_parse_squares = lru_cache(maxsize=1024)(parse_squares)


class Bot:
    """One entrant, for one game. Whatever it does wrong is raised as `BotFailed`."""

    def __init__(self, entrant: Entrant, rules: Rules, seed: str, *, traced: bool = False) -> None:
        """This runs its file.

        An illegal answer is placed at the function's first line or, if it is `traced`, at the line
        that returned it. Tracing is too slow for every game of a contest.
        """
        self._entrant, self._rules, self._traced = entrant, rules, traced
        self._random = Random(seed)
        self._frame: FrameType | None = None
        self.take_up(())
        source: Any = Strategy(entrant) if isinstance(entrant, Level) else entrant
        if isinstance(entrant, BotFile):
            source = self._ask(loading.load, entrant.path, f"{seed} module")
        self._shoot = cast(Callable[[View], Any], getattr(source, "shoot", source))
        # These two place at random, and so take the fleet that every such bot is given.
        at_random = entrant is Level.EASY or entrant is Level.NORMAL
        self._place = None if at_random else getattr(source, "place", None)
        if not callable(self._shoot):
            cause = "it has no function called shoot. Begin one with: def shoot(view):"
            raise BotFailed(fault_at(entrant, Kind.RAISED, cause, ()))

    def take_up(self, shots: Iterable[Shot]) -> None:
        """Go on from these shots, whoever made them."""
        self.notes = Notes(self._rules, shots)
        self._view = View(self.notes, self._random)

    def fleet(self) -> Fleet | None:
        """None if it leaves that to chance."""
        if self._place is None:
            return None
        answer = self._ask(self._place, self._rules, self._random)
        if isinstance(answer, Iterable) and not isinstance(answer, str):
            answer = self._ask(list, islice(answer, MAX_SHIPS + 1))  # it may be a generator
        try:
            return read_fleet(answer, self._rules)
        except ValueError as error:
            raise self._illegal(self._place, f"place gave an illegal fleet: {error}") from None

    def call(self, count: int) -> list[Square]:
        """It is asked once for each square."""
        notes = self.notes
        notes.picked = []
        while len(notes.picked) < count:
            answer = self._ask(self._shoot, self._view)
            try:
                notes.pick(answer)
            except (LookupError, TypeError):
                notes.pick(self._untried_square(answer))
        return notes.picked

    def _ask(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            if self._traced and hasattr(function, "__code__"):
                sys.setprofile(self._note_frame)
            return function(*arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise BotFailed(of_exception(self._entrant, error)) from error

    def _note_frame(self, frame: FrameType, event: str, argument: object) -> None:
        """A frame that is kept still knows its last line once it has returned."""
        if event == "call":
            self._frame = frame
            sys.setprofile(None)

    def _untried_square(self, answer: object) -> Square:
        try:
            square = _read_square(answer, self._rules.size)
        except ValueError as error:
            raise self._illegal(self._shoot, f"shoot returned {error}") from None
        if square not in self.notes.untried:
            raise self._illegal(self._shoot, f"shoot returned {square}, which it has called before")
        return square

    def _illegal(self, function: object, cause: str) -> BotFailed:
        frames: list[Frame] = []
        if code := getattr(function, "__code__", None):
            last = self._frame if self._frame and self._frame.f_code is code else None
            frames = [(code.co_filename, last.f_lineno if last else code.co_firstlineno)]
        return BotFailed(fault_at(self._entrant, Kind.ILLEGAL, cause, frames))


def read_fleet(ships: object, rules: Rules) -> Fleet:
    """From a list of ships or their names. Raises `ValueError` unless it is whole and legal."""
    if isinstance(ships, str) or not isinstance(ships, Iterable):
        raise ValueError(f'{reprlib.repr(ships)} is not a list of ships, like ["A1-E1", "C3-C6"]')
    fleet = as_fleet(_read_ship(ship, rules.size) for ship in ships)
    check_fleet(rules, fleet)
    return fleet


def _read_ship(ship: object, size: int) -> Ship:
    """A `Ship` goes through its name too, since nothing else checks that it is straight."""
    if isinstance(ship, tuple | list):
        ship = " ".join(str(_read_square(end, size)) for end in ship[:MAX_SIZE])
    try:
        if isinstance(ship, str):
            return _parse_ship(ship)
    except Unclear:
        pass
    raise ValueError(f'{reprlib.repr(ship)} is not a ship, like "A1-E1"')


def _read_square(answer: Any, size: int) -> Square:
    """From a square, its name, or its column and row. Raises `ValueError`."""
    try:
        if isinstance(answer, str):
            (square,) = _parse_squares(answer)
        else:
            square = Square(*map(operator.index, answer if len(answer) == 2 else ()))
    except (TypeError, ValueError):
        raise ValueError(f'{_written(answer)}, which is not one square, like "C7"') from None
    if not square.on_grid(size):
        raise ValueError(f"{_written(answer)}, which is off the grid of {extent(size)}")
    return square


def _written(answer: object) -> str:
    return repr(answer) if isinstance(answer, Square) else reprlib.repr(answer)
