"""Shot grids to test with, and a brute-force reader of them that shares no code with the bots."""

from functools import cache
from random import Random

from battleship.bots.habits import PastGame
from battleship.coach.review import Review, review_shots
from battleship.notation.squares import parse_squares
from battleship.rules.bitboard import all_places
from battleship.rules.fleet import ship_names
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC, Rules
from battleship.rules.shots import MISS, Hit, ShotGrid, Sunk
from battleship.rules.turns import Target

SMALL = [
    Rules(5, (3, 2)),
    Rules(5, (4, 3, 3)),
    Rules(5, (4, 2, 1)),
    Rules(5, (3, 2, 2), touching=False),
    Rules(5, (4, 3, 1, 1), touching=False),
    Rules(5, (5, 5, 4, 4, 3)),
    Rules(5, (4, 3, 3), name_hits=True),
    Rules(5, (3, 2, 2), touching=False, name_hits=True),
]


def square(text):
    (found,) = parse_squares(text)
    return found


def squares(text):
    return set(parse_squares(text))


def grid_of(text, rules=CLASSIC):
    """From calls in order: "A1" is a miss, "A1x" a hit, and "A1=3" sinks a ship of length 3.

    A ship is named by its initial: "A1x/R", "A1=3/R".
    """
    grid, initials = ShotGrid(rules), [name.initial for name in ship_names(rules.ships)]
    for word in text.split():
        word, _, initial = word.partition("/")
        name, _, length = word.partition("=")
        ship = initials.index(initial) if initial else None
        reply = Sunk(int(length), ship) if length else Hit(ship) if name.endswith("x") else MISS
        grid.mark(square(name.removesuffix("x")), reply)
    return grid


def history(place, games):
    rng = Random(1)
    return [PastGame(10, place(rng)) for _ in range(games)]


def aimless_game(rules, rng):
    """The grid after each call of a game played at random, with the fleet under fire."""
    target, grid = Target(random_fleet(rules, rng), rules), ShotGrid(rules)
    for call in rng.sample(grid.untried(), grid.untried_count):
        grid.mark(call, target.reply(call, grid.replies))
        yield grid, target
        if not grid.afloat:
            return


@cache
def _every_fleet(rules):
    fleets = [((), 0, -1)]
    for length, previous in zip(rules.ships, (0, *rules.ships), strict=False):
        fleets = [
            ((*ships, place.ship), taken | (place.mask if rules.touching else place.halo), number)
            for ships, taken, last in fleets
            for number, place in enumerate(all_places(rules.size, length))
            if not place.mask & taken and (length != previous or number > last or rules.name_hits)
        ]
    return [Target(ships, rules) for ships, _, _ in fleets]


def brute_force_game(rules, rng):
    """The grid after each call, with every fleet that would have given the same replies."""
    fitting = _every_fleet(rules)
    for grid, _ in aimless_game(rules, rng):
        call, reply = grid.shots[-1]
        fitting = [fleet for fleet in fitting if fleet.reply(call, grid.replies) == reply]
        yield grid, fitting


def review(rules, shots, turns=None, past=()):
    """Without `turns`, each shot is a call of its own."""
    return Review(tuple(review_shots(rules, shots, turns or [1] * len(shots), past)))
