"""A correction for ships getting in each other's way.

Counting each ship as if it were alone flatters the middle of open water, where a ship leaves
least room for the rest. That matters most where ships may not touch.
"""

from collections.abc import Mapping
from itertools import chain

from battleship.inference.clues import Clues
from battleship.inference.density import USUAL, Weights
from battleship.inference.geometry import Place, indices

_STEPS = 4_000


def crowding(clues: Clues, unhit: Mapping[int, float]) -> Weights | None:
    """Weigh each place by the chance that it is clear of all the unhit ships.

    None if there are too many places to go through. That takes a big grid, which is seldom full.
    """
    board, longest = clues.geometry, max(clues.afloat, default=0)
    starts = {
        (length, step): board.starts(clues.open_water, length, step)
        for length in clues.afloat
        for step in board.steps(length)
    }
    room = dict.fromkeys(clues.afloat, 0)
    for (length, _), mask in starts.items():
        room[length] += mask.bit_count()
    across_hits = 2 * clues.leads.bit_count() * sum(clues.afloat)
    if (sum(room.values()) + across_hits) * longest > _STEPS:
        return None

    def clear(place: Place) -> float:
        chance = 1.0
        # The first squares of the ships that would run into this one, for each length in turn.
        across = down = place.claim
        for length in range(1, longest + 1):
            if room.get(length):
                blocked = (across & starts[length, 1]).bit_count()
                blocked += (down & starts.get((length, board.size), 0)).bit_count()
                itself = length == place.length and not place.mask & clues.hits
                chance *= (1 - blocked / room[length]) ** max(unhit[length] - itself, 0)
            across |= across >> 1
            down |= down >> board.size
        return chance

    tables = {shape: [0] * len(board.squares) for shape in starts}
    for place in chain(
        *(board.within(clues.open_water, length) for length in clues.afloat),
        *map(clues.afloat_through, indices(clues.leads)),
    ):
        # Never zero: this is an estimate, and must not rule anything out.
        tables[place.length, place.step][place.start] = 1 + int(USUAL * clear(place))
    return Weights(tables)
