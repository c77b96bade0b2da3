"""Addresses as people type them, and this machine's own in order of usefulness."""

import re
import socket
import sys
import unicodedata
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

import ifaddr

DEFAULT_PORT = 7440
_EXAMPLES = "Type it as the host's screen shows it, like 192.168.1.5 or 192.168.1.5:7441."


class NetError(Exception):
    """What happened, and on a second line what to try."""


class NobodyListening(NetError):
    """The machine is there, and the program is not."""


class BadAddress(NetError):
    """Text that does not give exactly one address."""

    def __init__(self, text: str, cause: str) -> None:
        super().__init__(f"{text[:80]!r} is not an address: {cause}.\n{_EXAMPLES}")
        self.cause = f"{cause}."


class Address(NamedTuple):
    """A machine, by its numbers or its name, and a TCP port on it."""

    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def short(self) -> str:
        return self.host if self.port == DEFAULT_PORT else str(self)


_PUNCTUATION = {"。": ".", "｡": ".", "、": ",", "∶": ":", "—": "--"} | dict.fromkeys("‐‑‒–−", "-")
_QUOTES = re.compile(r"""["'`´“”„‘’«»‹›「」『』<>()*]""")
_COMMAND = re.compile(r".*\bbattleship(?:\.exe)?\s+join\s|^\W*join\s", re.IGNORECASE | re.DOTALL)
_URL = re.compile(r"(?:[a-z][a-z0-9+.-]*:)?//(?:[^/@]*@)?([^/?#]*).*|([^/]*)/.*", re.IGNORECASE)
_IPV4 = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}")
_PORT_APART = re.compile(
    r"(?:(?<=[0-9\]])(?:\s+:\s*|:\s+|\s+(?=[0-9]{4}))|,?\s+(?:on\s+)?port:?\s*)([0-9]+)\b(?![.:]\w)",
    re.IGNORECASE,
)
_LONGEST = 1000
_NUMERIC = re.compile(r"[0-9]\.[0-9]+\.[0-9]|::|(?::[0-9a-f]{1,4}){7}|://", re.IGNORECASE)


def join_arguments(pasted: str) -> list[str]:
    """What follows `join`, from an address or the host's whole line. Raises `BadAddress`."""
    address, options = _split(pasted)
    return [_read(address, None, pasted).short, *options]


def parse_address(text: str, port: int | None = None) -> Address:
    """One address, amid whatever was copied with it. `port` is what --port gave.

    Raises `BadAddress`.
    """
    address, options = _split(text)
    if options:
        raise BadAddress(text, f"{options[0]} is inside its quotes")
    return _read(address, port, text)


def in_decimal(host: str) -> str:
    """Without the zeros that some routers show, which the resolver would take for octal."""
    if not _IPV4.fullmatch(host.removesuffix(".")):
        return host
    return ".".join(str(int(number)) for number in host.removesuffix(".").split("."))


def _split(text: str) -> tuple[str, list[str]]:
    """The text before any options, and the options, in plain characters."""
    if len(text) > _LONGEST:
        raise BadAddress(text, f"it is over {_LONGEST} characters long")
    plain = _QUOTES.sub(" ", "".join(map(_plain, text)))
    address, *rest = re.split(r"\s(?=--[a-z])", _COMMAND.sub("", plain, count=1), maxsplit=1)
    return address, "".join(rest).split()


def _plain(character: str) -> str:
    """Only the same character in another width: Unicode's own folding would turn ² into 2."""
    if unicodedata.category(character) == "Cf":
        return ""  # chat programs put invisible marks round numbers
    if unicodedata.decomposition(character).startswith(("<wide>", "<small>")):
        return unicodedata.normalize("NFKC", character)
    if character.isdecimal():
        return str(int(character))
    return _PUNCTUATION.get(character, character)


def _read(text: str, port: int | None, whole: str) -> Address:
    text = _PORT_APART.sub(r":\1", text)
    # A name may end in a dot, which keeps the resolver from adding this network's domain.
    words = [word for word in (word.rstrip(",;!?") for word in text.split()) if word.strip(".")]
    # In a sentence, only numbers or a link can be told from the other words.
    marked = list(filter(_NUMERIC.search, words)) if len(words) > 1 else []
    found = list(dict.fromkeys(_address(word, port, whole) for word in marked or [" ".join(words)]))
    if len(found) > 1:
        raise BadAddress(whole, f"it could be {found[0].short} or {found[1].short}")
    return found[0]


def _address(word: str, port: int | None, whole: str) -> Address:
    # A label may run into the numbers, and a link may be in Markdown's brackets.
    host, written = re.sub(r"^[^\W\d]+:(?=[0-9]+\.)|^\[([^]]*\.[^]]*)\]$", r"\1", word), None
    if found := _URL.fullmatch(host):
        host = (found[1] or found[2] or "").replace("%25", "%")
    if found := re.fullmatch(r"\[([^\]]*)\](?::(.*))?|([^:]*):([^:]*)", host):
        host, written = (found[1], found[2]) if found[1] is not None else (found[3], found[4])
    if written is not None:
        written = written.removesuffix(".")
        if not re.fullmatch("[0-9]{1,5}", written) or not 1 <= int(written) <= 65535:
            raise BadAddress(whole, "a port is a number from 1 to 65535")
        if port not in (None, int(written)):
            raise BadAddress(whole, f"it names another port than --port {port}")
        port = int(written)
    host = in_decimal(host)
    # The resolver would take 192.168.1 for 192.168.0.1, which nobody means.
    if re.fullmatch(r"[0-9., ]+|[0-9]+\.[0-9.:]+", unicodedata.normalize("NFKC", host)):
        if as_ip(host) is None:
            raise BadAddress(whole, "it needs four numbers from 0 to 255, with dots between")
    elif ":" in host:
        host = host.removesuffix(".")
        if as_ip(host) is None:
            raise BadAddress(whole, "it is not a whole IPv6 address")
    elif len(host) > 253 or not re.fullmatch(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?", host):
        raise BadAddress(whole, "it is neither numbers nor a machine's name")
    return Address(host, DEFAULT_PORT if port is None else port)


def as_ip(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    ip = as_ip(host)
    return ip.is_loopback if ip else host.lower().rstrip(".") == "localhost"


def is_this_machine(host: str) -> bool:
    return is_loopback(host) or _can_bind(host)


def is_elsewhere(host: str) -> bool:
    """Whether this is one machine's address, and not another way of saying "here"."""
    ip = as_ip(host)
    if isinstance(ip, IPv6Address) and ip.ipv4_mapped:
        ip = ip.ipv4_mapped
    return ip is not None and not (ip.is_loopback or ip.is_unspecified or ip.is_multicast)


class Interface(NamedTuple):
    """One address of one of this machine's network adapters."""

    name: str
    ip: str
    prefix: int
    up: bool = True


_NOT_THE_LAN = re.compile(
    r"^(docker|br-|virbr|lx[cd]br|podman|cni|flannel|cali|vboxnet|vmnet|bridge1|awdl|llw"
    r"|u?tun|tap|wg|ppp|zt|ipsec|gpd|cscotun|nordlynx)"
    r"|vpn|tailscale|wireguard|wintun|zerotier|hamachi|virtualbox|vmware|hyper-v|vethernet",
    re.IGNORECASE,
)
_CARRIER = ip_network("100.64.0.0/10")


def interfaces() -> list[Interface]:
    found = []
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            # On Windows these are the driver's name and the connection's. Elsewhere they are one.
            name = f"{adapter.nice_name} {ip.nice_name}"
            if isinstance(ip.ip, str):
                found.append(Interface(name, ip.ip, ip.network_prefix, _can_bind(ip.ip)))
            else:
                found.append(Interface(name, ip.ip[0], ip.network_prefix))
    return found


def link_local_zones() -> list[str]:
    """What may follow the % of a link-local IPv6 address on this machine, the likeliest first.

    That is an adapter's name, but on Windows its number.
    """
    ranked = []
    for adapter in ifaddr.get_adapters():
        hosts = [ip.ip if isinstance(ip.ip, str) else ip.ip[0] for ip in adapter.ips]
        if any(host.startswith("fe80:") for host in hosts) and not any(map(is_loopback, hosts)):
            scopes = [ip.ip[2] for ip in adapter.ips if not isinstance(ip.ip, str)]
            zone = str(max(scopes)) if sys.platform == "win32" else adapter.name
            name = " ".join([adapter.nice_name, *(ip.nice_name for ip in adapter.ips)])
            ranked.append((bool(_NOT_THE_LAN.search(name)), len(scopes) == len(hosts), zone))
    return [zone for *_, zone in sorted(ranked)]


def _can_bind(ip: str) -> bool:
    """ifaddr also lists the addresses of adapters that are unplugged."""
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind((ip, 0))
    except OSError:
        return False
    return True


def likeliest_first(found: Iterable[Interface]) -> list[str]:
    """The addresses that a guest could use. The hostname and the default route both mislead."""

    def rank(interface: Interface) -> tuple[bool, ...]:
        ip = ip_address(interface.ip)
        tunnel = ip in _CARRIER or (ip.version == 4 and interface.prefix >= 31)
        return (
            not interface.up,
            tunnel or bool(_NOT_THE_LAN.search(interface.name)),
            ip.is_link_local,
            ip.version == 6,
            not interface.ip.startswith("192.168."),
            not ip.is_private,
            interface.ip.startswith("172."),
        )

    usable = [i for i in found if not ip_address(i.ip).is_loopback]
    # A link-local IPv6 address needs the guest's own interface after it, which we cannot know.
    typeable = [i for i in usable if not i.ip.startswith("fe80:")] or usable
    return list(dict.fromkeys(i.ip for i in sorted(typeable, key=rank))) or ["127.0.0.1"]
