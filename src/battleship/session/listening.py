"""What a host tells its own player about the port. It is needed before anything slow is loaded."""

import re
from collections.abc import Callable
from dataclasses import replace

from battleship.net.address import Address
from battleship.net.port import Port
from battleship.player.events import Event, Listening, Notice
from battleship.rules.ruleset import Rules


def listening(port: Port, code: str | None, rules: Rules, web: Port | None = None) -> Listening:
    addresses = tuple(port.addresses())
    # Only letters and digits count in a code, so it never needs a shell's quotes.
    bare_code = re.sub(r"[\W_]+", "-", code).strip("-") if code else None
    with_code = f" --code {bare_code}" if code else ""
    lines = []
    for host in addresses:
        address = Address(host, port.number).short
        quoted = f'"{address}"' if "[" in address else address  # zsh reads brackets as a pattern
        lines.append(f"battleship join {quoted}{with_code}")
    shown = Listening(port.number, addresses, code, tuple(lines), rules)
    if web is None:
        return shown
    from battleship.web.origin import links  # a game with no page loads none of its code

    return replace(shown, links=links(web, bare_code))


def announce(shown: Listening, port: Port, web: Port | None, show: Callable[[Event], None]) -> None:
    """The first time, with word of any port that had to move."""
    show(shown)
    for opened in (port, web):
        if opened and opened.notice:
            show(Notice(opened.notice))
