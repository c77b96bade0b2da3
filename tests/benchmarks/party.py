"""What an organiser costs: `python -m tests.benchmarks.party [NAME]`. It needs Linux's /proc.

The organiser is the installed program. The players are real sessions in this process, over TLS on
loopback, and call as fast as they can unless a pace is given.
"""

import os
import re
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from unittest import mock

import trio

from battleship.cli.hosting import hosting
from battleship.cli.joining import joining
from battleship.net.address import parse_address
from battleship.net.handshake import greet_host
from battleship.net.multiplex import Multiplexer
from battleship.net.port import open_port
from battleship.notation.fleetfile import FleetFile
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.view import Phase
from battleship.protocol import limits, record, wire
from battleship.protocol.frames import Welcome
from battleship.protocol.outcome import Stage
from battleship.protocol.party_frames import PARTY_FRAMES, ROOM, Watch
from battleship.rules.ruleset import First, Rules
from battleship.rules.square import all_squares
from battleship.session.listening import listening
from battleship.session.route import LanRoute
from tests import program
from tests.benchmarks.protocol import report
from tests.party.hall import Keen
from tests.peers import Peer
from tests.program import LOOPBACK, Program
from tests.table import GUEST, HOST

TURNS = 5
GAMES = 60
"""After so many results no more games start."""
FAR = FleetFile.parse("", b"A1-E1\nA3-A6\nD4-D6\nH8-J8\nS20-T20")


def processor_time(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_mebibytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def game_of(result):
    return record.decode(Path(result["record"]).read_bytes()).referee.game


def join_in(nursery, peer, address):
    nursery.start_soon(peer.run, joining(peer.setup, parse_address(address, None)))


async def seat(nursery, folder, address, count, thinks=0, **options):
    players = []
    for number in range(count):
        players.append(Keen(None, GUEST, folder / str(number), name=f"Player {number}", **options))
        players[-1].thinks = thinks
        join_in(nursery, players[-1], address)
        await players[-1].until(lambda: players[-1].view.ready)
    return players


def organise(organiser, games):
    """Its processor time for each shot, with a line about the rest of what it cost."""
    pid, began = organiser.process.pid, time.monotonic()
    before = processor_time(pid)
    organiser.type("start")
    for _ in range(games):
        organiser.expect("result")
    organiser.type("end")
    peak = peak_mebibytes(pid)
    organiser.expect("standings", final=True)
    seconds, wall = processor_time(pid) - before, time.monotonic() - began
    results = organiser.all("result")
    shots = sum(len(game.played) for game in map(game_of, results) if game)
    sunk, pauses = (
        sum(r["reason"] == "sunk" for r in results),
        str(organiser.seen).count("is paused"),
    )
    print(
        f"{sunk} of {len(results)} games played out, {shots} shots, {pauses} pauses, "
        f"{seconds:.1f} s of processor time in {wall:.0f} s, {peak:.0f} MiB"
    )
    return seconds / shots


def open_party(folder, *args):
    return closing(Organiser(folder / "organiser", "party", *LOOPBACK, "--clock", 600, *args))


def skipping_long_tables(data, unpack=wire.unpack):
    """One process cannot check each of 120 players' standings, so it checks only the final ones."""
    is_table = len(data) > 4096 and b"\xa9standings" in data[:32]
    return {"type": "skipped"} if is_table and b"\xa4over" not in data[:48] else unpack(data)


class Organiser(Program):
    close = Program.kill


async def cost_per_shot(folder, count, stays):
    with open_party(folder, "--rules", "quick", *["--stay"] * stays) as organiser:
        async with trio.open_nursery() as nursery:
            await seat(nursery, folder, organiser.address(), count, stays=stays)
            cost = await trio.to_thread.run_sync(organise, organiser, GAMES)
            nursery.cancel_scope.cancel()
    return cost


def shots(folder, stays=False):
    """Turn about, since one run can differ from the next by half."""
    costs = [
        [trio.run(cost_per_shot, folder / f"{n}-{turn}", n, stays) for n in (12, 120)]
        for turn in range(TURNS)
    ]
    few, many = map(median, zip(*costs, strict=True))
    who = "people who stay" if stays else "programs"
    report(f"The organiser's processor time for a shot, 120 {who} / 12", many, few, 1.5)


async def skim(address, me, endings, task_status):
    """A watcher that takes every frame and checks none, so that 127 of them fit in one process."""
    channel = await LanRoute([parse_address(address, None)]).connect(print)
    await greet_host(channel, me, None, ROOM)
    await channel.send(PARTY_FRAMES.write(Watch()))
    await channel.expect(Welcome)
    task_status.started()
    link = Multiplexer(channel)
    async with link.running():
        while (await channel.receive_map()).get("stage") != Stage.OVER:
            pass
        endings.append(link)


async def full_house(folder):
    with open_party(folder, "--rules", "quick", "--stay") as organiser:
        address, endings = organiser.address(), []
        async with trio.open_nursery() as nursery:
            players = await seat(nursery, folder, address, limits.PLAYERS, 2, stays=True)
            watcher = Program(folder / "watcher", "watch", address)
            watcher.expect("standings")
            for _ in range(limits.WATCHERS - 1):
                await nursery.start(skim, address, players[0].setup.me, endings)
            await trio.to_thread.run_sync(organise, organiser, 1)
            await trio.sleep(10)
            told = sum(any(s.stage is Stage.OVER for s in p.all(ev.Standings)) for p in players)
            told += len(endings) + (watcher.finish() == 0)
            dropped = sum(len(player.all(ev.OutOfTouch)) for player in players)
            print(f"{told} of 256 had the final standings, and {dropped} players were cut off")
            nursery.cancel_scope.cancel()


async def beside_the_computer(folder):
    """One pair's calls: alone, and while four others play `hard` as fast as it will go."""

    class Challenger(Keen):
        resting = False

        async def until(self, holds):
            await super().until(holds)
            while self.resting:  # noqa: ASYNC110
                await trio.sleep(0.2)

        async def between_games(self, do):
            do(cmd.Propose({}))

    with open_party(folder, "--stay") as organiser:
        address, times = organiser.address(), {False: [], True: []}
        async with trio.open_nursery() as nursery:
            pair = [Peer(None, GUEST, folder / n, name=n, stays=True, fleet=FAR) for n in "ab"]
            four = [Challenger(None, GUEST, folder / n, name=n, stays=True) for n in "wxyz"]
            for peer in pair + four:
                join_in(nursery, peer, address)
                await peer.until(lambda p=peer: p.view.standings)
            for peer in pair:
                peer.type(f"challenge {'b' if peer is pair[0] else 'a'} --size 20 --first host")
            for peer in four:
                peer.thinks = 0.05
                peer.type("challenge hard")
            squares = all_squares(20)
            for turn in range(8):
                for peer in four:
                    peer.resting = not turn % 2
                await trio.sleep(1)
                for square in squares[turn * 20 : turn * 20 + 20]:
                    times[bool(turn % 2)] += await exchange(pair, square)
                    await trio.sleep(0.1)
            calls = sum(len(peer.all(ev.Landed)) for peer in four) // 2
            nursery.cancel_scope.cancel()
    alone, beside = times.values()
    print(f"The computer made {calls} calls")
    report(
        "A call and its reply, beside four matches with hard / alone",
        *map(median, (beside, alone)),
        1.5,
    )
    report("The slowest tenth of those", *(quantiles(t, n=10)[-1] for t in (beside, alone)), 1.5)


async def exchange(pair, square):
    """How long each of the two waits for the reply to a call."""
    taken = []
    for peer in sorted(pair, key=lambda peer: peer.view.role is not HOST):
        await peer.reach(Phase.YOUR_TURN)
        start = time.perf_counter()
        peer.do(cmd.Fire((square,)))
        await peer.reach(Phase.THEIR_TURN)
        taken.append(time.perf_counter() - start)
    return taken


async def call_and_reply(folder):
    """Two games on a 20 by 20 grid, one direct and one at a party, played turn about."""
    rules = Rules(20, first=First.HOST)
    options = {"fleet": FAR}
    organiser = Program(folder / "organiser", "party", *LOOPBACK, "--size", 20, "--players", 2)
    address, port = organiser.address(), open_port("127.0.0.1", 0)
    ada = Peer(None, HOST, folder / "ada", rules=rules, **options)
    bob, *carried = (Peer(None, GUEST, folder / n, accept_rules=True, **options) for n in "bcd")
    times = {(ada, bob): [], tuple(carried): []}
    async with trio.open_nursery() as nursery:
        nursery.start_soon(ada.run, hosting(ada.setup, port, None, listening(port, None, rules)))
        join_in(nursery, bob, f"127.0.0.1:{port.number}")
        for peer in carried:
            join_in(nursery, peer, address)
        for peer in (ada, bob, *carried):
            await peer.until(lambda p=peer: p.view.phase in (Phase.YOUR_TURN, Phase.THEIR_TURN))
        for square in all_squares(20)[:-1]:
            for pair, taken in times.items():
                taken.extend(await exchange(pair, square))
        nursery.cancel_scope.cancel()
    organiser.kill()
    direct, through = map(median, times.values())
    report("A call and its reply, through an organiser / direct", through, direct, 3)


BENCHMARKS = {
    "calls": partial(trio.run, call_and_reply),
    "shots": shots,
    "room": partial(shots, stays=True),
    "computer": partial(trio.run, beside_the_computer),
    "full": partial(trio.run, full_house),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        with (
            tempfile.TemporaryDirectory() as folder,
            mock.patch.object(wire, "unpack", skipping_long_tables),
            mock.patch.object(program, "PATIENCE", 900),
        ):
            BENCHMARKS[name](Path(folder))
