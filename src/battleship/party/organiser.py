"""Runs a party under trio: it admits players and watchers, carries their frames, and keeps time."""

import logging
import math
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

import trio

from battleship.net.address import NetError, is_this_machine
from battleship.net.channel import Channel, Refused, as_frame
from battleship.net.handshake import CodeGuard, Me, greet_guest
from battleship.net.listener import Serve
from battleship.net.multiplex import Multiplexer
from battleship.party.admission import identify
from battleship.party.announcer import Announcer
from battleship.party.computers import Computers
from battleship.party.connection import PlayerConnection
from battleship.party.friendlies import Friendlies
from battleship.party.league import begin_season, read_past
from battleship.party.ledger import Entrant
from battleship.party.party import Party
from battleship.party.table import Table
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import Event, ExitStatus
from battleship.protocol import schema
from battleship.protocol.errors import innermost
from battleship.protocol.frames import Admit, Cause, SeatRequest, Welcome
from battleship.protocol.outcome import Stage
from battleship.protocol.party_frames import (
    PARTY,
    PARTY_FRAMES,
    ROOM,
    WATCH,
    Challenge,
    ChallengeAnswer,
    Enter,
    Part,
    PartyFrame,
    Readiness,
)
from battleship.protocol.wire import Map
from battleship.rules.ruleset import Rules
from battleship.session.activity import Ending, refusal
from battleship.session.alarm import Alarm
from battleship.store.files import StoreError, reason
from battleship.store.home import Home

_log = logging.getLogger(__name__)

_TICK_SECONDS = 0.5
_LAST_WORD_SECONDS = 3
"""How long the players, and then the watchers, get to be told the final standings."""
_SAVED = "The party is saved: the same command carries on."
_REWRITTEN = (
    "The party's folder was deleted, and has been written again with every result. "
    "The records of earlier games are gone from it, but their players have them."
)


@dataclass(frozen=True, slots=True)
class Running:
    """The party goes on."""


@dataclass(frozen=True, slots=True)
class CannotSave:
    """The disk refuses, so nothing that must be stored can happen, and no clock runs."""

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
        party: Party,
        home: Home,
        me: Me,
        code: str | None,
        show: Callable[[Event], None],
        tasks: Sequence[Task],
        *,
        computers: Computers,
        invite: Callable[[], None],
        boards: bool,
        has_room: Callable[[], bool] = lambda: True,
    ) -> None:
        """The `tasks` bring the players. While the output has no room, no game starts."""
        self.party, self.me, self.show, self._home = party, me, show, home
        self.guard = CodeGuard(code, me.rng) if code else None
        self.state: OrganiserState = Running()
        self._tasks, self._invite, self._computers = tasks, invite, computers
        self._connections: dict[Entrant, PlayerConnection] = {}
        self._news = Announcer(party, self._connections, show, has_room, boards=boards)
        self._friendlies = Friendlies(party, self._connections, computers.key, self._open)
        self._has_room, self._rewritten = has_room, 0
        self._alarm, self._open_for_play = Alarm(), trio.CancelScope()
        party.tables.on_disk_error = self._cannot_save

    async def run(self) -> Ending:
        party = self.party
        with closing(party.folder):
            async with trio.open_nursery() as self._workers:
                for table in party.tables.values():
                    self._open(table)
                self._arrange()
                for task in self._tasks:
                    self._start(partial(task, self))
                self._start(partial(self._alarm.run, self._advance))
                self._advance()
                self._read_league()
                with self._open_for_play:
                    await trio.sleep_forever()
                await self._see_off()
                self._workers.cancel_scope.cancel()
        assert isinstance(self.state, Closing)
        if party.stage is Stage.OVER:
            return Ending(ExitStatus.DONE, f"The records are in {party.folder.records}")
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

    async def admit(self, channel: Channel, *, own: bool = False) -> Serve:
        """The whole handshake. Our `own` bots are in this process, and need no code."""
        party, features = self.party, (PARTY, WATCH, *[ROOM] * self.party.stays)
        guest = await greet_guest(channel, self.me, None if own else self.guard, *features)
        await channel.send(Admit((), guest.confirm, guest.signature))
        asked, stays = await channel.receive_map(), ROOM in guest.peer.features
        if asked.get("type") == WATCH:
            party.changed = True  # the times in the last standings have gone stale
            for table in party.tables.values():
                table.clocks.tell_again()
            return self._news.watchers.admit(channel, guest, stays=stays and party.stays)
        if asked.get("type") != PARTY_FRAMES.types[Enter]:
            as_frame(SeatRequest, asked)
            raise Refused(Cause.UPGRADE, Cause.UPGRADE.sentence)
        request, before = schema.read(Enter, asked), party.ledger.joined
        player = await identify(
            party, self._connections, guest, request, stays=stays and party.stays
        )
        if old := self._connections.pop(player, None):
            old.drop()
            self._friendlies.lapse(player)
        # What their program says of its last game is not of this party, if they are new to it.
        is_new = player.number >= before and not player.seen
        ready = is_new or (request.ready and not request.playing)
        stale_no = is_new and not (request.ready or request.playing)
        missed = party.tables.finished(request.playing or player.untold, player)
        line = Multiplexer(channel, Welcome(guest.peer.pairing.id, settle=False))
        connection = PlayerConnection(line, player, self, missed, stale_no=stale_no)
        self._connections[player], player.stays, player.own = connection, stays, own
        player.untold = missed.id if missed else None
        party.connect(player, line, remote=not (own or is_this_machine(channel.peer.host)))
        party.set_ready(player, ready=ready)
        return partial(self._serve, connection)

    # What a connection tells and asks

    def take(self, player: Entrant, frame: PartyFrame) -> None:
        match frame:
            case Readiness(ready):
                self.party.set_ready(player, ready=ready)
                self._pair()
            case Challenge() | ChallengeAnswer() if player.stays:
                self._friendlies.take(player, frame)
            case Part(match) if match == player.match and self.party.tables[match].friendly:
                table = self.party.tables[match]
                table.leaver = table.role_of(player.number)
                self._close_if_due(table)

    def table_changed(self, table: Table) -> None:
        self._news.changed(table)
        self._computers.wake(table)
        if not table.over:
            self._close_if_due(table)

    def standings_for(self, player: Entrant) -> Map:
        return self._news.standings_for(player)

    # The organiser's commands

    def _obey(self, command: Command) -> None:
        party, stage = self.party, self.party.stage
        match command:
            case cmd.StartParty() if stage is not Stage.GATHERING:
                again = " To play another tournament, type again." * (stage is Stage.OVER)
                raise Rejection(Why.NOT_NOW, f"The party has started.{again}")
            case cmd.StartParty():
                if len(party.ledger.entrants() - party.ghosts()) < 2:
                    raise Rejection(Why.NOT_NOW, "A party needs two players.")
                party.begin()
            case cmd.PlayAgain() | cmd.Arrange() | cmd.NewSeason() if party.is_under_way:
                raise Rejection(Why.NOT_NOW, "That is for when this tournament is over.")
            case cmd.PlayAgain():
                if stage is Stage.OVER:
                    party.again()
                if len(party.here()) > 1:
                    party.begin()
            case cmd.Arrange(rules, rounds, minutes, clock, bots):
                seconds = math.ceil(minutes * 60) if minutes else None
                changes = replace(party.ledger.settings, rules=rules, rounds=rounds, clock=clock)
                party.arrange(replace(changes, seconds=seconds, bots=bots))
                self._arrange()
            case cmd.NewSeason():
                try:
                    self._news.show_league(begin_season(self._home).league)
                except StoreError as error:
                    raise Rejection(Why.NOT_NOW, str(error)) from None
            case cmd.EndParty() if stage is Stage.ENDING:
                self._end(party.end)
            case cmd.EndParty():
                party.stop_pairing()
            case cmd.RemovePlayer(name):
                if (player := party.named(name)) is None:
                    raise Rejection(Why.UNCLEAR, f"Nobody here is called {name}.")
                party.remove(player)
                self._friendlies.lapse(player)
            case cmd.InviteBrowser():
                self._invite()
            case _:
                raise refusal(command, "The organiser plays no game. Type help.")

    def _arrange(self) -> None:
        folder, settings = self.party.folder, self.party.ledger.settings
        assert isinstance(settings.rules, Rules)
        minutes = settings.seconds / 60 if settings.seconds else None
        self.show(
            ev.Arranged(settings.rules, settings.rounds, minutes, settings.clock, settings.bots)
        )
        admit = partial(self.admit, own=True)
        self._computers.seat_bots(self._workers, folder, settings, admit, self.me.identity.key)

    def _read_league(self) -> None:
        async def read() -> None:
            past = await trio.to_thread.run_sync(read_past, self._home, abandon_on_cancel=True)
            self._news.show_league(past.league)

        if self.party.stays:
            self._start(read)

    # Keeping it going

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        async def guarded() -> None:
            try:
                await work()
            except* (NetError, StoreError) as group:
                self.state = Closing(error=str(innermost(group)))
                self.show(ev.Failed(self.state.error))
                self.stop()

        self._workers.start_soon(guarded)

    async def _serve(self, connection: PlayerConnection) -> None:
        player, goodbye = connection.player, False
        self._pair()
        try:
            goodbye = await connection.serve()
        finally:
            current = self._connections.get(player) is connection
            if current:
                del self._connections[player]
        if current:
            self._friendlies.lapse(player)
            self.party.disconnect(player, goodbye=goodbye)

    def _advance(self) -> None:
        """What is due by the clock, and the news that can wait for it."""
        self._alarm.set(trio.current_time() + _TICK_SECONDS)
        if not isinstance(self.state, Closing):
            self._check_the_disk()
            for connection in self._connections.values():
                connection.note_told()
            for table in list(self.party.tables.values()):
                self._close_if_due(table)
            self._pair()
            self._end(self.party.keep_time)
        self._news.catch_up()

    def _pair(self) -> None:
        if self._has_room() and isinstance(self.state, Running):
            with self._storing():
                for table in self.party.pair():
                    self._open(table)

    def _open(self, table: Table) -> None:
        for number in table.players.values():
            self._friendlies.lapse(self.party.players[number])
        self._news.opened(table)
        if table.level:
            self._start(partial(self._computers.play_friendly, table, self.table_changed))

    def _close_if_due(self, table: Table) -> None:
        with self._storing():
            if ending := self.party.due(table):
                self._news.closed(table, self.party.close(table, ending))
                self._computers.wake(table)

    def _end(self, may_end: Callable[[], None]) -> None:
        """Do something that may end the tournament."""
        party, stage = self.party, self.party.stage
        games = [party.tables[match] for match in party.ledger.tournament_games()]
        with self._storing():
            may_end()
        if party.stage is Stage.OVER and stage is not Stage.OVER:
            for table in games:
                self._news.closed(table)
            self._read_league()
        if party.stage is Stage.OVER and not party.stays:
            self.stop()

    async def _see_off(self) -> None:
        over = self.party.stage is Stage.OVER and not self.party.stays
        with trio.move_on_after(_LAST_WORD_SECONDS * over):
            while self._connections:  # noqa: ASYNC110, since it is for a moment only
                await trio.sleep(0.02)
        await self._news.watchers.dismiss(*[_LAST_WORD_SECONDS] * over)

    # The disk

    def _check_the_disk(self) -> None:
        folder = self.party.folder
        with self._storing():
            folder.keep_on_disk()
            if isinstance(self.state, CannotSave):
                folder.check_room()
                self.state, self.party.can_save = Running(), True
                self.show(ev.Notice("The party is being saved again."))
        if folder.rewritten != self._rewritten:
            self._rewritten = folder.rewritten
            self.show(ev.Notice(_REWRITTEN))
            with suppress(OSError, StoreError):  # the players know us by it
                self._home.identity(self.me.identity.seed)

    @contextmanager
    def _storing(self) -> Iterator[None]:
        """What the disk refuses does not happen, and is tried again at the next tick."""
        try:
            yield
        except OSError as error:
            self._cannot_save(error)

    def _cannot_save(self, error: OSError) -> None:
        _log.info("The party could not be saved", exc_info=error)
        trouble, self.party.can_save = reason(error), False
        if self.state != CannotSave(trouble) and not isinstance(self.state, Closing):
            self.state = CannotSave(trouble)
            self.show(
                ev.Failed(f"The party cannot be saved: {trouble}.\nIt waits until that is mended.")
            )
