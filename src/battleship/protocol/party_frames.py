"""The frames for watchers and for the players at a party. No link between two players has them."""

from dataclasses import dataclass
from typing import Annotated

from battleship.protocol import limits, schema
from battleship.protocol.frames import Goodbye, Heartbeat
from battleship.protocol.log import Pairing
from battleship.protocol.messages import Signed, WrittenRules
from battleship.protocol.outcome import Presence, Reason, Stage
from battleship.protocol.record import Person
from battleship.protocol.schema import Bytes32, Count, Explanation, Flag, Number, Tagged
from battleship.protocol.wire import Map
from battleship.rules.ruleset import Role

WATCH = "watch"
PARTY = "party"
"""Features in a host's `hello`: that it takes `watch`, and that it takes `enter`."""

_Pairing = Annotated[Pairing, schema.struct(Pairing)]
_Person = Annotated[Person, schema.struct(Person)]
_Seconds = Annotated[int | None, schema.nullable(schema.integer(0))]
_Place = Annotated[int | None, schema.integer(0, limits.PLAYERS - 1)]


@dataclass(frozen=True, slots=True)
class Watch:
    """A guest's request to follow the games, in place of a seat."""


@dataclass(frozen=True, slots=True)
class Enter:
    """A guest's request to play at a party, in place of a seat."""

    run: Bytes32
    """The same for as long as the guest's program runs, and so tells two with one key apart."""
    ready: Flag
    playing: Annotated[bytes | None, schema.binary(32)] = None
    """The match that the guest is in, whose result it has not had."""


@dataclass(frozen=True, slots=True)
class Following:
    """A watcher is to follow this match. Its entries come next, from the first."""

    pairing: _Pairing
    host: _Person
    guest: _Person


@dataclass(frozen=True, slots=True)
class Pair:
    """A player is to play this match, or to take it up again."""

    pairing: _Pairing
    role: Annotated[Role, schema.one_of(Role)]
    opponent: _Person
    rules: WrittenRules


@dataclass(frozen=True, slots=True)
class Carry:
    """One frame of a match's link, between a player and the organiser."""

    match: Bytes32
    frame: Annotated[Map, schema.MAP]


@dataclass(frozen=True, slots=True)
class Readiness:
    """Whether a player wants to be paired."""

    ready: Flag


@dataclass(frozen=True, slots=True)
class Clocks:
    """The seconds until each role forfeits, for those who owe something."""

    match: Bytes32
    host: _Seconds
    guest: _Seconds
    away: Annotated[tuple[Role, ...], schema.array(schema.one_of(Role))] = ()
    """Those who are not connected."""


@dataclass(frozen=True, slots=True)
class Ruling:
    """The organiser's result of one game. It is the organiser's word, and proves nothing."""

    match: Bytes32
    winner: Annotated[Role | None, schema.nullable(schema.one_of(Role))]
    reason: Annotated[Reason, schema.one_of(Reason)]
    message: Explanation


@dataclass(frozen=True, slots=True)
class PlayerRow:
    """One line of the standings."""

    name: Annotated[str, schema.text(limits.NAME_BYTES + 8)]
    key: Bytes32
    bot: Flag
    presence: Annotated[Presence, schema.one_of(Presence)]
    place: Number
    """Players whom nothing separates share one."""
    won: Count
    lost: Count
    sinkings: Count
    """Of the wins, those by sinking the fleet."""
    shots: Count
    """Fired in those."""
    cheated: Count


@dataclass(frozen=True, slots=True)
class StandingsFrame:
    """The whole state of a party, apart from its games."""

    stage: Annotated[Stage, schema.one_of(Stage)]
    rules: WrittenRules
    clock: Number
    rounds: Number
    played: Count
    total: Count
    """The games that the party will have had, if nobody comes or goes."""
    seconds: _Seconds
    """Until no more games start, if there is a limit."""
    players: Annotated[tuple[PlayerRow, ...], schema.array(schema.struct(PlayerRow))]
    you: _Place = None
    next: _Place = None
    """Indexes into `players`: the receiver, and their likeliest next opponent."""


PartyFrame = (
    Watch
    | Enter
    | Following
    | Signed
    | Pair
    | Carry
    | Readiness
    | Clocks
    | Ruling
    | StandingsFrame
    | Heartbeat
    | Goodbye
)
PARTY_FRAMES = Tagged[PartyFrame](
    PartyFrame, match=Following, entry=Signed, ready=Readiness, standings=StandingsFrame
)
