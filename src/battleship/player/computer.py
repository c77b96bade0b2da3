"""The computer as a player. It is told what any player is told, and so cannot see a fleet."""

from random import Random

import trio

from battleship.bots.habits import PastGame
from battleship.bots.level import Level
from battleship.bots.placing import choose_fleet
from battleship.bots.shooting import choose_calls
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command
from battleship.player.events import Event, Side
from battleship.player.interface import Do, Player
from battleship.player.view import Phase, View
from battleship.protocol.outcome import Verdict
from battleship.rules.fleet import as_fleet
from battleship.rules.notation import parse_ship
from battleship.store.history import read_history
from battleship.store.home import Home

_RETRY_SECONDS = 2
_MOST_REMEMBERED = 200


class Computer:
    def __init__(
        self, level: Level, rng: Random, home: Home, games: int | None, pause: float = 0
    ) -> None:
        """Plays up to `games` games. With None it offers no rematch, and accepts every one."""
        self._level, self._rng, self._home = level, rng, home
        self._games, self._pause = games, pause
        self._view = View()
        self._past: list[PastGame] = []
        self._rejected = self._spurned = False
        self._stirred = trio.Event()

    def show(self, event: Event) -> None:
        view = self._view
        view.apply(event)
        match event:
            case ev.Connected() if self._level is Level.HARD:
                self._past = _past_fleets(self._home, event.fingerprint)
            case ev.GameOver(verdict=Verdict.VERIFIED) if event.opponent_fleet:
                rules = view.rules
                self._past.append(PastGame(rules.size, event.opponent_fleet, rules.touching))
            case ev.Declined() | ev.Started():
                self._spurned = isinstance(event, ev.Declined) and event.by is Side.OPPONENT
            case ev.Rejected():
                self._rejected = True
        self._stirred.set()

    async def play(self, do: Do) -> None:
        while not self._view.ended:
            if self._pause and self._view.phase is Phase.YOUR_TURN:
                await trio.sleep(self._pause)
            self._stirred, self._rejected = trio.Event(), False
            for command in self._decide():
                do(command)
            if self._rejected:  # by a full disk, say
                await trio.sleep(_RETRY_SECONDS)
            elif not self._view.ended:
                await self._stirred.wait()

    def _decide(self) -> list[Command]:
        view = self._view
        if view.phase is Phase.YOUR_TURN:
            grid = view.grids[Side.YOU]
            calls = choose_calls(self._level, grid, view.to_call, self._rng, self._past)
            return [cmd.Fire(tuple(calls))]
        if view.phase is Phase.PLACING:
            return [
                cmd.PlaceFleet(choose_fleet(self._level, view.rules, self._rng)),
                cmd.FixFleet(),
            ]
        if view.phase is Phase.OVER and self._games is not None:
            if view.game >= self._games or (self._spurned and not view.offers):
                return [cmd.Quit()]
            if not view.offers:
                return [cmd.Propose({})]
        if view.phase.between_games and Side.OPPONENT in view.offers:
            return [cmd.Answer(accept=True)]
        return []


class Watched:
    """A player with someone looking on, who sees all that it sees and can only leave."""

    def __init__(self, player: Player, watcher: Player) -> None:
        self._player, self._watcher = player, watcher

    def show(self, event: Event) -> None:
        self._player.show(event)
        self._watcher.show(event)

    async def play(self, do: Do) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._player.play, do)
            await self._watcher.play(do)


def _past_fleets(home: Home, fingerprint: str) -> list[PastGame]:
    matches = [match for match in read_history(home).matches if match.opponent_key == fingerprint]
    games = [(g.size, g.opponent_fleet) for m in matches for g in m.games if g.opponent_fleet]
    return [
        PastGame(size, as_fleet(map(parse_ship, ships)))
        for size, ships in games[-_MOST_REMEMBERED:]
    ]
