"""Past matches, summed up from their records.

Checking a record takes longer than anyone would wait a thousand times over, so each summary is
kept in an index beside the record's size, time and hash. The index is only a cache: delete it,
and it is made again.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from battleship.store.files import StoreError, stamp, stamps
from battleship.store.home import Home, read_json, write_json
from battleship.store.summary import GameSummary, MatchSummary, summarize_game, summarize_match

if TYPE_CHECKING:
    from battleship.protocol.record import Record


Report = Callable[[int, int], None]
"""Is told how many steps of some long work are done, and how many there are."""


class History(NamedTuple):
    """Every match that has a record."""

    matches: list[MatchSummary]
    """Oldest first."""
    skipped: list[str]
    """What is wrong with each record that could not be read."""

    @property
    def games(self) -> list[tuple[MatchSummary, GameSummary]]:
        """Oldest first. A game's place here, from 1, is the number that players know it by."""
        return [(match, game) for match in self.matches for game in match.games]


class IndexRow(NamedTuple):
    """A record that is known to be sound, and how to tell that it is still the same."""

    stamp: list[int]
    sha256: str
    match: MatchSummary


def read_history(
    home: Home, report: Report = lambda done, total: None, *, indexed_only: bool = False
) -> History:
    """With `indexed_only` no record is opened, so one that is new to the index is left out."""
    index, files = _read_index(home), stamps(home.records, ".record")
    known = {row.sha256: row.match for row in index.values()}
    kept = {name: row for name, row in index.items() if files.get(name) == row.stamp}
    unseen = [] if indexed_only else [name for name in files if name not in kept]
    skipped = []
    for done, name in enumerate(unseen):
        report(done, len(unseen))
        try:
            kept[name] = _read_row(home.records / name, files[name], known)
        except StoreError as error:
            skipped.append(str(error).splitlines()[0])
    if not indexed_only and kept != index:
        _write_index(home, kept)
    in_order = sorted(kept.values(), key=lambda row: (row.match.began, row.stamp[1]))
    return History([row.match for row in in_order], skipped)


def summary_of(home: Home, data: bytes) -> MatchSummary | None:
    """Of the record with exactly these bytes, if it is known to be sound."""
    sha256 = hashlib.sha256(data).hexdigest()
    return next((row.match for row in _read_index(home).values() if row.sha256 == sha256), None)


def row_for(path: Path, data: bytes, record: Record, games: list[GameSummary]) -> IndexRow:
    """For a record made from our own journal, which was checked as it arrived."""
    sha256 = hashlib.sha256(data).hexdigest()
    return IndexRow(stamp(path.stat()), sha256, summarize_match(path.name, record, games))


def note_records(home: Home, rows: dict[str, IndexRow]) -> None:
    if rows:
        _write_index(home, _read_index(home) | rows)


def _read_row(path: Path, stamp: list[int], known: dict[str, MatchSummary]) -> IndexRow:
    """A record that was only copied or moved, as to a new machine, is not checked again."""
    from battleship.store import records  # it loads the cryptography, which a whole index spares

    data = records.read(path)
    sha256 = hashlib.sha256(data).hexdigest()
    if sha256 not in known:
        record = records.decode(path, data)
        games = [summarize_game(record, game) for game in record.referee.games]
        known[sha256] = summarize_match(path.name, record, games)
    return IndexRow(stamp, sha256, known[sha256]._replace(file=path.name))


def _read_index(home: Home) -> dict[str, IndexRow]:
    def match(row: list[Any]) -> MatchSummary:
        return MatchSummary._make([*row[:-1], [GameSummary._make(game) for game in row[-1]]])

    try:
        saved = read_json(home.history_index)
        if saved["crc32"] != _checksum(rows := saved["records"]):
            return {}
        return {name: IndexRow(stamp, sha, match(row)) for name, (stamp, sha, row) in rows.items()}
    except (OSError, StoreError, AttributeError, LookupError, TypeError, ValueError):
        return {}


def _checksum(rows: object) -> int:
    return zlib.crc32(json.dumps(rows).encode())


def _write_index(home: Home, index: dict[str, IndexRow]) -> None:
    with contextlib.suppress(OSError):
        write_json(home.history_index, {"records": index, "crc32": _checksum(index)}, durable=False)
