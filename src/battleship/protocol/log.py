"""The two signed, hash-chained logs that a match consists of."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

from battleship.protocol import limits, schema, wire
from battleship.protocol.crypto import Identity, PublicKey, Tag, digest, fingerprint
from battleship.protocol.errors import Altered, Malformed, OutOfPlace
from battleship.protocol.messages import MESSAGES, Chat, Message, Proof, Signed
from battleship.protocol.schema import Bytes32, Count, Kind, Number
from battleship.rules.ruleset import Role

NO_ENTRY = bytes(32)


@dataclass(frozen=True)
class Pairing:
    """Who plays whom, and when they met. Its hash is the match's id."""

    host_key: Bytes32
    guest_key: Bytes32
    host_nonce: Bytes32
    guest_nonce: Bytes32

    @cached_property
    def id(self) -> bytes:
        return digest(Tag.MATCH, self.host_key, self.guest_key, self.host_nonce, self.guest_nonce)

    def key(self, role: Role) -> bytes:
        return self.host_key if role is Role.HOST else self.guest_key

    def fingerprint(self, role: Role) -> str:
        return fingerprint(self.key(role))


@dataclass(frozen=True, slots=True)
class Body:
    """What an author signs: a message, and its place in both logs."""

    match: Bytes32
    role: Annotated[Role, schema.one_of(Role)]
    number: Number
    previous: Bytes32
    seen: Count
    seen_hash: Bytes32
    message: Annotated[Message, Kind(MESSAGES.read, MESSAGES.write)]
    name: Annotated[str | None, schema.lenient(schema.text(limits.NAME_BYTES))] = None
    """What the author calls themselves, if their log has not yet said so."""


class Stamp(NamedTuple):
    """Where in the logs something was said."""

    role: Role
    number: int


class Sight(NamedTuple):
    """What an author knew: all of its own log, and the first `seen` entries of the other."""

    role: Role
    seen: int

    def sees(self, stamp: Stamp) -> bool:
        return stamp.role is self.role or stamp.number <= self.seen


class Entry:
    """One entry of a log. Its bytes are decoded only when they are first looked into."""

    def __init__(self, signed: Signed) -> None:
        self.signed = signed

    @classmethod
    def sign(cls, identity: Identity, body: Body) -> "Entry":
        data = wire.pack(schema.write(body))
        entry = cls(Signed(data, identity.sign(Tag.ENTRY, data)))
        entry.body = body
        return entry

    @cached_property
    def body(self) -> Body:
        """Raises `Malformed`. It checks no signature: `Logs.open` does that."""
        body = schema.read(Body, wire.unpack(self.signed.body))
        most = limits.PROOF_BYTES if isinstance(body.message, Proof) else limits.ENTRY_BYTES
        if len(self.signed.body) > most:
            raise Malformed(f"an entry is over the limit of {most:,} bytes")
        return body

    @cached_property
    def hash(self) -> bytes:
        return digest(Tag.ENTRY_HASH, self.signed.body)

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.body.role, self.body.number)

    @property
    def sight(self) -> Sight:
        return Sight(self.body.role, self.body.seen)


class Logs:
    """Both players' entries, in order, and the checks that chain each to those before it."""

    def __init__(self, pairing: Pairing) -> None:
        self.pairing = pairing
        self._keys = {role: PublicKey(pairing.key(role)) for role in Role}
        self._logs: dict[Role, list[Entry]] = {role: [] for role in Role}
        self.size = dict.fromkeys(Role, 0)
        """The bytes of each log's bodies and signatures."""
        self.skipped = dict.fromkeys(Role, 0)
        """How many entries at the start of each log are held, but were not judged again."""

    def __getitem__(self, role: Role) -> Sequence[Entry]:
        return self._logs[role]

    def interleaved(self, after: Mapping[Role, int] | None = None) -> Iterator[Entry]:
        """From these numbers on, or else all that were not skipped."""
        return interleave(self._logs, after or self.skipped)

    def chat(self) -> list[Entry]:
        """Every chat line of the match, in an order in which they could have been said."""

        def place(entry: Entry) -> tuple[int, int]:
            body = entry.body
            return (body.seen, body.number) if body.role is Role.HOST else (body.number, 0)

        found = (entry for role in Role for entry in mentioning("chat", self._logs[role]))
        return sorted((entry for entry in found if isinstance(entry.body.message, Chat)), key=place)

    def names(self, role: Role) -> list[str]:
        """Each name that this role has signed, in order."""
        found = (entry.body.name for entry in mentioning("name", self._logs[role]))
        return [name for name in found if name]

    def sight(self, role: Role) -> Sight:
        """Of an author who has seen everything here."""
        return Sight(role, len(self._logs[role.other]))

    def next_body(self, role: Role, message: Message, name: str | None = None) -> Body:
        held, seen = len(self._logs[role]), len(self._logs[role.other])
        previous, seen_hash = self._hash(role, held), self._hash(role.other, seen)
        return Body(self.pairing.id, role, held + 1, previous, seen, seen_hash, message, name)

    def open(self, role: Role, signed: Signed) -> Entry:
        """Check that this role signed these bytes for this match, and decode them."""
        if not self._keys[role].signed(signed.signature, Tag.ENTRY, signed.body):
            raise Altered(f"an entry does not bear the {role}'s signature")
        entry = Entry(signed)
        if entry.body.match != self.pairing.id or entry.body.role is not role:
            raise Altered(f"an entry was not signed for the {role}'s log of this match")
        return entry

    def check_next(self, entry: Entry) -> None:
        """Raise unless the entry continues its own log, and cites the other as it really is."""
        body = entry.body
        role, own = body.role, self._logs[body.role]
        if body.number != len(own) + 1 or body.previous != self._hash(role, len(own)):
            raise Altered(f"the {role}'s entry {body.number} does not follow entry {len(own)}")
        earliest = own[-1].body.seen if own else 0
        other = role.other
        if not earliest <= body.seen <= len(self._logs[other]) or (
            body.seen_hash != self._hash(other, body.seen)
        ):
            raise Altered(f"the {role}'s entry {body.number} and the {other}'s log disagree")
        if self.size[role] + _size(entry) > limits.LOG_BYTES:
            raise OutOfPlace(f"the {role}'s log is over the limit of {limits.LOG_BYTES >> 20} MiB")

    def append(self, entry: Entry) -> None:
        self._logs[entry.body.role].append(entry)
        self.size[entry.body.role] += _size(entry)

    def skip(self, role: Role, entries: Sequence[Entry]) -> None:
        """Begin a log with entries that were judged before, without decoding them."""
        self._logs[role] += entries
        self.size[role] += sum(map(_size, entries))
        self.skipped[role] += len(entries)

    def _hash(self, role: Role, number: int) -> bytes:
        return self._logs[role][number - 1].hash if number else NO_ENTRY


def _size(entry: Entry) -> int:
    return len(entry.signed.body) + len(entry.signed.signature)


def mentioning(word: str, entries: Iterable[Entry]) -> list[Entry]:
    """Those that may hold this key or type of message, found without decoding the rest."""
    wanted = word.encode()
    return [entry for entry in entries if wanted in entry.signed.body]


def interleave(logs: Mapping[Role, Sequence[Entry]], after: Mapping[Role, int]) -> Iterator[Entry]:
    """Both logs in an order in which they could have happened: each entry after what it cites.

    If there is no such order, the entries still all come, and `Logs.check_next` refuses one.
    """
    guest = logs[Role.GUEST]
    done = after[Role.GUEST]
    for entry in logs[Role.HOST][after[Role.HOST] :]:
        yield from guest[done : entry.body.seen]
        done = max(done, entry.body.seen)
        yield entry
    yield from guest[done:]
