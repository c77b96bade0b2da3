"""The screen against its targets, on a real pseudo-terminal: `python -m tests.benchmarks.screen`.

Linux only, since processor time and peak memory are read from /proc.
"""

import os
import re
import select
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from statistics import median

from battleship.rules.square import all_squares
from battleship.ui.terminal.painter import END_FRAME
from tests.ui.emulator import DOWN, HOST, LEFT, PATIENCE, PROGRAM, RIGHT, UP, environment
from tests.ui.fake_match import THEIRS
from tests.ui.real_match import HARMLESS, WINNING, at_first_turn, exchange

LAUNCHES, ROUNDS, IDLE_SECONDS, CHAT_LINES = 15, 5, 20, 2000
FLOOR = [sys.executable, "-c", "import trio, msgpack, rich.console; print('loaded', flush=True)"]
WINDOWS = {(80, 24): 600, (200, 55): 2000}
"""With the most bytes that an arrow key may cost in each. Both are in true colour, the dearest."""
EFFECT_SECONDS = {"miss": 0.4, "hit": 0.4, "sinking": 1.1, "ending": 2.2}
BOB_CALLS = [*HARMLESS[:16], "A1", "B1", "A2", None]
SLOW_LINK = 8000
"""Bytes a second: 64 kbit/s."""
KEY_GAP = 0.03
"""Seconds between keys: about a keyboard's rate of repeat."""


def read_until(terminal, sign):
    data = b""
    while sign not in data:
        assert select.select([terminal], [], [], PATIENCE)[0], f"No {sign} in {data}"
        data += os.read(terminal, 65536)
    return data


def time_to(sign, command, home):
    master, slave = os.openpty()
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=slave, stdout=slave, env=environment(home)) as process:
        read_until(master, sign)
        taken = time.perf_counter() - start
        process.kill()
    os.close(master)
    os.close(slave)
    return taken


def launch(folder):
    """The three are taken in turn, so that a busy machine slows them alike."""
    host, sign = [PROGRAM, *HOST], b"battleship join"
    known = folder / "known"
    subprocess.run([*host, "--wait", "1"], env=environment(known), capture_output=True, input=b"")
    rounds = [
        (
            time_to(b"loaded", FLOOR, known),
            time_to(sign, host, folder / f"new-{number}"),
            time_to(sign, host, known),
        )
        for number in range(LAUNCHES)
    ]
    floor, *others = map(median, zip(*rounds, strict=True))
    for what, taken in zip(("no identity yet", "identity made"), others, strict=True):
        figure = f"{taken * 1000:.0f} ms, {taken / floor:.2f} x the floor of {floor * 1000:.0f} ms"
        report(f"launch, {what}", figure, "1 x", taken <= floor)


def lap(ada, size):
    """Seconds, bytes and processor time for each arrow key, once round the edge of the grid."""
    samples = []
    for key in [key for key in (RIGHT, DOWN, LEFT, UP) for _ in range(size - 1)]:
        ada.pump(KEY_GAP)
        before = busy(ada)
        start = time.perf_counter()
        os.write(ada.master, key.encode())
        data = read_until(ada.master, END_FRAME.encode())
        taken = time.perf_counter() - start
        ada.take(data)
        samples.append((taken, len(data), busy(ada) - before))
    return samples


def midgame(stack, folder, size, window, chat=0):
    """A game with a third of each grid called, and the cursor on A1."""
    folder.mkdir()
    ada, bob = stack.enter_context(
        at_first_turn(folder, "--size", size, size=window, COLORTERM="truecolor")
    )
    calls = [str(square) for square in all_squares(size)[::3]]
    for square in [*calls, *(square for square in WINNING[-2:] if square not in calls)]:
        exchange(ada, bob, square, square)
    for number in range(chat):
        bob.send(f"say line {number} of a long conversation about nothing much")
        bob.hear("chat")
        ada.pump()
    if chat:
        ada.see(f"line {chat - 1} ")
    ada.type(f"b1{LEFT}")
    ada.see("› A1")
    return ada


def keys(folder, window):
    cases = [
        ("10 by 10", 10, 0),
        ("26 by 26", 26, 0),
        (f"{CHAT_LINES:,} chat lines", 10, CHAT_LINES),
    ]
    with ExitStack() as stack:
        games = [midgame(stack, folder / name, size, window, chat) for name, size, chat in cases]
        samples = [[] for _ in cases]
        for _ in range(ROUNDS):
            for ada, (_, size, _), found in zip(games, cases, samples, strict=True):
                found += lap(ada, size)
        base = median(seconds for seconds, *_ in samples[0])
        for (name, _, _), found in zip(cases, samples, strict=True):
            seconds, sent, work = map(median, zip(*found, strict=True))
            what, figure = (
                f"key, {name}, {window[0]}x{window[1]}",
                f"{seconds * 1000:.2f} ms ({work * 1000:.2f} of processor), {sent:.0f} bytes",
            )
            if found is samples[0]:
                most = WINDOWS[window]
                worst = max(size for _, size, _ in found)
                met = seconds <= 0.005 and worst <= most
                report(what, f"{figure}, at most {worst}", f"5 ms, {most} bytes", met)
            else:
                report(what, f"{figure}, {seconds / base:.2f} x", "2 x", seconds <= 2 * base)
        idle(games[0])
        for (name, _, _), ada in zip(cases, games, strict=True):
            memory(ada, name)


def memory(ada, name):
    status = Path(f"/proc/{ada.process.pid}/status").read_text()
    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
    report(f"peak memory, {name}", f"{peak:.1f} MiB", "60 MiB", peak <= 60)


def busy(ada):
    """The processor time that the program has used, in seconds."""
    threads = Path(f"/proc/{ada.process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def idle(ada):
    ada.pump(1)
    written, before = len(ada.output), busy(ada)
    time.sleep(IDLE_SECONDS)
    share = (busy(ada) - before) / IDLE_SECONDS
    ada.pump()
    written = len(ada.output) - written
    figure = f"{written} bytes, {share:.2%} of a core"
    report(f"idle for {IDLE_SECONDS} s", figure, "0 bytes, 0.3%", not written and share < 0.003)


def effects(folder, window):
    """A whole game. Each of Ada's calls is watched to its end; a key cuts each of Bob's short."""
    sinkings = {str(ship.last) for ship in THEIRS}
    shares, gaps, presses = defaultdict(list), [], []
    with at_first_turn(folder, size=window, COLORTERM="truecolor") as (ada, bob):
        for ours, theirs in zip(["J1", "J3", "J5", *WINNING], BOB_CALLS, strict=True):
            kind = "sinking" if ours in sinkings else "hit" if ours in WINNING else "miss"
            kind = kind if theirs else "ending"
            os.write(ada.master, ours.encode())
            ada.record(0.35)
            before = busy(ada)
            os.write(ada.master, b"\r")
            moments = [moment for moment, _ in ada.record(EFFECT_SECONDS[kind] + 0.3)]
            shares[kind].append((busy(ada) - before) / EFFECT_SECONDS[kind])
            if kind in ("miss", "hit"):
                gaps += [later - earlier for earlier, later in pairwise(moments[2:])]
            if theirs:
                bob.send(theirs)
                ada.record(0.15)
                before, start = busy(ada), time.monotonic()
                os.write(ada.master, UP.encode())
                # A frame of the effect may have been on its way. The key's is the last.
                *_, (painted, _) = ada.record(0.3)
                presses.append((painted - start, busy(ada) - before))
        rate, (press, work) = 1 / median(gaps), map(median, zip(*presses, strict=True))
        report("effects, frames a second", f"{rate:.1f}", "30", round(rate) >= 30)
        for kind, found in shares.items():
            figure = f"{median(found):.0%} of a core, at most {max(found):.0%}"
            report(f"effect, {kind}", figure, "25%", median(found) <= 0.25)
        figure = f"{press * 1000:.2f} ms; {work * 1000:.2f} ms of processor"
        report("key, during an effect", figure, "5 ms", press <= 0.005)
        memory(ada, "a game with effects")


def slow_link(folder, window):
    """A sinking, read no faster than a slow link would take it."""
    with at_first_turn(folder, size=window, COLORTERM="truecolor") as (ada, bob):
        for ours, theirs in zip(WINNING[:4], HARMLESS, strict=False):
            os.write(ada.master, f"{ours}\r".encode())
            ada.record(0.6)
            bob.send(theirs)
            ada.record(0.6)
        os.write(ada.master, WINNING[4].encode())
        ada.record(0.5)
        start = time.monotonic()
        os.write(ada.master, b"\r")
        frames = ada.record(10, SLOW_LINK)
        late = frames[-1][0] - start - EFFECT_SECONDS["sinking"]
        sent = sum(len(data) for _, data in frames)
        figure = f"{len(frames)} frames, {sent} bytes, {max(0, late):.1f} s late"
        report("a sinking at 64 kbit/s", figure, "under 1 s late", late < 1)


def report(what, figure, target, met):
    print(f"{what:34} {figure:56} {'met' if met else 'MISSED':6} (target {target})", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        launch(Path(folder))
    for window in WINDOWS:
        with tempfile.TemporaryDirectory() as folder:
            keys(Path(folder), window)
        with tempfile.TemporaryDirectory() as folder:
            effects(Path(folder), window)
        with tempfile.TemporaryDirectory() as folder:
            slow_link(Path(folder), window)


if __name__ == "__main__":
    main()
