"""A form for choosing house rules, for those who would sooner not type `--size 7`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, Self

from rich.console import Group

from battleship.bots.level import Level
from battleship.player.view import View
from battleship.rules.placement import check_playable
from battleship.rules.ruleset import MAX_SIZE, MIN_SIZE, PRESETS, BadRules, First, Turns
from battleship.ui.houserules import preset_of, rules_of, with_preset
from battleship.ui.pages.window import column
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Gesture, Input, Mouse, Paste
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import Header, KeyHint, draw_keys
from battleship.ui.widgets.input_line import LineEditor
from battleship.ui.widgets.text import Label, Styled, short_name, wrap

_FLEETS = [(3, 2), (4, 3, 2), (5, 4, 3, 3, 2), PRESETS["russian"].ships, (6, 5, 4, 4, 3, 3, 2, 2)]
_ROWS: list[tuple[str, str, Sequence[object]]] = [
    ("level", "Computer", list(Level)),
    ("preset", "Preset", list(PRESETS)),
    ("size", "Grid", range(MIN_SIZE, MAX_SIZE + 1)),
    ("ships", "Ships", _FLEETS),
    ("touching", "Ships may touch", (True, False)),
    ("turns", "Turns", list(Turns)),
    ("first", "Who starts", list(First)),
    ("timer", "Timer", (None, 10, 20, 30, 60, 120)),
    ("hints", "Hints", (False, True)),
    ("name_hits", "Hits name ships", (False, True)),
    ("best_of", "Series", (1, 3, 5, 7, 9)),
]
_TYPED = {
    "size": "Or type a size.",
    "ships": "Or type the lengths of any fleet, like 4,3,3,2.",
    "timer": "Or type any number of seconds.",
    "best_of": "Or type any odd number of games.",
}
_TURNS = {
    Turns.ALTERNATE: "one call each",
    Turns.AGAIN: "a hit earns another",
    Turns.SALVO: "salvo",
}
_LABEL_WIDTH, _VALUE_WIDTH, _ARROWS_WIDTH = 16, 22, 6
_MOST_DIGITS = 9

Submit = Callable[[dict[str, Any]], None]
"""Is given the form's values: the fields of `Rules`, `best_of`, and `level` if it had that row."""


class _Change(NamedTuple):
    """What a click on a row's value means."""

    row: int
    step: int


class RulesPage(Page):
    """A form with a row for each house rule. Enter submits the rules that it shows."""

    def __init__(
        self,
        values: Mapping[str, Any],
        submit: Submit,
        verb: str,
        wording: Mapping[tuple[str, object], str],
    ) -> None:
        """`wording` says how to show a value of a row. A row with a word for None may be None."""
        self._values, self._submit, self._verb, self._wording = dict(values), submit, verb, wording
        self._rows = [row for row in _ROWS if row[0] in {*values, "preset"}]
        self._row = 0
        self._typing: LineEditor | None = None
        self._refusal = ""

    @classmethod
    def for_match(cls, view: View, level: Level | None, submit: Submit) -> Self:
        """Starts from the rules last played or offered. `level` is the computer's, in solo."""
        values = asdict([*view.offers.values()][-1].rules if view.offers else view.rules)
        values["best_of"] = view.best_of
        wording: dict[tuple[str, object], str] = {
            ("first", First(view.role)): "you",
            ("first", First(view.role.other)): short_name(view.opponent),
        }
        if not view.offers:
            values["first"] = None  # left to the match, which swaps it after a game
            wording["first", None] = "take turns" if view.game else "as before"
        if level:
            values |= {"level": level, "hints": view.hints}
        return cls(values, submit, "play" if level else "offer", wording)

    def press(self, key: Input, now: float) -> None:
        self._refusal = ""
        if self._type(key):
            return
        match key:
            case "up" | "down" | "tab":
                self._row = (self._row + (-1 if key == "up" else 1)) % len(self._rows)
            case "left" | "right" | " ":
                self._change(-1 if key == "left" else 1)
            case Mouse(Gesture.PRESS, target=_Change(row, step)):
                self._row = row
                self._change(step)
            case "enter" if not self._fault():
                self._finish()
            case "escape":
                self.done = True

    def _type(self, key: Input) -> bool:
        """Whether the key was for a number being typed. Leaving the row keeps what was typed."""
        name = self._rows[self._row][0]
        text = key.text if isinstance(key, Paste) else key if isinstance(key, str) else ""
        if not self._typing and name in _TYPED and (text[:1].isdecimal() or key == "backspace"):
            self._typing = LineEditor()
            if key == "backspace" and name == "ships":
                self._typing.insert(self._shown(name))
        if not self._typing or (isinstance(key, Mouse) and key.gesture is not Gesture.PRESS):
            return False
        if key == "escape":
            self._typing = None
        elif isinstance(key, Mouse) or key in ("enter", "up", "down", "tab"):
            return not self._take(name, self._typing.text)
        else:
            self._typing.press(key)
        return True

    def _take(self, name: str, text: str) -> bool:
        parts = re.findall(r"[^\s,]+", text)
        readable = all(part.isdecimal() and len(part) <= _MOST_DIGITS for part in parts)
        if not readable or (len(parts) > 1 and name != "ships"):
            self._refusal = "Type lengths, like 4,3,3,2." if name == "ships" else "Type one number."
            return False
        if numbers := sorted(map(int, parts), reverse=True):
            self._values[name] = tuple(numbers) if name == "ships" else numbers[0]
            self._values["timer"] = self._values["timer"] or None
        self._typing = None
        return True

    def _finish(self) -> None:
        try:
            check_playable(rules_of(self._values))  # a search, so not at every key
        except BadRules as error:
            self._refusal = str(error)
            return
        self.done = True
        self._submit(self._values)

    def _change(self, step: int) -> None:
        name, _, choices = self._rows[self._row]
        if (name, None) in self._wording:
            choices = [None, *choices]
        current = preset_of(self._values) if name == "preset" else self._values[name]
        value = choices[(choices.index(current) + step) % len(choices) if current in choices else 0]
        if name == "preset":
            self._values = with_preset(self._values, str(value))
        else:
            self._values[name] = value

    def _fault(self) -> str:
        try:
            rules_of(self._values)
        except BadRules as error:
            return str(error)
        return ""

    def draw(self, canvas: Canvas, now: float) -> None:
        region = column(canvas, _LABEL_WIDTH + _VALUE_WIDTH + _ARROWS_WIDTH + 4)
        canvas.draw(Header("House rules"), 0, 0)
        rows, room = len(self._rows), region.height - 3
        step = 2 if room >= 2 * rows else 1
        top = region.y + (room > rows * step)
        width = max(1, region.width - _LABEL_WIDTH - _ARROWS_WIDTH)
        for row, (name, label, _) in enumerate(self._rows):
            x, y, chosen = region.x + _LABEL_WIDTH, top + row * step, row == self._row
            style = colours.ACT if chosen else colours.TEXT
            canvas.draw(Label.of((label, colours.STRONG if chosen else style)), region.x, y)
            if chosen and self._typing:
                self._typing.draw(canvas, x, y, width + _ARROWS_WIDTH, " › ", "")
                continue
            value = Label.of((self._shown(name).center(width), style))
            canvas.draw(Label.of((" ‹ ", colours.ACCENT)), x, y, target=_Change(row, -1))
            canvas.draw(value, x + 3, y, width, target=_Change(row, 1))
            canvas.draw(Label.of((" › ", colours.ACCENT)), x + 3 + width, y, target=_Change(row, 1))
        below = top + (rows - 1) * step + 2
        note = wrap(*self._note(), region.width, canvas.ascii_only)
        canvas.draw(Group(*note), region.x, below, height=canvas.height - 2 - below)
        keys = [KeyHint("←→", "change"), KeyHint("↑↓", "choose")] * (not self._typing)
        keys += [KeyHint("enter", self._verb), KeyHint("escape", "back")]
        draw_keys(canvas, keys, region.x)

    def _note(self) -> Styled:
        if fault := self._refusal or self._fault():
            return fault, colours.WARNING
        return _TYPED.get(self._rows[self._row][0], ""), colours.QUIET

    def _shown(self, name: str) -> str:
        match name, self._values.get(name):
            case key if key in self._wording:
                return self._wording[key]
            case "preset", _:
                return preset_of(self._values) or "your own"
            case "level", level:
                return str(level)
            case "size", size:
                return f"{size} by {size}"
            case "ships", tuple(lengths):
                return ",".join(map(str, lengths))
            case "turns", Turns() as turns:
                return _TURNS[turns]
            case "first", _:
                return "a coin decides"
            case "best_of", games:
                return "single games" if games == 1 else f"best of {games}"
            case "timer", seconds:
                return f"{seconds} s a turn" if seconds else "none"
            case _, value:
                return "yes" if value else "no"
