"""Opening the host's port. It needs no trio, so the first screen need not wait for that."""

import contextlib
import errno
import os
import socket
import sys
from ipaddress import ip_network
from typing import NamedTuple

from battleship.net.address import (
    DEFAULT_PORT,
    NetError,
    as_ip,
    in_decimal,
    interfaces,
    likeliest_first,
)

_NEXT_PORTS = 20
_BACKLOG = 512
_WSL_NETWORK = ip_network("172.16.0.0/12")
# Windows says that access is denied when another program holds a port exclusively.
_BUSY = {errno.EADDRINUSE, errno.EACCES} if sys.platform == "win32" else {errno.EADDRINUSE}
_SHARES_PORTS = sys.platform != "linux"
"""Windows and macOS let one socket listen on every address and another on one, at the same port."""


class Port(NamedTuple):
    """The host's listening sockets, and what to tell the player of them."""

    sockets: list[socket.socket]
    number: int
    bind: str
    """Empty for every address."""
    notice: str = ""

    def addresses(self) -> list[str]:
        """Where a guest can reach this port now, the likeliest first."""
        bound = [sock.getsockname()[0] for sock in self.sockets]
        if not any((ip := as_ip(host)) and ip.is_unspecified for host in bound):
            return bound
        families = {":" in host for host in bound}
        return likeliest_first(i for i in interfaces() if (":" in i.ip) in families)


def open_port(
    bind: str,
    asked: int | None,
    had: int | None = None,
    *,
    default: int = DEFAULT_PORT,
    option: str = "--port",
) -> Port:
    """Listen on the port asked for; else on the one we had, the default, or the next free."""
    bind = in_decimal(bind)
    if asked:
        choices = [asked]
    else:
        # Even "any port" comes round twice if it is free for IPv4 and taken for IPv6.
        rest = [0] * 5 if asked == 0 else range(default, default + _NEXT_PORTS)
        choices = [*([had] if had else []), *rest]
    for number in choices:
        try:
            sockets = _listen(bind, number)
        except (socket.gaierror, UnicodeError):
            raise NetError(_not_ours(bind)) from None
        except OSError as error:
            if error.errno in _BUSY:
                continue
            if error.errno == errno.EADDRNOTAVAIL:
                raise NetError(_not_ours(bind)) from None
            raise NetError(
                f"Cannot listen on port {number}: {error.strerror}.\n"
                f"Try a port above 1023, or {option} 0 for any that is free."
            ) from None
        got = sockets[0].getsockname()[1]
        moved = choices[0] not in (0, got)
        notice = f"Port {choices[0]} is busy, so this game is on port {got}." if moved else ""
        port = Port(sockets, got, bind)
        return port._replace(notice=f"{notice}\n{_behind_wsl(port)}".strip())
    raise NetError(
        f"Port {choices[0]} is busy: another program, or another game, is using it.\n"
        f"Choose another with {option}, or {option} 0 for any that is free. "
        "If you suspended a game with Ctrl-Z, `fg` goes back to it."
    )


def _behind_wsl(port: Port) -> str:
    """A warning if the address is on WSL 2's own network, which only Windows itself can reach."""
    if not ("WSL_INTEROP" in os.environ or "WSL_DISTRO_NAME" in os.environ):
        return ""
    ip = as_ip(port.addresses()[0])
    if ip is None or ip not in _WSL_NETWORK:
        return ""
    return (
        f"Under WSL 2, guests cannot reach {ip} unless its networking is mirrored.\n"
        "Let another player host, or run battleship in Windows itself."
    )


def _not_ours(bind: str) -> str:
    return f"{bind} is not an address of this machine.\nLeave out --bind to listen on all of them."


def _listen(bind: str, number: int) -> list[socket.socket]:
    found = socket.getaddrinfo(bind or None, 0, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    places = sorted({(family, place) for family, _, _, _, place in found})
    sockets: list[socket.socket] = []
    with contextlib.ExitStack() as undo:
        for family, place in places:
            try:
                if number and _SHARES_PORTS:
                    _check_unshared(family, place[0], number)
                # This lets a port be taken again at once, and keeps IPv6 off IPv4's.
                sock = socket.create_server(
                    (place[0], number, *place[2:]), family=family, backlog=_BACKLOG
                )
            except OSError as error:
                no_ipv6 = error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL)
                if sockets and no_ipv6:
                    continue
                raise
            sockets.append(undo.enter_context(sock))
            number = sock.getsockname()[1]  # so that port 0 is one port for both families
        undo.pop_all()
    return sockets


def _check_unshared(family: socket.AddressFamily, host: str | int, number: int) -> None:
    """Raise `OSError` if the port is held at an address that overlaps ours.

    Every system refuses the very same address, so each is tried for a moment. SO_EXCLUSIVEADDRUSE
    would serve only Windows, and could keep a host from taking its own port again after a game.
    """
    six = family == socket.AF_INET6
    everywhere = "::" if six else "0.0.0.0"
    ours = [interface.ip for interface in interfaces() if (":" in interface.ip) == six]
    for other in ours if host == everywhere else [everywhere]:
        with socket.socket(family) as probe:
            if sys.platform != "win32":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if six:
                probe.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
            try:
                probe.bind((other, number))
            except OSError as error:
                if error.errno in _BUSY:
                    raise
