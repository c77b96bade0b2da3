"""Lines on standard output and standard error, whatever their encoding and whoever has gone."""

import codecs
import errno
import json
import math
import os
import shutil
import sys
import textwrap
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TextIO

from battleship.store.files import reason
from battleship.ui.look import Look
from battleship.ui.printable import printable
from battleship.ui.thread_writer import ThreadWriter

# Windows says that the argument is invalid when the reader of a pipe has gone.
_READER_GONE = {errno.EPIPE, errno.ECONNRESET, *([errno.EINVAL] * (sys.platform == "win32"))}
_MOST_QUEUED = 256 * 1024
"""Characters waiting, past which whoever makes more output must wait for room."""
_LAST_CHANCE_SECONDS = 0.3


class Output:
    """Writes sentences, JSON events and errors, and notes if standard output stops taking them."""

    def __init__(self, look: Look, *, as_json: bool) -> None:
        self.look, self.as_json = look, as_json
        self.broken = threading.Event()
        """Set once nothing more can be written to standard output."""
        self.lost = ""
        """Why not, unless it is only that the reader has closed its pipe."""
        self._writer: ThreadWriter | None = None
        self._patience = math.inf

    @contextmanager
    def queued(self) -> Iterator[None]:
        """Within this, no write blocks and none is dropped. Leaving waits until all are made."""
        self._writer = writer = ThreadWriter()
        try:
            yield
        except KeyboardInterrupt:
            self.hurry()
            raise
        finally:
            self._writer = None
            writer.wait(self._patience)
            writer.close()

    def hurry(self) -> None:
        """A signal has come, so leaving `queued` will not wait for a reader who has stopped."""
        self._patience = _LAST_CHANCE_SECONDS

    def has_room(self) -> bool:
        return not (self._writer and self._writer.backlog > _MOST_QUEUED)

    async def wait_for_room(self) -> None:
        """Until the queue is not full. If it is not, this returns at once, with no checkpoint."""
        while self._writer and not self.has_room():
            import trio

            room = trio.Event()
            self._writer.when_down_to(_MOST_QUEUED, room.set)
            await room.wait()

    def say(self, *lines: str) -> None:
        self._write_lines(sys.stdout, lines)

    def event(self, name: str, /, **fields: Any) -> None:
        self.events([{"event": name} | fields])

    def events(self, events: Iterable[dict[str, Any]]) -> None:
        self.write("".join(f"{json.dumps(event)}\n" for event in events))

    def error(self, message: str) -> None:
        if self.as_json:
            self.event("error", message=message)
        self._write_lines(sys.stderr, message.split("\n", 1))

    def write(self, text: str) -> None:
        """Text that is already safe and laid out."""
        self._send(sys.stdout, text)

    def _write_lines(self, stream: TextIO | None, lines: Iterable[str]) -> None:
        shown = [printable(line, ascii_only=self.look.ascii_only) for line in lines]
        if stream and stream.isatty():
            # The terminal would break words. A line with columns in it is left as it is.
            width = shutil.get_terminal_size().columns
            wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
            shown = [line if "  " in line else wrapper.fill(line) for line in shown]
        self._send(stream, "\n".join(shown) + "\n")

    def _send(self, stream: TextIO | None, text: str) -> None:
        if self._writer:
            self._writer.put(partial(self._write_now, stream), text)
        else:
            self._write_now(stream, text)

    def _write_now(self, stream: TextIO | None, text: str) -> None:
        if not text or (stream is sys.stdout and self.broken.is_set()):
            return
        try:
            if stream is None:
                raise OSError(errno.EBADF, "It is closed")
            _write_unbuffered(stream, text)
        except OSError as error:
            if stream is sys.stdout:
                self.lost = "" if error.errno in _READER_GONE else reason(error)
                self.broken.set()


def _write_unbuffered(stream: TextIO, text: str) -> None:
    """Below the buffer, whose lock a thread that is stuck here would hold as Python exits."""
    file = getattr(stream.buffer, "raw", stream.buffer)
    data = memoryview(_encoder(stream.encoding).encode(text.replace("\n", os.linesep)))
    while data:
        written = file.write(data)
        if written is None:  # a full pipe that someone has made non-blocking
            time.sleep(0.01)
        data = data[written:]


@cache
def _encoder(encoding: str) -> codecs.IncrementalEncoder:
    return codecs.getincrementalencoder(encoding)("replace")
