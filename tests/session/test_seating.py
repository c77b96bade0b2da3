"""Who gets the seat, and what strangers cannot do."""

from dataclasses import replace
from random import Random

import msgpack
import pytest
import trio

from battleship.net import handshake
from battleship.net.channel import Closed, Refused
from battleship.net.handshake import Me, greet_host
from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.player.view import Phase
from battleship.protocol import frames, limits
from battleship.protocol.crypto import Identity
from battleship.protocol.record import Person
from tests.protocol.make_vectors import WIN
from tests.table import GUEST, HOST

STRANGER = Me(Identity(bytes([9]) * 32), Person("Eve", False), Random(0))


def framed(payload):
    return len(payload).to_bytes(4) + payload


JUNK = {
    "a browser": b"GET / HTTP/1.1\r\n\r\n",
    "a huge length": b"\xff\xff\xff\xff",
    "deep nesting": framed(b"\x81\xa1x" + b"\x91" * 60_000 + b"\x00"),
    "a huge list": framed(b"\x81\xa1x\xdd\xff\xff\xff\xff"),
    "a frame out of place": framed(msgpack.packb({"type": "welcome"})),
    "a false entry": framed(msgpack.packb({"type": "entry", "body": b"", "signature": bytes(64)})),
}


async def ask_for_seat(network, me=STRANGER, code=None, source="10.0.0.9", matches=()):
    channel = await network.connect(source=source)
    await greet_host(channel, me, code)
    await channel.send(frames.SeatRequest(matches, bool(matches), True))
    await channel.expect(frames.Welcome)
    return channel


async def refusal(*how, **more):
    with pytest.raises(Refused) as refused:
        await ask_for_seat(*how, **more)
    return refused.value.cause


async def is_closed(channel):
    try:
        with trio.move_on_after(0.001):
            await channel.receive_map()
    except Closed:
        return True
    return False


@pytest.mark.parametrize("junk", JUNK)
async def test_junk_closes_only_its_own_connection(room, autojump_clock, junk):
    host, guest = await room.pair()
    channel = await room.network.connect()
    await room.network.cables[-2].send_all(JUNK[junk])
    with trio.fail_after(1), pytest.raises(Closed):
        await channel.receive_map()
    await room.play(host, guest, *WIN)
    assert (host.errors, host.all(ev.LinkChanged), host.view.result.verdict) == ("", [], "verified")


@pytest.mark.parametrize("junk", JUNK)
async def test_a_stranger_who_takes_the_seat_to_send_junk_leaves_nothing_behind(
    room, autojump_clock, junk
):
    host = room.start(HOST)
    channel = await ask_for_seat(room.network)
    await channel.send(frames.Heartbeat(0, 0))
    await room.network.cables[-2].send_all(JUNK[junk])
    await trio.sleep(2)
    await room.start(GUEST).reach(Phase.PLACING, 1)
    assert host.view.opponent == "Bob"
    assert len(list((host.home.folder / "journals").iterdir())) == 1


async def test_silent_connections_are_dropped_busiest_address_first(room, autojump_clock):
    room.start(HOST)
    slow = await room.network.connect(source="10.0.0.2")
    crowd = [await room.network.connect(source="10.0.0.9") for _ in range(200)]
    await trio.sleep(0.1)
    kept = limits.PENDING_HANDSHAKES - 1
    assert [await is_closed(channel) for channel in crowd].count(False) == kept
    assert (await greet_host(slow, STRANGER, None)).peer.person.name == "Ada"
    with trio.fail_after(limits.HANDSHAKE_SECONDS), pytest.raises(Closed):
        await crowd[-1].receive_map()


async def test_a_third_player_is_told_that_the_game_is_full(room, autojump_clock):
    host, _ = await room.pair()
    third = room.start(GUEST, "third")
    assert await third.exit() == ExitStatus.COULD_NOT
    assert "already has two players" in third.errors
    assert not host.all(ev.LinkChanged)


async def test_another_key_cannot_claim_an_empty_seat(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(guest)
    assert await refusal(room.network, matches=(host.session.stored.id,)) == "full"


async def test_a_key_must_be_proved_and_not_only_named(room, autojump_clock):
    host, guest = await room.pair()
    impostor = Identity(bytes([9]) * 32)
    impostor.key = guest.setup.me.identity.key
    with pytest.raises(Closed):
        await ask_for_seat(
            room.network,
            Me(impostor, STRANGER.person, Random(0)),
            matches=(host.session.stored.id,),
        )


async def test_a_proof_for_one_certificate_is_of_no_use_with_another(room, autojump_clock):
    room.start(HOST)
    channel = await room.network.connect()
    channel.certificate = b"that of someone in between"
    with pytest.raises(Closed):
        await greet_host(channel, STRANGER, None)


async def test_a_guest_in_a_match_does_not_sit_down_with_another_host(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(host)
    other = room.start(HOST, "other")
    await trio.sleep(10)
    assert (other.all(ev.Connected), len(guest.all(ev.Notice))) == ([], 1)
    await room.kill(other)
    await room.start(HOST).reach(Phase.YOUR_TURN)


async def test_another_protocol_version_has_its_own_message(room, autojump_clock, monkeypatch):
    room.start(HOST)
    channel = await room.network.connect()
    await room.network.cables[-2].send_all(
        framed(msgpack.packb({"type": "hello", "versions": [7]}))
    )
    with pytest.raises(Refused, match="version 1, and the other 7"):
        await channel.expect(frames.Hello)
    hello = Me.hello
    monkeypatch.setattr(handshake.Me, "hello", lambda *a: replace(hello(*a), versions=(7,)))
    guest = room.start(GUEST)
    assert await guest.exit() == ExitStatus.COULD_NOT
    assert "should upgrade" in guest.errors


async def test_a_later_release_may_add_frames(room, autojump_clock):
    host, guest = await room.pair()
    await room.network.cables[0].send_all(framed(msgpack.packb({"type": "spectate"})))
    await room.play(host, guest, *WIN)
    assert not host.all(ev.LinkChanged)


async def test_a_code_is_forgiving_of_case_and_spaces(room, autojump_clock):
    host = room.start(HOST, code="amber-otter-427")
    await room.start(GUEST, code=" Amber OTTER 427").reach(Phase.PLACING)
    assert host.view.opponent == "Bob"


@pytest.mark.parametrize(
    ("hosts", "guests", "said"),
    [("abc", None, "Add --code"), ("abc", "abd", "not this game's code"), (None, "abc", "no code")],
)
async def test_without_the_same_code_no_match_starts(room, autojump_clock, hosts, guests, said):
    host, guest = room.start(HOST, code=hosts), room.start(GUEST, code=guests)
    assert await guest.exit() == ExitStatus.COULD_NOT
    assert said in guest.errors
    assert (host.all(ev.Connected), host.status) == ([], None)


async def test_a_guest_refuses_a_host_who_only_pretends_to_know_the_code(
    room, autojump_clock, monkeypatch
):
    greet = handshake.greet_guest

    async def let_anyone_in(*how):
        return (await greet(*how))._replace(barred=None, confirm=bytes(32))

    monkeypatch.setattr("battleship.session.host.greet_guest", let_anyone_in)
    room.start(HOST, code="a guess")
    guest = room.start(GUEST, code="abc")
    assert await guest.exit() == ExitStatus.COULD_NOT
    assert "could not prove" in guest.errors


async def test_a_guest_at_a_terminal_is_asked_for_the_code(room, autojump_clock):
    room.start(HOST, code="abc")
    guest = room.start(GUEST, can_ask=True)
    for attempt in ("abd", "ABC"):
        await guest.reach(Phase.CODE)
        await trio.sleep(20)
        guest.type(attempt)
    await guest.reach(Phase.PLACING)
    assert "not this game's code" in guest.last(ev.CodeNeeded).message


async def test_the_guest_of_a_game_in_play_needs_no_code(room, autojump_clock):
    for peer in await room.pair(code="abc"):
        await room.kill(peer)
    room.start(HOST, code="a new one")
    await room.start(GUEST, code="abc").reach(Phase.THEIR_TURN)


async def test_wrong_codes_are_limited_for_each_address(room, autojump_clock):
    room.start(HOST, code="abc")
    causes = [await refusal(room.network, code=code) for code in [*"12345", "abc"]]
    assert causes == ["wrong_code"] * 5 + ["too_many_codes"]
    assert await refusal(room.network, code="6", source="10.0.0.8") == "wrong_code"
    await trio.sleep(60)
    assert await ask_for_seat(room.network, code="abc")


async def test_after_fifty_wrong_codes_there_is_a_new_one():
    guard = handshake.CodeGuard("abc", Random(0))
    for guess in range(limits.WRONG_CODES_IN_ALL):
        assert guard.code == "abc"
        guard.wrong(f"10.0.0.{guess}")
    assert guard.code != "abc"
