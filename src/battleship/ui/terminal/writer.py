"""Writing from a thread, so that a terminal that has stopped reading holds up nothing else.

Making the descriptor non-blocking would do on Unix, but the shell shares that flag.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

_CHUNK = 2048
"""Characters written at once, and so the most that can still go out after `discard`."""


class ThreadWriter:
    """Passes text, in order, to a function that may block. A signal handler may call any method."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._queue: SimpleQueue[tuple[int, str] | Callable[[], object] | None] = SimpleQueue()
        self._queued = self._written = self._discarded = 0
        # A daemon, because a write that never returns must not keep the program from ending.
        threading.Thread(target=self._run, name="terminal writer", daemon=True).start()

    @property
    def busy(self) -> bool:
        return self._written < self._queued

    def write(self, text: str) -> None:
        self._queued += 1
        self._queue.put((self._queued, text))

    def when_written(self, call: Callable[[], object]) -> None:
        """Call this, on the writer's thread, once all the text so far has gone."""
        self._queue.put(call)

    def wait(self, seconds: float) -> bool:
        """Whether all the text so far went within this time."""
        written = threading.Event()
        self.when_written(written.set)
        return written.wait(seconds)

    def discard(self) -> None:
        """Drop what has not been written yet."""
        self._discarded = self._queued

    def close(self) -> None:
        self._queue.put(None)

    def _run(self) -> None:
        while item := self._queue.get():
            if callable(item):
                item()
                continue
            number, text = item
            # A terminal that has gone is noticed by its reader, which ends the page in good order.
            with suppress(OSError):
                for start in range(0, len(text), _CHUNK):
                    if number > self._discarded:
                        self._write(text[start : start + _CHUNK])
            self._written = number
