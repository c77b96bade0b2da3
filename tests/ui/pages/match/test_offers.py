"""An offer shows all that it changes, whoever makes it."""

import re
from dataclasses import asdict, replace

import pytest

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import Score, Side
from battleship.player.view import View
from battleship.rules.ruleset import CLASSIC, PRESETS, First
from battleship.ui import words
from battleship.ui.lines.output import Output
from battleship.ui.lines.plain import PlainWriter
from battleship.ui.look import Look
from tests.ui.fake_match import OURS, FakeMatch, connected, drawn, game_over, text_of

TIMED = replace(CLASSIC, timer=30)
LEADING = [
    connected(),
    ev.Started(1, TIMED, Score(), hints=False, series=ev.Series(3, 1, Score())),
    ev.FleetFixed(OURS),
    ev.Opened(Side.YOU),
    replace(game_over(), series=ev.Series(3, 1, Score(1, 0))),
]
OFFER = ev.Offered(Side.OPPONENT, 2, replace(PRESETS["quick"], first=First.GUEST), best_of=5)
SAID = (
    "a best of 5: quick rules (7 by 7; ships 4,3,2). Bob starts. "
    "Changes: grid (7 by 7), ships (4,3,2), timer (none), series (best of 5). "
    "This ends the best of 3 with no winner, though you lead 1-0."
)
SIZES = [(40, 18), (46, 30), (80, 24), (200, 55)]


def prose(match, size=(80, 24)):
    return " ".join(text_of(drawn(match.page, size)).split())


@pytest.mark.parametrize("by", Side)
@pytest.mark.parametrize("size", SIZES)
def test_the_screen_has_the_whole_offer_in_any_window(by, size):
    match = FakeMatch().tell(*LEADING, replace(OFFER, by=by), ev.Chatted(Side.OPPONENT, "ok?"))
    assert SAID in prose(match, size)
    assert "Bob: ok?" in prose(match, size)


@pytest.mark.parametrize("by", Side)
def test_plain_lines_have_the_whole_offer(by, capfd):
    writer = PlainWriter(Output(Look(), as_json=False))
    for event in (*LEADING, replace(OFFER, by=by)):
        writer.show(event)
    assert SAID in capfd.readouterr().out


def test_an_offer_of_a_first_game_says_what_it_changes_from_the_one_before(capfd):
    timed, untimed = ev.Offered(Side.YOU, 1, TIMED), ev.Offered(Side.OPPONENT, 1, CLASSIC)
    match, writer = FakeMatch(), PlainWriter(Output(Look(), as_json=False))
    for event, said in [
        (connected(), []),
        (timed, []),
        (untimed, ["timer (none)"]),
        (timed, ["timer (30 s a turn)"]),
        (timed, []),
    ]:
        writer.show(event)
        for shown in prose(match.tell(event)), capfd.readouterr().out:
            assert re.findall(r"Changes: (.*?\))\.", shown) == said


def test_only_another_length_of_series_wipes_a_lead():
    match = FakeMatch().tell(*LEADING, replace(OFFER, best_of=3))
    assert "offers the next game" in prose(match)
    assert "no winner" not in prose(match)
    assert "though you lead 1-0" in prose(match.tell(replace(OFFER, best_of=1)))


def test_the_form_warns_of_the_lead_before_our_offer_goes():
    match = FakeMatch().tell(*LEADING).press("+", "up")
    assert "no winner" not in prose(match)
    assert "though you lead 1-0" in prose(match.press("right"))


@pytest.mark.parametrize("size", SIZES)
def test_the_first_offer_has_its_series_and_who_starts_and_stays_in_sight_once_declined(size):
    match = FakeMatch().tell(connected(), replace(OFFER, game=1))
    terms = "a best of 5: quick rules (7 by 7; ships 4,3,2). Bob starts."
    assert f"Bob offers {terms}" in prose(match, size)
    assert f"The declined offer was {terms}" in prose(match.tell(ev.Declined(Side.YOU, "")), size)


def test_our_own_first_offer_is_shown_again_and_not_one_that_we_declined():
    ours = replace(OFFER, game=1, by=Side.YOU, rules=TIMED, best_of=3)
    theirs = replace(OFFER, game=1), ev.Declined(Side.YOU, "")
    match = FakeMatch().tell(connected(), ours, ev.Declined(Side.OPPONENT, ""), *theirs)
    assert "The declined offer was a best of 3" in prose(match)


def test_the_form_starts_from_a_first_offer_that_was_declined():
    ours = replace(OFFER, game=1, by=Side.YOU)
    match = FakeMatch().tell(connected(), ours, ev.Declined(Side.OPPONENT, ""))
    match.press("+").model.overlay.press("enter", 0)
    assert match.sent[-1] == cmd.Propose(asdict(OFFER.rules) | {"best_of": 5})


def test_who_called_first_is_not_left_under_the_next_offer():
    assert "first" in prose(FakeMatch().tell(*LEADING[:-1]))
    assert "first" not in prose(FakeMatch().tell(*LEADING, OFFER))


def test_enter_after_a_game_names_the_key_that_accepts():
    match = FakeMatch().tell(*LEADING, OFFER).press("enter")
    assert "it is Space that accepts" in prose(match)
    assert match.sent == []


def test_a_shortcut_that_comes_too_late_spoils_no_line():
    match = FakeMatch().tell(*LEADING).press("-")
    assert "The - key does nothing just now." in prose(match)
    assert match.press(*"rematch", "enter").sent == [cmd.Propose({})]
    assert "not one of the keys below" in prose(match.press(*"no", "enter"))


@pytest.mark.parametrize("keys", [[" "], ["+", "enter"]])
def test_after_declining_a_rematch_is_on_the_rules_just_played(keys):
    match = FakeMatch().tell(*LEADING, OFFER, ev.Declined(Side.YOU, "")).press(*keys)
    assert match.sent[-1] == cmd.Propose(asdict(TIMED) | {"first": First.GUEST, "best_of": 3})


def test_no_offer_is_shown_once_the_match_has_ended():
    match = FakeMatch().tell(*LEADING, OFFER, ev.Ended(ev.ExitStatus(0), ""))
    assert "offers" not in prose(match)


@pytest.mark.parametrize(
    ("series", "is_said"),
    [(None, True), (ev.Series(5, 1, Score()), True), (ev.Series(3, 2, Score(1, 0)), False)],
)
def test_a_game_says_so_if_it_has_ended_a_series(series, is_said):
    view, started = View(), ev.Started(2, CLASSIC, Score(1, 0), hints=False, series=series)
    for event in *LEADING, started:
        view.apply(event)
    ends = "This ends the best of 3 with no winner, though you lead 1-0."
    assert (ends in words.sentence(started, view)) == is_said


def test_an_offer_to_someone_who_has_left_is_said_to_wait():
    view, offer = View(), replace(OFFER, by=Side.YOU)
    for event in *LEADING, ev.LinkChanged(ev.LinkState.LEFT), offer:
        view.apply(event)
    assert words.sentence(offer, view).endswith("It waits, as Bob is away.")
