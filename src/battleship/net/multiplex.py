"""A connection to a watcher or to a player at a party: heartbeats, frames, and a match within."""

import contextlib
from collections.abc import AsyncIterator

import trio

from battleship.net.channel import Channel, Closed, as_map
from battleship.protocol import limits
from battleship.protocol.errors import PeerError, innermost
from battleship.protocol.frames import FRAMES, Frame, Goodbye, Heartbeat
from battleship.protocol.party_frames import PARTY_FRAMES, Carry, PartyFrame
from battleship.protocol.schema import UnknownType
from battleship.protocol.wire import Map

_BEAT = FRAMES.write(Heartbeat(0, 0))
_QUEUED = 2 * limits.PLAYERS
"""More than can be posted at one moment, as when every game of a party is forfeited."""
_LAST_SECONDS: float = 0.5
_HELD_UP_SECONDS = 1
_CAUGHT_UP_SECONDS = 0.1


class Multiplexer:
    """Lets several tasks share one channel, and any of them be cancelled without harming it."""

    def __init__(
        self, channel: Channel, *opening: Frame, read_ahead: bool = False, queued: int = _QUEUED
    ) -> None:
        """`opening` is sent first: the frame that ends the handshake, if that is ours to send.

        `read_ahead` is for a guest whose output can hold it up. It is then not cut off for failing
        to read, and the host's last frames outlast the connection. With nothing `queued`, a `send`
        waits until the one before it has been written, and nothing can be posted.
        """
        self._read_ahead, self._reading = read_ahead, trio.Lock()
        self.fault: PeerError | None = None
        """What the peer sent that made us end the connection."""
        self.from_page = channel.from_page
        self.heard = trio.current_time()
        """When a frame last came."""
        self.went_silent = False
        """Whether we have been out of touch, by either side's fault, and have not caught up."""
        self._channel, self._opening = channel, list(map(as_map, opening))
        self._outbox, self._outgoing = trio.open_memory_channel[list[Map]](queued)
        self._carried: CarriedChannel | None = None
        self._writing = trio.CancelScope(shield=True)
        self._goodbye, self._last_seconds = Goodbye(0, 0), _LAST_SECONDS

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """The body ends with the connection. If it ends first, a goodbye follows what is queued."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._write, nursery.cancel_scope)
            try:
                yield
            except* Closed:
                self.cut()
            except* PeerError as group:
                error = innermost(group)
                assert isinstance(error, PeerError)
                self.fault = error
                self.fail(str(error))
            finally:
                self._outbox.close()
                self._writing.relative_deadline = self._last_seconds
                if self._carried:
                    self._carried.end()

    def see_off(self) -> None:
        """When the body ends, give the peer until it is cancelled, or silent, to take the rest."""
        self._writing.shield, self._last_seconds = False, limits.SILENCE_SECONDS

    def fail(self, error: str) -> None:
        """Say this in the goodbye."""
        self._goodbye = Goodbye(0, 0, limits.clipped(error, limits.REASON_BYTES))

    def cut(self) -> None:
        """End it with no goodbye, so that the peer will try again."""
        self._writing.cancel()

    async def send(self, *frames: PartyFrame | Map) -> None:
        try:
            await self._outbox.send(list(map(_written, frames)))
        except (trio.BrokenResourceError, trio.ClosedResourceError):
            raise Closed from None

    def post(self, frame: PartyFrame | Map) -> None:
        """Without waiting. A peer that has stopped reading is cut off, and will be back."""
        try:
            with contextlib.suppress(trio.BrokenResourceError, trio.ClosedResourceError):
                self._outbox.send_nowait([_written(frame)])
        except trio.WouldBlock:
            self.cut()

    async def receive(self) -> PartyFrame:
        """The next frame that is not a match's. Raises `PeerError` or, on silence too, `Closed`."""
        while True:
            value = await self._hear()
            try:
                frame = PARTY_FRAMES.read(value)
            except UnknownType:
                continue  # a later release's
            if isinstance(frame, Carry):
                if self._carried and self._carried.match == frame.match:
                    await self._carried.deliver(frame.frame)
            elif not isinstance(frame, Heartbeat):
                return frame

    def carry(self, match: bytes) -> "CarriedChannel":
        """A channel for this match, which takes the place of any other."""
        if self._carried:
            self._carried.end()
        self._carried = CarriedChannel(self, self._channel, match)
        return self._carried

    async def _hear(self) -> Map:
        while True:
            asked, value = trio.current_time(), None
            try:
                with trio.move_on_at(asked + limits.SILENCE_SECONDS):
                    value = await self._receive_map()
            finally:
                now = trio.current_time()
                silent = now >= self.heard + limits.SILENCE_SECONDS
                self.went_silent |= silent
            if value is not None:
                self.heard = now
                self.went_silent &= silent or now < asked + _CAUGHT_UP_SECONDS
                return value
            # To wake much later than we meant to is to have been suspended ourselves.
            if now <= asked + limits.SILENCE_SECONDS + _HELD_UP_SECONDS:
                raise Closed

    async def _receive_map(self) -> Map:
        if not self._read_ahead:
            return await self._channel.receive_map()
        async with self._reading:
            return await self._channel.receive_map()

    async def _write(self, body: trio.CancelScope) -> None:
        with self._writing, contextlib.suppress(Closed), self._outgoing:
            try:
                while (frames := await self._next()) is not None:
                    held_up = trio.current_time() > self.heard + _HELD_UP_SECONDS
                    if self._read_ahead and held_up and not self._reading.locked():
                        async with self._reading:
                            await self._channel.read_ahead()
                    # Whoever stops reading must not make us keep more and more for them.
                    with trio.fail_after(limits.SILENCE_SECONDS):
                        await self._channel.send(*frames)
            except Closed:
                return  # the peer's last frames may still be waiting to be read
            except trio.TooSlowError:
                self.went_silent = True
                raise Closed from None
            await self._channel.send(self._goodbye)
            # Closing with frames unread could destroy our last ones.
            with contextlib.suppress(PeerError):
                while (await self._channel.receive_map()).get("type") != "goodbye":
                    pass
        body.cancel()

    async def _next(self) -> list[Map] | None:
        if opening := self._opening:
            self._opening = []
            return opening
        with trio.move_on_after(limits.HEARTBEAT_SECONDS):
            return await anext(self._outgoing, None)
        return [_BEAT]


def _written(frame: PartyFrame | Map) -> Map:
    return frame if isinstance(frame, dict) else PARTY_FRAMES.write(frame)


class CarriedChannel(Channel):
    """One match's frames, each inside a `carry`."""

    is_carried = True

    def __init__(self, multiplexer: Multiplexer, outer: Channel, match: bytes) -> None:
        super().__init__(outer.host_key, outer.certificate, outer.peer)
        self._multiplexer, self.match = multiplexer, match
        self._inbox, self._incoming = trio.open_memory_channel[Map](_QUEUED)

    async def deliver(self, frame: Map) -> None:
        with contextlib.suppress(trio.BrokenResourceError, trio.ClosedResourceError):
            await self._inbox.send(frame)

    def end(self) -> None:
        """What has come can still be read, and then it is closed."""
        self._inbox.close()

    async def send(self, *frames: Frame | Map) -> None:
        await self._multiplexer.send(*(Carry(self.match, as_map(frame)) for frame in frames))
        if isinstance(frames[-1], Goodbye):
            self.end()  # the connection stays open, so there is no closing to wait for

    async def receive_map(self) -> Map:
        try:
            return await self._incoming.receive()
        except (trio.EndOfChannel, trio.ClosedResourceError):
            raise Closed from None

    async def aclose(self) -> None:
        self._incoming.close()
