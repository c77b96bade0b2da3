"""The screen says the right thing, for as long as it is true."""

from dataclasses import replace

import pytest

from battleship.player import events as ev
from battleship.player.commands import Why
from battleship.player.events import LinkState, Side
from battleship.protocol.outcome import Reason
from battleship.rules.ruleset import CLASSIC, PRESETS
from battleship.ui.terminal.keys import Gesture, Mouse
from battleship.ui.widgets.grid import GridSquare
from tests.ui.fake_match import OURS, FakeMatch, connected, drawn, game_over, square, text_of

REFUSAL = ev.Rejected("C7", Why.NOT_NOW, "Not just now.")
OFFER = ev.Offered(Side.OPPONENT, 2, CLASSIC)


def won():
    return FakeMatch().playing().shoot(Side.YOU, "A1 E9 F9").tell(game_over())


@pytest.mark.parametrize(
    ("match", "change"),
    [
        (lambda: FakeMatch().playing().tell(ev.TheirTurn()), ev.YourTurn(1)),
        (lambda: FakeMatch().placing().tell(ev.FleetFixed(OURS)), ev.TheirTurn()),
        (lambda: FakeMatch().playing(), ev.Fired((square("A1"),))),
        (FakeMatch, connected()),
        (won, OFFER),
        (
            lambda: FakeMatch().playing().tell(ev.LinkChanged(LinkState.LOST)),
            ev.LinkChanged(LinkState.RESTORED),
        ),
    ],
)
def test_a_refusal_goes_when_its_cause_does(match, change):
    match = match().tell(REFUSAL, ev.Chatted(Side.OPPONENT, "hello"))
    assert REFUSAL.message in match.text
    assert REFUSAL.message not in match.tell(change).text


def test_a_refusal_stays_while_its_cause_does():
    assert REFUSAL.message in FakeMatch().playing().tell(REFUSAL, ev.YourTurn(1)).text
    fired = FakeMatch().playing().tell(ev.Fired((square("A1"),)), REFUSAL)
    assert REFUSAL.message in fired.tell(ev.TheirTurn()).text


def test_aiming_by_mouse_answers_the_request_to_aim():
    match = FakeMatch().playing().press("enter")
    assert "Aim first" in match.text
    hover = Mouse(Gesture.MOVE, 0, 0, GridSquare(Side.OPPONENT, square("C7")))
    assert "Aim first" not in match.press(hover).text


def test_a_notice_about_waiting_goes_when_the_opponent_comes():
    match = FakeMatch().tell(ev.Notice("It resumes later.", while_waiting=True))
    assert "It resumes later." in match.text
    assert "It resumes later." not in match.playing().text


@pytest.mark.parametrize("key", ["tab", "?", "+"])
@pytest.mark.parametrize("size", [(80, 24), (46, 30)])
def test_every_page_shows_an_offer_and_chat_and_that_the_opponent_left(key, size):
    match = won().press(key).tell(OFFER, ev.Chatted(Side.OPPONENT, "again?"))
    text = text_of(drawn(match.page, size))
    assert "Bob offers a rematch" in text
    assert "Bob: again?" in text
    assert "Bob has left" in text_of(drawn(match.tell(ev.LinkChanged(LinkState.LEFT)).page, size))


def test_the_help_shows_that_the_opponent_is_waiting_and_the_timer():
    placing = FakeMatch().placing().press("?")
    assert "Bob is waiting" not in placing.text
    assert "Bob is waiting" in placing.tell(ev.OpponentReady()).text
    text = FakeMatch().playing().tell(ev.Countdown(30)).press("?").text
    assert "Bob is waiting" in text
    assert "0:30" in text


def test_a_salvo_is_one_line():
    match = FakeMatch().playing().shoot(Side.YOU, "A1 B2 E9 F9 J1", salvo=True)
    match.shoot(Side.OPPONENT, "A1 F6 G6 B1 A9", salvo=True)
    assert "Your salvo: sank their destroyer at F9; hit B2 E9; missed A1 J1." in match.text
    assert "Bob's salvo: hit A1 B1; missed F6 G6 A9." in match.text
    assert "You call A1" not in match.text


def test_chat_takes_a_line_of_the_log_and_none_of_its_width():
    match = FakeMatch().playing().tell(ev.Chatted(Side.OPPONENT, "good luck"))
    text = match.shoot(Side.YOU, "A1 A2 A3 A4 A5 E9 F9").text
    assert "Bob: good luck" in text, "It is held in view until it can have been read."
    assert "You call F9: sunk, length 2. You sank Bob's destroyer!" in text
    assert "good luck" not in match.press("left").text


def test_the_end_screen_has_the_result_and_the_winning_call_whatever_a_resume_brought():
    match = FakeMatch().tell(*(ev.Notice(f"Old notice {n}. " * 6) for n in range(6))).playing()
    match.shoot(Side.YOU, "E9 F9").tell(game_over(message="You win, as Bob resigned."))
    match.tell(*(ev.Chatted(Side.OPPONENT, f"old {n}", earlier=True) for n in range(9)))
    assert "You win, as Bob resigned." in match.text
    assert "You call F9: sunk" in match.text


def test_the_chat_of_an_earlier_evening_stays_only_until_the_next_game():
    match = FakeMatch().tell(connected(), ev.Chatted(Side.OPPONENT, "dinner?", earlier=True))
    match.tell(ev.Started(2, CLASSIC, (0, 1), False), ev.Chatted(Side.OPPONENT, "back again"))
    assert "dinner?" in match.text
    match.tell(ev.Started(3, CLASSIC, (0, 2), False))
    assert ("dinner?" in match.text, "back again" in match.text) == (False, True)


def test_the_last_words_of_a_guest_who_left_stay_until_the_next_guest_comes():
    match = FakeMatch().tell(connected(), ev.Chatted(Side.OPPONENT, "back at 8"))
    assert "Bob: back at 8" in match.tell(ev.SetAside("Bob has left.")).text
    assert "back at 8" not in match.tell(connected()).text


def test_an_offer_names_the_preset():
    offer = ev.Offered(Side.OPPONENT, 1, replace(PRESETS["russian"], timer=30))
    assert "russian rules (10 by 10;" in FakeMatch().tell(connected(), offer).text
    assert "russian rules (10 by 10;" in won().tell(replace(offer, game=2)).text


def test_a_narrow_end_screen_has_the_result_chat_and_the_way_to_the_review():
    match = FakeMatch().playing().tell(game_over(message="You win, and nobody lied. " * 9))
    text = text_of(drawn(match.tell(OFFER, ev.Chatted(Side.OPPONENT, "again?")).page, (46, 30)))
    assert "You win, and nobody lied." in text
    assert "Bob: again?" in text
    assert "Tab review" in text
    changed = match.tell(replace(OFFER, rules=PRESETS["quick"]))
    assert "Bob wants other rules" in text_of(drawn(changed.page, (46, 30)))


@pytest.mark.parametrize("size", [(80, 24), (46, 30)])
def test_a_winning_call_that_is_too_long_keeps_its_start(size):
    match = (
        FakeMatch().playing(opponent="Bob the Unbeaten of the Bay").shoot(Side.OPPONENT, "J9 J10")
    )
    match.tell(game_over(message="Bob wins. " * 8))
    assert "calls J10" in text_of(drawn(match.page, size))


def test_a_turn_of_theirs_that_outlasts_the_timer_is_called_paused():
    match = FakeMatch().playing(replace(CLASSIC, timer=10)).tell(ev.TheirTurn())
    assert "Waiting for Bob to call" in match.wait(12).text
    assert "Bob's timer is paused" in match.wait(2).text
    assert "Waiting for Bob to call" in match.tell(ev.YourTurn(1), ev.TheirTurn()).text


def test_their_timer_may_be_paused_from_an_interruption_until_they_call():
    match = FakeMatch().playing(replace(CLASSIC, timer=10))
    match.tell(ev.LinkChanged(LinkState.LEFT), ev.LinkChanged(LinkState.RESTORED), ev.TheirTurn())
    assert "Bob's timer may be paused" in match.text
    match.shoot(Side.OPPONENT, "A1").tell(ev.YourTurn(1), ev.TheirTurn())
    assert "Waiting for Bob to call" in match.text


@pytest.mark.parametrize(("seconds", "paused"), [(2, False), (40, True)])
def test_only_a_long_silence_may_have_paused_their_timer(seconds, paused):
    match = FakeMatch().playing(replace(CLASSIC, timer=10)).tell(ev.LinkChanged(LinkState.LOST))
    match.wait(seconds).tell(ev.LinkChanged(LinkState.RESTORED), ev.TheirTurn())
    assert ("may be paused" in match.text) == paused


def test_a_break_between_games_pauses_no_timer():
    match = won().tell(ev.LinkChanged(LinkState.LEFT), ev.LinkChanged(LinkState.RESTORED))
    match.tell(ev.Started(2, replace(CLASSIC, timer=10), ev.Score(), hints=False, placing=False))
    match.tell(ev.FleetFixed(OURS), ev.Opened(Side.OPPONENT), ev.TheirTurn())
    assert "Waiting for Bob to call" in match.text


def test_chat_to_an_absent_opponent_is_in_sight_and_marked_until_they_are_back():
    match = won().tell(ev.Offered(Side.YOU, 2, CLASSIC), ev.LinkChanged(LinkState.LOST))
    match.tell(ev.Chatted(Side.YOU, "Tomorrow?"))
    assert "You (not delivered yet, as they are away): Tomorrow?" in match.text
    match.tell(ev.LinkChanged(LinkState.RESTORED))
    assert "You: Tomorrow?" in [entry.text for entry in match.model.log.entries]


def test_a_notice_from_before_a_game_goes_into_the_log_above_it():
    match = FakeMatch().tell(connected(), ev.Notice("Before."), ev.Notice("Just before."))
    match.tell(ev.Started(1, CLASSIC, ev.Score(), hints=False), ev.Notice("During.")).press("left")
    order = [entry.text for entry in match.model.log.entries][:2], match.model.log.entries[-1].text
    assert order == (["Before.", "Just before."], "During.")


def test_the_notice_of_a_matchs_own_rules_goes_once_ours_are_offered():
    match = won().tell(ev.OwnRules("It resumed on its own rules.", game=1))
    assert "own rules" in match.text
    assert not match.tell(replace(OFFER, by=Side.YOU, unprompted=True)).model.news.notices


@pytest.mark.parametrize("game", [1, 2])
def test_the_notice_of_a_matchs_own_rules_goes_when_a_later_game_starts(game):
    match = won().tell(ev.OwnRules("It resumed on its own rules.", game=1))
    match.tell(ev.Started(game, CLASSIC, ev.Score(0, 0), hints=False))
    assert bool(match.model.news.notices) == (game == 1)


def test_leaving_before_the_fleet_is_fixed_warns_that_it_is_not_saved():
    assert "All is saved but this layout." in FakeMatch().placing().press("c-c").text
    assert "layout" not in FakeMatch().playing().press("c-c").text


def test_leaving_warns_of_a_line_of_chat_that_is_not_sent():
    for match in FakeMatch().playing(), won():
        assert "chat has not been sent" in match.press("/", "h", "i", "c-c").text


def test_no_call_stands_under_the_verdict_of_a_resigned_game():
    match = FakeMatch().playing().shoot(Side.YOU, "A1")
    assert "You call A1" in match.text
    assert "You call A1" not in match.tell(replace(game_over(), reason=Reason.RESIGNED)).text


def test_an_offer_of_one_ship_does_not_read_as_a_count_of_ships():
    offer = replace(OFFER, rules=replace(CLASSIC, size=5, ships=(2,)))
    assert "5 by 5; one ship, of length 2" in won().tell(offer).text


def test_a_call_that_waits_for_an_absent_opponent_is_named():
    match = FakeMatch().playing().tell(ev.LinkChanged(LinkState.LEFT, 0), ev.Fired((square("B2"),)))
    assert "Bob is away. You have called B2, and the reply waits." in match.text


def test_a_result_stays_in_sight_when_the_next_guest_takes_the_seat():
    match = won().tell(ev.SetAside("Bob has left.", while_waiting=True), connected("Cy"))
    assert "Earlier, against Bob: You win." in match.text
    assert "Earlier" not in match.playing().tell(game_over()).text


def test_a_call_that_the_timer_made_keeps_its_place_in_the_log():
    match = FakeMatch().playing().tell(ev.TimeRanOut("Time ran out, so A1 was called."))
    text = text_of(drawn(match.shoot(Side.YOU, "A1").page, (120, 40)))
    assert text.index("Time ran out") < text.index("You call A1")
