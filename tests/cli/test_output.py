"""Output that nobody reads, and output that is lost."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from battleship.cli.main import main
from battleship.ui.lines import output
from tests.program import COMMAND, LOOPBACK, PATIENCE, environment, play_out, run
from tests.protocol.make_vectors import WIN
from tests.table import Table

LINES = 300
"""Of chat, which is more than a pipe and the queue hold together."""


@pytest.fixture
def stalled(start):
    """A host whose output nobody reads, and a guest who has flooded it."""
    command = [COMMAND, "host", *LOOPBACK, "--json"]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, env=environment(start.folder / "host"), **pipes) as host:
        try:
            port = json.loads(host.stdout.readline())["port"]
            guest = start("guest", "join", f"127.0.0.1:{port}")
            guest.type(*(f"say {number} {'x' * 1900}" for number in range(LINES)), "say done")
            guest.expect("chat", text="done")
            yield host
        finally:
            host.kill()


def test_no_event_is_dropped_while_nobody_reads(stalled):
    chats = (event for event in map(json.loads, stalled.stdout) if event["event"] == "chat")
    assert [next(chats)["text"].split()[0] for _ in range(LINES)] == list(map(str, range(LINES)))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a process these signals")
def test_a_signal_ends_a_program_that_nobody_reads(stalled):
    stalled.send_signal(signal.SIGTERM)
    assert stalled.wait(PATIENCE) == 4


@pytest.mark.parametrize("command", ["history", "verify", "replay", "review", "--version"])
@pytest.mark.parametrize(("error", "status"), [(errno.ENOSPC, 1), (errno.EPIPE, 0)])
def test_lost_output_is_an_error_unless_the_reader_closed_its_pipe(
    tmp_path, monkeypatch, capsys, command, error, status
):
    record = tmp_path / "game.record"
    record.write_bytes(Table().begin().play(*WIN).record())
    write = output._write_unbuffered

    def refuse(stream, text):
        if stream is sys.stdout:
            raise OSError(error, os.strerror(error))
        write(stream, text)

    monkeypatch.setattr(output, "_write_unbuffered", refuse)
    assert main([command] + [str(record)] * (command not in ("history", "--version"))) == status
    assert ("the disk is full" in capsys.readouterr().err) == bool(status)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="/dev/full is Linux's")
def test_a_game_whose_output_is_lost_ends_with_a_message(tmp_path):
    with Path("/dev/full").open("wb") as full:
        command = [COMMAND, "solo", "--bot", "easy", "--games", "1000"]
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, env=environment(tmp_path)
        )
    assert (done.returncode, b"the disk is full" in done.stderr) == (1, True)


def test_the_debug_log_is_kept_only_if_asked_for_and_holds_no_secret(start, monkeypatch):
    run(start.folder / "quiet", "history", BATTLESHIP_DEBUG="")
    assert not (start.folder / "quiet" / "debug.log").exists()
    monkeypatch.setenv("BATTLESHIP_DEBUG", "1")
    host = start.small_host(*LOOPBACK, "--code", "walrus")
    guest = start.small_guest(host.address(), "--code", "walrus")
    play_out(host, guest)
    for side in (host, guest):
        side.finish()
        log = (side.home / "debug.log").read_text(encoding="utf-8")
        seed = json.loads((side.home / "identity.json").read_bytes())["seed"]
        assert "Syncing: Heard, then Playing" in log
        assert not any(secret in log for secret in (seed, "walrus", "A1-C1", "Ship(", "Secret("))
