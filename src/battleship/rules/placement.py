"""Random fleets, and whether a set of rules has any fleet at all.

Work is bounded by counting steps, not seconds, so every machine gives the same answer.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle, islice
from random import Random

from battleship.rules.bitboard import ShipPlace, all_places, place_of
from battleship.rules.fleet import Fleet, as_fleet
from battleship.rules.ruleset import BadRules, Rules
from battleship.rules.square import Ship, Square

# The Russian preset needs about 4,000 draws on average, and misses in this many once in 10^13.
_DRAWS = 120_000
_RESTARTS = 60
_STEPS = 2_000
_LOOSENINGS = 6


def check_playable(rules: Rules) -> None:
    """Raise `BadRules` unless a fleet can be found. If one can, `random_fleet` cannot fail."""
    _known_fleet(rules)


def random_fleet(rules: Rules, rng: Random) -> Fleet:
    """Every legal fleet is equally likely, unless the rules are too tight to find one by luck."""
    known = _known_fleet(rules)
    if fleet := _draw(rules, rng):
        return fleet
    return _loosen(rules, _pack(rules.size, rules.ships, rules.touching, rng) or known, rng)


def free_places(rules: Rules, length: int, others: Sequence[Ship]) -> list[ShipPlace]:
    """Everywhere that a ship of this length could join the others."""
    taken = 0
    for other in others:
        taken |= _claim(place_of(rules.size, other), rules.touching)
    return [place for place in all_places(rules.size, length) if not place.mask & taken]


def _claim(place: ShipPlace, touching: bool) -> int:
    return place.mask if touching else place.halo


def _draw(rules: Rules, rng: Random) -> Fleet | None:
    """Place each ship blindly, and start again from nothing at a clash.

    Retrying only the ship that clashed would be quicker, and biased.
    """
    choices = [all_places(rules.size, length) for length in rules.ships]
    combinations = math.prod(map(len, choices))
    for _ in range(_DRAWS):
        ticket = rng.randrange(combinations)
        taken, ships = 0, []
        for places in choices:
            ticket, index = divmod(ticket, len(places))
            ship, mask, halo = places[index]
            if mask & taken:
                break
            taken |= mask if rules.touching else halo
            ships.append(ship)
        else:
            return tuple(ships)
    return None


def _loosen(rules: Rules, packed: Fleet, rng: Random) -> Fleet:
    """Loosen a packing, which leans on the top left corner: turn it over, then move each ship."""
    edge = rules.size - 1
    across, down, diagonal = (rng.random() < 0.5 for _ in range(3))

    def turned(square: Square) -> Square:
        column, row = (square.row, square.column) if diagonal else square
        return Square(edge - column if across else column, edge - row if down else row)

    ships = [Ship(*sorted(map(turned, ship))) for ship in packed]
    for _ in range(_LOOSENINGS):
        for index, ship in enumerate(ships):
            others = ships[:index] + ships[index + 1 :]
            ships[index] = rng.choice(free_places(rules, ship.length, others)).ship
    return tuple(ships)


def _known_fleet(rules: Rules) -> Fleet:
    fleet = _first_packing(rules.size, rules.ships, rules.touching)
    if fleet is None:
        apart = "" if rules.touching else " without touching"
        raise BadRules(
            f"No way was found to fit ships {','.join(map(str, rules.ships))} on a {rules.size} "
            f"by {rules.size} grid{apart}. Use a larger grid, or fewer or shorter ships."
        )
    return fleet


@lru_cache(maxsize=32)
def _first_packing(size: int, lengths: tuple[int, ...], touching: bool) -> Fleet | None:
    return _pack(size, lengths, touching, Random(0))


def _pack(size: int, lengths: tuple[int, ...], touching: bool, rng: Random) -> Fleet | None:
    """Search for a tight packing, starting again in another order when one leads nowhere."""
    # The wildest order comes first, or every player's tight fleet would be the same tidy one.
    for disorder in islice(cycle(range(5, -1, -1)), _RESTARTS):
        if ships := _Packing(size, lengths, touching, rng, disorder).search():
            return as_fleet(ships)
    return None


class _Packing:
    """Fills the grid in reading order: the first free square starts a ship, or stays empty.

    Where ships may not touch, each is padded by a square to its right and below, and so is the
    grid. That makes both cases one problem: rectangles that must not overlap.
    """

    def __init__(
        self, size: int, lengths: tuple[int, ...], touching: bool, rng: Random, disorder: int
    ) -> None:
        self._pad = 0 if touching else 1
        self._side = size + self._pad
        self._left = Counter(lengths)
        self._rng, self._disorder = rng, disorder
        self._steps = _STEPS

    def search(self) -> list[Ship] | None:
        needed = sum((length + self._pad) * (1 + self._pad) for length in self._left.elements())
        return self._fill(0, self._side**2 - needed)

    def _fill(self, taken: int, spare: int) -> list[Ship] | None:
        if not self._left.total():
            return []
        while spare >= 0 and self._steps > 0:
            self._steps -= 1
            corner = ~taken & (taken + 1)
            row, column = divmod(corner.bit_length() - 1, self._side)
            for length, vertical in self._shapes():
                mask = self._rectangle(column, row, length, vertical)
                if not mask or mask & taken:
                    continue
                self._left[length] -= 1
                rest = self._fill(taken | mask, spare)
                self._left[length] += 1
                if rest is not None:
                    return [Ship.at(Square(column, row), length, vertical), *rest]
                if self._steps <= 0:
                    return None
            taken |= corner
            spare -= 1
        return None

    def _shapes(self) -> list[tuple[int, bool]]:
        """Long ships first and lying flat, the less strictly the greater the disorder."""
        lengths = [length for length, count in self._left.items() if count]
        lengths.sort(key=lambda length: self._rng.random() * self._disorder**2 - length)
        vertical = self._rng.random() < self._disorder / 10
        return [(length, way) for way in (vertical, not vertical) for length in lengths]

    def _rectangle(self, column: int, row: int, length: int, vertical: bool) -> int:
        """The padded ship's squares, or 0 if it runs off the grid."""
        width, height = length + self._pad, 1 + self._pad
        if vertical:
            width, height = height, width
        if column + width > self._side or row + height > self._side:
            return 0
        return _block(self._side, width, height) << (row * self._side + column)


@lru_cache(maxsize=256)
def _block(side: int, width: int, height: int) -> int:
    return sum(((1 << width) - 1) << (row * side) for row in range(height))
