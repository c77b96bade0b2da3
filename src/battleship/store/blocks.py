"""The journal's bytes: checksummed blocks, in which a torn last write is told from damage."""

import struct
import zlib
from typing import NamedTuple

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


def block(payload: bytes) -> bytes:
    described = struct.pack(">II", len(payload), zlib.crc32(payload))
    return described + zlib.crc32(described).to_bytes(4) + payload


def split(data: bytes) -> Contents:
    """Raises `Damaged` or `Newer`."""
    if not data.startswith(PREFACE):
        if PREFACE.startswith(data.rstrip(b"\0")):
            return Contents([], 0)
        if data.startswith(MAGIC) and int.from_bytes(data[len(MAGIC) : len(PREFACE)]) > VERSION:
            raise Newer
        raise Damaged("it does not begin as a journal does")
    payloads = []
    position = len(PREFACE)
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
