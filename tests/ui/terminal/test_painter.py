"""The bytes that the painter sends, judged by a terminal emulator that it knows nothing of."""

import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.color import ColorSystem
from rich.style import Style

from battleship.ui.terminal.canvas import Canvas, Capabilities
from battleship.ui.terminal.painter import REVERSE_IF_NO_COLOUR, as_lines, changes
from battleship.ui.widgets import colours
from battleship.ui.widgets.label import Label
from tests.ui.fake_match import FakeMatch, drawn

LINE = st.lists(
    st.tuples(st.text("ab ○艦", max_size=5), st.sampled_from([colours.TEXT, colours.BAD])),
    max_size=4,
)


@settings(deadline=None, database=None)
@given(st.lists(st.lists(LINE, min_size=3, max_size=3), max_size=5))
def test_painting_only_the_changes_leaves_the_whole_frame_on_the_screen(frames):
    screen = pyte.Screen(12, 3)
    stream, shown = pyte.Stream(screen), None
    for frame in frames:
        canvas = Canvas(12, 3, Capabilities())
        for y, spans in enumerate(frame):
            canvas.draw(Label.of(*spans), 0, y)
        stream.feed(changes(shown, canvas))
        shown = canvas
        for y, row in enumerate(canvas.rows):
            seen = [(screen.buffer[y][x].data, screen.buffer[y][x].bold) for x in range(12)]
            assert [cell for cell in seen if cell[0]] == [
                (t, bool(style.bold)) for t, style in row if t
            ]


def test_an_unchanged_frame_costs_no_bytes():
    page = FakeMatch().playing().page
    assert changes(drawn(page), drawn(page)) == ""


@pytest.mark.parametrize(("size", "most"), [((80, 24), 600), ((200, 55), 2000)])
@pytest.mark.parametrize("system", [ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT])
def test_a_step_of_the_cursor_costs_few_bytes(size, most, system):
    match, capabilities = FakeMatch().playing().press("up"), Capabilities(system)
    for key in ("left", "down", "left", "down"):
        before = drawn(match.page, size, capabilities)
        after = drawn(match.press(key).page, size, capabilities)
        assert len(changes(before, after).encode()) <= most


RED = Style(color="#ff0000") + REVERSE_IF_NO_COLOUR


@pytest.mark.parametrize(
    ("system", "code"),
    [
        (ColorSystem.TRUECOLOR, "38;2;255;0;0"),
        (ColorSystem.EIGHT_BIT, "38;5;196"),
        (ColorSystem.STANDARD, "31"),
        (None, "7"),
    ],
)
def test_a_colour_becomes_the_nearest_that_the_terminal_has(system, code):
    canvas = Canvas(1, 1, Capabilities(system))
    canvas.draw(Label.of(("x", RED)), 0, 0)
    assert as_lines(canvas) == [f"\x1b[{code}mx\x1b[0m"]
