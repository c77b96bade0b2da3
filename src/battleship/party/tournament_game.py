"""What makes a carried match a party's game: one game, on the party's rules, against a clock."""

from collections.abc import Iterator
from dataclasses import replace

from battleship.match.narration import side_of
from battleship.match.options import Options
from battleship.net.handshake import Peer
from battleship.party.carried_match import CarriedMatch
from battleship.player import events as ev
from battleship.player.events import Event, Score, Side
from battleship.protocol.errors import Altered
from battleship.protocol.outcome import Reason, Result, Verdict
from battleship.protocol.party_frames import Clocks, Pair, Ruling
from battleship.rules.ruleset import Role, Rules
from battleship.session.setup import Setup


class TournamentGame:
    """One player's side of a game that counts in the standings, and the organiser's word on it."""

    def __init__(self, setup: Setup, options: Options, pair: Pair, organiser: Peer) -> None:
        """Raises `Altered`."""
        ours = pair.pairing.key(pair.role) == setup.me.identity.key
        if not (ours and isinstance(pair.rules, Rules)):
            raise Altered("a match is for another key, or on rules that this release does not know")
        terms = replace(
            options,
            rules=pair.rules,
            accept_rules=True,
            party=True,
            one_game=True,
            wait=None,
            afresh=False,
        )
        self.carried = CarriedMatch(setup.taking(pair.role, terms), pair, organiser)
        self._pair, self._session = pair, self.carried.session
        self._opponent_away = False

    @property
    def result(self) -> Result | None:
        """By our own referee, once the player has been told it."""
        return self._session.match.result if self._session.match else None

    def clock_news(self, clocks: Clocks) -> Iterator[Event]:
        """Our link is to the organiser, so only the organiser can say if the opponent is away."""
        role, name = self._pair.role, self._pair.opponent.name
        seconds = {Role.HOST: clocks.host, Role.GUEST: clocks.guest}
        yield ev.ForfeitClock(seconds[role], seconds[role.other])
        if (away := role.other in clocks.away) != self._opponent_away:
            self._opponent_away = away
            gone = f"{name} is away, and forfeits unless they are back in time."
            yield ev.Notice(gone if away else f"{name} is back.")

    def last_news(self, ruling: Ruling | None) -> Iterator[Event]:
        """What the end of the game adds to our own verdict. None: it ended with no ruling."""
        result, winner = self.result, ruling.winner if ruling else None
        if result and (ruling is None or winner is result.winner):
            return
        if result and ruling and result.verdict is not Verdict.UNVERIFIED:
            yield ev.Notice(f"The organiser counts that game otherwise: {ruling.message}")
            return
        yield from self._introduction()
        side = side_of(winner, self._pair.role) if winner else None
        score = Score(int(side is Side.YOU), int(side is Side.OPPONENT))
        record = self._session.stored.record_path if self._session.stored else None
        message = ruling.message if ruling else "The organiser ended this game."
        yield ev.Forfeited(
            1, side, Reason.FORFEIT, Verdict.UNVERIFIED, None, score, record, message
        )

    def _introduction(self) -> Iterator[Event]:
        """Of a game that was forfeited before it could begin, so that its result has a subject."""
        pair, match, options = self._pair, self._session.match, self._session.options
        if not (match and match.begun):
            them, key = pair.opponent, pair.pairing.fingerprint(pair.role.other)
            name = options.known_as or options.name
            yield ev.Connected(them.name, them.bot, False, pair.role, key, name)
        if not (match and match.begun and match.stored.started):
            yield ev.Started(1, options.rules, Score(), hints=False, placing=False)
