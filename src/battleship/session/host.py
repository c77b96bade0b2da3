"""The host's half of seating: who gets the seat, and in which match."""

import contextlib
from collections.abc import Callable

import trio

from battleship.match.stored import Ledger
from battleship.net.address import Address, is_loopback
from battleship.net.channel import Channel, Refused
from battleship.net.discovery import Advert, Beacon
from battleship.net.handshake import CodeGuard, Visitor, greet_guest
from battleship.net.listener import Door, Stay
from battleship.net.port import Port
from battleship.net.tls import HostTls
from battleship.player.events import Listening
from battleship.protocol import frames
from battleship.protocol.frames import Admit, Cause, Welcome
from battleship.session.driver import Session
from battleship.session.listening import listening
from battleship.session.settlement import Settlement
from battleship.store.files import InUse, StoreError

_ADDRESS_CHECK_SECONDS = 2


def _refusal(cause: Cause) -> Refused:
    return Refused(cause, cause.sentence)


class Usher:
    def __init__(
        self, session: Session, where: Address, on_new_code: Callable[[], None] = lambda: None
    ) -> None:
        self._session, self._where, self._shelf = session, where, session.shelf
        self._settlements: dict[bytes, Settlement] = {}
        code = session.options.code
        self.guard = CodeGuard(code, session.me.rng, on_new_code) if code else None

    async def seat(self, channel: Channel) -> Stay:
        session = self._session
        visitor = await greet_guest(channel, session.me, self.guard)
        key = visitor.pairing.guest_key
        if stale := self._settlements.pop(key, None):
            await stale.interrupt()
        await channel.send(Admit(self._matches(key), visitor.confirm))
        request = await channel.expect(frames.SeatRequest)
        # Nothing is awaited between deciding and seating, so two guests cannot both be let in.
        ledger = self._in_common(visitor, request)
        if ledger and ledger is not session.ledger and not request.playing:
            game = ledger.referee.game
            if game is None or game.over:
                welcome = Welcome(ledger.id, settle=True)
                self._settlements[key] = Settlement(ledger, channel, session.show, welcome)
                return self._settlements[key].run
        seated = ledger or self._new_match(visitor, request)
        session.seat(seated, visitor.person, resumed=ledger is not None)
        return session.carry(channel, Welcome(seated.id, settle=False))

    def _matches(self, key: bytes) -> tuple[bytes, ...]:
        ours = self._session.ledger
        current = (ours.id,) if ours and ours.opponent_key == key else ()
        if self._session.committed:
            return current
        return current + tuple(self._shelf.unfinished_with(key))

    def _in_common(self, visitor: Visitor, request: frames.SeatRequest) -> Ledger | None:
        session, key = self._session, visitor.pairing.guest_key
        ours = session.ledger
        same_key = ours is not None and ours.opponent_key == key
        if same_key and ours and ours.id in request.matches:
            return ours
        link = session.link
        if link and not link.silent and (link.synced or not same_key):
            raise _refusal(Cause.FULL)
        if session.committed:
            raise _refusal(Cause.NO_MATCH if same_key else Cause.FULL)
        for match in request.matches:
            try:
                if ledger := self._shelf.reopen(match, self._where, key):
                    return ledger
            except InUse:
                if request.playing:
                    raise _refusal(Cause.UNAVAILABLE) from None
            except StoreError as error:
                # Only the opponent in that match may stop us with it.
                if match in self._shelf.unfinished_with(key):
                    session.fail(str(error))
                    raise _refusal(Cause.UNAVAILABLE) from None
        return None

    def _new_match(self, visitor: Visitor, request: frames.SeatRequest) -> Ledger:
        if visitor.barred and not (request.playing and not request.new):
            raise _refusal(visitor.barred)
        if not request.new:
            raise _refusal(Cause.NO_MATCH)
        return self._shelf.start(visitor.pairing, visitor.person, self._where)


async def host(session: Session, port: Port, shown: Listening) -> None:
    """Listen and advertise for as long as the session lasts. The player has seen `shown`."""
    options, beacon = session.options, Beacon()

    def announce() -> None:
        nonlocal shown
        code = usher.guard.code if usher.guard else None
        if (now := listening(port, code, shown.rules)) != shown:
            shown = now
            session.show(now)
        # It goes on during play, so that the guest can find us again at another address.
        if hosts := tuple(host for host in shown.addresses if not is_loopback(host)):
            key, rules = session.me.identity.key, str(shown.rules)
            vacant = not (session.up or session.committed)
            beacon.show(Advert(key, options.name, rules, bool(code), vacant, hosts, port.number))

    where = Address(port.bind, port.number)
    usher = Usher(session, where, announce)
    session.on_link_change = announce
    if session.ledger is None:
        session.shelf.remind(where)
        session.why_alone = "Nobody joined in time.\nIf they tried, check this machine's firewall."
    with contextlib.closing(beacon):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(Door(usher.seat).listen, port, HostTls(session.me.identity))
            while True:
                if not session.up:
                    announce()
                await trio.sleep(_ADDRESS_CHECK_SECONDS)
