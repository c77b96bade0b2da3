"""Whole fleets that fit the replies, found by a search that gives up in good time."""

from collections.abc import Iterator
from typing import NamedTuple

from battleship.inference.clues import Clues
from battleship.inference.geometry import Place


class OutOfSteps(Exception):
    """A search has used its budget. The caller falls back on a cheaper answer."""


class Budget:
    """The steps that a search may still take.

    A step is a place looked at, not a time, so that every machine plays alike.
    """

    def __init__(self, steps: int) -> None:
        self.steps = steps

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfSteps


class Reading(NamedTuple):
    """One way to read the replies: a whole fleet, as the squares that it covers."""

    sunk: int
    afloat: int


def readings(clues: Clues, budget: Budget, not_sunk: int = 0) -> Iterator[Reading]:
    """Each fleet that fits, once. With `not_sunk`, those whose doubtful wrecks avoid it."""
    search = _Search(clues, budget)
    wrecks = [[place for place in places if not place.mask & not_sunk] for places in clues.wrecks]
    wrecks.sort(key=len)
    for sunk in search.sink(wrecks, clues.settled):
        for afloat in search.explain(clues.hits & ~sunk, clues.geometry.claim(sunk), search.fleet):
            yield Reading(sunk, afloat)


class _Search:
    """Places the sunk ships, then a ship across each hit left over, then the rest."""

    def __init__(self, clues: Clues, budget: Budget) -> None:
        self._clues, self._budget = clues, budget
        self._through: dict[int, list[Place]] = {}
        self._in_open_water: dict[int, list[Place]] = {}
        self.fleet = tuple(length for length, count in clues.afloat.items() for _ in range(count))

    def sink(self, wrecks: list[list[Place]], sunk: int) -> Iterator[int]:
        if not wrecks:
            yield sunk
            return
        self._budget.spend(5 + len(wrecks[0]))
        for place in wrecks[0]:
            if not place.claim & sunk:
                yield from self.sink(wrecks[1:], sunk | place.mask)

    def explain(self, hits: int, claimed: int, left: tuple[int, ...]) -> Iterator[int]:
        self._budget.spend(10)
        if not hits:
            yield from self._hide(claimed, left, 0)
            return
        if hits.bit_count() > sum(left) - len(left):
            return
        index = hits.bit_length() - 1
        if index not in self._through:
            self._budget.spend(10 * sum(self._clues.afloat))
            self._through[index] = self._clues.afloat_through(index)
        self._budget.spend(len(self._through[index]))
        for mask, claim, length, _, _ in self._through[index]:
            if length in left and not mask & claimed:
                at = left.index(length)
                for rest in self.explain(hits & ~mask, claimed | claim, left[:at] + left[at + 1 :]):
                    yield mask | rest

    def _hide(self, claimed: int, left: tuple[int, ...], first: int) -> Iterator[int]:
        """Ships of one length take their places in order, so that no fleet comes up twice."""
        if not left:
            yield 0
            return
        length, others = left[0], left[1:]
        if length not in self._in_open_water:
            places = list(self._clues.geometry.within(self._clues.open_water, length))
            self._budget.spend(10 * len(places))
            self._in_open_water[length] = places
        places = self._in_open_water[length]
        self._budget.spend(5 + len(places) - first)
        for number in range(first, len(places)):
            place = places[number]
            if not place.mask & claimed:
                after = number + 1 if length in others else 0
                for rest in self._hide(claimed | place.claim, others, after):
                    yield place.mask | rest
