"""What a host tells its own player about the port. It is needed before anything slow is loaded."""

import re

from battleship.net.address import Address
from battleship.net.port import Port
from battleship.player.events import Listening
from battleship.rules.ruleset import Rules


def listening(port: Port, code: str | None, rules: Rules) -> Listening:
    addresses = tuple(port.addresses())
    # Only letters and digits count in a code, so it never needs a shell's quotes.
    with_code = " --code " + re.sub(r"[\W_]+", "-", code).strip("-") if code else ""
    lines = []
    for host in addresses:
        address = Address(host, port.number).short
        quoted = f'"{address}"' if "[" in address else address  # zsh reads brackets as a pattern
        lines.append(f"battleship join {quoted}{with_code}")
    return Listening(port.number, addresses, code, tuple(lines), rules)
