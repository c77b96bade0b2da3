"""What playing, resuming, verifying and listing cost: `python -m tests.benchmarks.protocol`.

Each figure is a ratio of two things measured turn about in one run, so a busy machine slows both.
"""

import os
import resource
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import trio

from battleship.cli.hosting import hosting
from battleship.cli.joining import joining
from battleship.net.address import Address
from battleship.net.port import open_port
from battleship.net.tls import HostTls, secure_as_guest
from battleship.notation.fleetfile import FleetFile
from battleship.player import commands as cmd
from battleship.player.view import Phase
from battleship.protocol import record
from battleship.protocol.crypto import Tag, tagged
from battleship.protocol.messages import Resign
from battleship.rules.ruleset import CLASSIC, First, Role, Rules
from battleship.rules.square import all_squares
from battleship.session.listening import listening
from battleship.store.home import Home
from tests.peers import Peer
from tests.program import COMMAND, environment, run
from tests.table import CLASSIC_FLEET, GUEST, HOST, IDENTITIES, Table

ENTRY = bytes(240)
"""About as long as the body of a call."""


def report(what, ours, base, target):
    verdict = "met" if ours / base <= target else "MISSED"
    print(f"{what}: {ours * 1e3:.2f} ms / {base * 1e3:.2f} ms = {ours / base:.2f}", end="")
    print(f" (target {target}: {verdict})")


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def turn_about(one, other, rounds):
    return map(median, zip(*((timed(one), timed(other)) for _ in range(rounds)), strict=True))


class Bare:
    """One end of a TLS stream that signs, syncs and verifies as a player does, and no more."""

    def __init__(self, channel, path):
        self.stream, self.file = channel._stream, os.open(path, os.O_WRONLY | os.O_CREAT)
        self.key = IDENTITIES[HOST].private
        self.public = self.key.public_key()

    async def send(self):
        signed = ENTRY + self.key.sign(ENTRY)
        os.write(self.file, signed * 2)
        os.fsync(self.file)
        await self.stream.send_all(signed)

    async def receive(self):
        signed = bytes(await self.stream.receive_some())
        self.public.verify(signed[-64:], signed[:-64])

    async def answer(self):
        while True:
            await self.receive()
            await self.send()


async def bare_pair(nursery, folder):
    [listener] = await trio.open_tcp_listeners(0, host="127.0.0.1")
    here = Address(*listener.socket.getsockname())
    stream = await trio.open_tcp_stream(*here)
    served = HostTls(IDENTITIES[HOST]).wrap(await listener.accept(), here)
    nursery.start_soon(Bare(served, folder / "a").answer)
    return Bare(await secure_as_guest(stream, here), folder / "b")


async def shots(folder):
    """A 26 by 26 game in which every square is called, over TLS on loopback."""
    rules = Rules(26, first=First.HOST)
    file = FleetFile.parse("", b"A1-E1\nA3-A6\nD4-D6\nH8-J8\nY26-Z26")
    ada = Peer(None, HOST, folder / "host", rules=rules, fleet=file)
    bob = Peer(None, GUEST, folder / "guest", accept_rules=True, fleet=file)
    port, real, bare = open_port("127.0.0.1", 0), [], []
    async with trio.open_nursery() as nursery:
        nursery.start_soon(ada.run, hosting(ada.setup, port, None, listening(port, None, rules)))
        nursery.start_soon(bob.run, joining(bob.setup, Address("127.0.0.1", port.number)))
        plain = await bare_pair(nursery, folder)
        for square in all_squares(26)[:-1]:
            for peer in (ada, bob):
                await peer.reach(Phase.YOUR_TURN)
                start = time.perf_counter()
                peer.do(cmd.Fire((square,)))
                await peer.reach(Phase.THEIR_TURN)
                real.append(time.perf_counter() - start)
                start = time.perf_counter()
                await plain.send()
                await plain.receive()
                bare.append(time.perf_counter() - start)
        nursery.cancel_scope.cancel()
    report("A call and its reply / a bare round trip", median(real), median(bare), 2)
    report("The last 100 shots / the first 100", median(real[-100:]), median(real[:100]), 1.5)


def played(games):
    table = Table()
    for _ in range(games):
        table.begin(CLASSIC, CLASSIC_FLEET, CLASSIC_FLEET).finish()
    return table


def processor_time(home, *args, **how):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(home, *args, **how)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def long_matches(folder):
    """The installed program, on a solo match that is left in the game after its 5th or 50th."""
    calls = "".join(f"{square}\n" for square in all_squares(10))

    def prepared(games):
        home, typed = folder / f"match-{games}", f"{calls}rematch\n" * games + "A1\n"
        run(home, "solo", "--level", "easy", "--fleet", "random", typed=typed)
        return home

    homes = prepared(50), prepared(5)
    for command in ("resume", "replay"):
        rounds = [[processor_time(home, command, "--json") for home in homes] for _ in range(9)]
        times = map(median, zip(*rounds, strict=True))
        report(f"`{command}` after 50 games / 5, in processor time", *times, 2.5)


def verifying():
    table = played(10)
    data, logs = table.record(), table.seats[HOST].referee.logs
    keys = {role: IDENTITIES[role].private.public_key() for role in Role}
    signed = [
        (keys[role], entry.signed.signature, tagged(Tag.ENTRY, entry.signed.body))
        for role in Role
        for entry in logs[role]
    ]

    def signatures():
        for key, signature, message in signed:
            key.verify(signature, message)

    times = turn_about(lambda: record.decode(data).referee.wins(10), signatures, 15)
    report(f"Verifying 10 games / their {len(signed):,} signatures", *times, 1.5)


def history(folder):
    table = Table().begin(CLASSIC, CLASSIC_FLEET, CLASSIC_FLEET)
    for square in all_squares(10)[:45]:  # about as many calls as good players need
        table.play(str(square), str(square))
    table.say(HOST, Resign(1))
    heading, referee = record.decode(table.flow().record())

    def prepared(count):
        home = Home(folder / f"history-{count}")
        home.records.mkdir(parents=True)
        for number in range(count):
            data = record.encode(replace(heading, began=heading.began + number), referee.logs)
            (home.records / f"{number}.record").write_bytes(data)
        return environment(home.folder)

    def listing(env, *options):
        return lambda: subprocess.run([COMMAND, "history", *options], env=env, capture_output=True)

    many, few = prepared(1000), prepared(10)
    print(f"History over 1,000 records that its index has never seen: {timed(listing(many)):.1f} s")
    listing(few)()
    for options in ([], ["--json"]):
        times = turn_about(listing(many, *options), listing(few, *options), 11)
        report(" ".join(["History", *options, "over 1,000 games / 10"]), *times, 2)


if __name__ == "__main__":
    # Beside the project, since the temporary folder may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(prefix=".benchmark-", dir=".") as scratch:
        trio.run(shots, Path(scratch))
        long_matches(Path(scratch))
        verifying()
        history(Path(scratch))
