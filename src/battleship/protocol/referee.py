"""The referee: two logs in, games and verdicts out.

Both roles run this same code, and so do resuming, verifying, replaying and reviewing.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence

from battleship.protocol import limits
from battleship.protocol.audit import audit
from battleship.protocol.commitments import Binding
from battleship.protocol.errors import Malformed, OutOfPlace, UnknownGame
from battleship.protocol.game import Game, State
from battleship.protocol.log import Entry, Logs, Pairing, Sight, interleave, mentioning
from battleship.protocol.messages import Chat, Decline, Message, Offer, Proof, Start, UnknownRules
from battleship.protocol.outcome import Result
from battleship.rules.ruleset import Role, Rules

ALLOWANCES = {"chat": limits.CHATS_PER_GAME, "offer": limits.OFFERS_PER_GAME}


class Offers:
    """The offers made for the next game."""

    def __init__(self) -> None:
        self._offers: dict[Role, list[Entry]] = {role: [] for role in Role}
        self._declined = dict.fromkeys(Role, 0)
        """A decline refuses every offer that its author had seen: those up to this number."""
        self.longest = 1
        """The longest series that either side has offered."""
        self.watchers: dict[Role, bool] = {}
        """Whether each role's newest offer allows them."""

    def add(self, entry: Entry) -> None:
        if isinstance(entry.body.message, Offer):
            self.longest = max(self.longest, best_of_in(entry) or 1)
            self.watchers[entry.body.role] = bool(entry.body.message.watchers)
            self._offers[entry.body.role].append(entry)
        else:
            self._declined[entry.body.role.other] = entry.body.seen

    def newest(self, role: Role) -> Entry | None:
        """Whether or not it stands."""
        return next(reversed(self._offers[role]), None)

    def standing(self, role: Role, sight: Sight) -> Entry | None:
        """The role's newest offer in sight, unless it was declined."""
        newest = next((e for e in reversed(self._offers[role]) if sight.sees(e.stamp)), None)
        return newest if newest and newest.body.number > self._declined[role] else None


def rules_of(offer: Entry | None) -> Rules | UnknownRules | None:
    return offer.body.message.rules if offer and isinstance(offer.body.message, Offer) else None


def best_of_in(offer: Entry | None) -> int | None:
    """None unless the offer names an odd number of games."""
    message = offer.body.message if offer else None
    games = message.best_of if isinstance(message, Offer) else None
    return games if games and games % 2 else None


class Referee:
    """Judges each entry of a match as it comes, and holds the games that they make."""

    def __init__(self, pairing: Pairing) -> None:
        self.logs = Logs(pairing)
        self.games: list[Game] = []
        """Every game, but for those that `restore` skipped."""
        self._skipped_winners: Sequence[Role | None] = ()
        self.offers = Offers()
        self._consented = False
        self._results: dict[int, Result] = {}
        self._used: Counter[tuple[Role, int, str]] = Counter()

    @classmethod
    def restore(
        cls,
        pairing: Pairing,
        logs: Mapping[Role, Sequence[Entry]],
        winners: Sequence[Role | None] = (),
        last: int | None = None,
    ) -> "Referee":
        """Judge two whole logs, whose signatures have been checked. Raises `PeerError`.

        The first games are skipped if their `winners` are known, so that a long match costs little
        more than a short one. With `last`, it stops once that game can no longer change.
        """
        referee = cls(pairing)
        if winners:
            referee._skip(logs, winners)
        for entry in interleave(logs, referee.logs.skipped):
            if last and referee.count > last + 1:
                break
            referee.apply(entry)
        return referee

    @property
    def count(self) -> int:
        """How many games have started."""
        return len(self._skipped_winners) + len(self.games)

    @property
    def settled(self) -> int:
        """How many games no entry can change. A proof may cross the start of the next one."""
        return max(0, self.count - 2)

    def numbered(self, number: int) -> Game:
        return self.games[number - 1 - len(self._skipped_winners)]

    @property
    def game(self) -> Game | None:
        return self.games[-1] if self.games else None

    @property
    def may_be_watched(self) -> bool:
        """By the guest's latest word: its offer of the next game, or else of this one."""
        return self.offers.watchers.get(Role.GUEST, self._consented)

    def game_in(self, sight: Sight) -> Game | None:
        """The newest game whose start is in sight. The guest lags by one game at most."""
        for game in self.games[:-3:-1]:
            if sight.sees(game.start):
                return game
        return None

    def state(self, sight: Sight) -> State:
        game = self.game_in(sight)
        return game.state(sight) if game else State.AGREEING

    def result(self, game: Game) -> Result | None:
        """None until the game is over."""
        if game.over and game.number not in self._results:
            self._results[game.number] = audit(game)
        return self._results.get(game.number)

    def wins(self, games: int) -> Counter[Role | None]:
        """In the first so many games."""
        results = (self.result(game) for game in self.games if game.number <= games)
        return Counter([*self._skipped_winners[:games], *(r.winner for r in results if r)])

    def check(self, sight: Sight, message: Message) -> tuple[Role, int, str] | None:
        """Raise `OutOfPlace` if no log may hold this message. Else, the allowance that it uses."""
        game = self.game_in(sight)
        number = game.number if game else 0
        allowance = "offer"
        match message:
            case Chat():
                allowance = "chat"
            case Offer() | Decline() | Start():
                if message.game != number + 1 or self.state(sight) is not State.AGREEING:
                    raise OutOfPlace(f"it is not the time to agree on game {message.game}")
                if isinstance(message, Start):
                    self._agreed(sight, message)
                    return None
            case _ if game is None or message.game != number:
                raise OutOfPlace(f"game {message.game} is not the one being played")
            case Proof():
                self._forked_number(sight.role.other, message)
                if sight.role.other not in game.forked:
                    return None
            case _ if not game.is_void(sight, message):
                return None
        key = (sight.role, number, allowance)
        if self._used[key] >= ALLOWANCES[allowance]:
            what = "chat lines" if allowance == "chat" else "offers and declines"
            raise OutOfPlace(f"the limit is {ALLOWANCES[allowance]:,} {what} a player a game")
        return key

    def apply(self, entry: Entry) -> None:
        """Take the next entry of either log. If it raises `PeerError`, nothing has changed."""
        sight, message = entry.sight, entry.body.message
        self.logs.check_next(entry)
        allowance = self.check(sight, message)
        self.logs.append(entry)
        if allowance:
            self._used[allowance] += 1
        match message:
            case Chat():
                pass
            case Offer() | Decline():
                # One that crossed the start of its game is too late to matter.
                if message.game > self.count:
                    self.offers.add(entry)
            case Start():
                self._start(entry, message)
            case _ if not allowance:
                game = self.numbered(message.game)
                self._results.pop(game.number, None)
                if isinstance(message, Proof):
                    game.prove_fork(entry.stamp, self._forked_number(sight.role.other, message))
                else:
                    game.apply(entry.stamp, sight, message)

    def _start(self, entry: Entry, start: Start) -> None:
        binding = Binding(entry.body.match, start.game, start.offer)
        rules = self._agreed(entry.sight, start)
        self.games.append(Game(rules, binding, entry.stamp, start.series))
        self._consented, self.offers = self.may_be_watched, Offers()

    def _skip(self, logs: Mapping[Role, Sequence[Entry]], winners: Sequence[Role | None]) -> None:
        """Take up the match at the next game's start, past every entry that had not seen it."""
        host, guest = logs[Role.HOST], logs[Role.GUEST]
        for entry in mentioning("start", host):
            start = entry.body.message
            if isinstance(start, Start) and start.game == len(winners) + 1:
                break
        else:
            raise Malformed(f"game {len(winners) + 1} has no start")
        unaware = bisect_left(guest, entry.body.number, key=lambda later: later.body.seen)
        self.logs.skip(Role.HOST, host[: entry.body.number])
        self.logs.skip(Role.GUEST, guest[:unaware])
        self._skipped_winners = winners
        for offer in mentioning("offer", guest[:unaware]):
            if offer.hash == start.offer:
                self.offers.add(offer)
        self._start(entry, start)

    def _agreed(self, sight: Sight, start: Start) -> Rules:
        offer = self.offers.standing(Role.GUEST, sight)
        if sight.role is not Role.HOST or offer is None or offer.hash != start.offer:
            raise OutOfPlace("only the host starts a game, and only on the guest's standing offer")
        rules = rules_of(offer)
        if not isinstance(rules, Rules):
            raise UnknownGame("a game was started on rules that this release does not know")
        return rules

    def _forked_number(self, accused: Role, proof: Proof) -> int:
        first, second = (self.logs.open(accused, half) for half in (proof.first, proof.second))
        if first.body.number != second.body.number or first.hash == second.hash:
            raise OutOfPlace("a proof does not hold two different entries with one number")
        return first.body.number
