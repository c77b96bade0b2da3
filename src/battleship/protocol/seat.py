"""One honest player: their secrets, the messages that they owe, and what they will sign."""

from battleship.protocol import limits, series
from battleship.protocol.commitments import Secret
from battleship.protocol.crypto import Identity
from battleship.protocol.errors import Altered, IllegalMove, OutOfPlace
from battleship.protocol.game import Game, State
from battleship.protocol.log import Entry, Sight
from battleship.protocol.messages import (
    Call,
    Coin,
    Decline,
    Message,
    Move,
    Offer,
    Proof,
    Ready,
    Replies,
    Reveal,
    SeriesStart,
    Signed,
    Start,
    UnknownRules,
)
from battleship.protocol.referee import Referee, best_of_in, rules_of
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import Role, Rules
from battleship.rules.turns import Target

# Chat and new games stop short of the limit on a log, which leaves room to finish any game.
_TALK_STOPS = limits.LOG_BYTES - 2 * 2**20


class Seat:
    """One role's side of a match. It decides what to sign, and neither stores nor sends it."""

    def __init__(
        self,
        referee: Referee,
        role: Role,
        identity: Identity,
        secrets: dict[int, Secret],
        name: str | None = None,
    ) -> None:
        self.referee, self.role = referee, role
        self.secrets = secrets
        self._identity = identity
        self._proof: Proof | None = None
        self.name = name
        self._signed_name = next(reversed(referee.logs.names(role)), None)

    @property
    def sight(self) -> Sight:
        return self.referee.logs.sight(self.role)

    @property
    def state(self) -> State:
        return self.referee.state(self.sight)

    @property
    def holds_proof(self) -> bool:
        """Whether the opponent has been caught signing two entries with one number."""
        return self._proof is not None

    def fleet(self, game: Game) -> Fleet | None:
        """Ours in that game, if we have committed to one and still know it."""
        if secret := self.secrets.get(game.number):
            return secret.fleet
        reveal = game.reveals.get(self.role)
        return reveal.message.ships if reveal else None

    def standing(self, role: Role) -> Rules | UnknownRules | None:
        """The rules that this role offers for the next game."""
        return rules_of(self.referee.offers.standing(role, self.sight))

    def receive(self, signed: Signed) -> Entry | None:
        """Apply an entry of the opponent's. None if its number is one that we already hold."""
        logs = self.referee.logs
        entry = logs.open(self.role.other, signed)
        theirs = logs[self.role.other]
        if entry.body.number > len(theirs):
            self.referee.apply(entry)
            return entry
        held = theirs[entry.body.number - 1]
        if held.hash != entry.hash:
            self._accuse(held.signed, entry.signed)
        return None

    def adopt(self, signed: Signed) -> Entry:
        """Apply the next entry of our own log, which we once signed and have since lost."""
        entry = self.referee.logs.open(self.role, signed)
        self.apply_own(entry)
        return entry

    def apply_own(self, entry: Entry) -> None:
        self.referee.apply(entry)
        self._signed_name = entry.body.name or self._signed_name

    def owed(self) -> Message | None:
        """The next message that the rules demand of us, and that takes no decision."""
        game, state = self.referee.game, self.state
        proof = self._proof
        if proof and game and proof.game == game.number and self.role.other not in game.forked:
            return proof
        if state is State.AGREEING:
            return self._answer_offer()
        if game is None or game.number not in self.secrets:
            return None
        secret = self.secrets[game.number]
        if state is State.REPLYING and game.call:
            return self._reply(game, game.call)
        if state is State.TOSSING:
            return Coin(game.number, secret.coin)
        if state is State.REVEALING:
            return Reveal(game.number, secret.fleet, secret.salt)
        return None

    def best_of(self, role: Role) -> int | None:
        """The length of series that this role's standing offer names."""
        return best_of_in(self.referee.offers.standing(role, self.sight))

    def agrees(self, role: Role, rules: Rules, best_of: int | None) -> bool:
        """Whether this role's standing offer is of the same game."""
        lengths = {self.best_of(role), best_of} - {None}
        return self.standing(role) == rules and len(lengths) < 2

    def offer(
        self, rules: Rules, best_of: int | None = None, *, watchers: bool = False
    ) -> Offer | Start:
        """Offer these rules. The host's way to accept the guest's offer is to start the game."""
        number = self.referee.count + 1
        theirs = self.referee.offers.standing(Role.GUEST, self.sight)
        if self.role is Role.HOST and theirs and self.agrees(Role.GUEST, rules, best_of):
            return Start(number, theirs.hash, self._series(best_of or best_of_in(theirs) or 1))
        return Offer(number, rules, best_of, watchers or None)

    def decline(self, reason: str) -> Decline:
        return Decline(self.referee.count + 1, limits.clipped(reason, limits.REASON_BYTES))

    def commit(self, secret: Secret) -> Ready:
        binding = self.referee.numbered(secret.game).binding
        fleet = binding.fleet(self.role, secret.salt, secret.fleet)
        return Ready(secret.game, fleet, binding.coin(self.role, secret.coin))

    def sign(self, message: Message) -> Entry:
        """Our next entry, not yet applied: it must reach the disk first. Raises `IllegalMove`."""
        referee, sight = self.referee, self.sight
        try:
            referee.check(sight, message)
        except OutOfPlace as error:
            raise IllegalMove(str(error)) from None
        if isinstance(message, Move):
            if lie := referee.games[-1].objection(sight, message):
                raise IllegalMove(lie.text)
        elif referee.logs.size[self.role] > _TALK_STOPS and not isinstance(message, Proof):
            raise IllegalMove("this match is near its size limit, so start a new one")
        name = None if self.name == self._signed_name else self.name
        return Entry.sign(self._identity, referee.logs.next_body(self.role, message, name))

    def _accuse(self, first: Signed, second: Signed) -> None:
        game = self.referee.game
        if game is None or max(len(first.body), len(second.body)) > limits.ENTRY_BYTES:
            raise Altered("two different entries were signed with one number")
        self._proof = Proof(game.number, first, second)

    def _answer_offer(self) -> Message | None:
        theirs = self.standing(self.role.other)
        if isinstance(theirs, UnknownRules):
            return self.decline(theirs.why)
        if (
            self.role is Role.HOST
            and theirs
            and self.agrees(Role.HOST, theirs, self.best_of(Role.GUEST))
        ):
            return self.offer(theirs, self.best_of(Role.HOST))
        return None

    def _series(self, best_of: int) -> SeriesStart | None:
        """The next game goes on with an undecided series of that length, or else begins one."""
        current = series.undecided(self.referee)
        if current and current.best_of == best_of:
            return current
        return SeriesStart(best_of, self.referee.count + 1) if best_of > 1 else None

    def _reply(self, game: Game, call: Call) -> Replies:
        target = Target(self.secrets[game.number].fleet, game.rules)
        return Replies(game.number, target.answer(call.squares, game.grids[self.role.other].hits))
