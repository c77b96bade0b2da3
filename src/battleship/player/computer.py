"""The computer as a player. It is told what any player is told, and so cannot see a fleet."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Literal, Protocol, TypeVar

import trio

from battleship.bots.habits import PastGame
from battleship.bots.level import Level
from battleship.bots.placing import choose_fleet
from battleship.bots.shooting import choose_calls
from battleship.contest.entrants import BotFile
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command
from battleship.player.events import Event, Side
from battleship.player.interface import Do, Player
from battleship.player.memory import past_fleets
from battleship.player.thinker import FileThinker
from battleship.player.view import Phase, View
from battleship.protocol.outcome import Verdict
from battleship.rules.fleet import Fleet
from battleship.rules.shots import ShotGrid, Sunk
from battleship.rules.square import Square
from battleship.store.home import Home

T = TypeVar("T")

_RETRY_SECONDS = 2


GameLimit = int | Literal["match"] | None
"""When a bot leaves: after that game, at the latest; after one game or one series; or never.

One that never leaves offers no rematch, and accepts every one. At a party, every bot stays.
Games that were over before a guest came back to linger are not counted.
"""


class Think(Protocol):
    """Does some work off the event loop."""

    async def __call__(self, work: Callable[[], T]) -> T: ...


async def in_a_thread(work: Callable[[], T]) -> T:
    return await trio.to_thread.run_sync(work, abandon_on_cancel=True)


class Computer:
    """A `Player` that places and shoots by a level or a file. It thinks off the event loop."""

    def __init__(
        self,
        bot: Level | BotFile,
        rng: Random,
        home: Home,
        games: GameLimit,
        pause: float = 0,
        think: Think = in_a_thread,
        report: Callable[[str], None] = lambda fault: None,
    ) -> None:
        """`think` is for a level. A file has a process of its own, and `report`s its faults."""
        self._bot = FileThinker(bot, report) if isinstance(bot, BotFile) else bot
        self._rng, self._home = rng, home
        self._games, self._pause, self._think = games, pause, think
        self._view = View()
        self._past: list[PastGame] = []
        self._stranger: str | None = None
        """The fingerprint of an opponent whose past fleets are yet to be read."""
        self._rejected = self._offer_declined = False
        self._told = trio.Event()
        self._thinking = trio.CancelScope()

    def show(self, event: Event) -> None:
        view = self._view
        view.apply(event)
        match event:
            case ev.Connected() if self._bot is Level.HARD:
                self._stranger = event.fingerprint
            case ev.GameOver(verdict=Verdict.VERIFIED) if event.opponent_fleet:
                rules = view.rules
                self._past.append(PastGame(rules.size, event.opponent_fleet, rules.touching))
            case ev.Declined() | ev.Started():
                self._offer_declined = isinstance(event, ev.Declined) and event.by is Side.OPPONENT
            case ev.Rejected():
                self._rejected = True
        if isinstance(event, ev.Started) and isinstance(self._bot, FileThinker):
            clock = view.standings.clock if view.standings else None
            self._bot.begin(event.rules, self._rng, clock)
        if view.ended or isinstance(event, ev.Fired | ev.Auditing | ev.Connected | ev.Started):
            self._thinking.cancel()  # whatever it was deciding is no longer wanted
        self._told.set()

    async def play(self, do: Do) -> None:
        try:
            await self._play(do)
        finally:
            if isinstance(self._bot, FileThinker):
                self._bot.close()

    async def _play(self, do: Do) -> None:
        while not self._view.ended:
            self._told, self._rejected = trio.Event(), False
            commands = []
            with trio.CancelScope() as self._thinking:
                commands = await self._decide()
                await trio.lowlevel.checkpoint_if_cancelled()
            for command in [] if self._thinking.cancelled_caught else commands:
                do(command)
            if self._rejected:  # by a full disk, say
                with trio.CancelScope() as self._thinking:
                    await trio.sleep(_RETRY_SECONDS)
            else:
                await self._told.wait()

    async def _decide(self) -> list[Command]:
        view = self._view
        if view.phase is Phase.YOUR_TURN:
            # A sinking, and the toss, take longer to watch than any other shot.
            slow = not view.shots or any(isinstance(s.reply, Sunk) for s in _last_call(view))
            await trio.sleep(self._pause * (2 if slow else 1))
            squares = await self._call()
            return [cmd.Fire(tuple(squares))] if squares else [cmd.ResignGame()]
        if view.phase is Phase.PLACING:
            fleet = await self._fleet()
            return [cmd.PlaceFleet(fleet), cmd.FixFleet()] if fleet else [cmd.ResignGame()]
        if view.challenge:
            return [cmd.Answer(accept=True)] * (view.challenge.by is Side.OPPONENT)
        if view.at_party:
            return [cmd.BeReady()] if view.phase is Phase.OVER and not view.ready else []
        if view.phase is Phase.OVER and self._games is not None and not view.friendly:
            played = view.game - view.old_games
            done = view.series is None if self._games == "match" else played >= self._games
            refused = self._offer_declined and not view.offers
            if played and (done or view.match_over or refused):
                return [cmd.Quit()]
            if not (view.offers or refused):
                return [cmd.Propose({})]
        if view.phase.between_games and Side.OPPONENT in view.offers:
            return [cmd.Answer(accept=True)]
        return []

    async def _call(self) -> list[Square] | None:
        view = self._view
        shots = view.grids[Side.YOU].shots
        if isinstance(self._bot, FileThinker):
            return await self._bot.call(shots, view.to_call)
        if self._stranger:
            self._past = await in_a_thread(partial(past_fleets, self._home, self._stranger))
            self._stranger = None
        grid = ShotGrid(view.rules, shots)
        choosing = partial(choose_calls, self._bot, grid, view.to_call, self._own_rng())
        return await self._think(partial(choosing, self._past.copy()))

    async def _fleet(self) -> Fleet | None:
        if isinstance(self._bot, FileThinker):
            return await self._bot.fleet()
        return await self._think(
            partial(choose_fleet, self._bot, self._view.rules, self._own_rng())
        )

    def _own_rng(self) -> Random:
        """For one piece of work, which may be done in another process."""
        return Random(self._rng.getrandbits(256))


class Mirrored:
    """A bot with a front end, which is shown all that the bot is, and can only leave."""

    def __init__(self, player: Player, front_end: Player) -> None:
        self._player, self._front_end = player, front_end

    def show(self, event: Event) -> None:
        self._player.show(event)
        self._front_end.show(event)

    async def play(self, do: Do) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._player.play, do)
            await self._front_end.play(do)


def _last_call(view: View) -> list[ev.Landed]:
    first = max(number for number, shot in enumerate(view.shots) if shot.opens_call)
    return view.shots[first:]
