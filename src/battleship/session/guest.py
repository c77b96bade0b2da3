"""The guest's half of seating: asking for a seat, again and again if need be."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack, aclosing
from typing import Protocol

import trio

from battleship.match.stored import Ledger
from battleship.net.address import NetError
from battleship.net.channel import Channel, Closed, Refused
from battleship.net.dial import REDIAL_SECONDS
from battleship.net.handshake import Greeted, greet_host
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Rejection, Why
from battleship.protocol import frames, limits
from battleship.protocol.errors import Altered, PeerError
from battleship.protocol.frames import Cause, Welcome
from battleship.protocol.passcode import is_code
from battleship.session.driver import Session
from battleship.session.settlement import Settlement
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
_PASSING = (Cause.FULL, Cause.UNAVAILABLE)


class Route(Protocol):
    """A way to reach the host."""

    async def connect(self) -> Channel:
        """Keeps trying, unless it raises. Raises `NetError`, `Closed` or `PeerError`."""

    def describe(self) -> str: ...


class _Stranger(Exception):
    """Another host has the address that our opponent had."""


class Guest:
    def __init__(self, session: Session, route: Route) -> None:
        self._session, self._route, self._shelf = session, route, session.shelf
        self._code = session.options.code
        self._locked: InUse | None = None

    async def run(self) -> None:
        session = self._session
        while True:
            # With --wait the session keeps the time, and someone in a match waits for ever.
            first = is_first_join(session)
            with trio.move_on_after(FIRST_JOIN_SECONDS if first else float("inf")) as patience:
                refusal = await self._until_seated(patience)
            if patience.cancelled_caught:
                raise NetError(session.why_alone)
            if refusal:
                await self._ask_for_code(refusal)

    async def _until_seated(self, patience: trio.CancelScope) -> Refused | None:
        """Returns after one stay in the seat, or with a refusal that the player could overcome."""
        session, told = self._session, ""
        while True:
            problem = ""
            try:
                async with aclosing(await self._route.connect()) as channel:
                    with trio.fail_after(limits.HANDSHAKE_SECONDS):
                        stay = await self._handshake(channel)
                    patience.deadline = float("inf")
                    began = trio.current_time()
                    await stay()
                await trio.sleep_until(began + REDIAL_SECONDS / 5)
                return None
            except (Closed, trio.TooSlowError):
                session.why_alone = (
                    f"Something at {self._route.describe()} took the call, then did not answer.\n"
                    "Check the address and the port against the host's screen."
                )
            except _Stranger:
                problem = f"Someone else is hosting at {self._route.describe()}."
            except PeerError as error:
                problem = (
                    f"What answers at {self._route.describe()} is not a Battleship host "
                    f"({error}).\nCheck the address and the port against the host's screen."
                )
                if not session.committed:
                    raise NetError(problem) from None
            except Refused as refusal:
                if refusal.cause in _CODE_CAUSES and session.options.can_ask and not session.met:
                    return refusal
                problem = self._explain(refusal)
                if not (session.committed and refusal.cause in _PASSING):
                    raise NetError(problem) from None
            if problem and problem != told:
                session.why_alone = told = problem
                session.show(ev.Notice(f"{problem.splitlines()[0]} Still trying."))
            await trio.sleep(REDIAL_SECONDS * (4 if problem else 1))

    async def _handshake(self, channel: Channel) -> Callable[[], Awaitable[None]]:
        session = self._session
        if session.committed and session.ledger and channel.host_key != session.ledger.opponent_key:
            raise _Stranger
        host = await greet_host(channel, session.me, None if session.committed else self._code)
        may_start = not session.committed and (self._code is None or host.proved_code)
        with ExitStack() as unchosen:
            held = self._candidates(host, channel, unchosen)
            playing = session.ledger is not None and session.ledger.id in held
            await channel.send(frames.SeatRequest(tuple(held), playing, may_start))
            try:
                welcome = await channel.expect(Welcome)
            except Refused as refusal:
                if refusal.cause == Cause.NO_MATCH and not may_start and not session.committed:
                    raise self._unproved(host) from None
                raise
            ledger = held.pop(welcome.match, None)
            for other in held.values():
                if other is not session.ledger:
                    other.release()
            unchosen.pop_all()
        if ledger and welcome.settle and ledger is not session.ledger:
            return Settlement(ledger, channel, session.show).run
        if ledger is None and not (may_start and welcome.match == host.pairing.id):
            raise Altered("it chose a match that we did not ask for")
        seated = ledger or self._shelf.start(host.pairing, host.person, channel.peer)
        seated.note_address(channel.peer)
        session.seat(seated, host.person, resumed=ledger is not None)
        return session.carry(channel)

    def _candidates(self, host: Greeted, channel: Channel, stack: ExitStack) -> dict[bytes, Ledger]:
        """The matches that we would resume with this host, best first, each opened and locked."""
        ours, key = self._session.ledger, channel.host_key
        held = {ours.id: ours} if ours and ours.opponent_key == key else {}
        self._locked = None
        if self._session.committed:
            return held
        for match in dict.fromkeys([*self._shelf.unfinished_with(key), *host.matches]):
            try:
                if match not in held and (ledger := self._shelf.reopen(match, channel.peer, key)):
                    held[match] = ledger
                    stack.callback(ledger.release)
            except InUse as error:
                self._locked = error
        return held

    def _unproved(self, host: Greeted) -> NetError:
        why = "could not prove that it knows the code" if host.has_code else "has no code"
        return NetError(
            f"The host at {self._route.describe()} {why}, so it may not be your opponent.\n"
            "Check the address. If the game is not private, leave out --code."
        )

    def _explain(self, refusal: Refused) -> str:
        if self._locked and refusal.cause in (Cause.FULL, Cause.NO_MATCH):
            return f"{refusal} {self._locked}"
        advice = _ADVICE.get(refusal.cause, "Their screen may say more.")
        return f"The host refused: {' '.join(str(refusal).split())}\n{advice}"

    async def _ask_for_code(self, refusal: Refused) -> None:
        session, answered = self._session, trio.Event()

        def take(answer: cmd.Choose | cmd.GiveCode) -> None:
            if not isinstance(answer, cmd.GiveCode) or not is_code(answer.code):
                raise Rejection(Why.UNCLEAR, "Type the code that is on the host's screen.")
            self._code, session.on_answer = answer.code, None
            session.show(ev.Dialing(self._route.describe()))
            answered.set()

        session.on_answer = take
        why = Cause(refusal.cause).sentence
        session.show(ev.CodeNeeded(f"{why} Type the code that is on the host's screen."))
        await answered.wait()


def is_first_join(session: Session) -> bool:
    """Whether nothing says that the host is worth waiting for."""
    return session.ledger is None and session.options.wait is None
