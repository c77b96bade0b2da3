"""The log that BATTLESHIP_DEBUG asks for. It holds no key, fleet, salt or code."""

import contextlib
import logging
import os

from battleship import __version__
from battleship.store import files
from battleship.store.home import Home

_MOST_KEPT = 2**20


def start_log(home: Home, command: str | None) -> None:
    """Append to `debug.log` in the state folder, afresh once it has grown large."""
    path = home.folder / "debug.log"
    with contextlib.suppress(OSError):
        files.make_folder(home.folder)
        large = path.exists() and path.stat().st_size > _MOST_KEPT
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | (os.O_TRUNC if large else 0), 0o600))
        handler = logging.FileHandler(path, encoding="utf-8", errors="replace")
        handler.setFormatter(logging.Formatter("%(asctime)s %(process)d %(name)s: %(message)s"))
        logging.raiseExceptions = False  # or a full disk would put tracebacks across the boards
        logging.getLogger().addHandler(handler)
        logging.getLogger("battleship").setLevel(logging.INFO)
        logging.getLogger(__name__).info("battleship %s, %s", __version__, command or "the menu")
