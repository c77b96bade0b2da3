"""The pictures: that every ship fits its squares, and that what matters is told apart."""

from itertools import combinations

import pytest
from rich.color import ColorSystem

from battleship.rules.ruleset import PRESETS, Rules
from battleship.ui.terminal.canvas import Capabilities
from battleship.ui.widgets.art import board_colours
from battleship.ui.widgets.art.ships import Coat, Hull, ship_pixels
from battleship.ui.widgets.layout import BoardLayout

CLASSIC = [("C", 5), ("B", 4), ("R", 3), ("S", 3), ("D", 2)]


@pytest.mark.parametrize("lines", range(2, 9))
@pytest.mark.parametrize("vertical", [False, True])
def test_a_ship_of_any_length_fills_its_squares_and_has_a_bow(lines, vertical):
    width, height = 2 * lines + 1, 2 * lines
    for initial, length in [*CLASSIC, ("T", 1), ("F", 7), ("G", 26)]:
        pixels = ship_pixels(Hull(initial, length, vertical), width, height)
        squares = (1, length) if vertical else (length, 1)
        assert (len(pixels[0]), len(pixels)) == (squares[0] * width, squares[1] * height)
        sections = pixels[::-1] if vertical else board_colours.transposed(pixels)
        beams = [sum(paint not in ".;" for paint in section) for section in sections]
        assert 0 < beams[-1] < max(beams), (initial, beams)
        assert ship_pixels(Hull(initial, length, vertical, Coat.WRECKED), width, height) != pixels


@pytest.mark.parametrize("lines", [2, 3, 4])
def test_the_cruiser_and_the_submarine_differ_in_outline_alone(lines):
    cruiser, submarine = (
        [
            [paint in ".;" for paint in row]
            for row in ship_pixels(Hull(i, 3), 2 * lines + 1, 2 * lines)
        ]
        for i in "RS"
    )
    assert cruiser != submarine


@pytest.mark.parametrize("system", [ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT])
def test_a_ship_in_hand_that_fits_differs_in_lightness_from_one_that_does_not(system):
    lightness = [sum(board_colours.colour(paint, system).get_truecolor()) for paint in "FBv"]
    assert all(abs(one - other) > 100 for one, other in combinations(lightness, 2))


@pytest.mark.parametrize(
    ("variables", "system"),
    [
        ({"TERM": "linux"}, ColorSystem.STANDARD),
        ({"TERM": "xterm"}, ColorSystem.STANDARD),
        ({"TERM": "rxvt-16color"}, ColorSystem.STANDARD),
        ({"TERM": "xterm-256color"}, ColorSystem.EIGHT_BIT),
        ({"TERM": "xterm", "COLORTERM": "truecolor"}, ColorSystem.TRUECOLOR),
        ({"TERM": "xterm-256color", "NO_COLOR": "1"}, None),
    ],
)
def test_the_terminals_colours_are_detected(monkeypatch, variables, system):
    for name in ("TERM", "COLORTERM", "NO_COLOR"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert Capabilities.detect(ascii_only=False).colours is system


@pytest.mark.parametrize(
    ("rules", "window", "square", "stacked"),
    [
        (Rules(), (46, 30), 3, True),
        (Rules(), (80, 24), 3, False),
        (Rules(), (120, 30), 5, False),
        (Rules(), (200, 55), 9, False),
        (Rules(), (80, 70), 7, True),
        (PRESETS["quick"], (80, 24), 5, False),
        (PRESETS["quick"], (200, 55), 13, False),
        (Rules(size=26), (200, 55), 3, False),
    ],
)
def test_squares_are_as_large_as_the_window_allows(rules, window, square, stacked):
    layout = BoardLayout.of(rules, window[0], window[1] - 6)
    assert (layout.scale.square_width, layout.stacked) == (square, stacked)
    assert (layout.scale.columns, layout.scale.rows) == (rules.size, rules.size)
    assert layout.height <= window[1] - 6
