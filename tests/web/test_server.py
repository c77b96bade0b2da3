"""The web port of a real host: games on it, junk on it, and when it is opened."""

import json
import re
import ssl
from contextlib import AsyncExitStack

import h2.connection
import pytest
import trio
from h2.events import ResponseReceived

from battleship.player import events as ev
from battleship.player.view import Phase
from battleship.protocol import limits
from battleship.protocol.outcome import Verdict
from battleship.store.home import Home
from battleship.web.origin import keep
from tests import program
from tests.program import LOOPBACK
from tests.table import SMALL
from tests.web.served import HERE, Page, serving, trusting


async def play_out(*peers):
    """Each calls the squares in order, until both have a verdict."""
    while not all(peer.view.result for peer in peers):
        for peer in peers:
            await peer.until(lambda p=peer: p.view.phase in (Phase.YOUR_TURN, Phase.OVER), 20)
            if peer.view.phase is Phase.YOUR_TURN:
                row, column = divmod(len(peer.all(ev.Fired)), SMALL.size)
                peer.type(f"{'ABCDE'[column]}{row + 1}")


@pytest.mark.parametrize("http2", [False, True])
async def test_a_page_plays_a_whole_game(tmp_path, http2):
    async with serving(tmp_path / "ada", rules=SMALL, fleet="random") as ada:
        bob = Page(ada, tmp_path / "bob", http2, fleet="random")
        await play_out(ada, bob)
        assert ada.view.result.verdict is bob.view.result.verdict is Verdict.VERIFIED


JUNK = [
    b"",
    bytes(range(256)) * 4,
    b"\x16\x03\x01\x02\x00" + bytes(100),
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nX: ",
    b"GET / HTTP/1.1\r\n" + b"X: y\r\n" * 4000,
    b"GET /\xff HTTP/1.1\r\nHost: \xff\r\n\r\n",
    b"GET / HTTP/1.0\r\n\r\n",
    b"POST /links HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 99999999999\r\n\r\nx",
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: h2c\r\nHTTP2-Settings: !\r\n\r\n",
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
    b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes(range(200)),
]


async def test_junk_and_idle_connections_harm_no_game(tmp_path, capfd):
    async with (
        serving(tmp_path / "ada", rules=SMALL, fleet="random") as ada,
        AsyncExitStack() as held,
    ):
        bob = Page(ada, tmp_path / "bob", fleet="random")
        await bob.until(lambda: bob.view.phase.in_game, 20)
        crowd = [await held.enter_async_context(await ada.dial()) for _ in range(100)]
        for junk in JUNK:
            bare, secured = await ada.dial(), trio.SSLStream(await ada.dial(), trusting())
            for stream in (bare, secured):
                held.push_async_callback(trio.aclose_forcefully, stream)
                await stream.send_all(junk)
        async with ada.client() as client:
            for _ in range(limits.PENDING_HANDSHAKES + 1):
                assert (await client.post("/links")).status_code == 201
        assert await crowd[0].receive_some() == b""
        await play_out(ada, bob)
        assert ada.view.result.verdict is Verdict.VERIFIED
        assert not ada.all(ev.LinkChanged | ev.Failed | ev.Notice)
    assert capfd.readouterr() == ("", "")


async def test_what_hypercorn_cannot_take_ends_only_that_connection(tmp_path):
    async with serving(tmp_path) as ada:
        async with await ada.dial() as stream:
            client = h2.connection.H2Connection()
            client.initiate_connection()
            fields = {":method": "GET", ":scheme": "http", ":authority": HERE, ":path": "/é"}
            client.send_headers(1, list(fields.items()), end_stream=True)
            await stream.send_all(client.data_to_send())
            async for _ in stream:
                pass
        async with ada.client() as client:
            assert (await client.post("/links")).status_code == 201


async def test_a_hundred_requests_may_come_before_the_client_has_our_settings(tmp_path):
    async with serving(tmp_path) as ada, await ada.dial() as stream:
        client = h2.connection.H2Connection()
        client.initiate_connection()
        fields = {":method": "HEAD", ":scheme": "http", ":authority": HERE, ":path": "/"}
        for number in range(1, 200, 2):
            client.send_headers(number, list(fields.items()), end_stream=True)
        await stream.send_all(client.data_to_send())
        statuses = []
        while len(statuses) < 100 and (data := await stream.receive_some()):
            answers = [e for e in client.receive_data(data) if isinstance(e, ResponseReceived)]
            statuses += [dict(answer.headers)[b":status"] for answer in answers]
        assert statuses == [b"200"] * 100


def test_a_terminal_guest_joins_a_host_that_serves_the_page(start):
    host = start.small_host(*LOOPBACK, "--browser")
    program.play_out(host, start.small_guest(host.address()))


@pytest.mark.parametrize("again", [["resume"], ["host", *LOOPBACK, "--browser"]], ids=" ".join)
def test_a_match_with_a_page_is_served_again_at_the_same_origin(tmp_path, start, again):
    async def begin():
        async with serving(tmp_path / "host", rules=SMALL) as ada:
            Page(ada, tmp_path / "bob", fleet="random")
            await ada.until(lambda: ada.view.opponent_ready, 20)
            return ada.origin, json.loads(ada.home.web_file.read_text())["certificate"]

    origin, certificate = trio.run(begin)
    keep(Home(tmp_path / "host"), port=int(origin.rpartition(":")[2]) + 1)  # by a later game
    host = start("host", *again)
    assert host.expect("listening")["link"] == f"{origin}/"
    assert ssl.get_server_certificate((HERE, int(origin.rpartition(":")[2]))) == certificate


def test_without_the_option_nothing_is_loaded_or_opened_for_a_page(tmp_path):
    done = program.run(tmp_path, "host", *LOOPBACK, "--json", "--wait", 0.1, PYTHONVERBOSE="1")
    loaded = set(re.findall(r"^import '([\w.]+)'", done.stderr, re.MULTILINE))
    assert "battleship.session.host" in loaded
    assert not loaded & {"battleship.web", "hypercorn", "h2", "h11", "segno"}
    assert "link" not in program.events(done, "listening")[0]
    assert not (tmp_path / "web.json").exists()
