"""The strongest level: likely squares, leaning toward those that shorten the whole search.

The likeliest square is not always the best. A game lasts until the last ship is found, and long
ships turn up anyway during the search for short ones. The constants were tuned by simulation.
"""

from random import Random

from battleship.bots.easy_and_normal import draw
from battleship.inference.clues import Clues
from battleship.inference.density import OpenPlaces, Weights
from battleship.inference.geometry import Geometry, indices
from battleship.inference.leads import follow_leads
from battleship.inference.patterns import search_pattern

_STEPS = 20_000
_CUTOFF = 0.02

_FOR_SHORTNESS, _FOR_ROOM = 2.1, 0.3
"""Exponents in how hard a ship is to find: the shorter it is, and the more room it has."""
_ON_THE_PATTERN = 1.2
_SEARCH_VALUE = 1.7
"""Following a lead is also searching. This is how much that counts beside the chance of a hit."""
_NEAR_THE_BEST = 0.8
_FOR_POOR_NEIGHBOURS = 0.3


def hard_calls(
    clues: Clues, weights: Weights, count: int, rng: Random, earlier: int = 0
) -> list[int]:
    """`count` untried squares, by number. `earlier` is those already picked for the same salvo.

    A salvo spreads out, because each call searches as though the earlier ones had missed.
    """
    board, water, untried = clues.geometry, clues.open_water, clues.untried & ~earlier
    room = OpenPlaces(board, water, clues.afloat, weights)
    leads = follow_leads(clues, room, weights, _STEPS, _CUTOFF)
    wanted = _wanted(leads.unhit, room)
    for index in indices(earlier):
        leads.chances.pop(index, None)
    calls: list[int] = []
    while len(calls) < count:
        if calls or earlier:
            room = OpenPlaces(board, water & untried, clues.afloat, weights)
        pattern = search_pattern(board, water & untried, min(clues.afloat, default=1))
        density = room.density(wanted)
        scores = _scores(density, pattern, leads.chances)
        if not leads.chances:
            scores = _prefer_poor_neighbours(board, scores, density)
        # A miss changes the scores only in line with it, so they serve until the best lies there.
        batch: list[int] = []
        while len(calls) + len(batch) < count and (best := _best(scores)):
            call = rng.choice(best)
            if any(_one_ship_could_cover(clues, call, other) for other in batch):
                break
            batch.append(call)
            untried &= ~(1 << call)
            scores[call] = 0.0
            leads.chances.pop(call, None)
        if not batch:
            # Either the replies are false, or the calls so far cannot all miss.
            return calls + draw([untried & clues.possible(), untried], count - len(calls), rng)
        calls += batch
    return calls


def hard_rating(clues: Clues, weights: Weights, call: int, earlier: int) -> float:
    """The score that `hard` gives a square, as a share of the highest that it gives any.

    `earlier` is the squares already picked for the same salvo.
    """
    board, water = clues.geometry, clues.open_water & ~earlier
    room = OpenPlaces(board, clues.open_water, clues.afloat, weights)
    leads = follow_leads(clues, room, weights, _STEPS, _CUTOFF)
    density = OpenPlaces(board, water, clues.afloat, weights).density(_wanted(leads.unhit, room))
    chances = {index: chance for index, chance in leads.chances.items() if not earlier >> index & 1}
    scores = _scores(density, search_pattern(board, water, min(clues.afloat, default=1)), chances)
    return scores[call] / max(scores) if any(scores) else 1.0


def _one_ship_could_cover(clues: Clues, one: int, other: int) -> bool:
    (column, row), (other_column, other_row) = (clues.geometry.squares[n] for n in (one, other))
    sideways, lengthways = sorted((abs(column - other_column), abs(row - other_row)))
    return not sideways and lengthways < max(clues.afloat, default=0)


def _wanted(unhit: dict[int, float], room: OpenPlaces) -> dict[int, float]:
    """The numbers of unhit ships, shifted toward those hardest to find, with as many squares."""
    wanted = {
        length: ships * room.totals[length] ** _FOR_ROOM / length**_FOR_SHORTNESS
        for length, ships in unhit.items()
    }
    before = sum(length * ships for length, ships in unhit.items())
    after = sum(length * ships for length, ships in wanted.items())
    return {length: ships * before / after for length, ships in wanted.items() if ships}


def _scores(density: list[float], pattern: int, chances: dict[int, float]) -> list[float]:
    scores = density.copy()
    for index in indices(pattern):
        scores[index] *= _ON_THE_PATTERN
    for index, chance in chances.items():
        scores[index] += chance / _SEARCH_VALUE
    return scores


def _prefer_poor_neighbours(
    board: Geometry, scores: list[float], density: list[float]
) -> list[float]:
    """Among the best squares, prefer one whose neighbours are poor.

    A ship across a good neighbour is likely to be found by a later call there in any case.
    """
    bar, densest = _NEAR_THE_BEST * max(scores), max(density)
    adjusted = [0.0] * len(scores)
    for index in [index for index, score in enumerate(scores) if score > bar]:
        total = squares = 0.0
        for neighbour in board.adjacent[index]:
            total += density[neighbour]
            squares += density[neighbour] ** 2
        nearby = squares / total if total else 0.0
        adjusted[index] = scores[index] * (1 - _FOR_POOR_NEIGHBOURS * nearby / densest)
    return adjusted


def _best(scores: list[float]) -> list[int]:
    """The squares that tie for the top score. There are none if nothing scores."""
    bar = max(scores) * (1 - 1e-6)
    return [index for index, score in enumerate(scores) if score > bar]
