import pytest

from battleship.player import commands as cmd
from battleship.player.view import Phase, View
from battleship.ui.grammar import NOT_A_COMMAND, is_yes, parse
from tests.program import events, run
from tests.table import fleet


def typed(line, phase):
    view = View()
    view.phase = phase
    return parse(line, view)


def test_place_takes_a_direction():
    assert typed("place H6 H 3", Phase.PLACING) == cmd.PlaceShip(*fleet("H6-J6"))
    assert "H6-J6 or H3-H6" in typed("place H 6 H 3", Phase.PLACING).message


def test_a_scripts_ship_is_read_under_the_rules_of_the_game_that_it_is_placed_in(tmp_path):
    script = (
        "random\nready\nresign\nrematch --ships 6\nplace carrier A1 H\nplace frigate A1 H\nready"
    )
    done = run(tmp_path, "solo", "--json", typed=script)
    assert [event["reason"] for event in events(done, "rejected")] == ["unclear"]
    assert events(done, "fleet")[-1]["ships"] == ["A1-F1"]


@pytest.mark.parametrize("phase", [Phase.PLACING, Phase.YOUR_TURN, Phase.THEIR_TURN])
@pytest.mark.parametrize("line", ["С7", "б5", "fire С7", "remove С7", "board С", "rеady", "сlear"])
def test_letters_that_only_look_latin_are_named(line, phase):
    refusal = typed(line, phase)
    assert (refusal.why, "is a Cyrillic letter" in refusal.message) == (cmd.Why.UNCLEAR, True)


def test_words_in_another_alphabet_are_taken_for_chat_and_not_for_a_square():
    assert typed("удачи в бою", Phase.YOUR_TURN) is NOT_A_COMMAND
    assert typed("say С7", Phase.YOUR_TURN) == cmd.Say("С7")


def test_yes_can_be_said_on_any_keyboard_and_is_never_guessed():
    answers = ["Y", "yes.", "+", "＋", "no", "", "н", "у", "A1"]
    assert list(filter(is_yes, answers)) == answers[:4]
