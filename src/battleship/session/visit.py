"""Staying in touch with a host at which we take no seat."""

from collections.abc import Awaitable, Callable
from functools import partial

import trio

from battleship.net.address import NetError
from battleship.net.listener import Serve
from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.protocol.errors import innermost
from battleship.protocol.frames import Welcome
from battleship.protocol.wire import Map
from battleship.session.activity import Ending
from battleship.session.dialer import Admitted, Dialer, KnownHost, giving_up
from battleship.session.setup import Setup


class Visit:
    """Asks one host to let us in, and again after each lost connection, until it is ended."""

    def __init__(self, setup: Setup, dialer: Dialer) -> None:
        self.host: KnownHost | None = None
        """Once it has let us in."""
        self._setup, self._dialer = setup, dialer
        self._error = ""
        self._scope = trio.CancelScope()

    async def run(
        self, request: Callable[[Admitted], Map], serve: Callable[[Admitted], Awaitable[None]]
    ) -> None:
        """`request` gives the frame that says what we came for. It may raise as `Dialer` allows."""
        with self._scope:
            try:
                while True:
                    async with giving_up(self._setup.options.wait, self._why_alone):
                        stay = await self._dialer.connect(
                            partial(self._ask, request, serve), self.host
                        )
                    await stay()
            except* NetError as group:
                self.fail(str(innermost(group)))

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

    def _why_alone(self) -> str:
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
            self._setup.show(ev.Notice("Back in touch with the host."))
        self.host = KnownHost(channel.host_key)

        async def stay() -> None:
            await serve(admitted)
            if not self._scope.cancel_called:
                lost = "Lost touch with the host. Nothing is lost; still trying."
                self._setup.show(ev.OutOfTouch(lost))

        return stay
