"""A board: a grid with its title above, and below it the state of its fleet or of the shooting."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.shots import Miss
from battleship.rules.square import Ship
from battleship.ui import words
from battleship.ui.terminal.canvas import Capabilities
from battleship.ui.widgets import marks
from battleship.ui.widgets.art import board_colours
from battleship.ui.widgets.fleet import FleetList, ListedShip, listed_ships
from battleship.ui.widgets.grid import LABEL_WIDTH, Grid, Highlight
from battleship.ui.widgets.label import Label, short_name, wrap
from battleship.ui.widgets.marks import Marks

HEADING_LINES = 2
"""The lines over a grid's squares: its title and its letters."""
_ARROWS_WIDTH = 8


class Board(NamedTuple):
    """A grid between its title and some lines of notes. The title is any text, such as a name."""

    title: str
    grid: Grid
    fleet: tuple[ListedShip, ...] = ()
    remarks: tuple[str, ...] = ()
    """In place of the fleet."""
    active: bool = False
    alarm: str = ""
    """A warning for the title's line."""
    note_lines: int = 3
    note_width: int | None = None

    def target_at(self, x: int, y: int, options: ConsoleOptions) -> object:
        arrows = self._arrows()
        offset = x - (LABEL_WIDTH + self.grid.scale.width - _ARROWS_WIDTH)
        if y == 0 and any(arrows.values()) and 0 <= offset < _ARROWS_WIDTH:
            return list(arrows)[offset // 2]
        return self.grid.target_at(x, y - 1, options)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        capabilities = Capabilities.of(console, options)
        margin = board_colours.style("T", self.grid.paper, capabilities.colours)
        yield _Indented(self._heading(capabilities), margin)
        yield self.grid
        room = self.note_width or options.max_width - LABEL_WIDTH
        if self.note_lines:
            for note in self.notes(self.note_lines, self.grid.paper, room, capabilities):
                yield _Indented(note, margin, room)

    def notes(
        self, lines: int, paper: str, width: int, capabilities: Capabilities
    ) -> Iterator[FleetList | Label]:
        if self.fleet:
            yield FleetList(self.fleet, lines, paper)
        for remark, ink in zip(self.remarks[:lines], "Ti", strict=False):
            style = board_colours.style(ink, paper, capabilities.colours)
            if lines > len(self.remarks):
                yield from wrap(remark, style, width, capabilities.ascii_only)
            else:
                yield Label.of((remark, style))

    def _heading(self, capabilities: Capabilities) -> Label:
        def style(ink: str, paper: str = self.grid.paper) -> Style:
            return board_colours.style(ink, paper, capabilities.colours, bold=True)

        title = Label.of((self.title, style("G" if self.active else "T")))
        if any((arrows := self._arrows()).values()):
            end = "".join(f" {arrow:1}" for arrow in arrows.values()), style("G")
        elif self.alarm:
            end = f" {self.alarm} ", style("k", "G") if self.grid.paper == "n" else style("T", "r")
        else:
            return title
        text = title.text(capabilities.ascii_only, self.grid.scale.width - len(end[0]), pad=True)
        return Label.of((text.plain, title.parts[0][1]), end)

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
    """Lines that start where the squares do. Unlike `Padding`, it leaves their right side alone."""

    lines: FleetList | Label
    margin: Style
    width: int = 0

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        inner = options.update_width(self.width or options.max_width - LABEL_WIDTH)
        for line in console.render_lines(self.lines, inner, pad=False):
            yield from (Segment(" " * LABEL_WIDTH, self.margin), *line, Segment.line())


def playing_board(
    view: View,
    side: Side,
    title: str,
    rows: Marks,
    highlight: Highlight | None = None,
    *,
    active: bool = False,
) -> Board:
    """One side's squares, over its ships. Ours turns red when it is down to the last."""
    shots, grid = view.grids[side.other], Grid.of(side, rows, highlight)
    last = len(shots.afloat) == 1 and bool(shots.sunk)
    if last and side is Side.YOU:
        grid = grid._replace(paper="N")
    return Board(title, grid, listed_ships(view, side), active=active, alarm="LAST SHIP" * last)


def name_of(view: View, side: Side) -> str:
    return short_name(view.name if side is Side.YOU else view.opponent)


def final_board(view: View, side: Side, ships: Sequence[Ship | None] | None) -> Board:
    """A fleet, if it is known, with every shot at it and how the shooter did."""
    shooter = side.other
    shots = view.grids[shooter]
    if ships and any(ships):
        title, rows = "fleet", marks.fleet_marks(view, side, ships, newest=False)
    else:
        title, rows = "fleet, unseen", marks.known_marks(shots)
    runs = groupby(shots.replies.values(), lambda reply: not isinstance(reply, Miss))
    streak = max((len(list(run)) for hit, run in runs if hit), default=0)
    hits = f"{name_of(view, shooter)} hit {len(shots.hits)} of {len(shots.replies)}"
    best = f"{words.accuracy(shots)}, best streak {streak}" if streak else ""
    remarks = hits if shots.replies else "No shots", best
    return Board(f"{name_of(view, side)}'s {title}", Grid.of(side, rows), remarks=remarks)


def final_boards(view: View) -> dict[Side, Board]:
    theirs = view.result.opponent_fleet if view.result else None
    return {
        Side.YOU: final_board(view, Side.YOU, view.ships),
        Side.OPPONENT: final_board(view, Side.OPPONENT, theirs),
    }
