"""What the big screen draws from: the party, and the games that it follows."""

import math
from collections import deque
from dataclasses import replace
from enum import Enum, auto

from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.player.view import View
from battleship.protocol.outcome import Stage
from battleship.rules.shots import Miss
from battleship.ui import party_words
from battleship.ui.pages.match.boards import Grids
from battleship.ui.pages.match.effects import Effects
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.widgets import colours
from battleship.ui.widgets.log import MessageLog

LINGER = 5.0
"""Seconds for which a finished game stays on the screen."""
PODIUM_SECONDS = 30.0
"""For which the podium stays, if the room is still open and nobody presses a key."""


class Scene(Enum):
    """What a party's big screen shows."""

    ROOM = auto()
    GAMES = auto()
    LAST_GAME = auto()
    PODIUM = auto()


class FollowedGame:
    """One match as a watcher has seen it, with its host as "you"."""

    def __init__(self, *, animate: bool) -> None:
        self.view, self.effects = View(), Effects(animate=animate)
        self.grids = Grids(self.view)
        self.forfeits: dict[Side, float] = {}
        """When each side that owes something will forfeit."""
        self.ruled: ev.Ruling | None = None
        self.leaves_at = math.inf

    def apply(self, event: Event, now: float) -> None:
        self.view.apply(event)
        match event:
            case ev.Connected():
                # The shots so far follow at once, and are not played as effects.
                event = replace(event, resumed=True)
            case ev.Started():
                self.grids = Grids(self.view)
            case ev.ForfeitClock():
                self.forfeits = party_words.forfeit_times(event, now)
        self.grids.follow(event)
        self.effects.note(event, self.view, now)

    def name(self, side: Side) -> str:
        return self.view.name if side is Side.YOU else self.view.opponent


class WatcherModel:
    """All that an organiser's or a watcher's screen knows."""

    def __init__(self, *, animate: bool = False) -> None:
        self.lobby = MatchModel()
        """For finding a game to watch, as `join` does. It also keeps the notices."""
        self.view = self.lobby.view
        self.admitted = False
        """Whether the lobby has been left behind."""
        self.shown: list[FollowedGame] = []
        """The games that have a place on the screen, in the order of those places."""
        self.results: deque[ev.Ruling] = deque(maxlen=8)
        self.log = MessageLog()
        """The calls and chat of one host's match."""
        self.ends_at: float | None = None
        self.party = self.lobby.party
        self.podium = -math.inf, -math.inf
        """From when, and until when, it is shown once a tournament is over."""
        self.leaving = False
        self.changed = False
        """Whether anything has happened that is yet to be painted."""
        self._games: dict[bytes, FollowedGame] = {}
        self._animate = animate

    @property
    def is_over(self) -> bool:
        return self.view.standings is not None and self.view.standings.stage is Stage.OVER

    @property
    def is_under_way(self) -> bool:
        standings = self.view.standings
        return standings is not None and standings.stage in party_words.UNDER_WAY

    def scene(self, now: float) -> Scene:
        if not self.is_over:
            return Scene.GAMES if self.is_under_way else Scene.ROOM
        if now < self.podium[0]:
            return Scene.LAST_GAME
        is_open = self.view.standings and self.view.standings.stays and not self.view.ended
        return Scene.ROOM if is_open and now >= self.podium[1] else Scene.PODIUM

    def show_podium(self, when: float) -> None:
        self.podium = when, when + PODIUM_SECONDS

    def apply(self, event: Event, now: float) -> None:
        self.changed = True
        if isinstance(event, ev.Seen | ev.Standings | ev.Listening):
            self.admitted = True
        match event:
            case ev.Seen():
                self._follow(event, now)
                return
            case ev.Ruling():
                self.results.append(event)
                if game := self._games.pop(event.match, None):
                    game.ruled, game.leaves_at, game.forfeits = event, now + LINGER, {}
            case ev.Standings():
                self.ends_at = None if event.seconds is None else now + event.seconds
                if event.stage is Stage.OVER and self.is_under_way:
                    self.show_podium(max([now, *(g.leaves_at for g in self.shown if g.ruled)]))
                elif event.stage is not Stage.OVER and not self.is_under_way:
                    self.results.clear()
            case ev.GamesFound() | ev.CodeNeeded():
                self.admitted = False
            case ev.OutOfTouch():
                for game in self._games.values():
                    game.forfeits = {}
        self.lobby.apply(event, now)

    def arrange(self, now: float) -> None:
        """A new game takes the place of one that has lingered, so that the others stay put."""
        if self.view.standings is None:
            self.shown = [*self._games.values()][-1:]
            return
        waiting = (game for game in self._games.values() if game not in self.shown)
        kept = [game if now < game.leaves_at else next(waiting, None) for game in self.shown]
        places = max(1, len(self.view.standings.players) // 2, len(self._games))
        self.shown = [*filter(None, kept), *waiting][:places]

    def _follow(self, seen: ev.Seen, now: float) -> None:
        standings, event = self.view.standings, seen.event
        if seen.match not in self._games:
            contest = standings is not None and party_words.has_rates(standings)
            self._games[seen.match] = FollowedGame(animate=self._animate and not contest)
        game = self._games[seen.match]
        game.apply(event, now)
        if isinstance(event, ev.Parted):
            del self._games[seen.match]
            game.leaves_at, game.forfeits = now, {}
        if standings is None and (said := party_words.seen(event, game.view)):
            chat = isinstance(event, ev.Chatted)
            hit = isinstance(event, ev.Landed) and not isinstance(event.reply, Miss)
            style = colours.ACCENT if chat else colours.WARNING if hit else colours.TEXT
            self.log.add(said, style, chat=chat)
