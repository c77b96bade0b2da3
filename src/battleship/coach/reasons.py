"""Why a square is worth a shot, or is not, in a player's words.

These only describe. The chances decide, and each sentence states facts that are on the grid.
"""

import math
from collections.abc import Iterable

from battleship.inference.clues import Clues
from battleship.inference.sunk import certainly_sunk
from battleship.rules.fleet import ship_names
from battleship.rules.shots import MISS, ShotGrid
from battleship.rules.square import Square

_DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))


def why_search(clues: Clues, square: Square, on_the_pattern: bool) -> str:
    """The case for a square that might be a hit, when no ship afloat has been hit."""
    shortest = min(clues.afloat)
    opening = f"There is no lead, so spread the search. The shortest ship afloat is {shortest} long"
    if shortest == 1:
        return f"{opening}, so no chequerboard is sure to find it. {_room(clues, square)}."
    if shortest == 2:
        lesson, ours = "one colour of a chequerboard must find it", f"{square}'s colour"
    else:
        lesson = f"widen the chequerboard: one diagonal in {shortest} must find it"
        ours = f"the set that {square} is on"
    if on_the_pattern:
        return f"{opening}, so {lesson}. Keep to {ours}."
    return f"{opening}, so {lesson}. {_room(clues, square)}, and is worth leaving the pattern for."


def why_follow(grid: ShotGrid, clues: Clues, square: Square) -> str:
    """The case for a square that might be a hit, when a ship afloat has been hit."""
    if grid.hits_on:
        return _why_named(grid, clues, square)
    board = clues.geometry
    leads = set(board.squares_of(clues.hits & ~certainly_sunk(clues)))
    line = max((_line(square, direction, leads) for direction in _DIRECTIONS), key=len)
    if not line:
        return _why_further_off(clues, square, leads)
    if len(line) > 1:
        reason = _why_carry_on(grid, square, line)
    else:
        reason = _why_neighbour(grid, clues, square, line[0], leads)
    if any(place.mask & board.bits[line[0]] for places in clues.wrecks for place in places):
        return f"{reason} A ship sank there, but {line[0]} may belong to another."
    return reason


def why_not(grid: ShotGrid, clues: Clues, square: Square) -> str:
    """The case against a square that is known to hold no ship."""
    board = clues.geometry
    if not clues.afloat:
        return "Every ship is already sunk."
    if not board.touching:
        around = board.claim(board.bits[square])
        if wreck := board.squares_of(around & clues.sunk):
            return f"{square} touches the sunk ship on {wreck[0]}, and ships may not touch."
        if corner := board.squares_of(around & clues.hits & ~board.neighbours(board.bits[square])):
            return f"{square} is diagonal to the hit on {corner[0]}, and ships may not touch."
    shortest = min(clues.afloat)
    if not board.reach(clues.water, shortest) & board.bits[square]:
        return (
            f"{square} is in a gap too short for any ship afloat: the shortest is {shortest} long."
        )
    if grid.hits_on and len(wounded := _wounded(grid)) == len(grid.afloat):
        names = as_prose(f"the {name}" for name in wounded)
        return f"Every ship afloat has been hit, and {names} cannot lie on {square}."
    if len(grid.afloat) == 1 and grid.wounded:
        return f"The last ship afloat has been hit, and cannot reach {square}."
    return f"With a ship on {square}, the rest of the fleet cannot fit the replies."


def _line(square: Square, direction: tuple[int, int], leads: set[Square]) -> list[Square]:
    """The unbroken run of open hits that starts next to this square, nearest first."""
    line = []
    while (square := square.moved(*direction)) in leads:
        line.append(square)
    return line


def _why_carry_on(grid: ShotGrid, square: Square, line: list[Square]) -> str:
    beyond = line[-1].moved(line[0].column - square.column, line[0].row - square.row)
    lined_up = f"{as_prose(sorted(line))} line up"
    if grid.replies.get(beyond) == MISS:
        return f"{lined_up}, and {beyond} was a miss, so try the other end."
    if not beyond.on_grid(grid.rules.size):
        return f"{lined_up} and reach the edge, so try the other end."
    return f"{lined_up}, so carry on along the line."


def _why_neighbour(
    grid: ShotGrid, clues: Clues, square: Square, hit: Square, leads: set[Square]
) -> str:
    opposite = square.moved(square.column - hit.column, square.row - hit.row)
    if opposite in leads:
        return f"{square} lies between the hits on {as_prose(sorted([hit, opposite]))}."
    beside = [hit.moved(*direction) for direction in _DIRECTIONS]
    if grid.rules.touching and (others := [other for other in beside if other in leads]):
        return (
            f"{as_prose(sorted([hit, others[0]]))} may be different ships lying side by side, "
            f"so try next to {hit}."
        )
    board = clues.geometry
    if board.neighbours(board.bits[hit]) & clues.untried == board.bits[square]:
        return f"{hit} was a hit, and {square} is its only untried neighbour."
    return f"{hit} was a hit, so try its neighbours."


def _why_further_off(clues: Clues, square: Square, leads: set[Square]) -> str:
    board = clues.geometry
    in_line = [hit for hit in leads if hit.column == square.column or hit.row == square.row]
    for hit in sorted(in_line, key=lambda hit: (math.dist(hit, square), hit)):
        places = clues.afloat_through(board.squares.index(hit))
        if any(place.mask & board.bits[square] for place in places):
            return f"{square} is in line with the hit on {hit}, and one ship could cover both."
    return f"{_room(clues, square)}, and no square left beside a hit is a better call."


def _why_named(grid: ShotGrid, clues: Clues, square: Square) -> str:
    """Speak of the wounded ship that has the greatest share of its places across this square."""
    board, wounded = clues.geometry, _wounded(grid)

    def share(name: str) -> float:
        places = clues.afloat_through(board.squares.index(wounded[name][0]))
        return sum(bool(place.mask & board.bits[square]) for place in places) / (len(places) or 1)

    name = max(wounded, key=share, default=None)
    if name is None or not share(name):
        return _why_further_off(clues, square, set())
    hits = sorted(wounded[name])
    struck = f"The {name} was hit on {as_prose(hits)}"
    if hits[0] < square < hits[-1]:
        return f"{struck}, so {square} between them must be part of it."
    line = max((_line(square, direction, set(hits)) for direction in _DIRECTIONS), key=len)
    if not line:
        return f"{struck}, and is long enough to reach {square}."
    if len(hits) == 1:
        return f"{struck}, so try that square's neighbours."
    if len(line) < len(hits):
        return f"{struck}, so carry on along the line."
    return f"The {name}'s hits on {_why_carry_on(grid, square, line)}"


def _wounded(grid: ShotGrid) -> dict[str, list[Square]]:
    """The hits on each named ship that is still afloat, by its name."""
    lengths = grid.rules.ships
    return {
        ship_names(lengths)[ship].name: hits
        for ship, hits in sorted(grid.hits_on.items())
        if len(hits) < lengths[ship]
    }


def _room(clues: Clues, square: Square) -> str:
    board = clues.geometry
    fitting = [n for n in clues.afloat if board.reach(clues.water, n) & board.bits[square]]
    return f"{square} has room for a ship of length {as_prose(sorted(fitting), 'or')}"


def as_prose(items: Iterable[object], last: str = "and") -> str:
    *others, final = map(str, items)
    return f"{', '.join(others)} {last} {final}" if others else final
