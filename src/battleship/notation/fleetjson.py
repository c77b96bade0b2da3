"""A fleet in JSON, whose line breaks say nothing about where one ship ends and the next begins."""

import json
import re
from collections.abc import Iterator
from typing import Any

from battleship.notation.squares import PLAIN_SQUARE

_MOST_WRAPPERS = 3


def entries(text: str) -> list[str]:
    """Each ship as one line of a list. Empty unless the text is JSON that names a square."""
    try:
        fleet = json.loads(text)
    except (ValueError, RecursionError):
        return []
    if not isinstance(fleet, list | dict) or not _has_square(fleet):
        return []
    for _ in range(_MOST_WRAPPERS):  # as in {"event": "fleet", "ships": [...]}
        inner = list(filter(_has_square, fleet.values())) if isinstance(fleet, dict) else []
        if len(inner) == 1 and isinstance(inner[0], list | dict):
            fleet = inner[0]
    if isinstance(fleet, list):
        return [_line("", ship) for ship in fleet]
    return [_line(name, ship) for name, ship in fleet.items() if _has_square(ship)]


def syntax_fault(text: str) -> str:
    """Where and why a text that was meant as one JSON value is not one. Otherwise empty."""
    try:
        # Only the first value is read: with one on each line, it is a list of ships like any other.
        json.JSONDecoder().raw_decode(text, len(text) - len(text.lstrip(" \t\r\n")))
    except json.JSONDecodeError as error:
        if re.search(r'{\s*"\w+"\s*:', text):
            return f"line {error.lineno}: this is not valid JSON at column {error.colno}."
    except (ValueError, RecursionError):
        pass
    return ""


def _line(name: str, ship: Any) -> str:
    """Two squares settle a ship. With fewer, its other fields must give a direction and length."""
    fields = [(key, value) for key, value in _fields(ship) if value not in (None, False)]
    squares = [value for _, value in fields if PLAIN_SQUARE.search(str(value))]
    if len(PLAIN_SQUARE.findall(" ".join(squares))) > 1:
        return ", ".join(squares)
    others = [f"{key} {value}" for key, value in fields if value not in squares]
    return " ".join([name, *squares, *others])


def _has_square(value: Any) -> bool:
    return any(PLAIN_SQUARE.search(str(plain)) for _, plain in _fields(value))


def _fields(value: Any) -> Iterator[tuple[str, Any]]:
    """Each plain value in order, however deep it lies, with its key if it has one."""
    waiting = [("", value)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += reversed(value.items())
        elif isinstance(value, list):
            waiting += (("", item) for item in reversed(value))
        else:
            yield key, value
