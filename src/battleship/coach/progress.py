"""What a run of reviewed games shows: whether a player is changing, and in which faults."""

from __future__ import annotations

import math
from collections.abc import Container, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from battleship.coach.faults import Fault
from battleship.coach.lessons import all_lessons
from battleship.rules.square import Square

if TYPE_CHECKING:  # a history that is already judged need not load the odds
    from battleship.coach.review import Review

MOST_GAMES, FEWEST_GAMES, RECENT_GAMES = 20, 6, 5

# A player may look after every game, and each look tries every place for a change and every fault.
# So these are far stricter than one test would need. `tests/benchmarks/progress.py` measures them.
_CLEAR_CHANGE = 12.0
_CLEARLY_GONE = 0.001


class Judged(NamedTuple):
    """A player's own calls in one game. Those that a hint suggested are left out."""

    calls: int
    sound: int
    faults: dict[Fault, int]
    """For each fault that was worth a lesson, how many calls showed it."""

    @classmethod
    def of(cls, review: Review, hinted: Container[Square] = ()) -> Judged:
        own = replace(review, shots=tuple(s for s in review.shots if s.square not in hinted))
        faults = {lesson.fault: len(lesson.shots) for lesson in all_lessons(own)}
        return cls(len(own.shots), own.sound_calls, faults)


class Habit(NamedTuple):
    """A fault, and in how many games it showed out of how many."""

    fault: Fault
    games: int
    out_of: int


class Trend(NamedTuple):
    """One player's latest games under one set of rules, oldest first."""

    games: Sequence[Judged]

    @property
    def change(self) -> int | None:
        """How many games came before a change in soundness, if luck cannot explain one."""
        # On this scale a share's variance from luck alone is the same at 50% as at 95%.
        scores = [2 * math.asin(math.sqrt(game.sound / game.calls)) for game in self.games]
        freedom, side = len(scores) - 2, FEWEST_GAMES // 2

        def evidence(split: int) -> float:
            """Student's t, squared and brought to the scale of a normal deviate."""
            within = _squares(scores[:split]) + _squares(scores[split:])
            luck = freedom * fmean(1 / game.calls for game in self.games)
            return freedom * math.log1p((_squares(scores) - within) / max(within, luck))

        best = max(range(side, len(scores) - side + 1), key=evidence, default=None)
        return best if best and evidence(best) >= _CLEAR_CHANGE else None

    @property
    def recurring(self) -> Habit | None:
        """Of the faults in most of the recent games, the one that took the most calls."""
        recent = self.games[-RECENT_GAMES:]
        habits = (Habit(f, sum(f in game.faults for game in recent), len(recent)) for f in Fault)
        return max(
            (habit for habit in habits if habit.games > max(1, len(recent) / 2)),
            key=lambda habit: sum(game.faults.get(habit.fault, 0) for game in recent),
            default=None,
        )

    @property
    def gone(self) -> Habit | None:
        """A fault that stopped, and how often it showed up to the last game that had it."""

        def by_luck(habit: Habit) -> float:
            """The chance that its games would all be so early, were they in any order."""
            return math.comb(habit.out_of, habit.games) / math.comb(len(self.games), habit.games)

        habits = []
        for fault in Fault:
            if places := [n for n, game in enumerate(self.games, 1) if fault in game.faults]:
                habits.append(Habit(fault, len(places), places[-1]))
        return min((h for h in habits if by_luck(h) <= _CLEARLY_GONE), key=by_luck, default=None)


def share(games: Sequence[Judged]) -> float:
    """Of the calls that were sound. Each game counts the same, however long it was."""
    return fmean(game.sound / game.calls for game in games)


def _squares(scores: Sequence[float]) -> float:
    mean = fmean(scores)
    return sum((score - mean) ** 2 for score in scores)
