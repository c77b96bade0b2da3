"""Sharing a contest's games among processes, with the same results however many there are."""

import heapq
import os
import random
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

from battleship.bots.level import Level
from battleship.contest.child import Supervisor
from battleship.contest.entrants import BotFile
from battleship.contest.faults import Fault, of_death
from battleship.contest.fixtures import (
    BATCH_SECONDS,
    Fixture,
    Outcome,
    Schedule,
    Terms,
    follow,
    play_some,
)
from battleship.contest.results import Scorer
from battleship.contest.worker import Died, Worker

_LARGEST_BATCH = 500
_BATCHES_AHEAD = 4
"""How far each process may run ahead of the oldest game that has no result."""


class _Batch(NamedTuple):
    """Some games that a worker has been given."""

    worker: Worker
    numbers: list[int]
    fixtures: list[Fixture]
    began: float
    retired: int
    """How many bots had been retired by then."""


class Contest:
    """Games are played in any order, and scored in the order of the schedule.

    So a bot is retired at the same game on every run. Later games that were played before that was
    known are played again.
    """

    def __init__(self, terms: Terms, rounds: int, clock: float) -> None:
        self._terms, self._clock = terms, clock
        self.schedule, self.scorer = Schedule(terms, rounds), Scorer(terms)
        self._size = 1
        self._stops: dict[int, dict[int, Fault]] = {}
        """For a game that ended its process, the fault of each side that did it."""
        self._play_from(0)

    def _play_from(self, number: int) -> None:
        self._next = number
        self._put_back: list[int] = []
        self._unscored: dict[int, tuple[Fixture, Outcome]] = {}
        retired = set(self.scorer.retired)
        for game in [n for n in self._stops if retired.intersection(self.schedule[n].bots)]:
            del self._stops[game]

    def run(self, jobs: int | None) -> Generator[None]:
        """Yields several times a second. Closing it ends every process. Raises `OSError`."""
        if not all(isinstance(bot, Level | BotFile) for bot in self._terms.entrants):
            yield from self._run_here()
            return
        count = min(jobs or os.cpu_count() or 1, self.schedule.total)
        idle, ahead = [Worker() for _ in range(count)], count * _BATCHES_AHEAD * _LARGEST_BATCH
        running: dict[Future[list[Outcome]], _Batch] = {}
        with ThreadPoolExecutor(count) as threads, ExitStack() as workers:
            for worker in idle:
                workers.callback(worker.close)
            while self.scorer.played < self.schedule.total:
                while idle and (numbers := self._take(count, ahead)):
                    worker, fixtures = idle.pop(), list(map(self._fixture, numbers))
                    work = partial(play_some, self._terms, fixtures, set(self.scorer.first_faults))
                    batch = _Batch(worker, numbers, fixtures, monotonic(), len(self.scorer.retired))
                    running[threads.submit(worker.do, work, self._clock)] = batch
                yield
                for done in wait(running, BATCH_SECONDS, FIRST_COMPLETED).done:
                    idle.append((batch := running.pop(done)).worker)
                    if batch.retired == len(self.scorer.retired):
                        self._collect(batch, done)
                self._score()

    def _run_here(self) -> Generator[None]:
        """A function cannot be sent to another process."""
        supervisor = Supervisor()
        for number in range(self.schedule.total):
            fixture = self.schedule[number]
            (outcome,) = play_some(self._terms, [fixture], self.scorer.first_faults, supervisor)
            self.scorer.add(fixture, outcome, {})
            yield

    def _take(self, workers: int, ahead: int) -> list[int]:
        """Fewer towards the end, so that the workers finish together."""
        left = len(self._put_back) + self.schedule.total - self._next
        size = min(self._size, left // workers + 1)
        numbers: list[int] = []
        while self._put_back and len(numbers) < size:
            numbers.append(heapq.heappop(self._put_back))
            if numbers[-1] in self._stops:
                return numbers  # to be scored now, and not lost again in the next game that hangs
        end = min(self._next + size - len(numbers), self.schedule.total, self.scorer.played + ahead)
        numbers += range(self._next, end)
        self._next = max(self._next, end)
        return numbers

    def _fixture(self, number: int) -> Fixture:
        fixture = self.schedule[number]
        if not (self.scorer.retired or number in self._stops):
            return fixture
        retired = (side for side, bot in enumerate(fixture.bots) if bot in self.scorer.retired)
        return fixture._replace(out=(*retired, *self._stops.get(number, ())))

    def _collect(self, batch: _Batch, done: Future[list[Outcome]]) -> None:
        try:
            outcomes = done.result()
        except Died as death:
            if death.mark is None:
                raise
            # That game is played again without the culprit, since its opponent may not load either.
            index, side = divmod(death.mark, 2)
            culprit = self._terms.entrants[batch.fixtures[index].bots[side]]
            fault = of_death(culprit, death, self._clock)
            self._stops.setdefault(batch.numbers[index], {})[side] = fault
            outcomes = []
        else:
            pace = len(outcomes) / max(monotonic() - batch.began, 0.001)
            self._size = min(int(pace * BATCH_SECONDS) + 1, _LARGEST_BATCH)
        played = zip(batch.fixtures, outcomes, strict=False)
        self._unscored.update(zip(batch.numbers, played, strict=False))
        for number in batch.numbers[len(outcomes) :]:
            heapq.heappush(self._put_back, number)

    def _score(self) -> None:
        scorer, retired = self.scorer, len(self.scorer.retired)
        while (number := scorer.played) in self._unscored:
            scorer.add(*self._unscored.pop(number), self._stops.pop(number, {}))
            if len(scorer.retired) > retired:
                self._play_from(scorer.played)


def play_again(
    terms: Terms, fixture: Fixture, clock: float | None, hear: Callable[[Any], None]
) -> Outcome:
    """One game, with its news. With no clock it is played in this process. Raises `OSError`."""
    if clock is None:
        return follow(terms, fixture, Supervisor(hear))
    worker = Worker()
    try:
        return worker.do(partial(follow, terms, fixture), clock, hear)
    except Died as death:
        if death.mark is None:
            raise
        fault = of_death(terms.entrants[fixture.bots[death.mark]], death, clock)
        faults = (None, fault) if death.mark else (fault, None)
        return Outcome(1 - death.mark, (None, None), faults)
    finally:
        worker.close()


def new_seed() -> int:
    """Short enough to be read out to a class."""
    return random.SystemRandom().randrange(100_000, 1_000_000)
