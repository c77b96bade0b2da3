"""A review in sentences, for the screen and for plain text."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from battleship.bots.review import Review, ShotReview, review_shots
from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.shots import MISS
from battleship.ui.text import count, percent

_CHART_STEPS = 10


def by_side(judged: Iterable[tuple[Side, ShotReview]]) -> dict[Side, Review]:
    found = list(judged)
    return {side: Review(tuple(shot for by, shot in found if by is side)) for side in Side}


def judge_shots(view: View) -> Iterator[tuple[Side, ShotReview]]:
    """Every shot of a game, one side's and then the other's, each worked out when asked for."""

    def turns(side: Side) -> list[int]:
        sizes: list[int] = []
        for shot in view.shots:
            if shot.by is side:
                sizes.append(1 if shot.opens_call else sizes.pop() + 1)
        return sizes

    for side in Side:
        for judged in review_shots(view.rules, view.grids[side].shots, turns(side)):
            yield side, judged


def summary(view: View, side: Side, judged: Review) -> list[str]:
    """How much of one side's shooting was luck, and how much was choice."""
    who = "You" if side is Side.YOU else view.opponent
    if not judged.shots:
        return [f"{who} fired no shots."]
    wasted = sum(shot.wasted is not None for shot in judged.shots)
    return [
        f"{who} made {count(judged.hits, 'hit')} in {count(len(judged.shots), 'shot')}. "
        f"On average those calls would make {judged.expected_hits:.1f}.",
        f"Luck: {judged.luck:+.1f} hits, which is {judged.luck_in_words}.",
        f"Choice: {percent(judged.sound_calls / len(judged.shots))} of the calls were sound; "
        f"{wasted or 'none'} went where no ship could be.",
    ]


def as_text(view: View, judged: dict[Side, Review]) -> list[str]:
    """The whole review: our own shots one by one, then both players' totals and progress."""
    lines = [_judged(number, shot) for number, shot in enumerate(judged[Side.YOU].shots, 1)]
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
