"""A file's moves in a real match. Each is one piece of work for a `Worker`."""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from battleship.contest.bot import Bot
from battleship.contest.child import Supervisor
from battleship.contest.entrants import BotFile
from battleship.rules.fleet import Fleet
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import Rules
from battleship.rules.shots import Shot
from battleship.rules.square import Square


class Seated(NamedTuple):
    """A file in one game. The seed tells that game from any other."""

    file: BotFile
    rules: Rules
    seed: str

    def fleet(self, supervisor: Supervisor) -> Fleet:
        supervisor.start_move(0)
        fleet = _bot(self).fleet()
        supervisor.stop_clock()
        return fleet or random_fleet(self.rules, random.SystemRandom())

    def call(self, shots: Sequence[Shot], count: int, supervisor: Supervisor) -> list[Square]:
        """It is told every shot, since the game may be resumed, or a timer may have called."""
        supervisor.start_move(0)
        bot = _bot(self)
        bot.take_up(shots)
        return bot.call(count)


@lru_cache(maxsize=1)
def _bot(seated: Seated) -> Bot:
    """The file is run once for each game."""
    return Bot(*seated, traced=True)
