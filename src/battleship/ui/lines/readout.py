"""The boards as plain text: drawn in characters, or read out in words for a screen reader."""

from collections.abc import Mapping, Set

from battleship.inference.sunk import sunk_squares
from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.fleet import ShipName, ship_names
from battleship.rules.shots import Miss, ShotGrid, named_ship
from battleship.rules.square import COLUMNS, Ship, Square
from battleship.ui.grammar import ShowBoard
from battleship.ui.words import listed


def read_out(request: ShowBoard, view: View) -> list[str]:
    size = range(view.rules.size)
    if request.afloat:
        return afloat(view)
    if request.column is None and request.row is None:
        return [*grids(view), *afloat(view)]
    columns = size if request.column is None else [request.column]
    rows = size if request.row is None else [request.row]
    squares = [Square(column, row) for column in columns for row in rows]
    return [
        f"Your shots: {_our_shots(view, squares)}.",
        f"Your fleet: {_our_fleet(view, squares)}.",
    ]


def afloat(view: View) -> list[str]:
    ours, theirs = view.grids[Side.YOU], view.grids[Side.OPPONENT]
    return [
        f"Their lengths afloat: {listed(ours.afloat)}. Sunk: {listed(ours.sunk)}.",
        f"Your lengths afloat: {listed(theirs.afloat)}. Sunk: {listed(theirs.sunk)}.",
    ]


def grids(view: View) -> list[str]:
    """Side by side. Their fleet is drawn once it has been revealed."""
    revealed = view.result.opponent_fleet if view.result else None
    shots = view.grids[Side.YOU]
    left = _grid(view.grids[Side.OPPONENT], _initials(view.ships, view.names))
    sunk = frozenset() if revealed else sunk_squares(shots)
    theirs = revealed or ()
    empty = frozenset() if revealed else shots.too_close()
    initials = {square: name.initial for square, name in _named_hits(shots).items()}
    initials |= _initials(theirs, ship_names(tuple(s.length for s in theirs)))
    right = _grid(shots, initials, sunk, empty)
    titles = ("Your fleet", "Their fleet" if revealed else "Your shots")
    width = max(map(len, left))
    rows = [f"{a:{width}}    {b}".rstrip() for a, b in zip(left, right, strict=True)]
    key = "X is a hit and o a miss; a letter is a ship" + "; # is sunk" * bool(sunk)
    key += "; : is too near a ship to hold another." if empty else "."
    return [f"{'   ' + titles[0]:{width}}       {titles[1]}", *rows, key]


def _initials(ships: tuple[Ship | None, ...], names: tuple[ShipName, ...]) -> dict[Square, str]:
    named = zip(ships, names, strict=True)
    return {square: name.initial for ship, name in named if ship for square in ship.squares}


def _named_hits(shots: ShotGrid) -> dict[Square, ShipName]:
    named = {square: named_ship(shots.rules, reply) for square, reply in shots.replies.items()}
    return {square: name for square, name in named.items() if name}


def _grid(
    shots: ShotGrid,
    initials: Mapping[Square, str],
    sunk: Set[Square] = frozenset(),
    empty: Set[Square] = frozenset(),
) -> list[str]:
    def cell(square: Square) -> str:
        initial, reply = initials.get(square, ""), shots.replies.get(square)
        if reply is None:
            return initial or (":" if square in empty else ".")
        # A ship keeps its initial beside the mark, so that it is still told from its neighbour.
        mark = "o" if isinstance(reply, Miss) else "#" if square in sunk else "X"
        return mark + initial.lower()

    size = range(shots.rules.size)
    heading = "   " + "".join(f"{COLUMNS[column]:3}" for column in size)
    rows = [
        f"{row + 1:2} " + "".join(f"{cell(Square(column, row)):3}" for column in size)
        for row in size
    ]
    return [heading, *rows]


def _our_shots(view: View, squares: list[Square]) -> str:
    grid = view.grids[Side.YOU]
    sunk, named, empty = sunk_squares(grid), _named_hits(grid), grid.too_close()
    told = []
    for square in squares:
        if square in grid.replies:
            ship = f" {named[square].name}" if square in named else ""
            reply = "sunk" if square in sunk else "hit" if square in grid.hits else "miss"
            told.append(f"{square}{ship} {reply}")
        elif square in empty:
            told.append(f"{square} ruled out")
    return listed(told) if told else "untried"


def _our_fleet(view: View, squares: list[Square]) -> str:
    called = view.grids[Side.OPPONENT].replies
    told = []
    for square in squares:
        if ship := view.own_ship(square):
            told.append(f"{square} {ship.name}" + (" hit" if square in called else ""))
        elif square in called:
            told.append(f"{square} miss")
    return listed(told) if told else "open water"
