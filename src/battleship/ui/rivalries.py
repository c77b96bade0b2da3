"""What past games add up to: the score against each opponent, and each game in a few words."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from itertools import takewhile
from typing import NamedTuple

from battleship.store.summary import GameSummary, MatchSummary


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
    shown_key: str = ""
    """The fingerprint, only if it is needed to tell two opponents of one name apart."""

    @property
    def streak_in_words(self) -> str:
        return f"{'won' if self.streak > 0 else 'lost'} {abs(self.streak)}" if self.streak else "-"

    @property
    def mean_in_words(self) -> str:
        return "-" if self.mean_shots is None else f"{self.mean_shots:.1f}"


def by_opponent(matches: list[MatchSummary]) -> dict[tuple[str, str], Rivalry]:
    """The most recent opponent last."""
    against: defaultdict[tuple[str, str], list[MatchSummary]] = defaultdict(list)
    for match in matches:
        who = opponent_of(match)
        against[who] = against.pop(who, [])
        against[who].append(match)
    rivalries = {who: _rivalry(played) for who, played in against.items()}
    names = Counter(rivalry.opponent.casefold() for rivalry in rivalries.values())
    return {
        who: one._replace(shown_key=one.fingerprint * (names[one.opponent.casefold()] > 1))
        for who, one in rivalries.items()
    }


def _rivalry(matches: list[MatchSummary]) -> Rivalry:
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


def is_given_up(match: MatchSummary, game: GameSummary) -> bool:
    return match.given_up and game.result == "unfinished"


def result_of(match: MatchSummary, game: GameSummary) -> str:
    if is_given_up(match, game):
        return "given up"
    is_open = game == match.games[-1] and not (match.given_up or match.party_game)
    if is_open and (game.result, game.verdict) == ("no winner", "unverified"):
        return "no winner yet"
    forfeit = game.reason == "forfeit" and game.result != "no winner"
    return game.result + " by forfeit" * forfeit


def doubt_of(game: GameSummary) -> str:
    """Its verdict, unless that is the usual one for its result."""
    usual = game.verdict in ("verified", "unfinished") or game.reason == "forfeit"
    return "" if usual else game.verdict


def occasion_of(match: MatchSummary, game: GameSummary) -> str:
    """The rules and, for a party's game, its place among ours there."""
    return f"party game {match.party_game}, {game.rules}" if match.party_game else game.rules


def date_of(match: MatchSummary) -> datetime:
    began = datetime.fromtimestamp(match.began, UTC)
    try:
        return began.astimezone()
    except OSError:  # Windows has no local time before 1970, and a clock that was reset is near it
        return began


def opponent_of(match: MatchSummary) -> tuple[str, str]:
    """Only players who share our key are told apart by name."""
    return match.opponent_key, match.opponent if match.shared_key else ""
