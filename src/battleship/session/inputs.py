"""Everything that can happen to a session. `states` says what each does."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from battleship.player.events import ExitStatus

if TYPE_CHECKING:
    from battleship.match.match import Match
    from battleship.net.link import Link
    from battleship.protocol.record import Person


class Failure(NamedTuple):
    """An error that ends the session."""

    message: str
    status: ExitStatus | None = None
    """None leaves the exit status to the games that were played."""


class Delayed(NamedTuple):
    """We have learnt why no opponent is here, which is what to say if we give up."""

    why: str


class Reopened(NamedTuple):
    """A stored match has been opened, ahead of any connection."""

    match: Match


class Seated(NamedTuple):
    """A handshake has chosen a match, and its connection is now a link."""

    match: Match
    link: Link
    opponent: Person


class Heard(NamedTuple):
    """A frame has come on a link that is in step."""

    link: Link


class Silent(NamedTuple):
    """Nothing has come on a link for too long."""

    link: Link
    silent_for: float


class Dropped(NamedTuple):
    """A link has ended with no goodbye."""

    link: Link
    silent_for: float


class Left(NamedTuple):
    """The opponent has said goodbye."""

    link: Link
    may_come_back: bool
    makes_way: bool = False
    """Whether the host would rather wait for another guest than stop."""


class Concluded(NamedTuple):
    """Whoever arranged the match has ended its link, and will say how it came out."""

    link: Link


class Faulted(NamedTuple):
    """A link has ended on an error, ours or theirs."""

    link: Link
    silent_for: float
    problem: str
    """For the player. Empty if a verdict already says it all."""
    started: bool
    """Whether a game has started, so that the peer is no stranger."""


class Released(NamedTuple):
    """A host will keep the seat no longer for a guest who is absent, or has no game in play."""

    news: str = "The guest from your last match has made way."


class Stop(NamedTuple):
    """The player has quit, a signal has come, or an error leaves no way to go on."""

    patience: float
    """Seconds to wait for the opponent to acknowledge our reveal."""
    failure: Failure | None = None


class Acknowledged(NamedTuple):
    """The opponent has all that they need from us."""


class Unsaved(NamedTuple):
    """Something could not be stored as the match was closed."""

    problem: str


class TimeUp(NamedTuple):
    """The state's deadline has passed."""


class Continued(NamedTuple):
    """This process was suspended, and is running again."""


LinkInput = Heard | Silent | Dropped | Left | Concluded | Faulted
"""These count only if they come from the link that has the seat."""
SessionInput = (
    Delayed
    | Reopened
    | Seated
    | LinkInput
    | Released
    | Stop
    | Acknowledged
    | Unsaved
    | TimeUp
    | Continued
)
