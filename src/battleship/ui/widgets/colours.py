"""The colours of text, from the 256 that terminals agree on. Pictures have `art.board_colours`.

The terminal's background is never asked for. A style either brings its own, or is a mid tone that
can be read on both black and white. No meaning rests on colour alone.
"""

from rich.color import Color
from rich.style import Style

from battleship.ui.terminal.painter import REVERSE_IF_NO_COLOUR


def _style(fore: int, back: int | None = None, *, bold: bool = False) -> Style:
    bgcolor = None if back is None else Color.from_ansi(back)
    return Style(color=Color.from_ansi(fore), bgcolor=bgcolor, bold=bold or None)


def _solid(fore: int, back: int, *, bold: bool = True) -> Style:
    """A block of colour that must still stand out where there is none."""
    return _style(fore, back, bold=bold) + REVERSE_IF_NO_COLOUR


_BLACK, _WHITE, _SEA, _GOLD = 16, 231, 24, 220

# Text
TEXT = Style.null()
STRONG = Style(bold=True)
QUIET = _style(244)
ACCENT = _style(32, bold=True)
WARNING = _style(166, bold=True)
SUCCESS = _style(29, bold=True)

# The header, badges, and whatever is selected
BAR = _solid(153, _SEA, bold=False)
BAR_STRONG = _solid(_WHITE, _SEA)
ACT = _solid(_BLACK, _GOLD)
WAIT = _style(_WHITE, 240, bold=True)
GOOD = _solid(_WHITE, 29)
BAD = _solid(_WHITE, 160)
