"""Runs a party under trio: it admits players and watchers, carries their frames, and keeps time."""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

import trio

from battleship.net.address import NetError, is_this_machine
from battleship.net.channel import Channel, Refused, as_frame
from battleship.net.handshake import CodeGuard, Me, greet_guest
from battleship.net.listener import Serve
from battleship.net.multiplex import Multiplexer
from battleship.party.admission import Arrival, identify, missed_match
from battleship.party.announcer import Announcer
from battleship.party.computers import Computers
from battleship.party.connection import PlayerConnection
from battleship.party.friendlies import Friendlies
from battleship.party.league import begin_season, read_past
from battleship.party.ledger import Entrant
from battleship.party.party import Party
from battleship.party.saving import Saving
from battleship.party.table import Table
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import Event, ExitStatus
from battleship.protocol import limits, schema
from battleship.protocol.errors import innermost
from battleship.protocol.frames import PRIVATE, Admit, Cause, SeatRequest, Welcome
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
from battleship.rules.ruleset import Role, Rules
from battleship.session.activity import Ending, refusal
from battleship.session.alarm import Alarm
from battleship.session.host import Admission
from battleship.store.files import StoreError
from battleship.store.home import Home
from battleship.store.party_format import PartyLog

_TICK_SECONDS = 0.5
_SAVED = "The party is saved: the same command, less any --new, carries on."
_SPARED = "No game began, so your unfinished party is kept: leave out --new to carry it on."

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
        kept: Sequence[PartyLog] = (),
        has_room: Callable[[], bool] = lambda: True,
        extras: Mapping[str, Admission] = {},
    ) -> None:
        """The `tasks` bring the players. While the output has no room, no game starts."""
        self.party, self.me, self.show, self._home = party, me, show, home
        self.guard = CodeGuard(code, me.rng) if code else None
        self._saving = Saving(party, home, me.identity, show)
        self._tasks, self._invite, self._computers = tasks, invite, computers
        self._connections: dict[Entrant, PlayerConnection] = {}
        self._news = Announcer(party, self._connections, show, has_room, boards=boards)
        self._friendlies = Friendlies(party, self._connections, computers.key, self._open)
        self._extras = extras
        self._kept = {log.settings: log.keys_in_play for log in kept}
        """The other parties that could be carried on, each with the keys that are in play there."""
        if party.folder.has_play:
            self._kept.pop(party.folder.settings, None)  # which is this one
        self._has_room, self._error = has_room, ""
        self._alarm, self._open_for_play = Alarm(), trio.CancelScope()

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
        if party.stage is Stage.OVER:
            return Ending(ExitStatus.DONE, "`battleship history` has its table, and the league.")
        error, is_spared = self._error, party.folder.settings in self._kept
        status = ExitStatus.COULD_NOT if error else ExitStatus.UNFINISHED
        return Ending(status, _SPARED if is_spared else _SAVED, error)

    def stop(self, patience: float = 0) -> None:
        self._open_for_play.cancel()

    @property
    def _is_open(self) -> bool:
        """Until the party is over or is being left. Everyone is then told."""
        return not self._open_for_play.cancel_called

    def do(self, command: Command, typed: str = "") -> None:
        if self._is_open:
            with self._saving.attempt():
                self._obey(command)
            self._advance()

    async def admit(self, channel: Channel, *, own: bool = False) -> Serve:
        """The whole handshake. Our `own` bots are in this process, and need no code."""
        party, features = self.party, (PARTY, WATCH, *[ROOM] * self.party.stays, *self._extras)
        guard = None if own else self.guard
        guest = await greet_guest(channel, self.me, guard, *features, *[PRIVATE] * bool(guard))
        key = guest.peer.pairing.guest_key
        self._replace_kept()
        # A match that is left out of the list is taken to have ended, so it is whole or not given.
        is_elsewhere = any(key in keys for keys in self._kept.values())
        theirs = None if is_elsewhere else party.tables.open_to(key)
        await channel.send(Admit((), guest.confirm, guest.signature, theirs))
        asked, stays = await channel.receive_map(), party.stays and ROOM in guest.peer.features
        if asked.get("type") == WATCH:
            party.changed = True  # the times in the last standings have gone stale
            for table in party.tables.values():
                table.clocks.tell_again()
            return await self._news.watchers.admit(channel, guest, asked, stays=stays)
        if extra := self._extras.get(str(asked.get("type"))):
            return await extra(channel, guest, asked)
        if asked.get("type") != PARTY_FRAMES.types[Enter]:
            as_frame(SeatRequest, asked)
            raise Refused(Cause.UPGRADE, Cause.UPGRADE.sentence)
        request = schema.read(Enter, asked)
        remote = not (own or is_this_machine(channel.peer.host))
        player, arrival = await identify(
            party, self._connections, guest, request, stays=stays, remote=remote
        )
        if old := self._connections.pop(player, None):
            old.drop()
            self._friendlies.lapse(player)
        line = Multiplexer(channel, Welcome(guest.peer.pairing.id, settle=False))
        player.stays, player.own = stays, own
        player.person = replace(player.person, bot=guest.peer.person.bot)
        party.connect(player, line, remote=remote)
        if player.match and party.tables[player.match].friendly:
            self._close_if_due(party.tables[player.match])  # this program may know of none
        if not (missed := missed_match(party, player, arrival, request)):
            party.note_told(player)
        # What their program says of its last game is not of this party, if they are new to it.
        is_new = arrival is Arrival.NEW_PLAYER and not request.looking
        party.set_ready(player, ready=is_new or (request.ready and not request.playing))
        stale_no = is_new and not (request.ready or request.playing)
        connection = PlayerConnection(line, player, self, missed, stale_no=stale_no)
        self._connections[player] = connection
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
            case cmd.StartParty() | cmd.EndParty() if stage is Stage.OVER:
                raise Rejection(Why.NOT_NOW, "This tournament is over. For another, type again.")
            case cmd.StartParty() if stage is not Stage.GATHERING:
                raise Rejection(Why.NOT_NOW, "The party has started.")
            case cmd.StartParty():
                if len(party.ledger.entrants() - party.ghosts()) < 2:
                    raise Rejection(Why.NOT_NOW, "A tournament needs two players.")
                party.begin()
            case cmd.PlayAgain() | cmd.Arrange() | cmd.NewSeason() if party.is_under_way:
                raise Rejection(Why.NOT_NOW, "That is for when this tournament is over.")
            case cmd.PlayAgain():
                if stage is Stage.OVER:
                    party.again()
                if len(party.here()) > 1:
                    party.begin()
                else:
                    self.show(
                        ev.Notice("A tournament needs two players. Start it when they are here.")
                    )
            case cmd.Arrange(rules, rounds, minutes, clock, bots):
                seconds = math.ceil(minutes * 60) if minutes else None
                changes = replace(party.ledger.settings, rules=rules, rounds=rounds, clock=clock)
                party.arrange(replace(changes, seconds=seconds, bots=bots))
                self._arrange()
            case cmd.NewSeason():
                try:
                    past = begin_season(self._home)
                except StoreError as error:
                    raise Rejection(Why.NOT_NOW, str(error)) from None
                self._news.show_league(past.league)
                self.show(ev.Notice(f"The next tournament begins season {past.season}."))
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
                self._error = str(innermost(group))
                self.show(ev.Failed(self._error))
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
        if self._is_open:
            self._saving.check()
            for connection in self._connections.values():
                connection.note_told()
            for table in list(self.party.tables.values()):
                self._close_if_due(table)
            self._pair()
            self._end(self.party.keep_time)
        self._replace_kept()
        self._news.catch_up()

    def _replace_kept(self) -> None:
        """With play, this party takes the place of one that was kept on the same settings."""
        folder = self.party.folder
        if folder.has_play and self._kept.pop(folder.settings, None) is not None:
            self.show(ev.Notice("You have given up your unfinished party."))

    def _pair(self) -> None:
        if self._has_room() and self._is_open and self.party.can_save:
            with self._saving.attempt():
                for table in self.party.pair():
                    self._open(table)

    def _open(self, table: Table) -> None:
        for number in table.players.values():
            self._friendlies.lapse(self.party.players[number])
        self._news.opened(table)
        if table.level:
            self._start(partial(self._play_computer, table))

    async def _play_computer(self, table: Table) -> None:
        """If the computer cannot play on, it leaves that match, and harms no other."""
        try:
            await self._computers.play_friendly(table, self.table_changed)
        except* StoreError as group:
            self.show(ev.Notice(f"The computer has left a match. {innermost(group)}"))
        table.leaver = Role.GUEST

    def _close_if_due(self, table: Table) -> None:
        with self._saving.attempt():
            if ending := self.party.due(table):
                self._news.closed(table, self.party.close(table, ending))
                self._computers.wake(table)

    def _end(self, may_end: Callable[[], None]) -> None:
        """Do something that may end the tournament."""
        party, stage = self.party, self.party.stage
        games = [party.tables[match] for match in party.ledger.tournament_games()]
        with self._saving.attempt():
            may_end()
        if party.stage is Stage.OVER and stage is not Stage.OVER:
            for table in games:
                self._news.closed(table)
            self._read_league()
        if party.stage is Stage.OVER and not party.stays:
            self.stop()

    async def _see_off(self) -> None:
        """Anyone who does not take the final standings in this time has noticed the silence."""
        if self.party.stage is Stage.OVER:
            with trio.move_on_after(limits.SILENCE_SECONDS):
                await self._news.watchers.dismiss(math.inf)
                while any(not each.stays for each in self._connections):  # noqa: ASYNC110, briefly
                    await trio.sleep(0.02)
        else:
            await self._news.watchers.dismiss()
        # A page gets its goodbye only while the web port is still being served.
        for connection in self._connections.values():
            connection.dismiss()
        with trio.move_on_after(1):
            while self._connections:  # noqa: ASYNC110, briefly
                await trio.sleep(0.02)
