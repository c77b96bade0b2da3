"""`host`: one match behind a port, with a coach beside it, and watchers if they are allowed."""

from functools import partial

from battleship.coach_server.server import CoachServer
from battleship.net.port import Port
from battleship.player.events import Listening
from battleship.player.thinker import Thinker
from battleship.protocol.coach_frames import COACH
from battleship.protocol.party_frames import WATCH
from battleship.protocol.record import Record
from battleship.session.driver import Session
from battleship.session.entrance import Entrance
from battleship.session.host import Admission, host
from battleship.session.setup import Setup
from battleship.watch.server import WatchServer


def hosting(setup: Setup, port: Port, web: Port | None, shown: Listening) -> Session:
    """The player has seen `shown`."""
    entrance = Entrance(port, web, shown, setup.show)
    watchers = WatchServer() if setup.options.watchers else None

    def live(match: bytes) -> Record | None:
        stored = session.stored
        return stored.journal.saved.record if stored and stored.id == match else None

    extras: dict[str, Admission] = {COACH: CoachServer(setup.store.home, live, Thinker()).admit}
    if watchers:
        extras[WATCH] = watchers.admit
    listen = partial(host, entrance, extras)
    session = Session(setup, listen, invite=entrance.invite, observer=watchers)
    return session
