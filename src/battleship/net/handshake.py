"""The first half of a handshake: versions, keys and the code. Seating is `session`'s half."""

from __future__ import annotations

import hashlib
import hmac
from collections import defaultdict, deque
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import trio

from battleship import PROTOCOL_VERSION
from battleship.net.channel import Channel, Refused, as_frame
from battleship.protocol import limits, schema
from battleship.protocol.code_text import make_code, normalized
from battleship.protocol.crypto import Identity, PublicKey, Tag
from battleship.protocol.errors import Altered
from battleship.protocol.frames import HAND_BACK, KEY_PROOF, Admit, Auth, Cause, Greeting, Hello
from battleship.protocol.log import Pairing
from battleship.protocol.party_frames import PARTY
from battleship.protocol.record import Person
from battleship.rules.ruleset import Role

if TYPE_CHECKING:
    from battleship.protocol.code_exchange import CodeExchange


@dataclass(slots=True)
class Me:
    """What this program shows of itself in a handshake. The player may change their name."""

    identity: Identity
    person: Person
    rng: Random

    def hello(self, exchange: CodeExchange | None, *features: str) -> Hello:
        return Hello(
            (PROTOCOL_VERSION,),
            features=(HAND_BACK, *features),
            key=self.identity.key,
            nonce=self.rng.randbytes(32),
            name=self.person.name,
            bot=self.person.bot,
            spake=exchange.message if exchange else None,
        )


class Peer(NamedTuple):
    """The other end of a connection, once its key is proved."""

    person: Person
    pairing: Pairing
    features: tuple[str, ...]

    @property
    def hands_back(self) -> bool:
        return HAND_BACK in self.features

    @classmethod
    def of(cls, hello: Hello, pairing: Pairing) -> Peer:
        return cls(Person(hello.name, hello.bot), pairing, hello.features)


class GreetedGuest(NamedTuple):
    """What a host knows of a guest halfway through the handshake."""

    peer: Peer
    confirm: bytes | None
    """Our proof of the code, for a guest who has given theirs."""
    barred: Cause | None
    """Why they may not start a match. They may still resume one."""
    signature: bytes | None = None
    """Our proof of our key, for a guest who can read no certificate."""


class GreetedHost(NamedTuple):
    """What a guest knows of a host halfway through the handshake."""

    peer: Peer
    matches: tuple[bytes, ...]
    has_code: bool
    """Whether the host took part in the exchange of our code."""
    proved_code: bool

    @property
    def has_seat(self) -> bool:
        """An organiser has none."""
        return PARTY not in self.peer.features


class CodeGuard:
    """A host's code, and the count of wrong guesses at it."""

    def __init__(self, code: str, rng: Random) -> None:
        self.code = code
        self._rng = rng
        self._recent: defaultdict[str, deque[float]] = defaultdict(deque)
        self._wrong = 0

    def allows(self, host: str) -> bool:
        for name, times in list(self._recent.items()):
            while times and times[0] <= trio.current_time() - 60:
                times.popleft()
            if not times:
                del self._recent[name]
        return len(self._recent.get(host, ())) < limits.WRONG_CODES_PER_MINUTE

    def wrong(self, host: str) -> None:
        self._recent[host].append(trio.current_time())
        self._wrong += 1
        if self._wrong == limits.WRONG_CODES_IN_ALL:
            self.code, self._wrong = make_code(self._rng), 0

    def check(self, host: str, given: str | None) -> Cause | None:
        """What bars a guest who gives the code itself, if anything does."""
        if given is None:
            return Cause.CODE_NEEDED
        if not self.allows(host):
            return Cause.TOO_MANY_CODES
        # Hashes are all of one length, so the time taken does not tell even the code's.
        ours, theirs = (hashlib.sha256(normalized(c).encode()).digest() for c in (self.code, given))
        if _same(theirs, ours):
            return None
        self.wrong(host)
        return Cause.WRONG_CODE


async def greet_guest(
    channel: Channel, me: Me, guard: CodeGuard | None, *features: str
) -> GreetedGuest:
    if channel.from_page:
        return await _greet_page(channel, me, guard, features)
    theirs = await _receive_hello(channel)
    key, host = PublicKey(theirs.key), channel.peer.host
    code = guard.code if guard and theirs.spake and guard.allows(host) else None
    exchange = _exchange(Role.HOST, code, me.identity.key, theirs.key, me.rng)
    ours = me.hello(exchange, *features)
    await channel.send(ours)
    auth = await channel.expect(Auth)
    pairing = Pairing(ours.key, theirs.key, ours.nonce, theirs.nonce)
    if not key.signed(auth.signature, Tag.GUEST, channel.certificate, pairing.id):
        raise Altered("the guest did not prove its key")

    confirm, barred = None, None
    if guard and not theirs.spake:
        barred = Cause.CODE_NEEDED
    # Asked again, since many guesses may have been under way at once.
    elif guard and not (exchange and guard.allows(host)):
        barred = Cause.TOO_MANY_CODES
    elif guard and exchange and theirs.spake:
        right = exchange.confirmations(theirs.spake, pairing.id)
        if right and code == guard.code and _same(auth.confirm, right[Role.GUEST]):
            confirm = right[Role.HOST]
        else:
            barred = Cause.WRONG_CODE
            guard.wrong(host)
    return GreetedGuest(Peer.of(theirs, pairing), confirm, barred)


async def _greet_page(
    channel: Channel, me: Me, guard: CodeGuard | None, features: tuple[str, ...]
) -> GreetedGuest:
    theirs = await _receive_hello(channel)
    if KEY_PROOF not in theirs.features:
        raise Refused(Cause.VERSION, f"Over HTTPS, a guest needs the feature {KEY_PROOF}.")
    key, ours = PublicKey(theirs.key), me.hello(None, KEY_PROOF, *features)
    await channel.send(ours)
    auth = await channel.expect(Auth)
    pairing = Pairing(ours.key, theirs.key, ours.nonce, theirs.nonce)
    if not key.signed(auth.signature, Tag.KEYPROOF_GUEST, pairing.id):
        raise Altered("the guest did not prove its key")
    barred = guard.check(channel.peer.host, auth.code) if guard else None
    signature = me.identity.sign(Tag.KEYPROOF_HOST, pairing.id)
    return GreetedGuest(Peer.of(theirs, pairing), None, barred, signature)


async def greet_host(channel: Channel, me: Me, code: str | None, *features: str) -> GreetedHost:
    exchange = _exchange(Role.GUEST, code, channel.host_key, me.identity.key, me.rng)
    ours = me.hello(exchange, *features)
    await channel.send(ours)
    theirs = await _receive_hello(channel)
    PublicKey(theirs.key)
    if theirs.key != channel.host_key:
        raise Altered("the host's key is not the one in its certificate")
    pairing = Pairing(theirs.key, ours.key, theirs.nonce, ours.nonce)
    right = exchange.confirmations(theirs.spake, pairing.id) if exchange and theirs.spake else None
    signature = me.identity.sign(Tag.GUEST, channel.certificate, pairing.id)
    await channel.send(Auth(signature, right[Role.GUEST] if right else None))
    admit = await channel.expect(Admit)
    proved = right is not None and _same(admit.confirm, right[Role.HOST])
    return GreetedHost(Peer.of(theirs, pairing), admit.matches, bool(right), proved)


async def _receive_hello(channel: Channel) -> Hello:
    value = await channel.receive_map()
    # The versions come first: another version's hello need not have our fields.
    if value.get("type") == "hello":
        versions = schema.read(Greeting, value).versions
        if PROTOCOL_VERSION not in versions:
            theirs = ", ".join(map(str, versions[:8])) or "none"
            raise Refused(
                Cause.VERSION,
                f"One side speaks protocol version {PROTOCOL_VERSION}, and the other {theirs}.",
            )
    return as_frame(Hello, value)


def _exchange(
    role: Role, code: str | None, host_key: bytes, guest_key: bytes, rng: Random
) -> CodeExchange | None:
    if code is None:
        return None
    from battleship.protocol.code_exchange import (
        CodeExchange,  # slow to import, and few games have a code
    )

    return CodeExchange(role, code, host_key, guest_key, rng)


def _same(given: bytes | None, right: bytes) -> bool:
    return given is not None and hmac.compare_digest(given, right)
