"""A process in which the computer thinks, so that it takes no time from its program's others."""

import contextlib
import multiprocessing
import signal
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import trio

T = TypeVar("T")


class Thinker:
    """Does one piece of work at a time. The process starts with the first, and ends with ours."""

    def __init__(self) -> None:
        self._pipe: Any = None
        self._lock = threading.Lock()

    async def __call__(self, work: Callable[[], T]) -> T:
        """The work and its result must be able to be pickled."""
        return await trio.to_thread.run_sync(self._exchange, work, abandon_on_cancel=True)

    def _exchange(self, work: Callable[[], T]) -> T:
        with self._lock:
            try:
                if self._pipe is None:
                    self._pipe = _start()
                self._pipe.send(work)
                return cast(T, self._pipe.recv())
            except (EOFError, OSError):  # it was killed, and the move must still be made
                self._pipe = None
                return work()


def _start() -> Any:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with theirs:
        context.Process(target=_serve, args=(theirs,), daemon=True).start()
    return ours


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError, OSError):
        while True:
            pipe.send(pipe.recv()())
