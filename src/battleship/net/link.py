"""A seated connection: it keeps the two logs in step, and notices silence.

What follows when it is lost, reconnecting included, is in `session/states.py`.
"""

import math
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

import trio

from battleship.net.channel import Channel, Closed
from battleship.protocol import limits, wire
from battleship.protocol.errors import Malformed, PeerError, UnprovedClaim
from battleship.protocol.frames import FRAMES, REPLACED, Frame, Goodbye, HandedBack, Heartbeat
from battleship.protocol.log import Entry, Logs
from battleship.protocol.messages import Signed
from battleship.protocol.schema import UnknownType
from battleship.rules.ruleset import Role

_BATCH = 32
_LEAVE_SECONDS = 1

LinkEnding = Goodbye | PeerError | None
"""The peer's goodbye; what it sent that made us end the link; or None if the link just went."""
WaitForRoom = Callable[[], Awaitable[None]]
"""Returns once the player's output can take more. Until then no frame is read."""


async def always_room() -> None:
    """For a player whose output never holds anything up."""


class Replica(Protocol):
    """Our copy of a match, which a link keeps in step. Any method may raise `PeerError`."""

    role: Role

    @property
    def logs(self) -> Logs:
        """Every entry of our own log is safe on disk, ours or the peer's."""

    def ack(self) -> int:
        """How many of the opponent's entries are on disk."""

    def acknowledged(self, ack: int, length: int) -> None:
        """Raises `UnprovedClaim` if the peer counts more of our entries than we hold."""

    def receive(self, entry: Signed) -> None: ...

    def adopt(self, entry: Signed) -> None:
        """Take back an entry of our own that we had lost."""


class Link:
    """Carries entries both ways over one channel, with heartbeats between them.

    There is no queue of entries: the writer reads straight from the log, from where the peer's
    copy of it ends.
    """

    def __init__(
        self,
        channel: Channel,
        replica: Replica,
        on_change: Callable[["Link"], None],
        *,
        opening: Sequence[Frame] = (),
        hand_back: bool = False,
        wait_for_room: WaitForRoom = always_room,
    ) -> None:
        """`opening` is sent first: the frame that ends the handshake, if that is ours to send.

        `hand_back` says that both sides have that feature. Heartbeats still go out while we
        `wait_for_room`.
        """
        self.heard = trio.current_time()
        self.silent = False
        self.error: str | None = None
        """Why we cannot go on, for our goodbye, if that is no fault of the peer's."""
        self._channel, self._replica, self._on_change = channel, replica, on_change
        self._opening, self._hand_back, self._wait_for_room = opening, hand_back, wait_for_room
        self._role, self._logs = replica.role, replica.logs
        self._first: Heartbeat | None = None
        """The peer's first heartbeat, which says what it holds."""
        self._sent: int | None = None
        self._backlog: deque[Entry] = deque()
        """For a peer that has lost entries of its own: all that it lacks, of both logs."""
        self._beat_at = -math.inf
        self._ending: LinkEnding = None
        self._evicted = False
        self._woken = trio.Event()
        self._leaving: Callable[[], Frame] | None = None
        """What makes our last frame, once we are leaving."""
        self._scope = trio.CancelScope()
        self._held: trio.CancelScope | None = None
        """While reading waits for room."""

    @property
    def synced(self) -> bool:
        """Whether the peer has said how much of our log it holds, and we hold that much too."""
        return self._sent is not None

    async def run(self) -> LinkEnding:
        """Until the link ends, for whatever reason."""
        with self._scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write)
                if not self._channel.is_carried:
                    nursery.start_soon(self._watch)
                await self._read()
                self.drop()
        return self._ending

    def wake(self, *, ack: bool = False) -> None:
        """Send whatever is new in the log and, if asked, an acknowledgement at once."""
        if ack:
            self._beat_at = -math.inf
        self._woken.set()

    def leave(self, *, goodbye: bool = True) -> None:
        """Send the rest of the log and a last word, and give the peer a moment to close."""
        if not self._leaving:
            self._leaving = self._goodbye if goodbye else self._heartbeat
            self._end_within(_LEAVE_SECONDS)
            self.wake()

    def evict(self) -> None:
        """Take nothing more from the peer, and tell it that another connection has its seat."""
        self._evicted = True
        self.leave()

    def drop(self) -> None:
        self._scope.cancel()

    def _end_within(self, seconds: float) -> None:
        self._scope.deadline = min(self._scope.deadline, trio.current_time() + seconds)
        if self._held:
            self._held.cancel()

    async def _hold(self) -> None:
        """The time that we spend not listening is no silence of the peer's."""
        began = trio.current_time()
        with trio.CancelScope() as self._held:
            await self._wait_for_room()
        self._held = None
        self.heard += trio.current_time() - began

    async def _read(self) -> None:
        while self._ending is None:
            # A link that is ending is read to its end, or its last frames would be lost.
            if self._scope.deadline == math.inf:
                await self._hold()
            try:
                value = await self._channel.receive_map()
                # A frame that was already on its way up must not follow the next link's first ack.
                if not (self._evicted or self._scope.cancel_called):
                    self._take(value)
            except Closed:
                return
            except PeerError as error:
                self._ending = error
                self.leave()
                await self._channel.linger()

    def _take(self, value: wire.Map) -> None:
        self.heard, self.silent = trio.current_time(), False
        try:
            frame = FRAMES.read(value)
        except UnknownType:
            return  # a later release's
        except Malformed:
            if value.get("type") == FRAMES.types[HandedBack] and not self._hand_back:
                return  # without the feature, that type is as unknown as any other
            raise
        match frame:
            case Signed() if self._first:
                self._replica.receive(frame)
            case HandedBack():
                if self._first and not self.synced:
                    self._replica.adopt(Signed(frame.body, frame.signature))
                    self._sync(self._first)
            case Heartbeat() if self._first is None:
                self._first = frame
                self._sync(frame)
            case Heartbeat():
                self._replica.acknowledged(frame.ack, frame.length)
            case Goodbye():
                self._ending = frame
                self._replica.acknowledged(frame.ack, frame.length)
            case _:
                raise Malformed(f"a {value['type']} frame came out of place")
        self._on_change(self)

    def _sync(self, first: Heartbeat) -> None:
        """Begin sending from where the peer's copy ends, unless it has entries to hand back."""
        try:
            self._replica.acknowledged(first.ack, first.length)
        except UnprovedClaim:
            if self._hand_back:
                return
            raise
        role, self._sent = self._role, first.ack
        if self._hand_back and first.length < len(self._logs[role.other]):
            self._backlog += self._logs.interleaved({role: first.ack, role.other: first.length})
            self._sent = len(self._logs[role])
        self.wake()

    async def _write(self) -> None:
        # One task does all the sending, since a send that is cancelled ruins a TLS stream.
        try:
            # The first ack counts even entries that the disk has refused. Otherwise a peer that
            # has lost one would sign another in its place, and we would hold proof of a fork.
            held = len(self._logs[self._role.other])
            await self._channel.send(*self._opening, self._heartbeat(held))
            while True:
                self._woken = trio.Event()
                if not self._evicted and (due := self._due()):
                    await self._channel.send(*due)
                elif self._leaving:
                    await self._channel.send(self._leaving())
                    return
                else:
                    with trio.move_on_at(self._beat_at if self._may_beat else math.inf):
                        await self._woken.wait()
        except Closed:
            # The peer's last frames may still be waiting to be read.
            self._end_within(0.25)

    @property
    def _may_beat(self) -> bool:
        """A second heartbeat tells a peer with the feature that no more will be handed back."""
        return not self._hand_back or (self._first is not None and not self._backlog)

    def _due(self) -> list[Frame]:
        due: list[Frame] = []
        if self._backlog:
            for _ in range(min(_BATCH, len(self._backlog))):
                entry = self._backlog.popleft()
                signed, ours = entry.signed, entry.body.role is self._role
                due.append(signed if ours else HandedBack(signed.body, signed.signature))
        elif self._sent is not None:
            batch = self._logs[self._role][self._sent : self._sent + _BATCH]
            due += [entry.signed for entry in batch]
            self._sent += len(batch)
        if trio.current_time() >= self._beat_at and self._may_beat:
            due.append(self._heartbeat())
        return due

    def _heartbeat(self, least_ack: int = 0) -> Heartbeat:
        self._beat_at = trio.current_time() + limits.HEARTBEAT_SECONDS
        return Heartbeat(max(self._replica.ack(), least_ack), len(self._logs[self._role]))

    def _goodbye(self) -> Goodbye:
        if self._evicted:
            # It claims nothing, since the log may by now be longer than that peer's copy of it.
            return Goodbye(0, len(self._logs[self._role]), REPLACED, replaced=True)
        fault = self._ending if isinstance(self._ending, PeerError) else None
        error = limits.clipped(str(fault), limits.REASON_BYTES) if fault else self.error
        return Goodbye(self._replica.ack(), len(self._logs[self._role]), error)

    async def _watch(self) -> None:
        while True:
            await trio.sleep(1 if self.silent or self._held else 0)
            await trio.sleep_until(self.heard + limits.SILENCE_SECONDS)
            overdue = trio.current_time() >= self.heard + limits.SILENCE_SECONDS
            if overdue and not (self.silent or self._held):
                self.silent = True
                self._on_change(self)
