"""The chance of a hit on each square, if every fleet that fits is equally likely."""

import math
from collections import Counter

from battleship.inference.clues import Clues
from battleship.inference.crowding import crowding
from battleship.inference.density import USUAL, OpenPlaces, uniform
from battleship.inference.geometry import indices
from battleship.inference.leads import Leads, SearchExtent, follow_leads
from battleship.inference.readings import Budget, OutOfSteps, readings
from battleship.rules.shots import ShotGrid
from battleship.rules.square import Square

_LEAD_STEPS = 24_000
_CUTOFF = 1e-3
_COUNTING_STEPS = 60_000
_COUNTABLE = 6_000
_FEW_SQUARES = 20
"""With no more than this untried, few fleets may fit however many explanations there seem."""
_UNLIKELY = 1e-6


def chances(grid: ShotGrid) -> dict[Square, float]:
    """The chance of a hit on each untried square, taking every fleet as equally likely.

    It is exactly 0.0 only where a hit is impossible.
    """
    clues = Clues(grid)
    return {clues.geometry.squares[index]: chance for index, chance in odds(clues).items()}


def odds(clues: Clues) -> dict[int, float]:
    """For each untried square, by number. Only a proof gives exactly 0 or exactly 1."""
    board = clues.geometry
    weights = uniform(board.size, tuple(clues.afloat))
    room = OpenPlaces(board, clues.open_water, clues.afloat, weights)
    leads = follow_leads(clues, room, weights, _LEAD_STEPS, _CUTOFF)
    fleets = _ways_to_hide(room, leads)
    if crowded := crowding(clues, leads.unhit):
        room = OpenPlaces(board, clues.open_water, clues.afloat, crowded)
        # These weights charge each clash to both ships, and the plain ones to neither.
        fleets = math.sqrt(fleets * _ways_to_hide(room, leads))
    countable = leads.search is not SearchExtent.ABANDONED and fleets <= _COUNTABLE
    if (countable or clues.untried.bit_count() <= _FEW_SQUARES) and (counted := _count(clues)):
        return counted
    if crowded:
        leads = follow_leads(clues, room, crowded, _LEAD_STEPS, _CUTOFF)
    return _estimate(clues, room, leads)


def _ways_to_hide(room: OpenPlaces, leads: Leads) -> float:
    """Roughly how many ways the unhit ships could lie."""
    return math.prod(
        (room.totals[length] / USUAL) ** ships / math.gamma(ships + 1)
        for length, ships in leads.unhit.items()
    )


def _count(clues: Clues) -> dict[int, float] | None:
    """The exact chances, unless too many fleets fit, or none."""
    budget = Budget(_COUNTING_STEPS)
    fleets: Counter[int] = Counter()
    try:
        for reading in readings(clues, budget):
            unhit = reading.afloat & clues.untried
            budget.spend(2 * unhit.bit_count())
            fleets[unhit] += 1
    except OutOfSteps:
        return None
    if not (total := fleets.total()):
        return None
    counts = dict.fromkeys(indices(clues.untried), 0)
    for unhit, ways in fleets.items():
        for index in indices(unhit):
            counts[index] += ways
    return {index: count / total for index, count in counts.items()}


def _estimate(clues: Clues, room: OpenPlaces, leads: Leads) -> dict[int, float]:
    board = clues.geometry
    possible = clues.possible()
    if leads.search is SearchExtent.COMPLETE:
        lengths = [length for length, ships in leads.unhit.items() if ships]
        reached = board.reach(clues.open_water, min(lengths)) if lengths else 0
        possible &= reached | sum(1 << index for index in leads.chances)
    density = room.density(leads.unhit)
    chances = dict.fromkeys(indices(clues.untried), 0.0)
    for index in indices(possible):
        damaged = leads.chances.get(index, 0.0)
        # Ships counted alone can add up to more than one on a square, so high figures are bent.
        hidden = density[index] if density[index] < 0.5 else 1 - 0.25 / density[index]
        chance = damaged + (1 - damaged) * hidden
        chances[index] = min(max(chance, _UNLIKELY), 1 - _UNLIKELY)
    return chances
