import io
import sys

import pytest

from battleship.ui.lines.input import Lines

WIDE = "\ufeffC7\r\nsay café\r\n"
PIPED = {
    "two bytes, and no more yet": ([b"1\n"], ["1"]),
    "a bad byte spoils only itself": ([b"caf\xe9\n", "café\n".encode()], ["caf\ufffd", "café"]),
    "cut inside a character": ([b"caf\xc3", b"\xa9\n"], ["café"]),
    "a NUL at the start": ([b"\0\nquit\n"], ["\0", "quit"]),
    "UTF-16": ([WIDE.encode("utf-16-le")], ["C7", "say café"]),
    "UTF-16, big-endian and cut": (
        [WIDE.encode("utf-16-be")[:5], WIDE.encode("utf-16-be")[5:]],
        ["C7", "say café"],
    ),
}


@pytest.mark.parametrize(("pieces", "expected"), PIPED.values(), ids=PIPED)
async def test_a_piped_line_is_read_as_soon_as_it_is_whole(monkeypatch, pieces, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    lines = Lines()
    for piece in pieces:
        lines.feed(piece)
    monkeypatch.setattr(sys, "stdin", None)  # so that waiting for more would fail
    assert [await lines.next() for _ in expected] == expected
