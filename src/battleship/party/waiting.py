"""How long a tournament waits for the players without whom no game can start. Pure."""

from collections.abc import Iterable

from battleship.party.ledger import Entrant


class Wait:
    """One such wait. Each player has a whole clock from when they could first have answered."""

    def __init__(self, now: float, allowed: int) -> None:
        self.until = now + allowed
        self._allowed = allowed
        self._asked: set[int] = set()

    def ask(self, awaited: Iterable[Entrant], now: float) -> None:
        """Whoever is connected can see that they are awaited. Coming back again buys no more."""
        for player in awaited:
            if player.connected and player.number not in self._asked:
                self._asked.add(player.number)
                self.until = now + self._allowed
