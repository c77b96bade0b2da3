"""Tells an Enter or a Space that was meant for this screen from one left over from the last."""

from battleship.ui.terminal.keys import Input, is_press

_FIRST_REPEAT = 0.7
"""Seconds within which a double press ends, or a held key begins to repeat: 0.66 under X11."""
_LATER_REPEAT = 0.2
"""Seconds within which a held key comes again."""
_KEYS = ("enter", " ")


class Repeats:
    """A terminal reports no key's release, so a repeat is known only by its timing.

    A first press always counts, however soon it comes, and so does one after any other key.
    """

    def __init__(self, opened_at: float) -> None:
        """Either key may have opened the page, at a shell or in the menu."""
        self._repeatable: tuple[str, ...] = _KEYS
        self._screen: object = None
        self._counted_at = self._pressed_at = opened_at

    def left_over(self, key: Input, screen: object, now: float) -> bool:
        """Whether this key only repeats a press that was made on another screen."""
        if not is_press(key):
            return False
        soon = now < max(self._counted_at + _FIRST_REPEAT, self._pressed_at + _LATER_REPEAT)
        self._pressed_at = now
        if soon and key in self._repeatable and screen != self._screen:
            return True
        self._repeatable = tuple(each for each in _KEYS if each == key)
        self._screen, self._counted_at = screen, now
        return False
