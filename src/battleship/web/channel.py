"""A page's link: the requests that share one secret, as the `Channel` that any guest has."""

import contextlib
from typing import Literal

import trio

from battleship.net.address import Address
from battleship.net.channel import StreamChannel
from battleship.net.memory import MemoryStream
from battleship.web.connections import Connection

_Direction = Literal["up", "down"]


class PageChannel(StreamChannel):
    """Frames that come up in the bodies of requests, and go down in one long response.

    Nothing is queued in either direction, so a side that is slow holds the other back.
    """

    from_page = True

    def __init__(self, host_key: bytes, peer: Address) -> None:
        self._up, incoming = trio.open_memory_channel[bytes](0)
        outgoing, self.down = trio.open_memory_channel[bytes](0)
        super().__init__(MemoryStream(outgoing, incoming), host_key, b"", peer)
        self._posts = 0
        self._seated = self._released = False
        self._carriers: dict[_Direction, Connection] = {}
        """The connection of the stream, and that of the last body."""

    def open_stream(self, connection: Connection) -> bool:
        """False if it has been opened before."""
        if "down" in self._carriers:
            return False
        self._carry("down", connection)
        return True

    async def post(self, number: int, body: bytes, connection: Connection) -> bool:
        """Pass on the next body. False if it is out of order, or does not wait its turn."""
        if number == self._posts - 1:
            return True
        if number != self._posts or self._up.statistics().tasks_waiting_send:
            return False
        self._posts += 1
        self._carry("up", connection)
        if body:  # no bytes would read as the end
            with contextlib.suppress(trio.BrokenResourceError, trio.ClosedResourceError):
                await self._up.send(body)
        return True

    def mark_seated(self) -> None:
        """From now on, its connections are not a stranger's."""
        self._hold_all(-1)
        self._seated = True
        self._hold_all(+1)

    def end(self) -> None:
        """The session reads what has come, and then finds the channel closed."""
        self._up.close()
        self.down.close()

    def release(self) -> None:
        """The link is over, and its connections are spare again."""
        self._hold_all(-1)
        self._released = True

    def _carry(self, direction: _Direction, connection: Connection) -> None:
        self._hold_all(-1)
        self._carriers[direction] = connection
        self._hold_all(+1)

    def _hold_all(self, change: int) -> None:
        if not self._released:
            for direction, connection in self._carriers.items():
                connection.hold(stream=change * (direction == "down"), seat=change * self._seated)
