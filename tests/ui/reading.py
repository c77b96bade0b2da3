"""Reads a grid off the screen as a player does, by its labels."""

import re

from battleship.notation.squares import parse_squares

_SCENERY = "▀▄▐▌▗▖▝▘►●■╌═~"
"""What is drawn beside a mark, and means nothing."""


def place_of(rows, square, *, own=False):
    """The column and line of a square's mark. Raises `LookupError` if it is not in view."""
    [(column, row)] = parse_squares(square)
    tops = [y for y, line in enumerate(rows) if re.fullmatch(r"( +[A-Z]){6,} *", line)]
    top = tops[0 if own else -1]
    grid = list(re.finditer("[A-Z]", rows[top]))
    if len(tops) == 1:
        grid = grid[: len(grid) // 2] if own else grid[len(grid) // 2 :]
    x = {found[0]: found.start() for found in grid}[chr(ord("A") + column)]
    margin = slice(max(0, grid[0].start() - 6), grid[0].start())
    label = re.compile(rf"(?<!\d){row + 1}(?!\d)")
    lines = [y for y in range(top, len(rows)) if label.search(rows[y][margin])]
    return x, lines[0]


def mark_at(rows, square, *, own=False):
    x, y = place_of(rows, square, own=own)
    left, middle, right = rows[y][x - 1 : x + 2]
    beside = _SCENERY if middle == "─" else f"{_SCENERY}─·"
    return (" " if left in beside else left) + middle + (" " if right in beside else right)
