"""What the player did, in terms that no longer depend on the terminal."""

from enum import Enum, auto
from typing import NamedTuple

from battleship.player.events import Side
from battleship.rules.square import Square


class Gesture(Enum):
    PRESS = auto()
    RELEASE = auto()
    MOVE = auto()
    RIGHT_PRESS = auto()
    WHEEL_UP = auto()
    WHEEL_DOWN = auto()


class Spot(NamedTuple):
    """A square of the grid on which this side's ships lie."""

    side: Side
    square: Square


class Mouse(NamedTuple):
    gesture: Gesture
    x: int
    y: int
    spot: Spot | None = None


class Paste(NamedTuple):
    text: str


Input = str | Mouse | Paste
"""A key is the character that it types, or a longer name such as "enter", "up" or "c-c"."""

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
WHEEL = {Gesture.WHEEL_UP: "up", Gesture.WHEEL_DOWN: "down"}
