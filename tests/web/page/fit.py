"""Whether every screen fits: `python -m tests.web.page.fit [TOUR ...] [--gallery FOLDER]`.

A tour plays the installed host in Chromium, and stops at each screen. There, misfits.js measures
what cannot be read or reached, in every window and at every size of text. A gallery has a sheet of
pictures for each screen and size of text. With `--axe`, axe-core checks each screen too.
"""

import argparse
import base64
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from tests.program import Launcher
from tests.web.page.guest import HOSTING, Guest, chromium, link_of

UPRIGHT = [(320, 568), (360, 640), (375, 553), (390, 844)]
WINDOWS = [*UPRIGHT, (568, 320), (667, 331), (844, 390), (768, 1024), (1280, 720)]
TEXT_PERCENTS = [100, 150, 200]
LONG_NAMES = [f"Wilhelmina Featherstonehaugh {number}" for number in ("I", "II", "III")]
HOST_FLEET = ["A1-E1", "A3-D3", "A5-C5", "A7-C7", "A9-B9"]
GUEST_FLEET = ["B2-F2", "I3-I6", "B5-B7", "D9-F9", "E5-F5"]
NO_LONG_WAITS = """() => {
    const later = window.later = setTimeout.bind(window);
    setTimeout = (act, milliseconds) => milliseconds > 3000 || later(act, milliseconds);
}"""


def match(guest, start):
    """A private series with every house rule, against a host with a long name."""
    rules = ("--turns", "salvo", "--name-hits", "--timer", 300, "--first", "guest", "--best-of", 3)
    private = ("--name", LONG_NAMES[0], "--code", "amber-7", "--watchers", "--hints")
    host = start("host", "host", *HOSTING, *private, *rules)
    link = link_of(host).partition("#")[0]
    guest.page.goto(link.replace("https", "http"))
    yield "warning", guest
    guest.page.goto(link)
    guest.see("Your name")
    yield "name", guest
    guest.page.get_by_label("Your name").fill("Bob")
    guest.press("Join")
    guest.page.get_by_label("The host's code").fill("amber-8")
    guest.press("Join")
    guest.see("This game has a different code")
    yield "code", guest
    guest.page.get_by_label("The host's code").fill("amber-7")
    guest.press("Join")
    guest.see("offers a best of 3")
    yield "offer", guest
    guest.press("Accept")
    guest.plant_draft(*GUEST_FLEET)
    yield "placing", guest
    guest.press("Ready")
    host.type(*(f"place {ship}" for ship in HOST_FLEET), "ready")
    guest.fire("A9", "B9", "A1", "A3", "J7")
    yield "waiting", guest
    host.type("B2 I3 B5 J10")
    guest.aim("C3", "D6")
    guest.press("Hint")
    guest.see("Salvo: 3 of 5 aimed")
    yield "salvo", guest
    # The banner stays up for as long as the survey takes.
    guest.page.evaluate(NO_LONG_WAITS)
    host.type("say Good shooting! I had hoped that nobody would look in that corner so soon.")
    guest.see("Good shooting")
    yield "banner", guest
    guest.page.evaluate("() => { setTimeout = later }")
    guest.press("Chat, 1 unread")
    yield "chat", guest
    guest.press("Close", "Menu")
    yield "menu", guest
    guest.press("Resign")
    yield "resign", guest
    guest.press("Resign")
    guest.see("Defeat")
    yield "defeat", guest
    guest.press("Review", "Shots", "Next shot")
    guest.see("Shot 2 of 5")
    yield "review", guest
    guest.press("Close")
    host.type("rematch --rules classic")
    guest.see("offers")
    yield "rematch", guest
    guest.square("E5").click()
    yield "fleets", guest
    guest.press("Accept", "Ready")
    guest.see("is placing ships")
    host.kill()
    guest.see("Lost touch")
    yield "lost", guest


def classic(guest, start):
    """The usual game, with a watcher, and a stranger who finds the seat taken."""
    host = start("host", "host", *HOSTING, "--name", "Ada", "--first", "guest", "--watchers")
    guest.join(link := link_of(host))
    guest.see("offers a game")
    yield "offer", guest
    guest.press("Accept")
    guest.plant_draft(*GUEST_FLEET)
    guest.press("Ready")
    host.type(*(f"place {ship}" for ship in HOST_FLEET), "ready", "G7", "E5", "F5", "say Got one")
    for square in "C4", "A9", "B9":
        guest.fire(square)
    guest.aim("E6")
    yield "battle", guest
    other = Guest.arrive(guest.page.context.browser)
    with closing(other.page.context):
        other.join(link, "Eve")
        other.see("The seat was taken")
        yield "notice", other
        other.press("Watch")
        other.page.get_by_text("Bob to call").wait_for()
        yield "watching", other
    host.type("resign")
    guest.see("Victory")
    yield "victory", guest


def evenings(guest, start):
    """A timed series whose host leaves, comes back late, and then starts afresh."""
    rules = ("--rules", "quick", "--timer", 300, "--first", "guest", "--best-of", 3)
    hosting = ("host", "host", *HOSTING, "--name", LONG_NAMES[0], *rules)
    host = start(*hosting)
    guest.join(link_of(host))
    guest.press("Decline")
    guest.see("You declined")
    yield "declined", guest
    guest.press("Offer a game", "Offer")
    host.expect("offer", by="opponent")
    host.type("accept", "random", "ready")
    guest.press("Ready")
    guest.see("Your turn")
    host.type("quit")
    guest.see("has left")
    yield "left", guest
    guest.page.evaluate("() => { const {now} = Date; Date.now = () => now() + 60_000 }")
    host = start.again(host)
    guest.page.locator("#timer[data-whose=Paused]").wait_for()
    yield "paused", guest
    host.type("resign")
    guest.see("Victory")
    host.kill()
    host = start(*hosting, "--new")
    guest.see("has started afresh")
    yield "afresh", guest
    guest.press("Join the host")
    guest.see("your unfinished match with them (you lead its series 1–0) is given up")
    yield "at-stake", guest
    guest.press("Menu", "Leave")
    host.kill()
    host = start.again(host)
    other = Guest.arrive(guest.page.context.browser)
    with closing(other.page.context):
        other.join(link_of(host), "Eve")
        other.see("offers a best of 3")
        guest.press("Join")
        guest.see("Your match may be given up")
        yield "offered-to-another", guest
        guest.press("Back")
    guest.lift()
    guest.page.get_by_role("button", name="Unfinished series").click()
    guest.button("Carry on").wait_for()
    yield "carry-on", guest
    host.kill()
    host = start(*hosting)
    guest.press("Carry on")
    guest.see("Victory")


def returning(guest, start):
    """A crowded grid, a name written right to left, and all that a player meets on coming back."""
    rules = ("--size", 26, "--ships", "12,9,8,7,6,5,4,4,3,2,1,1", "--turns", "salvo")
    hosting = ("host", "host", *HOSTING, "--name", "عبد الرحمن بن خلدون", "--first", "guest")
    host = start(*hosting, *rules)
    link = link_of(host)
    guest.page.route("**/core/view.js", lambda route: route.abort())
    guest.page.goto(link)
    guest.see("did not arrive")
    yield "cut-short", guest
    guest.page.unroute("**/core/view.js")
    guest.join(link)
    guest.see("offers a game")
    yield "offer", guest
    guest.press("Accept")
    guest.see("Place your fleet")
    yield "placing", guest
    guest.press("Ready")
    guest.see("is placing ships")
    yield "ready", guest
    host.type("random", "ready")
    guest.await_turn()
    guest.press("Zoom in on your shots")
    guest.fire(*(f"{column}{row}" for column in "ABCD" for row in (1, 3, 5)))
    yield "zoomed", guest
    other = Guest(guest.page.context)
    other.page.goto(link)
    guest.see("Open in another tab")
    other.page.close()
    yield "elsewhere", guest
    guest.press("Play here")
    guest.see("'s turn")
    host.type("resign")
    guest.see("Victory")
    host.kill()
    start(*hosting, "--code", "otter-8")
    guest.see("private game")
    yield "moved-on", guest
    guest.press("Your games")
    guest.see("Victory against")
    yield "games", guest
    guest.lift()
    guest.page.get_by_role("button", name="Victory against").click()
    yield "game", guest
    guest.press("Close", "Menu", "Leave")
    guest.see("Victory against")
    yield "recent", guest
    guest.page.get_by_label("Your name").fill("Leo")
    guest.see("A new name takes over")
    yield "borrowed", guest


def coached(guest, start):
    """Hints and a review, then the same host met again, and then another under its name."""
    hosting = ("host", *HOSTING, "--name", "Ada", "--first", "guest", "--hints")
    host = start("host", *hosting)
    guest.page.goto(link := link_of(host))
    guest.page.get_by_text("Play only with a host you trust").click()
    yield "trust", guest
    guest.join(link)
    guest.press("Accept")
    guest.plant_draft(*GUEST_FLEET)
    guest.press("Ready")
    host.type(*(f"place {ship}" for ship in HOST_FLEET), "ready")
    host.type(*["E4", "E5", "F5", "C7", "G3", "H8", "B6", "B7", "B5", "D2", "C2", "E2"])
    for square in ["C5", "D6", "J10", "J9", "I10", "A9", "B9", "H2", "H3", "B1", "F8"]:
        guest.fire(square)
    guest.await_turn()
    guest.press("Hint")
    guest.see("to hit")
    yield "hint", guest
    guest.press("Fire")
    host.expect("shot", number=24)
    host.type("resign")
    guest.press("Review")
    guest.see("from this game")
    yield "lessons", guest
    guest.press("Luck")
    yield "luck", guest
    guest.press("Lessons")
    guest.lift()
    guest.button("Show me").first.click()
    yield "shots", guest
    guest.press("Their shots", "Next shot", "Next shot", "Next shot")
    yield "their-shots", guest
    guest.press("Close", "Menu", "Leave")
    host.kill()
    guest.page.get_by_role("button", name="Victory against").click()
    yield "game", guest
    host = start("host", *hosting)
    link_of(host)
    guest.join(link)
    guest.see("All time: you 1, Ada 0")
    yield "rival", guest
    guest.press("Accept", "Ready")
    host.type("random", "ready")
    guest.fire("E5")
    guest.press("Menu", "Resign", "Resign")
    guest.see("All time: you 1, Ada 1")
    yield "all-time", guest
    host.kill()
    guest.see("Lost touch")
    guest.press("Your games")
    guest.lift()
    guest.page.get_by_role("button", name="Defeat against Ada").click()
    guest.press("Review")
    guest.see("be reached")
    yield "no-review", guest
    guest.press("Close", "Menu", "Leave")
    link_of(start("namesake", *hosting, "--browser-port", urlsplit(link).port))
    guest.join(link)
    guest.see("they have a new key")
    yield "new-key", guest


def party(guest, start):
    """A player's phone and the big screen, among bots whose names differ only at the end."""
    options = ("--size", 6, "--ships", "3,2", "--rounds", 5, "--code", "otter-7", "--players", 4)
    organiser = start("organiser", "party", *HOSTING, *options)
    listening = organiser.expect("listening")
    address, link = f"127.0.0.1:{listening['port']}", listening["link"]
    screen = Guest(guest.page.context)
    screen.page.goto(link.replace("#", "#watch&"))

    def enter(name):
        start(name, "join", address, "--bot", "easy", "--name", name, "--code", "otter-7")

    enter(LONG_NAMES[0])
    enter(LONG_NAMES[1])
    guest.join(link)
    screen.page.get_by_text("3 players here").wait_for()
    guest.see("Waiting for the party to start")
    yield "gathering", guest
    yield "screen-gathering", screen
    enter(LONG_NAMES[2])
    guest.see("Place your fleet")
    yield "placing", guest
    guest.press("Ready")
    guest.await_turn()
    yield "battle", guest
    yield "screen-playing", screen
    guest.fire("A1")
    guest.press("Menu", "Resign", "Resign")
    guest.see("Defeat")
    yield "defeat", guest
    guest.press("Review")
    guest.see("A fleet like yours")
    guest.press("Close")
    guest.press("Sit out")
    guest.see("You are sitting out")
    yield "resting", guest
    organiser.type("end")
    guest.see("the party")
    screen.page.locator(".podium").wait_for()
    yield "podium", guest
    yield "screen-podium", screen


def room(guest, start):
    """Two phones and the big screen in an open room: friendly matches, and then two tournaments."""
    organiser = start("organiser", "party", *HOSTING, "--stay", "--size", 6, "--ships", "3,2")
    link, name = link_of(organiser), LONG_NAMES[0]
    screen, other = Guest(guest.page.context), Guest.arrive(guest.page.context.browser)
    with closing(other.page.context):
        screen.page.goto(f"{link}#watch")
        guest.join(link)
        other.join(link, name)
        guest.see(name)
        yield "lobby", guest
        guest.press(name)
        guest.press("Quick 7 by 7, 3 ships", "Best of 3")
        yield "form", guest
        guest.page.get_by_text("More", exact=True).click()
        guest.page.get_by_label("Hints").check()
        yield "form-more", guest
        guest.press("Challenge")
        other.see("Bob challenges you to a best of 3")
        yield "challenging", guest
        yield "challenged", other
        other.press("Accept", "Ready")
        guest.press("Ready")
        screen.page.get_by_text("to call").wait_for()
        yield "screen-friendly", screen
        first = (guest, other) if "Your turn" in guest.page.title() else (other, guest)
        for player in first:
            player.await_turn()
            player.press("Hint")
            player.see("to hit")
            player.press("Fire")
        other.page.goto("about:blank")
        guest.see("is away")
        yield "away", guest
        other.page.goto(link)
        other.press("Menu", "Resign", "Resign")
        guest.see("Victory")
        yield "friendly-over", guest
        for player in other, guest:
            player.press("Review", "Luck")
            player.see("the computer chose every call")
        yield "review", guest
        for player in other, guest:
            player.press("Close")
        organiser.type("start")
        other.press("Back to the lobby")
        guest.see("Party game 1")
        guest.press("Menu")
        yield "menu", guest
        guest.press("Resign", "Resign", "Standings")
        guest.see("wins the party")
        screen.page.locator(".podium").wait_for()
        yield "podium", guest
        yield "screen-league", screen
        organiser.type("again")
        other.see("Place your fleet")
        organiser.type(f"remove {name}")
        guest.see("You win by forfeit")
        other.see("You are out of the party")
        yield "walkover", guest
        yield "removed", other


TOURS = {
    tour.__name__: tour for tour in (match, classic, evenings, returning, coached, party, room)
}


def sheet(browser, pictures):
    """The pictures side by side."""
    images = (
        f'<img src="data:image/png;base64,{base64.b64encode(each).decode()}">' for each in pictures
    )
    style = "display: flex; flex-wrap: wrap; gap: 12px; align-items: start; background: gray"
    with closing(browser.new_page(viewport={"width": 2140, "height": 400})) as page:
        page.set_content(f'<body style="{style}">{"".join(images)}')
        return page.screenshot(full_page=True)


def survey(browser, tour, windows, percents, gallery, axe=False):
    """Yields a line for each misfit. Pictures are light and dark by turns."""
    guest = Guest.arrive(browser)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Launcher(Path(folder))) as start,
        closing(guest.page.context),
    ):
        for screen, tab in tour(guest, start):
            for percent in percents:
                name, pictures = f"{tour.__name__}-{screen}-{percent}", []
                for index, (width, height) in enumerate(windows):
                    tab.resize(width, height, percent)
                    yield from (f"{name} at {width}x{height}: {each}" for each in tab.misfits())
                    if gallery:
                        tab.page.emulate_media(color_scheme=("dark", "light")[index % 2])
                        pictures.append(tab.page.screenshot())
                if gallery:
                    (gallery / f"{name}.png").write_bytes(sheet(browser, pictures))
            tab.resize(*UPRIGHT[-1])
            if axe:
                yield from (f"{tour.__name__}-{screen}: {each}" for each in tab.violations())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tours", nargs="*", metavar="TOUR", help=", ".join(TOURS))
    parser.add_argument("--gallery", type=Path)
    parser.add_argument("--text", type=int, nargs="+", default=TEXT_PERCENTS, metavar="PERCENT")
    parser.add_argument("--windows", type=int, default=len(WINDOWS), help="only the first so many")
    parser.add_argument("--axe", action="store_true", help="also run axe-core on each screen")
    options, count = parser.parse_args(), 0
    if options.gallery:
        options.gallery.mkdir(exist_ok=True)
    with chromium() as browser:
        for name in options.tours or TOURS:
            windows = WINDOWS[: options.windows]
            for line in survey(
                browser, TOURS[name], windows, options.text, options.gallery, options.axe
            ):
                print(line, flush=True)
                count += 1
    print(f"{count} misfits")
    sys.exit(count > 0)


if __name__ == "__main__":
    main()
