"""What one game's two boards hold beyond its shots: the marks on them, and the player's cursor."""

from typing import TYPE_CHECKING, NamedTuple

from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.player.view import Phase, View
from battleship.rules.fleet import Misplaced, check_ship
from battleship.rules.square import Ship, Square
from battleship.ui.widgets.grid import GridSquare, new_viewports

if TYPE_CHECKING:
    from battleship.ui.widgets.marks import Mark, Marks


class Grids:
    """The marks on both grids, which are worked out once for each change, and what is in view."""

    def __init__(self, view: View) -> None:
        self.viewports = new_viewports()
        self.pencilled: set[GridSquare] = set()
        self.shows_odds = False
        self._view = view
        self._fleet: Marks | None = None
        self._known: dict[Side, Marks] = {}
        self._odds: dict[Square, Mark] | None = None

    def follow(self, event: Event) -> None:
        if isinstance(event, ev.Drafted | ev.Landed):
            self._fleet = None
        if isinstance(event, ev.Landed):
            side = event.by.other
            self._known.pop(side, None)
            self.viewports[side].focus = event.square
            self.pencilled.discard(GridSquare(side, event.square))
            if event.by is Side.YOU:
                self._odds = None

    def fleet_marks(self) -> "Marks":
        """Our ships and the shots at them, before the cursor and the like go on."""
        if self._fleet is None:
            from battleship.ui.widgets import marks

            self._fleet = marks.fleet_marks(self._view, Side.YOU, self._view.ships)
        return self._fleet

    def shot_marks(self, side: Side) -> "Marks":
        """One side's grid as the other knows it."""
        if side not in self._known:
            from battleship.ui.widgets import marks

            self._known[side] = marks.shot_marks(self._view, side)
        return self._known[side]

    def odds_marks(self) -> dict[Square, "Mark"]:
        if self._odds is None:
            from battleship.inference.odds import chances
            from battleship.ui.widgets import marks

            self._odds = marks.heat_marks(chances(self._view.grids[Side.YOU]))
        return self._odds


class HeldShip(NamedTuple):
    """A ship that has been picked up. The match hears nothing of it until it is dropped."""

    number: int
    """Its place in the fleet."""
    ship: Ship
    grip: int
    """How far along it the cursor is."""


class Cursor:
    """Where the player points, and what they hold there that the match has not been told of."""

    def __init__(self, view: View, grids: Grids) -> None:
        middle = (view.rules.size - 1) // 2
        self.square = Square(middle, middle)
        self.shown = False
        """It starts hidden, so that a stray Enter fires nothing."""
        self.held: HeldShip | None = None
        self.last_pick: Square | None = None
        """The square that fills a salvo. It is kept from the match, which would fire at once."""
        self.warned: set[Square] = set()
        """The squares, this turn, that the player has been told can hold no ship."""
        self._view, self._viewports = view, grids.viewports

    def follow(self, event: Event) -> None:
        match event:
            case ev.Drafted():
                self.held = None
            case ev.Fired():
                self.shown, self.last_pick = False, None
                self.warned.clear()
            case ev.Hinted():
                self.point_at(event.square)

    def point_at(self, square: Square) -> None:
        edge = self._view.rules.size - 1
        self.square = Square(*(max(0, min(edge, at)) for at in square))
        self.shown = True
        self._viewports[self.side].focus = self.square

    @property
    def side(self) -> Side:
        """Whose grid it is on."""
        return Side.YOU if self._view.phase is Phase.PLACING else Side.OPPONENT

    @property
    def picks(self) -> tuple[Square, ...]:
        return self._view.picked + ((self.last_pick,) if self.last_pick else ())

    def misplaced(self, held: HeldShip) -> str | None:
        """Why the ship in hand cannot be dropped where it is."""
        view = self._view
        others = [ship for number, ship in enumerate(view.ships) if ship and number != held.number]
        try:
            check_ship(view.rules, held.ship, others)
        except Misplaced as error:
            name = view.own_ship(error.other.first) if error.other else None
            return error.naming(f"the {name.name}") if name else str(error)
        return None
