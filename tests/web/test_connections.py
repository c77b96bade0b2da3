"""The limits on strangers' connections, under a mock clock."""

from types import SimpleNamespace

import pytest
import trio

from battleship.protocol import limits
from battleship.web.channel import PageChannel
from battleship.web.connections import Connection, Connections


class Talkative:
    """A socket's stream that always has more to say."""

    def __init__(self, host):
        self.closed_at = None
        self.socket = SimpleNamespace(getpeername=lambda: (host, 1), close=self._close)

    def _close(self):
        self.closed_at = trio.current_time()

    async def receive_some(self, max_bytes):
        await trio.sleep(0.001)
        return bytes(max_bytes or 65536)


@pytest.fixture
async def connect(nursery):
    among = Connections()

    def connect(host, seated=False):
        stream = Talkative(host)
        stream.connection = Connection(stream, among)
        nursery.start_soon(stream.connection.wait_dropped)
        if seated:
            stream.link = PageChannel(b"", stream.connection.peer)
            stream.link.open_stream(stream.connection)
            stream.link.mark_seated()
        return stream

    return connect


async def test_a_connection_outlasts_its_silence_only_while_it_carries_a_stream(
    autojump_clock, connect
):
    idle, playing = connect("a"), connect("b", seated=True)
    await trio.sleep(100)
    playing.link.release()
    await trio.sleep(100)
    assert (idle.closed_at, playing.closed_at) == (
        limits.SILENCE_SECONDS,
        100 + limits.SILENCE_SECONDS,
    )


async def test_room_is_made_at_the_busiest_address_and_never_from_a_game(autojump_clock, connect):
    playing, quiet = connect("busy", seated=True), connect("quiet")
    crowd = [connect("busy") for _ in range(limits.SPARE_CONNECTIONS + 9)]
    await trio.sleep(1)
    assert [each for each in (playing, quiet, *crowd) if each.closed_at is not None] == crowd[:10]


async def test_strangers_share_one_rate_by_address_and_a_game_is_outside_it(
    autojump_clock, connect
):
    read = dict.fromkeys(["many", "one", "game"], 0)

    async def drain(name, stream):
        while True:
            size = len(await stream.connection.receive_some())
            read[name] += size

    with trio.move_on_after(3):
        async with trio.open_nursery() as nursery:
            for name in ["many"] * 20 + ["one"]:
                nursery.start_soon(drain, name, connect(name))
            nursery.start_soon(drain, "game", connect("many", seated=True))
    assert read["many"] == pytest.approx(read["one"], rel=0.2)
    assert 3 * 2**17 < read["many"] + read["one"] < 6 * 2**17 < read["game"] / 100
