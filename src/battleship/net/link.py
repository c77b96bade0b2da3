"""A seated connection: it keeps the two logs in step, and notices silence."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

import trio

from battleship.net.channel import Channel, Closed
from battleship.protocol import limits, log
from battleship.protocol.errors import Malformed, PeerError
from battleship.protocol.frames import FRAMES, Frame, Goodbye, Heartbeat
from battleship.protocol.messages import Signed
from battleship.protocol.schema import UnknownType

_BATCH = 32


class End(Protocol):
    """Our end of a link. Any of these may raise `PeerError`, which ends the link."""

    @property
    def log(self) -> Sequence[log.Entry]:
        """Our own entries, every one of them on disk."""

    def ack(self) -> int:
        """How many of the opponent's entries are on disk."""

    def acknowledged(self, ack: int, length: int) -> None: ...

    def receive(self, entry: Signed) -> None: ...


class Link:
    """There is no queue: the writer reads straight from the log, from where the peer's ends."""

    def __init__(
        self,
        channel: Channel,
        end: End,
        on_change: Callable[[], None],
        opening: Sequence[Frame] = (),
    ) -> None:
        """`opening` is sent first: the frame that ends the handshake, if that is ours to send."""
        self.heard = trio.current_time()
        self.silent = False
        self.goodbye: Goodbye | None = None
        """The peer's, if it said one."""
        self.fault: PeerError | None = None
        """What the peer did that made us end the link."""
        self._channel, self._end, self._on_change = channel, end, on_change
        self._opening = opening
        self._sent: int | None = None
        self._beat_at = -math.inf
        self._leaving = False
        self._stirred = trio.Event()
        self._scope = trio.CancelScope()

    @property
    def synced(self) -> bool:
        """Whether the peer has said how much of our log it holds."""
        return self._sent is not None

    async def run(self) -> None:
        """Until the link ends, for whatever reason."""
        with self._scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write)
                nursery.start_soon(self._watch)
                await self._read()
                self.drop()

    def stir(self, *, ack: bool = False) -> None:
        """Send whatever is new in the log and, if asked, an acknowledgement at once."""
        if ack:
            self._beat_at = -math.inf
        self._stirred.set()

    def leave(self) -> None:
        """Send the rest of the log and a goodbye, and give the peer a moment to close."""
        if not self._leaving:
            self._leaving = True
            self._scope.relative_deadline = 1
            self.stir()

    def drop(self) -> None:
        self._scope.cancel()

    async def _read(self) -> None:
        while not self.goodbye:
            try:
                self._take(await self._channel.receive_map())
            except Closed:
                return
            except PeerError as error:
                self.fault = error
                self.leave()
                await self._channel.linger()
                return

    def _take(self, value: dict[str, object]) -> None:
        self.heard, self.silent = trio.current_time(), False
        try:
            frame = FRAMES.read(value)
        except UnknownType:
            return  # a later release's
        match frame:
            case Signed() if self.synced:
                self._end.receive(frame)
            case Heartbeat():
                self._end.acknowledged(frame.ack, frame.length)
                if self._sent is None:
                    self._sent = frame.ack
                    self.stir()
            case Goodbye():
                self.goodbye = frame
                self._end.acknowledged(frame.ack, frame.length)
            case _:
                raise Malformed(f"a {value['type']} frame came out of place")
        self._on_change()

    async def _write(self) -> None:
        # One task does all the sending, since a send that is cancelled ruins a TLS stream.
        try:
            await self._channel.send(*self._opening, self._heartbeat())
            while True:
                self._stirred = trio.Event()
                if due := self._due():
                    await self._channel.send(*due)
                elif self._leaving:
                    error = (
                        limits.clipped(str(self.fault), limits.REASON_BYTES) if self.fault else None
                    )
                    await self._channel.send(Goodbye(self._end.ack(), len(self._end.log), error))
                    return
                else:
                    with trio.move_on_at(self._beat_at):
                        await self._stirred.wait()
        except Closed:
            # The peer's last frames may still be waiting to be read.
            self._scope.deadline = min(self._scope.deadline, trio.current_time() + 0.25)

    def _due(self) -> list[Frame]:
        due: list[Frame] = []
        if self._sent is not None:
            batch = self._end.log[self._sent : self._sent + _BATCH]
            due += [entry.signed for entry in batch]
            self._sent += len(batch)
        if trio.current_time() >= self._beat_at:
            due.append(self._heartbeat())
        return due

    def _heartbeat(self) -> Heartbeat:
        self._beat_at = trio.current_time() + limits.HEARTBEAT_SECONDS
        return Heartbeat(self._end.ack(), len(self._end.log))

    async def _watch(self) -> None:
        while True:
            await trio.sleep(1 if self.silent else 0)
            await trio.sleep_until(self.heard + limits.SILENCE_SECONDS)
            if trio.current_time() >= self.heard + limits.SILENCE_SECONDS and not self.silent:
                self.silent = True
                self._on_change()
