"""Letting connections in, so that no number of strangers can keep a guest out."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing
from typing import NoReturn, TypeVar

import trio

from battleship.net.address import Address
from battleship.net.channel import Channel, Closed, Refused
from battleship.net.port import Port
from battleship.net.tls import HostTls
from battleship.protocol import limits
from battleship.protocol.errors import PeerError
from battleship.protocol.frames import Refuse

_log = logging.getLogger(__name__)

T = TypeVar("T")

Serve = Callable[[], Awaitable[None]]
"""Plays over a connection that has been seated, until it ends."""
Handshake = Callable[[Channel], Awaitable[Serve]]


class Listener:
    """Runs each new connection's handshake, within limits on their time and their number."""

    def __init__(self, seat: Handshake) -> None:
        self._seat = seat
        self._pending: dict[trio.CancelScope, str] = {}
        """Each handshake under way and its address, oldest first."""

    async def listen(self, port: Port, tls: HostTls) -> NoReturn:
        async def arrive(stream: trio.SocketStream) -> None:
            try:
                peer = Address(*stream.socket.getpeername()[:2])
            except OSError:  # it has gone already
                return
            await self.accept(tls.wrap(stream, peer))

        await serve_port(port, arrive)

    async def accept(self, channel: Channel, on_seated: Callable[[], None] = lambda: None) -> None:
        async with aclosing(channel):
            serve = None
            with trio.move_on_after(limits.HANDSHAKE_SECONDS) as scope:
                self._make_room()
                self._pending[scope] = channel.peer.host
                try:
                    serve = await self._handshake(channel)
                except (Closed, PeerError) as error:
                    # A browser, a port scanner or a dropped link: none is news to the player.
                    _log.info("A handshake with %s failed: %r", channel.peer, error)
                finally:
                    self._pending.pop(scope, None)
            if serve:
                on_seated()
                await serve()

    async def _handshake(self, channel: Channel) -> Serve | None:
        try:
            return await self._seat(channel)
        except Refused as refusal:
            flags = refusal.kept or None, refusal.afresh or None
            await channel.send(Refuse(refusal.cause, str(refusal), *flags))
            await channel.linger()
            return None

    def _make_room(self) -> None:
        if len(self._pending) >= limits.PENDING_HANDSHAKES:
            oldest = oldest_of_busiest(self._pending)
            del self._pending[oldest]
            oldest.cancel()


async def serve_port(
    port: Port, arrive: Callable[[trio.SocketStream], Awaitable[None]]
) -> NoReturn:
    sockets = [trio.socket.from_stdlib_socket(sock) for sock in port.sockets]
    await trio.serve_listeners(arrive, [trio.SocketListener(sock) for sock in sockets])


def oldest_of_busiest(addresses: Mapping[T, str]) -> T:
    """Which to drop to make room, given the address of each, oldest first."""
    [(busiest, _)] = Counter(addresses.values()).most_common(1)
    return next(item for item, address in addresses.items() if address == busiest)
