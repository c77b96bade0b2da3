"""One game of a player at a party: an ordinary match, in a session of its own."""

import math
from contextlib import aclosing
from dataclasses import replace

import trio

from battleship.match import narration
from battleship.match.options import Options
from battleship.net.channel import Channel
from battleship.net.handshake import Peer
from battleship.net.multiplex import CarriedChannel
from battleship.player import events as ev
from battleship.player.events import Event, ExitStatus, LinkState, Score, Side
from battleship.player.interface import Do
from battleship.protocol.outcome import Reason, Verdict
from battleship.protocol.party_frames import (
    Pair,
    Ruling,
)
from battleship.session import inputs as on
from battleship.session.driver import Session

_NOT_PASSED_ON = (ev.Offered, ev.Declined, ev.Ended)
"""At a party the rules are not for the players to agree, and a match's end is not the program's."""


class PartyGame:
    """One match: its session, and the `Player` that passes that session's events on."""

    def __init__(self, outer: Session, pair: Pair, options: Options, peer: Peer, name: str) -> None:
        self.pair, self.id = pair, pair.pairing.id
        self.over: ev.GameOver | None = None
        self.finished = trio.Event()
        self.session = outer.within(pair.role, options, self)
        self._outer, self._peer, self._name = outer, peer, name
        self._started = self._opponent_away = False
        self._channel: CarriedChannel | None = None
        self._new_channels, self._channels = trio.open_memory_channel[Channel](math.inf)

    def show(self, event: Event) -> None:
        self._started |= isinstance(event, ev.Started)
        if isinstance(event, ev.Connected):
            event = replace(event, name=self._name)
        if isinstance(event, ev.GameOver):
            self.over = event
        left = isinstance(event, ev.LinkChanged) and event.state is LinkState.LEFT
        if not (left or isinstance(event, _NOT_PASSED_ON)):
            self._outer.show(event)

    async def play(self, do: Do) -> None:
        """Its commands come by way of the party."""

    async def run(self) -> None:
        status = await self.session.run(self._connect)
        self.finished.set()
        if status is ExitStatus.USAGE:  # a fleet file that does not fit
            self._outer.fail(
                "You have left the party. Mend the fleet file, and join again.", status
            )

    def note_opponent(self, *, away: bool) -> None:
        """Our link is to the organiser, so only the organiser can tell us of theirs."""
        if away != self._opponent_away:
            self._opponent_away, name = away, self.pair.opponent.name
            gone = f"{name} is away, and forfeits unless they are back in time."
            self._outer.show(ev.Notice(gone if away else f"{name} is back."))

    def carry(self, channel: CarriedChannel) -> None:
        self._channel = channel
        if self.finished.is_set():
            channel.end()
        else:
            self._new_channels.send_nowait(channel)

    async def end(self, ruling: Ruling | None) -> None:
        """Once every frame that came before has been taken."""
        if self._channel:
            self._channel.end()
        self._new_channels.close()
        await self.finished.wait()
        won = ruling.winner if ruling else None
        winner = narration.side_of(won, self.pair.role) if won else None
        if self.over and (ruling is None or winner is self.over.winner):
            return
        if self.over and ruling and self.over.verdict is not Verdict.UNVERIFIED:
            self._outer.show(
                ev.Notice(f"The organiser counts that game otherwise: {ruling.message}")
            )
            return
        self._tell_unfinished(
            winner, ruling.message if ruling else "The organiser ended this game."
        )

    def _tell_unfinished(self, winner: Side | None, message: str) -> None:
        options, them = self.session.options, self.pair.opponent
        if not self._started:
            key, role = self.pair.pairing.fingerprint(self.pair.role.other), self.pair.role
            self.show(ev.Connected(them.name, them.bot, False, role, key, options.name))
            self.show(ev.Started(1, options.rules, Score(), hints=False, placing=False))
        score = Score(int(winner is Side.YOU), int(winner is Side.OPPONENT))
        record = self.session.stored.record_path if self.session.stored else None
        self.show(
            ev.GameOver(1, winner, Reason.FORFEIT, Verdict.UNVERIFIED, None, score, record, message)
        )

    async def _connect(self, session: Session) -> None:
        pair, store = self.pair, session.store
        stored = store.reopen(self.id, pair.pairing.key(pair.role.other))
        stored = stored or store.start(pair.pairing, pair.opponent)
        store.note_address(stored, "", 0)
        session.reopen(stored)
        async for channel in self._channels:
            async with aclosing(channel):
                await session.seat(stored, channel, self._peer)()
        session.handle(on.Stop(patience=0))
