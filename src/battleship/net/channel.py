"""A connection as a stream of frames."""

import contextlib
from abc import ABC, abstractmethod
from typing import ClassVar, TypeVar

import trio

from battleship.net.address import Address
from battleship.protocol import wire
from battleship.protocol.errors import Malformed
from battleship.protocol.frames import FRAMES, Frame, Refuse

F = TypeVar("F")
_ENDED = trio.BrokenResourceError, trio.ClosedResourceError
_AHEAD_BYTES, _AHEAD_SECONDS = 32 * 2**20, 0.1


class Closed(Exception):
    """The connection has ended, tidily or not."""


class Refused(Exception):
    """A handshake has ended in a refusal, with its cause and a message for people."""

    def __init__(
        self, cause: str, message: str, *, kept: bool = False, afresh: bool = False
    ) -> None:
        super().__init__(message)
        self.cause, self.kept, self.afresh = cause, kept or afresh, afresh


class Channel(ABC):
    """A two-way stream of frames, whatever carries them."""

    from_page: ClassVar[bool] = False
    """Whether the guest is a page, which sees no certificate and cannot run the code's exchange."""
    is_carried: ClassVar[bool] = False
    """Whether it runs inside another connection, which alone can judge a silence, and end it."""

    def __init__(self, host_key: bytes, certificate: bytes, peer: Address) -> None:
        """Unless `from_page`, its carrier must vouch that its host end belongs to `host_key`."""
        self.host_key, self.certificate, self.peer = host_key, certificate, peer

    @abstractmethod
    async def send(self, *frames: Frame | wire.Map) -> None:
        """Only one task may send, and if it is cancelled here the channel is of no further use."""

    @abstractmethod
    async def receive_map(self) -> wire.Map:
        """The next frame, of any type. Raises `Closed` or `Malformed`."""

    @abstractmethod
    async def aclose(self) -> None: ...

    async def read_ahead(self) -> None:  # noqa: B027, since only some channels can
        """Keep what has arrived for `receive_map`, which must not be waiting meanwhile."""

    async def expect(self, kind: type[F]) -> F:
        return as_frame(kind, await self.receive_map())

    async def linger(self) -> None:
        """Let the peer close first. Closing with frames unread could destroy our last one."""
        with trio.move_on_after(1), contextlib.suppress(Closed, Malformed):
            while True:
                await self.receive_map()


class StreamChannel(Channel):
    """Frames over any trio stream of bytes, each behind its length."""

    def __init__(
        self, stream: trio.abc.Stream, host_key: bytes, certificate: bytes, peer: Address
    ) -> None:
        super().__init__(host_key, certificate, peer)
        self._stream = stream
        self._frames = wire.FrameBuffer()

    async def send(self, *frames: Frame | wire.Map) -> None:
        try:
            await self._stream.send_all(b"".join(wire.framed(as_map(f)) for f in frames))
        except _ENDED as error:
            raise Closed from error

    async def receive_map(self) -> wire.Map:
        if (value := self._frames.take()) is not None:
            # Frames that are already here must not keep the keyboard waiting.
            await trio.lowlevel.checkpoint()
        while value is None:
            try:
                data = await self._stream.receive_some()
            except _ENDED as error:
                raise Closed from error
            if not data:
                raise Closed
            self._frames.feed(data)
            value = self._frames.take()
        return value

    async def read_ahead(self) -> None:
        with trio.move_on_after(_AHEAD_SECONDS), contextlib.suppress(*_ENDED):
            while len(self._frames) < _AHEAD_BYTES and (data := await self._stream.receive_some()):
                self._frames.feed(data)

    async def aclose(self) -> None:
        await trio.aclose_forcefully(self._stream)


def as_map(frame: Frame | wire.Map) -> wire.Map:
    return frame if isinstance(frame, dict) else FRAMES.write(frame)


def as_frame(kind: type[F], value: wire.Map) -> F:
    """The next frame of a handshake, which is of this kind or a refusal."""
    frame = FRAMES.read(value)
    if isinstance(frame, Refuse):
        raise Refused(frame.cause, frame.message, kept=bool(frame.kept), afresh=bool(frame.afresh))
    if not isinstance(frame, kind):
        raise Malformed(f"{value['type']} came in place of {FRAMES.types[kind]}")
    return frame
