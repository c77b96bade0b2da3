"""What a screen keeps of a party besides its standings, and the line that says what holds it up."""

import math
from dataclasses import dataclass

from battleship.bots.level import Level
from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.player.view import View
from battleship.protocol.outcome import Stage
from battleship.ui import party_words
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import StatusLine

TO_LOBBY = "="
NEWS_SECONDS = 12.0
_NO_NEWS = None, "", -math.inf


@dataclass(slots=True)
class Choice:
    """Whom a player in the lobby would challenge."""

    name: str | None = None
    """None is the computer."""
    level: Level = Level.NORMAL


class AtParty:
    """How a player, a watcher or an organiser stands at a party, apart from any game."""

    def __init__(self, view: View) -> None:
        self.moved_on = False
        """Whether the player has left their last result."""
        self.out_of_touch = False
        """Whether the link to the organiser is down."""
        self.podium_due = False
        """Whether there are final standings that the player has not yet put away."""
        self.forfeit = ""
        """How the last game ended, if the organiser ended it."""
        self.deserted = False
        """Whether the last match was a friendly, and the opponent left it first."""
        self.choice = Choice()
        self.ends_at: float | None = None
        """When the tournament ends without those who are awaited."""
        self._view = view
        self._news: tuple[Event | None, str, float] = _NO_NEWS
        self._stage: Stage | None = None
        self._last: Event | None = None

    def follow(self, event: Event, now: float) -> None:
        match event:
            case ev.Connected():
                self.forfeit, self.deserted = "", False
            case ev.GameOver():
                self.moved_on, self._news = False, _NO_NEWS
                self.forfeit = event.message * isinstance(event, ev.Forfeited)
            case ev.Parted():
                self.deserted = event.by is Side.OPPONENT
            case ev.Readied():
                # One follows by itself when the opponent leaves, and must not hide the result.
                self.moved_on = not (self.deserted and isinstance(self._last, ev.Parted))
            case ev.OutOfTouch() | ev.InTouch():
                self.out_of_touch, self.ends_at = isinstance(event, ev.OutOfTouch), None
            case ev.Standings():
                self.ends_at = None if event.ends_in is None else now + event.ends_in
                # Whoever comes between tournaments has come for the room.
                if event.stage is not self._stage and (self._stage or not event.stays):
                    self.podium_due = event.stage is Stage.OVER
                self._stage = event.stage
        self._last = event
        match event:
            case ev.Notice(while_waiting=False) | ev.Failed() | ev.Rejected() | ev.ChallengeOff():
                self._news = event, event.message.replace("\n", " "), now + NEWS_SECONDS

    def news(self, now: float) -> str:
        """The latest notice, refusal or error, while it is new."""
        _, text, until = self._news
        return text if now < until else ""

    def for_next_game(self, now: float) -> list[str]:
        """What a game that starts now must not hide."""
        of_the_lobby = isinstance(self._news[0], ev.Parted | ev.ChallengeOff | ev.Rejected)
        forfeit = self.forfeit and f"Last game: {self.forfeit}"
        return [text for text in ("" if of_the_lobby else self.news(now), forfeit) if text]

    def seconds_left(self, now: float) -> int | None:
        return None if self.ends_at is None else max(0, math.ceil(self.ends_at - now))

    def next_tick(self, now: float) -> float:
        """Seconds until the countdown reads differently, or the news goes."""
        waits = [self._news[2] - now] if self.news(now) and self._view.standings else []
        if self.ends_at is not None and self.ends_at > now:
            waits.append((self.ends_at - now) % 1)
        return min(waits, default=math.inf)

    def hold_up(self, now: float) -> StatusLine | None:
        """What keeps the party from going on, if anything does."""
        view, standings = self._view, self._view.standings
        if standings is None or view.ended:
            return None
        if self.out_of_touch:
            return StatusLine("NO LINK", colours.BAD, "Waiting for the organiser to come back.")
        if view.paused:
            return StatusLine("PAUSED", colours.BAD, party_words.why_paused(view.paused))
        if not (names := party_words.awaited(standings)):
            return None
        seconds = self.seconds_left(now)
        if not (standings.you and standings.you.awaited):
            return StatusLine("WAITING", colours.ACT, f"The party is waiting for {names}.", seconds)
        act = f"Press {TO_LOBBY} between games" if view.friendly else "Press Space"
        why = (
            ": the party is waiting for you." if seconds is None else ", or the party ends at 0:00."
        )
        return StatusLine("READY?", colours.ACT, act + why, seconds)
