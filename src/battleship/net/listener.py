"""Letting connections in, so that no number of strangers can keep a guest out."""

from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import NoReturn

import trio

from battleship.net.address import Address
from battleship.net.channel import Channel, Closed, Refused
from battleship.net.port import Port
from battleship.net.tls import HostTls
from battleship.protocol import limits
from battleship.protocol.errors import PeerError
from battleship.protocol.frames import Refuse

Stay = Callable[[], Awaitable[None]]
Seating = Callable[[Channel], Awaitable[Stay]]
"""Runs a handshake, and returns what is to be done with the guest whom it seated."""


class Door:
    def __init__(self, seat: Seating) -> None:
        self._seat = seat
        self._pending: dict[trio.CancelScope, str] = {}
        """Each handshake under way and its address, oldest first."""

    async def listen(self, port: Port, tls: HostTls) -> NoReturn:
        async def arrive(stream: trio.SocketStream) -> None:
            try:
                peer = Address(*stream.socket.getpeername()[:2])
            except OSError:  # it has gone already
                return
            await self.enter(tls.wrap(stream, peer))

        sockets = [trio.socket.from_stdlib_socket(sock) for sock in port.sockets]
        await trio.serve_listeners(arrive, [trio.SocketListener(sock) for sock in sockets])

    async def enter(self, channel: Channel) -> None:
        async with aclosing(channel):
            stay = None
            with trio.move_on_after(limits.HANDSHAKE_SECONDS) as scope:
                self._make_room()
                self._pending[scope] = channel.peer.host
                try:
                    stay = await self._handshake(channel)
                except (Closed, PeerError):
                    pass  # a browser, a port scanner or a dropped link: none is news to the player
                finally:
                    self._pending.pop(scope, None)
            if stay:
                await stay()

    async def _handshake(self, channel: Channel) -> Stay | None:
        try:
            return await self._seat(channel)
        except Refused as refusal:
            await channel.send(Refuse(refusal.cause, str(refusal)))
            await channel.linger()
            return None

    def _make_room(self) -> None:
        if len(self._pending) >= limits.PENDING_HANDSHAKES:
            [(busiest, _)] = Counter(self._pending.values()).most_common(1)
            oldest = next(scope for scope, host in self._pending.items() if host == busiest)
            del self._pending[oldest]
            oldest.cancel()
