"""Calls, their replies, and the grid that a player writes them on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from battleship.rules.ruleset import Rules
from battleship.rules.square import Square, all_squares


@dataclass(frozen=True, slots=True)
class Miss:
    """The reply that no ship covers the square."""

    def __str__(self) -> str:
        return "miss"


@dataclass(frozen=True, slots=True)
class Hit:
    """The reply that a ship covers the square, and is still afloat."""

    def __str__(self) -> str:
        return "hit"


@dataclass(frozen=True, slots=True)
class Sunk:
    """The reply that a ship has no square left unhit. It tells the length, and not the place."""

    length: int

    def __str__(self) -> str:
        return f"sunk (length {self.length})"


Reply = Miss | Hit | Sunk
MISS = Miss()
HIT = Hit()


class Shot(NamedTuple):
    """One square that was called, with its reply."""

    square: Square
    reply: Reply

    def described(self) -> dict[str, str | int]:
        """As it is written on the wire and in JSON."""
        if isinstance(self.reply, Sunk):
            return {"square": str(self.square), "result": "sunk", "length": self.reply.length}
        return {"square": str(self.square), "result": str(self.reply)}


class ShotGrid:
    """One player's calls and the replies to them, in order: all they know of the other fleet."""

    def __init__(self, rules: Rules, shots: Iterable[Shot] = ()) -> None:
        self.rules = rules
        self.replies: dict[Square, Reply] = {}
        self.afloat = list(rules.ships)
        self.sunk: list[int] = []
        self.hits: set[Square] = set()
        for shot in shots:
            self.mark(*shot)

    @property
    def shots(self) -> list[Shot]:
        return [Shot(*item) for item in self.replies.items()]

    @property
    def untried_count(self) -> int:
        return self.rules.size**2 - len(self.replies)

    def untried(self) -> list[Square]:
        return [square for square in all_squares(self.rules.size) if square not in self.replies]

    def mark(self, square: Square, reply: Reply) -> None:
        """Write a reply down, whether or not it can be true."""
        self.replies[square] = reply
        if not isinstance(reply, Miss):
            self.hits.add(square)
        if isinstance(reply, Sunk) and reply.length in self.afloat:
            self.afloat.remove(reply.length)
            self.sunk.append(reply.length)
