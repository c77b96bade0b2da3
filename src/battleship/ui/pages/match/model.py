"""What the match page draws from. Events change it, and so do keys."""

import copy
import math
from collections import deque
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from battleship.bots.level import Level
from battleship.player import events as ev
from battleship.player.events import Event, LinkState, Side
from battleship.player.view import Phase, View
from battleship.rules.fleet import Misplaced, check_ship
from battleship.rules.shots import Miss
from battleship.rules.square import Ship, Square
from battleship.store.home import Home
from battleship.ui import party_words, words
from battleship.ui.pages.help import HelpPage
from battleship.ui.terminal.display import Page
from battleship.ui.widgets import colours
from battleship.ui.widgets.grid import GridSquare, new_viewports
from battleship.ui.widgets.input_line import LineEditor
from battleship.ui.widgets.log import LogEntry, MessageLog
from battleship.ui.widgets.text import Styled, short_name

if TYPE_CHECKING:
    from battleship.ui.widgets.marks import Mark, Marks, Wrecks

_ATTENTIVE = 5.0
"""Seconds after a key in which a player who faces a bot is taken to be still looking."""


class Question(Enum):
    """What the player is being asked to confirm."""

    LEAVE = auto()
    RESIGN = auto()


class HeldShip(NamedTuple):
    """A ship that has been picked up. The match hears nothing of it until it is dropped."""

    number: int
    """Its place in the fleet."""
    ship: Ship
    grip: int
    """How far along it the cursor is."""


class MatchModel:
    """All that the screen knows: the match as it was told, and what the player has begun."""

    def __init__(self, *, watching: bool = False) -> None:
        self.view = View()
        self.watching = watching
        self.home: Home | None = None
        """The state folder, from which a review learns what the computer knows of us."""
        self.level: Level | None = None
        """The computer's, in solo."""
        self.next_command: list[str] = []
        """What to run once this match has been left: another level is another opponent."""
        self.finished: View | None = None
        """The last game to have ended, as it stood then."""
        self.against_bot = False
        self.progress = ""
        """The latest word from before connecting: the address being dialled, or why a code."""
        self.log = MessageLog()
        self.last_call: LogEntry | None = None
        self.unread: LogEntry | None = None
        """The opponent's latest chat, until the player next presses a key in sight of the log."""
        self.notices: deque[Styled] = deque(maxlen=6)
        """In plain sight until the player next presses a key, and then in the log."""
        self._while_waiting: set[Styled] = set()
        """The notices that the opponent's arrival will outdate."""
        self.remark: Styled | None = None
        """The answer to the last key. The next key clears it, and so does a new situation."""
        self.line, self.message = LineEditor(), LineEditor()
        self.chatting = False
        self.question: Question | None = None
        self.choice = 0
        self.silent_since = 0.0
        self.last_key_at = -math.inf
        self.overlay: Page | None = None
        """The help, the rules form or the review, while it covers the match."""
        self.must_deal = False
        """Whether a game has begun for which no random fleet has been asked yet."""
        self.leaving = False
        self.forfeits: dict[Side, float] = {}
        """At a party: when each side that owes something will forfeit."""
        self.moved_on = False
        """At a party: whether the player has said what they want next, and so left the result."""
        self.out_of_touch = False
        """At a party: whether the link to the organiser is down."""
        self._reset()

    def _reset(self) -> None:
        middle = (self.view.rules.size - 1) // 2
        self.cursor = Square(middle, middle)
        self.pointing = False
        """Whether the cursor shows. It starts hidden, so that a stray Enter fires nothing."""
        self.held: HeldShip | None = None
        self.last_pick: Square | None = None
        """The square that fills a salvo. It is kept from the match, which would fire at once."""
        self.pencilled: set[GridSquare] = set()
        self.warned: set[Square] = set()
        """The squares, this turn, that the player has been told can hold no ship."""
        self.heat = False
        self.deadline: float | None = None
        self.viewports = new_viewports()
        self._marks: dict[Side, Marks] = {}
        self._forget_deductions()

    def _forget_deductions(self) -> None:
        self._sunk: Wrecks | None = None
        self._heat: dict[Square, Mark] | None = None

    def needs_attention(self, event: Event, now: float) -> bool:
        """Whether this event, which is still to be applied, should ring the bell."""
        view = self.view
        turn_came = isinstance(event, ev.YourTurn) and view.phase in (Phase.THEIR_TURN, Phase.READY)
        guest_came = isinstance(event, ev.Connected) and bool(view.listening or view.at_party)
        bot = event.bot if isinstance(event, ev.Connected) else self.against_bot
        looking = bot and now - self.last_key_at < _ATTENTIVE
        return (turn_came or guest_came) and not (self.watching or looking)

    def apply(self, event: Event, now: float) -> None:
        if isinstance(event, ev.GamesFound):
            # The choice stays on its game, so that a newcomer to the list is not joined by mistake.
            chosen = self.view.found.games[self.choice : self.choice + 1]
            nearest = max(0, min(self.choice, len(event.games) - 1))
            self.choice = next((i for i, game in enumerate(event.games) if game in chosen), nearest)
        before = _situation(self.view)
        self.view.apply(event)
        if _situation(self.view) != before:
            self.remark = None
        self._follow(event, now)
        self._follow_party(event, now)
        self._report(event)

    def _follow(self, event: Event, now: float) -> None:
        view = self.view
        if not isinstance(event, ev.Chatted | ev.Picked | ev.Rejected):
            self._marks.clear()
        match event:
            case ev.Connected():
                self.against_bot = event.bot
                for notice in self._while_waiting & {*self.notices}:
                    self.notices.remove(notice)
                self._reset()
            case ev.Started():
                self.remark, self.must_deal = None, event.placing and not self.watching
                if not isinstance(self.overlay, HelpPage):
                    self.close_overlay()
                if event.game > 1:
                    self.log.keep_only_chat()
                self.last_call = None
                self._reset()
            case ev.SetAside():
                self.calls, self.chat = MessageLog(), MessageLog()
                self._reset()
            case ev.Failed():
                self.close_overlay()
            case ev.Dialing() | ev.CodeNeeded():
                self.progress = words.sentence(event, view) or ""
            case ev.Drafted():
                self.held = None
            case ev.FleetFixed():
                self._reset()
            case ev.Fired():
                self.pointing, self.last_pick, self.deadline = False, None, None
                self.warned.clear()
                self.move_notices_to_log()
            case ev.Landed():
                side = Side.OPPONENT if event.by is Side.YOU else Side.YOU
                self.viewports[side].focus = event.square
                self.pencilled.discard(GridSquare(side, event.square))
                if event.by is Side.YOU:
                    self._forget_deductions()
            case ev.Hinted():
                self.point_at(event.square)
            case ev.Countdown():
                self.deadline = None if event.seconds is None else now + event.seconds
            case ev.LinkChanged():
                self.silent_since = now - event.silent_for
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

    def _follow_party(self, event: Event, now: float) -> None:
        match event:
            case ev.ForfeitClock():
                self.forfeits = party_words.forfeit_times(event, now)
            case ev.Fired() | ev.FleetFixed():
                self.forfeits.pop(Side.YOU, None)
            case ev.Connected() if self.view.at_party:
                self.log, self.unread = MessageLog(), None
            case ev.GameOver():
                self.forfeits, self.moved_on = {}, False
            case ev.Readied():
                self.moved_on, self.out_of_touch = True, False
            case ev.OutOfTouch():
                self.forfeits, self.out_of_touch = {}, True

    def _report(self, event: Event) -> None:
        if isinstance(event, ev.Chatted):
            self._log_chat(event)
            return
        text = words.sentence(event, self.view)
        if not text:
            return
        match event:
            case ev.Rejected():
                self.complain(text)
            case ev.Hinted():
                self.remark = text, colours.ACCENT
            case ev.Notice() | ev.Failed() | ev.Connected(resumed=True):
                style = colours.WARNING if isinstance(event, ev.Failed) else colours.STRONG
                lines = [(line, style) for line in text.split("\n", 1)]
                self.notices += lines
                if isinstance(event, ev.Notice) and event.while_waiting:
                    self._while_waiting.update(lines)
            case ev.Landed():
                self._log_call(event, text)
            case ev.Declined():
                self.remark = text, colours.STRONG
            case ev.GameOver() if event is not self.view.result:
                self.notices.append((f"Game {event.game}: {text}", colours.STRONG))
            case (
                ev.Connected()
                | ev.Started()
                | ev.OpponentReady()
                | ev.Opened()
                | ev.LinkChanged(state=LinkState.RESTORED)
            ):
                self.log.add(text, colours.QUIET)

    def _log_chat(self, chat: ev.Chatted) -> None:
        mine = chat.by is Side.YOU
        who = "You" if mine else short_name(self.view.opponent)
        style = colours.QUIET if chat.earlier else colours.TEXT if mine else colours.ACCENT
        entry = self.log.add(f"{who}: {chat.text}", style, chat=True)
        if not (mine or chat.earlier):
            self.unread = entry

    def _log_call(self, shot: ev.Landed, text: str) -> None:
        shots = words.call_of(shot, self.view)
        hit = colours.SUCCESS if shot.by is Side.YOU else colours.WARNING
        style = colours.TEXT if all(isinstance(s.reply, Miss) for s in shots) else hit
        if self.last_call and len(shots) > 1:
            self.last_call.text, self.last_call.style = words.salvo(shots, self.view), style
        else:
            self.last_call = self.log.add(text, style)

    def close_overlay(self) -> None:
        if self.overlay:
            self.overlay.leave()
        self.overlay = None

    def complain(self, text: str) -> None:
        self.remark = text, colours.WARNING

    def move_notices_to_log(self) -> None:
        while self.notices:
            self.log.add(*self.notices.popleft())

    def point_at(self, square: Square) -> None:
        edge = self.view.rules.size - 1
        self.cursor = Square(*(max(0, min(edge, at)) for at in square))
        self.pointing = True
        self.viewports[self.pointed_side].focus = self.cursor

    @property
    def pointed_side(self) -> Side:
        return Side.YOU if self.view.phase is Phase.PLACING else Side.OPPONENT

    @property
    def has_boards(self) -> bool:
        """Whether there are grids to show."""
        return self.view.phase.value >= Phase.PLACING.value

    @property
    def awaits_pairing(self) -> bool:
        """Whether we are at a party, with neither a game nor its result to look at."""
        phase = self.view.phase
        idle = phase in (Phase.WAITING, Phase.AGREEING) or (phase is Phase.OVER and self.moved_on)
        return idle and self.view.at_party

    @property
    def picks(self) -> tuple[Square, ...]:
        return self.view.picked + ((self.last_pick,) if self.last_pick else ())

    @property
    def in_salvo(self) -> bool:
        return self.view.phase is Phase.YOUR_TURN and self.view.to_call + len(self.view.picked) > 1

    def misplaced(self, held: HeldShip) -> str | None:
        """Why the ship in hand cannot be dropped where it is."""
        view = self.view
        others = [ship for number, ship in enumerate(view.ships) if ship and number != held.number]
        try:
            check_ship(view.rules, held.ship, others)
        except Misplaced as error:
            name = view.own_ship(error.other.first) if error.other else None
            return error.naming(f"the {name.name}") if name else str(error)
        return None

    def grid_marks(self, side: Side) -> "Marks":
        """A grid during play, before the cursor and the like go on it."""
        from battleship.ui.widgets import marks

        view = self.view
        if side not in self._marks:
            if side is Side.YOU:
                self._marks[side] = marks.fleet_marks(view, side, view.ships)
            else:
                if self._sunk is None:
                    self._sunk = marks.deduce_sunk(view.grids[Side.YOU])
                self._marks[side] = marks.shot_marks(view, side, self._sunk)
        return self._marks[side]

    def heat_marks(self) -> dict[Square, "Mark"]:
        if self._heat is None:
            from battleship.inference.odds import chances
            from battleship.ui.widgets import marks

            self._heat = marks.heat_marks(chances(self.view.grids[Side.YOU]))
        return self._heat


def _situation(view: View) -> tuple[object, ...]:
    """All that a refusal or a hint can rest on. Once our call has gone, it is not our turn."""
    phase = Phase.THEIR_TURN if view.phase is Phase.FIRED else view.phase
    return phase, view.link, *view.offers.values()
