"""The ways to a host: over the LAN, wherever its key has gone, or within this process."""

from collections.abc import Callable
from typing import Protocol

import trio

from battleship.net import discovery
from battleship.net.address import Address, NetError, is_loopback
from battleship.net.channel import Channel, StreamChannel
from battleship.net.dial import dial
from battleship.net.discovery import Advert
from battleship.net.listener import Listener
from battleship.net.memory_stream import stream_pair
from battleship.net.tls import secure_as_guest
from battleship.protocol import limits

HERE = Address("", 0)

OnFailure = Callable[[NetError, bool], None]
"""Is told why a host was not reached, and whether every address that was given has now failed."""


class Route(Protocol):
    """A way to reach the host."""

    def describe(self) -> str: ...

    async def connect(self, on_failure: OnFailure) -> Channel:
        """Keeps trying, unless it raises. Raises `NetError`, `Closed` or `PeerError`."""

    async def search(self, key: bytes) -> None:
        """Look for other ways to the host with this key, until cancelled."""


class LanRoute:
    """The way to a host by TCP and TLS: at the addresses given, or wherever it now advertises."""

    def __init__(self, given: list[Address]) -> None:
        self._given = given
        self._advertised: list[Address] = []
        self._latest = given[0] if given else Address("")

    def describe(self) -> str:
        return str(self._latest)

    async def connect(self, on_failure: OnFailure) -> Channel:
        failed: dict[Address, NetError] = {}

        def addresses() -> list[Address]:
            known = dict.fromkeys([*self._advertised, *self._given])
            # The last to answer goes last, or a stranger there would win every race.
            return sorted(known, key=lambda address: address == self._latest)

        def note(address: Address, error: NetError) -> None:
            failed[address] = error
            likeliest = failed.get(self._given[0], error) if self._given else error
            on_failure(likeliest, len(failed) >= len(self._given))

        stream, self._latest = await dial(addresses, note)
        try:
            with trio.fail_after(limits.HANDSHAKE_SECONDS):
                return await secure_as_guest(stream, self._latest)
        except BaseException:
            stream.socket.close()
            raise

    async def search(self, key: bytes) -> None:
        """A host that has changed its address still advertises the same key."""

        def note(games: list[Advert]) -> None:
            if found := [a for game in games if game.key == key for a in game.addresses]:
                self._advertised = found

        if not (self._given and is_loopback(self._given[0].host)):
            await discovery.browse(note)


class MemoryRoute:
    """The way to a host in this same process. It needs no TLS, since no one else can reach it."""

    def __init__(self, listener: Listener, host_key: bytes, nursery: trio.Nursery) -> None:
        self._listener, self._key, self._nursery = listener, host_key, nursery

    def describe(self) -> str:
        return "this process"

    async def connect(self, on_failure: OnFailure) -> Channel:
        ours, theirs = (StreamChannel(end, self._key, b"", HERE) for end in stream_pair())
        self._nursery.start_soon(self._listener.accept, theirs)
        return ours

    async def search(self, key: bytes) -> None:
        """There is no other way."""
