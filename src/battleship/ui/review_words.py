"""A review in sentences, for the screen and for plain text."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from battleship.bots.habits import PastGame
from battleship.coach import words
from battleship.coach.exposure import PlacementReview, review_revealed
from battleship.coach.learnt import learnt_habits
from battleship.coach.lessons import Lesson, headline, lessons
from battleship.coach.review import Review, ShotReview, call_sizes, review_shots
from battleship.player.events import Side
from battleship.player.memory import Recollection, recall
from battleship.player.view import View
from battleship.rules.shots import MISS
from battleship.store.home import Home
from battleship.ui.words import percent

_CHART_STEPS = 10


class Study(NamedTuple):
    """All that a review has to say of one game. The teaching is for `Side.YOU`."""

    reviews: dict[Side, Review]
    headline: str
    lessons: list[Lesson]
    placement: PlacementReview | None
    """None unless our fleet is known, and was legal."""
    learnt: list[str]
    """The habits that `hard` has seen in our fleets."""

    @property
    def of_placement(self) -> str:
        return words.of_placement(self.placement)

    @property
    def of_habits(self) -> str:
        lead = "The hard computer has learnt this of you:"
        return " ".join((lead, *self.learnt)) if self.learnt else ""


def studying(view: View, home: Home | None) -> Iterator[Study | None]:
    """Slow work in steps: None for each shot that is judged, and at last the study.

    `home` is the state folder, if the player whose view it is owns it.
    """
    record = view.result.record if view.result else None
    known = recall(home, record, view.game) if home else Recollection()
    judged: dict[Side, list[ShotReview]] = {side: [] for side in Side}
    for side, shot in judge_shots(view, known.then):
        judged[side].append(shot)
        yield None
    reviews = {side: Review(tuple(shots)) for side, shots in judged.items()}
    ours, learnt = reviews[Side.YOU], learnt_habits(view.rules, known.now)
    placement = review_revealed(view.rules, tuple(filter(None, view.ships)))
    yield Study(reviews, headline(ours, hinted(view, Side.YOU)), lessons(ours), placement, learnt)


def judge_shots(view: View, past: Sequence[PastGame]) -> Iterator[tuple[Side, ShotReview]]:
    """Every shot of a game, one side's and then the other's. The opponent knew our `past`."""
    for side in Side:
        known = past if side is Side.OPPONENT else ()
        turns = call_sizes(shot.opens_call for shot in view.shots if shot.by is side)
        for judged in review_shots(view.rules, view.grids[side].shots, turns, known):
            yield side, judged


def hinted(view: View, side: Side) -> list[bool]:
    """For each of that side's shots, whether it is known to have been the computer's choice."""
    return [shot.hinted for shot in view.shots if shot.by is side]


def summary(view: View, side: Side, judged: Review) -> list[str]:
    """How much of one side's shooting was luck, and how much was choice."""
    who = "You" if side is Side.YOU else view.opponent
    return words.of_shooting(who, judged, hinted(view, side))


def as_text(view: View, study: Study) -> list[str]:
    """The whole review: what to learn, our own shots, then both players' totals and progress."""
    judged = study.reviews
    lines = [study.headline, *(f"{lesson.text} {lesson.advice}" for lesson in study.lessons)]
    lines += [*filter(None, (study.of_placement, study.of_habits)), ""]
    ours = zip(judged[Side.YOU].shots, hinted(view, Side.YOU), strict=True)
    for number, (shot, hint) in enumerate(ours, 1):
        lines.append(_judged(number, shot) + " The computer chose it." * hint)
    for side in Side:
        lines += ["", *summary(view, side, judged[side])]
    return [*lines, "", *_progress(view, judged)]


def _judged(number: int, shot: ShotReview) -> str:
    line = f"{number}. {shot.square}, {percent(shot.chance)}: {shot.reply}."
    if shot.best == shot.square:
        return f"{line} None was likelier."
    return f"{line} Best was {shot.best}, {percent(shot.best_chance)}. {shot.wasted or ''}".rstrip()


def _progress(view: View, judged: dict[Side, Review]) -> list[str]:
    hits = {s: [0, *accumulate(shot.reply != MISS for shot in judged[s].shots)] for s in Side}
    most, total = max(map(len, hits.values())) - 1, sum(view.rules.ships)
    step, width = max(1, -(-most // _CHART_STEPS)), min(total, 25)
    lines = [f"Hits out of {total}: you on the left, {view.opponent} on the right."]
    for shots in range(step, most + step, step):
        counts = [hits[side][min(shots, len(hits[side]) - 1)] for side in Side]
        bars = [f"{n:3} {'#' * min(width, round(n / total * width)):{width}}" for n in counts]
        lines.append(f"after {min(shots, most):3}: {' '.join(bars)}".rstrip())
    return lines
