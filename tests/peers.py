"""Real sessions on memory streams, for tests under a mock clock."""

from functools import cached_property, partial
from random import Random

import trio

from battleship.cli.joining import Joining
from battleship.coach_server.server import CoachServer
from battleship.match.options import Options
from battleship.net.address import Address
from battleship.net.channel import StreamChannel
from battleship.net.link import always_room
from battleship.net.listener import Listener
from battleship.net.memory_stream import stream_pair
from battleship.player import events as ev
from battleship.player.view import View
from battleship.protocol.coach_frames import COACH
from battleship.protocol.party_frames import WATCH
from battleship.rules.ruleset import Role
from battleship.session.activity import commands_to, run_for
from battleship.session.driver import Session
from battleship.session.host import Host
from battleship.session.setup import Setup
from battleship.store.home import Home
from battleship.ui.grammar import parse
from battleship.watch.server import WatchServer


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

    async def listen(self, session, extras=None):
        host = Host(session, Address("", 1), extras=extras or {})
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

    async def find(self, questions):
        return self

    async def search(self, key):
        pass

    async def connect(self, on_failure=None, *, source="10.0.0.2"):
        while not (cable := self.plug_in(source)):  # noqa: ASYNC110, since a real guest polls too
            await trio.sleep(0.5)
        return StreamChannel(cable, self._host[1], b"", Address("10.0.0.1", 1))

    def plug_in(self, source, kind=StreamChannel):
        """The guest's end of a new connection, if a host can be reached."""
        if not (self.up and self._host):
            return None
        listener, key, nursery = self._host
        ours, theirs = (Cable(self, stream) for stream in stream_pair())
        ours.other, theirs.other = theirs, ours
        self.cables += [ours, theirs]
        nursery.start_soon(listener.accept, kind(theirs, key, b"", Address(source, 2)))
        return ours


async def think(work):
    return work()


class Peer:
    """One process, and a player whom the test speaks for."""

    def __init__(
        self, network, role, folder, seed=None, wait_for_room=always_room, watch=False, **options
    ):
        self.network, self.role, self.home = network, role, Home(folder)
        self.events, self.view, self.status = [], View(), None
        self.scope = trio.CancelScope()
        self._changed = trio.Event()
        name = {Role.HOST: "Ada", Role.GUEST: "Bob"}[role]
        options = Options(**{"name": name} | options)
        self.setup = Setup.load(role, options, self.home, Random(seed), self.show, wait_for_room)
        self.watches = watch

    @property
    def session(self):
        """Or whatever else a guest has turned out to run. None until then."""
        return self.activity.chosen if isinstance(self.activity, Joining) else self.activity

    @cached_property
    def activity(self):
        if self.role is Role.GUEST:
            return Joining(self.setup, self.network.find, to_watch=self.watches)
        watchers = WatchServer() if self.setup.options.watchers else None
        extras = {COACH: CoachServer(self.home, self._live, think).admit}
        extras |= {WATCH: watchers.admit} if watchers else {}
        listen = partial(self.network.listen, extras=extras)
        return Session(self.setup, listen, invite=lambda: None, observer=watchers)

    def _live(self, match):
        stored = self.session.stored
        return stored.journal.saved.record if stored and stored.id == match else None

    async def run(self, activity=None):
        self.activity = activity or self.activity
        with self.scope:
            if not self.watches:
                self.setup.store.report_lost()
            self.status = (await run_for(self, self.activity)).status
        self._changed.set()

    def do(self, command, typed=""):
        commands_to(self.activity, self)(command, typed)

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
            self.do(parse(line, self.view), line)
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
