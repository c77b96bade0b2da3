"""A real match against the computer, which joins as a guest over a stream in memory."""

from random import Random

import trio

from battleship.bots.level import Level
from battleship.match.options import Options
from battleship.net.address import Address
from battleship.net.channel import Channel
from battleship.net.listener import Door
from battleship.net.memory import stream_pair
from battleship.player.computer import Computer
from battleship.rules.ruleset import Role
from battleship.session.driver import Session
from battleship.session.guest import Guest
from battleship.session.host import Usher

_HERE = Address("", 0)


class Indoors:
    """The way to a host in this same process. It needs no TLS, since no one else can reach it."""

    def __init__(self, door: Door, host_key: bytes, nursery: trio.Nursery) -> None:
        self._door, self._key, self._nursery = door, host_key, nursery

    def describe(self) -> str:
        return "this process"

    async def connect(self) -> Channel:
        ours, theirs = (Channel(end, self._key, b"", _HERE) for end in stream_pair())
        self._nursery.start_soon(self._door.enter, theirs)
        return ours


async def play_computer(session: Session, level: Level, rng: Random, pause: float) -> None:
    home = session.shelf.home.of_computer(level)
    options = Options(f"Computer ({level})", bot=True, accept_rules=True)
    opponent = Session(Role.GUEST, options, home, Computer(level, rng, home, None, pause), rng)
    async with trio.open_nursery() as nursery:
        route = Indoors(Door(Usher(session, _HERE).seat), session.me.identity.key, nursery)
        await opponent.run(lambda opponent: Guest(opponent, route).run())
        session.fail(
            opponent.last_error or "The computer has left the match.\nAdd --new to start afresh."
        )
