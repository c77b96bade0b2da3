"""The state folder and its small files. Quick to import: the first screen waits for it."""

import contextlib
import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from battleship.rules.ruleset import Role
from battleship.store import files
from battleship.store.files import FromNewerRelease, InUse, LockedFile, StoreError

FORMAT = 1


class Bookmark(NamedTuple):
    """Marks a match as unfinished, and says where its opponent was. The journal has the rest."""

    match: bytes
    role: Role
    opponent_key: bytes
    opponent: str
    address: str
    """For a guest, the host's; for a host, what it was bound to, if anything."""
    port: int
    level: str | None = None
    """The computer's, in a solo match."""
    web_port: int | None = None
    """The host's, if its guest was a page."""
    ended: bool = False
    """Whether it lacks only a verdict, with nothing more to play."""


class Settings(NamedTuple):
    """The player's choices that last from one run to the next."""

    name: str | None = None
    animation: bool = True


class Home:
    """The state folder: where each file lives, and the small ones themselves."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.identity_file = folder / "identity.json"
        self.journals = folder / "journals"
        self.records = folder / "records"
        self.index = folder / "index.sqlite"
        self.parties = folder / "parties"
        self.web_file = folder / "web.json"
        self._settings = folder / "settings.json"
        self._bookmarks = folder / "unfinished"
        self._unwritten: dict[Path, Bookmark] = {}
        """Bookmarks that the disk refused. They still count, or a full disk would hide a match."""

    @classmethod
    def of_user(cls) -> "Home":
        if chosen := os.environ.get("BATTLESHIP_HOME"):
            return cls(files.as_others_see(files.typed_path(chosen).absolute()))
        import platformdirs

        return cls(files.as_others_see(platformdirs.user_data_path("battleship", appauthor=False)))

    def of_computer(self, level: str) -> "Home":
        """The solo opponent is a peer like any other, with its own key, journals and memory."""
        return Home(self.folder / "computer" / level)

    def journal(self, match: bytes, role: Role) -> Path:
        return self.journals / f"{match.hex()[:32]}-{role}.journal"

    def identity(self, first: bytes | None = None) -> bytes:
        """The seed of our key. If there is none, `first` or a new one is stored, or `OSError`."""
        path = self.identity_file
        if not os.path.lexists(path):
            # Of two processes that race here, one wins and both read its key back.
            write_json(path, {"seed": (first or os.urandom(32)).hex()}, replace=False)
        try:
            seed = read_json(path).get("seed")
        except OSError as error:
            raise StoreError(
                f"Cannot read {path}: {files.reason(error)}.\nMend that, since it holds your key."
            ) from None
        if not (isinstance(seed, str) and re.fullmatch("[0-9a-f]{64}", seed)):
            raise _damaged(path)
        return bytes.fromhex(seed)

    def settings(self) -> Settings:
        """Whatever is missing or cannot be read has its default."""
        saved = {}
        with contextlib.suppress(OSError, StoreError):
            saved = read_json(self._settings)
        name = saved.get("name")
        return Settings(
            name if isinstance(name, str) else None, saved.get("animation") is not False
        )

    def remember(self, **changes: str | bool) -> bool:
        """Store these `Settings` and keep every other key. False if that could not be done."""
        try:
            saved = read_json(self._settings) if self._settings.exists() else {}
            if saved | changes != saved:
                write_json(self._settings, saved | changes, durable=False)
        except (OSError, StoreError):
            return False
        return True

    def bookmarks(self, role: Role | None = None, *, lost: bool = False) -> list[Bookmark]:
        """The most recently played first. One that cannot be read marks nothing.

        `lost` includes those whose journal is gone.
        """
        found = []
        with contextlib.suppress(OSError):
            for path in {*self._unwritten, *self._bookmarks.glob("*.json")}:
                with contextlib.suppress(OSError, StoreError, KeyError, TypeError, ValueError):
                    mark = self._unwritten.get(path) or _bookmark(read_json(path))
                    journal = self.journal(mark.match, mark.role)
                    played = (path if lost and not journal.exists() else journal).stat().st_mtime_ns
                    found.append((played, mark))
        found.sort(key=lambda pair: (-pair[0], pair[1].match))
        return [mark for _, mark in found if role in (None, mark.role)]

    def check_bookmarks(self) -> None:
        """Raise `StoreError` for one that `bookmarks` had to pass over."""
        with contextlib.suppress(OSError):
            for path in self._bookmarks.glob("*.json"):
                read_json(path)

    def resumable(self) -> list[Bookmark]:
        return [mark for mark in self.bookmarks() if not self.in_use(mark)]

    def in_use(self, mark: Bookmark) -> bool:
        """Whether another process has that match open."""
        with contextlib.suppress(OSError):
            try:
                LockedFile(self.journal(mark.match, mark.role), create=False).close()
            except InUse:
                return True
        return False

    def is_marked(self, match: bytes, role: Role) -> bool:
        return os.path.lexists(self._bookmark_path(match, role))

    def mark(self, mark: Bookmark) -> None:
        path = self._bookmark_path(mark.match, mark.role)
        try:
            read_json(path)
        except FromNewerRelease:
            return
        except (OSError, StoreError):
            pass
        keys = {"match": mark.match.hex(), "opponent_key": mark.opponent_key.hex()}
        self._unwritten[path] = mark
        write_json(path, mark._asdict() | keys, durable=False)
        del self._unwritten[path]

    def unmark(self, match: bytes, role: Role) -> None:
        """The journal stays, for an opponent who still lacks a reveal."""
        self._unwritten.pop(self._bookmark_path(match, role), None)
        with contextlib.suppress(OSError):
            self._bookmark_path(match, role).unlink()

    def _bookmark_path(self, match: bytes, role: Role) -> Path:
        return self._bookmarks / self.journal(match, role).with_suffix(".json").name


def read_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise _damaged(path) from None
    if not isinstance(value, dict) or type(value.get("format")) is not int:
        raise _damaged(path)
    if value["format"] != FORMAT:
        raise newer(path)
    return value


def write_json(
    path: Path, value: dict[str, Any], *, replace: bool = True, durable: bool = True
) -> None:
    data = json.dumps({"format": FORMAT} | value).encode() + b"\n"
    files.publish(path, data, replace=replace, durable=durable)


def newer(path: Path) -> StoreError:
    return FromNewerRelease(
        f"{path} was written by a newer release of Battleship, and is left as it is.\n"
        "Upgrade to open it."
    )


def _damaged(path: Path) -> StoreError:
    return StoreError(
        f"{path} is damaged, and is left as it is.\nRestore it, or move it away to start afresh."
    )


def _bookmark(saved: dict[str, Any]) -> Bookmark:
    return Bookmark(
        bytes.fromhex(saved["match"]),
        Role(saved["role"]),
        bytes.fromhex(saved["opponent_key"]),
        str(saved["opponent"]),
        str(saved["address"]),
        int(saved["port"]) % 65536,
        saved["level"] and str(saved["level"]),
        int(saved.get("web_port") or 0) % 65536 or None,
        saved.get("ended") is True,
    )
