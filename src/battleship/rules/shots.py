"""Calls and their replies: the true ones, and the ones that counting rules out."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from battleship.rules.ruleset import Rules
from battleship.rules.square import Ship, Square, all_squares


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


class Target:
    """A fleet under fire, which gives the true reply to each new call."""

    def __init__(self, fleet: Iterable[Ship]) -> None:
        self.ship_at = {square: ship for ship in fleet for square in ship.squares}

    def reply(self, square: Square, called: Container[Square]) -> Reply:
        """`called` holds the squares that were called before this one."""
        ship = self.ship_at.get(square)
        if ship is None:
            return MISS
        if all(part == square or part in called for part in ship.squares):
            return Sunk(ship.length)
        return HIT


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

    def contradiction(self, square: Square, reply: Reply) -> str | None:
        """Why this reply to an untried square cannot be true, by counting alone."""
        afloat = len(self.afloat)
        if isinstance(reply, Sunk):
            if reply.length not in self.afloat:
                return "no ship of that length was afloat"
            if self._longest_line(square) < reply.length:
                return f"no line of {reply.length} hits runs through it"
            afloat -= 1
        unhit = sum(self.rules.ships) - len(self.hits) - (not isinstance(reply, Miss))
        if unhit < 0:
            return "the whole fleet was sunk already"
        if unhit == 0 and afloat:
            return "that was the last square of the fleet, and a ship is still called afloat"
        if unhit and not afloat:
            return "that would sink the fleet with too few hits"
        if self.untried_count - 1 < unhit:
            return "too few squares are left untried for the rest of the fleet"
        return None

    def _longest_line(self, square: Square) -> int:
        def run(columns: int, rows: int) -> int:
            count = 0
            while square.moved(columns * (count + 1), rows * (count + 1)) in self.hits:
                count += 1
            return count

        return 1 + max(run(1, 0) + run(-1, 0), run(0, 1) + run(0, -1))
