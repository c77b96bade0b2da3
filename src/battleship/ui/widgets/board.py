"""A board: a grid with its title above and the state of its fleet below. And two side by side.

The characters on the squares are in `marks`, and their colours in `colours`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.region import Region
from rich.segment import Segment
from rich.style import Style

from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.square import Ship
from battleship.ui import words
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets import colours, marks
from battleship.ui.widgets.grid import LABEL_WIDTH, Grid, Highlight, Scale, Viewport, fit
from battleship.ui.widgets.marks import Marks
from battleship.ui.widgets.text import Label, short_name

EXTRA_LINES = 4
"""The lines round a grid: its title, its letters, and two on its fleet."""
_ARROWS_WIDTH = 8


class FleetList(NamedTuple):
    """A line of ships: each at its true length if all fit; failing that as numbers, or counts."""

    heading: str
    lengths: tuple[int, ...]
    style: Style

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lengths, room = self.lengths, options.max_width
        parts = [(f"{self.heading:7}", colours.QUIET)]
        if not lengths:
            parts.append(("none", colours.QUIET))
        elif 6 + sum(lengths) + len(lengths) <= room and max(lengths) < 10:
            for length in lengths:
                ship = (str(length), colours.STRONG), ("■" * (length - 1), self.style)
                parts += [*ship, (" ", colours.TEXT)]
            parts.pop()
        else:
            text = " ".join(map(str, lengths))
            if 7 + len(text) > room:
                counts = Counter(lengths).items()
                text = " ".join(f"{n}×{k}" if k > 1 else str(n) for n, k in counts)
            parts.append((text, colours.TEXT))
        yield Label.of(*parts)


class Board(NamedTuple):
    """A grid between its title and some lines of notes. The title is any text, such as a name."""

    title: str
    grid: Grid
    notes: tuple[FleetList | Label, ...] = ()
    active: bool = False

    def target_at(self, x: int, y: int, options: ConsoleOptions) -> object:
        arrows = self._arrows()
        offset = x - (LABEL_WIDTH + self.grid.scale.width - _ARROWS_WIDTH)
        if y == 0 and any(arrows.values()) and 0 <= offset < _ARROWS_WIDTH:
            return list(arrows)[offset // 2]
        return self.grid.target_at(x, y - 1, options)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        title = Label.of((self.title, colours.ACCENT if self.active else colours.STRONG))
        if any((arrows := self._arrows()).values()):
            room = self.grid.scale.width - _ARROWS_WIDTH
            text = title.text(options.ascii_only, room, pad=True)
            shown = "".join(f" {arrow:1}" for arrow in arrows.values())
            title = Label.of((text.plain, title.parts[0][1]), (shown, colours.ACCENT))
        yield _Indented(title)
        yield self.grid
        yield from map(_Indented, self.notes)

    def _arrows(self) -> dict[str, str]:
        """By the key that goes that way, an arrow if there is more of the grid there."""
        (column, row), scale, size = self.grid.corner, self.grid.scale, len(self.grid.marks)
        return {
            "left": "←" * (column > 0),
            "up": "↑" * (row > 0),
            "down": "↓" * (row + scale.rows < size),
            "right": "→" * (column + scale.columns < size),
        }


class _Indented(NamedTuple):
    """A line that starts where the squares do. Unlike `Padding`, it leaves its right side alone."""

    line: FleetList | Label

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Segment(" " * LABEL_WIDTH)
        yield from console.render(self.line, options.update_width(options.max_width - LABEL_WIDTH))


def playing_board(
    view: View,
    side: Side,
    title: str,
    rows: Marks,
    highlight: Highlight | None = None,
    *,
    active: bool = False,
) -> Board:
    """One side's squares, over the lengths that it has afloat and has lost."""
    shots = view.grids[marks.other(side)]
    notes = (
        FleetList("Afloat", tuple(shots.afloat), colours.ACCENT),
        FleetList("Sunk", tuple(sorted(shots.sunk, reverse=True)), colours.WARNING),
    )
    return Board(title, Grid.of(side, rows, highlight), notes, active)


def name_of(view: View, side: Side) -> str:
    return short_name(view.name if side is Side.YOU else view.opponent)


def final_board(view: View, side: Side, ships: Sequence[Ship | None] | None) -> Board:
    """A fleet, if it is known, with every shot at it and how the shooter did."""
    shooter = marks.other(side)
    shots = view.grids[shooter]
    if ships and any(ships):
        title, rows = "fleet", marks.fleet_marks(view, side, ships)
    else:
        title, rows = "fleet, unseen", marks.shot_marks(view, side, marks.deduce_sunk(shots))
    sank = f"{name_of(view, shooter)} sank {len(shots.sunk)} of {len(view.rules.ships)}"
    notes = Label.of((sank, colours.TEXT)), Label.of((words.tally(view, shooter), colours.QUIET))
    return Board(f"{name_of(view, side)}'s {title}", Grid.of(side, rows), notes)


def final_boards(view: View) -> dict[Side, Board]:
    theirs = view.result.opponent_fleet if view.result else None
    return {
        Side.YOU: final_board(view, Side.YOU, view.ships),
        Side.OPPONENT: final_board(view, Side.OPPONENT, theirs),
    }


def new_viewports() -> dict[Side, Viewport]:
    return {side: Viewport() for side in Side}


class BoardLayout(NamedTuple):
    """Where two boards stand in a window, and at what scale."""

    scale: Scale
    x: int
    gap: int

    @classmethod
    def of(cls, size: int, width: int, height: int, *, spare: int = 0) -> "BoardLayout":
        scale = fit(size, (width - 2) // 2 - LABEL_WIDTH, height - EXTRA_LINES, spare=spare)
        free = width - 2 * (scale.width + LABEL_WIDTH)
        # Small grids stand further apart, to leave room for the lines beneath them.
        gap = min(free, max(2, min(free // 3 + 1, 8), min(free // 2, 34 - scale.width)))
        return cls(scale, max(0, (free - gap - 2) // 2), gap)

    @property
    def width(self) -> int:
        return 2 * (self.scale.width + LABEL_WIDTH) + self.gap

    @property
    def height(self) -> int:
        return self.scale.height + EXTRA_LINES

    def text_region(self, canvas: Canvas, top: int, bottom: int) -> Region:
        """Room for text under the grids, in line with them unless that would be too narrow."""
        width = min(max(self.width - LABEL_WIDTH, 72), canvas.width - 2)
        x = min(self.x + LABEL_WIDTH, (canvas.width - width + 1) // 2)
        return Region(x, top, width, bottom - top)

    def draw(
        self,
        canvas: Canvas,
        y: int,
        boards: Mapping[Side, Board],
        viewports: Mapping[Side, Viewport],
    ) -> None:
        pitch = self.scale.width + LABEL_WIDTH + self.gap
        # The left board comes last, since its notes may run into the other's margin.
        for side, x in ((Side.OPPONENT, self.x + pitch), (Side.YOU, self.x)):
            grid = boards[side].grid.fitted(self.scale, viewports[side])
            canvas.draw(boards[side]._replace(grid=grid), x, y, pitch + 1)
