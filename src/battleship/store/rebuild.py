"""Making records, bookmarks and the index again from the journals.

The index gives each journal a state: `unread` since it last changed, `open` if it needs a bookmark,
`closed`, or `unreadable`. It also holds the stamp of their folder, so that before a game they need
be listed only if something else has added or removed one.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from battleship.store import files
from battleship.store.files import CannotOpen, StoreError, stamps
from battleship.store.home import Bookmark, Home
from battleship.store.index import AT_LEISURE, Index, Row, consult, put_record, update
from battleship.store.summary import summarize_game, summarize_match

if TYPE_CHECKING:
    from battleship.store.journal_format import Saved

Report = Callable[[str, int, int], None]
"""Is told the stage of some long work, how many of its steps are done, and how many there are."""

_LATEST = 16
"""So many journals are looked at before a game, since one can grow while its folder stays still."""


def unreported(stage: str, done: int, total: int) -> None:
    """The `Report` of work that nobody is watching."""


def rebuild(home: Home, report: Report = unreported, *, bookmarks_only: bool = False) -> list[str]:
    """Bring everything up to date, newest journal first. Returns what stood in the way.

    `bookmarks_only` passes over journals that have one, and does not look for lost records.
    """
    return consult(home, lambda index: rebuild_all(index, home, report, bookmarks_only), AT_LEISURE)


def rebuild_all(
    index: Index, home: Home, report: Report, bookmarks_only: bool = False
) -> list[str]:
    with index:
        _list_journals(index, home)
        if not bookmarks_only:
            _find_lost_records(index, home)
    behind = list(_behind(index, home, ("open", "unread", "unreadable"), bookmarks_only))
    problems = {}
    for done, (name, marked) in enumerate(behind):
        report("Reading journals", done, len(behind))
        if problem := _make(index, home, name, marked):
            match, _, role = name.removesuffix(".journal").partition("-")
            problems[f"{match[:12]}-{role}"] = problem
    # A journal that cannot be read is no news to the history if its record is there.
    for record in home.records.glob("*.record") if problems else ():
        problems.pop("-".join(record.stem.split("-")[-2:]), None)
    return list(problems.values())


def rebuild_latest(
    index: Index, home: Home, most: int = _LATEST, *, bookmarks_only: bool = False
) -> bool:
    """From at most so many journals, at a cost that does not grow with the folder.

    Returns whether any was behind.
    """
    with index:
        if index.execute("SELECT stamp FROM folder").fetchall() != [(_folder_stamp(home),)]:
            _list_journals(index, home)
        query = "SELECT name, size, written FROM journals ORDER BY written DESC LIMIT ?"
        for name, *known in index.execute(query, [_LATEST]).fetchall():
            if (stamp := _stamp(home.journals / name)) != known:
                _put_journal(index, name, stamp, "unread")
    behind = list(islice(_behind(index, home, ("open", "unread"), bookmarks_only), most))
    for name, marked in behind:
        _make(index, home, name, marked)
    return bool(behind)


def find_unfinished(home: Home, most: int = _LATEST, *, index_all: bool = False) -> None:
    """Rebuild lost bookmarks, from as many journals as someone who wants to play can wait for.

    `index_all` also reads those that have a bookmark, if they have changed since they were indexed.
    """
    consult(home, lambda index: rebuild_latest(index, home, most, bookmarks_only=not index_all))


@contextlib.contextmanager
def changing(home: Home, journal: Path) -> Iterator[None]:
    """Round the making or removal of a journal, so that the next start need not list them all."""
    before = _folder_stamp(home)
    yield
    after = _folder_stamp(home)

    def note(index: Index) -> None:
        if journal.exists():
            _put_journal(index, journal.name, _stamp(journal), "unread")
        else:
            index.execute("DELETE FROM journals WHERE name = ?", [journal.name])
        index.execute("UPDATE folder SET stamp = ? WHERE stamp = ?", [after, before])

    update(home, note)


def note_closed(home: Home, saved: Saved) -> None:
    """Index a match that we are closing, so that the next command need not read it."""
    path = home.journal(saved.heading.pairing.id, saved.heading.role)
    update(home, lambda index: _index(index, home, saved, path.name, _stamp(path), saved.is_open))


def _list_journals(index: Index, home: Home) -> None:
    folder = _folder_stamp(home)  # first, so that a journal made during the listing changes it
    found = stamps(home.journals, ".journal")
    rows = index.execute("SELECT name, size, written FROM journals")
    known = {name: stamp for name, *stamp in rows}
    for name, stamp in found.items():
        if known.get(name) != stamp[:2] and name.isascii():
            _put_journal(index, name, stamp[:2], "unread")
    for name in known.keys() - found.keys():
        index.execute("DELETE FROM journals WHERE name = ?", [name])
    if index.execute("SELECT stamp FROM folder").fetchall() != [(folder,)]:
        index.execute("DELETE FROM folder")
        index.execute("INSERT INTO folder VALUES (?)", [folder])


def _find_lost_records(index: Index, home: Home) -> None:
    found = stamps(home.records, ".record")
    query = "SELECT name, record, record_size, record_written FROM journals WHERE record NOT NULL"
    for name, record, *stamp in index.execute(query).fetchall():
        if found.get(record, [])[:2] != stamp:
            index.execute("UPDATE journals SET state = 'unread' WHERE name = ?", [name])


def _behind(
    index: Index, home: Home, states: tuple[str, ...], bookmarks_only: bool
) -> Iterator[tuple[str, bool]]:
    """The name of each journal that is to be read, and whether it has a bookmark."""
    marked = {home.journal(mark.match, mark.role).name for mark in home.bookmarks()}
    query = "SELECT name FROM journals WHERE state = ? ORDER BY written DESC"
    for state in states:
        for (name,) in index.execute(query, [state]):
            if name not in marked or not (bookmarks_only or state == "open"):
                yield name, name in marked


def _make(index: Index, home: Home, name: str, marked: bool) -> str:
    """Returns what stood in the way. What the system only refuses for now is tried again."""
    # These load the cryptography, which a folder with nothing missing never needs.
    from battleship.store import journal, records, resumable

    path = home.journals / name
    stamp = _stamp(path)
    try:
        saved = journal.read(path)
        if saved is None or not saved.summaries:
            _put_journal(index, name, stamp, "closed")
            return ""
        is_open = saved.is_open and (marked or not resumable.is_superseded(home, saved.heading))
        if is_open and not marked:
            home.mark(_bookmark(home, saved))
        # It takes its journal's time, since the newest record is the one that was played last.
        os.utime(records.save(home, saved.record), ns=(stamp[1], stamp[1]))
        _index(index, home, saved, name, stamp, is_open)
    except OSError as error:
        return f"{path}: {records.not_saved(error)}"
    except StoreError as error:
        if not isinstance(error, CannotOpen):
            _put_journal(index, name, stamp, "unreadable")
        return str(error).splitlines()[0]
    finally:
        index.commit()
    return ""


def _index(
    index: Index, home: Home, saved: Saved, name: str, stamp: list[int], is_open: bool
) -> None:
    from battleship.store import records

    path = records.path_of(home, saved.heading)
    data, record_stamp = path.read_bytes(), files.stamp(path.stat())
    with contextlib.suppress(StoreError):  # the history reports a record that is unsound
        record, games = saved.record, saved.summaries
        if not records.holds_exactly(data, record):  # it holds more, as after a backup
            record = records.decode(path, data)
            games = saved.with_ruling(
                [summarize_game(record, game) for game in record.referee.games]
            )
        match = summarize_match(path.name, record, games)
        nth = saved.ruling.nth if saved.ruling else None
        match = match._replace(party_game=nth, given_up=not (is_open or saved.venue.party))
        put_record(index, Row(record_stamp, hashlib.sha256(data).hexdigest(), match))
    _put_journal(index, name, stamp, "open" if is_open else "closed", (path.name, *record_stamp))


def _put_journal(
    index: Index, name: str, stamp: list[int], state: str, record: tuple[object, ...] = (None,) * 3
) -> None:
    row = name, *stamp, state, *record[:3]
    index.execute("REPLACE INTO journals VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def _bookmark(home: Home, saved: Saved) -> Bookmark:
    """A journal need not name its venue. If it is of a solo match, the computer has one too."""
    mark = saved.bookmark
    theirs = home.journal(mark.match, mark.role.other).name
    for found in home.of_computer("").folder.glob(f"*/journals/{theirs}"):
        return mark._replace(level=found.parents[1].name)
    return mark


def _stamp(path: Path) -> list[int]:
    """A file's size and time, which a copy keeps. Zeros if there is no such file."""
    try:
        return files.stamp(path.stat())[:2]
    except OSError:
        return [0, 0]


def _folder_stamp(home: Home) -> str:
    try:
        return str(files.stamp(home.journals.stat()))
    except OSError:
        return ""
