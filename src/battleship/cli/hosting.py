"""`host`: one match behind a port, with a coach beside it, and watchers if they are allowed."""

from functools import cache, partial

from battleship.net.channel import Channel
from battleship.net.handshake import GreetedGuest
from battleship.net.listener import Serve
from battleship.net.port import Port
from battleship.player.events import Listening
from battleship.protocol.coach_frames import COACH
from battleship.protocol.party_frames import WATCH
from battleship.protocol.record import Record
from battleship.protocol.wire import Map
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

    @cache
    def coach() -> Admission:
        """It is loaded with the first question, since only a page ever asks one."""
        from battleship.coach_server.server import CoachServer
        from battleship.player.thinker import Thinker

        return CoachServer(setup.store.home, live, Thinker()).admit

    async def ask_coach(channel: Channel, guest: GreetedGuest, asked: Map) -> Serve:
        return await coach()(channel, guest, asked)

    extras: dict[str, Admission] = {COACH: ask_coach}
    if watchers:
        extras[WATCH] = watchers.admit
    listen = partial(host, entrance, extras)
    session = Session(
        setup,
        listen,
        invite=entrance.invite,
        observer=watchers,
        serves_page=lambda: entrance.web is not None,
    )
    return session
