"""What an opponent's earlier fleets say about their next one.

Several theories compete: that they place at random, that they place as most people do, or that
they care about one thing, such as which half of the grid. Each is believed as far as it accounts
for the fleets seen (Bayes' rule), so a few ships that happen to lie alike change little.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from battleship.bots.place_kinds import PlaceKind, axis_positions, kind_of, kind_shares, people_like
from battleship.inference.density import USUAL, Weights
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import Rules
from battleship.rules.square import Ship


class PastGame(NamedTuple):
    """One earlier verified fleet of this opponent."""

    size: int
    fleet: Fleet
    touching: bool = True
    """Whether the rules let ships touch. If not, the fleet shows no habit of spacing."""


_FEATURES: tuple[Callable[[PlaceKind], Hashable], ...] = (
    lambda kind: (kind.sideways.gap, kind.along.gap == 0),
    lambda kind: min(kind.sideways.gap, kind.along.gap),
    lambda kind: kind.sides[0],
    lambda kind: kind.sides[1],
    lambda kind: kind.sides,
    lambda kind: kind.vertical,
    lambda kind: (kind.sides, kind.vertical),
)
"""What a player might care about. Each sorts the kinds of place into groups."""

_MILDNESS = (0.3, 3.0)
"""Shapes of the gamma prior on a group's popularity: a strict habit, and a leaning."""

_BELIEF_IN_RANDOM, _BELIEF_IN_PEOPLE, _BELIEF_IN_A_FEATURE = 0.45, 0.45, 0.1
_BELIEF_IN_REUSE = {0.0: 0.96, 0.3: 0.02, 0.9: 0.02}
"""By the share of ships that go exactly where one has been before."""

_DOUBT = 0.02
"""The share of ships expected to break any habit. It keeps every place worth something."""

_SHIPS_REMEMBERED = 150
"""Habits change, and a move must be quick however long the history."""

_Liking = Callable[[PlaceKind, int], float]
"""From a kind of place and a length to a weight, on any scale."""


def learn(rules: Rules, past: Sequence[PastGame]) -> Weights:
    """The weights to expect of the next fleet, given the earlier ones, oldest first."""
    return _learn(rules.size, rules.ships, remembered(past))[0]


def belief_in_reuse(rules: Rules, past: Sequence[PastGame]) -> float:
    """The chance that this opponent puts ships back in the very same places on purpose."""
    return _learn(rules.size, rules.ships, remembered(past))[1]


def remembered(past: Sequence[PastGame]) -> tuple[PastGame, ...]:
    """The latest games, as many as it takes to hold `_SHIPS_REMEMBERED` ships."""
    ships = games = 0
    while games < len(past) and ships < _SHIPS_REMEMBERED:
        games += 1
        ships += len(past[-games].fleet)
    return tuple(past[len(past) - games :])


@lru_cache(maxsize=4)
def _learn(
    size: int, lengths: tuple[int, ...], past: tuple[PastGame, ...]
) -> tuple[Weights, float]:
    ships = [(game.size, ship) for game in past for ship in game.fleet]
    theories = _theories(ships)
    tables = {}
    for length in set(lengths):
        liking = _blend(theories, size, length)
        for vertical in (False, True) if length > 1 else (False,):
            tables[length, size if vertical else 1] = _table(liking, size, length, vertical)
    reuse = _add_favourites(tables, size, [ship for grid, ship in ships if grid == size])
    return Weights(tables), reuse


def _theories(ships: list[tuple[int, Ship]]) -> list[tuple[float, _Liking]]:
    """Each theory worth keeping, with the belief in it after seeing these ships."""
    seen = Counter(kind_of(size, ship) for size, ship in ships)
    by_chance: dict[PlaceKind, float] = {}
    for_people = sum(math.log(people_like(kind_of(*item), item[1].length)) for item in ships)
    for (size, length), count in Counter((size, ship.length) for size, ship in ships).items():
        shares = kind_shares(size, length)
        for_people -= count * math.log(_mean(people_like, size, length))
        for kind, share in shares.items():
            by_chance[kind] = by_chance.get(kind, 0.0) + count * share

    scored: list[tuple[float, _Liking]] = [
        (math.log(_BELIEF_IN_RANDOM), lambda kind, length: 1.0),
        (math.log(_BELIEF_IN_PEOPLE) + for_people, people_like),
    ]
    prior = math.log(_BELIEF_IN_A_FEATURE / len(_FEATURES) / len(_MILDNESS))
    for feature in _FEATURES:
        for mildness in _MILDNESS:
            evidence, liking = _fit(feature, mildness, seen, by_chance)
            scored.append((prior + evidence, liking))
    top = max(score for score, _ in scored)
    return [(math.exp(score - top), liking) for score, liking in scored if score > top - 3]


def _fit(
    feature: Callable[[PlaceKind], Hashable],
    mildness: float,
    seen: Mapping[PlaceKind, int],
    by_chance: Mapping[PlaceKind, float],
) -> tuple[float, _Liking]:
    """The log of the evidence for a feature over pure chance, and the liking that it implies.

    This is the gamma-Poisson model. It compares counts with what chance would give, so ships of
    any length on grids of any size can be added together.
    """
    groups: dict[Hashable, list[float]] = {}
    for kind, expected in by_chance.items():
        group = groups.setdefault(feature(kind), [mildness, mildness])
        group[0] += seen.get(kind, 0)
        group[1] += expected
    evidence = sum(
        (math.lgamma(shape) - shape * math.log(rate) + rate)
        - (math.lgamma(mildness) - mildness * math.log(mildness) + mildness)
        for shape, rate in groups.values()
    )
    popularity = {group: shape / rate for group, (shape, rate) in groups.items()}
    return evidence, lambda kind, length: popularity.get(feature(kind), 1.0)


def _mean(liking: _Liking, size: int, length: int) -> float:
    return sum(share * liking(kind, length) for kind, share in kind_shares(size, length).items())


def _blend(theories: list[tuple[float, _Liking]], size: int, length: int) -> dict[PlaceKind, int]:
    shares = kind_shares(size, length)
    blend = dict.fromkeys(shares, _DOUBT)
    beliefs = sum(belief for belief, _ in theories)
    for belief, liking in theories:
        likings = {kind: liking(kind, length) for kind in shares}
        mean = sum(share * likings[kind] for kind, share in shares.items())
        for kind, value in likings.items():
            blend[kind] += (1 - _DOUBT) * belief / beliefs * value / mean
    return {kind: round(USUAL * value) for kind, value in blend.items()}


def _table(liking: Mapping[PlaceKind, int], size: int, length: int, vertical: bool) -> list[int]:
    """The weight of each first square, in reading order."""
    off_grid = [0] * (length - 1)
    by_position = {
        sideways: [
            liking[PlaceKind(vertical, along, sideways)] for along in axis_positions(size, length)
        ]
        + off_grid
        for sideways in set(axis_positions(size, 1))
    }
    lines = [by_position[sideways] for sideways in axis_positions(size, 1)]
    rows = zip(*lines, strict=True) if vertical else lines
    return [weight for row in rows for weight in row]


def _add_favourites(
    tables: dict[tuple[int, int], list[int]], size: int, ships: list[Ship]
) -> float:
    """Favour the very places used before, if they recur more than the tables can account for.

    Returns the belief that they do.
    """

    def entry(ship: Ship) -> tuple[list[int], int]:
        table = tables[ship.length, size if ship.vertical else 1]
        return table, ship.first.row * size + ship.first.column

    totals: Counter[int] = Counter()
    for (length, _), table in tables.items():
        totals[length] += sum(table)
    earlier: dict[int, list[Ship]] = {length: [] for length in totals}
    evidence = {reuse: math.log(belief) for reuse, belief in _BELIEF_IN_REUSE.items()}
    for ship in ships:
        if (others := earlier.get(ship.length)) is None:
            continue
        if others:
            table, start = entry(ship)
            surprise = others.count(ship) / len(others) * totals[ship.length] / table[start]
            for reuse in evidence:
                evidence[reuse] += math.log(1 - reuse + reuse * surprise)
        others.append(ship)

    reuse = max(evidence, key=evidence.__getitem__)
    for length, others in earlier.items():
        for ship in others:
            table, start = entry(ship)
            table[start] += round(totals[length] * reuse / (1 - reuse) / len(others))
    beliefs = {share: math.exp(score - evidence[reuse]) for share, score in evidence.items()}
    return 1 - beliefs[0.0] / sum(beliefs.values())
