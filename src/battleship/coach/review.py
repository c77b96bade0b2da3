"""What each of a player's shots was worth, given only what they knew when they called it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from battleship.bots.habits import PastGame, learn
from battleship.bots.hard import hard_rating
from battleship.bots.spacing import likelier_clues
from battleship.coach.faults import Fault, Position
from battleship.coach.reasons import why_not
from battleship.inference.clues import Clues
from battleship.inference.odds import chances
from battleship.rules.ruleset import Rules
from battleship.rules.shots import MISS, Reply, Shot, ShotGrid
from battleship.rules.square import Square

_SOUND = 0.75
_LUCK = ((3, "extraordinarily {}"), (2, "very {}"), (1, "{}"), (0, "about as usual"))
"""By standard deviations from the expected hits."""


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
    turn: int
    """Counted from 1 among this player's calls. The shots of a salvo share one."""
    worth: float
    """From 0 to 1: its share of the best chance, or of `hard`'s best score if that is more."""
    fault: Fault | None
    """The advice that it went against, if it was not sound and any covers it."""

    @property
    def sound(self) -> bool:
        """Nearly as good as the best. The likeliest square is only one good call of several."""
        return self.worth >= _SOUND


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
    def luck_in_words(self) -> str:
        """From "extraordinarily unlucky", through "about as usual", to "extraordinarily lucky"."""
        deviations = abs(self.luck) / self.usual_luck if self.usual_luck else 0
        words = next(words for least, words in _LUCK if deviations >= least)
        return words.format("lucky" if self.luck > 0 else "unlucky")

    @property
    def sound_calls(self) -> int:
        return sum(shot.sound for shot in self.shots)


def call_sizes(opens_call: Iterable[bool]) -> list[int]:
    """The size of each of a player's calls, given whether each of their shots began one."""
    sizes: list[int] = []
    for opens in opens_call:
        sizes.append(1 if opens else sizes.pop() + 1)
    return sizes


def review_shots(
    rules: Rules, shots: Sequence[Shot], turns: Sequence[int], past: Sequence[PastGame] = ()
) -> Iterator[ShotReview]:
    """Review one player's shots, a turn at a time. `turns` gives the size of each call.

    `past` holds the earlier fleets of the player under fire. A call that plays on their habits
    is sound too.
    """
    if sum(turns) < len(shots):
        raise ValueError(f"The turns hold {sum(turns)} shots, not {len(shots)}.")
    grid = ShotGrid(rules)
    start = 0
    for turn, size in enumerate(turns, 1):
        salvo, start = shots[start : start + size], start + size
        yield from _review_turn(grid, salvo, turn, past)
        for shot in salvo:
            grid.mark(*shot)


def _review_turn(
    grid: ShotGrid, salvo: Sequence[Shot], turn: int, past: Sequence[PastGame]
) -> Iterator[ShotReview]:
    """Set a salvo beside the best salvo: each weaker call is paired with a square passed over."""
    chance = chances(grid)
    called = [shot.square for shot in salvo]
    position = Position(grid, called)
    # Rounded, so that noise in the last digit does not fault a call that was as good as any.
    ranked = sorted(chance, key=lambda square: (-round(chance[square], 9), square not in called))
    ideal = ranked[: len(salvo)]
    passed_over = (square for square in ideal if square not in called)
    for index, (square, reply) in enumerate(salvo):
        best = square if square in ideal else next(passed_over)
        hopeless = not chance[square] and reply == MISS
        wasted = why_not(grid, Clues(grid), square) if hopeless else None
        worth = chance[square] / chance[best] if chance[best] else 1.0
        if chance[best] and position.searches_beside_its_own_call(square):
            # Each chance ignores the rest of the salvo, and these two look for the same ships.
            worth = 0.0
        if worth < 1:
            worth = max(worth, _rating(grid, past, square, called[:index]))
        fault = position.fault(square, best) if worth < _SOUND else None
        yield ShotReview(
            square, reply, chance[square], best, chance[best], wasted, turn, worth, fault
        )


def _rating(
    grid: ShotGrid, past: Sequence[PastGame], square: Square, earlier: Sequence[Square]
) -> float:
    weights = learn(grid.rules, past)
    clues = likelier_clues(grid, weights, past)
    board = clues.geometry
    return hard_rating(clues, weights, board.squares.index(square), board.mask(earlier))
