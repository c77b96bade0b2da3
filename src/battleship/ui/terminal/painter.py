"""Turns each frame into the few bytes that make the last frame look like it."""

from collections import defaultdict
from functools import lru_cache
from itertools import compress, count
from operator import itemgetter, ne

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.style import Style

from battleship.ui.printable import printable
from battleship.ui.terminal.canvas import BLANK, Canvas, Cell, segments

REVERSE_IF_NO_COLOUR = Style(meta={"reverse": True})
"""Added to a style, it says what stands in for its colours on a terminal that has none."""

MOUSE_ON = "\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h"
MOUSE_OFF = "\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?1000l"
_HIDE_CARET, SHOW_CARET = "\x1b[?25l", "\x1b[?25h"
# A terminal that knows synchronized output shows no frame half drawn. Others ignore it.
_BEGIN_FRAME, END_FRAME = "\x1b[?2026h", "\x1b[?2026l"
ASK_IF_CAUGHT_UP = "\x1b[5n"
"""A request for a status report, which a terminal answers once it has read this far."""

_Runs = defaultdict[Style, list[tuple[int, int, str]]]


def changes(old: Canvas | None, new: Canvas) -> str:
    """Empty if the frames are alike. `old` is None if what the terminal shows is unknown."""
    if old and (old.width, old.height) != (new.width, new.height):
        old = None
    out = [] if old else ["\x1b[0m\x1b[2J"]
    blank = [BLANK] * new.width
    runs: _Runs = defaultdict(list)
    for y, row in enumerate(new.rows):
        before = old.rows[y] if old else blank
        if row != before:
            out.append(_compare(y, before, row, runs))
    # A change of colour costs more bytes than a jump, so each style is taken up only once.
    colours, ascii_only = new.capabilities
    out += [_styled(_joined(found), style, colours) for style, found in runs.items()]
    if out or old is None or old.caret != new.caret:
        out.insert(0, _HIDE_CARET)
        if new.caret:
            out.append(_jump(*new.caret) + SHOW_CARET)
    if old is None or old.title != new.title:
        out.insert(0, f"\x1b]2;{printable(new.title, ascii_only=ascii_only)}\x1b\\")
    if old is None or old.mouse != new.mouse:
        out.insert(0, MOUSE_ON if new.mouse else MOUSE_OFF)
    return f"{_BEGIN_FRAME}{''.join(out)}{END_FRAME}" if out else ""


def as_lines(canvas: Canvas) -> list[str]:
    """The frame as lines that can be printed anywhere, with no cursor movement."""
    colours = canvas.capabilities.colours
    return [
        "".join(_styled(text, style or BLANK[1], colours) for text, style, _ in segments(row))
        for row in canvas.rows
    ]


def _compare(y: int, before: list[Cell], row: list[Cell], runs: _Runs) -> str:
    """Add the row's changed cells to the runs. Returns whatever must be sent ahead of them."""
    changed = list(compress(count(), map(ne, before, row)))
    erase = ""
    if _touches_wide(before, changed) or _touches_wide(row, changed):
        # Writing over half of a wide character has no one result, so the row starts afresh.
        erase = _jump(0, y) + "\x1b[2K"
        changed = [x for x, cell in enumerate(row) if cell != BLANK]
    start, end, text, style = 0, -1, "", BLANK[1]
    for x in changed:
        character, its_style = row[x]
        if x != end or (its_style is not style and its_style != style):
            if text:
                runs[style].append((start, y, text))
            start, text, style = x, "", its_style
        text, end = text + character, x + 1
    if text:
        runs[style].append((start, y, text))
    return erase


def _touches_wide(row: list[Cell], changed: list[int]) -> bool:
    return not all(map(itemgetter(0), row[changed[0] : changed[-1] + 2]))


def _joined(runs: list[tuple[int, int, str]]) -> str:
    out = []
    at_x = at_y = -1
    for x, y, text in runs:
        out.append((f"\x1b[{x - at_x}C" if y == at_y and x > at_x else _jump(x, y)) + text)
        at_x, at_y = x + (len(text) if text.isascii() else cell_len(text)), y
    return "".join(out)


def _jump(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"


def _styled(text: str, style: Style, colours: ColorSystem | None) -> str:
    return _adapted(style, colours).render(text, color_system=colours or ColorSystem.STANDARD)


@lru_cache(maxsize=2048)
def _adapted(style: Style, colours: ColorSystem | None) -> Style:
    """Always a new object, since a style keeps the codes of the first system that renders it."""
    fallback = style.meta if colours is None else {}
    return Style(
        color=style.color if colours else None,
        bgcolor=style.bgcolor if colours else None,
        bold=style.bold,
        dim=style.dim,
        italic=style.italic,
        reverse=fallback.get("reverse", style.reverse),
        underline=style.underline,
    )
