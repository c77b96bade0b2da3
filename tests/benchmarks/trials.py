"""The installed program in real trouble: `python -m tests.benchmarks.trials [NAME ...]`.

It needs Linux, root, iproute2 and nftables, and takes about four minutes. Every packet stays inside
network namespaces that it makes.
"""

import contextlib
import os
import re
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import trio

from battleship.net.address import Address
from battleship.net.channel import Closed
from battleship.net.handshake import Me, greet_host
from battleship.net.tls import secure_as_guest
from battleship.protocol import frames
from battleship.protocol.messages import Chat, Offer
from battleship.protocol.record import Person
from battleship.protocol.referee import Referee
from battleship.protocol.seat import Seat
from tests.net.lan import Lan
from tests.program import GUEST_CALLS, HOST_CALLS, LOOPBACK, Launcher, play_out
from tests.table import GUEST, IDENTITIES, SMALL

TRIALS = {}
MEMORY_CAP = 512 * 2**20


def trial(run):
    TRIALS[run.__name__] = run
    return run


def mid_game(lan, start, machines=("host", "guest")):
    rules = ("--size", 5, "--ships", "3,2", "--first", "host")
    host = start(machines[0], "host", *rules, "--fleet", start.fleet, inside=lan.host.inside)
    joining = ("join", host.address(), "--yes", "--fleet", start.fleet)
    guest = start(machines[1], *joining, inside=lan.guest.inside)
    host.type(HOST_CALLS[0])
    guest.type(GUEST_CALLS[0])
    for side in (host, guest):
        side.expect("shot", number=2)
    return host, guest


def seconds(since):
    return f"{time.monotonic() - since:.2f} s"


@trial
def sigkill(lan, start):
    """Either process, in each phase. Each step is what one side does to reach the next phase."""
    placing = ("place A1-C1", "place A3-A4", "ready")
    steps = [
        ("agreeing", None, (), "offer"),
        ("placing", "guest", ("accept",), "rules"),
        ("one ready", "host", placing, "opponent_ready"),
        ("first call", "guest", placing, "opponent_ready"),
        ("in play", "host", ("A1",), "shot"),
        ("over", "guest", ("resign",), "game_over"),
        ("rematch offered", "host", ("rematch",), "offer"),
        ("second game", "guest", ("accept",), "rules"),
    ]
    for victim in ("host", "guest"):
        rules = ("--size", 5, "--ships", "3,2", "--first", "host")
        host = start(f"{victim}-h", "host", *rules, inside=lan.host.inside)
        guest = start(f"{victim}-g", "join", host.address(), inside=lan.guest.inside)
        sides = {"host": host, "guest": guest}
        for _, actor, lines, event in steps:
            if actor:
                sides[actor].type(*lines)
            sides["host" if actor == "guest" else "guest"].expect(event)
            sides[victim].kill()
            sides[victim] = start.again(sides[victim])
            sides[victim].expect("connected")
            if sides["guest" if victim == "host" else "host"].process.poll() is not None:
                raise AssertionError("the survivor gave up")
        sides["host"].type("resign")
        for side in sides.values():
            over = side.expect("game_over", game=2)
            assert (over["verdict"], over["score"]) == ("verified", {"you": 1, "opponent": 1})
        assert [side.finish() for side in sides.values()] == [0, 0]
    return f"each process killed in {len(steps)} phases of one match; both games verified"


@trial
def sigstop(lan, start):
    sides, back = mid_game(lan, start), []
    for stopped, other in (sides, sides[::-1]):
        stopped.process.send_signal(signal.SIGSTOP)
        time.sleep(30)
        stopped.process.send_signal(signal.SIGCONT)
        since = time.monotonic()
        other.expect("link", state="restored")
        back.append(seconds(since))
    play_out(*sides, done=1)
    return f"host, then guest, stopped for 30 s; back after {' and '.join(back)}"


@trial
def partition(lan, start):
    host, guest = mid_game(lan, start)
    for machine in (lan.host, lan.guest):
        machine.drop()
    time.sleep(60)
    for machine in (lan.host, lan.guest):
        machine.mend()
    since = time.monotonic()
    guest.expect("link", state="restored")
    back = seconds(since)
    play_out(host, guest, done=1)
    return f"60 s; back {back} after the path was"


@trial
def loss(lan, start):
    for machine in (lan.host, lan.guest):
        machine.drop(20)
    since, bot = time.monotonic(), ("--bot", "hard", "--wait", 120)
    host = start("host", "host", *bot, inside=lan.host.inside)
    guest = start("guest", "join", host.address(), *bot, inside=lan.guest.inside)
    assert [side.expect("game_over")["verdict"] for side in (host, guest)] == ["verified"] * 2
    lost = sum(link["state"] == "lost" for link in guest.all("link"))
    return f"20% each way; {len(host.all('shot'))} shots in {seconds(since)}, {lost} redials"


@trial
def new_address(lan, start):
    host, guest = mid_game(lan, start)
    lan.host.run("ip addr del 192.168.77.1/24 dev eth0")
    lan.host.run("ip addr add 192.168.77.9/24 dev eth0")
    since = time.monotonic()
    guest.expect("link", state="restored")
    back = seconds(since)
    play_out(host, guest, done=1)
    return f"found by its key {back} after the change, 6 s of silence included"


@trial
def one_folder(lan, start):
    host, guest = mid_game(lan, start, machines=("both", "both"))
    host.kill()
    guest.kill()
    host = start.again(host)
    host.expect("listening")
    play_out(host, start.again(guest), done=1)
    return "both killed, both resumed, verified"


@contextlib.contextmanager
def small_disk(folder):
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@trial
def full_disk(lan, start):
    filler = start.folder / "host" / "filler"
    with small_disk(filler.parent):
        host, guest = mid_game(lan, start)
        with contextlib.suppress(OSError):
            filler.write_bytes(bytes(2**20))
        host.type(*["say " + "x" * 2000] * 3)
        message = host.expect("rejected")["message"]
        filler.unlink()
        play_out(host, guest, done=1)
    return message.splitlines()[0]


@trial
def read_only(lan, start):
    with small_disk(start.folder / "host"):
        subprocess.run(["mount", "-o", "remount,ro", start.folder / "host"], check=True)
        host, guest = mid_game(lan, start)
        play_out(host, guest, done=1)
    return host.all("notice")[0]["message"].replace(str(start.folder), "")


def capped(start):
    host = start.small_host(*LOOPBACK)
    address = host.address()
    resource.prlimit(host.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.prlimit(host.process.pid, resource.RLIMIT_CPU, (30, 30))
    return host, address, Address("127.0.0.1", int(address.split(":")[1]))


def peak(program):
    status = Path(f"/proc/{program.process.pid}/status").read_text()
    return f"peak memory {int(re.search(r'VmHWM:.(.*) kB', status)[1]) / 1024:.0f} MiB"


@trial
def crowd(lan, start):
    host, address, place = capped(start)

    async def junk(data, secure):
        with contextlib.suppress(Closed, trio.BrokenResourceError):
            async with await trio.open_tcp_stream(*place) as raw:
                stream = (await secure_as_guest(raw, place))._stream if secure else raw
                await stream.send_all(data)

    with contextlib.ExitStack() as silent:
        for _ in range(200):
            silent.enter_context(socket.create_connection(place))
        since = time.monotonic()
        guest = start.small_guest(address)
        guest.expect("connected")
        seated = seconds(since)
        nested = (60_004).to_bytes(4) + b"\x81\xa1x" + b"\x91" * 60_000 + b"\0"
        for data in [os.urandom(2**20), b"\xff" * 2**20, nested] * 30:
            for secure in (False, True):
                trio.run(junk, data, secure)
        assert start("third", "join", address).finish() == 1
        play_out(host, guest)
    return f"seated {seated} after launch, past 200 silent; then 180 lots of junk; {peak(host)}"


@trial
def flood(lan, start):
    """A seated guest sends the longest chat lines, repeats and heartbeats as fast as it can."""
    host, _, place = capped(start)
    waits = []

    async def send_all():
        channel = await secure_as_guest(await trio.open_tcp_stream(*place), place)
        greeted = await greet_host(channel, Me(IDENTITIES[GUEST], Person("", True), Random()), None)
        await channel.send(frames.SeatRequest((), False, True), frames.Heartbeat(0, 0))
        seat, batch = Seat(Referee(greeted.peer.pairing), GUEST, IDENTITIES[GUEST], {}), []
        for message in [Offer(1, SMALL), *[Chat("x" * 2000)] * 2000]:
            seat.referee.apply(entry := seat.sign(message))
            batch += [
                entry.signed,
                frames.Heartbeat(0, 0),
            ]
        async with trio.open_nursery() as nursery:
            nursery.start_soon(trio.to_thread.run_sync, keep_typing)
            for _ in range(10):
                await channel.send(*batch)

    def keep_typing():
        for _ in range(100):
            since = time.monotonic()
            host.type("nonsense")
            host.expect("rejected")
            waits.append(time.monotonic() - since)
            time.sleep(0.02)

    trio.run(send_all)
    stored = sum(path.stat().st_size for path in host.home.rglob("*.journal")) / 2**20
    typed = (
        f"a typed line answered in {median(waits) * 1e3:.0f} ms, at worst {max(waits) * 1e3:.0f}"
    )
    return f"40,000 frames; {typed}; {stored:.1f} MiB stored; {peak(host)}"


@trial
def avahi(lan, start):
    """It needs avahi-daemon, avahi-utils and dbus, which it runs with a /run of their own."""
    start("host", "host", "--name", "Ada", inside=lan.host.inside).expect("listening")
    script = (
        "mount -t tmpfs tmpfs /run && mkdir /run/dbus && dbus-daemon --system && "
        "avahi-daemon --daemonize --no-chroot --no-rlimits && sleep 3 && "
        "avahi-browse --resolve --terminate --parsable _battleship._tcp"
    )
    apart = ["unshare", "--mount", "--pid", "--fork", "sh", "-c", script]
    seen = subprocess.check_output([*lan.guest.inside, *apart], text=True, timeout=30)
    [resolved] = {line.split(";", 7)[7] for line in seen.splitlines() if '"name=Ada"' in line}
    return re.sub(r'"key=\w+" ?', "", resolved)


if __name__ == "__main__":
    for name in sys.argv[1:] or TRIALS:
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.closing(Lan()) as made,
            contextlib.closing(Launcher(Path(folder))) as launcher,
        ):
            print(f"{name}: {TRIALS[name](made, launcher)}", flush=True)
