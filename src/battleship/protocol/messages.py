"""What players say in their logs."""

from dataclasses import MISSING, dataclass, fields
from typing import Annotated, Any

from battleship.protocol import limits, schema
from battleship.protocol.errors import Malformed
from battleship.protocol.schema import Bytes32, Explanation, Flag, Kind, Number, Tagged
from battleship.protocol.wire import Map
from battleship.rules.ruleset import MAX_SHIPS, MAX_SIZE, BadRules, First, Rules, Turns
from battleship.rules.shots import MISS, Hit, Miss, Shot, Sunk
from battleship.rules.square import Ship, Square, all_squares

_SQUARES = {str(square): square for square in all_squares(MAX_SIZE)}
_LENGTH = schema.integer(1, MAX_SIZE)


def _read_square(value: Any) -> Square:
    if type(value) is not str or value not in _SQUARES:
        raise Malformed("must be a square from A1 to Z26")
    return _SQUARES[value]


SQUARE = Kind(_read_square, str)


def _read_ship(value: Any) -> Ship:
    ends = value.split("-", 1) if type(value) is str else [value]
    first, last = _read_square(ends[0]), _read_square(ends[-1])
    ship = Ship(first, last)
    straight = first.column == last.column or first.row == last.row
    if not straight or first > last or str(ship) != value:
        raise Malformed("must be a straight ship, top or left end first")
    return ship


def _read_shot(value: Any) -> Shot:
    square = _read_square(schema.MAP.read(value).get("square"))
    # Only the referee knows whether this game names hits. If not, the key is an unknown one, and
    # may hold anything; so what is no ship's number is read as naming none, and is not an error.
    ship = value.get("ship")
    if type(ship) is not int or not 0 <= ship < MAX_SHIPS:
        ship = None
    match value.get("result"):
        case "miss":
            return Shot(square, MISS)
        case "hit":
            return Shot(square, Hit(ship))
        case "sunk":
            return Shot(square, Sunk(_LENGTH.read(value.get("length")), ship))
    raise Malformed("must be miss, hit or sunk")


def _write_shot(shot: Shot) -> Map:
    ship = None if isinstance(shot.reply, Miss) else shot.reply.ship
    return shot.described() | ({} if ship is None else {"ship": ship})


@dataclass(frozen=True, slots=True)
class UnknownRules:
    """An offer that this release cannot play. It may be a later one's, so it is only declined."""

    why: str
    written: Map


@dataclass(frozen=True, slots=True)
class _WrittenRules:
    size: Number
    ships: Annotated[tuple[int, ...], schema.array(schema.integer(1))]
    touching: Flag
    turns: Annotated[Turns, schema.one_of(Turns)]
    first: Annotated[First, schema.one_of(First)]
    timer: Annotated[int | None, schema.nullable(schema.integer(1))]
    hints: Flag
    name_hits: Flag = False


_RULE_NAMES = [field.name for field in fields(Rules)]
_LATER_RULES = {field.name for field in fields(_WrittenRules) if field.default is not MISSING}


def _read_rules(value: Any) -> Rules | UnknownRules:
    if unknown := sorted(schema.MAP.read(value).keys() - _RULE_NAMES):
        return UnknownRules(f"This release has no rule called {unknown[0][:40]!r}.", value)
    try:
        written = schema.read(_WrittenRules, value)
        return Rules(**{name: getattr(written, name) for name in _RULE_NAMES})
    except (Malformed, BadRules) as error:
        return UnknownRules(f"This release cannot play those rules. {error}", value)


def write_rules(rules: Rules | UnknownRules) -> Map:
    if isinstance(rules, UnknownRules):
        return rules.written
    written = schema.write(_WrittenRules(**{name: getattr(rules, name) for name in _RULE_NAMES}))
    # Earlier releases decline a rule that they do not know, even one that is off.
    return {name: value for name, value in written.items() if value or name not in _LATER_RULES}


WrittenRules = Annotated[Rules | UnknownRules, Kind(_read_rules, write_rules)]
Ships = Annotated[tuple[Ship, ...], schema.array(Kind(_read_ship, str))]


@dataclass(frozen=True, slots=True)
class Signed:
    """An entry as it travels and is stored: the exact bytes that were signed, and the signature."""

    body: Annotated[bytes, schema.blob(limits.PROOF_BYTES)]
    signature: Annotated[bytes, schema.binary(64)]


@dataclass(frozen=True, slots=True)
class Offer:
    """Rules proposed for the next game."""

    game: Number
    rules: WrittenRules
    best_of: Annotated[int | None, schema.lenient(schema.integer(1, limits.BEST_OF))] = None
    """1 is a single game. None is no preference, as from a client that knows of no series."""
    watchers: Annotated[bool | None, schema.lenient(schema.BOOLEAN)] = None
    """From a host, it asks that others may watch. From a guest, it is their consent."""


@dataclass(frozen=True, slots=True)
class Decline:
    """A refusal of every offer that its author had seen."""

    game: Number
    reason: Explanation


@dataclass(frozen=True, slots=True)
class SeriesStart:
    """A best-of-N series: its N, and the number of its first game."""

    best_of: Annotated[int, schema.integer(3, limits.BEST_OF)]
    since: Number


@dataclass(frozen=True, slots=True)
class Start:
    """The host's acceptance of the guest's offer, which begins a game."""

    game: Number
    offer: Bytes32
    """The hash of the entry that holds the guest's offer."""
    series: Annotated[SeriesStart | None, schema.lenient(schema.struct(SeriesStart))] = None


@dataclass(frozen=True, slots=True)
class Ready:
    """Two commitments."""

    game: Number
    fleet: Bytes32
    coin: Bytes32


@dataclass(frozen=True, slots=True)
class Coin:
    """The opening of a commitment to the toss."""

    game: Number
    value: Bytes32


@dataclass(frozen=True, slots=True)
class Call:
    """The squares fired at in one turn."""

    game: Number
    squares: Annotated[tuple[Square, ...], schema.array(SQUARE)]


@dataclass(frozen=True, slots=True)
class Replies:
    """The reply to each square of a call."""

    game: Number
    shots: Annotated[tuple[Shot, ...], schema.array(Kind(_read_shot, _write_shot))]


@dataclass(frozen=True, slots=True)
class Reveal:
    """The opening of a commitment to a fleet, once the game is over."""

    game: Number
    ships: Ships
    salt: Bytes32


@dataclass(frozen=True, slots=True)
class Resign:
    """The author gives up the game."""

    game: Number


@dataclass(frozen=True, slots=True)
class Proof:
    """Two different entries that the opponent signed with one number."""

    game: Number
    first: Annotated[Signed, schema.struct(Signed)]
    second: Annotated[Signed, schema.struct(Signed)]


@dataclass(frozen=True, slots=True)
class Chat:
    """A line of text for the opponent."""

    text: Annotated[str, schema.text(limits.CHAT_BYTES)]


Move = Ready | Coin | Call | Replies | Reveal | Resign
"""The messages that are judged by the rules of play."""
Message = Offer | Decline | Start | Move | Proof | Chat
MESSAGES = Tagged[Message](Message, reply=Replies)
