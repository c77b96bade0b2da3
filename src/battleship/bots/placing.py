"""Where the computer puts its ships."""

from random import Random

from battleship.bots.level import Level
from battleship.bots.place_kinds import kind_of, people_like
from battleship.rules.fleet import Fleet
from battleship.rules.placement import free_places, random_fleet
from battleship.rules.ruleset import Rules

_SWEEPS = 2


def choose_fleet(level: Level, rules: Rules, rng: Random) -> Fleet:
    """A legal fleet: at random, or for `hard` spread evenly over the grid."""
    fleet = random_fleet(rules, rng)
    return _even_out(rules, fleet, rng) if level is Level.HARD else fleet


def _even_out(rules: Rules, fleet: Fleet, rng: Random) -> Fleet:
    """Move each ship in turn, leaning toward the edges as much as people do.

    Random fleets crowd the middle, which is where a good shooter looks first. This much of a
    lean makes every square about as likely as any other. More would be a habit to exploit.
    Starting from a legal fleet means that even the tightest rules leave a ship somewhere to go.
    """
    ships = list(fleet)
    for _ in range(_SWEEPS):
        for index, ship in enumerate(ships):
            others = ships[:index] + ships[index + 1 :]
            choices = [place.ship for place in free_places(rules, ship.length, others)]
            weights = [people_like(kind_of(rules.size, one), ship.length) for one in choices]
            (ships[index],) = rng.choices(choices, weights)
    return tuple(ships)
