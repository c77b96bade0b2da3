"""A chart of hits against shots. The two players' lines differ in weight as well as in ink."""

from itertools import accumulate

from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.shots import Miss
from battleship.ui.screen import ink
from battleship.ui.screen.boards import short
from battleship.ui.screen.canvas import Box, Canvas

_AXIS = 5
# Level, rising, the top of a rise and its foot. Ours is drawn last, so that it is never hidden.
_LINES = {Side.OPPONENT: ("─│╭╯", ink.WARNING), Side.YOU: ("━┃┏┛", ink.ACCENT)}


def draw_chart(canvas: Canvas, box: Box, view: View) -> None:
    """The box holds the legend and the axes too."""
    names = {Side.YOU: view.name, Side.OPPONENT: view.opponent}
    x = canvas.write(box.x, box.y, ("Hits, shot by shot", ink.STRONG))
    for side in Side:
        strokes, pen = _LINES[side]
        x = canvas.write(x + 3, box.y, (strokes[0] * 3, pen), (f" {short(names[side])}", ink.TEXT))

    plot = Box(box.x + _AXIS, box.y + 1, box.width - _AXIS, box.height - 3)
    foot = plot.y + plot.height - 1
    goal = sum(view.rules.ships)
    shots = max(1, *(len(grid.replies) for grid in view.grids.values()))
    for y in range(plot.y, foot + 1):
        label = {plot.y: str(goal), foot: "0"}.get(y, "")
        canvas.write(box.x, y, (f"{label:>{_AXIS - 2}} │", ink.QUIET))
    canvas.write(plot.x - 1, foot + 1, ("└" + "─" * plot.width, ink.QUIET))
    canvas.write(plot.x, foot + 2, ("0" + f"{shots} shots".rjust(plot.width - 1), ink.QUIET))

    for side, (pieces, pen) in _LINES.items():
        level, rising, top, bottom = tuple(pieces)
        replies = view.grids[side].replies.values()
        hits = [0, *accumulate(not isinstance(reply, Miss) for reply in replies)]
        before = foot
        for column in range(plot.width):
            shot = (column + 1) * shots // plot.width
            if shot >= len(hits):
                break
            # Rounded down, so that only a sunk fleet reaches the top.
            y = foot - min(goal, hits[shot]) * (plot.height - 1) // goal
            strokes = level if y == before else top + rising * (before - y - 1) + bottom
            for line, stroke in enumerate(strokes, y):
                canvas.write(plot.x + column, line, (stroke, pen))
            before = y
