"""Draws the screen of a game, from the placing of ships to the verdict."""

from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.view import Phase
from battleship.rules.square import Square
from battleship.ui import grammar
from battleship.ui.pages.match.aiming import Aim, typed_aim
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.pages.match.panels import draw_input, draw_logs, key_hints, score, status
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets import marks
from battleship.ui.widgets.bars import Header, draw_keys
from battleship.ui.widgets.board import (
    Board,
    BoardLayout,
    final_boards,
    playing_board,
)
from battleship.ui.widgets.grid import Highlight
from battleship.ui.widgets.marks import Mark
from battleship.ui.widgets.text import short_name

TOP = 2
_BELOW = 6
"""The least that goes under the boards: a gap, the status, two lines of log, input and keys."""
_MORE_HISTORY = 3
"""Squares grow only if the log can grow by this many lines too."""


def draw_game(canvas: Canvas, model: MatchModel, now: float) -> None:
    view = model.view
    canvas.draw(Header(f"Game {view.game} · {view.rules.title}", score(model)), 0, 0)
    layout = game_layout(canvas, view.rules.size)
    if view.phase is Phase.OVER:
        boards = final_boards(view)
    else:
        boards = {Side.YOU: _fleet(model), Side.OPPONENT: _shots(model)}
    layout.draw(canvas, TOP, boards, model.viewports)

    region = layout.text_region(canvas, TOP + layout.height + 1, canvas.height - 2)
    canvas.draw(status(model, now), *region)
    air = region.height > 8
    below = region._replace(y=region.y + 1 + air, height=region.height - 1 - 2 * air)
    draw_logs(canvas, below, model, now)
    draw_input(canvas, region._replace(y=canvas.height - 2), model)
    draw_keys(canvas, key_hints(model), region.x)


def game_layout(canvas: Canvas, size: int) -> BoardLayout:
    return BoardLayout.of(size, canvas.width, canvas.height - TOP - _BELOW, spare=_MORE_HISTORY)


def _fleet(model: MatchModel) -> Board:
    view, rows = model.view, model.grid_marks(Side.YOU)
    if view.phase is not Phase.PLACING:
        return playing_board(view, Side.YOU, "Your fleet", rows)
    extra: dict[Square, Mark] = {}
    highlight = Highlight(*model.cursor) if model.pointing else Highlight()
    if held := model.held:
        if lifted := view.ships[held.number]:
            extra |= dict.fromkeys(lifted.squares, marks.WATER)
        initial = view.names[held.number].initial
        extra |= marks.held_marks(held.ship.squares, initial, fits=not model.misplaced(held))
    elif isinstance(typed := grammar.parse(model.line.text, view), cmd.PlaceShip):
        size = view.rules.size
        extra |= marks.held_marks(
            marks.on_grid(typed.ship, size), "+", fits=typed.ship.on_grid(size)
        )
        model.viewports[Side.YOU].focus, highlight = typed.ship.last, Highlight()
    elif model.pointing:
        extra[model.cursor] = marks.cursor(rows[model.cursor.row][model.cursor.column])
    rows = marks.overlaid(rows, extra.items())
    return playing_board(view, Side.YOU, "Your fleet", rows, highlight, active=True)


def _shots(model: MatchModel) -> Board:
    view, rows = model.view, model.grid_marks(Side.OPPONENT)
    title = f"Your shots at {short_name(view.opponent)}"
    if view.phase in (Phase.PLACING, Phase.READY):
        title = (
            f"{short_name(view.opponent)} is {'ready' if view.opponent_ready else 'placing ships'}"
        )
    if view.phase is Phase.PLACING:
        return playing_board(view, Side.OPPONENT, title, rows)
    aim = Aim(Highlight(*model.cursor) if model.pointing else Highlight())
    if model.line.text:
        aim = typed_aim(model.line.text) or Aim(Highlight())
        _bring_into_view(model, aim.highlight)
    extra = dict(model.heat_marks()) if model.heat else {}
    if model.heat:
        title = "Chance of a hit, in %"
    extra |= dict.fromkeys((*model.picks, *aim.earlier), marks.PICKED)
    rows = marks.sighted(marks.overlaid(rows, extra.items()), *aim.highlight)
    active = view.phase is Phase.YOUR_TURN
    return playing_board(view, Side.OPPONENT, title, rows, aim.highlight, active=active)


def _bring_into_view(model: MatchModel, highlight: Highlight) -> None:
    viewport = model.viewports[Side.OPPONENT]
    if highlight != Highlight():
        viewport.focus = highlight.within(viewport.focus or Square(0, 0))
