"""The terminal is given back as it was found, and nobody else gets to control it."""

import os
import re
import shlex
import signal
import subprocess
import sys

import pytest

from tests.platforms import needs_unix
from tests.ui.emulator import (
    ALTERNATE_SCREEN,
    CTRL_C,
    CTRL_Z,
    ENTER,
    HOST,
    PATIENCE,
    PROGRAM,
    Emulator,
    environment,
)
from tests.ui.real_match import at_first_turn, exchange

FIRST_PAINT = """
import sys
from battleship.player.events import Dialing
from battleship.ui.look import Look
from battleship.ui.pages.match.model import Setup
from battleship.ui.pages.match.screen import Screen
with Screen(Look(), Setup()) as screen:
    screen.show(Dialing("somewhere"))
    screen.paint()
    {then}
"""


def script(tmp_path, then):
    return Emulator([sys.executable, "-c", FIRST_PAINT.format(then=then)], tmp_path)


def test_everything_is_visible_at_80_by_24(tmp_path):
    with at_first_turn(tmp_path) as (ada, _):
        ada.type("j10")
        ada.see("› j10")
        assert [ada.mark("J10", own=True), ada.mark("J10")] == [" D ", "[+]"]
        assert "YOUR TURN" in ada.text
        assert "Ada 0 - 0 Bob" in ada.text


def test_an_ascii_locale_gets_ascii_whatever_the_opponent_is_called(tmp_path):
    with at_first_turn(tmp_path, opponent="Zoë 艦長", LC_ALL="C", NO_COLOR="1") as (ada, bob):
        exchange(ada, bob, "A1", "A5")
        assert "Zoe ??" in ada.text
        ada.see_mark("A1", ">o<")
        assert ada.output.isascii()
        assert not re.search(rb"[34]8;5;", ada.output)


def test_a_legacy_code_page_causes_no_encoding_error(tmp_path):
    with at_first_turn(tmp_path, opponent="艦長", PYTHONIOENCODING="cp437") as (ada, bob):
        bob.send("resign")
        ada.see("YOU WIN")
        ada.type(CTRL_C)
        assert ada.finish() == 0
        assert "Score: Ada 1, ?? 0." in ada.text


def test_markup_and_escape_codes_from_the_opponent_are_only_text(tmp_path):
    with at_first_turn(tmp_path, opponent="[/]") as (ada, bob):
        bob.send("say \x1b[2J\x1b]2;x\x07\x9b31m[red]")
        ada.see(re.escape("[/]: ?[2J?]2;x??31m[red]"))
        assert "Your turn" in ada.screen.title


@pytest.mark.parametrize("way", ["Ctrl-C", "SIGTERM", "SIGHUP", "SIGINT"])
def test_the_terminal_is_as_it_was_found_after(way, tmp_path):
    with at_first_turn(tmp_path) as (ada, bob):
        assert not ada.as_found
        if way == "Ctrl-C":
            ada.type(CTRL_C * 2)
        else:
            ada.process.send_signal(signal.Signals[way])
        assert ada.finish() == 4
        assert ada.as_found
        assert "Traceback" not in ada.text
        bob.hear("link", state="left")


@needs_unix("a pseudo-terminal")
def test_a_closed_terminal_ends_the_program_even_without_a_signal(tmp_path):
    master, slave = os.openpty()
    command, variables = [PROGRAM, *HOST], environment(tmp_path)
    with subprocess.Popen(command, stdin=slave, stdout=slave, env=variables) as process:
        try:
            os.close(slave)
            assert os.read(master, 1)
            os.close(master)
            assert process.wait(PATIENCE) > 0
        finally:
            process.kill()


def test_an_ordinary_error_leaves_the_terminal_as_it_was_found_with_a_message(tmp_path):
    with Emulator([PROGRAM, *HOST, "--wait", "1"], tmp_path) as ada:
        assert ada.finish() != 0
        assert b"\x1b[?1049h" in ada.output
        assert ada.as_found
        assert 1 <= len(ada.text.strip().splitlines()) <= 3


def test_a_fault_in_the_program_gives_the_terminal_back(tmp_path):
    with script(tmp_path, "raise RuntimeError('oops')") as ada:
        assert ada.finish() == 1
        assert ada.as_found
        assert "oops" in ada.text


def test_a_signal_before_the_match_has_begun_gives_the_terminal_back(tmp_path):
    with script(tmp_path, "sys.stdin.read()") as ada:
        ada.see("Connecting to somewhere")
        ada.process.terminate()
        assert ada.finish() == -signal.SIGTERM
        assert ada.as_found


@pytest.mark.parametrize("way", ["Ctrl-Z", "SIGTSTP"])
def test_suspending_gives_the_terminal_back_until_fg(way, tmp_path):
    with Emulator(["sh", "-i"], tmp_path, PS1="ready> ") as ada:
        ada.see("ready>")
        pid = tmp_path / "pid"
        run = shlex.join(["sh", "-c", 'echo $$ > "$0"; exec "$@"', str(pid), PROGRAM, "solo"])
        ada.type(run + ENTER)
        ada.see("PLACE YOUR FLEET")
        ada.type("pla")
        ada.see("› pla")
        if way == "Ctrl-Z":
            ada.type(CTRL_Z)
        else:
            os.kill(int(pid.read_text()), signal.SIGTSTP)
        ada.see("(Stopped|Suspended)(?s:.*)ready>")
        assert ada.as_found
        ada.type("fg" + ENTER)
        ada.see("› pla")
        ada.type("ce")
        ada.see("› place")
        assert ALTERNATE_SCREEN in ada.screen.private


def test_keys_typed_before_the_rest_has_loaded_are_neither_echoed_nor_lost(tmp_path):
    wait = "import select; select.select([0], [], [])"
    with script(tmp_path, f"{wait}; import trio; trio.run(screen.play, print)") as ada:
        ada.see("Connecting to somewhere")
        ada.type("early")
        ada.see("› early")
        assert ada.output.count(b"early") == 1


def test_the_first_paint_loads_no_heavy_library(tmp_path):
    heavy = {
        "trio",
        "cryptography",
        "msgpack",
        "prompt_toolkit",
        "battleship.inference.sunk",
        "battleship.ui.pages.match.page",
    }
    loaded = f"sorted({heavy} & set(sys.modules))"
    with script(
        tmp_path, f"import battleship.cli.main, battleship.cli.play; sys.exit(str({loaded}))"
    ) as ada:
        ada.finish()
        assert ada.text.strip() == "[]"


def test_on_windows_no_unix_module_is_imported(tmp_path):
    code = """
import ctypes.wintypes, os, signal, sys, types
import ifaddr, rich.console, battleship.ui.grammar
sys.platform, signal.SIGBREAK, os.O_BINARY = "win32", 21, 0
sys.modules |= dict.fromkeys(["termios", "tty", "fcntl", "select"])
sys.modules["msvcrt"] = types.ModuleType("msvcrt")
import battleship.ui.pages.match.page, battleship.ui.pages.menu, battleship.ui.pages.replay
import battleship.store.files, battleship.ui.pages.match.screen
"""
    subprocess.run([sys.executable, "-c", code], env=environment(tmp_path), check=True)
