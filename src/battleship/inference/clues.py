"""A shot grid as bitboards, with whatever follows from it without a search.

A fleet fits the replies exactly when its ships keep clear of each other, cover every hit and no
miss, and:

- each "sunk" has a ship of that length through its square, made of hits no later than it;
- every other ship has a square still untried;
- where hits are named, each ship covers the hits that named it, and no others.
"""

from battleship.inference.geometry import Place, geometry, indices
from battleship.rules.shots import Miss, ShotGrid, Sunk


class Clues:
    """One shot grid as bitboards: its hits, its sunk ships and the water left for the rest.

    It may overlook a conclusion, and never draws a false one.
    """

    def __init__(self, grid: ShotGrid, *, apart: bool = False) -> None:
        """With `apart`, take it that no ships touch, whatever the rules allow."""
        self.geometry = board = geometry(grid.rules.size, grid.rules.touching and not apart)
        self.afloat = {length: grid.afloat.count(length) for length in grid.afloat}
        """How many ships of each length, longest first."""

        self._named: dict[int, tuple[int, int]] = {}
        """For each hit that named its ship: that ship's length, and all its hits."""
        for ship, squares in grid.hits_on.items():
            mask = board.mask(squares)
            self._named |= dict.fromkeys(indices(mask), (grid.rules.ships[ship], mask))

        hits = misses = 0
        sinkings = []
        for square, reply in grid.replies.items():
            if type(reply) is Miss:
                misses |= board.bits[square]
                continue
            hits |= board.bits[square]
            if type(reply) is Sunk:
                sinkings.append((board.bits[square].bit_length() - 1, reply.length, hits))
        self.hits = hits
        self.untried = board.everything & ~hits & ~misses

        self.sunk = 0
        """Squares known to belong to a sunk ship."""
        self.wrecks = [self._places(*sinking) for sinking in sinkings]
        """For each "sunk" that is still in doubt, the places where that ship might lie."""
        self._settle_wrecks()

        self.leads = hits & ~self.sunk
        """Hits that might belong to a ship still afloat."""
        self.water = (self.untried | hits) & ~board.claim(self.sunk)
        """Squares that a ship still afloat might use."""
        self.open_water = self.untried & ~board.claim(hits)
        """Squares that a ship with no hit on it might use."""

    def afloat_through(self, index: int) -> list[Place]:
        """Everywhere that a ship still afloat might lie across this hit."""
        return [
            place
            for length in self.afloat
            for place in self._places(index, length, self.water)
            if place.mask & self.untried
        ]

    def possible(self) -> int:
        """The untried squares, less those with no room for any ship afloat."""
        if not self.afloat:
            return 0
        board, water = self.geometry, self.water
        if not board.touching:
            water &= ~board.above_and_below(board.beside(self.hits))
        return board.reach(water, min(self.afloat)) & self.untried

    def _places(self, index: int, length: int, allowed: int) -> list[Place]:
        barred, hits = ~allowed, self.hits
        places = self.geometry.through(index, length)
        if index in self._named:
            its_length, its_hits = self._named[index]
            if length != its_length:
                return []
            places = [place for place in places if place.mask & hits == its_hits]
        return [
            place
            for place in places
            if not place.mask & barred and place.claim & hits == place.mask & hits
        ]

    def _settle_wrecks(self) -> None:
        """Squares that one wreck must have are lost to the others, which may settle those too."""
        settled = 0
        self.settled_places: list[Place] = []
        while True:
            cores = [_shared(places) for places in self.wrecks]
            self.sunk = settled
            for core in cores:
                self.sunk |= core
            narrowed = [
                [place for place in places if not place.mask & self.sunk & ~core]
                for places, core in zip(self.wrecks, cores, strict=True)
            ]
            for places in narrowed:
                if len(places) == 1:
                    settled |= places[0].mask
                    self.settled_places += places
            doubtful = [places for places in narrowed if len(places) != 1]
            unchanged = narrowed == self.wrecks
            self.wrecks = doubtful
            if unchanged:
                break
        self.settled = settled
        """The squares of the sunk ships that have only one place."""


def _shared(places: list[Place]) -> int:
    shared = places[0].mask if places else 0
    for place in places:
        shared &= place.mask
    return shared
