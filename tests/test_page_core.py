"""The page's core against the real host and the real organiser, through tests/page_core.py."""

import trio

from battleship.player.view import Phase
from tests.page_core import Pages
from tests.party.hall import TINY, Hall, Keen, Route
from tests.table import HOST


def keen_host(room, **options):
    host = Keen(room.network, HOST, room.folder / HOST, 0, rules=TINY, **options)
    room.nursery.start_soon(host.run)
    return host


async def test_a_page_gives_its_code_and_plays_across_a_reload(room, autojump_clock):
    host = keen_host(room, code="abc")
    tab = Pages(room.nursery).browser(room.network).open("abd")
    tab.do("join", {"name": "Zoë"})
    await tab.reach("code")
    tab.do("join", {"code": "abc"})
    await tab.play_until(lambda: len(tab.view["target"]["shots"]) == 3)
    tab.reload()
    await tab.play_until(lambda: tab.view["result"])
    await host.reach(Phase.OVER)
    assert tab.view["result"]["verdict"] == host.view.result.verdict == "verified"
    assert [game["state"] for game in tab.call("games")] == ["over"]


async def test_a_frozen_tab_gives_way_to_a_newer_one(room, autojump_clock):
    keen_host(room)
    browser = Pages(room.nursery).browser(room.network)
    old = browser.open()
    old.do("join", {"name": "Zoë"})
    await old.play_until(lambda: old.view["phase"] == "your_turn")
    old.freeze()
    new = browser.open()
    await new.until(lambda: new.view["link"] == "up")
    old.thaw()
    assert old.do("fire", ["A1"]) == "elsewhere"
    new.close_after(1)
    new.act()
    assert new.closed
    old.do("takeOver")
    await old.play_until(lambda: len(old.view["target"]["shots"]) == 2)


async def test_the_same_seed_gives_the_same_page(room, autojump_clock):
    async def fleet(seed):
        async with trio.open_nursery() as room.nursery:
            room.folder /= "next"
            keen_host(room)
            tab = Pages(room.nursery, seed).browser(room.network).open()
            tab.do("join", {"name": "Zoë"})
            await tab.play_until(lambda: tab.view["own"]["ships"])
            room.nursery.cancel_scope.cancel()
        return tab.view["own"]["ships"]

    assert await fleet(1) == await fleet(1) != await fleet(2)


async def test_a_page_plays_at_a_party(nursery, tmp_path, autojump_clock):
    hall = Hall(nursery, tmp_path, code="abc", players=2)
    tab = Pages(nursery).browser(Route(hall)).open("abc")
    tab.do("join", {"name": "Zoë"})
    hall.join("Ada", code="abc")
    await tab.play_until(lambda: tab.view["result"])
    await hall.until(lambda: hall.results)
    assert tab.view["result"]["verdict"] == "verified"
    assert hall.table["Zoë"].won + hall.table["Ada"].won == 1
