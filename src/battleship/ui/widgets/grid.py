"""One grid with its letters and numbers, at any scale, or as much of it as there is room for.

A grid is drawn by rows and a row by tiles, and each is kept: a row that has not changed is not
drawn again, and one that has is put together from tiles already made. `_tile` is a square's look.
"""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

from battleship.player.events import Side
from battleship.rules.square import COLUMNS, Square
from battleship.ui.text import drawable
from battleship.ui.widgets import colours
from battleship.ui.widgets.marks import Mark, Marks

LABEL_WIDTH = 3
_OUTSIDE = Mark("   ", colours.TEXT)
_MARGIN = Segment(" " * LABEL_WIDTH)


class Scale(NamedTuple):
    """The cells that one square takes, and how many squares are in view."""

    square_width: int
    square_height: int
    columns: int
    rows: int

    @property
    def shares_lines(self) -> bool:
        """A square two lines high has no middle line, so it takes half a line above and below."""
        return self.square_height == 2

    @property
    def width(self) -> int:
        return self.columns * self.square_width

    @property
    def height(self) -> int:
        return self.rows * self.square_height + self.shares_lines


def fit(size: int, width: int, height: int, *, spare: int = 0) -> Scale:
    """The largest scale for a grid in this room. Tall squares must leave `spare` lines over."""
    for square in ((7, 3), (5, 2)):
        scale = Scale(*square, size, size)
        if scale.width <= width and scale.height + spare <= height:
            return scale
    narrow = 2 * size <= width < 3 * size
    across = 2 if narrow else 3
    return Scale(across, 1, min(size, width // across), max(1, min(size, height)))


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


class GridSquare(NamedTuple):
    """What a click on a grid means: a square of the grid on which this side's ships lie."""

    side: Side
    square: Square


class Grid(NamedTuple):
    """One side's squares, under a line of letters and beside a column of numbers."""

    side: Side
    marks: Marks
    scale: Scale
    corner: Square = Square(0, 0)
    """The first square in view."""
    highlight: Highlight = Highlight()

    @classmethod
    def of(cls, side: Side, marks: Marks, highlight: Highlight | None = None) -> "Grid":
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
        width, height, columns, rows = self.scale
        first, top = self.corner
        letters = tuple(
            Mark(f" {COLUMNS[column]} ", _label_style(column == self.highlight.column))
            for column in range(first, first + columns)
        )
        yield _Row("", colours.TEXT, letters, letters, width, 1)
        above = outside = (_OUTSIDE,) * columns
        for row in range(top, top + rows):
            marks = self.marks[row][first : first + columns]
            style = _label_style(row == self.highlight.row)
            shared = above if self.scale.shares_lines else marks
            yield _Row(f"{row + 1:2} ", style, marks, shared, width, height)
            above = marks
        if self.scale.shares_lines:
            yield _Row("", colours.TEXT, outside, above, width, height, lines=1)


class _Row(NamedTuple):
    number: str
    number_style: Style
    marks: tuple[Mark, ...]
    above: tuple[Mark, ...]
    """The marks that share this row's top line."""
    square_width: int
    square_height: int
    lines: int | None = None
    """How many of its lines to draw, if not all."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        blocks = not (options.ascii_only or console.no_color or console.color_system is None)
        tiles = [
            _tile(mark, above, self.square_width, self.square_height, options.ascii_only, blocks)
            for mark, above in zip(self.marks, self.above, strict=True)
        ]
        for y, line in enumerate(list(zip(*tiles, strict=True))[: self.lines]):
            numbered = self.number and y == self.square_height // 2
            yield Segment(self.number, self.number_style) if numbered else _MARGIN
            yield from chain.from_iterable(line)
            yield Segment.line()


def _label_style(highlighted: bool) -> Style:
    return colours.ACT if highlighted else colours.TEXT


@lru_cache(maxsize=1024)
def _tile(
    mark: Mark, above: Mark, width: int, height: int, ascii_only: bool, blocks: bool
) -> tuple[tuple[Segment, ...], ...]:
    """The lines of one square. `blocks` says whether half blocks in two colours can be shown."""
    text = drawable(mark.text[:2] if width == 2 else mark.text.center(width), ascii_only=ascii_only)
    style = mark.drawn_style
    # Open water is the same cell whatever it surrounds, so that it need not be sent again.
    blank = colours.SEA if style.bgcolor == colours.SEA.bgcolor else style
    middle = tuple(Segment.simplify(Segment(c, blank if c == " " else style) for c in text))
    edge = (_edge(above.style, mark.style, width, blocks),)
    return ((middle,), (edge, middle), (edge, middle, edge))[height - 1]


def _edge(above: Style, below: Style, width: int, blocks: bool) -> Segment:
    """A line whose upper half belongs to one square, and whose lower half to another."""
    if above.bgcolor == below.bgcolor:
        return Segment(" " * width, colours.SEA if above.bgcolor == colours.SEA.bgcolor else above)
    if not blocks:
        return Segment(" " * width, colours.SEA)
    if above.bgcolor is None:
        return Segment("▄" * width, Style(color=below.bgcolor))
    return Segment("▀" * width, Style(color=above.bgcolor, bgcolor=below.bgcolor))
