"""Making records, bookmarks and the history's index again from the journals.

`journals.json` notes what was last made from each journal, so that a folder with nothing missing
costs one look at each file's size and time. Like all the rest, it is made again if it is lost.
"""

from __future__ import annotations

import contextlib
import math
import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from battleship.store import files, history_index
from battleship.store.files import StoreError, stamps
from battleship.store.history import Report
from battleship.store.history_index import Row
from battleship.store.home import Bookmark, Home, read_json, write_json
from battleship.store.summary import summarize_match

if TYPE_CHECKING:
    from battleship.store.journal import Saved


_LAUNCH_SECONDS = 0.5


class _Made(NamedTuple):
    """What was made from one journal. A stamp is a file's size and time."""

    stamp: list[int]
    record: str | None
    record_stamp: list[int] | None
    open: bool


def rebuild(
    home: Home,
    report: Report = lambda done, total: None,
    *,
    bookmarks_only: bool = False,
    seconds: float = math.inf,
) -> list[str]:
    """Bring everything up to date, newest journal first. Returns what stood in the way.

    `bookmarks_only` passes over journals that have one. What is not reached in so many `seconds`
    is left for the next time.
    """
    journals, index = stamps(home.journals, ".journal"), _read_index(home)
    records = stamps(home.records, ".record")
    marked = {home.journal(mark.match, mark.role).name for mark in home.bookmarks()}

    def is_behind(name: str) -> bool:
        made = index.get(name)
        if made is None or made.stamp != journals[name][:2] or (made.open and name not in marked):
            return not (bookmarks_only and name in marked)
        found = records.get(made.record or "")
        return not bookmarks_only and made.record_stamp != (found[:2] if found else None)

    behind = sorted(filter(is_behind, journals), key=lambda name: -journals[name][1])
    deadline, problems = time.monotonic() + seconds, []
    written: dict[str, Row] = {}
    for done, name in enumerate(behind):
        report(done, len(behind))
        try:
            index[name] = _make(
                home, home.journals / name, journals[name][:2], name in marked, written
            )
        except StoreError as error:
            # A journal that cannot be read is no news to the history if its record is there.
            match, _, role = name.removesuffix(".journal").partition("-")
            if not any(record.endswith(f"{match[:12]}-{role}.record") for record in records):
                problems.append(str(error).splitlines()[0])
        if time.monotonic() > deadline:
            break
    if behind:
        history_index.add(home, written)
        _write_index(home, {name: made for name, made in index.items() if name in journals})
    return problems


def find_unfinished(home: Home) -> None:
    """Rebuild lost bookmarks, as far as someone who is starting a game can wait for that."""
    rebuild(home, bookmarks_only=True, seconds=_LAUNCH_SECONDS)


def note_closed(home: Home, saved: Saved) -> None:
    """Index a match that we are closing, so that the next command need not read it."""
    path = home.journal(saved.heading.pairing.id, saved.heading.role)
    with contextlib.suppress(OSError):
        written: dict[str, Row] = {}
        made = _index(home, saved, _stamp(path), written, is_open=saved.is_open)
        history_index.add(home, written)
        _write_index(home, _read_index(home) | {path.name: made})


def _make(home: Home, path: Path, stamp: list[int], marked: bool, written: dict[str, Row]) -> _Made:
    # These load the cryptography, which a folder with nothing missing never needs.
    from battleship.store import journal, records

    saved = journal.read(path)
    if saved is None or not saved.referee.games:
        return _Made(stamp, None, None, open=False)
    is_open = saved.is_open and (marked or not journal.is_superseded(home, saved.heading))
    try:
        if is_open and not marked:
            home.mark(_bookmark(home, saved))
        # It takes its journal's time, since the newest record is the one that was played last.
        os.utime(records.save(home, saved.record), ns=(stamp[1], stamp[1]))
        return _index(home, saved, stamp, written, is_open=is_open)
    except OSError as error:
        raise StoreError(f"{path}: {records.not_saved(error)}") from None


def _index(
    home: Home,
    saved: Saved,
    stamp: list[int],
    written: dict[str, Row],
    *,
    is_open: bool,
) -> _Made:
    from battleship.store import records

    path = records.path_of(home, saved.heading)
    data = path.read_bytes()
    # One that holds more than its journal, as after a backup, is left for the history to verify.
    if records.holds_exactly(data, saved.record):
        summary = summarize_match(path.name, saved.record, saved.summaries)
        written[path.name] = Row(files.stamp(path.stat()), history_index.sha256(data), summary)
    return _Made(stamp, path.name, _stamp(path), is_open)


def _bookmark(home: Home, saved: Saved) -> Bookmark:
    """A journal need not name its venue. If it is of a solo match, the computer has one too."""
    mark = saved.bookmark
    theirs = home.journal(mark.match, mark.role.other).name
    for found in home.of_computer("").folder.glob(f"*/journals/{theirs}"):
        return mark._replace(level=found.parents[1].name)
    return mark


def _stamp(path: Path) -> list[int]:
    return files.stamp(path.stat())[:2]


def _read_index(home: Home) -> dict[str, _Made]:
    try:
        rows = read_json(home.journals_index)["journals"]
        index = {name: _Made._make(row) for name, row in rows.items()}
    except (OSError, StoreError, AttributeError, LookupError, TypeError):
        return {}
    return {name: made for name, made in index.items() if isinstance(made.record, str | None)}


def _write_index(home: Home, index: dict[str, _Made]) -> None:
    with contextlib.suppress(OSError):
        write_json(home.journals_index, {"journals": index}, durable=False)
