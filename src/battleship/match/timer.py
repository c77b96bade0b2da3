"""A deadline that can be stopped and started. `match.py` times turns, reveals and retries by it."""

import math
from collections.abc import Callable

from battleship.player import events as ev
from battleship.player.events import Event

_LEAST_SECONDS = 1


class Timer:
    """A deadline on a clock that is passed in. Whoever owns it asks whether it has run out."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._seconds = 0.0
        self.ends = math.inf

    @property
    def running(self) -> bool:
        return self.ends < math.inf

    @property
    def expired(self) -> bool:
        return self._clock() >= self.ends

    def start(self, seconds: float) -> None:
        self._seconds, self.ends = seconds, self._clock() + seconds

    def restart(self) -> None:
        """Give it its whole time again, if it is running."""
        if self.running:
            self.start(self._seconds)

    def stop(self) -> None:
        self.ends = math.inf


class TurnTimer(Timer):
    """The time for our turn. It runs only while the link is up."""

    def __init__(self, clock: Callable[[], float], *, attended: bool) -> None:
        """`attended` is for a person, whose time carries on after a short outage.

        They are waited for after a long one. A program has its whole time again after either.
        """
        super().__init__(clock)
        self._attended, self._outage = attended, Timer(clock)
        self._left: float | None = None
        """Of this turn, when the link last went."""

    def note_link(self, *, up: bool) -> None:
        if up and not self._outage.expired:
            self._outage.stop()
        elif not up and self._attended and not self._outage.running:
            # A turn that is already over was slept through, and the link is only now found gone.
            self._outage.start(0 if self.expired else ev.FORGOTTEN_SECONDS)
            if self.running:
                self._left = max(self.ends - self._clock(), _LEAST_SECONDS)

    def note_absence(self) -> None:
        """The game was left by an earlier run, so a person may not be expecting it."""
        if self._attended:
            self._outage.start(0)

    def note_turn(self) -> None:
        self._left = None

    def note_return(self) -> None:
        """A call that is made in touch, or a game that ends so, leaves the absence behind."""
        self._outage.stop()

    def reset(self, seconds: int | None, *, linked: bool) -> list[Event]:
        """Returns what to tell the player. None is for a turn that is not ours, or has no limit."""
        self.stop()
        if not seconds:
            return []
        if not linked:
            return [ev.Countdown(None)]
        if self._outage.expired:
            untimed = ev.Untimed("This game was interrupted, so this turn is untimed.")
            return [untimed, ev.Countdown(None)]
        left, self._left = self._left or seconds, None
        self.start(left)
        return [ev.Countdown(left)]
