"""The package's own files, read once. A request's path is a key here, and never meets the disk."""

import gzip
import hashlib
import re
from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from typing import NamedTuple

_TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
    "ico": "image/x-icon",
    "webmanifest": "application/manifest+json",
}

_LEADING = re.compile(rb"^[ \t]*(?:/\*.*?\*/|//[^\n]*)?", re.MULTILINE | re.DOTALL)
"""A line's indentation, and any comment that it begins with."""


class StaticFile(NamedTuple):
    """One file of a page, ready to be sent."""

    media_type: str
    content: bytes
    gzipped: bytes
    etag: str


def read_files(folder: str) -> dict[str, StaticFile]:
    """Those under one of this package's folders, by the path at which each is served."""
    found = dict(_walk(resources.files("battleship.web") / folder, "/"))
    if index := found.get("/index.html"):
        found["/"] = index
    return found


def _walk(folder: Traversable, path: str) -> Iterator[tuple[str, StaticFile]]:
    for item in folder.iterdir():
        if item.name.startswith("."):
            continue
        if item.is_dir():
            yield from _walk(item, f"{path}{item.name}/")
        elif media_type := _TYPES.get(item.name.rpartition(".")[2]):
            content = item.read_bytes()
            if item.name.endswith((".js", ".css")):
                content = _without_comments(content)
            # It is weak because it stands for the content in either encoding.
            etag = f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'
            yield path + item.name, StaticFile(media_type, content, gzip.compress(content), etag)


def _without_comments(source: bytes) -> bytes:
    """They are a quarter of what a phone would be sent. Every line keeps its number.

    Nothing is parsed, so no string in these files may run over a line's end. A test checks that.
    """
    return _LEADING.sub(lambda found: b"\n" * found[0].count(b"\n"), source)
