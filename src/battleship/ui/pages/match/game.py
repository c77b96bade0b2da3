"""Draws the screen of a game, from the placing of ships to the verdict."""

from collections.abc import Mapping, Sequence

from rich.region import Region

from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.view import Phase, View
from battleship.rules.square import Square
from battleship.ui import grammar, words
from battleship.ui.pages.match.aiming import Aim, typed_aim
from battleship.ui.pages.match.effects import Effect, draw_boards, ending_progress
from battleship.ui.pages.match.ending import draw_ending
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.pages.match.panels import (
    draw_input,
    draw_logs,
    key_hints,
    least_log_lines,
    score,
    status,
)
from battleship.ui.terminal.canvas import BLANK, Canvas
from battleship.ui.widgets import marks
from battleship.ui.widgets.art.board_colours import shows_pictures
from battleship.ui.widgets.bars import Header, draw_keys
from battleship.ui.widgets.board import Board, final_boards, playing_board
from battleship.ui.widgets.grid import Highlight
from battleship.ui.widgets.label import short_name
from battleship.ui.widgets.layout import BoardLayout
from battleship.ui.widgets.marks import Mark, Marks

_TOP = 1
_BELOW = 5
"""The least that goes under the boards: the status, two lines of log, the input and the keys."""
_MORE_BELOW = 3
"""What is wanted there too, before the fleet lists grow: a gap and two more lines of log."""
_LEAST_FOR_A_GAP = 6


def draw_game(canvas: Canvas, model: MatchModel, effects: Sequence[Effect], now: float) -> None:
    view = model.view
    canvas.draw(Header(f"{words.game_title(view)} · {view.rules.title}", score(model)), 0, 0)
    if has_ended(view, effects):
        boards = final_boards(view)
    else:
        boards = {Side.YOU: _fleet(model), Side.OPPONENT: _shots(model)}
    region = draw_scene(canvas, model, boards, effects)
    if (short := 1 + least_log_lines(model, region.width, canvas.ascii_only) - region.height) > 0:
        # An offer is never cut short, even if it must cover the foot of the boards.
        region = region._replace(y=region.y - short, height=region.height + short)
        canvas.fill(Region(0, region.y, canvas.width, short), BLANK)
    canvas.draw(status(model, now), *region)
    used = 1 + (region.height > 9 and short < 0)
    draw_logs(canvas, region._replace(y=region.y + used, height=region.height - used), model, now)
    draw_input(canvas, region._replace(y=canvas.height - 2), model)
    draw_keys(canvas, key_hints(model), region.x)


def has_ended(view: View, effects: Sequence[Effect]) -> bool:
    """Whether the game is over, and its last shot has been seen to land."""
    return view.result is not None and ending_progress(effects) >= 0


def draw_scene(
    canvas: Canvas, model: MatchModel, boards: Mapping[Side, Board], effects: Sequence[Effect]
) -> Region:
    """The boards, and any result over them. Returns the room for text, above the last two lines."""
    view, viewports = model.view, model.grids.viewports
    if has_ended(view, effects):
        layout, top = draw_ending(canvas, view, boards, viewports, ending_progress(effects))
    else:
        room = canvas.height - _TOP - _BELOW
        pictures = shows_pictures(canvas.capabilities)
        layout = BoardLayout.of(
            view.rules, canvas.width, room, spare=_MORE_BELOW, pictures=pictures
        )
        draw_boards(canvas, layout, _TOP, boards, viewports, effects)
        top = _TOP + layout.height
    bottom = canvas.height - 2
    return layout.text_region(canvas, top + (bottom - top >= _LEAST_FOR_A_GAP), bottom)


def _fleet(model: MatchModel) -> Board:
    view, rows = model.view, _pencilled(model, Side.YOU, model.grids.fleet_marks())
    if view.phase is not Phase.PLACING:
        return playing_board(view, Side.YOU, "Your fleet", rows)
    size = view.rules.size
    extra: dict[Square, Mark] = {}
    highlight = Highlight(*model.cursor.square) if model.cursor.shown else Highlight()
    if held := model.cursor.held:
        if lifted := view.ships[held.number]:
            extra |= dict.fromkeys(lifted.squares, marks.WATER)
        initial = view.names[held.number].initial
        extra |= marks.held_marks(held.ship, initial, size, fits=not model.cursor.misplaced(held))
    elif isinstance(typed := grammar.parse(model.typing.line.text, view), cmd.PlaceShip):
        extra |= marks.held_marks(typed.ship, "+", size, fits=typed.ship.on_grid(size))
        model.grids.viewports[Side.YOU].focus, highlight = typed.ship.last, Highlight()
    elif model.cursor.shown:
        at = model.cursor.square
        extra[at] = marks.cursor(rows[at.row][at.column])
    rows = marks.overlaid(rows, extra.items())
    return playing_board(view, Side.YOU, "Your fleet", rows, highlight, active=True)


def _shots(model: MatchModel) -> Board:
    view, rows = model.view, model.grids.shot_marks(Side.OPPONENT)
    them = short_name(view.opponent)
    title = f"Your shots at {them}"
    if view.phase in (Phase.PLACING, Phase.READY):
        doing = "away" if view.apart else "placing ships"
        title = f"{them} is {'ready' if view.opponent_ready else doing}"
    if view.phase is Phase.PLACING:
        return playing_board(view, Side.OPPONENT, title, rows)
    aim = Aim(Highlight(*model.cursor.square) if model.cursor.shown else Highlight())
    if model.typing.line.text:
        aim = typed_aim(model.typing.line.text) or Aim(Highlight())
        _bring_into_view(model, aim.highlight)
    extra: dict[Square, Mark] = {}
    if model.grids.shows_odds:
        title, extra = "Chance of a hit, in %", dict(model.grids.odds_marks())
    extra |= dict.fromkeys((*model.cursor.picks, *aim.earlier), marks.PICKED)
    rows = _pencilled(model, Side.OPPONENT, marks.overlaid(rows, extra.items()))
    rows = marks.sighted(rows, *aim.highlight)
    active = view.phase is Phase.YOUR_TURN
    return playing_board(view, Side.OPPONENT, title, rows, aim.highlight, active=active)


def _pencilled(model: MatchModel, side: Side, rows: Marks) -> Marks:
    squares = [at for its_side, at in model.grids.pencilled if its_side is side]
    if not squares:
        return rows
    return marks.overlaid(rows, ((at, marks.pencilled(rows[at.row][at.column])) for at in squares))


def _bring_into_view(model: MatchModel, highlight: Highlight) -> None:
    viewport = model.grids.viewports[Side.OPPONENT]
    if highlight != Highlight():
        viewport.focus = highlight.within(viewport.focus or Square(0, 0))
