"""Real sessions on memory streams, for tests under a mock clock."""

from random import Random

import trio

from battleship.match.options import Options
from battleship.net.address import Address
from battleship.net.channel import StreamChannel
from battleship.net.listener import Listener
from battleship.net.memory import stream_pair
from battleship.player import events as ev
from battleship.player.view import View
from battleship.rules.ruleset import Role
from battleship.session.driver import Session
from battleship.session.guest import Guest
from battleship.session.host import Host
from battleship.store.home import Home
from battleship.ui.grammar import parse


class Cable(trio.abc.Stream):
    """One end of a connection, which a test can cut."""

    def __init__(self, network, stream):
        self.network, self.stream, self.other = network, stream, None
        self.dead = False

    async def send_all(self, data):
        await self.network.carry(self, data)

    async def wait_send_all_might_not_block(self):
        await self.stream.wait_send_all_might_not_block()

    async def receive_some(self, max_bytes=None):
        return await self.stream.receive_some(max_bytes)

    async def aclose(self):
        # Over a dead path, not even the closing gets through.
        if not self.dead:
            await self.stream.aclose()


class Network:
    """A guest's route to whichever host is listening now."""

    def __init__(self):
        self.up = True
        self.cables = []
        self._host = None

    async def carry(self, cable, data):
        await trio.lowlevel.checkpoint()
        if not cable.dead:
            await cable.stream.send_all(data)

    def partition(self):
        self.up = False
        for cable in self.cables:
            cable.dead = True

    async def listen(self, session):
        host = Host(session, Address("", 1))
        async with trio.open_nursery() as nursery:
            session.store.remind()
            self._host = mine = (Listener(host.seat), session.me.identity.key, nursery)
            try:
                await trio.sleep_forever()
            finally:
                if self._host is mine:
                    self._host = None

    def describe(self):
        return "the host"

    async def connect(self, source="10.0.0.2"):
        while not (self.up and self._host):  # noqa: ASYNC110, since a real guest polls too
            await trio.sleep(0.5)
        listener, key, nursery = self._host
        ours, theirs = (Cable(self, stream) for stream in stream_pair())
        ours.other, theirs.other = theirs, ours
        self.cables += [ours, theirs]
        nursery.start_soon(listener.accept, StreamChannel(theirs, key, b"", Address(source, 2)))
        return StreamChannel(ours, key, b"", Address("10.0.0.1", 1))


class Peer:
    """One process, and a player whom the test speaks for."""

    def __init__(self, network, role, folder, seed=None, congested=lambda: False, **options):
        self.network, self.role, self.home = network, role, Home(folder)
        self.events, self.view, self.status = [], View(), None
        self.scope = trio.CancelScope()
        self._changed = trio.Event()
        name = {Role.HOST: "Ada", Role.GUEST: "Bob"}[role]
        options = Options(**{"name": name} | options)
        self.session = Session(role, options, self.home, self, Random(seed), congested)

    async def run(self):
        async def join(session):
            await Guest(session, self.network).run()

        with self.scope:
            listen = self.network.listen
            self.status = await self.session.run(listen if self.role is Role.HOST else join)
        self._changed.set()

    def show(self, event):
        self.events.append(event)
        self.view.apply(event)
        self._changed.set()

    async def play(self, do):
        await self.until(lambda: self.view.ended)

    def type(self, *lines):
        """Returns the events that the lines caused at once."""
        before = len(self.events)
        for line in lines:
            self.session.do(parse(line, self.view), line)
        return self.events[before:]

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def last(self, kind):
        return self.all(kind)[-1]

    async def until(self, holds, seconds=float("inf")):
        with trio.fail_after(seconds):
            while not holds():
                if self._changed.is_set():
                    self._changed = trio.Event()
                await self._changed.wait()

    async def reach(self, phase, seconds=60):
        await self.until(lambda: self.view.phase is phase, seconds)

    async def exit(self, seconds=60):
        await self.until(lambda: self.status is not None, seconds)
        return self.status

    @property
    def errors(self):
        return "\n".join(event.message for event in self.all(ev.Failed))
