"""What an organiser says of a party's game is kept, and never outweighs what the logs prove."""

import errno
import shutil
from unittest import mock

import pytest

from battleship.match.match_store import MatchStore
from battleship.match.options import Options
from battleship.protocol.messages import Reveal
from battleship.protocol.record import Person
from battleship.rules.ruleset import PRESETS
from battleship.store import files, journal, journal_format
from battleship.store.history import read_history
from battleship.store.home import Home
from tests.program import events, run
from tests.store.folders import ADA, HOST_WINS, keep, played
from tests.table import GUEST, HOST, PAIRING, Table

QUICK = PRESETS["quick"]


def rule(home, pairing=PAIRING, **ruling):
    store = MatchStore(home, HOST, ADA, Options("Ada"), print)
    store.note_ruling(pairing, Person("Bob", False), QUICK, **ruling)


def test_a_game_that_never_began_is_given_a_journal_for_its_ruling(tmp_path):
    rule(home := Home(tmp_path), nth=2, forfeit=True, winner=GUEST)
    saved = journal.read(home.journal(PAIRING.id, HOST))
    assert saved.ruling == journal_format.Ruling(2, True, GUEST, QUICK.title, QUICK.size)
    rule(home, nth=2, forfeit=True, winner=None)
    assert journal.read(home.journal(PAIRING.id, HOST)).ruling.winner is None


def test_a_full_disk_loses_a_ruling_quietly(tmp_path):
    with mock.patch.object(files.LockedFile, "write", side_effect=OSError(errno.ENOSPC, "Full")):
        rule(home := Home(tmp_path), nth=1, forfeit=True, winner=HOST)
    assert list(home.journals.iterdir()) == []


def under_way():
    return Table().begin().play("A1", "E5")


def unrevealed():
    table = Table().begin()
    table.tamper[GUEST] = lambda message: None if isinstance(message, Reveal) else message
    return table.play(*HOST_WINS)


@pytest.mark.parametrize(
    ("table", "forfeit", "winner", "listed"),
    [
        (None, True, HOST, ("won", "forfeit", "unverified", 0)),
        (under_way, True, GUEST, ("lost", "forfeit", "unverified", 1)),
        (under_way, True, None, ("no winner", "forfeit", "unverified", 1)),
        (under_way, False, HOST, ("unfinished", None, "unfinished", 1)),
        (unrevealed, True, HOST, ("won", "sunk", "unverified", 5)),
        (played, True, GUEST, ("won", "sunk", "verified", 5)),
    ],
)
def test_a_forfeit_decides_only_what_the_logs_leave_open(tmp_path, table, forfeit, winner, listed):
    home = Home(tmp_path)
    if table:
        keep(home, table())
    rule(home, nth=3, forfeit=forfeit, winner=winner)
    for _ in ("as it was noted", "from the journal alone"):
        [(match, game)] = read_history(home).games
        assert (match.party_game, (*game[3:7],)) == (3, listed)
        home.index.unlink()
        shutil.rmtree(home.records)


def test_history_names_a_forfeit_and_a_games_place_at_its_party(tmp_path):
    rule(Home(tmp_path), nth=2, forfeit=True, winner=GUEST)
    said = run(tmp_path, "history").stdout
    assert "Bob, party game 2, quick rules: lost by forfeit, 0 shots" in said
    [game] = events(run(tmp_path, "history", "--json"), "game")
    assert (game["result"], game["reason"], game["party_game"]) == ("lost", "forfeit", 2)
