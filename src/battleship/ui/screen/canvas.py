"""One frame: the cells of the screen, and what a click on each of them means.

All text reaches a cell through `printable`, so nothing drawn here can control the terminal.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import get_character_cell_size

from battleship.ui.screen import ink
from battleship.ui.screen.ink import Ink, Theme
from battleship.ui.terminal.keys import Spot
from battleship.ui.text import printable

Cell = tuple[str, Ink]
"""A character and its ink. A wide character is followed by a cell whose text is empty."""
Cells = tuple[Cell, ...]
Span = tuple[str, Ink]

BLANK: Cell = (" ", ink.TEXT)
_ASCII_MARKS = str.maketrans("○·»«≈■─│╭╯└━┃┏┛◆‹›←↑→↓×•", "o.><~=-|+++####*<><^>vx*")


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Canvas:
    def __init__(self, width: int, height: int, theme: Theme) -> None:
        self.width, self.height, self.theme = width, height, theme
        self.rows = [[BLANK] * width for _ in range(height)]
        self.title = "Battleship"
        self.caret: tuple[int, int] | None = None
        self.mouse = True
        """False leaves the mouse to the terminal, so that text can be selected and copied."""
        self._zones: list[tuple[Box, str | Callable[[int, int], Spot]]] = []

    def cells(self, *spans: Span) -> Cells:
        return sum((to_cells(text, pen, self.theme.ascii_only) for text, pen in spans), ())

    def put(self, x: int, y: int, cells: Sequence[Cell], width: int | None = None) -> int:
        """Draw what fits, ending in an ellipsis if that is not all. Returns the next column."""
        room = self.width - x if width is None else min(width, self.width - x)
        if not 0 <= y < self.height or x < 0 or room <= 0:
            return x
        if len(cells) > room:
            dots = self.cells(("…", cells[room - 1][1]))[:room]
            cells = (*_cut(cells, room - len(dots)), *dots)
        self.rows[y][x : x + len(cells)] = cells
        return x + len(cells)

    def write(self, x: int, y: int, *spans: Span, width: int | None = None) -> int:
        return self.put(x, y, self.cells(*spans), width)

    def centre(self, y: int, *spans: Span) -> None:
        cells = self.cells(*spans)
        self.put(max(0, (self.width - len(cells)) // 2), y, cells)

    def wrap(self, text: str, pen: Ink, width: int) -> tuple[Cells, ...]:
        return _wrap(text, pen, max(2, width), self.theme.ascii_only)

    def on_click(self, box: Box, meaning: str | Callable[[int, int], Spot]) -> None:
        """A click in the box is this key, or the square at that offset from the box's corner."""
        self._zones.append((box, meaning))

    def at(self, x: int, y: int) -> str | Spot | None:
        for box, meaning in reversed(self._zones):
            if box.x <= x < box.x + box.width and box.y <= y < box.y + box.height:
                return meaning if isinstance(meaning, str) else meaning(x - box.x, y - box.y)
        return None


def to_cells(text: str, pen: Ink, ascii_only: bool) -> Cells:
    """Short texts come back on every frame, and are kept. Long ones would fill the memory."""
    return (_kept_cells if len(text) <= 100 else _cells)(text, pen, ascii_only)


def _cells(text: str, pen: Ink, ascii_only: bool) -> Cells:
    text = printable(text.translate(_ASCII_MARKS) if ascii_only else text, ascii_only=ascii_only)
    cells: list[Cell] = []
    for character in text:
        if width := get_character_cell_size(character):
            cells.append(_cell(character, pen))
            cells += [_cell("", pen)] * (width - 1)
        elif cells and character != "\ufe0f":
            # An accent joins its letter. The emoji selector is dropped, because terminals
            # disagree on how wide it makes a character.
            base = -1 if cells[-1][0] else -2
            cells[base] = (cells[base][0] + character, pen)
    return tuple(cells)


_kept_cells = lru_cache(maxsize=512)(_cells)


@lru_cache(maxsize=2048)
def _cell(character: str, pen: Ink) -> Cell:
    """Equal cells are one object, so that frames are small and compare by identity."""
    return character, pen


def _cut(cells: Sequence[Cell], width: int) -> Cells:
    """The first `width` cells, with a space in place of half a wide character."""
    if 0 < width < len(cells) and not cells[width][0]:
        return (*cells[: width - 1], (" ", cells[width][1]))
    return tuple(cells[:width])


@lru_cache(maxsize=96)
def _wrap(text: str, pen: Ink, width: int, ascii_only: bool) -> tuple[Cells, ...]:
    lines = []
    rest = _cells(text, pen, ascii_only)
    while len(rest) > width:
        space = next((i for i in range(width, 0, -1) if rest[i][0] == " "), None)
        end = space or (width if rest[width][0] else width - 1)
        lines.append(rest[:end])
        rest = rest[end + bool(space) :]
    return (*lines, rest)
