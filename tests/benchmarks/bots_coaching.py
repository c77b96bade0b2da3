"""Scripted players with one bad habit each, and how often the review names it first.

A habit sees the shot grid and gives the squares that tempt it. When none does, the player calls
as `hard` would. The habits share no code with the review.
"""

from functools import cache, partial
from typing import NamedTuple

from battleship.bots.level import Level
from battleship.bots.shooting import choose_calls
from battleship.coach.faults import Fault
from battleship.coach.hints import hint
from battleship.coach.lessons import lessons
from battleship.inference.sunk import sunk_squares
from battleship.rules.bitboard import all_places
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules, Turns
from battleship.rules.shots import MISS, ShotGrid, Sunk
from battleship.rules.turns import Target, call_size
from tests.positions import review

RULES = {
    "classic": CLASSIC,
    "salvo": Rules(turns=Turns.SALVO),
    "no touching": Rules(touching=False),
    "russian": PRESETS["russian"],
    "hasbro": PRESETS["hasbro"],
}
SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))


def around(squares, steps=SIDES):
    return {square.moved(*step) for square in squares for step in steps}


def open_hits(grid):
    return grid.hits - sunk_squares(grid) if len(grid.hits) > sum(grid.sunk) else set()


@cache
def _hulls(size, length):
    return [frozenset(place.ship.squares) for place in all_places(size, length)]


def room(grid):
    """For each untried square, how many places for the ships afloat cover it."""
    counts = dict.fromkeys(grid.untried(), 0)
    for length in grid.afloat:
        for hull in _hulls(grid.rules.size, length):
            if hull.isdisjoint(grid.replies):
                for square in hull:
                    counts[square] += 1
    return counts


def roomiest_away_from_the_hits(grid):
    near = around(grid.hits, SIDES + CORNERS)
    counts = {square: count for square, count in room(grid).items() if square not in near}
    most = max(counts.values(), default=0)
    return {square for square, count in counts.items() if count > 0.8 * most}


def wanders_off(grid, rng):
    return roomiest_away_from_the_hits(grid) if open_hits(grid) and rng.random() < 0.4 else set()


def tries_diagonals(grid, rng):
    hits = open_hits(grid)
    return around(hits, CORNERS) - around(hits) if rng.random() < 0.5 else set()


def turns_off_a_line(grid, rng):
    hits = open_hits(grid)
    across = {hit for hit in hits if hits & around([hit], SIDES[:2])}
    down = {hit for hit in hits if hits & around([hit], SIDES[2:])}
    ends = around(across, SIDES[:2]) | around(down, SIDES[2:])
    # Beside a line that is closed at both ends is the right place to call.
    tempted = ends.intersection(grid.untried()) and rng.random() < 0.5
    return around(across | down) - ends if tempted else set()


def takes_two_ships_for_one(grid, rng):
    """After a sinking it forgets the hits that touch the wreck, until the open water runs out."""
    hits = open_hits(grid)
    forgotten = hits & around(grid.hits - hits)
    while more := hits & around(forgotten) - forgotten:
        forgotten |= more
    return roomiest_away_from_the_hits(grid) if hits and hits == forgotten else set()


def fires_round_wrecks(grid, rng):
    sinkings = [square for square, reply in grid.replies.items() if isinstance(reply, Sunk)]
    tempted = not open_hits(grid) and rng.random() < 0.4
    return around(sinkings, SIDES + CORNERS) if tempted else set()


def searches_beside_misses(grid, rng):
    if open_hits(grid) or rng.random() < 0.3:
        return set()
    misses = [square for square, reply in grid.replies.items() if reply == MISS]
    fitting = {square for square, count in room(grid).items() if count}
    return around(misses) & fitting - grid.too_close()


def fills_gaps(grid, rng):
    if open_hits(grid):
        return set()
    return {square for square, count in room(grid).items() if not count} - grid.too_close()


def hugs_corners(grid, rng):
    if open_hits(grid) or rng.random() < 0.3:
        return set()
    counts, near = room(grid), around(grid.replies, SIDES) | grid.too_close()
    return {s for s, count in counts.items() if 0 < count < 0.6 * max(counts.values())} - near


HABITS = {
    Fault.LEFT_WOUNDED: wanders_off,
    Fault.DIAGONAL: tries_diagonals,
    Fault.OFF_THE_LINE: turns_off_a_line,
    Fault.TWO_FOR_ONE: takes_two_ships_for_one,
    Fault.TOO_CLOSE: fires_round_wrecks,
    Fault.BUNCHED: searches_beside_misses,
    Fault.SHORT_GAP: fills_gaps,
    Fault.LITTLE_ROOM: hugs_corners,
}


def can_show(fault, rules):
    """Whether these rules leave the habit anything to do."""
    return {
        Fault.TWO_FOR_ONE: rules.touching and not rules.name_hits,
        Fault.TOO_CLOSE: not rules.touching,
        # A ship of one square fits any gap, and is as likely in a corner as anywhere.
        Fault.SHORT_GAP: min(rules.ships) > 1,
        Fault.LITTLE_ROOM: min(rules.ships) > 1,
    }.get(fault, True)


def reviewed_game(rules, rng, choose, fleet=None, past=()):
    """`choose` is given the grid and the size of the call. Its own fleet is never sunk."""
    target = Target(fleet or random_fleet(rules, rng), rules)
    grid, turns = ShotGrid(rules), []
    while grid.afloat:
        turns.append(call_size(grid, ShotGrid(rules)))
        for shot in target.answer(choose(grid, turns[-1]), grid.hits):
            grid.mark(*shot)
    return review(rules, grid.shots, turns, past)


def at_level(level, rng, past=()):
    return lambda grid, count: choose_calls(level, grid, count, rng, past)


def by_hints(grid, count):
    picked = []
    while len(picked) < count:
        picked.append(hint(grid, picked).square)
    return picked


SHOOTERS = {level.value: partial(at_level, level) for level in Level} | {
    "hints": lambda _: by_hints
}


class Coached(NamedTuple):
    showed: bool
    """Whether the habit ever changed a call. Some need a chance that not every game gives."""
    first_lesson: Fault | None


def coached_game(fault, rules, rng):
    showed = False

    def choose(grid, count):
        nonlocal showed
        sound = choose_calls(Level.HARD, grid, count, rng)
        tempting = sorted(HABITS[fault](grid, rng).intersection(grid.untried()))
        calls = []
        for square in rng.sample(tempting, len(tempting)):
            # A bunched salvo would be a second bad habit.
            if len(calls) < count and (square in around(grid.hits) or square not in around(calls)):
                calls.append(square)
        showed |= not set(calls) <= set(sound)
        return (calls + [square for square in sound if square not in calls])[:count]

    taught = lessons(reviewed_game(rules, rng, choose))
    return Coached(showed, taught[0].fault if taught else None)
