"""Lines that a program with --stay has queued ahead, each of which waits for its turn."""

import json
from contextvars import ContextVar

import pytest
import trio

from battleship.ui.lines import frontend
from battleship.ui.lines.jsonlines import JsonWriter
from battleship.ui.lines.output import Output
from tests.party.hall import say
from tests.peers import Peer

_SCRIPT = ContextVar("script")


@pytest.fixture(autouse=True)
def own_input(monkeypatch):
    monkeypatch.setattr(frontend, "Lines", _SCRIPT.get)


class Script(Peer):
    """A program whose input holds these lines, and stays open."""

    def __init__(self, *args, lines, **options):
        super().__init__(*args, fleet="random", stays=True, **options)
        self.lines, self.printed = list(lines), []
        output = Output(None, as_json=True)
        output.write = lambda text: self.printed.append(json.loads(text))
        output.error = self.printed.append
        self.front_end = frontend.LineFrontEnd(
            JsonWriter(output), output, typed=False, reads_input=True
        )

    def show(self, event):
        super().show(event)
        self.front_end.show(event)

    async def play(self, do):
        _SCRIPT.set(self)
        await self.front_end._obey(do)

    async def next(self):
        await trio.lowlevel.checkpoint()
        return self.lines.pop(0) if self.lines else await trio.sleep_forever()

    def story(self):
        told = ("challenge", "declined", "connected", "game_over", "link", "rejected")
        return " ".join(event["event"] for event in self.printed if event["event"] in told)


async def scripts(party, **lines):
    programs = []
    for name, script in lines.items():
        programs.append(party.join(name, Script, lines=filter(None, script.split("; "))))
        await trio.sleep(1)
    await trio.sleep(5)
    return programs


async def test_an_answer_waits_for_a_challenge_and_later_lines_for_the_match(hall, autojump_clock):
    bob, ada, cy = await scripts(
        hall(stays=True),
        Bob="challenge Zed; decline; accept; resign; accept; resign; lobby; challenge easy; resign",
        Ada="challenge Bob",
        Cy="challenge Bob --size 6; say hello",
    )
    await say(cy, "rematch")
    await trio.sleep(2)
    match = "challenge connected game_over game_over"
    assert bob.story() == f"rejected challenge declined {match} connected game_over"
    assert (ada.story(), cy.story()) == ("challenge declined", f"{match} link")
    offer = next(event for event in cy.printed if event["event"] == "challenge")
    assert (offer["opponent"], offer["by"], offer["size"]) == ("Bob", "you", 6)


async def test_a_challenge_can_be_withdrawn_by_the_next_line(hall, autojump_clock):
    bob, ada = await scripts(
        hall(stays=True), Bob="", Ada="challenge Bob; withdraw; challenge easy"
    )
    assert (bob.story(), ada.story()) == ("challenge declined", "challenge declined connected")


async def test_a_rematch_that_comes_too_late_holds_up_no_line(hall, autojump_clock):
    [ada] = await scripts(
        hall(stays=True), Ada="challenge easy; resign; lobby; rematch; challenge easy"
    )
    assert ada.story() == "connected game_over connected"


async def test_each_tournament_has_one_final_table_and_a_challenge_can_follow(hall, autojump_clock):
    party = hall(stays=True, players=2)
    ada, _ = await scripts(party, Ada="resign", Bob="")
    ada.type("challenge easy")
    party.join("Cy", Peer, stays=True)
    await trio.sleep(1)
    assert [event.get("final") for event in ada.printed].count(True) == 1
    assert ada.story() == "connected game_over connected"
