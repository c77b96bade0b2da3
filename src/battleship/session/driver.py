"""Runs the state machine in `states` under trio: it feeds it inputs, and does what it says."""

import logging
import math
import os
from collections.abc import Awaitable, Callable
from functools import partial
from random import Random

import trio

from battleship.match.match import Match
from battleship.match.match_store import MatchStore
from battleship.match.options import Options
from battleship.match.stored_match import FleetLost, StoredMatch
from battleship.net.address import NetError
from battleship.net.channel import Channel
from battleship.net.handshake import Me, Peer
from battleship.net.link import Link, LinkEnding
from battleship.net.listener import Serve
from battleship.notation.fleetfile import BadFleetFile
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import ExitStatus
from battleship.player.interface import Player
from battleship.protocol.crypto import Identity
from battleship.protocol.errors import PeerError, UnprovedClaim, innermost
from battleship.protocol.frames import Frame, Goodbye
from battleship.protocol.record import Person
from battleship.rules.ruleset import Role
from battleship.session import inputs as on
from battleship.session import states
from battleship.session.attendance import Attendance
from battleship.session.audience import Audience
from battleship.session.states import Asking, Closing, Finished, Playing, Searching, SessionState
from battleship.store.files import StoreError
from battleship.store.home import Home

_log = logging.getLogger(__name__)

_SAVED = "The game is saved: `battleship resume` carries on."
_TICK_SECONDS = 1
"""While any deadline is set we wake this often. To wake as late again is to have been suspended."""

_ROOM_POLL_SECONDS = 0.05

Connect = Callable[["Session"], Awaitable[None]]
"""Finds the opponent, as often as it takes, and calls `Session.seat` each time."""


class Session:
    """Keeps one player's match running across lost and restored connections."""

    def __init__(
        self,
        role: Role,
        options: Options,
        home: Home,
        player: Player,
        rng: Random,
        congested: Callable[[], bool] = lambda: False,
        identity: Identity | None = None,
    ) -> None:
        """No frame is read while the player's output is `congested`. Raises `StoreError`."""
        self.role, self.options, self.show = role, options, player.show
        try:
            identity, unstorable = identity or Identity(home.identity()), None
        except OSError as error:
            identity, unstorable = Identity(os.urandom(32)), error
        self.me = Me(identity, Person(options.name, options.bot), rng)
        self.store = MatchStore(home, role, self.me.identity, options, self.show)
        if unstorable:
            self.store.warn_unsaved(unstorable)
        self.state: SessionState = Searching(states.Wait(math.inf))
        self.audience: Audience | None = None
        """For a host who allows watchers."""
        self.attendance: Attendance | None = None
        """For a guest who has been let in to watch, or to a party."""
        self._player, self._congested = player, congested
        self._answered, self._answers = trio.open_memory_channel[ev.NearbyGame | str](math.inf)
        self._invited, self.invitations = trio.open_memory_channel[None](math.inf)
        """One for each time that a host's player asks for the page's link."""
        self._changed = trio.lowlevel.ParkingLot()
        self._alarm = trio.CancelScope()

    @property
    def stored(self) -> StoredMatch | None:
        match = states.match_of(self.state)
        return match.stored if match else None

    @property
    def committed(self) -> bool:
        """Until a game has started, a match can be dropped for another with nothing lost."""
        return self.stored is not None and self.stored.started

    @property
    def host_key(self) -> bytes | None:
        """For a guest who can no longer go to any other host."""
        if self.attendance:
            return self.attendance.host_key
        return self.stored.opponent_key if self.stored and self.committed else None

    @property
    def error(self) -> str:
        """What ended the session, if an error did."""
        failure = self.state.failure if isinstance(self.state, Closing | Finished) else None
        return failure.message if failure else ""

    async def run(self, connect: Connect) -> ExitStatus:
        self.handle(on.Continued())  # the wait starts now
        self.store.report_lost()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._player.play, self.do)
            try:
                async with trio.open_nursery() as workers:
                    workers.start_soon(self._connect, connect)
                    workers.start_soon(self._keep_time)
                    while not isinstance(self.state, Finished):
                        await self.change()
                    if self.audience:
                        await self.audience.dismiss()
                    workers.cancel_scope.cancel()
                if self.state.match:
                    self.state.match.stop_waiting()
            finally:
                match = states.match_of(self.state)
                saved = match is not None and match.resumable
                problem = match.stored.close() if match else ""
            if problem:
                self.handle(on.Unsaved(problem))
            games = ExitStatus.of_games(match.verdicts if match else ())
            status = states.exit_status(
                self.state, self.attendance.status if self.attendance else games
            )
            self.show(ev.Ended(status, _SAVED if saved and not problem else ""))
        return status

    def do(self, command: Command, typed: str = "") -> None:
        """The player's `Do`."""
        match = states.match_of(self.state)
        if isinstance(self.state, Closing | Finished):
            return
        try:
            if isinstance(command, cmd.Quit):
                self.handle(on.Stop())
            elif isinstance(command, cmd.InviteBrowser | cmd.StartAfresh):
                self._do_as_host(command)
            elif self.attendance:
                self.attendance.do(command, typed)
            elif match and match.begun:
                match.do(command, typed)
            elif isinstance(command, cmd.Unreadable):
                raise Rejection(command.why, command.message)
            elif isinstance(self.state, Asking) and isinstance(command, cmd.Choose | cmd.GiveCode):
                self.handle(on.Answered(command, typed))
            else:
                raise Rejection(Why.NOT_NOW, "There is no opponent yet.")
        except Rejection as rejection:
            self.show(ev.Rejected(typed, rejection.why, str(rejection)))
        except BadFleetFile as error:
            self.fail(str(error), ExitStatus.USAGE)
        self._advance()

    def handle(self, happened: on.SessionInput) -> None:
        """The only way in which the state changes."""
        before = self.state
        context = states.Context(self.role, self.options.wait, trio.current_time())
        self.state, effects = states.step(before, happened, context)
        for effect in effects:
            self._carry_out(effect)
        if type(self.state) is not type(before):
            # Names only: an input may hold a code.
            _log.info(
                "%s: %s, then %s", *(type(x).__name__ for x in (before, happened, self.state))
            )
            self._changed.unpark_all()
        if isinstance(happened, on.Stop):
            self._alarm.cancel()  # so that `_advance` follows, whoever it was that stopped us

    def fail(self, message: str, status: ExitStatus | None = None) -> None:
        self.handle(on.Stop(on.Failure(message, status)))

    def reopen(self, stored: StoredMatch) -> None:
        self.handle(on.Reopened(self._match_for(stored, resumed=True)))

    def seat(self, stored: StoredMatch, channel: Channel, peer: Peer, *opening: Frame) -> Serve:
        """Give the seat to this connection at once. Await the result to play over it."""
        resumed = stored.id != peer.pairing.id
        link = Link(
            channel,
            stored,
            self._link_changed,
            opening=opening,
            hand_back=peer.hands_back and resumed,  # nothing can have been lost of a new match
            congested=self._congested,
        )
        match = self._match_for(stored, resumed=resumed)
        self.handle(on.Seated(match, link, peer.person))
        return partial(self._run_link, link, match, peer.person.name)

    def within(self, role: Role, options: Options, player: Player) -> "Session":
        """A session for one match of a party that this one attends."""
        home, me = self.store.home, self.me
        return Session(role, options, home, player, me.rng, self._congested, me.identity)

    async def wait_for_room(self) -> None:
        """Until the player's output is no longer congested."""
        while self._congested():  # noqa: ASYNC110, since it is a thread that makes room
            await trio.sleep(_ROOM_POLL_SECONDS)

    async def answer(self) -> ev.NearbyGame | str:
        """The player's answer to what they were last `Asked`."""
        return await self._answers.receive()

    async def change(self) -> None:
        """Wait until the session is in a state of another name."""
        await self._changed.park()

    def _do_as_host(self, command: cmd.InviteBrowser | cmd.StartAfresh) -> None:
        if self.role is not Role.HOST or self.options.solo:
            raise Rejection(Why.NOT_NOW, "That is for a host who is waiting for a guest.")
        if isinstance(self.state, Playing):
            raise Rejection(Why.NOT_NOW, "Your opponent is here, and has the seat.")
        if isinstance(command, cmd.InviteBrowser):
            self._invited.send_nowait(None)
        elif self.stored is None:
            raise Rejection(Why.NOT_NOW, "The seat is free already.")
        else:
            self.handle(on.Released())

    def _match_for(self, stored: StoredMatch, *, resumed: bool) -> Match:
        match = states.match_of(self.state)
        if match and match.stored is stored:
            return match
        clock = trio.current_time
        return Match(stored, self.options, self.me.rng, clock, self.show, resumed=resumed)

    def _carry_out(self, effect: states.Effect) -> None:
        match effect:
            case states.ResumePlay(match, opponent):
                match.resume(opponent)
            case states.PausePlay(match, event):
                match.pause(event)
            case states.CloseMatch(match):
                match.stored.close()
            case states.DropLink(link):
                link.drop()
            case states.EvictLink(link):
                link.evict()
            case states.SayGoodbye(link):
                link.leave()
            case states.PassAnswer(answer):
                self._answered.send_nowait(answer)
            case _:
                self.show(effect)

    async def _connect(self, connect: Connect) -> None:
        try:
            await connect(self)
        except* (NetError, StoreError) as group:
            self.fail(str(innermost(group)))

    def _link_changed(self, link: Link) -> None:
        if link.silent:
            self.handle(on.Silent(link, trio.current_time() - link.heard))
        elif link.synced and not isinstance(self.state, Playing):
            self.handle(on.Heard(link))
        self._advance()

    async def _run_link(self, link: Link, match: Match, name: str) -> None:
        ending = await link.run()
        _log.info("The link ended: %r", ending)
        silent_for = trio.current_time() - link.heard
        if ending is None:
            self.handle(on.Dropped(link, silent_for))
        elif isinstance(ending, Goodbye) and not ending.error:
            self.handle(on.Left(link, match.stored.in_game))
        else:
            problem = "" if match.stored.forked else _explain(ending, name, self.role)
            self.handle(on.Faulted(link, silent_for, problem, match.stored.started))
        self._advance()

    def _advance(self) -> None:
        """All that follows from a change, whether a command, a frame or the clock made it."""
        if isinstance(self.state, Finished):
            return
        now, match = trio.current_time(), states.match_of(self.state)
        if now > self._alarm.deadline + _TICK_SECONDS:
            self.handle(on.Continued())
            if match:
                match.restart_timers()
        if match and match.begun:
            try:
                match.advance()
            except BadFleetFile as error:
                self.fail(str(error), ExitStatus.USAGE)
            except FleetLost as error:
                self.fail(str(error))
            if link := states.link_of(self.state):
                # After a game, the opponent's verdict may be waiting for our acknowledgement.
                link.wake(ack=not match.stored.in_game and match.stored.owes_ack)
            if self.audience and match.stored.referee.may_be_watched:
                self.audience.show(match.stored.record, alone=True)
        if now >= states.deadline(self.state):
            self.handle(on.TimeUp())
        if isinstance(self.state, Closing) and not self.state.match.awaits_ack:
            self.handle(on.Acknowledged())
        self._alarm.deadline = self._next_alarm()

    def _next_alarm(self) -> float:
        match = states.match_of(self.state)
        due = min(states.deadline(self.state), match.deadline if match else math.inf)
        return due if due == math.inf else min(due, trio.current_time() + _TICK_SECONDS)

    async def _keep_time(self) -> None:
        while not isinstance(self.state, Finished):
            with trio.CancelScope(deadline=self._next_alarm()) as self._alarm:
                await trio.sleep_forever()
            self._advance()


def _explain(ending: LinkEnding, name: str, role: Role) -> str:
    """Why a link ended on an error, for the player."""
    match ending:
        case UnprovedClaim():
            return (
                f"{name}'s program claims to hold moves of yours that your journal lacks, and has "
                "not proved it. Nothing is signed while it says so, and the match is kept.\n"
                "If your journal came from a backup, you can resume once they have upgraded."
            )
        case Goodbye(replaced=True) if role is Role.GUEST:
            return (
                "Another battleship process with your key has taken this seat, so this one "
                "stops.\nPlay there. If your state folder was copied, keep only that copy."
            )
        case Goodbye():
            problem = f"{name}'s program stopped: {ending.error}."
        case PeerError() | None:
            problem = f"{name}'s program sent something that cannot be accepted: {ending}."
    return f"{problem}\nThat proves no cheating. Check that you both have the latest release."
