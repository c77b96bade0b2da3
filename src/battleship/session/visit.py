"""Staying in touch with a host at which we take no seat."""

import math
from collections.abc import Awaitable, Callable
from functools import partial

import trio

from battleship.net.address import NetError, NobodyListening
from battleship.net.listener import Serve
from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.protocol.errors import innermost
from battleship.protocol.frames import Welcome
from battleship.protocol.wire import Map
from battleship.session.activity import Ending
from battleship.session.dialer import Admitted, Dialer, KnownHost, giving_up
from battleship.session.setup import Setup

NO_PARTY = (
    "The party is no longer on: its organiser is now hosting a game for two.\nJoin that afresh."
)
_PARTY_GONE = (
    "The organiser's program is no longer there, so the party is over or has been stopped.\n"
    "Its table is in the organiser's `battleship history`. If it carries on, join again."
)
_PARTY_SECONDS = 2 * 3600
"""How long an organiser is waited for. Nothing is lost by giving up, since the party is paused."""
_REFUSED_SECONDS = 20
"""And how long if its port is closed, and it may have ended the party while we could not hear."""


class Visit:
    """Asks one host to let us in, and again after each lost connection, until it is ended."""

    def __init__(self, setup: Setup, dialer: Dialer) -> None:
        self.host: KnownHost | None = None
        """Once it has let us in."""
        self._setup, self._dialer = setup, dialer
        self._error = ""
        self._patience, self._refused_patience = setup.options.wait, math.inf
        self._refused_since = math.inf
        self._scope = trio.CancelScope()

    async def run(
        self, request: Callable[[Admitted], Map], serve: Callable[[Admitted], Awaitable[None]]
    ) -> None:
        """`request` gives the frame that says what we came for. It may raise as `Dialer` allows."""
        with self._scope:
            try:
                while True:
                    async with giving_up(self._patience, self._why_alone):
                        stay = await self._dialer.connect(
                            partial(self._ask, request, serve), self.host, self._delayed
                        )
                    await stay()
            except* NetError as group:
                self.fail(str(innermost(group)))

    def wait_for_party(self, *, may_have_missed_end: bool) -> None:
        """A party's connection has ended. Unless the player chose a wait, it is not for ever."""
        if self._setup.options.wait is None:
            self._patience, self._refused_since = _PARTY_SECONDS, math.inf
            self._refused_patience = _REFUSED_SECONDS if may_have_missed_end else math.inf

    def stop(self) -> None:
        self._scope.cancel()

    def fail(self, message: str) -> None:
        if not self._scope.cancel_called:
            self._error = message
            self._setup.show(ev.Failed(message))
            self.stop()

    def ending(self, status: ExitStatus) -> Ending:
        """`status` counts only if we were ever let in."""
        return Ending(status if self.host else ExitStatus.COULD_NOT, error=self._error)

    def _delayed(self, why: object) -> None:
        now = trio.current_time()
        refused = isinstance(why, NobodyListening)
        self._refused_since = min(self._refused_since, now) if refused else math.inf
        if now >= self._refused_since + self._refused_patience:
            self.fail(_PARTY_GONE)

    def _why_alone(self) -> str:
        if self._setup.options.wait is None:
            return _PARTY_GONE
        gone = f"Gave up after {self._setup.options.wait:g} s without the host."
        return gone if self.host else self._dialer.why

    async def _ask(
        self,
        request: Callable[[Admitted], Map],
        serve: Callable[[Admitted], Awaitable[None]],
        admitted: Admitted,
    ) -> Serve:
        (channel, host), frame = admitted, request(admitted)
        must_prove = self._dialer.code and not self.host
        if must_prove and not host.has_code:
            raise self._dialer.unproved(host)
        await channel.send(frame)
        await channel.expect(Welcome)
        if must_prove and not host.proved_code:
            raise self._dialer.unproved(host)
        if self.host:
            self._setup.show(ev.InTouch("Back in touch with the host."))
        self.host = KnownHost(channel.host_key)

        async def stay() -> None:
            await serve(admitted)
            if not self._scope.cancel_called:
                lost = "Lost touch with the host. Nothing is lost; still trying."
                self._setup.show(ev.OutOfTouch(lost))

        return stay
