"""Pictures that move: each is a function of its size and of how far on it is, from 0 to 1."""

import math
from collections.abc import Callable
from functools import lru_cache

from rich.color import Color
from rich.region import Region

from battleship.ui.terminal.canvas import Canvas, Cell
from battleship.ui.widgets.art.board_colours import CLEAR, Pixels, colour, halves, scatter

_FLAME = "YYyyoorrRm"
_SPINS = 3


def _round(reach: int, paint: Callable[[float, float, float], str]) -> Pixels:
    """Odd across and even down, as a square is. `paint` is given a distance, a bearing and luck."""
    return tuple(
        "".join(
            paint(math.hypot(x, y + 0.5) / reach, math.atan2(y + 0.5, x), scatter(x + 99, y + 99))
            for x in range(-reach, reach + 1)
        )
        for y in range(-reach, reach)
    )


@lru_cache(maxsize=64)
def splash(square: int, progress: float) -> Pixels:
    """A white plume, which falls back and spreads in rings. `square` is in pixels."""
    reach = square + 2
    ring, plume = 0.25 + 0.7 * progress**0.7, 0.5 * math.sin(math.pi * min(1, 0.2 + progress * 1.3))
    thickness = 0.55 / reach

    def paint(distance: float, bearing: float, luck: float) -> str:
        if distance < plume * (0.85 + 0.2 * math.cos(7 * bearing)):
            return "I" if distance < plume * 0.6 or luck < 0.5 else "i"
        if abs(distance - ring) < thickness and luck > progress**2 - 0.2:
            return "Iie"[int(progress * 2.99)]
        if abs(distance - ring + 0.35) < thickness and progress > 0.5:
            return "i"
        return "I" if luck < 0.04 and distance < ring + 0.25 and progress < 0.6 else CLEAR

    return _round(reach, paint)


@lru_cache(maxsize=64)
def burst(square: int, progress: float) -> Pixels:
    """A ball of fire, which throws sparks, cools to smoke and clears from its heart."""
    reach = square * 3 // 2 + 2
    size = 0.3 + 0.45 * math.sqrt(progress)

    def paint(distance: float, bearing: float, luck: float) -> str:
        edge = size * (0.85 + 0.14 * math.cos(5 * bearing + 1) + 0.08 * math.cos(9 * bearing))
        if distance > edge:
            flying = abs(distance - 0.45 - 0.55 * progress) < 0.1 and luck < 0.12
            return "yo"[progress > 0.5] if flying else CLEAR
        if distance / edge < (progress - 0.5) * 2 + luck * 0.2 - 0.1 or luck < progress * 4 - 3:
            return CLEAR
        cooled = 0.7 * distance / edge + 0.55 * progress + 0.15 * luck - 0.15
        return _FLAME[max(0, min(len(_FLAME) - 1, int(cooled * len(_FLAME))))]

    return _round(reach, paint)


@lru_cache(maxsize=32)
def coin(reach: int, progress: float) -> Pixels:
    """It turns over and over, ever more slowly, and ends face up."""
    turn = abs(math.cos(math.pi * _SPINS * (1 - (1 - progress) ** 1.5)))

    def paint(distance: float, bearing: float, _luck: float) -> str:
        across, down = distance * math.cos(bearing), distance * math.sin(bearing)
        out = math.hypot(across, down / max(turn, 0.8 / reach))
        if out > 1:
            return CLEAR
        if out > 1 - 1.1 / reach:
            return "Y" if across + down < 0 else "o"
        return "O" if abs(out - 0.55) < 0.5 / reach and reach > 4 else "y"

    return _round(reach, paint)


def draw_over(canvas: Canvas, pixels: Pixels, x: int, y: int, within: Region) -> None:
    """Lay a picture on what is already there. Its middle goes at a column and a row of pixels."""
    capabilities, left, top = canvas.capabilities, x - len(pixels[0]) // 2, y - len(pixels) // 2
    clear = (CLEAR * len(pixels[0]),)
    rows = clear * (top % 2) + pixels + clear
    columns = range(within.x, min(canvas.width, within.x + within.width))
    lines = range(within.y, min(canvas.height, within.y + within.height))
    for line, upper, lower in zip(range(top // 2, lines.stop), rows[::2], rows[1::2], strict=False):
        for column, above, below in zip(range(left, columns.stop), upper, lower, strict=False):
            if (above != CLEAR or below != CLEAR) and line in lines and column in columns:
                old_above, old_below = _pixels_of(canvas.rows[line][column])
                canvas.rows[line][column] = halves(
                    old_above if above == CLEAR else colour(above, capabilities.colours),
                    old_below if below == CLEAR else colour(below, capabilities.colours),
                    capabilities,
                )


def _pixels_of(cell: Cell) -> tuple[Color | None, Color | None]:
    character, style = cell
    ink, paper = style.color, style.bgcolor
    return ink if character == "▀" else paper, ink if character == "▄" else paper
