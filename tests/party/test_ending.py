"""A party never ends by surprise, its table is fair, and its results are told and kept."""

import shutil

import pytest
import trio

from battleship.party.league import read_past
from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.player.view import Phase
from battleship.protocol.outcome import Stage
from battleship.store.history import read_history
from battleship.ui import party_words
from tests.party.hall import Reader, kill, lobby, notices, say, two_in_a_game
from tests.party.machines import suspended
from tests.peers import Peer

CLOCK = 10


def history(peer):
    games = read_history(peer.home).games
    return [(match.party_game, game.result, game.reason, game.verdict) for match, game in games]


async def test_unattended_it_ends_a_clock_after_a_countdown_began(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, clock=CLOCK, rounds=2)
    await say(first, "resign")
    await say(second, "next")
    assert not first.view.standings.you.awaited
    await trio.sleep(1)
    assert (first.view.standings.you.awaited, first.view.standings.ends_in) == (True, CLOCK)
    assert all(readied.ready for readied in first.all(ev.Readied))
    await trio.sleep(CLOCK - 2)
    assert not party.is_over
    await party.end(5)


async def test_at_the_full_screen_it_waits_until_the_organiser_goes_on(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, clock=CLOCK, rounds=2, attended=True)
    await say(first, "resign")
    await say(second, "next")
    await trio.sleep(3 * CLOCK)
    assert [name for name, row in party.table.items() if row.awaited] == [first.view.name]
    assert (party.is_over, party.view.standings.ends_in) == (False, None)
    party.type("end")
    await party.end(2)


@pytest.mark.parametrize("restart", [False, True])
async def test_it_waits_for_a_player_who_died_as_their_game_ended(hall, autojump_clock, restart):
    party, first, second = await two_in_a_game(hall, clock=CLOCK)
    with suspended(second):  # so that the reveal that the first lacks comes after it has died
        await say(first, "resign")
        kill(first)
    await trio.sleep(CLOCK - 4)
    if restart:
        await party.crash(fin=True)
        party.open()
    assert (len(party.results), party.is_over) == (1, False)
    back = party.join(first.view.name, Peer)
    assert await back.exit() is ExitStatus.DONE
    assert history(back) == [(1, "lost", "resigned", "verified")]


async def test_a_result_that_a_player_has_had_is_not_told_again(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, rounds=2)
    await say(first, "resign", "sit out")
    await party.crash(fin=True)
    kill(first), party.open()
    back = party.join(first.view.name, Peer)
    await trio.sleep(3)
    assert (len(second.all(ev.GameOver)), back.all(ev.GameOver)) == (1, [])


async def test_a_forfeit_is_one_in_both_histories_though_the_folder_was_deleted(
    hall, autojump_clock
):
    party, first, second = await two_in_a_game(hall, clock=3, rounds=2, attended=True)
    kill(first)
    await second.reach(Phase.OVER)
    shutil.rmtree(party.home.parties)
    back = party.join(first.view.name, Peer)
    await back.reach(Phase.OVER)
    assert [game[:3] for game in history(back) + history(second)] == [
        (1, "lost", "forfeit"),
        (1, "won", "forfeit"),
    ]


async def test_a_deleted_folder_is_written_again(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, rounds=2)
    await say(first, "resign")
    [record] = party.home.parties.glob("*/records/*")
    kept = record.read_bytes()
    for _ in "in the run that wrote it", "and in the next":
        shutil.rmtree(party.home.parties)
        await trio.sleep(1)
        assert "was deleted" in notices(party)
        party.type("quit")
        await party.end()
        party.open()
        await trio.sleep(1)
        assert (party.table[second.view.name].won, record.read_bytes()) == (1, kept)


async def test_three_who_beat_each_other_are_level_whoever_beat_a_leaver(hall, autojump_clock):
    party, *people = await lobby(hall, "Ada", "Bob", "Cy", "Di")
    beats, playing = (
        {"Ada": "Bob", "Bob": "Cy", "Cy": "Ada"},
        {p.view.standings.you.name: p for p in people},
    )
    party.type("start")
    while not party.is_over:
        await trio.sleep(1)
        for name, peer in playing.items():
            loses = name == "Di" or beats.get(peer.view.opponent) == name
            if peer.view.phase.in_game and loses:
                await say(peer, "resign", *["quit"] * (name == "Di"))
            elif peer.view.needs_you and peer.view.phase is Phase.OVER and not peer.view.ended:
                peer.type("next")
    places = {name: (row.place, row.left) for name, row in party.table.items()}
    assert places == dict.fromkeys(beats, (1, False)) | {"Di": (4, True)}
    assert sorted(party_words.wins(row) for row in party.table.values()) == ["0", "1", "1", "1+1"]


async def test_someone_who_stays_at_their_result_has_not_left(hall, autojump_clock):
    party = hall(clock=10)
    ada = party.join("Ada", Peer, fleet="random")
    for name in "Bob", "Cy", "Di":
        party.join(name)
    await trio.sleep(1)
    await say(party, "start")
    await ada.until(lambda: ada.view.phase.in_game, 10)
    await say(ada, "resign")
    await party.end()
    assert (party.table["Ada"].lost, party.table["Ada"].left) == (1, False)


async def test_the_final_table_can_be_had_after_a_kill(hall, autojump_clock):
    party, ada, _ = await lobby(hall, "Ada", "Bob")
    await say(party, "start")
    await say(ada, "resign")
    await party.until(lambda: party.is_over)
    await party.crash(fin=True)
    [past] = read_past(party.home).tournaments
    assert [(row.name, row.won) for row in past.table.players] == [("Bob", 1), ("Ada", 0)]


async def test_one_who_waits_is_shown_the_table_as_it_changes(hall, autojump_clock):
    party, ada = await lobby(hall, "Ada")
    party.join("Bob"), party.join("Cy")
    await trio.sleep(1)
    assert [row.name for row in ada.view.standings.players] == list(party.table)
    await say(party, "start")
    assert ada.view.phase.in_game
    assert ada.view.standings.players == party.view.standings.players


async def test_the_ending_reaches_a_watcher_whose_reader_had_stopped(hall, autojump_clock):
    party, _, second = await two_in_a_game(hall)
    reader = Reader()
    slow = party.watch(wait_for_room=reader)
    await trio.sleep(1)
    with reader.stopped():
        second.type(*["say " + "x" * 1000] * 40, "resign")
        await party.end()
        await trio.sleep(10)
    assert await slow.exit() is ExitStatus.DONE
    assert len([seen for seen in slow.all(ev.Seen) if isinstance(seen.event, ev.Chatted)]) == 40


async def test_a_player_whose_reader_has_stopped_is_shown_nothing_until_it_reads(
    hall, autojump_clock
):
    party, first, _ = await two_in_a_game(hall, clock=3)
    reader = Reader()
    slow = party.join("Cy", Peer, wait_for_room=reader)
    await trio.sleep(0.6)
    slow.type("sit out")
    with reader.stopped():
        shown = len(slow.events)
        first.type("resign")
        await party.end()
        assert slow.events[shown:] == []
    assert await slow.exit() is ExitStatus.DONE


@pytest.mark.parametrize("absence", [suspended, lambda peer: peer.network.outage()])
@pytest.mark.parametrize("seconds", [4, 15])
async def test_nobody_dials_for_ever_for_a_party_that_is_over(
    hall, autojump_clock, absence, seconds
):
    party, first, _ = await two_in_a_game(hall)
    watcher = party.watch()
    await trio.sleep(1)
    with absence(watcher):
        first.type("resign")
        await trio.sleep(seconds)
    await watcher.exit(30)
    assert watcher.view.standings.stage is Stage.OVER or "party is over" in watcher.errors
    assert seconds > 4 or watcher.status is ExitStatus.DONE


async def test_a_late_watcher_is_told_who_is_away(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall)
    first.type(*["say more"] * 100)
    kill(second)
    await trio.sleep(2)
    watcher = party.watch()
    await trio.sleep(1)
    clocks = [
        seen.event for seen in watcher.all(ev.Seen) if isinstance(seen.event, ev.ForfeitClock)
    ]
    assert (len(clocks[-1].away), watcher.all(ev.OutOfTouch)) == (1, [])
