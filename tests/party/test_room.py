"""One tournament after another in a room that stays open, and the league that they make."""

import shutil
from dataclasses import replace
from pathlib import Path

import trio

from battleship.net.port import open_port
from battleship.party.hosting import let_in
from battleship.party.league import read_past
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.protocol.outcome import Stage
from battleship.session.entrance import Entrance
from battleship.session.listening import listening
from battleship.store.history import read_history
from tests.party.hall import TINY, kill, lobby, say
from tests.peers import Peer

RELEASED = Path(__file__).parents[1] / "store" / "release-84c2c17" / "finished-party" / "organiser"


async def tournament(party, line, loser):
    await say(party, line)
    await say(loser, "resign")
    await party.until(lambda: party.is_over)
    await trio.sleep(1)


def league(peer):
    return [tuple(row) for row in peer.all(ev.League)[-1].players]


async def test_again_plays_with_the_same_people_all_ready(hall, autojump_clock):
    party, ada, bob = await lobby(hall, "Ada", "Bob")
    screen = party.watch(stays=True)
    await tournament(party, "start", ada)
    await say(ada, "sit out")
    await tournament(party, "again", bob)
    assert (list(party.table), party.view.standings.played) == (["Ada", "Bob"], 1)
    assert league(screen) == league(party) == [("Ada", 1, 1, 2), ("Bob", 1, 1, 2)]
    party.type("quit")
    assert [await peer.exit() for peer in (ada, bob, screen)] == [ExitStatus.DONE] * 3


async def test_a_program_ends_at_the_final_standings_however_soon_again_follows(
    hall, autojump_clock
):
    party, ada = await lobby(hall, "Ada")
    program, watcher = party.join("Bob", Peer, fleet="random"), party.watch()
    await trio.sleep(1)
    await say(party, "start", "end", "again")
    assert "when this tournament is over" in party.all(ev.Rejected)[-1].message
    party.type("end"), party.type("again")
    for peer in (program, watcher):
        assert (await peer.exit(), peer.view.standings.stage) == (ExitStatus.DONE, Stage.OVER)
    await trio.sleep(1)
    assert (ada.view.standings.stage, list(party.table)) == (Stage.GATHERING, ["Ada"])


async def test_what_the_organiser_arranges_holds_after_a_restart(hall, autojump_clock):
    party, ada = await lobby(hall, "Ada", bots=("hard",))
    party.do(cmd.Arrange(bigger := replace(TINY, size=6), 2, None, 20, ("easy", "normal")))
    await trio.sleep(2)
    await party.crash(fin=True)
    party.open()
    await trio.sleep(2)
    await say(party, "start")
    standings = ada.view.standings
    assert (standings.rules, standings.clock, standings.total) == (bigger, 20, 6)
    assert sorted(party.table) == ["Ada", "Computer (easy)", "Computer (normal)"]
    party.do(cmd.Arrange(TINY, 1, None, 20, ()))
    assert party.all(ev.Rejected)


async def test_the_league_counts_a_released_party_until_a_new_season(
    hall, autojump_clock, tmp_path
):
    shutil.copytree(RELEASED / "parties", tmp_path / "organiser" / "parties")
    party, ada, _ = await lobby(hall, "ADA", "Cy")
    assert league(party) == [("Ada", 2, 0, 1), ("Bob", 0, 2, 1)]
    await tournament(party, "start", ada)
    assert league(party) == [("ADA", 2, 1, 2), ("Cy", 1, 0, 1), ("Bob", 0, 2, 1)]
    await say(party, "new season")
    assert league(party) == []
    await tournament(party, "again", ada)
    assert league(party) == [("Cy", 1, 0, 1), ("ADA", 0, 1, 1)]
    assert [past.season for past in read_past(party.home).tournaments] == [1, 1, 2]


async def test_the_entrance_announces_the_rules_that_were_arranged(hall, autojump_clock, nursery):
    [party], port = await lobby(hall), open_port("127.0.0.1", 0)
    entrance = Entrance(port, None, listening(port, None, TINY), party.events.append)
    nursery.start_soon(let_in, party.organiser, entrance, party.home)
    party.do(cmd.Arrange(bigger := replace(TINY, size=6), 1, None, 20, ()))
    await trio.sleep(3)
    assert [shown.rules for shown in party.all(ev.Listening)] == [bigger]


async def test_a_forfeit_is_told_to_one_who_comes_back_only_after_again(hall, autojump_clock):
    party, ada, bob = await lobby(hall, "Ada", "Bob", clock=5)
    await say(party, "start")
    kill(ada)
    await say(bob, "A1")  # if the toss was his, so that it is Ada who owes a move in any case
    await party.until(lambda: party.view.standings.played)
    await say(party, "end")
    await party.until(lambda: party.is_over)
    await say(party, "again")
    assert list(party.table) == ["Bob"]
    back = party.join("Ada", Peer, stays=True, can_ask=True)
    await trio.sleep(2)
    assert back.last(ev.Forfeited).message.startswith("You forfeited")
    assert [(game.result, game.reason) for _, game in read_history(back.home).games] == [
        ("lost", "forfeit")
    ]
