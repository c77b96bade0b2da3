"""Friends in different homes: `python -m tests.benchmarks.homes`. It needs root, nft and sshd.

Each home is a network namespace with a route to one machine in the middle, and none to the other.
"""

import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from tests.net.lan import Lan
from tests.program import Launcher

BOT = ("--bot", "easy", "--code", "otter")
RULES = ("--rules", "quick")


def report(way, *players):
    verdicts = [player.expect("game_over")["verdict"] for player in players]
    print(f"{way}: {verdicts}, exit statuses {[player.finish() for player in players]}")


def by_party(start, middle, ada, bob):
    probe = subprocess.run([*ada.inside, "ip", "route", "get", "192.168.78.2"], capture_output=True)
    assert probe.returncode, "the homes can reach each other"
    party = ("party", *RULES, "--code", "otter", "--players", 2)
    start("middle", *party, inside=middle.inside).address()
    report(
        "A party",
        start("ada", "join", "192.168.77.1", *BOT, "--name", "Ada", inside=ada.inside),
        start("bob", "join", "192.168.78.1", *BOT, "--name", "Bob", inside=bob.inside),
    )


@contextmanager
def running(*command):
    with subprocess.Popen(list(map(str, command))) as process:
        try:
            yield
        finally:
            process.terminate()


def by_ssh(start, middle, ada):
    key = start.folder / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    Path("/run/sshd").mkdir(exist_ok=True)
    server = ("-D", "-f/dev/null", "-h", key, f"-oAuthorizedKeysFile={key}.pub", "-oStrictModes=no")
    known = f"-oUserKnownHostsFile={key}.hosts"
    client = ("-F/dev/null", "-i", key, "-oStrictHostKeyChecking=accept-new", known)
    host = start("middle", "host", *RULES, *BOT, "--bind", "127.0.0.1", inside=middle.inside)
    forward = ("-N", "-L", f"7440:{host.address()}", "192.168.77.1")
    with running(*middle.inside, shutil.which("sshd"), *server):
        time.sleep(2)
        with running(*ada.inside, "ssh", *client, *forward):
            guest = start("ada", "join", "127.0.0.1", *BOT, "--wait", 30, inside=ada.inside)
            report("ssh -L", host, guest)


def by_forwarded_port(start, router, ada, bob):
    """The machine in the middle is now Bob's router."""
    bob.run("ip route add default via 192.168.78.1")
    forwarding = [*router.inside, "tee", "/proc/sys/net/ipv4/ip_forward"]
    subprocess.run(forwarding, input=b"1", capture_output=True, check=True)
    router.run("nft add table ip nat")
    router.run("nft add chain ip nat in { type nat hook prerouting priority dstnat ; }")
    router.run("nft add rule ip nat in tcp dport 7440 dnat to 192.168.78.2")
    host = start("bob", "host", *RULES, *BOT, inside=bob.inside)
    host.address()
    report("A forwarded port", host, start("ada", "join", "192.168.77.1", *BOT, inside=ada.inside))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, closing(Lan()) as lan:
        lan.host.connect(other := lan.machine(), "192.168.78", device="eth1")
        with closing(Launcher(Path(name))) as start:
            by_party(start, lan.host, lan.guest, other)
            by_ssh(start, lan.host, lan.guest)
            by_forwarded_port(start, lan.host, lan.guest, other)
