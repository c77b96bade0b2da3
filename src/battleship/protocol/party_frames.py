"""The frames for watchers and for the players at a party. No link between two players has them."""

from dataclasses import dataclass
from typing import Annotated

from battleship.protocol import limits, schema
from battleship.protocol.frames import Goodbye, Heartbeat
from battleship.protocol.log import Pairing
from battleship.protocol.messages import Signed, WrittenRules
from battleship.protocol.outcome import CallOff, Pause, Presence, Reason, Stage
from battleship.protocol.record import Person
from battleship.protocol.schema import Bytes32, Count, Explanation, Flag, Number, Tagged
from battleship.protocol.wire import Map
from battleship.rules.ruleset import Role

WATCH = "watch"
PARTY = "party"
"""Features in a host's `hello`: that it takes `watch`, and that it takes `enter`."""
ROOM = "room"
"""The feature by which a guest stays between tournaments, and knows of friendly matches."""

_Pairing = Annotated[Pairing, schema.struct(Pairing)]
_Person = Annotated[Person, schema.struct(Person)]
_Seconds = Annotated[int | None, schema.nullable(schema.integer(0))]
_Place = Annotated[int | None, schema.integer(0, limits.PLAYERS - 1)]
_ShownName = Annotated[str, schema.text(limits.NAME_BYTES + 8)]
_Yes = Annotated[bool | None, schema.BOOLEAN]
_Pause = Annotated[Pause | None, schema.lenient(schema.one_of(Pause))]
_BestOf = Annotated[int, schema.integer(1, limits.BEST_OF)]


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
    looking: _Yes = None
    """Whether a page has only been opened again, so that even a new player is not to be ready."""


@dataclass(frozen=True, slots=True)
class Following:
    """A watcher is to follow this match. Its entries come next, from the first."""

    pairing: _Pairing
    host: _Person
    guest: _Person
    friendly: _Yes = None


@dataclass(frozen=True, slots=True)
class Friendly:
    """The terms of a match that counts in no standings, beside its rules."""

    best_of: _BestOf
    agreed: Flag
    """False if two different challenges crossed, so that the guest has yet to be asked."""


@dataclass(frozen=True, slots=True)
class Pair:
    """A player is to play this match, or to take it up again."""

    pairing: _Pairing
    role: Annotated[Role, schema.one_of(Role)]
    opponent: _Person
    rules: WrittenRules
    friendly: Annotated[Friendly | None, schema.struct(Friendly)] = None
    missed: _Yes = None
    """Whether it has ended already, while the player was away."""
    nth: Annotated[int | None, schema.integer(1)] = None
    """Its place among this player's games in the tournament."""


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
    paused: _Pause = None


@dataclass(frozen=True, slots=True)
class Ruling:
    """The organiser's result of one game. It is the organiser's word, and proves nothing."""

    match: Bytes32
    winner: Annotated[Role | None, schema.nullable(schema.one_of(Role))]
    reason: Annotated[Reason, schema.one_of(Reason)]
    message: Explanation


@dataclass(frozen=True, slots=True)
class Counted:
    """The part of a row's figures that decides the order."""

    won: Count
    sinkings: Count
    shots: Count


@dataclass(frozen=True, slots=True)
class PlayerRow:
    """One line of the standings."""

    name: _ShownName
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
    left: _Yes = None
    """Whether they left before half of their games, which then do not decide the order."""
    awaited: _Yes = None
    """Whether no more games can start without them."""
    free: _Yes = None
    """Whether they can be challenged."""
    against: Annotated[str | None, schema.text(limits.NAME_BYTES + 8)] = None
    """Their opponent, in a friendly match."""
    counted: Annotated[Counted | None, schema.struct(Counted)] = None
    """Only if they have beaten someone who has `left`."""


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
    tournament: Annotated[bytes | None, schema.binary(8)] = None
    """Another for each tournament."""
    paused: _Pause = None
    ends_in: Annotated[int | None, schema.integer(0)] = None
    """The seconds until it ends without those who are awaited, unless a person will decide that."""


@dataclass(frozen=True, slots=True)
class Challenge:
    """A player's offer of a friendly match. The organiser passes it on, and repeats it to them."""

    opponent: _ShownName
    """A player or, with `computer`, a level."""
    rules: WrittenRules
    best_of: _BestOf
    computer: _Yes = None
    number: Annotated[int | None, schema.integer(1)] = None
    yours: _Yes = None
    """The organiser adds these two."""


@dataclass(frozen=True, slots=True)
class ChallengeAnswer:
    """Accepts or declines a challenge. From the challenger, a refusal withdraws it."""

    number: Number
    accept: Flag


@dataclass(frozen=True, slots=True)
class CalledOff:
    """The receiver's challenge, made or received, no longer stands."""

    why: Annotated[CallOff, schema.one_of(CallOff)]
    yours: Flag
    """Whether it was the receiver's doing."""
    message: Explanation


@dataclass(frozen=True, slots=True)
class Part:
    """A player leaves a friendly match. From the organiser, it is that match's last word."""

    match: Bytes32
    by: Annotated[Role | None, schema.one_of(Role)] = None


@dataclass(frozen=True, slots=True)
class LeagueRow:
    """One name's results, over all the tournaments of a season."""

    name: _ShownName
    won: Count
    lost: Count
    parties: Count


@dataclass(frozen=True, slots=True)
class League:
    """The running table, for a watcher. It is the best `LIST_ITEMS`, best first."""

    players: Annotated[tuple[LeagueRow, ...], schema.array(schema.struct(LeagueRow))]
    parties: Count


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
    | Challenge
    | ChallengeAnswer
    | CalledOff
    | Part
    | League
    | Heartbeat
    | Goodbye
)
PARTY_FRAMES = Tagged[PartyFrame](
    PartyFrame,
    match=Following,
    entry=Signed,
    ready=Readiness,
    standings=StandingsFrame,
    answer=ChallengeAnswer,
    called_off=CalledOff,
)
