"""The web port, and the link to it. The first screen waits for this, so it loads nothing slow.

A browser files a page's storage, and with it the guest's key, under the address and the port. So
the port is kept from one run to the next, in the file that also holds the certificate.
"""

import contextlib
from typing import Any
from urllib.parse import quote

from battleship.net.address import Address
from battleship.net.port import Port, open_port
from battleship.store.files import FromNewerRelease, StoreError
from battleship.store.home import Home, read_json, write_json

DEFAULT_WEB_PORT = 7480


def open_web_port(home: Home, bind: str, asked: int | None, had: int | None = None) -> Port:
    """Listen on the port asked for; else on the one that a match `had`, or the one that is kept.

    If `asked` is 0, any free port will do in place of those. Raises `NetError`.
    """
    kept = read_kept(home).get("port")
    if type(kept) is not int or not 0 < kept < 2**16:
        kept = None
    wanted = had or kept
    port = open_port(bind, asked, wanted, default=DEFAULT_WEB_PORT, option="--browser-port")
    if asked or not kept:
        keep(home, port=port.number)
    notice = ""
    if wanted and not asked and port.number != wanted:
        notice = (
            f"Port {wanted} is busy, so the page is on port {port.number}.\n"
            f"A browser finds an unfinished game only on port {wanted}."
        )
    return port._replace(notice=notice)


def links(port: Port, code: str | None) -> tuple[str, ...]:
    """What a browser opens, for each address. The likeliest is first."""
    fragment = f"#code={quote(code, safe='')}" if code else ""
    return tuple(f"https://{Address(host, port.number)}/{fragment}" for host in port.addresses())


def read_kept(home: Home) -> dict[str, Any]:
    """Nothing, if the file cannot be used: all that it holds can be made again."""
    try:
        return read_json(home.web_file)
    except (OSError, StoreError):
        return {}


def keep(home: Home, **changes: int | str) -> None:
    """If this fails, the only cost is that a browser warns again. A newer file is left alone."""
    try:
        kept = read_json(home.web_file)
    except FromNewerRelease:
        return
    except (OSError, StoreError):
        kept = {}
    with contextlib.suppress(OSError):
        write_json(home.web_file, kept | changes, durable=False)
