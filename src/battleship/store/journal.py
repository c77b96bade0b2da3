"""A match on disk: both logs and our secrets, appended as they happen."""

import contextlib
import errno
from dataclasses import dataclass, field
from typing import Annotated

from battleship.protocol import schema, wire
from battleship.protocol.commitments import Secret
from battleship.protocol.errors import PeerError
from battleship.protocol.log import Entry
from battleship.protocol.messages import Signed
from battleship.protocol.record import Heading
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import Role
from battleship.store import blocks
from battleship.store.files import LockedFile, StoreError, reason
from battleship.store.home import Home, newer


@dataclass(frozen=True, slots=True)
class _Page:
    """One write. A secret shares its page with the commitment to it: both survive, or neither."""

    entries: Annotated[tuple[Signed, ...], schema.array(schema.struct(Signed), most=2**32)]
    secret: Annotated[Secret | None, schema.struct(Secret)] = None
    frozen: Annotated[bool | None, schema.BOOLEAN] = None


@dataclass
class Saved:
    """What a journal holds."""

    heading: Heading
    referee: Referee
    secrets: dict[int, Secret] = field(default_factory=dict)
    frozen: bool = False
    """The opponent has shown more of our log than we hold, so we must sign nothing more."""


class Journal:
    """Its writes block, on purpose: nothing can happen between signing an entry and storing it.

    With no file it stores nothing, which is how a match is played where nothing can be stored.
    """

    def __init__(self, saved: Saved, file: LockedFile | None = None, size: int = 0) -> None:
        self.saved = saved
        self._file, self._size = file, size
        self._unwritten: list[Signed] = []
        self._closed = False
        self.was_torn = False
        """Whether a write was cut short before it was opened."""
        self._ragged = False

    @classmethod
    def create(cls, home: Home, heading: Heading) -> "Journal":
        """Raises `OSError`."""
        saved = Saved(heading, Referee(heading.pairing))
        file = LockedFile(home.journal(heading.pairing.id, heading.role), create=True)
        journal = cls(saved, file)
        try:
            journal._append(blocks.PREFACE + blocks.block(wire.pack(schema.write(heading))))
            file.sync_name()
        except OSError:
            journal.discard()
            raise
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
                contents = blocks.split(data)
                saved = load(contents.payloads)
                if saved is None or saved.heading.pairing.id != match:
                    return None
                # A process that died may have made more than it synced, and we will now rely on it.
                file.sync()
                file.sync_name()
            except (FileNotFoundError, NotADirectoryError):
                return None
            except OSError as error:
                raise StoreError(
                    f"Cannot open {path}: {reason(error)}.\n"
                    "Mend that to resume the match, or add --new to start afresh."
                ) from None
            except blocks.Newer:
                raise newer(path) from None
            except (blocks.Damaged, PeerError) as error:
                raise StoreError(
                    f"{path} is damaged ({error}), and is left as it is.\n"
                    "That match cannot be resumed. Both players can add --new to start afresh."
                ) from None
            undo.pop_all()
        journal = cls(saved, file, contents.size)
        journal.was_torn = journal._ragged = contents.size < len(data)
        return journal

    @property
    def durable(self) -> bool:
        return self._file is not None

    @property
    def unwritten(self) -> int:
        """How many of the opponent's entries are not yet on disk."""
        return len(self._unwritten)

    def note(self, theirs: Signed) -> None:
        """An opponent's entry can wait for the next write: they keep it until we acknowledge it."""
        self._unwritten.append(theirs)

    def commit(self, ours: Signed, secret: Secret | None = None) -> None:
        """Store our entry, behind whatever it cites. If this raises, it must not be sent."""
        self._write(_Page((*self._unwritten, ours), secret))

    def flush(self) -> None:
        if self._unwritten:
            self._write(_Page(tuple(self._unwritten)))

    def freeze(self) -> None:
        self.saved.frozen = True
        self._write(_Page(tuple(self._unwritten), frozen=True))

    def close(self) -> None:
        self._closed = True
        if self._file:
            self._file.close()
            self._file = None

    def discard(self) -> None:
        file = self._file
        self.close()
        if file:
            with contextlib.suppress(OSError):
                file.path.unlink()

    def _write(self, page: _Page) -> None:
        self._append(blocks.block(wire.pack(schema.write(page))))
        self._unwritten.clear()

    def _append(self, data: bytes) -> None:
        if self._closed:
            raise OSError(errno.EBADF, "The journal is closed")
        if self._file is None:
            return
        # Half a block is harmless at the end of the file, and damage anywhere else.
        if self._ragged:
            self._file.truncate(self._size)
            self._file.sync()
        self._ragged = True
        self._file.write(self._size, data)
        self._file.sync()
        self._ragged = False
        self._size += len(data)


def load(payloads: list[bytes]) -> Saved | None:
    """Replay a journal's blocks. Its signatures were checked on the way in. Raises `PeerError`."""
    if not payloads:
        return None
    heading = schema.read(Heading, wire.unpack(payloads[0]))
    saved = Saved(heading, Referee(heading.pairing))
    for payload in payloads[1:]:
        page = schema.read(_Page, wire.unpack(payload))
        for signed in page.entries:
            saved.referee.apply(Entry(signed))
        if page.secret:
            saved.secrets[page.secret.game] = page.secret
        saved.frozen |= bool(page.frozen)
    return saved
