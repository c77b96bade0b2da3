"""What each square shows. Its three characters carry the whole meaning; colour only adds to it."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from rich.style import Style

from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.shots import Miss, ShotGrid
from battleship.rules.square import Ship, Square
from battleship.ui.terminal.painter import UNDERLINE_IF_NO_COLOUR
from battleship.ui.widgets import colours


class Mark(NamedTuple):
    """What one square shows, at any scale."""

    text: str
    style: Style
    newest: bool = False
    """Whether it belongs to its side's latest call."""

    @property
    def drawn_style(self) -> Style:
        return self.style + UNDERLINE_IF_NO_COLOUR if self.newest else self.style


Marks = tuple[tuple[Mark, ...], ...]
"""A grid, by row and then by column."""

WATER = Mark(" · ", colours.SEA)
MISS = Mark(" ○ ", colours.MISS)
HIT = Mark(" X ", colours.HIT)
SUNK = Mark("≈X≈", colours.WRECKS[0])
PICKED = Mark(" ◆ ", colours.PICKED)
SIGHT_ROW = Mark("───", colours.SIGHT)
SIGHT_COLUMN = Mark(" │ ", colours.SIGHT)


def hull(index: int, initial: str) -> Mark:
    return Mark(f" {initial} ", colours.HULLS[index % len(colours.HULLS)])


def newest(mark: Mark) -> Mark:
    """A hit ship keeps its initial, and a sunk one its wave, on the left."""
    left = "»" if mark.text[0] == " " else mark.text[0]
    style = {colours.MISS: colours.NEW_MISS, colours.HIT: colours.NEW_HIT}.get(
        mark.style, mark.style
    )
    return Mark(f"{left}{mark.text[1]}«", style, newest=True)


def cursor(mark: Mark) -> Mark:
    middle = mark.text[1]
    if mark.style in colours.HEAT:
        return Mark(mark.text[:2] + "%", colours.ACT)
    return Mark(f"[{'+' if middle in '·─│' else middle}]", colours.ACT)


def held_marks(squares: Sequence[Square], initial: str, *, fits: bool) -> dict[Square, Mark]:
    """A ship in hand, in brackets; or between exclamation marks, where it cannot be dropped."""
    (left, right), style = (("[", "]"), colours.HELD) if fits else (("!", "!"), colours.BLOCKED)

    def end(square: Square, way: int, bracket: str) -> str:
        return " " if square.moved(way, 0) in squares else bracket

    return {at: Mark(end(at, -1, left) + initial + end(at, 1, right), style) for at in squares}


def fleet_marks(view: View, side: Side, ships: Sequence[Ship | None]) -> Marks:
    """One side's ships, with the other's shots on them."""
    shooter = other(side)
    grid = view.grids[shooter]
    shown: dict[Square, Mark] = {}
    initials = [name.initial for name in view.names]
    for index, ship in enumerate(ships):
        initial = initials[index] if index < len(initials) else "?"
        squares = on_grid(ship, view.rules.size) if ship else []
        style = colours.WRECKS[index % 2] if grid.hits.issuperset(squares) else colours.HIT
        for square in squares:
            if square in grid.replies:
                # A miss on a ship is a cheat's lie, and is left for all to see.
                shown[square] = Mark(f"{initial}{'X' if square in grid.hits else '○'} ", style)
            else:
                shown[square] = hull(index, initial)
    return _with_newest(overlaid(_shots(grid, ()), shown.items()), view, shooter)


def shot_marks(view: View, side: Side, sunk: Set[Square]) -> Marks:
    """One side's grid as the other knows it."""
    return _with_newest(_shots(view.grids[other(side)], sunk), view, other(side))


def known_marks(grid: ShotGrid) -> Marks:
    return _shots(grid, deduce_sunk(grid))


def deduce_sunk(grid: ShotGrid) -> Set[Square]:
    if not grid.sunk:
        return frozenset()
    from battleship.bots.inference import sunk_squares

    return sunk_squares(grid)


def heat_marks(chances: Mapping[Square, float]) -> dict[Square, Mark]:
    """Each chance as a percentage, the brighter the nearer it is to the best."""
    best = max(chances.values(), default=0)
    return {
        square: Mark(
            f"{min(99, max(1, round(100 * chance))):2} ",
            colours.HEAT[int(chance / best * (len(colours.HEAT) - 0.5))],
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


def other(side: Side) -> Side:
    return Side.OPPONENT if side is Side.YOU else Side.YOU


def _shots(grid: ShotGrid, sunk: Iterable[Square]) -> Marks:
    size = grid.rules.size
    shots = [(at, MISS if isinstance(reply, Miss) else HIT) for at, reply in grid.replies.items()]
    return overlaid(((WATER,) * size,) * size, [*shots, *((square, SUNK) for square in sunk)])


def _with_newest(rows: Marks, view: View, shooter: Side) -> Marks:
    """The whole of the shooter's latest call stands out: in a salvo, that is several squares."""
    latest = []
    for shot in reversed(view.shots):
        if shot.by is shooter:
            latest.append(shot.square)
            if shot.opens_call:
                break
    return overlaid(rows, ((at, newest(rows[at.row][at.column])) for at in latest))
