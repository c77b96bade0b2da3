"""What a player might learn from one reviewed game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from battleship.coach.faults import Fault

if TYPE_CHECKING:  # the history quotes the advice without loading the odds
    from battleship.coach.review import Review

_MOST_LESSONS = 3
FEWEST_CALLS = 10
"""A game with fewer says too little of its player."""


class Lesson(NamedTuple):
    """One fault that a player made in a game, with what to do instead."""

    fault: Fault
    times: int
    shots: tuple[int, ...]
    """The calls that show it, counted from 1 among this player's own."""
    cost: float
    """How much those calls fell short, added up. A call that was worth nothing costs 1."""
    text: str
    advice: str


class _Teaching(NamedTuple):
    did: str
    advice: str
    least_cost: float = 0.0
    """A search has many nearly equal squares, so one or two weak choices are no habit."""
    lasts: bool = False
    """Whether a run of such calls is one occasion."""


TEACHINGS = {
    Fault.LEFT_WOUNDED: _Teaching(
        "left a wounded ship",
        "After a hit, try its four neighbours, and stay until the ship sinks.",
        lasts=True,
    ),
    Fault.DIAGONAL: _Teaching(
        "called a square diagonal to a hit",
        "Ships lie straight, so try a hit's four neighbours and never its diagonals.",
    ),
    Fault.OFF_THE_LINE: _Teaching(
        "called beside a line of hits",
        "Two hits in line suggest carrying on. After a miss at one end, try the other.",
    ),
    Fault.TWO_FOR_ONE: _Teaching(
        "left hits that belonged to ships side by side",
        "Neighbouring hits may be different ships. Try round any hit that no sinking accounts for.",
        lasts=True,
    ),
    Fault.TOO_CLOSE: _Teaching(
        "called a square that touches a ship",
        "Ships may not touch here, so skip the water round a sunk ship.",
    ),
    Fault.BUNCHED: _Teaching(
        "searched right next to an earlier call",
        "With no lead, spread the search like a chequerboard, as wide as the shortest ship afloat.",
        least_cost=1.0,
    ),
    Fault.SHORT_GAP: _Teaching(
        "called into a gap too short for any ship afloat",
        "Keep the lengths still afloat in view, and skip the gaps that none of them fits.",
    ),
    Fault.LITTLE_ROOM: _Teaching(
        "searched where the ships afloat had little room",
        "Keep the lengths still afloat in view, and search the widest open water first.",
        least_cost=1.0,
    ),
}

_TIMES = ("once", "twice", "three times", "four times", "five times", "six times")


def lessons(review: Review) -> list[Lesson]:
    """At most three, the costliest first. A well-played game has none."""
    return all_lessons(review)[:_MOST_LESSONS]


def all_lessons(review: Review) -> list[Lesson]:
    faults = [shot.fault for shot in review.shots]
    if Fault.LEFT_WOUNDED in faults:
        # A player who leaves plain hits too was not fooled by ships side by side.
        faults = [Fault.LEFT_WOUNDED if one is Fault.TWO_FOR_ONE else one for one in faults]
    found = []
    for fault, teaching in TEACHINGS.items():
        shots = tuple(number for number, one in enumerate(faults, 1) if one is fault)
        cost = sum(1 - review.shots[number - 1].worth for number in shots)
        if cost > teaching.least_cost:
            times = _occasions(review, shots) if teaching.lasts else len(shots)
            often = _TIMES[times - 1] if times <= len(_TIMES) else f"{times} times"
            when = f"{'at' if times == 1 else 'first at'} shot {shots[0]}"
            text = f"You {teaching.did} {often} ({when})."
            found.append(Lesson(fault, times, shots, cost, text, teaching.advice))
    return sorted(found, key=lambda lesson: -lesson.cost)


def headline(review: Review, hinted: Sequence[bool] = ()) -> str:
    """The sentence that stands above the lessons, or in their place."""
    if not review.shots:
        return "You fired no shots, so there is nothing to judge."
    found = lessons(review)
    if 2 * sum(hinted) > len(hinted) and not found:
        return "The computer chose most calls, so there is little of your own to judge."
    if len(review.shots) < FEWEST_CALLS and not found:
        return "You fired too few shots for any habit to show."
    if 2 * review.sound_calls < len(review.shots) and not found:
        return "No bad habit shows in this game, though most calls could have been likelier."
    return (
        "Well played: your calls show no bad habit.",
        "One lesson from this game:",
        "Two lessons from this game, the costlier first:",
        "Three lessons from this game, the costliest first:",
    )[len(found)]


def _occasions(review: Review, shots: Sequence[int]) -> int:
    """How many runs of consecutive turns hold these shots."""
    turns = {review.shots[number - 1].turn for number in shots}
    return sum(turn - 1 not in turns for turn in turns)
