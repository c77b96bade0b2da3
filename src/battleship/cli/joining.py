"""`join` and `watch`: reach the host, and then run a match, a party's player or a watcher."""

from collections.abc import Awaitable, Callable
from functools import partial

import trio

from battleship.net.address import Address, NetError
from battleship.net.discovery import Advert
from battleship.net.handshake import GreetedHost
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command
from battleship.player.events import ExitStatus
from battleship.protocol.errors import innermost
from battleship.session.activity import Activity, Ending, refusal
from battleship.session.dialer import Dialer, giving_up
from battleship.session.driver import Session
from battleship.session.guest import join
from battleship.session.nearby import NONE_FOUND, Nearby
from battleship.session.questions import Questions
from battleship.session.route import LanRoute, Route
from battleship.session.setup import Setup


class Joining:
    """Dials until a host answers, and then becomes whichever activity fits what it offers."""

    def __init__(
        self, setup: Setup, find: Callable[[Questions], Awaitable[Route]], *, to_watch: bool
    ) -> None:
        self.chosen: Activity | None = None
        self._setup, self._find, self._to_watch = setup, find, to_watch
        self._questions = Questions(setup.show)
        self._reaching = trio.CancelScope()

    async def run(self) -> Ending:
        error = ""
        try:
            with self._reaching:
                self.chosen = self._choose(*await self._reach())
        except* NetError as group:
            self._setup.show(ev.Failed(error := str(innermost(group))))
        return await self.chosen.run() if self.chosen else Ending(ExitStatus.COULD_NOT, error=error)

    def do(self, command: Command, typed: str = "") -> None:
        if self._questions.asked and isinstance(command, cmd.Choose | cmd.GiveCode):
            self._questions.take(command)
        elif self.chosen:
            self.chosen.do(command, typed)
        elif isinstance(command, cmd.Rename):
            self._setup.rename(command.name)
        else:
            raise refusal(command, "There is no opponent yet.")

    def stop(self, patience: float) -> None:
        self._reaching.cancel()
        if self.chosen:
            self.chosen.stop(patience)

    async def _reach(self) -> tuple[Dialer, GreetedHost]:
        setup, dialer = self._setup, None
        async with giving_up(setup.options.wait, lambda: dialer.why if dialer else NONE_FOUND):
            dialer = Dialer(setup, await self._find(self._questions), self._questions)
            return dialer, await dialer.reach()

    def _choose(self, dialer: Dialer, host: GreetedHost) -> Activity:
        if self._to_watch:
            from battleship.watch.client import Watcher

            return Watcher(self._setup, dialer)
        if host.has_seat:
            return Session(self._setup, partial(join, dialer))
        from battleship.party.player import PartyPlayer

        return PartyPlayer(self._setup, dialer)


def joining(setup: Setup, address: Address | None, *, to_watch: bool = False) -> Joining:
    """With no address, the game is one of those nearby."""

    def wanted(advert: Advert) -> bool:
        return advert.watchable if to_watch else advert.open

    def resumes(advert: Advert) -> bool:
        return not to_watch and bool(setup.store.unfinished_with(advert.key))

    async def find(questions: Questions) -> Route:
        nearby = Nearby(setup, questions, wanted, resumes)
        given = [address] if address else (await nearby.choose()).addresses
        setup.show(ev.Dialing(given[0].short))
        return LanRoute(given)

    return Joining(setup, find, to_watch=to_watch)


def rejoining(setup: Setup, address: Address | None) -> Session:
    """For a guest who resumes a match. With no address, its host is looked for by its key."""

    async def dial(session: Session) -> None:
        if address:
            setup.show(ev.Dialing(address.short))
        await join(Dialer(setup, LanRoute([address] if address else [])), session)

    return Session(setup, dial)
