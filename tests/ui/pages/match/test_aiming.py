"""What the paper player marks: squares that can hold no ship, named hits, and a pencil."""

import pytest

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import Side
from battleship.rules.ruleset import Rules, Turns
from battleship.rules.shots import Hit, Sunk
from battleship.ui.grammar import ShowBoard
from battleship.ui.lines.readout import read_out
from battleship.ui.terminal.canvas import Capabilities
from battleship.ui.terminal.keys import Gesture, Mouse
from battleship.ui.widgets.grid import GridSquare
from tests.ui.fake_match import FakeMatch, square


def after_hits(shots=1, **rules):
    """The destroyer has sunk on E9 and F9, and the carrier is hit on D4."""
    named = rules.get("name_hits")
    match = FakeMatch().playing(Rules(**rules), shots=shots)
    replies = [
        ("E9", Hit(4 if named else None)),
        ("D4", Hit(0 if named else None)),
        ("F9", Sunk(2, 4 if named else None)),
    ]
    match.tell(*(ev.Landed(n, Side.YOU, square(at), r) for n, (at, r) in enumerate(replies, 1)))
    match.sent.clear()
    return match


def click(at, gesture=Gesture.PRESS, side=Side.OPPONENT):
    return Mouse(gesture, 0, 0, GridSquare(side, square(at)))


def test_squares_are_dotted_only_where_ships_may_not_touch():
    match = after_hits(touching=False)
    assert [match.mark(at) for at in ("E5", "G9", "D8", "E4")] == [" • ", " • ", " • ", " · "]
    assert match.mark("E5", capabilities=Capabilities(ascii_only=True)) == " : "
    assert after_hits().mark("E5") == " · "


@pytest.mark.parametrize("keys", [[*"e5", "enter"], ["up", "enter"], [click("E5")]])
@pytest.mark.parametrize("shots", [1, 3])
def test_a_call_at_a_dotted_square_is_asked_about_once(keys, shots):
    turns = Turns.SALVO if shots > 1 else Turns.ALTERNATE
    match = after_hits(shots, touching=False, turns=turns).press(*keys)
    assert (match.sent, "No ship can be on E5" in match.text) == ([], True)
    if keys[-1] == "enter":
        assert match.press("enter").sent == [], "A double press has not read the question."
    assert match.wait().press("enter").sent == [cmd.Fire((square("E5"),))]


def test_a_typed_salvo_with_a_dotted_square_waits_whole_on_the_line():
    match = after_hits(2, touching=False, turns=Turns.SALVO).press(*"e5 a1", "enter")
    assert match.sent == []
    assert match.wait().press("enter").sent == [cmd.Fire((square("E5"), square("A1")))]


def test_another_square_can_be_called_instead_and_is_not_asked_about():
    match = after_hits(touching=False).press(*"e5", "enter", *"e4", "enter")
    assert match.sent == [cmd.Fire((square("E4"),))]


def test_a_pencil_mark_is_made_and_rubbed_out_and_calls_nothing():
    match = after_hits().press("up", ".", "escape", click("D4", Gesture.RIGHT_PRESS))
    match.press(click("J1", Gesture.RIGHT_PRESS, Side.YOU))
    assert [match.mark("E5"), match.mark("D4"), match.mark("J1", own=True)] == [" ? ", " X?", " ? "]
    match.press(click("E5", Gesture.RIGHT_PRESS)).shoot(Side.OPPONENT, "J1")
    assert [match.mark("E5"), match.mark("J1", own=True), match.sent] == [" · ", "»○«", []]


def test_a_typed_square_can_be_pencilled():
    match = after_hits().press(*"b7.", "escape")
    assert (match.mark("B7"), match.model.typing.line.text) == (" ? ", "")


def test_a_named_hit_has_its_ships_initial():
    match = after_hits(name_hits=True)
    assert [match.mark(at)[:2] for at in ("D4", "E9", "F9")] == ["CX", "DX", "DX"]


def test_plain_text_has_the_dots_and_the_initials_too():
    view = after_hits(touching=False, name_hits=True).view
    lines = read_out(ShowBoard(), view)
    assert [line.split()[-8:-5] for line in lines[4:7]] == [[*":.:"], [".", "Xc", "."], [*":.:"]]
    assert read_out(ShowBoard(column=3), view)[0] == (
        "Your shots: D4 carrier hit, D8 ruled out, D9 ruled out, D10 ruled out."
    )
