"""Whom a tournament is waiting for when no game can start, and for how long. Pure."""

import math
from collections.abc import Iterable

from battleship.party.ledger import Entrant

_GRACE_SECONDS = 1
"""A program says that it is ready within this, and so is never announced as awaited."""


class Wait:
    """One such wait. Each player has a whole clock from when they could first have answered."""

    def __init__(self) -> None:
        self.players: list[Entrant] = []
        self.until: float | None = None
        """When the tournament ends without them, if time is being counted."""
        self._began = math.inf
        self._asked: set[int] = set()

    def follow(self, players: Iterable[Entrant], now: float, clock: int, *, counts: bool) -> bool:
        """Returns whether the wait has changed."""
        before, players = (self.players, self.until), list(players)
        self._began = min(self._began, now) if players else math.inf
        self.players = players if now >= self._began + _GRACE_SECONDS else []
        # Whoever is connected can see that they are awaited. Coming back again buys no more.
        here = {player.number for player in self.players if player.connected}
        if not (counts and self.players):
            self.until, self._asked = None, set()
        elif self.until is None or here - self._asked:
            self.until, self._asked = now + clock, self._asked | here
        return before != (self.players, self.until)
