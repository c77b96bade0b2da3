"""The review is worked out on a thread, while the page goes on answering."""

import threading
from dataclasses import replace

import pytest

from battleship.player.events import Side
from battleship.ui import review_words
from battleship.ui.pages.review import ReviewPage
from tests.ui.fake_match import FakeMatch, drawn, game_over, text_of, wait_for


class SlowCoach:
    """Judges two shots, and the rest only once it is let go."""

    def __init__(self):
        self.stuck, self.let_go, self.judged = threading.Event(), threading.Event(), 0
        self._judge = review_words.judge_shots

    def judge_shots(self, view, past):
        self.thread = threading.current_thread()
        for result in self._judge(view, past):
            if self.judged == 2:
                self.stuck.set()
                self.let_go.wait()
            self.judged += 1
            yield result


@pytest.fixture
def slow(monkeypatch):
    slow = SlowCoach()
    monkeypatch.setattr(review_words, "judge_shots", slow.judge_shots)
    yield slow
    slow.let_go.set()


def finished():
    return FakeMatch().playing().shoot(Side.YOU, "A2 B1 A1 E9 F9").tell(game_over())


def test_a_slow_review_shows_its_progress_and_keeps_the_keys_pressed_meanwhile(slow):
    page = ReviewPage(finished().view)
    page.tick(0)
    slow.stuck.wait()
    assert "Working out" not in text_of(drawn(page, now=0))
    assert "shot 2 of 5" in text_of(drawn(page, now=1))
    assert "━" in text_of(drawn(page, now=1))
    page.press("w", 1)
    slow.let_go.set()
    wait_for(page)
    assert "A1 could not have hit." in text_of(drawn(page))


@pytest.mark.parametrize("key", ["escape", "q", "c-c"])
def test_a_key_stops_a_slow_review(slow, key):
    match = finished()
    match.page.press("tab", 0)
    slow.stuck.wait()
    assert "YOU WIN" in match.press(key).text
    slow.let_go.set()
    slow.thread.join()
    assert slow.judged == 3


def test_a_fault_in_a_review_is_not_lost_on_its_thread(monkeypatch):
    monkeypatch.setattr(review_words, "judge_shots", lambda view, past: map(int, ["oops"]))
    with pytest.raises(ValueError, match="oops"):
        wait_for(ReviewPage(finished().view))


def test_the_review_opens_with_lessons_and_a_key_goes_to_each_shot_that_shows_one():
    match = FakeMatch().playing().shoot(Side.YOU, "D2 J9 G9 A9").tell(game_over()).press("tab")
    assert "You left a wounded ship once (at shot 2)." in match.text
    assert "A fleet like yours" in match.text
    assert "J9 had a chance" in match.press("1").text
    assert "stay until the ship sinks" in match.text
    assert "G9 had a chance" in match.press("1").text
    assert "J9 had a chance" in match.press("tab").click_on("wounded ship").text


def test_a_well_played_game_is_told_so():
    match = FakeMatch().playing().shoot(Side.YOU, "E6 F5 G7").tell(game_over())
    assert "too few shots" in match.press("tab").text
    match = FakeMatch().playing().shoot(Side.YOU, "E6 F5 G7 D4 H6 H5 H7 H4 F8 E3").tell(game_over())
    assert "Well played" in match.press("tab").text
    match.view.shots[:] = [replace(shot, hinted=True) for shot in match.view.shots]
    assert "chose most calls, so" in match.press("escape", "tab").text


def test_hints_earn_the_player_nothing():
    match = finished()
    match.view.shots[:2] = [replace(shot, hinted=True) for shot in match.view.shots[:2]]
    assert "chose 2 of the 5 calls. Of the other 3," in match.press("tab", "tab").text
