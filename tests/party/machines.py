"""What can go wrong under a program: its connections, its being suspended, and its disk."""

import errno
from contextlib import ExitStack, contextmanager
from unittest import mock

import trio
from trio._core import _run as scheduler

from battleship.store import files

WINDOW = 8192
"""The bytes that each end of a connection holds for a reader who has stopped."""


class Socket(trio.abc.Stream):
    """One end of a TCP connection. What is sent during an outage arrives after it."""

    def __init__(self, path_is_up):
        self.other, self._path_is_up = None, path_is_up
        self._unsent, self._unread = bytearray(), bytearray()
        self._closed = self._ended = self._reset = self._muted = self._vanished = False
        self._waiting = trio.lowlevel.ParkingLot()

    @classmethod
    def pair(cls, path_is_up):
        one, other = cls(path_is_up), cls(path_is_up)
        one.other, other.other = other, one
        return one, other

    def die(self, *, fin):
        """Its process is killed, so that no goodbye is sent. Without `fin`, nor is the closing."""
        self._muted, self._vanished = True, not fin

    def deliver(self):
        other = self.other
        if not self._path_is_up() or self._vanished or other._vanished:
            return
        if other._closed and self._unsent:
            self._reset = True
            self._unsent.clear(), other._unsent.clear()
        room = WINDOW - len(other._unread)
        other._unread += self._unsent[:room]
        del self._unsent[:room]
        other._ended = self._closed and not self._unsent
        self._waiting.unpark_all(), other._waiting.unpark_all()

    async def send_all(self, data):
        await trio.lowlevel.checkpoint()
        if self._reset or self._closed:
            self._unread.clear()  # as TLS reads nothing after a write has failed
            raise trio.BrokenResourceError
        self._unsent += b"" if self._muted else data
        self.deliver()
        await self.wait_send_all_might_not_block()

    async def wait_send_all_might_not_block(self):
        while len(self._unsent) > WINDOW:
            await self._waiting.park()

    async def receive_some(self, max_bytes=None):
        await trio.lowlevel.checkpoint_if_cancelled()
        while not (self._unread or self._ended or self._reset or self._closed):
            await self._waiting.park()
        data = bytes(self._unread[:max_bytes])
        del self._unread[: len(data)]
        self.other.deliver()
        return data

    async def aclose(self):
        self._closed = True
        self.deliver()


class _Stopped(trio.abc.Instrument):
    """Takes a task and all that are under it off trio's queue, as they come to be due."""

    def __init__(self, root):
        self.root, self.held = root, []

    def task_scheduled(self, task):
        above = task
        while above is not self.root and above.parent_nursery:
            above = above.parent_nursery.parent_task
        if above is self.root:
            self.held.append(scheduler.GLOBAL_RUN_CONTEXT.runner.runq.pop())


@contextmanager
def suspended(program):
    """As by SIGSTOP: the clock goes on, and the system still takes its connections and data."""
    trio.lowlevel.add_instrument(stopped := _Stopped(program.task))
    try:
        yield
    finally:
        trio.lowlevel.remove_instrument(stopped)
        scheduler.GLOBAL_RUN_CONTEXT.runner.runq.extend(stopped.held)


def full_disk(folder):
    write = files.LockedFile.write

    def half_write(file, offset, data):
        full = file.path.is_relative_to(folder)
        write(file, offset, data[: len(data) // 2] if full else data)
        if full:
            raise OSError(errno.ENOSPC, "No space left on device")

    return mock.patch.object(files.LockedFile, "write", half_write)


@contextmanager
def on_the_mock_clock():
    """No disk is waited for, and no thread, while which a mock clock would run ahead."""

    async def at_once(work, *args, **_):
        await trio.lowlevel.checkpoint()
        return work(*args)

    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(trio.to_thread, "run_sync", at_once))
        for name in ("_sync", "_sync_folder"):
            patches.enter_context(mock.patch.object(files, name, lambda _: None))
        yield
