"""The games of a contest. Each follows from the seed, its round and its two bots alone."""

import random
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations
from time import monotonic
from typing import NamedTuple

from battleship.contest.bot import Bot
from battleship.contest.child import Supervisor
from battleship.contest.entrants import BotFile, Entrant, name_of
from battleship.contest.faults import BotFailed, DebuggerQuit, Fault, Kind, is_from_debugger
from battleship.contest.game import Play
from battleship.rules.fleet import Fleet
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import Rules
from battleship.rules.shots import Shot

BATCH_SECONDS = 0.2


class Fixture(NamedTuple):
    """One game that is to be played."""

    round: int
    """From 1."""
    bots: tuple[int, int]
    """By their places among the entrants. The first calls first."""
    out: tuple[int, ...] = ()
    """The sides, 0 or 1, that lose without being asked."""


class Outcome(NamedTuple):
    """How a fixture went. Each pair has the first caller's part, and then the second's."""

    winner: int | None
    shots_to_sink: tuple[int | None, ...]
    faults: tuple[Fault | None, ...]


class Placed(NamedTuple):
    """News of a game that is followed: both fleets."""

    fleets: tuple[Fleet, ...]
    shared: bool
    """Whether both were given the round's fleet, since neither places its own."""


class Called(NamedTuple):
    """News of a game that is followed: one call, with its replies."""

    side: int
    shots: Sequence[Shot]


class Won(NamedTuple):
    """News of a game that is followed: a fleet is sunk, and the loser is about to play on."""

    side: int


@dataclass(frozen=True, slots=True)
class Terms:
    """All that decides how a contest's games go."""

    entrants: tuple[Entrant, ...]
    rules: Rules
    seed: int


class Schedule:
    """Every pair once in each round, so that a contest that is cut short is still fair."""

    def __init__(self, terms: Terms, rounds: int) -> None:
        pairs = combinations(range(len(terms.entrants)), 2)
        self._pairs = [_in_calling_order(terms, *pair) for pair in pairs]
        self.total = rounds * len(self._pairs)

    def __getitem__(self, number: int) -> Fixture:
        earlier, place = divmod(number, len(self._pairs))
        one, other = self._pairs[place]
        return Fixture(earlier + 1, (other, one) if earlier % 2 else (one, other))


def play_some(
    terms: Terms, fixtures: Sequence[Fixture], reported: Container[int], supervisor: Supervisor
) -> list[Outcome]:
    """As many as there is time for, from the first. A move's mark is 2 * its game + its side.

    A bot that has been `reported` has its fault already, so the line of another is not looked for.
    """
    outcomes: list[Outcome] = []
    # Under tight rules these take a while, which must not be on any bot's clock.
    fleets = [_common_fleet(terms.rules, terms.seed, fixture.round) for fixture in fixtures]
    until = monotonic() + BATCH_SECONDS
    with lending_random():
        for index, (fixture, common) in enumerate(zip(fixtures, fleets, strict=True)):
            outcome = _play(terms, fixture, common, supervisor, 2 * index)
            if any(
                fault and fault.kind is Kind.ILLEGAL and bot not in reported
                for bot, fault in zip(fixture.bots, outcome.faults, strict=True)
            ):
                again = _play(terms, fixture, common, supervisor, 2 * index, traced=True)
                outcome = again if any(again.faults) else outcome
            outcomes.append(outcome)
            if monotonic() > until:
                break
    return outcomes


def follow(terms: Terms, fixture: Fixture, supervisor: Supervisor) -> Outcome:
    """Play one game, telling its news and whatever the bots print. Raises `DebuggerQuit`."""
    supervisor.use_terminal()
    common = _common_fleet(terms.rules, terms.seed, fixture.round)
    with lending_random():
        return _play(terms, fixture, common, supervisor, 0, traced=True, followed=True)


def _play(
    terms: Terms,
    fixture: Fixture,
    common: Fleet,
    supervisor: Supervisor,
    mark: int,
    *,
    traced: bool = False,
    followed: bool = False,
) -> Outcome:
    """A bot that fails loses. If both fail before the first call, both do."""
    entrants = [terms.entrants[bot] for bot in fixture.bots]
    seed = " ".join([f"{terms.seed} {fixture.round}", *map(name_of, entrants)])
    random.seed(seed)  # for any library that a bot uses
    bots, fleets = {}, []
    faults: list[Fault | None] = [None, None]

    def blame(side: int, failed: BotFailed) -> None:
        if followed and failed.__cause__ and is_from_debugger(failed.__cause__):
            raise DebuggerQuit
        faults[side] = failed.fault

    for side in (side for side in (0, 1) if side not in fixture.out):
        supervisor.start_move(mark + side)
        try:
            bot = Bot(entrants[side], terms.rules, f"{seed} {side}", traced=traced)
            fleets.append(bot.fleet() or common)
            bots[side] = bot
        except BotFailed as failed:
            blame(side, failed)
    if len(bots) < 2:
        return Outcome(next(iter(bots), None), (None, None), tuple(faults))

    def tell(news: Placed | Called | Won) -> None:
        if followed:
            supervisor.stop_clock()  # whoever is listening may be slow
            supervisor.tell(news)

    tell(Placed(tuple(fleets), all(fleet is common for fleet in fleets)))
    game = Play(
        terms.rules,
        list(bots.values()),
        fleets,
        [partial(supervisor.start_move, mark + side) for side in bots],
        (lambda side, shots: tell(Called(side, shots))) if followed else None,
    )
    try:
        tell(Won(game.to_the_end()))
        game.play_on()
    except BotFailed as failed:
        blame(game.side, failed)
    return Outcome(1 - game.side, game.shots_to_sink(), tuple(faults))


@contextmanager
def lending_random() -> Iterator[None]:
    """Each game seeds the `random` module. Afterwards it is as its owner left it."""
    state = random.getstate()
    try:
        yield
    finally:
        random.setstate(state)


@lru_cache(maxsize=2)
def _common_fleet(rules: Rules, seed: int, round: int) -> Fleet:
    """The fleet of every bot in this round that places none."""
    return random_fleet(rules, random.Random(f"{seed} {round} fleet"))


def _in_calling_order(terms: Terms, one: int, other: int) -> tuple[int, int]:
    """For the odd rounds. It is a toss, which the order of the arguments does not sway."""

    def draw(number: int, against: int) -> tuple[float, str]:
        entrant, opponent = terms.entrants[number], terms.entrants[against]
        toss = random.Random(f"{terms.seed} {name_of(entrant)} {name_of(opponent)}").random()
        return toss, str(entrant.path) if isinstance(entrant, BotFile) else ""

    return (one, other) if draw(one, other) <= draw(other, one) else (other, one)
