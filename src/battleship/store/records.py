"""Record files: where they go, and reading one from anywhere."""

from datetime import UTC, datetime
from pathlib import Path

from battleship.protocol import limits, record
from battleship.protocol.errors import Altered, OutOfPlace, PeerError, TooNew
from battleship.protocol.record import Heading, Record
from battleship.protocol.referee import Referee
from battleship.store import files
from battleship.store.files import FromNewerRelease, StoreError
from battleship.store.home import Home
from battleship.store.index import consult, summary_of
from battleship.store.summary import winners


class AlteredRecord(StoreError):
    """It was a record once. What it holds now proves nothing against anybody."""


def path_of(home: Home, heading: Heading) -> Path:
    """Nothing that the opponent chose is part of the name."""
    day = datetime.fromtimestamp(heading.began, UTC)
    return home.records / f"{day:%Y-%m-%d}-{heading.pairing.id.hex()[:12]}-{heading.role}.record"


def save(home: Home, match: Record) -> Path:
    """It is not synced, since it can be made again. Raises `OSError`."""
    path, data = path_of(home, match.heading), record.encode(match.heading, match.referee.logs)
    if not _holds_as_much(path, data):
        files.publish(path, data, durable=False)
    return path


def holds_exactly(data: bytes, match: Record) -> bool:
    return data == record.encode(match.heading, match.referee.logs)


def not_saved(error: OSError) -> str:
    return (
        f"The record cannot be saved: {files.reason(error)}. "
        "It will be made from the journal once that is possible."
    )


def _holds_as_much(path: Path, data: bytes) -> bool:
    """A journal from a backup must not take games out of a record that is newer."""
    try:
        if path.stat().st_size < len(data):
            return False
        there = files.read_at_most(path, limits.RECORD_BYTES)
    except OSError:
        return False
    return there == data or (len(there) > len(data) and record.is_whole(there))


def newest_first(home: Home) -> list[Path]:
    paths = home.records.glob("*.record") if home.records.is_dir() else ()
    return sorted(paths, key=lambda path: -path.lstat().st_mtime_ns)


def load(path: Path) -> Record:
    """Raises `StoreError`, as do both of its halves."""
    return decode(path, read(path))


def load_game(home: Home, path: Path, number: int | None) -> Record:
    """For one game, or else the last with a shot in it. Raises `StoreError`.

    A record that the history has already verified is not verified again, and its earlier games
    are skipped.
    """
    data = read(path)
    known = consult(home, lambda index: summary_of(index, data))
    if known is None:
        return decode(path, data)
    heading, logs = record.split(data)
    wanted = number or max((game.number for game in known.games if game.shots), default=1)
    # The game before is judged too, for the chat that crossed this one's start.
    skipped = known.games[: max(0, min(wanted, len(known.games)) - 2)]
    referee = Referee.restore(heading.pairing, logs, winners(skipped, heading.role), number)
    return Record(heading, referee)


def read(path: Path) -> bytes:
    try:
        if path.stat().st_size > limits.RECORD_BYTES:
            raise StoreError(
                f"{path} is over the limit of {limits.RECORD_BYTES >> 20} MiB for a record."
            )
        return files.read_at_most(path, limits.RECORD_BYTES)
    except OSError as error:
        raise StoreError(
            f"Cannot read {path}: {files.reason(error)}.\n"
            "Give a record's path, or a game's number from `battleship history`."
        ) from None


def decode(path: Path, data: bytes) -> Record:
    try:
        return record.decode(data)
    except TooNew as error:
        raise FromNewerRelease(
            f"{path} needs a newer release of Battleship: {error}.\nUpgrade to open it."
        ) from None
    except (Altered, OutOfPlace) as error:
        raise AlteredRecord(
            f"{path} is altered: {error}.\nIt proves nothing about either player. Get another copy."
        ) from None
    except PeerError as error:
        raise StoreError(f"{path} cannot be read as a record: {error}.") from None
