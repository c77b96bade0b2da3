"""A frame as a self-contained SVG."""

from collections.abc import Iterator
from html import escape

from rich.color import Color

from battleship.ui.terminal.canvas import Canvas, Cell

TEXT, BACKGROUND = "#d8dee4", "#14181d"
"""The colours where no style gives one."""

_WIDTH, _HEIGHT, _MARGIN = 9, 18, 18
_FONT = "'DejaVu Sans Mono',Menlo,Consolas,monospace"
# Drawn as shapes, since a font's blocks leave gaps: where each starts in its cell, and its height.
_BLOCKS = {"█": (0, _HEIGHT), "▀": (0, _HEIGHT // 2), "▄": (_HEIGHT // 2, _HEIGHT // 2)}
_NOT_XML = {0xFFFE: "?", 0xFFFF: "?"}


def frame_svg(canvas: Canvas) -> str:
    width, height = canvas.width * _WIDTH + 2 * _MARGIN, canvas.height * _HEIGHT + 2 * _MARGIN
    rows = [(_MARGIN + y * _HEIGHT, row) for y, row in enumerate(canvas.rows)]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="{_FONT}" font-size="15">',
            f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>',
            '<g shape-rendering="crispEdges">',
            *(shape for top, row in rows for shape in _shapes(top, row)),
            "</g>",
            *(text for top, row in rows for text in _texts(top, row)),
            "</svg>\n",
        ]
    )


def _shapes(top: int, row: list[Cell]) -> Iterator[str]:
    backs = [(0, _HEIGHT, _hex(style.bgcolor)) if style.bgcolor else None for _, style in row]
    blocks = [(*_BLOCKS[t], _hex(style.color)) if t in _BLOCKS else None for t, style in row]
    for layer in (backs, blocks):
        start = 0
        for x, shape in enumerate([*layer[1:], None], 1):
            if (last := layer[start]) != shape:
                if last:
                    yield (
                        f'<rect x="{_MARGIN + start * _WIDTH}" y="{top + last[0]}" '
                        f'width="{(x - start) * _WIDTH}" height="{last[1]}" fill="{last[2]}"/>'
                    )
                start = min(x, len(layer) - 1)


def _texts(top: int, row: list[Cell]) -> Iterator[str]:
    """Each word is put in its own place, so that the columns line up in any font."""
    x = 0
    while x < len(row):
        start, style, word = x, row[x][1], ""
        while x < len(row) and row[x][1] == style and row[x][0] != " " and row[x][0] not in _BLOCKS:
            word += row[x][0]
            x += 1
        if word:
            weight = ' font-weight="bold"' if style.bold else ""
            stretch = f' textLength="{(x - start) * _WIDTH}"' if len(word) > 1 else ""
            yield (
                f'<text x="{_MARGIN + start * _WIDTH}" y="{top + 14}" '
                f'fill="{_hex(style.color)}"{weight}{stretch}>'
                f"{escape(word.translate(_NOT_XML))}</text>"
            )
        x = max(x, start + 1)


def _hex(colour: Color | None) -> str:
    return colour.get_truecolor().hex if colour else TEXT
