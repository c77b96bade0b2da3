"""The rules of a turn: how many squares it calls, the true reply, and who calls next.

Also the replies that counting rules out. A house rule about calls or replies is applied here, and
the referee, the honest player and the audit all follow.
"""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from battleship.rules.fleet import as_fleet
from battleship.rules.ruleset import CLASSIC, Role, Rules, Turns
from battleship.rules.shots import HIT, MISS, Hit, Miss, Reply, Shot, ShotGrid, Sunk, named_ship
from battleship.rules.square import Ship, Square

# An enum's member is slow to look up, and a contest asks at every shot.
_AGAIN, _SALVO = Turns.AGAIN, Turns.SALVO


def call_size(callers: ShotGrid, opponents: ShotGrid) -> int:
    """How many squares are due in the next call, given each player's grid of their own calls."""
    if callers.rules.turns is not _SALVO:
        return 1
    return min(len(opponents.afloat), callers.untried_count)


def calls_again(rules: Rules, reply: Reply) -> bool:
    """Whether this reply earns another call. No reply to a salvo does."""
    return rules.turns is _AGAIN and not isinstance(reply, Miss)


def next_caller(rules: Rules, caller: Role, shots: Sequence[Shot]) -> Role:
    """Who calls after this call has had these replies, if the game goes on."""
    return caller if calls_again(rules, shots[0].reply) else caller.other


class Target:
    """A fleet under fire, which gives the true reply to each new call."""

    def __init__(self, fleet: Iterable[Ship], rules: Rules = CLASSIC) -> None:
        ships = as_fleet(fleet)
        self._squares = {ship: ship.squares for ship in ships}
        self.ship_at = {square: ship for ship in ships for square in self._squares[ship]}
        self._numbers = {ship: n for n, ship in enumerate(ships)} if rules.name_hits else {}

    def reply(self, square: Square, called: Container[Square]) -> Reply:
        """`called` holds the squares that were called before this one."""
        ship = self.ship_at.get(square)
        if ship is None:
            return MISS
        for part in self._squares[ship]:
            if part not in called and part != square:
                return Hit(self._numbers[ship]) if self._numbers else HIT
        return Sunk(ship.length, self._numbers.get(ship))

    def answer(self, call: Iterable[Square], called: Iterable[Square] = ()) -> tuple[Shot, ...]:
        """The replies to several squares in order, each counting as called for the next."""
        earlier, shots = set(called), []
        for square in call:
            shots.append(Shot(square, self.reply(square, earlier)))
            earlier.add(square)
        return tuple(shots)


def as_heard(rules: Rules, reply: Reply) -> Reply:
    """A reply without whatever these rules do not ask of it, which is neither kept nor judged."""
    if rules.name_hits or isinstance(reply, Miss) or reply.ship is None:
        return reply
    return replace(reply, ship=None)


def contradiction(grid: ShotGrid, square: Square, reply: Reply) -> str | None:
    """Why this reply to an untried square cannot be true, by counting alone."""
    named = grid.rules.name_hits
    if named and not isinstance(reply, Miss) and (why := _against_the_ship(grid, square, reply)):
        return why
    return _against_the_fleet(grid, square, reply)


def _against_the_ship(grid: ShotGrid, square: Square, reply: Hit | Sunk) -> str | None:
    named = named_ship(grid.rules, reply)
    if reply.ship is None or named is None:
        return "it named no ship of the fleet"
    length, hits = grid.rules.ships[reply.ship], [*grid.hits_on.get(reply.ship, []), square]
    if len(hits) > length:
        return f"the {named.name} was sunk already"
    if isinstance(reply, Sunk) and reply.length != length:
        return f"the {named.name} is {length} long"
    if isinstance(reply, Sunk) != (len(hits) == length):
        return f"that was hit {len(hits)} on the {named.name}, which is {length} long"
    narrow, wide = sorted(max(axis) - min(axis) for axis in zip(*hits, strict=True))
    if narrow:
        return f"that is out of line with the {named.name}'s other hits"
    if wide >= length:
        return f"that is too far from the {named.name}'s other hits"
    return None


def _against_the_fleet(grid: ShotGrid, square: Square, reply: Reply) -> str | None:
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
