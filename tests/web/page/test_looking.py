"""What a page that waits for a tap says of whoever is hosting, and of its match with them."""

import re

import pytest

from tests.program import run
from tests.web.page.guest import HOSTING, left_ahead_in_a_series, link_of

pytestmark = pytest.mark.slow


def test_a_seat_is_called_taken_only_if_it_is_kept_for_someone_else(start, arrive):
    host, phone, newcomer = start.small_host(*HOSTING), arrive(), arrive()
    phone.begin(link := link_of(host))
    host.type("resign")
    host.expect("game_over")
    host.type("say bye")  # which shows that the host has our reveal, so that nothing is unfinished
    phone.hear("Ada says: bye")
    phone.press("Menu", "Close")
    phone.page.context.add_init_script("{ const {now} = Date; Date.now = () => now() + 7.2e6 }")
    phone.page.reload()
    phone.expect(phone.page.locator("#join .hosting")).to_have_text(
        "Ada is hosting at this address now."
    )
    phone.press("Join", "Rematch")
    host.expect("offer", by="opponent", game=2)
    newcomer.page.goto(link)
    newcomer.see("Ada is hosting at this address now. The seat is taken just now.")


def test_a_page_that_is_not_dialing_says_who_is_hosting_and_takes_no_seat(start, arrive):
    host, phone = start.small_host(*HOSTING, "--first", "guest"), arrive()
    phone.page.goto(link := link_of(host))
    phone.see("Ada is hosting at this address now.")
    phone.begin(link)
    phone.fire("A1")
    phone.press("Menu", "Resign", "Resign")
    phone.see("the game is verified")
    host.type("quit")
    phone.see("Nobody is hosting here just now.")
    phone.expect(phone.button("Review")).to_be_hidden()
    link_of(host := start.small_host(*HOSTING, "--name", "Mum"))
    phone.see("Mum, who was Ada, is hosting at this address now.")
    phone.expect(phone.button("Review")).to_be_visible()
    arrive().join(link, "Eve")
    assert host.expect("connected")["opponent"] == "Eve"
    host.kill()
    link_of(start("host", "party", *HOSTING))
    phone.expect(phone.button("Join the party")).to_be_visible()


def test_the_first_screen_knows_whose_match_would_resume_and_who_is_waited_for(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    phone.press("Menu", "Leave")
    phone.see("Your match against Ada is still open. Join to go back to it.")
    phone.page.get_by_role("button", name="Unfinished against Ada").click()
    phone.see("Your match against Ada is still open. Press Carry on to go back to it.")
    phone.press("Close")
    host.kill()
    link_of(host := start.small_host(*HOSTING, "--new"))
    phone.see("Ada has started afresh, and is offering a new game. Your match with Ada is kept")
    host.kill()
    phone.see("Nobody is hosting here just now.")
    phone.page.get_by_role("button", name="Unfinished against Ada").click()
    phone.press("Carry on")
    phone.see("Ada is not hosting here, or cannot be reached.")


def test_a_players_second_browser_is_not_taken_for_a_second_phone(start, arrive):
    host = start.small_host(*HOSTING)
    arrive().begin(link := link_of(host))
    arrive().join(link)
    news = host.expect("notice")["message"]
    assert news == "Bob wants to join, from a browser that does not hold this match."


def test_a_page_that_found_the_seat_taken_says_who_is_hosting_and_when_it_is_free(start, arrive):
    host, phone, eve = start.small_host(*HOSTING), arrive(), arrive()
    eve.begin(link := link_of(host), "Eve")
    phone.join(link)
    phone.see("The seat was taken")
    phone.see("Ada is hosting at this address now.")
    host.kill()
    phone.see("Nobody is hosting here just now.")
    eve.page.close()
    start.again(host)
    phone.see("The seat is free now. Ada is hosting at this address now.")
    phone.expect(phone.page.get_by_text("The seat was taken")).to_be_hidden()
    phone.press("Join")
    phone.see("Ada offers a game")


def test_the_code_form_notices_when_the_match_needs_no_code_again(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    host.kill()
    link_of(host := start.small_host(*HOSTING, "--new", "--code", "otter-8"))
    phone.press("Join the host")
    phone.see("The code is for the new game that they offer")
    phone.see("Ada is hosting a private game")
    host.kill()
    link_of(start.small_host(*HOSTING, "--code", "otter-8"))
    phone.see("Join to go back to it, with no code.")
    phone.press("Join")
    phone.see("Ada's turn")


def left_and_started_afresh(start, arrive):
    """A phone that has left its game, and its host, started again with --new."""
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    phone.press("Menu", "Leave")
    host.kill()
    return start.small_host(*HOSTING, "--new"), phone


def test_the_first_screen_says_that_a_match_is_gone_even_if_it_did_not_see_it_go(start, arrive):
    host, phone = left_and_started_afresh(start, arrive)
    phone.see("their next game may end it")
    link = phone.page.url
    phone.page.goto("about:blank")
    start.small_guest(host.address()).expect("rules")
    phone.page.goto(link)
    phone.see("is no longer open there, so it cannot go on. The seat is taken just now.")
    phone.see("Given up with Ada")
    host.kill()
    link_of(start("host", "party", *HOSTING))
    phone.page.reload()
    phone.page.get_by_role("button", name="Given up with Ada").click()
    phone.expect(phone.page.get_by_role("dialog")).to_contain_text("The match was given up")
    phone.expect(phone.button("Carry on")).to_be_hidden()


def test_a_match_that_was_given_up_comes_before_the_seat_that_is_taken(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link := link_of(host))
    phone.page.goto("about:blank")
    host.kill()
    start.small_guest(start.small_host(*HOSTING, "--new").address()).expect("rules")
    phone.page.goto(link)
    phone.expect(phone.page.locator("#notice")).to_contain_text(
        re.compile("Your match cannot go on.*they started afresh.*A new game needs the seat", re.S)
    )


def test_the_first_screen_says_when_another_guest_is_offered_the_game_that_ends_ours(start, arrive):
    host, phone = left_and_started_afresh(start, arrive)
    arrive().join(link_of(host), "Eve")
    phone.see("is offering someone else a new game. Your match with Ada is kept for now, but that")
    phone.lift()
    phone.page.get_by_role("button", name="Unfinished against Ada").click()
    phone.press("Carry on")
    phone.see("Your match may be given up")
    phone.expect(phone.button("Join the host")).to_be_hidden()


def test_a_host_who_started_afresh_and_began_no_game_is_not_warned_of(start, arrive):
    host, phone = left_and_started_afresh(start, arrive)
    phone.see("Ada has started afresh")
    host.kill()
    host = start.small_host(*HOSTING)
    phone.see("Your match against Ada is still open.")
    start.small_guest(host.address()).expect("rules")
    phone.see("Ada is keeping your unfinished match, but has another open.")


def test_the_first_screen_does_not_call_a_resigned_game_unfinished(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    host.kill()
    phone.see("Lost touch")
    phone.press("Menu", "Resign", "Resign")
    phone.press("Back")
    start.again(host)
    phone.see("Your last game with Ada has ended. Join for its verdict.")


@pytest.mark.parametrize("decides", [True, False])
def test_it_warns_of_losing_a_series_only_if_a_resignation_leaves_it_open(start, arrive, decides):
    host, phone = start.small_host(*HOSTING, "--best-of", 3), arrive()
    phone.begin(link_of(host))
    if decides:
        phone.press("Menu", "Resign", "Resign")
        host.expect("game_over")
        host.type("rematch", "place A1-C1", "place A3-A4", "ready")
        phone.press("Accept", "Ready")
        host.expect("opponent_ready")
    host.kill()
    phone.see("Lost touch")
    phone.press("Menu", "Resign")
    phone.see("It also loses you the series." if decides else "It counts as one game")
    phone.press("Resign", "Back")
    start.small_host(*HOSTING, "--new")
    phone.see("Join for its verdict." if decides else "their next game may end it")


def test_a_match_that_is_settled_says_who_is_hosting_and_not_that_they_moved_on(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link := link_of(host))
    host.expect("opponent_ready")
    phone.page.goto("about:blank")
    host.expect("link")
    host.type("resign")
    host.expect("game_over")
    host.kill()
    link_of(start.small_host(*HOSTING, "--code", "otter-8"))
    phone.page.goto(link)
    phone.see("This match is over.")
    phone.see("Ada is hosting a private game at this address now.")


def test_a_guest_who_had_left_is_told_that_the_host_resigned(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    phone.press("Menu", "Leave")
    host.expect("link")
    host.type("resign")
    host.expect("game_over")
    host.kill()
    link_of(start.small_host(*HOSTING))
    phone.see("Your last game with Ada has ended. Join for its verdict.")
    phone.see("Awaiting the verdict against Ada")
    assert "no winner yet, 0 shots" in run(start.folder / "host", "history").stdout
    phone.press("Join")
    phone.see("You won your last game with Ada, who resigned.")


def test_a_verdict_is_offered_with_word_that_the_seat_is_taken(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    host.kill()
    phone.see("Lost touch with Ada")
    phone.press("Menu", "Resign", "Resign", "Menu", "Leave")
    arrive().join(link_of(start.small_host(*HOSTING)), "Eve")
    phone.see("Join for its verdict. The seat is taken just now.")


def test_the_first_screen_takes_a_code_unless_a_match_or_the_link_stands_in_for_it(start, arrive):
    host, phone = start.small_host(*HOSTING, "--code", "amber-7"), arrive()
    phone.page.goto((link := link_of(host)).split("#")[0])
    code = phone.page.get_by_label("The host's code")
    code.fill("amber-7")
    phone.page.get_by_label("Your name").fill("Bob")
    phone.press("Join", "Accept", "Menu", "Leave")
    phone = phone.another_tab(link.split("#")[0])
    phone.see("Your match against Ada is still open. Join to go back to it, with no code.")
    phone.expect(phone.page.get_by_label("The host's code")).to_be_hidden()
    (newcomer := arrive()).page.goto(link)
    newcomer.see("Ada is hosting a private game")
    newcomer.expect(newcomer.page.get_by_label("The host's code")).to_be_hidden()


def test_the_form_for_a_code_goes_with_the_game_that_wanted_one(start, arrive):
    host, phone = start.small_host(*HOSTING, "--code", "amber-7"), arrive()
    phone.join(link_of(host).split("#")[0])
    phone.see("This game is private")
    phone.see("Ada is hosting a private game")
    host.kill()
    link_of(start.small_host(*HOSTING))
    phone.expect(phone.page.get_by_label("The host's code")).to_be_hidden()
    phone.press("Join", "Accept")


def test_a_series_that_a_private_game_held_back_is_offered_once_that_has_gone(start, arrive):
    phone = left_ahead_in_a_series(start, arrive)
    link_of(host := start.small_host(*HOSTING, "--new", "--code", "otter-8"))
    phone.see("Ada has started afresh, and is offering a private game.")
    phone.page.reload()
    phone.see("your unfinished match with them did not resume")
    phone.see("Ada is hosting a private game")
    phone.expect(phone.page.get_by_text("has moved on")).to_have_count(0)
    host.kill()
    link_of(start.small_host(*HOSTING))
    phone.see("Your match against Ada is still open.")


def test_the_first_screen_tells_of_a_bot_and_of_a_guest_who_is_reading_the_rules(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    phone.press("Menu", "Leave")
    host.kill()
    link = link_of(start.small_host(*HOSTING, "--bot", "easy"))
    phone.see("A bot plays for them. Your match against Ada is still open.")
    arrive().join(link, "Eve")
    phone.see("Ada is keeping your unfinished match, but has another open.")
