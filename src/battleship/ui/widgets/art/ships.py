"""Ships seen from above: afloat, in hand, going down and wrecked.

Each is drawn bow to the right at 4, 5, 7 and 9 pixels to a square; the first is only ever stood
upright. Other sizes and lengths are made from those. The middle of each square is one flat paint,
because a character goes there, and an upright ship, a pixel shorter to the square, loses it.
"""

from enum import StrEnum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from battleship.ui.widgets.art.board_colours import (
    CLEAR,
    Pixels,
    picture,
    repainted,
    resized,
    scatter,
    transposed,
)

DEPTHS = 6
"""The steps by which a ship goes under, or comes up."""


class Coat(StrEnum):
    """How a ship is painted."""

    AFLOAT = auto()
    WRECKED = auto()
    HELD = auto()
    BLOCKED = auto()
    """In hand, where it cannot be dropped."""


class Hull(NamedTuple):
    """A whole ship as it is to be drawn."""

    initial: str
    length: int
    vertical: bool = False
    coat: Coat = Coat.AFLOAT
    depth: int = 0
    """Out of `DEPTHS`: how much of a wreck is still its old self, or of another is under water."""


class _Design(NamedTuple):
    drawings: tuple[Pixels, ...]
    strip: str
    """For squares of one line: the characters along its deck, with a space for each initial."""
    paint: str
    """The deck's, on such squares."""
    lettered: int
    """The square, from the stern, that carries the initial."""


def _design(strip: str, paint: str, lettered: int, *drawings: str) -> _Design:
    return _Design(tuple(map(picture, drawings)), strip, paint, lettered)


_CARRIER = _design(
    "▐ ╌╌ ╌■ ■╌ ╌╌ ►",
    "f",
    2,
    """
    .ffffftTTkTtffff....
    ffffffffssssffffff..
    yffppffppffppffppffy
    ffffffffffffffffff..
    .ddddddddddddddd....
    """,
    """
    .fffffffffftTTkTtffff....
    yffffffffffffssssfffffff.
    yffppfffppfffpfffffppfffy
    .dddddddddddddddddddd....
    """,
    """
    ...ffpffffpffftTTTkkTtfffpfff......
    .fffppppfppppfttTTkkttsfppppffffff.
    yffffpffffpfffffsfssssffffffffffffy
    yfffffffffffffffffffffffffffffffffy
    .ffffTTTffffTTTffffTTTffffTTTffff..
    ...dddddddddddddddddddddddddd......
    """,
    """
    .....ffpffffffffffftTTTTkkTtffffpffff........
    .fffffppppffpffffffttTTtkkttsffppppffffff....
    fffffffpfffppppfffffsssssssssfffpffffffffff..
    fyffffffffffpffffffffffffffffffffffffffffffff
    fyfffffffffffffffffffffffffffffffffffffffffyf
    fyffTTTTfffTTTTTfffTTTTTTfffTTTTTTfffTTTfffyf
    .fffffffffffffffffffffffffffffffffffffffff...
    .....dddddddddddddddddddddddddddd............
    """,
)
_BATTLESHIP = _design(
    "▐ ═■ ■■ ═■ ►",
    "w",
    1,
    """
    .wwwwwwwwww.....
    wwwwtttttwwwww..
    sTTwtTTktTTsswww
    wwwwhhhhhwwwww..
    .WWWWWWWWWW.....
    """,
    """
    .wwwwwtttwwwwww.....
    ssTwwtTTkTwwTsswwww.
    wwTwwtTTktwwTwwwwwww
    .WWWWWhhhWWWWWW.....
    """,
    """
    ..hhhhhhhhhhhhhhhhhhh.......
    hhwTtwwwtttttwwwTTwwwhhhh...
    hssTTswtTTTkkTswTTTkkkwwwwhh
    hdwTtswwttTssswwtTtswwwwd...
    ..ddddddddddddddddddd.......
    """,
    """
    ....hhhhhhhhhhhhhhhhhhhhhhh.........
    .hhhwwwwwwwwwwwwwwwwwwwwwwwhhhh.....
    hsssTTtwwwtttttttTTwwTTtssswwwwhhh..
    hwwwTTtswwtTTTtkktTswTTtswwwwwwwwwhh
    hsssTttswwttTTtkktTswtTtssswwwwwdd..
    .dddwssswwwsssssssswwwssswwdddd.....
    ....ddddddddddddddddddddddd.........
    """,
)
_CRUISER = _design(
    "▐ ╌■ ■─ ►",
    "h",
    1,
    """
    ............
    ttttttttth..
    gggkdTTdTsst
    dddddddddd..
    ............
    """,
    """
    .hhhhhhhhhh....
    hgghktTThTsshhh
    hgghktTThthhhh.
    .dddddddddd....
    """,
    """
    .ttttttttttttt.......
    tgTgTddtttttddttttt..
    tgTTTdtkkTTTsdTTssstt
    tgTgTddsstTTsdttddd..
    .ddddddddddddd.......
    """,
    """
    ...........................
    .tttttttttttttttttt........
    tgTggTgdddtttttTdddtttttt..
    tgTTTTgdtkktTTTTsdTTsssdttt
    tgTggTgddsssTTTtsdttshhhh..
    .hhhhhhhhhhhhhhhhhh........
    ...........................
    """,
)
_SUBMARINE = _design(
    "► ─▐ ▌─ ●",
    "u",
    1,
    """
    .....h......
    U..UUtUUUU..
    UUUuuTTkuuuU
    U..uuhsuuu..
    .....h......
    """,
    """
    U.....hh.......
    .UUUUUtTTUUUUU.
    .uuuuutTtsuuuuU
    U.....hh.......
    """,
    """
    U........h...........
    .U..UUUUUhUUUUUUUUU..
    iUUUuuuutttTkuuuuuuUU
    .UuuuuuuhhthsuuuuuU..
    U........h...........
    """,
    """
    ...........................
    .U.........hh..............
    .UU..UUUUUUhhUUUUUUUUUUUU..
    iuUUUuuuuutttTTtkuuhuuuuuUU
    .UUuuuuuuuhhhThhsuuuuuuuU..
    .U.....uuuuhhuuuuuuuuu.....
    ...........................
    """,
)
_DESTROYER = _design(
    "▐ ■─ ►",
    "t",
    0,
    """
    ........
    .ttttt..
    tTTkdhht
    .hhhhh..
    ........
    """,
    """
    .ttttt....
    ttTTktsttt
    ttTTktttt.
    .hhhhh....
    """,
    """
    ..............
    .tttttttttt...
    tdTTTkdTTssttt
    .hhThhhhhhh...
    ..............
    """,
    """
    ..................
    .ttttttttttt......
    thhTTtdhhTThtttt..
    tssTTTkkhTTsTssttt
    thhtTtsshtTshhhh..
    .ddddddddddd......
    ..................
    """,
)
_BOAT = _design(
    "▐ ►",
    "w",
    0,
    """
    ....
    ttt.
    wTTt
    hhh.
    ....
    """,
    """
    ttt..
    twTwt
    twTwt
    ddd..
    """,
    """
    .......
    ttttt..
    twTTwtt
    hhhTh..
    .......
    """,
    """
    .........
    .ttttt...
    twwTTwtt.
    twtTTswwt
    twwtTshh.
    .hhhhh...
    .........
    """,
)
_CLASSIC = {("C", 5): _CARRIER, ("S", 3): _SUBMARINE}
_BY_LENGTH = {1: _BOAT, 2: _DESTROYER, 3: _CRUISER}
_OTHER_DECKS = "hwtgd"
_COATED_DECKS = {Coat.WRECKED: "v", Coat.HELD: "F", Coat.BLOCKED: "B"}
_AFLOAT = "TthdskwfpuUgyiW"
_COATS = {
    Coat.WRECKED: "dsxxkkvvsvxvxqx",
    Coat.HELD: "TFFEskEETEFEFFE",
    Coat.BLOCKED: "LBBDkkDDLDBDBBD",
}


def _design_of(hull: Hull) -> _Design:
    return _CLASSIC.get(hull[:2]) or _BY_LENGTH.get(hull.length, _BATTLESHIP)


def _sections(hull: Hull) -> list[int]:
    """Which square of the design each of this ship's is: a long ship repeats the middle ones."""
    if _design_of(hull) is not _BATTLESHIP:
        return list(range(hull.length))
    return [0, *(2 - (hull.length - at) % 2 for at in range(1, hull.length - 1)), 3]


def from_stern(hull: Hull, place: int) -> int:
    """Squares are counted from the top or left, and an upright ship has its bow at the top."""
    return hull.length - 1 - place if hull.vertical else place


def lettered_place(hull: Hull) -> int:
    design = _design_of(hull)
    middle = (hull.length - 1) // 2 if design is _BATTLESHIP else design.lettered
    return from_stern(hull, middle)


def deck(hull: Hull, place: int) -> tuple[str, str]:
    """For a square of one line: its three characters, and the paint of the deck."""
    design, along = _design_of(hull), from_stern(hull, place)
    paint = design.paint if hull.initial in "CBRSD" else _OTHER_DECKS[ord(hull.initial) % 5]
    paint = _COATED_DECKS.get(hull.coat, paint)
    if hull.vertical:
        tapers = design is _SUBMARINE and not along
        return "▗ ▖" if place == 0 else "▝ ▘" if tapers else "▐ ▌", paint
    section = _sections(hull)[along]
    return design.strip[3 * section : 3 * section + 3], paint


@lru_cache(maxsize=128)
def ship_pixels(hull: Hull, width: int, height: int) -> Pixels:
    """The whole ship, on squares of this many pixels."""
    along = height if hull.vertical else width
    upright = hull.vertical and width == 5
    drawing = _design_of(hull).drawings[0 if upright else {5: 1, 7: 2}.get(width, 3)]
    step = len(drawing[0]) * 3 // len(_design_of(hull).strip)
    rows = ["".join(row[at * step :][:step] for at in _sections(hull)) for row in drawing]
    rows += [CLEAR * len(rows[0])] * (step - 1 - len(rows))
    pixels = _coated(tuple(rows), hull, step)
    if not upright:
        pixels = resized(pixels, along * hull.length, height)
    if hull.vertical:
        margin = (CLEAR * len(pixels[0]),) * (width - len(pixels))
        return transposed(margin + pixels)[::-1]
    return pixels


def _coated(pixels: Pixels, hull: Hull, step: int) -> Pixels:
    afloat = _shadowed(pixels)
    if hull.coat is Coat.WRECKED:
        return _mixed(_wrecked(pixels, step), afloat, hull.depth)
    coated = repainted(afloat, _AFLOAT, _COATS.get(hull.coat, _AFLOAT))
    return _mixed(coated, repainted(pixels, _AFLOAT, ";" * len(_AFLOAT)), hull.depth)


def _shadowed(pixels: Pixels) -> Pixels:
    rows = [pixels[0]]
    for above, row in pairwise(pixels):
        pairs = zip(above, row, strict=True)
        rows.append("".join(";" if b == CLEAR and a not in ".i" else b for a, b in pairs))
    return tuple(rows)


def _wrecked(pixels: Pixels, step: int) -> Pixels:
    """Burnt out, with its back broken and its bow adrift, in a slick of oil."""
    burnt = repainted(pixels, _AFLOAT, _COATS[Coat.WRECKED])
    length, beam = len(pixels[0]), len(pixels)
    crack = length // step // 2 * step

    def plating(x: int, y: int) -> str:
        past = x - crack + y * 3 // beam - 1 if crack else -step
        y -= past > 0 and step > 5
        if past == 0 or not (0 <= x < length and 0 <= y < beam) or burnt[y][x] == CLEAR:
            return CLEAR
        return "or"[y % 2] if abs(past) == 1 and scatter(x, y) < 0.6 else burnt[y][x]

    def paint(x: int, y: int) -> str:
        if plating(x, y) != CLEAR:
            return plating(x, y)
        around = (plating(x - 1, y), plating(x + 1, y), plating(x, y - 1), plating(x, y + 1))
        return CLEAR if set(around) == {CLEAR} else "qe"[scatter(x, y, 2) < 0.2]

    return tuple("".join(paint(x, y) for x in range(length)) for y in range(beam))


def _mixed(first: Pixels, second: Pixels, depth: int) -> Pixels:
    """The second picture creeps over the first from the bow, with a ragged edge of foam."""
    if not depth:
        return first
    length = len(first[0])

    def paint(x: int, y: int) -> str:
        edge = 0.75 * x / length + 0.25 * scatter(x, y, 1) - 1 + depth / DEPTHS
        if -0.08 < edge < 0 and first[y][x] != CLEAR:
            return "i"
        return second[y][x] if edge >= 0 else first[y][x]

    return tuple("".join(paint(x, y) for x in range(length)) for y in range(len(first)))
