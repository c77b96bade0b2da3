"""The page of past games, and what they add up to."""

import threading

from battleship.store.files import StoreError
from battleship.store.history import History
from battleship.ui.pages.history import HistoryPage, Opener
from battleship.ui.pages.replay import ReplayPage
from battleship.ui.pages.review import ReviewPage
from tests.ui.fake_match import click_on, drawn, text_of, wait_for
from tests.ui.pages.samples import Improving, after, history_page, past_match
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
    assert "A fleet like yours" in after(page, "escape", "end", "tab")
    assert "Against Cy: won 0, lost 1." in after(page, "escape")
    click_on(page, " 3     2001"), click_on(page, "3     2001"), wait_for(page)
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
    page = HistoryPage(load, Improving(), None)
    page.tick(0), stuck.wait()
    assert "Checking records: 3 of 9" in text_of(drawn(page, now=1))
    page.press("escape", 1), let_go.set(), threads[0].join()
    assert (page.done, checked) == (True, [0, 1, 2, 3])


def test_the_list_answers_while_games_are_judged_and_leaving_stops_the_judging():
    class Slow(Improving):
        def of(self, played):
            return None

        def judge(self, games):
            threads.append(threading.current_thread())
            for _, game in games:
                judged.append(game.number)
                if len(judged) == 3:
                    stuck.set(), let_go.wait()
                yield

    stuck, let_go, judged, threads = threading.Event(), threading.Event(), [], []
    page = HistoryPage(lambda report: History([past_match("Bob", [50] * 9)], []), Slow(), None)
    while not stuck.wait(0.01):
        page.tick(0)
    page.press("down", 0)
    text = text_of(drawn(page))
    assert "›8 " in text
    assert "Judging games, newest first: 2 of 9" in text
    page.press("escape", 1), let_go.set(), threads[0].join()
    assert judged == [9, 8, 7]
