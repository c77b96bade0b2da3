"""How fast a contest is: `python -m tests.benchmarks.bots_contest`. It needs Linux and two cores.

Each contest and the party is the installed program, timed from its start to its end. Processor time
counts all of its processes. One job and two are timed turn about, and the medians count.
"""

import json
import os
import resource
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median_low
from types import SimpleNamespace
from typing import NamedTuple

from battleship import Rules, random_fleet
from battleship.rules.shots import ShotGrid
from battleship.rules.square import all_squares
from battleship.rules.turns import Target
from tests.benchmarks.party import peak_mebibytes
from tests.bot_files import save
from tests.program import COMMAND, LOOPBACK, environment
from tests.test_docs import blocks, page

STEPS = blocks(page("bot"), "python")[:3]
ROUNDS, PARTY_ROUNDS, TURNS = 20_000, 20, 5


class Run(NamedTuple):
    games: int
    seconds: float
    processor_seconds: float
    mebibytes: float
    """The peaks of the program and of its largest child, added."""

    def __str__(self):
        return (
            f"{self.games:,} games in {self.seconds:.1f} s,"
            f" {self.games / self.seconds:,.1f} a second;"
            f" {self.processor_seconds:.1f} s of processor time; {self.mebibytes:.0f} MiB"
        )


def bare_loop(games):
    """Games a second of the two-line bot, with a list for a view and no checks."""
    names, rules, rng = {}, Rules(), Random(1)
    exec(STEPS[0], names)
    shoot, squares, began = names["shoot"], all_squares(rules.size), time.process_time()
    for _ in range(games):
        sides = [
            (SimpleNamespace(untried=squares.copy(), random=rng), ShotGrid(rules), Target(fleet))
            for fleet in (random_fleet(rules, rng), random_fleet(rules, rng))
        ]
        while True:
            view, grid, target = sides[0]
            view.untried.remove(square := shoot(view))
            grid.mark(square, target.reply(square, grid.replies))
            if not grid.afloat:
                break
            sides.reverse()
    return games / (time.process_time() - began)


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def peak(pid):
    try:
        threads = Path(f"/proc/{pid}/task").glob("*/children")
        children = [child for path in threads for child in path.read_text().split()]
        return peak_mebibytes(pid) + max(map(peak_mebibytes, children), default=0)
    except (OSError, TypeError):  # one has just ended
        return 0


def timed(folder, *args):
    before, began, most = processor_seconds(), time.perf_counter(), 0
    with (folder / "output").open("w+") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output}
        command = [COMMAND, *map(str, args), "--json"]
        program = subprocess.Popen(command, env=environment(folder / "home"), **streams)
        while program.returncode is None:
            most = max(most, peak(program.pid))
            with suppress(subprocess.TimeoutExpired):
                program.wait(0.25)
        seconds = time.perf_counter() - began
        output.seek(0)
        *_, last = (event for event in map(json.loads, output) if event["event"] == "standings")
    assert last["final"]
    return Run(last["played"], seconds, processor_seconds() - before, most)


def check(what, figure, met):
    print(f"{what}: {figure} ({'met' if met else 'MISSED'})")
    return met


def main(folder):
    bot = save(folder, "mybot.py", STEPS[0])
    for number in range(20):
        save(folder, f"class/pupil{number}.py", STEPS[number % 3])
    pair = ("contest", bot, bot, "--seed", 1, "--rounds")
    party = ("party", *LOOPBACK, "--bots", "easy,easy", "--players", 2, "--rounds", PARTY_ROUNDS)
    print(f"Load average before: {os.getloadavg()[0]:.1f}")
    print(f"A bare loop: {(bare := bare_loop(3_000)):,.0f} games a second")
    print("One job, a tenth of the rounds:", few := timed(folder, *pair, ROUNDS // 10, "--jobs", 1))
    turns = [[timed(folder, *pair, ROUNDS, "--jobs", n) for n in (1, 2)] for _ in range(TURNS)]
    one, two = map(median_low, zip(*turns, strict=True))
    print(f"One job: {one}\nTwo jobs: {two}")
    print("Each turn's gain:", *(f"{a.seconds / b.seconds:.2f}" for a, b in turns))
    print("A party of two easy bots:", slow := timed(folder, *party))
    print("Twenty bots:", twenty := timed(folder, "contest", folder / "class", "--seed", 1))

    behind, gain = bare * one.processor_seconds / one.games, one.seconds / two.seconds
    ahead = two.games / two.seconds / (slow.games / slow.seconds)
    growth = one.mebibytes - few.mebibytes
    return all(
        [
            check("The bare loop / a core of the contest, at most 3", f"{behind:.2f}", behind <= 3),
            check("Two jobs / one, at least 1.7", f"{gain:.2f}", gain >= 1.7),
            check("Two jobs / the party, at least 300", f"{ahead:.0f}", ahead >= 300),
            check("Twenty bots, under 60 s", f"{twenty.seconds:.1f} s", twenty.seconds < 60),
            check("Ten times the rounds, under 2 MiB more", f"{growth:.1f} MiB", growth < 2),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        raise SystemExit(not main(Path(name)))
