"""A party with no network: who is here, who plays whom, and how it ends. Nothing here waits."""

import contextlib
import hashlib
import math
import time
from collections.abc import Callable
from dataclasses import replace
from random import Random

from battleship.party.ledger import Entrant, Ledger
from battleship.party.open_tables import Tables
from battleship.party.pairing import next_opponent, pair_up
from battleship.party.pauses import Hearing, Line
from battleship.party.table import Table
from battleship.party.waiting import Wait
from battleship.protocol.log import Pairing
from battleship.protocol.names import plain_name
from battleship.protocol.outcome import Pause, Presence, Reason, Stage
from battleship.protocol.party_frames import Friendly, Part, Ruling, StandingsFrame
from battleship.protocol.record import Person
from battleship.rules.ruleset import Rules
from battleship.store import party_format as stored
from battleship.store.party import PartyFolder
from battleship.store.party_format import Happening, PartySettings

_ELAPSED_STEP = 10


class Party:
    """The players, the matches under way and the results. Each change is stored before it counts.

    A method that stores raises `OSError` if the disk refuses, and has then changed nothing.
    """

    def __init__(
        self,
        folder: PartyFolder,
        rng: Random,
        clock: Callable[[], float],
        *,
        attended: bool,
        stays: bool,
    ) -> None:
        """If it is `attended`, a person decides whether to go on without a player.

        If it `stays`, it is open before and after a tournament too, for friendly matches.
        """
        self.stays = stays
        self.folder, self._rng, self._clock, self._attended = folder, rng, clock, attended
        self.ledger = Ledger(folder.settings)
        for happening in folder.past:
            self.ledger.apply(happening)
        self.players, self.tables = self.ledger.players, Tables(folder, self.ledger, clock)
        self.changed = True
        """Whether the standings may differ from the last that were made."""
        self.can_save = True
        awaited = self.ledger.entrants() if self.is_under_way else ()
        self._hearing = Hearing(clock(), {n: self.players[n].remote for n in awaited})
        self._elapsed, self._counted_to = float(self.ledger.tournament.elapsed), clock()
        self._wait = Wait()
        self._told: set[Entrant] = set()
        """Those who have heard how their last match ended, while that is yet to be stored."""
        for player in self.players.values():
            player.awaited_until = self._a_clock_from_now() if player.untold else -math.inf
        self._by_soonest: list[int] = []
        self._next: dict[int, int | None] = {}

    @property
    def stage(self) -> Stage:
        return self.ledger.tournament.stage

    @property
    def tournament_id(self) -> bytes:
        name = f"{self.folder.folder.name} {self.ledger.tournament.number}"
        return hashlib.sha256(name.encode(errors="replace")).digest()[:8]

    @property
    def is_under_way(self) -> bool:
        return self.stage in (Stage.PLAYING, Stage.ENDING)

    @property
    def pause(self) -> Pause | None:
        return self._hearing.pause if self.is_under_way else None

    # Players

    def named(self, name: str) -> Entrant | None:
        wanted, players = plain_name(name), self.players.values()
        return next(
            (p for p in players if plain_name(p.person.name) == wanted and not p.removed), None
        )

    def here(self) -> list[Entrant]:
        return [
            player for player in self.players.values() if player.connected and not player.removed
        ]

    def ghosts(self) -> set[int]:
        """Those who have quit, have not come back to this run, or have come under a new name."""
        here = {player.key for player in self.here()}
        absent = (p for p in self.players.values() if not (p.connected or p.match))
        return {p.number for p in absent if p.quit or not p.seen or p.key in here}

    def add(self, key: bytes, person: Person, run: bytes, *, remote: bool) -> Entrant:
        self._happen(stored.Joined(key, person.name, person.bot, run, remote))
        return next(reversed(self.players.values()))

    def replace_run(self, player: Entrant, run: bytes) -> None:
        """A full disk must not keep a player out, so this counts even if it is not stored."""
        try:
            self._happen(stored.Returned(player.number, run))
        except OSError:
            player.runs.append(run)

    def connect(self, player: Entrant, line: Line, *, remote: bool) -> None:
        player.connected, player.seen, player.quit, self.changed = True, True, False, True
        if player.own:
            self._hearing.forget(player.number)
        else:
            self._hearing.connect(player.number, line, remote=remote)

    def set_ready(self, player: Entrant, *, ready: bool) -> None:
        ready &= not player.match
        self.changed |= ready != player.ready
        player.ready = ready

    def note_told(self, player: Entrant) -> None:
        if player.untold:
            player.untold = None
            self._told.add(player)

    def disconnect(self, player: Entrant, *, goodbye: bool) -> None:
        player.connected, player.ready, player.quit, self.changed = False, False, goodbye, True
        if goodbye or player.removed:
            self._hearing.forget(player.number, goodbye=goodbye)
        else:
            self._hearing.lose(player.number, self._clock())
        self._forget_if_quit(player)

    def _forget_if_quit(self, player: Entrant) -> None:
        if player.quit:
            with contextlib.suppress(OSError):  # it is done again as the tournament begins
                self.forget(player)

    def forget(self, player: Entrant) -> None:
        """Take them off the list, unless a game or a removal needs them on it."""
        unplayed = not (player.match or self.ledger.tournament.tally.results(player.number))
        if unplayed and not (self.is_under_way or player.removed) and player.number in self.players:
            self._happen(stored.Forgotten(player.number))
            self._hearing.forget(player.number)

    def remove(self, player: Entrant) -> None:
        """Their results stand. `due` then gives the forfeit of any game that they are in."""
        self._happen(stored.Removed(player.number))
        self._hearing.forget(player.number)

    # The tournament

    def arrange(self, settings: PartySettings) -> None:
        self._happen(stored.Changed(settings))

    def begin(self) -> None:
        for number in sorted(self.ghosts()):
            self.forget(self.players[number])
        self._happen(stored.Begun())

    def again(self) -> None:
        """A new tournament, which is yet to begin, with those who are here."""
        others = (p for p in self.players.values() if not (p.match or p.removed))
        gone = (player for player in others if not (player.connected and player.stays))
        forgotten = [stored.Forgotten(player.number) for player in gone]
        self._happen(stored.Again(int(time.time())), *forgotten)
        self._elapsed = 0
        for happening in forgotten:
            self._hearing.forget(happening.player)
        for player in self.players.values():
            self.set_ready(player, ready=player.connected)

    def stop_pairing(self) -> None:
        if self.stage in (Stage.GATHERING, Stage.PLAYING):
            self._happen(stored.Stopped(final=False))

    def end(self) -> None:
        """Any games under way count for nobody, and each leaves its record."""
        for match in self.ledger.tournament_games():
            self.folder.save_record(self.tables[match].record)
        # Someone who is connected has left only if they have also failed to turn up for a game.
        forfeited = self.ledger.tournament.tally.forfeited
        awaited = {p.number for p in self._wait.players if forfeited[p.number] and not p.match}
        absent = (
            n for n, p in self.players.items() if p.removed or not p.connected or n in awaited
        )
        self._happen(stored.Stopped(final=True, absent=tuple(absent)))
        self._wait = Wait()

    def pair(self) -> list[Table]:
        """Start every game that can start."""
        ready = (p for p in self.players.values() if p.presence is Presence.READY)
        free = [player.number for player in ready if not player.untold]
        wanted = self.ledger.settings.players
        if self.stage is Stage.GATHERING and wanted and len(self.here()) >= wanted:
            self.begin()
        if self.stage is not Stage.PLAYING or len(free) < 2:
            return []
        pairs = pair_up(free, self._staying(), self.ledger.tournament.met)
        made = [
            stored.Paired(
                self._pairing(host, self.players[guest].key), host, guest, int(time.time())
            )
            for host, guest in pairs
        ]
        if not made:
            return []
        self._wait = Wait()
        return self._seat(*made)

    def due(self, table: Table) -> Ruling | Part | None:
        """What ends this match, if anything does now."""
        if table.friendly:
            return self.tables.parting(table)
        players = self.tables.players_at(table)
        removed = [role for role, player in players.items() if player.removed]
        table.clocks.note(now := self._clock())
        if not removed and (audited := table.audited()):
            return audited
        if not (removed or table.clocks.late(now)):
            return None
        if not removed:
            self.folder.check_room()  # a player on this machine may be stuck on the same disk
        own = [role for role, player in players.items() if player.own]
        return table.clocks.forfeit(self._heard_until(), removed, excused=own)

    def close(self, table: Table, ending: Ruling | Part) -> str:
        """Returns the record's path."""
        # The match's entries are kept until its end is, and its end needs its record.
        path = self.folder.save_record(table.record)
        untold = (stored.Untold(number, table.id) for number in table.players.values())
        self._happen(ending if isinstance(ending, Part) else table.to_store(ending), *untold)
        for role, player in self.tables.players_at(table).items():
            player.awaited_until = -math.inf
            if isinstance(ending, Part):
                player.ready = player.connected
                self._forget_if_quit(player)
            elif ending.reason is Reason.FORFEIT and role is not ending.winner:
                player.quit |= not player.connected
            else:
                player.awaited_until = self._a_clock_from_now()
        return str(path)

    # Friendly matches

    def is_free(self, player: Entrant) -> bool:
        """Whether they can take a friendly match: no tournament needs them."""
        able = self.stays and player.stays and player.connected and not player.own
        return able and not (player.removed or player.match or self.next_for(player))

    def pair_friendly(
        self, host: Entrant, guest: Entrant | tuple[str, bytes], rules: Rules, terms: Friendly
    ) -> Table:
        """The guest is a player, or the computer's level and key."""
        number, (level, key) = (
            (guest.number, (None, guest.key)) if isinstance(guest, Entrant) else (None, guest)
        )
        pairing, began = self._pairing(host.number, key), int(time.time())
        return self._seat(
            stored.PairedFriendly(pairing, host.number, began, rules, terms, number, level)
        )[0]

    # Time

    def keep_time(self) -> None:
        """Stop pairing when the time is up, and end when nothing is left to play or to wait for."""
        heard, now, tournament = self._heard_until(), self._clock(), self.ledger.tournament
        if self.stage is Stage.PLAYING and not self.pause:
            self._elapsed += now - self._counted_to
        self._counted_to, limit = now, tournament.settings.seconds
        if limit and self._elapsed >= tournament.elapsed + _ELAPSED_STEP:
            self._happen(stored.Elapsed(int(self._elapsed)))
        if limit and self._elapsed >= limit:
            self.stop_pairing()
        if told := [p for p in self.players.values() if p in self._told and not p.untold]:
            self._happen(*(stored.Untold(player.number) for player in told))
        self._told.clear()
        if not self.is_under_way or self.ledger.tournament_games():
            return
        more = self.stage is Stage.PLAYING and self._await_players(now)
        if more and (self._wait.until is None or heard < self._wait.until):
            return
        players = self.players.values()
        if not any(
            p.untold and not (p.quit or p.removed) and now < p.awaited_until for p in players
        ):
            self.end()

    def _await_players(self, now: float) -> bool:
        """With no game under way, note whom the rest need. Returns whether any is left to play."""
        met, clock = self.ledger.tournament.met, self.ledger.tournament.settings.clock
        field = self.ledger.entrants() if self._attended else self._staying()
        needed = [self.players[n] for n in sorted(field) if met.left(n, field)]
        ready = {player.number for player in needed if player.presence is Presence.READY}
        # Two who are ready and due to meet are waiting for the organiser, and for nobody else.
        awaited = [] if met.all_left(ready) else [p for p in needed if p.number not in ready]
        # Nor is anyone awaited whose only games are against those who have quit.
        staying = self._staying()
        awaited = [p for p in awaited if p.quit or met.left(p.number, staying)]
        busy = any(self.tables.is_being_played(p.match) for p in awaited if p.match)
        counts = not (self._attended or self.pause or busy)
        self.changed |= self._wait.follow(awaited, now, clock, counts=counts)
        return bool(needed)

    def _heard_until(self) -> float:
        """Every clock is judged by this, and starts afresh for as long as the party is paused."""
        before, now = self.pause, self._clock()
        heard = self._hearing.until(now, can_save=self.can_save)
        self.changed |= self.pause is not before
        if before or self.pause:
            for table in self.tables.values():
                table.clocks.note(now, afresh=True)
            for player in self.players.values():
                if player.awaited_until > -math.inf:
                    player.awaited_until = self._a_clock_from_now()
        return heard

    def _a_clock_from_now(self) -> float:
        return self._clock() + self.ledger.tournament.settings.clock

    # Standings

    def standings(self) -> tuple[StandingsFrame, list[Entrant]]:
        """And the players, in the same order."""
        ledger, tournament, ends_at = self.ledger, self.ledger.tournament, self._wait.until
        (places, leavers), settings = ledger.order(), tournament.settings
        soonest = list(Presence).index
        self._by_soonest = sorted(
            self._staying(), key=lambda n: (soonest(self.players[n].presence), n)
        )
        self._next.clear()
        rows = tuple(
            replace(
                ledger.row(player, place, leavers),
                awaited=player in self._wait.players or None,
                free=self.is_free(player) or None,
                against=self.tables.friendly_opponent(player),
            )
            for player, place in places
        )
        to_come = ledger.entrants() if self.stage in (Stage.GATHERING, Stage.PLAYING) else set()
        played = tournament.tally.games
        total = played + len(ledger.tournament_games()) + tournament.met.all_left(to_come)
        left = max(0, math.ceil(settings.seconds - self._elapsed)) if settings.seconds else None
        frame = StandingsFrame(
            *(
                self.stage,
                settings.rules,
                settings.clock,
                settings.rounds,
                played,
                total,
                left,
                rows,
            ),
            tournament=self.tournament_id,
            paused=self.pause,
            ends_in=None if ends_at is None else max(0, math.ceil(ends_at - self._clock())),
        )
        self.changed = False
        return frame, [player for player, _ in places]

    def next_for(self, player: Entrant) -> Entrant | None:
        """As of the last `standings`."""
        if self.stage is not Stage.PLAYING or player.removed:
            return None
        if player.number not in self._next:
            met = self.ledger.tournament.met
            self._next[player.number] = next_opponent(player.number, self._by_soonest, met)
        return None if (number := self._next[player.number]) is None else self.players.get(number)

    def _staying(self) -> set[int]:
        return {n for n, player in self.players.items() if not (player.removed or player.quit)}

    # What is stored

    def _pairing(self, host: int, guest_key: bytes) -> Pairing:
        nonces = self._rng.randbytes(32), self._rng.randbytes(32)
        return Pairing(self.players[host].key, guest_key, *nonces)

    def _seat(self, *pairings: stored.Paired | stored.PairedFriendly) -> list[Table]:
        self._happen(*pairings)
        tables = [self.tables[paired.pairing.id] for paired in pairings]
        for table in tables:
            for number in table.players.values():
                self.players[number].ready = False
        return tables

    def _happen(self, *happenings: Happening) -> None:
        self.folder.note(*happenings)
        for happening in happenings:
            self.ledger.apply(happening)
        self.tables.follow_ledger()
        self.changed = True
