"""Reaching a host, and saying why when that fails."""

import socket
from collections.abc import Callable, Sequence

import trio

from battleship.net.address import Address, NetError, NobodyListening, as_ip, link_local_zones

REDIAL_SECONDS = 0.5
_ATTEMPT_SECONDS = 8
_STAGGER_SECONDS = 0.05
FIREWALL = "let Python through the host's firewall"
_NO_IPV6 = "This machine has none with IPv6, so use another of the host's addresses."


async def dial(
    addresses: Callable[[], Sequence[Address]], on_failure: Callable[[Address, NetError], None]
) -> tuple[trio.SocketStream, Address]:
    """Race the addresses, earlier ones with a head start, twice a second until one answers.

    A new attempt does not wait for the last one: TCP backs off for up to a minute, and would
    notice only then that the path had come back.
    """
    answered: list[tuple[trio.SocketStream, Address]] = []

    looking_up: set[str] = set()

    async def attempt(address: Address) -> None:
        # A lookup holds a thread until it ends, even once nobody is waiting for it.
        if address.host in looking_up:
            return
        errors: list[BaseException] = []
        try:
            looking_up.add(address.host)
            hosts = await _look_up(address.host)
        except (OSError, UnicodeError) as error:
            hosts, errors = [], [error]
        finally:
            looking_up.remove(address.host)
        with trio.move_on_after(_ATTEMPT_SECONDS):
            async with trio.open_nursery() as knocks:
                for host in hosts:
                    knocks.start_soon(knock, address, host, errors)
            if not answered:
                on_failure(address, _explain(address, errors))

    async def knock(address: Address, host: str, errors: list[BaseException]) -> None:
        try:
            stream = await trio.open_tcp_stream(host, address.port)
        except OSError as error:
            errors.append(error)
            return
        if answered:
            stream.socket.close()
        else:
            answered.append((stream, address))
            nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        while True:
            for address in addresses():
                nursery.start_soon(attempt, address)
                await trio.sleep(_STAGGER_SECONDS)
            await trio.sleep(REDIAL_SECONDS - _STAGGER_SECONDS)
    return answered[0]


async def _look_up(host: str) -> list[str]:
    if as_ip(host):
        return [host]
    places = (info[4] for info in await trio.socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM))
    return [f"{ip}%{rest[-1]}" if rest and rest[-1] else str(ip) for ip, _, *rest in places]


def no_answer(address: str) -> NetError:
    return NetError(
        f"No answer from {address}.\n"
        f"Check the address and that you are on one network, and {FIREWALL}."
    )


def _explain(address: Address, errors: list[BaseException]) -> NetError:
    if any(isinstance(error, socket.gaierror | UnicodeError) for error in errors):
        return NetError(
            f"No machine called {address.host} was found.\n"
            "Check the spelling, or use the numbers on the host's screen."
        )
    # trio keeps the causes of a failure to connect behind one error, in a group.
    causes = [error.__cause__ or error for error in errors]
    if causes and BaseExceptionGroup("", causes).subgroup(ConnectionRefusedError):
        return NobodyListening(
            f"Nothing is listening at {address}.\n"
            "Has your opponent run `battleship host`? Their screen shows the line to type. "
            "If so, their firewall may be refusing you."
        )
    if address.host.lower().startswith("fe80:") and "%" not in address.host:
        tries = [address._replace(host=f"{address.host}%{zone}") for zone in link_local_zones()]
        return NetError(
            f"{address.host} needs your own network interface after it.\n"
            + (f"Try {' or '.join(each.short for each in tries[:3])}." if tries else _NO_IPV6)
        )
    return NetError(
        f"{address} is unreachable from this machine.\n"
        f"Check the address and that you are on one network, and {FIREWALL}."
    )
