"""A real match against the computer, which joins as a guest over a stream in memory."""

from collections.abc import Callable
from random import Random

import trio

from battleship.bots.level import Level
from battleship.match.options import Options
from battleship.net.address import Address
from battleship.net.channel import Channel, StreamChannel
from battleship.net.listener import Listener
from battleship.net.memory import stream_pair
from battleship.player import events as ev
from battleship.player.computer import Computer
from battleship.player.events import Event
from battleship.player.interface import Do
from battleship.rules.ruleset import Role
from battleship.session.driver import Session
from battleship.session.guest import Guest
from battleship.session.host import Host
from battleship.session.states import Closing, Finished

_HERE = Address("", 0)


class MemoryRoute:
    """The way to a host in this same process. It needs no TLS, since no one else can reach it."""

    def __init__(self, listener: Listener, host_key: bytes, nursery: trio.Nursery) -> None:
        self._listener, self._key, self._nursery = listener, host_key, nursery

    def describe(self) -> str:
        return "this process"

    async def connect(self) -> Channel:
        ours, theirs = (StreamChannel(end, self._key, b"", _HERE) for end in stream_pair())
        self._nursery.start_soon(self._listener.accept, theirs)
        return ours


class _Reported:
    """The computer, with its troubles passed on to the person: nobody else could mend them."""

    def __init__(self, computer: Computer, report: Callable[[str], None]) -> None:
        self._computer, self._report = computer, report

    def show(self, event: Event) -> None:
        self._computer.show(event)
        if isinstance(event, ev.Failed | ev.Rejected):
            self._report(event.message)

    async def play(self, do: Do) -> None:
        await self._computer.play(do)


async def play_computer(session: Session, level: Level, rng: Random, pause: float) -> None:
    home = session.store.home.of_computer(level)
    afresh = session.options.afresh
    options = Options(f"Computer ({level})", bot=True, accept_rules=True, afresh=afresh)
    reported: set[tuple[str, int]] = set()

    def report(message: str) -> None:
        """Once for each move that it is stuck on. What ends its session is told below."""
        stuck = message, len(opponent.stored.logs[Role.GUEST]) if opponent.stored else 0
        if stuck not in reported and not isinstance(opponent.state, Closing | Finished):
            reported.add(stuck)
            session.show(ev.Failed(f"The computer cannot move. {message}"))

    computer = _Reported(Computer(level, rng, home, None, pause), report)
    opponent = Session(Role.GUEST, options, home, computer, rng)
    async with trio.open_nursery() as nursery:
        route = MemoryRoute(Listener(Host(session, _HERE).seat), session.me.identity.key, nursery)
        await opponent.run(lambda opponent: Guest(opponent, route).run())
        session.fail(
            opponent.error or "The computer has left the match.\nAdd --new to start afresh."
        )
