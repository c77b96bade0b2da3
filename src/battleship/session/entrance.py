"""The ways in to a host or an organiser: its port, its page and its advert."""

import contextlib
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace

import trio

from battleship.net.address import NetError, is_loopback
from battleship.net.discovery import Advert, Advertiser
from battleship.net.handshake import CodeGuard, Me
from battleship.net.listener import Handshake, Listener
from battleship.net.port import Port
from battleship.net.tls import HostTls
from battleship.player import events as ev
from battleship.player.events import Event, Listening
from battleship.session.listening import listening
from battleship.store.home import Home

ADDRESS_CHECK_SECONDS = 2


class Entrance:
    """Lets guests in, and keeps the player and the LAN told of how to get in."""

    def __init__(
        self, port: Port, web: Port | None, shown: Listening, show: Callable[[Event], None]
    ) -> None:
        """The player has seen `shown`. Without `web`, a port is opened if they ask for the page."""
        self.port, self.web, self.rules = port, web, shown.rules
        self._shown, self._show = shown, show
        self._invited, self._invitations = trio.open_memory_channel[None](math.inf)

    def invite(self) -> None:
        """Serve the page from now on, and show its link."""
        self._invited.send_nowait(None)

    async def keep_open(
        self,
        me: Me,
        home: Home,
        guard: CodeGuard | None,
        handshake: Handshake,
        *,
        is_open: Callable[[], bool],
        pause: Callable[[], Awaitable[None]],
    ) -> None:
        """Until cancelled. After each `pause`, it looks for changes to announce."""
        listener = Listener(handshake)

        def serve(web: Port) -> None:
            from battleship.web.server import serve_page

            nursery.start_soon(serve_page, web, home, me.identity.key, listener)

        async def show_links() -> None:
            async for _ in self._invitations:
                if not self.web and (opened := self._open_web_port(home)):
                    self.web = opened
                    serve(opened)
                if self.web:
                    self._announce(guard, again=True)
                    self._show(ev.Invitation(self._shown.links[0]))

        with contextlib.closing(Advertiser()) as advertiser:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(listener.listen, self.port, HostTls(me.identity))
                nursery.start_soon(show_links)
                if self.web:
                    serve(self.web)
                while True:
                    self._announce(guard)
                    # It goes on during play, so that a guest can find us again at another address.
                    if advert := self._advert(me, is_open()):
                        advertiser.show(advert)
                    await pause()

    def _announce(self, guard: CodeGuard | None, *, again: bool = False) -> None:
        shown = self._shown
        now = listening(self.port, guard.code if guard else None, self.rules, self.web)
        now = replace(now, party=shown.party, watchers=shown.watchers)
        if now != shown or again:
            self._shown = now
            self._show(now)

    def _open_web_port(self, home: Home) -> Port | None:
        from battleship.web.origin import open_web_port

        try:
            web = open_web_port(home, self.port.bind, None)
        except NetError as error:
            self._show(ev.Failed(str(error)))
            return None
        if web.notice:
            self._show(ev.Notice(web.notice))
        return web

    def _advert(self, me: Me, vacant: bool) -> Advert | None:
        shown = self._shown
        hosts = tuple(host for host in shown.addresses if not is_loopback(host))
        rules = f"a party; {shown.rules}" if shown.party else str(shown.rules)
        who, private = (me.identity.key, me.person.name), bool(shown.code)
        advert = Advert(*who, rules, private, vacant, hosts, shown.port, shown.watchers)
        return advert if hosts else None
