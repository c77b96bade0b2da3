"""Whatever is made from a journal comes back without being asked for."""

import errno
import shutil
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
import trio

from battleship.match import stored_match
from battleship.match.narration import retell
from battleship.player import events as ev
from battleship.player.view import Phase
from battleship.protocol.referee import Referee
from battleship.store import files, journal, records
from battleship.store.history import read_history
from battleship.store.home import Home
from battleship.store.rebuild import rebuild
from tests.room import journal as journal_of
from tests.table import GUEST, HOST

DERIVED = ["records", "unfinished", "index.sqlite"]


def results(home):
    assert rebuild(home) == []
    history = read_history(home)
    assert history.skipped == []
    return [game.result for _, game in history.games]


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


async def series(room, games):
    """The guest resigns each game, and the two are left between games."""
    host, guest = await room.pair(fleet="random")
    for number in range(games):
        if number:
            host.type("rematch")
            guest.type("rematch")
            await room.quiet()
        guest.type("resign")
        await room.quiet()
    return host, guest


def killed(peer, folder):
    """Its state folder as SIGKILL would leave it."""
    shutil.copytree(peer.home.folder, folder)
    return Home(folder)


async def test_games_that_a_killed_program_had_not_recorded_are_in_the_history(
    room, autojump_clock, monkeypatch, tmp_path
):
    monkeypatch.setattr(stored_match, "_SMALL_RECORD", 0)
    host, _ = await series(room, 9)
    home = killed(host, tmp_path / "killed")
    assert records.load(records.newest_first(home)[0]).referee.count < 9
    assert (results(home), home.bookmarks()) == (["won"] * 9, [])
    assert results(host.home) == ["won"] * 9, "even while it is still open in another process"


@pytest.mark.parametrize("error", [errno.ENOSPC, errno.EACCES], ids=["disk full", "held open"])
async def test_a_record_that_could_not_be_written_is_written_once_it_can_be(
    room, autojump_clock, error
):
    publish = files.publish

    def refuse_records(path, data, **how):
        if path.suffix == ".record":
            raise OSError(error, "Refused")
        publish(path, data, **how)

    with mock.patch.object(files, "publish", refuse_records):
        host, _ = await series(room, 2)
        host.type("quit")
        await host.exit()
        assert "The record cannot be saved" in host.errors
        assert "The record cannot be saved" in rebuild(host.home)[0]
    assert results(host.home) == ["won", "won"]


@pytest.mark.parametrize("lost", [*([name] for name in DERIVED), DERIVED], ids="+".join)
async def test_any_derived_file_can_be_lost(room, autojump_clock, lost):
    host, guest = await series(room, 4)
    for peer in (host, guest):
        peer.type("rematch")
    await room.quiet()
    for peer in (host, guest):
        await room.kill(peer)
        marks, history = peer.home.bookmarks(), read_history(peer.home)
        for name in lost:
            remove(peer.home.folder / name)
        assert len(results(peer.home)) == 5
        assert (peer.home.bookmarks(), read_history(peer.home)) == (marks, history)
        assert len(marks) == 1


async def test_a_damaged_record_is_made_again_and_a_longer_one_is_kept(room, autojump_clock):
    host, guest = await series(room, 1)
    backup = journal_of(host).read_bytes()
    host.type("rematch"), guest.type("rematch")
    await room.quiet()
    guest.type("resign", "quit")
    await host.exit()
    [path] = records.newest_first(host.home)
    whole = path.read_bytes()
    path.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    assert (results(host.home), path.read_bytes()) == (["won", "won"], whole)
    journal_of(host).write_bytes(backup)
    assert (results(host.home), path.read_bytes()) == (["won", "won"], whole)


async def test_a_match_that_was_given_up_does_not_come_back(room, autojump_clock):
    for peer in await room.pair():
        await room.kill(peer)
    host = room.start(HOST, afresh=True)
    await room.start(GUEST, "another").reach(Phase.PLACING)
    await room.kill(host)
    for name in DERIVED:
        remove(host.home.folder / name)
    assert results(host.home) == ["unfinished"] * 2
    assert [mark.match for mark in host.home.bookmarks()] == [host.session.stored.id]


async def test_a_folder_with_nothing_missing_opens_no_journal(room, autojump_clock):
    host, guest = await series(room, 1)
    guest.type("quit")
    await host.exit()
    with mock.patch.object(journal, "read", side_effect=AssertionError):
        assert results(host.home) == ["won"]


async def test_a_long_match_is_resumed_without_judging_its_old_games_again(room, autojump_clock):
    host, guest = await series(room, 6)
    host.type("say long ago", "rematch"), guest.type("rematch")
    await room.quiet()
    await room.kill(host)
    with mock.patch.object(Referee, "apply", autospec=True, side_effect=Referee.apply) as apply:
        saved = journal.read(journal_of(host))
    assert min(getattr(call.args[1].body.message, "game", 9) for call in apply.mock_calls) == 6
    assert len(saved.summaries) == 7
    host = room.start(HOST)
    await trio.sleep(2)
    assert (host.view.game, host.view.score) == (7, (6, 0))
    assert host.all(ev.Chatted) == [ev.Chatted(ev.Side.YOU, "long ago", earlier=True)]


async def test_a_game_read_by_way_of_the_index_is_the_game_that_was_verified(room, autojump_clock):
    host, guest = await series(room, 5)
    guest.type("say bye", "quit")
    await host.exit()
    [path] = records.newest_first(host.home)
    whole = records.load(path)
    for number in range(1, 6):
        part = records.load_game(host.home, path, number)
        assert part.referee.games[0].number == max(1, number - 1)
        told = [retell(match, match.referee.numbered(number), HOST) for match in (part, whole)]
        assert told[0] == told[1]


@pytest.fixture
def first_format(tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1") / "host", tmp_path / "old")
    return Home(tmp_path / "old")


def test_the_first_formats_journals_give_back_their_games_and_bookmarks(first_format):
    [record], [mark] = records.newest_first(first_format), first_format.bookmarks()
    before = record.read_bytes()
    for name in [*DERIVED, "history.json"]:
        remove(first_format.folder / name)
    assert results(first_format) == ["won", "unfinished"]
    assert record.read_bytes() == before
    assert first_format.bookmarks() == [mark._replace(address="", port=0)]


def test_a_later_match_between_the_same_keys_stands_for_giving_up(first_format):
    [path] = first_format.journals.iterdir()
    old = journal.read_heading(path)
    later = replace(old, pairing=replace(old.pairing, host_nonce=bytes(32)), began=old.began + 1)
    newer = journal.Journal.new(first_format, later)
    newer.make_file()
    newer.close()
    remove(first_format.folder / "unfinished")
    assert (results(first_format), first_format.bookmarks()) == (["won", "unfinished"], [])
