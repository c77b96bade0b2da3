"""Who forfeits a game at a party, and when. No forfeit is decided anywhere else. Pure."""

import math
from collections.abc import Sequence

from battleship.protocol.game import State
from battleship.protocol.outcome import Pause, Reason
from battleship.protocol.party_frames import Clocks, Ruling
from battleship.protocol.record import Record
from battleship.rules.ruleset import Role

_OWED = {
    State.PLACING: "fleet",
    State.CALLING: "call",
    State.REPLYING: "reply",
    State.REVEALING: "reveal",
}


class ForfeitClocks:
    """The two clocks of one game. Each runs while its player owes a move."""

    def __init__(self, record: Record, allowed: float) -> None:
        self._heading, self._referee, self._allowed = record.heading, record.referee, allowed
        self._owing: dict[Role, tuple[str, int]] = {}
        self._since: dict[Role, float] = {}
        self._told: object = None

    def note(self, now: float, *, afresh: bool = False) -> None:
        """Start the clock of anyone who has come to owe something. Chat changes nothing."""
        game = self._referee.game
        owing = {role: (what, len(game.played) if game else 0) for role, what in self._owed()}
        self._since = {
            role: self._since[role] if debt == self._owing.get(role) and not afresh else now
            for role, debt in owing.items()
        }
        self._owing = owing

    def late(self, now: float) -> list[Role]:
        return [role for role, since in self._since.items() if since <= now - self._allowed]

    def forfeit(
        self, heard_until: float, removed: Sequence[Role], excused: Sequence[Role]
    ) -> Ruling | None:
        """Against whoever has been removed, or ran out of time while the organiser could hear.

        The organiser's own bots are `excused`, since only its own troubles can hold them up.
        """
        if removed:
            names = " and ".join(map(self._name, removed))
            return self._against(removed, f"the organiser removed {names}")
        late = [role for role in self.late(heard_until) if role not in excused]
        debts = " and ".join(f"{self._name(role)}'s {self._owing[role][0]}" for role in late)
        return self._against(late, f"{debts} did not come in time") if late else None

    def news(self, now: float, away: tuple[Role, ...], pause: Pause | None) -> Clocks | None:
        """When either has run for a moment, when two thirds have gone, and when a player drops."""
        allowed = self._allowed
        # Programs move at once, and telling of every move's clock would be half of the traffic.
        worth_telling = -math.inf if pause or allowed == math.inf else now - min(1, allowed / 3)
        since = [t if (t := self._since.get(r, math.inf)) <= worth_telling else None for r in Role]
        news = since, [t is not None and now - t > allowed * 2 / 3 for t in since], away, pause
        if news == self._told:
            return None
        self._told = news
        host, guest = (None if t is None else max(0, round(t + allowed - now)) for t in since)
        return Clocks(self._heading.pairing.id, host, guest, away, pause)

    def tell_again(self) -> None:
        """Someone has come who has not had the `news`."""
        self._told = None

    def _against(self, roles: Sequence[Role], why: str) -> Ruling:
        """A cheat who has been caught does not gain by it."""
        game = self._referee.game
        result = self._referee.result(game) if game else None
        cheats = tuple(result.lies) if result else ()
        winner = next((role for role in Role if role not in (*roles, *cheats)), None)
        won = f"{self._name(winner)} wins by forfeit" if winner else "Nobody wins"
        named = "".join(f" {self._name(role)} cheated." for role in cheats)
        return Ruling(self._heading.pairing.id, winner, Reason.FORFEIT, f"{won}: {why}.{named}")

    def _name(self, role: Role) -> str:
        return self._heading.person(role).name

    def _owed(self) -> list[tuple[Role, str]]:
        referee = self._referee
        if referee.game is None:
            offered = {
                role: referee.offers.standing(role, referee.logs.sight(role)) for role in Role
            }
            guests_move = offered[Role.HOST] and not offered[Role.GUEST]
            return [(Role.GUEST if guests_move else Role.HOST, "first move")]
        states = ((role, referee.state(referee.logs.sight(role))) for role in Role)
        return [(role, _OWED[state]) for role, state in states if state in _OWED]
