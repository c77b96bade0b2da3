"""Players for the computer to be measured against. They share no code with it."""

import math
from collections import Counter
from functools import cache
from itertools import accumulate

from battleship.rules.bitboard import all_places, bit
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC, Rules
from battleship.rules.shots import MISS, Sunk

# Percent of 56,837 classic games in which a person's ship covered each square, from C. Liam
# Brown's data set, github.com/cliambrown/battleship-data (MIT licence).
PEOPLE = """
    18.4 17.8 19.5 19.2 19.5 18.9 18.7 19.0 17.8 17.2
    18.2 16.6 17.0 17.2 17.0 17.0 17.0 16.9 16.8 19.0
    20.2 17.0 15.7 15.2 14.9 14.8 15.4 15.8 17.0 20.6
    19.8 17.5 15.5 15.0 14.9 15.3 15.6 15.6 17.4 19.9
    19.9 17.7 15.4 15.2 15.5 15.9 15.2 15.5 16.6 19.5
    19.2 17.7 15.4 15.3 15.4 15.8 15.1 15.4 16.3 19.0
    18.9 17.5 15.8 15.4 15.2 15.2 14.9 15.3 16.3 18.5
    19.0 16.6 15.7 15.4 15.2 15.2 15.0 15.5 16.0 18.8
    17.1 16.3 16.8 17.0 16.4 16.5 16.3 16.2 15.7 18.1
    16.9 18.3 19.9 19.2 19.0 18.2 18.1 18.5 18.4 18.7
"""
# A place is weighted by the product of these over its squares. They were fitted so that whole
# fleets cover each square as often as people's do, and a test holds them to that.
_SQUARE_WEIGHTS = """
    2.43 1.22 1.18 1.12 1.24 1.17 1.08 1.16 1.41 1.97
    1.22 1.30 1.16 1.13 1.04 1.08 1.09 1.14 1.23 1.42
    1.25 1.13 1.06 1.01 0.99 0.93 1.03 1.09 1.11 1.28
    1.13 1.13 1.02 0.98 0.94 0.99 1.04 0.96 1.21 1.10
    1.24 1.09 0.98 0.96 1.01 1.03 0.93 1.03 1.01 1.21
    1.18 1.10 0.98 0.99 0.95 1.00 0.97 1.00 1.02 1.20
    1.09 1.15 1.04 0.98 0.98 0.94 0.99 0.99 1.13 1.09
    1.26 1.08 1.07 1.00 1.00 0.99 0.97 1.10 1.12 1.08
    1.28 1.24 1.15 1.18 0.99 1.08 1.10 1.16 1.14 1.40
    2.01 1.39 1.22 1.09 1.24 1.11 1.10 1.03 1.50 2.39
"""


def number(square):
    return square.row * CLASSIC.size + square.column


def weighted(weight):
    """A placer of classic fleets, each as likely as the product of its ships' weights."""

    @cache
    def choices(length):
        places = [place for place in all_places(CLASSIC.size, length) if weight(place.ship)]
        return places, list(accumulate(weight(place.ship) for place in places))

    def place(rng):
        while True:
            taken, ships = 0, []
            for places, totals in map(choices, CLASSIC.ships):
                ((ship, mask, _),) = rng.choices(places, cum_weights=totals)
                if mask & taken:
                    break
                taken |= mask
                ships.append(ship)
            else:
                return tuple(ships)

    return place


def uniform(rng):
    return random_fleet(CLASSIC, rng)


def never_touching(rng):
    return random_fleet(Rules(touching=False), rng)


def _on_the_edge(square):
    return not {square.column, square.row}.isdisjoint({0, CLASSIC.size - 1})


_WEIGHTS = [float(word) for word in _SQUARE_WEIGHTS.split()]
human_like = weighted(lambda ship: math.prod(_WEIGHTS[number(part)] for part in ship.squares))
along_the_edge = weighted(lambda ship: all(map(_on_the_edge, ship.squares)))
touching_the_edge = weighted(lambda ship: any(map(_on_the_edge, ship.squares)))
HALVES = [
    weighted(lambda ship: ship.last.column < 5),
    weighted(lambda ship: ship.first.column >= 5),
    weighted(lambda ship: ship.last.row < 5),
    weighted(lambda ship: ship.first.row >= 5),
]


class PlainDensity:
    """The usual strong shooter: call the square under most places for the ships afloat.

    While a hit is open, only places across open hits count, the more hits the better. A sunk
    ship is taken off the grid as far as its place is certain. One instance plays one game.
    """

    def __init__(self, rng):
        self._afloat = Counter(CLASSIC.ships)
        self._hits = self._closed = 0
        self._gone = set()
        self._counts = {
            length: [len(places) for places in _through(length)] for length in self._afloat
        }
        self._untried = list(range(CLASSIC.size**2))
        rng.shuffle(self._untried)

    def call(self):
        scores = self._around_hits() or self._everywhere()
        return max(self._untried, key=scores.__getitem__)

    def mark(self, square, reply):
        index = number(square)
        self._untried.remove(index)
        for length, counts in self._counts.items():
            for mask, squares in _through(length)[index]:
                if mask not in self._gone:
                    self._gone.add(mask)
                    for part in squares:
                        counts[part] -= 1
        if reply == MISS:
            self._closed |= bit(CLASSIC.size, square)
            return
        self._hits |= bit(CLASSIC.size, square)
        if isinstance(reply, Sunk):
            self._afloat[reply.length] -= 1
            unavailable = ~self._hits | self._closed
            places = _through(reply.length)[index]
            if masks := [mask for mask, _ in places if not mask & unavailable]:
                self._closed |= _common(masks)

    def _everywhere(self):
        scores = [0] * CLASSIC.size**2
        for length in self._afloat.elements():
            scores = [a + b for a, b in zip(scores, self._counts[length], strict=True)]
        return scores

    def _around_hits(self):
        hits = self._hits & ~self._closed
        sunk = sum(CLASSIC.ships) - sum(self._afloat.elements())
        if self._hits.bit_count() == sunk:
            return None
        places = {
            place
            for index in range(hits.bit_length())
            if hits >> index & 1
            for length in +self._afloat
            for place in _through(length)[index]
        }
        scores = [0] * CLASSIC.size**2
        for mask, squares in places:
            if not mask & self._closed:
                weight = self._afloat[len(squares)] * 20 ** (mask & hits).bit_count()
                for part in squares:
                    scores[part] += weight
        return scores


def _common(masks):
    shared = masks[0]
    for mask in masks:
        shared &= mask
    return shared


@cache
def _through(length):
    """For each square, the mask and the square numbers of every place across it."""
    table = [[] for _ in range(CLASSIC.size**2)]
    for ship, mask, _ in all_places(CLASSIC.size, length):
        squares = tuple(map(number, ship.squares))
        for index in squares:
            table[index].append((mask, squares))
    return table
