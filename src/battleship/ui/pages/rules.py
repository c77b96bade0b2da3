"""A form for choosing house rules, for those who would sooner not type `--size 7`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple, Self

from rich.console import Group

from battleship.bots.level import Level
from battleship.player.events import Offered
from battleship.player.view import View
from battleship.rules.placement import check_playable
from battleship.rules.ruleset import PRESETS, BadRules, First
from battleship.ui import words
from battleship.ui.houserules import HOUSE_RULES, HouseRule, preset_of, rules_of, with_preset
from battleship.ui.pages.window import column
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Gesture, Input, Mouse, Paste, is_press
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import Header, KeyHint, draw_keys
from battleship.ui.widgets.input_line import LineEditor
from battleship.ui.widgets.label import Label, Styled, short_name, wrap

_ROWS = {
    "level": HouseRule("Computer", "", choices=list(Level), shown=str),
    "preset": HouseRule("Preset", "", choices=list(PRESETS), shown=lambda name: name or "your own"),
    **HOUSE_RULES,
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
        view: View | None = None,
        title: str = "House rules",
    ) -> None:
        """`wording` says how to show a value of a row. A row with a word for None may be None."""
        self._values, self._submit, self._verb, self._wording = dict(values), submit, verb, wording
        self._rows = {name: row for name, row in _ROWS.items() if name in {*values, "preset"}}
        self._row, self._view, self._title = 0, view, title
        self._typing: LineEditor | None = None
        self._refusal = ""

    @classmethod
    def for_match(
        cls, view: View, offer: Offered | None, level: Level | None, submit: Submit
    ) -> Self:
        """Starts from the offer, or else the last game. `level` is the computer's, in solo."""
        values = asdict(offer.rules if offer else view.rules)
        values["best_of"] = offer.best_of if offer else view.best_of
        wording: dict[tuple[str, object], str] = {
            ("first", First(view.role)): "you",
            ("first", First(view.role.other)): short_name(view.opponent),
        }
        if view.game and not offer:
            values["first"] = None  # left to the match, which swaps it after a game
            wording["first", None] = "take turns"
        if level:
            values |= {"level": level, "hints": view.hints}
        return cls(values, submit, "play" if level else "offer", wording, view)

    @property
    def _chosen(self) -> str:
        return list(self._rows)[self._row]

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
        name = self._chosen
        text = key.text if isinstance(key, Paste) else key if isinstance(key, str) else ""
        if (
            not self._typing
            and self._rows[name].typed
            and (text[:1].isdecimal() or key == "backspace")
        ):
            self._typing = LineEditor()
            if key == "backspace" and name == "ships":
                self._typing.insert(self._shown(name))
        if not self._typing or not is_press(key):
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
        name = self._chosen
        choices, current = self._rows[name].choices, self._value(name)
        if (name, None) in self._wording:
            choices = [None, *choices]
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
        canvas.draw(Header(self._title), 0, 0)
        rows, room = len(self._rows), region.height - 3
        step = 2 if room >= 2 * rows else 1
        top = region.y + (room > rows * step)
        width = max(1, region.width - _LABEL_WIDTH - _ARROWS_WIDTH)
        for row, name in enumerate(self._rows):
            x, y, chosen = region.x + _LABEL_WIDTH, top + row * step, row == self._row
            style = colours.ACT if chosen else colours.TEXT
            label = Label.of((self._rows[name].label, colours.STRONG if chosen else style))
            canvas.draw(label, region.x, y)
            if chosen and self._typing:
                self._typing.draw(canvas, x, y, width + _ARROWS_WIDTH, " › ", "")
                continue
            value = Label.of((self._shown(name).center(width), style))
            canvas.draw(Label.of((" ‹ ", colours.ACCENT)), x, y, target=_Change(row, -1))
            canvas.draw(value, x + 3, y, width, target=_Change(row, 1))
            canvas.draw(Label.of((" › ", colours.ACCENT)), x + 3 + width, y, target=_Change(row, 1))
        below = min(top + (rows - 1) * step + 2, canvas.height - 2)
        note = wrap(*self._note(), region.width, canvas.ascii_only)
        canvas.draw(Group(*note), region.x, below, height=max(1, canvas.height - 2 - below))
        keys = [KeyHint("←→", "change"), KeyHint("↑↓", "choose")] * (not self._typing)
        keys += [KeyHint("enter", self._verb), KeyHint("escape", "back")]
        draw_keys(canvas, keys, region.x)

    def _note(self) -> Styled:
        if fault := self._refusal or self._fault():
            return fault, colours.WARNING
        if self._view and (lost := words.series_lost(self._values["best_of"], self._view)):
            return lost, colours.WARNING
        return self._rows[self._chosen].typed, colours.QUIET

    def _value(self, name: str) -> object:
        return preset_of(self._values) if name == "preset" else self._values[name]

    def _shown(self, name: str) -> str:
        value = self._value(name)
        return self._wording.get((name, value)) or self._rows[name].shown(value)
