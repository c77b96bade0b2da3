"""What each square shows. Its three characters carry the whole meaning; ink only adds to it."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.shots import Miss, ShotGrid
from battleship.rules.square import Ship, Square
from battleship.ui.screen import ink
from battleship.ui.screen.ink import Ink


class Face(NamedTuple):
    text: str
    pen: Ink


Faces = list[list[Face]]
"""A grid, by row and then by column."""

WATER = Face(" · ", ink.SEA)
MISS = Face(" ○ ", ink.MISS)
HIT = Face(" X ", ink.HIT)
SUNK = Face("≈X≈", ink.WRECKS[0])
PICKED = Face(" ◆ ", ink.PICKED)
SIGHT_ROW = Face("───", ink.SIGHT)
SIGHT_COLUMN = Face(" │ ", ink.SIGHT)


def hull(index: int, initial: str) -> Face:
    return Face(f" {initial} ", ink.HULLS[index % len(ink.HULLS)])


def newest(face: Face) -> Face:
    """A hit ship keeps its initial, and a sunk one its wave, on the left."""
    left = "»" if face.text[0] == " " else face.text[0]
    pen = {ink.MISS: ink.NEW_MISS, ink.HIT: ink.NEW_HIT}.get(face.pen, face.pen)
    return Face(f"{left}{face.text[1]}«", pen._replace(fresh=True))


def cursor(face: Face) -> Face:
    mark = face.text[1]
    if face.pen in ink.HEAT:
        return Face(face.text[:2] + "%", ink.ACT)
    return Face(f"[{'+' if mark in '·─│' else mark}]", ink.ACT)


def held_faces(squares: Sequence[Square], initial: str, *, fits: bool) -> dict[Square, Face]:
    """A ship in hand, in brackets; or between exclamation marks, where it cannot be dropped."""
    (left, right), pen = (("[", "]"), ink.HELD) if fits else (("!", "!"), ink.BLOCKED)

    def end(square: Square, way: int, mark: str) -> str:
        return " " if square.moved(way, 0) in squares else mark

    return {at: Face(end(at, -1, left) + initial + end(at, 1, right), pen) for at in squares}


def fleet_faces(view: View, side: Side, ships: Sequence[Ship | None]) -> Faces:
    """One side's ships, with the other's shots on them."""
    shooter = other(side)
    grid = view.grids[shooter]
    faces = _shots(grid, ())
    initials = [name.initial for name in view.names]
    for index, ship in enumerate(ships):
        initial = initials[index] if index < len(initials) else "?"
        squares = on_grid(ship, view.rules.size) if ship else []
        pen = ink.WRECKS[index % 2] if grid.hits.issuperset(squares) else ink.HIT
        for square in squares:
            if square in grid.replies:
                # A miss on a ship is a cheat's lie, and is left for all to see.
                face = Face(f"{initial}{'X' if square in grid.hits else '○'} ", pen)
            else:
                face = hull(index, initial)
            faces[square.row][square.column] = face
    return _with_newest(faces, view, shooter)


def shot_faces(view: View, side: Side, sunk: Set[Square]) -> Faces:
    """One side's grid as the other knows it."""
    return _with_newest(_shots(view.grids[other(side)], sunk), view, other(side))


def known_faces(grid: ShotGrid) -> Faces:
    return _shots(grid, deduce_sunk(grid))


def deduce_sunk(grid: ShotGrid) -> Set[Square]:
    if not grid.sunk:
        return frozenset()
    from battleship.bots.inference import sunk_squares

    return sunk_squares(grid)


def heat_faces(chances: Mapping[Square, float]) -> dict[Square, Face]:
    """Each chance as a percentage, the brighter the nearer it is to the best."""
    best = max(chances.values(), default=0)
    return {
        square: Face(
            f"{min(99, max(1, round(100 * chance))):2} ",
            ink.HEAT[int(chance / best * (len(ink.HEAT) - 0.5))],
        )
        for square, chance in chances.items()
        if chance > 0
    }


def overlaid(faces: Faces, extra: Iterable[tuple[Square, Face]]) -> Faces:
    faces = [row.copy() for row in faces]
    for square, face in extra:
        if square.on_grid(len(faces)):
            faces[square.row][square.column] = face
    return faces


def on_grid(ship: Ship, size: int) -> list[Square]:
    """A cheat's ship, or one half typed, may run any distance off the grid."""
    columns = range(max(0, ship.first.column), min(size, ship.last.column + 1))
    rows = range(max(0, ship.first.row), min(size, ship.last.row + 1))
    return [Square(column, row) for row in rows for column in columns]


def other(side: Side) -> Side:
    return Side.OPPONENT if side is Side.YOU else Side.YOU


def _shots(grid: ShotGrid, sunk: Iterable[Square]) -> Faces:
    size = grid.rules.size
    shots = [(at, MISS if isinstance(reply, Miss) else HIT) for at, reply in grid.replies.items()]
    return overlaid([[WATER] * size] * size, [*shots, *((square, SUNK) for square in sunk)])


def _with_newest(faces: Faces, view: View, shooter: Side) -> Faces:
    """The whole of the shooter's latest call stands out: in a salvo, that is several squares."""
    for shot in reversed(view.shots):
        if shot.by is shooter:
            column, row = shot.square
            faces[row][column] = newest(faces[row][column])
            if shot.opens_call:
                break
    return faces
