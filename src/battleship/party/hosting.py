"""What brings players to an organiser: its ports and its advert, and its own bots."""

import contextlib
from functools import partial
from random import Random

import trio

from battleship.bots.level import Level
from battleship.match.options import Options
from battleship.net.listener import Listener
from battleship.party.organiser import Organiser
from battleship.party.player import PartyPlayer
from battleship.player.computer import Computer
from battleship.rules.ruleset import Role
from battleship.session.activity import run_for
from battleship.session.dialer import Dialer
from battleship.session.entrance import ADDRESS_CHECK_SECONDS, Entrance
from battleship.session.route import MemoryRoute
from battleship.session.setup import Setup
from battleship.store.home import Home
from battleship.store.party import Reached


async def let_in(organiser: Organiser, entrance: Entrance, home: Home) -> None:
    party, guard, noted = organiser.party, organiser.guard, organiser.party.folder.reached

    async def pause() -> None:
        """So that the same command brings back the same ports and code."""
        nonlocal noted
        web, code = entrance.web.number if entrance.web else 0, guard.code if guard else ""
        if (reached := Reached(entrance.port.number, web, code)) != noted:
            with contextlib.suppress(OSError):  # it is tried again, and the party reports its own
                party.folder.note(reached)
                noted = reached
        await trio.sleep(ADDRESS_CHECK_SECONDS)

    await entrance.keep_open(
        *(organiser.me, home, guard, organiser.admit),
        is_open=lambda: True,
        pause=pause,
    )


async def seat_bots(organiser: Organiser, rng: Random, pause: float) -> None:
    """Each is a player like any other, with its own key and journals, on a stream in memory."""
    folder, key = organiser.party.folder, organiser.me.identity.key
    listener = Listener(partial(organiser.admit, trusted=True))
    async with trio.open_nursery() as nursery:
        route = MemoryRoute(listener, key, nursery)
        for number, name in enumerate(folder.settings.bots):
            level, home = Level(name), folder.home_of_bot(number)
            options = Options(f"Computer ({level})", bot=True)
            computer = Computer(level, rng, home, "match", pause)
            setup = Setup.load(Role.GUEST, options, home, rng, computer.show)
            nursery.start_soon(run_for, computer, PartyPlayer(setup, Dialer(setup, route)))
