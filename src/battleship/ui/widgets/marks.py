"""What each square shows. Its three characters carry the whole meaning; pictures only add to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.fleet import ship_names
from battleship.rules.shots import Miss, ShotGrid, named_ship
from battleship.rules.square import Ship, Square
from battleship.ui.widgets.art.ships import Coat, Hull, lettered_place
from battleship.ui.words import call_of

_HEAT = "12345"


class Figure(StrEnum):
    """What a shot has left on a square."""

    NOTHING = auto()
    FOAM = auto()
    FIRE = auto()
    WRECKAGE = auto()


class Mark(NamedTuple):
    """What one square shows, at any scale. Its colours are named as in `art.board_colours`."""

    text: str
    figure: Figure = Figure.NOTHING
    ink: str = ""
    """For the text, if not black or white."""
    plate: str = ""
    """In place of the water."""
    corners: str = ""
    """For a sight round the square."""
    newest: bool = False
    """Whether it belongs to its side's latest call."""
    hull: Hull | None = None
    place: int = 0
    """Which of the hull's squares it is, from the top or left."""
    lettered: bool = False
    """Whether it is the one on which the hull's initial is seen."""


Marks = tuple[tuple[Mark, ...], ...]
"""A grid, by row and then by column."""

WATER = Mark(" · ", ink="e")
MISS = Mark(" ○ ", Figure.FOAM, ink="I")
HIT = Mark(" X ", Figure.FIRE)
SUNK = Mark("≈X≈", Figure.WRECKAGE)
RULED_OUT = Mark(" • ", ink="i", plate="z")
PICKED = Mark(" ◆ ", ink="P", corners="P")
BEST = Mark("(◆)", plate="F")
SIGHT_ROW = Mark("───", ink="G")
SIGHT_COLUMN = Mark(" │ ", ink="G")


def newest(mark: Mark) -> Mark:
    """A hit ship keeps its initial, and a sunk one its wave, on the left."""
    left = "»" if mark.text[0] == " " else mark.text[0]
    return mark._replace(text=f"{left}{mark.text[1]}«", newest=True)


def pencilled(mark: Mark) -> Mark:
    """With the player's own mark, which takes nothing away from what the square says."""
    if mark is WATER:
        return Mark(" ? ", plate="V")
    return mark._replace(text=mark.text[:2] + "?")


def cursor(mark: Mark) -> Mark:
    """On the odds it has no brackets, which would run into the figures on either side."""
    if mark.plate and mark.plate in _HEAT:
        return mark._replace(plate="G")
    middle = mark.text[1]
    if mark.text[2] == "?":
        return mark._replace(text=f"[{middle}?", corners="G", lettered=True)
    if middle in "·─│":
        return Mark("[+]", ink="G", corners="G")
    return mark._replace(text=f"[{middle}]", corners="G", lettered=True)


def hull_marks(ship: Ship, initial: str, size: int, coat: Coat) -> dict[Square, Mark]:
    """A ship with no hit on it, as far as it is on the grid."""
    squares = on_grid(ship, size)
    straight = ship.first.row == ship.last.row or ship.first.column == ship.last.column
    if not (straight and squares):
        return dict.fromkeys(squares, Mark(f" {initial} ", plate="h"))
    hull = Hull(initial, len(squares), ship.vertical, coat)
    return {
        at: Mark(f" {initial} ", hull=hull, place=place, lettered=place == lettered_place(hull))
        for place, at in enumerate(squares)
    }


def held_marks(ship: Ship, initial: str, size: int, *, fits: bool) -> dict[Square, Mark]:
    """A ship in hand, in brackets; or between exclamation marks, where it cannot be dropped."""
    (left, right), coat = (("[", "]"), Coat.HELD) if fits else (("!", "!"), Coat.BLOCKED)
    shown = hull_marks(ship, initial, size, coat)

    def end(square: Square, way: int, bracket: str) -> str:
        return " " if square.moved(way, 0) in shown else bracket

    return {
        at: mark._replace(text=end(at, -1, left) + initial + end(at, 1, right))
        for at, mark in shown.items()
    }


def fleet_marks(
    view: View, side: Side, ships: Sequence[Ship | None], *, newest: bool = True
) -> Marks:
    """One side's ships, with the other's shots on them."""
    grid = view.grids[side.other]
    shown: dict[Square, Mark] = {}
    initials = [name.initial for name in view.names]
    for index, ship in enumerate(ships):
        if ship:
            shown |= _under_fire(ship, initials[index] if index < len(initials) else "?", grid)
    rows = overlaid(_shots(grid), shown.items())
    return _with_newest(rows, view, side.other) if newest else rows


def _under_fire(ship: Ship, initial: str, grid: ShotGrid) -> dict[Square, Mark]:
    sunk = grid.hits.issuperset(on_grid(ship, grid.rules.size))
    shown = hull_marks(ship, initial, grid.rules.size, Coat.WRECKED if sunk else Coat.AFLOAT)
    whole = [at for at in shown if at not in grid.replies]
    if whole and not any(shown[at].lettered for at in whole):
        # The initial moves out of the flames.
        shown = {at: mark._replace(lettered=at == whole[0]) for at, mark in shown.items()}
    for at in shown.keys() & grid.replies.keys():
        # A miss on a ship is a cheat's lie, and is left for all to see.
        shot = HIT if at in grid.hits else MISS
        figure = Figure.NOTHING if sunk else shot.figure
        shown[at] = shown[at]._replace(text=f"{initial}{shot.text[1]} ", figure=figure)
    return shown


def shot_marks(view: View, side: Side) -> Marks:
    """One side's grid as the other knows it."""
    return _with_newest(known_marks(view.grids[side.other]), view, side.other)


def known_marks(grid: ShotGrid) -> Marks:
    """The shots, and what their replies prove of the ships that have sunk."""
    named = {
        at: name.initial for at in grid.hits if (name := named_ship(grid.rules, grid.replies[at]))
    }
    shown = dict.fromkeys(grid.too_close(), RULED_OUT)
    shown |= dict.fromkeys(grid.hits, HIT)
    if grid.sunk:
        from battleship.inference.sunk import sunk_ships, sunk_squares

        shown |= dict.fromkeys(sunk_squares(grid), SUNK)
        for ship in sunk_ships(grid):
            fleet = zip(grid.rules.ships, ship_names(grid.rules.ships), strict=True)
            initials = [name.initial for length, name in fleet if length == ship.length]
            initial = named.get(ship.first) or (initials[0] if len(initials) == 1 else "?")
            parts = hull_marks(ship, initial, grid.rules.size, Coat.WRECKED)
            shown |= {at: mark._replace(text=SUNK.text) for at, mark in parts.items()}
    for at, initial in named.items():
        shown[at] = shown[at]._replace(text=initial + shown[at].text[1:], lettered=True)
    return overlaid(_shots(grid), shown.items())


def heat_marks(chances: Mapping[Square, float]) -> dict[Square, Mark]:
    """Each chance as a percentage, the brighter the nearer it is to the best."""
    best = max(chances.values(), default=0)
    return {
        square: Mark(
            f"{min(99, max(1, round(100 * chance))):2} ",
            plate=_HEAT[int(chance / best * (len(_HEAT) - 0.5))],
        )
        for square, chance in chances.items()
        if chance > 0
    }


def overlaid(rows: Marks, extra: Iterable[tuple[Square, Mark]]) -> Marks:
    changed = list(map(list, rows))
    for square, mark in extra:
        if square.on_grid(len(rows)):
            changed[square.row][square.column] = mark
    return tuple(map(tuple, changed))


def each_mark(rows: Marks) -> Iterator[tuple[Square, Mark]]:
    return ((Square(x, y), mark) for y, row in enumerate(rows) for x, mark in enumerate(row))


def sighted(rows: Marks, column: int | None, row: int | None) -> Marks:
    """With the lines of a gunsight over the open water, and the cursor where they cross."""
    size = range(len(rows))
    changed = list(map(list, rows))
    if column is not None and column in size:
        for line in changed:
            if line[column] is WATER:
                line[column] = SIGHT_COLUMN
    if row is not None and row in size:
        changed[row] = [SIGHT_ROW if mark is WATER else mark for mark in changed[row]]
        if column is not None and column in size:
            changed[row][column] = cursor(changed[row][column])
    return tuple(map(tuple, changed))


def on_grid(ship: Ship, size: int) -> list[Square]:
    """A cheat's ship, or one half typed, may run any distance off the grid."""
    columns = range(max(0, ship.first.column), min(size, ship.last.column + 1))
    rows = range(max(0, ship.first.row), min(size, ship.last.row + 1))
    return [Square(column, row) for row in rows for column in columns]


def _shots(grid: ShotGrid) -> Marks:
    size = grid.rules.size
    shots = [(at, MISS if isinstance(reply, Miss) else HIT) for at, reply in grid.replies.items()]
    return overlaid(((WATER,) * size,) * size, shots)


def _with_newest(rows: Marks, view: View, shooter: Side) -> Marks:
    """The whole of the shooter's latest call stands out: in a salvo, that is several squares."""
    last = next((shot for shot in reversed(view.shots) if shot.by is shooter), None)
    latest = [shot.square for shot in call_of(last, view)] if last else []
    return overlaid(rows, ((at, newest(rows[at.row][at.column])) for at in latest))
