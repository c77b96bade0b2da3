"""The rules of a turn: how many squares it calls, the true reply, and who calls next.

Also the replies that counting rules out. A house rule about calls or replies is applied here, and
the referee, the honest player and the audit all follow.
"""

from collections.abc import Container, Iterable, Sequence

from battleship.rules.ruleset import Role, Rules, Turns
from battleship.rules.shots import HIT, MISS, Miss, Reply, Shot, ShotGrid, Sunk
from battleship.rules.square import Ship, Square


def call_size(callers: ShotGrid, opponents: ShotGrid) -> int:
    """How many squares are due in the next call, given each player's grid of their own calls."""
    if callers.rules.turns is not Turns.SALVO:
        return 1
    return min(len(opponents.afloat), callers.untried_count)


def next_caller(rules: Rules, caller: Role, shots: Sequence[Shot]) -> Role:
    """Who calls after this call has had these replies, if the game goes on."""
    earned = rules.turns is Turns.AGAIN and not isinstance(shots[0].reply, Miss)
    return caller if earned else caller.other


class Target:
    """A fleet under fire, which gives the true reply to each new call."""

    def __init__(self, fleet: Iterable[Ship]) -> None:
        self.ship_at = {square: ship for ship in fleet for square in ship.squares}

    def reply(self, square: Square, called: Container[Square]) -> Reply:
        """`called` holds the squares that were called before this one."""
        ship = self.ship_at.get(square)
        if ship is None:
            return MISS
        if all(part == square or part in called for part in ship.squares):
            return Sunk(ship.length)
        return HIT

    def answer(self, call: Iterable[Square], called: Iterable[Square] = ()) -> tuple[Shot, ...]:
        """The replies to several squares in order, each counting as called for the next."""
        earlier, shots = set(called), []
        for square in call:
            shots.append(Shot(square, self.reply(square, earlier)))
            earlier.add(square)
        return tuple(shots)


def contradiction(grid: ShotGrid, square: Square, reply: Reply) -> str | None:
    """Why this reply to an untried square cannot be true, by counting alone."""
    afloat = len(grid.afloat)
    if isinstance(reply, Sunk):
        if reply.length not in grid.afloat:
            return "no ship of that length was afloat"
        if _longest_line(grid.hits, square) < reply.length:
            return f"no line of {reply.length} hits runs through it"
        afloat -= 1
    unhit = sum(grid.rules.ships) - len(grid.hits) - (not isinstance(reply, Miss))
    if unhit < 0:
        return "the whole fleet was sunk already"
    if unhit == 0 and afloat:
        return "that was the last square of the fleet, and a ship is still called afloat"
    if unhit and not afloat:
        return "that would sink the fleet with too few hits"
    if grid.untried_count - 1 < unhit:
        return "too few squares are left untried for the rest of the fleet"
    return None


def _longest_line(hits: Container[Square], square: Square) -> int:
    def run(columns: int, rows: int) -> int:
        count = 0
        while square.moved(columns * (count + 1), rows * (count + 1)) in hits:
            count += 1
        return count

    return 1 + max(run(1, 0) + run(-1, 0), run(0, 1) + run(0, -1))
