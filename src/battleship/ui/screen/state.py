"""All that the screen knows: the match as it was told, and what the player is in the middle of."""

import copy
import time
from collections import deque
from collections.abc import Set
from enum import Enum, auto
from typing import NamedTuple

from battleship.player import events as ev
from battleship.player.events import Event, LinkState, Side
from battleship.player.view import Phase, View
from battleship.rules.shots import Miss
from battleship.rules.square import Ship, Square
from battleship.ui import words
from battleship.ui.screen import boards, ink, marks
from battleship.ui.screen.canvas import Span
from battleship.ui.screen.field import Field
from battleship.ui.screen.log import Log
from battleship.ui.screen.marks import Face, Faces


class Question(Enum):
    LEAVE = auto()
    RESIGN = auto()


class Held(NamedTuple):
    """A ship that has been picked up. The match hears nothing of it until it is dropped."""

    number: int
    """Its place in the fleet."""
    ship: Ship
    grip: int
    """How far along it the cursor is."""


class State:
    def __init__(self, *, watching: bool = False) -> None:
        self.view = View()
        self.watching = watching
        self.finished: View | None = None
        """The last game to have ended, as it stood then."""
        self.against_bot = False
        self.progress = ""
        """The latest word from before connecting: the address being dialled, or why a code."""
        self.calls, self.chat = Log(), Log()
        self.notices: deque[Span] = deque(maxlen=6)
        """In plain sight until the player next presses a key, and then in the log."""
        self.remark: Span | None = None
        """The answer to the last key, which the next one clears."""
        self.line, self.message = Field(), Field()
        self.chatting = False
        self.question: Question | None = None
        self.choice = 0
        self.silent_since = 0.0
        self._start_afresh()

    def _start_afresh(self) -> None:
        middle = (self.view.rules.size - 1) // 2
        self.cursor = Square(middle, middle)
        self.pointing = False
        """Whether the cursor shows. It starts hidden, so that a stray Enter fires nothing."""
        self.held: Held | None = None
        self.last_pick: Square | None = None
        """The square that fills a salvo. It is kept from the match, which would fire at once."""
        self.heat = False
        self.deadline: float | None = None
        self.windows = boards.windows()
        self._faces: dict[Side, Faces] = {}
        self._forget_deductions()

    def _forget_deductions(self) -> None:
        self._sunk: Set[Square] | None = None
        self._heat: dict[Square, Face] | None = None

    def apply(self, event: Event) -> None:
        if isinstance(event, ev.GamesFound):
            # The choice stays on its game, so that a newcomer to the list is not joined by mistake.
            chosen = self.view.found.games[self.choice : self.choice + 1]
            nearest = max(0, min(self.choice, len(event.games) - 1))
            self.choice = next((i for i, game in enumerate(event.games) if game in chosen), nearest)
        self.view.apply(event)
        self._follow(event)
        self._tell(event)

    def _follow(self, event: Event) -> None:
        view = self.view
        if not isinstance(event, ev.Chatted | ev.Picked | ev.Rejected):
            self._faces.clear()
        match event:
            case ev.Connected():
                self.against_bot = event.bot
                self._start_afresh()
            case ev.Started():
                self.remark = None
                if event.game > 1:
                    self.calls = Log()
                self._start_afresh()
            case ev.Dialing() | ev.CodeNeeded():
                self.progress = words.sentence(event, view) or ""
            case ev.Drafted():
                self.held = None
            case ev.FleetFixed():
                self._start_afresh()
            case ev.Fired():
                self.pointing, self.last_pick, self.deadline = False, None, None
                self.file_notices()
            case ev.Landed():
                self.windows[marks.other(event.by)].focus = event.square
                if event.by is Side.YOU:
                    self._forget_deductions()
            case ev.Hinted():
                self.point_at(event.square)
            case ev.Countdown():
                self.deadline = None if event.seconds is None else time.monotonic() + event.seconds
            case ev.LinkChanged():
                self.silent_since = time.monotonic() - event.silent_for
            case ev.TheirTurn():
                self.deadline = None
            case ev.Auditing() | ev.GameOver() if not view.phase.in_game:
                self.pointing, self.held, self.last_pick, self.deadline = False, None, None, None
                self.remark = None
                if self.question is Question.RESIGN:
                    self.question = None
        if isinstance(event, ev.GameOver):
            if event is view.result:
                self.finished = copy.copy(view)
            elif self.finished and self.finished.game == event.game:
                self.finished.apply(event)

    def _tell(self, event: Event) -> None:
        if isinstance(event, ev.Chatted):
            mine = event.by is Side.YOU
            who = "You" if mine else boards.short(self.view.opponent)
            self.chat.add(f"{who}: {event.text}", ink.TEXT if mine else ink.ACCENT)
            return
        text = words.sentence(event, self.view)
        if not text:
            return
        match event:
            case ev.Rejected():
                self.complain(text)
            case ev.Hinted():
                self.remark = text, ink.ACCENT
            case ev.Notice() | ev.Failed() | ev.Connected(resumed=True):
                pen = ink.WARNING if isinstance(event, ev.Failed) else ink.STRONG
                self.notices.extend((line, pen) for line in text.split("\n", 1))
            case ev.Landed():
                hit = ink.SUCCESS if event.by is Side.YOU else ink.WARNING
                self.calls.add(text, ink.TEXT if isinstance(event.reply, Miss) else hit)
            case ev.Declined():
                self.remark = text, ink.STRONG
            case ev.GameOver() if event is not self.view.result:
                self.notices.append((f"Game {event.game}: {text}", ink.STRONG))
            case (
                ev.Connected()
                | ev.Started()
                | ev.OpponentReady()
                | ev.Opened()
                | ev.LinkChanged(state=LinkState.RESTORED)
            ):
                self.calls.add(text, ink.QUIET)

    def complain(self, text: str) -> None:
        self.remark = text, ink.WARNING

    def file_notices(self) -> None:
        while self.notices:
            self.calls.add(*self.notices.popleft())

    def point_at(self, square: Square) -> None:
        edge = self.view.rules.size - 1
        self.cursor = Square(*(max(0, min(edge, at)) for at in square))
        self.pointing = True
        self.windows[self.pointed_side].focus = self.cursor

    @property
    def pointed_side(self) -> Side:
        return Side.YOU if self.view.phase is Phase.PLACING else Side.OPPONENT

    @property
    def at_sea(self) -> bool:
        """Whether there are grids to show."""
        return self.view.phase.value >= Phase.PLACING.value

    @property
    def picks(self) -> tuple[Square, ...]:
        return self.view.picked + ((self.last_pick,) if self.last_pick else ())

    @property
    def in_salvo(self) -> bool:
        return self.view.phase is Phase.YOUR_TURN and self.view.to_call + len(self.view.picked) > 1

    def faces(self, side: Side) -> Faces:
        """A grid during play, before the cursor and the like go on it."""
        view = self.view
        if side not in self._faces:
            if side is Side.YOU:
                self._faces[side] = marks.fleet_faces(view, side, view.ships)
            else:
                if self._sunk is None:
                    self._sunk = marks.deduce_sunk(view.grids[Side.YOU])
                self._faces[side] = marks.shot_faces(view, side, self._sunk)
        return self._faces[side]

    def heat_faces(self) -> dict[Square, Face]:
        if self._heat is None:
            from battleship.bots.hints import chances

            self._heat = marks.heat_faces(chances(self.view.grids[Side.YOU]))
        return self._heat
