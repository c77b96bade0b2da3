"""Waking when something is due, and noticing that this process has been suspended."""

import math
from collections.abc import Callable
from typing import NoReturn

import trio

_TICK_SECONDS = 1
"""While anything is due we wake this often. To wake as late again is to have been suspended."""


class Alarm:
    """Calls its owner when the time that was set has come, and at each tick until then."""

    def __init__(self) -> None:
        self._scope = trio.CancelScope()

    @property
    def overslept(self) -> bool:
        """Whether this process has been suspended since the alarm was last set."""
        return trio.current_time() > self._scope.deadline + _TICK_SECONDS

    def set(self, due: float) -> None:
        tick = math.inf if due == math.inf else trio.current_time() + _TICK_SECONDS
        self._scope.deadline = min(due, tick)

    async def run(self, ring: Callable[[], None]) -> NoReturn:
        """`ring` must set the alarm again."""
        while True:
            with self._scope:
                await trio.sleep_forever()
            self._scope = trio.CancelScope(deadline=self._scope.deadline)
            ring()


async def sleep_awake(seconds: float) -> None:
    """Sleep until this process has run for so long without being suspended."""
    alarm, until = Alarm(), trio.current_time() + seconds

    def ring() -> None:
        nonlocal until
        if alarm.overslept:
            until = trio.current_time() + seconds
        if trio.current_time() >= until:
            scope.cancel()
        alarm.set(until)

    with trio.CancelScope() as scope:
        alarm.set(until)
        await alarm.run(ring)
