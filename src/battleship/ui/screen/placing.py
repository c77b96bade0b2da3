"""Picking up, moving, turning and dropping ships, by key or by mouse."""

from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.interface import Do
from battleship.rules.fleet import Misplaced, check_ship
from battleship.rules.square import Ship, Square
from battleship.ui.screen.state import Held, State
from battleship.ui.terminal.keys import ARROWS, Gesture, Input, Mouse


def fault(state: State, held: Held) -> str | None:
    """Why the ship in hand cannot be dropped where it is."""
    view = state.view
    others = [ship for number, ship in enumerate(view.ships) if ship and number != held.number]
    try:
        check_ship(view.rules, held.ship, others)
    except Misplaced as error:
        name = view.own_ship(error.other.first) if error.other else None
        return error.naming(f"the {name.name}") if name else str(error)
    return None


class Placing:
    def __init__(self, state: State, do: Do) -> None:
        self._state, self._do = state, do
        self._pressed_at: Square | None = None

    def press(self, key: Input) -> bool:
        """Whether the key meant anything here."""
        state, held = self._state, self._state.held
        match key:
            case Mouse():
                return self._point(key)
            case str() if key in ARROWS:
                self._move_to(state.cursor.moved(*ARROWS[key]) if state.pointing else state.cursor)
            case "tab" | "s-tab":
                self._take_next(1 if key == "tab" else -1)
            case " " if held:
                self._turn(held)
            case " ":
                if not (state.pointing and self._take_at(state.cursor)):
                    self._take_next(1)
            case "enter" if held:
                self._drop(held)
            case "enter":
                self._do(cmd.FixFleet())
            case "escape":
                state.held = None
            case "*":
                self._do(cmd.Deal())
            case _:
                return False
        return True

    def _point(self, mouse: Mouse) -> bool:
        """A ship can be dragged, or picked up by one click and dropped by another."""
        state = self._state
        if mouse.spot is None or mouse.spot.side is not Side.YOU:
            return False
        square = mouse.spot.square
        self._move_to(square)
        match mouse.gesture, state.held:
            case Gesture.PRESS, None:
                self._pressed_at = square if self._take_at(square) else None
            case Gesture.PRESS, Held() as held:
                self._pressed_at = None
                self._drop(held)
            case Gesture.RELEASE, Held() as held if self._pressed_at not in (None, square):
                self._drop(held)
            case Gesture.RIGHT_PRESS | Gesture.WHEEL_UP | Gesture.WHEEL_DOWN, Held() as held:
                self._turn(held)
            case Gesture.RIGHT_PRESS, None:
                if taken := self._take_at(square):
                    self._turn(taken)
            case Gesture.WHEEL_UP | Gesture.WHEEL_DOWN, None:
                return False
        return True

    def _take_at(self, square: Square) -> Held | None:
        for number, ship in enumerate(self._state.view.ships):
            if ship and ship.covers(square):
                self._state.held = Held(number, ship, ship.squares.index(square))
        return self._state.held

    def _take_next(self, step: int) -> None:
        """Drop the ship in hand and take the next, even one that is not on the grid."""
        state, view = self._state, self._state.view
        number = 0 if step > 0 else -1
        if held := state.held:
            self._drop(held)
            if state.held:
                return
            number = held.number + step
        elif None in view.ships:
            number = view.ships.index(None)
        number %= len(view.ships)
        length = view.rules.ships[number]
        ship = view.ships[number] or Ship.at(state.cursor, length, vertical=False)
        grip = (length - 1) // 2
        self._hold(Held(number, ship, grip), ship.squares[grip], ship.vertical)

    def _move_to(self, square: Square) -> None:
        if held := self._state.held:
            self._hold(held, square, held.ship.vertical)
        else:
            self._state.point_at(square)

    def _turn(self, held: Held) -> None:
        self._hold(held, self._state.cursor, not held.ship.vertical)

    def _hold(self, held: Held, at: Square, vertical: bool) -> None:
        """Lay the ship through a square, and slide it back if it would leave the grid."""
        size, length = self._state.view.rules.size, held.ship.length
        along, across = (at.row, at.column) if vertical else at
        along = max(0, min(size - length, along - held.grip))
        across = max(0, min(size - 1, across))
        first = Square(across, along) if vertical else Square(along, across)
        ship = Ship.at(first, length, vertical)
        self._state.held = held._replace(ship=ship)
        self._state.point_at(ship.squares[held.grip])

    def _drop(self, held: Held) -> None:
        if not fault(self._state, held):
            self._state.held = None
            self._do(cmd.MoveShip(held.number, held.ship))
