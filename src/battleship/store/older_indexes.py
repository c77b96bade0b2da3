"""The two JSON indexes that releases up to 84c2c17 keep. They are read once, and never written.

A new index begins from them, so that a large folder need not be verified all over again.
"""

import json
import os
import zlib
from collections.abc import Iterator
from typing import Any

from battleship.store.files import StoreError
from battleship.store.home import Home, read_json

UNREADABLE = OSError, StoreError, AttributeError, LookupError, OverflowError, TypeError, ValueError
_LAST_BLOCK = 1_024


def records(home: Home) -> list[Any]:
    """The stamp, hash and summary of each record that was found to be sound."""
    saved = read_json(home.folder / "history.json")
    rows = saved["records"]
    return list(rows.values()) if saved["crc32"] == zlib.crc32(json.dumps(rows).encode()) else []


def journals(home: Home) -> Iterator[tuple[object, ...]]:
    """A row of the index for each journal that has nothing more to tell."""
    for name, made in read_json(home.folder / "journals.json")["journals"].items():
        (size, written), record, record_stamp, is_open = made
        if record and not is_open and not _may_end_in_a_ruling(f"{home.journals}/{name}", size):
            yield name, size, written, "closed", record, *record_stamp


def _may_end_in_a_ruling(journal: str, size: int) -> bool:
    """Those releases pass over a ruling, and so what they made of its journal is incomplete."""
    try:
        with open(journal, "rb", buffering=0) as file:  # noqa: PTH123
            file.seek(max(0, size - _LAST_BLOCK), os.SEEK_SET)
            return b"ruling" in file.read(_LAST_BLOCK)
    except OSError:
        return True
