"""The installed program, run as a player or a script would run it."""

import json
import os
import queue
import shutil
import subprocess
import sysconfig
import threading

COMMAND = shutil.which("battleship", path=sysconfig.get_path("scripts"))
PATIENCE = 90
"""Seconds after which a test gives up. No test passes or fails on being quick."""
LOOPBACK = ("--bind", "127.0.0.1", "--port", "0")


def environment(home, **more):
    # An installed program has its bytecode. Without it, each start would compile the source.
    python = {"PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": ""}
    return os.environ | {"BATTLESHIP_HOME": str(home)} | python | more


def run(home, *args, typed="", inside=(), command=(COMMAND,), **env):
    """To its end. No error may ever come as a traceback."""
    done = subprocess.run(
        [*inside, *command, *map(str, args)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        env=environment(home, **env),
        timeout=PATIENCE,
    )
    assert "Traceback" not in done.stderr
    assert "an error of its own" not in done.stderr
    return done


def events(done, name=None):
    parsed = [json.loads(line) for line in done.stdout.splitlines()]
    return [event for event in parsed if name in (None, event["event"])]


class Program:
    """One running with --json."""

    def __init__(self, home, *args, inside=(), command=(COMMAND,)):
        self.home, self.args, self.inside = home, args, inside
        self.process = subprocess.Popen(
            [*inside, *command, *map(str, args), "--json"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            env=environment(home),
        )
        self.seen = []
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()

    def expect(self, name, **fields):
        """The next event with this name and these fields."""
        while line := self._lines.get(timeout=PATIENCE):
            self.seen.append(event := json.loads(line))
            if event["event"] == name and fields.items() <= event.items():
                return event
        raise AssertionError(f"it ended with no {name} {fields}, after {self.seen[-4:]}")

    def address(self):
        listening = self.expect("listening")
        return f"{listening['addresses'][0]}:{listening['port']}"

    def finish(self):
        """End its input, and return its exit status."""
        self.process.stdin.close()
        while line := self._lines.get(timeout=PATIENCE):
            self.seen.append(json.loads(line))
        return self.process.wait(PATIENCE)

    def all(self, name):
        return [event for event in self.seen if event["event"] == name]

    def kill(self):
        self.process.kill()
        self.process.wait()


class Launcher:
    """Starts programs, each machine with its own state folder, and ends them all at the end."""

    def __init__(self, folder):
        self.folder, self._started = folder, []
        self.fleet = folder / "fleet.txt"
        self.fleet.write_text("A1-C1\nA3-A4\n")

    def __call__(self, machine, *args, **how):
        self._started.append(Program(self.folder / machine, *args, **how))
        return self._started[-1]

    def again(self, program):
        """The same command, on the same machine, with this release."""
        return self(program.home.name, *program.args, inside=program.inside)

    def small_host(self, *args, **how):
        rules = ("--size", 5, "--ships", "3,2", "--first", "host")
        return self("host", "host", *rules, "--fleet", self.fleet, "--name", "Ada", *args, **how)

    def small_guest(self, *args, **how):
        return self("guest", "join", *args, "--yes", "--fleet", self.fleet, "--name", "Bob", **how)

    def close(self):
        for program in self._started:
            program.kill()


HOST_CALLS = ["A1", "B1", "C1", "A3", "A4"]
GUEST_CALLS = ["E5", "E4", "E3", "E2"]


def play_out(host, guest, done=0):
    """Finish a small game in which each side has made `done` calls. The host wins."""
    host.type(*HOST_CALLS[done:])
    guest.type(*GUEST_CALLS[done:])
    endings = [side.expect("game_over") for side in (host, guest)]
    assert [(over["winner"], over["verdict"]) for over in endings] == [
        ("you", "verified"),
        ("opponent", "verified"),
    ]
    assert all(side.all("shot")[-1]["number"] == 9 for side in (host, guest))
    return endings[0]
