"""A person's turn timer, across an outage."""

import pytest

from battleship.match.timer import TurnTimer
from battleship.player import events as ev


@pytest.mark.parametrize(("noticed_at", "left"), [(5, 15), (40, None)])
def test_a_turn_that_was_slept_through_is_not_lost(noticed_at, left):
    now = 0
    timer = TurnTimer(lambda: now, attended=True)
    timer.reset(20, linked=True)
    now = noticed_at
    timer.note_link(up=False)
    timer.note_link(up=True)
    assert timer.reset(20, linked=True)[-1] == ev.Countdown(left)
