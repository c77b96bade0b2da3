"""Squares and ships as people write them. Many spellings are read; nothing is guessed."""

import re
import unicodedata

from battleship.rules.square import COLUMNS, Ship, Square


class Unclear(ValueError):
    """The text has no single reading."""


class Miswritten(Unclear):
    """The text was meant to give squares, but not by a Latin letter and a number."""


class Misshapen(ValueError):
    """The squares can be read, and are not a ship."""


# Only forms that are the same character in another width or style. Unicode's own folding would
# also turn C² into C2.
_FOLD = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "‐‑‒–—−→"), ord("-"))
    | dict.fromkeys(map(ord, "\t\u00a0\u2009\u202f\u3000\"'`“”‘’()[]"), ord(" "))
    | dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
    | {ord("、"): ord(","), ord("。"): ord(".")}
)
_SQUARE = re.compile(
    r"(?:([A-Za-z])[ ,-]{0,3}([0-9]{1,4})|([0-9]{1,4})[ ,-]{0,3}([A-Za-z]))(?!\w)",
)
_BETWEEN_CALLS = re.compile(r"(?:[ ,;]|\band\b)*", re.IGNORECASE)
_BETWEEN_ENDS = re.compile(r"(?:[ ,;:|/>.*-]|\b(?:and|to)\b)*", re.IGNORECASE)
# "place", "Cruiser:", "3. Patrol boat," or "Cruiser (3)": short words could be mistyped squares.
_LABEL = re.compile(
    r"[ ,;|*-]*(?:[0-9]{1,2}[ .,;:|]+)?(?:[^\W\d_]{3,}\b[ ,;:|=-]*(?:[0-9]{1,2}\b[ ,;:|=-]*)?)*"
)
PLAIN_SQUARE = re.compile(r"\b[A-Za-z][0-9]{1,2}\b")
_PLAIN_SQUARES = re.compile(f"{PLAIN_SQUARE.pattern}.*{PLAIN_SQUARE.pattern}")
_SLIP = re.compile(r"[A-Za-z]{1,2}|[0-9]+|(?=.*[0-9])\w{1,4}")
_LONE_LETTER_OR_DIGIT = re.compile(r"(?<![^\W\d])[^\W\d_](?![^\W\d])|\d")
# "3,7", "(3, 7)", "x=3 y=7" or "row 7, column 3".
_TWO_NUMBERS = re.compile(
    r"(?<![A-Za-z0-9])[0-9]{1,2}\W+(?:(?:[xy]|row|col|column)\W+)?[0-9]{1,2}\b", re.IGNORECASE
)
NUMBERS_ONLY = (
    "Nothing says which number is the column, or whether counting starts at 0 or 1. "
    "Give each square as a column letter and a row number, like C7."
)


def fold(text: str) -> str:
    """Plain spaces, dashes, letters and digits in place of their typographic forms."""
    return text.translate(_FOLD).strip()


def parse_squares(text: str) -> list[Square]:
    """One square or several. They may lie off any grid: that is for the rules to say."""
    text = fold(text).rstrip(".! ")
    squares = _scan(text, _BETWEEN_CALLS)
    if not squares:
        latin = re.sub(r"[^\W\d\x00-\x7f]", "A", re.sub(r"\d", "1", text))
        if _scan(latin, _BETWEEN_CALLS):
            check_latin(text)
        if _TWO_NUMBERS.fullmatch(text):
            raise Miswritten(NUMBERS_ONLY)
        raise Unclear("That is not a square. Give a column letter and a row number, like C7.")
    return squares


def parse_ship(text: str) -> Ship:
    """A ship by its two ends or by all its squares, with or without a label."""
    text = unicodedata.normalize("NFC", fold(text))
    label = _LABEL.match(text)
    unlabelled = text[label.end() if label else 0 :]
    squares = _scan(text, _BETWEEN_ENDS) or _scan(unlabelled, _BETWEEN_ENDS) or _amid_notes(text)
    if not squares:
        if re.search(r"\d", text):
            check_latin("".join(_LONE_LETTER_OR_DIGIT.findall(text)))
        check_lettered(text)
        raise Unclear("That is unclear. Give a ship like D4-D6, or like D4 down 3.")
    ship = Ship(min(squares), max(squares))
    written = ("-" if len(squares) == 2 else ", ").join(map(str, squares[: len(COLUMNS)]))
    if len({square.column for square in squares}) > 1 and len({s.row for s in squares}) > 1:
        raise Misshapen(f"{written} is diagonal or bent. Give one ship, in a straight line.")
    if len(squares) > 2 and len(set(squares)) < len(squares):
        raise Misshapen(f"{written} names a square twice.")
    if len(squares) > 2 and len(squares) != ship.length:
        raise Misshapen(f"{written} has a gap. Give both ends, or every square.")
    return ship


def check_latin(text: str) -> None:
    """Raise `Miswritten` for a letter or digit of another alphabet, however like ours it looks.

    Cyrillic Es is drawn as C, yet on a Russian board it would be another column.
    """
    for character in text:
        if character.isascii() or not (character.isalpha() or character.isdecimal()):
            continue
        script = unicodedata.name(character, "").partition(" ")[0].title()
        kind, ours = ("letter", "A to Z") if character.isalpha() else ("digit", "0 to 9")
        if script in ("", "Latin") or unicodedata.normalize("NFKD", character)[0].isascii():
            raise Miswritten(f"{character} is not one of the plain {kind}s {ours}.")
        article = "an" if script[0] in "AEIOU" else "a"
        raise Miswritten(
            f"{character} is {article} {script} {kind}, not one of {ours}. "
            "Type it on a Latin keyboard layout."
        )


def check_lettered(text: str) -> None:
    """Raise `Miswritten` if the text has a pair of numbers, and no letter for a column."""
    letters = re.findall(r"(?<![^\W\d])[A-WZa-wz](?![^\W\d])", text)
    if pair := _TWO_NUMBERS.search(text):
        # In "3 7 H 4" the letter is a direction, and no part of a square.
        direction = re.match(r"\W+(?:[0-9]{1,2}\W+)?[HVhv]\b", text[pair.end() :])
        if len(letters) == bool(direction):
            raise Miswritten(NUMBERS_ONLY)


def _amid_notes(text: str) -> list[Square]:
    """Two or more squares with any words around them, as in a row of a table.

    One square would not do: "D4 down" is not a ship of length 1. Nor may the word on either side
    look like a mistyped square.
    """
    found = _PLAIN_SQUARES.search(text)
    if not found:
        return []
    before = re.findall(r"\w+", text[: found.start()])[-1:]
    after = re.findall(r"\w+", text[found.end() :])[:1]
    squares = _scan(found[0], _BETWEEN_ENDS)
    length = str(Ship(min(squares), max(squares)).length) if squares else ""
    words = [word for word in before if not word.isdigit()] + [w for w in after if w != length]
    return [] if any(map(_SLIP.fullmatch, words)) else squares


def _scan(text: str, between: re.Pattern[str]) -> list[Square]:
    """The squares that make up the whole text, or none if anything else is in it."""
    squares: list[Square] = []
    position = 0
    while True:
        if gap := between.match(text, position):
            position = gap.end()
        if position == len(text):
            return squares
        found = _SQUARE.match(text, position)
        if not found:
            return []
        letter, number = found[1] or found[4], found[2] or found[3]
        squares.append(Square(COLUMNS.index(letter.upper()), int(number) - 1))
        position = found.end()
