"""The two grids side by side, each with its title above and the state of its fleet below."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.square import Ship
from battleship.ui import words
from battleship.ui.screen import ink, marks
from battleship.ui.screen.canvas import Box, Canvas, Span
from battleship.ui.screen.grid import LABEL_WIDTH, Lit, Scale, Window, draw_grid, fit
from battleship.ui.screen.ink import Ink, Theme
from battleship.ui.screen.marks import Faces
from battleship.ui.text import printable

TRIM = 4
"""The lines round a grid: its title, its letters, and two on its fleet."""
_NAME_WIDTH = 17


@dataclass(slots=True)
class Board:
    title: str
    faces: Faces
    notes: Sequence[Sequence[Span]] = ()
    """Lines for beneath the grid. If there are none, the lengths afloat and sunk go there."""
    lit: Lit = field(default_factory=Lit)
    active: bool = False


class Layout(NamedTuple):
    scale: Scale
    x: int
    gap: int

    @classmethod
    def of(cls, size: int, width: int, height: int, *, spare: int = 0) -> "Layout":
        scale = fit(size, (width - 2) // 2 - LABEL_WIDTH, height - TRIM, spare=spare)
        free = width - 2 * (scale.width + LABEL_WIDTH)
        # Small grids stand further apart, to leave room for the lines beneath them.
        gap = min(free, max(2, min(free // 3 + 1, 8), min(free // 2, 34 - scale.width)))
        return cls(scale, max(0, (free - gap - 2) // 2), gap)

    @property
    def width(self) -> int:
        return 2 * (self.scale.width + LABEL_WIDTH) + self.gap

    @property
    def height(self) -> int:
        return self.scale.height + TRIM

    def left(self, side: Side) -> int:
        return self.x + (side is Side.OPPONENT) * (self.scale.width + LABEL_WIDTH + self.gap)

    def text_box(self, canvas: Canvas, top: int, bottom: int) -> Box:
        """Room for text under the grids, in line with them unless that would be too narrow."""
        width = min(max(self.width - LABEL_WIDTH, 72), canvas.width - 2)
        x = min(self.x + LABEL_WIDTH, (canvas.width - width + 1) // 2)
        return Box(x, top, width, bottom - top)


def short(name: str) -> str:
    name = printable(name)
    if cell_len(name) <= _NAME_WIDTH:
        return name
    return set_cell_size(name, _NAME_WIDTH - 1).rstrip() + "…"


def windows() -> dict[Side, Window]:
    return {side: Window() for side in Side}


def draw_boards(
    canvas: Canvas,
    y: int,
    layout: Layout,
    view: View,
    boards: Mapping[Side, Board],
    windows: Mapping[Side, Window],
) -> None:
    scale, size = layout.scale, view.rules.size
    for side, board in boards.items():
        x = layout.left(side)
        corner = windows[side].corner(scale, size)
        draw_grid(canvas, x, y + 1, side, board.faces, scale, corner, board.lit)
        x += LABEL_WIDTH
        more = {
            "left": "←" * (corner.column > 0),
            "up": "↑" * (corner.row > 0),
            "down": "↓" * (corner.row + scale.rows < size),
            "right": "→" * (corner.column + scale.columns < size),
        }
        room = min(scale.width + layout.gap + 1, canvas.width - x)
        end = x + room
        if any(more.values()):
            end = x + scale.width - 2 * len(more)
            for offset, (key, arrow) in enumerate(more.items()):
                canvas.write(end + 2 * offset + 1, y, (arrow, ink.ACCENT))
                canvas.on_click(Box(end + 2 * offset, y, 2, 1), key)
        canvas.write(x, y, (board.title, ink.ACCENT if board.active else ink.STRONG), width=end - x)
        grid = view.grids[marks.other(side)]
        notes = board.notes or [
            _lengths("Afloat", grid.afloat, ink.ACCENT, room),
            _lengths("Sunk", sorted(grid.sunk, reverse=True), ink.WARNING, room),
        ]
        for line, spans in enumerate(notes, y + 2 + scale.height):
            canvas.write(x, line, *spans, width=room)


def final_board(view: View, side: Side, ships: Sequence[Ship | None] | None) -> Board:
    """A fleet, if it is known, with every shot at it and how the shooter did."""
    shooter = marks.other(side)
    grid = view.grids[shooter]
    names = {Side.YOU: short(view.name), Side.OPPONENT: short(view.opponent)}
    if ships and any(ships):
        title, faces = "fleet", marks.fleet_faces(view, side, ships)
    else:
        title, faces = "fleet, unseen", marks.shot_faces(view, side, marks.deduce_sunk(grid))
    notes = [
        [(f"{names[shooter]} sank {len(grid.sunk)} of {len(view.rules.ships)}", ink.TEXT)],
        [(words.tally(view, shooter), ink.QUIET)],
    ]
    return Board(f"{names[side]}'s {title}", faces, notes)


def final_boards(view: View) -> dict[Side, Board]:
    theirs = view.result.opponent_fleet if view.result else None
    return {
        Side.YOU: final_board(view, Side.YOU, view.ships),
        Side.OPPONENT: final_board(view, Side.OPPONENT, theirs),
    }


def portrait(view: View, theme: Theme, width: int, height: int) -> Canvas:
    """The final boards on a canvas that is no taller than they are."""
    layout = Layout.of(view.rules.size, width, height)
    canvas = Canvas(width, layout.height, theme)
    draw_boards(canvas, 0, layout, view, final_boards(view), windows())
    return canvas


def _lengths(label: str, lengths: Sequence[int], pen: Ink, room: int) -> list[Span]:
    """Each ship at its true length if they all fit; failing that as numbers, or as counts."""
    spans = [(f"{label:7}", ink.QUIET)]
    if 6 + sum(lengths) + len(lengths) <= room and max(lengths, default=0) < 10:
        for length in lengths:
            spans += [(str(length), ink.STRONG), ("■" * (length - 1), pen), (" ", ink.TEXT)]
        return spans[:-1] if lengths else [*spans, ("none", ink.QUIET)]
    text = " ".join(map(str, lengths))
    if 7 + len(text) > room:
        text = " ".join(f"{n}×{k}" if k > 1 else str(n) for n, k in Counter(lengths).items())
    return [*spans, (text, ink.TEXT)]
