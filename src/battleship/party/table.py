"""One game at a party, as the organiser sees it: a referee with no fleet, and a clock."""

from collections.abc import Callable

from battleship.match.narration import verdict_sentence
from battleship.party.forfeits import ForfeitClocks
from battleship.protocol.errors import Altered, OutOfPlace, UnprovedClaim
from battleship.protocol.log import Logs
from battleship.protocol.messages import Offer, Signed
from battleship.protocol.party_frames import Ruling
from battleship.protocol.record import Record
from battleship.rules.ruleset import Role, Rules


class Table:
    """Holds both logs of one match of one game, and its clocks."""

    def __init__(
        self,
        record: Record,
        players: dict[Role, int],
        rules: Rules,
        clock: int,
        store: Callable[[Signed], None] = lambda entry: None,
    ) -> None:
        """`store` is given each new entry."""
        self.record, self.players, self._rules, self._store = record, players, rules, store
        self.referee, self.id = record.referee, record.heading.pairing.id
        self.clocks = ForfeitClocks(record, clock)
        self.ruling: Ruling | None = None

    def take(self, role: Role, signed: Signed) -> None:
        """An entry of this role's, from either player. Raises `PeerError`."""
        logs = self.referee.logs
        entry = logs.open(role, signed)
        if entry.body.number <= len(logs[role]):
            if logs[role][entry.body.number - 1].hash != entry.hash:
                raise Altered("two different entries were signed with one number")
        elif self.ruling is None:
            message = entry.body.message
            if isinstance(message, Offer) and (message.game, message.rules) != (1, self._rules):
                raise OutOfPlace("a party's match is one game, on the party's rules")
            self.referee.apply(entry)
            self._store(signed)

    def audited(self) -> Ruling | None:
        """The referee's result, once no reveal that matters is missing."""
        game = self.referee.game
        result = self.referee.result(game) if game else None
        if game is None or result is None or set(result.withheld) - set(result.lies):
            return None
        names = {role: self.record.heading.person(role).name for role in Role}
        return Ruling(self.id, result.winner, result.reason, verdict_sentence(game, result, names))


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
