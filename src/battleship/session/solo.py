"""A real match against the computer, which joins as a guest over a stream in memory."""

from collections.abc import Callable
from functools import partial

import trio

from battleship.bots.level import Level
from battleship.contest.entrants import BotFile, folder_name, name_of
from battleship.match.options import Options
from battleship.net.listener import Listener
from battleship.player import events as ev
from battleship.player.computer import Computer
from battleship.player.events import Event
from battleship.rules.ruleset import Role
from battleship.session.activity import run_for
from battleship.session.dialer import Dialer
from battleship.session.driver import Session
from battleship.session.guest import join
from battleship.session.host import Host
from battleship.session.route import HERE, MemoryRoute
from battleship.session.setup import Setup
from battleship.session.states import Closing, Finished


class _Reported:
    """The computer, with its troubles passed on to the person: nobody else could mend them."""

    def __init__(self, computer: Computer, report: Callable[[str], None]) -> None:
        self.play, self._computer, self._report = computer.play, computer, report

    def show(self, event: Event) -> None:
        self._computer.show(event)
        if isinstance(event, ev.Failed | ev.Rejected):
            self._report(event.message)


async def play_computer(
    bot: Level | BotFile,
    pause: float,
    session: Session,
    on_fault: Callable[[str], None] = lambda fault: None,
) -> None:
    home, rng = session.store.home.of_computer(folder_name(bot)), session.me.rng
    afresh = session.options.afresh
    options = Options(name_of(bot), bot=True, accept_rules=True, afresh=afresh)
    reported: set[tuple[str, int]] = set()

    def report(message: str) -> None:
        """Once for each move that it is stuck on. What ends its session is told below."""
        stuck = message, len(opponent.stored.logs[Role.GUEST]) if opponent.stored else 0
        if stuck not in reported and not isinstance(opponent.state, Closing | Finished):
            reported.add(stuck)
            session.show(ev.Failed(f"The computer cannot move. {message}"))

    computer = _Reported(Computer(bot, rng, home, None, pause, report=on_fault), report)
    setup = Setup.load(Role.GUEST, options, home, rng, computer.show)
    async with trio.open_nursery() as nursery:
        route = MemoryRoute(Listener(Host(session, HERE).seat), session.me.identity.key, nursery)
        opponent = Session(setup, partial(join, Dialer(setup, route)))
        ending = await run_for(computer, opponent)
        session.fail(ending.error or "The computer has left the match.\nAdd --new to start afresh.")
