"""Agreeing on the next game: which offers are made, taken up, and worth telling of."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from battleship.match.narration import side_of
from battleship.match.options import Options
from battleship.notation.fleetfile import FleetFile
from battleship.player import events as ev
from battleship.player.commands import Rejection, Why
from battleship.player.events import Event, Side
from battleship.protocol import series
from battleship.protocol.game import State
from battleship.protocol.log import Entry
from battleship.protocol.messages import Decline, Message, Offer
from battleship.protocol.referee import best_of_in, rules_of
from battleship.protocol.seat import Seat
from battleship.rules.placement import check_playable
from battleship.rules.ruleset import BadRules, First, Role, Rules


class Negotiation:
    """One player's part in agreeing on the rules of each game."""

    def __init__(self, seat: Seat, options: Options, old_games: int) -> None:
        """After `old_games` of an earlier run, a person or a bot offers what is hosted now.

        So does an attended host of other rules, once a resumed game or series is over.
        A script's rematch keeps the rules, as its opponent's does, so that the two still agree.
        """
        self._old_games = old_games if options.can_ask or options.bot else 0
        if options.is_attended and options.hosts_other(seat.role, seat.referee.game):
            self._old_games = seat.referee.count
        self._unprompted: int | None = None
        """The number of our offer that was made unasked, or 0 if none was needed."""
        self._seat, self._options, self._referee = seat, options, seat.referee
        self._role = seat.role
        self._unanswered = False
        """Whether the opponent has made an offer since we last spoke of the rules."""

    def propose(self, changes: Mapping[str, Any]) -> Message:
        changes = dict(changes)
        hosted = None if self._on_the_table() else self._hosted_now()
        rules, best_of = hosted or (self._last_rules(), self._last_best_of())
        best_of, watchers = changes.pop("best_of", best_of), changes.pop("watchers", None)
        try:
            rules = replace(rules, **changes)
            check_playable(rules)
        except BadRules as error:
            raise Rejection(Why.UNCLEAR, str(error)) from None
        return self._offer(rules, best_of, watchers)

    def answer(self, accept: bool) -> Message:
        rules = self._seat.standing(self._role.other)
        if not isinstance(rules, Rules):
            raise Rejection(Why.NOT_NOW, "There is no offer to answer. Type rematch to make one.")
        if not accept:
            return self._seat.decline("")
        try:
            # Only now, since a search can take a while and offers cost their sender nothing.
            check_playable(rules)
        except BadRules as error:
            return self._seat.decline(str(error))
        return self._offer(rules, self._seat.best_of(self._role.other) or self._last_best_of())

    def unasked(self, *, judged: bool) -> Message | None:
        """What is said of the rules unasked. `judged` is whether the last verdict has been told."""
        if self._seat.state is State.AGREEING and self._has_lapsed():
            return self._seat.decline("")
        if self._referee.games:
            return self._offer_what_is_hosted() if judged else None
        if self._role is Role.HOST:
            offered, options = any(map(self._referee.offers.newest, Role)), self._options
            return None if offered else self._offer(options.rules, options.best_of)
        rules = self._seat.standing(Role.HOST)
        if self._unanswered and isinstance(rules, Rules):
            usual = rules.is_classic and not self._referee.offers.watchers.get(Role.HOST)
            return self.answer(True) if usual or self._options.accept_rules else None
        return None

    def news(self, entry: Entry) -> Iterator[Event]:
        """What an offer or a decline, just applied, means to the player."""
        message, author = entry.body.message, entry.body.role
        if not isinstance(message, Offer | Decline) or message.game <= self._referee.count:
            return
        by = side_of(author, self._role)
        self._unanswered = by is Side.OPPONENT and isinstance(message, Offer)
        if self._options.agreed and message.game == 1:
            return
        if isinstance(message, Decline):
            yield ev.Declined(by, message.reason)
            offer = self._referee.offers.standing(author, entry.sight)
            if by is Side.OPPONENT and offer and not self._has_lapsed():
                yield from self._offered(offer)
        else:
            yield from self._offered(entry)

    def standing_news(self) -> Iterator[Event]:
        """The offers that stood when the match was last open."""
        for offer in self._standing():
            yield from self.news(offer)

    def _hosted_now(self) -> tuple[Rules, int] | None:
        """The rules and series of this run, if all that it has played began in an earlier run."""
        game, rules = self._referee.game, self._options.rules
        if game is None or series.undecided(self._referee):
            return None
        if (game.series.since if game.series else game.number) > self._old_games:
            return None
        if rules.first is First.COIN and game.first:
            rules = replace(rules, first=First(game.first.other))
        return rules, self._options.best_of

    def _offer_what_is_hosted(self) -> Message | None:
        """Else the guest would be shown only the old rules, or an old offer of them.

        It is decided once, so that no later offer of theirs is answered for the player.
        """
        hosted, game = self._hosted_now(), self._referee.game
        result = self._referee.result(game) if game else None
        if not (hosted and result) or result.withheld or self._unprompted is not None:
            return None
        rules, best_of = hosted
        same = (replace(self._last_rules(), first=rules.first), self._last_best_of()) == hosted
        self._unprompted = 0 if same else len(self._referee.logs[self._role]) + 1
        return None if same else self._offer(rules, best_of)

    def _standing(self) -> list[Entry]:
        return _in_order(self._referee.offers.standing(role, self._seat.sight) for role in Role)

    def _on_the_table(self) -> list[Entry]:
        """The offers that a new one starts from, latest first.

        A declined offer is gone. Only before the first game is there nothing else to adjust, and
        then our own comes before one that we declined.
        """
        standing = self._standing()
        if self._referee.games:
            return standing[::-1]
        made = [*filter(None, map(self._referee.offers.newest, (self._role, self._role.other)))]
        return _in_order(made)[::-1] if standing else made

    def _has_lapsed(self) -> bool:
        """Whether we answered their offer with another, which they declined, so that neither stays.

        The host's offer of a first game does stay, since that is what the guest came for.
        """
        offers = self._referee.offers
        ours, theirs = offers.newest(self._role), offers.newest(self._role.other)
        if not (ours and theirs) or (self._role is Role.GUEST and not self._referee.games):
            return False
        return self._standing() == [theirs] and ours.sight.sees(theirs.stamp)

    def _offered(self, entry: Entry) -> Iterator[Event]:
        offer, author = entry.body.message, entry.body.role
        if not (isinstance(offer, Offer) and isinstance(offer.rules, Rules)):
            return
        accepting = self._seat.agrees(author.other, offer.rules, best_of_in(entry))
        if accepting and author is not self._role:
            self._unanswered = False
            return
        watchers = bool(offer.watchers)
        usual = offer.rules.is_classic and not watchers
        opening = offer.game == 1 and entry.body.number == 1 and usual
        if not (opening and (accepting or author is Role.HOST)):
            by, best_of = side_of(author, self._role), best_of_in(entry) or self._last_best_of()
            unprompted = by is Side.YOU and entry.body.number == self._unprompted
            yield ev.Offered(by, offer.game, offer.rules, accepting, best_of, watchers, unprompted)

    def _last_rules(self) -> Rules:
        for offered in map(rules_of, self._on_the_table()):
            if isinstance(offered, Rules):
                return offered
        game = self._referee.game
        if game is None:
            return self._options.rules
        return replace(game.rules, first=First(game.first.other)) if game.first else game.rules

    def _last_best_of(self) -> int:
        offered = next(filter(None, map(best_of_in, self._on_the_table())), None)
        game = self._referee.game
        if offered or game is None:
            return offered or self._options.best_of
        played = series.before(self._referee, game)
        return played.start.best_of if played else 1

    def _watchers(self, wanted: bool | None) -> bool:
        """A guest's offer is their consent, so it allows them only if the host has asked."""
        referee = self._referee
        if self._role is Role.HOST:
            if wanted and not self._options.watchers:
                raise Rejection(Why.NOT_NOW, "To allow watchers, host with --watchers.")
            return self._options.watchers and wanted is not False
        if wanted is None:
            return referee.offers.watchers.get(Role.HOST, referee.may_be_watched)
        return wanted

    def _offer(self, rules: Rules, best_of: int, watchers: bool | None = None) -> Message:
        if isinstance(self._options.fleet, FleetFile) and not self._referee.games:
            # Its faults must come out now, and not after the opponent has begun to place.
            self._options.fleet.under(rules)
        # A single game goes without saying, unless there has been talk of a series.
        said = max(best_of, self._last_best_of(), self._referee.offers.longest) > 1
        return self._seat.offer(rules, best_of if said else None, watchers=self._watchers(watchers))


def _in_order(offers: Iterable[Entry | None]) -> list[Entry]:
    """The later offer is the one that has seen the other."""
    return sorted(filter(None, offers), key=lambda entry: entry.body.number + entry.body.seen)
