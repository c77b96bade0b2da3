"""One game at a party, as the organiser sees it: a referee with no fleet, and a clock."""

import math
from collections.abc import Callable
from typing import NamedTuple

from battleship.match.narration import verdict_sentence
from battleship.protocol.errors import Altered, OutOfPlace, UnprovedClaim
from battleship.protocol.game import State
from battleship.protocol.log import Logs
from battleship.protocol.messages import Offer, Signed
from battleship.protocol.outcome import Reason
from battleship.protocol.party_frames import Ruling
from battleship.protocol.record import Record
from battleship.rules.ruleset import Role, Rules

_OWED = {
    State.PLACING: "fleet",
    State.CALLING: "call",
    State.REPLYING: "reply",
    State.REVEALING: "reveal",
}


class Decision(NamedTuple):
    """How a game ended, by the organiser's own referee or by its clock."""

    winner: Role | None
    reason: Reason
    message: str
    cheats: tuple[Role, ...] = ()


class Table:
    """Holds both logs of one match of one game, and knows who owes what, and since when."""

    def __init__(
        self,
        record: Record,
        players: dict[Role, int],
        rules: Rules,
        store: Callable[[Signed], None] = lambda entry: None,
    ) -> None:
        """`store` is given each new entry."""
        self.record, self.players, self._rules, self._store = record, players, rules, store
        self.referee, self.id = record.referee, record.heading.pairing.id
        self.decision: Decision | None = None
        self.clocks_told: object = None
        """What the players were last told of their clocks, to be compared with what holds now."""
        self._owing: dict[Role, tuple[str, int]] = {}
        self._since: dict[Role, float] = {}

    @property
    def ruling(self) -> Ruling:
        assert self.decision
        return Ruling(self.id, *self.decision[:3])

    def take(self, role: Role, signed: Signed) -> None:
        """An entry of this role's, from either player. Raises `PeerError`."""
        logs = self.referee.logs
        entry = logs.open(role, signed)
        if entry.body.number <= len(logs[role]):
            if logs[role][entry.body.number - 1].hash != entry.hash:
                raise Altered("two different entries were signed with one number")
        elif self.decision is None:
            message = entry.body.message
            if isinstance(message, Offer) and (message.game, message.rules) != (1, self._rules):
                raise OutOfPlace("a party's match is one game, on the party's rules")
            self.referee.apply(entry)
            self._store(signed)

    def note_time(self, now: float, *, afresh: bool = False) -> None:
        """Start the clock of anyone who has come to owe something. Chat changes nothing."""
        game = self.referee.game
        owing = {role: (what, len(game.played) if game else 0) for role, what in self._owed()}
        for role, debt in owing.items():
            if afresh or debt != self._owing.get(role):
                self._since[role] = now
        self._owing = owing

    def owing_since(self, role: Role) -> float:
        return self._since[role] if role in self._owing else math.inf

    def audited(self) -> Decision | None:
        """The referee's result, once no reveal that matters is missing."""
        game = self.referee.game
        result = self.referee.result(game) if game else None
        if game is None or result is None or set(result.withheld) - set(result.lies):
            return None
        message = verdict_sentence(game, result, {role: self._name(role) for role in Role})
        return Decision(result.winner, result.reason, message, tuple(result.lies))

    def overdue(self, since: float) -> Decision | None:
        """A forfeit by whoever has owed something from that time or before."""
        late = [role for role in Role if self.owing_since(role) <= since]
        if not late:
            return None
        debts = (f"{self._name(role)}'s {self._owing[role][0]}" for role in late)
        return self.forfeit(late, f"{' and '.join(debts)} did not come in time")

    def forfeit(self, roles: list[Role], why: str) -> Decision:
        """A cheat who has been caught does not gain by it."""
        game = self.referee.game
        result = self.referee.result(game) if game else None
        cheats = tuple(result.lies) if result else ()
        winner = next((role for role in Role if role not in (*roles, *cheats)), None)
        won = f"{self._name(winner)} wins by forfeit" if winner else "Nobody wins"
        named = "".join(f" {self._name(role)} cheated." for role in cheats)
        return Decision(winner, Reason.FORFEIT, f"{won}: {why}.{named}", cheats)

    def _name(self, role: Role) -> str:
        return self.record.heading.person(role).name

    def _owed(self) -> list[tuple[Role, str]]:
        referee = self.referee
        if referee.game is None:
            offered = {
                role: referee.offers.standing(role, referee.logs.sight(role)) for role in Role
            }
            guests_move = offered[Role.HOST] and not offered[Role.GUEST]
            return [(Role.GUEST if guests_move else Role.HOST, "first move")]
        states = ((role, referee.state(referee.logs.sight(role))) for role in Role)
        return [(role, _OWED[state]) for role, state in states if state in _OWED]


class StandIn:
    """A table as one player's link sees it: the organiser standing in for their opponent."""

    def __init__(self, table: Table, player: Role) -> None:
        self._table, self.role = table, player.other

    @property
    def logs(self) -> Logs:
        return self._table.referee.logs

    def ack(self) -> int:
        return len(self.logs[self.role.other])

    def acknowledged(self, ack: int, length: int) -> None:
        if ack > len(self.logs[self.role]):
            raise UnprovedClaim(
                "the organiser holds fewer of your opponent's entries than you count"
            )

    def receive(self, entry: Signed) -> None:
        self._table.take(self.role.other, entry)

    def adopt(self, entry: Signed) -> None:
        """The organiser syncs no entry, since the players can hand back any that it loses."""
        self._table.take(self.role, entry)
