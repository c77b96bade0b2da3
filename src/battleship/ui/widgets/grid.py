"""One grid with its letters and numbers, at any scale, or as much of it as there is room for.

A grid is drawn by rows and a row by tiles, and each is kept: a row that has not changed is not
drawn again, and one that has is put together from tiles already made. Rows are kept with their
numbers, so that all the grids in the canvas's cache share one copy of each line.
"""

from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult

from battleship.player.events import Side
from battleship.rules.square import COLUMNS, Square
from battleship.ui.terminal.canvas import Capabilities, Cell, CellBlock
from battleship.ui.widgets.art import board_colours

if TYPE_CHECKING:
    from battleship.ui.widgets.marks import Mark, Marks

LABEL_WIDTH = 3
_TALLEST = 8
"""Lines to a square. One of n lines is 2n + 1 columns wide, which looks square and has a middle."""


class Scale(NamedTuple):
    """The cells that one square takes, and how many squares are in view."""

    square_width: int
    square_height: int
    columns: int
    rows: int

    @property
    def shares_lines(self) -> bool:
        """A square of even height has no middle line, so it takes half a line above and below."""
        return self.square_height % 2 == 0

    @property
    def width(self) -> int:
        return self.columns * self.square_width

    @property
    def height(self) -> int:
        return self.rows * self.square_height + self.shares_lines


def fit(size: int, width: int, height: int) -> Scale:
    """The largest scale for a grid in this room."""
    for lines in range(_TALLEST, 1, -1):
        scale = Scale(2 * lines + 1, lines, size, size)
        if scale.width <= width and scale.height <= height:
            return scale
    narrow = 2 * size <= width < 3 * size
    across = 2 if narrow else 3
    return Scale(across, 1, max(1, min(size, width // across)), max(1, min(size, height)))


class Highlight(NamedTuple):
    """The column and the row, if any, whose labels stand out."""

    column: int | None = None
    row: int | None = None

    def within(self, square: Square) -> Square:
        """The highlighted square that is nearest to this one."""
        return Square(
            square.column if self.column is None else self.column,
            square.row if self.row is None else self.row,
        )


class Viewport:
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


def new_viewports() -> dict[Side, Viewport]:
    return {side: Viewport() for side in Side}


class GridSquare(NamedTuple):
    """What a click on a grid means: a square of the grid on which this side's ships lie."""

    side: Side
    square: Square


class Grid(NamedTuple):
    """One side's squares, under a line of letters and beside a column of numbers."""

    side: Side
    marks: "Marks"
    scale: Scale
    corner: Square = Square(0, 0)
    """The first square in view."""
    highlight: Highlight = Highlight()
    paper: str = "n"
    """The paint behind its labels."""

    @classmethod
    def of(cls, side: Side, marks: "Marks", highlight: Highlight | None = None) -> "Grid":
        """The whole grid, one line to a row."""
        scale = Scale(3, 1, len(marks), len(marks))
        return cls(side, marks, scale, highlight=highlight or Highlight())

    def fitted(self, scale: Scale, viewport: Viewport) -> "Grid":
        return self._replace(scale=scale, corner=viewport.corner(scale, len(self.marks)))

    def target_at(self, x: int, y: int, options: ConsoleOptions) -> GridSquare | None:
        scale, x, y = self.scale, x - LABEL_WIDTH, y - 1
        if not (0 <= x < scale.width and 0 <= y < scale.height):
            return None
        row = min(scale.rows - 1, y // scale.square_height)
        return GridSquare(self.side, self.corner.moved(x // scale.square_width, row))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        capabilities = Capabilities.of(console, options)
        width, height, columns, rows = self.scale
        (first, top), paper = self.corner, self.paper
        heading = _margin(paper, capabilities)
        for column in range(first, first + columns):
            letter = f" {COLUMNS[column]} ".center(width)[:width]
            heading += _label(letter, column == self.highlight.column, paper, capabilities)
        lines = [heading]
        above = outside = paper * self.scale.width
        for row in range(top, top + rows):
            marks, start = self.marks[row][first : first + columns], Square(first, row)
            highlighted = row == self.highlight.row
            upper, body, lower = _row(marks, start, highlighted, paper, width, height, capabilities)
            if self.scale.shares_lines:
                lines.append(_seam(above, upper, paper, width, capabilities))
            lines += body
            above = lower
        if self.scale.shares_lines:
            lines.append(_seam(above, outside, paper, width, capabilities))
        yield CellBlock(lines)


_Line = tuple[Cell, ...]


@lru_cache(maxsize=256)
def _label(text: str, highlighted: bool, paper: str, capabilities: Capabilities) -> _Line:
    ink, paper = ("k", "G") if highlighted else ("i", paper)
    return tuple(
        board_colours.lettered(each, ink, paper, capabilities, bold=highlighted) for each in text
    )


def _margin(paper: str, capabilities: Capabilities) -> _Line:
    return _label(" " * LABEL_WIDTH, False, paper, capabilities)


@lru_cache(maxsize=192)
def _row(
    marks: tuple["Mark", ...],
    first: Square,
    highlighted: bool,
    paper: str,
    width: int,
    height: int,
    capabilities: Capabilities,
) -> tuple[str, list[_Line], str]:
    """Its top row of pixels, the lines that it has to itself, and its bottom row of pixels."""
    from battleship.ui.widgets.art.sea import variety
    from battleship.ui.widgets.art.tiles import square_pixels, tile

    squares = [(mark, variety(x, first.row)) for x, mark in enumerate(marks, first.column)]
    tiles = [tile(mark, kind, width, height, capabilities) for mark, kind in squares]
    labels = [_margin(paper, capabilities)] * len(tiles[0])
    labels[len(labels) // 2] = _label(f"{first.row + 1:2} ", highlighted, paper, capabilities)
    lines = [tuple(chain.from_iterable(parts)) for parts in zip(labels, *tiles, strict=True)]
    if height % 2:
        return "", lines, ""
    pictures = [
        square_pixels(mark, kind, width, 2 * height, capabilities) for mark, kind in squares
    ]
    return "".join(rows[0] for rows in pictures), lines, "".join(rows[-1] for rows in pictures)


@lru_cache(maxsize=128)
def _seam(upper: str, lower: str, paper: str, width: int, capabilities: Capabilities) -> _Line:
    """The line that two rows of squares share."""
    parts = (
        board_colours.line_of(upper[x : x + width], lower[x : x + width], capabilities)
        for x in range(0, len(upper), width)
    )
    return tuple(chain(_margin(paper, capabilities), *parts))
