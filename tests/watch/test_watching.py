import trio

from battleship.net.handshake import greet_host
from battleship.player import events as ev
from battleship.player.events import ExitStatus, Side
from battleship.player.view import Phase
from battleship.protocol.frames import Welcome
from battleship.protocol.party_frames import PARTY_FRAMES, Watch
from tests.room import SMALL_FILE, notices
from tests.table import GUEST, HOST, SMALL

WINNING = ["A1", "E5", "B1", "E4", "C1", "E3", "A3", "E2", "A4"]


def seen(watcher, kind):
    return [event.event for event in watcher.all(ev.Seen) if isinstance(event.event, kind)]


async def test_a_late_watcher_sees_all_the_shots_and_gives_its_own_verdict(room, autojump_clock):
    host, guest = await watched_pair(room)
    await room.play(host, guest, *WINNING[:4])
    watcher = room.start(GUEST, "third", watch=True)
    await room.quiet()
    assert (len(seen(watcher, ev.Landed)), seen(watcher, ev.FleetFixed)) == (4, [])
    assert isinstance(watcher.type("A1")[0], ev.Rejected)
    await room.play(host, guest, *WINNING[4:])
    host.type("quit")
    assert await watcher.exit() is ExitStatus.DONE
    [over] = seen(watcher, ev.GameOver)
    assert over.message == "Ada wins in 5 shots, and the game is verified: nobody lied."
    assert over.opponent_fleet == guest.view.ships


async def watched_pair(room):
    host = room.start(HOST, rules=SMALL, fleet=SMALL_FILE, watchers=True)
    guest = room.start(GUEST, fleet=SMALL_FILE, accept_rules=True)
    await room.quiet()
    return host, guest


async def test_the_guest_is_asked_even_on_classic_rules_and_may_refuse(room, autojump_clock):
    host = room.start(HOST, fleet="random", watchers=True)
    watcher = room.start(GUEST, "third", watch=True)
    guest = room.start(GUEST, fleet="random")
    await room.quiet()
    assert guest.view.offers[Side.OPPONENT].watchers
    guest.type("say secret", "rematch --no-watchers")
    await room.quiet()
    assert host.view.phase.in_game
    assert "has not agreed" in notices(host)
    assert watcher.all(ev.Seen) == []


async def test_consent_can_be_taken_back_between_games(room, autojump_clock):
    host, guest = await watched_pair(room)
    watcher = room.start(GUEST, "third", watch=True)
    guest.type("say public", "resign")
    await room.quiet()
    guest.type("rematch --no-watchers", "say private")
    await room.quiet()
    host.type("accept")
    await guest.reach(Phase.PLACING)
    assert [chat.text for chat in seen(watcher, ev.Chatted)] == ["public"]
    assert len(seen(watcher, ev.Started)) == 1


async def test_a_host_who_did_not_ask_for_watchers_has_none(room, autojump_clock):
    await room.pair()
    watcher = room.start(GUEST, "third", watch=True)
    assert await watcher.exit() is ExitStatus.COULD_NOT
    assert "--watchers" in watcher.errors


async def test_a_watcher_who_never_reads_delays_no_move(room, autojump_clock):
    host, guest = await watched_pair(room)
    channel = await room.network.connect()
    await greet_host(channel, guest.setup.me, None)
    await channel.send(PARTY_FRAMES.write(Watch()))
    await channel.expect(Welcome)
    began = trio.current_time()
    for _ in range(300):
        host.type("say " + "x" * 1900)
    await room.play(host, guest, *WINNING)
    assert guest.view.result.winner is Side.OPPONENT
    assert trio.current_time() - began < 1  # on the mock clock


async def test_a_watcher_is_told_when_the_same_host_no_longer_allows_it(room, autojump_clock):
    host, _ = await watched_pair(room)
    watcher = room.start(GUEST, "third", watch=True)
    await room.quiet()
    room.network.partition()
    await room.kill(host)
    room.start(HOST)
    room.network.up = True
    assert await watcher.exit() is ExitStatus.UNFINISHED
    assert "no longer allows watchers" in watcher.errors


async def test_a_match_is_still_shown_after_its_seat_was_freed_and_taken_again(
    room, autojump_clock
):
    host, guest = await watched_pair(room)
    watcher = room.start(GUEST, "third", watch=True)
    await room.kill(guest)
    await trio.sleep(10)
    host.type("afresh")
    guest = room.start(GUEST)
    await room.quiet()
    await room.play(host, guest, *WINNING[:2])
    await room.quiet()
    assert len(seen(watcher, ev.Landed)) == 2
