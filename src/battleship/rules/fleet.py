"""Which fleets are legal, and what their ships are called."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from battleship.rules.ruleset import Rules
from battleship.rules.square import Ship, extent

Fleet = tuple[Ship, ...]
"""Longest ship first, so that it lines up with `Rules.ships` and with `ship_names`."""


class Misplaced(ValueError):
    """A ship that breaks a rule of placing. `other` is the ship in its way, if any."""

    def __init__(self, ship: Ship, cause: str, other: Ship | None = None, where: str = "") -> None:
        self.ship, self.other = ship, other
        self._cause, self._where = cause, where
        super().__init__(self.naming(f"the ship on {other}"))

    def naming(self, other: str) -> str:
        """The same complaint, with the caller's own name for the ship in the way."""
        return f"{self.ship} {self._cause}" + (f" {other}{self._where}" if self.other else "")


class Incomplete(ValueError):
    """A fleet that lacks a ship."""


def as_fleet(ships: Iterable[Ship]) -> Fleet:
    """Ships of one length keep their order, and with it their names."""
    return tuple(sorted(ships, key=lambda ship: -ship.length))


def missing_lengths(rules: Rules, ships: Iterable[Ship]) -> list[int]:
    return list((Counter(rules.ships) - Counter(ship.length for ship in ships)).elements())


def touching_pairs(fleet: Fleet) -> list[tuple[int, int]]:
    """The places in the fleet of each two ships that touch, if only at a corner."""
    pairs = combinations(range(len(fleet)), 2)
    return [(one, other) for one, other in pairs if fleet[one].distance(fleet[other]) <= 1]


def check_clear(ship: Ship, others: Iterable[Ship], *, touching: bool) -> None:
    """Raise `Misplaced` if the ship overlaps another, or touches one where it may not."""
    other = min(others, key=ship.distance, default=None)
    if other is None:
        return
    if ship.distance(other) == 0:
        shared = next(filter(ship.covers, other.squares))
        raise Misplaced(ship, "overlaps", other, f" at {shared}")
    if ship.distance(other) == 1 and not touching:
        raise Misplaced(ship, "touches", other, ", and ships may not touch")


def check_ship(rules: Rules, ship: Ship, others: Sequence[Ship]) -> None:
    """Raise `Misplaced` unless the ship may join those already placed."""
    if not ship.on_grid(rules.size):
        raise Misplaced(ship, f"is off the grid, which runs from {extent(rules.size)}")
    if ship.length not in missing_lengths(rules, others):
        raise Misplaced(ship, f"has length {ship.length}, and no ship of that length is left")
    check_clear(ship, others, touching=rules.touching)


def check_fleet(rules: Rules, ships: Sequence[Ship]) -> None:
    """Raise `Misplaced` or `Incomplete` unless this is a whole legal fleet."""
    for count, ship in enumerate(ships):
        check_ship(rules, ship, ships[:count])
    if missing := missing_lengths(rules, ships):
        what = "a ship of length" if len(missing) == 1 else "ships of length"
        raise Incomplete(f"the fleet is missing {what} {', '.join(map(str, missing))}")


class ShipName(NamedTuple):
    """What a ship is called, and the letter that stands for it on a grid."""

    initial: str
    name: str


_CLASSIC = [
    (5, ShipName("C", "carrier")),
    (4, ShipName("B", "battleship")),
    (3, ShipName("R", "cruiser")),
    (3, ShipName("S", "submarine")),
    (2, ShipName("D", "destroyer")),
]
# With the classic five, one for each letter but X and O, which look like shots.
_OTHERS = [
    *("frigate", "gunboat", "minesweeper", "patrol boat", "tug", "launch", "escort", "ketch"),
    *("whaler", "yawl", "aviso", "hovercraft", "junk", "narrowboat", "U-boat", "vedette"),
    *("zulu", "icebreaker", "Q-ship"),
]


@lru_cache(maxsize=32)
def ship_names(lengths: tuple[int, ...]) -> tuple[ShipName, ...]:
    """A different name and initial for each ship: the classic one where the length matches."""
    names: dict[int, ShipName] = {}
    spare = [ShipName(name[0].upper(), name) for name in _OTHERS]
    for wanted, name in _CLASSIC:
        free = [i for i, length in enumerate(lengths) if length == wanted and i not in names]
        if free:
            names[free[0]] = name
        else:
            spare.append(name)
    return tuple(names.get(i) or spare.pop(0) for i in range(len(lengths)))
