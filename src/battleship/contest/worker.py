"""A process for work that may hang, crash or print, or that must not take time from our own.

It is a fresh interpreter on every system. `multiprocessing` would run the caller's script again in
it, would import a pupil's random.py from the working folder, and cannot fix its hash seed.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from battleship.contest.child import MARK_BYTES, NO_MARK, Reply, Supervisor

if sys.platform == "linux":
    import fcntl

T = TypeVar("T")

_START = (
    "import sys; sys.path.append(sys.argv.pop());"
    "from battleship.contest.child import serve; serve()"
)
_MOST_LAST_WORDS = 2**16


class Died(OSError):
    """The process ended before its work was done."""

    def __init__(self, status: int, mark: int | None, last_words: str) -> None:
        why = last_words.strip().rpartition("\n")[2] or f"status {status}"
        super().__init__(f"a process of ours ended unexpectedly ({why})")
        self.status, self.last_words = status, last_words
        self.mark = mark
        """What the work gave to `start_move`, if it was during a bot's move."""
        self.late = last_words.startswith("Timeout")
        """Whether it was the clock that ended it."""


class Worker:
    """Does one piece of work at a time. The process starts with the first, and after a death."""

    def __init__(self) -> None:
        self._process: _Process | None = None
        self._closed = False
        self._lock = threading.Lock()

    def do(
        self,
        work: Callable[[Supervisor], T],
        clock: float | None = None,
        hear: Callable[[Any], None] = lambda news: None,
    ) -> T:
        """Blocks. The work and its result are pickled, and each move in it has `clock` seconds.

        Raises `Died`, another `OSError` if no process can be started, or whatever the work raises.
        """
        with self._lock:
            if self._closed:
                raise Died(0, None, "")
            process = self._process = self._process or _Process()
        try:
            reply, value = process.exchange((work, clock))
            while reply in (Reply.NEWS, Reply.WANTS_LINE):
                if reply is Reply.NEWS:
                    hear(value)
                    reply, value = process.receive()
                else:
                    reply, value = process.exchange(sys.stdin.readline() if sys.stdin else "")
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise self._stop() from None
        if reply is Reply.RAISED:
            raise value
        return cast(T, value)

    def close(self) -> None:
        """End the process at once, even while another thread waits in `do`."""
        self._closed = True
        self._stop()

    def _stop(self) -> Died:
        with self._lock:
            process, self._process = self._process, None
            return process.kill() if process else Died(0, None, "")


class _Process:
    def __init__(self) -> None:
        self._last_words = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115, until `kill`
        self._last_words.write(NO_MARK.to_bytes(MARK_BYTES, sys.byteorder, signed=True))
        self._held = contextlib.ExitStack()
        self._popen = _start_apart(
            [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])],
            self._held,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._last_words,
            # Or a set of strings would come out in another order in each process.
            env=os.environ | {"PYTHONHASHSEED": "0"},
        )
        assert self._popen.stdin and self._popen.stdout
        self._requests, self._replies = self._popen.stdin, self._popen.stdout

    def exchange(self, request: object) -> tuple[Reply, Any]:
        self._requests.write(pickle.dumps(request))
        self._requests.flush()
        return self.receive()

    def receive(self) -> tuple[Reply, Any]:
        return cast(tuple[Reply, Any], pickle.load(self._replies))

    def kill(self) -> Died:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self._popen.kill()
            else:
                os.killpg(self._popen.pid, signal.SIGKILL)
        status = self._popen.wait()
        self._held.close()
        self._replies.close()
        with contextlib.suppress(OSError):
            self._requests.close()
        with self._last_words as file:
            file.seek(0)
            mark = int.from_bytes(file.read(MARK_BYTES), sys.byteorder, signed=True)
            words = file.read(_MOST_LAST_WORDS).decode(errors="replace")
        return Died(status, None if mark == NO_MARK else mark, words)


def _start_apart(
    command: list[str], held: contextlib.ExitStack, **how: Any
) -> subprocess.Popen[bytes]:
    """With no terminal of ours, so that Ctrl-C does not reach it and it cannot write there."""
    if sys.platform == "win32":
        return subprocess.Popen(command, creationflags=subprocess.CREATE_NO_WINDOW, **how)
    elif sys.platform == "linux":  # noqa: RET505, since mypy follows only a chain
        # A child notices that we have gone only if its bot lets another thread run. Here the
        # system can be asked to kill it as soon as our end of this pipe closes.
        theirs, ours = os.pipe()
        for end in (theirs, ours):
            held.callback(os.close, end)
        popen = subprocess.Popen(command, start_new_session=True, pass_fds=[theirs], **how)
        fcntl.fcntl(theirs, fcntl.F_SETOWN, -popen.pid)
        fcntl.fcntl(theirs, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_ASYNC)
        return popen
    else:
        return subprocess.Popen(command, start_new_session=True, **how)
