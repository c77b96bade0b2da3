"""The organiser's end of one player's connection."""

from typing import Protocol

import trio

from battleship.net.link import Link
from battleship.net.multiplex import Multiplexer
from battleship.party.party import Entrant, Party
from battleship.party.table import StandIn, Table
from battleship.protocol import limits
from battleship.protocol.frames import Goodbye
from battleship.protocol.outcome import Stage
from battleship.protocol.party_frames import Pair, PartyFrame, Readiness
from battleship.protocol.wire import Map
from battleship.rules.ruleset import Role


class Organising(Protocol):
    """What a connection needs of the organiser."""

    party: Party

    def ready_changed(self, player: Entrant, ready: bool) -> None: ...

    def table_changed(self, table: Table) -> None: ...

    def standings_for(self, player: Entrant) -> Map: ...


class PlayerConnection:
    """Gives a player each of their games in turn, and the standings in between.

    A game is an ordinary link, on which the organiser stands in for the opponent.
    """

    def __init__(
        self,
        multiplexer: Multiplexer,
        player: Entrant,
        organiser: Organising,
        run: bytes,
        missed: Table | None,
    ) -> None:
        """`missed` is a game of theirs that ended while they were away."""
        self.player, self.run = player, run
        self._organiser, self._missed = organiser, missed
        self._multiplexer = multiplexer
        self._game: tuple[Table, Link, trio.CancelScope] | None = None
        self._standings_due = True
        self._woken = trio.Event()
        self._scope = trio.CancelScope()

    async def serve(self) -> bool:
        """Until the connection ends. Returns whether the player said goodbye."""
        left, multiplexer = False, self._multiplexer
        with self._scope:
            async with multiplexer.running(), trio.open_nursery() as nursery:
                nursery.start_soon(self._lead, nursery.cancel_scope)
                while not (left := isinstance(frame := await multiplexer.receive(), Goodbye)):
                    if isinstance(frame, Readiness):
                        self._organiser.ready_changed(self.player, frame.ready)
                nursery.cancel_scope.cancel()
        return left

    def drop(self) -> None:
        self._multiplexer.cut()
        self._scope.cancel()

    def post(self, frame: PartyFrame) -> None:
        self._multiplexer.post(frame)

    def refresh(self) -> None:
        """The standings have changed."""
        self._standings_due = True
        self.wake()

    def wake(self) -> None:
        """Something has happened to this player, or to their game."""
        self._woken.set()
        if self._game:
            table, link, scope = self._game
            link.wake()
            if table.ruling or self._organiser.party.stage is Stage.OVER:
                if link.synced:
                    link.leave()
                scope.deadline = min(scope.deadline, trio.current_time() + limits.HEARTBEAT_SECONDS)

    async def _lead(self, connection: trio.CancelScope) -> None:
        party, player = self._organiser.party, self.player
        if self._missed:
            await self._play(self._missed)
        elif player.table:
            # So that a player who comes back in the middle of a game knows that it is at a party.
            await self._multiplexer.send(self._organiser.standings_for(player))
        while not (player.removed and player.table is None):
            self._woken = trio.Event()
            if player.table and party.stage is not Stage.OVER:
                await self._play(player.table)
            elif self._standings_due:
                self._standings_due, final = False, party.stage is Stage.OVER
                await self._multiplexer.send(self._organiser.standings_for(player))
                if final:
                    break
            else:
                await self._woken.wait()
        else:
            self._multiplexer.fail("you were removed")
        connection.cancel()

    async def _play(self, table: Table) -> None:
        organiser, multiplexer, heading = self._organiser, self._multiplexer, table.record.heading
        role = Role.HOST if table.players[Role.HOST] == self.player.number else Role.GUEST
        channel = multiplexer.carry(table.id)
        await multiplexer.send(
            Pair(heading.pairing, role, heading.person(role.other), organiser.party.rules)
        )
        link = Link(
            channel, StandIn(table, role), lambda _: organiser.table_changed(table), hand_back=True
        )
        table.clocks.tell_again()
        with trio.CancelScope() as scope:
            self._game = table, link, scope
            self.wake()
            await link.run()
        self._game = None
        await channel.aclose()
        # If the link ended on an error, nothing more can be played on it, and the clock decides.
        while table.ruling is None and organiser.party.stage is not Stage.OVER:
            self._woken = trio.Event()
            await self._woken.wait()
        if table.ruling:
            await multiplexer.send(table.ruling)
        self._standings_due = True
