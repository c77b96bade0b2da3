"""A journal's bytes: checksummed blocks, in which a torn last write is told from damage."""

import struct
import zlib
from typing import NamedTuple

from battleship.store.files import LockedFile

MAGIC = b"battleship journal\n"
VERSION = 1
PREFACE = MAGIC + VERSION.to_bytes(2)

# The head has its own checksum. Otherwise a damaged length could point past the end of the file,
# and everything after it would be dropped as one torn write.
_HEAD = struct.Struct(">III")


class Damaged(ValueError):
    """A block before the last cannot be read."""


class Newer(ValueError):
    """The journal is in a format from a later release."""


class Contents(NamedTuple):
    """The whole blocks of a journal."""

    payloads: list[bytes]
    size: int
    """Where the last whole block ends."""


class Appender:
    """Adds blocks to a file, after the last that is whole."""

    def __init__(self, file: LockedFile, size: int, *, ragged: bool) -> None:
        """`ragged` says that something may follow those `size` bytes."""
        self.file, self.size, self._ragged = file, size, ragged

    def append(self, data: bytes, *, sync: bool = True) -> None:
        """If this raises `OSError`, none of it counts."""
        # Half a block is harmless at the end of the file, and damage anywhere else.
        if self._ragged:
            self.file.truncate(self.size)
            self.file.sync()
        self._ragged = True
        self.file.write(self.size, data)
        if sync:
            self.file.sync()
        self._ragged = False
        self.size += len(data)


def preface(magic: bytes, version: int = VERSION) -> bytes:
    return magic + version.to_bytes(2)


def block(payload: bytes) -> bytes:
    described = struct.pack(">II", len(payload), zlib.crc32(payload))
    return described + zlib.crc32(described).to_bytes(4) + payload


def split(data: bytes, magic: bytes = MAGIC, newest: int = VERSION) -> Contents:
    """Of a file in any version up to `newest`. Raises `Damaged` or `Newer`."""
    position = len(preface(magic))
    if not data.startswith(tuple(preface(magic, older + 1) for older in range(newest))):
        if preface(magic).startswith(data.rstrip(b"\0")):
            return Contents([], 0)
        if data.startswith(magic) and int.from_bytes(data[len(magic) : position]) > newest:
            raise Newer
        raise Damaged("it does not begin as a journal does")
    payloads = []
    # A file can grow before its new bytes are written, and then reads as zeros there.
    written = len(data.rstrip(b"\0"))
    while position + _HEAD.size <= written:
        length, checksum, head_checksum = _HEAD.unpack_from(data, position)
        start, end = position + _HEAD.size, position + _HEAD.size + length
        if zlib.crc32(data[position : position + 8]) != head_checksum:
            raise Damaged(f"the block at byte {position} is unreadable")
        if end > len(data) or zlib.crc32(data[start:end]) != checksum:
            if end >= written:
                break
            raise Damaged(f"the block at byte {position} is unreadable")
        payloads.append(data[start:end])
        position = end
    return Contents(payloads, position)
