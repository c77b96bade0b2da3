"""The host's rule for the seat holds against the page's core of release 84c2c17."""

from random import Random

import pytest
import trio

from battleship.bots.level import Level
from battleship.player import events as ev
from battleship.player.computer import Computer, Mirrored
from battleship.player.events import Score
from battleship.player.view import Phase
from battleship.session.activity import run_for
from tests.page_core import Pages
from tests.peers import Peer
from tests.releases import export
from tests.room import SMALL_FILE
from tests.session.test_second_evening import invited
from tests.table import HOST, SMALL

CORE = "src/battleship/web/static/core"


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """With today's names for the two modules that the bridge loads."""
    folder = tmp_path_factory.mktemp("page")
    export("84c2c17", folder, "src/battleship/web", "protocol/js-client")
    (folder / CORE / "player.js").write_text('export { Session as Player } from "./session.js";')
    (folder / CORE / "rules").mkdir()
    (folder / CORE / "rules/placing.js").write_text('export * from "../placing.js";')
    return folder


async def in_a_game(room, source):
    host = room.start(HOST, rules=SMALL, fleet=SMALL_FILE)
    tab = Pages(room.nursery, source=source).browser(room.network).open()
    tab.do("join", {"name": "Zoë"})
    await tab.play_until(lambda: tab.view["first"])
    await room.quiet()
    return host, tab


async def lingerer(room, source, *, revealed=True):
    """A tab that has resigned, and whose host was then killed."""
    host, tab = await in_a_game(room, source)
    room.network.cables[-1].dead = not revealed
    tab.do("resign")
    await trio.sleep(0.1)
    await room.kill(host)
    return tab


async def why_it_stopped(room, tab):
    await tab.until(lambda: tab.view["link"] == "stopped")
    dialed = len(room.network.cables)
    await trio.sleep(30)
    assert len(room.network.cables) == dialed
    return tab.view["problem"]["code"]


async def test_it_is_kept_out_of_a_private_game_told_and_stops(room, source, autojump_clock):
    tab = await lingerer(room, source)
    host = room.start(HOST, code="abc")
    assert (await why_it_stopped(room, tab), host.all(ev.Connected)) == ("code_needed", [])
    await invited(room, code="abc")


async def test_it_collects_a_missing_reveal_with_no_code(room, source, autojump_clock):
    tab = await lingerer(room, source, revealed=False)
    assert tab.view["phase"] == "auditing"
    room.start(HOST, code="abc")
    assert await why_it_stopped(room, tab) == "code_needed"
    results = [event["result"] for event in tab.events if event["type"] == "game_over"]
    assert results[-1]["verdict"] == "verified"


async def test_its_game_in_play_needs_no_code(room, source, autojump_clock):
    host, _ = await in_a_game(room, source)
    await room.kill(host)
    host = room.start(HOST, code="abc")
    await host.until(lambda: host.view.phase.in_game, 30)
    assert host.view.opponent == "Zoë"


@pytest.mark.parametrize("how", [{"code": "abc"}, {"can_ask": True}])
async def test_to_bring_a_resignation_is_no_claim(room, source, autojump_clock, how):
    host, tab = await in_a_game(room, source)
    await room.kill(host)
    await trio.sleep(1)
    tab.do("resign")
    await trio.sleep(1)
    host = room.start(HOST, **how)
    await trio.sleep(30)
    await invited(room, code=how.get("code"))
    assert await why_it_stopped(room, tab) == ("code_needed" if "code" in how else "no_match")
    results = [event["result"] for event in tab.events if event["type"] == "game_over"]
    assert (results[-1]["verdict"], host.view.opponent) == ("verified", "Cy")


async def test_in_an_open_game_it_carries_on_its_score(room, source, autojump_clock):
    tab = await lingerer(room, source)
    host = room.start(HOST)
    await host.reach(Phase.OVER)
    host.type("rematch")
    await tab.play_until(lambda: tab.view["game"] == 2)
    assert (host.view.score, tab.view["score"]) == (Score(1, 0), {"you": 0, "opponent": 1})


@pytest.mark.parametrize("bot", [False, True])
async def test_it_gives_way_to_one_who_wants_to_play(room, source, autojump_clock, bot):
    tab = await lingerer(room, source)
    player = host = Peer(room.network, HOST, room.folder / HOST, bot=bot, rules=SMALL)
    if bot:
        player = Mirrored(Computer(Level.EASY, Random(0), host.home, "match"), host)
        object.__setattr__(host.setup, "show", player.show)
    room.nursery.start_soon(run_for, player, host.activity)
    await host.reach(Phase.OVER)
    await room.quiet()
    await invited(room)
    assert await why_it_stopped(room, tab) == "no_match"
    assert (host.view.opponent, host.view.ended) == ("Cy", None)
