"""A match on disk: both logs and our secrets, appended as they happen.

The journal is the one truth. Records, bookmarks and the history are all rebuilt from it.
"""

import contextlib
import errno
from dataclasses import replace
from pathlib import Path

from battleship.protocol import schema, wire
from battleship.protocol.commitments import Secret
from battleship.protocol.errors import PeerError
from battleship.protocol.messages import Signed
from battleship.protocol.record import Heading
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import Role
from battleship.store import blocks, files
from battleship.store.files import CannotOpen, InUse, LockedFile, StoreError, reason
from battleship.store.home import Home, newer
from battleship.store.journal_format import HintsTaken, Page, Ruling, Saved, Venue, load
from battleship.store.summary import summarize_game

_LONGEST_HEADING = 2_048


class Journal:
    """The open, locked file of one match.

    Its writes block, on purpose: nothing can happen between signing an entry and storing it. Until
    it has a file it is kept in memory, which is how a match is played where nothing can be stored.
    """

    def __init__(self, path: Path, saved: Saved, disk: blocks.Appender | None) -> None:
        self.saved = saved
        self.was_torn = False
        """Whether a write was cut short before it was opened."""
        self.unwritten = 0
        """How many of the opponent's entries are not yet on disk."""
        self._path, self._disk = path, disk
        self._in_memory = bytearray()
        self._waiting: list[Signed] = []
        self._venue_on_disk, self._solo_hints_on_disk = saved.venue, saved.solo_hints
        self._closed = self._giving_up = False

    @classmethod
    def new(cls, home: Home, heading: Heading) -> "Journal":
        """In memory, until `make_file`."""
        path = home.journal(heading.pairing.id, heading.role)
        journal = cls(path, Saved(heading, Referee(heading.pairing)), None)
        journal._append(blocks.PREFACE + blocks.block(wire.pack(schema.write(heading))))
        return journal

    @classmethod
    def open(cls, home: Home, match: bytes, role: Role) -> "Journal | None":
        """None if we have no such match. Raises `StoreError`, leaving the file as it is."""
        path = home.journal(match, role)
        with contextlib.ExitStack() as undo:
            try:
                file = LockedFile(path, create=False)
                undo.callback(file.close)
                data = file.read()
                saved, size = _parse(path, data)
                if saved is None or saved.heading.pairing.id != match:
                    return None
                # A process that died may have made more than it synced, and we will now rely on it.
                file.sync()
                file.sync_name()
            except (FileNotFoundError, NotADirectoryError):
                return None
            except OSError as error:
                raise _cannot_open(path, error) from None
            undo.pop_all()
        journal = cls(path, saved, blocks.Appender(file, size, ragged=size < len(data)))
        journal.was_torn = size < len(data)
        return journal

    @property
    def durable(self) -> bool:
        return self._disk is not None

    @property
    def deleted(self) -> bool:
        """Whether the file has lost its name, so that it will be gone once it is closed."""
        return self._disk is not None and not self._disk.file.has_its_name()

    def note(self, entry: Signed, *, ours: bool = False) -> None:
        """An entry that the opponent holds can wait for the next write."""
        self._waiting.append(entry)
        self.unwritten += not ours

    def note_venue(self, venue: Venue) -> None:
        self.saved.venue = replace(venue, called=self.saved.venue.called)

    def note_opponent(self, name: str) -> None:
        saved = self.saved
        is_new = name != saved.record.name(saved.heading.role.other)
        saved.venue = replace(saved.venue, called=name if is_new else None)

    def note_solo_hints(self, given: bool) -> None:
        self.saved.solo_hints = given

    def commit(
        self, ours: Signed, secret: Secret | None = None, hinted: HintsTaken | None = None
    ) -> None:
        """Store our entry, behind whatever it cites. If this raises, it must not be sent."""
        self._write(Page((*self._waiting, ours), secret, hinted=hinted))
        if secret:
            self.saved.secrets[secret.game] = secret
        if hinted:
            self.saved.take(hinted)

    def flush(self) -> None:
        renamed = self.saved.venue.called != self._venue_on_disk.called
        if self._waiting or renamed or self.saved.solo_hints != self._solo_hints_on_disk:
            self._write(Page(tuple(self._waiting)))

    def touch(self) -> None:
        """Make it the journal that was last played, though nothing has been added."""
        self._write(Page(tuple(self._waiting)))

    def give_up(self) -> None:
        """Any later page undoes this, unless it is written before the journal is closed."""
        self._giving_up = True
        self._write(Page(tuple(self._waiting)))

    def note_ruling(self, ruling: Ruling) -> None:
        self._write(Page(tuple(self._waiting), given_up=self.saved.given_up or None, ruling=ruling))
        self.saved.ruling = ruling

    def make_file(self) -> None:
        """Write out all that is in memory, or in a file that was deleted. Raises `OSError`."""
        old = self._disk
        data = old.file.read()[: old.size] if old else bytes(self._in_memory)
        self._path.unlink(missing_ok=True)
        try:
            file = LockedFile(self._path, create=True)
        except InUse:
            raise OSError(errno.EBUSY, "Another process has its journal open") from None
        try:
            file.write(0, data)
            file.sync()
            file.sync_name()
        except OSError:
            file.close()
            self._path.unlink(missing_ok=True)
            raise
        if old:
            old.file.close()
        self._disk = blocks.Appender(file, len(data), ragged=False)
        self._in_memory.clear()

    def close(self) -> None:
        self._closed = True
        if self._disk:
            self._disk.file.close()
            self._disk = None

    def discard(self) -> None:
        on_disk = self.durable
        self.close()
        if on_disk:
            with contextlib.suppress(OSError):
                self._path.unlink()

    def _write(self, page: Page) -> None:
        saved = self.saved
        settled = tuple(
            summarize_game(saved.record, saved.referee.numbered(number))
            for number in range(len(saved.settled) + 1, saved.referee.settled + 1)
        )
        venue = None if saved.venue == self._venue_on_disk else saved.venue
        if settled or venue:
            page = replace(page, settled=settled or None, venue=venue)
        if self._giving_up:
            page = replace(page, given_up=True)
        if saved.solo_hints != self._solo_hints_on_disk:
            page = replace(page, solo_hints=saved.solo_hints)
        self._append(blocks.block(wire.pack(schema.write(page))))
        self._solo_hints_on_disk = saved.solo_hints
        saved.settled += settled
        saved.given_up, self._venue_on_disk = bool(page.given_up), saved.venue
        self._waiting, self.unwritten = [], 0

    def _append(self, data: bytes) -> None:
        if self._closed:
            raise OSError(errno.EBADF, "The journal is closed")
        if self._disk:
            self._disk.append(data)
        else:
            self._in_memory += data


def read(path: Path) -> Saved | None:
    """What a journal holds, even one that another process is writing. Raises `StoreError`."""
    try:
        return _parse(path, path.read_bytes())[0]
    except OSError as error:
        raise _cannot_open(path, error) from None


def read_heading(path: Path) -> Heading | None:
    """None if there is no journal, or its first block cannot be read."""
    with contextlib.suppress(OSError, blocks.Damaged, blocks.Newer, PeerError):
        for payload in blocks.split(files.read_at_most(path, _LONGEST_HEADING)).payloads:
            return schema.read(Heading, wire.unpack(payload))
    return None


def holds_nothing(path: Path) -> bool:
    """Whether it is missing, or was cut short before its first block."""
    try:
        return not blocks.split(files.read_at_most(path, _LONGEST_HEADING)).payloads
    except FileNotFoundError:
        return True
    except (OSError, blocks.Damaged, blocks.Newer):
        return False  # opening it says more


def _parse(path: Path, data: bytes) -> tuple[Saved | None, int]:
    """Also gives the size of the whole blocks."""
    try:
        contents = blocks.split(data)
        return load(contents.payloads), contents.size
    except blocks.Newer:
        raise newer(path) from None
    except (blocks.Damaged, PeerError) as error:
        raise StoreError(
            f"{path} is damaged ({error}), and is left as it is.\n"
            "That match cannot be resumed. Both players can add --new to start afresh."
        ) from None


def _cannot_open(path: Path, error: OSError) -> StoreError:
    return CannotOpen(
        f"Cannot open {path}: {reason(error)}.\n"
        "Mend that to resume the match, or add --new to start afresh."
    )
