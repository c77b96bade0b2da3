"""Where two boards stand in a window, and at what scale."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from rich.console import Group
from rich.region import Region

from battleship.player.events import Side
from battleship.rules.ruleset import Rules
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets.art import board_colours
from battleship.ui.widgets.board import HEADING_LINES, Board
from battleship.ui.widgets.fleet import FleetList, whole_fleet
from battleship.ui.widgets.grid import LABEL_WIDTH, Grid, Scale, Viewport, fit
from battleship.ui.widgets.label import Label

_SIDE_WIDTHS = range(13, 31)
"""For notes beside a grid, with the gap before them."""
_WIDEST_GAP = 8
_OVERHANG = 5
"""Notes under a grid may be this much wider than it."""
_LEAST_TEXT_WIDTH = 72


class BoardLayout(NamedTuple):
    """Two boards, side by side or one over the other, on a backdrop as wide as the window."""

    scale: Scale
    stacked: bool
    x: int
    pitch: int
    """The columns that each board has to itself."""
    note_lines: int
    """Under each grid. With none, the notes stand beside it."""
    note_width: int
    margin: int
    """Empty lines above and below."""

    @staticmethod
    @lru_cache(maxsize=16)
    def of(
        rules: Rules,
        width: int,
        height: int,
        *,
        spare: int = 0,
        notes: int = 0,
        pictures: bool = True,
    ) -> "BoardLayout":
        """The largest squares that fit, and then the fullest fleet lists that leave lines `spare`.

        `notes` is how many lines to have under each grid in place of a fleet list.
        """
        size = rules.size
        across = fit(size, width // 2 - LABEL_WIDTH, height - HEADING_LINES - 1)
        down = fit(size, width - LABEL_WIDTH, height // 2 - HEADING_LINES)
        stacked = _worth(down) > _worth(across)
        scale, high, wide = (down, 2, 1) if stacked else (across, 1, 2)
        # The columns and lines that each board has to spare, and the lines that it may well use.
        free = width // wide - LABEL_WIDTH - scale.width
        left = height // high - HEADING_LINES - scale.height
        usable = left - spare // high

        extra = min(free, _OVERHANG)
        fleet = FleetList(whole_fleet(rules))
        wanted = [notes] if notes else fleet.heights(scale.width + extra, pictures=pictures)
        roomy = [lines for lines in wanted if 0 < lines <= usable]
        if not roomy and free >= _SIDE_WIDTHS[0] and not (notes and left and not stacked):
            lines, extra = 0, min(free, _SIDE_WIDTHS[-1])
        else:
            least = notes or max(1, min(fleet.least_height(scale.width + extra), usable))
            lines = max(roomy, default=min(left, least))
        board = LABEL_WIDTH + scale.width + extra
        slack = width - wide * board
        gap = 0 if stacked else min(slack // 3, _WIDEST_GAP)
        x = min(slack - gap, (slack - gap + (extra - LABEL_WIDTH) * bool(lines)) // 2)
        x = max(0, x)
        note_width = scale.width + extra if lines else extra - 2
        margin = max(0, min(2, (high * (left - lines) - spare - 1) // 2))
        return BoardLayout(scale, stacked, x, board + gap, lines, note_width, margin)

    @property
    def height(self) -> int:
        return self._board_height * (1 + self.stacked) + 2 * self.margin

    @property
    def _board_height(self) -> int:
        return HEADING_LINES + self.scale.height + self.note_lines

    def grid_region(self, side: Side, top: int) -> Region:
        """Where one side's squares are, when the boards are drawn from this line."""
        second = side is Side.OPPONENT
        x = self.x + self.pitch * (second and not self.stacked) + LABEL_WIDTH
        y = top + self.margin + self._board_height * (second and self.stacked) + HEADING_LINES
        return Region(x, y, self.scale.width, self.scale.height)

    def text_region(self, canvas: Canvas, top: int, bottom: int) -> Region:
        """Room for text under the grids, in line with them unless that would be too narrow."""
        left = self.x + LABEL_WIDTH
        width = min(max(canvas.width - 2 * left + 2, _LEAST_TEXT_WIDTH), canvas.width - 2)
        return Region(min(left, (canvas.width - width + 1) // 2), top, width, bottom - top)

    def draw(
        self,
        canvas: Canvas,
        top: int,
        boards: Mapping[Side, Board],
        viewports: Mapping[Side, Viewport],
    ) -> dict[Side, Grid]:
        """Returns the grids as they were fitted."""
        fill(canvas, Region(0, top, canvas.width, self.height), "n")
        grids = {}
        for side, board in boards.items():
            grids[side] = board.grid.fitted(self.scale, viewports[side])
            x, y, width, height = self.grid_region(side, top)
            lines, room = self.note_lines, self.note_width
            board = board._replace(grid=grids[side], note_lines=lines, note_width=room)
            frame = Region(x - LABEL_WIDTH, y - HEADING_LINES, self.pitch, self._board_height)
            painted = min(self.pitch, LABEL_WIDTH + max(width + 2, room * bool(lines)))
            fill(canvas, frame._replace(width=painted), board.grid.paper)
            canvas.draw(board, *frame._replace(width=self.pitch + 2))
            if not lines:
                notes = Group(*board.notes(height, "n", room, canvas.capabilities))
                canvas.draw(notes, x + width + 2, y, room, height)
        return grids


def below(region: Region, lines: int) -> Region:
    return region._replace(y=region.y + lines, height=region.height - lines)


def fill(canvas: Canvas, region: Region, paint: str) -> None:
    [cell] = board_colours.line_of(paint, paint, canvas.capabilities)
    canvas.fill(region, cell)


def on_night(canvas: Canvas, text: str, ink: str = "T", *, bold: bool = False) -> Label:
    """A line of text for the backdrop."""
    return Label.of((text, board_colours.style(ink, "n", canvas.capabilities.colours, bold=bold)))


def draw_centred(canvas: Canvas, line: Label, x: int, y: int, width: int) -> None:
    """Unlike a centred `Label`, it leaves the backdrop on its left alone."""
    inset = max(0, (width - line.width(canvas.ascii_only)) // 2)
    canvas.draw(line, x + inset, y, width - inset)


def _worth(scale: Scale) -> tuple[int, int]:
    """Seeing more squares matters more than seeing larger ones."""
    return min(scale.columns, scale.rows), scale.square_width
