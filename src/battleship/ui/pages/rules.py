"""A form for offering other rules, for those who would sooner not type `rematch --size 7`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from rich.console import Group

from battleship.player import commands as cmd
from battleship.player.interface import Do
from battleship.player.view import View
from battleship.rules.ruleset import MAX_SIZE, MIN_SIZE, PRESETS, BadRules, First, Rules, Turns
from battleship.ui.pages.window import column
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Gesture, Input, Mouse
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import Header, KeyHint, draw_keys
from battleship.ui.widgets.text import Label, short_name, wrap

_FLEETS = [(3, 2), (4, 3, 2), (5, 4, 3, 3, 2), PRESETS["russian"].ships, (6, 5, 4, 4, 3, 3, 2, 2)]
_ROWS: list[tuple[str, str, Sequence[object]]] = [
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
_TURNS = {
    Turns.ALTERNATE: "one call each",
    Turns.AGAIN: "a hit earns another",
    Turns.SALVO: "salvo",
}
_LABEL_WIDTH, _VALUE_WIDTH = 18, 22


class _Change(NamedTuple):
    """What a click on a row's value means."""

    row: int
    step: int


class RulesPage(Page):
    """A form with a row for each house rule. Enter offers the rules that it shows."""

    def __init__(self, view: View, do: Do) -> None:
        self._view, self._do = view, do
        self._values = asdict([*view.offers.values()][-1].rules if view.offers else view.rules)
        if not view.offers:
            self._values["first"] = None  # left to the match, which swaps it after a game
        self._values["best_of"] = view.best_of
        self._row = 0

    def press(self, key: Input, now: float) -> None:
        match key:
            case "up" | "down" | "tab":
                self._row = (self._row + (-1 if key == "up" else 1)) % len(_ROWS)
            case "left" | "right" | " ":
                self._change(-1 if key == "left" else 1)
            case Mouse(Gesture.PRESS, target=_Change(row, step)):
                self._row = row
                self._change(step)
            case "enter" if not self._fault():
                self.done = True
                chosen = dict(self._values)
                if chosen["first"] is None:
                    del chosen["first"]
                self._do(cmd.Propose(chosen))
            case "escape":
                self.done = True

    def draw(self, canvas: Canvas, now: float) -> None:
        region = column(canvas, _LABEL_WIDTH + _VALUE_WIDTH + 6)
        canvas.draw(Header("Other rules"), 0, 0)
        step = 2 if region.height > 2 * len(_ROWS) + 2 else 1
        for row, (name, label, _) in enumerate(_ROWS):
            y, chosen = region.y + 1 + row * step, row == self._row
            style = colours.ACT if chosen else colours.TEXT
            canvas.draw(Label.of((label, colours.STRONG if chosen else style)), region.x, y)
            x, value = region.x + _LABEL_WIDTH, self._shown(name).center(_VALUE_WIDTH)
            canvas.draw(Label.of((" ‹ ", colours.ACCENT)), x, y, target=_Change(row, -1))
            rest = Label.of((value[:_VALUE_WIDTH], style), (" › ", colours.ACCENT))
            canvas.draw(rest, x + 3, y, target=_Change(row, 1))
        below = region.y + 2 + len(_ROWS) * step - (step - 1)
        fault = wrap(self._fault(), colours.WARNING, region.width, canvas.ascii_only)
        canvas.draw(Group(*fault), region.x, below)
        keys = [KeyHint("↑↓", "choose"), KeyHint("←→", "change")]
        draw_keys(canvas, [*keys, KeyHint("enter", "offer"), KeyHint("escape", "back")], region.x)

    def _preset(self) -> str:
        alike = (n for n, r in PRESETS.items() if self._as_preset(r) == self._values)
        return next(alike, "your own")

    def _as_preset(self, rules: Rules) -> dict[str, Any]:
        return asdict(rules) | {name: self._values[name] for name in ("first", "best_of")}

    def _change(self, step: int) -> None:
        name, _, choices = _ROWS[self._row]
        current = self._preset() if name == "preset" else self._values[name]
        value = choices[(choices.index(current) + step) % len(choices) if current in choices else 0]
        if name == "preset":
            self._values = self._as_preset(PRESETS[str(value)])
        else:
            self._values[name] = value

    def _shown(self, name: str) -> str:
        match name, self._values.get(name):
            case "preset", _:
                return self._preset()
            case "size", size:
                return f"{size} by {size}"
            case "ships", tuple(lengths):
                return ",".join(map(str, lengths))
            case "turns", Turns() as turns:
                return _TURNS[turns]
            case "first", None:
                return "take turns" if self._view.game else "as before"
            case "first", First.COIN:
                return "a coin decides"
            case "first", first:
                return "you" if first == self._view.role.value else short_name(self._view.opponent)
            case "best_of", games:
                return "single games" if games == 1 else f"best of {games}"
            case "timer", seconds:
                return f"{seconds} s a turn" if seconds else "none"
            case _, value:
                return "yes" if value else "no"

    def _fault(self) -> str:
        try:
            Rules(**{name: value for name, value in self._values.items() if name != "best_of"})
        except BadRules as error:
            return str(error)
        return ""
