"""What a bot did wrong, and at which line of which file."""

import re
import sys
import traceback
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from battleship.contest.entrants import BadBot, BotFile, Entrant, name_of, parsed
from battleship.contest.worker import Died

STOPS_ALLOWED = 3
"""A bot that has hung or ended its process this often is retired, and loses without being asked."""

_LONGEST_CAUSE = 300
_FRAMES_SEARCHED, _FRAMES_SHOWN = 50, 8
_NOT_A_BOTS = (Path(__file__).parents[1], Path(traceback.__file__).parent, Path(sys.prefix, "lib"))


class Kind(StrEnum):
    """The ways in which a bot can fail."""

    RAISED = "raised"
    ILLEGAL = "illegal"
    """It gave a square or a fleet that the rules do not allow."""
    HUNG = "hung"
    EXITED = "exited"


class Fault(NamedTuple):
    """One failure of a bot."""

    kind: Kind
    file: str
    line: int | None
    cause: str
    trace: tuple[str, ...] = ()
    """For an exception, the bot's own lines that led to it, the innermost last."""

    def __str__(self) -> str:
        where = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{where}: {self.cause}"


class BotFailed(RuntimeError):
    """A bot has raised, exited, or given a square or a fleet that is not legal."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class DebuggerQuit(Exception):
    """The person who was stepping through a bot has quit, which is no fault of the bot's."""


Frame = tuple[str, int | None]
"""A file, and a line of it."""


def fault_at(entrant: Entrant, kind: Kind, cause: str, frames: Iterable[Frame]) -> Fault:
    """It is placed at the innermost frame that is the bot's own. That one is given first."""
    ours = ((shown, line) for file, line in frames if (shown := _as_typed(entrant, file)))
    whole = entrant.typed if isinstance(entrant, BotFile) else name_of(entrant)
    cause = " ".join(cause[:_LONGEST_CAUSE].split())
    return Fault(kind, *next(ours, (whole, None)), cause)


def of_exception(entrant: Entrant, error: BaseException) -> Fault:
    stack = traceback.extract_tb(error.__traceback__, limit=-_FRAMES_SEARCHED)
    frames: list[Frame] = [(frame.filename, frame.lineno) for frame in reversed(stack)]
    kind, cause = Kind.RAISED, next(filter(_is_summary, traceback.format_exception_only(error)))
    if isinstance(error, SyntaxError) and error.filename:
        frames.insert(0, (error.filename, error.lineno))
    if isinstance(error, SystemExit):
        kind, cause = Kind.EXITED, f"it called exit({'' if error.code is None else error.code})"
    trace = [
        f"{shown}, line {frame.lineno}, in {frame.name}: {frame.line}"
        for frame in stack
        if (shown := _as_typed(entrant, frame.filename))
    ]
    return fault_at(entrant, kind, cause, frames)._replace(trace=tuple(trace[-_FRAMES_SHOWN:]))


def is_from_debugger(error: BaseException) -> bool:
    """Quitting pdb raises `BdbQuit`, or from Python 3.14 `SystemExit`."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return frame.f_globals.get("__name__") in ("bdb", "pdb")


def of_death(entrant: Entrant, death: Died, clock: float) -> Fault:
    """For the bot whose move it was when its process ended."""
    folder = str(entrant.path.parent) if isinstance(entrant, BotFile) else ""
    escaped = folder.encode("ascii", "backslashreplace").decode()
    frames = [
        (folder + _unescaped(file.removeprefix(escaped)), int(line))
        for file, line in re.findall(r'File "(.*)", line (\d+)', death.last_words)
        if file.startswith(escaped)
    ]
    if death.late:
        return fault_at(entrant, Kind.HUNG, f"it gave no answer in {clock:g} s", frames)
    how = f"on signal {-death.status}" if death.status < 0 else f"with status {death.status}"
    return fault_at(entrant, Kind.EXITED, f"its process ended {how}", frames)


def check_syntax(file: BotFile) -> None:
    """Raise `BadBot` for a file that would lose every game unplayed. None of it is run."""
    try:
        parsed(file.path)
    except (OSError, SyntaxError, ValueError) as error:
        raise BadBot(f"{of_exception(file, error)}\nMend that, and try again.") from None


def _is_summary(line: str) -> bool:
    """The lines that show where a syntax error is are indented."""
    return not line.startswith(" ")


def _unescaped(name: str) -> str:
    """faulthandler writes only ASCII."""
    escape = r"\\x[0-9a-f]{2}|\\u[0-9a-f]{4}|\\U[0-9a-f]{8}"
    return re.sub(escape, lambda found: chr(int(found[0][2:], 16)), name)


def _as_typed(entrant: Entrant, file: str) -> str | None:
    """None unless it is the bot's own file, or a module beside it."""
    path = Path(file)
    if not isinstance(entrant, BotFile):
        return None if any(map(path.is_relative_to, _NOT_A_BOTS)) else file
    if path == entrant.path:
        return entrant.typed
    if not path.is_relative_to(entrant.path.parent) or any(map(path.is_relative_to, _NOT_A_BOTS)):
        return None
    return str(Path(entrant.typed).parent / path.relative_to(entrant.path.parent))
