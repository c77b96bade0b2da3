"""A match on disk: both logs and our secrets, appended as they happen.

The journal is the one truth. Records, bookmarks and the history are all rebuilt from it.
"""

import contextlib
import errno
from collections import defaultdict
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from battleship.protocol import limits, schema, series, wire
from battleship.protocol.commitments import Secret
from battleship.protocol.errors import Malformed, PeerError
from battleship.protocol.log import Entry
from battleship.protocol.messages import SQUARE, Signed
from battleship.protocol.outcome import Reason, Verdict
from battleship.protocol.record import Heading, Record
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import Role
from battleship.rules.square import Square
from battleship.store import blocks, files
from battleship.store.files import CannotOpen, InUse, LockedFile, StoreError, reason
from battleship.store.home import Bookmark, Home, newer
from battleship.store.summary import GameSummary, result_for, summarize_game, winners

_LONGEST_HEADING = 2_048
_ANY_NUMBER = 2**32
_DAY = 86_400


@dataclass(frozen=True, slots=True)
class Venue:
    """Where a match was last played: what a bookmark holds that the logs do not."""

    address: Annotated[str, schema.text(limits.REASON_BYTES)] = ""
    port: Annotated[int, schema.integer(0, 65535)] = 0
    level: Annotated[str | None, schema.text(64)] = None
    web_port: Annotated[int | None, schema.integer(1, 65535)] = None
    party: Annotated[bool | None, schema.BOOLEAN] = None
    """A party's match is resumed only by its organiser, and so has no bookmark."""


def _read_summary(value: Any) -> GameSummary:
    try:
        return GameSummary._make(value)
    except TypeError:
        raise Malformed("must be the summary of a game") from None


_SUMMARIES = schema.array(schema.Kind(_read_summary, list), _ANY_NUMBER)


@dataclass(frozen=True, slots=True)
class HintsTaken:
    """The squares of one of our calls that a hint had suggested. The opponent is never told."""

    game: schema.Number
    squares: Annotated[tuple[Square, ...], schema.array(SQUARE)]


@dataclass(frozen=True, slots=True)
class Ruling:
    """How a party's organiser counted the match's one game. Nothing proves it."""

    nth: schema.Number
    """The game's place among ours at that party."""
    forfeit: schema.Flag
    winner: Annotated[Role | None, schema.nullable(schema.one_of(Role))]
    rules: schema.Explanation
    """Their title. The logs of a game that never began name none."""
    size: schema.Number


@dataclass(frozen=True, slots=True)
class _Page:
    """One write. A secret shares its page with the commitment to it: both survive, or neither."""

    entries: Annotated[tuple[Signed, ...], schema.array(schema.struct(Signed), _ANY_NUMBER)]
    secret: Annotated[Secret | None, schema.struct(Secret)] = None
    settled: Annotated[tuple[GameSummary, ...] | None, _SUMMARIES] = None
    venue: Annotated[Venue | None, schema.struct(Venue)] = None
    given_up: Annotated[bool | None, schema.BOOLEAN] = None
    hinted: Annotated[HintsTaken | None, schema.struct(HintsTaken)] = None
    solo_hints: Annotated[bool | None, schema.BOOLEAN] = None
    ruling: Annotated[Ruling | None, schema.struct(Ruling)] = None


@dataclass
class Saved:
    """What a journal holds."""

    heading: Heading
    referee: Referee
    secrets: dict[int, Secret] = field(default_factory=dict)
    settled: list[GameSummary] = field(default_factory=list)
    """The first games, which can no longer change, and so are not judged again on opening."""
    venue: Venue = field(default_factory=Venue)
    given_up: bool = False
    """Whether it is never to be played again. A missing reveal can still be handed over."""
    hinted: defaultdict[int, set[Square]] = field(default_factory=lambda: defaultdict(set))
    """For each game, the squares that we called on a hint."""
    solo_hints: bool = True
    """Whether hints are given, if the opponent is the computer."""
    ruling: Ruling | None = None

    @property
    def record(self) -> Record:
        return Record(self.heading, self.referee)

    @property
    def summaries(self) -> list[GameSummary]:
        later = (game for game in self.referee.games if game.number > len(self.settled))
        return self.with_ruling([*self.settled, *(summarize_game(self.record, g) for g in later)])

    def with_ruling(self, games: list[GameSummary]) -> list[GameSummary]:
        """With a forfeit for the first game's result, unless its logs prove one, or agree."""
        if not (self.ruling and self.ruling.forfeit):
            return games
        result = result_for(self.heading.role, self.ruling.winner)
        unverified, forfeit = Verdict.UNVERIFIED.value, Reason.FORFEIT.value
        forfeited = GameSummary(
            1, self.ruling.rules, self.ruling.size, result, forfeit, unverified, 0, None
        )
        ours = games[0] if games else forfeited
        if ours.verdict == "unfinished" or (ours.verdict == unverified and ours.result != result):
            ours = forfeited._replace(shots=ours.shots)
        return [ours, *games[1:]]

    @property
    def bookmark(self) -> Bookmark:
        heading, venue, them = self.heading, self.venue, self.heading.role.other
        key, name = heading.pairing.key(them), heading.person(them).name
        return Bookmark(heading.pairing.id, heading.role, key, name, *astuple(venue)[:4])

    @property
    def is_open(self) -> bool:
        """Whether the logs show that we still need the opponent: for a move, a reveal or a game."""
        game, role = self.referee.game, self.heading.role
        if game is None or self.given_up or self.venue.party:
            return False
        result = self.referee.result(game)
        if result is None or role in result.withheld or series.undecided(self.referee):
            return True
        return role.other in result.withheld and role.other not in result.lies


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
        self._closed = False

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
        self.saved.venue = venue

    def note_solo_hints(self, given: bool) -> None:
        self.saved.solo_hints = given

    def commit(
        self, ours: Signed, secret: Secret | None = None, hinted: HintsTaken | None = None
    ) -> None:
        """Store our entry, behind whatever it cites. If this raises, it must not be sent."""
        self._write(_Page((*self._waiting, ours), secret, hinted=hinted))
        if secret:
            self.saved.secrets[secret.game] = secret
        if hinted:
            self.saved.hinted[hinted.game].update(hinted.squares)

    def flush(self) -> None:
        if self._waiting or self.saved.solo_hints != self._solo_hints_on_disk:
            self._write(_Page(tuple(self._waiting)))

    def give_up(self) -> None:
        self._write(_Page(tuple(self._waiting), given_up=True))

    def note_ruling(self, ruling: Ruling) -> None:
        self._write(
            _Page(tuple(self._waiting), given_up=self.saved.given_up or None, ruling=ruling)
        )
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

    def _write(self, page: _Page) -> None:
        saved = self.saved
        settled = tuple(
            summarize_game(saved.record, saved.referee.numbered(number))
            for number in range(len(saved.settled) + 1, saved.referee.settled + 1)
        )
        venue = None if saved.venue == self._venue_on_disk else saved.venue
        if settled or venue:
            page = replace(page, settled=settled or None, venue=venue)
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


def is_superseded(home: Home, ours: Heading) -> bool:
    """A later match between the same keys gave this one up, even if its journal does not say so."""
    keys = ours.pairing.host_key, ours.pairing.guest_key
    # A later match was written to later, give or take what a copy does to a file's time.
    found, since = files.stamps(home.journals, f"-{ours.role}.journal"), ours.began - _DAY
    later = (name for name, (_, written, _) in found.items() if written / 1e9 > since)
    others = (read_heading(home.journals / name) for name in later)
    return any(
        other
        and other.began > ours.began
        and (other.pairing.host_key, other.pairing.guest_key) == keys
        for other in others
    )


def why_not_resumable(home: Home, mark: Bookmark, key: bytes | None) -> str:
    """What has become of a marked match, if our identity's key can no longer open it.

    The bookmark of a journal that is gone is dropped, since it comes back if the journal does.
    """
    path, cannot = home.journal(mark.match, mark.role), f"Your match with {mark.opponent} cannot"
    heading = read_heading(path)
    if heading and heading.pairing.key(mark.role) != key:
        state = "is missing" if key is None else "is not the one that it was played with"
        return (
            f"{cannot} be resumed: {home.identity_file} {state}.\n"
            "Put that file back, and the match will resume."
        )
    if heading is None and _holds_nothing(path):
        home.unmark(mark.match, mark.role)
        return (
            f"{cannot} be resumed: its journal {path} is {'empty' if path.exists() else 'missing'}."
            "\nIf you have a copy, put it back before you start another match with them."
        )
    return ""


def _holds_nothing(path: Path) -> bool:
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


def load(payloads: list[bytes]) -> Saved | None:
    """Replay a journal's blocks. Its entries were checked on the way in. Raises `PeerError`."""
    if not payloads:
        return None
    heading = schema.read(Heading, wire.unpack(payloads[0]))
    saved = Saved(heading, Referee(heading.pairing))
    logs: dict[Role, list[Entry]] = {role: [] for role in Role}
    for payload in payloads[1:]:
        value = wire.unpack_checked(payload)
        _sort_entries(value, logs)
        saved.given_up = False
        # Nearly every page holds entries alone, and a long match has thousands.
        if len(value) > 1:
            page = schema.read(_Page, value)
            if page.secret:
                saved.secrets[page.secret.game] = page.secret
            if page.hinted:
                saved.hinted[page.hinted.game].update(page.hinted.squares)
            if page.solo_hints is not None:
                saved.solo_hints = page.solo_hints
            saved.settled += page.settled or ()
            saved.ruling = page.ruling or saved.ruling
            saved.venue, saved.given_up = page.venue or saved.venue, bool(page.given_up)
    saved.referee = Referee.restore(heading.pairing, logs, winners(saved.settled, heading.role))
    return saved


def _sort_entries(page: Any, logs: dict[Role, list[Entry]]) -> None:
    try:
        for entry in page["entries"]:
            body, signature = entry["body"], entry["signature"]
            if type(signature) is not bytes:
                raise TypeError
            logs[wire.unpack_checked(body)["role"]].append(Entry(Signed(body, signature)))
    except (LookupError, TypeError, ValueError):
        raise Malformed("a block does not hold entries") from None
