"""Backups, copies and false words: an unsigned claim decides nothing, and blames nobody."""

import shutil
from dataclasses import replace

import pytest
import trio

from battleship.net import handshake
from battleship.net.channel import Closed
from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.player.view import Phase
from battleship.protocol import frames
from battleship.protocol.log import Entry
from battleship.protocol.messages import Chat
from battleship.store import records
from tests.protocol.make_vectors import WIN
from tests.room import SMALL_FILE, fill_disk, journal, notices
from tests.session.test_seating import ask_for_seat
from tests.table import GUEST, HOST, SMALL


@pytest.fixture
def without_the_feature(monkeypatch):
    monkeypatch.setattr(handshake, "HAND_BACK", "a feature that nobody has")
    hello = handshake.Me.hello
    monkeypatch.setattr(handshake.Me, "hello", lambda *a: replace(hello(*a), features=()))


async def restored(room, role, before, after):
    """Both peers, one of which has been restored to where it was after the first calls."""
    peers = dict(zip((HOST, GUEST), await room.pair(), strict=True))
    await room.play(*peers.values(), *before)
    backup = journal(peers[role]).read_bytes()
    await room.play(*peers.values(), *after)
    await room.kill(peers[role])
    journal(peers[role]).write_bytes(backup)
    peers[role] = room.start(role)
    await room.quiet()
    return peers


@pytest.mark.parametrize("role", [HOST, GUEST])
@pytest.mark.parametrize("lost", [1, 2, 6])
async def test_a_player_restored_from_a_backup_loses_nothing(room, autojump_clock, role, lost):
    peers = await restored(room, role, WIN[:1], WIN[1 : 1 + lost])
    assert "handed back" in notices(peers[role])
    assert len(peers[role].view.shots) == 1 + lost
    await room.play(*peers.values(), *WIN[1 + lost :])
    assert [peer.view.result.verdict for peer in peers.values()] == ["verified"] * 2
    assert [peer.errors for peer in peers.values()] == ["", ""]


@pytest.mark.parametrize("role", [HOST, GUEST])
async def test_with_nothing_handed_back_nothing_is_signed_and_the_match_is_kept(
    room, autojump_clock, without_the_feature, role
):
    peers = await restored(room, role, WIN[:1], WIN[1:4])
    stored = journal(peers[role]).read_bytes()
    await trio.sleep(30)
    assert "claims to hold moves of yours" in peers[role].errors
    assert journal(peers[role]).read_bytes() == stored
    for peer in peers.values():
        assert (len(peer.home.bookmarks()), peer.all(ev.GameOver)) == (1, [])


async def restored_to_before_the_fleet(room, role):
    host, guest = await room.pair(fleet=None)
    backup = journal(stopped := host if role is HOST else guest).read_bytes()
    for peer in (host, guest):
        peer.type("random", "ready")
    await room.quiet()
    await room.kill(stopped)
    journal(stopped).write_bytes(backup)
    return host, guest


async def test_a_backup_from_before_the_fleet_says_so_and_signs_nothing(room, autojump_clock):
    host, _ = await restored_to_before_the_fleet(room, GUEST)
    guest = room.start(GUEST, fleet="random")
    assert await guest.exit() == ExitStatus.UNFINISHED
    assert "before you placed this game's fleet" in guest.errors
    assert (guest.view.ended.message, host.all(ev.GameOver)) == ("", [])


async def test_a_host_with_such_a_backup_tells_its_guest_and_offers_no_way_to_keep_the_match(
    room, autojump_clock
):
    _, guest = await restored_to_before_the_fleet(room, HOST)
    assert await room.start(HOST).exit() == await guest.exit() == ExitStatus.UNFINISHED
    assert "is a backup from before it had a fleet" in guest.errors
    host = room.start(HOST)
    await room.quiet()
    assert notices(host).endswith("To play them afresh, add --new.")
    await room.kill(host)
    host, _ = room.start(HOST, afresh=True), room.start(GUEST)
    await host.reach(Phase.PLACING)
    assert "Your match with Bob cannot go on" in notices(host)
    assert "To keep it" not in notices(host)
    assert len(host.home.bookmarks()) == 1


async def test_a_backup_from_between_games_gets_the_next_game_back(room, autojump_clock):
    host, guest = await room.pair()
    await room.play(host, guest, *WIN)
    backup = journal(host).read_bytes()
    for peer in (host, guest):
        peer.type("rematch")
    await room.quiet()
    for peer in (host, guest):
        await room.kill(peer)
    journal(host).write_bytes(backup)
    host, guest = room.start(HOST), room.start(GUEST)
    await host.reach(Phase.PLACING)
    assert (host.view.game, host.view.score, host.errors) == (2, (1, 0), "")


async def test_a_call_that_a_full_disk_kept_in_memory_convicts_nobody(
    room, autojump_clock, monkeypatch
):
    host, guest = await room.pair()
    await room.play(host, guest, "A1")
    await trio.sleep(3)
    backup = journal(guest).read_bytes()
    fill_disk(monkeypatch, host)
    guest.type("E5", "quit")
    await guest.exit()
    journal(guest).write_bytes(backup)
    guest = room.start(GUEST)
    await room.quiet()
    guest.type("E4")
    monkeypatch.undo()
    await trio.sleep(5)
    assert [str(shot.square) for shot in guest.view.shots] == ["A1", "E5"]
    assert host.all(ev.GameOver) == []


async def test_a_false_ack_drops_that_guest_and_the_host_waits_on(room, autojump_clock):
    host = room.start(HOST)
    channel = await ask_for_seat(room.network)
    await channel.send(frames.Heartbeat(9, 0))
    with trio.fail_after(2), pytest.raises(Closed):
        while True:
            await channel.receive_map()
    await room.start(GUEST).reach(Phase.PLACING, 1)
    assert (host.view.opponent, host.errors) == ("Bob", "")


@pytest.mark.parametrize("liar", [HOST, GUEST])
async def test_a_false_ack_is_told_as_a_claim_and_the_game_can_still_be_won(
    room, autojump_clock, monkeypatch, liar
):
    peers = dict(zip((HOST, GUEST), await room.pair(), strict=True))
    await room.play(*peers.values(), *WIN[:-1])
    monkeypatch.setattr(peers[liar].session.stored, "ack", lambda: 99)
    await trio.sleep(10)
    victim = peers[liar.other]
    assert f"{peers[liar].setup.options.name}'s program claims" in victim.errors
    assert len(victim.home.bookmarks()) == 1
    monkeypatch.undo()
    peers[GUEST] = room.start(GUEST)
    await room.quiet()
    await room.play(*peers.values(), WIN[-1])
    assert [peer.view.result.verdict for peer in peers.values()] == ["verified"] * 2


@pytest.mark.parametrize("forgery", ["another key", "their own entry", "out of order"])
async def test_only_our_own_next_entry_is_adopted(room, autojump_clock, forgery):
    host, guest = await room.pair()
    await room.kill(guest)
    stored, me = host.session.stored, guest.setup.me
    held = len(stored.logs[HOST])
    body = stored.logs.next_body(HOST, Chat("I resign"))
    signed = {
        "another key": Entry.sign(me.identity, body),
        "their own entry": stored.logs[GUEST][-1],
        "out of order": stored.logs[HOST][0],
    }[forgery].signed
    channel = await ask_for_seat(room.network, me, matches=(stored.id,))
    await channel.send(
        frames.Heartbeat(held + 1, 2), frames.HandedBack(signed.body, signed.signature)
    )
    await trio.sleep(3)
    assert (len(stored.logs[HOST]), "cannot be accepted" in host.errors) == (held, True)


@pytest.mark.parametrize("cheat", [HOST, GUEST])
async def test_a_proved_fork_gives_the_verdict_alone(room, autojump_clock, cheat):
    peers = dict(zip((HOST, GUEST), await room.pair(), strict=True))
    honest, identity = peers[cheat.other], peers[cheat].setup.me.identity
    last = honest.session.stored.logs[cheat][-1].body
    fork = Entry.sign(identity, replace(last, message=Chat("another")))
    following = Entry.sign(identity, replace(fork.body, number=last.number + 1, previous=fork.hash))
    await peers[cheat].session.state.link._channel.send(fork.signed, following.signed)
    await honest.until(lambda: honest.all(ev.GameOver), 30)
    assert (honest.last(ev.GameOver).offence, honest.errors) == ("fork", "")


async def test_of_two_copies_of_a_guest_the_older_stops_and_says_why(room, autojump_clock):
    host, older = await room.pair()
    shutil.copytree(room.folder / "guest", room.folder / "copy")
    newer = room.start(GUEST, "copy")
    assert await older.exit() == ExitStatus.UNFINISHED
    assert "has taken this seat" in older.errors
    await room.quiet()
    await room.play(host, newer, *WIN)
    assert (len(room.network.cables), newer.view.result.verdict) == (4, "verified")


async def test_each_player_signs_their_name_once_and_again_if_it_changes(room, autojump_clock):
    host = room.start(HOST, rules=SMALL, fleet=SMALL_FILE)
    guest = room.start(GUEST, accept_rules=True, fleet=SMALL_FILE)
    for name, calls in [("Bob", WIN[:2]), ("Robert", WIN[2:4])]:
        await room.quiet()
        await room.play(host, guest, *calls)
        await room.kill(guest)
        guest = room.start(GUEST, name=name)
    await room.quiet()
    await room.play(host, guest, *WIN[4:])
    logs = records.load(host.home.records / host.view.result.record).referee.logs
    assert (logs.names(HOST), logs.names(GUEST)) == (["Ada"], ["Bob", "Robert"])
