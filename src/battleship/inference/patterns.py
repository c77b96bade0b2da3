"""The paper game's advice as sets of squares: carry on a line, and search on a chequerboard."""

from battleship.inference.geometry import Geometry


def line_ends(board: Geometry, hits: int) -> int:
    """The squares that would carry on a line of two or more of these hits."""
    across, down = hits & board.beside(hits), hits & board.above_and_below(hits)
    return (board.beside(across) | board.above_and_below(down)) & ~hits


def search_pattern(board: Geometry, water: int, shortest: int) -> int:
    """Of the sets of diagonals sure to find the shortest ship, the one with least left to call.

    For a ship of length 2 that is one colour of a chequerboard.
    """
    if shortest == 1:
        return 0
    possible = board.reach(water, shortest)
    return min((pattern & possible for pattern in board.diagonals(shortest)), key=int.bit_count)
