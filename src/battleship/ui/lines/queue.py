"""Writes that are made on a thread, so that a reader who stops cannot stop the event loop."""

import math
import queue
import threading
import time
from collections.abc import Callable

_LIMIT = 256 * 1024
"""Characters waiting, past which whoever makes more output must pause."""
_LAST_CHANCE_SECONDS = 0.3


class WriteQueue:
    """Makes writes in order, and drops none. It is bounded by its users heeding `is_full`."""

    def __init__(self) -> None:
        self._writes: queue.SimpleQueue[tuple[Callable[[], None], int] | None] = queue.SimpleQueue()
        # Each count is changed by one thread only, so neither needs a lock.
        self._put = self._written = 0
        self._hurried = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def put(self, write: Callable[[], None], size: int) -> None:
        self._put += size
        self._writes.put((write, size))

    def is_full(self) -> bool:
        return self._put - self._written > _LIMIT

    def hurry(self) -> None:
        """A signal has come, so `close` will not wait for a reader who has stopped."""
        self._hurried = True

    def close(self) -> None:
        self._writes.put(None)
        give_up = time.monotonic() + _LAST_CHANCE_SECONDS if self._hurried else math.inf
        # In short waits, since on Windows Ctrl-C cannot interrupt one.
        while self._thread.is_alive() and time.monotonic() < give_up:
            self._thread.join(0.05)

    def _run(self) -> None:
        while item := self._writes.get():
            write, size = item
            write()
            self._written += size
