"""A page's link: the requests that share one secret, as the `Channel` that any guest has."""

import contextlib

import trio

from battleship.net.address import Address
from battleship.net.channel import StreamChannel
from battleship.net.memory_stream import MemoryStream
from battleship.web.connections import Connection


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
        self._seated = False
        self._streaming: Connection | None = None
        self._posting: Connection | None = None
        """The connection that brought the last body."""

    def open_stream(self, connection: Connection) -> bool:
        """False if it has been opened before."""
        if self._streaming:
            return False
        self._use(connection, self._posting)
        return True

    async def post(self, number: int, body: bytes, connection: Connection) -> bool:
        """Pass on the next body. False if it is out of order, or does not wait its turn."""
        if number == self._posts - 1:
            return True
        if number != self._posts or self._up.statistics().tasks_waiting_send:
            return False
        self._posts += 1
        self._use(self._streaming, connection)
        if body:  # no bytes would read as the end
            with contextlib.suppress(trio.BrokenResourceError, trio.ClosedResourceError):
                await self._up.send(body)
        return True

    def mark_seated(self) -> None:
        """From now on, its connections are not a stranger's."""
        self._seated = True
        self._use(self._streaming, self._posting)

    def end(self) -> None:
        """The session reads what has come, and then finds the channel closed."""
        self._up.close()
        self.down.close()

    def release(self) -> None:
        """The link is over, and its connections are spare again."""
        self._use(None, None)

    def _use(self, streaming: Connection | None, posting: Connection | None) -> None:
        for connection in filter(None, (self._streaming, self._posting)):
            connection.streaming.discard(self)
            connection.seated.discard(self)
            connection.renew()
        self._streaming, self._posting = streaming, posting
        if streaming:
            streaming.streaming.add(self)
            streaming.renew()
        for connection in filter(None, (streaming, posting) if self._seated else ()):
            connection.seated.add(self)
