"""One square's mark as cells, at any scale and on any terminal."""

from functools import lru_cache

from rich.color import ColorSystem

from battleship.ui.terminal.canvas import Capabilities, Cell
from battleship.ui.widgets.art import sea, ships
from battleship.ui.widgets.art.board_colours import (
    Pixels,
    flat,
    ink_for,
    lettered,
    lines_of,
    over,
    shows_pictures,
)
from battleship.ui.widgets.art.ships import Coat
from battleship.ui.widgets.marks import SIGHT_COLUMN, WATER, Figure, Mark

_ENDS = {"▐": "(", "▌": ")", "▗": "/", "▖": "\\", "▝": "\\", "▘": "/", "►": ">", "●": ")"}
"""The characters that shape a hull on squares of one line, and their ASCII forms."""
_RIPPLES = {0: "~  ", 3: "  ~"}
"""The varieties of water that have a ripple on such squares."""


@lru_cache(maxsize=1024)
def square_pixels(
    mark: Mark, kind: int, width: int, height: int, capabilities: Capabilities
) -> Pixels:
    """`kind` is the variety of water. The size is in pixels."""
    pictured = shows_pictures(capabilities)
    if pictured and not mark.plate and mark.figure is Figure.NOTHING:
        pixels = sea.water(kind, width, height)
    else:
        pixels = flat(mark.plate or "ab"[kind % 2], width, height)
    if mark.hull and height > 2:
        x, y = (0, mark.place * height) if mark.hull.vertical else (mark.place * width, 0)
        pixels = over(pixels, ships.ship_pixels(mark.hull, width, height), -x, -y)
    match mark.figure:
        case Figure.FOAM if pictured:
            pixels = over(pixels, sea.foam(width, height, fresh=mark.newest))
        case Figure.FIRE:
            pixels = over(pixels, sea.fire(kind, width, height))
        case Figure.WRECKAGE:
            pixels = over(pixels, sea.wreckage(kind, width, height))
    if not mark.corners:
        return pixels
    if height == 2 or not pictured:
        return flat(mark.corners, width, height)
    return over(pixels, sea.corners(mark.corners, width, height))


@lru_cache(maxsize=1024)
def tile(
    mark: Mark, kind: int, width: int, height: int, capabilities: Capabilities
) -> tuple[tuple[Cell, ...], ...]:
    """The lines that a square has to itself. One of even height shares another above and below."""
    if width == 2:
        if mark.text[1].isdigit() and kind % 2:
            # Figures have no gap between them here, so every other square has its own ink.
            mark = mark._replace(
                ink="y" if ink_for(mark.plate, capabilities.colours) == "T" else "R"
            )
        [line] = tile(mark, kind, 3, 1, capabilities)
        return (line[:2],)
    pixels = square_pixels(mark, kind, width, 2 * height, capabilities)
    lines = lines_of(pixels if height % 2 else pixels[1:-1], capabilities)
    middle, left = list(lines[len(lines) // 2]), width // 2 - 1
    papers = pixels[height][left : left + 3]
    if height == 1 and not mark.corners:
        if mark.hull and mark.figure is not Figure.FIRE:
            middle, papers = _deck(mark, papers, capabilities)
        elif mark in (WATER, SIGHT_COLUMN) and _is_rich(capabilities):
            ripple = _RIPPLES.get(kind, "   ")
            middle = [lettered(each, WATER.ink, papers[0], capabilities) for each in ripple]
    for at, paper in enumerate(papers):
        if cell := _character(mark, at, paper, height, capabilities):
            middle[left + at] = cell
    lines[len(lines) // 2] = tuple(middle)
    return tuple(lines)


def _is_rich(capabilities: Capabilities) -> bool:
    """Whether pictures come out well enough to stand in for some of a mark's characters."""
    shades = capabilities.colours in (ColorSystem.TRUECOLOR, ColorSystem.EIGHT_BIT)
    return shades and not capabilities.ascii_only


def _character(
    mark: Mark, at: int, paper: str, height: int, capabilities: Capabilities
) -> Cell | None:
    character, rich = mark.text[at], _is_rich(capabilities)
    if character == " " or (character == "≈" and rich and (height > 1 or mark.hull)):
        return None
    if character == "•" and capabilities.ascii_only:
        character = ":"
    ink = mark.ink or ink_for(paper, capabilities.colours)
    if mark.corners and (height == 1 or not shows_pictures(capabilities)):
        ink = ink_for(paper, capabilities.colours)
    if rich and mark.hull and not mark.lettered and character == mark.hull.initial:
        # It is there on every square, unseen, so that a copy of the screen is a fleet file.
        return lettered(character, paper, paper, capabilities)
    bold = character not in "·─│"
    return lettered(character, ink, paper, capabilities, bold=bold)


def _deck(mark: Mark, water: str, capabilities: Capabilities) -> tuple[list[Cell], str]:
    """A square of one line has too few pixels for a ship, which is made of characters instead."""
    assert mark.hull
    characters, paint = ships.deck(mark.hull, mark.place)
    if mark.hull.depth and mark.hull.coat is not Coat.WRECKED:
        paint = ";" if mark.hull.depth > ships.DEPTHS // 2 else "e"
    outer = (mark.place == 0, False, mark.place == mark.hull.length - 1)
    cells = []
    for character, is_end in zip(characters, outer, strict=True):
        if character in _ENDS and (is_end or mark.hull.vertical):
            shown = _ENDS[character] if capabilities.ascii_only else character
            cells.append(lettered(shown, paint, water[0], capabilities))
        else:
            fitting = character if _is_rich(capabilities) else " "
            ink = "x" if mark.hull.coat is Coat.WRECKED else "t" if paint in "fu" else "s"
            cells.append(lettered(fitting, ink, paint, capabilities))
    return cells, paint * 3
