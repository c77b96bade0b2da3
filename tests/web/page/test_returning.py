"""One browser profile through several runs of the host, with reloads, new tabs and new codes."""

import re
import shutil

import pytest

from tests.program import events, run
from tests.web.page import storage
from tests.web.page.guest import HOSTING, Guest, link_of
from tests.web.page.test_page import FROZEN, come_back

FOUND = re.compile(r"Ada has found your match of .*\d:\d\d.*, which is listed as given up")


def another_tab(guest, link):
    tab = Guest(guest.page.context)
    tab.faults = guest.faults
    tab.page.goto(link)
    return tab


def test_one_profile_gets_a_game_from_each_run_of_the_host_and_loses_nothing(
    start, arrive, tmp_path
):
    host = start.small_host(*HOSTING, "--code", "amber-7", "--timer", 600, "--first", "guest")
    first = arrive()
    first.join(link := link_of(host))
    first.press("Accept", "Random")
    fleet = first.fleet()
    phone = another_tab(first, link)
    first.see("Open in another tab")
    phone.see("You will have 600 s a turn.")
    assert phone.fleet() == fleet
    phone.press("Ready")
    phone.aim("B1")
    phone.expect(phone.page.get_by_role("timer")).to_have_text(re.compile(r"9:[0-5][0-7]"))
    first.press("Play here")
    phone.see("Open in another tab")
    first.see("Aimed at B1")
    assert first.page.get_by_role("timer").inner_text() < "9:59"
    first.expect(first.page.get_by_role("timer")).not_to_have_attribute("data-whose", "Paused")
    phone.page.close()
    phone = first

    host.kill()
    phone.see("Lost touch with Ada. The match is saved at your turn.")
    phone.see("On hold")
    phone.press("Menu", "Resign", "Resign")
    phone.see("You resigned. Lost touch with Ada. Waiting to tell them.")
    phone.expect(phone.button("Fire")).to_be_hidden()
    phone.press("Your games")
    phone.see("Awaiting the verdict")
    host = start.again(host)
    phone.see("Defeat against Ada")
    phone.press("Close")
    phone.see("the game is verified")

    # A new code, whose link is opened in the tab that holds the old one.
    host.kill()
    host = start.small_host(*HOSTING, "--code", "otter-8")
    link = link_of(host)
    phone.see("Ada is hosting a private game at this address now.")
    phone.see("Defeat")
    phone.expect(phone.button("Rematch")).to_be_hidden()
    phone.page.goto(link)
    phone.see("You lost your last game with Ada. It is in Your games")
    phone.press("Accept", "Ready")
    phone.see("Ada's turn")

    host.kill()
    host = start.small_host(*HOSTING, "--new", "--best-of", 3)
    phone.see("has started afresh")
    phone.see("your match is kept for now")
    phone.expect(phone.button("Try again")).to_be_hidden()
    assert phone.violations() == []
    phone.press("Join the host", "Accept")
    host.expect("rules")
    host.type("resign")
    phone.see("Victory")
    host.type("rematch --best-of 5 --timer 30")
    phone.see("Changes: timer (30 s a turn) and series (best of 5)")
    phone.see("with no winner, though you lead 1–0")
    phone.press("Decline")
    phone.see("You declined")
    phone.press("Next game")
    phone.see("You offer the next game: 5 by 5; ships 3,2.")
    assert host.expect("offer", by="opponent", game=2)["timer"] is None
    phone.press("Change offer", "Quick 7 by 7, 3 ships", "Offer")
    assert host.expect("offer", by="opponent", game=2)["size"] == 7

    phone.press("Menu", "Leave")
    games = phone.page.get_by_role("button", name=re.compile("(against|with) Ada"))
    phone.expect(games).to_contain_text(["Unfinished series", "Given up with Ada", "Defeat"])
    found = phone.violations()
    phone.lift()
    games.last.click()
    phone.see("Ada wins, as you resigned, and the game is verified")
    phone.see_square("A3, destroyer")
    assert phone.fleet() == fleet
    assert found + phone.violations() == []
    checked = run(tmp_path / "third", "verify", phone.save_record(tmp_path), "--json")
    assert [verdict["winner"] for verdict in events(checked, "verdict")] == ["host"]


def test_back_closes_a_dialog_and_otherwise_leaves_the_page(start, arrive):
    phone = arrive()
    phone.begin(link := link_of(start.small_host(*HOSTING)))
    for presses in ["Chat"], ["Menu", "Resign"], ["Menu", "Your games"]:
        phone.press(*presses)
        dialog = phone.page.get_by_role("dialog", name=presses[-1])
        phone.expect(dialog).to_be_visible()
        phone.page.go_back()
        phone.expect(dialog).to_be_hidden()
        assert phone.page.url == link
    phone.press("Menu", "Your games")
    phone.lift()
    phone.page.get_by_role("button", name="In play against Ada").click()
    phone.see("You are playing it now.")
    phone.page.go_back()
    phone.see("Each is dated by when it was last played.")
    phone.page.go_back()
    phone.expect(dialog).to_be_hidden()
    phone.press("Menu", "Close")
    phone.page.evaluate("history.back()")
    phone.page.wait_for_url("about:blank")


def test_a_timed_turn_closes_your_games(start, arrive):
    host, phone = start.small_host(*HOSTING, "--timer", 600, "--first", "host"), arrive()
    phone.begin(link_of(host))
    host.expect("turn")
    phone.press("Menu", "Your games")
    phone.see("In play against Ada")
    host.type("A1")
    phone.expect(phone.page.get_by_role("dialog")).to_have_count(0)
    phone.await_turn()


def test_an_old_link_is_not_taken_for_a_mistyped_code(start, arrive):
    link, phone = link_of(start.small_host(*HOSTING, "--code", "amber-7")), arrive()
    phone.join(link.replace("amber-7", "otter-8"))
    phone.see("Ada is hosting a private game at this address now.")
    phone.see("The code that this page had is another game's")


def set_home_aside(start):
    """The next host has another key, at the same port. Returns the folder, and where it went."""
    home, aside = start.folder / "host", start.folder / "aside"
    home.rename(aside)
    home.mkdir()
    shutil.copy(aside / "web.json", home)
    return home, aside


def mum_in_place_of_ada(start, arrive):
    """A phone in a game with Ada, the host who has her address now, and what undoes that."""
    ada, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(ada))
    ada.kill()
    home, aside = set_home_aside(start)
    link_of(mum := start.small_host(*HOSTING, "--name", "Mum"))

    def bring_ada_back():
        mum.kill()
        shutil.rmtree(home)
        aside.rename(home)
        link_of(again := start.again(ada))
        return again

    return phone, mum, bring_ada_back


def test_another_host_is_named_with_the_match_that_waits_there(start, arrive):
    phone, _, bring_ada_back = mum_in_place_of_ada(start, arrive)
    phone.see("Mum is hosting at this address now.")
    phone.see("Your match with Ada is kept, and goes on if they come back to it.")
    phone.press("Join the host", "Accept", "Ready")
    ada = bring_ada_back()
    phone.see("Your match with Mum is kept")
    phone.see("Your match against Ada is still open. Join to go back to it.")
    ada.kill()
    start.small_host(*HOSTING, "--new")
    phone.see("Ada has started afresh, and is offering a new game. Your match is kept for now")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Mum", "Another host is here now. Only Ada can review this game."),
        ("Ada", "A different Ada is here now. Only the Ada whom you played can review this game."),
    ],
)
def test_a_review_is_not_offered_while_another_host_is_here(start, arrive, name, said):
    ada, phone = start.small_host(*HOSTING, "--first", "guest"), arrive()
    phone.begin(link_of(ada))
    phone.fire("A1")
    ada.expect("shot")
    phone.press("Menu", "Resign", "Resign")
    ada.expect("game_over")
    phone.press("Menu", "Leave")
    ada.kill()
    set_home_aside(start)
    link_of(start.small_host(*HOSTING, "--name", name))
    phone.see("You have met a different Ada" if name == "Ada" else "Mum is hosting")
    phone.page.get_by_role("button", name="Defeat against Ada").click()
    phone.see(said)
    phone.expect(phone.button("Review")).to_be_hidden()


def test_a_namesake_is_told_apart_from_the_host_of_an_unfinished_match(start, arrive):
    ada, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(ada))
    ada.kill()
    set_home_aside(start)
    link_of(other := start.small_host(*HOSTING))
    phone.see("Your match with a different Ada")
    phone.page.goto(phone.page.url)
    phone.see("Your unfinished match with a different Ada is kept")
    phone.press("Your games")
    phone.lift()
    phone.page.get_by_role("button", name="Unfinished against Ada (key").click()
    phone.see("A different Ada is here now.")
    phone.press("Close")
    other.kill()
    phone.press("Back")
    start.again(other)
    phone.expect(phone.page.locator("#join .hosting")).to_contain_text("Ada (key")
    phone.see("Your unfinished match is with a different Ada.")


def test_a_match_that_cannot_go_on_is_named_by_key_once_a_namesake_has_been_played(start, arrive):
    ada, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(ada))
    ada.kill()
    home, _ = set_home_aside(start)
    link_of(other := start.small_host(*HOSTING))
    phone.press("Join the host", "Accept", "Ready")
    other.kill()
    for each in "journals", "unfinished":
        shutil.rmtree(home / each)
    link_of(start.again(other))
    phone.see("Your unfinished match with Ada (key")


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


def test_a_game_resigned_before_their_fleet_says_why_none_is_shown(start, arrive):
    host = start("host", "host", *HOSTING)
    phone = arrive()
    phone.join(link_of(host))
    phone.press("Accept")
    phone.see("Place your fleet")
    phone.press("Menu", "Resign", "Resign")
    phone.see("No fleet to check")


def test_a_line_about_an_offer_outlasts_its_host(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.join(link_of(host))
    phone.press("Chat")
    phone.page.locator("#line").fill("classic?")
    phone.press("Close")
    host.type("quit")
    phone.see("That offer has gone")
    link_of(start.small_host(*HOSTING))
    phone.press("Join the host", "Chat")
    phone.expect(phone.page.locator("#line")).to_have_value("classic?")
    phone.press("Close", "Menu", "Leave")
    phone.see("Chat with Ada")


def test_a_first_offer_can_be_changed(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.join(link_of(host))
    phone.press("Decline", "Offer a game", "Offer")
    assert host.expect("offer", by="opponent")["size"] == 5
    phone.press("Change offer", "Quick 7 by 7, 3 ships", "Offer")
    assert host.expect("offer", by="opponent")["size"] == 7


def test_a_host_under_a_new_name_is_known_by_both_and_gets_the_unsent_line(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    phone.press("Menu", "Resign", "Resign")
    phone.press("Rematch", "Chat")
    phone.page.locator("#line").fill("one more?")
    host.expect("offer", by="opponent", game=2)
    host.type("quit")
    phone.see("Ada left after that game.")
    phone.see("Your offer has lapsed.")
    phone.see("Nothing can be sent in this match now.")
    phone.page.keyboard.press("Enter")
    phone.see("Not sent: this match has stopped.")
    host = start.small_host(*HOSTING, "--name", "Mum")
    link_of(host)
    phone.press("Close", "Join the host")
    phone.see("Mum is the player who was called Ada.")
    phone.press("Chat", "Send")
    assert host.expect("chat")["text"] == "one more?"
    phone.press("Close", "Decline", "Offer a game", "Best of 5")
    host.kill()
    link_of(host := start.again(host))
    phone.press("Decline", "Chat")
    phone.see("Chat from other games and offers is kept in Your games.")
    phone.press("Close", "Offer a game")
    phone.expect(phone.button("Best of 5")).to_have_attribute("aria-pressed", "true")
    phone.press("Close", "Menu", "Leave")
    phone.see("Defeat against Ada, now Mum")
    phone.page.get_by_label("Your name").fill("Leo")
    phone.see("A new name takes over Bob's games and score.")
    host.kill()
    link_of(start.again(host))
    phone.press("Join", "Menu", "Leave")
    phone.see("Your name")
    phone.expect(phone.page.locator("#renamed")).to_be_hidden()


def test_a_turn_that_runs_out_behind_the_chat_is_told_there(start, arrive):
    host, phone = start.small_host(*HOSTING, "--timer", 5, "--first", "guest"), arrive()
    phone.begin(link_of(host))
    phone.press("Chat")
    chat = phone.page.get_by_role("dialog", name="Chat")
    phone.see("It is your turn, and your clock is running.")
    phone.expect(chat).to_contain_text("on your last turn.", timeout=20_000)
    phone.expect(chat.get_by_text("It is your turn")).to_be_hidden()
    phone.press("Close", "Chat")
    phone.expect(chat).not_to_contain_text("Time ran out")


def test_the_game_on_the_screen_is_listed_as_in_play_while_its_host_is_there(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    phone.press("Menu", "Your games")
    phone.see("In play against Ada")
    host.kill()
    phone.see("Unfinished against Ada")


def test_chat_stays_unread_through_a_reload_until_it_is_opened(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    host.type("say Back soon")
    phone.expect(phone.button("Chat, 1 unread")).to_be_visible()
    assert any("unread" in storage.dump(phone.page) for _ in range(100))
    phone.reload()
    phone.press("Chat, 1 unread", "Close")
    phone.expect(phone.button("Chat")).to_be_visible()


def test_a_game_that_resumes_under_a_new_name_has_that_name_throughout(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    host.expect("turn")
    host.type("A1")
    phone.see("Ada A1")
    host.kill()
    link_of(start.small_host(*HOSTING, "--name", "Mum"))
    phone.see("Mum A1")
    phone.press("Menu", "Resign", "Resign")
    phone.see("Mum is the player who was called Ada.")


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
    phone.see("Ada has started afresh, and is offering a new game. Your match is kept for now")
    host.kill()
    phone.see("Nobody is hosting here just now.")
    phone.page.get_by_role("button", name="Unfinished against Ada").click()
    phone.press("Carry on")
    phone.see("Ada is not hosting here, or cannot be reached.")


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


def test_the_first_screen_says_when_another_guest_is_offered_the_game_that_ends_ours(start, arrive):
    host, phone = left_and_started_afresh(start, arrive)
    arrive().join(link_of(host), "Eve")
    phone.see("is offering someone else a new game. Your match is kept for now, but that game may")


def test_a_host_who_started_afresh_and_began_no_game_is_not_warned_of(start, arrive):
    host, phone = left_and_started_afresh(start, arrive)
    phone.see("Ada has started afresh")
    host.kill()
    host = start.small_host(*HOSTING)
    phone.see("Your match against Ada is still open.")
    start.small_guest(host.address()).expect("rules")
    phone.see("Ada is keeping your unfinished match, but has another open.")


def test_a_match_that_its_host_had_mislaid_is_offered_again_once_it_is_found(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.page.goto(link := link_of(host))
    phone.see("Ada is hosting")  # so the host's key is stored
    home, backup, aside = (start.folder / name for name in ("host", "backup", "aside"))
    shutil.copytree(home, backup)
    phone.begin(link)
    host.kill()
    home.rename(aside)
    backup.rename(home)
    host = start.again(host)
    phone.see("cannot go on")
    phone.see("Ada is hosting at this address now.")
    host.kill()
    shutil.rmtree(home)
    aside.rename(home)
    start.again(host)
    phone.see(FOUND)
    phone.expect(phone.page.get_by_text("cannot go on")).to_be_hidden()
    phone.press("Join")
    phone.see("Ada's turn")


@pytest.mark.parametrize("stays", [True, False])
def test_two_matches_with_one_host_are_told_apart_when_it_swaps_its_folders(start, arrive, stays):
    host, phone = start.small_host(*HOSTING, "--first", "guest"), arrive()
    phone.page.goto(link := link_of(host))
    phone.see("Ada is hosting")  # so the host's key is stored
    home, other, aside = (start.folder / name for name in ("host", "other", "aside"))
    shutil.copytree(home, other)

    def swap(host):
        host.kill()
        for source, target in (home, aside), (other, home), (aside, other):
            source.rename(target)
        link_of(again := start.again(host))
        return again

    phone.begin(link)
    phone.fire("E5")
    host = swap(host)
    phone.press("Join the host", "Accept", "Ready")
    phone.await_turn()
    if not stays:
        phone.page.goto("about:blank")
    host = swap(host)
    if stays:
        phone.see(FOUND)
        _reminder, news = host.expect("notice"), host.expect("notice")
        assert "If they join again, your other one can resume." in news["message"]
        phone.press("Join the host")
    else:
        phone.page.goto(link)
        phone.see("Back in another unfinished match with Ada")
        phone.see("Ada lacks your last match")
    phone.expect(phone.square("E5")).to_have_accessible_name(re.compile("miss|hit"))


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


def test_a_past_game_keeps_the_name_under_which_it_was_played(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    phone.press("Menu", "Resign", "Resign")
    host.expect("game_over")
    host.type("name Robo", "rematch")
    phone.press("Accept", "Menu", "Your games")
    phone.see("Defeat against Ada, now Robo")
    phone.see("In play against Robo")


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
    phone = another_tab(phone, link.split("#")[0])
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


def test_a_preset_moves_no_other_choice_and_the_summary_has_the_series(start, arrive):
    phone = arrive()
    phone.join(link_of(start.small_host(*HOSTING)))
    phone.press("Decline", "Offer a game", "Best of 3")
    phone.see("A best of 3: 5 by 5")
    before = phone.button("Best of 3").bounding_box()
    phone.page.get_by_role("button", name="Russian").click()
    phone.see("no touching; a hit earns another")
    assert phone.button("Best of 3").bounding_box() == before


def test_each_offer_of_a_first_game_says_what_it_changes_from_the_one_before(start, arrive):
    host, phone = start.small_host(*HOSTING, "--timer", 10), arrive()
    phone.join(link_of(host))
    phone.press("Decline")
    host.expect("declined")
    host.type("rematch --no-timer")
    phone.see("Changes: timer (none).")
    host.type("rematch --timer 10")
    phone.see("Changes: timer (10 s a turn).")
    phone.reload()
    phone.see("Ada now offers other rules")
    phone.see("Changes: timer (10 s a turn).")


def test_a_name_is_kept_though_join_was_not_pressed(start, arrive):
    phone = arrive()
    phone.page.goto(link := link_of(start.small_host(*HOSTING)))
    phone.page.get_by_label("Your name").fill("Bobby")
    assert any("Bobby" in storage.dump(phone.page) for _ in range(100))
    phone.expect(another_tab(phone, link).page.get_by_label("Your name")).to_have_value("Bobby")


def test_a_failed_load_offers_a_reload_and_a_tab_that_slept_can_store_nothing(start, arrive):
    link, phone = link_of(start.small_host(*HOSTING)), arrive()
    phone.page.route("**/core/view.js", lambda route: route.abort())
    phone.page.add_init_script(
        """const {open} = indexedDB;
        indexedDB.open = (...parts) => {
            if (sessionStorage.failures-- > 0) throw new DOMException("", "UnknownError");
            return open.apply(indexedDB, parts);
        }
        // Like a frozen tab, it will hear nothing of the lock.
        navigator.locks.request = (name, options, hold) => hold()"""
    )
    phone.page.goto(link)
    phone.see("Part of the page did not arrive")
    phone.expect(phone.page.get_by_text("Safari")).to_be_hidden()
    phone.page.unroute("**/core/view.js")
    phone.page.evaluate("sessionStorage.failures = 99")
    phone.press("Reload")
    phone.see("Your games did not open")
    phone.expect(phone.button("Your games")).to_be_visible()
    phone.page.evaluate("sessionStorage.failures = 1")
    phone.press("Reload")
    phone.see("Your name")

    another_tab(phone, link).see("Your name")
    phone.page.get_by_label("Your name").fill("Sleeper")
    phone.see("Open in another tab")
    assert "Sleeper" not in storage.dump(phone.page)


def test_the_games_that_a_release_stored_are_among_your_games(start, arrive, tmp_path):
    shutil.copytree(FROZEN / "match/host", start.folder / "host")
    host = start.small_host(*HOSTING, "--new")
    phone = come_back(arrive(), link_of(host), FROZEN / "match/phone.json")
    phone.see(
        "If this game begins, your unfinished match with them (you lead its series 1–0) is given up"
    )
    phone.press("Your games")
    games = phone.page.get_by_role("button", name="against Ada")
    phone.expect(games).to_contain_text(["Unfinished", "Victory"])
    phone.lift()
    games.first.click()
    phone.see("They have started afresh, so ask them to host again")
    phone.press("All games")
    phone.lift()
    games.last.click()
    phone.see("You win, as Ada resigned, and the game is verified")
    phone.see_square("A1, cruiser")
    checked = run(tmp_path / "third", "verify", phone.save_record(tmp_path), "--json")
    assert events(checked, "verdict")[0]["verdict"] == "verified"


def test_the_all_time_score_is_given_when_a_series_is_not_all_of_the_first_match(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    host.type("resign", "rematch --best-of 3")
    phone.see("Victory")
    phone.expect(phone.page.locator("#outcome .all-time")).to_be_empty()
    phone.press("Accept", "Ready")
    host.type("resign")
    phone.expect(phone.page.locator("#outcome .all-time")).to_have_text("All time: you 2, Ada 0")


def test_an_offer_that_has_gone_makes_way_for_a_match_that_can_go_on(start, arrive):
    phone, mum, bring_ada_back = mum_in_place_of_ada(start, arrive)
    phone.press("Join the host")
    phone.see("Mum offers a game")
    mum.type("quit")
    phone.see("That offer has gone")
    bring_ada_back()
    phone.see("Your match against Ada is still open.")
    phone.expect(phone.page.get_by_text("That offer has gone")).to_be_hidden()


def test_resign_is_offered_only_once_a_match_from_storage_has_heard_its_host(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    phone.press("Menu", "Leave")
    host.kill()
    phone.lift()
    phone.page.get_by_role("button", name="Unfinished against Ada").click()
    phone.press("Carry on", "Menu")
    phone.see("You can move or resign once you are back in touch.")
    phone.expect(phone.button("Resign")).to_be_hidden()
    start.again(host)
    phone.press("Resign", "Resign")
    phone.see("Ada wins, as you resigned")


def test_a_line_that_arrives_as_a_game_is_settled_is_known_to_have_arrived(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    host.type("quit")
    phone.see("Ada has left")
    phone.press("Menu", "Resign", "Resign", "Chat")
    phone.page.get_by_label("Message", exact=True).fill("sorry")
    phone.press("Send", "Close", "Menu", "Leave")
    link_of(start.small_host(*HOSTING, "--new", "--code", "otter-8"))
    phone.press("Join")
    phone.see("You lost your last game with Ada")
    phone.lift()
    phone.page.get_by_role("button", name="Defeat against Ada").click()
    phone.expect(phone.page.locator("#past-chat p")).to_have_text("You: sorry", timeout=5000)


def test_a_series_that_a_private_game_held_back_is_offered_once_that_has_gone(start, arrive):
    host, phone = start.small_host(*HOSTING, "--best-of", 3), arrive()
    phone.begin(link_of(host))
    host.type("resign")
    phone.see("Victory")
    host.kill()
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


def test_an_offer_that_is_cut_off_leads_into_no_other_hosts_game(start, arrive):
    phone, _, bring_ada_back = mum_in_place_of_ada(start, arrive)
    phone.press("Join the host")
    phone.see("Mum offers a game")
    bring_ada_back()
    phone.see("Your match against Ada is still open.")
    phone.expect(phone.grid("Your shots")).to_be_hidden()


def test_a_match_is_not_said_to_wait_for_a_host_who_is_here(start, arrive):
    ada, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link := link_of(ada))
    phone.page.goto("about:blank")
    ada.kill()
    home, aside = set_home_aside(start)
    link_of(mum := start.small_host(*HOSTING, "--name", "Mum"))
    phone.page.goto(link)
    phone.see("Your unfinished match with Ada is kept for when they host.")
    mum.type("quit")
    mum.finish()
    shutil.rmtree(home)
    aside.rename(home)
    start.small_host(*HOSTING, "--new")
    phone.see("Ada has started afresh")
    phone.expect(phone.page.locator("#stage")).not_to_contain_text("for when they host")


def test_a_reload_takes_no_other_hosts_seat(start, arrive):
    phone, _, bring_ada_back = mum_in_place_of_ada(start, arrive)
    phone.see("Another host is here")
    phone.page.reload()
    phone.see("Another host is here")
    bring_ada_back()
    phone.see("Ada's turn")


def test_a_guest_who_comes_for_a_verdict_is_not_put_into_a_party(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link := link_of(host))
    host.kill()
    phone.see("Lost touch with Ada")
    phone.press("Menu", "Resign", "Resign")
    phone.see("Waiting to tell them")
    phone.page.goto("about:blank")
    link_of(start("host", "party", *HOSTING))
    phone.page.goto(link)
    phone.see("Ada is running a party at this address now.")
    phone.see("Your game with Ada awaits its verdict.")
    phone.press("Join the party")
    phone.see("Waiting for the party to start")
