"""A record: both logs of one match in one string of bytes, with no secret in it."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from battleship.protocol import limits, schema, wire
from battleship.protocol.crypto import Tag, digest
from battleship.protocol.errors import Altered, Malformed, UnknownFormat
from battleship.protocol.log import Entry, Logs, Pairing, mentioning
from battleship.protocol.messages import Offer, Signed, Start, write_rules
from battleship.protocol.referee import Referee
from battleship.protocol.schema import Flag, Name
from battleship.rules.ruleset import Role

MAGIC = b"battleship record\n"
VERSION = 2
"""The latest format. A record says 1 if a program that knows only the first rules can judge it."""
_FIRST_RULES = {"size", "ships", "touching", "turns", "first", "timer", "hints"}
_SIGNATURE = 64
_CHECKSUM = 32


@dataclass(frozen=True, slots=True)
class Person:
    """How a player introduced themselves. Nothing proves it."""

    name: Name
    bot: Flag


@dataclass(frozen=True, slots=True)
class Heading:
    """What a record and a journal say of a match besides its entries."""

    pairing: Annotated[Pairing, schema.struct(Pairing)]
    host: Annotated[Person, schema.struct(Person)]
    guest: Annotated[Person, schema.struct(Person)]
    role: Annotated[Role, schema.one_of(Role)]
    """Whose copy this is."""
    began: Annotated[int, schema.integer(0)]
    """In seconds since 1970, by that player's clock."""

    def person(self, role: Role) -> Person:
        return self.host if role is Role.HOST else self.guest


class Record(NamedTuple):
    """A match as it was stored, with the referee that has judged it."""

    heading: Heading
    referee: Referee

    def signed_name(self, role: Role) -> str | None:
        """The first that this role's key signed, if it signed any."""
        return next(iter(self.referee.logs.names(role)), None)

    def name(self, role: Role) -> str:
        """The signed name or, failing that, the heading's, which anyone could have changed."""
        return self.signed_name(role) or self.heading.person(role).name


def encode(heading: Heading, logs: Logs) -> bytes:
    parts = [MAGIC, _version(logs).to_bytes(2), _sized(wire.pack(schema.write(heading)))]
    for role in Role:
        parts.append(len(logs[role]).to_bytes(4))
        parts += [_sized(entry.signed.body) + entry.signed.signature for entry in logs[role]]
    content = b"".join(parts)
    return content + digest(Tag.RECORD, content)


def decode(data: bytes) -> Record:
    """Check every byte and signature, and run the logs through the referee. Raises `PeerError`."""
    heading, logs = split(data)
    keys = Logs(heading.pairing)
    for role in Role:
        logs[role] = [keys.open(role, entry.signed) for entry in logs[role]]
        for number, entry in enumerate(logs[role], 1):
            if entry.body.number != number:
                raise Altered(f"the {role}'s entry {number} is missing")
    return Record(heading, Referee.restore(heading.pairing, logs))


def split(data: bytes) -> tuple[Heading, dict[Role, list[Entry]]]:
    """A record's parts. It checks the checksum and no signature. Raises `PeerError`."""
    if len(data) > limits.RECORD_BYTES:
        raise Malformed(f"it is over the limit of {limits.RECORD_BYTES >> 20} MiB")
    if not data.startswith(MAGIC):
        raise Malformed("it does not begin as a Battleship record does")
    content = data[:-_CHECKSUM]
    if not is_whole(data):
        raise Altered("its checksum does not match, so it has been changed or cut short")
    reader = _Reader(content, len(MAGIC))
    if (version := reader.number(2)) > VERSION:
        raise UnknownFormat(f"it is in format {version}")
    if version == 0:
        raise Malformed("there is no format 0")
    heading = schema.read(Heading, wire.unpack(reader.sized()))
    logs = {role: reader.log() for role in Role}
    if reader.position != len(content):
        raise Malformed("something follows its last entry")
    return heading, logs


def is_whole(data: bytes) -> bool:
    """Whether its checksum holds."""
    return digest(Tag.RECORD, data[:-_CHECKSUM]) == data[-_CHECKSUM:]


def _version(logs: Logs) -> int:
    """A format 1 reader would call a game on later rules altered, and format 2 too new for it."""
    later = {
        entry.hash
        for entry in mentioning("offer", logs[Role.GUEST])
        if isinstance(offer := entry.body.message, Offer)
        and not write_rules(offer.rules).keys() <= _FIRST_RULES
    }
    starts = (entry.body.message for entry in mentioning("start", logs[Role.HOST] if later else ()))
    return 2 if any(isinstance(start, Start) and start.offer in later for start in starts) else 1


def _sized(data: bytes) -> bytes:
    return len(data).to_bytes(2) + data


class _Reader:
    def __init__(self, data: bytes, position: int) -> None:
        self._data, self.position = data, position

    def take(self, size: int) -> bytes:
        start, self.position = self.position, self.position + size
        if self.position > len(self._data):
            raise Malformed("it ends too soon")
        return self._data[start : self.position]

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size))

    def sized(self) -> bytes:
        return self.take(self.number(2))

    def log(self) -> list[Entry]:
        return [Entry(Signed(self.sized(), self.take(_SIGNATURE))) for _ in range(self.number(4))]
