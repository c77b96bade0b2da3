"""`index.sqlite`: what is known of each journal and record, so that none need be read twice.

It is only a cache. One that is damaged or of another version is deleted and made again, and while
the disk refuses it a copy in memory is used. So it is never synced, and never waited for long.
"""

import contextlib
import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from battleship.store import older_indexes
from battleship.store.home import Home
from battleship.store.summary import GameSummary, MatchSummary

T = TypeVar("T")
Index = sqlite3.Connection

VERSION = 1
_TABLES = """
    CREATE TABLE folder (stamp);
    CREATE TABLE journals (
        name PRIMARY KEY, size, written, state, record, record_size, record_written
    ) WITHOUT ROWID;
    CREATE INDEX journals_by_time ON journals (written);
    CREATE INDEX journals_by_state ON journals (state, written);
    CREATE TABLE records (
        name PRIMARY KEY, size, written, changed, sha256, began, key, opponent, shared, won, lost,
        summary
    ) WITHOUT ROWID;
    CREATE INDEX records_by_hash ON records (sha256);
    CREATE INDEX records_by_key ON records (key, began, written, shared, opponent, won, lost);
    CREATE INDEX records_by_opponent ON records (opponent, key);
    CREATE TABLE judged (game PRIMARY KEY, calls) WITHOUT ROWID
"""

IN_PLAY, AT_LEISURE = 0.02, 1.0
"""Seconds for which another process's lock is waited out."""

_REFUSALS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
}
# SQLite checks the structure of its file and not the values, so damage can also show as a value
# of the wrong type.
_FAULTS = sqlite3.Error, OSError, TypeError, ValueError


class Row(NamedTuple):
    """A record that is known to be sound, and how to tell that it is still the same."""

    stamp: list[int]
    sha256: str
    match: MatchSummary


def consult(home: Home, work: Callable[[Index], T], patience: float = IN_PLAY) -> T:
    """What `work` makes of the index. After a fault it is run again, on the next best one."""
    for connect in (_on_disk, _on_disk, _copied):
        with contextlib.suppress(*_FAULTS):
            return _run(home, work, connect, patience)
    return _run(home, work, _empty, patience)


def update(home: Home, work: Callable[[Index], object]) -> None:
    """A fault loses the change, which is then found as any change to a file is."""
    with contextlib.suppress(*_FAULTS):
        _run(home, work, _on_disk, IN_PLAY)


def put_record(index: Index, row: Row) -> None:
    match, results = row.match, [game.result for game in row.match.games]
    against = match.opponent_key, match.opponent.casefold(), match.shared_key
    score = results.count("won"), results.count("lost")
    file = os.fsencode(match.file), *row.stamp, row.sha256
    index.execute(
        "REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*file, match.began, *against, *score, sealed(match)),
    )


def summary_of(index: Index, record: bytes) -> MatchSummary | None:
    """Of the record with exactly these bytes, if it is known to be sound."""
    query = "SELECT summary FROM records WHERE sha256 = ?"
    found = index.execute(query, [hashlib.sha256(record).hexdigest()]).fetchone()
    return match_in(found[0]) if found else None


def match_in(summary: bytes) -> MatchSummary:
    return _match(unsealed(summary))


def sealed(value: object) -> bytes:
    """JSON behind a checksum, for what is shown to the player as a fact."""
    data = json.dumps(value, separators=(",", ":")).encode()
    return zlib.crc32(data).to_bytes(4) + data


def unsealed(data: bytes) -> Any:
    if zlib.crc32(data[4:]).to_bytes(4) != data[:4]:
        raise ValueError("a checksum in the index is wrong")
    return json.loads(data[4:].decode())


def _match(fields: list[Any]) -> MatchSummary:
    fields[5] = [GameSummary(*game) for game in fields[5]]
    return MatchSummary(*fields)


def _run(
    home: Home, work: Callable[[Index], T], connect: Callable[[Home, float], Index], patience: float
) -> T:
    try:
        with contextlib.closing(connect(home, patience)) as index, index:
            _prepare(index, home)
            return work(index)
    except (sqlite3.Error, TypeError, ValueError) as error:
        if connect is _on_disk and getattr(error, "sqlite_errorcode", 0) % 256 not in _REFUSALS:
            home.index.unlink(missing_ok=True)
        raise


def _on_disk(home: Home, patience: float) -> Index:
    with contextlib.suppress(FileExistsError):
        home.index.touch(0o600, exist_ok=False)  # SQLite would let everybody read it
    return sqlite3.connect(home.index, patience)


def _copied(home: Home, patience: float) -> Index:
    """An immutable file is read whoever has it locked."""
    copy, name = _empty(home, patience), f"{home.index.absolute().as_uri()}?immutable=1"
    with contextlib.ExitStack() as undo:
        undo.callback(copy.close)
        with contextlib.closing(sqlite3.connect(name, uri=True)) as original:
            original.backup(copy)
        undo.pop_all()
    return copy


def _empty(home: Home, patience: float) -> Index:
    return sqlite3.connect(":memory:")


def _prepare(index: Index, home: Home) -> None:
    index.execute("PRAGMA synchronous = OFF")
    if _version(index) == 0:
        with index:
            index.execute("BEGIN IMMEDIATE")
            if _version(index) == 0:  # another process may have been quicker
                _create(index, home)
    if _version(index) != VERSION:
        raise ValueError("the index is of another version")


def _version(index: Index) -> int:
    return int(index.execute("PRAGMA user_version").fetchone()[0])


def _create(index: Index, home: Home) -> None:
    for statement in _TABLES.split(";"):
        index.execute(statement)
    index.execute(f"PRAGMA user_version = {VERSION}")
    with contextlib.suppress(*older_indexes.UNREADABLE):
        for stamp, sha256, match in older_indexes.records(home):
            put_record(index, Row(stamp, sha256, _match(match)))
    with contextlib.suppress(*older_indexes.UNREADABLE, sqlite3.ProgrammingError):
        made = older_indexes.journals(home)
        index.executemany("INSERT INTO journals VALUES (?, ?, ?, ?, ?, ?, ?)", made)
