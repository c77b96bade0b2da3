"""When two players' names count as the same."""

import unicodedata
from collections.abc import Iterable

from battleship.protocol import limits


def plain_name(name: str) -> str:
    """The same for two names that differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def unlike(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if it could be mistaken for one that is taken."""
    seen, number, unique = set(map(plain_name, taken)), 1, name
    while plain_name(unique) in seen:
        number += 1
        unique = limits.clipped(name, limits.NAME_BYTES - 6) + f" ({number})"
    return unique
