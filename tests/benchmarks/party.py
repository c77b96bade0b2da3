"""What an organiser costs: `python -m tests.benchmarks.party`. It reads /proc, so needs Linux.

The organiser is the installed program. The players are real sessions in this process, over TLS on
loopback, and call as fast as they can.
"""

import os
import re
import tempfile
import time
from pathlib import Path
from statistics import median

import trio

from battleship.cli.hosting import hosting
from battleship.cli.joining import joining
from battleship.net.address import parse_address
from battleship.net.port import open_port
from battleship.notation.fleetfile import FleetFile
from battleship.player import commands as cmd
from battleship.player.view import Phase
from battleship.protocol import record
from battleship.rules.ruleset import First, Rules
from battleship.rules.square import all_squares
from battleship.session.listening import listening
from tests.benchmarks.protocol import report
from tests.party.hall import Keen
from tests.peers import Peer
from tests.program import LOOPBACK, Program
from tests.table import GUEST, HOST

GAMES = 60
"""After so many results no more games start."""


def processor_time(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_mebibytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def game_of(result):
    return record.decode(Path(result["record"]).read_bytes()).referee.game


def join_in(nursery, peer, address):
    nursery.start_soon(peer.run, joining(peer.setup, parse_address(address, None)))


async def cost_per_shot(folder, count):
    organiser = Program(folder / "organiser", "party", *LOOPBACK, "--rules", "quick")
    address, pid = organiser.address(), organiser.process.pid

    def organise():
        before = processor_time(pid)
        organiser.type("start")
        for _ in range(GAMES):
            organiser.expect("result")
        organiser.type("end")
        peak = peak_mebibytes(pid)
        organiser.expect("standings", final=True)
        return processor_time(pid) - before, peak

    async with trio.open_nursery() as nursery:
        for number in range(count):
            player = Keen(None, GUEST, folder / str(number), name=f"Player {number}")
            player.thinks = 0
            join_in(nursery, player, address)
            await player.until(lambda player=player: player.view.standings)
        seconds, peak = await trio.to_thread.run_sync(organise)
        nursery.cancel_scope.cancel()
    organiser.finish()
    results = organiser.all("result")
    games = list(map(game_of, results))
    shots, sunk = sum(len(g.played) for g in games), sum(r["reason"] == "sunk" for r in results)
    print(
        f"{count} players: {sunk} of {len(games)} games played out, {shots} shots, {peak:.0f} MiB"
    )
    return seconds / shots


async def call_and_reply(folder):
    """Two games on a 20 by 20 grid, one direct and one at a party, played turn about."""
    rules = Rules(20, first=First.HOST)
    options = {"fleet": FleetFile.parse("", b"A1-E1\nA3-A6\nD4-D6\nH8-J8\nS20-T20")}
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
                for peer in sorted(pair, key=lambda peer: peer.view.role is not HOST):
                    await peer.reach(Phase.YOUR_TURN)
                    start = time.perf_counter()
                    peer.do(cmd.Fire((square,)))
                    await peer.reach(Phase.THEIR_TURN)
                    taken.append(time.perf_counter() - start)
        nursery.cancel_scope.cancel()
    organiser.kill()
    direct, through = map(median, times.values())
    report("A call and its reply, through an organiser / direct", through, direct, 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        trio.run(call_and_reply, Path(name) / "calls")
        few, many = (trio.run(cost_per_shot, Path(name) / str(n), n) for n in (12, 120))
        report("The organiser's processor time for a shot, 120 players / 12", many, few, 1.5)
