"""The guest's side of getting a connection: asking for the seat, and dialing again when it goes."""

from contextlib import ExitStack, aclosing
from typing import Protocol

import trio

from battleship.match.stored_match import StoredMatch
from battleship.net.address import NetError
from battleship.net.channel import Channel, Closed, Refused
from battleship.net.dial import REDIAL_SECONDS
from battleship.net.handshake import GreetedHost, greet_host
from battleship.net.listener import Serve
from battleship.player import events as ev
from battleship.protocol import frames, limits
from battleship.protocol.errors import Altered, PeerError
from battleship.protocol.frames import Cause, Welcome
from battleship.protocol.party_frames import PARTY, PARTY_FRAMES, WATCH
from battleship.session import inputs as on
from battleship.session.attendance import Attendance
from battleship.session.driver import Session
from battleship.session.party_player import PartyPlayer
from battleship.session.settlement import Settlement
from battleship.session.states import has_met, why_alone
from battleship.session.watcher import Watcher
from battleship.store.files import InUse

FIRST_JOIN_SECONDS = 10

_CODE_CAUSES = (Cause.CODE_NEEDED, Cause.WRONG_CODE)
_ADVICE: dict[str, str] = {
    Cause.CODE_NEEDED: "Add --code and the code on the host's screen.",
    Cause.WRONG_CODE: "Check it against the host's screen.",
    Cause.TOO_MANY_CODES: "Wait a minute, and check the code against the host's screen.",
    Cause.VERSION: "Whoever has the older release should upgrade: see `battleship --version`.",
    Cause.FULL: "Wait until it ends, or ask your opponent to host another.",
    Cause.NO_MATCH: "To resume, neither of you should use --new. To start afresh, both should.",
}
_NO_WATCHERS = "That game cannot be watched.\nIts host would have to give --watchers."
_PASSING = (Cause.FULL, Cause.UNAVAILABLE)


class Route(Protocol):
    """A way to reach the host."""

    async def connect(self) -> Channel:
        """Keeps trying, unless it raises. Raises `NetError`, `Closed` or `PeerError`."""

    def describe(self) -> str: ...


class _Stranger(Exception):
    """Another host has the address that our opponent had."""


class Guest:
    """Asks a host for the seat, and again after each lost link, until the session ends."""

    def __init__(self, session: Session, route: Route) -> None:
        self._session, self._route, self._store = session, route, session.store
        self._code = session.options.code

    async def run(self) -> None:
        async with trio.open_nursery() as self._games:
            await self._keep_joining()

    async def _keep_joining(self) -> None:
        session = self._session
        while True:
            # With --wait the session keeps the time, and someone in a match waits for ever.
            first = is_first_join(session)
            with trio.move_on_after(FIRST_JOIN_SECONDS if first else float("inf")) as patience:
                refusal = await self._until_seated(patience)
            if patience.cancelled_caught:
                raise NetError(why_alone(session.state))
            if refusal:
                await self._ask_for_code(refusal)

    async def _until_seated(self, patience: trio.CancelScope) -> Refused | None:
        """Returns after one link has ended, or with a refusal that the player could overcome."""
        session, told = self._session, ""
        while True:
            problem = ""
            try:
                async with aclosing(await self._route.connect()) as channel:
                    with trio.fail_after(limits.HANDSHAKE_SECONDS):
                        serve = await self._handshake(channel)
                    patience.deadline = float("inf")
                    began = trio.current_time()
                    await serve()
                await trio.sleep_until(began + REDIAL_SECONDS / 5)
                return None
            except (Closed, trio.TooSlowError):
                why = (
                    f"Something at {self._route.describe()} took the call, then did not answer.\n"
                    "Check the address and the port against the host's screen."
                )
                session.handle(on.Delayed(why))
            except _Stranger:
                problem = f"Someone else is hosting at {self._route.describe()}."
            except PeerError as error:
                problem = (
                    f"What answers at {self._route.describe()} is not a Battleship host "
                    f"({error}).\nCheck the address and the port against the host's screen."
                )
                if not session.host_key:
                    raise NetError(problem) from None
            except Refused as refusal:
                settled_in = session.committed or has_met(session.state)
                if refusal.cause in _CODE_CAUSES and session.options.can_ask and not settled_in:
                    return refusal
                problem = _explain(refusal)
                if not (session.host_key and refusal.cause in _PASSING):
                    raise NetError(problem) from None
            if problem and problem != told:
                told = problem
                session.handle(on.Delayed(problem))
                session.show(ev.Notice(f"{problem.splitlines()[0]} Still trying."))
            await trio.sleep(REDIAL_SECONDS * (4 if problem else 1))

    async def _handshake(self, channel: Channel) -> Serve:
        session = self._session
        if session.host_key not in (None, channel.host_key):
            raise _Stranger
        host = await greet_host(channel, session.me, None if session.committed else self._code)
        if session.options.watch or session.attendance or PARTY in host.peer.features:
            return await self._ask_to_attend(channel, host)
        may_start = not session.committed and (self._code is None or host.proved_code)
        with ExitStack() as unchosen:
            held = self._candidates(host, unchosen)
            playing = session.stored is not None and session.stored.id in held
            await channel.send(frames.SeatRequest(tuple(held), playing, may_start))
            try:
                welcome = await channel.expect(Welcome)
            except Refused as refusal:
                if refusal.cause == Cause.NO_MATCH and not may_start and not session.committed:
                    raise self._unproved(host) from None
                raise
            stored = held.pop(welcome.match, None)
            for other in held.values():
                if other is not session.stored:
                    other.release()
            unchosen.pop_all()
        if stored is None and not (may_start and welcome.match == host.peer.pairing.id):
            raise Altered("it chose a match that we did not ask for")
        settling = stored is not None and welcome.settle and stored is not session.stored
        stored = stored or self._store.start(host.peer.pairing, host.peer.person)
        self._store.note_address(stored, *channel.peer)
        if settling and not stored.in_play:
            return Settlement(stored, channel, host.peer, session.show).run
        return session.seat(stored, channel, host.peer)

    async def _ask_to_attend(self, channel: Channel, host: GreetedHost) -> Serve:
        session, watching = self._session, self._session.options.watch
        known = session.attendance is not None
        if session.committed or (WATCH if watching else PARTY) not in host.peer.features:
            raise _Stranger if session.host_key else NetError(_NO_WATCHERS)
        if self._code and not (known or host.has_code):
            raise self._unproved(host)
        attendance = session.attendance or self._new_attendance(host)
        await channel.send(PARTY_FRAMES.write(attendance.request()))
        await channel.expect(Welcome)
        if self._code and not (known or host.proved_code):
            raise self._unproved(host)
        session.attendance = attendance
        session.handle(on.Admitted())

        async def serve() -> None:
            await attendance.attend(channel)
            session.handle(on.Parted())

        return serve

    def _new_attendance(self, host: GreetedHost) -> Attendance:
        if self._session.options.watch:
            return Watcher(self._session, host.peer.pairing.host_key)
        return PartyPlayer(self._session, host.peer, self._games)

    def _candidates(self, host: GreetedHost, stack: ExitStack) -> dict[bytes, StoredMatch]:
        """The matches that we would resume with this host, best first, each opened and locked."""
        ours, key = self._session.stored, host.peer.pairing.host_key
        held = {ours.id: ours} if ours and ours.opponent_key == key else {}
        if self._session.committed:
            return held
        for match in dict.fromkeys([*self._store.unfinished_with(key), *host.matches]):
            try:
                if match not in held and (stored := self._store.reopen(match, key)):
                    held[match] = stored
                    stack.callback(stored.release)
            except InUse:
                # This host is waiting in it. A new match would make it give that one up.
                if match in host.matches:
                    raise
        return held

    def _unproved(self, host: GreetedHost) -> NetError:
        why = "could not prove that it knows the code" if host.has_code else "has no code"
        return NetError(
            f"The host at {self._route.describe()} {why}, so it may not be your opponent.\n"
            "Check the address. If the game is not private, leave out --code."
        )

    async def _ask_for_code(self, refusal: Refused) -> None:
        session, why = self._session, Cause(refusal.cause).sentence
        session.handle(
            on.Asked(ev.CodeNeeded(f"{why} Type the code that is on the host's screen."))
        )
        self._code = str(await session.answer())
        session.show(ev.Dialing(self._route.describe()))


def _explain(refusal: Refused) -> str:
    advice = _ADVICE.get(refusal.cause, "Their screen may say more.")
    return f"The host refused: {' '.join(str(refusal).split())}\n{advice}"


def is_first_join(session: Session) -> bool:
    """Whether nothing says that the host is worth waiting for."""
    return not (session.stored or session.attendance) and session.options.wait is None
