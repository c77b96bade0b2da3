"""Widgets of one line: the header, the status line, the key bar and a replay's timeline."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.text import Text

from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets import colours
from battleship.ui.widgets.label import Label, Styled

_KEY_NAMES = {" ": "Space", "escape": "Esc", "c-c": "Ctrl-C", "backspace": "Bksp"}
_ASCII_KEY_NAMES = {"←↑↓→": "Arrows", "↑↓": "Up/Down", "←→": "Left/Right"}
_HURRY = 5


class Header(NamedTuple):
    """The top line: the game's name, what the page is about, and something in the corner."""

    about: str
    corner: tuple[Styled, ...] = ()

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        ascii_only = options.ascii_only
        line = Text.assemble(" ", ("BATTLESHIP", colours.BAR_STRONG), "  ", style=colours.BAR)
        corner = Label(self.corner).text(ascii_only, options.max_width - len(line))
        corner_x = max(len(line), options.max_width - corner.cell_len - 1)
        line += Label.of((self.about, colours.BAR)).text(ascii_only, corner_x - len(line) - 2)
        line.truncate(corner_x, pad=True)
        line += corner
        line.truncate(options.max_width, pad=True)
        yield from line.render(console, end="\n")


class StatusLine(NamedTuple):
    """What is going on, as a badge and a sentence, and the time that is left for it."""

    badge: str
    style: Style
    detail: str = ""
    seconds: int | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        line = Label.of((f" {self.badge} ", self.style), (f" {self.detail}", colours.TEXT))
        if self.seconds is None:
            yield line
            return
        clock = f" {self.seconds // 60}:{self.seconds % 60:02} "
        text = line.text(options.ascii_only, options.max_width - len(clock) - 1, pad=True)
        style = colours.BAD if self.seconds <= _HURRY else colours.WAIT
        yield from Text.assemble(text, " ", (clock, style)).render(console, end="\n")


class KeyHint(NamedTuple):
    """A key that works now. A click on it presses it, unless it names several keys."""

    key: str
    does: str

    def label(self, ascii_only: bool) -> Label:
        key = self.key
        name = _KEY_NAMES.get(key, key.capitalize() if len(key) > 1 else key)
        name = _ASCII_KEY_NAMES.get(key, name) if ascii_only else name
        return Label.of((name, colours.ACCENT), (f" {self.does}", colours.TEXT))


class KeyBar(NamedTuple):
    """The keys that work now. Those nearest the end give way first, but never the last two."""

    hints: tuple[KeyHint, ...]
    left: int = 1
    """Where they start, if there is room."""

    def target_at(self, x: int, y: int, options: ConsoleOptions) -> str | None:
        for key, _, columns in self._placed(options):
            if x in columns and key not in _ASCII_KEY_NAMES:
                return key
        return None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        parts: list[Styled] = []
        end = 0
        for _, label, columns in self._placed(options):
            parts += [(" " * (columns.start - end), colours.TEXT), *label.parts]
            end = columns.stop
        yield Label.of(*parts)

    def _placed(self, options: ConsoleOptions) -> list[tuple[str, Label, range]]:
        ascii_only, room = options.ascii_only, options.max_width
        labels = [(hint.key, hint.label(ascii_only)) for hint in self.hints]
        shown = [(key, label, label.width(ascii_only)) for key, label in labels]
        while len(shown) > 2 and sum(width + 2 for *_, width in shown) > room:
            del shown[-3]
        needed = sum(width for *_, width in shown)
        gap = 3 if self.left + needed + 3 * len(shown) <= room else 2
        x = max(1, min(self.left, room - needed - gap * len(shown) + 1))
        placed = []
        for key, label, width in shown:
            placed.append((key, label, range(x, x + width)))
            x += width + gap
        return placed


def draw_keys(canvas: Canvas, hints: Sequence[KeyHint], left: int) -> None:
    canvas.draw(KeyBar(tuple(hints), left), 0, canvas.height - 1)


class GoToShot(NamedTuple):
    """What a click on a shot means, on a timeline or in a list."""

    number: int


class Timeline(NamedTuple):
    """How far a replay has got."""

    shot: int
    last: int

    def target_at(self, x: int, y: int, options: ConsoleOptions) -> GoToShot | None:
        along = x - len(self._badge) - 1
        return GoToShot(round(along * self.last / self._span(options))) if along >= 0 else None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        span = self._span(options)
        done = span * self.shot // max(1, self.last)
        line = ("─" * done + "◆", colours.ACCENT), ("·" * (span - done), colours.QUIET)
        yield Label.of((self._badge, colours.ACT), (" ", colours.TEXT), *line)

    @property
    def _badge(self) -> str:
        return f" SHOT {self.shot:{len(str(self.last))}} OF {self.last} "

    def _span(self, options: ConsoleOptions) -> int:
        return options.max_width - len(self._badge) - 2
