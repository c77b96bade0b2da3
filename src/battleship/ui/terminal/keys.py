"""What the player did, in terms that no longer depend on the terminal."""

from enum import Enum, auto
from typing import NamedTuple


class Gesture(Enum):
    """What was done with the mouse."""

    PRESS = auto()
    RELEASE = auto()
    MOVE = auto()
    RIGHT_PRESS = auto()
    WHEEL_UP = auto()
    WHEEL_DOWN = auto()


class Mouse(NamedTuple):
    """A gesture at a cell of the screen."""

    gesture: Gesture
    x: int
    y: int
    target: object = None
    """Whatever the page said that this cell means, when it drew it."""


class Paste(NamedTuple):
    """Text that was pasted, and so presses no key."""

    text: str


Input = str | Mouse | Paste
"""A key is the character that it types, or a longer name such as "enter", "up" or "c-c".

"m-b" is Alt and b. Terminals send the same for an Esc with a b hard on its heels.
"""

CAUGHT_UP = "caught-up"
"""No key, but the terminal's answer when it is asked whether it has shown all that it was sent."""

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
WHEEL = {Gesture.WHEEL_UP: "up", Gesture.WHEEL_DOWN: "down"}


def as_key(event: Input) -> str | None:
    """The key that was pressed, taking the wheel for the up and down arrows."""
    if isinstance(event, Mouse):
        return WHEEL.get(event.gesture)
    return event if isinstance(event, str) else None


def is_press(event: Input) -> bool:
    """Whether it is a key, a paste or a click, and no other gesture of the mouse."""
    return not isinstance(event, Mouse) or event.gesture is Gesture.PRESS


def clicked(event: Input) -> object:
    """The target of a click, or None if this is anything else."""
    return event.target if isinstance(event, Mouse) and event.gesture is Gesture.PRESS else None
