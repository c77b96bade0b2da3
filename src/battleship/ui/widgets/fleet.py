"""The list of a fleet's ships, afloat and sunk, in the best form that there is room for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult

from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.fleet import ship_names
from battleship.rules.ruleset import Rules
from battleship.rules.shots import ShotGrid, Sunk
from battleship.ui.terminal.canvas import Capabilities, CellBlock
from battleship.ui.widgets.art import board_colours, sea, ships
from battleship.ui.widgets.art.ships import Coat, Hull
from battleship.ui.widgets.label import Label
from battleship.ui.widgets.marks import on_grid

_Painted = tuple[str, str]
"""Text, and its ink."""
_SQUARE, _PICTURE_LINES = 5, 3


class ListedShip(NamedTuple):
    """A ship in a list."""

    initial: str
    name: str
    length: int
    sunk: bool = False
    hits: tuple[int, ...] = ()
    """Which of its squares burn, from the stern."""


def whole_fleet(rules: Rules) -> tuple[ListedShip, ...]:
    named = zip(ship_names(rules.ships), rules.ships, strict=True)
    return tuple(ListedShip(n.initial, n.name[0].upper() + n.name[1:], size) for n, size in named)


def listed_ships(view: View, side: Side) -> tuple[ListedShip, ...]:
    """One side's fleet, as far as the player knows it."""
    grid, fleet = view.grids[side.other], whole_fleet(view.rules)
    lengths = tuple(ship.length for ship in view.ships if ship)
    if side is Side.OPPONENT or lengths != view.rules.ships:
        return _by_replies(grid, fleet)
    listed = []
    for entry, ship in zip(fleet, filter(None, view.ships), strict=True):
        squares = on_grid(ship, view.rules.size)[:: -1 if ship.vertical else 1]
        hits = tuple(place for place, at in enumerate(squares) if at in grid.hits)
        listed.append(entry._replace(sunk=len(hits) == entry.length, hits=hits))
    return tuple(listed)


def _by_replies(grid: ShotGrid, fleet: Sequence[ListedShip]) -> tuple[ListedShip, ...]:
    """Where a length does not settle which ship has sunk, the names get a question mark."""
    if grid.rules.name_hits:
        named = {reply.ship for reply in grid.replies.values() if isinstance(reply, Sunk)}
        return tuple(ship._replace(sunk=number in named) for number, ship in enumerate(fleet))
    afloat, listed = Counter(grid.afloat), []
    for ship in fleet:
        doubt = "?" * (ship.length in grid.afloat and ship.length in grid.sunk)
        listed.append(ship._replace(name=ship.name + doubt, sunk=afloat[ship.length] <= 0))
        afloat[ship.length] -= 1
    return tuple(listed)


class FleetList(NamedTuple):
    """Pictures over names; or outlines with names; or outlines alone; or just the lengths."""

    ships: tuple[ListedShip, ...]
    lines: int = 3
    paper: str = "n"

    def heights(self, width: int, *, pictures: bool) -> list[int]:
        """The lines that its two fullest forms would take. 0 means that one cannot be shown."""
        return [len(self._named(width)), _PICTURE_LINES * len(self._shelves(width)) * pictures]

    def least_height(self, width: int) -> int:
        return max(1, len(self._outlines(width)))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        capabilities, width = Capabilities.of(console, options), options.max_width
        shelves = self._shelves(width) if board_colours.shows_pictures(capabilities) else []
        if 0 < _PICTURE_LINES * len(shelves) <= self.lines:
            for shelf in shelves:
                yield from self._pictures(shelf, capabilities)
            return
        forms = self._stacked(width), self._named(width), self._outlines(width)
        fitting = (form for form in forms if 0 < len(form) <= self.lines)
        for line in next(fitting, None) or [self._lengths()]:
            yield self._label(line, capabilities)

    def _label(self, line: Sequence[_Painted], capabilities: Capabilities) -> Label:
        system = capabilities.colours
        return Label.of(
            *((text, board_colours.style(ink, self.paper, system)) for text, ink in line)
        )

    def _shelves(self, width: int) -> list[list[ListedShip]]:
        return _flowed(self.ships, [_picture_width(ship) for ship in self.ships], width)

    def _pictures(
        self, shelf: list[ListedShip], capabilities: Capabilities
    ) -> Iterator[CellBlock | Label]:
        pixels, x = board_colours.flat(self.paper, sum(map(_picture_width, shelf)), 4), 0
        names: list[_Painted] = []
        for ship in shelf:
            hull = Hull(ship.initial, ship.length, coat=Coat.WRECKED if ship.sunk else Coat.AFLOAT)
            pixels = board_colours.over(pixels, ships.ship_pixels(hull, _SQUARE, 4), x)
            for place in () if ship.sunk else ship.hits:
                fire = sea.fire(place, _SQUARE, 4)
                pixels = board_colours.over(pixels, fire, x + place * _SQUARE)
            x += _picture_width(ship)
            name, ink = _name(ship)
            size = f" {'≈' if ship.sunk else ship.length}".ljust(_picture_width(ship) - len(name))
            names += [(name, ink), (size, "x" if ship.sunk else "i")]
        yield CellBlock(board_colours.lines_of(pixels, capabilities))
        yield self._label(names, capabilities)

    def _stacked(self, width: int) -> list[list[_Painted]]:
        """For a narrow column beside a board."""
        longest = max(ship.length for ship in self.ships)
        if not max(longest, *(len(ship.name) for ship in self.ships)) <= width < longest + 12:
            return []
        return [line for ship in self.ships for line in ([_name(ship)], _outline(ship))]

    def _named(self, width: int) -> list[list[_Painted]]:
        """In as few lines as can be, read down each column."""
        for count in range(1, len(self.ships) + 1):
            lines: list[list[_Painted]] = [[] for _ in range(count)]
            used = -2
            for first in range(0, len(self.ships), count):
                column = self.ships[first : first + count]
                # Each name has room for a question mark, so that none moves when it gets one.
                names = max(len(ship.name.rstrip("?")) for ship in column) + 2
                for line, ship in zip(lines, column, strict=False):
                    name, ink = _name(ship)
                    gap = " " * (column[0].length - ship.length + 1)
                    line += [*_outline(ship), ((gap + name).ljust(len(gap) + names), ink)]
                used += column[0].length + 1 + names
            if used < width:
                return [[*line[:-1], (line[-1][0].rstrip(), line[-1][1])] for line in lines]
        return []

    def _outlines(self, width: int) -> list[list[_Painted]]:
        rows = _flowed(self.ships, [ship.length + 1 for ship in self.ships], width)
        return [[part for ship in row for part in (*_outline(ship), (" ", "t"))] for row in rows]

    def _lengths(self) -> list[_Painted]:
        counts = Counter(ship.length for ship in self.ships if not ship.sunk).items()
        text = " ".join(
            f"{length}×{count}" if count > 1 else str(length) for length, count in counts
        )
        return [("Afloat ", "i"), (text or "none", "T")]


def _name(ship: ListedShip) -> _Painted:
    return ship.name, "d" if ship.sunk else "t"


def _outline(ship: ListedShip) -> list[_Painted]:
    """One character to a square."""
    if ship.sunk:
        return [("≈" * ship.length, "x")]
    return [
        ("X", "o") if place in ship.hits else ("►" if place == ship.length - 1 else "■", "i")
        for place in range(ship.length)
    ]


def _picture_width(ship: ListedShip) -> int:
    return max(_SQUARE * ship.length, len(ship.name.rstrip("?")) + 3) + 1


def _flowed(ships: Sequence[ListedShip], widths: list[int], room: int) -> list[list[ListedShip]]:
    """In rows, or none if a ship is too wide. Each width includes a gap, which may overhang."""
    if max(widths) > room + 1:
        return []
    rows: list[list[ListedShip]] = []
    left = 0
    for ship, width in zip(ships, widths, strict=True):
        if width > left:
            rows.append([])
            left = room + 1
        rows[-1].append(ship)
        left -= width
    return rows
