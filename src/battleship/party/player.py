"""A player at a party: one connection to the organiser, and one match after another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import trio

from battleship.match.narration import side_of
from battleship.net.address import NetError
from battleship.net.handshake import Peer
from battleship.net.multiplex import Multiplexer
from battleship.notation.fleetfile import FleetFile
from battleship.party.carried_match import CarriedMatch
from battleship.party.own_challenge import Challenger
from battleship.party.tournament_game import keep_ruling, last_news
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import Event, ExitStatus, Side
from battleship.protocol.frames import Goodbye
from battleship.protocol.outcome import Presence, Reason, Stage, Verdict
from battleship.protocol.party_frames import (
    PARTY,
    PARTY_FRAMES,
    ROOM,
    CalledOff,
    Challenge,
    Clocks,
    Enter,
    Pair,
    Part,
    PartyFrame,
    Readiness,
    Ruling,
    StandingsFrame,
)
from battleship.protocol.wire import Map
from battleship.session.activity import Ending, refusal
from battleship.session.dialer import Admitted, Dialer
from battleship.session.setup import Setup
from battleship.session.visit import NO_PARTY, Visit
from battleship.watch import party_news

_OVERHEARD = "At a party, the organiser and anyone watching can read your chat."
_FITTED_IN = "A tournament has games for you. You are fitted in when you go back to the lobby."


@dataclass(frozen=True, slots=True)
class Arriving:
    """The organiser has not let us in yet."""

    ready = True


@dataclass(frozen=True, slots=True)
class BetweenGames:
    """We are waiting to be paired or, unless `ready`, have chosen to sit out."""

    ready: bool


@dataclass(frozen=True, slots=True)
class AtResult:
    """A tournament's game has ended, and the player has not said what they want next."""

    ready = False


@dataclass(frozen=True, slots=True)
class InGame:
    """We have been paired in a tournament, and have not had that game's ruling."""

    match: CarriedMatch
    next: BetweenGames | AtResult
    """What the player has already asked for, if anything."""

    @property
    def ready(self) -> bool:
        return self.next.ready


@dataclass(frozen=True, slots=True)
class InFriendly:
    """We are in a match that counts in no standings, until either of its players leaves it."""

    match: CarriedMatch
    leaving: bool = False
    ready = True


@dataclass(frozen=True, slots=True)
class Leaving:
    """The party is over for us, or the player's fleet file cannot be used."""

    status: ExitStatus
    ready = False


PlayerState = Arriving | BetweenGames | AtResult | InGame | InFriendly | Leaving


class _Connection(NamedTuple):
    link: Multiplexer
    organiser: Peer
    challenger: Challenger


class PartyPlayer:
    """Plays each match that the organiser gives, and says when the player wants another."""

    def __init__(self, setup: Setup, dialer: Dialer) -> None:
        self.state: PlayerState = Arriving()
        self._setup, self._show, self._visit = setup, setup.show, Visit(setup, dialer)
        self._options = setup.options
        self._run = setup.me.rng.randbytes(32)
        self._connection: _Connection | None = None
        self._standings: ev.Standings | None = None
        self._tournament: bytes | None = None
        self._verdicts: list[Verdict] = []
        self._stopping = False

    async def run(self) -> Ending:
        async with trio.open_nursery() as self._matches:
            await self._visit.run(self._request, self._attend)
            self._matches.cancel_scope.cancel()
        return self._visit.ending(self._status())

    def do(self, command: Command, typed: str = "") -> None:
        state = self.state
        if isinstance(state, Arriving | Leaving):
            raise refusal(command, "There is no opponent yet.")
        if isinstance(state, InFriendly):
            self._do_in_friendly(state, command, typed)
        elif isinstance(command, cmd.BeReady | cmd.SitOut | cmd.Propose | cmd.ToLobby):
            if isinstance(state, InGame) and not state.match.result:
                raise Rejection(Why.NOT_NOW, "Finish this game first, or resign.")
            if isinstance(command, cmd.Propose):
                raise Rejection(Why.NOT_NOW, "The party's rules are the organiser's to set.")
            self._choose(ready=not isinstance(command, cmd.SitOut))
        elif isinstance(command, cmd.Challenge):
            self._challenger().challenge(command, self._lobby().rules, typed)
        elif isinstance(state, InGame) and not (
            state.match.finished.is_set() or command == cmd.Withdraw()
        ):
            state.match.session.do(command, typed)
        elif isinstance(command, cmd.Answer | cmd.Withdraw):
            self._challenger().answer(accept=command == cmd.Answer(accept=True))
        else:
            raise refusal(command, "You are between games. Type rematch, decline or quit.")

    def stop(self, patience: float) -> None:
        """A match is left first, so that our last words reach the opponent."""
        self._stopping = True
        if self._match and not self._match.finished.is_set():
            self._match.session.stop(patience)
        else:
            self._visit.stop()

    @property
    def _match(self) -> CarriedMatch | None:
        return self.state.match if isinstance(self.state, InGame | InFriendly) else None

    def _status(self) -> ExitStatus:
        match, stage = self._match, self._standings.stage if self._standings else None
        playing = match and match.session.match
        verdicts = self._verdicts + (
            playing.verdicts if playing and match and match.pair.friendly else []
        )
        if Verdict.CHEATED in verdicts:
            return ExitStatus.CHEATED
        if isinstance(self.state, Leaving):
            return self.state.status
        if stage is Stage.OVER and Verdict.UNVERIFIED not in verdicts[len(self._verdicts) :]:
            return ExitStatus.DONE
        # With no tournament begun, they came only for friendly matches.
        return ExitStatus.of_games(verdicts if stage is Stage.GATHERING else ())

    # The player's commands

    def _choose(self, *, ready: bool) -> None:
        chosen = BetweenGames(ready)
        self.state = replace(self.state, next=chosen) if isinstance(self.state, InGame) else chosen
        self._show(ev.Readied(ready))
        self._tell_readiness()

    def _tell_readiness(self) -> None:
        """The organiser forgets it at a game's result, so it must not be said before that."""
        if self._connection and isinstance(self.state, BetweenGames | AtResult):
            self._connection.link.post(Readiness(self.state.ready))

    def _do_in_friendly(self, state: InFriendly, command: Command, typed: str) -> None:
        match, stored = state.match, state.match.session.stored
        if isinstance(command, cmd.Challenge | cmd.Withdraw | cmd.BeReady | cmd.SitOut):
            raise Rejection(Why.NOT_NOW, "You are in a match. To leave it, type lobby.")
        if not isinstance(command, cmd.ToLobby):
            match.session.do(command, typed)
            return
        if stored and stored.in_game and not (match.opponent_is_away or match.finished.is_set()):
            raise Rejection(Why.NOT_NOW, "Finish this game first, or resign.")
        self.state = replace(state, leaving=True)
        self._show(ev.Asked())
        if self._connection:
            self._connection.link.post(Part(match.id))

    def _lobby(self) -> ev.Standings:
        if not (self._standings and self._standings.stays):
            who = "The organiser" if self._options.stays else "You"
            why = f"There are no friendly matches for you here. {who} would have to add --stay."
            raise Rejection(Why.NOT_NOW, why)
        return self._standings

    def _challenger(self) -> Challenger:
        if self._connection is None:
            raise Rejection(Why.NOT_NOW, "Still getting in touch with the organiser.")
        return self._connection.challenger

    # The organiser's frames

    def _request(self, admitted: Admitted) -> Map:
        if PARTY not in admitted.host.peer.features:
            raise NetError(NO_PARTY)
        playing = self._match.id if self._match else None
        return PARTY_FRAMES.write(Enter(self._run, self.state.ready, playing))

    async def _attend(self, admitted: Admitted) -> None:
        link, ending = Multiplexer(admitted.channel, read_ahead=True), None
        connection = _Connection(link, admitted.host.peer, Challenger(link.post, self._show))
        self._connection = connection
        if isinstance(self.state, Arriving):
            self._show(ev.Notice(_OVERHEARD))
            self._choose(ready=True)
        elif isinstance(self.state, InFriendly) and self.state.leaving:
            link.post(Part(self.state.match.id))
        async with link.running():
            while not isinstance(frame := await link.receive(), Goodbye):
                await self._take(frame, connection)
            ending = frame
        self._connection = None
        connection.challenger.cut_off()
        if link.fault:
            self._visit.fail(f"The organiser sent something that cannot be accepted: {link.fault}.")
        elif ending and ending.error:
            self._visit.fail(f"The organiser has ended your part in the party: {ending.error}.")
        elif ending and self._standings and self._standings.stage is Stage.OVER and not self._match:
            self._visit.stop()
        else:
            self._visit.wait_for_party(may_have_missed_end=link.went_silent)

    async def _take(self, frame: PartyFrame, connection: _Connection) -> None:
        match = self._match
        ours = match if match and match.id == getattr(frame, "match", None) else None
        match frame:
            case Pair():
                await self._take_pair(frame, connection)
            case Clocks() if ours and (ours.pair.friendly or not ours.result):
                self._show_all(ours.clock_news(frame))
            case Ruling() | Part() if ours:
                await self._end_match(frame)
            case Ruling():
                self._show(ev.Notice(f"In another game: {frame.message}"))
            case Challenge() | CalledOff():
                connection.challenger.take(frame)
            case StandingsFrame():
                await self._setup.wait_for_room()
                await self._take_standings(frame, connection.organiser)

    async def _take_pair(self, pair: Pair, connection: _Connection) -> None:
        match = self._match
        if match is None or match.id != pair.pairing.id:
            await self._end_match(None)
            match = CarriedMatch(self._setup, self._options, pair, connection.organiser)
            # To be shown a game that one has missed changes nothing that one has asked for.
            asked = (
                self.state if pair.missed and isinstance(self.state, BetweenGames) else AtResult()
            )
            self.state = InFriendly(match) if pair.friendly else InGame(match, asked)
            connection.challenger.paired()
            self._matches.start_soon(self._play, match)
        match.carry(connection.link.carry(match.id))

    async def _take_standings(self, frame: StandingsFrame, organiser: Peer) -> None:
        stays = self._options.stays and ROOM in organiser.features
        was_needed = self._standings and self._standings.next
        self._standings = standings = party_news.standings(frame, stays=stays)
        you, over = standings.you, standings.stage is Stage.OVER
        last, self._tournament = self._tournament, frame.tournament
        if you:
            self._options = replace(self._options, known_as=you.name)
        is_new = last not in (None, frame.tournament)
        left_behind = (over and not stays) or (is_new and isinstance(self.state, InGame))
        if left_behind or (you and you.presence is not Presence.PLAYING):
            await self._end_match(None)
        if is_new and not self._match:
            self._show(ev.Notice("This is a new tournament, and you are ready for it."))
            self._choose(ready=True)
        elif isinstance(self.state, InFriendly) and standings.next and not was_needed:
            self._show(ev.Notice(_FITTED_IN))
        self._show(standings)
        if over and not stays:
            self.state = Leaving(ExitStatus.DONE)
            self._visit.stop()

    async def _play(self, match: CarriedMatch) -> None:
        ending = await match.run()
        if ending.status is ExitStatus.USAGE:
            self.state = Leaving(ExitStatus.USAGE)
            self._visit.fail("You have left the party. Mend the fleet file, and join again.")
        elif self._stopping:
            self._visit.stop()

    async def _end_match(self, ending: Ruling | Part | None) -> None:
        if self._match:
            await self._match.end()
        if not isinstance(state := self.state, InGame | InFriendly):
            return
        match = state.match
        self._verdicts += match.session.match.verdicts if match.session.match else []
        if isinstance(self._options.fleet, FleetFile):
            self._options = replace(self._options, fleet=None)  # it has been revealed
        if isinstance(state, InFriendly):
            self._show(_parted(match, ending if isinstance(ending, Part) else None))
            self.state = AtResult()
            self._choose(ready=True)
            return
        ruling = ending if isinstance(ending, Ruling) else None
        if ruling:
            keep_ruling(match, ruling, match.pair.nth or len(self._verdicts) or 1)
        self._show_all(last_news(match, ruling))
        self.state = state.next
        walkover = ruling and ruling.reason is Reason.FORFEIT and ruling.winner is match.pair.role
        # A program says for itself when it is ready, after a walkover too.
        if isinstance(state.next, BetweenGames) or (walkover and self._options.can_ask):
            self._choose(ready=state.next.ready or isinstance(state.next, AtResult))
        else:
            self._tell_readiness()  # which shows the organiser that we have had the result

    def _show_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self._show(event)


def _parted(match: CarriedMatch, part: Part | None) -> ev.Parted:
    by = side_of(part.by, match.pair.role) if part and part.by else Side.OPPONENT
    if by is Side.YOU:
        return ev.Parted("You are back in the lobby.", by=by)
    why = f"{match.pair.opponent.name} has left the match" if part else "That match has ended"
    return ev.Parted(f"{why}, and you are back in the lobby.")
