"""The far end of a `Worker`: a process that does what it is sent, and ends when its parent does."""

import faulthandler
import io
import math
import mmap
import os
import pickle
import queue
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from os import _exit
from time import monotonic
from typing import Any, BinaryIO, NoReturn, TypeVar, cast

T = TypeVar("T")

MARK_BYTES = 8
NO_MARK = -1
_SLACK_SECONDS = 0.05
"""A move may overrun by this much. Setting the alarm takes far longer than a quick bot's move."""
MOST_LINES, _MOST_CHARACTERS = 200, 20_000
"""Of what is printed in one move, or after one command to a debugger."""
_CUT = (
    f"[The rest of what this move prints is left out. At most {MOST_LINES} lines, "
    f"or {_MOST_CHARACTERS:,} characters, are shown.]\n"
)

is_child = False


class Reply(Enum):
    """What a child sends, with a value."""

    DONE = auto()
    RAISED = auto()
    NEWS = auto()
    """For whoever is listening. The work goes on."""
    WANTS_LINE = auto()


class Printed(str):
    """News that the work has printed this text."""


class Supervisor:
    """What a piece of work reports to. This one is for work in our own process, with no clock."""

    def __init__(self, hear: Callable[[Any], None] = lambda news: None) -> None:
        self.tell = hear

    def start_move(self, mark: int) -> None:
        """A bot's time starts now. If the process ends during the move, `Died` has this mark."""

    def stop_clock(self) -> None:
        """What follows is our own work, and no bot's."""

    def use_terminal(self) -> None:
        """From now on `print` and a debugger work."""


def unsupervised(work: Callable[[], T], supervisor: Supervisor) -> T:
    return work()


class _Printing:
    """What one move prints, as far as it is shown."""

    def __init__(self) -> None:
        self._lines, self._characters = MOST_LINES, _MOST_CHARACTERS
        self.unshown = deque[str](maxlen=4)
        """The last few pieces. If a debugger has opened, they are its greeting and its prompt."""

    def shown(self, text: str) -> str:
        if self.unshown:
            self.unshown.append(text[-_MOST_CHARACTERS:])
            return ""
        *lines, rest = text[: self._characters].split("\n", self._lines)
        part = "".join(f"{line}\n" for line in lines) + rest * (len(lines) < self._lines)
        self._lines -= len(lines)
        self._characters -= len(part)
        if part == text:
            return text
        self.unshown.append(text[len(part) :][-_MOST_CHARACTERS:])
        return part + "\n" * bool(self._lines) + _CUT


class _Child(Supervisor):
    """It takes the standard streams for itself, and leaves the null device in their place.

    Standard error is a file that the parent reads after a death. It begins with the mark, and
    faulthandler adds the stack. That is also the clock, since it needs no turn in the interpreter,
    and so stops even a bot that is stuck in one long multiplication.
    """

    def __init__(self) -> None:
        super().__init__(lambda news: self._send(Reply.NEWS, news))
        requests, replies, self._last_words = map(os.dup, range(3))
        null = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(null, stream)
        sys.stdout = sys.stderr = os.fdopen(null, "w", encoding="utf-8", errors="replace")
        sys.breakpointhook = lambda *arguments, **options: None
        if sys.platform != "win32":
            # Or a process that a bot has forked would hide our end from the parent.
            os.register_at_fork(after_in_child=lambda: os.dup2(null, replies))
        faulthandler.enable(self._last_words)
        os._exit = self._exit_with_stack
        self._mark = memoryview(mmap.mmap(self._last_words, MARK_BYTES)).cast("q")
        os.lseek(self._last_words, 0, os.SEEK_END)  # on Windows, mapping a file rewinds it
        self._replies, self._sending = os.fdopen(replies, "wb"), threading.Lock()
        self._inbox = queue.SimpleQueue[Any]()
        self._clock: float | None = None
        self._renew_at = -math.inf
        self._printing: _Printing | None = None
        threading.Thread(target=self._listen, args=(requests,), daemon=True).start()

    def serve(self) -> None:
        while True:
            work, self._clock = self._inbox.get()
            try:
                reply = Reply.DONE, work(self)
            except Exception as error:
                reply = Reply.RAISED, error
            self.stop_clock()
            self._send(*reply)

    def start_move(self, mark: int) -> None:
        self._mark[0], self._printing = mark, None
        if monotonic() > self._renew_at and self._clock:
            self._renew_at = monotonic() + _SLACK_SECONDS
            seconds = self._clock + _SLACK_SECONDS
            faulthandler.dump_traceback_later(seconds, file=self._last_words, exit=True)

    def stop_clock(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._mark[0], self._renew_at = NO_MARK, -math.inf

    def use_terminal(self) -> None:
        sys.stdin, sys.stdout, sys.stderr = (_Terminal(self).as_text() for _ in range(3))
        sys.breakpointhook = sys.__breakpointhook__

    def print(self, text: str) -> None:
        self._printing = self._printing or _Printing()
        if shown := self._printing.shown(text):
            self.tell(Printed(shown))

    def read_line(self) -> str:
        """A person is debugging, so the clock is off for good."""
        faulthandler.cancel_dump_traceback_later()
        if self._printing:
            self.tell(Printed("".join(self._printing.unshown)))
        self._clock = self._printing = None
        self._send(Reply.WANTS_LINE, None)
        return str(self._inbox.get())

    def _exit_with_stack(self, status: int) -> NoReturn:
        faulthandler.dump_traceback(self._last_words, all_threads=False)
        _exit(status)

    def _send(self, reply: Reply, value: object) -> None:
        with self._sending:
            self._replies.write(pickle.dumps((reply, value)))
            self._replies.flush()

    def _listen(self, requests: int) -> None:
        """The pipe closes however the parent ends."""
        stream = os.fdopen(requests, "rb")
        try:
            while True:
                self._inbox.put(pickle.load(stream))
        finally:
            _end()


class _Terminal(io.RawIOBase):
    """The parent's terminal, as a stream."""

    def __init__(self, child: _Child) -> None:
        self._child = child

    def as_text(self) -> io.TextIOWrapper:
        stream = cast(BinaryIO, self)
        return io.TextIOWrapper(stream, "utf-8", "replace", newline="", write_through=True)

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._child.print(bytes(data).decode(errors="replace"))
        return len(data)

    def readinto(self, buffer: Any) -> int:
        line = self._child.read_line().encode(errors="replace")[: len(buffer)]
        buffer[: len(line)] = line
        return len(line)


def _end() -> None:
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)  # with anything that a bot has started
    _exit(1)


def serve() -> None:
    global is_child
    is_child = True
    try:
        _Child().serve()
    except BrokenPipeError:
        _end()
    finally:
        _exit(1)  # which waits for no thread that a bot has started
