"""A two-way stream within one process.

trio's own (0.30 to 0.35) imports pytest wherever that is installed, and never holds a sender back.
"""

import math

import trio


class MemoryStream(trio.abc.Stream):
    """One end of a two-way stream of bytes."""

    def __init__(
        self, outgoing: trio.MemorySendChannel[bytes], incoming: trio.MemoryReceiveChannel[bytes]
    ) -> None:
        self._outgoing, self._incoming = outgoing, incoming
        self._unread = b""

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        await self._outgoing.send(bytes(data))

    async def wait_send_all_might_not_block(self) -> None:
        await trio.lowlevel.checkpoint()

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if self._unread:
            await trio.lowlevel.checkpoint()
        data = self._unread or await anext(self._incoming, b"")
        size = max_bytes or len(data)
        self._unread = data[size:]
        return data[:size]

    async def aclose(self) -> None:
        self._outgoing.close()
        await self._incoming.aclose()


def stream_pair() -> tuple[MemoryStream, MemoryStream]:
    to_right, from_left = trio.open_memory_channel[bytes](math.inf)
    to_left, from_right = trio.open_memory_channel[bytes](math.inf)
    return MemoryStream(to_right, from_right), MemoryStream(to_left, from_left)
