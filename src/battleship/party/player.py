"""A player at a party: one connection to the organiser, and one game after another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import trio

from battleship.net.handshake import Peer
from battleship.net.multiplex import Multiplexer
from battleship.notation.fleetfile import FleetFile
from battleship.party.tournament_game import TournamentGame
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import Event, ExitStatus
from battleship.protocol.frames import Goodbye
from battleship.protocol.outcome import Presence, Stage, Verdict
from battleship.protocol.party_frames import (
    PARTY,
    PARTY_FRAMES,
    Clocks,
    Enter,
    Pair,
    PartyFrame,
    Readiness,
    Ruling,
    StandingsFrame,
)
from battleship.protocol.wire import Map
from battleship.session.activity import Ending, refusal
from battleship.session.dialer import Admitted, Dialer, Stranger
from battleship.session.setup import Setup
from battleship.session.visit import Visit
from battleship.watch import party_news

_OVERHEARD = "At a party, the organiser and anyone watching can read your chat."


@dataclass(frozen=True, slots=True)
class Arriving:
    """The organiser has not let us in yet."""

    ready = True


@dataclass(frozen=True, slots=True)
class BetweenGames:
    """We are waiting to be paired or, unless `ready`, sitting out."""

    ready: bool


@dataclass(frozen=True, slots=True)
class InGame:
    """We have been paired, and have not had that game's ruling."""

    game: TournamentGame
    ready: bool = False
    """Whether the player has already asked for the next."""


@dataclass(frozen=True, slots=True)
class Leaving:
    """The final standings have come, or the player's fleet file cannot be used."""

    status: ExitStatus
    ready = False


PlayerState = Arriving | BetweenGames | InGame | Leaving


class PartyPlayer:
    """Plays each game that the organiser gives, and says when the player wants another."""

    def __init__(self, setup: Setup, dialer: Dialer) -> None:
        self.state: PlayerState = Arriving()
        self._setup, self._show, self._visit = setup, setup.show, Visit(setup, dialer)
        self._options = setup.options
        self._run = setup.me.rng.randbytes(32)
        self._link: Multiplexer | None = None
        self._cheated = False

    async def run(self) -> Ending:
        async with trio.open_nursery() as self._games:
            await self._visit.run(self._request, self._attend)
            self._games.cancel_scope.cancel()
        status = self.state.status if isinstance(self.state, Leaving) else ExitStatus.UNFINISHED
        return self._visit.ending(ExitStatus.CHEATED if self._cheated else status)

    def do(self, command: Command, typed: str = "") -> None:
        game = self.state.game if isinstance(self.state, InGame) else None
        if isinstance(self.state, Arriving | Leaving):
            raise refusal(command, "There is no opponent yet.")
        if isinstance(command, cmd.BeReady | cmd.SitOut | cmd.Propose):
            if game and not game.result:
                raise Rejection(Why.NOT_NOW, "Finish this game first, or resign.")
            if isinstance(command, cmd.Propose):
                raise Rejection(Why.NOT_NOW, "The party's rules are the organiser's to set.")
            self._become(replace(self.state, ready=isinstance(command, cmd.BeReady)))
        elif game and not game.carried.finished.is_set():
            game.carried.session.do(command, typed)
        else:
            raise refusal(command, "You are between games. Type rematch, decline or quit.")

    def stop(self, patience: float) -> None:
        self._visit.stop()

    def _request(self, admitted: Admitted) -> Map:
        if PARTY not in admitted.host.peer.features:
            raise Stranger
        playing = self.state.game.carried.id if isinstance(self.state, InGame) else None
        return PARTY_FRAMES.write(Enter(self._run, self.state.ready, playing))

    async def _attend(self, admitted: Admitted) -> None:
        link, ending = Multiplexer(admitted.channel), None
        self._link = link
        if isinstance(self.state, Arriving):
            self._show(ev.Notice(_OVERHEARD))
            self.state = BetweenGames(ready=True)
        self._become(self.state)
        async with link.running():
            while not isinstance(frame := await link.receive(), Goodbye):
                await self._take(frame, link, admitted.host.peer)
            ending = frame
        self._link = None
        if link.fault:
            self._visit.fail(f"The organiser sent something that cannot be accepted: {link.fault}.")
        elif ending and ending.error:
            self._visit.fail(f"The organiser has ended your part in the party: {ending.error}.")

    def _become(self, state: PlayerState) -> None:
        """And say whether we now want a game."""
        self.state = state
        self._show(ev.Readied(state.ready))
        # The organiser forgets it at a game's result, so it must not be said before that.
        if self._link and isinstance(state, BetweenGames):
            self._link.post(Readiness(state.ready))

    async def _take(self, frame: PartyFrame, link: Multiplexer, organiser: Peer) -> None:
        game = self.state.game if isinstance(self.state, InGame) else None
        match frame:
            case Pair():
                if game is None or game.carried.id != frame.pairing.id:
                    await self._end_game(None)
                    game = TournamentGame(self._setup, self._options, frame, organiser)
                    self.state = InGame(game)
                    self._games.start_soon(self._play, game)
                game.carried.carry(link.carry(game.carried.id))
            case Clocks() if game and game.carried.id == frame.match and not game.result:
                self._show_all(game.clock_news(frame))
            case Ruling() if game and game.carried.id == frame.match:
                await self._end_game(frame)
            case StandingsFrame():
                await self._take_standings(party_news.standings(frame))

    async def _take_standings(self, standings: ev.Standings) -> None:
        you, over = standings.you, standings.stage is Stage.OVER
        if you:
            self._options = replace(self._options, known_as=you.name)
        if over or (you and you.presence is not Presence.PLAYING):
            await self._end_game(None)
        self._show(standings)
        if over:
            self.state = Leaving(ExitStatus.DONE)
            self._visit.stop()

    async def _play(self, game: TournamentGame) -> None:
        ending = await game.carried.run()
        if ending.status is ExitStatus.USAGE:
            self.state = Leaving(ExitStatus.USAGE)
            self._visit.fail("You have left the party. Mend the fleet file, and join again.")

    async def _end_game(self, ruling: Ruling | None) -> None:
        if isinstance(self.state, InGame):
            await self.state.game.carried.end()
        if not isinstance(self.state, InGame):
            return
        game, ready = self.state.game, self.state.ready
        self._show_all(game.last_news(ruling))
        self._cheated |= game.result is not None and game.result.verdict is Verdict.CHEATED
        if isinstance(self._options.fleet, FleetFile):
            self._options = replace(self._options, fleet=None)  # it has been revealed
        self.state = BetweenGames(ready)
        if ready:
            self._become(self.state)

    def _show_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self._show(event)
