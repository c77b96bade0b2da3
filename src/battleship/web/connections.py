"""The web port's TCP connections, and the limits that keep a stranger's from harming a game."""

import math
from dataclasses import dataclass, field

import trio

from battleship.net.address import Address
from battleship.net.listener import oldest_of_busiest
from battleship.protocol import limits

_BYTES_A_SECOND = 128 * 1024
"""What is read from all strangers together. Parsing it is the work that could delay a game."""
_BURST_SECONDS = 1
_READ_BYTES = 2048
_CONNECTION_BYTES = 1024
_REQUEST_BYTES = 384
"""What a connection and a request count as, since either is more work than its few bytes."""


@dataclass(slots=True)
class _Allowance:
    """When one address may next be read from. Its connections take turns."""

    due: float = -math.inf
    turn: trio.Lock = field(default_factory=trio.Lock)


class Connections:
    """All that are open to one web port."""

    def __init__(self) -> None:
        self._open: dict[Connection, None] = {}
        """Oldest first."""
        self._allowances: dict[str, _Allowance] = {}

    def add(self, connection: "Connection") -> None:
        spare = {other: other.peer.host for other in self._open if other.spare}
        if len(spare) >= limits.SPARE_CONNECTIONS:
            oldest_of_busiest(spare).drop()
        self._open[connection] = None
        now, present = trio.current_time(), {other.peer.host for other in self._open}
        self._allowances = {
            host: allowance
            for host, allowance in self._allowances.items()
            if host in present or allowance.due > now - _BURST_SECONDS
        }
        self._allowances.setdefault(connection.peer.host, _Allowance())

    def remove(self, connection: "Connection") -> None:
        self._open.pop(connection, None)

    def charge(self, host: str, size: int) -> None:
        """The addresses that have used up their burst share the rate between them."""
        now = trio.current_time()
        if allowance := self._allowances.get(host):
            others = (other for other in self._allowances.values() if other is not allowance)
            sharing = 1 + sum(other.due > now for other in others)
            since = max(allowance.due, now - _BURST_SECONDS)
            allowance.due = since + size * sharing / _BYTES_A_SECOND

    async def pay(self, host: str, size: int) -> None:
        """Wait until this many bytes from that address may be looked at."""
        allowance = self._allowances.get(host) or _Allowance()
        async with allowance.turn:
            await trio.sleep_until(allowance.due)
            self.charge(host, size)


class Connection(trio.abc.HalfCloseableStream):
    """One TCP connection, beneath its TLS. A stranger's is read slowly, and dropped when idle."""

    def __init__(self, stream: trio.SocketStream, among: Connections) -> None:
        """Raises `OSError` if it has gone already."""
        self.socket = stream.socket
        self.peer = Address(*stream.socket.getpeername()[:2])
        self._stream, self._among = stream, among
        self._unpaid = _CONNECTION_BYTES
        self.streaming: set[object] = set()
        """The links whose stream it carries."""
        self.seated: set[object] = set()
        """The links with a seat that are using it, in either direction."""
        self._life = trio.CancelScope()
        self.renew()
        among.add(self)

    @property
    def spare(self) -> bool:
        return not (self.streaming or self.seated)

    def renew(self) -> None:
        idle = math.inf if self.streaming else limits.SILENCE_SECONDS
        self._life.deadline = trio.current_time() + idle

    def count_request(self) -> None:
        if not self.seated:
            self._among.charge(self.peer.host, _REQUEST_BYTES)

    def drop(self) -> None:
        self._among.remove(self)
        self._life.cancel()

    async def wait_dropped(self) -> None:
        """However this ends, the socket is closed, which alone can stop a send by Hypercorn."""
        try:
            with self._life:
                await trio.sleep_forever()
        finally:
            self.drop()
            self.socket.close()

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        data = b""
        try:
            most = max_bytes if self.seated else min(max_bytes or _READ_BYTES, _READ_BYTES)
            data = await self._stream.receive_some(most)
        finally:
            if not data:
                self.drop()
        if data and not self.seated:
            size, self._unpaid = len(data) + self._unpaid, 0
            await self._among.pay(self.peer.host, size)
        return data

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        await self._stream.send_all(data)

    async def wait_send_all_might_not_block(self) -> None:
        await self._stream.wait_send_all_might_not_block()

    async def send_eof(self) -> None:
        await self._stream.send_eof()

    async def aclose(self) -> None:
        self.drop()
        await self._stream.aclose()
