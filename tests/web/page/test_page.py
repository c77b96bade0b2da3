"""Whole games in Chromium against the installed host."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.program import HOST_CALLS, events, run
from tests.web.page import storage
from tests.web.page.freeze import PARTY
from tests.web.page.guest import HOSTING, SMALLEST, Guest, link_of

STATIC = Path(__file__).resolve().parents[3] / "src/battleship/web/static"
FROZEN = Path(__file__).parent / "format-1"
"""What release 84c2c17 stored, as freeze.py describes it."""
HOST_SHIPS = HOST_CALLS
"""The squares of the small host's fleet: its cruiser, and then its destroyer."""
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "has_touch": False, "is_mobile": False}


def test_the_page_asks_at_once_for_every_module_that_it_imports():
    needed, unread = set(), [STATIC / "page/main.js"]
    while unread:
        module = unread.pop()
        imports = re.findall(r'^(?:import .*|}) from "(.+)";', module.read_text("utf-8"), re.M)
        found = {(module.parent / name).resolve() for name in imports} - needed
        needed |= found
        unread += found
    markup = (STATIC / "index.html").read_text("utf-8")
    assert {STATIC / name for name in re.findall('modulepreload" href="(.+)"', markup)} == needed


def test_a_game_survives_a_reload_at_each_phase_and_its_record_verifies(start, arrive, tmp_path):
    host = start("host", "host", *HOSTING, "--size", 5, "--ships", "3,2", "--first", "host")
    guest = arrive()
    guest.join(link_of(host))

    def reload_at(words):
        guest.see(words)
        guest.reload()
        guest.see(words)

    reload_at("offers a game")
    guest.press("Accept", "Random")
    fleet = guest.fleet()
    reload_at("Place your fleet")
    assert guest.fleet() == fleet
    guest.press("Ready")
    reload_at("is placing ships")
    host.type("place A1-C1", "place A3-A4", "ready")
    reload_at("'s turn")
    host.type(fleet["cruiser"][0], *fleet["untried"][:4])
    reload_at("Your turn")
    guest.see_square(f"{fleet['cruiser'][0]}, hit, cruiser", "Your fleet")
    for square in HOST_SHIPS:
        guest.fire(square)
    guest.hear("'s destroyer!")
    reload_at("Victory")
    guest.see("verified")
    guest.see_square("A1, sunk, cruiser")
    for width, height in (390, 844), (568, 320), (1280, 800):
        guest.page.set_viewport_size({"width": width, "height": height})
        assert guest.misfits() == []

    over = host.expect("game_over")
    assert (over["winner"], over["verdict"]) == ("opponent", "verified")
    guest.press("Menu")
    checked = run(tmp_path / "third", "verify", guest.save_record(tmp_path), "--json")
    [verdict] = events(checked, "verdict")
    assert (checked.returncode, verdict["verdict"], verdict["winner"]) == (0, "verified", "guest")
    assert verdict["guest"]["name"] == "Bob"


def test_a_game_outlasts_a_killed_host_a_lost_network_and_a_second_tab(start, arrive):
    host, guest = start.small_host(*HOSTING), arrive()
    guest.begin(link := link_of(host))
    water = guest.fleet()["untried"]
    host.type(water[0])
    guest.fire("A1")

    host.kill()
    guest.see("Lost touch with Ada")
    host = start.again(host)
    assert link_of(host) == link
    host.type(*water[1:5])
    guest.fire("B1")

    guest.aim("C1")
    guest.page.context.set_offline(True)
    guest.see("Lost touch with Ada")
    assert guest.violations() == []
    guest.page.context.set_offline(False)
    guest.await_turn()
    guest.press("Fire")
    guest.see_square("C1, sunk, cruiser")

    second = Guest(guest.page.context)
    second.page.goto(link)
    guest.see("Open in another tab")
    second.fire("A3")
    guest.page.close()
    second.fire("A4")
    second.see("Victory")
    assert host.expect("game_over")["verdict"] == "verified"
    assert second.faults == []


def test_a_lying_host_is_named_and_the_screen_is_kept_awake_until_then(start, arrive):
    host = start.small_host(*HOSTING, command=(sys.executable, "-m", "tests.web.page.liar"))
    guest = arrive()
    guest.page.add_init_script(
        "navigator.wakeLock.request = async () => (window.awake = {release: () => awake = null})"
    )
    guest.begin(link_of(host))
    host.type("E5")
    guest.fire("B1")
    assert guest.page.evaluate("Boolean(window.awake)")
    guest.see_square("B1, miss")
    host.type("resign")
    guest.see("Ada cheated")
    guest.see("B1 was answered miss, but the cruiser lies on A1-C1")
    guest.see("Victory")
    guest.see_square("B1, miss, cruiser")
    assert guest.page.evaluate("awake") is None


def test_axe_finds_nothing_in_a_private_series_and_words_stay_text(start, arrive):
    markup = "<img src=x><b>Ada"
    host = start.small_host(*HOSTING, "--name", markup, "--code", "amber-7", "--best-of", 3)
    guest, found = arrive(**SMALLEST), []

    def check(words):
        guest.see(words)
        found.extend(guest.violations())
        found.extend(guest.misfits())

    guest.page.goto(bare := link_of(host).partition("#")[0])
    check("Play only with a host you trust")
    guest.join(bare)
    guest.page.get_by_label("The host's code").fill("amber-8")
    guest.press("Join")
    check("This game has a different code")
    guest.page.get_by_label("The host's code").fill("https://127.0.0.1/#code=amber-7")
    guest.press("Join")
    check(f"{markup} offers a best of 3")
    guest.press("Accept")
    check("Game 1, best of 3")
    guest.press("Ready")
    host.type("E5", "say <script>alert(1)</script>")
    guest.aim("A1")
    check("Aimed at A1")

    guest.press("Chat, 1 unread")
    guest.page.get_by_label("Message", exact=True).fill("<i>hello")
    guest.press("Send")
    assert host.expect("chat", by="opponent")["text"] == "<i>hello"
    check("<script>alert(1)</script>")
    assert guest.page.locator("body img, body script").count() == 0
    guest.press("Close", "Menu")
    check("This game")
    guest.press("Resign")
    check("Resign this game?")
    guest.press("Keep playing")
    guest.fire("A1")
    guest.press("Menu", "Resign", "Resign")
    check("Defeat")
    guest.see_square("A3, destroyer")

    for game, words in (2, "Game 2, best of 3"), (3, "Game 3, the decider"):
        guest.press("Next game")
        host.expect("offer", by="opponent", game=game)
        host.type("accept")
        guest.see(words)
        host.type("resign")
    check("You win the series 2–1")
    assert found == []


def test_ships_are_dragged_and_turned_and_a_salvo_names_its_hits(start, arrive):
    rules = ("--turns", "salvo", "--name-hits", "--no-touching", "--first", "guest")
    host, guest = start.small_host(*HOSTING, *rules), arrive()
    guest.join(link_of(host))
    guest.see("says which ship it is")
    guest.press("Accept")
    guest.plant_draft("A1-C1", "E3-E4")
    assert guest.fleet()["cruiser"] == ["A1", "B1", "C1"]
    guest.drag("B1", "D2")
    guest.see("touches")
    guest.expect(guest.button("Ready")).to_be_disabled()
    guest.drag("D2", "B4")
    guest.square("A4", "Your fleet").tap()
    guest.see_square("A5, cruiser", "Your fleet")
    guest.press("Ready")
    assert host.expect("opponent_ready")

    guest.aim("E5", "B1")
    guest.square("E5").click()
    guest.see("Salvo: 1 of 2 aimed")
    guest.expect(guest.button("Fire")).to_be_disabled()
    guest.fire("A3")
    guest.see("B1 hit, cruiser; A3 hit, destroyer")
    guest.see_square("B1, hit, cruiser")
    guest.see_square("A3, hit, destroyer")
    guest.see_square("C2, no ship can be here")
    host.type("resign")
    assert host.expect("game_over")["opponent_fleet"] == ["A3-A5", "E3-E4"]


def test_a_game_is_played_by_keyboard_alone(start, arrive):
    host = start.small_host(*HOSTING, "--turns", "again", "--first", "guest")
    guest = arrive(**DESKTOP)
    guest.page.goto(link_of(host))

    def keys(*names):
        for name in names:
            guest.page.keyboard.press(name)

    def tab_to(target):
        guest.expect(target).to_be_visible()
        for _ in range(12):
            if target.evaluate("target => target == document.activeElement"):
                return
            keys("Tab")
        pytest.fail(f"Tab never reaches {target}")

    tab_to(guest.page.get_by_label("Your name"))
    keys("B", "o", "Enter")
    tab_to(guest.button("Accept"))
    keys("Enter")
    guest.plant_draft("A1-C1", "E3-E4")
    tab_to(guest.square("A1", "Your fleet"))
    keys("Enter", "ArrowDown", "ArrowRight", "r", "Enter")
    guest.hear("Cruiser, B2 to B4.")
    keys("Enter", "ArrowLeft", "Escape")
    tab_to(guest.button("Ready"))
    keys("Enter")
    right, left, down = "ArrowRight", "ArrowLeft", "ArrowDown"
    for square, moves in zip(
        HOST_SHIPS, [["Home"], [right], [right], [left, left, down, down], [down]], strict=True
    ):
        guest.await_turn()
        keys(*moves, "Enter", "f")
        guest.hear(f"You call {square}: ")
    guest.expect(guest.page.get_by_role("heading", name="Victory")).to_be_focused()
    assert host.expect("game_over")["opponent_fleet"] == ["B2-B4", "E3-E4"]


def test_the_largest_grid_zooms_under_a_thumb_and_the_timer_fires_what_was_aimed(start, arrive):
    host = start("host", "host", *HOSTING, "--size", 26, "--timer", 2, "--first", "guest")
    guest = arrive(**SMALLEST)
    guest.begin(link_of(host))
    guest.see("is placing ships")
    guest.page.touchscreen.tap(**guest.middle("X24", "Your shots"))
    guest.see("Aimed at")
    assert guest.square("W23").bounding_box()["width"] >= 40
    guest.page.touchscreen.tap(**guest.middle("W23", "Your shots"))
    guest.see("Aimed at W23")
    host.type("random", "ready")
    guest.hear(re.compile("s left.*Time ran out"))
    assert host.expect("shot")["square"] == "W23"


def test_a_stranger_or_a_guest_whose_storage_is_gone_is_told_why_there_is_no_seat(start, arrive):
    host, guest, stranger = start.small_host(*HOSTING), arrive(), arrive()
    guest.begin(link := link_of(host))
    host.expect("turn")
    stranger.join(link, "Eve")
    stranger.see("The seat was taken")
    assert stranger.violations() == []
    stranger.page.close()

    guest.page.close()
    host.expect("link")
    again = arrive()
    again.join(link)
    again.see("ask the host to free the seat")
    host.type("afresh")
    again.see("Ada offers a game")
    again.press("Decline")
    again.see("You declined")
    assert host.expect("declined")["by"] == "opponent"
    again.press("Offer a game", "Offer")
    assert host.expect("offer", by="opponent")["ships"] == [3, 2]


def test_a_browser_that_cannot_play_is_told_which_ones_can(start, arrive):
    link = link_of(start.small_host(*HOSTING))
    without_ed25519, too_old = arrive(), arrive()
    without_ed25519.page.add_init_script(
        """for (const name of ["generateKey", "importKey"])
            crypto.subtle[name] = () => Promise.reject(new DOMException("", "NotSupportedError"))"""
    )
    unreadable = {"content_type": "text/javascript", "body": "syntax of a later year"}
    too_old.page.route("**/main.js", lambda route: route.fulfill(**unreadable))
    for guest in without_ed25519, too_old:
        guest.page.goto(link)
        guest.see(re.compile("Safari 17.*Firefox 129.*Chrome 137"))
        guest.expect(guest.button("Join")).to_be_hidden()
    without_ed25519.see("This browser cannot play")
    assert too_old.faults.pop().name == "SyntaxError"


def test_two_phones_play_each_other_at_a_party_before_the_big_screen(start, arrive):
    options = ("--size", 5, "--ships", "2", "--players", 2, "--rounds", 5, "--code", "otter-7")
    party = start("organiser", "party", *HOSTING, *options)
    link, ada, bob = link_of(party), arrive(), arrive()
    ada.join(link, "Ada")
    ada.see("Waiting for the party to start")
    # In the same browser as a player, whose lock it must not need.
    screen = Guest(ada.page.context)
    screen.page.goto(link.replace("#", "#watch&"))

    def on_screen(text):
        screen.expect(screen.page.locator("main")).to_contain_text(text)

    on_screen("Code: otter-7")
    screen.expect(screen.page.get_by_role("img", name="QR code")).to_be_visible()
    bob.join(link, "<b>Bob")
    for phone in ada, bob:
        phone.expect(phone.page.get_by_role("timer")).to_contain_text(":")
        phone.press("Ready")
    on_screen("to call")
    assert screen.page.locator(".ships .ship").count() == 0
    bob.press("Menu", "Resign", "Resign")
    ada.see("You are 1st of 2. Next: <b>Bob.")
    on_screen("100% (21–100)")

    ada.press("Next game")
    bob.press("Sit out")
    bob.see("You are sitting out")
    bob.press("Next game")
    bob.see("Place your fleet")
    party.type("remove <b>Bob")
    bob.see("you were removed")
    ada.see("You win by forfeit: ")
    ada.see("You came 1st of 2.")
    on_screen("Ada wins the party")
    assert screen.faults == []


def come_back(phone, link, stored):
    """With no code, and nothing typed or pressed."""
    storage.plant(phone.page, link, stored.read_text("utf-8"))
    phone.page.goto(link.partition("#")[0])
    return phone


@pytest.mark.parametrize("scene", ["placing", "match"])
def test_a_series_that_a_release_stored_is_played_to_a_verified_end(start, arrive, scene):
    shutil.copytree(FROZEN / scene / "host", start.folder / "host")
    host = start.small_host(*HOSTING, "--best-of", 3)
    phone = come_back(arrive(), link_of(host), FROZEN / scene / "phone.json")
    phone.see("You 1–0 Ada")
    assert phone.fleet()["cruiser"] == ["B2", "B3", "B4"]
    if scene == "placing":
        phone.press("Ready")
        host.type("E5", "B2")
        phone.fire("A1")
        phone.fire("B1")
    host.type("E4", "E3", "E2")
    for square in HOST_SHIPS[2:]:
        phone.fire(square)
    phone.see("Champion")
    phone.see("verified")
    over = host.expect("game_over", game=2)
    assert (over["verdict"], over["opponent_fleet"]) == ("verified", ["B2-B4", "D1-D2"])


def test_a_party_that_a_release_stored_is_played_to_a_verified_end(start, arrive):
    shutil.copytree(FROZEN / "party/host", start.folder / "organiser")
    party = start("organiser", "party", *HOSTING, *PARTY)
    link = link_of(party)
    ada, bob = (come_back(arrive(), link, FROZEN / f"party/{name}.json") for name in ("ada", "bob"))
    for phone in ada, bob:
        phone.see_square("B2, hit")
    ada.expect(ada.page).to_have_title(re.compile("turn"))
    first, second = (ada, bob) if ada.page.title().startswith("Your") else (bob, ada)
    for square in "B3", "B4", "D1":
        first.fire(square)
        second.fire(square)
    first.fire("D2")
    for phone, headline in (first, "Victory"), (second, "Defeat"):
        phone.see(headline)
        phone.see("the game is verified")
    final = party.expect("standings", final=True)["players"]
    wins = {player["name"]: player["won"] for player in final}
    assert wins == {"Ada": 1 + (first is ada), "Bob": int(first is bob)}
