"""Whether squares given a 30% chance are hit 30% of the time, and so on for each tenth."""

import math
from dataclasses import dataclass

from battleship.bots.level import Level
from battleship.bots.shooting import choose_calls
from battleship.inference.odds import chances
from battleship.rules.placement import random_fleet
from tests.benchmarks.bots_strength import shots_to_sink

# Positions within a game are much alike, so time is better spent on more games.
_POSITIONS_JUDGED = 0.1


@dataclass
class Tenth:
    squares: int = 0
    given: float = 0.0
    hits: int = 0
    squared_errors: float = 0.0
    """Summed by game, since squares on one grid are not independent."""

    @property
    def gap(self):
        return (self.hits - self.given) / self.squares

    @property
    def standard_error(self):
        return math.sqrt(self.squared_errors) / self.squares


def calibrate(rules, rngs):
    """One game for each generator. The positions come from all three levels of play."""
    tenths = [Tenth() for _ in range(10)]
    for rng in rngs:
        level, fleet = rng.choice(list(Level)), random_fleet(rules, rng)
        covered = {square for ship in fleet for square in ship.squares}
        errors = [0.0] * 10

        def call(grid, rng=rng, level=level, covered=covered, errors=errors):
            if rng.random() < _POSITIONS_JUDGED:
                for square, chance in chances(grid).items():
                    index, hit = min(int(chance * 10), 9), square in covered
                    tenths[index].squares += 1
                    tenths[index].given += chance
                    tenths[index].hits += hit
                    errors[index] += hit - chance
            return choose_calls(level, grid, 1, rng)[0]

        shots_to_sink(fleet, call, rules)
        for tenth, error in zip(tenths, errors, strict=True):
            tenth.squared_errors += error**2
    return tenths
