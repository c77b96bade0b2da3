"""The times that the match page counts down to, or up from."""

import math

from battleship.player import events as ev
from battleship.player.events import Event, LinkState, Side
from battleship.player.view import Phase, View
from battleship.ui import party_words

_LEEWAY = 3
"""Seconds for a call that the opponent's timer has made to reach us."""


class Countdowns:
    """The turn's timer, a party's forfeit clocks, and the length of the opponent's silence."""

    def __init__(self, view: View) -> None:
        self.deadline: float | None = None
        self.forfeits: dict[Side, float] = {}
        """At a party: when each side that owes something will forfeit."""
        self.silent_since = 0.0
        self._their_time_ends = math.inf
        self._interrupted = False
        """Whether this game has had a break since the opponent was last seen to call."""
        self._view = view

    def follow(self, event: Event, now: float) -> None:
        match event:
            case ev.Countdown():
                self.deadline = None if event.seconds is None else now + event.seconds
            case ev.ForfeitClock():
                self.forfeits = party_words.forfeit_times(event, now)
            case ev.LinkChanged():
                self._interrupted |= self._is_a_break(event, now)
                self.silent_since = now - event.silent_for
            case ev.Connected():
                self._interrupted = event.resumed
            case ev.Landed(by=Side.OPPONENT) if self._view.phase is Phase.THEIR_TURN:
                self._interrupted = False
            case ev.Fired() | ev.FleetFixed():
                self.deadline = None
                self.forfeits.pop(Side.YOU, None)
            case ev.GameOver() | ev.OutOfTouch() | ev.Parted():
                self.forfeits = {}
        if isinstance(event, ev.TheirTurn | ev.Started) or not self._view.phase.in_game:
            self.deadline = None
        if isinstance(event, ev.GameOver) or (isinstance(event, ev.Started) and event.placing):
            self._interrupted = False
        if isinstance(event, ev.TheirTurn | ev.LinkChanged):
            self._their_time_ends = now + (self._view.rules.timer or math.inf) + _LEEWAY

    def _is_a_break(self, event: ev.LinkChanged, now: float) -> bool:
        """Whether a person's timer waits for them after this. After a reload it does not."""
        long = event.state is LinkState.RESTORED and now - self.silent_since > ev.FORGOTTEN_SECONDS
        under_way = self._view.first is not None and self._view.phase.in_game
        return under_way and (long or event.state is LinkState.LEFT)

    def their_pause(self, now: float) -> str:
        """Their timer is their own, so only a turn that outlasts it proves that it is paused."""
        view = self._view
        if view.phase is not Phase.THEIR_TURN or not view.rules.timer:
            return ""
        if now >= self._their_time_ends:
            return "is paused"
        return "may be paused, after the interruption" * (self._interrupted and not view.solo)

    def next_tick(self, now: float) -> float:
        """Seconds until a clock on the screen reads differently."""
        dues = (self.deadline or -math.inf, *self.forfeits.values())
        waits = [(due - now) % 1 for due in dues if due > now]
        if self._view.phase is Phase.THEIR_TURN and now < self._their_time_ends:
            waits.append(self._their_time_ends - now)
        if self._view.link is LinkState.LOST and not self._view.ended:
            # The silence is rounded to the nearest second.
            waits.append((self.silent_since + 0.5 - now) % 1)
        return min(waits, default=math.inf)
