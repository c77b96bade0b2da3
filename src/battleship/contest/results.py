"""A contest's games, added up. They take no more room as they grow in number."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from battleship.contest.entrants import names_of
from battleship.contest.faults import STOPS_ALLOWED, Fault
from battleship.contest.fixtures import Fixture, Outcome, Terms
from battleship.contest.standings import Tally, ranked
from battleship.protocol.outcome import Reason


class Meeting(NamedTuple):
    """One game of a bot's, which is enough to play it again."""

    bot: int
    opponent: int
    """Both are places among the entrants."""
    round: int


class Score(NamedTuple):
    """One bot's line in the table of a contest."""

    number: int
    """Its place among the entrants, from 0."""
    name: str
    place: int
    won: int
    lost: int
    shots_to_win: float | None
    """The mean, over the games that it won by sinking the fleet."""
    shots_to_sink: float | None
    """The mean over its losses too, in which it played on alone."""
    wins_over: Mapping[str, int]
    """By each opponent's name."""
    faults: int
    fault: Fault | None
    """Its first."""
    retired: bool
    first_fault: Meeting | None
    first_loss: Meeting | None
    won_by_forfeit: int
    """The wins in which its opponent failed, or had been retired."""


class Results(NamedTuple):
    """How a contest went, or has gone so far."""

    seed: int
    played: int
    table: tuple[Score, ...]
    """The best first."""


class Scorer:
    """It is given the games in their order, which makes the results the same on every run."""

    def __init__(self, terms: Terms) -> None:
        self.names = names_of(terms.entrants)
        self.first_faults: dict[int, tuple[Fault, Meeting]] = {}
        self.retired: list[int] = []
        self._seed, self._tally = terms.seed, Tally()
        self._sinkings, self._shots = Counter[int](), Counter[int]()
        self._faults, self._stops = Counter[int](), Counter[int]()
        self.first_losses: dict[int, Meeting] = {}

    @property
    def played(self) -> int:
        return self._tally.games

    def add(self, fixture: Fixture, outcome: Outcome, stops: Mapping[int, Fault]) -> None:
        """`stops` has the fault of each side that hung, or ended its process."""
        for side, bot in enumerate(fixture.bots):
            meeting = Meeting(bot, fixture.bots[1 - side], fixture.round)
            if side != outcome.winner:
                self.first_losses.setdefault(bot, meeting)
            if shots := outcome.shots_to_sink[side]:
                self._sinkings[bot] += 1
                self._shots[bot] += shots
            if fault := stops.get(side) or outcome.faults[side]:
                self._faults[bot] += 1
                self.first_faults.setdefault(bot, (fault, meeting))
            if side in stops:
                self._stops[bot] += 1
                self.retired += [bot] * (self._stops[bot] == STOPS_ALLOWED)
        won = outcome.winner
        winner, shots = (
            (None, 0) if won is None else (fixture.bots[won], outcome.shots_to_sink[won])
        )
        self._tally.add(fixture.bots, winner, Reason.SUNK if shots else Reason.FORFEIT, shots or 0)

    def results(self) -> Results:
        order = ranked(range(len(self.names)), self._tally)
        best_first = [bot for bot, _ in order]
        table = tuple(self._score(bot, place, best_first) for bot, place in order)
        return Results(self._seed, self.played, table)

    def _score(self, bot: int, place: int, everyone: list[int]) -> Score:
        tally, wins = self._tally, self._tally.wins[bot]
        fault, first_fault = self.first_faults.get(bot, (None, None))
        return Score(
            bot,
            self.names[bot],
            place,
            wins.games,
            tally.lost[bot],
            wins.shots / wins.sinkings if wins.sinkings else None,
            self._shots[bot] / self._sinkings[bot] if self._sinkings[bot] else None,
            {self.names[n]: tally.wins_over(bot, [n]).games for n in everyone if n != bot},
            self._faults[bot],
            fault,
            bot in self.retired,
            first_fault,
            self.first_losses.get(bot),
            wins.games - wins.sinkings,
        )
