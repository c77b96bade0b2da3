"""The index is only a cache: whatever befalls it, the answers stay the same."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from unittest import mock

import pytest

from battleship.player.memory import past_fleets
from battleship.store import files, index, journal, records
from battleship.store.history import all_time, has_new_key, read_history
from battleship.store.home import Home
from battleship.store.rebuild import find_unfinished
from tests.store.folders import BEGAN, keep, played, table_of
from tests.table import GUEST, PAIRING

BOB, BOBS_PRINT = PAIRING.guest_key, PAIRING.fingerprint(GUEST)


@pytest.fixture
def home(tmp_path):
    """Ada has beaten Bob three times."""
    home = Home(tmp_path / "home")
    home.identity()
    find_unfinished(home)
    for number in range(3):
        keep(home, played(number), BEGAN + number)
    return home


def leave_unfinished(home, **how):
    """With no bookmark."""
    keep(home, table_of(9).begin(), BEGAN + 9, **how)


def no_file_is_read():
    refuse = mock.Mock(side_effect=AssertionError)
    return mock.patch.multiple(journal, read=refuse), mock.patch.multiple(records, decode=refuse)


@contextmanager
def sql(home, statement):
    with closing(sqlite3.connect(home.index)) as other:
        other.execute(statement)
        yield


@contextmanager
def done(*_):
    yield


def connecting_with(pragma):
    def connect(home, patience):
        connection = on_disk(home, patience)
        connection.execute(pragma)
        return connection

    on_disk = index._on_disk
    return mock.patch.object(index, "_on_disk", connect)


TROUBLES = {
    "deleted": lambda home: done(home.index.unlink()),
    "cut short": lambda home: done(os.truncate(home.index, 9_000)),
    "no database": lambda home: done(home.index.write_text("text " * 999)),
    "a folder": lambda home: done(home.index.unlink(), home.index.mkdir()),
    "newer": lambda home: sql(home, "PRAGMA user_version = 99"),
    "being written": lambda home: sql(home, "BEGIN IMMEDIATE"),
    "locked": lambda home: sql(home, "BEGIN EXCLUSIVE"),
    "read-only": lambda home: connecting_with("PRAGMA query_only = ON"),
    "lost on a full disk": lambda home: (
        home.index.unlink() or connecting_with("PRAGMA max_page_count = 1")
    ),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_no_trouble_with_the_index_changes_an_answer(home, trouble, monkeypatch):
    monkeypatch.setattr("battleship.store.history.AT_LEISURE", 0)
    with TROUBLES[trouble](home):
        leave_unfinished(home)
        find_unfinished(home)
        assert len(home.bookmarks()) == 1
        assert len(past_fleets(home, BOBS_PRINT)) == 3
        history = read_history(home)
    assert [game.result for _, game in history.games] == ["won", "won", "won", "unfinished"]
    assert history == read_history(home)


def test_damage_anywhere_in_the_index_leaves_the_history_true(home):
    history, whole, rng = read_history(home), home.index.read_bytes(), Random(1)
    for place in rng.sample([place for place, byte in enumerate(whole) if byte], 60):
        home.index.write_bytes(whole[:place] + rng.randbytes(1) + whole[place + 1 :])
        find_unfinished(home)
        assert read_history(home) == history, place


def test_several_at_once_can_make_the_index(home):
    history = read_history(home)
    home.index.unlink()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_history, [home] * 4)) == [history] * 4


def test_a_game_lists_no_folder_and_reads_no_old_match(home):
    journals, verified = no_file_is_read()
    with journals, verified, mock.patch.object(files.os, "scandir", wraps=os.scandir) as listing:
        keep(home, played(4))
        find_unfinished(home)
        assert (all_time(home, BOB), len(past_fleets(home, BOBS_PRINT))) == ((4, 0), 4)
        assert not has_new_key(home, "Bob", BOBS_PRINT)
    listed = {Path(call.args[0]) for call in listing.mock_calls}
    assert not listed & {home.journals, home.records}


def test_a_journal_that_another_program_adds_or_lengthens_is_found_before_a_game(home, tmp_path):
    os.utime(home.journals, (1, 1))  # so that the next change shows, however coarse the clock
    find_unfinished(home)
    path = keep(home, played(9), BEGAN + 9, closed=False)
    find_unfinished(home)
    assert (all_time(home, BOB), home.bookmarks()) == ((4, 0), [])
    path.write_bytes(keep(Home(tmp_path / "other"), played(9).begin(), BEGAN + 9).read_bytes())
    find_unfinished(home)
    assert len(home.bookmarks()) == 1


def test_a_start_reads_only_so_many_journals_and_the_next_carries_on(home):
    home.index.unlink()
    for known in (2, 3):
        find_unfinished(home, most=2)
        assert all_time(home, BOB).you == known


def test_the_all_time_score_is_by_key_and_can_leave_out_the_match_in_play(home):
    keep(home, table_of(5).begin().play("E5", "A1", "E4", "B1", "E3", "C1", "E2", "A3", "E1", "A4"))
    assert all_time(home, BOB, "Robert") == (3, 1)
    assert all_time(home, BOB, besides=table_of(0).seats[GUEST].referee.logs.pairing.id) == (2, 1)
    assert all_time(home, bytes(32), "Bob") == (0, 0)


@pytest.mark.parametrize("folder", ["solo/ada", "match/guest"])
def test_what_an_earlier_release_had_checked_is_not_checked_again(tmp_path, folder):
    shutil.copytree(Path(__file__).with_name("release-84c2c17") / folder, tmp_path / "old")
    home = Home(tmp_path / "old")
    theirs = (home.folder / "history.json").read_bytes()
    home.journals.rename(tmp_path / "journals")
    with no_file_is_read()[1]:
        history = read_history(home)
    assert history.games
    assert (home.folder / "history.json").read_bytes() == theirs
    (home.folder / "history.json").unlink()
    home.index.unlink()
    assert read_history(home) == history
