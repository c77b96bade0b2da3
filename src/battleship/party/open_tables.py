"""The matches under way at a party, each with its logs, kept in step with the ledger."""

import logging
from collections.abc import Callable
from dataclasses import replace

from battleship.bots.level import Level
from battleship.party.ledger import AnyPaired, Entrant, Ledger, players_of
from battleship.party.table import Table
from battleship.protocol.errors import PeerError
from battleship.protocol.limits import LIST_ITEMS
from battleship.protocol.messages import Signed
from battleship.protocol.outcome import Pause
from battleship.protocol.party_frames import Clocks, Part
from battleship.protocol.record import Heading, Person, Record
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import First, Role, Rules
from battleship.store import party_format as stored
from battleship.store import records
from battleship.store.files import StoreError
from battleship.store.party import PartyFolder

_log = logging.getLogger(__name__)

_DESERTED_SECONDS = 30 * 60
"""A friendly match ends when nobody has been at it for so long."""


def computer(level: str) -> Person:
    return Person(Level(level).player_name, bot=True)


class Tables(dict[bytes, Table]):
    """By the id of the match."""

    def __init__(self, folder: PartyFolder, ledger: Ledger, clock: Callable[[], float]) -> None:
        self._folder, self._ledger, self._clock = folder, ledger, clock
        self.on_disk_error: Callable[[OSError], None] = lambda error: None
        self._last: dict[int, Table] = {}
        """Each player's latest, which they may have missed the end of."""
        self.follow_ledger()
        for table in self.values():
            try:
                for entry in folder.entries(table.id):
                    table.referee.apply(entry)
            except (OSError, PeerError):  # the players hand back the rest
                _log.info("A game's entries could not all be read", exc_info=True)

    def follow_ledger(self) -> None:
        ledger = self._ledger
        for match in self.keys() - ledger.pairings.keys():
            table = self.pop(match)
            table.close(ledger.ended[match][1] if match in ledger.ended else None)
            self._last |= dict.fromkeys(table.players.values(), table)
            self._folder.forget_entries(match)
        for number in self._last.keys() - ledger.players.keys():
            del self._last[number]
        for match, paired in ledger.pairings.items():
            if match not in self:
                self[match] = self._table(paired, self._new_record(paired))
                self[match].clocks.note(self._clock())

    def open_to(self, key: bytes) -> tuple[bytes, ...]:
        """The ids of the matches in which this key has a seat."""
        pairings = (table.record.heading.pairing for table in self.values())
        theirs = tuple(each.id for each in pairings if key in map(each.key, Role))
        return theirs[:LIST_ITEMS]

    def finished(self, match: bytes | None, player: Entrant) -> Table | None:
        """A match of theirs whose end a player has missed. After a restart it is read back."""
        paired, ending = self._ledger.ended.get(match or b"", (None, None))
        if paired is None or player.number not in players_of(paired).values():
            return None
        if (last := self._last.get(player.number)) and last.id == match:
            return last
        try:
            record = records.load(self._folder.record_path(paired.pairing.id))
        except StoreError:
            _log.info("A party's record could not be read", exc_info=True)
            return None
        table = self._table(paired, record)
        table.close(ending)
        return table

    def record_of(self, match: bytes) -> Record | None:
        return self[match].record if match in self else None

    def parting(self, table: Table) -> Part | None:
        """What ends a friendly match now. Quitting in a game does not, since they may be back."""
        players, now = self.players_at(table), self._clock()
        for role, player in players.items():
            unable = player.removed or (player.connected and not player.stays)
            if unable or (player.quit and not table.in_play):
                return Part(table.id, role)
        if table.attended_at is None or any(player.connected for player in players.values()):
            table.attended_at = now
        deserted = now > table.attended_at + _DESERTED_SECONDS
        return Part(table.id, table.leaver) if table.leaver or deserted else None

    def clocks_to_tell(self, table: Table, pause: Pause | None) -> Clocks | None:
        away = tuple(
            role for role, player in self.players_at(table).items() if not player.connected
        )
        return table.clocks.news(self._clock(), away, None if table.friendly else pause)

    def is_being_played(self, match: bytes) -> bool:
        table = self[match]
        return table.in_play and all(p.connected for p in self.players_at(table).values())

    def players_at(self, table: Table) -> dict[Role, Entrant]:
        return {role: self._ledger.players[number] for role, number in table.players.items()}

    def friendly_opponent(self, player: Entrant) -> str | None:
        table = self.get(player.match or b"")
        if table is None or not table.friendly:
            return None
        return table.record.heading.person(table.role_of(player.number).other).name

    def _new_record(self, paired: AnyPaired) -> Record:
        people = {role: self._ledger.players[n].person for role, n in players_of(paired).items()}
        guest = people.get(Role.GUEST) or computer(getattr(paired, "level", ""))
        heading = Heading(paired.pairing, people[Role.HOST], guest, Role.HOST, paired.began)
        return Record(heading, Referee(paired.pairing))

    def _table(self, paired: AnyPaired, record: Record) -> Table:
        def store(entry: Signed) -> None:
            try:
                self._folder.note_entry(paired.pairing.id, entry)
            except OSError as error:  # the players have it, and can hand it back
                self.on_disk_error(error)

        settings, players = self._ledger.tournament.settings, players_of(paired)
        if isinstance(paired, stored.PairedFriendly):
            assert isinstance(paired.rules, Rules)
            return Table(record, players, paired.rules, None, store, paired.terms, paired.level)
        assert isinstance(settings.rules, Rules)
        # Whoever is to call first is made the host.
        return Table(
            record, players, replace(settings.rules, first=First.HOST), settings.clock, store
        )
