"""What `hard` has learnt of an opponent, in sentences addressed to them.

A habit is named only if the fleets show it beyond chance, and `hard` does expect it next time.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from battleship.bots.habits import PastGame, belief_in_reuse, learn, remembered
from battleship.bots.place_kinds import PlaceKind, kind_of, kind_shares
from battleship.bots.spacing import belief_in_spacing
from battleship.inference.density import Weights
from battleship.rules.bitboard import all_places
from battleship.rules.fleet import touching_pairs
from battleship.rules.ruleset import Rules

_SURE = 0.95
_BEYOND_CHANCE = 7.0
"""A log likelihood ratio. Random ships reach it, for a given trait, about once in 10,000."""
_MOST_HABITS = 3


class _Trait(NamedTuple):
    words: str
    holds: Callable[[PlaceKind], bool]


_TRAITS = (
    (
        _Trait("lie along the edge", lambda kind: kind.sideways.gap == 0),
        _Trait("touch the edge", lambda kind: min(kind.sideways.gap, kind.along.gap) == 0),
        _Trait("keep off the edge", lambda kind: min(kind.sideways.gap, kind.along.gap) > 0),
        _Trait("keep to the middle", lambda kind: min(kind.sideways.gap, kind.along.gap) > 1),
    ),
    (
        _Trait("lie in the left half", lambda kind: kind.sides[0] < 0),
        _Trait("lie in the right half", lambda kind: kind.sides[0] > 0),
    ),
    (
        _Trait("lie in the top half", lambda kind: kind.sides[1] < 0),
        _Trait("lie in the bottom half", lambda kind: kind.sides[1] > 0),
    ),
    (
        _Trait("point across", lambda kind: not kind.vertical),
        _Trait("point down", lambda kind: kind.vertical),
    ),
)
"""In groups that say much the same, or the opposite. Only the clearest of each is named."""


def learnt_habits(rules: Rules, past: Sequence[PastGame]) -> list[str]:
    """At most three habits that `hard` will play on in a game under these rules. Often none."""
    games, weights = remembered(past), learn(rules, past)
    if belief_in_reuse(rules, past) > _SURE:
        # The same few places would also pass for every other habit.
        return ["Your ships go back to the same places."]
    habits = []
    if rules.touching and belief_in_spacing(games) > _SURE:
        lapsed = any(touching_pairs(game.fleet) for game in games)
        habits.append(f"Your ships {'seldom' if lapsed else 'never'} touch.")
    clearest = [max(_shown(group, rules, games, weights), default=None) for group in _TRAITS]
    habits += [sentence for _, sentence in sorted(filter(None, clearest), reverse=True)]
    return habits[:_MOST_HABITS]


def _shown(
    traits: Sequence[_Trait], rules: Rules, games: Sequence[PastGame], weights: Weights
) -> Iterator[tuple[float, str]]:
    """Those of these traits that are habits, each with the evidence for it."""
    ships = [(game.size, ship) for game in games for ship in game.fleet]
    if not ships:
        return
    for words, holds in traits:
        count = sum(holds(kind_of(*item)) for item in ships)
        seen = count / len(ships)
        usual = sum(_by_chance(holds, size, ship.length) for size, ship in ships) / len(ships)
        if seen <= usual:
            continue
        evidence = count * math.log(seen / usual)
        if seen < 1:
            evidence += (len(ships) - count) * math.log((1 - seen) / (1 - usual))
        if evidence > _BEYOND_CHANCE and _lean(holds, rules, weights) > (seen - usual) / 3:
            often = "always" if seen == 1 else "usually" if seen > 0.6 else "often"
            yield evidence, f"Your ships {often} {words} ({count} of the last {len(ships)})."


def _by_chance(holds: Callable[[PlaceKind], bool], size: int, length: int) -> float:
    return sum(share for kind, share in kind_shares(size, length).items() if holds(kind))


def _lean(holds: Callable[[PlaceKind], bool], rules: Rules, weights: Weights) -> float:
    """By how much `hard` expects a greater share of such ships than chance would give."""
    lean = 0.0
    for length in set(rules.ships):
        passing = every = 0
        for ship, _, _ in all_places(rules.size, length):
            table = weights.tables[length, rules.size if ship.vertical else 1]
            weight = table[ship.first.row * rules.size + ship.first.column]
            passing += weight * holds(kind_of(rules.size, ship))
            every += weight
        more = passing / every - _by_chance(holds, rules.size, length)
        lean += more * rules.ships.count(length) / len(rules.ships)
    return lean
