"""One game between two bots, by the functions of `rules.turns` that the referee calls."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from battleship.contest.bot import Bot
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import Role, Rules
from battleship.rules.shots import Shot
from battleship.rules.turns import Target, call_size, next_caller

_ROLES = tuple(Role)


class Game(NamedTuple):
    """A game that has been played. Each pair has the first caller's part, and then the second's."""

    winner: int
    """0 or 1."""
    fleets: tuple[Fleet, ...]
    shots: tuple[tuple[Shot, ...], ...]
    """Those that each bot fired, with their replies."""
    shots_to_sink: tuple[int | None, ...]
    """How many each needed for the whole fleet. The loser's is None unless it played on."""


class Play:
    """A game in progress. Its methods raise `BotFailed`, and then `side` is the one at fault."""

    def __init__(
        self,
        rules: Rules,
        bots: Sequence[Bot],
        fleets: Sequence[Fleet],
        before_call: Callable[[int], None] = lambda side: None,
        after_call: Callable[[int, Sequence[Shot]], None] | None = None,
    ) -> None:
        self._rules, self._bots = rules, bots
        self._before_call, self._after_call = before_call, after_call
        self._targets = [Target(fleet, rules) for fleet in reversed(fleets)]
        self._grids = [bot.notes.grid for bot in bots]
        self.side = 0
        """Whose call it is."""

    def to_the_end(self) -> int:
        """Returns the winner."""
        grids = self._grids
        while True:
            side = self.side
            shots = self._call(side, call_size(grids[side], grids[1 - side]))
            if self._after_call:
                self._after_call(side, shots)
            if not grids[side].afloat:
                return side
            self.side = _ROLES.index(next_caller(self._rules, _ROLES[side], shots))

    def play_on(self) -> None:
        """The loser goes on alone, a shot at a time, until it too has sunk the fleet.

        Without this a bot's shots would be counted only in its wins, which are its lucky games.
        """
        self.side = 1 - self.side
        while self._grids[self.side].afloat:
            self._call(self.side, 1)

    def shots_to_sink(self) -> tuple[int | None, ...]:
        return tuple(None if grid.afloat else len(grid.replies) for grid in self._grids)

    def _call(self, side: int, count: int) -> Sequence[Shot]:
        bot = self._bots[side]
        self._before_call(side)
        shots = self._targets[side].answer(bot.call(count), self._grids[side].hits)
        bot.notes.mark(shots)
        return shots
