"""Which hits belong to ships that have sunk."""

from contextlib import suppress

from battleship.inference.clues import Clues
from battleship.inference.geometry import Place
from battleship.inference.readings import Budget, OutOfSteps, readings
from battleship.rules.shots import ShotGrid
from battleship.rules.square import Ship, Square

_STEPS = 100_000


def sunk_squares(grid: ShotGrid) -> frozenset[Square]:
    """The squares that belong to a sunk ship in every reading of the replies.

    A square that cannot be decided within a bounded search is left out.
    """
    clues = Clues(grid)
    return frozenset(clues.geometry.squares_of(certainly_sunk(clues)))


def sunk_ships(grid: ShotGrid) -> list[Ship]:
    """The sunk ships that lie in the same place in every reading, as far as a search can tell."""
    clues, budget = Clues(grid), Budget(_STEPS)
    proved, doubtful = clues.settled_places, clues.wrecks

    def fits(number: int, place: Place) -> bool:
        clues.wrecks = [*doubtful[:number], [place], *doubtful[number + 1 :]]
        return next(readings(clues, budget), None) is not None

    with suppress(OutOfSteps):
        for number, places in enumerate(doubtful):
            possible = [place for place in places if fits(number, place)]
            proved += possible if len(possible) == 1 else []
    squares = (clues.geometry.squares_of(place.mask) for place in proved)
    return [Ship(ship[0], ship[-1]) for ship in squares]


def certainly_sunk(clues: Clues) -> int:
    """Try to disprove each doubtful square, by finding a fleet in which it is still afloat."""
    sunk, doubtful = clues.sunk, 0
    for places in clues.wrecks:
        for place in places:
            doubtful |= place.mask & ~sunk
    if not doubtful:
        return sunk
    budget = Budget(_STEPS)
    try:
        # Without one fleet that fits, every square would pass the test below.
        witness = next(readings(clues, budget), None)
        doubtful &= witness.sunk if witness else 0
        while doubtful:
            square = doubtful & -doubtful
            if witness := next(readings(clues, budget, not_sunk=square), None):
                doubtful &= witness.sunk
            else:
                sunk |= square
                doubtful ^= square
    except OutOfSteps:
        pass
    return sunk
