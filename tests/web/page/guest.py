"""A guest at the page in a real Chromium, who finds things as a screen reader would name them."""

import os
import re
import shutil
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pytest

from tests.program import LOOPBACK, PATIENCE
from tests.web.page import storage

AXE = Path(__file__).parents[3] / "protocol/js-client/node_modules/axe-core/axe.min.js"
MISFITS = Path(__file__).with_name("misfits.js")
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SMALLEST = {"viewport": {"width": 320, "height": 568}}
HOSTING = (*LOOPBACK, "--browser")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Pages of the browser's own, which would cost each profile more than the game does.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def lacking(what):
    """Skips the test, unless this machine has promised to run it, as CI does."""
    (pytest.fail if os.environ.get("BATTLESHIP_NEED_BROWSER") else pytest.skip)(f"it needs {what}")


@contextmanager
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        lacking("Chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def link_of(host):
    return host.expect("listening")["link"]


def left_ahead_in_a_series(start, arrive):
    """A phone that has won the first game of three, and whose host has then been killed."""
    host, phone = start.small_host(*HOSTING, "--best-of", 3), arrive()
    phone.begin(link_of(host))
    host.type("resign")
    phone.see("Victory")
    host.kill()
    return phone


class Guest:
    """One tab. A guest made by `arrive` has a browser profile of their own."""

    def __init__(self, context):
        from playwright.sync_api import expect

        self.expect = expect
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE * 1000)
        self.faults = []
        self.page.on("pageerror", self.faults.append)
        self.page.on("console", self._note_violation)

    @classmethod
    def arrive(cls, browser, **device):
        device = PHONE | {"reduced_motion": "reduce"} | device
        return cls(browser.new_context(ignore_https_errors=True, **device))

    def another_tab(self, link):
        tab = Guest(self.page.context)
        tab.faults = self.faults
        tab.page.goto(link)
        return tab

    def _note_violation(self, message):
        if re.search("Content Security Policy|Trusted", message.text):
            self.faults.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.lift()
            self.button(name).click()

    def lift(self):
        """Takes the pointer away, so that the next press is not the second of a double click."""
        self.page.mouse.move(0, 0)

    def grid(self, label):
        return self.page.get_by_role("grid", name=label)

    def square(self, square, grid="Your shots"):
        return self.grid(grid).locator(f"button[aria-label^='{square}, ']")

    def see(self, text):
        """Waits until these words are on show, and not merely announced."""
        places = "#bar, #trouble, #party-news, #stage, #banner, dialog"
        shown = self.page.locator(places).get_by_text(text)
        self.expect(shown.filter(visible=True).first).to_be_visible()

    def hear(self, text):
        self.expect(self.page.locator("#announcer")).to_contain_text(text)

    def see_square(self, name, grid="Your shots"):
        self.expect(self.square(name.split(",")[0], grid)).to_have_accessible_name(name)

    def join(self, link, name="Bob"):
        self.page.goto(link)
        self.page.get_by_label("Your name").fill(name)
        self.press("Join")

    def begin(self, link, name="Bob"):
        """Up to the first turn, with a random fleet."""
        self.join(link, name)
        self.press("Accept", "Ready")

    def plant_draft(self, *ships):
        """While placing, swaps the random fleet for this one, as if a reload had left it."""
        self.see("Place your fleet")
        link = self.page.url
        storage.plant_arrangement(self.page, link, ships)
        self.page.goto(link)
        self.expect(self.page).to_have_title("Place your fleet – Battleship")

    def reload(self):
        self.page.reload()
        self.expect(self.page).to_have_title(re.compile("^(?!Not connected).* – "))

    def fleet(self):
        """Our own ships' squares, by name. The water's are under "untried"."""
        self.expect(self.grid("Your fleet")).to_be_visible()
        buttons = self.grid("Your fleet").locator("button")
        fleet = {}
        for label in buttons.evaluate_all("all => all.map(button => button.ariaLabel)"):
            square, *_, name = label.split(", ")
            fleet.setdefault(name, []).append(square)
        return fleet

    def await_turn(self):
        self.expect(self.page).to_have_title("Your turn – Battleship")

    def aim(self, *squares):
        self.await_turn()
        self.lift()
        for square in squares:
            self.square(square).click()

    def fire(self, *squares):
        self.aim(*squares)
        self.press("Fire")
        self.expect(self.square(squares[-1])).to_have_accessible_name(re.compile("miss|hit|sunk"))

    def middle(self, square, grid):
        box = self.square(square, grid).bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def drag(self, start, end):
        """With a finger, so that a browser which would rather scroll gets its chance."""
        first, last = (self.middle(square, "Your fleet") for square in (start, end))
        halfway = {axis: (first[axis] + last[axis]) / 2 for axis in "xy"}
        for kind, points in ("Start", [first]), ("Move", [halfway]), ("Move", [last]), ("End", []):
            self.devtools.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )

    def save_record(self, folder):
        with self.page.expect_download() as download:
            self.press("Save record")
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def resize(self, width, height, text_percent=100):
        """Text grows by the browser's own setting, which container queries see only on a resize."""
        sizes = {"standard": text_percent * 16 // 100}
        self.devtools.send("Page.setFontSizes", {"fontSizes": sizes})
        self.page.set_viewport_size({"width": width, "height": height})

    @cached_property
    def devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def misfits(self):
        """What cannot be read or reached on this screen, once it has been laid out."""
        painted = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
        return self.page.evaluate(f"{MISFITS.read_text('utf-8')} {painted}.then(misfits)")

    def violations(self):
        """What axe-core finds on this screen, light and dark."""
        if not AXE.exists():
            lacking("`npm install` in protocol/js-client, for axe-core")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = []
        # The scheme changes nothing but colours. Preloading would fetch against the page's policy.
        for scheme, rules in ("light", {}), ("dark", {"runOnly": ["color-contrast"]}):
            self.page.emulate_media(color_scheme=scheme)
            options = {"resultTypes": ["violations"], "preload": False} | rules
            found += self.page.evaluate(
                """async options => (await axe.run(options)).violations.flatMap(
                    rule => rule.nodes.map(node => `${rule.id}: ${node.html}`))""",
                options,
            )
        return found
