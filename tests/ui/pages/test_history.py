"""The page of past games, and what they add up to."""

import threading

from battleship.store.files import StoreError
from battleship.store.history import History
from battleship.ui.pages.history import HistoryPage, Opener
from battleship.ui.pages.replay import ReplayPage
from battleship.ui.pages.review import ReviewPage
from battleship.ui.standings import Trend, trends
from tests.ui.fake_match import click_on, drawn, text_of, wait_for
from tests.ui.pages.samples import after, history_page, past_match
from tests.ui.pages.test_pages import Role, finished, tellings


def test_a_game_is_picked_replayed_and_reviewed_and_the_list_comes_back():
    def open_game(*game):
        opened.append(game)
        view = finished().view
        return Opener(lambda: ReplayPage(tellings(), Role.HOST, "back"), lambda: ReviewPage(view))

    opened = []
    page = history_page(open_game=open_game)
    assert "You are improving" in after(page)
    assert "SHOT 0 OF 2" in after(page, "down", "enter")
    assert "Your fleet was" in after(page, "escape", "end", "tab")
    assert "Against Cy: won 0, lost 1." in after(page, "escape")
    click_on(page, " 3    2001"), click_on(page, "3    2001"), wait_for(page)
    assert opened == [("Bob.record", 39), ("Cy.record", 1), ("Bob.record", 2)]
    assert "40-0" in after(page, "escape", "s")
    after(page, "escape")
    assert page.done


def test_a_record_that_cannot_be_opened_is_told_and_the_list_stays():
    def open_game(file, number):
        raise StoreError(f"{file} is altered.\nGet another copy.")

    text = after(history_page(open_game=open_game), "enter")
    assert "Bob.record is altered." in text
    assert "Against Bob" in text


def test_checking_records_shows_its_progress_and_stops_when_the_page_is_left():
    def load(report):
        threads.append(threading.current_thread())
        for done in range(9):
            report("Checking records", done, 9)
            checked.append(done)
            if done == 3:
                stuck.set(), let_go.wait()
        return History([], [])

    stuck, let_go, checked, threads = threading.Event(), threading.Event(), [], []
    page = HistoryPage(load, None)
    page.tick(0), stuck.wait()
    assert "Checking records: 3 of 9" in text_of(drawn(page, now=1))
    page.press("escape", 1), let_go.set(), threads[0].join()
    assert (page.done, checked) == (True, [0, 1, 2, 3])


def test_only_wins_by_sinking_under_the_same_rules_against_the_same_opponent_are_compared():
    matches = [
        past_match("Bob", [60, 58]),
        past_match("Bob", [20], "lost"),
        past_match("Bob", [5], reason="resigned"),
        past_match("Bob", [21], rules="quick rules"),
        past_match("Cy", [33]),
        past_match("Bob", [59]),
    ]
    assert [trend.shots for trend in trends(matches).values()] == [(21,), (33,), (60, 58, 59)]


def test_a_change_is_claimed_only_beyond_what_luck_would_give():
    def verdict(*shots):
        return Trend("Bob", "classic rules", shots).verdict

    assert verdict(60, 62, 45, 47) == (
        "You are improving: 46.0 shots in the last 2 wins, 61.0 in the 2 before."
    )
    assert verdict(45, 47, 60, 62).startswith("You have slipped")
    assert verdict(70, 45, 60, 40).startswith("No clear change")
    assert verdict(70, 45, 30).startswith("Win 1 more")
