"""The blocks of a party's file: what the organiser asked for, and all that has happened since."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from battleship.protocol import limits, party_frames, schema
from battleship.protocol.log import Pairing
from battleship.protocol.messages import WrittenRules
from battleship.protocol.schema import Bytes32, Count, Flag, Name, Number, Tagged
from battleship.rules.ruleset import Role

FORMAT = 2
"""Format 1 had fewer kinds of block, and so reads as this one does."""
_Limit = Annotated[int | None, schema.nullable(schema.integer(1))]
_Words = Annotated[str, schema.text(limits.REASON_BYTES)]


@dataclass(frozen=True, slots=True)
class PartySettings:
    """What the organiser asked for. It is the first block of the party's file."""

    rules: WrittenRules
    rounds: Number = 1
    clock: Number = 90
    seconds: _Limit = None
    """After which no more games start."""
    players: _Limit = None
    """How many make it start by itself."""
    bots: Annotated[tuple[str, ...], schema.array(schema.text(4096))] = ()
    """Each is a level, or the whole path of a file."""


@dataclass(frozen=True, slots=True)
class Reached:
    """Where the organiser listened, so that the players find it there again."""

    port: Count
    web_port: Count
    code: _Words


@dataclass(frozen=True, slots=True)
class Joined:
    """A new player, who takes the next number."""

    key: Bytes32
    name: Name
    bot: Flag
    run: Annotated[bytes | None, schema.binary(32)] = None
    remote: Flag = False


@dataclass(frozen=True, slots=True)
class Returned:
    """A player has come back in another run of their program, which replaces any earlier."""

    player: Count
    run: Bytes32


@dataclass(frozen=True, slots=True)
class Forgotten:
    """A player who is not here, and has no game in this tournament, is taken off the list."""

    player: Count


@dataclass(frozen=True, slots=True)
class Changed:
    """The organiser has chosen other settings, for the tournament that is to come."""

    settings: Annotated[PartySettings, schema.struct(PartySettings)]


@dataclass(frozen=True, slots=True)
class Begun:
    """Pairing has begun."""


@dataclass(frozen=True, slots=True)
class Paired:
    """Two players, by number, have been given a match."""

    pairing: Annotated[Pairing, schema.struct(Pairing)]
    host: Count
    guest: Count
    began: Count


@dataclass(frozen=True, slots=True)
class PairedFriendly:
    """A player has been given a friendly match, against another or against the computer."""

    pairing: Annotated[Pairing, schema.struct(Pairing)]
    host: Count
    began: Count
    rules: WrittenRules
    terms: Annotated[party_frames.Friendly, schema.struct(party_frames.Friendly)]
    guest: Annotated[int | None, schema.integer(0)] = None
    level: Annotated[str | None, schema.text(64)] = None


@dataclass(frozen=True, slots=True)
class Ruling(party_frames.Ruling):
    """A game's result, with what the standings need of it besides."""

    shots: Count
    """The winner's."""
    cheats: Annotated[tuple[Role, ...], schema.array(schema.one_of(Role))]


@dataclass(frozen=True, slots=True)
class Untold:
    """A player may not have heard how this match of theirs ended. With no match, now they have."""

    player: Count
    match: Annotated[bytes | None, schema.binary(32)] = None


@dataclass(frozen=True, slots=True)
class Removed:
    """The organiser has put a player out."""

    player: Count


@dataclass(frozen=True, slots=True)
class Elapsed:
    """The seconds of play so far, for a party with a time limit."""

    seconds: Count


@dataclass(frozen=True, slots=True)
class Stopped:
    """No more games start. Once it is `final`, the tournament is over."""

    final: Flag
    absent: Annotated[tuple[int, ...], schema.array(schema.integer(0))] = ()
    """The players who had left by the end."""


@dataclass(frozen=True, slots=True)
class Again:
    """A new tournament, with no results, takes the place of one that is over."""

    began: Count


Happening = (
    Reached
    | Joined
    | Returned
    | Forgotten
    | Changed
    | Begun
    | Paired
    | PairedFriendly
    | party_frames.Part
    | Ruling
    | Untold
    | Removed
    | Elapsed
    | Stopped
    | Again
)
HAPPENINGS = Tagged[Happening](Happening, decided=Ruling)


def has_play(past: Iterable[Happening]) -> bool:
    """Whether a game or a tournament has begun. Until then, a party takes the place of none."""
    return any(isinstance(h, Begun | PairedFriendly) for h in past)


class PartyLog(NamedTuple):
    """All that a party's file holds."""

    settings: PartySettings
    past: list[Happening]
    size: int
    """Where its last whole block ends."""

    @property
    def is_over(self) -> bool:
        turns = (h for h in reversed(self.past) if isinstance(h, Stopped | Again))
        return isinstance(last := next(turns, None), Stopped) and last.final

    @property
    def has_friendlies(self) -> bool:
        """Whether any is still open."""
        begun = {h.pairing.id for h in self.past if isinstance(h, PairedFriendly)}
        return bool(begun - {h.match for h in self.past if isinstance(h, party_frames.Part)})

    @property
    def keys_in_play(self) -> set[bytes]:
        """Of the players of each match that has not ended."""
        ended = {h.match for h in self.past if isinstance(h, Ruling | party_frames.Part)}
        begun = (h.pairing for h in self.past if isinstance(h, Paired | PairedFriendly))
        return {each.key(role) for each in begun if each.id not in ended for role in Role}

    @property
    def is_in_play(self) -> bool:
        """Whether a friendly match is open, or a tournament is under way."""
        turns = (h for h in reversed(self.past) if isinstance(h, Begun | Again))
        return self.has_friendlies or (isinstance(next(turns, None), Begun) and not self.is_over)
