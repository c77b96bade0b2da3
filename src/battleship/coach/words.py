"""The coach's sentences, which are the same in a terminal and on a page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from battleship.figures import count, percent

if TYPE_CHECKING:  # a match words its hints without loading the odds
    from battleship.coach.exposure import PlacementReview
    from battleship.coach.review import Review, ShotReview
    from battleship.rules.square import Square


def of_hint(square: Square, chance: float, reason: str) -> str:
    return f"Hint: {square}, {percent(chance)} to hit. {reason}"


def of_shot(shot: ShotReview) -> str:
    """For beside a grid on which a diamond marks the best call."""
    best = f"The best call was {shot.best} (◆), at {percent(shot.best_chance)}."
    if shot.wasted:
        return f"{shot.square} could not have hit. {shot.wasted} {best}"
    if shot.best == shot.square:
        best = "No call was better."
    return f"{shot.square} had a chance of {percent(shot.chance)}. {best}"


def of_placement(placement: PlacementReview | None) -> str:
    return " ".join((placement.text, *placement.reasons)) if placement else ""


def of_shooting(who: str, judged: Review, hinted: Sequence[bool]) -> list[str]:
    """How much of one player's shooting was luck, and how much was choice."""
    if not judged.shots:
        return [f"{who} fired no shots."]
    return [
        f"{who} made {count(judged.hits, 'hit')} in {count(len(judged.shots), 'shot')}. "
        f"On average those calls would make {judged.expected_hits:.1f}.",
        f"Luck: {judged.luck:+.1f} hits, which is {judged.luck_in_words}.",
        f"Choice: {_choice(judged, hinted)}",
    ]


def _choice(judged: Review, hinted: Sequence[bool]) -> str:
    """A call that the computer chose, as a hint or when time ran out, earns the player nothing."""
    own = [shot for shot, hint in zip(judged.shots, hinted, strict=True) if not hint]
    if not own:
        return "the computer chose every call."
    sound, wasted = sum(s.sound for s in own), sum(s.wasted is not None for s in own)
    waste = f"; {wasted or 'none'} went where no ship could be."
    if taken := sum(hinted):
        others = f"Of the other {len(own)}, {sound} {'was' if sound == 1 else 'were'} sound"
        return f"the computer chose {taken} of the {len(hinted)} calls. {others}{waste}"
    return f"{percent(sound / len(own))} of the calls were sound{waste}"
