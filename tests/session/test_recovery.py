"""Lost links, dead processes and disks that refuse."""

import shutil
import sys
from dataclasses import replace

import pytest
import trio

from battleship.player import events as ev
from battleship.player.events import ExitStatus, LinkState, Side
from battleship.player.view import Phase
from battleship.protocol.log import Entry
from battleship.protocol.messages import Chat, Replies, Reveal
from battleship.protocol.seat import Seat
from battleship.rules.shots import MISS, Shot
from battleship.store import records
from battleship.store.files import LockedFile
from battleship.store.history import read_history
from battleship.store.rebuild import rebuild
from tests.protocol.make_vectors import WIN
from tests.room import SMALL_FILE, fill_disk, journal, notices
from tests.table import GUEST, HOST, SMALL


def links(peer):
    return [event.state for event in peer.all(ev.LinkChanged)]


def tamper(monkeypatch, peer, change):
    seat = peer.session.stored.seat
    monkeypatch.setattr(seat, "owed", lambda: change(Seat.owed(seat)))


def withhold(monkeypatch, peer):
    tamper(monkeypatch, peer, lambda message: None if isinstance(message, Reveal) else message)


async def test_the_link_stays_up_while_a_player_thinks_for_ten_minutes(room, autojump_clock):
    host, guest = await room.pair()
    await trio.sleep(600)
    assert links(host) == links(guest) == []
    assert len(room.network.cables) == 2


async def test_a_minute_without_wifi_loses_nothing_and_repeats_nothing(room, autojump_clock):
    host, guest = await room.pair()
    room.network.partition()
    host.type(WIN[0])
    await trio.sleep(4)
    assert links(host) == []
    await trio.sleep(56)
    assert host.last(ev.LinkChanged) == ev.LinkChanged(LinkState.LOST, pytest.approx(6))
    room.network.up = True
    await trio.sleep(1)
    await room.play(host, guest, *WIN[1:])
    for peer in (host, guest):
        assert links(peer) == [LinkState.LOST, LinkState.RESTORED]
        assert (len(peer.all(ev.Started)), len(peer.all(ev.Landed))) == (1, len(WIN))


@pytest.mark.parametrize("role", [HOST, GUEST])
async def test_the_same_command_resumes_and_repeats_the_game_so_far(room, autojump_clock, role):
    peers = dict(zip((HOST, GUEST), await room.pair(), strict=True))
    await room.play(*peers.values(), *WIN[:4])
    before = peers[role]
    before.type("say back soon")
    await room.kill(before)
    after = peers[role] = room.start(role)
    await room.quiet()
    assert after.last(ev.Connected).resumed
    assert after.all(ev.Chatted) == [ev.Chatted(Side.YOU, "back soon", earlier=True)]
    for kind in (ev.FleetFixed, ev.Landed):
        assert after.all(kind) == before.all(kind)
    await room.play(*peers.values(), *WIN[4:])
    assert after.last(ev.GameOver).verdict == "verified"


async def test_leaving_mid_game_saves_it_and_the_opponent_waits_as_long_as_asked(
    room, autojump_clock
):
    host, guest = await room.pair(wait=30)
    guest.type("quit")
    assert await guest.exit() == ExitStatus.UNFINISHED
    assert "battleship resume" in guest.view.ended.message
    await trio.sleep(25)
    assert (links(host), host.status) == ([LinkState.LEFT], None)
    assert await host.exit(6) == ExitStatus.UNFINISHED
    assert len(host.home.bookmarks()) == len(guest.home.bookmarks()) == 1


async def test_new_starts_afresh_and_the_old_match_is_kept_but_never_nags(room, autojump_clock):
    for peer in await room.pair():
        await room.kill(peer)
    reminded = room.start(HOST)
    await room.kill(reminded)
    assert "unfinished match with Bob" in notices(reminded)
    host, guest = room.start(HOST, afresh=True), room.start(GUEST)
    await room.quiet()
    assert not guest.last(ev.Connected).resumed
    for peer in (host, guest):
        assert [mark.match for mark in peer.home.bookmarks()] == [host.session.stored.id]
        assert len(list((peer.home.folder / "journals").iterdir())) == 2


async def test_a_host_in_a_match_refuses_the_same_guest_starting_afresh(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(guest)
    afresh = room.start(GUEST, afresh=True)
    assert await afresh.exit() == ExitStatus.COULD_NOT
    assert "--new" in afresh.errors
    await room.start(GUEST).reach(Phase.THEIR_TURN)
    assert host.status is None


async def test_a_withheld_reveal_is_unverified_and_no_win_until_it_comes(
    room, autojump_clock, monkeypatch
):
    host, guest = await room.pair()
    withhold(monkeypatch, host)
    await room.play(host, guest, *WIN)
    await trio.sleep(9.5)
    assert guest.view.phase is Phase.AUDITING
    await trio.sleep(1)
    over = guest.last(ev.GameOver)
    assert (over.winner, over.verdict, over.opponent_fleet) == (None, "unverified", None)
    assert "no fleet was revealed by Ada" in over.message
    monkeypatch.undo()
    await trio.sleep(3)
    assert [(o.winner, o.verdict) for o in guest.all(ev.GameOver)[1:]] == [
        (Side.OPPONENT, "verified")
    ]


async def test_a_lost_reveal_is_settled_and_then_a_new_match_starts(
    room, autojump_clock, monkeypatch
):
    host, guest = await room.pair()
    withhold(monkeypatch, host)
    await room.play(host, guest, *WIN)
    await room.kill(host)
    await guest.reach(Phase.OVER)
    path = guest.last(ev.GameOver).record
    guest.type("quit")
    assert await guest.exit() == ExitStatus.UNFINISHED
    host, guest = await room.pair()
    assert "settled. Ada wins in 5 shots, and the game is verified" in notices(guest)
    assert (guest.last(ev.Connected).resumed, guest.view.game) == (False, 1)
    referee = records.load(guest.home.records / path).referee
    assert referee.result(referee.game).verdict == "verified"


async def test_a_cheat_loses_and_the_exit_status_says_so(room, autojump_clock, monkeypatch):
    def lie(message):
        if isinstance(message, Replies):
            return replace(message, shots=(Shot(message.shots[0].square, MISS),))
        return message

    host, guest = await room.pair()
    tamper(monkeypatch, guest, lie)
    await room.play(host, guest, "B1")
    host.type("resign")
    await host.reach(Phase.OVER)
    assert host.view.result.message == (
        "You win, since Bob cheated (Shot 1: B1 was answered miss, but the cruiser lies on A1-C1)."
    )
    host.type("quit")
    assert await host.exit() == ExitStatus.CHEATED


async def test_on_a_full_disk_a_call_is_not_sent_and_can_be_made_again(
    room, autojump_clock, monkeypatch
):
    host, guest = await room.pair()
    await trio.sleep(3)
    stored = journal(host).read_bytes()
    fill_disk(monkeypatch, host)
    assert "the disk is full" in host.type("E5")[0].message
    await room.quiet()
    assert guest.view.shots == []
    assert journal(host).read_bytes().startswith(stored)
    monkeypatch.undo()
    await room.play(host, guest, *WIN[:2])
    await room.kill(host)
    host = room.start(HOST)
    await room.quiet()
    await room.play(host, guest, *WIN[2:])
    assert guest.view.result.verdict == "verified"


async def test_a_torn_last_write_is_mentioned_and_the_game_goes_on(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(host)
    journal(host).write_bytes(journal(host).read_bytes() + b"\0\0\1")
    host = room.start(HOST)
    await room.quiet()
    await room.play(host, guest, *WIN)
    assert (notices(host).count("cut short"), guest.view.result.verdict) == (1, "verified")


async def test_on_a_full_disk_a_reply_waits_and_goes_when_there_is_room(
    room, autojump_clock, monkeypatch
):
    host, guest = await room.pair()
    fill_disk(monkeypatch, guest)
    host.type("A1")
    await trio.sleep(30)
    assert (guest.errors.count("the disk is full"), host.view.shots, links(host)) == (1, [], [])
    monkeypatch.undo()
    await trio.sleep(3)
    assert len(host.view.shots) == 1


async def test_where_nothing_can_be_stored_the_game_is_still_played(room, autojump_clock):
    (room.folder / "guest").write_text("a file, where the folder should be")
    host, guest = await room.pair()
    assert notices(guest).count("cannot be resumed") == 1
    await room.play(host, guest, *WIN)
    assert (guest.view.result.verdict, guest.view.result.record) == ("verified", None)


@pytest.mark.parametrize("role", [HOST, GUEST])
@pytest.mark.parametrize(("position", "cause"), [(400, "is damaged"), (20, "newer release")])
async def test_a_journal_that_cannot_be_read_is_named_and_left_alone(
    room, autojump_clock, role, position, cause
):
    peers = dict(zip((HOST, GUEST), await room.pair(), strict=True))
    await room.kill(peers[role])
    path = journal(peers[role])
    data = bytearray(path.read_bytes())
    data[position] ^= 0x40
    path.write_bytes(data)
    again = room.start(role)
    assert await again.exit() == ExitStatus.COULD_NOT
    assert str(path) in again.errors
    assert cause in again.errors
    assert path.read_bytes() == data


async def test_a_second_process_on_one_journal_is_told_so_and_harms_nothing(room, autojump_clock):
    host, guest = await room.pair()
    second = room.start(GUEST)
    assert await second.exit() == ExitStatus.COULD_NOT
    assert "open in another battleship process" in second.errors
    await room.play(host, guest, *WIN)
    assert (links(host), guest.view.result.verdict) == ([], "verified")


async def test_two_players_can_share_one_state_folder_and_both_crash(room, autojump_clock):
    def both():
        options = {"machine": "one", "fleet": "random", "accept_rules": True, "rules": SMALL}
        return [room.start(role, **options) for role in (HOST, GUEST)]

    host, guest = both()
    await room.quiet()
    await room.play(host, guest, "A1", "B2")
    await room.kill(host)
    await room.kill(guest)
    host, guest = both()
    await room.quiet()
    guest.type("resign")
    await room.quiet()
    assert (len(host.view.shots), host.view.result.verdict) == (2, "verified")
    assert host.view.result.record != guest.view.result.record


async def test_a_known_name_with_a_new_key_is_pointed_out(room, autojump_clock):
    async def meet(machine):
        host, guest = room.start(HOST), room.start(GUEST, machine)
        await room.quiet()
        guest.type("resign", "quit")
        await host.exit()
        return notices(host)

    assert ["new key" in await meet(machine) for machine in "aab"] == [False, False, True]


async def test_a_game_that_started_during_a_crash_follows_the_last_ones_verdict(
    room, autojump_clock
):
    host, guest = await room.pair(fleet=None)
    guest.type("resign")
    await room.quiet()
    guest.type("rematch")
    await room.quiet()
    await room.kill(guest)
    host.type("accept")
    guest = room.start(GUEST)
    await trio.sleep(60)  # a deadline that was left behind would stop this clock
    told = [type(e) for e in guest.events if isinstance(e, ev.Started | ev.GameOver)]
    assert told == [ev.Started, ev.GameOver, ev.Started]


async def test_a_proof_that_crosses_the_next_start_overturns_the_verdict(room, autojump_clock):
    host, guest = await room.pair()
    await room.play(host, guest, *WIN)
    guest.type("rematch")
    await room.quiet()
    body = replace(host.session.stored.logs[HOST][0].body, message=Chat("a second first entry"))
    host.type("accept")
    guest.session.stored.receive(Entry.sign(host.setup.me.identity, body).signed)
    guest.type("say what?")
    await room.quiet()
    assert [(o.game, o.verdict) for o in guest.all(ev.GameOver)] == [
        (1, "verified"),
        (1, "cheated"),
    ]
    assert (host.last(ev.GameOver).verdict, host.view.game) == ("cheated", 2)


async def test_a_timed_call_that_the_disk_refused_is_made_later(room, autojump_clock, monkeypatch):
    host, _ = await room.pair(replace(SMALL, timer=5))
    fill_disk(monkeypatch, host)
    await trio.sleep(20)
    assert (host.view.shots, notices(host)) == ([], "")
    monkeypatch.undo()
    await trio.sleep(2.5)
    assert len(host.view.shots) == 1


async def test_new_gives_up_nothing_until_a_new_match_begins(room, autojump_clock):
    for peer in await room.pair():
        await room.kill(peer)
    host = room.start(HOST, afresh=True)
    await room.quiet()
    [old] = host.home.bookmarks()
    await room.start(GUEST, "another").reach(Phase.PLACING)
    assert old not in host.home.bookmarks()


async def test_an_opponent_who_comes_back_as_a_bot_is_announced(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(guest)
    room.start(GUEST, bot=True)
    await room.quiet()
    assert "now plays as Bob, a bot" in notices(host)


async def test_settling_is_taken_up_again_if_its_link_dies(room, autojump_clock, monkeypatch):
    host, guest = await room.pair()
    withhold(monkeypatch, guest)
    await room.play(host, guest, *WIN)
    for peer in (host, guest):
        await room.kill(peer)
    carry, cut = room.network.carry, []

    async def lose_the_first_welcome(cable, data):
        if b"welcome" in data and not cut:
            cut.append(cable)
            cable.dead = cable.other.dead = True
        await carry(cable, data)

    monkeypatch.setattr(room.network, "carry", lose_the_first_welcome)
    host, guest = room.start(HOST), room.start(GUEST)
    await guest.reach(Phase.PLACING)
    assert "settled. You win in 5 shots, and the game is verified" in notices(host)


@pytest.mark.parametrize("role", [HOST, GUEST])
async def test_a_match_that_a_suspended_process_holds_is_not_replaced(room, autojump_clock, role):
    for peer in await room.pair():
        await room.kill(peer)
    [path] = (room.folder / role / "journals").iterdir()
    suspended = LockedFile(path, create=False)
    host, guest = room.start(HOST), room.start(GUEST)
    assert await guest.exit() == ExitStatus.COULD_NOT
    assert "open in another battleship process" in guest.errors
    assert [len(list(peer.home.journals.iterdir())) for peer in (host, guest)] == [1, 1]
    suspended.close()
    await room.start(GUEST).reach(Phase.THEIR_TURN)


@pytest.mark.parametrize("role", [HOST, GUEST])
@pytest.mark.parametrize("fate", ["empty", "missing"])
async def test_both_players_hear_what_became_of_a_lost_journal(room, autojump_clock, role, fate):
    peers = dict(zip((HOST, GUEST), await room.pair(), strict=True))
    path = journal(peers[role])
    for peer in peers.values():
        await room.kill(peer)
    path.write_bytes(b"") if fate == "empty" else path.unlink()
    peers = dict(zip((HOST, GUEST), await room.pair(), strict=True))
    assert f"its journal {path} is {fate}" in notices(peers[role])
    assert "cannot resume your unfinished match" in notices(peers[role.other])


async def test_a_match_outlasts_one_played_under_another_identity(room, autojump_clock):
    for peer in await room.pair():
        await room.kill(peer)
    identity = peer.home.identity_file.read_bytes()
    peer.home.identity_file.unlink()
    for peer in await room.pair():
        await room.kill(peer)
    assert "is not the one that it was played with" in notices(peer)
    peer.home.identity_file.write_bytes(identity)
    _, guest = await room.pair()
    assert guest.last(ev.Connected).resumed


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not delete a file that is open")
@pytest.mark.parametrize("then", [[], ["A1"]], ids=["at once", "after a call"])
async def test_a_state_folder_that_is_deleted_in_play_is_saved_again(room, autojump_clock, then):
    host, guest = await room.pair()
    shutil.rmtree(host.home.folder)
    host.type(*then, "quit")
    await host.exit()
    assert "The match is saved" in host.view.ended.message
    assert len(host.home.bookmarks()) == 1
    host = room.start(HOST)
    await room.quiet()
    await room.play(host, guest, *WIN[len(then) :])
    assert guest.view.result.verdict == "verified"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not delete a file that is open")
async def test_if_it_cannot_be_saved_again_the_player_is_told(room, autojump_clock):
    host, _ = await room.pair()
    shutil.rmtree(host.home.folder)
    host.home.folder.write_text("a file, where the folder was")
    host.type("quit")
    await host.exit()
    assert ("This match is not saved" in host.errors, host.view.ended.message) == (True, "")


async def test_a_game_begun_on_a_full_disk_is_saved_once_there_is_room(
    room, autojump_clock, monkeypatch
):
    guest = room.start(GUEST, accept_rules=True, fleet=SMALL_FILE)
    fill_disk(monkeypatch, guest)
    host = room.start(HOST, rules=SMALL, fleet=SMALL_FILE)
    await room.quiet()
    await room.play(host, guest, *WIN[:4])
    monkeypatch.undo()
    await room.play(host, guest, *WIN[4:])
    rebuild(guest.home)
    assert [game.result for _, game in read_history(guest.home).games] == ["lost"]


@pytest.mark.parametrize("seconds", [4, 15])
async def test_after_a_suspension_the_timer_starts_afresh(room, autojump_clock, seconds):
    host, _ = await room.pair(replace(SMALL, timer=4), wait=4)
    autojump_clock.jump(seconds)
    await trio.sleep(3.5)
    assert (host.view.shots, host.errors) == ([], "")
    await trio.sleep(1.5)
    assert "Time ran out" in notices(host)


async def test_a_stalled_reader_holds_up_the_moves_and_not_the_link(room, autojump_clock):
    drained = trio.Event()
    drained.set()
    host = room.start(HOST, rules=SMALL, fleet=SMALL_FILE, wait_for_room=lambda: drained.wait())
    guest = room.start(GUEST, accept_rules=True, fleet=SMALL_FILE)
    await room.quiet()
    drained = trio.Event()
    guest.type(*(f"say {number}" for number in range(50)))
    await trio.sleep(20)
    assert (len(host.all(ev.Chatted)) <= 1, links(host), links(guest)) == (True, [], [])
    drained.set()
    await room.quiet()
    assert [chat.text for chat in host.all(ev.Chatted)] == [str(n) for n in range(50)]
