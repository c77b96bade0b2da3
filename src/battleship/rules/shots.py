"""Calls, their replies, and the grid that a player writes them on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from battleship.rules.fleet import ShipName, ship_names
from battleship.rules.ruleset import Rules
from battleship.rules.square import Square, all_squares

_CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))


@dataclass(frozen=True, slots=True)
class Miss:
    """The reply that no ship covers the square."""

    result: ClassVar[str] = "miss"

    def __str__(self) -> str:
        return "miss"


@dataclass(frozen=True, slots=True)
class Hit:
    """The reply that a ship covers the square, and is still afloat."""

    result: ClassVar[str] = "hit"
    ship: int | None = None
    """Which ship, where hits are named: its place in the fleet, longest first, from 0."""

    def __str__(self) -> str:
        return "hit"


@dataclass(frozen=True, slots=True)
class Sunk:
    """The reply that a ship has no square left unhit. It tells the length, and not the place."""

    result: ClassVar[str] = "sunk"
    length: int
    ship: int | None = None
    """As in `Hit`."""

    def __str__(self) -> str:
        return f"sunk (length {self.length})"


Reply = Miss | Hit | Sunk
MISS = Miss()
HIT = Hit()


def named_ship(rules: Rules, reply: Reply) -> ShipName | None:
    """The ship that a reply names, if it names one of this fleet."""
    if isinstance(reply, Miss) or reply.ship is None or reply.ship >= len(rules.ships):
        return None
    return ship_names(rules.ships)[reply.ship]


class Shot(NamedTuple):
    """One square that was called, with its reply."""

    square: Square
    reply: Reply

    def described(self) -> dict[str, str | int]:
        """The fields that the wire and JSON share. Each names a ship in its own way."""
        length = {"length": self.reply.length} if isinstance(self.reply, Sunk) else {}
        return {"square": str(self.square), "result": self.reply.result, **length}


class ShotGrid:
    """One player's calls and the replies to them, in order: all they know of the other fleet."""

    def __init__(self, rules: Rules, shots: Iterable[Shot] = ()) -> None:
        self.rules = rules
        self.replies: dict[Square, Reply] = {}
        self.afloat = list(rules.ships)
        self.sunk: list[int] = []
        self.hits: set[Square] = set()
        self.hits_on: dict[int, list[Square]] = {}
        """For each ship that a reply has named, by its place in the fleet: its hits, in order."""
        for shot in shots:
            self.mark(*shot)

    @property
    def shots(self) -> list[Shot]:
        return [Shot(*item) for item in self.replies.items()]

    @property
    def untried_count(self) -> int:
        return self.rules.size**2 - len(self.replies)

    @property
    def wounded(self) -> bool:
        """Whether some ship has been hit and is still afloat."""
        return len(self.hits) > sum(self.sunk)

    def untried(self) -> list[Square]:
        return [square for square in all_squares(self.rules.size) if square not in self.replies]

    def mark(self, square: Square, reply: Reply) -> None:
        """Write a reply down, whether or not it can be true."""
        self.replies[square] = reply
        if not isinstance(reply, Miss):
            self.hits.add(square)
            if reply.ship is not None and named_ship(self.rules, reply):
                self.hits_on.setdefault(reply.ship, []).append(square)
        if isinstance(reply, Sunk) and reply.length in self.afloat:
            self.afloat.remove(reply.length)
            self.sunk.append(reply.length)

    def too_close(self) -> set[Square]:
        """The untried squares that hold no ship because ships may not touch.

        They are the diagonals of every hit, and the water round every sunk ship.
        """
        if self.rules.touching:
            return set()
        close = {hit.moved(*step) for hit in self.hits for step in _CORNERS}
        # Hits side by side are one ship here, so a sunk ship is all that joins its last hit.
        unvisited = [hit for hit in self.hits if isinstance(self.replies[hit], Sunk)]
        sunk = set(unvisited)
        while unvisited:
            part = unvisited.pop()
            beside = set(part.neighbours())
            unvisited += (beside & self.hits) - sunk
            sunk |= beside & self.hits
            close |= beside
        return {square for square in close - self.replies.keys() if square.on_grid(self.rules.size)}
