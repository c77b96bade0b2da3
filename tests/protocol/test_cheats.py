import pytest

from battleship.match.narration import verdict_sentence
from battleship.protocol import record
from battleship.protocol.outcome import Reason, Verdict
from tests.protocol.cheats import CHEATS
from tests.table import GUEST, HOST


@pytest.mark.parametrize("name", CHEATS)
def test_the_verdict_names_the_lie(name):
    play, offence, named = CHEATS[name]
    table = play()
    result = table.result(HOST)
    assert (result.winner, result.reason, result.verdict) == (HOST, Reason.CHEATED, Verdict.CHEATED)
    assert {role: lie.offence for role, lie in result.lies.items()} == {GUEST: offence}
    sentence = verdict_sentence(table.game(), result, {HOST: "you", GUEST: "Bob"}, HOST)
    assert sentence.startswith("You win, since Bob cheated (")
    assert named in sentence


@pytest.mark.parametrize("name", CHEATS)
def test_a_third_person_finds_the_same_lie_in_the_record(name):
    table = CHEATS[name][0]()
    referee = record.decode(table.record()).referee
    assert referee.result(referee.game) == table.result(HOST)
