"""Past tournaments, read back from the organiser's files, and the running table that they make."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from battleship.party.ledger import Ledger
from battleship.protocol import limits
from battleship.protocol.names import plain_name
from battleship.protocol.outcome import Stage
from battleship.protocol.party_frames import League, LeagueRow, StandingsFrame
from battleship.store import party_format as stored
from battleship.store.files import StoreError
from battleship.store.home import Home, read_json, write_json
from battleship.store.party import party_files, read_log


class PastTournament(NamedTuple):
    """One that was played to its end."""

    name: str
    """Its party's folder, and its number there."""
    began: int
    table: StandingsFrame
    season: int


class Past(NamedTuple):
    """Every tournament that this machine has organised."""

    tournaments: list[PastTournament]
    """Oldest first."""
    season: int
    """The present one, from 1."""
    skipped: list[str]
    """What is wrong with each file that could not be read."""

    @property
    def league(self) -> League:
        """Rows go by name, since a phone's key is lost when the organiser's address changes."""
        tables = [past.table for past in self.tournaments if past.season == self.season]
        rows = defaultdict[str, LeagueRow](lambda: LeagueRow("", 0, 0, 0))
        for player in (player for table in tables for player in table.players):
            row = rows[name := plain_name(player.name)]
            rows[name] = LeagueRow(
                player.name, row.won + player.won, row.lost + player.lost, row.parties + 1
            )
        best = sorted(rows.values(), key=lambda row: (-row.won, row.lost, plain_name(row.name)))
        return League(tuple(best), len(tables))


def for_watchers(league: League) -> League:
    return League(league.players[: limits.LIST_ITEMS], league.parties)


def read_past(home: Home) -> Past:
    found: list[PastTournament] = []
    skipped: list[str] = []
    seasons: list[list[str]] = []
    try:
        seasons = _past_seasons(home)
    except StoreError as error:
        skipped.append(str(error).splitlines()[0])
    season_of = {name: number for number, names in enumerate(seasons, 1) for name in names}
    for path in reversed(party_files(home)):
        try:
            for name, began, table in _tournaments(path):
                found.append(
                    PastTournament(name, began, table, season_of.get(name, len(seasons) + 1))
                )
        except StoreError as error:
            skipped.append(str(error).splitlines()[0])
    return Past(sorted(found, key=lambda past: past.began), len(seasons) + 1, skipped)


def begin_season(home: Home) -> Past:
    """Nothing is deleted, and a season with no tournament is not ended. Raises `OSError` too."""
    seasons, past = _past_seasons(home), read_past(home)
    if ended := [each.name for each in past.tournaments if each.season == past.season]:
        write_json(home.parties / "seasons.json", {"seasons": [*seasons, ended]})
    return past._replace(season=past.season + bool(ended))


def _past_seasons(home: Home) -> list[list[str]]:
    with contextlib.suppress(OSError, LookupError, TypeError):
        seasons = read_json(home.parties / "seasons.json")["seasons"]
        return [list(map(str, names)) for names in seasons]
    return []


def _tournaments(path: Path) -> Iterator[tuple[str, int, StandingsFrame]]:
    if (log := read_log(path)) is None:
        return
    for ledger in _at_each_end(Ledger(log.settings), log.past):
        tournament, (places, leavers) = ledger.tournament, ledger.order()
        settings, games = tournament.settings, tournament.tally.games
        rows = tuple(ledger.row(player, place, leavers) for player, place in places)
        terms = Stage.OVER, settings.rules, settings.clock, settings.rounds
        if games:
            table = StandingsFrame(*terms, games, games, None, rows)
            yield f"{path.parent.name} {tournament.number}", tournament.began or 0, table


def _at_each_end(ledger: Ledger, past: Iterable[stored.Happening]) -> Iterator[Ledger]:
    for happening in past:
        ledger.apply(happening)
        if isinstance(happening, stored.Stopped) and happening.final:
            yield ledger
