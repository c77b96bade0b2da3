"""`history.json`: the summary of each record that is known to be sound.

Checking a record takes longer than anyone would wait a thousand times over, so each summary is
kept beside the record's size, time and hash. It is only a cache: delete it, and it is made again.
"""

import contextlib
import hashlib
import json
import zlib
from typing import Any, NamedTuple

from battleship.store.files import StoreError
from battleship.store.home import Home, read_json, write_json
from battleship.store.summary import GameSummary, MatchSummary


class Row(NamedTuple):
    """A record that is known to be sound, and how to tell that it is still the same."""

    stamp: list[int]
    sha256: str
    match: MatchSummary


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def summary_of(home: Home, data: bytes) -> MatchSummary | None:
    """Of the record with exactly these bytes, if it is known to be sound."""
    wanted = sha256(data)
    return next((row.match for row in read(home).values() if row.sha256 == wanted), None)


def add(home: Home, rows: dict[str, Row]) -> None:
    if rows:
        write(home, read(home) | rows)


def read(home: Home) -> dict[str, Row]:
    def match(row: list[Any]) -> MatchSummary:
        return MatchSummary._make([*row[:-1], [GameSummary._make(game) for game in row[-1]]])

    try:
        saved = read_json(home.history_index)
        if saved["crc32"] != _checksum(rows := saved["records"]):
            return {}
        return {name: Row(stamp, sha, match(row)) for name, (stamp, sha, row) in rows.items()}
    except (OSError, StoreError, AttributeError, LookupError, TypeError, ValueError):
        return {}


def _checksum(rows: object) -> int:
    return zlib.crc32(json.dumps(rows).encode())


def write(home: Home, index: dict[str, Row]) -> None:
    with contextlib.suppress(OSError):
        write_json(home.history_index, {"records": index, "crc32": _checksum(index)}, durable=False)
