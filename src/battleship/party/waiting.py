"""Whom a tournament is waiting for when no game can start, and for how long. Pure."""

from collections.abc import Iterable

from battleship.party.ledger import Entrant


class Wait:
    """One such wait. Each player has a whole clock from when they could first have answered."""

    def __init__(self) -> None:
        self.players: list[Entrant] = []
        self.until: float | None = None
        """When the tournament ends without them, if time is being counted."""
        self._asked: set[int] = set()

    def follow(self, players: Iterable[Entrant], now: float, allowed: int | None) -> bool:
        """With nothing `allowed`, no time is counted. Returns whether the wait has changed."""
        before, self.players = (self.players, self.until), list(players)
        # Whoever is connected can see that they are awaited. Coming back again buys no more.
        here = {player.number for player in self.players if player.connected}
        if allowed is None or not self.players:
            self.until, self._asked = None, set()
        elif self.until is None or here - self._asked:
            self.until, self._asked = now + allowed, self._asked | here
        return before != (self.players, self.until)
