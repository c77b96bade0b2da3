"""Every JSON event has exactly the fields that docs/commands.md promises."""

import json
import re
from collections import defaultdict

from battleship.player import events as ev
from battleship.rules.ruleset import CLASSIC
from battleship.ui.lines.jsonlines import describe
from tests.program import LOOPBACK, events, run
from tests.test_docs import page, rows

SCRIPT = ["help", "place A1-C1", "place A3-A4", "ready", "say hi", "hint", "Z9", "A1", "B1"]
SCRIPT += ["C1 A3", "board", "A4 B5", "rematch"]


def paths(value, prefix=""):
    """Each field, as the docs write it."""
    for name, item in value.items():
        if name in ("score", "you", "host", "guest", "opponent") and isinstance(item, dict):
            yield from paths(item, f"{name}.")
        elif name in ("games", "players") and item and isinstance(item[0], dict):
            yield from paths(item[0], f"{name}[].")
        elif name != "event":
            yield prefix + name


def challenge(start):
    address = start("organiser", "party", *LOOPBACK, "--stay").address()
    ada, bob = (start(name, "join", address, "--stay", "--name", name) for name in ("Ada", "Bob"))
    while len(ada.expect("standings")["players"]) < 2:
        pass
    ada.type("challenge Bob")
    return bob.expect("challenge", opponent="Ada", by="opponent")


def every_event(start):
    host = start.small_host(*LOOPBACK, "--turns", "salvo", "--hints", "--code", "otter")
    address = host.address()
    guest = start("guest", "join", address, "--code", "otter", "--yes")
    host.type("E5 E4", "E3 E2", "E1", "decline")
    guest.type(*SCRIPT)
    guest.expect("declined")
    guest.finish(), host.finish()
    home = start.folder / "guest"
    altered = start.folder / "altered.record"
    altered.write_bytes(next(home.glob("records/*")).read_bytes()[:-1])
    commands = [(), ("history",), ("verify", 1), ("verify", altered), ("review",)]
    commands += [("replay", "--svg", start.folder / "game.svg")]
    commands += [("host", *LOOPBACK, "--browser", "--wait", 0.01)]
    commands += [
        ("solo", "--bot", "easy", "--size", 5, "--ships", 3, "--name-hits", "--best-of", 3)
    ]
    commands += [("party", *LOOPBACK, "--bots", "easy,easy", "--players", 2, "--rules", "quick")]
    commands += [("history",)]
    (broken := start.folder / "broken.py").touch()
    commands += [("contest", broken, "easy", "--rounds", 1)]
    printed = [event for args in commands for event in events(run(home, *args, "--json"))]
    printed = [event for event in printed if event.get("players") != []]
    # Discovery needs a network of its own, so this one is not made by the program.
    name, fields = describe(ev.GamesFound((ev.NearbyGame("Ada", "", "", False),)), CLASSIC)
    return [
        *host.seen,
        *guest.seen,
        *printed,
        challenge(start),
        json.loads(json.dumps({"event": name} | fields)),
    ]


def test_each_event_has_the_fields_in_the_manual_and_no_others(start):
    forms = defaultdict(list)
    for event in every_event(start):
        forms[event["event"]].append(set(paths(event)))
    found = {
        name: {(field, all(field in form for form in seen)) for field in set().union(*seen)}
        for name, seen in forms.items()
    }
    promised = {
        name.strip("`"): {(field, not mark) for field, mark in re.findall(r"`(.*?)`(\??)", fields)}
        for name, fields, _ in rows(page("commands"), "Event")
    }
    assert found == promised
