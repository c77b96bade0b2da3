"""Lines from standard input, and when a line from a pipe or a file takes its turn."""

import codecs
import io
import re
import sys
from collections import deque
from enum import Enum, auto

import trio

from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.view import Phase, View
from battleship.protocol.outcome import Stage
from battleship.ui.grammar import MAX_LINE, Request, ShowBoard


class Lines:
    """Standard input, a line at a time. Of a long one, only enough is kept to show it too long."""

    def __init__(self) -> None:
        self._ready: deque[str] = deque()
        self._partial = ""
        self._own = trio.CapacityLimiter(1)  # so as not to queue behind slow name lookups
        self._decoder: codecs.IncrementalDecoder | None = None
        self._ended = sys.stdin is None

    async def next(self) -> str | None:
        """None once input has ended."""
        await trio.lowlevel.checkpoint()
        while not self._ready and not self._ended:
            # On a thread, since a terminal cannot be made non-blocking without harm to the shell.
            data = await trio.to_thread.run_sync(_read, abandon_on_cancel=True, limiter=self._own)
            if data is None:
                await trio.sleep(0.05)
            else:
                self.feed(data)
        return self._ready.popleft() if self._ready else None

    def feed(self, data: bytes) -> None:
        self._ended = not data
        self._decoder = self._decoder or codecs.getincrementaldecoder(_encoding(data))("replace")
        text = self._partial + self._decoder.decode(data, final=self._ended) + "\n" * self._ended
        *whole, self._partial = (line[: MAX_LINE + 1] for line in re.split("[\r\n]", text))
        self._ready.extend(filter(None, whole))


def _read() -> bytes | None:
    buffer = sys.stdin.buffer
    # Below the buffer, whose lock an abandoned thread would still hold when Python exits.
    try:
        return (buffer.raw if isinstance(buffer, io.BufferedReader) else buffer).read(65536)
    except OSError:
        return b""


def _encoding(start: bytes) -> str:
    """By the byte-order mark alone. A guess from the first bytes would spoil every later line."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return sys.stdin.encoding if sys.stdin.isatty() else "utf-8"


class Timing(Enum):
    """When a scripted line is to be carried out."""

    NOW = auto()
    LATER = auto()
    NEVER = auto()


_PLACING = (cmd.PlaceShip, cmd.PlaceWritten, cmd.Remove, cmd.Deal, cmd.Clear, cmd.FixFleet)


def timing(request: Request, view: View) -> Timing:
    """A scripted line waits until it can apply, unless only a later line could bring that about."""
    phase = view.phase
    if phase in (Phase.FIRED, Phase.AUDITING) or (view.asked and request != cmd.Quit()):
        return Timing.LATER
    at_rest = phase in (Phase.WAITING, Phase.OVER) and view.standings is not None
    match request:
        case cmd.Fire() | cmd.AskHint() if phase is Phase.OVER and not view.wants_game:
            return Timing.NEVER
        case cmd.Fire():
            applies = phase is Phase.YOUR_TURN
        case cmd.AskHint():
            applies = phase is Phase.YOUR_TURN or (phase.in_game and not view.hints)
        case cmd.SitOut():
            applies = at_rest
        case cmd.BeReady() | cmd.Propose() if view.at_party:
            applies = (view.ready is False and at_rest) or view.in_lobby
        case cmd.Challenge():
            applies = view.at_party and at_rest
        case cmd.ToLobby():
            away = Side.OPPONENT in view.forfeit_clock.away
            applies = phase.between_games or away or view.at_party
        case cmd.Answer() if view.challenge or view.in_lobby:
            return Timing.NOW if view.challenge else Timing.LATER
        case cmd.PlayAgain():
            applies = view.standings is not None and view.standings.stage is Stage.OVER
        case cmd.StartParty():
            applies = view.standings is not None and len(view.standings.players) > 1
        case cmd.Answer() if phase.between_games:
            # The computer makes no offers, and one who has just declined is waiting for ours.
            may_come = not (view.solo or view.declined) or Side.YOU in view.offers
            return Timing.LATER if may_come and Side.OPPONENT not in view.offers else Timing.NOW
        case cmd.Answer() | cmd.Propose():
            # A guest's counter adjusts the host's offer, so it must have that first.
            applies = phase is Phase.OVER or (phase is Phase.AGREEING and bool(view.offers))
        case cmd.Say():
            applies = phase is not Phase.WAITING
        case ShowBoard():
            applies = view.game > 0
        case _ if isinstance(request, (cmd.ResignGame, *_PLACING)):
            applies = phase.in_game
        case _:
            applies = True
    return Timing.NOW if applies or view.needs_you else Timing.LATER
