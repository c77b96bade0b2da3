"""Who plays whom next. Pure. Players are numbered from 0, in order of arrival."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable


class Meetings:
    """How often each two players have been paired, out of the `rounds` times that they are due."""

    def __init__(self, rounds: int) -> None:
        self.rounds = rounds
        self._met: defaultdict[int, Counter[int]] = defaultdict(Counter)

    def add(self, one: int, other: int) -> None:
        self._met[one][other] += 1
        self._met[other][one] += 1

    def count(self, one: int, other: int) -> int:
        return self._met[one].get(other, 0)

    def due(self, one: int, other: int) -> bool:
        return one != other and self.count(one, other) < self.rounds

    def left(self, player: int, present: Collection[int]) -> int:
        """The games that this player still has against those present."""
        played = sum(times for other, times in self._met[player].items() if other in present)
        return (len(present) - (player in present)) * self.rounds - played

    def all_left(self, present: Collection[int]) -> int:
        return sum(self.left(player, present) for player in present) // 2


def pair_up(free: Iterable[int], present: Collection[int], met: Meetings) -> list[tuple[int, int]]:
    """Games among the free players, the one who calls first named first. None due is left out.

    Those with most games left are served first. They decide when the party can end, so any time
    that they spend idle now is time that everyone else spends idle at the end.
    """
    waiting = sorted(free, key=lambda player: (-met.left(player, present), player))
    pairs: list[tuple[int, int]] = []
    unpaired: list[int] = []
    while waiting:
        player = waiting.pop(0)
        opponent = _choose(player, waiting, met)
        if opponent is None:
            unpaired.append(player)
        else:
            waiting.remove(opponent)
            pairs.append((player, opponent))
    _find_more(pairs, unpaired, met)
    return [in_order(one, other, met) for one, other in pairs]


def next_opponent(player: int, candidates: Iterable[int], met: Meetings) -> int | None:
    """The likeliest, given the others in the order in which they should be free."""
    return _choose(player, candidates, met)


def in_order(one: int, other: int, met: Meetings) -> tuple[int, int]:
    """First call goes by a chequerboard over the table of pairs, which turns over at each meeting.

    So over a round, each player's first and second calls differ by one at most.
    """
    low, high = sorted((one, other))
    return (low, high) if (low + high + met.count(low, high)) % 2 else (high, low)


def _choose(player: int, candidates: Iterable[int], met: Meetings) -> int | None:
    """The first of those whom the player has met least."""
    chosen, least = None, met.rounds
    for other in candidates:
        if other != player and (times := met.count(player, other)) < least:
            chosen, least = other, times
            if not times:
                break
    return chosen


def _find_more(pairs: list[tuple[int, int]], unpaired: list[int], met: Meetings) -> None:
    """Two who have met may each be due to play one of a pair. Then one game becomes two."""
    for index, (one, other) in enumerate(pairs.copy()):
        firsts = [player for player in unpaired if met.due(one, player)]
        seconds = [player for player in unpaired if met.due(other, player)]
        for first, second in ((a, b) for a in firsts[:2] for b in seconds[:2] if a != b):
            pairs[index] = one, first
            pairs.append((other, second))
            unpaired.remove(first)
            unpaired.remove(second)
            break
