"""The page behind `?`: the rules in force, the marks, the keys and the commands."""

from collections.abc import Iterator

from battleship.player.view import View
from battleship.ui import grammar, words
from battleship.ui.screen import ink, marks
from battleship.ui.screen.canvas import Canvas, Cells
from battleship.ui.screen.chrome import Binding, column, draw_header, draw_keys
from battleship.ui.screen.display import Page
from battleship.ui.terminal.keys import WHEEL, Input, Mouse

_MARKS = [
    (marks.MISS, "miss"),
    (marks.HIT, "hit"),
    (marks.SUNK, "surely sunk"),
    (marks.newest(marks.MISS), "newest"),
    (marks.hull(0, "C"), "your ship"),
    (marks.Face("CX ", ink.HIT), "it is hit"),
]
_KEYS = [
    ("Calling", "Type C7 and Enter, or use the arrows and Enter, or click."),
    ("Salvo", "Enter, Space or a click picks a square, or takes it back."),
    ("Placing", "Tab or Space picks up a ship, arrows move it, Space turns it, Enter drops it."),
    ("", "Or drag it, and right-click to turn it. * shuffles."),
    ("Advice", "! gives a hint, and # the odds, where hints are allowed."),
    ("Chat", "/ starts a message. PgUp and PgDn scroll back."),
    ("Leaving", "Ctrl-C asks, and twice leaves. Ctrl-Z suspends."),
]
_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, " ": 10}
_INDENT = 13


class HelpPage(Page):
    def __init__(self, view: View) -> None:
        self._view = view
        self._top = 0

    def press(self, key: Input) -> None:
        if isinstance(key, Mouse):
            self._top += _STEPS.get(WHEEL.get(key.gesture, ""), 0)
        elif isinstance(key, str) and key in _STEPS:
            self._top += _STEPS[key]
        else:
            self.done = True

    def draw(self, canvas: Canvas) -> None:
        box = column(canvas, 92)
        lines = list(self._lines(canvas, box.width))
        self._top = max(0, min(self._top, len(lines) - box.height))
        draw_header(canvas, "Help")
        for y, line in enumerate(lines[self._top :][: box.height], box.y):
            canvas.put(box.x, y, line)
        more = [Binding(" ", "more")] * (self._top + box.height < len(lines))
        scroll = [Binding("↑↓", "scroll")] * (box.height < len(lines))
        draw_keys(canvas, [Binding("escape", "back"), *more, *scroll], box.x)

    def _lines(self, canvas: Canvas, width: int) -> Iterator[Cells]:
        def table(rows: list[tuple[str, str]]) -> Iterator[Cells]:
            for label, text in rows:
                for line in canvas.wrap(text, ink.TEXT, width - _INDENT):
                    yield canvas.cells((label.ljust(_INDENT), ink.STRONG)) + line
                    label = ""

        view = self._view
        offered = [*view.offers.values()][-1] if view.offers else view.listening
        rules = offered.rules if offered and not view.game else view.rules
        yield canvas.cells(("The rules", ink.ACCENT))
        for sentence in words.explain_rules(rules):
            yield from canvas.wrap(sentence, ink.TEXT, width)
        yield ()
        legend: Cells = ()
        for face, meaning in _MARKS:
            entry = canvas.cells(face, (f" {meaning} ", ink.TEXT))
            if len(legend) + len(entry) > width + 1:
                yield legend
                legend = ()
            legend += entry
        yield from (legend, (), canvas.cells(("Keys", ink.ACCENT)))
        yield from table(_KEYS)
        yield from ((), canvas.cells(("What you can type", ink.ACCENT)))
        yield from table([row for row in grammar.HELP if row[0] != "board"])
