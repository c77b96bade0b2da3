"""How long a move, a hint and the sunk marks take, on easy grids and on awkward ones."""

from collections import defaultdict
from time import process_time

from battleship.bots.habits import PastGame
from battleship.bots.level import Level
from battleship.bots.shooting import choose_calls
from battleship.coach.hints import hint
from battleship.inference.sunk import sunk_squares
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules, Turns
from battleship.rules.shots import ShotGrid
from battleship.rules.turns import Target

_TWENTY = CLASSIC.ships * 4
CASES = {
    "classic": CLASSIC,
    "russian": PRESETS["russian"],
    "hasbro": PRESETS["hasbro"],
    "26 by 26, four classic fleets": Rules(26, _TWENTY),
    "the same, salvo": Rules(26, _TWENTY, turns=Turns.SALVO),
    "26 by 26, lengths 1 to 20": Rules(26, tuple(range(1, 21))),
    "tight: 26 by 26, 20 ships of 26": Rules(26, (26,) * 20),
    "tight: 26 by 26, lengths 7 to 26": Rules(26, tuple(range(7, 27))),
    "tight: 10 by 10, four classic fleets": Rules(10, _TWENTY),
    "tight: 7 by 7, classic, no touching": Rules(7, touching=False),
}


def time_games(rules, rngs):
    """Milliseconds of processor time for every position of one game for each generator.

    `hard` plays every other game. The rest are played at random, which leaves far more hits
    unexplained than any sensible player would.
    """
    times = defaultdict(list)

    def timed(name, function, *arguments):
        start = process_time()
        result = function(*arguments)
        times[name].append(1000 * (process_time() - start))
        return result

    for game, rng in enumerate(rngs):
        past = [PastGame(rules.size, random_fleet(rules, rng))] * 1000 if game % 4 > 1 else []
        target, grid = Target(random_fleet(rules, rng), rules), ShotGrid(rules)
        play = "at random" if game % 2 else "by hard"
        while grid.afloat:
            count = len(grid.afloat) if rules.turns is Turns.SALVO else 1
            calls = timed((play, "move"), choose_calls, Level.HARD, grid, count, rng, past)
            timed((play, "hint"), hint, grid)
            timed((play, "sunk marks"), sunk_squares, grid)
            for square in rng.sample(grid.untried(), len(calls)) if game % 2 else calls:
                grid.mark(square, target.reply(square, grid.replies))
    return times
