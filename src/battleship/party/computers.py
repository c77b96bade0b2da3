"""The computer at a party: the organiser's own bots, and the opponent in a friendly match."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from random import Random

import trio

from battleship.bots.level import Level
from battleship.contest.entrants import from_stored, names_of
from battleship.match.options import Options
from battleship.net.channel import StreamChannel
from battleship.net.handshake import Peer
from battleship.net.link import Link
from battleship.net.listener import Handshake, Listener
from battleship.net.memory_stream import stream_pair
from battleship.party.carried_match import open_match
from battleship.party.open_tables import computer
from battleship.party.player import PartyPlayer
from battleship.party.table import StandIn, Table
from battleship.player.computer import Computer, Think
from battleship.protocol.crypto import Identity
from battleship.protocol.frames import HAND_BACK
from battleship.rules.ruleset import Role
from battleship.session.activity import run_for
from battleship.session.dialer import Dialer
from battleship.session.driver import Session
from battleship.session.route import HERE, MemoryRoute
from battleship.session.setup import Setup
from battleship.store.home import Home
from battleship.store.party import PartyFolder
from battleship.store.party_format import PartySettings

_MOST_PACED_ROUNDS = 3
"""With more there are too many games to follow, and the bots play as fast as they can."""


class Computers:
    """Each is a peer like any other, with its own key and journals, on a stream in memory."""

    def __init__(
        self,
        home: Home,
        rng: Random,
        *,
        pause: float = 0,
        think: Think,
        bots_think: Think,
        on_fault: Callable[[str, str], None] = lambda name, fault: None,
    ) -> None:
        """`pause` is a pace that people can follow. `think` is for the friendly matches."""
        self._home, self._rng, self._pause, self._think = home, rng, pause, think
        self._bots_think, self._on_fault = bots_think, on_fault
        self._bots: dict[tuple[int, str], trio.CancelScope] = {}
        self._links: dict[bytes, Link] = {}

    def key(self, level: Level) -> bytes:
        """It is the same computer as in `solo`. Raises `OSError` or `StoreError`."""
        return Identity(self._home.of_computer(level).identity()).key

    def seat_bots(
        self,
        nursery: trio.Nursery,
        folder: PartyFolder,
        settings: PartySettings,
        admit: Handshake,
        organisers_key: bytes,
    ) -> None:
        """Bring the bots that these settings have, and send any others away."""
        wanted = list(enumerate(settings.bots))
        for bot in self._bots.keys() - set(wanted):
            self._bots.pop(bot).cancel()
        route = MemoryRoute(Listener(admit), organisers_key, nursery)
        pause = self._pause * (settings.rounds <= _MOST_PACED_ROUNDS)

        entrants = list(map(from_stored, settings.bots))
        names = names_of(entrants)

        async def play(number: int, scope: trio.CancelScope) -> None:
            home, options = folder.home_of_bot(number), _options(names[number])
            how = pause, self._bots_think, partial(self._on_fault, names[number])
            bot = Computer(entrants[number], self._rng, home, "match", *how)
            setup = Setup.load(Role.GUEST, options, home, self._rng, bot.show)
            with scope:
                await run_for(bot, PartyPlayer(setup, Dialer(setup, route)))

        for bot in wanted:
            if bot not in self._bots:
                self._bots[bot] = trio.CancelScope()
                nursery.start_soon(play, bot[0], self._bots[bot])

    async def play_friendly(self, table: Table, on_change: Callable[[Table], None]) -> None:
        """Until the player has left that match."""
        assert table.level
        home, level = self._home.of_computer(table.level), Level(table.level)
        options = replace(
            _options(computer(level).name),
            accept_rules=True,
            party=True,
            agreed=True,
            friendly=True,
        )
        bot = Computer(level, self._rng, home, None, self._pause, self._think)
        setup = Setup.load(Role.GUEST, options, home, self._rng, bot.show)
        try:
            await run_for(bot, Session(setup, partial(self._connect, table, on_change)))
        finally:
            self._links.pop(table.id, None)

    def wake(self, table: Table) -> None:
        if link := self._links.get(table.id):
            link.leave() if table.over else link.wake()

    async def _connect(
        self, table: Table, on_change: Callable[[Table], None], session: Session
    ) -> None:
        heading = table.record.heading
        stored = open_match(session, heading.pairing, heading.host)
        # Any other pairing than the match's own makes its links hand back what was lost.
        opponent = Peer(heading.host, replace(heading.pairing, host_nonce=bytes(32)), (HAND_BACK,))
        while not table.over:
            ours, theirs = (StreamChannel(end, b"", b"", HERE) for end in stream_pair())
            stand_in = StandIn(table, Role.GUEST)
            link = Link(theirs, stand_in, lambda _: on_change(table), hand_back=True)
            self._links[table.id] = link
            async with aclosing(theirs), trio.open_nursery() as nursery, aclosing(ours):
                nursery.start_soon(link.run)
                await session.seat(stored, ours, opponent)()
        session.stop(patience=0)


def _options(name: str) -> Options:
    return Options(name, bot=True, stays=True)
