"""A party with no network: who is here, who plays whom, and how it ends. Nothing here waits."""

import logging
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from random import Random

from battleship.party.pairing import Meetings, next_opponent, pair_up
from battleship.party.standings import Tally, ranked
from battleship.party.table import Table
from battleship.protocol import limits
from battleship.protocol.errors import PeerError
from battleship.protocol.log import Pairing
from battleship.protocol.messages import Signed
from battleship.protocol.outcome import Presence, Stage
from battleship.protocol.party_frames import Clocks, PlayerRow, Ruling, StandingsFrame
from battleship.protocol.record import Heading, Person, Record
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import First, Role, Rules
from battleship.store import party as stored
from battleship.store import records
from battleship.store.files import StoreError
from battleship.store.party import Happening, PartyFolder

_log = logging.getLogger(__name__)
_ELAPSED_STEP = 10


@dataclass(eq=False)
class Entrant:
    """One player at a party, whether or not they are connected."""

    number: int
    key: bytes
    given_name: str
    person: Person
    """With a name that no other player has."""
    connected: bool = False
    ready: bool = False
    removed: bool = False
    table: Table | None = None
    expected_until: float = -math.inf
    """While they are not ready, the party does not end without them before this."""

    @property
    def presence(self) -> Presence:
        if self.removed or self.table:
            return Presence.REMOVED if self.removed else Presence.PLAYING
        if not self.connected:
            return Presence.AWAY
        return Presence.READY if self.ready else Presence.RESTING


class Party:
    """The players, the games under way and the results. Each change is stored before it counts.

    A method that stores raises `OSError` if the disk refuses, and has then changed nothing.
    """

    def __init__(self, folder: PartyFolder, rng: Random, clock: Callable[[], float]) -> None:
        self.folder, self.settings, self._rng, self._clock = folder, folder.settings, rng, clock
        assert isinstance(self.settings.rules, Rules)
        self.rules = replace(self.settings.rules, first=First.HOST)
        """Whoever is to call first is made the host."""
        self.stage = Stage.GATHERING
        self.players: list[Entrant] = []
        self.tables: dict[bytes, Table] = {}
        self._met, self._tally = Meetings(self.settings.rounds), Tally()
        self._ruled: dict[bytes, tuple[dict[Role, int], Ruling]] = {}
        self._elapsed, self._elapsed_noted, self._counted_to = 0.0, 0, clock()
        for happening in folder.past:
            self._apply(happening)
        for table in self.tables.values():
            self._reload(table)
        self.restart_clocks()

    # Players

    def find(self, key: bytes, name: str) -> list[Entrant]:
        """More than one, if several programs have come with one key and one name."""
        return [p for p in self.players if (p.key, p.given_name) == (key, name)]

    def add(self, key: bytes, person: Person) -> Entrant:
        self._happen(stored.Joined(key, person.name, person.bot))
        return self.players[-1]

    def was_in(self, match: bytes | None, player: Entrant) -> bool:
        table = self.tables.get(match or b"")
        players = table.players if table else self._ruled.get(match or b"", ({}, None))[0]
        return player.number in players.values()

    def set_ready(self, player: Entrant, *, ready: bool) -> None:
        """For a player who is connected."""
        if player.ready and not ready:
            player.expected_until = self._clock() + self.settings.clock
        player.ready, player.connected = ready and not player.table, True

    def set_away(self, player: Entrant, *, for_good: bool) -> None:
        """A drop is waited out for as long as the clock allows. A goodbye is not."""
        self.set_ready(player, ready=False)
        player.connected = False
        if for_good:
            player.expected_until = -math.inf

    def remove(self, player: Entrant) -> None:
        """Their results stand. `due` then gives the forfeit of any game that they are in."""
        self._happen(stored.Removed(player.number))

    # Games

    def begin(self) -> None:
        if self.stage is Stage.GATHERING:
            self._happen(stored.Begun())

    def stop_pairing(self) -> None:
        if self.stage in (Stage.GATHERING, Stage.PLAYING):
            self._happen(stored.Stopped(final=False))

    def abandon(self) -> None:
        """End now. The games under way count for nobody, and each leaves its record."""
        for table in self.tables.values():
            self.folder.save_record(table.record)
        self._happen(stored.Stopped(final=True))

    def pair(self) -> list[Table]:
        """Start every game that can start."""
        free = [p.number for p in self.players if p.presence is Presence.READY]
        wanted = self.settings.players
        if wanted and sum(p.connected and not p.removed for p in self.players) >= wanted:
            self.begin()
        if self.stage is not Stage.PLAYING or len(free) < 2:
            return []
        pairs = pair_up(free, self._expected(), self._met)
        made = [self._paired(host, guest) for host, guest in pairs]
        self._happen(*made)
        return [self.tables[paired.pairing.id] for paired in made]

    def due(self, table: Table) -> Ruling | None:
        """The result of a game, if it has one now."""
        table.clocks.note(now := self._clock())
        removed = [role for role, number in table.players.items() if self.players[number].removed]
        return (None if removed else table.audited()) or table.clocks.forfeit(now, removed)

    def rule(self, table: Table, ruling: Ruling) -> str:
        """Returns the record's path."""
        game, winner = table.referee.game, ruling.winner
        result = table.referee.result(game) if game else None
        shots = len(game.grids[winner].replies) if game and winner else 0
        cheats = tuple(result.lies) if result else ()
        message = limits.clipped(ruling.message, limits.REASON_BYTES)
        # The game's entries are kept until its result is, and its result needs its record.
        path = self.folder.save_record(table.record)
        self._happen(stored.Ruling(table.id, winner, ruling.reason, message, shots, cheats))
        self.folder.forget_entries(table.id)
        return str(path)

    def finished_table(self, match: bytes, player: Entrant) -> Table | None:
        """A game of theirs whose end a player has missed, read back from its record."""
        players, ruling = self._ruled.get(match, ({}, None))
        if player.number not in players.values():
            return None
        try:
            record = records.load(self.folder.record_path(match))
        except StoreError:
            _log.info("A party's record could not be read", exc_info=True)
            return None
        table = Table(record, players, self.rules, self.settings.clock)
        table.ruling = ruling
        return table

    # Time

    def clocks_to_tell(self, table: Table) -> Clocks | None:
        away = tuple(role for role, n in table.players.items() if not self.players[n].connected)
        return table.clocks.news(self._clock(), away)

    def restart_clocks(self) -> None:
        """No clock runs while the organiser does not."""
        now = self._counted_to = self._clock()
        for table in self.tables.values():
            table.clocks.note(now, afresh=True)
        for player in self.players:
            if player.expected_until > -math.inf or not player.connected:
                player.expected_until = now + self.settings.clock

    def keep_time(self) -> None:
        """Stop pairing when the time is up, and end when nothing is left to play."""
        now, limit = self._clock(), self.settings.seconds
        if self.stage is Stage.PLAYING:
            self._elapsed += now - self._counted_to
        self._counted_to = now
        if limit and self._elapsed >= self._elapsed_noted + _ELAPSED_STEP:
            self._happen(stored.Elapsed(int(self._elapsed)))
        if limit and self._elapsed >= limit:
            self.stop_pairing()
        if self.tables or self.stage in (Stage.GATHERING, Stage.OVER):
            return
        expected = self._expected()
        if self.stage is Stage.ENDING or not any(self._met.left(p, expected) for p in expected):
            self._happen(stored.Stopped(final=True))

    # Standings

    def standings(self) -> tuple[StandingsFrame, list[Entrant]]:
        """And the players, in the same order."""
        tally, settings = self._tally, self.settings
        places = ranked(range(len(self.players)), tally)
        order = [self.players[number] for number, _ in places]
        rows = tuple(
            PlayerRow(
                *(player.person.name, player.key, player.person.bot, player.presence, place),
                *(tally.won[n], tally.lost[n], tally.sinkings[n], tally.shots[n], tally.cheated[n]),
            )
            for player, (n, place) in zip(order, places, strict=True)
        )
        expected = self._expected() if self.stage in (Stage.GATHERING, Stage.PLAYING) else set()
        total = tally.games + len(self.tables) + self._met.all_left(expected)
        left = max(0, math.ceil(settings.seconds - self._elapsed)) if settings.seconds else None
        frame = StandingsFrame(
            self.stage,
            settings.rules,
            settings.clock,
            settings.rounds,
            tally.games,
            total,
            left,
            rows,
        )
        return frame, order

    def next_for(self, player: Entrant) -> Entrant | None:
        if self.stage is not Stage.PLAYING or player.removed:
            return None
        soonest = list(Presence).index
        others = sorted(
            (self.players[n] for n in self._expected()), key=lambda p: soonest(p.presence)
        )
        number = next_opponent(player.number, (other.number for other in others), self._met)
        return None if number is None else self.players[number]

    def _expected(self) -> set[int]:
        now = self._clock()
        return {
            player.number
            for player in self.players
            if not player.removed and (player.ready or player.table or now < player.expected_until)
        }

    # What is stored

    def _paired(self, host: int, guest: int) -> stored.Paired:
        keys = self.players[host].key, self.players[guest].key
        pairing = Pairing(*keys, self._rng.randbytes(32), self._rng.randbytes(32))
        return stored.Paired(pairing, host, guest, int(time.time()))

    def _happen(self, *happenings: Happening) -> None:
        if happenings:
            self.folder.note(*happenings)
        for happening in happenings:
            self._apply(happening)

    def _apply(self, happening: Happening) -> None:
        match happening:
            case stored.Joined(key, name, bot):
                person = Person(_unlike(name, (p.person.name for p in self.players)), bot)
                self.players.append(Entrant(len(self.players), key, name, person))
            case stored.Begun():
                self.stage = Stage.PLAYING
            case stored.Stopped(final):
                self.stage = Stage.OVER if final else Stage.ENDING
            case stored.Removed(number):
                self.players[number].removed = True
            case stored.Elapsed(seconds):
                self._elapsed, self._elapsed_noted = max(self._elapsed, seconds), seconds
            case stored.Paired():
                self._seat(happening)
            case stored.Ruling():
                self._score(happening)

    def _seat(self, paired: stored.Paired) -> None:
        host, guest = self.players[paired.host], self.players[paired.guest]
        heading = Heading(paired.pairing, host.person, guest.person, Role.HOST, paired.began)

        def store(entry: Signed) -> None:
            try:
                self.folder.note_entry(paired.pairing.id, entry)
            except OSError:  # the players have it, and can hand it back
                _log.info("An entry was not stored", exc_info=True)

        numbers = {Role.HOST: host.number, Role.GUEST: guest.number}
        record = Record(heading, Referee(paired.pairing))
        table = Table(record, numbers, self.rules, self.settings.clock, store)
        table.clocks.note(self._clock())
        self.tables[table.id] = host.table = guest.table = table
        host.ready = guest.ready = False
        self._met.add(host.number, guest.number)

    def _score(self, ruling: stored.Ruling) -> None:
        table = self.tables.pop(ruling.match)
        table.ruling = Ruling(ruling.match, ruling.winner, ruling.reason, ruling.message)
        self._ruled[table.id] = table.players, table.ruling
        winner = table.players[ruling.winner] if ruling.winner else None
        cheats = [table.players[role] for role in ruling.cheats]
        self._tally.add(table.players.values(), winner, ruling.reason, ruling.shots, cheats)
        for player in (self.players[number] for number in table.players.values()):
            player.table = None
            if player.connected:
                player.expected_until = self._clock() + self.settings.clock

    def _reload(self, table: Table) -> None:
        try:
            for entry in self.folder.entries(table.id):
                table.referee.apply(entry)
        except (OSError, PeerError):  # the players hand back the rest
            _log.info("A game's entries could not all be read", exc_info=True)


def _unlike(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if it could be mistaken for one that is taken."""
    seen, number, unique = {" ".join(other.casefold().split()) for other in taken}, 1, name
    while " ".join(unique.casefold().split()) in seen:
        number += 1
        unique = limits.clipped(name, limits.NAME_BYTES - 6) + f" ({number})"
    return unique
