"""Choosing squares to call: by arrows, by mouse, or as they are typed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from battleship.notation.squares import Unclear, fold, parse_squares
from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.interface import Do
from battleship.player.view import Phase
from battleship.rules.square import COLUMNS, Square
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.terminal.keys import ARROWS, Gesture, Input, Mouse
from battleship.ui.widgets import colours
from battleship.ui.widgets.grid import GridSquare, Highlight
from battleship.ui.words import listed

SALVO_FULL = "The salvo is full. Press Enter to fire it, or take a square back."
_AIM_FIRST = "Aim first: type a square like C7, use the arrows, or click.", colours.WARNING
_LONGEST_SALVO = 200
"""In characters. A longer line is not worth reading again at every key."""


class Aim(NamedTuple):
    """Where a typed line points."""

    highlight: Highlight
    """A column, a row, or both and so a square."""
    earlier: tuple[Square, ...] = ()
    """Squares before it on the same line."""


def typed_aim(text: str) -> Aim | None:
    """Where a line that is still being typed points, if anywhere."""
    if len(text) > _LONGEST_SALVO:
        return None
    text = re.sub("^(FIRE|CALL|SHOOT|REMOVE) +", "", fold(text).upper())
    if squares := _squares(text):
        return Aim(Highlight(*squares[-1]), squares[:-1])
    before, _, last = text.rpartition(" ")
    earlier = _squares(before)
    if before and not earlier:
        return None
    if re.fullmatch("[A-Z]", last):
        return Aim(Highlight(column=COLUMNS.index(last)), earlier)
    if re.fullmatch("[0-9]{1,2}", last):
        return Aim(Highlight(row=int(last) - 1), earlier)
    return None


def _squares(text: str) -> tuple[Square, ...]:
    try:
        return tuple(parse_squares(text))
    except Unclear:
        return ()


class Aiming:
    """The keys and clicks that choose squares, once the fleets are fixed."""

    def __init__(self, model: MatchModel, do: Do) -> None:
        self._model, self._do = model, do

    def press(self, key: Input) -> bool:
        """Whether the key meant anything here."""
        model, cursor = self._model, self._model.cursor
        match key:
            case Mouse(Gesture.MOVE | Gesture.PRESS, target=GridSquare(side, square)):
                if side is not Side.OPPONENT:
                    return False
                cursor.point_at(square)
                if model.news.remark is _AIM_FIRST:
                    model.news.remark = None  # moving the mouse is no key, yet it has aimed
                if key.gesture is Gesture.PRESS:
                    model.typing.line.take()
                    self._choose(square)
            case Mouse(Gesture.RIGHT_PRESS, target=GridSquare() as target):
                model.grids.pencilled ^= {target}
            case "." if cursor.shown:
                model.grids.pencilled ^= {GridSquare(Side.OPPONENT, cursor.square)}
            case ".":
                model.news.complain("Aim first, and then . pencils a mark on that square.")
            case str() if key in ARROWS:
                # The first arrow only shows the cursor, unless it is on a square just called.
                stays = not cursor.shown and cursor.square not in model.view.grids[Side.YOU].replies
                cursor.point_at(cursor.square if stays else cursor.square.moved(*ARROWS[key]))
                model.grids.viewports[Side.YOU].focus = cursor.square
            case "enter" if cursor.last_pick:
                self._do(cmd.Fire((cursor.last_pick,)))
            case "enter" | " " if cursor.shown and (key == "enter" or model.in_salvo):
                self._choose(cursor.square)
            case "enter" if model.view.phase is Phase.YOUR_TURN:
                model.news.remark = _AIM_FIRST
            case "backspace" if model.in_salvo and cursor.picks:
                self.take_back(cursor.picks[-1])
            case "escape":
                cursor.shown = False
            case "!":
                self._do(cmd.AskHint())
            case "#" if model.view.hints:
                model.grids.shows_odds = not model.grids.shows_odds
            case "#":
                model.news.complain("The odds are a kind of hint, and this game has no hints.")
            case _:
                return False
        return True

    def take_back(self, square: Square) -> None:
        last, self._model.cursor.last_pick = self._model.cursor.last_pick, None
        if square != last:
            self._do(cmd.Remove(square))
            if last:
                self._choose(last)

    def warns_of(self, squares: Sequence[Square]) -> bool:
        """Ask once before a call where no ship can be. Returns whether it is asking now."""
        model, cursor = self._model, self._model.cursor
        if model.view.phase is not Phase.YOUR_TURN:
            return False
        empty = model.view.grids[Side.YOU].too_close() - cursor.warned
        if doubtful := [square for square in squares if square in empty]:
            cursor.warned.update(doubtful)
            verb = "picks" if model.in_salvo and len(squares) == 1 else "fires"
            model.news.complain(f"No ship can be on {listed(doubtful)}. Enter {verb} there anyway.")
        return bool(doubtful)

    def _choose(self, square: Square) -> None:
        model, cursor = self._model, self._model.cursor
        if self.warns_of([square]):
            return
        if not model.in_salvo or square in model.view.grids[Side.YOU].replies:
            self._do(cmd.Fire((square,)))
        elif square in cursor.picks:
            self.take_back(square)
        elif cursor.last_pick:
            model.news.complain(SALVO_FULL)
        elif model.view.to_call == 1:
            cursor.last_pick = square
        else:
            self._do(cmd.Fire((square,)))
