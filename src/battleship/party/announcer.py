"""Telling everyone at a party what happens: its players, its watchers and its own screen."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from battleship.party.connection import PlayerConnection
from battleship.party.league import for_watchers
from battleship.party.ledger import Entrant
from battleship.party.party import Party
from battleship.party.table import Table
from battleship.player import events as ev
from battleship.player.events import Event
from battleship.protocol.outcome import Reason, Stage
from battleship.protocol.party_frames import PARTY_FRAMES, League, Ruling
from battleship.protocol.wire import Map
from battleship.watch import party_news
from battleship.watch.narration import WatcherNarrator
from battleship.watch.server import WatchServer


class Announcer:
    """Makes the standings once for all who need them, and sends each match's news where it goes."""

    def __init__(
        self,
        party: Party,
        connections: Mapping[Entrant, PlayerConnection],
        show: Callable[[Event], None],
        has_room: Callable[[], bool],
        *,
        boards: bool,
    ) -> None:
        """With `boards`, every shot is shown too. `has_room` is of the organiser's own output."""
        self.watchers = WatchServer()
        self._party, self._connections, self._boards = party, connections, boards
        self._show, self._has_room = show, has_room
        self._narrators: dict[bytes, WatcherNarrator] = {}
        self._written: Map = {}
        self._places: dict[Entrant, int] = {}
        self._players_are_behind = False
        self._unshown: ev.Standings | None = None

    def standings_for(self, player: Entrant) -> Map:
        self._make_standings()
        places = {"you": player, "next": self._party.next_for(player)}
        return self._written | {k: self._places[p] for k, p in places.items() if p in self._places}

    def catch_up(self) -> None:
        """The news that can wait for a tick: the clocks and the standings."""
        for table in self._party.tables.values():
            if clocks := self._party.tables.clocks_to_tell(table, self._party.pause):
                for connection in self._connections_at(table):
                    connection.post(clocks)
                self.watchers.show_clocks(clocks)
                if self._boards:
                    self._show(ev.Seen(table.id, party_news.clocks(clocks)))
        self._make_standings()
        self._show_standings()
        if self._players_are_behind:
            self._players_are_behind = False
            for connection in self._connections.values():
                connection.refresh()

    def opened(self, table: Table) -> None:
        self.watchers.show(table.record, friendly=bool(table.friendly))
        if self._boards:
            self._narrators[table.id] = WatcherNarrator(table.record, friendly=bool(table.friendly))
            self._show_all(self._narrators[table.id].introduce())
        self._wake(table)

    def changed(self, table: Table) -> None:
        self._wake(table)
        if not table.over:
            self.watchers.show(table.record)
            if narrator := self._narrators.get(table.id):
                self._show_all(narrator.news())

    def closed(self, table: Table, record: str | None = None) -> None:
        ending = table.ending
        if narrator := self._narrators.pop(table.id, None):
            self._show_all(narrator.news(waiting=False))
        self.watchers.conclude(table.id, ending)
        if isinstance(ending, Ruling):
            self._show(party_news.ruling(table.record.heading, ending, record))
            if ending.reason is Reason.FORFEIT:
                for player, connection in self._connections.items():
                    if player.stays and player.number not in table.players.values():
                        connection.post(ending)
        elif self._boards:
            self._show(party_news.parted(table.id))
        self._make_standings()
        self._wake(table)

    def show_league(self, league: League) -> None:
        self.watchers.show_league(for_watchers(league))
        self._show(party_news.league(league))

    def _make_standings(self) -> None:
        if self._party.changed:
            frame, order = self._party.standings()
            self._written, self._players_are_behind = PARTY_FRAMES.write(frame), True
            self._places = {player: place for place, player in enumerate(order)}
            self.watchers.show_standings(self._written)
            self._unshown = party_news.standings(frame, stays=self._party.stays)
            self._show_standings()

    def _show_standings(self) -> None:
        """For a reader who has stopped, only the latest are kept."""
        if self._unshown and (self._has_room() or self._unshown.stage is Stage.OVER):
            standings, self._unshown = self._unshown, None
            self._show(standings)

    def _wake(self, table: Table) -> None:
        for connection in self._connections_at(table):
            connection.wake()

    def _connections_at(self, table: Table) -> Iterator[PlayerConnection]:
        players = filter(None, map(self._party.players.get, table.players.values()))
        return (self._connections[player] for player in players if player in self._connections)

    def _show_all(self, events: Iterable[ev.Seen]) -> None:
        for event in events:
            self._show(event)
