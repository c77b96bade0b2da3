"""Dialing a host until it lets us in, and deciding when to dial again and when to give up."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from functools import partial
from typing import NamedTuple, TypeVar

import trio

from battleship.net.address import NetError
from battleship.net.channel import Channel, Closed, Refused
from battleship.net.dial import REDIAL_SECONDS, no_answer
from battleship.net.handshake import GreetedHost, greet_host
from battleship.net.listener import Serve
from battleship.player import events as ev
from battleship.protocol import limits
from battleship.protocol.errors import PeerError
from battleship.protocol.frames import Cause
from battleship.protocol.party_frames import ROOM
from battleship.session.alarm import sleep_awake
from battleship.session.questions import Questions
from battleship.session.route import Route
from battleship.session.setup import Setup

FIRST_JOIN_SECONDS = 10

T = TypeVar("T")

_CODE_CAUSES = (Cause.CODE_NEEDED, Cause.WRONG_CODE)
_ADVICE: dict[str, str] = {
    Cause.CODE_NEEDED: "Add --code and the code on the host's screen.",
    Cause.WRONG_CODE: "Check it against the host's screen.",
    Cause.TOO_MANY_CODES: "Wait a minute, and check the code against the host's screen.",
    Cause.VERSION: "Whoever has the older release should upgrade: see `battleship --version`.",
    Cause.REPLACED: "This one has stopped, so that the other can take up your game.",
    Cause.FULL: "Join again when it ends. If one is away, the host can free their seat.",
    Cause.NO_MATCH: "To resume, neither of you should use --new. To start afresh, both should.",
}
_ADVICE_IF_KEPT = _ADVICE | {
    Cause.FULL: "To go on with your match, join again when they are free.",
    Cause.NO_MATCH: "To resume it, they must leave out --new. For a new game, join again.",
}
_ADVICE_IF_AFRESH = _ADVICE_IF_KEPT | {Cause.FULL: "To keep it, they must leave out --new."}
_PASSING = (Cause.FULL, Cause.UNAVAILABLE)


class Admitted(NamedTuple):
    """A connection on which both keys are proved. The host waits to hear what we came for."""

    channel: Channel
    host: GreetedHost


class KnownHost(NamedTuple):
    """A host that has let us in before. It is waited for, and looked for if it has moved."""

    key: bytes
    only: bool = True
    """Whether no other host will do."""
    needs_code: bool = True


class Stranger(Exception):
    """Whoever answered is not the host that we had."""


class Dialer:
    """Makes one guest's connections to its host, one after another."""

    def __init__(self, setup: Setup, route: Route, questions: Questions | None = None) -> None:
        """`questions` is for asking a person for the code."""
        self.code = setup.options.code
        self.why = str(no_answer(route.describe()))
        """Why we are not in yet, which is what to say if we give up."""
        self._setup, self._route = setup, route
        self._questions = questions if setup.options.can_ask else None
        self._features = [ROOM] * setup.options.stays
        self._unused: Admitted | None = None

    async def reach(self) -> GreetedHost:
        """Learn what the host offers. The next `connect` takes up the same connection."""

        async def keep(admitted: Admitted) -> Admitted:
            return admitted

        _, self._unused = await self._until_granted(keep, None, lambda why: None)
        return self._unused.host

    async def connect(
        self,
        ask: Callable[[Admitted], Awaitable[Serve]],
        known: KnownHost | None,
        on_delay: Callable[[object], None] = lambda why: None,
    ) -> Serve:
        """Dial until `ask`, the rest of the handshake, succeeds. Raises `NetError`, in a group.

        Await the result to use the connection until it ends.
        """
        async with trio.open_nursery() as nursery:
            if known:
                nursery.start_soon(self._route.search, known.key)
            channel, serve = await self._until_granted(ask, known, on_delay)
            nursery.cancel_scope.cancel()
        return partial(_serve_and_close, channel, serve)

    def unproved(self, host: GreetedHost) -> NetError:
        why = "could not prove that it knows the code" if host.has_code else "has no code"
        return NetError(
            f"The host at {self._route.describe()} {why}, so it may not be your opponent.\n"
            "Check the address. If the game is not private, leave out --code."
        )

    async def _until_granted(
        self,
        ask: Callable[[Admitted], Awaitable[T]],
        known: KnownHost | None,
        on_delay: Callable[[object], None],
    ) -> tuple[Channel, T]:
        # Nothing says that a host is worth waiting for, unless we know it or were told to wait.
        hasty = known is None and self._setup.options.wait is None
        patience = trio.CancelScope(relative_deadline=FIRST_JOIN_SECONDS if hasty else math.inf)
        told = ""

        def delayed(why: object, everywhere: bool = False) -> None:
            self.why = str(why)
            on_delay(why)
            if hasty and everywhere:
                patience.cancel()

        with patience:
            while True:
                problem = ""
                try:
                    async with AsyncExitStack() as failed:
                        admitted, self._unused = self._unused, None
                        channel = admitted[0] if admitted else await self._route.connect(delayed)
                        failed.push_async_callback(channel.aclose)
                        with trio.fail_after(limits.HANDSHAKE_SECONDS):
                            granted = await ask(admitted or await self._greet(channel, known))
                        failed.pop_all()
                    return channel, granted
                except (Closed, trio.TooSlowError):
                    delayed(
                        f"Something at {self._route.describe()} took the call, then did not "
                        "answer.\nCheck the address and the port against the host's screen."
                    )
                except (Stranger, PeerError, Refused) as error:
                    if self._questions and not known and _cause(error) in _CODE_CAUSES:
                        patience.deadline = math.inf
                        await self._ask_for_code(self._questions, Cause(_cause(error)))
                        return await self._until_granted(ask, known, on_delay)
                    problem = self._explain(error)
                    if not self._may_relent(error, known):
                        raise NetError(problem) from None
                    patience.deadline, hasty = math.inf, False
                if problem and problem != told:
                    delayed(told := problem)
                    news = f"{problem.splitlines()[0]} Still trying."
                    self._setup.show(ev.Notice(news, while_waiting=True))
                await trio.sleep(REDIAL_SECONDS * (4 if problem else 1))
        raise NetError(self.why)

    def _may_relent(self, error: Exception, known: KnownHost | None) -> bool:
        """A program that has only just been started does not wait for a seat. A person does."""
        queued = isinstance(error, Refused) and error.kept and self._setup.options.can_ask
        return bool(queued or (known and known.only)) and _cause(error) in ("", *_PASSING)

    async def _greet(self, channel: Channel, known: KnownHost | None) -> Admitted:
        if known and known.only and known.key != channel.host_key:
            raise Stranger
        code = self.code if known is None or known.needs_code else None
        return Admitted(channel, await greet_host(channel, self._setup.me, code, *self._features))

    async def _ask_for_code(self, questions: Questions, cause: Cause) -> None:
        questions.ask(
            ev.CodeNeeded(f"{cause.sentence} Type the code that is on the host's screen.")
        )
        self.code = str(await questions.answer())
        self._setup.show(ev.Dialing(self._route.describe()))

    def _explain(self, error: Stranger | PeerError | Refused) -> str:
        match error:
            case Stranger():
                return f"Someone else is hosting at {self._route.describe()}."
            case Refused():
                if_kept = _ADVICE_IF_AFRESH if error.afresh else _ADVICE_IF_KEPT
                table = if_kept if error.kept else _ADVICE
                advice = table.get(error.cause, "Their screen may say more.")
                return f"The host refused: {' '.join(str(error).split())}\n{advice}"
        return (
            f"What answers at {self._route.describe()} is not a Battleship host ({error}).\n"
            "Check the address and the port against the host's screen."
        )


@asynccontextmanager
async def giving_up(seconds: float | None, why: Callable[[], str]) -> AsyncIterator[None]:
    """Raises `NetError`, in a group, if the body takes longer than the player chose to wait."""

    async def expire() -> None:
        await sleep_awake(math.inf if seconds is None else seconds)
        raise NetError(why())

    async with trio.open_nursery() as nursery:
        nursery.start_soon(expire)
        yield
        nursery.cancel_scope.cancel()


def _cause(error: Exception) -> str:
    return error.cause if isinstance(error, Refused) else ""


async def _serve_and_close(channel: Channel, serve: Serve) -> None:
    began = trio.current_time()
    async with aclosing(channel):
        await serve()
    # A host that lets us in and drops us at once must not be dialed flat out.
    await trio.sleep_until(began + REDIAL_SECONDS / 5)
