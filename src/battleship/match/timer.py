"""A deadline that can be stopped and started. `match.py` times turns, reveals and retries by it."""

import math
from collections.abc import Callable


class Timer:
    """A deadline on a clock that is passed in. Whoever owns it asks whether it has run out."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._seconds = 0.0
        self.ends = math.inf

    @property
    def running(self) -> bool:
        return self.ends < math.inf

    @property
    def expired(self) -> bool:
        return self._clock() >= self.ends

    def start(self, seconds: float) -> None:
        self._seconds, self.ends = seconds, self._clock() + seconds

    def restart(self) -> None:
        """Give it its whole time again, if it is running."""
        if self.running:
            self.start(self._seconds)

    def stop(self) -> None:
        self.ends = math.inf
