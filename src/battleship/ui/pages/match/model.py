"""What the match page draws from. Events change it, and so do keys."""

import copy
import math
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from battleship.bots.level import Level
from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.player.view import Phase, View
from battleship.protocol.outcome import Stage
from battleship.store.home import Home
from battleship.ui import words
from battleship.ui.pages.help import HelpPage
from battleship.ui.pages.match.at_party import AtParty
from battleship.ui.pages.match.boards import Cursor, Grids
from battleship.ui.pages.match.clocks import Countdowns
from battleship.ui.pages.match.messages import News, Transcript
from battleship.ui.terminal.display import Page
from battleship.ui.widgets import colours
from battleship.ui.widgets.input_line import LineEditor
from battleship.ui.widgets.label import short_name

RENAME = "&"
_ATTENTIVE = 5.0
"""Seconds after a key in which a player who faces a bot is taken to be still looking."""


class Setup(NamedTuple):
    """What the command line settled, for as long as the page is up."""

    bot_plays: bool = False
    """Whether a bot has this seat, so that only help and leaving work."""
    home: Home | None = None
    """The state folder, from which a review learns what the computer knows of us."""
    level: Level | None = None
    """The computer's, in solo."""
    login_name: str = ""
    """What the player is called, if they have never chosen a name."""
    best_of: int = 1
    """The length of the series that a host offers."""


class Question(Enum):
    """What the player is being asked to confirm."""

    LEAVE = auto()
    RESIGN = auto()


@dataclass(slots=True)
class Typing:
    """The command and the line of chat that are being typed, and which of them has the keys."""

    line: LineEditor = field(default_factory=LineEditor)
    message: LineEditor = field(default_factory=LineEditor)
    chatting: bool = False
    stray: str = ""
    """Words that were entered as a command. The next key can take them to the chat."""

    @property
    def under_way(self) -> bool:
        return self.chatting or bool(self.line.text)


@dataclass(slots=True)
class Search:
    """How the search for a game stands."""

    progress: str = ""
    """The address being dialled, or why a code is needed."""
    choice: int = 0
    """In the list of nearby games."""

    def keep_choice(self, before: ev.GamesFound, after: ev.GamesFound) -> None:
        """The choice stays on its game, so that a newcomer to the list is not joined by mistake."""
        chosen = before.games[self.choice : self.choice + 1]
        nearest = max(0, min(self.choice, len(after.games) - 1))
        self.choice = next((i for i, game in enumerate(after.games) if game in chosen), nearest)


@dataclass(slots=True)
class Bell:
    """Decides which events are worth a sound."""

    last_key_at: float = -math.inf
    _against_bot: bool = False

    def rings_for(self, event: Event, view: View, now: float) -> bool:
        """It must be asked of every event, before the view has applied it."""
        if isinstance(event, ev.Connected):
            self._against_bot = event.bot
        turn_came = isinstance(event, ev.YourTurn) and view.phase in (Phase.THEIR_TURN, Phase.READY)
        guest_came = isinstance(event, ev.Connected) and bool(view.listening or view.at_party)
        challenged = isinstance(event, ev.Challenged) and event.by is Side.OPPONENT
        looking = self._against_bot and now - self.last_key_at < _ATTENTIVE
        return challenged or ((turn_came or guest_came) and not looking)


class MatchModel:
    """All that the screen knows: the match as it was told, and what the player has begun."""

    def __init__(self, setup: Setup | None = None) -> None:
        self.setup, self.view = setup or Setup(), View()
        self.search, self.party, self.bell = Search(), AtParty(self.view), Bell()
        self.news = News()
        self.overlay: Page | None = None
        """The help, the rules form or the review, while it covers the match."""
        self.leaving = False
        self.next_command: list[str] = []
        """What to run once this match has been left: another level is another opponent."""
        self._new_opponent()

    @property
    def _has_own_offer(self) -> bool:
        """A host has, though its first is no event if it is of the classic rules."""
        return bool(self.view.listening or (self.last_offer and self.last_offer.by is Side.YOU))

    def _new_opponent(self) -> None:
        self.log, self.typing, self.clocks = Transcript(), Typing(), Countdowns(self.view)
        self.finished: View | None = None
        """The last game to have ended, as it stood then."""
        self.last_offer: ev.Offered | None = None
        """The one that Enter would make again, once all offers of a first game are declined."""
        self.question: Question | None = None
        if not isinstance(self.overlay, HelpPage):
            self.close_overlay()
        self._new_boards()

    def _new_boards(self) -> None:
        self.grids = Grids(self.view)
        self.cursor = Cursor(self.view, self.grids)

    def apply(self, event: Event, now: float) -> None:
        view = self.view
        if isinstance(event, ev.GamesFound):
            self.search.keep_choice(view.found, event)
        if isinstance(event, ev.SetAside):
            self._keep_only_the_last_news()
        before = _situation(view)
        view.apply(event)
        if _situation(view) != before:
            self.news.remark = None
        text = words.sentence(event, view)
        self._follow(event, text)
        self.grids.follow(event)
        self.cursor.follow(event)
        if isinstance(event, ev.Connected) and view.ready is not None:
            self.news.notices.clear()
            self.news.notices += ((each, colours.STRONG) for each in self.party.for_next_game(now))
        self.party.follow(event, now)
        self.clocks.follow(event, now)
        self.news.report(event, text, view)
        self.log.report(event, text, view)

    def _keep_only_the_last_news(self) -> None:
        """The result, which outlasts the next guest's coming, and until then any unread line."""
        view, self.news = self.view, News()
        if view.phase is Phase.OVER and view.result and not view.lingering:
            news = f"Earlier, against {view.opponent}: {view.result.message}"
            self.news.add((news, colours.STRONG), view.result)
        if line := self.log.unread:
            self.news.add((line.text, line.style), ev.Notice(line.text, while_waiting=True))

    def _follow(self, event: Event, text: str | None) -> None:
        view = self.view
        match event:
            case ev.Connected() | ev.SetAside():
                self._new_opponent()
            case ev.FleetFixed():
                self._new_boards()
            case ev.Started():
                self.news.remark = None
                if not isinstance(self.overlay, HelpPage):
                    self.close_overlay()
                self._new_boards()
            case ev.Renamed(who=Side.YOU):
                self.setup = self.setup._replace(login_name="")
            case ev.Offered() if event.by is Side.YOU or not self._has_own_offer:
                self.last_offer = event
            case ev.Parted():
                self.typing, self.question = Typing(), None
            case ev.Failed():
                self.close_overlay()
            case ev.Dialing() | ev.CodeNeeded():
                self.search.progress = text or ""
            case ev.Fired() if not view.lingering:
                self.news.move_notices_to(self.log)
            case ev.Auditing() | ev.GameOver() if not view.phase.in_game:
                self.cursor, self.news.remark = Cursor(view, self.grids), None
                if view.at_party:
                    self.news.move_notices_to(self.log)
                if self.question is Question.RESIGN:
                    self.question = None
        if isinstance(event, ev.GameOver):
            if event is view.result:
                self.finished = copy.copy(view)
            elif self.finished and self.finished.game == event.game:
                self.finished.apply(event)

    def close_overlay(self) -> None:
        if self.overlay:
            self.overlay.leave()
        self.overlay = None

    @property
    def screen(self) -> object:
        """A value that changes whenever Enter or Space comes to mean something new."""
        shown = self.overlay or self.typing.under_way or _situation(self.view)
        return shown, len(self.cursor.warned), self.awaits_pairing, self.shows_podium

    @property
    def offer(self) -> ev.Offered | None:
        """The one on show, which before the first game may have been declined."""
        return self.view.offer or (None if self.view.game else self.last_offer)

    @property
    def has_boards(self) -> bool:
        """Whether there are grids to show."""
        return self.view.phase.value >= Phase.PLACING.value and not self.awaits_guest

    @property
    def awaits_guest(self) -> bool:
        """Whether last time's guest only lingers, and neither player has turned to the other."""
        view = self.view
        offered = any(not offer.unprompted for offer in view.offers.values())
        return view.lingering and not (offered or self.typing.chatting or self.log.has_talk)

    @property
    def offers_renaming(self) -> bool:
        view = self.view
        unhurried = view.phase in (Phase.WAITING, Phase.CHOOSING, Phase.PLACING)
        return bool(self.setup.login_name) and unhurried and view.ready is None

    @property
    def name_line(self) -> str:
        return f"You are {short_name(self.setup.login_name)}. Press {RENAME} to change that."

    @property
    def awaits_pairing(self) -> bool:
        """Whether we are at a party, with neither a game nor its result to look at."""
        phase = self.view.phase
        left_result = phase is Phase.OVER and self.party.moved_on
        return self.view.at_party and (left_result or phase in (Phase.WAITING, Phase.AGREEING))

    @property
    def shows_podium(self) -> bool:
        return self.party.podium_due and self.awaits_pairing and not self.view.challenge

    @property
    def may_challenge(self) -> bool:
        you = self.view.standings.you if self.view.standings else None
        return bool(you and you.free) and self.awaits_pairing and not self.party.out_of_touch

    @property
    def may_sit_out(self) -> bool:
        """Whether a tournament may yet have a game for us."""
        standings = self.view.standings
        if standings is None or standings.stage is Stage.GATHERING:
            return True
        due = standings.next or (standings.you and standings.you.awaited)
        return standings.stage is Stage.PLAYING and bool(due)

    @property
    def may_part(self) -> bool:
        """Whether this is a friendly match that can be left for the lobby."""
        view = self.view
        return view.friendly and (view.phase.between_games or view.opponent_is_away)

    @property
    def may_resign(self) -> bool:
        return self.view.phase.in_game and not self.setup.bot_plays

    @property
    def in_salvo(self) -> bool:
        return self.view.phase is Phase.YOUR_TURN and self.view.to_call + len(self.view.picked) > 1


def _situation(view: View) -> tuple[object, ...]:
    """All that a refusal or a hint can rest on. Once our call has gone, it is not our turn."""
    phase = Phase.THEIR_TURN if view.phase is Phase.FIRED else view.phase
    return phase, view.link, view.challenge, *view.offers.values()
