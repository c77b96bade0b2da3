"""What 10,000 stored games cost: `python -m tests.benchmarks.full_folder`. It needs Linux and git.

Each figure is the installed program's processor time with that many, over the same with none.
The two are measured turn about, so a busy machine slows both.
"""

import os
import resource
import shutil
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from unittest import mock

from battleship.protocol.crypto import Identity
from battleship.protocol.log import Pairing
from battleship.protocol.messages import Resign
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC
from battleship.store.home import Home
from battleship.store.rebuild import find_unfinished
from tests.benchmarks.protocol import processor_time, report
from tests.program import LOOPBACK, Launcher, run
from tests.releases import install
from tests.store.folders import keep
from tests.table import CLASSIC_FLEET, HOST, Table

STORED, ROUNDS, TARGET = 10_000, 11, 1.2


def fill(home, opponents):
    """Each game is its own match, resigned at once. It goes on disk as play would put it there."""
    rng, tables = Random(1), []
    for _ in range(200):
        tables.append(table := Table().begin(CLASSIC, CLASSIC_FLEET, random_fleet(CLASSIC, rng)))
        table.say(HOST, Resign(1))
        table.flow()
    ours, *theirs = (Identity(one.identity()).key for one in (home, *opponents))
    find_unfinished(home)
    with mock.patch.object(os, "fsync"):
        for number in range(STORED):
            pairing = Pairing(ours, theirs[number % len(theirs)], number.to_bytes(32), bytes(32))
            keep(
                home,
                tables[number % len(tables)],
                int(time.time()) - STORED + number,
                pairing=pairing,
            )


def emptied(start):
    """A folder with a key and an index, and no game."""
    shutil.rmtree(start.folder / "empty", ignore_errors=True)
    home = Home(start.folder / "empty")
    for one in (home, home.of_computer("hard")):
        one.identity()
        find_unfinished(one)
    return "empty"


def cost_of_ending(program):
    """All the processor time that it used."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    program.finish()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def used_so_far(program):
    """To the nanosecond, with its threads."""
    return time.clock_gettime(~program.process.pid << 3 | 2)


def solo_start(start, folder):
    solo = start(folder, "solo", "--level", "hard", "--new")
    solo.expect("rules")
    return cost_of_ending(solo)


def connecting(start, hosts, joins):
    host = start(hosts, "host", *LOOPBACK, "--new")
    guest = start(joins, "join", host.address(), "--yes", "--new")
    guest.expect("rules")
    host.expect("rules")
    return cost_of_ending(host), cost_of_ending(guest)


def solo_game(start, folder):
    """Against `hard`, which has 10,000 games of its own, and remembers 200 fleets."""
    return processor_time(
        start.folder / folder, "solo", "--level", "hard", "--bot", "normal", "--new"
    )


def party_game(start, folder):
    """From the end of a player's first game at a party to the end of their fifth."""
    bots = ("--bots", ",".join(["easy"] * 5), "--players", 6)
    party = start("organiser", "party", *LOOPBACK, "--new", "--rules", "quick", *bots)
    player, used = start(folder, "join", party.address(), "--bot", "easy"), []
    for _ in range(5):
        player.expect("game_over")
        used.append(used_so_far(player))
    player.finish(), party.kill()
    return (used[-1] - used[0]) / 4


MEASURES = {
    "Starting `solo`": solo_start,
    "Starting `host`": lambda start, folder: connecting(start, folder, "friend")[0],
    "Starting `join`": lambda start, folder: connecting(start, "friend", folder)[1],
    "A whole solo game": solo_game,
    "A party's game": party_game,
}


def upgrading(start, home):
    old = {"command": install("84c2c17", start.folder / "release")}
    home.index.unlink()
    print(f"Starting `host` with no index: {connecting(start, 'full', 'friend')[0]:.2f} s")
    home.index.unlink()
    with mock.patch("tests.program.PATIENCE", 900):
        run(home.folder, "history", **old)
    print(f"Starting `host` first after 84c2c17: {connecting(start, 'full', 'friend')[0]:.2f} s")
    run(home.folder, "history"), run(home.folder, "history", **old)
    rounds = [
        [processor_time(home.folder, "history", **how) for how in ({}, old)] for _ in range(5)
    ]
    report("`history` / that of 84c2c17", *map(median, zip(*rounds, strict=True)), 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, closing(Launcher(Path(name))) as start:
        full = Home(start.folder / "full")
        fill(full, [full.of_computer("hard"), Home(start.folder / "friend")])
        fill(full.of_computer("hard"), [full])
        for what, measure in MEASURES.items():
            rounds = [
                (measure(start, "full"), measure(start, emptied(start))) for _ in range(ROUNDS)
            ]
            report(what, *map(median, zip(*rounds, strict=True)), TARGET)
        upgrading(start, full)
