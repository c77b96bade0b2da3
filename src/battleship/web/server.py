"""Runs Hypercorn on each connection to the web port, with TLS or without, as it begins."""

import logging
import math
import socket
import ssl
import sys
from datetime import UTC, datetime
from functools import partial
from typing import Any, NoReturn

import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext

from battleship.net.listener import Listener, serve_port
from battleship.net.port import Port
from battleship.store.home import Home
from battleship.web.certificate import web_certificate
from battleship.web.connections import Connection, Connections
from battleship.web.site import Site

_log = logging.getLogger(__name__)

_TLS_HANDSHAKE = b"\x16"
"""The first byte of every TLS connection, and of no HTTP request."""


async def serve_page(port: Port, home: Home, host_key: bytes, listener: Listener) -> NoReturn:
    """Serve the page, and give its links to the listener, until cancelled."""
    tls = web_certificate(home, port.addresses(), datetime.now(UTC)).context()
    async with trio.open_nursery() as links:
        site = Site(listener, host_key, links.start_soon)
        await serve_port(port, partial(_arrive, site, tls, _config(), Connections()))
    raise AssertionError("unreachable")


def _config() -> Config:
    config = Config()
    config.errorlog = _log
    config.include_server_header = False
    # `Connection` keeps the time, and a link's one connection may carry any number of requests.
    config.keep_alive_timeout = math.inf
    config.keep_alive_max_requests = sys.maxsize
    # A browser may open this many before it has our settings, and one too many ends the connection.
    config.h2_max_concurrent_streams = 100
    config.h2_max_header_list_size = config.h11_max_incomplete_size
    return config


async def _arrive(
    site: Site, tls: ssl.SSLContext, config: Config, among: Connections, stream: trio.SocketStream
) -> None:
    """Hypercorn's own `serve` takes one scheme for each port, and any number of connections."""

    async def speak_http(connection: Connection) -> None:
        try:
            carrier: Any = connection
            if await connection.socket.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
                carrier = trio.SSLStream(connection, tls, server_side=True, https_compatible=True)
            application = ASGIWrapper(partial(site, connection))
            await TCPServer(application, config, WorkerContext(None), {}, carrier).run()
        except* Exception:
            # Hypercorn lets some junk through as an exception, which must end only this connection.
            _log.info("A connection from %s failed", connection.peer, exc_info=True)
        finally:
            connection.drop()

    try:
        connection = Connection(stream, among)
    except OSError:  # it has gone already
        return
    async with trio.open_nursery() as nursery:
        nursery.start_soon(speak_http, connection)
        await connection.wait_dropped()
        nursery.cancel_scope.cancel()
