"""The start menu. It holds the player's choices, and composes a command line from them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rich.console import Group
from rich.region import Region

from battleship.bots.level import Level
from battleship.net.address import BadAddress, join_arguments
from battleship.protocol.limits import NAME_BYTES
from battleship.rules.ruleset import PRESETS, First
from battleship.store.home import Settings
from battleship.ui import houserules
from battleship.ui.pages.rules import RulesPage
from battleship.ui.pages.window import column
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Input, as_key, clicked
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import KeyHint, draw_keys
from battleship.ui.widgets.input_line import LineEditor
from battleship.ui.widgets.label import Label, Styled, short_name, wrap_all
from battleship.ui.widgets.logo import LOGO_HEIGHT, Logo

_WIDTH, _LOGO_WIDTH = 50, 46
_MOST_RESUMED = 3
_NOTE_LINES = 2
_SIDEWAYS = {"solo": "level", "host": "private", "party": "private", "rules": "preset"}
_WORDING: dict[tuple[str, object], str] = {
    ("first", First.HOST): "you",
    ("first", First.GUEST): "your opponent",
    ("hints", None): "only in solo",
}


class _Item(NamedTuple):
    name: str
    label: str
    about: str = ""
    opponent: str = ""


_ITEMS = (
    _Item("solo", "Play the computer"),
    _Item("host", "Host a game"),
    _Item("join", "Join a game nearby", "See who is hosting on your network."),
    _Item("address", "Join by address", "The host's screen shows the address."),
    _Item(
        "party",
        "Two phones, or a party",
        "Phones scan a code, and play each other, the computer or a tournament.",
    ),
    _Item("watch", "Watch", "Follow a game or a party nearby."),
    _Item("history", "History", "Replay or review a game, and see your progress."),
    _Item("rules", "House rules"),
    _Item("name", "Your name", "What your opponents see."),
    _Item("animation", "Animation", "Splashes, bursts and sinking ships."),
    _Item("quit", "Quit"),
)


class _Setting(NamedTuple):
    """What a click on an item's setting means: go to its row, and press this key."""

    row: int
    key: str


class MenuPage(Page):
    """The list of things to do. When it is done, `command` is the one that was chosen, if any.

    It can be shown again after that command, with the same choices.
    """

    def __init__(
        self,
        settings: Settings,
        usual_name: str,
        remember: Callable[..., bool],
        history: Callable[[], Page],
    ) -> None:
        """`remember` stores changed settings, and `history` makes the page of past games."""
        self.settings = settings
        self.command: list[str] | None = None
        self._usual_name, self._remember, self._history = usual_name, remember, history
        self._items, self._row = list(_ITEMS), 0
        self._level, self._private = Level.NORMAL, False
        self._rules = dict(houserules.DEFAULTS)
        self._complaint = ""
        self._field: LineEditor | None = None
        self._asking = ""
        """What the field is for: "name" or "address"."""
        self._over: Page | None = None

    def open(self, unfinished: Sequence[str], complaint: str = "") -> None:
        """Get ready to be shown. `unfinished` has each saved match's opponent, newest first."""
        chosen, before = self._items[self._row], self._items[: -len(_ITEMS)]
        resumable = [
            _Item("resume", f"Resume with {name}", "Carry on an unfinished match.", name)
            for name in list(dict.fromkeys(unfinished))[:_MOST_RESUMED]
        ]
        self._items = [*resumable, *_ITEMS]
        fresh = resumable and resumable[0] not in before
        self._row = self._items.index(chosen) if chosen in self._items and not fresh else 0
        self.done, self.command, self._field, self._complaint = False, None, None, complaint

    def choose_level(self, level: Level) -> None:
        self._level = level

    def tick(self, now: float) -> float:
        return self._over.tick(now) if self._over else super().tick(now)

    def leave(self) -> None:
        if self._over:
            self._over.leave()
        self.done = True

    def press(self, key: Input, now: float) -> None:
        if key in ("c-c", "c-d"):
            self.leave()
        elif over := self._over:
            over.press(key, now)
            if over.done:
                self._over = None
        elif self._field:
            self._type(self._field, key)
        elif isinstance(setting := clicked(key), _Setting):
            self._row = setting.row
            self._pick(setting.key)
        elif pressed := as_key(key):
            self._pick(pressed)

    def _pick(self, key: str) -> None:
        name, levels = self._items[self._row].name, list(Level)
        step = -1 if key in ("up", "left") else 1
        self._complaint = ""
        match key:
            case "up" | "down":
                self._row = (self._row + step) % len(self._items)
            case "left" | "right" if name == "solo":
                self._level = levels[(levels.index(self._level) + step) % len(levels)]
            case "left" | "right" if name in ("host", "party"):
                self._private = not self._private
            case "left" | "right" | "enter" | " " if name == "animation":
                self._change(animation=not self.settings.animation)
            case "left" | "right" if name == "rules":
                self._step_preset(step)
            case "tab":
                self._step_preset(step)
            case "+":
                self._run("rules")
            case "n":
                self._row = [item.name for item in self._items].index("name")
                self._run("name")
            case "enter" | " ":
                self._run(name)
            case "q":
                self.done = True
            case _ if key in [str(row + 1) for row in range(len(self._items))]:
                self._row = int(key) - 1
                self._pick("enter")

    def _step_preset(self, step: int) -> None:
        presets, current = list(PRESETS), houserules.preset_of(self._rules)
        place = (presets.index(current) + step) % len(presets) if current else 0
        self._rules = houserules.with_preset(self._rules, presets[place])

    def _keep_rules(self, values: dict[str, Any]) -> None:
        self._rules = values

    def _change(self, **changes: Any) -> None:
        self.settings = self.settings._replace(**changes)
        if not self._remember(**changes):
            self._complaint = "That cannot be saved, so it holds only until you quit."

    def _run(self, name: str) -> None:
        meets_someone = name in ("host", "join", "address")
        if name == "name" or (meets_someone and not self.settings.name):
            self._field, self._asking = LineEditor(), "name"
            self._field.insert(self.settings.name or "")
        elif name == "address":
            self._field, self._asking = LineEditor(), "address"
        elif name == "rules":
            self._over = RulesPage(self._rules, self._keep_rules, "keep", _WORDING)
        elif name == "history":
            self._over = self._history()
        else:
            self.done, self.command = True, None if name == "quit" else self._command(name)

    def _command(self, name: str) -> list[str]:
        match name:
            case "solo":
                return [name, "--level", self._level.value, *houserules.as_options(self._rules)]
            case "host":
                return [name, *houserules.as_options(self._rules), *["--code"] * self._private]
            case "party":
                options = houserules.as_options(self._rules | {"first": None, "best_of": None})
                return [name, "--browser", *options, *["--code"] * self._private]
            case "resume":
                return [name, "--", self._items[self._row].opponent]
        return [name]

    def _type(self, field: LineEditor, key: Input) -> None:
        self._complaint, text = "", field.text.strip()
        if key == "escape":
            self._field = None
        elif key != "enter":
            field.press(key)
        elif self._asking == "name":
            self._take_name(text or self._usual_name)
        elif text:
            try:
                self.command, self.done = ["join", *join_arguments(field.text)], True
            except BadAddress as error:
                self._complaint = error.cause[0].upper() + error.cause[1:]

    def _take_name(self, name: str) -> None:
        if len(name.encode(errors="replace")) > NAME_BYTES:
            self._complaint = f"A name is at most {NAME_BYTES} bytes long."
            return
        self._field = None
        self._change(name=name.encode(errors="replace").decode())
        if (wanted := self._items[self._row].name) != "name":
            self._run(wanted)

    def draw(self, canvas: Canvas, now: float) -> None:
        if self._over:
            self._over.draw(canvas, now)
            return
        region, ascii_only = column(canvas, _WIDTH), canvas.ascii_only
        note = wrap_all(self._notes(), column(canvas).width, ascii_only, centred=True)
        # The usual notes have their lines kept for them, so that the menu does not jump about.
        height = len(self._items) + max(_NOTE_LINES, len(note) + bool(self._field))
        with_logo = height + LOGO_HEIGHT < canvas.height and canvas.width >= _LOGO_WIDTH
        above = LOGO_HEIGHT if with_logo else 1
        spare = canvas.height - 1 - height - above
        above, below, top = above + (spare > 1), int(spare > 0), max(0, spare // 2 - 1)
        title = Label.of(("B A T T L E S H I P", colours.ACCENT), centred=True)
        canvas.draw(Logo() if with_logo else title, 0, top)
        for row, item in enumerate(self._items):
            self._draw_item(canvas, region._replace(y=top + above + row, height=1), row, item)
        y = top + above + len(self._items) + below
        note = note[: canvas.height - 1 - y - bool(self._field)]
        canvas.draw(Group(*note), 0, y)
        if self._field:
            naming = self._asking == "name"
            prompt = "Name › " if naming else "Address › "
            example = self._usual_name if naming else "like 192.168.1.5"
            self._field.draw(canvas, region.x, y + len(note), region.width, prompt, example)
        draw_keys(canvas, self._keys(), region.x)

    def _notes(self) -> list[Styled]:
        if self._complaint:
            return [(line, colours.WARNING) for line in self._complaint.split("\n", 1)]
        if self._field:
            question = "What should your opponents call you?", colours.STRONG
            return [question] if self._asking == "name" else []
        name, _, about, _ = self._items[self._row]
        if name in ("solo", "host", "rules"):
            about = houserules.in_words(self._rules)
            about = about[0].upper() + about[1:]
        if name == "host" and self._private:
            return [("Your guest will need a code.", colours.QUIET), (about, colours.QUIET)]
        invitation = f"You are {short_name(self._usual_name)}. Press n to change that."
        return [(about, colours.QUIET), *[(invitation, colours.ACCENT)] * (not self.settings.name)]

    def _keys(self) -> list[KeyHint]:
        name, leave = self._items[self._row].name, KeyHint("c-c", "quit")
        if self._field:
            does = "keep" if self._asking == "name" else "join"
            return [KeyHint("enter", does), KeyHint("escape", "back"), leave]
        sideways = [KeyHint("←→", _SIDEWAYS[name])] if name in _SIDEWAYS else []
        keys = [KeyHint("enter", "go"), *sideways]
        keys += [KeyHint("+", "rules")] * (name in ("host", "solo", "party"))
        return [*keys, KeyHint("↑↓", "choose"), leave]

    def _draw_item(self, canvas: Canvas, region: Region, row: int, item: _Item) -> None:
        chosen = row == self._row
        style, quiet = (colours.ACT, colours.ACT) if chosen else (colours.TEXT, colours.QUIET)
        number = f"{'›' if chosen else ' '} {row + 1 if row < 9 else ' '}  "
        room = region.width - len(number)
        label = Label.of((item.label, style)).text(canvas.ascii_only, room, pad=True)
        line = Label.of((number, quiet), (label.plain, style))
        canvas.draw(line, *region, target=None if self._field else _Setting(row, "enter"))
        if value := self._value(item.name):
            key = "enter" if item.name == "name" else "right"
            shown = Label.of((f" {value} " if item.name == "name" else f" ‹{value}› ", quiet))
            x = region.x + region.width - shown.width(canvas.ascii_only)
            canvas.draw(shown, x, region.y, target=None if self._field else _Setting(row, key))

    def _value(self, name: str) -> str | None:
        return {
            "solo": self._level.value,
            **dict.fromkeys(("host", "party"), "private" if self._private else "open"),
            "rules": houserules.preset_of(self._rules) or "your own",
            "name": short_name(self.settings.name or self._usual_name),
            "animation": "on" if self.settings.animation else "off",
        }.get(name)
