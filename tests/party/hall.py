"""A real organiser and real players on memory streams, for tests under a mock clock."""

from contextlib import contextmanager
from dataclasses import replace
from random import Random

import trio

from battleship.coach_server.server import CoachServer
from battleship.net.address import Address, NobodyListening
from battleship.net.channel import StreamChannel
from battleship.net.handshake import Me
from battleship.net.listener import Listener
from battleship.party.computers import Computers
from battleship.party.organiser import Organiser
from battleship.party.party import Party
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import Side
from battleship.player.view import Phase, View
from battleship.protocol.coach_frames import COACH
from battleship.protocol.crypto import Identity
from battleship.protocol.outcome import Stage
from battleship.protocol.record import Person
from battleship.rules.ruleset import Role, Rules
from battleship.session.activity import commands_to, run_for
from battleship.store.home import Home
from battleship.store.party import PartyFolder, kept_parties
from battleship.store.party_format import PartySettings
from battleship.ui.grammar import parse
from tests.party.machines import Socket
from tests.peers import Peer

TINY = Rules(5, (3, 2))


async def at_once(work):
    await trio.sleep(0.1)
    return work()


class Wifi:
    """One machine's connection to the network, and its sockets."""

    def __init__(self):
        self.is_on, self.sockets = True, []

    @contextmanager
    def outage(self):
        self.is_on = False
        try:
            yield
        finally:
            self.is_on = True
            for socket in self.sockets:
                socket.deliver(), socket.other.deliver()

    def die(self, *, fin):
        for socket in self.sockets:
            socket.die(fin=fin)


class Route(Wifi):
    """One program's way to whichever organiser is listening now."""

    def __init__(self, hall, source="10.0.0.2"):
        super().__init__()
        self.hall, self.source = hall, source

    def describe(self):
        return "the host"

    async def find(self, questions):
        return self

    async def search(self, key):
        pass

    @property
    def up(self):
        return self.source == "127.0.0.1" or (self.is_on and self.hall.is_on)

    async def connect(self, on_failure=lambda *_: None):
        await trio.lowlevel.checkpoint()
        while not (self.up and self.hall.listening):
            if self.up:
                on_failure(NobodyListening("Nothing is listening there."), False)
            await trio.sleep(0.5)
        ours = self.plug_in(self.source)
        return StreamChannel(ours, self.hall.listening[1], b"", Address("10.0.0.1", 1))

    def plug_in(self, source, kind=StreamChannel):
        """The guest's end of a new connection, if an organiser can be reached."""
        if not (self.up and self.hall.listening):
            return None
        listener, key, nursery = self.hall.listening
        ours, theirs = Socket.pair(lambda: self.up)
        self.sockets.append(ours), self.hall.sockets.append(theirs)
        nursery.start_soon(listener.accept, kind(theirs, key, b"", Address(source, 2)))
        return ours


class Hall(Wifi):
    """The organiser's machine, and whoever looks at its screen."""

    def __init__(self, nursery, folder, code=None, seed=0, attended=False, stays=False, **settings):
        super().__init__()
        self.nursery, self.folder, self.code, self.rng = nursery, folder, code, Random(seed)
        self.attended, self.stays, self.has_room = attended, stays, True
        self.settings = PartySettings(**{"rules": TINY} | settings)
        self.home, self.events, self.listening = Home(folder / "organiser"), [], None
        self.view = View()
        self.view.apply(ev.Listening(1, (), code, (), TINY, party=True))
        self.open()

    def open(self, *, new=False):
        """As the same command does."""
        home, settings = self.home, self.settings
        kept = list(kept_parties(home))
        terms = {"stays": self.stays, "is_kept": any(log.settings == settings for log in kept)}
        stored = None if new else PartyFolder.reopen(home, settings, **terms)
        stored = stored or PartyFolder.create(home, settings, "day")
        me = Me(Identity(home.identity()), Person("Olga", bot=False), self.rng)
        party = Party(stored, self.rng, trio.current_time, attended=self.attended, stays=self.stays)
        self.organiser = Organiser(
            *(party, home, me, self.code, self.show, [self._listen]),
            computers=Computers(home, self.rng, think=at_once, bots_think=at_once),
            invite=lambda: None,
            boards=True,
            kept=kept,
            extras={COACH: CoachServer(home, party.tables.record_of, at_once).admit},
            has_room=lambda: self.has_room,
        )
        self._scope, self.is_on, self.status = trio.CancelScope(), True, None
        self.nursery.start_soon(self._run, self.organiser, self._scope)

    async def crash(self, *, fin=False):
        """With `fin` it is killed. Without, the whole machine is off until `open`."""
        self.die(fin=fin)
        self.is_on, self.listening = fin, None
        self._scope.cancel()
        await trio.sleep(1)

    def connect(self):
        return Route(self).connect()

    async def _listen(self, organiser):
        async with trio.open_nursery() as nursery:
            self.listening = Listener(organiser.admit), organiser.me.identity.key, nursery
            try:
                await trio.sleep_forever()
            finally:
                self.listening = None

    async def _run(self, organiser, scope):
        self.task = trio.lowlevel.current_task()
        with scope:
            self.status = (await run_for(self, organiser)).status

    def show(self, event):
        self.events.append(event)
        self.view.apply(event)

    async def play(self, do):
        pass

    def do(self, command, typed=""):
        commands_to(self.organiser, self)(command, typed)

    def type(self, line):
        self.do(parse(line, self.view), line)

    def join(self, name, kind=None, machine=None, source="10.0.0.2", **options):
        folder, seed = self.folder / (machine or name), self.rng.random()
        peer = (kind or Keen)(Route(self, source), Role.GUEST, folder, seed, name=name, **options)
        self.nursery.start_soon(_run, peer)
        return peer

    def watch(self, kind=Peer, **options):
        return self.join("watcher", kind, watch=True, **options)

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def results(self):
        return self.all(ev.Ruling)

    @property
    def table(self):
        return {player.name: player for player in self.view.standings.players}

    @property
    def is_over(self):
        return bool(self.view.standings) and self.view.standings.stage is Stage.OVER

    async def until(self, holds, seconds=600):
        with trio.fail_after(seconds):
            while not holds():  # noqa: ASYNC110
                await trio.sleep(0.5)

    async def end(self, seconds=600):
        await self.until(lambda: self.status is not None, seconds)


async def _run(peer):
    peer.task = trio.lowlevel.current_task()
    await peer.run()


def kill(peer, *, fin=True):
    peer.network.die(fin=fin)
    peer.scope.cancel()


class Reader:
    """Whoever reads a program's output, as its `wait_for_room`."""

    def __init__(self):
        self._reading = trio.Event()
        self._reading.set()

    async def __call__(self):
        if not self._reading.is_set():
            await self._reading.wait()

    @contextmanager
    def stopped(self):
        self._reading = trio.Event()
        try:
            yield
        finally:
            self._reading.set()


class Keen(Peer):
    """Calls at random, and is always ready for another game."""

    thinks = 0.1
    cheats = False

    async def play(self, do):
        view = self.view
        while not view.ended:
            await self.until(lambda: view.needs_you or view.ended)
            await trio.sleep(self.thinks)
            if view.phase is Phase.PLACING:
                self.place(do)
                do(cmd.FixFleet())
                if self.cheats and view.phase is not Phase.PLACING:
                    secrets = self.session.state.match.session.stored.journal.saved.secrets
                    secrets[1] = replace(secrets[1], salt=bytes(32))
            elif view.phase is Phase.YOUR_TURN:
                do(cmd.Fire(tuple(self.aim(view.grids[Side.YOU].untried()))))
            elif view.needs_you:
                await self.between_games(do)

    def place(self, do):
        do(cmd.Deal())

    def aim(self, untried):
        return self.setup.me.rng.sample(untried, self.view.to_call)

    async def between_games(self, do):
        do(cmd.BeReady())


async def two_in_a_game(hall, **settings):
    """Ada and Bob do only what the test types. Whoever is to call comes first."""
    party = hall(players=2, **settings)
    both = [party.join(name, Peer, fleet="random") for name in ("Ada", "Bob")]
    await trio.sleep(2)
    return party, *sorted(both, key=lambda peer: peer.view.phase is not Phase.YOUR_TURN)


async def lobby(hall, *names, **settings):
    """A room that stays open, and people in it who do only what the test types."""
    party = hall(stays=True, **settings)
    people = [party.join(name, Peer, fleet="random", stays=True, can_ask=True) for name in names]
    await trio.sleep(2)
    return party, *people


async def say(peer, *lines):
    """Type each line, and give everyone a moment to hear of it."""
    for line in lines:
        peer.type(line)
        await trio.sleep(0.6)


def notices(peer):
    return "\n".join(event.message for event in peer.all(ev.Notice))
