"""Whether the organiser could have heard a move. While it could not, the party is paused. Pure.

A late move and a broken network look alike, so the evidence is the other players: each sends
something every `HEARTBEAT_SECONDS`. Players on the organiser's own machine say nothing of its
network, and so are evidence only if nobody plays from another.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from battleship.protocol import limits
from battleship.protocol.outcome import Pause

QUIET_SECONDS = limits.HEARTBEAT_SECONDS + 1
"""A player who has sent nothing for so long cannot be heard."""
_SUSPENDED_SECONDS = 1.5
"""The organiser asks twice a second. To go so long without asking is to have been suspended."""
_RETURN_SECONDS = limits.SILENCE_SECONDS
"""A pause lasts so much longer than its cause, for everyone to find their way back."""
_PAGE_RETURN_SECONDS = 70
"""Or this long, while a page is missing. A browser waits on its old attempts to connect, which TCP
repeats only once a minute by the end of a long outage."""


class Line(Protocol):
    """A player's connection."""

    heard: float
    went_silent: bool
    from_page: bool


class _Loss(NamedTuple):
    """A player who has gone without a goodbye."""

    at: float
    remote: bool
    closed: bool
    """Whether their machine closed the connection, which shows that it could reach us."""
    page: bool = False


class Hearing:
    """Follows the connections of the players, apart from the organiser's own bots."""

    def __init__(self, now: float, awaited: Mapping[int, bool]) -> None:
        """Those `awaited` were in the party when the organiser last stopped. True is for remote."""
        self._lines: dict[int, tuple[Line, bool]] = {}
        self._lost = {n: _Loss(now, remote, closed=False) for n, remote in awaited.items()}
        self.pause = Pause.RESTARTED if self._lost else None
        self._asked, self._troubled = now, now if self._lost else -math.inf
        self._last_of_the_lost = -math.inf

    def connect(self, player: int, line: Line, *, remote: bool) -> None:
        self._lines[player] = line, remote
        self._lost.pop(player, None)

    def lose(self, player: int, now: float) -> None:
        if player in self._lines:
            line, remote = self._lines.pop(player)
            self._lost[player] = _Loss(now, remote, not line.went_silent, line.from_page)
            self._last_of_the_lost = max(self._last_of_the_lost, line.heard)

    def forget(self, player: int, *, goodbye: bool = False) -> None:
        """Nothing more is expected of them. A goodbye shows that the others' loss is not ours."""
        _, remote = self._lines.pop(player, (None, False))
        self._lost.pop(player, None)
        if goodbye:
            self._lost = {n: loss for n, loss in self._lost.items() if loss.remote > remote}

    def until(self, now: float, *, can_save: bool) -> float:
        """The time up to which we are sure to have been listening. It sets `pause` too."""
        suspended, self._asked = now > self._asked + _SUSPENDED_SECONDS, now
        heard = self._last_heard(now)
        cause = None
        if not can_save or suspended:
            cause = Pause.SUSPENDED if can_save else Pause.CANNOT_SAVE
        elif now > heard + QUIET_SECONDS:
            explained = self.pause in (Pause.RESTARTED, Pause.SUSPENDED)
            cause = self.pause if explained else Pause.LOST_EVERYBODY
        if cause:
            self.pause, self._troubled = cause, now
        elif now >= self._troubled + self._time_to_return():
            self.pause = None
            # Whoever is still missing, though others have been heard since, is their own affair.
            self._lost = {
                n: loss for n, loss in self._lost.items() if loss.at > heard - QUIET_SECONDS
            }
        return -math.inf if self.pause else heard

    def _time_to_return(self) -> float:
        outage = self.pause in (Pause.SUSPENDED, Pause.LOST_EVERYBODY)
        pages = outage and any(loss.page for loss in self._lost.values())
        return _PAGE_RETURN_SECONDS if pages else _RETURN_SECONDS

    def _last_heard(self, now: float) -> float:
        remote = any(far for _, far in self._lines.values())
        remote |= any(loss.remote for loss in self._lost.values())
        if heard := [line.heard for line, far in self._lines.values() if far == remote]:
            return max(heard)
        lost = [loss for loss in self._lost.values() if loss.remote == remote]
        if not lost or (len(lost) == 1 and lost[0].closed):
            return now
        return self._last_of_the_lost
