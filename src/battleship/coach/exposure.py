"""How easy a fleet is to find, for a shooter who calls the likeliest squares first."""

from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

from battleship.bots.place_kinds import kind_of
from battleship.coach.reasons import as_prose
from battleship.inference.density import OpenPlaces, uniform
from battleship.inference.geometry import geometry, indices
from battleship.rules.fleet import (
    Fleet,
    Incomplete,
    Misplaced,
    check_fleet,
    ship_names,
    touching_pairs,
)
from battleship.rules.ruleset import Rules
from battleship.rules.square import Ship

_EXPOSED, _HIDDEN = 0.65, 0.35
_MOST_NAMED = 3


class Concealment(StrEnum):
    """How well a fleet is hidden, in three grades."""

    POOR = "poor"
    FAIR = "fair"
    GOOD = "good"


class PlacementReview(NamedTuple):
    """A judgement of where one fleet was put."""

    concealment: Concealment
    exposure: float
    """From 0, with every ship where a search looks last, to 1. Random fleets average a half."""
    text: str
    reasons: tuple[str, ...]


_VERDICTS = {
    Concealment.POOR: "A fleet like yours is easy to find.",
    Concealment.FAIR: "A fleet like yours is about as hard to find as most.",
    Concealment.GOOD: "A fleet like yours is hard to find, though any can be hit by luck.",
}


def review_revealed(rules: Rules, fleet: Fleet) -> PlacementReview | None:
    """None unless the fleet is whole and legal, which a cheat's may not be."""
    try:
        check_fleet(rules, fleet)
    except (Incomplete, Misplaced):
        return None
    return review_placement(rules, fleet)


def review_placement(rules: Rules, fleet: Fleet) -> PlacementReview:
    """Judge a whole legal fleet. It does not depend on the shots that were really fired."""
    exposures = _exposures(rules, fleet)
    # The game lasts until the last ship is found, and that is usually a short one.
    exposure = fmean(exposures, [1 / ship.length**2 for ship in fleet])
    names = [f"the {name}" for _, name in ship_names(rules.ships)]
    # Of several shortest ships, it is the best hidden that keeps the game going.
    key = min(range(len(fleet)), key=lambda number: (fleet[number].length, exposures[number]))
    when = {
        Concealment.POOR: "early",
        Concealment.FAIR: "neither early nor late",
        Concealment.GOOD: "late",
    }
    reasons = [
        f"The shortest ship matters most, and {names[key]} lay {_where(rules, fleet[key])}, "
        f"where a search looks {when[_graded(exposures[key])]}."
    ]
    for grade in (Concealment.POOR, Concealment.GOOD):
        others = [names[n] for n, one in enumerate(exposures) if n != key and _graded(one) is grade]
        if others:
            which = as_prose(others) if len(others) <= _MOST_NAMED else f"{len(others)} other ships"
            reasons.append(f"A search looks {when[grade]} where you put {which}.")
    if pairs := touching_pairs(fleet):
        one, other = pairs[0]
        reasons.append(
            f"{names[one][0].upper()}{names[one][1:]} touched {names[other]}, "
            "so a shooter who follows one may stumble on both."
        )
    grade = _graded(exposure)
    return PlacementReview(grade, exposure, _VERDICTS[grade], tuple(reasons))


def _exposures(rules: Rules, fleet: Fleet) -> list[float]:
    """For each ship, the share of its possible places that lie on less likely squares."""
    board = geometry(rules.size, rules.touching)
    ships = {length: rules.ships.count(length) for length in rules.ships}
    room = OpenPlaces(board, board.everything, ships, uniform(rules.size, rules.ships))
    density = room.density(ships)

    def likelihood(mask: int) -> float:
        return round(sum(density[index] for index in indices(mask)), 6)

    places = {n: [likelihood(p.mask) for p in board.within(board.everything, n)] for n in ships}
    exposures = []
    for ship in fleet:
        own = likelihood(board.mask(ship.squares))
        exposures.append(fmean((one < own) + (one == own) / 2 for one in places[ship.length]))
    return exposures


def _graded(exposure: float) -> Concealment:
    if exposure > _EXPOSED:
        return Concealment.POOR
    return Concealment.GOOD if exposure < _HIDDEN else Concealment.FAIR


def _where(rules: Rules, ship: Ship) -> str:
    kind = kind_of(rules.size, ship)
    gaps = (kind.along.gap, kind.sideways.gap)
    if not any(gaps):
        return "in a corner"
    return ("at the edge", "one square in from the edge", "in the middle")[min(gaps)]
