"""Runs the state machine in `states` under trio: it feeds it inputs, and does what it says."""

import logging
import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol

import trio

from battleship.match.match import Match, Seating
from battleship.match.narration import last_words
from battleship.match.stored_match import FleetLost, StoredMatch
from battleship.net.address import NetError
from battleship.net.channel import Channel
from battleship.net.handshake import Peer
from battleship.net.link import Link, LinkEnding
from battleship.net.listener import Serve
from battleship.notation.fleetfile import BadFleetFile
from battleship.player import commands as cmd
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import ExitStatus, SetAside
from battleship.protocol import limits
from battleship.protocol.errors import PeerError, UnprovedClaim, innermost
from battleship.protocol.frames import Frame, Goodbye
from battleship.protocol.outcome import Verdict
from battleship.protocol.record import Record
from battleship.rules.ruleset import Role
from battleship.session import inputs as on
from battleship.session import states
from battleship.session.activity import QUIT_SECONDS, Ending, refusal
from battleship.session.alarm import Alarm
from battleship.session.setup import Setup
from battleship.session.states import Closing, Finished, Playing, Searching, SessionState
from battleship.store.files import StoreError

_log = logging.getLogger(__name__)

_SAVED = "The match is saved: `battleship resume` carries on."
_SPARED = "No new game began, so nothing is given up. To carry on, leave out --new."
_UNHEARD = "The game is over. Its verdict waits for {}: `battleship resume` collects it."
_UNSETTLED = "That game can still be verified, and its result change, if you two connect again."

Connect = Callable[["Session"], Awaitable[None]]
"""Finds the opponent, as often as it takes, and calls `Session.seat` each time."""


class Observer(Protocol):
    """Follows a session's match from outside, and cannot affect it."""

    def follow(self, record: Record) -> None:
        """The logs may have grown."""

    async def dismiss(self) -> None:
        """The session has finished, and its connections are about to close."""


class Session:
    """Keeps one player's match running across lost and restored connections."""

    def __init__(
        self,
        setup: Setup,
        connect: Connect,
        *,
        invite: Callable[[], None] | None = None,
        observer: Observer | None = None,
        serves_page: Callable[[], bool] = lambda: False,
    ) -> None:
        """`invite` carries out `InviteBrowser`, for a host whom guests can reach."""
        self.role, self.options, self.me = setup.role, setup.options, setup.me
        self.store, self.show, self._wait_for_room = setup.store, setup.show, setup.wait_for_room
        self.state: SessionState = Searching(states.Wait(math.inf))
        self.seat_wanted_at = -math.inf
        """When somebody else last asked for the seat, and could not have it."""
        self.found_over: bytes | None = None
        """The match whose guest brought only a game's end, which a full disk may have lost."""
        self._connect, self._invite, self._observer = connect, invite, observer
        self._serves_page = serves_page
        self._set_aside = ""
        """What was said of the match whose seat was freed, until another is seated."""
        self._rename = setup.rename
        self._changed = trio.lowlevel.ParkingLot()
        self._alarm = Alarm()

    @property
    def match(self) -> Match | None:
        return states.match_of(self.state)

    @property
    def stored(self) -> StoredMatch | None:
        return self.match.stored if self.match else None

    @property
    def committed(self) -> bool:
        """Until a game has started, a match can be dropped for another with nothing lost."""
        match = self.match
        return match is not None and match.stored.started and not self.yields

    @property
    def yields(self) -> bool:
        """Whether a host's match is over, and its guest has no more claim on the seat."""
        deserted = self.match is not None and self.match.deserted and self.role is Role.HOST
        return self.lingering or deserted

    @property
    def lingering(self) -> bool:
        """Whether our guest has only come back to a match that was over before this run."""
        return self.match is not None and self.match.lingering

    async def run(self) -> Ending:
        self.handle(on.Continued())  # the wait starts now
        self._advance()
        try:
            async with trio.open_nursery() as workers:
                workers.start_soon(self._stay_connected)
                workers.start_soon(self._alarm.run, self._advance)
                while not isinstance(self.state, Finished):
                    await self.change()
                if self._observer:
                    await self._observer.dismiss()
                workers.cancel_scope.cancel()
            if self.match:
                self.match.stop_waiting()
        finally:
            match = self.match
            last_word = self._last_word()
            if match and last_word == _SAVED and not self.options.party:
                match.stored.put_first()
            problem = match.stored.close() if match else ""
        if problem:
            self.handle(on.Unsaved(problem))
        games = ExitStatus.of_games(match.verdicts if match else ())
        error = self.state.failure.message if self.state.failure else ""
        return Ending(states.exit_status(self.state, games), "" if problem else last_word, error)

    def do(self, command: Command, typed: str = "") -> None:
        if isinstance(self.state, Closing | Finished):
            return
        if isinstance(command, cmd.InviteBrowser | cmd.StartAfresh):
            self._do_as_host(command)
        elif isinstance(command, cmd.Rename):
            if self.options.party:
                raise Rejection(Why.NOT_NOW, "To change your name at a party, join with --name.")
            self._rename(command.name)
            if self.stored:
                self.stored.seat.name = self.store.name
        elif self.match and self.match.begun:
            try:
                self.match.do(command, typed)
            except BadFleetFile as error:
                self.fail(str(error), ExitStatus.USAGE)
        else:
            raise refusal(command, "There is no opponent yet.")
        self._advance()

    def stop(self, patience: float) -> None:
        self.handle(on.Stop(patience))

    def handle(self, happened: on.SessionInput) -> None:
        """The only way in which the state changes."""
        before = self.state
        context = states.Context(self.role, self.options.wait, trio.current_time(), self.lingering)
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
            self._alarm.set(context.now)  # so that `_advance` follows, whoever stopped us

    def fail(self, message: str, status: ExitStatus | None = None) -> None:
        self.handle(on.Stop(QUIT_SECONDS, on.Failure(message, status)))

    def reopen(self, stored: StoredMatch) -> None:
        self.handle(on.Reopened(self._match_for(stored, resumed=True)))

    def seat(
        self,
        stored: StoredMatch,
        channel: Channel,
        peer: Peer,
        *opening: Frame,
        seating: Seating = Seating.FIRM,
    ) -> Serve:
        """Give the seat to this connection at once. Await the result to play over it."""
        self._set_aside, self.found_over = "", None
        resumed = stored.id != peer.pairing.id
        link = Link(
            channel,
            stored,
            self._link_changed,
            opening=opening,
            hand_back=peer.hands_back and resumed,  # nothing can have been lost of a new match
            wait_for_room=self._wait_for_room,
        )
        match = self._match_for(stored, resumed=resumed, seating=seating)
        self.handle(on.Seated(match, link, peer.person))
        return partial(self._run_link, link, match, peer.person.name)

    async def change(self) -> None:
        """Wait until the session is in a state of another name."""
        await self._changed.park()

    def _last_word(self) -> str:
        if self.store.has_warned_in_vain:
            return _SPARED
        if (match := self.match) is None:
            return self._set_aside
        if match.end_is_unheard and match.stored.durable:
            return _UNHEARD.format(match.opponent_name)
        if match.deserted and not (match.stored.started or self.options.party):
            how = " or freed the seat" * (self.role is Role.GUEST)
            return f"{match.opponent_name} left{how} before a game was agreed."
        result = match.result if match.stored.durable and not self.options.party else None
        failed = isinstance(self.state, Finished) and self.state.failure
        unsettled = result is not None and result.verdict is Verdict.UNVERIFIED and not failed
        return _SAVED if match.resumable else _UNSETTLED * unsettled

    def _do_as_host(self, command: cmd.InviteBrowser | cmd.StartAfresh) -> None:
        if self._invite is None:
            raise Rejection(Why.NOT_NOW, "That is for a host who is waiting for a guest.")
        if isinstance(self.state, Playing) and self.committed:
            raise Rejection(Why.NOT_NOW, "Your opponent is here, and has the seat.")
        if isinstance(command, cmd.InviteBrowser):
            self._invite()
        elif self.match is None:
            raise Rejection(Why.NOT_NOW, "The seat is free already.")
        else:
            them, in_play = self.match.opponent_name, self.match.stored.in_play
            self._set_aside = f"Your unfinished match with {them} is still saved." * in_play
            self.handle(on.Released(f"The seat is free. {self._set_aside}".strip()))

    def _match_for(
        self, stored: StoredMatch, *, resumed: bool, seating: Seating = Seating.FIRM
    ) -> Match:
        if self.match and self.match.stored is stored:
            return self.match
        parts = stored, self.options, self.me.rng, trio.current_time, self.show
        return Match(*parts, resumed=resumed, seating=seating)

    def _carry_out(self, effect: states.Effect) -> None:
        match effect:
            case states.ResumePlay(match, opponent):
                match.resume(opponent)
            case states.PausePlay(match, event):
                match.pause(event)
            case states.CloseMatch(match, give_up):
                match.stored.close(give_up=give_up)
            case states.DropLink(link):
                link.drop()
            case states.EvictLink(link):
                link.evict()
            case states.SayGoodbye(link):
                link.leave()
            case SetAside():
                self.show(effect)
                self.store.warn_of_giving_up()  # the waiting screen begins again
            case _:
                self.show(effect)

    async def _stay_connected(self) -> None:
        try:
            await self._connect(self)
        except* (NetError, StoreError) as group:
            self.fail(str(innermost(group)))

    def _link_changed(self, link: Link) -> None:
        if link.silent:
            self.handle(on.Silent(link, trio.current_time() - link.heard))
        elif link.synced and not isinstance(self.state, Playing):
            self._hear(link)
        self._advance()

    def _hear(self, link: Link) -> None:
        match = self.match
        if match is None or not match.provisional:
            self.handle(on.Heard(link))
        elif not match.stored.in_game:
            # They dial again, and are then a guest whose game is over in our copy too.
            self.found_over = match.stored.id
            self.handle(on.Released(f"Your last game with {match.opponent_name} has ended."))
            for words in last_words(match.stored, match.opponent_name):
                self.show(words)
        elif match.stored.caught_up:
            self.handle(on.Heard(link))

    async def _run_link(self, link: Link, match: Match, name: str) -> None:
        ending = await link.run()
        _log.info("The link ended: %r", ending)
        silent_for = trio.current_time() - link.heard
        if ending is None:
            self.handle(on.Dropped(link, silent_for))
        elif isinstance(ending, Goodbye) and not ending.error:
            left = on.Left(link, self._may_come_back(match.stored), self._makes_way(match.stored))
            self.handle(on.Concluded(link) if self.options.party else left)
        else:
            problem = "" if match.stored.forked else _explain(ending, name, self.role)
            self.handle(on.Faulted(link, silent_for, problem, match.stored.started))
        self._advance()

    def _makes_way(self, stored: StoredMatch) -> bool:
        """Whether a person who hosts goes on to another guest, now that this one has left."""
        if self.role is Role.GUEST or self.options.solo or not self.options.can_ask:
            return False
        wanted = trio.current_time() < self.seat_wanted_at + limits.SILENCE_SECONDS
        return not stored.started or (wanted and not (stored.in_play or stored.unfinished))

    def _may_come_back(self, stored: StoredMatch) -> bool:
        """Whether to wait for an opponent who has said goodbye.

        Between games a program does not. A person does in a series, or if they have turned someone
        away, or while they serve the page. A bot that they watch waits only for a page.
        """
        options, from_page = self.options, stored.journal.saved.venue.web_port is not None
        wanted = self.seat_wanted_at > -math.inf or self._serves_page()
        between_games = (options.can_ask and (stored.in_play or from_page or wanted)) or (
            options.stays and from_page
        )
        return stored.in_game or between_games

    def _advance(self) -> None:
        """All that follows from a change, whether a command, a frame or the clock made it."""
        if isinstance(self.state, Finished):
            self._alarm.set(math.inf)
            return
        now, match = trio.current_time(), self.match
        if self._alarm.overslept:
            self.handle(on.Continued())
            if match:
                match.restart_timers()
        if match and match.begun:
            try:
                match.advance()
            except BadFleetFile as error:
                self.fail(str(error), ExitStatus.USAGE)
            except FleetLost as error:
                # A host who is left goes on to other guests, but a guest would wait for ever.
                if self.role is Role.HOST and (link := states.link_of(self.state)):
                    link.error = "its copy of the match is a backup from before it had a fleet"
                self.fail(str(error))
            if link := states.link_of(self.state):
                # After a game, the opponent's verdict may be waiting for our acknowledgement.
                link.wake(ack=not match.stored.in_game and match.stored.owes_ack)
            if self._observer:
                self._observer.follow(match.stored.record)
        if now >= states.deadline(self.state):
            self.handle(on.TimeUp())
        if isinstance(self.state, Closing) and not self.state.match.awaits_ack:
            self.handle(on.Acknowledged())
        self._alarm.set(min(states.deadline(self.state), match.deadline if match else math.inf))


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
