"""Phones in a party's open room, in Chromium, with the installed organiser."""

import re

from tests.web.page.guest import HOSTING, link_of

OPEN_ROOM = ("party", *HOSTING, "--stay", "--size", 5, "--ships", "2")


def play(winner, loser):
    """One whole game, in which the loser calls only water."""
    fleets = [phone.fleet() for phone in (winner, loser)]
    water = iter(fleets[0]["untried"])
    ships = [
        square for name, squares in fleets[1].items() if name != "untried" for square in squares
    ]
    for phone in winner, loser:
        phone.press("Ready")
    winner.expect(winner.page).to_have_title(re.compile("turn"))
    for index, square in enumerate(ships):
        if index or not winner.page.title().startswith("Your"):
            loser.fire(next(water))
        winner.fire(square)
    winner.see("the game is verified")


def test_two_phones_play_a_friendly_match_that_outlasts_its_organiser(start, arrive):
    organiser, ada, bob = start("organiser", *OPEN_ROOM), arrive(), arrive()
    ada.join(link := link_of(organiser), "Ada")
    bob.join(link, "<b>Bob")
    ada.press("<b>Bob", "Best of 3", "Challenge")
    bob.see("Ada challenges you to a best of 3")
    bob.press("Accept")
    ada.see("Place your fleet")
    organiser.kill()
    ada.see("Lost touch with the organiser")
    (organiser := start.again(organiser)).expect("listening")
    for phone in ada, bob:
        phone.expect(phone.page).to_have_title("Place your fleet – Battleship")
    play(ada, bob)
    bob.see("You 0–1 Ada")

    bob.press("Other rules", "Quick 7 by 7, 3 ships", "One game")
    bob.see("This ends the best of 3 with no winner, though Ada leads 1–0.")
    bob.press("Best of 3", "Offer")
    ada.see("Changes: grid (7 by 7) and ships (4,3,2).")
    ada.press("Back to the lobby")
    bob.see("Ada has left the match.")
    ada.see("Who do you want to play?")
    organiser.type("quit")
    ada.see("The organiser has stopped the party")
    ada.expect(ada.page.locator("#party-title")).to_have_text("The party has stopped")
    ada.expect(ada.page.get_by_role("status").filter(has_text="has stopped")).to_be_visible()
    ada.page.wait_for_event("console", lambda line: "ERR_CONNECTION_REFUSED" in line.text)
    assert "Nobody is hosting" not in ada.page.locator("#announcer").text_content()


def test_the_first_screen_says_whether_this_party_has_the_match_that_was_left(start, arrive):
    organiser, ada, bob = start("organiser", *OPEN_ROOM), arrive(), arrive()
    ada.join(link := link_of(organiser), "Ada")
    bob.join(link, "Bob")
    ada.press("Bob", "Challenge")
    bob.press("Accept")
    ada.see("Place your fleet")
    organiser.kill()
    ada.see("Lost touch with the organiser")
    ada.press("Menu", "Leave")
    organiser = start.again(organiser)
    ada.see("Your party match with Bob is still open.")
    ada.expect(ada.page.locator("#recent-list")).to_contain_text("Undecided against Bob")
    ada.page.get_by_label("Your name").fill("Zed")
    ada.press("Join")
    ada.hear("This party still knows you as Ada.")
    ada.press("Menu", "Leave")
    organiser.kill()
    link_of(other := start("organiser", *OPEN_ROOM, "--new", "--rounds", 2))
    ada.press("Join")
    ada.see("Who do you want to play?")
    ada.press("Leave")
    ada.see("is running a party at this address now.")
    ada.expect(ada.page.locator("#recent-list")).to_contain_text("Undecided against Bob")
    other.kill()
    link = link_of(start("organiser", *OPEN_ROOM, "--new"))
    ada.press("Join")
    ada.see("Who do you want to play?")
    ada.press("Leave")
    ada.expect(ada.page.locator("#recent-list")).to_contain_text("Undecided against Bob")
    bob.page.close()
    (cy := arrive()).join(link, "Cy")
    cy.press("Computer easy", "Challenge")
    ada.see("Your party match with Bob is no longer open, so it cannot go on.")
    ada.see("Given up with Bob")
    ada.press("Join")
    ada.see("Who do you want to play?")
    ada.press("Your games")
    ada.lift()
    ada.page.locator("#past-list").get_by_role("button", name="Given up").click()
    ada.see("The match was left undecided at a party, and cannot go on.")


def stopped_in_a_friendly(start, arrive):
    """An organiser who was killed, and a phone that was placing its fleet against the computer."""
    organiser, ada = start("organiser", *OPEN_ROOM), arrive()
    ada.join(link_of(organiser), "Ada")
    ada.press("Computer easy", "Challenge")
    ada.see("Place your fleet")
    organiser.kill()
    return organiser, ada


def test_a_match_at_a_replaced_party_is_given_up_though_a_newer_one_is_open(start, arrive):
    _, ada = stopped_in_a_friendly(start, arrive)
    start("organiser", *OPEN_ROOM, "--new")
    ada.see("You have an unfinished match at an earlier party.")
    ada.press("Computer hard", "Challenge")
    ada.see("You against Computer (hard)")
    ada.press("Ready", "Menu", "Your games")
    # The list is read as it opens, and the page may still have been asking.
    games = ada.page.locator("#past-list")
    for _ in range(30):
        ada.expect(games.get_by_role("button", name="Computer (easy)")).to_be_visible()
        if "Given up" in games.inner_text():
            break
        ada.press("Close", "Menu", "Your games")
    ada.see("Given up with Computer (easy)")
    ada.press("Close", "Menu", "Leave")
    ada.see("Your party match with Computer (hard) is still open.")


def test_a_party_that_is_back_after_a_game_for_two_is_not_said_to_have_stopped(start, arrive):
    organiser, ada = stopped_in_a_friendly(start, arrive)
    host = start("organiser", "host", *HOSTING)
    ada.see("The party has stopped")
    host.kill()
    start.again(organiser)
    ada.expect(ada.page.get_by_label("Your name")).to_be_visible()
    ada.see("Your party match with Computer (easy) is still open.")
    ada.press("Join")
    ada.see("Place your fleet")
