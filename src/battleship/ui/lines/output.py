"""Lines on standard output and standard error, whatever their encoding and whoever has gone."""

import json
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import Any, TextIO

from battleship.ui.look import Look
from battleship.ui.text import printable


class Output:
    def __init__(self, look: Look, *, as_json: bool) -> None:
        self.look, self.as_json = look, as_json
        self.broken = False
        self.errors = 0

    def say(self, *lines: str) -> None:
        self._write_lines(sys.stdout, lines)

    def event(self, name: str, /, **fields: Any) -> None:
        self.events([{"event": name} | fields])

    def events(self, events: Iterable[dict[str, Any]]) -> None:
        if lines := "\n".join(map(json.dumps, events)):
            self._write(sys.stdout, lines)

    def error(self, message: str) -> None:
        self.errors += 1
        if self.as_json:
            self.event("error", message=message)
        self._write_lines(sys.stderr, message.split("\n", 1))

    def _write_lines(self, stream: TextIO | None, lines: Iterable[str]) -> None:
        shown = [printable(line, ascii_only=self.look.ascii_only) for line in lines]
        if stream and stream.isatty():
            # The terminal would break words. A line with columns in it is left as it is.
            width = shutil.get_terminal_size().columns
            wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
            shown = [line if "  " in line else wrapper.fill(line) for line in shown]
        self._write(stream, "\n".join(shown))

    def _write(self, stream: TextIO | None, text: str) -> None:
        if stream is None:
            return
        try:
            stream.write(text + "\n")
            stream.flush()
        except OSError:
            self.broken |= stream is sys.stdout
            # Or Python would try the flush again as it exits, and print that failure.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
