"""The picture over the menu and the waiting screen."""

from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult

from battleship.ui.terminal.canvas import Capabilities, CellBlock
from battleship.ui.widgets import colours
from battleship.ui.widgets.art import board_colours, lettering
from battleship.ui.widgets.label import Label

LOGO_HEIGHT = 9

_SHIP = board_colours.picture("""
    ...........mm.mm......h..............................
    ..............mmm....hth.............................
    .................ss...t.......................o...r..
    .................hd..tkkt..............hhh..oyYyo....
    ..........tth....hd.htttthh....ttthhhhh....oyYYYyo...
    ....hhhhhttthh.hthhhhhhhhhdh..tthhd..tth.....oyo..r..
    ...hhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhh......
    ....ddddddddddddddddddddddddddddddddddTdTdddd........
    ..iIi.ffffffffffffffffffffffffffffffffffffIIIi.......
    """)
_WRECK = board_colours.picture("""
    ...m.mm...
    ....mm....
    ...rm.....
    ..ror...s.
    ..oyor.ss.
    .royyrss..
    ssxxsxs...
    """)
_PLUME = board_colours.picture("""
    ..I..
    .iI.I
    I.Ii.
    .iIi.
    .IIi.
    iIIIi
    """)
_SHIP_IN_ASCII = r"""
                 _|_    |
    ____    __  |:::|_|##|    ____
_______[_]_|__|_|________|_[_]________
\____________________________________/
~   ~~    ~  ~~~     ~~   ~    ~~~  ~
"""
_HORIZON = 15
_SWELL = "aaacccaaaaaeeaaaaaaccaaaaacccaaaaaaaccaaaaaaeeeaaaccaaaaaaa"


class Logo(NamedTuple):
    """A battleship under the game's name, on a night sea as wide as the window."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        name, width = lettering.word("BATTLESHIP", lettering.GOLD), options.max_width
        if options.ascii_only or width < len(name[0]):
            for line in _SHIP_IN_ASCII.splitlines():
                yield Label.of((line.ljust(38), colours.QUIET), centred=True)
            yield from (Label(), Label.of(("B A T T L E S H I P", colours.ACCENT), centred=True))
            return
        middle = width // 2
        pixels = board_colours.over(_night(width), name, middle - len(name[0]) // 2, 1)
        pixels = board_colours.over(pixels, _SHIP, middle - 25, _HORIZON + 1 - len(_SHIP))
        pixels = board_colours.over(pixels, _PLUME, middle - 33, _HORIZON + 1 - len(_PLUME))
        pixels = board_colours.over(pixels, _WRECK, middle + 29, _HORIZON - len(_WRECK))
        yield CellBlock(board_colours.lines_of(pixels, Capabilities.of(console, options)))


def _night(width: int) -> board_colours.Pixels:
    sky = [["n"] * width for _ in range(_HORIZON)]
    for star in range(width // 8):
        x = int(board_colours.scatter(star, 1) * width)
        if abs(x - width // 2) > 25:
            sky[star % 8][x] = "c"
    sea = (_SWELL[7 * y :] + _SWELL * (width // len(_SWELL) + 1) for y in range(3))
    return (*map("".join, sky), *(row[:width] for row in sea))
