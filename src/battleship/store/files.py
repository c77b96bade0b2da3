"""Files that are private, locked and really on the disk. All platform code for files is here."""

import contextlib
import errno
import os
import sys
from pathlib import Path

if sys.platform == "win32":
    import msvcrt

    # Without this, Windows would turn each byte 0x0A into a line ending.
    _FLAGS = os.O_RDWR | os.O_BINARY
    # A Windows lock stops others reading the bytes it covers, so take one far past the end.
    _LOCKED_BYTE = 2**31 - 2
else:
    import fcntl

    _FLAGS = os.O_RDWR


class StoreError(Exception):
    """What happened, and on a second line what to do about it."""


class CannotOpen(StoreError):
    """The system refuses a file for now. It may be quite sound."""


class FromNewerRelease(StoreError):
    """A file is in a format that only a later release knows."""


class InUse(StoreError):
    """A file is locked by another process."""


def reason(error: OSError) -> str:
    if error.errno == errno.ENOSPC:
        return "the disk is full"
    return (error.strerror or str(error)).lower()


class LockedFile:
    """Open for reading and writing in this process only. The lock ends with the process."""

    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path
        if create:
            make_folder(path.parent)
        self._fd = os.open(path, _FLAGS | (os.O_CREAT | os.O_EXCL if create else 0), 0o600)
        try:
            _lock(self._fd)
        except OSError:
            os.close(self._fd)
            raise InUse(
                "That match is open in another battleship process.\nPlay it there, or close that."
            ) from None

    def read(self) -> bytes:
        os.lseek(self._fd, 0, os.SEEK_SET)
        with open(self._fd, "rb", closefd=False) as file:
            return file.read()

    def write(self, offset: int, data: bytes) -> None:
        os.lseek(self._fd, offset, os.SEEK_SET)
        while data:
            data = data[os.write(self._fd, data) :]

    def has_its_name(self) -> bool:
        """False once the file has been deleted, or another has been put in its place."""
        try:
            return os.path.samestat(os.fstat(self._fd), self.path.stat())
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            return True

    def truncate(self, size: int) -> None:
        os.ftruncate(self._fd, size)

    def sync(self) -> None:
        _sync(self._fd)

    def sync_name(self) -> None:
        """A new file can vanish in a power cut, contents and all, until its folder is synced."""
        _sync_folder(self.path.parent)

    def close(self) -> None:
        if sys.platform == "win32":
            # A lock that is left to the closing may be let go only some time later.
            with contextlib.suppress(OSError):
                os.lseek(self._fd, _LOCKED_BYTE, os.SEEK_SET)
                msvcrt.locking(self._fd, msvcrt.LK_UNLCK, 1)
        os.close(self._fd)


def make_folder(folder: Path) -> None:
    """Private to its owner. Windows leaves that to the user's profile, which is private too."""
    if not folder.is_dir():
        if not folder.parent.exists() and folder.parent != folder:
            make_folder(folder.parent)
        # On Windows 0o700 sets an access list for the folder's owner. In an Administrator terminal
        # that is the Administrators group, which locks the same user out of an ordinary one.
        folder.mkdir(mode=0o777 if sys.platform == "win32" else 0o700, exist_ok=True)
        _sync_folder(folder.parent)


def as_others_see(folder: Path) -> Path:
    """The path at which other programs find a folder of ours, and so the one to show.

    What the Microsoft Store's Python writes under AppData goes to a folder of its own. Only a
    path that exists can be asked where it really is.
    """
    if sys.platform == "win32" and "windowsapps" in sys.base_prefix.lower():
        with contextlib.suppress(OSError):
            make_folder(folder)
            return folder.resolve()
    return folder


def publish(path: Path, data: bytes, *, replace: bool = True, durable: bool = True) -> None:
    """Write a file that is never seen half written. Unless `replace`, one already there stays."""
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with contextlib.closing(LockedFile(draft, create=True)) as file:
            file.write(0, data)
            if durable:
                file.sync()
        if replace:
            draft.replace(path)
        else:
            _name_once(draft, path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    if durable:
        _sync_folder(path.parent)


def stamp(status: os.stat_result) -> list[int]:
    """What changes when a file does."""
    # Copying tools set mtime back. They cannot set ctime, though on Windows that is only the birth.
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def stamps(folder: Path, suffix: str) -> dict[str, list[int]]:
    """Of each file in a folder whose name ends so."""
    found = {}
    with contextlib.suppress(OSError), os.scandir(folder) as files:
        for file in files:
            if file.name.endswith(suffix):
                with contextlib.suppress(OSError):
                    # Windows lists a file that is being written with the size that it once had.
                    status = os.stat(file.path) if sys.platform == "win32" else file.stat()  # noqa: PTH116
                    found[file.name] = stamp(status)
    return found


def typed_path(text: str) -> Path:
    """With `~` expanded, where it can be."""
    try:
        return Path(text).expanduser()
    except RuntimeError:
        return Path(text)


def read_at_most(path: Path, limit: int) -> bytes:
    """Up to one byte past the limit, so that a pipe or a device cannot go on for ever."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def _name_once(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except FileExistsError:
        pass
    except OSError:  # a file system with no links, such as FAT
        if not path.exists():
            draft.rename(path)


def _lock(fd: int) -> None:
    if sys.platform == "win32":
        os.lseek(fd, _LOCKED_BYTE, os.SEEK_SET)
        msvcrt.locking(fd, msvcrt.LK_NBLCK, 1)
    else:
        # A file system that has no locks is no reason not to play.
        try:
            fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOTSUP):
                raise


def _sync(fd: int) -> None:
    if sys.platform == "darwin":
        # There, fsync stops at the drive's cache. Some file systems offer nothing better.
        with contextlib.suppress(OSError):
            fcntl.fcntl(fd, fcntl.F_FULLFSYNC)
            return
    os.fsync(fd)


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder this way, and some file systems cannot sync one.
    with contextlib.suppress(OSError):
        fd = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(fd)
        finally:
            os.close(fd)
