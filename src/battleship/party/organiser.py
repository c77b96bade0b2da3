"""Runs a party under trio: it admits players and watchers, carries their frames, and keeps time."""

import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

import trio

from battleship.net.address import NetError
from battleship.net.channel import Channel, Refused, as_frame
from battleship.net.handshake import CodeGuard, GreetedGuest, Me, greet_guest
from battleship.net.listener import Serve
from battleship.net.multiplex import Multiplexer
from battleship.party.connection import PlayerConnection
from battleship.party.party import Entrant, Party
from battleship.party.table import Table
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import Event, ExitStatus
from battleship.protocol import limits, schema
from battleship.protocol.errors import innermost
from battleship.protocol.frames import Admit, Cause, SeatRequest, Welcome
from battleship.protocol.outcome import Stage
from battleship.protocol.party_frames import PARTY, PARTY_FRAMES, WATCH, Enter
from battleship.protocol.wire import Map
from battleship.session.activity import Ending, refusal
from battleship.session.alarm import Alarm
from battleship.store.files import StoreError, reason
from battleship.store.party import PartyFolder
from battleship.watch import party_news
from battleship.watch.narration import WatcherNarrator
from battleship.watch.server import WatchServer

_log = logging.getLogger(__name__)

_TICK_SECONDS = 0.5
_LAST_WORD_SECONDS = 3
"""How long the players, and then the watchers, get to be told the final standings."""
_SAVED = "The party is saved: the same command carries on."


@dataclass(frozen=True, slots=True)
class Running:
    """The party goes on."""


@dataclass(frozen=True, slots=True)
class CannotSave:
    """The disk refuses, so nothing that must be stored can happen."""

    trouble: str


@dataclass(frozen=True, slots=True)
class Closing:
    """The party is over or is being left, and everyone is being told."""

    error: str = ""


OrganiserState = Running | CannotSave | Closing
Task = Callable[["Organiser"], Awaitable[None]]


class Organiser:
    """Drives a `Party`, for someone who has no fleet and gives the organiser's commands."""

    def __init__(
        self,
        folder: PartyFolder,
        me: Me,
        code: str | None,
        show: Callable[[Event], None],
        tasks: Sequence[Task],
        *,
        invite: Callable[[], None],
        boards: bool,
    ) -> None:
        """The `tasks` bring the players. With `boards`, every shot is shown too."""
        self.me, self.show = me, show
        self.guard = CodeGuard(code, me.rng) if code else None
        self.party = Party(folder, me.rng, trio.current_time)
        self.state: OrganiserState = Running()
        self._tasks, self._invite, self._boards = tasks, invite, boards
        self._watchers = WatchServer()
        self._connections: dict[Entrant, PlayerConnection] = {}
        self._narrators: dict[bytes, WatcherNarrator] = {}
        self._standings: tuple[Map, list[Entrant]] | None = None
        self._alarm, self._open_for_play = Alarm(), trio.CancelScope()

    async def run(self) -> Ending:
        with closing(self.party.folder):
            for table in self.party.tables.values():
                self._open(table)
            self._publish()
            async with trio.open_nursery() as workers:
                for task in self._tasks:
                    workers.start_soon(self._guarded, task)
                self._alarm.set(trio.current_time() + _TICK_SECONDS)
                workers.start_soon(self._alarm.run, self._advance)
                with self._open_for_play:
                    await trio.sleep_forever()
                await self._see_off()
                workers.cancel_scope.cancel()
        assert isinstance(self.state, Closing)
        if self.party.stage is Stage.OVER:
            return Ending(ExitStatus.DONE, f"The records are in {self.party.folder.records}")
        error = self.state.error
        return Ending(ExitStatus.COULD_NOT if error else ExitStatus.UNFINISHED, _SAVED, error)

    def stop(self, patience: float = 0) -> None:
        if not isinstance(self.state, Closing):
            self.state = Closing()
        self._open_for_play.cancel()

    def do(self, command: Command, typed: str = "") -> None:
        if not isinstance(self.state, Closing):
            with self._storing():
                self._obey(command)
            self._advance()

    async def admit(self, channel: Channel, *, trusted: bool = False) -> Serve:
        """The whole handshake. A `trusted` guest is in this process, and needs no code."""
        guard = None if trusted else self.guard
        guest = await greet_guest(channel, self.me, guard, PARTY, WATCH)
        await channel.send(Admit((), guest.confirm, guest.signature))
        asked = await channel.receive_map()
        if asked.get("type") == WATCH:
            return self._watchers.admit(channel, guest)
        if asked.get("type") != PARTY_FRAMES.types[Enter]:
            as_frame(SeatRequest, asked)
            raise Refused(Cause.UPGRADE, Cause.UPGRADE.sentence)
        request = schema.read(Enter, asked)
        player = self._identify(guest, request)
        if old := self._connections.get(player):
            old.drop()
        missed = self.party.finished_table(request.playing, player) if request.playing else None
        multiplexer = Multiplexer(channel, Welcome(guest.peer.pairing.id, settle=False))
        connection = PlayerConnection(multiplexer, player, self, request.run, missed)
        self._connections[player] = connection
        self.party.set_ready(player, ready=request.ready and not request.playing)
        return partial(self._serve, connection)

    # What a connection tells and asks

    def ready_changed(self, player: Entrant, ready: bool) -> None:
        self.party.set_ready(player, ready=ready)
        self._standings = None
        self._pair()

    def table_changed(self, table: Table) -> None:
        for connection in self._connections_at(table):
            connection.wake()
        if table.id not in self.party.tables:
            return
        self._watchers.show(table.record)
        if narrator := self._narrators.get(table.id):
            self._show_all(narrator.news())
        self._rule_if_due(table)

    def standings_for(self, player: Entrant) -> Map:
        written, order = self._standings or self._publish()
        opponent = self.party.next_for(player)
        return (
            written
            | {"you": order.index(player)}
            | ({"next": order.index(opponent)} if opponent else {})
        )

    # The rest

    def _obey(self, command: Command) -> None:
        party = self.party
        match command:
            case cmd.StartParty() if party.stage is not Stage.GATHERING:
                raise Rejection(Why.NOT_NOW, "The party has started.")
            case cmd.StartParty():
                if sum(not player.removed for player in party.players) < 2:
                    raise Rejection(Why.NOT_NOW, "A party needs two players.")
                party.begin()
            case cmd.EndParty() if party.stage is Stage.ENDING:
                party.abandon()
            case cmd.EndParty():
                party.stop_pairing()
            case cmd.RemovePlayer(name):
                named = (p for p in party.players if p.person.name.casefold() == name.casefold())
                if (player := next(named, None)) is None or player.removed:
                    raise Rejection(Why.UNCLEAR, f"Nobody here is called {name}.")
                party.remove(player)
                if connection := self._connections.get(player):
                    connection.wake()
            case cmd.InviteBrowser():
                self._invite()
            case _:
                raise refusal(command, "The organiser plays no game. Type help.")
        self._standings = None

    def _identify(self, guest: GreetedGuest, request: Enter) -> Entrant:
        """A player is a key and a name. Two programs running at once with both are two players."""
        party, person, key = self.party, guest.peer.person, guest.peer.pairing.guest_key

        def claim(player: Entrant) -> tuple[bool, bool, bool]:
            connection = self._connections.get(player)
            same_run = connection is not None and connection.run == request.run
            same_game = connection is None and party.was_in(request.playing, player)
            return same_run, same_game, connection is None

        alike = party.find(key, person.name)
        known = max(alike, key=claim) if any(any(claim(player)) for player in alike) else None
        if known and known.removed:
            raise Refused(Cause.REMOVED, Cause.REMOVED.sentence)
        if known:
            return known
        if guest.barred:
            raise Refused(guest.barred, guest.barred.sentence)
        if len(party.players) >= limits.PLAYERS:
            raise Refused(
                Cause.FULL, f"This party has {limits.PLAYERS} players, which is the limit."
            )
        if party.stage in (Stage.ENDING, Stage.OVER):
            raise Refused(Cause.NO_MATCH, "This party is ending, and no more games will start.")
        try:
            return party.add(key, person)
        except OSError as error:
            raise Refused(
                Cause.UNAVAILABLE, f"The party cannot be saved: {reason(error)}."
            ) from None

    async def _serve(self, connection: PlayerConnection) -> None:
        player = connection.player
        self._standings = None
        self._pair()
        try:
            left = await connection.serve()
        finally:
            current = self._connections.get(player) is connection
            if current:
                del self._connections[player]
        if current:
            self.party.set_away(player, for_good=left)
            self._standings = None

    async def _guarded(self, task: Task) -> None:
        try:
            await task(self)
        except* (NetError, StoreError) as group:
            self.state = Closing(error=str(innermost(group)))
            self.show(ev.Failed(self.state.error))
            self.stop()

    def _advance(self) -> None:
        """What is due by the clock, and the news that can wait for it."""
        if self._alarm.overslept:
            self.party.restart_clocks()
        self._alarm.set(trio.current_time() + _TICK_SECONDS)
        for table in list(self.party.tables.values()):
            self._rule_if_due(table)
            if table.ruling is None and (clocks := self.party.clocks_to_tell(table)):
                for connection in self._connections_at(table):
                    connection.post(clocks)
                self._watchers.post(clocks)
                if self._boards:
                    self.show(ev.Seen(table.id, ev.ForfeitClock(clocks.host, clocks.guest)))
        self._pair()
        self._check_the_end()
        if self._standings is None:
            self._publish()
            for connection in self._connections.values():
                connection.refresh()

    def _rule_if_due(self, table: Table) -> None:
        if ruling := self.party.due(table):
            with self._storing():
                self._conclude(table, self.party.rule(table, ruling))

    def _check_the_end(self) -> None:
        stage = self.party.stage
        with self._storing():
            self.party.keep_time()
        if self.party.stage is not stage:
            self._standings = None
        if self.party.stage is Stage.OVER:
            self.stop()

    def _pair(self) -> None:
        stage = self.party.stage
        with self._storing():
            for table in self.party.pair():
                self._open(table)
        if self.party.stage is not stage:
            self._standings = None

    def _open(self, table: Table) -> None:
        self._standings = None
        self._watchers.show(table.record)
        if self._boards:
            self._narrators[table.id] = WatcherNarrator(table.record)
            self._show_all(self._narrators[table.id].introduce())
        for connection in self._connections_at(table):
            connection.wake()

    def _conclude(self, table: Table, record: str) -> None:
        assert table.ruling
        if narrator := self._narrators.pop(table.id, None):
            self._show_all(narrator.news(waiting=False))
        self._watchers.conclude(table.ruling)
        self.show(party_news.ruling(table.record.heading, table.ruling, record))
        self._publish()
        for connection in self._connections_at(table):
            connection.wake()

    def _publish(self) -> tuple[Map, list[Entrant]]:
        frame, order = self.party.standings()
        self._standings = PARTY_FRAMES.write(frame), order
        self._watchers.show_standings(self._standings[0])
        self.show(party_news.standings(frame))
        return self._standings

    async def _see_off(self) -> None:
        if self.party.stage is Stage.OVER:
            if self._standings is None:
                self._publish()
            for connection in self._connections.values():
                connection.refresh()
            with trio.move_on_after(_LAST_WORD_SECONDS):
                while self._connections:  # noqa: ASYNC110, since it is for a moment only
                    await trio.sleep(0.02)
            await self._watchers.dismiss(_LAST_WORD_SECONDS)
        else:
            await self._watchers.dismiss()

    def _connections_at(self, table: Table) -> Iterator[PlayerConnection]:
        players = (self.party.players[number] for number in table.players.values())
        return (self._connections[player] for player in players if player in self._connections)

    def _show_all(self, events: Iterable[ev.Seen]) -> None:
        for event in events:
            self.show(event)

    @contextmanager
    def _storing(self) -> Iterator[None]:
        """What the disk refuses does not happen, and is tried again at the next tick."""
        try:
            yield
        except OSError as error:
            _log.info("The party could not be saved", exc_info=True)
            trouble = reason(error)
            if self.state != CannotSave(trouble) and not isinstance(self.state, Closing):
                self.state = CannotSave(trouble)
                self.show(
                    ev.Failed(
                        f"The party cannot be saved: {trouble}.\nIt waits until that is mended."
                    )
                )
