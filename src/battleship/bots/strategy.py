"""The computer's levels, in the form of a bot's two functions."""

from dataclasses import dataclass
from random import Random

from battleship.bots.level import Level
from battleship.bots.placing import choose_fleet
from battleship.bots.shooting import choose_calls
from battleship.bots.view import View, grid_of
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import Rules
from battleship.rules.square import Square


@dataclass(frozen=True, slots=True)
class Strategy:
    """A level as a `shoot` function, with its `place`. It remembers nothing of earlier games."""

    level: Level

    def __call__(self, view: View) -> Square:
        return choose_calls(self.level, grid_of(view), 1, view.random, picked=view.picked)[0]

    def place(self, rules: Rules, random: Random) -> Fleet:
        return choose_fleet(self.level, rules, random)


easy = Strategy(Level.EASY)
normal = Strategy(Level.NORMAL)
hard = Strategy(Level.HARD)
