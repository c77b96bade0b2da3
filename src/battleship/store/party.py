"""An organiser's folder for one party: what has happened, the games under way, and the records."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

from battleship.protocol import record, schema, wire
from battleship.protocol.errors import Malformed, PeerError
from battleship.protocol.log import Entry
from battleship.protocol.messages import Signed
from battleship.protocol.record import Record
from battleship.store import blocks, files
from battleship.store.files import InUse, LockedFile, StoreError, reason
from battleship.store.home import Home, newer
from battleship.store.party_format import (
    FORMAT,
    HAPPENINGS,
    Changed,
    Happening,
    PartyLog,
    PartySettings,
    Reached,
    has_play,
)
from battleship.store.spare_copies import SpareCopies

_MAGIC = b"battleship party\n"
_PREFACE = blocks.preface(_MAGIC, FORMAT)
_EVENING_SECONDS = 6 * 3600
_PARTIES_LOOKED_AT = 16
_SPARE_BYTES = 2**16
"""More than a game's record takes."""


def party_files(home: Home) -> list[Path]:
    """The one last written comes first."""
    return sorted(home.parties.glob("*/party.log"), key=lambda path: -path.stat().st_mtime_ns)


def kept_parties(home: Home) -> Iterator[PartyLog]:
    """Recent ones with games left to finish, which their settings would take up. Newest first."""
    met = []
    for path in party_files(home)[:_PARTIES_LOOKED_AT]:
        with contextlib.suppress(StoreError):
            if (log := read_log(path)) and has_play(log.past) and log.settings not in met:
                met.append(log.settings)
                if log.is_in_play and (not log.is_over or _is_of_this_evening(path)):
                    yield log


def _is_of_this_evening(path: Path) -> bool:
    return path.stat().st_mtime > time.time() - _EVENING_SECONDS


def read_log(path: Path, file: LockedFile | None = None) -> PartyLog | None:
    """None if it was cut short before its settings were written. Raises `StoreError`."""
    try:
        payloads, size = blocks.split(file.read() if file else path.read_bytes(), _MAGIC, FORMAT)
        if not payloads:
            return None
        past = [HAPPENINGS.read(wire.unpack(block)) for block in payloads[1:]]
        return PartyLog(schema.read(PartySettings, wire.unpack(payloads[0])), past, size)
    except blocks.Newer:
        raise newer(path) from None
    except (OSError, blocks.Damaged, PeerError) as error:
        raise _cannot_open(path, error) from None


def _cannot_open(path: Path, error: Exception) -> StoreError:
    why = reason(error) if isinstance(error, OSError) else f"it is damaged ({error})"
    return StoreError(
        f"Cannot open {path}: {why}. It is left as it is.\nAdd --new to start another party."
    )


class PartyFolder:
    """One party's files, which one process has open. Raises `OSError` where it writes."""

    def __init__(self, file: LockedFile, log: PartyLog) -> None:
        self.folder, self.settings = file.path.parent, log.settings
        self.records = self.folder / "records"
        self.past = log.past
        """What had happened when it was opened."""
        self.has_play = has_play(log.past)
        self.rewritten = 0
        """How many times the party's file has been deleted under us, and written again."""
        self._file = blocks.Appender(file, log.size, ragged=True)
        self._games: dict[bytes, blocks.Appender] = {}
        self._spares = SpareCopies(self.folder)
        for path in self.records.glob("*.record"):
            self._spares.keep(path)

    @classmethod
    def create(cls, home: Home, settings: PartySettings, date: str) -> "PartyFolder":
        path = home.parties / f"{date}-{os.urandom(3).hex()}" / "party.log"
        data = _PREFACE + blocks.block(wire.pack(schema.write(settings)))
        return cls(_new_file(path, data).file, PartyLog(settings, [], len(data)))

    @classmethod
    def reopen(
        cls, home: Home, settings: PartySettings, *, stays: bool = False, is_kept: bool = False
    ) -> "PartyFolder | None":
        """The newest party on these settings that no other process has open, unless it is over.

        If an unfinished one `is_kept`, any in which nothing was played gives way to that.
        If it `stays`, one that is over is reopened too, for a friendly match of the same evening.
        Raises `StoreError`, if the newest of all cannot be read.
        """
        for newer_ones, path in enumerate(party_files(home)):
            with contextlib.ExitStack() as undo:
                try:
                    file = LockedFile(path, create=False)
                    undo.callback(file.close)
                    log = read_log(path, file)
                except InUse:
                    continue
                except (OSError, StoreError) as error:
                    if newer_ones:
                        continue
                    problem = _cannot_open(path, error) if isinstance(error, OSError) else error
                    raise problem from None
                if log and log.settings == settings:
                    if is_kept and not has_play(log.past):
                        continue
                    lately = _is_of_this_evening(path)
                    if log.is_over and not (stays and lately and log.has_friendlies):
                        return None
                    file.write(0, _PREFACE)
                    undo.pop_all()
                    return cls(file, log)
        return None

    @property
    def reached(self) -> Reached:
        """Where it last listened."""
        return next((h for h in reversed(self.past) if isinstance(h, Reached)), Reached(0, 0, ""))

    @property
    def latest_settings(self) -> PartySettings:
        changes = (h.settings for h in reversed(self.past) if isinstance(h, Changed))
        return next(changes, self.settings)

    def keep_on_disk(self) -> None:
        """Write again whatever has been deleted."""
        if not self._file.file.has_its_name():
            self._file = _again(self._file)
            self.rewritten += 1
            for match, game in self._games.items():
                self._games[match] = _again(game)
        self._spares.put_back()

    def check_room(self) -> None:
        """Raise `OSError` unless a result could be stored now."""
        files.publish(spare := self.folder / "spare", bytes(_SPARE_BYTES), durable=False)
        spare.unlink()

    def note(self, *happenings: Happening) -> None:
        self.keep_on_disk()
        packed = (wire.pack(HAPPENINGS.write(happening)) for happening in happenings)
        self._file.append(b"".join(map(blocks.block, packed)))
        self.has_play |= has_play(happenings)

    def note_entry(self, match: bytes, entry: Signed) -> None:
        """Not synced: whatever a power cut takes, the players hand back."""
        if match not in self._games:
            self.entries(match)
        block = blocks.block(wire.pack(schema.write(entry)))
        self._games[match].append(block, sync=False)

    def entries(self, match: bytes) -> list[Entry]:
        """Of a game under way, as far as they can be read. It opens the game's file."""
        path = self._game_path(match)
        file = LockedFile(path, create=not path.exists())
        try:
            payloads, size = blocks.split(file.read(), _MAGIC)
            found = [Entry(schema.read(Signed, wire.unpack(payload))) for payload in payloads]
        except (blocks.Damaged, blocks.Newer, Malformed):
            found, size = [], 0
        appender = blocks.Appender(file, size, ragged=True)
        try:
            if size == 0:
                appender.append(blocks.preface(_MAGIC), sync=False)
        except OSError:
            file.close()
            raise
        self._games[match] = appender
        return found

    def record_path(self, match: bytes) -> Path:
        return self.records / _record_name(match)

    def save_record(self, match: Record) -> Path:
        self.keep_on_disk()
        path = self.record_path(match.heading.pairing.id)
        files.publish(path, record.encode(match.heading, match.referee.logs))
        self._spares.keep(path)
        return path

    def forget_entries(self, match: bytes) -> None:
        """Once its record and its result are stored."""
        if game := self._games.pop(match, None):
            game.file.close()
        with contextlib.suppress(OSError):
            self._game_path(match).unlink()

    def home_of_bot(self, number: int) -> Home:
        return Home(self.folder / "bots" / str(number))

    def close(self) -> None:
        for appender in (self._file, *self._games.values()):
            appender.file.close()
        self._spares.close()

    def _game_path(self, match: bytes) -> Path:
        return self.folder / "games" / f"{match.hex()[:32]}.log"


def _new_file(path: Path, data: bytes) -> blocks.Appender:
    file = blocks.Appender(LockedFile(path, create=True), 0, ragged=False)
    try:
        file.append(data)
        file.file.sync_name()
    except OSError:
        file.file.close()
        path.unlink(missing_ok=True)
        raise
    return file


def _again(old: blocks.Appender) -> blocks.Appender:
    old.file.path.unlink(missing_ok=True)
    new = _new_file(old.file.path, old.file.read()[: old.size])
    old.file.close()
    return new


def records_of(home: Home, match: bytes) -> list[Path]:
    """The records, of any party here, that are named for this match."""
    return list(home.parties.glob(f"*/records/{_record_name(match)}"))


def _record_name(match: bytes) -> str:
    return f"{match.hex()[:12]}.record"
