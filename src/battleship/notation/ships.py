"""A ship as somebody wrote it, in any form, and which of its readings the rules leave standing."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from battleship.notation.squares import Misshapen, Unclear, check_lettered, fold, parse_ship
from battleship.rules.fleet import Misplaced, check_ship, missing_lengths, ship_names
from battleship.rules.ruleset import MAX_SIZE, Rules
from battleship.rules.square import COLUMNS, Ship, Square

_STEPS = {"across": (1, 0), "down": (0, 1), "left": (-1, 0), "up": (0, -1)}
_AXES = {
    **dict.fromkeys(["h", "hor", "horz", "horiz", "horizontal", "horizontally"], "across"),
    **dict.fromkeys(["a", "across", "sideways"], "across"),
    **dict.fromkeys(["v", "ver", "vert", "vertical", "vertically"], "down"),
}
_WAYS = {
    **dict.fromkeys(["r", "e", "right", "rightward", "rightwards", "east", "eastward"], "across"),
    **dict.fromkeys(["d", "s", "down", "downward", "downwards", "south", "southward"], "down"),
    **dict.fromkeys(["l", "w", "left", "leftward", "leftwards", "west", "westward"], "left"),
    **dict.fromkeys(["u", "n", "up", "upward", "upwards", "north", "northward"], "up"),
}
_ARROWS = {"→": "right", "↓": "down", "←": "left", "↑": "up", "↔": "across", "↕": "vertical"}
_SHORT_WORDS = {"at", "on", "in", "of", "is", "to", "my"}
_CONTRARY = {"not", "diagonal", "diagonally"}
_MOST_WORDS = 30
"""Trying each place in a longer line for the square would take too long."""

_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_NAME = re.compile(r"[^\W\d_]{3}")
_NOTES = re.compile(r"(?:\W*\b[^\W\d_]{3,})+\W*$")
_JOINED = re.compile(r"\b([a-z])([0-9]{1,2})(?=[hv]?\b)|\b([0-9]{1,2})([a-z])\b")
_APART = re.compile(r"(?=\b([a-z])[ ,;|-]+([0-9]{1,2})\b|\b([0-9]{1,2})[ ,;|-]+([a-z])\b)")
_PREAMBLE = re.compile(r"^\W*[0-9]+\.|\ba (?=[a-z]{3})|\b[uq]-(?=boat|ship)")
"""The number of a line in a list, and letters that are no direction: a cruiser, U-boat."""
_UP_TO = re.compile(r" *(?:-+>?|\.\.+|\bto\b) *(?:[a-z][ ,]*[0-9]|[^hv]\b\W*$)")
"""What follows the first of two ends, even if the second has lost its number."""
_EARLY_DIRECTION = re.compile(r"\b([hv])\b|^\W*[0-9]+\W+([a-z])\W+[0-9]+\W+[a-z]\W*$")
"""A lone H or V, or the first letter in a line such as 4,d,1,a."""


class _Run(NamedTuple):
    """One end of a ship and the way that it lies from there."""

    start: Square
    way: str
    length: int | None
    before: bool
    """The number stood before the square, as does the number of a row or of "Cruiser 2"."""
    letter: str
    """The direction, if it was one letter and so could be a column."""

    def ship(self, length: int) -> Ship:
        columns, rows = _STEPS[self.way]
        end = self.start.moved(columns * (length - 1), rows * (length - 1))
        if length < 1 or not (self.start.on_grid(MAX_SIZE) and end.on_grid(MAX_SIZE)):
            fault = "runs off the grid" if length else "has no length"
            raise Misshapen(f"{self.start} {self.way} {length} {fault}.")
        return Ship(min(self.start, end), max(self.start, end))


@dataclass(frozen=True, slots=True)
class WrittenShip:
    """Every reading of one line that gives a ship: by its ends, or by one end and a direction.

    A name has a length only under some rules, and H is both a column and a direction. So which
    ship was meant may stay open until the rules are known.
    """

    ends: Ship | None
    runs: tuple[_Run, ...] = ()
    text: str = ""
    """In lower case. It may have the ship's name in it."""
    spaced: bool = False
    """Each letter stands apart from its number, as in H 1 H 3, so the spelling settles nothing."""

    @classmethod
    def parse(cls, text: str) -> WrittenShip:
        """Raises `Unclear` or `Misshapen` if no rules could make a ship of it."""
        plain = unicodedata.normalize("NFC", fold(text)).lower()
        joined = list(_JOINED.finditer(plain))
        runs = _runs(plain, joined)
        if not runs and (arrows := [_ARROWS[arrow] for arrow in _ARROWS if arrow in text]):
            runs = _runs(f"{plain} {' '.join(arrows)}", joined)
        if not joined and len(re.findall("[0-9]+", plain)) > 1:
            # Between squares that are spelt alike, only H and V may be anything but columns.
            runs = tuple(run for run in runs if run.letter in ("", "h", "v"))
        try:
            ends: Ship | None = parse_ship(_NOTES.sub("", plain) if runs else text)
        except Unclear:
            if not runs:
                raise
            ends = None
        except Misshapen as error:
            if not runs:
                raise Misshapen(_why_misshapen(plain, error)) from None
            ends = None
        if ends and ends.length == 1 and any(not run.letter for run in runs):
            ends = None  # "down 3 from B2" is not a ship of one square with a label
        return cls(ends, runs, plain, spaced=not joined)

    @property
    def is_evident(self) -> bool:
        """Whether it is plainly a ship, and no chance pairing of a letter with a number."""
        if self.ends:
            return self.ends.length > 1
        return (
            not self.spaced or any(run.length for run in self.runs) or bool(_NAME.search(self.text))
        )

    def like(self, others: Sequence[WrittenShip]) -> WrittenShip:
        """Without a reading that the other lines of a table show not to be its form."""
        alike = [other for other in others if other.spaced and not (other.ends and other.runs)]
        if not (self.spaced and self.ends and self.runs and alike):
            return self
        if all(other.ends for other in alike):
            return WrittenShip(self.ends)
        if all(other.runs for other in alike):
            return WrittenShip(None, self.runs, self.text, spaced=True)
        return self

    def readings(self, rules: Rules) -> list[Ship]:
        """Each ship that it could be, legal or not. Raises `Unclear` or `Misshapen` for none."""
        named = self._named_length(rules)
        agreeing = [run for run in self.runs if named and run.length == named]
        ships: list[Ship] = []
        fault: ValueError | None = None
        for run in agreeing or self.runs:
            lengths = [run.length] if run.length is not None else []
            lengths += [named] if named and (run.before or not lengths) else []
            for length in lengths:
                try:
                    ships.append(run.ship(length))
                except Misshapen as error:
                    fault = error
        if ships := list(dict.fromkeys([*ships, *filter(None, [self.ends])])):
            return ships
        start, way, *_ = self.runs[0]
        names = ", ".join(name.name for name in ship_names(rules.ships))
        raise fault or Unclear(
            f"How long is it? Add the length, like {start} {way} {rules.ships[-1]}, "
            f"or one ship's name: {names}."
        )

    def under(self, rules: Rules, others: Sequence[Ship] = ()) -> Ship:
        """The one ship meant, beside those already placed. It may still break a rule of placing.

        Raises `Unclear`, naming the readings, if there is no one such ship.
        """
        first, *rest = readings = self.readings(rules)
        fitting = [ship for ship in readings if _fits(rules, ship, others)]
        if self._leans_to(first, rules) and first.length in missing_lengths(rules, others):
            # One who runs a ship off the grid is told so, and is not given another ship.
            fitting = [first] if first in fitting else [first, *fitting]
        if len(fitting) > 1:
            raise Unclear(
                f"That could be {' or '.join(map(str, fitting))}. Give the ship by its two ends."
            )
        if not fitting and self.spaced and first.length == 1:
            check_lettered(self.text)  # as in "Carrier 1 1 H", which is not the square 1H
        known = (ship for ship in [*rest[::-1], first] if ship.length in rules.ships)
        return fitting[0] if fitting else next(known, first)

    def _leans_to(self, ship: Ship, rules: Rules) -> bool:
        """One who writes H6 as one word would write H3 so too: in H6 H 3, H is the direction."""
        if self.spaced or self.ends in (None, ship) or self.runs[0].letter not in ("h", "v"):
            return False
        return self._named_length(rules) in (None, ship.length)

    def _named_length(self, rules: Rules) -> int | None:
        """A name may be cut short, as in "sub", or be in two words, as in "battle ship"."""
        words = _TOKEN.findall(self.text)
        words = [word for word in (*words, *map("".join, pairwise(words))) if len(word) > 2]
        lengths = {
            length
            for length, (_, name) in zip(rules.ships, ship_names(rules.ships), strict=True)
            if any(map(re.sub("[ -]", "", name).lower().startswith, words))
        }
        return lengths.pop() if len(lengths) == 1 else None


def _fits(rules: Rules, ship: Ship, others: Sequence[Ship]) -> bool:
    try:
        check_ship(rules, ship, others)
    except Misplaced:
        return False
    return True


def _runs(text: str, joined: Sequence[re.Match[str]]) -> tuple[_Run, ...]:
    """Each way to take the text as one square and a direction, with perhaps a length and words."""
    if len(_TOKEN.findall(text)) > _MOST_WORDS:
        return ()
    runs = []
    for start, before, after in _squares(text, joined):
        if _UP_TO.match(after):
            continue
        earlier = _TOKEN.findall(_PREAMBLE.sub("", before))
        later = _TOKEN.findall(after)
        directions = [word for word in earlier + later if word in _AXES or word in _WAYS]
        others = [word for word in earlier + later if word not in directions]
        lengths = [word for word in later if word.isdecimal()]
        numbers = lengths or [word for word in earlier if word.isdecimal()]
        way = _way(directions)
        if way and len(lengths) < 2 and all(map(_is_harmless, others)):
            letter = directions[0] if len(directions[0]) == len(directions) == 1 else ""
            if joined or not letter or letter in later:
                length = int(numbers[-1]) if numbers else None
                runs.append(_Run(start, way, length, before=not lengths, letter=letter))
    return tuple(runs)


def _squares(text: str, joined: Sequence[re.Match[str]]) -> Iterator[tuple[Square, str, str]]:
    """What could be the line's only square, with the text before it and after it."""
    letter_first = [found for found in joined if found[1]]
    if len(letter_first or joined) > 1:
        return
    for found in letter_first or joined or _APART.finditer(text):
        letter, number = found[1] or found[4], found[2] or found[3]
        square = Square(COLUMNS.index(letter.upper()), int(number) - 1)
        yield square, text[: found.start()], text[max(found.end(2), found.end(4)) :]


def _way(directions: Sequence[str]) -> str | None:
    """The one way that all the words allow: "vertical" and "up" agree."""
    axes = {_AXES[word] for word in directions if word in _AXES}
    ways = {_WAYS[word] for word in directions if word in _WAYS} or axes
    upright = {way in ("up", "down") for way in axes | ways}
    # Beside another direction, a letter is more likely a column.
    mixed = len(directions) > 1 and min(map(len, directions)) == 1
    return ways.pop() if len(ways) == len(upright) == 1 and not mixed else None


def _is_harmless(word: str) -> bool:
    """Whether it can be passed over. A short word could be a mistyped square."""
    if word.isdecimal():
        return word.isascii() and len(word) < 3
    shortest = 3 if word.isascii() else 2
    return word not in _CONTRARY and (len(word) >= shortest or word in _SHORT_WORDS)


def _why_misshapen(text: str, error: Misshapen) -> str:
    """B2 H5 may be a slip for B2 B5, so its reading as a direction is offered and not taken."""
    found = re.search(r"\b([a-z])[ ,;]*([0-9]{1,2})[ ,;]+([a-z])[ ,;]*([0-9]{1,2})\W*$", text)
    if found and (way := _way([found[3]])) and len(re.findall(r"\b[a-z] ?,?[0-9]", text)) == 2:
        letter, square = found[3].upper(), found[1].upper() + found[2]
        return f"{error} If {letter} is a direction, write {square} {way} {found[4]}."
    # In 4,v,1,a the squares V4 and A1 are our own pairing, which the writer would not recognise.
    found = None if _JOINED.search(text) else _EARLY_DIRECTION.search(text)
    if found and (way := _way([letter := found[1] or found[2]])):
        return (
            f"That is unclear. If {letter.upper()} is a direction, the square must come first, "
            f"like D4 {way} 3. If it is a column, the squares are not one straight ship."
        )
    return str(error)
