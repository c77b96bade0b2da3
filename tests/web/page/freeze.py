"""Freezes what the installed release stores: `python -m tests.web.page.freeze FOLDER`.

Each scene gets a folder, with the storage of each phone and the state folder of its host. What a
release has frozen is never written again.
"""

import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.program import Launcher
from tests.web.page import storage
from tests.web.page.guest import HOSTING, Guest, chromium, link_of

FLEET = ("B2-B4", "D1-D2")
PARTY = ("--size", 5, "--ships", "3,2", "--players", 2, "--rounds", 2, "--code", "otter-7")


def keep(folder, host, **phones):
    # The certificate is left out, since it expires, and a host makes another.
    shutil.copytree(host.home, folder / "host", ignore=shutil.ignore_patterns("web.json"))
    for name, phone in phones.items():
        (folder / f"{name}.json").write_text(storage.dump(phone.page), "utf-8")


def freeze_match(folder, start, phone):
    """The second game of a series: with a fleet arranged, and then with two calls each."""
    host = start.small_host(*HOSTING, "--best-of", 3)
    phone.begin(link_of(host), "Zoë")
    host.expect("turn")
    host.type("resign")
    phone.press("Next game")
    host.expect("offer", by="opponent", game=2)
    host.type("accept")
    host.type("place A1-C1", "place A3-A4", "ready")
    phone.plant_draft(*FLEET)
    phone.see("is ready")
    keep(folder / "placing", host, phone=phone)
    phone.press("Ready")
    host.type("E5", "B2", "say Good luck")
    phone.fire("A1")
    phone.fire("B1")
    phone.see_square("B2, hit, cruiser", "Your fleet")
    phone.await_turn()
    keep(folder / "match", host, phone=phone)


def freeze_party(folder, start, ada, bob):
    """The second game of two, with one call each. Ada won the first."""
    party = start("organiser", "party", *HOSTING, *PARTY)
    link = link_of(party)
    ada.join(link, "Ada")
    bob.join(link, "Bob")
    bob.see("Place your fleet")
    bob.press("Menu", "Resign", "Resign")
    party.expect("result")
    for phone in ada, bob:
        phone.press("Next game")
    for phone in ada, bob:
        phone.plant_draft(*FLEET)
        phone.press("Ready")
    ada.see("turn")
    for phone in (ada, bob) if ada.page.title().startswith("Your") else (bob, ada):
        phone.fire("B2")
    keep(folder / "party", party, ada=ada, bob=bob)


if __name__ == "__main__":
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as homes,
        closing(Launcher(Path(homes))) as start,
    ):
        freeze_match(Path(sys.argv[1]), start, Guest.arrive(browser))
        freeze_party(Path(sys.argv[1]), start, Guest.arrive(browser), Guest.arrive(browser))
