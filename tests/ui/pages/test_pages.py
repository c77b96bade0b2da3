"""Every page, at any size and on any terminal."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import ExitStatus, LinkState, NearbyGame, Score, Side
from battleship.rules.ruleset import CLASSIC, PRESETS, Role, Rules
from battleship.rules.shots import MISS
from battleship.ui.look import Look
from battleship.ui.pages.printout import scrollback, svg
from battleship.ui.pages.replay import ReplayPage
from battleship.ui.pages.window import MIN_HEIGHT, MIN_WIDTH
from battleship.ui.terminal.canvas import Capabilities
from tests.ui.fake_match import (
    OURS,
    THEIRS,
    FakeMatch,
    click_on,
    connected,
    drawn,
    game_over,
    rows_of,
    square,
    text_of,
)
from tests.ui.pages.samples import history_page, menu_page
from tests.ui.reading import mark_at

NASTY = "[/]<b>&\x1b[2J\x9b\u202e艦長é\uffff" * 6


def finished(opponent="Bob"):
    match = FakeMatch().playing(opponent=opponent)
    return match.shoot(Side.YOU, "A2 B1 A1 E9 F9").shoot(Side.OPPONENT, "A1 F6").tell(game_over())


def tellings():
    def telling(role, name, opponent, fleet, by):
        return [
            connected(opponent, role, name),
            ev.Started(1, CLASSIC, Score(), False),
            ev.FleetFixed(fleet),
            *(ev.Landed(n, by, square(at), MISS) for n, at in enumerate(["J1", "J2"], 1)),
        ]

    return {
        Role.HOST: telling(Role.HOST, "Ada", "Bob", OURS, Side.YOU),
        Role.GUEST: telling(Role.GUEST, "Bob", "Ada", THEIRS, Side.OPPONENT),
    }


def every_page():
    games = (NearbyGame(NASTY, NASTY, NASTY, True),) * 30
    largest = Rules(size=26, ships=(26, *range(1, 24)))
    noise = ev.Chatted(Side.OPPONENT, NASTY * 20), ev.Failed(f"{NASTY}\n{NASTY}")
    matches = [
        FakeMatch().tell(ev.Listening(1, (), None, (NASTY,) * 9, largest), *noise),
        FakeMatch().tell(ev.GamesFound(games)).press("up"),
        FakeMatch().tell(ev.CodeNeeded(NASTY)),
        FakeMatch().tell(connected(NASTY), ev.Offered(Side.OPPONENT, 1, largest), *noise),
        FakeMatch().tell(connected(NASTY), ev.Started(1, largest, Score(), True)).press("tab"),
        FakeMatch().tell(connected(NASTY), ev.Started(1, PRESETS["quick"], Score(), True)),
        FakeMatch().playing(opponent=NASTY, hints=True).tell(*noise).press("#", "/", *NASTY),
        FakeMatch().playing().press("?"),
        finished(NASTY).tell(*noise),
        finished(NASTY).press("+"),
        finished(NASTY).press("tab"),
        finished(NASTY).press("tab", "w"),
        finished(NASTY).press("tab", "tab"),
    ]
    return [
        menu_page([NASTY], name=NASTY, complaint=NASTY),
        history_page(NASTY),
        history_page(NASTY, "s"),
        ReplayPage(tellings(), Role.HOST),
        *(match.page for match in matches),
    ]


@pytest.mark.parametrize(
    "size", [(MIN_WIDTH, MIN_HEIGHT), (80, 24), (61, 70), (220, 19), (200, 60)]
)
@pytest.mark.parametrize("ascii_only", [False, True])
def test_every_page_keeps_to_its_window_and_shows_only_text(size, ascii_only):
    for page in every_page():
        canvas = drawn(page, size, Capabilities(ascii_only=ascii_only))
        assert {len(row) for row in canvas.rows} == {size[0]}
        text = text_of(canvas)
        assert not set(text) & set("\x1b\x9b\u202e")
        assert text.isascii() or not ascii_only
        assert text.splitlines()[-1].strip(), "The keys are always shown."


def test_our_own_marks_all_have_an_ascii_form():
    for page in (menu_page(["Bob"]), history_page(), finished().page, finished().press("tab").page):
        assert "?" not in text_of(drawn(page, capabilities=Capabilities(ascii_only=True))).replace(
            "? help", ""
        )


def test_a_long_name_cannot_push_the_score_off_the_screen():
    assert "Ada 0 - 0" in FakeMatch().playing(opponent="艦" * 40).text.splitlines()[0]


@pytest.mark.parametrize(
    ("typed", "said"), [("good shot", [cmd.Say("good shot")]), ("plase A1 down", []), ("hlep", [])]
)
def test_words_typed_outside_the_chat_are_kept_for_it_but_no_square_is(typed, said):
    match = FakeMatch().playing().press(*typed, "enter")
    assert ("press / and then Enter" in match.text, match.sent) == (bool(said), [])
    assert match.press("/", "enter").sent == said


def test_chat_does_not_bury_the_last_call():
    match = FakeMatch().playing().shoot(Side.OPPONENT, "B1")
    match.tell(*(ev.Chatted(Side.OPPONENT, f"line {n}") for n in range(2000)))
    assert "Bob calls B1: hit, your carrier." in match.text
    assert "line 1999" in match.text
    assert "line 1994" in match.press("pageup").text


def test_the_end_screen_gives_no_path_and_has_room_for_the_verdict_and_for_chat():
    over = replace(game_over(message="You win. " * 12), record="/folder" * 20 + "/a.record")
    match = FakeMatch().playing().tell(over)
    assert "/a.record" not in match.text
    text = match.tell(ev.Chatted(Side.OPPONENT, "good game")).text
    assert text.count("win.") == 12
    assert "good game" in text


def test_the_timer_and_the_silence_count_and_nothing_else_needs_a_clock():
    match = FakeMatch().playing()
    assert match.page.tick(match.now) == float("inf")
    match.tell(ev.Countdown(75), ev.LinkChanged(LinkState.LOST, 6))
    match.now = 10.2
    assert match.page.tick(match.now) < 1
    assert " 1:05" in match.text
    assert "No word from Bob for 16 s" in match.text


def test_a_notice_outlasts_the_burst_of_a_resumed_game():
    match = FakeMatch().tell(ev.Notice("Bob has a new key.\nAsk them why.")).playing()
    match.shoot(Side.YOU, "A1 A2 A3 A4 A5 A8")
    assert "Bob has a new key. Ask them why." in match.text


def test_a_warning_of_what_a_new_game_will_do_goes_when_it_starts():
    warning = ev.AtStake("The old match is at stake.")
    met = ev.Connected("Bob", False, False, Role.HOST, "key", "Ada")
    match = FakeMatch().tell(warning, met)
    assert warning.message in match.text
    assert warning.message not in match.tell(ev.Started(1, CLASSIC, Score(), False)).text


def test_a_reminder_goes_when_its_own_match_is_settled():
    match = FakeMatch().tell(*(ev.Reminder(f"Match {n} is open.", match=n) for n in (1, 2)))
    text = match.tell(ev.Settled("One is settled.", match=1)).text
    assert ("Match 1 is open" in text, "Match 2 is open" in text) == (False, True)


def test_a_host_still_reads_of_a_settled_game_when_its_guest_stays_to_linger():
    met = ev.Connected("Bob", False, True, Role.HOST, "key", "Ada", old_games=1)
    old_game = ev.Started(1, CLASSIC, Score(), False), ev.FleetFixed(OURS), ev.Opened(Side.YOU)
    listening = ev.Listening(1, ("10.0.0.1",), None, (), CLASSIC)
    match = FakeMatch().tell(listening, ev.Settled("It is settled.", match=1), met, *old_game)
    match.shoot(Side.YOU, "A1")
    assert "It is settled." in match.tell(game_over()).text
    assert "It is settled." not in match.tell(ev.Offered(Side.OPPONENT, 2, CLASSIC)).text


def test_a_greeting_does_not_follow_a_resumed_games_calls_into_the_log():
    met = ev.Connected("Bob", False, True, Role.HOST, "key", "Ada")
    match = FakeMatch().tell(met, ev.Started(1, CLASSIC, Score(), False), ev.FleetFixed(OURS))
    assert "Resumed your match with Bob" in match.text
    match.shoot(Side.YOU, "A1").press("left")
    assert match.model.log.entries[0].text == "Resumed your match with Bob."


def test_a_series_has_one_score():
    series = ev.Series(3, 2, Score(1, 0))
    match = FakeMatch().tell(connected(), ev.Started(4, CLASSIC, Score(1, 2), False, True, series))
    assert "Ada 1 - 0 Bob" in match.text


def test_the_scrollback_gets_the_last_finished_game_though_another_has_begun():
    match = finished().tell(
        ev.Started(2, CLASSIC, Score(1, 0), False), ev.Ended(ExitStatus.DONE, "Bye.")
    )
    game, ending = match.model.finished, match.view.ended.message
    lines = scrollback(game, ending, Capabilities(None), 80, superseded=True)
    assert lines[0] == "The last game that you finished was game 1 with Bob:"
    assert "DX" in "".join(lines)
    assert lines[-2:] == ["Score, after that game: Ada 1, Bob 0.", "Bye."]


def test_the_scrollback_counts_a_series_as_the_screen_did():
    game = finished().model.finished
    game.game, game.series = 5, ev.Series(3, 1, Score(0, 1))
    lines = scrollback(game, "", Capabilities(None), 80, superseded=True)
    assert lines[0] == "The last game that you finished was game 1 of a best of 3 with Bob:"
    assert lines[-1] == "Series, best of 3, after that game: Ada 0, Bob 1."


def test_the_review_says_why_a_shot_could_not_have_hit():
    text = finished().press("tab", "w").text
    assert "A1 could not have hit." in text
    assert "The best call was" in text


def test_replay_steps_both_ways_and_shows_the_other_fleet_only_when_asked():
    page = ReplayPage(tellings(), Role.HOST)

    def after(*keys, at, own=False):
        for key in keys:
            page.press(key, 0)
        return mark_at(rows_of(drawn(page)), at, own=own)

    assert after("right", "right", at="J2") == "»○«"
    assert after("left", at="J2") == " · "
    assert after(at="B2") == " · "
    assert after("f", at="B2") == " C "
    assert after("tab", at="J1", own=True) == "»○«"


def test_replay_plays_by_itself_and_stops_at_the_end():
    page = ReplayPage(tellings(), Role.HOST)
    page.press(" ", 0)
    later = page.tick(0) + 0.01
    assert "SHOT 1 OF 2" in text_of(drawn(page))
    assert page.tick(later + 1) == float("inf")
    assert "SHOT 2 OF 2" in text_of(drawn(page))


def test_a_name_stays_text_in_the_picture():
    picture = ElementTree.fromstring(svg(finished("<b>&\x1b\uffff</svg>").view, Look()))
    assert {node.tag.split("}")[1] for node in picture.iter()} == {"svg", "rect", "g", "text"}
    assert "<b>&??</svg>'s" in picture.itertext()


def test_the_status_line_never_hides_a_lost_link():
    match = FakeMatch().playing()
    for event in (ev.YourTurn(1), ev.Fired((square("J1"),)), ev.TheirTurn()):
        assert "Bob is away" in match.tell(event, ev.LinkChanged(ev.LinkState.LOST, 7)).text


def test_a_click_joins_a_game_changes_a_rule_or_goes_to_a_shot():
    games = tuple(NearbyGame(name, "classic rules", "10.0.0.1", False) for name in ("Al", "Bo"))
    assert FakeMatch().tell(ev.GamesFound(games)).click_on("Bo").sent == [cmd.Choose(1)]
    assert "11 by 11" in finished().press("+").click_on("10 by 10").text
    assert "E9 had a chance" in finished().press("tab", "right").click_on("4 E9").text
    replay = ReplayPage(tellings(), Role.HOST)
    click_on(replay, "·· ")
    assert "SHOT 2 OF 2" in text_of(drawn(replay))
