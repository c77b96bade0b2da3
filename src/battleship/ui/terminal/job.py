"""Slow work for a page, kept off the event loop."""

import threading
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class Job(Generic[T]):
    """Works through a slow iterable on a thread. A page looks at it whenever it ticks."""

    def __init__(self, steps: Iterable[T]) -> None:
        self._results: list[T] = []
        self._error: Exception | None = None
        self._cancelled = False
        # A daemon, so that a signal need not wait for the step that is under way.
        self._thread = threading.Thread(target=self._run, args=(steps,), name="job", daemon=True)
        self._thread.start()

    @property
    def steps_done(self) -> int:
        return len(self._results)

    def results(self) -> list[T] | None:
        """What every step gave, or None unless all are done. A step's error is raised here."""
        if self._thread.is_alive() or self._cancelled:
            return None
        if self._error:
            raise self._error
        return self._results

    def cancel(self) -> None:
        """Stop after the step that is under way."""
        self._cancelled = True

    def _run(self, steps: Iterable[T]) -> None:
        try:
            for result in steps:
                self._results.append(result)
                if self._cancelled:
                    return
        except Exception as error:
            self._error = error
