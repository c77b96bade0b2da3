"""An ordinary match between two players at a party, on a link that the organiser carries."""

import math
from contextlib import aclosing

import trio

from battleship.net.handshake import Peer
from battleship.net.multiplex import CarriedChannel
from battleship.protocol.frames import HAND_BACK
from battleship.protocol.party_frames import Pair
from battleship.session.activity import Ending
from battleship.session.driver import Session
from battleship.session.setup import Setup


class CarriedMatch:
    """A session whose links come from the organiser, where another's would come from dialing."""

    def __init__(self, setup: Setup, pair: Pair, organiser: Peer) -> None:
        self.pair, self.id = pair, pair.pairing.id
        self.session = Session(setup, self._connect)
        self.finished = trio.Event()
        self._peer = Peer(pair.opponent, organiser.pairing, (HAND_BACK,))
        self._channel: CarriedChannel | None = None
        self._new_channels, self._channels = trio.open_memory_channel[CarriedChannel](math.inf)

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
        await self.finished.wait()

    async def _connect(self, session: Session) -> None:
        pair, store = self.pair, session.store
        stored = store.reopen(self.id, pair.pairing.key(pair.role.other))
        stored = stored or store.start(pair.pairing, pair.opponent)
        store.note_address(stored, "", 0)
        session.reopen(stored)
        async for channel in self._channels:
            async with aclosing(channel):
                await session.seat(stored, channel, self._peer)()
        session.stop(patience=0)
