"""A clock runs only while the organiser could have heard the move."""

from types import SimpleNamespace

import pytest
import trio

from battleship.party.pauses import Hearing
from battleship.player import events as ev
from battleship.player.events import ExitStatus, Side
from battleship.player.view import Phase
from battleship.protocol.outcome import Pause, Reason
from tests.party.hall import kill, lobby, notices, say, two_in_a_game
from tests.party.machines import full_disk, suspended
from tests.peers import Peer

CLOCK = 10


async def test_an_outage_of_the_organiser_pauses_the_party(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, clock=CLOCK)
    with party.outage():
        await trio.sleep(3 * CLOCK)
        assert party.view.standings.paused is Pause.LOST_EVERYBODY
    await trio.sleep(3)
    assert first.view.forfeit_clock.paused is Pause.LOST_EVERYBODY
    await trio.sleep(CLOCK)
    await say(first, "A1")
    assert (party.results, party.view.standings.paused) == ([], None)
    assert second.view.phase is Phase.YOUR_TURN


async def test_a_player_on_the_organisers_machine_says_nothing_of_its_network(hall, autojump_clock):
    party = hall(players=2, clock=CLOCK)
    party.join("Near", source="127.0.0.1"), party.join("Far")
    await trio.sleep(1)
    with party.outage():
        await trio.sleep(3 * CLOCK)
    await party.end()
    assert [result.reason for result in party.results] == [Reason.SUNK]


@pytest.mark.parametrize(("page", "paused"), [(True, True), (False, False)])
def test_a_page_has_longer_to_come_back_after_an_outage(page, paused):
    hearing = Hearing(0, {})
    back, slow = (SimpleNamespace(heard=0, went_silent=True, from_page=p) for p in (False, page))
    hearing.connect(0, back, remote=True), hearing.connect(1, slow, remote=True)
    hearing.lose(1, 6)
    seen = {}
    for now in range(200):
        back.heard = now if now >= 100 else 0
        hearing.until(now, can_save=True)
        seen[now] = hearing.pause is not None
    assert (seen[99], seen[140], seen[199]) == (True, paused, False)


async def test_nor_does_their_return_after_a_restart(hall, autojump_clock):
    party = hall(players=2, clock=CLOCK)
    party.join("Near", source="127.0.0.1"), party.join("Far")
    await trio.sleep(1)
    await party.crash(fin=True)
    party.open()
    with party.outage():
        await trio.sleep(3 * CLOCK)
    await party.end()
    assert [result.reason for result in party.results] == [Reason.SUNK]


async def test_a_reopened_party_waits_for_somebody_to_return(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, clock=CLOCK, rounds=2)
    await party.crash(fin=True)
    kill(first), kill(second), party.open()
    await trio.sleep(3 * CLOCK)
    assert (party.results, party.view.standings.paused) == ([], Pause.RESTARTED)


@pytest.mark.parametrize("seconds", [5, 5.5, 3 * CLOCK])
async def test_no_clock_runs_while_the_organiser_is_suspended(hall, autojump_clock, seconds):
    party, first, second = await two_in_a_game(hall, clock=CLOCK)
    await trio.sleep(CLOCK - 4)
    party.join("Cy", Peer)  # so that the last frame before the silence is no match's
    await trio.sleep(1)
    with suspended(party):
        first.type("say still there?", "A1")
        await trio.sleep(seconds)
    await second.reach(Phase.YOUR_TURN)
    await trio.sleep(1)
    assert (party.results, party.view.standings.paused) == ([], Pause.SUSPENDED)


@pytest.mark.parametrize("trouble", [suspended, lambda party: full_disk(party.home.folder)])
async def test_the_organisers_own_bot_plays_on_after_its_troubles(hall, autojump_clock, trouble):
    party = hall(players=2, clock=CLOCK, bots=("easy",))
    party.join("Ada")
    await trio.sleep(1)
    with trouble(party):
        await trio.sleep(2 * CLOCK)
    await party.end(60)
    assert [result.reason for result in party.results] == [Reason.SUNK]


async def test_a_full_disk_is_reported_each_time(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall)
    for caller in (first, second):
        with full_disk(party.home.folder):
            await say(caller, "A1", "say one", "say two")
        await trio.sleep(1)
    assert [failed.message.count("disk is full") for failed in party.all(ev.Failed)] == [1, 1]
    assert notices(party).count("being saved again") == 2


async def test_a_player_who_alone_is_cut_off_forfeits_and_both_are_told(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, clock=CLOCK, rounds=2, attended=True)
    with first.network.outage():
        await trio.sleep(CLOCK - 2)
        assert second.view.forfeit_clock.away == (Side.OPPONENT,)
        await trio.sleep(6)
        assert second.view.result.message.startswith("You win by forfeit: ")
        assert party.view.standings.total == 2
    await first.reach(Phase.OVER)
    assert first.view.result.message.startswith("You forfeited. ")


async def test_a_person_who_wins_by_forfeit_is_ready_for_the_next_game(hall, autojump_clock):
    party = hall(players=2, clock=3, rounds=2)
    ada = party.join("Ada", Peer, fleet="random", can_ask=True)
    party.join("Bob", Peer)
    await ada.reach(Phase.OVER)
    assert (ada.view.result.winner, ada.view.ready) == (Side.YOU, True)


async def test_an_organiser_whose_output_is_not_read_starts_no_game_and_ends_none(
    hall, autojump_clock
):
    party = hall(players=2, clock=3)
    party.has_room = False
    ada, _ = party.join("Ada"), party.join("Bob")
    await trio.sleep(10)
    assert (party.events[1:], ada.view.game) == ([], 0)
    party.has_room = True
    assert await ada.exit() is ExitStatus.DONE


@pytest.mark.parametrize("after", [0, 1])
async def test_a_game_outlasts_any_silence_that_its_connection_does(hall, autojump_clock, after):
    party, *both = await lobby(hall, "Ada", "Bob")
    await say(party, "start")
    await trio.sleep(2 + after)
    party.join("Cy", Peer)  # so that the standings come later than the game's last heartbeat
    await trio.sleep(0.6)
    with suspended(party):
        await trio.sleep(5.3)
    await say(both[0], "resign")
    assert [result.reason for result in party.results] == [Reason.RESIGNED]
