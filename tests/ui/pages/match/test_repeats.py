"""A repeated or held Enter or Space agrees to nothing on a screen that has only just appeared."""

from dataclasses import replace

import pytest

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import Score, Side
from battleship.rules.ruleset import CLASSIC, PRESETS
from battleship.ui.terminal.keys import Gesture, Mouse
from tests.ui.fake_match import OURS, FakeMatch, connected, game_over, square

OFFER = ev.Offered(Side.OPPONENT, 1, PRESETS["quick"])
PLACING = ev.Started(1, CLASSIC, Score(), hints=False), ev.Drafted(OURS)
ACCEPT, FIX, FIRE = cmd.Answer(accept=True), cmd.FixFleet(), cmd.Fire((square("E5"),))
DOUBLE, HELD = [0.3], [0.66, *[0.09] * 40]


def offered():
    return FakeMatch().tell(connected(), OFFER)


def over():
    return FakeMatch().playing().tell(game_over())


SCREENS = {
    "the fleet, after accepting": (lambda: offered().press("enter").tell(*PLACING), "enter", FIX),
    "the fleet, at the start": (lambda: FakeMatch(opened_at=0).placing(), "enter", FIX),
    "the fleet, after chat": (lambda: FakeMatch().placing().press(*"/hi", "enter"), "enter", FIX),
    "the fleet, after the help": (lambda: FakeMatch().placing().press("?", "enter"), "enter", FIX),
    "a new fleet": (lambda: FakeMatch().placing().press(*"random", "enter"), "enter", FIX),
    "an offer, after the code": (
        lambda: (
            FakeMatch()
            .tell(ev.CodeNeeded("A code."))
            .press(*"abc", "enter")
            .tell(connected(), OFFER)
        ),
        "enter",
        ACCEPT,
    ),
    "a counter-offer": (lambda: over().press(" ").tell(replace(OFFER, game=2)), " ", ACCEPT),
    "our turn": (
        lambda: (
            FakeMatch().playing().tell(ev.TheirTurn()).press(*"e5", "enter").tell(ev.YourTurn(1))
        ),
        "enter",
        FIRE,
    ),
}


@pytest.mark.parametrize("gaps", [DOUBLE, HELD])
@pytest.mark.parametrize("name", SCREENS)
def test_a_repeat_does_nothing_and_a_later_press_counts(name, gaps):
    arrive, key, command = SCREENS[name]
    match = arrive()
    match.sent.clear()
    for gap in gaps:
        match.wait(gap).press(Mouse(Gesture.MOVE, 0, 0), key)
    assert match.sent == []
    assert match.wait(0.45).press(key).sent == [command]


def test_a_key_held_through_a_long_wait_accepts_nothing():
    match = FakeMatch().tell(connected())
    for repeat in range(100):
        match.wait(0.03).tell(*[OFFER] * (repeat == 50)).press("enter")
    assert match.sent == []


def test_a_first_press_counts_at_once_and_so_does_one_after_another_key():
    assert offered().press("enter").sent == [ACCEPT]
    assert offered().press(" ").tell(*PLACING).press("enter").sent[-1] == FIX
    assert offered().press("enter").tell(*PLACING).press("*", "enter").sent[-1] == FIX


def test_two_quick_presses_on_one_screen_both_count():
    assert FakeMatch().placing().press("tab", "enter", "enter").sent[-1] == FIX
