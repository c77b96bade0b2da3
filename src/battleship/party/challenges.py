"""The challenges that stand at a party, and the limit that keeps anyone from pestering. Pure."""

from collections import defaultdict, deque
from typing import NamedTuple

from battleship.protocol import limits
from battleship.rules.ruleset import Rules


class OpenChallenge(NamedTuple):
    """A challenge that is yet to be answered. Players are given by number."""

    number: int
    challenger: int
    challenged: int
    rules: Rules
    best_of: int

    def other(self, player: int) -> int:
        return self.challenged if player == self.challenger else self.challenger


class Challenges:
    """Each player is in one challenge at most, whether they made it or must answer it."""

    def __init__(self) -> None:
        self._of: dict[int, OpenChallenge] = {}
        self._made = 0
        self._unaccepted = defaultdict[tuple[int, int], deque[float]](
            lambda: deque(maxlen=limits.CHALLENGES_UNACCEPTED)
        )

    def of(self, player: int) -> OpenChallenge | None:
        return self._of.get(player)

    def pesters(self, challenger: int, challenged: int, now: float) -> bool:
        """Whether they have lately made all the challenges to that player that they may."""
        times = self._unaccepted.get((challenger, challenged), ())
        recent = [time for time in times if time > now - limits.CHALLENGE_MEMORY_SECONDS]
        return len(recent) >= limits.CHALLENGES_UNACCEPTED

    def add(
        self, challenger: int, challenged: int, rules: Rules, best_of: int, now: float
    ) -> OpenChallenge:
        self._made += 1
        self._unaccepted[challenger, challenged].append(now)
        made = OpenChallenge(self._made, challenger, challenged, rules, best_of)
        self._of[challenger] = self._of[challenged] = made
        return made

    def remove(self, challenge: OpenChallenge, *, accepted: bool = False) -> None:
        one, other = challenge.challenger, challenge.challenged
        del self._of[one], self._of[other]
        if accepted:
            self._unaccepted.pop((one, other), None)
            self._unaccepted.pop((other, one), None)
