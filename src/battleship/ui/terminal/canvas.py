"""One frame: rich renderables laid out as cells, and what a click on each cell means.

A renderable that is a named tuple is a value, so its cells are kept and used again, whether it is
drawn by itself or yielded by another. A part of a frame that has not changed costs one look-up.

All text reaches a cell through `drawable`, so nothing drawn here can control the terminal.
"""

import io
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple, Self

from rich.cells import get_character_cell_size
from rich.color import ColorSystem
from rich.console import Console, ConsoleOptions, ConsoleRenderable, RenderResult
from rich.region import Region
from rich.segment import Segment
from rich.style import Style

from battleship.ui.printable import drawable

Cell = tuple[str, Style]
"""A character and its style. A wide character is followed by a cell whose text is empty."""
_Cells = tuple[Cell, ...]

BLANK: Cell = (" ", Style.null())
_LONGEST_KEPT = 100
"""In characters. Short segments come back on every frame; long ones would fill the memory."""
_FEW_COLOURS = r"linux|xterm|xterm-color|screen|rxvt|cons25|.*-(8|16)color"
_SYSTEMS: dict[Literal["standard", "256", "truecolor"], ColorSystem] = {
    "standard": ColorSystem.STANDARD,
    "256": ColorSystem.EIGHT_BIT,
    "truecolor": ColorSystem.TRUECOLOR,
}


class Capabilities(NamedTuple):
    """What a terminal can show."""

    colours: ColorSystem | None = ColorSystem.EIGHT_BIT
    """None means no colour. The painter takes the nearest to any colour that this system lacks."""
    ascii_only: bool = False

    @classmethod
    def detect(cls, *, ascii_only: bool) -> Self:
        term = os.environ.get("TERM", "")
        if os.environ.get("NO_COLOR") or term.startswith(("vt", "ansi")):
            return cls(None, ascii_only)
        # GNU screen passes on COLORTERM, but garbles true colour. tmux may share its TERM.
        in_screen = (term.startswith("screen") and "TMUX" not in os.environ) or "STY" in os.environ
        if os.environ.get("COLORTERM") in ("truecolor", "24bit") and not in_screen:
            return cls(ColorSystem.TRUECOLOR, ascii_only)
        if re.fullmatch(_FEW_COLOURS, term):
            return cls(ColorSystem.STANDARD, ascii_only)
        return cls(ColorSystem.EIGHT_BIT, ascii_only)

    @classmethod
    def of(cls, console: Console, options: ConsoleOptions) -> Self:
        """What a renderable is being drawn for."""
        named = (system for name, system in _SYSTEMS.items() if name == console.color_system)
        return cls(None if console.no_color else next(named, None), options.ascii_only)


class CellBlock:
    """Lines of cells from `cell_of`, which a canvas takes as they are."""

    def __init__(self, lines: Sequence[_Cells]) -> None:
        self.lines = lines

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.lines:
            yield from segments(line)
            yield Segment.line()


class Canvas:
    """A rectangle of cells on which renderables are drawn."""

    def __init__(self, width: int, height: int, capabilities: Capabilities) -> None:
        self.width, self.height, self.capabilities = width, height, capabilities
        self.ascii_only = capabilities.ascii_only
        self.rows = [[BLANK] * width for _ in range(height)]
        self.title = ""
        self.caret: tuple[int, int] | None = None
        self.mouse = True
        """False leaves the mouse to the terminal, so that text can be selected and copied."""
        self._zones: list[tuple[Region, Callable[[int, int], object]]] = []

    def draw(
        self,
        renderable: ConsoleRenderable,
        x: int,
        y: int,
        width: int | None = None,
        height: int | None = None,
        *,
        target: object = None,
    ) -> None:
        """Draw what fits in the room given, which by default runs to the canvas's edges.

        A click on it means `target`. A renderable whose parts mean different things has a method
        `target_at(x, y, options)` instead. A target that is a string is a key to press.
        """
        width = self.width - x if width is None else min(width, self.width - x)
        height = self.height - y if height is None else min(height, self.height - y)
        if min(x, y) < 0 or min(width, height) <= 0:
            return
        lines = _lines(renderable, width, self.capabilities)[:height]
        for row, cells in zip(self.rows[y : y + height], lines, strict=False):
            row[x : x + len(cells)] = cells
        region = Region(x, y, max(map(len, lines), default=0), len(lines))
        if target is not None:
            self._zones.append((region, lambda _x, _y: target))
        elif target_at := getattr(renderable, "target_at", None):
            options = _options(width, self.capabilities)
            self._zones.append((region, lambda x, y: target_at(x, y, options)))

    def fill(self, region: Region, cell: Cell) -> None:
        cells = [cell] * (min(self.width, region.x + region.width) - region.x)
        for row in self.rows[region.y : region.y + region.height]:
            row[region.x : region.x + len(cells)] = cells

    def target_at(self, x: int, y: int) -> object:
        """What a click on this cell means, or None."""
        for (left, top, width, height), find in reversed(self._zones):
            inside = left <= x < left + width and top <= y < top + height
            if inside and (target := find(x - left, y - top)) is not None:
                return target
        return None


def segments(row: Sequence[Cell]) -> list[Segment]:
    """A row in runs of one style, without the blanks at its end."""
    end = max((x + 1 for x, cell in enumerate(row) if cell != BLANK), default=0)
    runs = groupby(row[:end], itemgetter(1))
    return [Segment("".join(text for text, _ in cells), style) for style, cells in runs]


@cache
def console_for(capabilities: Capabilities) -> Console:
    """A console that only renders. It takes no string for markup, and asks no terminal anything."""
    system = capabilities.colours or ColorSystem.EIGHT_BIT
    return Console(
        file=io.StringIO(),
        width=80,
        height=24,
        color_system=next(name for name in _SYSTEMS if _SYSTEMS[name] is system),
        no_color=capabilities.colours is None,
        markup=False,
        emoji=False,
        highlight=False,
        legacy_windows=False,
        force_jupyter=False,
    )


@lru_cache(maxsize=64)
def _options(width: int, capabilities: Capabilities) -> ConsoleOptions:
    options = console_for(capabilities).options.update_width(width)
    return replace(options, encoding="ascii" if capabilities.ascii_only else "utf-8")


def _lines(
    renderable: ConsoleRenderable, width: int, capabilities: Capabilities
) -> tuple[_Cells, ...]:
    render = _render_once if isinstance(renderable, tuple) else _render
    return render(renderable, width, capabilities)


def _render(
    renderable: ConsoleRenderable, width: int, capabilities: Capabilities
) -> tuple[_Cells, ...]:
    """As `Console.render_lines`, but into cells, and without rendering a value twice."""
    console, options = console_for(capabilities), _options(width, capabilities)
    ascii_only = capabilities.ascii_only
    lines: list[_Cells] = []
    line: list[Cell] = []

    def add(segment: Segment) -> None:
        text, style, _ = segment
        while "\n" in text:
            last, _newline, text = text.partition("\n")
            lines.append(_crop([*line, *_cells(last, style, ascii_only)], width))
            line.clear()
        convert = _cells_once if len(text) <= _LONGEST_KEPT else _cells
        line.extend(convert(text, style, ascii_only))

    for part in renderable.__rich_console__(console, options):
        if isinstance(part, Segment):
            add(part)
        elif isinstance(part, CellBlock) and not line:
            lines += [_crop(cells, width) for cells in part.lines]
        elif isinstance(part, tuple) and not line:
            lines += _render_once(part, width, capabilities)
        else:
            for segment in console.render(part, options):
                add(segment)
    return (*lines, _crop(line, width)) if line else tuple(lines)


_render_once: Callable[..., tuple[_Cells, ...]] = lru_cache(maxsize=384, typed=True)(_render)


def _cells(text: str, style: Style | None, ascii_only: bool) -> _Cells:
    style = style or BLANK[1]
    cells: list[Cell] = []
    for character in drawable(text, ascii_only=ascii_only):
        if width := get_character_cell_size(character):
            cells.append(_cell(character, style))
            cells += [_cell("", style)] * (width - 1)
        elif cells:
            # An accent joins its letter.
            base = -1 if cells[-1][0] else -2
            cells[base] = (cells[base][0] + character, style)
    return tuple(cells)


def cell_of(character: str, style: Style, capabilities: Capabilities) -> Cell:
    """The cell for a character that is one column wide."""
    return _cells(character, style, capabilities.ascii_only)[0]


_cells_once = lru_cache(maxsize=512)(_cells)


@lru_cache(maxsize=4096)
def _cell(character: str, style: Style) -> Cell:
    """Equal cells are one object, so that frames are small and compare by identity."""
    return BLANK if (character, style) == BLANK else (character, style)


def _crop(cells: Sequence[Cell], width: int) -> _Cells:
    """The first `width` cells, with a space in place of half a wide character."""
    if width < len(cells) and not cells[width][0]:
        return (*cells[: width - 1], (" ", cells[width][1]))
    return tuple(cells[:width])
