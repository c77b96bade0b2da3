"""Where the host is: at an address, among the games on the LAN, or wherever its key has gone."""

import trio

from battleship.net import discovery
from battleship.net.address import Address, NetError, is_loopback
from battleship.net.channel import Channel
from battleship.net.dial import dial, no_answer
from battleship.net.discovery import Advert
from battleship.net.tls import secure_as_guest
from battleship.player import events as ev
from battleship.protocol import limits
from battleship.session import inputs as on
from battleship.session.driver import Session
from battleship.session.guest import Guest, is_first_join
from battleship.session.states import Asking, Reconnecting, Searching, Syncing, why_alone

_FAIR_SEARCH_SECONDS = 4
_STRAGGLER_SECONDS = 1.2
_NONE_FOUND = (
    "No game was found. The host may not be waiting yet, or be on another network; guest Wi-Fi, "
    "VPNs and firewalls often hide games.\n"
    "Join by address instead, with the line on the host's screen: battleship join 192.168.1.5"
)


async def join(session: Session, address: Address | None) -> None:
    """With no address, a new guest picks a game nearby, and one in a match looks for its key."""
    given = [address] if address else [] if session.stored else (await _choose(session)).addresses
    if given:
        session.show(ev.Dialing(given[0].short))
        session.handle(on.Delayed(str(no_answer(given[0]))))
    route = LanRoute(session, given)
    async with trio.open_nursery() as nursery:
        if not (given and is_loopback(given[0].host)):
            nursery.start_soon(route.search_while_down)
        await Guest(session, route).run()


class LanRoute:
    """The way to a host by TCP and TLS: at the addresses given, or wherever it now advertises."""

    def __init__(self, session: Session, given: list[Address]) -> None:
        self._session, self._given = session, given
        self._advertised: list[Address] = []
        self._latest = given[0] if given else Address("")

    def describe(self) -> str:
        return str(self._latest)

    async def connect(self) -> Channel:
        session = self._session
        failed: dict[Address, NetError] = {}

        def addresses() -> list[Address]:
            known = list(dict.fromkeys([*self._advertised, *self._given]))
            # The last to answer goes last, or a stranger there would win every race.
            return [a for a in known if a != self._latest] + [self._latest] * (
                self._latest in known
            )

        def on_failure(address: Address, error: NetError) -> None:
            failed[address] = error
            session.handle(
                on.Delayed(str(failed.get(self._given[0], error) if self._given else error))
            )
            if is_first_join(session) and len(failed) == len(self._given):
                scope.cancel()

        with trio.CancelScope() as scope:
            stream, self._latest = await dial(addresses, on_failure)
            try:
                with trio.fail_after(limits.HANDSHAKE_SECONDS):
                    return await secure_as_guest(stream, self._latest)
            except BaseException:
                stream.socket.close()
                raise
        raise NetError(why_alone(session.state))

    async def search_while_down(self) -> None:
        """A host that has changed its address still advertises the same key."""
        session = self._session

        def note(games: list[Advert]) -> None:
            key = session.stored.opponent_key if session.stored else session.host_key
            if found := [a for game in games if game.key == key for a in game.addresses]:
                self._advertised = found

        def is_down() -> bool:
            return isinstance(session.state, Searching if session.attendance else Reconnecting)

        while True:
            while not is_down():
                await session.change()
            async with trio.open_nursery() as nursery:
                nursery.start_soon(discovery.browse, note)
                while is_down() or isinstance(session.state, Syncing):
                    await session.change()
                nursery.cancel_scope.cancel()


class _Nearby:
    """The games on the LAN that this guest could join."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.adverts: list[Advert] = []
        self.by_listing: dict[ev.NearbyGame, Advert] = {}
        """Every game that has been listed, even if it has gone since."""
        self.any_found = trio.Event()
        self.searched = False

    def note(self, adverts: list[Advert]) -> None:
        if self._session.options.watch:
            self.adverts = [advert for advert in adverts if advert.watchable]
        else:
            self.adverts = [advert for advert in adverts if advert.open or self._resumes(advert)]
        if self.adverts:
            self.any_found.set()
        if isinstance(self._session.state, Asking):
            self.ask()

    def ask(self) -> None:
        self._session.handle(on.Asked(self.listed()))

    def listed(self) -> ev.GamesFound:
        games = {
            ev.NearbyGame(a.name, a.rules, a.addresses[0].short, a.private, self._resumes(a)): a
            for a in self.adverts
        }
        self.by_listing |= games
        return ev.GamesFound(tuple(games), _NONE_FOUND if self.searched and not games else "")

    def _resumes(self, advert: Advert) -> bool:
        session = self._session
        return not session.options.watch and bool(session.store.unfinished_with(advert.key))


async def _choose(session: Session) -> Advert:
    """On a terminal the player picks from a live list. Otherwise there must be only one game."""
    nearby = _Nearby(session)
    session.handle(on.Delayed(_NONE_FOUND))
    async with trio.open_nursery() as nursery:
        nursery.start_soon(discovery.browse, nearby.note)
        pick = _ask_player if session.options.can_ask else _wait_for_one
        games = await pick(session, nearby)
        nursery.cancel_scope.cancel()
    if not games:
        raise NetError(_NONE_FOUND)
    if len(games) > 1:
        session.show(nearby.listed())
        raise NetError(f"{len(games)} games were found.\nJoin one of them by its address.")
    return games[0]


async def _ask_player(session: Session, nearby: _Nearby) -> list[Advert]:
    nearby.ask()
    answer = None
    with trio.move_on_after(_FAIR_SEARCH_SECONDS):
        answer = await session.answer()
    if answer is None:
        nearby.searched = True
        if not nearby.adverts and isinstance(session.state, Asking):
            nearby.ask()
        answer = await session.answer()
    assert isinstance(answer, ev.NearbyGame)
    return [nearby.by_listing[answer]]


async def _wait_for_one(session: Session, nearby: _Nearby) -> list[Advert]:
    with trio.move_on_after(_FAIR_SEARCH_SECONDS if session.options.wait is None else float("inf")):
        await nearby.any_found.wait()
    await trio.sleep(_STRAGGLER_SECONDS if nearby.adverts else 0)
    return nearby.adverts
