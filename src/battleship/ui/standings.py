"""What past games add up to: the score against each opponent, and whether we are improving."""

import math
from collections import defaultdict
from datetime import UTC, datetime
from itertools import takewhile
from statistics import fmean, variance
from typing import NamedTuple

from battleship.store.summary import GameSummary, MatchSummary

FEWEST_WINS = 4
_MOST_WINS = 20
_CLEAR = 2
"""Standard errors. One game's shots vary by about nine, so a smaller change is only luck."""


class Rivalry(NamedTuple):
    """Our record against one opponent."""

    opponent: str
    fingerprint: str
    won: int
    lost: int
    streak: int
    """Wins in a row or, if negative, losses."""
    mean_shots: float | None
    """Over the games that we won by sinking the fleet."""

    @property
    def streak_in_words(self) -> str:
        return f"{'won' if self.streak > 0 else 'lost'} {abs(self.streak)}" if self.streak else "-"

    @property
    def mean_in_words(self) -> str:
        return "-" if self.mean_shots is None else f"{self.mean_shots:.1f}"


def standings(matches: list[MatchSummary]) -> dict[tuple[str, str], Rivalry]:
    """The most recent opponent last."""
    against: defaultdict[tuple[str, str], list[MatchSummary]] = defaultdict(list)
    for match in matches:
        who = opponent_of(match)
        against[who] = against.pop(who, [])
        against[who].append(match)
    return {who: _standing(played) for who, played in against.items()}


def _standing(matches: list[MatchSummary]) -> Rivalry:
    decided = [game for match in matches for game in match.games if game.result in ("won", "lost")]
    won = [game for game in decided if game.result == "won"]
    run = len(list(takewhile(lambda game: game.result == decided[-1].result, reversed(decided))))
    shots = [game.shots for game in won if game.reason == "sunk"]
    return Rivalry(
        matches[-1].opponent,
        matches[-1].opponent_key,
        won=len(won),
        lost=len(decided) - len(won),
        streak=run if decided and decided[-1].result == "won" else -run,
        mean_shots=round(sum(shots) / len(shots), 2) if shots else None,
    )


def result_of(game: GameSummary) -> str:
    forfeit = game.reason == "forfeit" and game.result != "no winner"
    return game.result + " by forfeit" * forfeit


def occasion_of(match: MatchSummary, game: GameSummary) -> str:
    """The rules and, for a party's game, its place among ours there."""
    return f"party game {match.party_game}, {game.rules}" if match.party_game else game.rules


def date_of(match: MatchSummary) -> datetime:
    began = datetime.fromtimestamp(match.began, UTC)
    try:
        return began.astimezone()
    except OSError:  # Windows has no local time before 1970, and a clock that was reset is near it
        return began


class Trend(NamedTuple):
    """The shots that our latest wins took, against one opponent and under one set of rules.

    A lost game stops before its count is known. And only quick games are won against a strong
    opponent, so wins against different ones cannot be compared either.
    """

    opponent: str
    rules: str
    shots: tuple[int, ...]
    """Oldest first."""

    @property
    def title(self) -> str:
        return f"Shots to win against {self.opponent}, {self.rules}"

    @property
    def can_be_judged(self) -> bool:
        return len(self.shots) >= FEWEST_WINS

    @property
    def verdict(self) -> str:
        """The later half of the wins, set beside the earlier."""
        if not self.can_be_judged:
            more = FEWEST_WINS - len(self.shots)
            return f"Win {more} more like this to see whether you are improving."
        half = len(self.shots) // 2
        earlier, later = self.shots[:-half], self.shots[-half:]
        gain = fmean(earlier) - fmean(later)
        error = math.sqrt(variance(earlier) / len(earlier) + variance(later) / half)
        if abs(gain) <= _CLEAR * error:
            verdict = "No clear change"
        else:
            verdict = "You are improving" if gain > 0 else "You have slipped"
        return (
            f"{verdict}: {fmean(later):.1f} shots in the last {half} wins, "
            f"{fmean(earlier):.1f} in the {len(earlier)} before."
        )


def kind_of_game(match: MatchSummary, game: GameSummary) -> tuple[str, ...]:
    """Games of one kind can be compared."""
    return *opponent_of(match), game.rules


def trends(matches: list[MatchSummary]) -> dict[tuple[str, ...], Trend]:
    """For each kind of game. The one that was played last comes last."""
    found: dict[tuple[str, ...], Trend] = {}
    for match in matches:
        for game in match.games:
            kind = kind_of_game(match, game)
            shots = found.pop(kind).shots if kind in found else ()
            if (game.result, game.reason) == ("won", "sunk"):
                shots = (*shots, game.shots)[-_MOST_WINS:]
            found[kind] = Trend(match.opponent, game.rules, shots)
    return found


def opponent_of(match: MatchSummary) -> tuple[str, str]:
    """Only players who share our key are told apart by name."""
    return match.opponent_key, match.opponent if match.shared_key else ""
