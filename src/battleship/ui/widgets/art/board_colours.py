"""The colours of boards and other pictures, on every kind of terminal, and pictures as cells."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rich.color import Color, ColorSystem
from rich.style import Style

from battleship.ui.terminal.canvas import Capabilities, Cell, cell_of
from battleship.ui.terminal.painter import REVERSE_IF_NO_COLOUR

Pixels = tuple[str, ...]
"""A picture: rows of paints, in which `CLEAR` lets through whatever is behind."""

CLEAR = "."


class _Paint(NamedTuple):
    """Each poorer terminal's colour is chosen by eye, since the nearest one turns the sea grey."""

    true: str
    of_256: int
    of_16: int
    inked: bool = False
    """Whether it shows at all where there is no colour."""


_PAINTS = {
    # Behind the boards
    "n": _Paint("#0a1a2b", 16, 0),
    "N": _Paint("#4a1016", 52, 1),
    # The sea: its two squares, a swell, a crest, a shadow, slack water, and old and new foam
    "a": _Paint("#12527f", 24, 4),
    "b": _Paint("#0f4973", 24, 4),
    "c": _Paint("#1b6394", 31, 4),
    "e": _Paint("#3a86b5", 38, 6),
    ";": _Paint("#0a3352", 23, 4),
    "z": _Paint("#0c3a5c", 23, 4),
    "i": _Paint("#74b4d8", 117, 14, inked=True),
    "I": _Paint("#e6f6ff", 195, 15, inked=True),
    # Ships: white, light and dark steel, shade, black, teak, a flight deck, and a submarine
    "T": _Paint("#f2f5f7", 255, 15, inked=True),
    "t": _Paint("#c3ccd4", 251, 7, inked=True),
    "h": _Paint("#9aa8b4", 248, 7, inked=True),
    "d": _Paint("#6f8190", 244, 7, inked=True),
    "s": _Paint("#3f4a55", 239, 8, inked=True),
    "k": _Paint("#171b20", 233, 0),
    "w": _Paint("#c39a62", 137, 3, inked=True),
    "W": _Paint("#94703f", 94, 3, inked=True),
    "f": _Paint("#5d6977", 241, 8, inked=True),
    "p": _Paint("#dfe8ee", 254, 15, inked=True),
    "u": _Paint("#38585a", 237, 0, inked=True),
    "U": _Paint("#7fa8a2", 109, 8, inked=True),
    "g": _Paint("#5f8f7c", 65, 2, inked=True),
    # Fire, from its edge to its heart, and smoke
    "R": _Paint("#8f1d14", 88, 1, inked=True),
    "r": _Paint("#e03c1a", 160, 1, inked=True),
    "o": _Paint("#ff8a1e", 208, 9, inked=True),
    "O": _Paint("#ffb02e", 214, 11, inked=True),
    "y": _Paint("#ffd23f", 220, 11),
    "Y": _Paint("#fff6c2", 230, 11),
    "m": _Paint("#4d5560", 240, 8),
    # A wreck: rust, char and oil
    "x": _Paint("#8a4a32", 95, 1, inked=True),
    "v": _Paint("#4a2c26", 52, 1),
    "q": _Paint("#0b2236", 234, 0),
    # The cursor, a pick, a pencil, and a ship in hand that fits or does not
    "G": _Paint("#ffd23f", 220, 11, inked=True),
    "P": _Paint("#fff3b0", 229, 7, inked=True),
    "L": _Paint("#f5b5ff", 219, 13),
    "V": _Paint("#5b4a9e", 61, 5),
    "F": _Paint("#b8f5c8", 157, 10, inked=True),
    "E": _Paint("#6fcf97", 78, 2, inked=True),
    "B": _Paint("#d6247f", 162, 5),
    "D": _Paint("#8c1457", 89, 5),
    # The odds, from the lowest
    "1": _Paint("#0f4068", 24, 4),
    "2": _Paint("#17609a", 25, 4),
    "3": _Paint("#2380c4", 32, 6),
    "4": _Paint("#62b5f0", 75, 6),
    "5": _Paint("#c4f0ff", 159, 7),
}
WATERY = frozenset("nNabce;zq")
_LIGHT = 140


@cache
def colour(paint: str, system: ColorSystem | None) -> Color | None:
    """None is the terminal's own background."""
    true, of_256, of_16, inked = _PAINTS[paint]
    if system is None:
        return Color.from_ansi(7) if inked else None
    if system is ColorSystem.TRUECOLOR:
        return Color.parse(true)
    return Color.from_ansi(of_256 if system is ColorSystem.EIGHT_BIT else of_16)


def shows_pictures(capabilities: Capabilities) -> bool:
    """Without colour or half blocks there are only the outlines of ships and fire."""
    return capabilities.colours is not None and not capabilities.ascii_only


def ink_for(paint: str, system: ColorSystem | None) -> str:
    """Black or white, whichever can be read on this paint."""
    shown = colour(paint, system or ColorSystem.TRUECOLOR)
    red, green, blue = shown.get_truecolor() if shown else (0, 0, 0)
    return "k" if 0.3 * red + 0.59 * green + 0.11 * blue > _LIGHT else "T"


@lru_cache(maxsize=512)
def style(ink: str, paper: str, system: ColorSystem | None, *, bold: bool = False) -> Style:
    """For text in one paint on another."""
    back = colour(paper, system)
    plain = Style(color=colour(ink, system), bgcolor=back, bold=bold or None)
    return plain + REVERSE_IF_NO_COLOUR if back and system is None else plain


@lru_cache(maxsize=2048)
def lettered(
    character: str, ink: str, paper: str, capabilities: Capabilities, *, bold: bool = False
) -> Cell:
    """A cell that holds a character, and so only one paint behind it."""
    return cell_of(character, style(ink, paper, capabilities.colours, bold=bold), capabilities)


@lru_cache(maxsize=2048)
def halves(upper: Color | None, lower: Color | None, capabilities: Capabilities) -> Cell:
    """A cell of two pixels. ASCII has no half blocks, and shows the upper one."""
    if upper == lower or capabilities.ascii_only:
        solid = Style(bgcolor=upper) + REVERSE_IF_NO_COLOUR if upper else Style.null()
        return cell_of(" ", solid, capabilities)
    if upper is None:
        return cell_of("▄", Style(color=lower), capabilities)
    return cell_of("▀", Style(color=upper, bgcolor=lower), capabilities)


@lru_cache(maxsize=2048)
def line_of(upper: str, lower: str, capabilities: Capabilities) -> tuple[Cell, ...]:
    """Two rows of pixels as one line of cells."""
    system = capabilities.colours
    if capabilities.ascii_only:
        upper = "".join(b if a in WATERY else a for a, b in zip(upper, lower, strict=True))
    return tuple(
        halves(colour(a, system), colour(b, system), capabilities)
        for a, b in zip(upper, lower, strict=True)
    )


def lines_of(pixels: Sequence[str], capabilities: Capabilities) -> list[tuple[Cell, ...]]:
    return [line_of(*pair, capabilities) for pair in zip(pixels[::2], pixels[1::2], strict=True)]


def picture(text: str) -> Pixels:
    return tuple(text.split())


def flat(paint: str, width: int, height: int) -> Pixels:
    return (paint * width,) * height


def over(back: Pixels, front: Pixels, x: int = 0, y: int = 0) -> Pixels:
    """One picture laid on another, with its top left corner at a pixel of that one."""
    rows = list(back)
    for at, row in enumerate(front, y):
        if 0 <= at < len(rows):
            start = max(0, x)
            pairs = zip(rows[at][start:], row[start - x :], strict=False)
            mixed = "".join([old if new == CLEAR else new for old, new in pairs])
            rows[at] = rows[at][:start] + mixed + rows[at][start + len(mixed) :]
    return tuple(rows)


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    """By the nearest pixel. Shrinking an odd side by one drops its middle."""

    def nearest(old: int, new: int) -> list[int]:
        return [(2 * at + 1) * old // (2 * new) for at in range(new)]

    columns = nearest(len(pixels[0]), width)
    return tuple("".join(pixels[y][x] for x in columns) for y in nearest(len(pixels), height))


def transposed(pixels: Iterable[str]) -> Pixels:
    return tuple(map("".join, zip(*pixels, strict=True)))


def repainted(pixels: Pixels, old: str, new: str) -> Pixels:
    table = str.maketrans(old, new)
    return tuple(row.translate(table) for row in pixels)


def scatter(*numbers: int) -> float:
    """From 0 to 1: it looks random, and is always the same for the same numbers."""
    mixed = 0
    for number in numbers:
        mixed = (mixed + number + 0x9E37) * 0x2545F491 & 0xFFFFFFFF
        mixed ^= mixed >> 15
    return mixed % 1000 / 1000
