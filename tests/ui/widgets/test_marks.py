"""What the grids show, read as characters alone: all that is left without colour."""

import re

import pytest
from rich.color import Color
from rich.style import Style

from battleship.notation.squares import parse_ship, parse_squares
from battleship.player import events as ev
from battleship.player.events import Score, Side
from battleship.rules.ruleset import Rules
from battleship.rules.shots import HIT, MISS, Shot, ShotGrid, Sunk
from battleship.rules.square import Ship, Square
from battleship.ui.terminal.canvas import Capabilities
from battleship.ui.widgets import colours, marks
from tests.ui.fake_match import FakeMatch, connected, game_over, square

NO_COLOUR = Capabilities(None)


def test_a_hit_ship_is_still_told_from_its_neighbour():
    match = FakeMatch().playing().shoot(Side.OPPONENT, "B1 B2 F6")
    shown = [match.mark(at, own=True) for at in ("A1", "B1", "A2", "B2")]
    assert shown == [" C ", "CX ", " B ", "BX "]


def test_only_the_newest_shot_of_each_side_stands_out():
    match = FakeMatch().playing().shoot(Side.YOU, "A1 B2").shoot(Side.OPPONENT, "F6 F7")
    assert [match.mark("A1"), match.mark("B2")] == [" ○ ", "»X«"]
    assert [match.mark(at, own=True) for at in ("F6", "F7")] == [" ○ ", "»○«"]


def test_the_whole_of_the_newest_salvo_stands_out():
    match = FakeMatch().playing().shoot(Side.YOU, "J1")
    match.tell(ev.Landed(2, Side.YOU, square("A1"), MISS))
    match.tell(ev.Landed(3, Side.YOU, square("A3"), MISS, opens_call=False))
    assert [match.mark(at) for at in ("J1", "A1", "A3")] == [" ○ ", "»○«", "»○«"]


def test_squares_are_shown_sunk_only_when_no_other_reading_is_left():
    certain = FakeMatch().playing().shoot(Side.YOU, "E9 F9 J1")
    assert [certain.mark(at, capabilities=NO_COLOUR) for at in ("E9", "F9")] == ["≈X≈", "≈X≈"]
    # The ship of 3 that C7 sinks may be A7-C7, or it may end in C6 and C5.
    match = FakeMatch().playing()
    for number, at in enumerate(["A7", "B7", "C5", "C6"], 1):
        match.tell(ev.Landed(number, Side.YOU, square(at), HIT))
    match.shoot(Side.YOU, "C7 J1")
    assert [match.mark(at) for at in ("A7", "C6", "C7")] == [" X ", " X ", "≈X≈"]


@pytest.mark.parametrize(
    ("hits", "sinking", "whole"),
    [
        ("A7 B7", "C7", ["A7-C7"]),
        ("A7 B7 C5 C6", "C7", []),
        # The destroyer takes C5 and C6, which leaves the other ship one place.
        ("A7 B7 C6", "C5 C7", ["C5-C6", "A7-C7"]),
    ],
)
def test_a_whole_wreck_is_drawn_only_where_both_its_ends_are_proved(hits, sinking, whole):
    grid = ShotGrid(Rules(), [Shot(at, HIT) for at in parse_squares(hits)])
    for at in parse_squares(sinking):
        grid.mark(at, Sunk(2 if at == square("C5") else 3))
    hulls = {at for at, mark in marks.each_mark(marks.known_marks(grid)) if mark.hull}
    assert hulls == {at for ship in whole for at in parse_ship(ship).squares}


def test_the_fleet_list_names_a_sunk_ship_only_as_far_as_its_length_tells():
    text = FakeMatch().playing().shoot(Side.YOU, "E9 F9 A6 B6 C6").shoot(Side.OPPONENT, "A1").text
    listed = re.findall(r"([■►X≈]+) +([A-Z][a-z]+\??)", text)
    assert {("≈≈", "Destroyer"), ("≈≈≈", "Submarine?"), ("■■►", "Cruiser?")} < set(listed)
    assert {("X■■■►", "Carrier"), ("■■►", "Submarine"), ("■►", "Destroyer")} < set(listed)


def test_the_heat_map_is_in_figures_and_only_where_hints_are_allowed():
    allowed = FakeMatch().playing(hints=True).press("#")
    assert int(allowed.mark("E5")) > int(allowed.mark("A1")) > 0
    assert FakeMatch().playing().press("#").mark("E5") == " · "


def test_the_end_shows_the_fleet_that_was_hidden():
    match = FakeMatch().playing().shoot(Side.YOU, "B2 J1")
    assert match.mark("C2") == " · "
    match.tell(game_over())
    assert [match.mark("B2"), match.mark("C2")] == ["CX ", " C "]
    assert "Ada hit 1 of 2" in match.text


def test_a_cheats_impossible_fleet_is_drawn_as_far_as_it_is_on_the_grid():
    endless = Ship(Square(-5, 0), Square(10**12, 0))
    match = FakeMatch().playing().tell(game_over((endless, *[parse_ship("A5-B5")] * 30)))
    assert [match.mark("J1"), match.mark("A5")] == [" C ", " ? "]


def test_a_grid_too_big_for_the_window_follows_the_cursor_with_its_labels():
    match = FakeMatch().tell(
        connected(), ev.Started(1, Rules(size=26), Score(), False), ev.YourTurn(1)
    )
    assert match.press(*"z26").mark("Z26") == "[+]"
    with pytest.raises(LookupError):
        match.mark("A1")
    assert match.press("left", *["up"] * 25).mark("Y1") == "[+]"


def contrast(one, other):
    def luminance(colour):
        parts = colour.get_truecolor().normalized
        linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(one) / luminance(other), luminance(other) / luminance(one))


@pytest.mark.parametrize("background", [231, 234], ids=["white", "near black"])
def test_every_style_can_be_read_on_a_light_and_a_dark_background(background):
    styles = [style for style in vars(colours).values() if isinstance(style, Style)]
    for style in styles:
        if style.color is None:
            assert style.bgcolor is None
        else:
            assert contrast(style.color, style.bgcolor or Color.from_ansi(background)) >= 3, style
