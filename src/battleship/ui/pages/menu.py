"""The start menu, which only composes a command line."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.region import Region

from battleship.bots.level import Level
from battleship.net.address import BadAddress, join_arguments
from battleship.rules.ruleset import PRESETS
from battleship.ui.look import Look
from battleship.ui.pages.window import column, show_page
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Input, as_key, clicked
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import KeyHint, draw_keys
from battleship.ui.widgets.input_line import LineEditor
from battleship.ui.widgets.logo import LOGO_HEIGHT, Logo
from battleship.ui.widgets.text import Label

_WIDTH = 50
_MOST_RESUMED = 3


class _Item(NamedTuple):
    name: str
    label: str
    about: str
    opponent: str = ""


class _Setting(NamedTuple):
    """What a click on an item's setting means: go to its row, and press this key."""

    row: int
    key: str


def choose(look: Look, unfinished: Sequence[str]) -> list[str] | None:
    """The command line to run, or None to quit. `unfinished` has each saved match's opponent."""
    menu = MenuPage(unfinished)
    show_page(look, menu)
    return menu.command


class MenuPage(Page):
    """The list of things to do. When it is done, `command` is the one that was chosen."""

    def __init__(self, unfinished: Sequence[str]) -> None:
        self.command: list[str] | None = None
        self._items = [
            _Item("solo", "Play the computer", ""),
            _Item("host", "Host a game", ""),
            _Item("join", "Join a game nearby", "See who is hosting on your network."),
            _Item("address", "Join by address", "The host's screen shows the address."),
            _Item("history", "History", "Past games, and your score against each opponent."),
            _Item("quit", "Quit", ""),
        ]
        self._items[:0] = [
            _Item("resume", f"Resume with {name}", "Carry on an unfinished match.", name)
            for name in list(dict.fromkeys(unfinished))[:_MOST_RESUMED]
        ]
        self._complaint = ""
        self._row = 0
        self._level, self._preset = Level.NORMAL, "classic"
        self._address: LineEditor | None = None

    def press(self, key: Input, now: float) -> None:
        if key in ("c-c", "c-d"):
            self.done = True
        elif self._address:
            self._type_address(self._address, key)
        elif isinstance(setting := clicked(key), _Setting):
            self._row = setting.row
            self._pick(setting.key)
        else:
            self._pick(as_key(key))

    def _type_address(self, field: LineEditor, key: Input) -> None:
        self._complaint = ""
        if key == "escape":
            self._address = None
        elif key != "enter":
            field.press(key)
        elif field.text.strip():
            try:
                self.command, self.done = ["join", *join_arguments(field.text)], True
            except BadAddress as error:
                self._complaint = error.cause[0].upper() + error.cause[1:]

    def _pick(self, key: str | None) -> None:
        name, levels, presets = self._items[self._row].name, list(Level), list(PRESETS)
        step = -1 if key in ("up", "left") else 1
        match key:
            case "up" | "down":
                self._row = (self._row + step) % len(self._items)
            case "left" | "right" if name == "solo":
                self._level = levels[(levels.index(self._level) + step) % len(levels)]
            case "left" | "right" | "tab" if name in ("host", "solo"):
                self._preset = presets[(presets.index(self._preset) + step) % len(presets)]
            case "enter" | " ":
                self._run(name)
            case "q":
                self.done = True
            case str() if key in [str(row + 1) for row in range(len(self._items))]:
                self._row = int(key) - 1
                self._pick("enter")

    def _run(self, name: str) -> None:
        if name == "address":
            self._address = LineEditor()
            return
        self.done = True
        level = ["--level", self._level.value] * (name == "solo")
        rules = ["--rules", self._preset] * (name in ("host", "solo") and self._preset != "classic")
        opponent = ["--", self._items[self._row].opponent] * (name == "resume")
        self.command = None if name == "quit" else [name, *level, *rules, *opponent]

    def draw(self, canvas: Canvas, now: float) -> None:
        region = column(canvas, _WIDTH)
        height = len(self._items) + 2
        with_logo = height + LOGO_HEIGHT + 3 < canvas.height
        top = (canvas.height - 1 - height - (LOGO_HEIGHT + 1 if with_logo else 2)) // 2
        if with_logo:
            canvas.draw(Logo(), 0, top)
        else:
            canvas.draw(Label.of(("B A T T L E S H I P", colours.ACCENT), centred=True), 0, top)
        top += LOGO_HEIGHT + 1 if with_logo else 2
        for row, item in enumerate(self._items):
            self._draw_item(canvas, region._replace(y=top + row, height=1), row, item)

        name, _, about, _ = self._items[self._row]
        keys = [KeyHint("enter", "go"), KeyHint("↑↓", "choose")]
        if self._address:
            example = "like 192.168.1.5"
            self._address.draw(
                canvas, region.x, top + height - 1, region.width, "Address › ", example
            )
            complaint = Label.of((self._complaint, colours.WARNING), centred=True)
            canvas.draw(complaint, 0, top + height - 2)
            keys = [KeyHint("enter", "join"), KeyHint("escape", "back")]
        elif name in ("host", "solo"):
            rules = str(PRESETS[self._preset]).capitalize()
            canvas.draw(Label.of((rules, colours.QUIET), centred=True), 0, top + height - 1)
            keys += [KeyHint("←→", "level")] * (name == "solo") + [KeyHint("tab", "rules")]
        else:
            canvas.draw(Label.of((about, colours.QUIET), centred=True), 0, top + height - 1)
        draw_keys(canvas, [*keys, KeyHint("c-c", "quit")], region.x)

    def _draw_item(self, canvas: Canvas, region: Region, row: int, item: _Item) -> None:
        chosen = row == self._row
        style, quiet = (colours.ACT, colours.ACT) if chosen else (colours.TEXT, colours.QUIET)
        number = f"{'›' if chosen else ' '} {row + 1}  "
        room = region.width - len(number)
        label = Label.of((item.label, style)).text(canvas.ascii_only, room, pad=True)
        line = Label.of((number, quiet), (label.plain, style))
        canvas.draw(line, *region, target=None if self._address else str(row + 1))
        if self._address:
            return
        settings = {
            "solo": [(self._level.value, "right"), (self._preset, "tab")],
            "host": [(self._preset, "tab")],
        }
        x = region.x + region.width
        for value, key in reversed(settings.get(item.name, [])):
            text = f"‹{value}›".center(11)
            x -= len(text)
            canvas.draw(Label.of((text, quiet)), x, region.y, target=_Setting(row, key))
