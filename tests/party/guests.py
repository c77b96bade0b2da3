"""The people at a simulated party: what they do, and a note of all that they were shown."""

from random import Random

import trio

from battleship.notation.squares import parse_ship
from battleship.player import commands as cmd
from battleship.player.events import ExitStatus, Side
from battleship.player.view import Phase
from battleship.protocol.outcome import Presence
from battleship.rules.ruleset import Rules
from battleship.store.history import read_history
from tests.party.hall import Keen, Reader, kill
from tests.party.machines import suspended
from tests.peers import Peer

CLOCK = 15
RULES = Rules(5, (2,))
_PLACES = [parse_ship(ship) for ship in ("A1-B1", "B1-C1", "C1-D1")]


class Noting:
    """Keeps each event, with its time, for the guest whose program this is."""

    guest = None

    def show(self, event):
        self.guest.shown.append((trio.current_time(), event))
        super().show(event)


class Watching(Noting, Peer):
    """A watcher."""


class Playing(Noting, Keen):
    """Plays short games: every ship is in the first row, and that is where it calls."""

    def place(self, do):
        do(cmd.PlaceFleet((self.guest.rng.choice(_PLACES),)))

    def aim(self, untried):
        self.thinks = self.guest.rng.uniform(0.1, 2)
        return untried[:1]

    async def between_games(self, do):
        view, rng = self.view, self.guest.rng
        if view.challenge:
            do(cmd.Answer(accept=rng.random() < 0.7))
        elif not view.friendly:
            with trio.move_on_after(self.guest.lingers):  # or until `again` gives them a game
                await self.until(lambda: view.phase.in_game)
            if view.at_party and view.needs_you and not view.phase.in_game:
                do(cmd.BeReady())
        elif rng.random() < 0.6:
            do(cmd.ToLobby())
        else:
            do(cmd.Answer(accept=True) if Side.OPPONENT in view.offers else cmd.Propose({}))


class Guest:
    """A person, who may run one program after another. A habit is one of the methods below."""

    kind = Playing

    def __init__(self, hall, name, habit, stays, rng):
        self.hall, self.name, self.habit, self.stays = hall, name, habit, stays
        self.rng, self.reader = Random(rng.random()), Reader()
        self.shown, self.program, self.lingers = [], None, 0
        self.gone = False
        self.steady_from = 0
        """The time from which they have been in touch, as far as that is up to them."""

    @property
    def innocent(self):
        """Whether they never keep anyone waiting for a clock."""
        return self.habit not in ("leaves", "wanders", "stalls", "dawdles")

    @property
    def standings(self):
        return self.program.view.standings

    @property
    def has_ended(self):
        return self.program.view.ended is not None

    @property
    def is_at_rest(self):
        view = self.program.view
        return bool(self.standings) and not (view.friendly or view.challenge or view.asked)

    def history(self):
        """Its folder, and the result, reason and verdict of each of its games at a party."""
        home = self.program.home
        games = (game for match, game in read_history(home).games if match.party_game)
        return home.folder, [(game.result, game.reason, game.verdict) for game in games]

    def all(self, kind):
        return [event for _, event in self.shown if isinstance(event, kind)]

    def is_told_the_standings(self, room_stays):
        """Until its game is ruled on, only a program that has the feature `room` is."""
        view = self.program.view
        unruled = any(
            row.name == self.name and row.presence is Presence.PLAYING
            for row in self.hall.view.standings.players
        )
        in_game = view.phase not in (Phase.WAITING, Phase.OVER) or bool(view.result and unruled)
        return (room_stays and self.stays) or not in_game

    def start(self):
        options = {"stays": self.stays, "can_ask": self.stays, "wait_for_room": self.reader}
        watch = self.kind is Watching
        self.program = self.hall.join(self.name, self.kind, watch=watch, **options)
        self.program.guest, self.program.cheats = self, self.habit == "cheats"
        self.steady_from = trio.current_time() + 5

    def come_back_if_told_to(self):
        """A program that has given up on an absent organiser says to join again."""
        ended = self.program.view.ended
        gave_up = ended and ended.status in (ExitStatus.COULD_NOT, ExitStatus.UNFINISHED)
        if gave_up and not self.gone:
            self.start()

    def challenge_someone(self):
        standings = self.standings
        if standings and standings.you and standings.you.free and self.program.view.in_lobby:
            series = self.rng.choice(["", "--best-of 3"])
            self.program.type(f"challenge {self.rng.choice(self._opponents())} {series}")

    def leave_if_deserted(self):
        view = self.program.view
        if view.friendly and view.forfeit_clock.away and not view.asked:
            self.program.type("lobby")

    def _opponents(self):
        standings = self.standings
        return [p.name for p in standings.players if p.free and p != standings.you] * 2 + ["easy"]

    async def _away(self, longest):
        seconds = self.rng.uniform(0, longest)
        self.steady_from = trio.current_time() + seconds + 8
        await trio.sleep(seconds)

    async def steady(self):
        pass

    twin = cheats = steady

    async def restarts(self):
        kill(self.program, fin=self.rng.random() < 0.5)
        await self._away(3)
        self.start()

    async def blips(self):
        with self.program.network.outage():
            await self._away(8)

    async def suspends(self):
        """Ctrl-Z, `join` again, and then close the first, as the second advises."""
        first = self.program
        with suspended(first):
            self.start()
            await self._away(6)
        kill(first)

    async def lingers_a_while(self):
        self.lingers = self.rng.uniform(0, 3 * CLOCK if self.hall.attended else CLOCK - 3)

    async def dawdles(self):
        self.lingers = self.rng.uniform(CLOCK, 3 * CLOCK)

    async def stalls(self):
        self.program.thinks = self.rng.uniform(CLOCK / 2, 2 * CLOCK)

    async def leaves(self):
        self.gone = True
        self.program.type("quit")

    async def wanders(self):
        self.gone = True
        kill(self.program, fin=False)

    async def reads_slowly(self):
        with self.reader.stopped():
            await self._away(4 * CLOCK)


class Spectator(Guest):
    """Someone who only watches."""

    kind = Watching


PLAYERS_HABITS = [
    *("steady", "cheats", "restarts", "blips", "suspends", "lingers_a_while"),
    *("dawdles", "stalls", "leaves", "wanders"),
]
WATCHERS_HABITS = ["steady", "blips", "reads_slowly", "reads_slowly"]
