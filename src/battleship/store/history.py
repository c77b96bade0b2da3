"""Past matches: all of them for `history`, and the few that a game asks about."""

import hashlib
import os
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from battleship.store.files import StoreError, stamps
from battleship.store.home import Home
from battleship.store.index import AT_LEISURE, Index, Row, consult, match_in, put_record, summary_of
from battleship.store.rebuild import Report, rebuild_all, unreported
from battleship.store.summary import GameSummary, MatchSummary, summarize_game, summarize_match

Played = tuple[MatchSummary, GameSummary]


class History(NamedTuple):
    """Every match that has a record."""

    matches: list[MatchSummary]
    """Oldest first."""
    skipped: list[str]
    """What is wrong with each journal or record that could not be read."""

    @property
    def games(self) -> list[Played]:
        """Oldest first. A game's place here, from 1, is the number that players know it by."""
        return [(match, game) for match in self.matches for game in match.games]


class AllTime(NamedTuple):
    """The games that each of two players has ever won against the other."""

    you: int
    opponent: int


def read_history(home: Home, report: Report = unreported) -> History:
    """Whatever is missing or behind is made again first."""

    def read(index: Index) -> History:
        skipped = rebuild_all(index, home, report) + _check_records(index, home, report)
        rows = index.execute("SELECT summary FROM records ORDER BY written").fetchall()
        matches = sorted((match_in(*row) for row in rows), key=attrgetter("began"))
        if len({match.file for match in matches}) < len(matches):
            raise ValueError("the index lists a record twice")
        return History(matches, skipped)

    return consult(home, read, AT_LEISURE)


def all_time(home: Home, opponent_key: bytes, name: str = "", *, besides: bytes = b"") -> AllTime:
    """Over the matches that have been closed, but for the one whose id is `besides`.

    A match that is resumed was closed once, so name the one in play, and add its own score.
    `name` tells apart players who share our state folder, and so our key.
    """
    from battleship.protocol.crypto import fingerprint

    query = (
        "SELECT total(won), total(lost) FROM records WHERE key = ? AND (opponent = ? OR NOT shared)"
        " AND NOT instr(name, ?)"
    )
    asked = fingerprint(opponent_key), name.casefold(), f"-{besides.hex()[:12]}-".encode()
    return consult(home, lambda index: AllTime(*map(int, index.execute(query, asked).fetchone())))


def has_new_key(home: Home, name: str, key: str) -> bool:
    """Whether we have played somebody of this name, but never one with this fingerprint."""

    def ask(index: Index) -> bool:
        met = "EXISTS (SELECT 1 FROM records WHERE opponent = :name"
        query = f"SELECT {met}) AND NOT {met} AND key = :key)"
        return bool(index.execute(query, {"name": name.casefold(), "key": key}).fetchone()[0])

    return consult(home, ask)


def last_name(home: Home, key: str) -> str | None:
    """That of the latest record with this fingerprint, unless it was of our own state folder."""

    def ask(index: Index) -> str | None:
        match, _ = next(games_against(index, key), (None, None))
        return match.opponent if match and not match.shared_key else None

    return consult(home, ask)


def games_against(index: Index, key: str) -> Iterator[Played]:
    """The opponent with this fingerprint. Newest first, and read only as far as they are wanted."""
    query = "SELECT summary FROM records WHERE key = ? ORDER BY began DESC, written DESC"
    for (summary,) in index.execute(query, [key]):
        match = match_in(summary)
        yield from ((match, game) for game in reversed(match.games))


def _check_records(index: Index, home: Home, report: Report) -> list[str]:
    files = stamps(home.records, ".record")
    rows = index.execute("SELECT name, size, written, changed FROM records")
    known = {os.fsdecode(name): stamp for name, *stamp in rows}
    unseen = [name for name, stamp in files.items() if known.get(name) != stamp]
    gone, skipped = known.keys() - files.keys(), []
    for done, name in enumerate(unseen):
        report("Checking records", done, len(unseen))
        try:
            with index:
                put_record(index, _read_row(index, home.records / name, files[name]))
        except StoreError as error:
            gone.add(name)
            skipped.append(str(error).splitlines()[0])
    with index:
        for name in gone & known.keys():
            index.execute("DELETE FROM records WHERE name = ?", [os.fsencode(name)])
    return skipped


def _read_row(index: Index, path: Path, stamp: list[int]) -> Row:
    """A record that was only copied or moved, as to a new machine, is not checked again."""
    from battleship.store import records  # it loads the cryptography, which a whole index spares

    data = records.read(path)
    match = summary_of(index, data)
    if match is None:
        record = records.decode(path, data)
        games = [summarize_game(record, game) for game in record.referee.games]
        match = summarize_match(path.name, record, games)
    return Row(stamp, hashlib.sha256(data).hexdigest(), match._replace(file=path.name))
