"""Splashes, bursts, sinkings and the toss. What one shows depends only on its event and its age.

The boards always hold the game as it stands. Effects are drawn over them, so nothing waits for one.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.region import Region

from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.player.view import View
from battleship.rules.ruleset import First
from battleship.rules.shots import Miss, Sunk
from battleship.rules.square import Ship, Square
from battleship.ui import words
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.keys import Gesture, Input, Mouse
from battleship.ui.widgets import marks
from battleship.ui.widgets.art import blasts
from battleship.ui.widgets.art.ships import DEPTHS, Coat
from battleship.ui.widgets.banner import draw_card
from battleship.ui.widgets.board import Board
from battleship.ui.widgets.grid import Grid, Viewport
from battleship.ui.widgets.layout import BoardLayout

FRAME_RATE = 30
_SHOT, _SINKING, _LAST_SHIP, _TOSS, _ENDING = 12, 33, 39, 39, 33
"""How many frames each lasts."""
_APART = 10
"""The fewest frames from one flash to the next: three in a second."""
_CHAIN, _CARD, _COIN_LANDS = 8, 7, 21


class Effect(NamedTuple):
    """An event that is being shown, and the frame that it has reached: below 0, it is waiting."""

    event: ev.Landed | ev.Opened | ev.GameOver
    frames: int
    sentences: tuple[str, ...] = ()
    frame: int = 0


class Effects:
    """Which effects are playing. Time is counted in frames, so that all of them step together."""

    def __init__(self, *, animate: bool = True) -> None:
        self._animate = animate
        self._started: list[tuple[int, Effect]] = []
        self._last_flash = -math.inf
        self._catching_up = False

    def note(self, event: Event, view: View, now: float) -> None:
        """The view has applied the event."""
        if isinstance(event, ev.Connected):
            self._catching_up = event.resumed
        if isinstance(event, ev.Connected | ev.Started):
            self._started.clear()
        if not self._animate or self._catching_up or not (effect := _effect_of(event, view)):
            return
        frame = _frame(now)
        self._started = [each for each in self._started if each[0] + each[1].frames > frame]
        if isinstance(event, ev.GameOver):
            start = max([frame, *(start + other.frames for start, other in self._started)])
        elif isinstance(event, ev.Landed) and not event.opens_call:
            start = int(max(frame - 1, self._last_flash))
        else:
            start = int(max(frame, self._last_flash + _APART))
            if start > frame + _APART:
                # Shots are coming faster than they may flash, so this one joins the last.
                start -= _APART
            self._last_flash = start
        self._started.append((start, effect))

    def press(self, key: Input) -> None:
        """Any key or click cuts every effect short. Moving the mouse, or letting go, does not."""
        if not (isinstance(key, Mouse) and key.gesture in (Gesture.MOVE, Gesture.RELEASE)):
            self._started.clear()

    def tick(self, now: float) -> float:
        """The seconds until the next frame. A resumed game has been told again by now."""
        self._catching_up = False
        return (_frame(now) + 1) / FRAME_RATE - now if self.playing(now) else math.inf

    def playing(self, now: float) -> list[Effect]:
        frame = _frame(now)
        return [
            effect._replace(frame=frame - start)
            for start, effect in self._started
            if frame < start + effect.frames
        ]


def _frame(now: float) -> int:
    return math.floor(now * FRAME_RATE + 1e-6)


def _effect_of(event: Event, view: View) -> Effect | None:
    match event:
        case ev.Landed(reply=Sunk()):
            told = tuple(filter(None, (words.sinking(event, view), words.last_ship(event, view))))
            return Effect(event, _LAST_SHIP if len(told) > 1 else _SINKING, told)
        case ev.Landed():
            return Effect(event, _SHOT)
        case ev.Opened() if view.rules.first is First.COIN:
            return Effect(event, _TOSS, (words.sentence(event, view) or "",))
        case ev.GameOver() if event is view.result:
            return Effect(event, _ENDING)
    return None


def ending_progress(effects: Sequence[Effect]) -> float:
    """From 0 to 1, or below 0 while the last shot is still landing."""
    endings = (each for each in effects if isinstance(each.event, ev.GameOver))
    return next((ending.frame / ending.frames for ending in endings), 1)


def draw_boards(
    canvas: Canvas,
    layout: BoardLayout,
    top: int,
    boards: Mapping[Side, Board],
    viewports: Mapping[Side, Viewport],
    effects: Sequence[Effect],
) -> None:
    """Both boards, with whatever is happening on them."""
    shots = [(each, each.event) for each in effects if isinstance(each.event, ev.Landed)]
    boards = dict(boards)
    for effect, shot in shots:
        if effect.sentences:
            side = shot.by.other
            boards[side] = _going_down(boards[side], shot.square, effect)
    grids = layout.draw(canvas, top, boards, viewports)
    for effect, shot in shots:
        side = shot.by.other
        _draw_shot(canvas, layout.grid_region(side, top), grids[side], shot, effect.frame)
    for side in Side:
        sunk = [(e, shot) for e, shot in shots if e.sentences and shot.by is not side]
        for effect, shot in sunk[-1:]:
            if effect.frame >= _CARD:
                first, *_, last = 2 * _wreck_at(grids[side], shot.square)
                low = first.row + last.row - 2 * grids[side].corner.row < layout.scale.rows
                region, good = layout.grid_region(side, top), side is Side.OPPONENT
                draw_card(canvas, region, effect.sentences, low=low, good=good, word="SUNK")
    for effect in effects:
        if isinstance(effect.event, ev.Opened):
            _draw_toss(canvas, layout.grid_region(Side.OPPONENT, top), effect)


def _wreck_at(grid: Grid, square: Square) -> tuple[Square, ...]:
    """The squares of the wreck that is drawn there, or that square alone."""
    mark = grid.marks[square.row][square.column]
    if not (mark.hull and mark.hull.coat is Coat.WRECKED):
        return (square,)
    first = square.moved(0, -mark.place) if mark.hull.vertical else square.moved(-mark.place, 0)
    return Ship.at(first, mark.hull.length, mark.hull.vertical).squares


def _going_down(board: Board, square: Square, effect: Effect) -> Board:
    """The wreck is still partly a ship. The frame round a last ship of ours throbs once."""
    grid = board.grid
    depth = max(0, min(DEPTHS, (_SINKING - 3 - effect.frame) // 3))
    parts = ((at, grid.marks[at.row][at.column]) for at in _wreck_at(grid, square))
    sinking = [(at, m._replace(hull=m.hull._replace(depth=depth))) for at, m in parts if m.hull]
    grid = grid._replace(marks=marks.overlaid(grid.marks, sinking))
    if grid.paper == "N" and effect.frame // _APART == 2:
        grid = grid._replace(paper="R")
    return board._replace(grid=grid)


def _draw_shot(canvas: Canvas, region: Region, grid: Grid, shot: ev.Landed, frame: int) -> None:
    width, height = grid.scale.square_width, 2 * grid.scale.square_height
    blast = blasts.splash if isinstance(shot.reply, Miss) else blasts.burst
    squares = _wreck_at(grid, shot.square) if isinstance(shot.reply, Sunk) else (shot.square,)
    for at in squares:
        # The fire runs along a ship from the square that sank it.
        away = abs(at.column - shot.square.column) + abs(at.row - shot.square.row)
        age = frame - _CHAIN * away // max(1, len(squares) - 1)
        if 0 <= age < _SHOT:
            x = region.x + (at.column - grid.corner.column) * width + width // 2
            y = 2 * region.y + (at.row - grid.corner.row) * height + height // 2
            picture = blast(min(height, 10), age / _SHOT)
            blasts.draw_over(canvas, picture, x, y + grid.scale.shares_lines, region)


def _draw_toss(canvas: Canvas, region: Region, effect: Effect) -> None:
    assert isinstance(effect.event, ev.Opened)
    progress = max(0, min(1, effect.frame / _COIN_LANDS))
    reach = max(3, min(9, region.height // 4 + 1))
    rest = 2 * region.y + region.height - reach // 2
    lift = round(4 * progress * (1 - progress) * (rest - reach - 2 * region.y))
    blasts.draw_over(
        canvas, blasts.coin(reach, progress), region.x + region.width // 2, rest - lift, region
    )
    sentences = effect.sentences if progress == 1 else ("The toss…",)
    draw_card(canvas, region, sentences, low=True, good=True, word="")
