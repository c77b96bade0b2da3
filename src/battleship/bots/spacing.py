"""The theory that an opponent keeps their ships apart, though the rules let them touch.

The other habits weigh each place by itself. This one is about the whole fleet, so it is used in
another way: the shot grid is read as if ships could not touch, for as long as that is the likelier
reading. Misses that use up the open water, or hits on ships that touch, bring the rest back.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, product

from battleship.bots.habits import PastGame, remembered
from battleship.inference.clues import Clues
from battleship.inference.density import USUAL, OpenPlaces, Weights
from battleship.inference.leads import SearchExtent, follow_leads
from battleship.rules.fleet import touching_pairs
from battleship.rules.shots import ShotGrid

_BELIEF_IN_SPACING = 0.1
_LAPSES = 0.03
"""The share of such a player's fleets that are placed with no thought for spacing."""

_STEPS = 20_000
_CUTOFF = 0.02


def belief_in_spacing(past: Sequence[PastGame]) -> float:
    """The chance that this opponent keeps ships apart on purpose, by Bayes' rule."""
    return _belief(remembered(past))


@lru_cache(maxsize=4)
def _belief(past: tuple[PastGame, ...]) -> float:
    odds = _BELIEF_IN_SPACING / (1 - _BELIEF_IN_SPACING)
    for size, fleet, touching in past:
        if not touching:
            continue
        if touching_pairs(fleet):
            odds *= _LAPSES
        else:
            lengths = tuple(ship.length for ship in fleet)
            odds *= _LAPSES + (1 - _LAPSES) / apart_by_chance(size, lengths)
    return odds / (1 + odds)


def likelier_clues(grid: ShotGrid, weights: Weights, past: Sequence[PastGame]) -> Clues:
    """The clues as the rules give them, or as if ships could not touch if that is likelier."""
    rules, allowed = grid.rules, Clues(grid)
    on_purpose = belief_in_spacing(past) * (1 - _LAPSES) if rules.touching else 0.0
    if on_purpose < 0.5 or len(rules.ships) == 1:
        return allowed
    apart = Clues(grid, apart=True)
    (fleets, _), (fleets_apart, unhit) = (_fleets(clues, weights) for clues in (allowed, apart))
    # The counts take no notice of unhit ships touching each other, so only the other pairs of
    # ships have had the chance to show that they are apart.
    pairs_shown = 1 - max(unhit * (unhit - 1), 0) / (len(rules.ships) * (len(rules.ships) - 1))
    by_chance = apart_by_chance(rules.size, rules.ships) ** pairs_shown
    likelier = on_purpose * fleets_apart > (1 - on_purpose) * fleets * by_chance
    return apart if likelier else allowed


def _fleets(clues: Clues, weights: Weights) -> tuple[float, float]:
    """About how many fleets fit, times a constant, and how many of their ships are unhit.

    None are counted if the hits have too many explanations to go through.
    """
    room = OpenPlaces(clues.geometry, clues.open_water, clues.afloat, weights)
    leads = follow_leads(clues, room, weights, _STEPS, _CUTOFF)
    if leads.search is SearchExtent.ABANDONED:
        return 0.0, 0.0
    # An explanation is weighed against each of its ships' room, or against 1 if there is none.
    rooms = (
        ((total or bool(clues.leads)) / USUAL) ** clues.afloat[length]
        for length, total in room.totals.items()
    )
    return leads.weight * math.prod(rooms), sum(leads.unhit.values())


@lru_cache(maxsize=32)
def apart_by_chance(size: int, lengths: tuple[int, ...]) -> float:
    """About what share of random fleets have no ships touching, taking each pair by itself."""
    share = 1.0
    for one, other in combinations(lengths, 2):
        share *= _clear(size, one, other, gap=1) / _clear(size, one, other, gap=0)
    return max(share, 1e-6)


def _clear(size: int, one: int, other: int, gap: int) -> float:
    """The chance that two ships dropped at random have this many squares between them, or more."""

    def near(first: int, second: int) -> float:
        """The chance that two stretches of one axis are closer than that."""
        spare = max(size - first - second - gap + 1, 0)
        return 1 - spare * (spare + 1) / ((size - first + 1) * (size - second + 1))

    shapes = product(((one, 1), (1, one)), ((other, 1), (1, other)))
    return 1 - sum(near(a[0], b[0]) * near(a[1], b[1]) for a, b in shapes) / 4
