"""The table of transitions, with a plain object for each match and link."""

import math
import re
from typing import get_args

import pytest

from battleship.player import events as ev
from battleship.rules.ruleset import Role
from battleship.session import inputs as on
from battleship.session import states
from battleship.session.states import TRANSITIONS, Context, Playing, Reconnecting, Syncing, step
from tests.test_docs import blocks, page

PLAYING = Playing("match", "link", "Bob")
LOST = states.PausePlay("match", ev.LinkChanged(ev.LinkState.LOST, 6))


def context(role=Role.HOST, wait=None):
    return Context(role, wait, now=100)


def test_the_diagram_is_the_table():
    [diagram] = blocks(page("architecture"), "mermaid")
    drawn = {
        (start, happened, end)
        for start, end, inputs in re.findall(r"(\w+) --> (\w+): (.*)", diagram)
        for happened in inputs.split(", ")
    }
    assert drawn == {
        (state.__name__, happened.__name__, target.__name__)
        for (state, happened), transition in TRANSITIONS.items()
        for target in transition.targets
        if target is not state
    }


def test_every_state_and_input_is_in_the_table_and_every_open_state_can_be_stopped():
    assert {state for state, _ in TRANSITIONS} == set(get_args(states.SessionState))
    assert {happened for _, happened in TRANSITIONS} == set(get_args(on.SessionInput))
    stoppable = {state for state, happened in TRANSITIONS if happened is on.Stop}
    assert stoppable == set(get_args(states.SessionState)) - {states.Finished}


def test_on_silence_a_guest_drops_the_link_and_a_host_keeps_it():
    wait = states.Wait(130, met=True)
    assert step(PLAYING, on.Silent("link", 6), context(Role.GUEST, 30)) == (
        Reconnecting(wait, "match"),
        [LOST, ("link",)],
    )
    assert step(PLAYING, on.Silent("link", 6), context(Role.HOST, 30)) == (
        Syncing(wait, "match", "link", "Bob"),
        [LOST],
    )


@pytest.mark.parametrize("happened", [on.Dropped("old", 0), on.Left("old", False)])
def test_a_link_that_has_lost_the_seat_changes_nothing(happened):
    assert step(PLAYING, happened, context()) == (PLAYING, [])


def test_a_link_that_comes_and_goes_unheard_does_not_lengthen_the_wait():
    state = Reconnecting(states.Wait(110, met=True), "match")
    for happened in (on.Seated("match", "link", "Bob"), on.Dropped("link", 0)):
        state, effects = step(state, happened, context(wait=30))
        assert (states.deadline(state), effects) == (110, [])
    assert states.deadline(PLAYING) == math.inf
