"""One match at a party, as the organiser sees it: a referee with no fleet, and a clock."""

import math
from collections.abc import Callable

from battleship.match.narration import verdict_sentence
from battleship.party.forfeits import ForfeitClocks
from battleship.protocol import limits, series
from battleship.protocol.errors import Altered, OutOfPlace, UnprovedClaim
from battleship.protocol.log import Logs
from battleship.protocol.messages import Offer, Signed
from battleship.protocol.party_frames import Friendly, Part, Ruling
from battleship.protocol.record import Record
from battleship.rules.ruleset import Role, Rules
from battleship.store import party_format as stored


class Table:
    """Holds both logs of one match: a tournament's one game, with its clocks, or a friendly."""

    def __init__(
        self,
        record: Record,
        players: dict[Role, int],
        rules: Rules,
        clock: int | None,
        store: Callable[[Signed], None],
        friendly: Friendly | None = None,
        level: str | None = None,
    ) -> None:
        """`store` is given each new entry. With a `level`, the guest is the computer."""
        self.record, self.players, self.rules, self._store = record, players, rules, store
        self.referee, self.id = record.referee, record.heading.pairing.id
        self.friendly, self.level = friendly, level
        self.clocks = ForfeitClocks(record, clock or math.inf)
        self.leaver: Role | None = None
        """Who has asked to leave a friendly match."""
        self.attended_at: float | None = None
        """When one of its players was last connected."""
        self.over = False
        self.ending: Ruling | Part | None = None
        """None, though it is over, for a game that was stopped and counts for nobody."""

    @property
    def in_play(self) -> bool:
        game = self.referee.game
        return game is not None and not (game.over and series.undecided(self.referee) is None)

    def role_of(self, player: int) -> Role:
        return Role.HOST if self.players[Role.HOST] == player else Role.GUEST

    def close(self, ending: Ruling | Part | None) -> None:
        self.over, self.ending = True, ending

    def take(self, role: Role, signed: Signed) -> None:
        """An entry of this role's, from either player. Raises `PeerError`."""
        logs = self.referee.logs
        entry = logs.open(role, signed)
        if entry.body.number <= len(logs[role]):
            if logs[role][entry.body.number - 1].hash != entry.hash:
                raise Altered("two different entries were signed with one number")
        elif not self.over:
            if isinstance(entry.body.message, Offer):
                self._check(entry.body.message)
            self.referee.apply(entry)
            self._store(signed)

    def to_store(self, ruling: Ruling) -> stored.Ruling:
        game, winner = self.referee.game, ruling.winner
        result = self.referee.result(game) if game else None
        shots = len(game.grids[winner].replies) if game and winner else 0
        cheats = tuple(result.lies) if result else ()
        message = limits.clipped(ruling.message, limits.REASON_BYTES)
        return stored.Ruling(self.id, winner, ruling.reason, message, shots, cheats)

    def _check(self, offer: Offer) -> None:
        """A guest takes up the first offer unasked, so that must be what they were told."""
        if self.friendly and (offer.game > 1 or not self.friendly.agreed):
            return
        best_of = self.friendly.best_of if self.friendly else 1
        if (offer.game, offer.rules, offer.best_of or 1) != (1, self.rules, best_of):
            raise OutOfPlace("that is not the game that the organiser has arranged")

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
