"""Thinking in another process, where it takes no time from the program and cannot harm it."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import TypeVar

import trio

from battleship.contest.child import Supervisor, unsupervised
from battleship.contest.entrants import BotFile, name_of
from battleship.contest.faults import STOPS_ALLOWED, BotFailed, Fault, Kind, of_death
from battleship.contest.seated import Seated
from battleship.contest.worker import Died, Worker
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import CLASSIC, Rules
from battleship.rules.shots import Shot
from battleship.rules.square import Square

T = TypeVar("T")

CLOCK = 10
"""Seconds for a file's move."""
_SHARE_OF_A_PARTYS_CLOCK = 0.5


class Thinker:
    """Does one piece of work at a time. The process starts with the first, and ends with ours."""

    def __init__(self) -> None:
        self._worker, self._lock = Worker(), threading.Lock()

    async def __call__(self, work: Callable[[], T]) -> T:
        """For the levels. The work and its result must be able to be pickled."""

        def anywhere(worker: Worker) -> T:
            try:
                return worker.do(partial(unsupervised, work))
            except OSError:  # it was killed, and the move must still be made
                return work()

        return await self.with_worker(anywhere)

    async def with_worker(self, use: Callable[[Worker], T]) -> T:
        """If this is cancelled, work that has begun is still finished before the next."""

        def in_turn() -> T:
            with self._lock:
                trio.from_thread.check_cancelled()
                return use(self._worker)

        return await trio.to_thread.run_sync(in_turn, abandon_on_cancel=True)

    def close(self) -> None:
        self._worker.close()


class FileThinker:
    """A bot that is a file. Its moves are None once it has failed in a game, and must resign."""

    def __init__(self, file: BotFile, report: Callable[[str], None]) -> None:
        self._thinker, self._report = Thinker(), report
        self.close = self._thinker.close
        self._game, self._clock = Seated(file, CLASSIC, ""), float(CLOCK)
        self._lost: Seated | None = None
        self._stops = 0
        self._unreported: list[str] = []

    def begin(self, rules: Rules, rng: Random, partys_clock: float | None) -> None:
        """A new game. A party's clock never rules against its own bots, so ours runs out first."""
        self._game = Seated(self._game.file, rules, str(rng.getrandbits(256)))
        self._clock = min(CLOCK, _SHARE_OF_A_PARTYS_CLOCK * partys_clock if partys_clock else CLOCK)

    async def fleet(self) -> Fleet | None:
        return await self._move(self._game.fleet)

    async def call(self, shots: Sequence[Shot], count: int) -> list[Square] | None:
        return await self._move(partial(self._game.call, shots, count))

    async def _move(self, work: Callable[[Supervisor], T]) -> T | None:
        move = await self._thinker.with_worker(partial(self._try, self._game, work))
        while self._unreported:
            self._report(self._unreported.pop(0))
        return move

    def _try(self, game: Seated, work: Callable[[Supervisor], T], worker: Worker) -> T | None:
        """The fault is noted here, in the thread, since a turn's timer may have ended the wait."""
        if game == self._lost or self._stops == STOPS_ALLOWED:
            return None
        try:
            return worker.do(work, self._clock)
        except BotFailed as failed:
            fault = failed.fault
        except Died as death:
            fault = of_death(game.file, death, self._clock)
            self._stops += 1
        except OSError as error:
            fault = Fault(Kind.EXITED, game.file.typed, None, f"it cannot be started ({error})")
        self._lost = game
        rest = ", and every later one" * (self._stops == STOPS_ALLOWED)
        self._unreported.append(f"{fault}\nSo {name_of(game.file)} resigns this game{rest}.")
        return None
