"""What the open hits say: where the damaged ships lie, and how many ships are still unhit.

An *explanation* places the sunk ships, and a ship afloat across each hit left over. It is as
likely as the number of ways to hide the other ships. Those are counted as if each were alone, so
using up a ship divides that number by the room that the ship had in open water.
"""

from enum import Enum, auto
from typing import NamedTuple

from battleship.inference.clues import Clues
from battleship.inference.density import OpenPlaces, Weights
from battleship.inference.geometry import Place, indices
from battleship.inference.readings import Budget, OutOfSteps

_ROUNDS = 6
_BALANCING_STEPS = 18_000
_BESIDE_A_HIT = 0.3


class SearchExtent(Enum):
    """How far the search for explanations got."""

    COMPLETE = auto()
    """Nothing was skipped, so what the figures leave out is impossible."""
    PRUNED = auto()
    ABANDONED = auto()


class Leads(NamedTuple):
    """What the open hits imply about the damaged ships and the unhit ones."""

    chances: dict[int, float]
    """For untried squares, by number: the chance of hitting a ship that has been hit before."""
    unhit: dict[int, float]
    """For each length, the expected number of ships with no hit on them."""
    search: SearchExtent
    weight: float = 1.0
    """Of all the explanations together. It means nothing if the search was abandoned."""


def follow_leads(
    clues: Clues, room: OpenPlaces, weights: Weights, steps: int, cutoff: float
) -> Leads:
    """Weigh the explanations, skipping those worth less than `cutoff` of the total so far.

    Where there are too many, or none, the answer is a rougher one.
    """
    if not clues.leads:
        return Leads({}, dict(clues.afloat), SearchExtent.COMPLETE)
    weighed = _PlaceWeights(clues, room, weights)
    try:
        explanations = _Explanations(clues, weighed, Budget(steps), cutoff)
        if explanations.total:
            return explanations.leads()
    except OutOfSteps:
        pass
    return _rough_leads(clues, weighed)


class _PlaceWeights:
    """Weighs a place against all that its ship could have had in open water."""

    def __init__(self, clues: Clues, room: OpenPlaces, weights: Weights) -> None:
        self._clues, self._tables = clues, weights.tables
        self._totals = {length: total or 1 for length, total in room.totals.items()}
        self.without_room = [length for length, total in room.totals.items() if not total]
        """Lengths with no room in open water: every such ship must lie across a hit."""
        self.known: dict[int, list[tuple[float, Place]]] = {}

    def through(self, index: int, budget: Budget) -> list[tuple[float, Place]]:
        """The places across this hit, those that explain most hits first."""
        if index not in self.known:
            budget.spend(10 * sum(self._totals))
            hits, tables, totals = self._clues.hits, self._tables, self._totals
            places = self._clues.afloat_through(index)
            places.sort(key=lambda place: -(place.mask & hits).bit_count())
            self.known[index] = [
                (tables[place.length, place.step][place.start] / totals[place.length], place)
                for place in places
            ]
        return self.known[index]


class _Explanations:
    """Every explanation of the open hits, with each place credited for those that use it."""

    def __init__(self, clues: Clues, weighed: _PlaceWeights, budget: Budget, cutoff: float) -> None:
        self._clues, self._weighed, self._budget = clues, weighed, budget
        self._cutoff = 0.0 if weighed.without_room else cutoff
        self._left = dict(clues.afloat)
        self._credit: dict[Place, float] = {}
        self.total = 0.0
        self._unhit = dict.fromkeys(clues.afloat, 0.0)
        self._search = SearchExtent.COMPLETE
        self._check_size()
        for sunk, ways in self._sunk_layouts().items():
            self._explain(clues.hits & ~sunk, clues.geometry.claim(sunk), ways)

    def leads(self) -> Leads:
        shares = {place: credit / self.total for place, credit in self._credit.items()}
        unhit = {length: ships / self.total for length, ships in self._unhit.items()}
        return Leads(_by_square(self._clues, shares), unhit, self._search, self.total)

    def _check_size(self) -> None:
        """Give up at once if there are so many separate leads that the search could not finish."""
        leads, size = self._clues.leads, self._clues.geometry.size
        separate = leads & ~(leads << 1 | leads << size)
        if separate.bit_count() > 2:
            explanations = 1
            for index in indices(separate):
                explanations *= 1 + len(self._weighed.through(index, self._budget)) // 2
                if explanations > self._budget.steps:
                    raise OutOfSteps

    def _sunk_layouts(self) -> dict[int, float]:
        """Each set of squares that the sunk ships might cover, and in how many ways."""
        layouts = {self._clues.settled: 1.0}
        for places in self._clues.wrecks:
            self._budget.spend(3 * len(layouts) * len(places))
            grown: dict[int, float] = {}
            for sunk, ways in layouts.items():
                for place in places:
                    if not place.claim & sunk:
                        grown[sunk | place.mask] = grown.get(sunk | place.mask, 0) + ways
            layouts = grown
        return layouts

    def _explain(self, hits: int, claimed: int, weight: float) -> float:
        """The weight of all the ways to finish an explanation that has `hits` still to cover."""
        left = self._left
        if not hits:
            for length in self._weighed.without_room:
                if left[length]:
                    return 0.0
            self.total += weight
            for length, ships in left.items():
                self._unhit[length] += weight * ships
            return weight
        if weight < self._cutoff * self.total:
            self._search = SearchExtent.PRUNED
            return 0.0
        options = self._weighed.through(hits.bit_length() - 1, self._budget)
        self._budget.spend(5 + 3 * len(options))
        found, credit = 0.0, self._credit
        for share, place in options:
            mask, claim, length, _, _ = place
            if (ships := left[length]) and not mask & claimed:
                left[length] = ships - 1
                below = self._explain(hits & ~mask, claimed | claim, weight * share * ships)
                left[length] = ships
                if below:
                    credit[place] = credit.get(place, 0.0) + below
                    found += below
        return found


def _rough_leads(clues: Clues, weighed: _PlaceWeights) -> Leads:
    shares, reached = _balance(clues, weighed, Budget(_BALANCING_STEPS))
    chances = _by_square(clues, shares)
    for index in indices(clues.geometry.neighbours(clues.leads & ~reached) & clues.possible()):
        chances[index] = max(chances.get(index, 0.0), _BESIDE_A_HIT)
    unhit: dict[int, float] = dict(clues.afloat)
    for place, share in shares.items():
        unhit[place.length] = max(unhit[place.length] - share, 0.0)
    return Leads(chances, unhit, SearchExtent.ABANDONED)


def _balance(
    clues: Clues, weighed: _PlaceWeights, budget: Budget
) -> tuple[dict[Place, float], int]:
    """Estimate the chance of each place without a search, by iterative proportional fitting.

    Each hit has one ship on it, each "sunk" had one place, and each length has so many ships.
    Scaling the chances to meet each of those totals in turn soon comes close to meeting them all.
    Also returns the hits that the budget reached.
    """
    wrecks = [place for places in clues.wrecks for place in places]
    shares = dict.fromkeys(wrecks, 1.0)
    reached = 0
    try:
        for index in indices(clues.leads):
            options = weighed.through(index, budget)
            budget.spend(sum(_ROUNDS + place.length for _, place in options))
            shares.update((place, share * clues.afloat[place.length]) for share, place in options)
            reached |= 1 << index
    except OutOfSteps:
        pass  # The caller makes a flat guess about the hits not reached.

    number = {place: n for n, place in enumerate(shares)}
    values = list(shares.values())
    totals: list[tuple[list[int], float]] = []
    for length, ships in clues.afloat.items():
        group = [n for place, n in number.items() if n >= len(wrecks) and place.length == length]
        # One more value stands for all of this length's places in open water.
        totals.append(([*group, len(values)], ships))
        values.append(0.0 if length in weighed.without_room else ships)
    totals += [([number[place] for place in places], 1) for places in clues.wrecks]
    for index in indices(reached):
        group = [number[place] for _, place in weighed.known[index]]
        totals.append((group + [number[place] for place in wrecks if place.mask >> index & 1], 1))

    for _ in range(_ROUNDS):
        for group, wanted in totals:
            if found := sum([values[n] for n in group]):
                for n in group:
                    values[n] = values[n] * wanted / found
    return {place: values[n] for place, n in number.items() if place.mask & clues.untried}, reached


def _by_square(clues: Clues, shares: dict[Place, float]) -> dict[int, float]:
    """From the chance of each place to the chance of each untried square."""
    chances: dict[int, float] = {}
    for (_, _, length, start, step), share in shares.items():
        for index in range(start, start + length * step, step):
            chances[index] = chances.get(index, 0.0) + share
    for index in indices(clues.leads):
        chances.pop(index, None)
    return chances
