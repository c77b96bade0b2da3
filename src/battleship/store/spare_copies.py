"""Copies of finished files, kept where deleting their folder cannot reach them."""

import contextlib
import os
import tempfile
from pathlib import Path
from typing import IO

from battleship.store import files


class SpareCopies:
    """Holds them end to end in one file that has no name, and so lasts until it is closed."""

    def __init__(self, folder: Path) -> None:
        """The copies take their room on this folder's disk."""
        self._folder = folder
        self._file: IO[bytes] | None = None
        self._spans: dict[Path, tuple[int, int]] = {}

    def keep(self, path: Path) -> None:
        """A disk that has no room for the copy still has the original."""
        with contextlib.suppress(OSError):
            self._file = self._file or tempfile.TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115
            data, start = path.read_bytes(), self._file.seek(0, os.SEEK_END)
            if self._file.write(data) == len(data):
                self._spans[path] = start, len(data)

    def put_back(self) -> None:
        """Write again all that are missing, if the newest is. Raises `OSError`.

        That one is written last, so what a full disk cuts short is finished by the next call.
        """
        if self._file and self._spans and not next(reversed(self._spans)).exists():
            for path, (start, size) in self._spans.items():
                if not path.exists():
                    self._file.seek(start)
                    files.publish(path, self._file.read(size), durable=False)

    def close(self) -> None:
        if self._file:
            self._file.close()
