"""The page behind `?`: the rules in force, the marks, the keys and the commands."""

from collections.abc import Iterator

from rich.console import Group

from battleship.player.view import View
from battleship.ui import grammar, words
from battleship.ui.pages.window import column
from battleship.ui.terminal.canvas import Canvas, Capabilities, Cell
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Input, Mouse, as_key
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import Header, KeyHint, draw_keys
from battleship.ui.widgets.label import Label, Styled, wrap

_KEYS = [
    ("Calling", "Type C7 and Enter, or use the arrows and Enter, or click."),
    ("Salvo", "Enter, Space or a click picks a square, or takes it back."),
    ("Placing", "Tab or Space picks up a ship, arrows move it, Space turns it, Enter drops it."),
    ("", "Or drag it, and right-click to turn it. * shuffles."),
    ("Pencil", ". or a right click marks a square for you, or rubs it out."),
    ("Advice", "! gives a hint, and # the odds, where hints are allowed."),
    ("Chat", "/ starts a message. PgUp and PgDn scroll back."),
    ("Leaving", "Ctrl-C asks, and twice leaves. Ctrl-Z suspends."),
]
_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, " ": 10}
_IN_VIEW = ("board", "standings")
_INDENT = 15


class HelpPage(Page):
    """The help, as lines that scroll. Any other key closes it."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._top = 0

    def press(self, key: Input, now: float) -> None:
        if isinstance(key, Mouse) or key in _STEPS:
            self._top += _STEPS.get(as_key(key) or "", 0)
        else:
            self.done = True

    def draw(self, canvas: Canvas, now: float) -> None:
        region = column(canvas, 92)
        lines = list(self._lines(region.width, canvas.capabilities))
        self._top = max(0, min(self._top, len(lines) - region.height))
        canvas.draw(Header("Help"), 0, 0)
        canvas.draw(Group(*lines[self._top :][: region.height]), *region)
        more = [KeyHint(" ", "more")] * (self._top + region.height < len(lines))
        scroll = [KeyHint("↑↓", "scroll")] * (region.height < len(lines))
        draw_keys(canvas, [KeyHint("escape", "back"), *more, *scroll], region.x)

    def _lines(self, width: int, capabilities: Capabilities) -> Iterator[Label]:
        ascii_only = capabilities.ascii_only

        def table(rows: list[tuple[str, str]]) -> Iterator[Label]:
            for label, text in rows:
                for line in wrap(text, colours.TEXT, width - _INDENT, ascii_only):
                    yield Label.of((label.ljust(_INDENT), colours.STRONG), *line.parts)
                    label = ""

        view = self._view
        offered = view.offer or view.challenge or view.listening or view.standings
        rules = offered.rules if offered and not view.game else view.rules
        yield Label.of(("The rules", colours.ACCENT))
        for sentence in words.explain_rules(rules):
            yield from wrap(sentence, colours.TEXT, width, ascii_only)
        yield Label()
        legend: list[Styled] = []
        for cells, meaning in _legend(capabilities):
            gap = [(" ", colours.TEXT)] * bool(legend)
            item = *cells, (f" {meaning}", colours.TEXT)
            if Label.of(*legend, *gap, *item).width(ascii_only) > width:
                yield Label.of(*legend)
                legend, gap = [], []
            legend += [*gap, *item]
        yield from (Label.of(*legend), Label(), Label.of(("Keys", colours.ACCENT)))
        yield from table(_KEYS)
        yield from (Label(), Label.of(("What you can type", colours.ACCENT)))
        yield from table([row for row in grammar.help_for(view) if row[0] not in _IN_VIEW])


def _legend(capabilities: Capabilities) -> list[tuple[tuple[Cell, ...], str]]:
    from battleship.ui.widgets import marks
    from battleship.ui.widgets.art.tiles import tile

    meanings = [
        (marks.MISS, "miss"),
        (marks.HIT, "hit"),
        (marks.SUNK, "surely sunk"),
        (marks.newest(marks.MISS), "newest"),
        (marks.Mark(" C ", plate="h"), "your ship"),
        (marks.HIT._replace(text="CX "), "a hit on that ship"),
        (marks.RULED_OUT, "too near a ship for another"),
        (marks.pencilled(marks.WATER), "your pencil"),
    ]
    return [(tile(mark, 1, 3, 1, capabilities)[0], meaning) for mark, meaning in meanings]
