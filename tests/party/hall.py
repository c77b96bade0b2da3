"""A real organiser and real players on memory streams, for tests under a mock clock."""

from dataclasses import replace
from random import Random

import trio

from battleship.net.handshake import Me
from battleship.net.listener import Listener
from battleship.party.computers import Computers
from battleship.party.organiser import Organiser
from battleship.party.party import Party
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import Side
from battleship.player.view import Phase, View
from battleship.protocol.crypto import Identity
from battleship.protocol.record import Person
from battleship.rules.ruleset import Role, Rules
from battleship.session.activity import commands_to, run_for
from battleship.store.home import Home
from battleship.store.party import PartyFolder, PartySettings
from battleship.ui.grammar import parse
from tests.peers import Network, Peer

TINY = Rules(5, (3, 2))


async def at_once(work):
    await trio.sleep(0.1)
    return work()


class Hall(Network):
    """The organiser's machine, the network to it, and whoever looks at its screen."""

    def __init__(self, nursery, folder, code=None, seed=0, attended=False, stays=False, **settings):
        super().__init__()
        self.nursery, self.folder, self.code, self.rng = nursery, folder, code, Random(seed)
        self.attended, self.stays = attended, stays
        self.settings = PartySettings(**{"rules": TINY} | settings)
        self.home, self.events, self.status = Home(folder / "organiser"), [], None
        self.view = View()
        self.view.apply(ev.Listening(1, (), code, (), TINY, party=True))
        self.open()

    def open(self):
        """As the same command does."""
        home, settings = self.home, self.settings
        stored = PartyFolder.reopen(home, settings, stays=self.stays) or PartyFolder.create(
            home, settings, "day"
        )
        me = Me(Identity(home.identity()), Person("Olga", bot=False), self.rng)
        party = Party(stored, self.rng, trio.current_time, attended=self.attended, stays=self.stays)
        self.organiser = Organiser(
            *(party, home, me, self.code, self.show, [self._listen]),
            computers=Computers(home, self.rng, think=at_once, bots_think=at_once),
            invite=lambda: None,
            boards=True,
        )
        self._scope, self.up = trio.CancelScope(), True
        self.nursery.start_soon(self._run, self.organiser, self._scope)

    async def crash(self):
        self.partition()
        self._scope.cancel()
        await trio.sleep(1)

    async def _listen(self, organiser):
        async with trio.open_nursery() as nursery:
            self._host = Listener(organiser.admit), organiser.me.identity.key, nursery
            try:
                await trio.sleep_forever()
            finally:
                self._host = None

    async def _run(self, organiser, scope):
        with scope:
            self.status = (await run_for(self, organiser)).status

    def show(self, event):
        self.events.append(event)
        self.view.apply(event)

    async def play(self, do):
        pass

    def type(self, line):
        commands_to(self.organiser, self)(parse(line, self.view), line)

    def join(self, name, kind=None, machine=None, **options):
        folder, seed = self.folder / (machine or name), self.rng.random()
        peer = (kind or Keen)(self, Role.GUEST, folder, seed, name=name, **options)
        self.nursery.start_soon(peer.run)
        return peer

    def watch(self, **options):
        return self.join("watcher", Peer, watch=True, **options)

    @property
    def results(self):
        return [event for event in self.events if isinstance(event, ev.Ruling)]

    @property
    def table(self):
        return {player.name: player for player in self.view.standings.players}

    async def until(self, holds, seconds=600):
        with trio.fail_after(seconds):
            while not holds():  # noqa: ASYNC110
                await trio.sleep(0.1)

    async def end(self, seconds=600):
        await self.until(lambda: self.status is not None, seconds)


class Keen(Peer):
    """Calls at random, and is always ready for another game."""

    thinks = 0.1
    cheats = False

    async def play(self, do):
        view, rng = self.view, self.setup.me.rng
        while not view.ended:
            await self.until(lambda: view.needs_you or view.ended)
            await trio.sleep(self.thinks)
            if view.phase is Phase.PLACING:
                do(cmd.Deal())
                do(cmd.FixFleet())
                if self.cheats and view.phase is not Phase.PLACING:
                    secrets = self.session.state.match.session.stored.journal.saved.secrets
                    secrets[1] = replace(secrets[1], salt=bytes(32))
            elif view.phase is Phase.YOUR_TURN:
                do(cmd.Fire(tuple(rng.sample(view.grids[Side.YOU].untried(), view.to_call))))
            elif view.phase is Phase.OVER and view.needs_you:
                do(cmd.BeReady())
