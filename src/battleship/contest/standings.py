"""The order of the players, from the results so far. Pure."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from battleship.protocol.outcome import Reason


@dataclass(slots=True)
class Wins:
    """Some of one player's wins."""

    games: int = 0
    sinkings: int = 0
    shots: int = 0
    """Fired in the games that were won by sinking the fleet."""


class Tally:
    """The results added up, so that the standings cost no more as a party goes on."""

    def __init__(self) -> None:
        self.games = 0
        self.wins = defaultdict[int, Wins](Wins)
        self.lost, self.forfeited, self.cheated = Counter[int](), Counter[int](), Counter[int]()
        self._over = defaultdict[int, dict[int, Wins]](dict)
        """For each player, their wins over each other."""

    def add(
        self,
        players: Iterable[int],
        winner: int | None,
        reason: Reason,
        shots: int = 0,
        cheats: Iterable[int] = (),
    ) -> None:
        """One game, with its players by number. If it has no winner, both have lost."""
        losers = [player for player in players if player != winner]
        self.games += 1
        self.lost.update(losers)
        self.forfeited.update(losers * (reason is Reason.FORFEIT))
        self.cheated.update(cheats)
        if winner is not None:
            for wins in self.wins[winner], self._over[winner].setdefault(losers[0], Wins()):
                wins.games += 1
                if reason is Reason.SUNK:
                    wins.sinkings += 1
                    wins.shots += shots

    def results(self, player: int) -> int:
        return self.wins[player].games + self.lost[player]

    def played(self, player: int) -> int:
        """A game that they forfeited is not one that they played."""
        return self.results(player) - self.forfeited[player]

    def wins_over(self, player: int, others: Collection[int]) -> Wins:
        over = self._over[player]
        some = [
            over[other] for other in min(over, others, key=len) if other in over and other in others
        ]
        return Wins(*(sum(getattr(w, part) for w in some) for part in Wins.__slots__))

    def counted(self, player: int, leavers: Collection[int]) -> Wins:
        """The wins that decide the order."""
        wins = self.wins[player]
        if not leavers:
            return wins
        aside = self.wins_over(player, leavers)
        return Wins(*(getattr(wins, part) - getattr(aside, part) for part in Wins.__slots__))


def early_leavers(absent: Iterable[int], games_each: int, tally: Tally) -> set[int]:
    """Those who have left before half of their games, as in chess."""
    return {player for player in absent if 2 * tally.played(player) < games_each}


def ranked(
    players: Sequence[int], tally: Tally, leavers: Collection[int] = ()
) -> list[tuple[int, int]]:
    """Each player with their place: by wins, then wins over those level, then fewest shots to win.

    Games against `leavers` do not count, and they come last. Players whom nothing separates share
    a place, and keep their order.
    """
    counted: dict[int, tuple[tuple[bool, int], Fraction | float]] = {}
    for player in players:
        wins = tally.counted(player, leavers)
        mean = Fraction(wins.shots, wins.sinkings) if wins.sinkings else float("inf")
        counted[player] = (player in leavers, -wins.games), mean
    order: list[tuple[int, int]] = []
    by_wins = sorted(players, key=lambda player: counted[player][0])
    for _, group in groupby(by_wins, key=lambda player: counted[player][0]):
        level = dict.fromkeys(group)
        keys = {p: (-tally.wins_over(p, level).games, counted[p][1]) for p in level}
        for _, tied in groupby(sorted(level, key=keys.__getitem__), key=keys.__getitem__):
            place = len(order) + 1
            order += [(player, place) for player in tied]
    return order
