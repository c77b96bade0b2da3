"""Turns what a terminal sends into keys, clicks and pastes, wherever the stream was cut.

prompt_toolkit has such a parser, but it cannot be imported without the rest of that library: 8 MiB
and a tenth of a second. It also passes on a sequence that it does not know as if it were typed.
"""

import re

from battleship.ui.terminal.keys import Gesture, Input, Mouse, Paste

MAX_PASTE = 16_384
"""Characters kept of one paste. That is more than any line may hold, so none is cut to fit."""

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_TOKEN = re.compile(
    r"""
      (?P<unfinished> \x1b (?: \[M.{0,2} | \[\[ | \[[0-?]{0,32} | O )? \Z )
    | \x1b\[< (?P<button>\d{1,3}) ; (?P<x>\d{1,5}) ; (?P<y>\d{1,5}) (?P<way>[Mm])
    | \x1b\[M... | \x1b\[\[[A-E]    # an old-style mouse report; the Linux console's F1 to F5
    | \x1b\[ (?P<number>\d{1,3}) (?:;\d{1,3})? ~
    | \x1b (?: \[[0-?]{0,32} | O ) (?P<letter>[@-~])
    | \r\n | .
    """,
    re.VERBOSE | re.DOTALL,
)
_ENTERS = ("\r", "\n", "\r\n", "\x1bOM")
_NAMES = {"\t": "tab", "\x1b": "escape", "\x7f": "backspace", "\b": "backspace", "\x1b[Z": "s-tab"}
_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end", "P": "?"}
_BY_NUMBER = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"}
_BUTTONS = {0: Gesture.PRESS, 2: Gesture.RIGHT_PRESS, 64: Gesture.WHEEL_UP, 65: Gesture.WHEEL_DOWN}
_MODIFIERS = 4 | 8 | 16
_MOTION = 32


def as_paste(text: str) -> str:
    """What a terminal sends when this is pasted."""
    return _PASTE_START + text + _PASTE_END


class Decoder:
    """Turns a terminal's characters into inputs, keeping any unfinished sequence for later."""

    def __init__(self) -> None:
        self._rest = ""
        self._pasted: str | None = None

    def feed(self, text: str) -> list[Input]:
        if self._pasted is not None and text and not text.strip("\x03"):
            # Ctrl-C must work even if the end of a paste was lost.
            self._rest, self._pasted = "", None
        text, self._rest = self._rest + text, ""
        found: list[Input] = []
        position = 0
        while token := _TOKEN.match(text, position):
            if self._pasted is not None:
                end = text.find(_PASTE_END, position)
                if end < 0:
                    # The last few characters may be the start of the end mark.
                    end = max(position, len(text) - len(_PASTE_END) + 1)
                    self._pasted = (self._pasted + text[position:end])[:MAX_PASTE]
                    self._rest = text[end:]
                    break
                found.append(Paste((self._pasted + text[position:end])[:MAX_PASTE]))
                self._pasted, position = None, end + len(_PASTE_END)
                continue
            position = token.end()
            if token["unfinished"]:
                self._rest = token[0]
            elif token[0] == _PASTE_START:
                self._pasted = ""
            elif meaning := _meaning(token):
                found.append(meaning)
        return found

    def pause(self) -> list[Input]:
        """Nothing has come for a while, so an Esc by itself was the key."""
        if self._rest != "\x1b" or self._pasted is not None:
            return []
        self._rest = ""
        return ["escape"]


def _meaning(token: re.Match[str]) -> Input | None:
    text = token[0]
    if text in _ENTERS:
        return "enter"
    if text in _NAMES:
        return _NAMES[text]
    if token["button"]:
        button = int(token["button"]) & ~_MODIFIERS
        gesture = Gesture.MOVE if button & _MOTION else _BUTTONS.get(button)
        if token["way"] == "m":
            gesture = Gesture.RELEASE if button == 0 else None
        return gesture and Mouse(gesture, int(token["x"]) - 1, int(token["y"]) - 1)
    if token["number"]:
        return _BY_NUMBER.get(int(token["number"]))
    if token["letter"]:
        return _BY_LETTER.get(token["letter"])
    if len(text) > 1:
        return None
    return f"c-{chr(ord(text) + 0x60)}" if text < " " else text
