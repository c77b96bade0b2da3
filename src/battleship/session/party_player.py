"""A player at a party: one connection to the organiser, and one game after another."""

from dataclasses import replace

import trio

from battleship.match import party_news
from battleship.net.channel import Channel
from battleship.net.handshake import Peer
from battleship.net.multiplex import Multiplexer
from battleship.notation.fleetfile import FleetFile
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import ExitStatus
from battleship.protocol.errors import Altered
from battleship.protocol.frames import HAND_BACK, Goodbye
from battleship.protocol.outcome import Presence, Stage, Verdict
from battleship.protocol.party_frames import (
    Clocks,
    Enter,
    Pair,
    PartyFrame,
    Readiness,
    Ruling,
    StandingsFrame,
)
from battleship.rules.ruleset import Role, Rules
from battleship.session import inputs as on
from battleship.session.driver import Session
from battleship.session.party_game import PartyGame

_OVERHEARD = "At a party, the organiser and anyone watching can read your chat."


class PartyPlayer:
    """Plays each match that the organiser gives, and says when the player wants another."""

    def __init__(self, session: Session, peer: Peer, nursery: trio.Nursery) -> None:
        self._session, self._nursery = session, nursery
        self.host_key, self._connection = peer.pairing.host_key, peer.pairing
        self._run = session.me.rng.randbytes(32)
        self._ready = True
        self._game: PartyGame | None = None
        self._link: Multiplexer | None = None
        self._name = session.options.name
        """As the standings have it, which tell two with one name apart."""
        self._admitted = self._has_played = self._cheated = self._saw_the_end = False

    @property
    def status(self) -> ExitStatus:
        if self._cheated:
            return ExitStatus.CHEATED
        return ExitStatus.DONE if self._saw_the_end else ExitStatus.UNFINISHED

    def request(self) -> Enter:
        return Enter(self._run, self._ready, self._game.id if self._game else None)

    def do(self, command: Command, typed: str) -> None:
        game = self._game
        if isinstance(command, cmd.Propose | cmd.Answer):
            if game and not game.over:
                raise Rejection(Why.NOT_NOW, "Finish this game first, or resign.")
            if isinstance(command, cmd.Propose) and command.changes:
                raise Rejection(Why.NOT_NOW, "The party's rules are the organiser's to set.")
            self._set_ready(isinstance(command, cmd.Propose) or command.accept)
        elif game and not game.finished.is_set():
            game.session.do(command, typed)
        elif isinstance(command, cmd.Unreadable):
            raise Rejection(command.why, command.message)
        else:
            raise Rejection(Why.NOT_NOW, "You are between games. Type rematch, decline or quit.")

    async def attend(self, channel: Channel) -> None:
        link, ending = Multiplexer(channel), None
        if not self._admitted:
            self._session.show(ev.Notice(_OVERHEARD))
        self._link, self._admitted = link, True
        self._set_ready(self._ready)
        async with link.running():
            while not isinstance(frame := await link.receive(), Goodbye):
                await self._take(frame, link)
            ending = frame
        self._link = None
        if link.fault:
            self._session.fail(
                f"The organiser sent something that cannot be accepted: {link.fault}."
            )
        elif ending and ending.error:
            self._session.fail(f"The organiser has ended your part in the party: {ending.error}.")

    def _set_ready(self, ready: bool) -> None:
        self._ready = ready
        self._session.show(ev.Readied(ready))
        # The organiser forgets it at a game's result, so it must not be said before that.
        if self._link and self._game is None:
            self._link.post(Readiness(ready))

    async def _take(self, frame: PartyFrame, link: Multiplexer) -> None:
        game = self._game
        match frame:
            case Pair():
                if game is None or game.id != frame.pairing.id:
                    await self._end_game(None)
                    game = self._begin_game(frame)
                game.carry(link.carry(game.id))
            case Clocks(match, host, guest) if game and game.id == match and not game.over:
                ours, theirs = (host, guest) if game.pair.role is Role.HOST else (guest, host)
                self._session.show(ev.ForfeitClock(ours, theirs))
                game.note_opponent(away=game.pair.role.other in frame.away)
            case Ruling() if game and game.id == frame.match:
                await self._end_game(frame)
            case StandingsFrame():
                standings = party_news.standings(frame)
                self._name = standings.you.name if standings.you else self._name
                idle = standings.you is not None and standings.you.presence is not Presence.PLAYING
                if idle or frame.stage is Stage.OVER:
                    await self._end_game(None)
                self._session.show(standings)
                if frame.stage is Stage.OVER:
                    self._saw_the_end = True
                    self._session.handle(on.Stop())

    def _begin_game(self, pair: Pair) -> PartyGame:
        outer = self._session
        if pair.pairing.key(pair.role) != outer.me.identity.key or not isinstance(
            pair.rules, Rules
        ):
            raise Altered("a match is for another key, or on rules that this release does not know")
        # A fleet file serves one game, since its fleet is then revealed.
        spent = isinstance(outer.options.fleet, FleetFile) and self._has_played
        fleet = None if spent else outer.options.fleet
        options = replace(
            outer.options, rules=pair.rules, fleet=fleet, accept_rules=True, party=True
        )
        peer = Peer(pair.opponent, self._connection, (HAND_BACK,))
        self._game = PartyGame(
            outer, pair, replace(options, wait=None, afresh=False), peer, self._name
        )
        self._ready = False
        self._nursery.start_soon(self._game.run)
        return self._game

    async def _end_game(self, ruling: Ruling | None) -> None:
        if game := self._game:
            await game.end(ruling)
            self._cheated |= game.over is not None and game.over.verdict is Verdict.CHEATED
            self._has_played, self._game = True, None
            if self._ready:
                self._set_ready(True)
