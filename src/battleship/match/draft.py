"""A fleet while it is being placed."""

from collections.abc import Sequence
from random import Random

from battleship.match.turn import check_on_grid
from battleship.notation.ships import WrittenShip
from battleship.notation.squares import Misshapen, Unclear
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.rules.fleet import Fleet, Misplaced, as_fleet, check_ship, missing_lengths
from battleship.rules.placement import free_places, random_fleet
from battleship.rules.ruleset import Rules
from battleship.rules.square import Ship, Square


class Draft:
    """The ships placed so far. Each change is checked against the rules."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules, self._rng = rules, rng
        self.ships: list[Ship | None] = []
        """A ship or None for each of the rules' lengths."""
        self._dealt: set[int] = set()
        """The ships that lie where chance put them, and so may be moved without asking."""
        self.clear()

    def edit(self, command: Command) -> ev.Drafted:
        match command:
            case cmd.PlaceShip():
                self.place(command.ship, again=command.again)
            case cmd.PlaceWritten():
                self.place(self.read(command.written))
            case cmd.MoveShip():
                self.move(command.index, command.ship)
            case cmd.Remove():
                check_on_grid([command.square], self._rules.size)
                self.remove(command.square)
            case cmd.PlaceFleet():
                self.replace(command.ships)
            case cmd.Deal():
                self.deal()
            case cmd.Clear():
                self.clear()
            case _:
                raise Rejection(Why.NOT_NOW, "You are in a match already.")
        return ev.Drafted(tuple(self.ships))

    def clear(self) -> None:
        self.ships, self._dealt = [None] * len(self._rules.ships), set()

    def deal(self) -> None:
        self.ships = list(random_fleet(self._rules, self._rng))
        self._dealt = set(range(len(self.ships)))

    def replace(self, ships: Sequence[Ship]) -> None:
        for count, ship in enumerate(ships):
            self._check(ship, ships[:count])
        self.clear()
        for ship in ships:
            self.place(ship)

    def read(self, written: WrittenShip) -> Ship:
        try:
            return written.under(self._rules)
        except (Unclear, Misshapen) as error:
            why = Why.UNCLEAR if isinstance(error, Unclear) else Why.BAD_PLACEMENT
            raise Rejection(why, str(error)) from None

    def place(self, ship: Ship, *, again: bool = False) -> None:
        chosen = [s for i, s in enumerate(self.ships) if s and i not in self._dealt]
        alike = [other for other in chosen if other.length == ship.length]
        if again and alike and ship.length not in missing_lengths(self._rules, chosen):
            moved = min(alike, key=ship.distance)
            self._check(ship, [other for other in chosen if other != moved])
            self.remove(moved.first)
            chosen.remove(moved)
        self._check(ship, chosen)

        def preference(index: int) -> tuple[bool, int]:
            there = self.ships[index]
            return (there is not None, ship.distance(there) if there else 0)

        spare = (i for i, there in enumerate(self.ships) if there is None or i in self._dealt)
        index = min((i for i in spare if self._rules.ships[i] == ship.length), key=preference)
        self.ships[index] = ship
        self._dealt.discard(index)
        for other in sorted(self._dealt):
            self._make_way(other, ship)

    def move(self, index: int, ship: Ship) -> None:
        if not 0 <= index < len(self.ships) or self._rules.ships[index] != ship.length:
            raise Rejection(Why.BAD_PLACEMENT, f"{ship} is not that ship's length.")
        self._check(ship, self._others(index))
        self.ships[index] = ship
        self._dealt.discard(index)

    def remove(self, square: Square) -> None:
        for index, ship in enumerate(self.ships):
            if ship and ship.covers(square):
                self.ships[index] = None
                self._dealt.discard(index)
                return
        raise Rejection(Why.BAD_PLACEMENT, f"There is no ship on {square}.")

    def fleet(self) -> Fleet:
        placed = [ship for ship in self.ships if ship]
        if missing := missing_lengths(self._rules, placed):
            raise Rejection(
                Why.BAD_PLACEMENT,
                f"Still to place: length {', '.join(map(str, missing))}. "
                "Type place and a ship's ends, or random.",
            )
        return as_fleet(placed)

    def _others(self, index: int) -> list[Ship]:
        return [ship for other, ship in enumerate(self.ships) if ship and other != index]

    def _make_way(self, index: int, newcomer: Ship) -> None:
        ship = self.ships[index]
        if ship and ship.distance(newcomer) < (1 if self._rules.touching else 2):
            places = free_places(self._rules, ship.length, self._others(index))
            self.ships[index] = self._rng.choice(places).ship if places else None

    def _check(self, ship: Ship, others: Sequence[Ship]) -> None:
        try:
            check_ship(self._rules, ship, others)
        except Misplaced as error:
            raise Rejection(Why.BAD_PLACEMENT, f"{error}.") from None
