"""One browser profile through several runs of the host, with reloads, new tabs and new codes."""

import re
import shutil

from tests.program import events, run
from tests.web.page import storage
from tests.web.page.guest import HOSTING, left_ahead_in_a_series, link_of
from tests.web.page.test_page import FROZEN, come_back


def test_one_profile_gets_a_game_from_each_run_of_the_host_and_loses_nothing(
    start, arrive, tmp_path
):
    host = start.small_host(*HOSTING, "--code", "amber-7", "--timer", 600, "--first", "guest")
    first = arrive()
    first.join(link := link_of(host))
    first.press("Accept", "Random")
    fleet = first.fleet()
    phone = first.another_tab(link)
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
    phone.see("Lost touch with Ada. You resigned. Waiting to tell them.")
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
    phone.see("Your match with Ada is kept for now")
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


def test_an_aim_and_a_call_are_drawn_with_nothing_more_from_the_host(start, arrive):
    host, phone = start.small_host(*HOSTING, "--first", "guest"), arrive()
    phone.begin(link_of(host))
    phone.await_turn()
    host.kill()
    phone.see("On hold")
    phone.lift()
    phone.square("D3").click()
    phone.press("Fire")
    phone.see("Your call at D3 is saved")
    phone.expect(phone.page.locator(".sight use")).to_be_visible()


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
    phone.see("No new game began")
    link_of(start.small_host(*HOSTING))
    phone.press("Join the host", "Chat")
    phone.expect(phone.page.locator("#line")).to_have_value("classic?")
    phone.press("Close", "Menu", "Leave")
    phone.see("Chat with Ada")


def test_an_offer_in_place_of_a_series_is_said_to_have_gone_and_its_chat_follows(start, arrive):
    phone = left_ahead_in_a_series(start, arrive)
    link_of(host := start.small_host(*HOSTING, "--new"))
    phone.press("Join the host")
    phone.see("Ada offers a game")
    host.type("say one sec")
    phone.expect(phone.button("Chat, 1 unread")).to_be_visible()
    host.type("quit")
    phone.see("No new game began")
    phone.see("Ada has stopped hosting.")
    phone.see("Your match with Ada is kept, and goes on if they come back to it.")
    phone.expect(phone.page.locator("#last-words")).to_have_text("Ada: one sec")
    assert phone.violations() == []
    link_of(host := start.small_host(*HOSTING))
    phone.see("Game 1: Ada resigned")
    host.type("say back")
    phone.press("Chat, 2 unread")
    phone.expect(phone.page.locator("#chat-lines p")).to_have_text(["Ada: one sec", "Ada: back"])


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
    phone.see("Nothing can be sent until you are connected again.")
    phone.page.keyboard.press("Enter")
    phone.see("Not sent: this page is no longer connected.")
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
    phone.see("Any earlier chat that is not here is in Your games.")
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


def test_a_past_game_keeps_the_name_under_which_it_was_played(start, arrive):
    host, phone = start.small_host(*HOSTING), arrive()
    phone.begin(link_of(host))
    phone.press("Menu", "Resign", "Resign")
    host.expect("game_over")
    host.type("name Robo", "rematch")
    phone.press("Accept", "Menu", "Your games")
    phone.see("Defeat against Ada, now Robo")
    phone.see("In play against Robo")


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
    phone.expect(phone.another_tab(link).page.get_by_label("Your name")).to_have_value("Bobby")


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

    phone.another_tab(link).see("Your name")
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
