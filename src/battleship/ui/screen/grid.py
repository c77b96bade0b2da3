"""Draws one labelled grid, at any scale, or as much of it as there is room for."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from battleship.player.events import Side
from battleship.rules.square import COLUMNS, Square
from battleship.ui.screen import ink
from battleship.ui.screen.canvas import Box, Canvas, Cells, to_cells
from battleship.ui.screen.ink import Ink, Theme
from battleship.ui.screen.marks import WATER, Face, Faces
from battleship.ui.terminal.keys import Spot

LABEL_WIDTH = 3
_SHORE = Face("   ", ink.TEXT)


class Scale(NamedTuple):
    """The cells that one square takes, and how many squares are in view."""

    square_width: int
    square_height: int
    columns: int
    rows: int

    @property
    def seamed(self) -> bool:
        """A square two lines high has no middle line, so it takes half a line above and below."""
        return self.square_height == 2

    @property
    def width(self) -> int:
        return self.columns * self.square_width

    @property
    def height(self) -> int:
        return self.rows * self.square_height + self.seamed


class Lit(NamedTuple):
    """The labels to light up."""

    column: int | None = None
    row: int | None = None

    def within(self, square: Square) -> Square:
        """The lit square that is nearest to this one."""
        return Square(
            square.column if self.column is None else self.column,
            square.row if self.row is None else self.row,
        )


class Window:
    """The part of a grid that is in view. It moves only when asked, or to keep up with a focus."""

    def __init__(self) -> None:
        self.focus: Square | None = None
        self._corner = Square(0, 0)

    def scroll(self, rows: int, columns: int = 0) -> None:
        self.focus, self._corner = None, self._corner.moved(columns, rows)

    def corner(self, scale: Scale, size: int) -> Square:
        def follow(start: int, focus: int, span: int) -> int:
            return max(0, min(max(start, focus - span + 1), focus, size - span))

        focus = self.focus or self._corner
        self._corner = Square(
            follow(self._corner.column, focus.column, scale.columns),
            follow(self._corner.row, focus.row, scale.rows),
        )
        return self._corner


def fit(size: int, width: int, height: int, *, spare: int = 0) -> Scale:
    """The largest scale for a grid in this room. Tall squares must leave `spare` lines over."""
    for square in ((7, 3), (5, 2)):
        scale = Scale(*square, size, size)
        if scale.width <= width and scale.height + spare <= height:
            return scale
    narrow = 2 * size <= width < 3 * size
    across = 2 if narrow else 3
    return Scale(across, 1, min(size, width // across), max(1, min(size, height)))


def draw_grid(
    canvas: Canvas, x: int, y: int, side: Side, faces: Faces, scale: Scale, corner: Square, lit: Lit
) -> None:
    """From the top left of the labels: the letters are on line `y`, and the squares below."""
    left, top, theme = x + LABEL_WIDTH, y + 1, canvas.theme
    across, down, columns, rows = scale
    first = corner.column
    letters = tuple(
        Face(f" {COLUMNS[column]} ", ink.ACT if column == lit.column else ink.TEXT)
        for column in range(first, first + columns)
    )
    canvas.put(left, y, _marks(letters, across, theme))
    above = (_SHORE,) * columns
    for offset in range(rows):
        row, line = corner.row + offset, top + offset * down
        shown = tuple(faces[row][first : first + columns])
        if scale.seamed:
            canvas.put(left, line, _seam(above, shown, across, theme))
        elif down == 3:
            for edge in (line, line + 2):
                canvas.put(left, edge, _seam(shown, shown, across, theme))
        pen = ink.ACT if row == lit.row else ink.TEXT
        canvas.put(x, line + down // 2, to_cells(f"{row + 1:2} ", pen, theme.ascii_only))
        canvas.put(left, line + down // 2, _marks(shown, across, theme))
        above = shown
    if scale.seamed:
        canvas.put(left, top + rows * down, _seam(above, (_SHORE,) * columns, across, theme))

    def spot(right: int, below: int) -> Spot:
        return Spot(side, corner.moved(right // across, min(rows - 1, below // down)))

    canvas.on_click(Box(left, top, scale.width, scale.height), spot)


@lru_cache(maxsize=256)
def _marks(faces: tuple[Face, ...], width: int, theme: Theme) -> Cells:
    return tuple(chain.from_iterable([_tile(face, width, theme.ascii_only) for face in faces]))


@lru_cache(maxsize=512)
def _tile(face: Face, width: int, ascii_only: bool) -> Cells:
    text, pen = face
    cells = to_cells(text[:2] if width == 2 else text.center(width), pen, ascii_only)
    if pen.back != ink.SEA.back:
        return cells
    # Open water is the same cell whatever it surrounds, so that it need not be sent again.
    [water] = to_cells(" ", ink.SEA, ascii_only)
    return tuple(water if cell[0] == " " else cell for cell in cells)


@lru_cache(maxsize=128)
def _seam(above: tuple[Face, ...], below: tuple[Face, ...], width: int, theme: Theme) -> Cells:
    pairs = zip(above, below, strict=True)
    return tuple(chain.from_iterable([_join(a.pen, b.pen, width, theme) for a, b in pairs]))


@lru_cache(maxsize=256)
def _join(above: Ink, below: Ink, width: int, theme: Theme) -> Cells:
    if above.back == below.back:
        text, pen = " ", WATER.pen if above.back == WATER.pen.back else above._replace(fresh=False)
    elif theme.ascii_only or not theme.colour:
        text, pen = " ", WATER.pen
    elif above.back is None:
        text, pen = "▄", Ink(below.back)
    else:
        text, pen = "▀", Ink(above.back, below.back)
    return to_cells(text * width, pen, theme.ascii_only)
