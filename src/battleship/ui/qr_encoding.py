"""A link as the modules of a QR code, and as rows of text. A character holds two modules."""

from collections.abc import Iterator
from functools import lru_cache

Modules = tuple[tuple[bool, ...], ...]
"""Rows of modules, the quiet border included. True is dark."""

USE_CAMERA = "Scan with the Camera app."
"""Other scanners may open a browser of their own, which does not keep the player's key."""
BORDER = 4
"""The standard's, in modules. Cameras manage with less."""
_LIGHT_AS_INK = {(False, False): "█", (False, True): "▀", (True, False): "▄", (True, True): " "}


@lru_cache(maxsize=16)
def modules(link: str, border: int = BORDER) -> Modules:
    import segno

    # A screen does not get scuffed, so the least correction will do, and makes the smallest code.
    code = segno.make_qr(link, error="l")
    return tuple(tuple(map(bool, row)) for row in code.matrix_iter(border=border))


def stacked(code: Modules) -> Iterator[list[tuple[bool, bool]]]:
    """For each row of characters, the upper and the lower module of each."""
    rows = [*code, (False,) * len(code)]
    for upper, lower in zip(rows[::2], rows[1::2], strict=False):
        yield list(zip(upper, lower, strict=True))


def in_blocks(code: Modules, *, dark_ink: bool = False) -> list[str]:
    """With no colours to set, this is dark on light only if the text's own colour is as stated."""
    return [
        "".join(_LIGHT_AS_INK[upper != dark_ink, lower != dark_ink] for upper, lower in row)
        for row in stacked(code)
    ]
