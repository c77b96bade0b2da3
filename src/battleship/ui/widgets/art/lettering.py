"""Large words, in a face of five pixels that has capitals, figures and a few signs."""

from functools import lru_cache

from battleship.ui.widgets.art.board_colours import CLEAR, Pixels, flat, over, resized

GOLD, STEEL, EMBER = "PGGOo", "TTthh", "oorrR"
"""The paints of a word, from the top down."""

_FACE = {
    "A": ".##. #..# #### #..# #..#",
    "B": "###. #..# ###. #..# ###.",
    "C": ".### #... #... #... .###",
    "D": "###. #..# #..# #..# ###.",
    "E": "### #.. ##. #.. ###",
    "F": "### #.. ##. #.. #..",
    "G": ".### #... #.## #..# .###",
    "H": "#..# #..# #### #..# #..#",
    "I": "### .#. .#. .#. ###",
    "J": "..# ..# ..# #.# .#.",
    "K": "#..# #.#. ##.. #.#. #..#",
    "L": "#.. #.. #.. #.. ###",
    "M": "#...# ##.## #.#.# #...# #...#",
    "N": "#..# ##.# #.## #..# #..#",
    "O": ".##. #..# #..# #..# .##.",
    "P": "###. #..# ###. #... #...",
    "Q": ".##. #..# #..# #.#. .#.#",
    "R": "###. #..# ###. #.#. #..#",
    "S": ".### #... .##. ...# ###.",
    "T": "### .#. .#. .#. .#.",
    "U": "#..# #..# #..# #..# .##.",
    "V": "#...# #...# #...# .#.#. ..#..",
    "W": "#...# #...# #.#.# ##.## #...#",
    "X": "#.# #.# .#. #.# #.#",
    "Y": "#...# .#.#. ..#.. ..#.. ..#..",
    "Z": "#### ...# .##. #... ####",
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# .#. .#.",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "+": "... .#. ### .#. ...",
    "-": ".. .. ## .. ..",
    ".": ". . . . #",
    ":": ". # . # .",
    "(": ".# #. #. #. .#",
    ")": "#. .# .# .# #.",
    " ": ". . . . .",
}


def can_spell(text: str) -> bool:
    return bool(text) and _FACE.keys() >= set(text)


@lru_cache(maxsize=128)
def word(text: str, shades: str, scale: int = 1) -> Pixels:
    """Above the smallest scale it has a shadow, which adds a pixel each way."""
    rows = zip(*(_FACE[letter].split() for letter in text), strict=True)
    small = tuple(
        CLEAR.join(row).replace("#", shade) for row, shade in zip(rows, shades, strict=True)
    )
    if scale == 1:
        return small
    width, height = len(small[0]) * scale, len(small) * scale
    large = resized(small, width, height)
    shadow = tuple("".join(CLEAR if paint == CLEAR else "z" for paint in row) for row in large)
    return over(over(flat(CLEAR, width + 1, height + 1), shadow, 1, 1), large)
