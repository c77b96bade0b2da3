"""Best-of-N: where a series stands. It is a reading of the logs, and makes no move illegal."""

from collections import Counter
from typing import NamedTuple

from battleship.protocol.game import Game
from battleship.protocol.messages import SeriesStart
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import Role


class SeriesScore(NamedTuple):
    """A series, and each role's wins in it. A game with no winner counts for nobody."""

    start: SeriesStart
    wins: Counter[Role | None]

    @property
    def winner(self) -> Role | None:
        return next((role for role in Role if self.wins[role] > self.start.best_of // 2), None)


def before(referee: Referee, game: Game) -> SeriesScore | None:
    """None if the game is in no series, or claims one that cannot be."""
    start = game.series
    if start is None or start.since > game.number or start.best_of % 2 == 0:
        return None
    score = SeriesScore(start, referee.wins(game.number - 1) - referee.wins(start.since - 1))
    return None if score.winner else score


def after(referee: Referee, game: Game) -> SeriesScore | None:
    score, result = before(referee, game), referee.result(game)
    if score and result:
        score.wins[result.winner] += 1
    return score


def undecided(referee: Referee) -> SeriesStart | None:
    """The series that the next game would belong to."""
    score = after(referee, referee.game) if referee.game else None
    return score.start if score and not score.winner else None


def once_revealed(referee: Referee, game: Game) -> SeriesScore | None:
    """The score after a true reveal by this game's winner, if that is still to come."""
    score, result = after(referee, game), referee.result(game)
    if not (score and result) or result.lies:
        return None
    due = set(result.withheld) - ({game.sunk} if game.sunk else game.resigned)
    score.wins.update(due)
    return score if due else None


def is_played_out(referee: Referee) -> bool:
    """Whether nothing is left to play, or will be once a true reveal has decided the series."""
    game = referee.game
    if game is None or not game.over:
        return False
    score = once_revealed(referee, game) or after(referee, game)
    return score is None or score.winner is not None
