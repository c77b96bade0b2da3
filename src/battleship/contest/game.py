"""One game between two bots, by the functions of `rules.turns` that the referee calls."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from battleship.contest.bot import Bot
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import Rules
from battleship.rules.shots import Reply, Shot
from battleship.rules.turns import Target, call_size, calls_again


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
        before_call: Sequence[Callable[[], None]] = (lambda: None, lambda: None),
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
        ours, theirs = self._grids
        while True:
            reply = self._call(count := call_size(ours, theirs))
            if self._after_call:
                self._after_call(self.side, ours.shots[-count:])
            if not ours.afloat:
                return self.side
            if not calls_again(self._rules, reply):
                self.side, ours, theirs = 1 - self.side, theirs, ours

    def play_on(self) -> None:
        """The loser goes on alone, a shot at a time, until it too has sunk the fleet.

        Without this a bot's shots would be counted only in its wins, which are its lucky games.
        """
        self.side = 1 - self.side
        while self._grids[self.side].afloat:
            self._call(1)

    def shots_to_sink(self) -> tuple[int | None, ...]:
        return tuple(None if grid.afloat else len(grid.replies) for grid in self._grids)

    def _call(self, count: int) -> Reply:
        """Returns the last reply."""
        side = self.side
        grid, target = self._grids[side], self._targets[side]
        self._before_call[side]()
        for square in self._bots[side].call(count):
            grid.mark(square, reply := target.reply(square, grid.replies))
        return reply
