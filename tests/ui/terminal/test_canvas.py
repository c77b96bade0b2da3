from typing import NamedTuple

import pytest
from rich.color import ColorSystem
from rich.console import Group
from rich.segment import Segment
from rich.text import Text

from battleship.ui.terminal.canvas import Canvas, Capabilities
from tests.ui.fake_match import text_of


def test_control_codes_reach_no_cell_even_from_a_widget_that_forgot_to_clean_them():
    canvas = Canvas(20, 3, Capabilities())
    canvas.draw(Group(Text("a\x1b[2J"), Segment("b\x9b\u202e\n"), "[red]c[/]"), 0, 0)
    assert text_of(canvas).splitlines() == ["a?[2J", "b??", "[red]c[/]"]


def test_only_the_part_of_a_widget_that_changed_is_rendered_again():
    rendered = []

    class Line(NamedTuple):
        text: str

        def __rich_console__(self, console, options):
            rendered.append(self.text)
            yield Segment(f"{self.text}\n")

    for last in ("two", "2"):
        canvas = Canvas(5, 2, Capabilities())
        canvas.draw(Group(Line("one"), Line(last)), 0, 0)
        assert text_of(canvas) == f"one\n{last}"
    assert rendered == ["one", "two", "2"]


@pytest.mark.parametrize(
    ("variables", "colours"),
    [
        ({"TERM": "xterm-256color"}, ColorSystem.TRUECOLOR),
        ({"TERM": "screen-256color", "TMUX": "1"}, ColorSystem.TRUECOLOR),
        ({"TERM": "xterm-256color", "STY": "1.pts-0"}, ColorSystem.EIGHT_BIT),
        ({"TERM": "screen.xterm-256color"}, ColorSystem.EIGHT_BIT),
        ({"TERM": "screen", "STY": "1.pts-0"}, ColorSystem.STANDARD),
    ],
)
def test_colorterm_is_believed_except_under_gnu_screen(variables, colours, monkeypatch):
    for name in ("TMUX", "STY", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    for name, value in (variables | {"COLORTERM": "truecolor"}).items():
        monkeypatch.setenv(name, value)
    assert Capabilities.detect(ascii_only=False).colours is colours
