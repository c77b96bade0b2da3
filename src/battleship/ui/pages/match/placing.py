"""Picking up, moving, turning and dropping ships, by key or by mouse."""

from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.interface import Do
from battleship.rules.square import Ship, Square
from battleship.ui.pages.match.boards import Cursor, HeldShip
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.terminal.keys import ARROWS, Gesture, Input, Mouse
from battleship.ui.widgets.grid import GridSquare


class Placing:
    """The keys and clicks that arrange the fleet."""

    def __init__(self, model: MatchModel, do: Do) -> None:
        self._model, self._do = model, do
        self._pressed_at: Square | None = None

    @property
    def _cursor(self) -> Cursor:
        return self._model.cursor

    def press(self, key: Input) -> bool:
        """Whether the key meant anything here."""
        cursor, held = self._cursor, self._cursor.held
        match key:
            case Mouse():
                return self._point(key)
            case str() if key in ARROWS:
                self._move_to(cursor.square.moved(*ARROWS[key]) if cursor.shown else cursor.square)
            case "tab" | "s-tab":
                self._take_next(1 if key == "tab" else -1)
            case " " if held:
                self._turn(held)
            case " ":
                if not (cursor.shown and self._take_at(cursor.square)):
                    self._take_next(1)
            case "enter" if held:
                self._drop(held)
            case "enter":
                self._do(cmd.FixFleet())
            case "escape":
                cursor.held = None
            case "*":
                self._do(cmd.Deal())
            case _:
                return False
        return True

    def _point(self, mouse: Mouse) -> bool:
        """A ship can be dragged, or picked up by one click and dropped by another."""
        cursor = self._cursor
        if not isinstance(mouse.target, GridSquare) or mouse.target.side is not Side.YOU:
            return False
        square = mouse.target.square
        self._move_to(square)
        match mouse.gesture, cursor.held:
            case Gesture.PRESS, None:
                self._pressed_at = square if self._take_at(square) else None
            case Gesture.PRESS, HeldShip() as held:
                self._pressed_at = None
                self._drop(held)
            case Gesture.RELEASE, HeldShip() as held if self._pressed_at not in (None, square):
                self._drop(held)
            case Gesture.RIGHT_PRESS | Gesture.WHEEL_UP | Gesture.WHEEL_DOWN, HeldShip() as held:
                self._turn(held)
            case Gesture.RIGHT_PRESS, None:
                if taken := self._take_at(square):
                    self._turn(taken)
            case Gesture.WHEEL_UP | Gesture.WHEEL_DOWN, None:
                return False
        return True

    def _take_at(self, square: Square) -> HeldShip | None:
        for number, ship in enumerate(self._model.view.ships):
            if ship and ship.covers(square):
                self._cursor.held = HeldShip(number, ship, ship.squares.index(square))
        return self._cursor.held

    def _take_next(self, step: int) -> None:
        """Drop the ship in hand and take the next, even one that is not on the grid."""
        cursor, view = self._cursor, self._model.view
        number = 0 if step > 0 else -1
        if held := cursor.held:
            self._drop(held)
            if cursor.held:
                return
            number = held.number + step
        elif None in view.ships:
            number = view.ships.index(None)
        number %= len(view.ships)
        length = view.rules.ships[number]
        ship = view.ships[number] or Ship.at(cursor.square, length, vertical=False)
        grip = (length - 1) // 2
        self._hold(HeldShip(number, ship, grip), ship.squares[grip], ship.vertical)

    def _move_to(self, square: Square) -> None:
        if held := self._cursor.held:
            self._hold(held, square, held.ship.vertical)
        else:
            self._cursor.point_at(square)

    def _turn(self, held: HeldShip) -> None:
        self._hold(held, self._cursor.square, not held.ship.vertical)

    def _hold(self, held: HeldShip, at: Square, vertical: bool) -> None:
        """Lay the ship through a square, and slide it back if it would leave the grid."""
        size, length = self._model.view.rules.size, held.ship.length
        along, across = (at.row, at.column) if vertical else at
        along = max(0, min(size - length, along - held.grip))
        across = max(0, min(size - 1, across))
        first = Square(across, along) if vertical else Square(along, across)
        ship = Ship.at(first, length, vertical)
        self._cursor.held = held._replace(ship=ship)
        self._cursor.point_at(ship.squares[held.grip])

    def _drop(self, held: HeldShip) -> None:
        if not self._cursor.misplaced(held):
            self._cursor.held = None
            self._do(cmd.MoveShip(held.number, held.ship))
