"""A player is the same player after any reconnection, and no other's."""

import pytest
import trio

from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.player.view import Phase
from battleship.protocol.outcome import Presence
from tests.party.hall import kill, say, two_in_a_game
from tests.party.machines import suspended
from tests.peers import Peer


async def test_one_who_joins_again_before_the_silence_is_noticed_has_their_game(
    hall, autojump_clock
):
    party, first, _ = await two_in_a_game(hall)
    kill(first, fin=False)
    await trio.sleep(1)
    back = party.join(first.view.name, Peer)
    await back.reach(Phase.YOUR_TURN, 5)
    assert (sorted(party.table), back.view.ships) == (["Ada", "Bob"], first.view.ships)


async def test_a_run_that_comes_back_under_a_new_name_has_its_game(hall, autojump_clock):
    party, first, _ = await two_in_a_game(hall)
    first.setup.rename("Adele")
    await party.crash(fin=True)
    party.open()
    await trio.sleep(5)
    assert sorted(party.table) == ["Ada", "Bob"]


@pytest.mark.parametrize("later", [0, 1])
async def test_twins_get_their_own_seats_whoever_is_back_first(hall, autojump_clock, later):
    party = hall(players=2)
    twins = [party.join("Ada", Peer, fleet="random") for _ in range(2)]
    await trio.sleep(5)
    names = [twin.view.standings.you.name for twin in twins]
    await party.crash(fin=True)
    with twins[later].network.outage():
        party.open()
        await trio.sleep(5)
    await trio.sleep(2)
    await say(twins[0], "resign")
    assert [twin.view.standings.you.name for twin in twins] == names
    assert party.results[0].winner == names[1]


async def test_a_second_program_takes_the_game_up_when_a_suspended_one_is_closed(
    hall, autojump_clock
):
    party, first, _ = await two_in_a_game(hall)
    with suspended(first):
        again = party.join(first.view.name, Peer)
        await trio.sleep(10)
        assert "open in another" in again.errors
    assert await first.exit() is ExitStatus.UNFINISHED
    await again.reach(Phase.YOUR_TURN, 3)


@pytest.mark.parametrize("leave", [kill, lambda peer: peer.type("quit")])
async def test_a_name_corrected_before_the_start_leaves_no_ghost(hall, autojump_clock, leave):
    party = hall(players=2)
    adda = party.join("Adda", machine="ada")
    await trio.sleep(1)
    leave(adda)
    await trio.sleep(1)
    party.join("Ada", machine="ada"), party.join("Bob")
    await party.end(30)
    assert sorted(party.table) == ["Ada", "Bob"]


async def test_programs_that_carry_on_into_a_new_party_are_ready(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, rounds=2)
    await say(first, "resign", "sit out")
    await party.crash(fin=True)
    party.open(new=True)
    await trio.sleep(2)
    assert [player.presence for player in party.table.values()] == [Presence.PLAYING] * 2
    assert first.view.phase.in_game
    assert second.view.phase.in_game


async def test_a_game_of_the_last_party_gives_way_to_one_of_the_new(hall, autojump_clock):
    party, first, _ = await two_in_a_game(hall)
    await party.crash(fin=True)
    party.open(new=True)
    await trio.sleep(2)
    assert [game.winner for game in first.all(ev.Forfeited)] == [None]
    assert (first.view.phase.in_game, len(first.all(ev.Started))) == (True, 2)


@pytest.mark.parametrize("typed", ["zoë  ann", "ZOE\u0308 ANN"])
async def test_remove_finds_a_name_however_it_is_spaced_or_composed(hall, autojump_clock, typed):
    party = hall()
    zoe = party.join("Zoë Ann", machine="zoe")
    await trio.sleep(1)
    party.type(f"remove {typed}")
    assert await zoe.exit() is ExitStatus.UNFINISHED
    assert "removed" in zoe.errors
    assert all(readied.ready for readied in zoe.all(ev.Readied))
