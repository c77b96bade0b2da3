from dataclasses import replace
from random import Random

import pytest

from battleship.protocol import limits, record
from battleship.protocol.crypto import Tag, digest
from battleship.protocol.errors import Altered, Malformed, PeerError
from battleship.protocol.log import Entry
from battleship.protocol.messages import Call
from battleship.protocol.outcome import Verdict
from battleship.rules.ruleset import Role
from tests.protocol.make_vectors import WIN
from tests.table import GUEST, HOST, IDENTITIES, Table, squares


@pytest.fixture(scope="module")
def whole():
    return Table().begin().play(*WIN).record()


def sealed(content):
    return content + digest(Tag.RECORD, content)


def changed(data, position):
    return data[:position] + bytes([data[position] ^ 1 << position % 8]) + data[position + 1 :]


def test_any_byte_changed_is_refused(whole):
    for position in range(len(whole)):
        with pytest.raises(PeerError):
            record.decode(changed(whole, position))


def test_any_cut_is_refused(whole):
    for length in range(len(whole)):
        with pytest.raises(PeerError):
            record.decode(whole[:length])


def test_a_change_to_the_logs_is_refused_even_with_a_new_checksum(whole):
    content = whole[:-32]
    logs_start = 22 + int.from_bytes(content[20:22])
    for position in Random(0).sample(range(logs_start, len(content)), 300):
        with pytest.raises(PeerError):
            record.decode(sealed(changed(content, position)))


def test_a_player_who_signs_their_half_again_cannot_frame_the_other():
    """The guest turns a call that missed into one that should have hit."""
    table = Table().begin().play(*WIN)
    log = table.seats[HOST].referee.logs[GUEST]
    for index, entry in enumerate(log):
        body = entry.body
        if body.message == Call(1, squares("E5")):
            body = replace(body, message=Call(1, squares("A1")))
        previous = log[index - 1].hash if index else body.previous
        log[index] = Entry.sign(IDENTITIES[GUEST], replace(body, previous=previous))
    with pytest.raises(Altered, match="disagree"):
        record.decode(table.record())


def test_no_dropping_of_last_entries_accuses_anyone():
    table = Table().begin().play(*WIN)
    logs = table.seats[HOST].referee.logs
    full, verdicts = {role: list(logs[role]) for role in Role}, set()
    for host in range(len(full[HOST]) + 1):
        for guest in range(len(full[GUEST]) + 1):
            logs[HOST][:], logs[GUEST][:] = full[HOST][:host], full[GUEST][:guest]
            try:
                referee = record.decode(table.record()).referee
            except Altered:
                continue
            verdicts |= {r.verdict for r in map(referee.result, referee.games) if r}
    assert verdicts == {Verdict.UNVERIFIED, Verdict.VERIFIED}


def test_a_record_holds_no_secret_that_was_not_revealed():
    table = Table().begin().play("A1")
    secret = table.seats[HOST].secrets[1]
    assert not any(part in table.record() for part in (secret.salt, secret.coin, b"A1-C1"))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda content: sealed(content[:19] + b"\3" + content[20:]), "in format 3"),
        (lambda content: sealed(content + b"\0"), "follows its last entry"),
        (lambda content: sealed(content[:-1]), "ends too soon"),
        (lambda content: bytes(limits.RECORD_BYTES + 1), "limit of 64 MiB"),
        (lambda content: b"A1-E1\n", "does not begin"),
    ],
)
def test_what_is_not_a_record_says_why(whole, make, cause):
    with pytest.raises(Malformed, match=cause):
        record.decode(make(whole[:-32]))
