"""Writing from a thread, so that a terminal or a pipe that is not being read holds up nothing else.

Making the descriptor non-blocking would do on Unix, but the shell shares that flag.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

_CHUNK = 2048
"""Characters written at once, and so the most that can still go out after `discard`."""
_SHORT_WAIT = 0.05


class ThreadWriter:
    """Passes text, in order, to functions that may block. A signal handler may call any method."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Callable[[str], None], str] | None] = SimpleQueue()
        self._waiters: list[tuple[int, Callable[[], None]]] = []
        # These count characters. Each is changed by one thread only, so none needs a lock.
        self._queued = self._written = self._discarded = 0
        # A daemon, because a write that never returns must not keep the program from ending.
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)
        self._thread.start()

    @property
    def backlog(self) -> int:
        """How many characters are still to be written."""
        return self._queued - self._written

    def put(self, write: Callable[[str], None], text: str) -> None:
        self._queued += len(text)
        self._queue.put((write, text))

    def when_down_to(self, backlog: int, call: Callable[[], None]) -> None:
        """Call this on the event loop, once no more than `backlog` characters are left."""
        import trio

        token = trio.lowlevel.current_trio_token()

        def wake() -> None:
            with suppress(trio.RunFinishedError):
                token.run_sync_soon(call)

        self._add_waiter(backlog, wake)

    def wait(self, seconds: float) -> bool:
        """Block until all has been written. Returns whether it was, within this time."""
        written, give_up = threading.Event(), time.monotonic() + seconds
        self._add_waiter(0, written.set)
        # In short waits, since on Windows Ctrl-C cannot interrupt one.
        while not written.wait(_SHORT_WAIT):
            if time.monotonic() >= give_up or not self._thread.is_alive():
                return False
        return True

    def discard(self) -> None:
        """Drop what has not been written yet."""
        self._discarded = self._queued

    def close(self) -> None:
        self._queue.put(None)

    def _add_waiter(self, backlog: int, call: Callable[[], None]) -> None:
        self._waiters.append((backlog, call))
        self.put(lambda _: None, "")  # so that an idle thread looks at it

    def _run(self) -> None:
        while item := self._queue.get():
            write, text = item
            # A terminal that has gone is noticed by its reader, which ends the page in good order.
            with suppress(OSError):
                for start in range(0, len(text), _CHUNK):
                    if self._written >= self._discarded:
                        write(text[start : start + _CHUNK])
            self._written += len(text)
            for backlog, call in self._waiters.copy():
                if self.backlog <= backlog:
                    self._waiters.remove((backlog, call))
                    call()
