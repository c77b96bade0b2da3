"""Every colour on the screen and on the boards, from the 256 that terminals agree on.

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

# The squares of a board
SEA = _style(110, _SEA)
SIGHT = _style(_GOLD, _SEA)
MISS = _style(_WHITE, _SEA)
NEW_MISS = _style(_WHITE, 31, bold=True)
HIT = _solid(_WHITE, 160)
NEW_HIT = _solid(_BLACK, 208)
WRECKS = _style(217, 52, bold=True), _style(224, 88, bold=True)
PICKED = _solid(_BLACK, 229)
HELD = _solid(_BLACK, 120)
BLOCKED = _style(_WHITE, 162, bold=True)
HULLS = tuple(_solid(_BLACK, back, bold=False) for back in (253, 152, 187, 146, 248))
HEAT = (
    _style(153, _SEA),
    _style(_WHITE, 25),
    _style(_WHITE, 32),
    _style(_BLACK, 75),
    _style(_BLACK, 159, bold=True),
)
