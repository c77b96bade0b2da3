"""State folders filled from games played at a `Table`, with no session and no network."""

from unittest import mock

from battleship.protocol.log import Pairing
from battleship.protocol.record import Heading, Person
from battleship.store import rebuild, records
from battleship.store.journal import Journal
from battleship.store.journal_format import HintsTaken
from tests import table as tables
from tests.table import HOST, IDENTITIES, PAIRING, Table

ADA = IDENTITIES[HOST]
HOST_WINS = ["A1", "E5", "B1", "E4", "C1", "E3", "A3", "E2", "A4"]
BEGAN = 1_700_000_000


def table_of(number):
    """Each number gives another match between the same two keys."""
    pairing = Pairing(PAIRING.host_key, PAIRING.guest_key, number.to_bytes(32), bytes(32))
    with mock.patch.object(tables, "PAIRING", pairing):
        return Table(number)


def played(number=None):
    return (Table() if number is None else table_of(number)).begin().play(*HOST_WINS)


def keep(home, table, began=BEGAN, *, pairing=None, opponent="Bob", hinted=(), closed=True):
    """Store the host's copy. Unless `closed`, the journal is all that is written.

    Under another `pairing` it is listed as any match is, but its record would not verify.
    """
    referee = table.seats[HOST].referee
    people = Person("Ada", False), Person(opponent, False)
    heading = Heading(pairing or referee.logs.pairing, *people, HOST, began)
    journal, path = Journal.new(home, heading), home.journal(heading.pairing.id, HOST)
    *entries, last = (entry.signed for role in tables.Role for entry in referee.logs[role])
    for entry in entries:
        journal.note(entry)
    journal.saved.referee = referee
    journal.commit(last, table.seats[HOST].secrets[1], HintsTaken(1, tuple(hinted)))
    if closed:
        with rebuild.changing(home, path):
            journal.make_file()
        records.save(home, journal.saved.record)
        rebuild.note_closed(home, journal.saved)
    else:
        journal.make_file()
    journal.close()
    return path
