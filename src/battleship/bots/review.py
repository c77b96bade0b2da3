"""What each of a player's shots was worth, given only what they knew when they called it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from battleship.bots.clues import Clues
from battleship.bots.hints import chances
from battleship.bots.reasons import why_not
from battleship.rules.ruleset import Rules
from battleship.rules.shots import MISS, Reply, Shot, ShotGrid
from battleship.rules.square import Square


@dataclass(frozen=True, slots=True)
class ShotReview:
    """One shot, set beside the likeliest square at the time."""

    square: Square
    reply: Reply
    chance: float
    best: Square
    """The likeliest square then. It is the square called, if none was likelier."""
    best_chance: float
    wasted: str | None
    """Why the shot could not have hit anything, if it could not."""


@dataclass(frozen=True, slots=True)
class Review:
    """One player's shots in one game, each judged on what was known before it."""

    shots: tuple[ShotReview, ...]

    @property
    def hits(self) -> int:
        return sum(shot.reply != MISS for shot in self.shots)

    @property
    def expected_hits(self) -> float:
        """What these calls were worth, whatever came of them."""
        return sum(shot.chance for shot in self.shots)

    @property
    def luck(self) -> float:
        return self.hits - self.expected_hits

    @property
    def usual_luck(self) -> float:
        """The standard deviation of `luck`: about two games in three fall within it."""
        return math.sqrt(sum(shot.chance * (1 - shot.chance) for shot in self.shots))

    @property
    def best_hits(self) -> float:
        """What the likeliest square was worth, added up over the same positions."""
        return sum(shot.best_chance for shot in self.shots)

    @property
    def given_up(self) -> float:
        """The part that was choice. A square passed over on many turns counts on each."""
        return self.best_hits - self.expected_hits


def review(rules: Rules, shots: Sequence[Shot], turns: Sequence[int] | None = None) -> Review:
    """Review one player's shots. `turns` gives the size of each call, if any was a salvo."""
    return Review(tuple(review_shots(rules, shots, [1] * len(shots) if turns is None else turns)))


def review_shots(rules: Rules, shots: Sequence[Shot], turns: Sequence[int]) -> Iterator[ShotReview]:
    """As `review`, a turn at a time, for a caller that shows progress or may stop early."""
    if sum(turns) < len(shots):
        raise ValueError(f"The turns hold {sum(turns)} shots, not {len(shots)}.")
    grid = ShotGrid(rules)
    start = 0
    for size in turns:
        salvo, start = shots[start : start + size], start + size
        yield from _review_turn(grid, salvo)
        for shot in salvo:
            grid.mark(*shot)


def _review_turn(grid: ShotGrid, salvo: Sequence[Shot]) -> list[ShotReview]:
    """Set a salvo beside the best salvo: each weaker call is paired with a square passed over."""
    chance = chances(grid)
    called = {shot.square for shot in salvo}
    # Rounded, so that noise in the last digit does not fault a call that was as good as any.
    ranked = sorted(chance, key=lambda square: (-round(chance[square], 9), square not in called))
    ideal = ranked[: len(salvo)]
    passed_over = (square for square in ideal if square not in called)
    reviews = []
    for square, reply in salvo:
        best = square if square in ideal else next(passed_over)
        hopeless = not chance[square] and reply == MISS
        wasted = why_not(grid, Clues(grid), square) if hopeless else None
        reviews.append(ShotReview(square, reply, chance[square], best, chance[best], wasted))
    return reviews
