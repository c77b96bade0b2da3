import string

import pytest

from battleship.notation.squares import parse_ship
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import ExitStatus, LinkState, NearbyGame, Side
from battleship.rules.ruleset import CLASSIC, PRESETS, Role, Rules, Turns
from battleship.ui.terminal.canvas import Capabilities
from battleship.ui.terminal.keys import Paste
from tests.ui.fake_match import OURS, FakeMatch, connected, drawn, game_over, square, text_of


def fire(at):
    return cmd.Fire((square(at),))


def playing(**options):
    match = FakeMatch().playing(**options)
    match.sent.clear()
    return match


def test_placing_starts_from_a_random_fleet_so_that_one_key_is_enough():
    match = FakeMatch().tell(connected(), ev.Started(1, CLASSIC, ev.Score(), False))
    assert match.wait().press("enter").sent == [cmd.Deal(), cmd.FixFleet()]


def test_an_illegal_place_is_shown_with_its_reason_and_the_ship_stays_in_hand():
    match = FakeMatch().placing().press("tab", "down")
    assert "A2-E2 overlaps the battleship at A2" in match.text
    assert match.mark("A2", own=True) == "!C "
    assert match.press("enter").sent == []
    assert match.press("down", "down", " ", "enter").sent == []
    assert match.press("right", "right", "right", "enter").sent == [
        cmd.MoveShip(0, parse_ship("F2-F6"))
    ]


def test_a_ship_turned_at_the_edge_slides_back_onto_the_grid():
    match = FakeMatch().placing().press("tab", *["right"] * 3, " ", "enter")
    assert match.sent == [cmd.MoveShip(0, parse_ship("F1-F5"))]


def test_a_new_random_fleet_leaves_nothing_in_hand():
    match = FakeMatch().placing().press("tab", "down", *"random", "enter").tell(ev.Drafted(OURS))
    assert match.wait().press("enter").sent == [cmd.Deal(), cmd.FixFleet()]


def test_a_ship_that_was_taken_off_the_grid_is_the_next_in_hand():
    match = FakeMatch().placing().tell(ev.Drafted((*OURS[:4], None)))
    assert "Still to place: destroyer" in match.text
    assert match.press("tab", "enter").sent == [cmd.MoveShip(4, parse_ship("E5-F5"))]


@pytest.mark.parametrize("letter", string.ascii_letters)
def test_no_shortcut_steals_a_column(letter):
    match = playing(rules=Rules(size=26), hints=True)
    assert match.press(letter, "7", "enter").sent == [fire(f"{letter}7")]


def test_the_column_and_then_the_row_light_up_as_a_square_is_typed():
    match = playing().press("c")
    assert [match.mark("C1"), match.mark("A7")] == [" │ ", " · "]
    match.press("7")
    assert [match.mark(at) for at in ("C1", "A7", "C7")] == [" │ ", "───", "[+]"]


def test_a_stray_enter_fires_nothing():
    assert playing().press("enter").sent == []


@pytest.mark.parametrize(("between", "said"), [([], "good luck!"), (["left"], "!")])
def test_stray_words_go_to_the_chat_only_with_the_next_key(between, said):
    match = FakeMatch().playing().press(*"good luck", "enter", *between, "/", "!", "enter")
    assert match.sent[-1] == cmd.Say(said)


def test_chatting_a_square_fires_nothing():
    assert playing().press("/", *"b4", "enter").sent == [cmd.Say("b4")]


def test_a_hint_leaves_its_square_one_enter_away():
    match = playing(hints=True).press("!").tell(ev.Hinted(square("B3"), 0.25, "It is open water."))
    assert "B3, 25% to hit. It is open water." in match.text
    assert match.press("enter").sent == [cmd.AskHint(), fire("B3")]


def test_a_full_salvo_waits_and_can_be_edited_before_it_goes():
    match = playing(rules=Rules(turns=Turns.SALVO), shots=2)
    match.press("up", "enter").tell(ev.Picked((square("E5"),), 1)).press("right", "enter")
    assert "Salvo ready: E5, F5" in match.text
    match.press("backspace", "down", " ")
    assert match.sent == [fire("E5")]
    assert match.press("enter").sent == [fire("E5"), fire("F6")]


def test_a_full_salvo_goes_as_it_was_picked_when_the_time_is_up():
    match = playing(rules=Rules(turns=Turns.SALVO), shots=2).tell(ev.Picked((square("A1"),), 1))
    assert match.press("up", "enter").tell(ev.Countdown(3600)).sent == []
    assert match.tell(ev.Countdown(0.1)).sent == [fire("E5")]


def test_resigning_asks_first_and_a_second_enter_is_not_a_yes():
    match = playing().press(*"resign", "enter", "enter")
    assert match.sent == []
    assert match.press("n", *"resign", "enter", "y").sent == [cmd.ResignGame()]


@pytest.mark.parametrize("before", ["", "?", "/hello", "c7", [*"resign", "enter"]])
def test_ctrl_c_asks_and_twice_leaves_whatever_was_going_on(before):
    match = playing().press(*before, "c-c")
    assert "LEAVE?" in match.text
    assert match.sent == []
    assert match.press("c-c").sent == [cmd.Quit()]


def test_a_word_typed_at_the_question_of_leaving_does_not_resign():
    assert playing().press("c-c", *"sorry").sent == [cmd.Quit()]


def test_escape_never_leaves():
    assert playing().press("escape", "escape", "escape").sent == []


def test_someone_whose_bot_plays_can_only_read_the_help_and_leave():
    match = FakeMatch(bot_plays=True).playing().press(*"c7", "enter", "/", "!", "?")
    assert "Sink every ship" in match.text
    assert match.press("c-c", "tab", "c-c").sent == [cmd.Quit()]


def test_a_pasted_fleet_is_placed():
    match = FakeMatch().placing().press(Paste("\r".join(map(str, OURS))))
    assert match.sent == [cmd.PlaceFleet(OURS)]


def test_house_rules_are_explained_and_can_be_accepted_declined_or_countered():
    match = FakeMatch().tell(
        connected(role=Role.GUEST), ev.Offered(Side.OPPONENT, 1, PRESETS["russian"])
    )
    assert "Ships may not touch" in match.text
    match.press("enter", "-", "+", "down", "right", "enter")
    accept, decline, counter = match.sent
    assert (accept, decline) == (cmd.Answer(True), cmd.Answer(False))
    assert (counter.changes["size"], counter.changes["touching"]) == (11, False)


def test_the_form_does_not_offer_impossible_rules():
    match = playing().tell(game_over()).press("+", "down", *["left"] * 5, "down", "right", "right")
    assert "1 to 5, not 6" in " ".join(match.text.split())
    assert match.press("enter").sent == []


def test_a_rematch_is_one_key_but_not_the_one_that_fired_the_last_shot():
    match = playing().tell(game_over())
    assert match.press("enter").sent == []
    assert match.press(" ").sent == [cmd.Propose({})]


def test_a_game_nearby_is_chosen_from_a_list_that_changes():
    games = tuple(
        NearbyGame(name, "classic rules", "10.0.0.1", False) for name in ("Al", "Bo", "Cy")
    )
    match = FakeMatch().tell(ev.GamesFound(games)).press("up")
    assert "Cy" in match.text
    assert match.tell(ev.GamesFound(games[:2])).press("enter").sent == [cmd.Choose(1)]


def test_the_choice_stays_on_its_game_when_another_appears_above_it():
    al, bo = (NearbyGame(name, "classic rules", "10.0.0.1", False) for name in ("Al", "Bo"))
    match = FakeMatch().tell(ev.GamesFound((bo,)), ev.GamesFound((al, bo)))
    assert match.press("enter").sent == [cmd.Choose(1)]


def test_a_code_is_asked_for_and_given():
    match = FakeMatch().tell(ev.CodeNeeded("This game is private.")).press(*"ab 12")
    assert "This game is private." in match.text
    assert match.press("enter").sent == [cmd.GiveCode("ab 12")]


def test_the_end_screen_outstays_an_opponent_who_left():
    match = playing().tell(game_over(), ev.LinkChanged(LinkState.LEFT), ev.Ended(ExitStatus.DONE))
    assert not match.page.done
    assert match.press("enter").tell().page.done
    assert match.sent == []


def test_every_question_can_be_answered_without_a_latin_letter_and_none_by_a_call():
    assert playing().press("c-c", "н", "escape", "c-c", "tab", "-", "c-c", "enter").sent == [
        cmd.Quit()
    ]
    assert playing().press("c-c", "tab", "+").sent == [cmd.ResignGame()]
    assert playing().press("c-c", "tab", *"a1b2c10", "enter").sent == []


def test_a_ship_typed_without_the_word_place_may_have_a_direction():
    match = FakeMatch().placing()
    assert match.press(*"H6 H 3", "enter").sent == [cmd.PlaceShip(parse_ship("H6-J6"), again=True)]
    assert "could be H6-J6 or H3-H6" in match.press(*"H 6 H 3", "enter").sent[-1].message


@pytest.mark.parametrize("ascii_only", [False, True])
@pytest.mark.parametrize("size", [(52, 24), (80, 24), (120, 40), (148, 45), (200, 55)])
def test_a_copy_of_the_screen_is_the_fleet_that_it_shows(size, ascii_only):
    hit = playing().shoot(Side.OPPONENT, "A1 B1 F1 J9 J10 G4 H3 C1").shoot(Side.YOU, "B2 A1")
    for match in (FakeMatch().placing(), FakeMatch().placing().press("tab"), hit.press("c", "7")):
        copy = text_of(drawn(match.page, size, Capabilities(ascii_only=ascii_only)))
        [placed] = FakeMatch().placing().press(Paste(copy)).sent
        assert set(placed.ships) == set(OURS)
