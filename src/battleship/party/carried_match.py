"""An ordinary match between two players at a party, on a link that the organiser carries."""

import itertools
import math
from collections.abc import Iterator
from contextlib import aclosing
from dataclasses import replace

import trio

from battleship.match.options import Options
from battleship.match.stored_match import StoredMatch
from battleship.net.handshake import Peer
from battleship.net.multiplex import CarriedChannel
from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.protocol.errors import Altered
from battleship.protocol.frames import HAND_BACK
from battleship.protocol.log import Pairing
from battleship.protocol.outcome import Result
from battleship.protocol.party_frames import Clocks, Pair
from battleship.protocol.record import Person
from battleship.rules.ruleset import Rules
from battleship.session.activity import Ending
from battleship.session.driver import Session
from battleship.session.setup import Setup
from battleship.store.files import CannotOpen, InUse
from battleship.watch import party_news

_RETRY_SECONDS = 0.5
_HELD_ELSEWHERE = (
    "Your game is open in another battleship process.\nClose that, and it carries on here."
)


class CarriedMatch:
    """A session whose links come from the organiser, where another's would come from dialing."""

    def __init__(self, setup: Setup, options: Options, pair: Pair, organiser: Peer) -> None:
        """Raises `Altered`."""
        ours = pair.pairing.key(pair.role) == setup.me.identity.key
        if not (ours and isinstance(pair.rules, Rules)):
            raise Altered("a match is for another key, or on rules that this release does not know")
        agreed = pair.friendly.agreed if pair.friendly else True
        terms = replace(
            options,
            rules=pair.rules,
            best_of=pair.friendly.best_of if pair.friendly else 1,
            agreed=agreed,
            accept_rules=agreed or options.accept_rules,
            friendly=pair.friendly is not None,
            nth=pair.nth,
            party=True,
            wait=None,
            afresh=False,
        )
        self.pair, self.id = pair, pair.pairing.id
        self.session = Session(setup.taking(pair.role, terms), self._connect)
        self.finished = trio.Event()
        self._peer = Peer(pair.opponent, organiser.pairing, (HAND_BACK,))
        self._channel: CarriedChannel | None = None
        self._new_channels, self._channels = trio.open_memory_channel[CarriedChannel](math.inf)
        self._opening = trio.CancelScope()
        self._clocks = ev.ForfeitClock(None, None)

    @property
    def result(self) -> Result | None:
        """Of the newest game, by our own referee, once the player has been told it."""
        return self.session.match.result if self.session.match else None

    @property
    def opponent_is_away(self) -> bool:
        return Side.OPPONENT in self._clocks.away

    async def run(self) -> Ending:
        ending = await self.session.run()
        self.finished.set()
        return ending

    def carry(self, channel: CarriedChannel) -> None:
        """Play on over this channel."""
        self._channel = channel
        if self.finished.is_set():
            channel.end()
        else:
            self._new_channels.send_nowait(channel)

    async def end(self) -> None:
        """Once every frame that has come has been taken."""
        if self._channel:
            self._channel.end()
        self._new_channels.close()
        self._opening.cancel()
        await self.finished.wait()

    def clock_news(self, frame: Clocks) -> Iterator[Event]:
        """Our link is to the organiser, so only the organiser can say if the opponent is away."""
        was_away, name = self.opponent_is_away, self.pair.opponent.name
        self._clocks = party_news.clocks(frame, self.pair.role)
        yield self._clocks
        if self.opponent_is_away and not was_away:
            friendly = "and the match waits. You can also go back to the lobby"
            then = friendly if self.pair.friendly else "and forfeits if their clock runs out"
            yield ev.Notice(f"{name} is away, {then}.")
        elif was_away and not (self.opponent_is_away or frame.paused):
            yield ev.Notice(f"{name} is back.")

    async def _connect(self, session: Session) -> None:
        if stored := await self._open():
            session.reopen(stored)
            async for channel in self._channels:
                async with aclosing(channel):
                    await session.seat(stored, channel, self._peer)()
        session.stop(patience=0)

    async def _open(self) -> StoredMatch | None:
        """A program of ours that was only suspended holds the match until it is closed."""
        with self._opening:
            for attempt in itertools.count():
                try:
                    return open_match(self.session, self.pair.pairing, self.pair.opponent)
                except (InUse, CannotOpen) as error:
                    if not attempt:
                        held = isinstance(error, InUse)
                        self.session.show(ev.Failed(_HELD_ELSEWHERE if held else str(error)))
                await trio.sleep(_RETRY_SECONDS)
        return None


def open_match(session: Session, pairing: Pairing, opponent: Person) -> StoredMatch:
    """Our copy of a match that an organiser has arranged. Raises `StoreError`."""
    store = session.store
    stored = store.reopen(pairing.id, pairing.key(session.role.other))
    stored = stored or store.start(pairing, opponent)
    store.note_address(stored, "", 0)
    return stored
