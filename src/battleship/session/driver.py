"""One run of the program in one seat: links come and go, and the match and its player stay."""

import math
import os
from collections.abc import Awaitable, Callable
from functools import partial
from random import Random

import trio

from battleship.match.match import Match
from battleship.match.options import Options
from battleship.match.storage import Shelf, cannot_store
from battleship.match.stored import Forgotten, Ledger
from battleship.net.address import NetError
from battleship.net.channel import Channel
from battleship.net.handshake import Me
from battleship.net.link import Link
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import Event, ExitStatus, LinkState
from battleship.player.interface import Player
from battleship.protocol.crypto import Identity, fingerprint
from battleship.protocol.errors import innermost
from battleship.protocol.frames import Frame
from battleship.protocol.record import Person
from battleship.rules.fleetfile import BadFleetFile
from battleship.rules.ruleset import Role
from battleship.store.files import StoreError
from battleship.store.history import read_history
from battleship.store.home import Home

_LAST_ACK_SECONDS = 2


class Session:
    def __init__(
        self, role: Role, options: Options, home: Home, player: Player, rng: Random
    ) -> None:
        """Raises `StoreError` if the identity is damaged."""
        self.role, self.options, self.show = role, options, player.show
        try:
            seed, unstorable = home.identity(), None
        except OSError as error:
            seed, unstorable = os.urandom(32), error
        self.me = Me(Identity(seed), Person(options.name, options.bot), rng)
        self.shelf = Shelf(home, role, self.me, options, self.show)
        if unstorable:
            self.shelf.storing = False  # a match under a key that is not kept could not resume
            self.show(cannot_store(home, unstorable))

        self.ledger: Ledger | None = None
        self.link: Link | None = None
        self.up = False
        """Whether the opponent can be heard now."""
        self.met = False
        """Whether they ever could."""
        self.why_alone = "No opponent came."
        """What to say if we give up before that."""
        self.on_answer: Callable[[cmd.Choose | cmd.GiveCode], None] | None = None
        self.on_link_change: Callable[[], None] = lambda: None
        self._player = player
        self._match: Match | None = None
        self._opponent = Person("", bot=False)
        self._resumed = False
        self._give_up_at = math.inf
        self._alarm = trio.CancelScope()
        self._stopping, self._changed = trio.Event(), trio.Event()
        self._failure: ExitStatus | None = None
        self._over = False
        self.last_error = ""

    async def run(self, connect: Callable[["Session"], Awaitable[None]]) -> ExitStatus:
        """`connect` finds the opponent, as often as it takes, and calls `seat` and `carry`."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._player.play, self.do)
            self._start_waiting()
            try:
                async with trio.open_nursery() as workers:
                    workers.start_soon(self._connect, connect)
                    workers.start_soon(self._keep_time)
                    await self._stopping.wait()
                    await self._say_goodbye()
                    workers.cancel_scope.cancel()
                ended = self._finish()
            finally:
                if self.ledger:
                    self.ledger.close()
            self.show(ended)
        return ended.status

    def do(self, command: Command, typed: str = "") -> None:
        if self._stopping.is_set():
            return
        try:
            if isinstance(command, cmd.Quit):
                self.stop()
            elif isinstance(command, cmd.Unreadable):
                raise Rejection(command.why, command.message)
            elif self._match:
                self._match.do(command)
            elif self.on_answer and isinstance(command, cmd.Choose | cmd.GiveCode):
                self.on_answer(command)
            else:
                raise Rejection(Why.NOT_NOW, "There is no opponent yet.")
        except Rejection as rejection:
            self.show(ev.Rejected(typed, rejection.why, str(rejection)))
            if self._match and isinstance(command, cmd.Fire | cmd.Unreadable):
                self._match.told.prompt_again()
        except BadFleetFile as error:
            self.fail(str(error), ExitStatus.USAGE)
        self._step()

    def stop(self) -> None:
        self._stopping.set()

    def fail(self, message: str, status: ExitStatus | None = None) -> None:
        if not self._stopping.is_set():
            self._failure, self.last_error = status, message
            self.show(ev.Failed(message))
            self.stop()

    @property
    def committed(self) -> bool:
        """Until a game has begun, a match can be dropped for another with nothing lost."""
        return self.ledger is not None and bool(self.ledger.referee.games)

    def seat(self, ledger: Ledger, opponent: Person, *, resumed: bool) -> None:
        """Make this our match. The player hears of it when its first link is in step."""
        if ledger is self.ledger and self._match and opponent != self._opponent:
            who = f"{opponent.name}, {'a bot' if opponent.bot else 'in person'}"
            self.show(ev.Notice(f"Your opponent now plays as {who}."))
        self._opponent = opponent
        if self.link:
            self.link.drop()
            self.link = None
        if ledger is not self.ledger:
            if self.ledger:
                self.ledger.close()
            self.ledger, self._match, self._resumed, self.up = ledger, None, resumed, False

    def carry(self, channel: Channel, *opening: Frame) -> Callable[[], Awaitable[None]]:
        """Give the seat to this connection at once. Await the result to play over it."""
        assert self.ledger
        self.link = Link(channel, self.ledger, self._step, opening)
        return partial(self._run_link, self.link)

    async def _run_link(self, link: Link) -> None:
        try:
            await link.run()
        finally:
            replaced = self.link is not link
            if not replaced:
                self.link = None
        if not replaced:
            self._link_ended(link)

    async def _connect(self, connect: Callable[["Session"], Awaitable[None]]) -> None:
        try:
            await connect(self)
        except* (NetError, StoreError) as group:
            self.fail(str(innermost(group)))

    def _step(self) -> None:
        """All that follows from a change, whether a command, a frame or the clock made it."""
        if self._over:
            return
        link = self.link
        if link and link.silent:
            self._set_down(ev.LinkChanged(LinkState.LOST, trio.current_time() - link.heard))
            if self.role is Role.GUEST:
                link.drop()  # to dial again
        elif link and link.synced:
            self._set_up()
        if self._match and self._failure is None:
            try:
                self._match.advance()
            except BadFleetFile as error:
                self.fail(str(error), ExitStatus.USAGE)
            if link:
                # After a game, the opponent's verdict may be waiting for our acknowledgement.
                link.stir(ack=not self._match.told.in_game and self._match.ledger.owes_ack)
        self._alarm.deadline = self._deadline()
        self._changed.set()

    def _set_up(self) -> None:
        if self.up:
            return
        self.up = self.met = True
        self._give_up_at = math.inf
        if self._match:
            self.show(ev.LinkChanged(LinkState.RESTORED))
            self._match.told.set_linked(True)
        elif self.ledger:
            self._introduce(self.ledger)
            self._match = Match(
                self.ledger, self.options, self.me.rng, trio.current_time, self.show
            )
            self._match.told.begin()
        self.on_link_change()

    def _set_down(self, event: Event) -> None:
        if self.up:
            self.up = False
            self._start_waiting()
            if not self._stopping.is_set():
                self.show(event)
            if self._match:
                self._match.told.set_linked(False)
            self.on_link_change()

    def _introduce(self, ledger: Ledger) -> None:
        them, key = self._opponent, fingerprint(ledger.opponent_key)
        resumed = self._resumed and self.committed
        name, solo = self.options.name, self.options.solo is not None
        self.show(ev.Connected(them.name, them.bot, resumed, self.role, key, name, solo))
        if ledger.journal.was_torn:
            self.show(ev.Notice("The last save was cut short, and dropped. Nothing sent is lost."))
        past = read_history(self.shelf.home, indexed_only=True).matches
        known = {m.opponent_key for m in past if m.opponent.casefold() == them.name.casefold()}
        if known and key not in known:
            self.show(
                ev.Notice(
                    f"{them.name} has a new key ({key}), not the one you played before. "
                    "It is another machine, or another person."
                )
            )

    def _link_ended(self, link: Link) -> None:
        name = self._opponent.name
        if isinstance(link.fault, Forgotten):
            self.fail(
                f"{name} holds moves of yours that your journal lacks: was it restored from a "
                "backup?\nPlaying on could look like cheating, so this match is closed. "
                "Both of you can add --new to start afresh."
            )
        elif link.fault or (link.goodbye and link.goodbye.error):
            if link.fault:
                problem = f"{name}'s program sent something that cannot be accepted: {link.fault}."
            else:
                problem = f"{name}'s program stopped: {link.goodbye and link.goodbye.error}."
            problem += "\nThat proves no cheating. Check that you both have the latest release."
            if self.role is Role.GUEST:
                self.fail(problem)
            elif self.up:  # a host outlasts whatever is sent to it
                self.show(ev.Failed(problem))
        elif link.goodbye and self._match:
            if not self._match.told.in_game:
                self._match.told.stop_waiting()
            self._set_down(ev.LinkChanged(LinkState.LEFT))
            if not self._match.told.in_game:
                self.stop()
        self._set_down(ev.LinkChanged(LinkState.LOST, trio.current_time() - link.heard))
        self._step()

    def _start_waiting(self) -> None:
        if self.options.wait is not None:
            self._give_up_at = trio.current_time() + self.options.wait

    def _deadline(self) -> float:
        return min(self._give_up_at, self._match.deadline if self._match else math.inf)

    async def _keep_time(self) -> None:
        while not self._stopping.is_set():
            with trio.CancelScope(deadline=self._deadline()) as self._alarm:
                await trio.sleep_forever()
            if trio.current_time() >= self._give_up_at:
                gone = f"Gave up after {self.options.wait:g} s without your opponent."
                self.fail(gone if self.met else self.why_alone)
            self._step()

    async def _say_goodbye(self) -> None:
        ledger = self.ledger
        with trio.move_on_after(_LAST_ACK_SECONDS):
            while self.link and ledger and ledger.unfinished and ledger.referee.games[-1].over:
                await self._change()
        while self.link:
            self.link.leave()
            await self._change()

    async def _change(self) -> None:
        self._changed = trio.Event()
        await self._changed.wait()

    def _finish(self) -> ev.Ended:
        self._over = True
        match = self._match
        if match:
            match.told.stop_waiting()
        saved = bool(
            match
            and match.told.in_game
            and match.ledger.unfinished
            and match.ledger.journal.durable
        )
        status = (
            ExitStatus.of_games(match.told.verdicts if match else ())
            if self.met
            else ExitStatus.COULD_NOT
        )
        if self._failure and status is not ExitStatus.CHEATED:
            status = self._failure
        return ev.Ended(status, "The game is saved: `battleship resume` carries on." * saved)
