"""Turns what a terminal sends into keys, clicks and pastes, wherever the stream was cut.

A sequence is found by its shape, as ECMA-48 gives it, and only then looked up. So one that is
unknown, late or in pieces types nothing, where a stray letter would be the column of a call.

That is why no library does this. Both candidates pass on as text whatever they do not know, and
the rest of any sequence that outlasts their timeout. Of the keys that terminfo lists for common
terminals, prompt_toolkit 3.0.53 types part of 100 in 252, the whole keypad among them, and loses
Ctrl-C after a paste with no end mark. blessed 1.53 types part of iTerm2's Option-arrows and of
rxvt's shifted keys, and raised KeyError on function keys of PuTTY, rxvt and the Linux console.
"""

import re

from battleship.ui.terminal.keys import CAUGHT_UP, Gesture, Input, Mouse, Paste

MAX_PASTE = 16_384
"""Characters kept of one paste. That is more than any line may hold, so none is cut to fit."""
ESCAPE_WAIT = 0.25
"""Seconds of quiet after which an Esc is the key. What could be its tail still types nothing."""
_TOGETHER = 0.05
"""Seconds within which a character comes from the same key as the Esc before it."""

_ESC, _CTRL_C = "\x1b", "\x03"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_SEVEN_BIT = {code: _ESC + chr(code - 0x40) for code in (0x8F, 0x90, 0x9B, 0x9C, 0x9D, 0x9E, 0x9F)}
_LONGEST = 64
"""Characters kept of an unfinished sequence. None that means anything is as long."""

_TEXT = r"[^\x00-\x1f]"
_STRING = r"(?: \][0-9lL] | P[0-9>!+$=|] | _G | [X^] )"
_TOKEN = re.compile(
    rf"""
      (?P<unfinished> \x1b
        (?: \x1b? (?: \[M{_TEXT}{{0,2}} | \[\[ | \[(?![0-9]+\$)[0-?]*[ -/]* | O[0-9;]* )?
          | []P_] | {_STRING}{_TEXT}*\x1b?
        ) \Z )
    | \x1b\[< (?P<button>[0-9]{{1,3}}) ; (?P<x>[0-9]{{1,5}}) ; (?P<y>[0-9]{{1,5}}) (?P<way>[Mm])
    | \x1b\[M{_TEXT}{{3}} | \x1b\[\[[A-E]    # an old-style mouse report; the Linux console's F1-F5
    | (?P<alt> \x1b (?= \x1b[\[O][A-D] | \x1b\[[0-9]~ ) )?    # iTerm2 and rxvt
      \x1b (?: (?P<csi> \[ (?: [0-9]+\$ | (?!M|\[)[0-?]*[ -/]*[@-~] ) ) | (?P<ss3> O[0-9;]*[ -~] ) )
    | \x1b {_STRING}{_TEXT}* (?: \x07 | \x1b\\ )
    # Alt with a key that happens to begin a sequence, and then typing that cannot end one.
    | (?P<broken> \x1b (?: \[M{_TEXT}* | \[\[ | \[[0-?]*[ -/]* | O[0-9;]* | {_STRING}{_TEXT}* ) )
      [^\x1b\x03]?
    | \x1b (?P<meta> [^\x1b\x03] )
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
# After an Esc and a delay: what nobody would type, and what could still become that.
_TAIL = re.compile(r"\[|O(?:[0-9;]*[A-Za-z]|[0-9]+;)|\][0-9]|P(?:[01][$+]|[>!]\|)|_G")
_START_OF_TAIL = re.compile(r"[]_]|O[0-9]?|P[01>!]?")

_NAMES = {"\r": "enter", "\n": "enter", "\t": "tab", _ESC: "escape"}
_NAMES |= {"\x7f": "backspace", "\b": "backspace"}
_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_BY_LETTER |= {"a": "up", "b": "down", "c": "right", "d": "left", "P": "f1", "Z": "s-tab"}
_BY_NUMBER = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"}
_KEYPAD = dict(zip("pqrstuvwxyjklmnoXMI ", "0123456789*+,-./=\r\t ", strict=True))
_KITTY_KEYPAD = dict(enumerate("0123456789./*-+\r=", 57399))
_SHIFT, _CONTROL, _LOCKS = 1, 4, 64 | 128
_BUTTONS = {0: Gesture.PRESS, 2: Gesture.RIGHT_PRESS, 64: Gesture.WHEEL_UP, 65: Gesture.WHEEL_DOWN}
_MODIFIERS = 4 | 8 | 16
_MOTION = 32


class Decoder:
    """Turns a terminal's characters into inputs, keeping any unfinished sequence for later."""

    def __init__(self) -> None:
        self._rest = ""
        self._pasted: str | None = None
        self._after_escape: str | None = None
        """What has come since an Esc and a delay, while it could still be that Esc's tail."""
        self._after_return = False

    def feed(self, text: str, delay: float = 0) -> list[Input]:
        """`delay` is the seconds since the text before."""
        if not text:
            return []
        text = text.translate(_SEVEN_BIT)
        found: list[Input] = []
        if self._pasted is not None and not text.strip(_CTRL_C):
            # Ctrl-C must work even if the end of a paste was lost.
            self._rest, self._pasted = "", None
        # Terminal.app sends Esc and b or f for Option and an arrow.
        joined = delay <= _TOGETHER or _TAIL.match(text) or text[0] in "bf"
        if self._pasted is None and self._rest == _ESC and not joined:
            found = self.pause()
        if self._after_escape is not None:
            text, self._after_escape = self._after_escape + text, None
            if _START_OF_TAIL.fullmatch(text):
                self._after_escape = text
                return found
            text = _ESC + text if _TAIL.match(text) else text
        text, self._rest = self._rest + text, ""
        return found + self._scan(text)

    def pause(self) -> list[Input]:
        """Nothing has come for a while, so an Esc by itself was the key."""
        if self._pasted is not None:
            return self.feed(_CTRL_C) if self._rest.endswith(_CTRL_C) else []
        if not self._rest or self._rest.strip(_ESC):
            return []
        presses, self._rest, self._after_escape = len(self._rest), "", ""
        return ["escape"] * presses

    def _scan(self, text: str) -> list[Input]:
        found: list[Input] = []
        position = 0
        while position < len(text):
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
            token = _TOKEN.match(text, position)
            assert token  # its last choice is any character
            position, whole = token.end(), token[0]
            if token["unfinished"]:
                self._rest = whole if len(whole) <= _LONGEST else whole[:_LONGEST] + whole[-1]
            elif whole == _PASTE_START:
                self._pasted = ""
            elif not (whole == "\n" and self._after_return) and (meaning := _meaning(token)):
                found.append(meaning)
            self._after_return = whole == "\r"
        return found


def _meaning(token: re.Match[str]) -> Input | None:
    if token["button"]:
        button = int(token["button"]) & ~_MODIFIERS
        gesture = Gesture.MOVE if button & _MOTION else _BUTTONS.get(button)
        if token["way"] == "m":
            gesture = Gesture.RELEASE if button == 0 else None
        return gesture and Mouse(gesture, int(token["x"]) - 1, int(token["y"]) - 1)
    if token["csi"] == "[0n":
        return CAUGHT_UP
    if sequence := token["csi"] or token["ss3"]:
        return _key(sequence, alt=bool(token["alt"]))
    if token["meta"] == "\t":
        return "s-tab"  # the Linux console's
    if token["meta"] or token["broken"]:
        return f"m-{_character(token[0][1])}"
    return _character(token[0]) if len(token[0]) == 1 else None


def _key(sequence: str, *, alt: bool) -> str | None:
    """The key that sends Esc and this. Anything else with that shape is a report, or unused."""
    found = re.fullmatch(r"([\[O])([0-9]{0,6})(?:;([0-9]{1,3}))?(?:;([0-9]{1,6}))?(.)", sequence)
    if not found:
        return None
    ss3, number, final = found[1] == "O", int(found[2] or 1), found[5]
    held = (int(found[3] or (number if ss3 else 1)) - 1) & ~_LOCKS
    if ss3 and final in _KEYPAD:
        return _character(_KEYPAD[final])
    if final == "u" or (number, final) == (27, "~"):
        return _by_code(int(found[4] or 0) if final == "~" else number, held)
    name = _BY_NUMBER.get(number) if final in "~$^@" else _BY_LETTER.get(final)
    if name in ("left", "right") and (alt or held & ~_SHIFT or (ss3 and final.islower())):
        return f"word-{name}"
    return name


def _by_code(code: int, held: int) -> str | None:
    """As kitty and xterm report keys, if an earlier program has left that switched on."""
    character = _KITTY_KEYPAD.get(code) or (chr(code) if 0 < code < 0x80 else "")
    if held == _CONTROL and character.isalpha():
        return f"c-{character.lower()}"
    return _character(character) if character and not held else None


def _character(text: str) -> str:
    return _NAMES.get(text) or (f"c-{chr(ord(text) + 0x60)}" if text < " " else text)
