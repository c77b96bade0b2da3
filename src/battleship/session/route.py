"""Where the host is: at an address, among the games on the LAN, or wherever its key has gone."""

import trio

from battleship.net import discovery
from battleship.net.address import Address, NetError, is_loopback
from battleship.net.channel import Channel
from battleship.net.dial import dial, no_answer
from battleship.net.discovery import Advert
from battleship.net.tls import secure_as_guest
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Rejection, Why
from battleship.protocol import limits
from battleship.session.driver import Session
from battleship.session.guest import Guest, is_first_join

_FAIR_SEARCH_SECONDS = 4
_STRAGGLER_SECONDS = 1.2
_NONE_FOUND = (
    "No game was found. The host may not be waiting yet, or be on another network; guest Wi-Fi, "
    "VPNs and firewalls often hide games.\n"
    "Join by address instead, with the line on the host's screen: battleship join 192.168.1.5"
)


async def join(session: Session, address: Address | None) -> None:
    addresses = [address] if address else (await _choose(session)).addresses
    session.show(ev.Dialing(addresses[0].short))
    route = _Lan(session, addresses)
    async with trio.open_nursery() as route.nursery:
        await Guest(session, route).run()


class _Lan:
    nursery: trio.Nursery

    def __init__(self, session: Session, addresses: list[Address]) -> None:
        self._session, self._given = session, addresses
        self._advertised: list[Address] = []
        self._latest = addresses[0]
        self._on_this_machine = is_loopback(addresses[0].host)
        self._search: trio.CancelScope | None = None
        session.why_alone = str(no_answer(self._latest))
        session.on_link_change = self._search_while_down

    def describe(self) -> str:
        return str(self._latest)

    async def connect(self) -> Channel:
        session = self._session
        self._search_while_down()
        failed: dict[Address, NetError] = {}

        def addresses() -> list[Address]:
            known = list(dict.fromkeys([*self._advertised, *self._given]))
            # The last to answer goes last, or a stranger there would win every race.
            return [a for a in known if a != self._latest] + [self._latest] * (
                self._latest in known
            )

        def on_failure(address: Address, error: NetError) -> None:
            failed[address] = error
            session.why_alone = str(failed.get(self._given[0], error))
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
        raise NetError(session.why_alone)

    def _search_while_down(self) -> None:
        """A host that has changed its address still advertises the same key."""
        session = self._session
        if session.up and self._search:
            self._search.cancel()
            self._search = None
        elif session.ledger and not (session.up or self._search or self._on_this_machine):
            self._search = trio.CancelScope()
            self.nursery.start_soon(self._browse, self._search, session.ledger.opponent_key)

    async def _browse(self, scope: trio.CancelScope, key: bytes) -> None:
        def note(games: list[Advert]) -> None:
            if found := [a for game in games if game.key == key for a in game.addresses]:
                self._advertised = found

        with scope:
            await discovery.browse(note)


async def _choose(session: Session) -> Advert:
    """On a terminal the player picks from a live list. Otherwise there must be only one game."""
    options = session.options
    games: list[Advert] = []
    chosen: list[Advert] = []
    searched = False
    any_found = trio.Event()

    def resumes(game: Advert) -> bool:
        return bool(session.shelf.unfinished_with(game.key))

    def show() -> None:
        listed = (
            ev.NearbyGame(g.name, g.rules, g.addresses[0].short, g.private, resumes(g))
            for g in games
        )
        session.show(ev.GamesFound(tuple(listed), _NONE_FOUND if searched and not games else ""))

    def note(adverts: list[Advert]) -> None:
        games[:] = [a for a in adverts if a.open or resumes(a)]
        if games:
            any_found.set()
        if options.can_ask:
            show()

    def take(answer: cmd.Choose | cmd.GiveCode) -> None:
        if not isinstance(answer, cmd.Choose) or not 0 <= answer.index < len(games):
            raise Rejection(Why.UNCLEAR, "That is not the number of a game in the list.")
        chosen.append(games[answer.index])
        session.on_answer = None
        nursery.cancel_scope.cancel()

    session.why_alone = _NONE_FOUND
    async with trio.open_nursery() as nursery:
        nursery.start_soon(discovery.browse, note)
        if options.can_ask:
            session.on_answer = take
            show()
            await trio.sleep(_FAIR_SEARCH_SECONDS)
            searched = True
            if not games:
                show()
        else:
            with trio.move_on_after(_FAIR_SEARCH_SECONDS if options.wait is None else float("inf")):
                await any_found.wait()
            await trio.sleep(_STRAGGLER_SECONDS if games else 0)
            nursery.cancel_scope.cancel()
    if chosen or len(games) == 1:
        return (chosen or games)[0]
    if not games:
        raise NetError(_NONE_FOUND)
    show()
    raise NetError(f"{len(games)} games were found.\nJoin one of them by its address.")
