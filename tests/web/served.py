"""A real host that serves the page on loopback, and a guest in Python that speaks as a page."""

import base64
import ssl
from contextlib import asynccontextmanager
from functools import cached_property
from random import Random

import httpx
import trio

from battleship.cli.hosting import hosting
from battleship.net.address import Address
from battleship.net.channel import Closed, StreamChannel
from battleship.net.handshake import Me
from battleship.net.handshake import Peer as Opponent
from battleship.net.port import open_port
from battleship.player import events as ev
from battleship.protocol.crypto import Identity, PublicKey, Tag
from battleship.protocol.frames import KEY_PROOF, Admit, Auth, Hello, SeatRequest, Welcome
from battleship.protocol.log import Pairing
from battleship.protocol.record import Person
from battleship.rules.ruleset import Role
from battleship.session.driver import Session
from battleship.session.listening import listening
from battleship.web.origin import open_web_port
from tests.peers import Peer

HERE = "127.0.0.1"
STRANGER = Me(Identity(bytes(range(32))), Person("Eve", False), Random(0))


def trusting():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class Server(Peer):
    """A host on real ports."""

    def __init__(self, folder, browser=True, **options):
        super().__init__(None, Role.HOST, folder, **options)
        self.port = open_port(HERE, 0)
        self.web = open_web_port(self.home, HERE, 0) if browser else None

    @cached_property
    def activity(self):
        options = self.setup.options
        shown = listening(self.port, options.code, options.rules, self.web)
        self.show(shown)
        return hosting(self.setup, self.port, self.web, shown)

    @property
    def origin(self):
        return self.last(ev.Listening).links[0].partition("/#")[0].rstrip("/")

    def client(self, http2=True, scheme="https"):
        origin = self.origin.replace("https", scheme)
        return httpx.AsyncClient(
            base_url=origin,
            headers={"origin": origin},
            verify=trusting(),
            http2=http2,
            trust_env=False,
            timeout=20,
        )

    async def dial(self):
        """A bare TCP connection to the web port."""
        number = int(self.origin.rpartition(":")[2])
        return await trio.open_tcp_stream(HERE, number)


@asynccontextmanager
async def serving(folder, **options):
    server = Server(folder, **options)
    async with trio.open_nursery() as server.nursery:
        server.nursery.start_soon(server.run)
        await server.until(lambda: server.all(ev.Listening))
        yield server
        server.nursery.cancel_scope.cancel()


class Requests(trio.abc.Stream):
    """A link's requests, as SPEC.md gives them."""

    def __init__(self, client, path, response):
        self.client, self.path, self.posts = client, path, 0
        self._response, self._lines = response, response.aiter_lines()

    async def post(self, body, number=None):
        if number is None:
            number, self.posts = self.posts, self.posts + 1
        return (await self.client.post(f"{self.path}/{number}", content=body)).status_code

    async def send_all(self, data):
        try:
            if await self.post(data) != 204:
                raise Closed
        except httpx.TransportError as error:
            raise Closed from error

    async def wait_send_all_might_not_block(self):
        await trio.lowlevel.checkpoint()

    async def receive_some(self, max_bytes=None):
        try:
            async for line in self._lines:
                if line.startswith("data: "):
                    return base64.b64decode(line.removeprefix("data: "), validate=True)
        except httpx.TransportError:
            pass
        return b""

    async def aclose(self):
        await self._response.aclose()


async def open_link(client):
    """The channel, and the requests beneath it."""
    opened = await client.post("/links")
    assert opened.status_code == 201
    path = f"/links/{opened.text}"
    response = await client.send(client.build_request("GET", path), stream=True)
    assert (response.status_code, response.headers["content-type"]) == (200, "text/event-stream")
    requests = Requests(client, path, response)
    return StreamChannel(requests, b"", b"", Address(HERE)), requests


async def say_hello(channel, me):
    ours = me.hello(None, KEY_PROOF)
    await channel.send(ours)
    theirs = await channel.expect(Hello)
    return Opponent.of(theirs, Pairing(theirs.key, ours.key, theirs.nonce, ours.nonce))


async def shake_hands(channel, me, code=None, matches=()):
    """Raises `Refused`."""
    opponent = await say_hello(channel, me)
    pairing = opponent.pairing
    await channel.send(Auth(me.identity.sign(Tag.KEYPROOF_GUEST, pairing.id), code=code))
    admit = await channel.expect(Admit)
    assert PublicKey(pairing.host_key).signed(admit.signature, Tag.KEYPROOF_HOST, pairing.id)
    await channel.send(SeatRequest(tuple(matches), playing=False, new=True))
    return opponent, await channel.expect(Welcome)


class Page(Peer):
    """A guest that makes one link over HTTPS, and plays on it with a real session."""

    def __init__(self, server, folder, http2=False, **options):
        super().__init__(None, Role.GUEST, folder, accept_rules=True, **options)
        self._server, self._http2 = server, http2
        server.nursery.start_soon(self.run)

    @cached_property
    def activity(self):
        return Session(self.setup, self._join)

    async def _join(self, session):
        async with self._server.client(self._http2) as client:
            channel, self.requests = await open_link(client)
            held = [mark.match for mark in self.home.bookmarks()]
            host, welcome = await shake_hands(channel, session.me, session.options.code, held)
            store, key = session.store, host.pairing.host_key
            stored = store.reopen(welcome.match, key) or store.start(host.pairing, host.person)
            await session.seat(stored, channel, host)()
