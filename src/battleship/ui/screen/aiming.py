"""Choosing squares to call: by arrows, by mouse, or as they are typed."""

import re
from typing import NamedTuple

from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.interface import Do
from battleship.player.view import Phase
from battleship.rules.notation import Unclear, fold, parse_squares
from battleship.rules.square import COLUMNS, Square
from battleship.ui.screen.grid import Lit
from battleship.ui.screen.state import State
from battleship.ui.terminal.keys import ARROWS, Gesture, Input, Mouse

_LONGEST_SALVO = 200
"""In characters. A longer line is not worth reading again at every key."""


class Aim(NamedTuple):
    lit: Lit
    """A column, a row, or both and so a square."""
    earlier: tuple[Square, ...] = ()
    """Squares before it on the same line."""


def typed_aim(text: str) -> Aim | None:
    """Where a line that is still being typed points, if anywhere."""
    if len(text) > _LONGEST_SALVO:
        return None
    text = re.sub("^(FIRE|CALL|SHOOT|REMOVE) +", "", fold(text).upper())
    if squares := _squares(text):
        return Aim(Lit(*squares[-1]), squares[:-1])
    before, _, last = text.rpartition(" ")
    earlier = _squares(before)
    if before and not earlier:
        return None
    if re.fullmatch("[A-Z]", last):
        return Aim(Lit(column=COLUMNS.index(last)), earlier)
    if re.fullmatch("[0-9]{1,2}", last):
        return Aim(Lit(row=int(last) - 1), earlier)
    return None


def _squares(text: str) -> tuple[Square, ...]:
    try:
        return tuple(parse_squares(text))
    except Unclear:
        return ()


class Aiming:
    def __init__(self, state: State, do: Do) -> None:
        self._state, self._do = state, do

    def press(self, key: Input) -> bool:
        """Whether the key meant anything here."""
        state = self._state
        match key:
            case Mouse(Gesture.MOVE | Gesture.PRESS, spot=spot) if spot:
                if spot.side is not Side.OPPONENT:
                    return False
                state.point_at(spot.square)
                if key.gesture is Gesture.PRESS:
                    state.line.take()
                    self._choose(spot.square)
            case str() if key in ARROWS:
                # The first arrow only shows the cursor, unless it is on a square just called.
                stays = (
                    not state.pointing and state.cursor not in state.view.grids[Side.YOU].replies
                )
                state.point_at(state.cursor if stays else state.cursor.moved(*ARROWS[key]))
                state.windows[Side.YOU].focus = state.cursor
            case "enter" if state.last_pick:
                self._do(cmd.Fire((state.last_pick,)))
            case "enter" | " " if state.pointing and (key == "enter" or state.in_salvo):
                self._choose(state.cursor)
            case "enter" if state.view.phase is Phase.YOUR_TURN:
                state.complain("Aim first: type a square like C7, use the arrows, or click.")
            case "backspace" if state.in_salvo and state.picks:
                self.take_back(state.picks[-1])
            case "escape":
                state.pointing = False
            case "!":
                self._do(cmd.AskHint())
            case "#" if state.view.hints:
                state.heat = not state.heat
            case _:
                return False
        return True

    def take_back(self, square: Square) -> None:
        last, self._state.last_pick = self._state.last_pick, None
        if square != last:
            self._do(cmd.Remove(square))
            if last:
                self._choose(last)

    def _choose(self, square: Square) -> None:
        state = self._state
        if not state.in_salvo or square in state.view.grids[Side.YOU].replies:
            self._do(cmd.Fire((square,)))
        elif square in state.picks:
            self.take_back(square)
        elif state.last_pick:
            state.complain(SALVO_FULL)
        elif state.view.to_call == 1:
            state.last_pick = square
        else:
            self._do(cmd.Fire((square,)))


SALVO_FULL = "The salvo is full. Press Enter to fire it, or take a square back."
