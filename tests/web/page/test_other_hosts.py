"""One browser profile meets other hosts, or other copies of one, at the same address."""

import re
import shutil

import pytest

from tests.web.page.guest import HOSTING, link_of

pytestmark = pytest.mark.slow

FOUND = re.compile(r"Ada has found a match that is listed as given up: the one of .*\d:\d\d")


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
    phone.press("Your games")
    phone.lift()
    phone.page.get_by_role("button", name="Unfinished against Ada").click()
    phone.see("This page is already waiting for that.")
    phone.press("Close")
    phone.press("Join the host", "Accept", "Ready")
    ada = bring_ada_back()
    phone.see("Your match with Mum is kept")
    phone.see("Your match against Ada is still open. Join to go back to it.")
    ada.kill()
    start.small_host(*HOSTING, "--new")
    phone.see("Ada has started afresh, and is offering a new game. Your match with Ada is kept")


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
    phone.press("Join the host", "Menu")
    phone.press("Your games")
    phone.lift()
    phone.page.get_by_role("button", name="Unfinished against Ada (key").click()
    phone.see("A different Ada is here now.")
    phone.press("Close")
    other.kill()
    phone.press("Menu", "Leave")
    start.again(other)
    phone.expect(phone.page.locator("#join .hosting")).to_contain_text("Ada (key")
    phone.see("You have an unfinished match with a different Ada")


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


def test_an_offer_that_has_gone_makes_way_for_a_match_that_can_go_on(start, arrive):
    phone, mum, bring_ada_back = mum_in_place_of_ada(start, arrive)
    phone.press("Join the host")
    phone.see("Mum offers a game")
    mum.type("quit")
    phone.see("No new game began")
    bring_ada_back()
    phone.see("Your match against Ada is still open.")
    phone.expect(phone.page.get_by_text("No new game began")).to_be_hidden()


def test_an_offer_that_is_cut_off_leads_into_no_other_hosts_game(start, arrive):
    phone, _, bring_ada_back = mum_in_place_of_ada(start, arrive)
    phone.press("Join the host")
    phone.see("Mum offers a game")
    bring_ada_back()
    phone.see("Your match against Ada is still open.")
    phone.expect(phone.grid("Your shots")).to_be_hidden()


def test_neither_a_reload_nor_the_link_takes_another_hosts_seat(start, arrive):
    phone, _, bring_ada_back = mum_in_place_of_ada(start, arrive)
    phone.see("Another host is here")
    phone.page.reload()
    phone.see("Another host is here")
    phone = phone.another_tab(phone.page.url)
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
