import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from battleship.protocol import record
from battleship.store.files import InUse, StoreError
from battleship.store.home import Home
from battleship.store.journal import Journal
from tests.platforms import needs_unix
from tests.table import HOST, PAIRING, Table


@pytest.fixture
def written(tmp_path):
    """A home, its journal's path, and the file's size after each of our entries."""
    table, home = Table().begin().play("A1"), Home(tmp_path)
    heading, referee = record.decode(table.record())
    journal, path = Journal.new(home, heading), home.journal(PAIRING.id, HOST)
    journal.make_file()
    sizes = [path.stat().st_size]
    for entry in referee.logs.interleaved():
        if entry.body.role is HOST:
            journal.commit(entry.signed, table.seats[HOST].secrets[1])
            sizes.append(path.stat().st_size)
        else:
            journal.note(entry.signed)
    journal.close()
    return home, path, sizes


def own_entries(home):
    journal = Journal.open(home, PAIRING.id, HOST)
    if journal is None:
        return -1
    journal.close()
    return len(journal.saved.referee.logs[HOST])


@pytest.mark.parametrize("padding", [0, 4096], ids=["cut", "cut and zero-filled"])
def test_a_torn_last_write_is_dropped_and_all_before_it_is_kept(written, padding):
    home, path, sizes = written
    whole = path.read_bytes()
    for length in [*range(60), *range(sizes[-2] - 2, sizes[-2] + 20), *range(60, len(whole), 37)]:
        path.write_bytes(whole[:length] + bytes(padding))
        kept = [size for size in sizes if path.read_bytes().startswith(whole[:size])]
        assert own_entries(home) == len(kept) - 1


def test_the_next_write_takes_the_place_of_a_torn_one(written):
    home, path, sizes = written
    path.write_bytes(path.read_bytes()[:-1])
    journal = Journal.open(home, PAIRING.id, HOST)
    journal.give_up()
    journal.close()
    assert journal.was_torn
    assert sizes[-2] < path.stat().st_size < sizes[-2] + 50
    assert own_entries(home) == 3


def test_damage_before_the_last_write_is_reported_and_the_file_left_alone(written):
    home, path, sizes = written
    whole = path.read_bytes()
    for position in range(sizes[-2] + 12):
        damaged = whole[:position] + bytes([whole[position] ^ 0x20]) + whole[position + 1 :]
        path.write_bytes(damaged)
        with pytest.raises(StoreError, match="left as it is"):
            own_entries(home)
        assert path.read_bytes() == damaged


def test_a_journal_is_locked_while_it_is_open(written):
    home, _, _ = written
    journal = Journal.open(home, PAIRING.id, HOST)
    with pytest.raises(InUse):
        own_entries(home)
    journal.close()
    assert own_entries(home) == 4


@needs_unix("file modes")
def test_secrets_are_private(written):
    home, path, _ = written
    home.identity()
    files = (path, home.folder / "identity.json", path.parent)
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600, 0o600, 0o700]


def test_players_who_race_to_make_an_identity_get_the_same_one(tmp_path):
    home = Home(tmp_path / "new" / "folder")
    with ThreadPoolExecutor(8) as pool:
        seeds = set(pool.map(lambda _: home.identity(), range(8)))
    assert (len(seeds), [path.name for path in home.folder.iterdir()]) == (1, ["identity.json"])
