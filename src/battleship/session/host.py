"""The host's side of getting a connection: who gets the seat."""

from collections.abc import Callable, Mapping

import trio

from battleship.match.stored_match import StoredMatch
from battleship.net.address import Address
from battleship.net.channel import Channel, Refused, as_frame
from battleship.net.handshake import CodeGuard, GreetedGuest, greet_guest
from battleship.net.listener import Serve
from battleship.net.port import Port
from battleship.player import events as ev
from battleship.protocol.frames import Admit, Cause, SeatRequest, Welcome
from battleship.session import inputs as on
from battleship.session.driver import Session
from battleship.session.entrance import ADDRESS_CHECK_SECONDS, Entrance
from battleship.session.settlement import Settlement
from battleship.session.states import Playing, link_of
from battleship.store.files import CannotOpen, InUse, StoreError

_NOBODY_JOINED = "Nobody joined in time.\nIf they tried, check this machine's firewall."
_SEAT_WANTED = (
    "A browser that does not hold this match wants to join.\n"
    "To let it in, start afresh: press = or type afresh."
)
_OPEN_ELSEWHERE = "That match is open in another battleship process on the host's machine."

Admission = Callable[[Channel, GreetedGuest], Serve]
"""Lets in a guest who wants no seat. Raises `Refused`."""


def _refusal(cause: Cause) -> Refused:
    return Refused(cause, cause.sentence)


class Host:
    """Decides, for each guest who connects, whether they get the seat and in which match."""

    def __init__(
        self,
        session: Session,
        where: Address,
        web: Callable[[], Port | None] = lambda: None,
        extras: Mapping[str, Admission] = {},
    ) -> None:
        """`web` gives the port on which the page is being served, if it is.

        `extras` are the other features on offer. Each is asked for by a frame of its name.
        """
        self._session, self._where, self._store = session, where, session.store
        self._settlements: dict[bytes, Settlement] = {}
        code = session.options.code
        self.guard = CodeGuard(code, session.me.rng) if code else None
        self._web, self._extras = web, extras
        self._told = False
        """Whether the player has heard, since the last guest was seated, that a page wants in."""

    async def seat(self, channel: Channel) -> Serve:
        """The whole handshake. Raises `Refused`, `Closed` or `PeerError`."""
        session = self._session
        guest = await greet_guest(channel, session.me, self.guard, *self._extras)
        key = guest.peer.pairing.guest_key
        if stale := self._settlements.pop(key, None):
            await stale.interrupt()
        await channel.send(Admit(self._matches(key), guest.confirm, guest.signature))
        asked = await channel.receive_map()
        if admit := self._extras.get(str(asked.get("type"))):
            return admit(channel, guest)
        request = as_frame(SeatRequest, asked)
        # Nothing is awaited between deciding and seating, so two guests cannot both be let in.
        stored = self._in_common(key, request, channel) or self._new_match(guest, request)
        self._told = False
        web = self._web() if channel.from_page else None
        self._store.note_address(stored, *self._where, web.number if web else None)
        reopened = stored is not session.stored and stored.id != guest.peer.pairing.id
        if reopened and not request.playing and not stored.in_play:
            welcome = Welcome(stored.id, settle=True)
            self._settlements[key] = Settlement(stored, channel, guest.peer, session.show, welcome)
            return self._settlements[key].run
        return session.seat(stored, channel, guest.peer, Welcome(stored.id, settle=False))

    def _matches(self, key: bytes) -> tuple[bytes, ...]:
        ours = self._session.stored
        current = (ours.id,) if ours and ours.opponent_key == key else ()
        if self._session.committed:
            return current
        return current + tuple(self._store.unfinished_with(key, free=True))

    def _in_common(self, key: bytes, request: SeatRequest, channel: Channel) -> StoredMatch | None:
        session = self._session
        ours, link = session.stored, link_of(session.state)
        same_key = ours is not None and ours.opponent_key == key
        if same_key and ours and ours.id in request.matches:
            return ours
        if link and not link.silent and (link.synced or not same_key):
            raise _refusal(Cause.FULL)
        if session.committed and channel.from_page and not same_key:
            if not self._told:
                self._told = True
                session.show(ev.SeatWanted(_SEAT_WANTED, while_waiting=True))
            raise _refusal(Cause.RESERVED)
        if session.committed:
            raise _refusal(Cause.NO_MATCH if same_key else Cause.FULL)
        for match in request.matches:
            try:
                if stored := self._store.reopen(match, key):
                    return stored
            except InUse:
                # A new match would make the guest give this one up, while it is still being played.
                raise Refused(Cause.UNAVAILABLE, _OPEN_ELSEWHERE) from None
            except StoreError as error:
                # Only the opponent in that match may stop us with it.
                if unfinished := match in self._store.unfinished_with(key):
                    session.fail(str(error))
                if unfinished or isinstance(error, CannotOpen):
                    raise _refusal(Cause.UNAVAILABLE) from None
        return None

    def _new_match(self, guest: GreetedGuest, request: SeatRequest) -> StoredMatch:
        if guest.barred and not (request.playing and not request.new):
            raise _refusal(guest.barred)
        if not request.new:
            raise _refusal(Cause.NO_MATCH)
        return self._store.start(guest.peer.pairing, guest.peer.person)


async def host(entrance: Entrance, extras: Mapping[str, Admission], session: Session) -> None:
    """Listen and advertise for as long as the session lasts."""
    where = Address(entrance.port.bind, entrance.port.number)
    seating = Host(session, where, lambda: entrance.web, extras)

    async def pause() -> None:
        playing = isinstance(session.state, Playing)
        with trio.move_on_after(float("inf") if playing else ADDRESS_CHECK_SECONDS):
            await session.change()

    if session.stored is None:
        session.store.remind(serves_page=entrance.web is not None)
        session.handle(on.Delayed(_NOBODY_JOINED))
    await entrance.keep_open(
        *(session.me, session.store.home, seating.guard, seating.seat),
        is_open=lambda: not (isinstance(session.state, Playing) or session.committed),
        pause=pause,
    )
