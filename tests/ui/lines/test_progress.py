import io
import sys
import time

from battleship.ui.lines import progress
from battleship.ui.look import Look


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_only_long_work_gets_a_bar_and_the_cursor_comes_back(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 60)
    with progress.progress("Checking", Look(), plain=False) as report:
        report("Checking", 1, 4)
    assert terminal.getvalue() == ""

    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    give_up = time.monotonic() + 10
    with progress.progress("Checking", Look(), plain=False) as report:
        while "25%" not in terminal.getvalue() and time.monotonic() < give_up:
            report("Checking", 1, 4)
            time.sleep(0.01)
    assert "\x1b[?25h" in terminal.getvalue().rpartition("25%")[2]
    assert "25%" in terminal.getvalue()
