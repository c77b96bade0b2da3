"""Games on the LAN, by DNS-SD. It is only ever a convenience: no failure here stops a game.

zeroconf is slow to import and blocks, so it is imported and used on threads of its own.
"""

from __future__ import annotations

import contextlib
import logging
import os
import queue
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, NoReturn

import trio

from battleship import PROTOCOL_VERSION
from battleship.net.address import Address, interfaces, is_elsewhere, is_loopback
from battleship.protocol.limits import clipped

if TYPE_CHECKING:
    from zeroconf import ServiceInfo, Zeroconf

_log = logging.getLogger(__name__)

SERVICE = "_battleship._tcp.local."
_SCAN_SECONDS = 2.5
_SILENT = logging.NullHandler()
_MOST_GAMES = 64
_MOST_ADDRESSES = 8


class Advert(NamedTuple):
    """Anyone on the LAN can say any of this. Only a handshake proves the key."""

    key: bytes
    name: str
    rules: str
    private: bool
    open: bool
    hosts: tuple[str, ...]
    port: int
    watchable: bool = False

    @property
    def addresses(self) -> list[Address]:
        return [Address(host, self.port) for host in self.hosts]


class Advertiser:
    """Advertises one game, until it is closed."""

    def __init__(self) -> None:
        self._adverts: queue.SimpleQueue[Advert | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._shown: Advert | None = None

    def show(self, advert: Advert) -> None:
        if advert == self._shown:
            return
        self._shown = advert
        self._adverts.put(advert)
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def close(self) -> None:
        """Waits a moment, so that the advert is withdrawn before the process ends."""
        if self._thread:
            self._adverts.put(None)
            self._thread.join(0.2)

    def _run(self) -> None:
        advert = self._adverts.get()
        while advert:
            try:
                advert = self._advertise(advert)
            except Exception:  # as when the network is still coming up
                _log.info("Advertising failed", exc_info=True)
                try:
                    advert = self._adverts.get(timeout=_SCAN_SECONDS)
                except queue.Empty:
                    advert = self._shown

    def _advertise(self, first: Advert) -> Advert | None:
        """Until the addresses change, which takes new sockets. Returns the advert that follows."""
        # A random name cannot clash, which saves the second or two of asking whether it does.
        name = f"battleship-{os.urandom(4).hex()}"
        with _zeroconf(first.hosts) as zeroconf:
            zeroconf.register_service(_describe(name, first), cooperating_responders=True)
            while (advert := self._adverts.get()) and advert.hosts == first.hosts:
                zeroconf.update_service(_describe(name, advert))
        return advert


async def browse(on_change: Callable[[list[Advert]], None]) -> NoReturn:
    """Report the games on the LAN as they come and go.

    Each scan starts from nothing, so a host that died without a word drops out, and a network
    that was joined since the last scan is searched too.
    """
    token = trio.lowlevel.current_trio_token()
    stop = threading.Event()
    seen: dict[tuple[bytes, int], tuple[float, Advert]] = {}
    reported: list[Advert] = []

    def note(advert: Advert | None) -> None:
        nonlocal reported
        now = trio.current_time()
        if advert and (len(seen) < _MOST_GAMES or (advert.key, advert.port) in seen):
            seen[advert.key, advert.port] = now, advert
        for game, (when, _) in list(seen.items()):
            if now - when > 2 * _SCAN_SECONDS:
                del seen[game]
        games = [advert for _, advert in seen.values()]
        if games != reported and not stop.is_set():
            reported = games
            on_change(games)

    def found(advert: Advert) -> None:
        with contextlib.suppress(trio.RunFinishedError):
            token.run_sync_soon(note, advert)

    try:
        while True:
            await trio.to_thread.run_sync(_scan, found, stop, abandon_on_cancel=True)
            note(None)
    finally:
        stop.set()


def _scan(found: Callable[[Advert], None], stop: threading.Event) -> None:
    try:
        from zeroconf import ServiceBrowser

        def heard(zeroconf: Zeroconf, name: str, **_: object) -> None:
            try:
                info = zeroconf.get_service_info(SERVICE, name, timeout=1000)
                if info and info.port:
                    found(_read(info, info.port))
            except Exception:
                _log.info("An advert could not be read", exc_info=True)

        here = tuple(i.ip for i in interfaces() if not is_loopback(i.ip))
        # Closing zeroconf alone would not end the browser's thread.
        with _zeroconf(here) as zeroconf, ServiceBrowser(zeroconf, SERVICE, handlers=[heard]):
            stop.wait(_SCAN_SECONDS)
    except Exception:
        _log.info("A search for games failed", exc_info=True)
        stop.wait(_SCAN_SECONDS)


def _zeroconf(hosts: tuple[str, ...]) -> Zeroconf:
    from zeroconf import Zeroconf

    # With no handler at all, its warnings would be written across the boards.
    for name in ("zeroconf", "asyncio"):
        logging.getLogger(name).addHandler(_SILENT)
    # One socket cannot serve both families on every system, and IPv4 reaches more machines.
    return Zeroconf(interfaces=[host for host in hosts if ":" not in host] or list(hosts))


def _describe(name: str, advert: Advert) -> ServiceInfo:
    from zeroconf import ServiceInfo

    return ServiceInfo(
        SERVICE,
        f"{name}.{SERVICE}",
        server=f"{name}.local.",
        port=advert.port,
        parsed_addresses=list(advert.hosts),
        properties={
            "version": str(PROTOCOL_VERSION),
            "key": advert.key.hex(),
            "name": advert.name,
            "rules": clipped(advert.rules, 200),
            "private": str(int(advert.private)),
            "open": str(int(advert.open)),
            "watch": str(int(advert.watchable)),
        },
    )


def _read(info: ServiceInfo, port: int) -> Advert:
    def text(key: bytes) -> str:
        return (info.properties.get(key) or b"").decode(errors="replace")

    # An advert must not be able to send us knocking at our own machine's private services.
    hosts = sorted(
        filter(is_elsewhere, info.parsed_scoped_addresses()),
        key=lambda host: (":" in host, not host.startswith("192.168."), host),
    )
    if not hosts:
        raise ValueError("an advert with no address")
    return Advert(
        bytes.fromhex(text(b"key")),
        text(b"name"),
        text(b"rules"),
        private=text(b"private") == "1",
        open=text(b"open") != "0",
        hosts=tuple(hosts[:_MOST_ADDRESSES]),
        port=port,
        watchable=text(b"watch") == "1",
    )
