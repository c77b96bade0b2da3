"""`host`: one match behind a port, with watchers beside it if they are allowed."""

from functools import partial

from battleship.net.port import Port
from battleship.player.events import Listening
from battleship.protocol.party_frames import WATCH
from battleship.session.driver import Session
from battleship.session.entrance import Entrance
from battleship.session.host import host
from battleship.session.setup import Setup
from battleship.watch.server import WatchServer


def hosting(setup: Setup, port: Port, web: Port | None, shown: Listening) -> Session:
    """The player has seen `shown`."""
    entrance = Entrance(port, web, shown, setup.show)
    watchers = WatchServer() if setup.options.watchers else None
    listen = partial(host, entrance, {WATCH: watchers.admit} if watchers else {})
    return Session(setup, listen, invite=entrance.invite, observer=watchers)
