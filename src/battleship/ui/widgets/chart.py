"""Charts: a game's hits against its shots, and bars.

The two players' lines differ in weight as well as in colour.
"""

from itertools import accumulate
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style

from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.shots import Miss
from battleship.ui.widgets import colours
from battleship.ui.widgets.board import name_of
from battleship.ui.widgets.label import Label, Styled

_AXIS = 5
_TITLE_FITS = 60
_STROKES = {Side.YOU: ("━┃┏┛", colours.ACCENT), Side.OPPONENT: ("─│╭╯", colours.WARNING)}


class ChartLine(NamedTuple):
    """One player's line on a chart."""

    name: str
    hits: tuple[int, ...]
    """The total after each shot, from none."""
    strokes: str
    """Level, rising, the top of a rise and its foot."""
    style: Style


class HitChart(NamedTuple):
    """Hits against shots, with a legend and axes. The first line is never hidden by another."""

    lines: tuple[ChartLine, ...]
    goal: int
    height: int

    @classmethod
    def of(cls, view: View, height: int) -> "HitChart":
        def line(side: Side) -> ChartLine:
            hits = accumulate(not isinstance(r, Miss) for r in view.grids[side].replies.values())
            return ChartLine(name_of(view, side), (0, *hits), *_STROKES[side])

        return cls(tuple(map(line, _STROKES)), sum(view.rules.ships), height)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        legend = [("Hits, shot by shot", colours.STRONG)] * (options.max_width >= _TITLE_FITS)
        for line in self.lines:
            sample = line.strokes[0] * 3, line.style
            legend += [("   ", colours.TEXT), sample, (f" {line.name}", colours.TEXT)]
        yield Label.of(*legend)

        width, height = options.max_width - _AXIS, self.height - 3
        shots = max(1, *(len(line.hits) - 1 for line in self.lines))
        for y, row in enumerate(self._plot(width, height, shots)):
            number = {0: str(self.goal), height - 1: "0"}.get(y, "")
            yield Label.of((f"{number:>{_AXIS - 2}} │", colours.QUIET), *row)
        yield Label.of((" " * (_AXIS - 1) + "└" + "─" * width, colours.QUIET))
        yield Label.of((" " * _AXIS + "0" + f"{shots} shots".rjust(width - 1), colours.QUIET))

    def _plot(self, width: int, height: int, shots: int) -> list[list[Styled]]:
        rows = [[(" ", colours.TEXT)] * width for _ in range(height)]
        for _, hits, pieces, style in reversed(self.lines):
            level, rising, top, bottom = tuple(pieces)
            before = foot = height - 1
            for column in range(width):
                shot = (column + 1) * shots // width
                if shot >= len(hits):
                    break
                # Rounded down, so that only a sunk fleet reaches the top.
                y = foot - min(self.goal, hits[shot]) * foot // self.goal
                strokes = level if y == before else top + rising * (before - y - 1) + bottom
                for row, stroke in enumerate(strokes, y):
                    rows[row][column] = stroke, style
                before = y
        return rows


class BarChart(NamedTuple):
    """Percentages as bars from zero, each over its figure. Only the last that fit show."""

    values: tuple[int, ...]
    height: int
    """Of 100%, in lines."""
    ascii_only: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = max(2, len(str(max(self.values, default=0))))
        values = self.values[-max(1, options.max_width // (width + 1)) :]
        fills = " ___=####" if self.ascii_only or options.ascii_only else " ▁▂▃▄▅▆▇█"
        eighths = [max(1, round(8 * self.height * value / 100)) for value in values]
        for line in reversed(range(self.height)):
            bars = (fills[max(0, min(8, bar - 8 * line))] * width for bar in eighths)
            yield Label.of((" ".join(bars), colours.ACCENT))
        yield Label.of((" ".join(f"{value:{width}}" for value in values), colours.TEXT))
