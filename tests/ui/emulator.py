"""Runs the installed program on a pseudo-terminal, and shows what a terminal would show."""

import json
import math
import os
import re
import select
import signal
import struct
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache

import pyte
from rich.style import Style

from battleship.ui.terminal.canvas import Canvas, Capabilities
from battleship.ui.terminal.painter import ASK_IF_CAUGHT_UP, END_FRAME
from tests.platforms import UNIX, skip_unless_unix
from tests.program import COMMAND
from tests.ui.reading import mark_at, place_of

if UNIX:
    import fcntl
    import pty
    import termios

PROGRAM = COMMAND
HOST = ["host", "--bind", "127.0.0.1", "--port", "0"]
PATIENCE = 60

UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
ENTER, TAB, ESC, CTRL_C, CTRL_Z = "\r", "\t", "\x1b", "\x03", "\x1a"
ALTERNATE_SCREEN, CARET, WRAP, PASTE, MOUSE, MID_FRAME = 1049, 25, 7, 2004, 1006, 2026

# Makes the pseudo-terminal the child's own, as a login does, and then becomes the program.
_LOGIN = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"


@cache
def _style(fore, back, bold, reverse):
    """pyte gives a colour as six hex digits, or as a name, which we take for the default."""
    fore, back = (f"#{c}" if re.fullmatch("[0-9a-f]{6}", c) else None for c in (fore, back))
    if reverse:
        fore, back = "#000000", "#bcbcbc"
    return Style(color=fore, bgcolor=back, bold=bold)


def environment(home, **changes):
    kept = {
        name: os.environ[name] for name in ("PATH", "TMPDIR", "SYSTEMROOT") if name in os.environ
    }
    usual = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "HOME": str(home)}
    return kept | usual | {"BATTLESHIP_HOME": str(home)} | changes


class EmulatedScreen(pyte.Screen):
    """pyte's screen, with the alternate screen that it lacks, and a count of bells."""

    def __init__(self, columns, lines):
        self.private = {CARET, WRAP}
        self.bells = 0
        super().__init__(columns, lines)

    def set_mode(self, *modes, private=False):
        if private:
            if ALTERNATE_SCREEN in set(modes) - self.private:
                self._main = dict(self.buffer), self.cursor.x, self.cursor.y
                self.buffer.clear()
            self.private |= set(modes)
        super().set_mode(*modes, private=private)

    def reset_mode(self, *modes, private=False):
        if private:
            if ALTERNATE_SCREEN in set(modes) & self.private:
                lines, self.cursor.x, self.cursor.y = self._main
                self.buffer.clear()
                self.buffer.update(lines)
            self.private -= set(modes)
        super().reset_mode(*modes, private=private)

    def bell(self, *_):
        self.bells += 1

    @property
    def rows(self):
        """One character for each cell, so that an index is a column."""
        return [
            "".join(self.buffer[y][x].data[:1] or "\0" for x in range(self.columns))
            for y in range(self.lines)
        ]


class Emulator:
    def __init__(self, command, home, size=(80, 24), **variables):
        skip_unless_unix("a pseudo-terminal")
        self.screen = EmulatedScreen(*size)
        self.output = b""
        self._answered = 0
        self._stream = pyte.ByteStream(self.screen)
        self.master, self._slave = pty.openpty()
        self._set_size(*size)
        self._modes_found = termios.tcgetattr(self.master)
        self.process = subprocess.Popen(
            [sys.executable, "-IS", "-c", _LOGIN, *map(str, command)],
            stdin=self._slave,
            env=environment(home, **variables),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        os.close(self.master)
        os.close(self._slave)
        self.process.wait()

    @property
    def text(self):
        return "\n".join(row.replace("\0", "").rstrip() for row in self.screen.rows)

    @property
    def as_found(self):
        """Whether the terminal is as a shell needs it: echo, caret, main screen and no reports."""
        same_modes = termios.tcgetattr(self.master) == self._modes_found
        return same_modes and self.screen.private == {CARET, WRAP}

    def pump(self, timeout=0.0):
        """Take in what the program has written, waiting this long for the first of it.

        It never stops in the middle of a frame.
        """
        while select.select([self.master], [], [], timeout)[0]:
            self.take(os.read(self.master, 65536))
            timeout = PATIENCE if MID_FRAME in self.screen.private else 0

    def take(self, data):
        self.output += data
        self._stream.feed(data)

    def record(self, seconds, speed=math.inf):
        """The frames that come in this time, each with its moment, as yet unshown by `take`.

        `speed` is in bytes a second, for a slow link. Only here is the program's question answered.
        """
        frames, data, end = [], b"", time.monotonic() + seconds
        question, mark = ASK_IF_CAUGHT_UP.encode(), END_FRAME.encode()
        os.write(self.master, b"\x1b[0n" * self.output.count(question, self._answered))
        self._answered = len(self.output)
        while (left := end - time.monotonic()) > 0 or data.strip(b"\a"):
            if select.select([self.master], [], [], left if left > 0 else PATIENCE)[0]:
                chunk = os.read(self.master, int(min(65536, speed / 100)))
                time.sleep(len(chunk) / speed)
                data += chunk
                os.write(self.master, b"\x1b[0n" * data.count(question))
                *whole, data = data.replace(question, b"").split(mark)
                frames += [(time.monotonic(), frame + mark) for frame in whole]
        return frames

    def until(self, condition, what="a condition"):
        deadline = time.monotonic() + PATIENCE
        self.pump()
        while not (found := condition()):
            assert time.monotonic() < deadline, f"Waited in vain for {what}:\n{self.text}"
            self.pump(0.02)
        return found

    def see(self, pattern):
        return self.until(lambda: re.search(pattern, self.text, re.MULTILINE), repr(pattern))

    def miss(self, pattern):
        self.until(lambda: not re.search(pattern, self.text), f"the end of {pattern!r}")

    def finish(self):
        self.until(lambda: self.process.poll() is not None, "the program to end")
        self.pump()
        return self.process.returncode

    def type(self, keys):
        data = keys.encode()
        while data:
            data = data[os.write(self.master, data[:512]) :]
            self.pump()

    def paste(self, text):
        assert PASTE in self.screen.private
        self.type(f"\x1b[200~{text}\x1b[201~")

    def mouse(self, button, place, finals="M"):
        assert MOUSE in self.screen.private
        self.type("".join(f"\x1b[<{button};{place[0] + 1};{place[1] + 1}{end}" for end in finals))

    def click(self, place, button=0):
        """Press and release in one write, since the press alone may end the program."""
        self.mouse(button, place, "Mm")

    def click_on(self, words):
        self.see(re.escape(words))
        y, row = [(y, row) for y, row in enumerate(self.screen.rows) if words in row][-1]
        self.click((row.index(words), y))

    def place_of(self, square, *, own=False):
        return place_of(self.screen.rows, square, own=own)

    def mark(self, square, *, own=False):
        return mark_at(self.screen.rows, square, own=own)

    def see_mark(self, square, mark, *, own=False):
        def shown():
            with suppress(LookupError):
                return self.mark(square, own=own) == mark

        self.until(shown, f"{mark!r} on {square}")

    def stall(self):
        """Take no more output, as a dead link would, until `unstall`."""
        termios.tcflow(self._slave, termios.TCOOFF)

    def unstall(self):
        termios.tcflow(self._slave, termios.TCOON)

    def resize(self, columns, lines):
        self.pump()
        self.screen.resize(lines, columns)
        self._set_size(columns, lines)

    def _set_size(self, columns, lines):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def photograph(self):
        """What is on the screen, as a canvas from which a picture can be made."""
        canvas = Canvas(self.screen.columns, self.screen.lines, Capabilities())
        for y, row in enumerate(canvas.rows):
            for x in range(canvas.width):
                cell = self.screen.buffer[y][x]
                row[x] = cell.data, _style(cell.fg, cell.bg, cell.bold, cell.reverse)
        return canvas


class Opponent:
    """The other player: a second process, driven through `--json`."""

    def __init__(self, arguments, home):
        skip_unless_unix("select on a pipe")
        self.process = subprocess.Popen(
            [PROGRAM, *map(str, arguments), "--json"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment(home),
            bufsize=0,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGKILL)
        self.process.communicate()

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())

    def hear(self, kind, **fields):
        """The next event of this kind with these fields. Those before it are passed over."""
        while True:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], f"No {kind} came."
            event = json.loads(self.process.stdout.readline())
            if event["event"] == kind and fields.items() <= event.items():
                return event
