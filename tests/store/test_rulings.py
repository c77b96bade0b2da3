"""What an organiser says of a party's game is kept, and never outweighs what the logs prove."""

import errno
from unittest import mock

from battleship.match.match_store import MatchStore
from battleship.match.options import Options
from battleship.protocol.crypto import Identity
from battleship.protocol.log import Pairing
from battleship.protocol.record import Person
from battleship.rules.ruleset import PRESETS
from battleship.store import files, journal
from battleship.store.home import Home
from tests.table import GUEST, HOST

QUICK = PRESETS["quick"]
ADA, BOB = Identity(bytes(32)), Identity(bytes([1] * 32))
PAIRING = Pairing(ADA.key, BOB.key, bytes(32), bytes(32))


def rule(home, pairing=PAIRING, **ruling):
    store = MatchStore(home, HOST, ADA, Options("Ada"), print)
    store.note_ruling(pairing, Person("Bob", False), QUICK, **ruling)


def test_a_game_that_never_began_is_given_a_journal_for_its_ruling(tmp_path):
    rule(home := Home(tmp_path), nth=2, forfeit=True, winner=GUEST)
    saved = journal.read(home.journal(PAIRING.id, HOST))
    assert saved.ruled == journal.Ruled(2, True, GUEST, QUICK.title, QUICK.size)
    rule(home, nth=2, forfeit=True, winner=None)
    assert journal.read(home.journal(PAIRING.id, HOST)).ruled.winner is None


def test_a_full_disk_loses_a_ruling_quietly(tmp_path):
    with mock.patch.object(files.LockedFile, "write", side_effect=OSError(errno.ENOSPC, "Full")):
        rule(home := Home(tmp_path), nth=1, forfeit=True, winner=HOST)
    assert list(home.journals.iterdir()) == []
