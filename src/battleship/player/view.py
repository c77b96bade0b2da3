"""What a player knows, folded from the events that they were shown. It decides nothing."""

from enum import Enum, auto

from battleship.player import events as ev
from battleship.player.events import Event, LinkState, Score, Side
from battleship.protocol.outcome import Pause
from battleship.rules.fleet import ShipName, ship_names
from battleship.rules.ruleset import CLASSIC, Role, Rules
from battleship.rules.shots import ShotGrid
from battleship.rules.square import Ship, Square


class Phase(Enum):
    """What a player is doing, or waiting for."""

    WAITING = auto()
    """For an opponent: listening or dialing."""
    CHOOSING = auto()
    """Among games found on the LAN."""
    CODE = auto()
    """The host wants a code."""
    AGREEING = auto()
    """On the rules of the first game."""
    PLACING = auto()
    READY = auto()
    """Our fleet is fixed; the opponent's, or the toss, is still to come."""
    YOUR_TURN = auto()
    FIRED = auto()
    THEIR_TURN = auto()
    AUDITING = auto()
    OVER = auto()
    """The verdict is in, and a rematch may be agreed."""

    @property
    def in_game(self) -> bool:
        return Phase.PLACING.value <= self.value <= Phase.THEIR_TURN.value

    @property
    def before_verdict(self) -> bool:
        """Whether a game has started, and is yet to be judged."""
        return self.in_game or self is Phase.AUDITING

    @property
    def between_games(self) -> bool:
        return self in (Phase.AGREEING, Phase.OVER)


_ASKED_OR_ANSWERED = ev.Asked, ev.Challenged, ev.ChallengeOff, ev.Connected, ev.Parted, ev.Rejected


class View:
    """One player's picture of the match, built from their events."""

    def __init__(self) -> None:
        self.phase = Phase.WAITING
        self.listening: ev.Listening | None = None
        self.found = ev.GamesFound(())
        self.name = "You"
        self.opponent = "Your opponent"
        self._given = {Side.YOU: self.name, Side.OPPONENT: self.opponent}
        self.earlier = Score()
        """Over all our other matches against this opponent."""
        self.role = Role.HOST
        self.solo, self.old_games = False, 0
        self.link = LinkState.RESTORED
        self.seat_wanted = False
        self.ended: ev.Ended | None = None
        self.standings: ev.Standings | None = None
        self.ready: bool | None = None
        """Whether we are waiting to be paired. None unless we are a player at a party."""
        self.arranged: ev.Arranged | None = None
        self.league: ev.League | None = None
        self.paused: Pause | None = None
        self.challenge: ev.Challenged | None = None
        self.asked = False
        """Whether the organiser is yet to answer what we last asked of it."""
        self.friendly = False
        """Whether we are in a friendly match at a party."""
        self.nth: int | None = None
        self._begin(ev.Started(0, CLASSIC, Score(), hints=False))

    def _begin(self, started: ev.Started) -> None:
        self.game, self.rules, self.score = started.game, started.rules, started.score
        self.hints = started.hints
        self.series_before = self.series = started.series
        """As it stood when this game began, and as it stands now."""
        self.series_dropped: ev.Series | None = None
        """An undecided one that this game has ended, by being on other terms."""
        self.match_over: ev.MatchOver | None = None
        self.offers: dict[Side, ev.Offered] = {}
        """Standing offers. The opponent's is dropped once we have answered it in any way."""
        self._latest_offers: tuple[ev.Offered, ...] = ()
        self.declined = False
        """Whether the latest word on the rules was a refusal that left no offer standing."""
        self.ships: tuple[Ship | None, ...] = (None,) * len(self.rules.ships)
        """Our draft, and then our fleet."""
        self.opponent_ready = False
        self.first: Side | None = None
        """Who calls first, once that is known."""
        self.grids = {side: ShotGrid(self.rules) for side in Side}
        """Each side's calls: `grids[Side.YOU]` is what we know of the opponent's fleet."""
        self.shots: list[ev.Landed] = []
        self.picked: tuple[Square, ...] = ()
        """Called by us and not yet answered, whether or not the call has gone."""
        self.to_call = 0
        self.result: ev.GameOver | None = None
        self.forfeit_clock = ev.ForfeitClock(None, None)

    def apply(self, event: Event) -> None:
        if isinstance(event, _ASKED_OR_ANSWERED):
            self.asked = isinstance(event, ev.Asked)
        match event:
            case ev.Landed():
                self.grids[event.by].mark(event.square, event.reply)
                self.shots.append(event)
                self.picked = ()
            case ev.YourTurn():
                self.phase, self.to_call = Phase.YOUR_TURN, event.shots
            case ev.Picked():
                self.picked, self.to_call = event.squares, event.left
            case ev.Fired():
                self.phase, self.picked, self.to_call = Phase.FIRED, event.squares, 0
            case ev.TheirTurn():
                self.phase = Phase.THEIR_TURN
            case ev.Listening():
                self.listening = event
            case ev.SeatWanted():
                self.seat_wanted = True
            case ev.SetAside():
                self._begin(ev.Started(0, CLASSIC, Score(), hints=False))
                self.phase, self.link, self.seat_wanted = Phase.WAITING, LinkState.RESTORED, False
            case ev.Dialing():
                self.phase = Phase.WAITING
            case ev.GamesFound():
                self.phase, self.found = Phase.CHOOSING, event
            case ev.CodeNeeded():
                self.phase = Phase.CODE
            case ev.Connected():
                self._begin(ev.Started(0, CLASSIC, Score(), hints=False))
                self.phase, self.link = Phase.AGREEING, LinkState.RESTORED
                self.role, self.earlier, self.score = event.role, event.earlier, event.score
                self.solo, self.old_games, self.seat_wanted = event.solo, event.old_games, False
                self.challenge, self.friendly, self.nth = None, event.friendly, event.nth
                self._call({Side.YOU: event.name, Side.OPPONENT: event.opponent})
            case ev.Renamed():
                self._call(self._given | {event.who: event.name})
            case ev.Offered():
                self.offers.pop(Side.OPPONENT, None)
                self.offers[event.by] = event
                self._latest_offers = (*self._latest_offers[-1:], event)
                self.declined = False
            case ev.Declined():
                self.offers.pop(event.by.other, None)
                self.declined = not self.offers
            case ev.Started():
                clock, undecided = self.forfeit_clock, None if self.match_over else self.series
                self._begin(event)
                if event.series is None or event.series.game == 1:
                    self.series_dropped = undecided
                self.forfeit_clock = ev.ForfeitClock(None, None, clock.away)
                self.ready = None if self.ready is None else False
                self.phase = Phase.PLACING
            case ev.Drafted():
                self.ships = event.ships
            case ev.FleetFixed():
                self.phase, self.ships = Phase.READY, event.fleet
            case ev.Opened():
                self.first = event.first
            case ev.OpponentReady():
                self.opponent_ready = True
            case ev.LinkChanged():
                self.link, self.seat_wanted = event.state, False
            case ev.Auditing():
                self.phase, self.picked = Phase.AUDITING, ()
            case ev.GameOver():
                self.score = event.score
                if event.game == self.game:
                    self.phase, self.picked, self.result = Phase.OVER, (), event
                    self.series, self.match_over = event.series, None
            case ev.MatchOver():
                self.match_over = event
            case ev.Standings():
                self.standings, self.paused = event, event.paused
            case ev.Arranged():
                self.arranged = event
            case ev.League():
                self.league = event
            case ev.Challenged():
                self.challenge = event
            case ev.ChallengeOff():
                self.challenge = None
            case ev.Parted():
                self.friendly, self.offers = False, {}
                self.phase = Phase.OVER if self.phase is Phase.OVER else Phase.WAITING
            case ev.Readied():
                self.ready = event.ready
            case ev.ForfeitClock():
                self.forfeit_clock = event
                self.paused = self.paused if self.friendly else event.paused
            case ev.Ended():
                self.ended = event

    def _call(self, names: dict[Side, str]) -> None:
        self._given, self.name, self.opponent = names, names[Side.YOU], names[Side.OPPONENT]
        if self.name == self.opponent:  # as two people with one login name will be
            self.name += f" ({self.role})"
            self.opponent += f" ({self.role.other})"

    @property
    def all_time(self) -> Score:
        return self.earlier.plus(self.score)

    @property
    def at_party(self) -> bool:
        """Whether we are a player at one, and are not in a friendly match there."""
        return self.ready is not None and not self.friendly

    @property
    def in_lobby(self) -> bool:
        """Whether we are in a party's open room, with no tournament that needs us."""
        standings = self.standings
        unneeded = standings is not None and standings.stays and standings.next is None
        return unneeded and self.at_party and self.phase in (Phase.WAITING, Phase.OVER)

    @property
    def opponent_is_away(self) -> bool:
        """By the word of a party's organiser."""
        return Side.OPPONENT in self.forfeit_clock.away

    @property
    def apart(self) -> bool:
        """Whether the opponent cannot be reached. At a party, only the organiser can say."""
        return self.link is not LinkState.RESTORED if self.ready is None else self.opponent_is_away

    @property
    def organising(self) -> bool:
        return self.listening is not None and self.listening.party

    @property
    def wants_game(self) -> bool:
        """Whether we have asked for another, and need do no more to get it."""
        return (self.at_party and bool(self.ready)) or Side.YOU in self.offers

    @property
    def offer(self) -> ev.Offered | None:
        """The later of the offers that stand."""
        return next(reversed(self.offers.values()), None)

    @property
    def former_terms(self) -> tuple[Rules, int] | None:
        """The rules and length of series of the last game, or else of the offer before the last."""
        if self.game:
            return self.rules, self.series.best_of if self.series else 1
        return next(((offer.rules, offer.best_of) for offer in self._latest_offers[:-1]), None)

    @property
    def best_of(self) -> int:
        """The length of series last offered or played. 1 means single games."""
        if self.offer:
            return self.offer.best_of
        return self.series.best_of if self.series else 1

    @property
    def names(self) -> tuple[ShipName, ...]:
        """Of the ships in `ships`, in the same order."""
        # A cheat's fleet, in a replay, need not have the rules' lengths.
        lengths = tuple(ship.length for ship in self.ships if ship)
        return ship_names(lengths if all(self.ships) else self.rules.ships)

    def own_ship(self, square: Square) -> ShipName | None:
        placed = zip(self.ships, self.names, strict=True)
        return next((name for ship, name in placed if ship and ship.covers(square)), None)

    @property
    def lingering(self) -> bool:
        """Whether this is a host whose guest is back from an old match, and has asked nothing."""
        return 0 < self.game == self.old_games and Side.OPPONENT not in self.offers

    @property
    def seat_is_free(self) -> bool:
        """Whether this is a host whose guest has left a match with nothing more to play."""
        done = self.phase is Phase.OVER and bool(self.match_over or not self.series)
        return done and self.listening is not None and self.link is LinkState.LEFT

    @property
    def may_invite(self) -> bool:
        """Whether this is a host whose guest has not come, has dropped out, or is in the way."""
        alone = self.phase is Phase.WAITING or self.link is not LinkState.RESTORED
        in_the_way = self.lingering or (self.phase is Phase.AGREEING and self.seat_wanted)
        return (alone or in_the_way) and self.listening is not None and not self.ended

    @property
    def needs_you(self) -> bool:
        """Whether nothing more will happen until this player does something."""
        if self.asked:
            return False
        if self.challenge:
            return self.challenge.by is Side.OPPONENT
        if self.phase is Phase.OVER:
            return Side.OPPONENT in self.offers or not self.wants_game
        if self.phase is Phase.AGREEING:
            return Side.OPPONENT in self.offers or self.declined
        return self.phase in (Phase.PLACING, Phase.YOUR_TURN, Phase.CHOOSING, Phase.CODE)
