"""The order of the players, from the results so far. Pure."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from fractions import Fraction
from itertools import groupby

from battleship.protocol.outcome import Reason


class Tally:
    """The results added up, so that the standings cost no more as a party goes on."""

    def __init__(self) -> None:
        self.games = 0
        self.won, self.lost, self.cheated = Counter[int](), Counter[int](), Counter[int]()
        self.sinkings, self.shots = Counter[int](), Counter[int]()
        self._beaten: dict[int, Counter[int]] = {}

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
        self.cheated.update(cheats)
        if winner is not None:
            self.won[winner] += 1
            self._beaten.setdefault(winner, Counter()).update(losers)
            if reason is Reason.SUNK:
                self.sinkings[winner] += 1
                self.shots[winner] += shots

    def wins_over(self, player: int, others: Container[int]) -> int:
        return sum(n for other, n in self._beaten.get(player, Counter()).items() if other in others)


def ranked(players: Sequence[int], tally: Tally) -> list[tuple[int, int]]:
    """Each player with their place: by wins, then wins over those level, then fewest shots to win.

    Players whom nothing separates share a place, and keep their order.
    """
    order: list[tuple[int, int]] = []
    by_wins = sorted(players, key=lambda player: -tally.won[player])
    for _, group in groupby(by_wins, key=lambda player: tally.won[player]):
        level = dict.fromkeys(group)
        keys = {p: (-tally.wins_over(p, level), _mean_shots(p, tally)) for p in level}
        for _, tied in groupby(sorted(level, key=keys.__getitem__), key=keys.__getitem__):
            place = len(order) + 1
            order += [(player, place) for player in tied]
    return order


def _mean_shots(player: int, tally: Tally) -> Fraction | float:
    sinkings = tally.sinkings[player]
    return Fraction(tally.shots[player], sinkings) if sinkings else float("inf")
