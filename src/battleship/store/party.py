"""An organiser's folder for one party: what has happened, the games under way, and the records."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from battleship.protocol import limits, party_frames, record, schema, wire
from battleship.protocol.errors import Malformed, PeerError
from battleship.protocol.log import Entry, Pairing
from battleship.protocol.messages import Signed, WrittenRules
from battleship.protocol.record import Record
from battleship.protocol.schema import Bytes32, Count, Flag, Name, Number, Tagged
from battleship.rules.ruleset import Role
from battleship.store import blocks, files
from battleship.store.files import InUse, LockedFile, StoreError, reason
from battleship.store.home import Home, newer

_MAGIC = b"battleship party\n"
_Limit = Annotated[int | None, schema.nullable(schema.integer(1))]
_Words = Annotated[str, schema.text(limits.REASON_BYTES)]


@dataclass(frozen=True, slots=True)
class PartySettings:
    """What the organiser asked for. It is the first block of the party's file."""

    rules: WrittenRules
    rounds: Number = 1
    clock: Number = 90
    seconds: _Limit = None
    """After which no more games start."""
    players: _Limit = None
    """How many make it start by itself."""
    bots: Annotated[tuple[str, ...], schema.array(schema.text(64))] = ()


@dataclass(frozen=True, slots=True)
class Reached:
    """Where the organiser listened, so that the players find it there again."""

    port: Count
    web_port: Count
    code: _Words


@dataclass(frozen=True, slots=True)
class Joined:
    """A new player, who takes the next number."""

    key: Bytes32
    name: Name
    bot: Flag


@dataclass(frozen=True, slots=True)
class Begun:
    """Pairing has begun."""


@dataclass(frozen=True, slots=True)
class Paired:
    """Two players, by number, have been given a match."""

    pairing: Annotated[Pairing, schema.struct(Pairing)]
    host: Count
    guest: Count
    began: Count


@dataclass(frozen=True, slots=True)
class Ruling(party_frames.Ruling):
    """A game's result, with what the standings need of it besides."""

    shots: Count
    """The winner's."""
    cheats: Annotated[tuple[Role, ...], schema.array(schema.one_of(Role))]


@dataclass(frozen=True, slots=True)
class Removed:
    """The organiser has put a player out."""

    player: Count


@dataclass(frozen=True, slots=True)
class Elapsed:
    """The seconds of play so far, for a party with a time limit."""

    seconds: Count


@dataclass(frozen=True, slots=True)
class Stopped:
    """No more games start. Once it is `final`, the party is over."""

    final: Flag


Happening = Reached | Joined | Begun | Paired | Ruling | Removed | Elapsed | Stopped
_HAPPENINGS = Tagged[Happening](Happening, decided=Ruling)


class PartyFolder:
    """One party's files, which one process has open. Raises `OSError` where it writes."""

    def __init__(self, file: blocks.Appender, settings: PartySettings) -> None:
        self.folder, self.settings = file.file.path.parent, settings
        self.records = self.folder / "records"
        self.past: list[Happening] = []
        """What had happened when it was opened."""
        self._file = file
        self._games: dict[bytes, blocks.Appender] = {}

    @classmethod
    def create(cls, home: Home, settings: PartySettings, date: str) -> "PartyFolder":
        path = home.parties / f"{date}-{os.urandom(3).hex()}" / "party.log"
        file = blocks.Appender(LockedFile(path, create=True), 0, ragged=False)
        file.append(blocks.preface(_MAGIC) + blocks.block(wire.pack(schema.write(settings))))
        file.file.sync_name()
        return cls(file, settings)

    @classmethod
    def reopen(cls, home: Home, settings: PartySettings) -> "PartyFolder | None":
        """The newest party on these settings that no other process has open, unless it is over.

        Raises `StoreError`, if the newest of all cannot be read.
        """
        paths = sorted(home.parties.glob("*/party.log"), key=lambda path: -path.stat().st_mtime_ns)
        for path in paths:
            try:
                party = cls._open(path)
            except InUse:
                continue
            except StoreError:
                if path == paths[0]:
                    raise
                continue
            if party and party.settings == settings and Stopped(final=True) not in party.past:
                return party
            if party:
                party.close()
            if party and party.settings == settings:
                break
        return None

    @classmethod
    def _open(cls, path: Path) -> "PartyFolder | None":
        """None if it was cut short before its settings were written."""
        with contextlib.ExitStack() as undo:
            try:
                file = LockedFile(path, create=False)
                undo.callback(file.close)
                payloads, size = blocks.split(file.read(), _MAGIC)
                if not payloads:
                    return None
                settings = schema.read(PartySettings, wire.unpack(payloads[0]))
                party = cls(blocks.Appender(file, size, ragged=True), settings)
                party.past = [_HAPPENINGS.read(wire.unpack(block)) for block in payloads[1:]]
            except blocks.Newer:
                raise newer(path) from None
            except (OSError, blocks.Damaged, PeerError) as error:
                why = reason(error) if isinstance(error, OSError) else f"it is damaged ({error})"
                raise StoreError(
                    f"Cannot open {path}: {why}. It is left as it is.\n"
                    "Add --new to start another party."
                ) from None
            undo.pop_all()
        return party

    @property
    def reached(self) -> Reached:
        """Where it last listened."""
        return next((h for h in reversed(self.past) if isinstance(h, Reached)), Reached(0, 0, ""))

    def note(self, *happenings: Happening) -> None:
        packed = (wire.pack(_HAPPENINGS.write(happening)) for happening in happenings)
        self._file.append(b"".join(map(blocks.block, packed)))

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
        self._games[match] = appender = blocks.Appender(file, size, ragged=True)
        if size == 0:
            appender.append(blocks.preface(_MAGIC), sync=False)
        return found

    def record_path(self, match: bytes) -> Path:
        return self.records / f"{match.hex()[:12]}.record"

    def save_record(self, match: Record) -> Path:
        path = self.record_path(match.heading.pairing.id)
        files.publish(path, record.encode(match.heading, match.referee.logs))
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

    def _game_path(self, match: bytes) -> Path:
        return self.folder / "games" / f"{match.hex()[:32]}.log"
