"""A form for offering other rules, for those who would sooner not type `rematch --size 7`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from battleship.player import commands as cmd
from battleship.player.interface import Do
from battleship.player.view import View
from battleship.rules.ruleset import MAX_SIZE, MIN_SIZE, PRESETS, BadRules, First, Rules, Turns
from battleship.ui.screen import ink
from battleship.ui.screen.boards import short
from battleship.ui.screen.canvas import Box, Canvas
from battleship.ui.screen.chrome import Binding, column, draw_header, draw_keys
from battleship.ui.screen.display import Page
from battleship.ui.terminal.keys import Input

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
]
_TURNS = {
    Turns.ALTERNATE: "one call each",
    Turns.AGAIN: "a hit earns another",
    Turns.SALVO: "salvo",
}
_LABEL_WIDTH, _VALUE_WIDTH = 18, 22


class RulesForm(Page):
    def __init__(self, view: View, do: Do) -> None:
        self._view, self._do = view, do
        self._values = asdict([*view.offers.values()][-1].rules if view.offers else view.rules)
        if not view.offers:
            self._values["first"] = None  # left to the match, which swaps it after a game
        self._row = 0

    def press(self, key: Input) -> None:
        match key:
            case "up" | "down" | "tab":
                self._row = (self._row + (-1 if key == "up" else 1)) % len(_ROWS)
            case "left" | "right" | " ":
                self._change(-1 if key == "left" else 1)
            case str() if key.startswith("row "):
                _, row, way = key.split()
                self._row = int(row)
                self.press(way)
            case "enter" if not self._fault():
                self.done = True
                chosen = dict(self._values)
                if chosen["first"] is None:
                    del chosen["first"]
                self._do(cmd.Propose(chosen))
            case "escape":
                self.done = True

    def draw(self, canvas: Canvas) -> None:
        box = column(canvas, _LABEL_WIDTH + _VALUE_WIDTH + 6)
        draw_header(canvas, "Other rules")
        step = 2 if box.height > 2 * len(_ROWS) + 2 else 1
        for row, (name, label, _) in enumerate(_ROWS):
            y, chosen = box.y + 1 + row * step, row == self._row
            pen = ink.ACT if chosen else ink.TEXT
            x = canvas.write(box.x, y, (label.ljust(_LABEL_WIDTH), ink.STRONG if chosen else pen))
            value = self._shown(name).center(_VALUE_WIDTH)
            canvas.write(
                x, y, (" ‹ ", ink.ACCENT), (value[:_VALUE_WIDTH], pen), (" › ", ink.ACCENT)
            )
            canvas.on_click(Box(x, y, 3, 1), f"row {row} left")
            canvas.on_click(Box(x + 3, y, _VALUE_WIDTH + 3, 1), f"row {row} right")
        below = box.y + 2 + len(_ROWS) * step - (step - 1)
        for y, line in enumerate(canvas.wrap(self._fault(), ink.WARNING, box.width), below):
            canvas.put(box.x, y, line)
        keys = [Binding("↑↓", "choose"), Binding("←→", "change")]
        draw_keys(canvas, [*keys, Binding("enter", "offer"), Binding("escape", "back")], box.x)

    def _preset(self) -> str:
        alike = (n for n, r in PRESETS.items() if self._as_preset(r) == self._values)
        return next(alike, "your own")

    def _as_preset(self, rules: Rules) -> dict[str, Any]:
        return asdict(rules) | {"first": self._values["first"]}

    def _change(self, step: int) -> None:
        name, _, choices = _ROWS[self._row]
        now = self._preset() if name == "preset" else self._values[name]
        value = choices[(choices.index(now) + step) % len(choices) if now in choices else 0]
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
                return "you" if first == self._view.role.value else short(self._view.opponent)
            case "timer", seconds:
                return f"{seconds} s a turn" if seconds else "none"
            case _, value:
                return "yes" if value else "no"

    def _fault(self) -> str:
        try:
            Rules(**self._values)
        except BadRules as error:
            return str(error)
        return ""
