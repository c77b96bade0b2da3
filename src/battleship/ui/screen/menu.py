"""The start menu, which only composes a command line."""

from collections.abc import Sequence
from typing import NamedTuple

from battleship.bots.level import Level
from battleship.net.address import BadAddress, parse_address
from battleship.rules.ruleset import PRESETS
from battleship.ui.look import Look
from battleship.ui.screen import art, ink
from battleship.ui.screen.canvas import Box, Canvas
from battleship.ui.screen.chrome import Binding, column, draw_keys
from battleship.ui.screen.display import Page, show_page
from battleship.ui.screen.field import Field
from battleship.ui.terminal.keys import WHEEL, Input, Mouse

_WIDTH = 50
_MOST_RESUMED = 3


class _Entry(NamedTuple):
    name: str
    label: str
    about: str
    opponent: str = ""


def choose(look: Look, unfinished: Sequence[str]) -> list[str] | None:
    """The command line to run, or None to quit. `unfinished` has each saved match's opponent."""
    menu = Menu(unfinished)
    show_page(look, menu)
    return menu.command


class Menu(Page):
    def __init__(self, unfinished: Sequence[str]) -> None:
        self.command: list[str] | None = None
        self._entries = [
            _Entry("solo", "Play the computer", ""),
            _Entry("host", "Host a game", ""),
            _Entry("join", "Join a game nearby", "See who is hosting on your network."),
            _Entry("address", "Join by address", "The host's screen shows the address."),
            _Entry("history", "History", "Past games, and your score against each opponent."),
            _Entry("quit", "Quit", ""),
        ]
        self._entries[:0] = [
            _Entry("resume", f"Resume with {name}", "Carry on an unfinished match.", name)
            for name in list(dict.fromkeys(unfinished))[:_MOST_RESUMED]
        ]
        self._complaint = ""
        self._row = 0
        self._level, self._preset = Level.NORMAL, "classic"
        self._address: Field | None = None

    def press(self, key: Input) -> None:
        if key in ("c-c", "c-d"):
            self.done = True
        elif self._address:
            self._type_address(self._address, key)
        else:
            self._pick(WHEEL.get(key.gesture, "") if isinstance(key, Mouse) else key)

    def _type_address(self, field: Field, key: Input) -> None:
        self._complaint = ""
        if key == "escape":
            self._address = None
        elif key != "enter":
            field.press(key)
        # People paste the host's whole line, code and all.
        elif words := [word for word in field.text.split() if word not in ("battleship", "join")]:
            words = [word.strip("'\"") for word in words]
            try:
                parse_address(words[0])
            except BadAddress as error:
                self._complaint = str(error).splitlines()[0].partition(": ")[2].capitalize()
            else:
                self.command, self.done = ["join", *words], True

    def _pick(self, key: Input) -> None:
        name, levels, presets = self._entries[self._row].name, list(Level), list(PRESETS)
        step = -1 if key in ("up", "left") else 1
        match key:
            case "up" | "down":
                self._row = (self._row + step) % len(self._entries)
            case "left" | "right" if name == "solo":
                self._level = levels[(levels.index(self._level) + step) % len(levels)]
            case "left" | "right" | "tab" if name in ("host", "solo"):
                self._preset = presets[(presets.index(self._preset) + step) % len(presets)]
            case "enter" | " ":
                self._run(name)
            case "q":
                self.done = True
            case str() if key in [str(row + 1) for row in range(len(self._entries))]:
                self._row = int(key) - 1
                self._pick("enter")
            case str() if key.startswith("row "):
                _, row, way = key.split()
                self._row = int(row)
                self._pick(way)

    def _run(self, name: str) -> None:
        if name == "address":
            self._address = Field()
            return
        self.done = True
        level = ["--level", self._level.value] * (name == "solo")
        rules = ["--rules", self._preset] * (name in ("host", "solo") and self._preset != "classic")
        opponent = ["--", self._entries[self._row].opponent] * (name == "resume")
        self.command = None if name == "quit" else [name, *level, *rules, *opponent]

    def draw(self, canvas: Canvas) -> None:
        box = column(canvas, _WIDTH)
        height = len(self._entries) + 2
        with_art = height + art.HEIGHT + 3 < canvas.height
        top = (canvas.height - 1 - height - (art.HEIGHT + 1 if with_art else 2)) // 2
        if with_art:
            art.draw_art(canvas, top)
        else:
            canvas.centre(top, ("B A T T L E S H I P", ink.ACCENT))
        top += art.HEIGHT + 1 if with_art else 2
        for row, entry in enumerate(self._entries):
            self._draw_entry(canvas, box._replace(y=top + row, height=1), row, entry)

        name, _, about, _ = self._entries[self._row]
        keys = [Binding("enter", "go"), Binding("↑↓", "choose")]
        if self._address:
            example = "like 192.168.1.5"
            self._address.draw(canvas, box.x, top + height - 1, box.width, "Address › ", example)
            canvas.centre(top + height - 2, (self._complaint, ink.WARNING))
            keys = [Binding("enter", "join"), Binding("escape", "back")]
        elif name in ("host", "solo"):
            canvas.centre(top + height - 1, (str(PRESETS[self._preset]).capitalize(), ink.QUIET))
            keys += [Binding("←→", "level")] * (name == "solo") + [Binding("tab", "rules")]
        else:
            canvas.centre(top + height - 1, (about, ink.QUIET))
        draw_keys(canvas, [*keys, Binding("c-c", "quit")], box.x)

    def _draw_entry(self, canvas: Canvas, box: Box, row: int, entry: _Entry) -> None:
        chosen = row == self._row
        pen, quiet = (ink.ACT, ink.ACT) if chosen else (ink.TEXT, ink.QUIET)
        number = f"{'›' if chosen else ' '} {row + 1}  "
        canvas.write(
            box.x, box.y, (number, quiet), (entry.label.ljust(box.width), pen), width=box.width
        )
        if self._address:
            return
        canvas.on_click(box, str(row + 1))
        settings = {
            "solo": [(self._level.value, "right"), (self._preset, "tab")],
            "host": [(self._preset, "tab")],
        }
        x = box.x + box.width
        for value, key in reversed(settings.get(entry.name, [])):
            text = f"‹{value}›".center(11)
            x -= len(text)
            canvas.write(x, box.y, (text, quiet))
            canvas.on_click(Box(x, box.y, len(text), 1), f"row {row} {key}")
