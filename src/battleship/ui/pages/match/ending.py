"""The top of the screen once a game is over: the result in large letters, and both fleets."""

from collections.abc import Mapping

from rich.region import Region

from battleship.player import events as ev
from battleship.player.events import Side
from battleship.player.view import View
from battleship.protocol.outcome import Reason, Verdict
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets import marks
from battleship.ui.widgets.art import lettering
from battleship.ui.widgets.art.ships import DEPTHS, Coat
from battleship.ui.widgets.banner import Headline, Seal, draw_banner
from battleship.ui.widgets.board import Board, name_of
from battleship.ui.widgets.grid import Viewport
from battleship.ui.widgets.layout import BoardLayout

_BELOW = 6
"""The least that goes under the boards: the status, three lines of text, the input and the keys."""
SEALS = {
    Verdict.VERIFIED: Seal("VERIFIED", "nobody lied", "F"),
    Verdict.UNVERIFIED: Seal("UNVERIFIED", "a fleet unseen", "O"),
    Verdict.CHEATED: Seal("CHEATED", "a lie is proved", "L"),
}
_FORFEIT = Seal("FORFEIT", "not played out", "O")
_TALL = 44
"""From this many lines, a large word is worth smaller squares."""
_SURFACED = 0.7


def draw_ending(
    canvas: Canvas,
    view: View,
    boards: Mapping[Side, Board],
    viewports: Mapping[Side, Viewport],
    progress: float,
) -> tuple[BoardLayout, int]:
    """Returns the layout, and the first line below it. `progress` is 1 once all is still."""
    assert view.result
    room = canvas.height - 1 - _BELOW
    least = canvas.height // 8 if canvas.height >= _TALL else 3
    layout = BoardLayout.of(view.rules, canvas.width, room - least, spare=room, notes=2)
    top, lines = 1, min(room - layout.height, max(least, canvas.height // 5))
    if layout.scale.rows < view.rules.size or layout.scale.square_width < 3:
        # The grids come first, and the result takes the header's line.
        layout = BoardLayout.of(view.rules, canvas.width, room + 1, spare=room, notes=2)
        top, lines = 0, max(1, min(least + 1, room - layout.height))
    headline = _headline(view, view.result)._replace(gleam=progress if progress < 1 else None)
    seal = _FORFEIT if view.result.reason is Reason.FORFEIT else SEALS[view.result.verdict]
    shown = seal if progress >= _SURFACED else None
    draw_banner(canvas, Region(0, top, canvas.width, lines), headline, _score(view), shown)
    depth = round(DEPTHS * max(0, 1 - progress / _SURFACED))
    boards = {**boards, Side.OPPONENT: _submerged(boards[Side.OPPONENT], depth)}
    layout.draw(canvas, top + lines, boards, viewports)
    return layout, top + lines + layout.height


def _headline(view: View, result: ev.GameOver) -> Headline:
    if result.winner is None:
        return Headline("NO WINNER", lettering.STEEL, 0)
    if result.winner is Side.OPPONENT:
        return Headline("DEFEAT", lettering.EMBER, 0)
    champion = view.match_over is not None
    text = "CHAMPION" if champion else "VICTORY"
    return Headline(text, lettering.GOLD, 0, cups=champion, starry=True)


def _score(view: View) -> list[str]:
    you, them = view.series.score if view.series else view.score
    lines = [f"You {you} - {them} {name_of(view, Side.OPPONENT)}"]
    if view.match_over:
        lines.append("The series is " + ("yours" if view.match_over.winner is Side.YOU else "lost"))
    elif view.series:
        lines.append(f"Best of {view.series.best_of}")
    elif any(view.earlier):
        lines.append("All time {} - {}".format(*view.all_time))
    return lines


def _submerged(board: Board, depth: int) -> Board:
    """With the ships that were never sunk still partly under water."""
    if not depth:
        return board
    rising = (
        (at, mark._replace(hull=mark.hull._replace(depth=depth)))
        for at, mark in marks.each_mark(board.grid.marks)
        if mark.hull and mark.hull.coat is Coat.AFLOAT
    )
    return board._replace(grid=board.grid._replace(marks=marks.overlaid(board.grid.marks, rising)))
