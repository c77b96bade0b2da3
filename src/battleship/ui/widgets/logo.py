"""The picture over the menu and the waiting screen."""

from itertools import zip_longest
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style

from battleship.ui.widgets import colours
from battleship.ui.widgets.text import Label

# Two rows of these make one line of half blocks.
_SHIP = """\
                      #
                     ###    #
                ##  ##### ####
     ######     ## ####### ###     ######
          ### ################## ###
##############################################
  ###########################################
    ########################################
"""
_NAME = """\
###   ##  ### ### #   ###  ### #  # ### ###
#  # #  #  #   #  #   #   #    #  #  #  #  #
###  ####  #   #  #   ##   ##  ####  #  ###
#  # #  #  #   #  #   #      # #  #  #  #
###  #  #  #   #  ### ### ###  #  # ### #
"""
_SHIP_IN_ASCII = r"""
                     _|_    |
      ____      __  |:::|_|##|      ____
_________[_]___|__|_|________|___[_]__________
\____________________________________________/
"""
_BLOCKS = {("#", "#"): "█", ("#", " "): "▀", (" ", "#"): "▄", (" ", " "): " "}
_WAVES = "~   ~~    ~  ~~~     ~~   ~    ~~~  ~     ~~   ~  "
LOGO_HEIGHT = 9


class Logo(NamedTuple):
    """A ship over the game's name, in the middle of its lines."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if options.ascii_only:
            ship, name = _SHIP_IN_ASCII.strip("\n").splitlines(), ["", "B A T T L E S H I P"]
        else:
            ship, name = _in_blocks(_SHIP), _in_blocks(_NAME)
        yield from _centred(ship, colours.QUIET)
        yield from _centred([_WAVES], colours.SEA)
        yield Label()
        yield from _centred(name, colours.ACCENT)


def _centred(lines: list[str], style: Style) -> list[Label]:
    width = max(map(len, lines))
    return [Label.of((line.ljust(width), style), centred=True) for line in lines]


def _in_blocks(bitmap: str) -> list[str]:
    rows = bitmap.splitlines()
    return [
        "".join(_BLOCKS[pair] for pair in zip_longest(upper, lower, fillvalue=" "))
        for upper, lower in zip_longest(rows[::2], rows[1::2], fillvalue="")
    ]
