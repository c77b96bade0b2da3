"""Our turn while it lasts: the squares picked so far."""

from collections.abc import Sequence
from random import Random

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Rejection, Why
from battleship.rules.shots import ShotGrid
from battleship.rules.square import Square, extent


def check_on_grid(squares: Sequence[Square], size: int) -> None:
    for square in squares:
        if not square.on_grid(size):
            raise Rejection(
                Why.OFF_GRID, f"{square} is off the grid, which runs from {extent(size)}."
            )


class Turn:
    """The call that we are putting together, which in a salvo has several squares."""

    def __init__(self, grid: ShotGrid, size: int) -> None:
        self._grid, self._size = grid, size
        self.picked: tuple[Square, ...] = ()
        self.suggested: set[Square] = set()
        """By this turn's hints, or by its timer."""

    @property
    def left(self) -> int:
        return self._size - len(self.picked)

    def adding(self, squares: tuple[Square, ...]) -> tuple[Square, ...]:
        """The picks with these squares added. One bad square rejects them all."""
        if len(squares) > self.left:
            due = "one square" if self.left == 1 else f"{self.left} squares"
            raise Rejection(Why.UNCLEAR, f"That is {len(squares)} squares. You have {due} to call.")
        picked = self.picked
        for square in squares:
            if square in self._grid.replies:
                reply = self._grid.replies[square]
                raise Rejection(Why.REPEAT, f"You called {square} before: {reply}. Call again.")
            if square in picked:
                raise Rejection(Why.REPEAT, f"{square} is in this salvo already. Call another.")
            picked += (square,)
        return picked

    def is_full(self, picked: tuple[Square, ...]) -> bool:
        return len(picked) == self._size

    def take_back(self, command: cmd.Remove | cmd.Clear) -> ev.Picked:
        if isinstance(command, cmd.Clear):
            self.picked = ()
        elif command.square in self.picked:
            self.picked = tuple(other for other in self.picked if other != command.square)
        else:
            raise Rejection(Why.NOT_NOW, f"{command.square} is not in a salvo that is yet to go.")
        return ev.Picked(self.picked, self.left)

    def at_random(self, rng: Random) -> tuple[Square, ...]:
        """Enough untried squares to fill the call."""
        untried = [square for square in self._grid.untried() if square not in self.picked]
        squares = tuple(rng.sample(untried, self.left))
        self.suggested.update(squares)
        return squares

    def hint(self) -> ev.Hinted:
        from battleship.coach.hints import hint  # heavy, and most games have no hints

        hinted = ev.Hinted(*hint(self._grid, self.picked))
        self.suggested.add(hinted.square)
        return hinted
