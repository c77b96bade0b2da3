"""The organiser's end of one player's connection."""

import math
from typing import Protocol

import trio

from battleship.net.link import Link
from battleship.net.multiplex import Multiplexer
from battleship.party.ledger import Entrant
from battleship.party.party import Party
from battleship.party.table import StandIn, Table
from battleship.protocol import limits
from battleship.protocol.frames import Goodbye
from battleship.protocol.outcome import Stage
from battleship.protocol.party_frames import Pair, PartyFrame, Readiness
from battleship.protocol.wire import Map

_TOLD_SECONDS = 1
"""A frame that comes so long after a match's last word shows that the player has had that."""


class Organising(Protocol):
    """What a connection needs of the organiser."""

    party: Party

    def take(self, player: Entrant, frame: PartyFrame) -> None: ...

    def table_changed(self, table: Table) -> None: ...

    def standings_for(self, player: Entrant) -> Map: ...


class PlayerConnection:
    """Gives a player each of their matches in turn, and the standings.

    A match is an ordinary link, on which the organiser stands in for the opponent.
    """

    def __init__(
        self,
        multiplexer: Multiplexer,
        player: Entrant,
        organiser: Organising,
        missed: Table | None,
        *,
        stale_no: bool,
    ) -> None:
        """`missed` is a match of theirs that ended while they were away.

        With `stale_no`, their program says that they are not ready only because of another party.
        """
        self.player, self._multiplexer = player, multiplexer
        self._organiser, self._missed, self._stale_no = organiser, missed, stale_no
        self._game: tuple[Table, Link, trio.CancelScope] | None = None
        self._standings_due = True
        self._final: Map | None = None
        """Final standings that are yet to be sent, which no later ones may replace."""
        self._ended: tuple[bytes, float] = b"", math.inf
        """The last match whose end was sent, and when."""
        self._woken = trio.Event()
        self._scope = trio.CancelScope()

    @property
    def heard(self) -> float:
        return self._multiplexer.heard

    async def serve(self) -> bool:
        """Until the connection ends. Returns whether the player said goodbye."""
        left, multiplexer = False, self._multiplexer
        with self._scope:
            async with multiplexer.running(), trio.open_nursery() as nursery:
                nursery.start_soon(self._lead, nursery.cancel_scope)
                while not (left := isinstance(frame := await multiplexer.receive(), Goodbye)):
                    self.note_told(surely=isinstance(frame, Readiness))
                    if not (self._stale_no and frame == Readiness(ready=False)):
                        self._organiser.take(self.player, frame)
                    self._stale_no = False
                nursery.cancel_scope.cancel()
        self.note_told(surely=left)
        return left

    def note_told(self, *, surely: bool = False) -> None:
        match, sent = self._ended
        if self.player.untold == match and (surely or self.heard > sent + _TOLD_SECONDS):
            self._organiser.party.note_told(self.player)

    def dismiss(self) -> None:
        """End it with a goodbye."""
        self._scope.cancel()

    def drop(self) -> None:
        self._multiplexer.cut()
        self._scope.cancel()

    def post(self, frame: PartyFrame | Map) -> None:
        self._multiplexer.post(frame)

    def refresh(self) -> None:
        """The standings have changed. In a match, only someone with a screen has a use for them."""
        player = self.player
        if self._game and not self._game[0].over:
            if player.stays and not player.person.bot:
                self.post(self._organiser.standings_for(player))
        elif self._organiser.party.stage is Stage.OVER:
            self._final = self._organiser.standings_for(player)
        else:
            self._standings_due = True
        self.wake()

    def wake(self) -> None:
        """Something has happened to this player, or to their match."""
        self._woken.set()
        if self._game:
            table, link, scope = self._game
            link.wake()
            if table.over:
                if link.synced:
                    link.leave()
                scope.deadline = min(scope.deadline, trio.current_time() + limits.HEARTBEAT_SECONDS)

    async def _lead(self, connection: trio.CancelScope) -> None:
        party, player, send = self._organiser.party, self.player, self._multiplexer.send
        # Before any game come the standings of its tournament, which say that it is at a party.
        told = None
        if self._missed:
            await self._play(self._missed)
        while not (player.removed and player.match is None):
            self._woken = trio.Event()
            table = party.tables.get(player.match or b"")
            playable = table if table and (player.stays or not table.friendly) else None
            if playable and told == party.tournament_id and not self._final:
                await self._play(playable)
            elif self._final or self._standings_due or playable:
                standings = self._final or self._organiser.standings_for(player)
                self._standings_due &= self._final is not None and party.stage is not Stage.OVER
                self._final = None
                await send(standings)
                over, told = standings["stage"] == Stage.OVER, standings["tournament"]
                if over and not player.stays:
                    self._multiplexer.see_off()
                    break
            else:
                await self._woken.wait()
        else:
            self._multiplexer.fail("you were removed")
        connection.cancel()

    async def _play(self, table: Table) -> None:
        organiser, multiplexer, heading = self._organiser, self._multiplexer, table.record.heading
        role, number = table.role_of(self.player.number), self.player.number
        nth = max(1, organiser.party.ledger.tournament.tally.results(number) + (not table.over))
        channel = multiplexer.carry(table.id)
        whom = heading.pairing, role, heading.person(role.other), table.rules
        how = table.friendly, table.over or None, None if table.friendly else nth
        await multiplexer.send(Pair(*whom, *how))
        link = Link(
            channel, StandIn(table, role), lambda _: organiser.table_changed(table), hand_back=True
        )
        table.clocks.tell_again()
        with trio.CancelScope() as scope:
            self._game = table, link, scope
            self.refresh() if self._standings_due and not table.over else self.wake()
            await link.run()
        self._game = None
        await channel.aclose()
        # If the link ended on an error, nothing more can be played on it, and the clock decides.
        while not table.over:
            self._woken = trio.Event()
            await self._woken.wait()
        if table.ending:
            await multiplexer.send(table.ending)
        self._ended, self._standings_due = (table.id, trio.current_time()), True
