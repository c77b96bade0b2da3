"""The picture over the menu and the waiting screen."""

from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult

from battleship.ui.terminal.canvas import Capabilities, CellBlock
from battleship.ui.widgets import colours
from battleship.ui.widgets.art import lettering, paints
from battleship.ui.widgets.text import Label

LOGO_HEIGHT = 9

_SHIP = paints.picture("""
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
_WRECK = paints.picture("""
    ...m.mm...
    ....mm....
    ...rm.....
    ..ror...s.
    ..oyor.ss.
    .royyrss..
    ssxxsxs...
    """)
_PLUME = paints.picture("""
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
        pixels = paints.over(_night(width), name, middle - len(name[0]) // 2, 1)
        pixels = paints.over(pixels, _SHIP, middle - 25, _HORIZON + 1 - len(_SHIP))
        pixels = paints.over(pixels, _PLUME, middle - 33, _HORIZON + 1 - len(_PLUME))
        pixels = paints.over(pixels, _WRECK, middle + 29, _HORIZON - len(_WRECK))
        yield CellBlock(paints.lines_of(pixels, Capabilities.of(console, options)))


def _night(width: int) -> paints.Pixels:
    def sky(x: int, y: int) -> str:
        beside_the_name = abs(x - width // 2) > 25
        return "c" if beside_the_name and y < 8 and paints.scatter(x, y) < 0.015 else "n"

    def sea(x: int, y: int) -> str:
        swell = paints.scatter((x + 2 * y) // 3, y)
        return "e" if swell < 0.07 else "c" if swell < 0.3 else "a"

    return tuple(
        "".join((sky if y < _HORIZON else sea)(x, y) for x in range(width))
        for y in range(2 * LOGO_HEIGHT)
    )
