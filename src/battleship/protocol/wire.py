"""Bytes to msgpack maps and back, as strictly as SPEC.md asks."""

from typing import Any

import msgpack

from battleship.protocol import limits
from battleship.protocol.errors import Malformed

Map = dict[str, Any]
LENGTH_BYTES = 4


def pack(value: Map) -> bytes:
    return msgpack.packb(value)


def unpack(data: bytes) -> Map:
    """One map, with string keys that never repeat, bounded nesting and no extension types."""
    try:
        # Given the whole input, msgpack bounds each declared length by its size. We bound it too.
        value = msgpack.unpackb(
            data,
            object_pairs_hook=_map,
            max_str_len=len(data),
            max_bin_len=len(data),
            max_array_len=len(data),
            max_map_len=len(data) // 2,
            max_ext_len=0,
            ext_hook=_extension,
        )
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise Malformed(f"not valid msgpack ({type(error).__name__})") from None
    if type(value) is not dict:
        raise Malformed("not a map")
    _check_nesting(value, limits.NESTING)
    return value


def unpack_checked(data: bytes) -> Any:
    """Bytes that `unpack` has passed before, or that `pack` made, several times as quickly."""
    try:
        return msgpack.unpackb(data)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise Malformed(f"not valid msgpack ({type(error).__name__})") from None


def framed(value: Map) -> bytes:
    payload = pack(value)
    return len(payload).to_bytes(LENGTH_BYTES) + payload


class FrameBuffer:
    """Cuts a byte stream into maps, wherever the stream itself was cut."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def __len__(self) -> int:
        return len(self._buffer)

    def feed(self, data: bytes | bytearray) -> None:
        self._buffer += data

    def take(self) -> Map | None:
        """The next whole frame. One that is too long is refused before its body arrives."""
        if len(self._buffer) < LENGTH_BYTES:
            return None
        length = int.from_bytes(self._buffer[:LENGTH_BYTES])
        if length > limits.FRAME_BYTES:
            raise Malformed(f"a frame of {length:,} bytes is over the limit of 64 KiB")
        end = LENGTH_BYTES + length
        if len(self._buffer) < end:
            return None
        payload = bytes(self._buffer[LENGTH_BYTES:end])
        del self._buffer[:end]
        return unpack(payload)


def _map(pairs: list[tuple[Any, Any]]) -> Map:
    value = dict(pairs)
    if len(value) != len(pairs):
        raise Malformed("a map has one key twice")
    for key in value:
        if type(key) is not str:
            raise Malformed("a map has a key that is not a string")
    return value


def _extension(code: int, data: bytes) -> None:
    raise Malformed("an extension type")


def _check_nesting(container: Map | list[Any], allowed: int) -> None:
    if not allowed:
        raise Malformed(f"nested over the limit of {limits.NESTING} deep")
    for item in container.values() if isinstance(container, dict) else container:
        if type(item) is dict or type(item) is list:
            _check_nesting(item, allowed - 1)
