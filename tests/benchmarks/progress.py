"""Whether `history` tells the truth: `python -m tests.benchmarks.progress [SEED]`.

Each scripted player plays a pool of games, which the coach reviews. A run draws ten games from one
pool and then ten from another, or from the same, and reads the trend after every game. The
opponent's shots cut a game short, as losing does.
"""

import sys
from functools import cache
from random import Random

from battleship.bots.level import Level
from battleship.bots.shooting import choose_calls
from battleship.coach.faults import Fault
from battleship.coach.lessons import FEWEST_CALLS
from battleship.coach.progress import Judged, Trend, share
from battleship.coach.review import Review
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC
from battleship.rules.shots import ShotGrid
from battleship.rules.turns import Target
from tests.benchmarks.bots_coaching import HABITS, can_show, reviewed_game

POOL, RUNS, HALF = 100, 1000, 10
SEED = sys.argv[1] if sys.argv[1:] else "unseen"


@cache
def pool(level, *habits):
    """Of a player who calls as that level does, unless a habit tempts them."""
    rng = Random(f"{SEED} {level} {habits}")

    def choose(grid, count):
        for habit in habits:
            if tempting := sorted(HABITS[habit](grid, rng).intersection(grid.untried())):
                return [rng.choice(tempting)]
        return choose_calls(level, grid, count, rng)

    return [reviewed_game(CLASSIC, rng, choose) for _ in range(POOL)]


@cache
def shots_needed(level):
    rng, needed = Random(f"{SEED} {level}"), []
    for _ in range(POOL):
        target, grid = Target(random_fleet(CLASSIC, rng), CLASSIC), ShotGrid(CLASSIC)
        while grid.afloat:
            grid.mark(*target.answer(choose_calls(level, grid, 1, rng), grid.hits)[0])
        needed.append(len(grid.shots))
    return needed


@cache
def games(player, opponent, hints=0.0):
    """Five cuts of each game in the pool. That share of the calls is left out, as hints are."""
    rng, judged = Random(SEED), []
    for review in pool(*player) * 5:
        cut = Review(review.shots[: rng.choice(shots_needed(opponent))])
        judged.append(Judged.of(cut, {s.square for s in cut.shots if rng.random() < hints}))
    return [game for game in judged if game.calls >= FEWEST_CALLS]


def runs(before, after, first_look):
    rng = Random(SEED)
    for _ in range(RUNS):
        played = rng.choices(before, k=HALF) + rng.choices(after, k=HALF)
        yield [Trend(played[:count]) for count in range(first_look, len(played) + 1)]


def improves(trend):
    split = trend.change
    return bool(split) and share(trend.games[split:]) > share(trend.games[:split])


def drops(fault, before, after):
    told = named = 0
    for looks in runs(games(before, Level.NORMAL), games(after, Level.NORMAL), HALF + 1):
        gone = any(trend.gone and trend.gone.fault is fault for trend in looks)
        named, told = named + gone, told + (gone or any(map(improves, looks)))
    print(f"{name(before)} drops {fault}: told {told / RUNS:.1%}, by name {named / RUNS:.1%}")


def stays(player):
    usual = games(player, Level.NORMAL)
    halves = {
        "the same opponent": (usual, usual),
        "easy, then hard": (games(player, Level.EASY), games(player, Level.HARD)),
        "half on hints, then none": (games(player, Level.NORMAL, 0.5), usual),
    }
    for case, (before, after) in halves.items():
        told = sum(any(t.change or t.gone for t in looks) for looks in runs(before, after, 1))
        print(f"{name(player)} stays the same ({case}): told of a change {told / RUNS:.1%}")


def name(player):
    return " + ".join(player)


def main():
    hard, normal = (Level.HARD,), (Level.NORMAL,)
    changes = [(fault, (*hard, fault), hard) for fault in Fault if can_show(fault, CLASSIC)]
    bunching = (*hard, Fault.BUNCHED)
    changes += [
        (Fault.LEFT_WOUNDED, (*hard, Fault.LEFT_WOUNDED, Fault.BUNCHED), bunching),
        (Fault.DIAGONAL, (*normal, Fault.DIAGONAL), normal),
    ]
    for change in changes:
        drops(*change)
    for player in [(Level.EASY,), normal, hard, *(before for _, before, _ in changes)]:
        stays(player)


if __name__ == "__main__":
    main()
