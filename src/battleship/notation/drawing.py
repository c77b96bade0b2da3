"""A fleet drawn as a grid: in characters, in a spreadsheet, or copied from our own output."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

from battleship.notation.squares import Unclear
from battleship.rules.fleet import missing_lengths
from battleship.rules.ruleset import MAX_SIZE, MIN_SIZE, Rules
from battleship.rules.square import COLUMNS, Ship, Square

_WATER = {"", *".·•∙⋅・~≈-–—_+░⬜🟦🌊"}
_RINGS = {*"O0○◯□☐"}
"""Water or a miss, unless nothing else is drawn."""
_TIDY = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "│┃║"), "|")
    | dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000\"'`“”▀▄"), " ")
    | dict.fromkeys(map(ord, "\u200b\ufeff\ufe0f\x1a"))
    | {ord("…"): "..."}
)
_FITTING = r"[▐▌▗▖▝▘►●■╌═─()>/\\]"
_SCENERY = re.compile(rf"(?<=[A-Z]){_FITTING}|{_FITTING}(?=[A-Z])|(?<=·)~|~(?=·)")
"""What our own screen draws beside a ship's initial, and beside a dot of water."""
_COMMENT = re.compile(r"(?:^|\s)#+\s*(?=[^\W\d_]*[a-z])[^\W\d_]{3}.*")
_RULE = re.compile(r"[\s|:+=\u2500-\u257f-]*")
_FRAME = re.compile(r"[+:=\u2500-\u257f]|\|-+\|-")
_ROW_LABEL = re.compile(r"[\s|,;]*(?:[Rr]ow )?([0-9]{1,2}|[A-Za-z](?![A-Za-z]))(?:[:)]|\.(?= ))?")
_NUMBER_OR_LETTER = re.compile(r"[0-9]+|[^\W\d_]")
_RUN_OF_DIGITS = re.compile(r"[\s|]*(0?12345[0-9]{0,20})[\s|]*")
"""A heading with one digit for each column, in which 10 is 0."""
_MOST_LINES = 400
_MOST_TRIES = 3_000

_Marks = Mapping[Square, str]


class _Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Drawing:
    """The marked cells of a grid. Which ships they make up depends on the rules."""

    marks: _Marks
    width: int
    height: int
    labelled: tuple[bool, bool] = (False, False)
    """Whether its columns, and its rows, are named. Any others may have lost or gained a margin."""
    sheet: bool = False
    """It is a spreadsheet from its first cell, which is saved without its last empty rows."""

    @classmethod
    def find(cls, lines: Sequence[str]) -> Drawing | None:
        """The grid among these lines, if any. Raises `Unclear` for one that cannot be read.

        Of two grids side by side it takes the left, where we draw the player's own.
        """
        tidied = {
            number: _tidy(line)
            for number, line in islice(((n, s) for n, s in enumerate(lines, 1) if s), _MOST_LINES)
        }
        return _labelled(tidied) or _unlabelled(tidied)

    def ships(self, rules: Rules) -> list[Ship]:
        """The one fleet that is drawn; failing any, the ships as they look, to be found wanting.

        Raises `Unclear` if the marks can be divided into ships in two ways, or in none.
        """
        left, top = (self._margin(axis, rules.size) for axis in (0, 1))
        marks = {square.moved(-left, -top): mark for square, mark in self.marks.items()}
        groups = _groups(marks)
        bent = [group for group in groups if min(map(len, map(set, zip(*group, strict=True)))) > 1]
        if len(marks) == sum(rules.ships):
            fleets = list(islice(_fleets(rules, marks, [], count()), 2))
            if len(fleets) == 1:
                return fleets[0]
            if fleets:
                one, other = (
                    " and ".join(str(ship) for ship in ours if ship not in theirs)
                    for ours, theirs in (fleets, fleets[::-1])
                )
                raise Unclear(
                    f"ships run together, and could be {one}, or else {other}. "
                    "Draw each ship with a letter of its own."
                )
        if bent:
            raise Unclear(
                f"ships run together at {', '.join(map(str, sorted(bent[0])[:MAX_SIZE]))}, and "
                f"the marks do not make up {'' if rules.touching else 'separate '}ships of length "
                f"{', '.join(map(str, rules.ships))}."
            )
        return [Ship(min(group), max(group)) for group in groups]

    def _margin(self, axis: int, size: int) -> int:
        """How many columns (axis 0) or rows (axis 1) come before the grid's first."""
        if self.labelled[axis]:
            return 0
        drawn, used = (self.width, self.height)[axis], [square[axis] for square in self.marks]
        margins = range(max(0, max(used) - size + 1), min(*used, drawn - size) + 1)
        if len(margins) == 1:
            return margins[0]
        # Some spreadsheets drop the first empty rows too, but this one has kept some.
        if self.sheet and drawn < size and min(used) > 0:
            return 0
        line = ("column", "row")[axis]
        starts = " or ".join(str(margin + 1) for margin in margins[:3])
        either = f", so it could begin at its {line} {starts}" if margins else ""
        raise Unclear(
            f"the drawing has {drawn} {line}s and the grid has {size}{either}. "
            f"Draw exactly {size}, or put letters above the columns and numbers before the rows."
        )


# Finding the cells


def _tidy(line: str) -> str:
    unquoted = re.sub('"([,;])"', r"\1", line)
    return _COMMENT.sub("", unquoted.translate(_TIDY).replace("][", "|")).rstrip(" ")


def _labelled(lines: Mapping[int, str]) -> Drawing | None:
    """A grid under a heading such as A B C D E, with a label before each row."""
    headings = [(number, found) for number, line in lines.items() if (found := _heading(line))]
    for top, heading in headings[:1]:
        rows = _numbered_rows({n: line for n, line in lines.items() if n > top})
        if len(rows) < MIN_SIZE:
            return None
        last = max(number for number, _ in rows.values())
        if len(_numbered_rows({n: line for n, line in lines.items() if n > last})) >= MIN_SIZE:
            raise Unclear(f"a second grid is drawn below line {last}. Keep only one.")
        lettered = next(iter(rows)).isalpha()
        places = _places(list(rows))
        cells = {}
        for label, (number, start) in rows.items():
            row = _under_heading(lines[number], start, label, lines[top], heading)
            if row is None:
                raise Unclear(f"line {number} does not have one cell under each heading.")
            for column, cell in enumerate(row):
                # Many boards letter their rows. A square keeps the name that its labels give it.
                at = (places[label], column) if lettered else (column, places[label])
                cells[Square(*at)] = cell
        return Drawing(_marks(cells), len(heading), len(rows), (True, True))
    return None


def _heading(line: str) -> list[int]:
    """Where the first grid's column labels stand, if this line has them."""
    if digits := _RUN_OF_DIGITS.fullmatch(line):
        return list(range(*digits.span(1))) if digits[1] in "0123456789" * 3 else []
    found = re.search(r"(?<![^\W\d_])A\W*B\W*C\W*D\W*E|\b(?:0\W+)?1\W+2\W+3\W+4\W+5", line, re.I)
    if not found:
        return []
    labels = list(islice(_NUMBER_OR_LETTER.finditer(line, found.start()), MAX_SIZE))
    first = labels[0][0]
    expected = COLUMNS if first.isalpha() else [str(int(first) + n) for n in range(MAX_SIZE)]
    places = []
    for label, name in zip(labels, expected, strict=False):
        if label[0].upper() != name and (first, name, label[0]) != ("1", "10", "0"):
            break
        places.append(label.end() - 1)
    return places


def _numbered_rows(lines: Mapping[int, str]) -> dict[str, tuple[int, int]]:
    """The first run of lines whose labels count up or down: each one's number, and label's end."""
    rows: dict[str, tuple[int, int]] = {}
    steps: list[int] = []
    for number, line in lines.items():
        if not (found := _ROW_LABEL.match(line)):
            continue
        label = found[1].upper()
        # Unlike a key such as "0 = water", a tenth row is as long as the ninth.
        if label == "0" and steps[-2:] == [8, 9] and len(line) == len(lines[max(rows.values())[0]]):
            label = "10"
        step = int(label) if label.isdigit() else 100 + ord(label)
        if steps and (abs(step - steps[-1]) != 1 or step in steps):
            if len(rows) >= MIN_SIZE:
                break
            rows, steps = {}, []
        rows[label], steps = (number, found.end()), [*steps, step]
    return rows if len(rows) <= MAX_SIZE else {}


def _places(labels: Sequence[str]) -> dict[str, int]:
    """Each row's place by its label, counted from 0 as the labels themselves may be."""
    if labels[0].isalpha():
        return {label: COLUMNS.index(label) for label in labels}
    numbers = [int(label) for label in labels]
    if max(numbers) > MAX_SIZE:
        raise Unclear(f"no grid has a row {max(numbers)}.")
    return {label: int(label) - min(1, *numbers) for label in labels}


def _under_heading(
    line: str, start: int, label: str, heading: str, places: Sequence[int]
) -> list[str] | None:
    """One row's cells, which begin at `start`, or None if they cannot be matched to the heading."""
    width = len(places)
    between = heading[places[0] + 1 : places[1]]
    if separator := next((each for each in ",;\t|" if each in between), None):
        skipped = heading.count(separator, 0, places[0])
        if line.count(separator, 0, start) >= skipped:  # the heading has no cell for the corner
            skipped = line.count(separator, 0, start) + 1
        cells = line.split(separator)[skipped : skipped + width]
        # Empty cells at the end of a row may be dropped, but water that is drawn never is.
        return None if len(cells) < width and _draws_water(cells) else cells
    if between:
        line = _SCENERY.sub(" ", line)
    # Counting needs no alignment, which a copy's first line often loses.
    words = line[start:].replace("|", " ").split()
    if words[width : width + 1] == [label]:  # a second grid, or the label again
        del words[width:]
    cells = list(words[0]) if len(words) == 1 else words
    if len(cells) == width:
        return cells
    return _by_position(line.replace("|", " "), start, places)


def _by_position(line: str, start: int, places: Sequence[int]) -> list[str] | None:
    """For water left blank, and for marks so wide that they meet, as on our screen."""
    pitch = places[-2] - places[-3]
    before, after = pitch // 2, (pitch + 1) // 2
    if pitch < 1 or places[0] - before < start or line[start : places[0] - before].strip():
        return None
    line = line.ljust(places[-1] + after)
    cells = [line[place - before : place + after] for place in places]
    may_be_blank = not _draws_water(cells)
    centred = all(cell[before] != " " or (may_be_blank and cell.isspace()) for cell in cells)
    # A heading that has slipped to the left leaves a row's last cells beyond its end.
    return cells if centred and not line[places[-1] + after :][:2].strip() else None


def _draws_water(cells: Iterable[str]) -> bool:
    return any(cell.strip() in _WATER - {""} for cell in cells)


def _unlabelled(lines: Mapping[int, str]) -> Drawing | None:
    """A block of rows that have only marks in them, and perhaps a number before each."""
    numbered = _numbered_rows(lines)
    if len(numbered) >= MIN_SIZE and next(iter(numbered)).isdigit():
        rest = {n: re.sub(r"^ *[,;\t]", "", lines[n][start:]) for n, start in numbered.values()}
        rows = _block(rest)
        if len(rows) == len(numbered):
            places = _places(list(numbered)).values()
            return _drawing(dict(zip(places, rows, strict=True)), numbered=True, sheet=False)
    rows = _block(lines)
    if len(rows) < MIN_SIZE:
        return None
    whole = [row.line for row in rows] == list(range(1, len(rows) + 1))
    sheet = whole and any(not cell.strip() for cell in rows[0].cells)
    return _drawing(dict(enumerate(rows)), numbered=False, sheet=sheet)


def _block(lines: Mapping[int, str]) -> list[_Row]:
    """The lines that look like rows, under whichever separator finds the most."""
    words = Counter(re.findall(r"[^\W\d_]{3,}", " ".join(lines.values())))
    dashes = any(re.search(r"--\w|\w--|- \w|\w -|-#|#-", line) for line in lines.values())

    def is_mark(cell: str) -> bool:
        if re.fullmatch(r"[^\W\d_]{3,}(?: \w+)?", cell):
            return words[cell.split()[0]] > 1  # a ship's name, unlike a title, is repeated
        return len(cell.strip("[]")) < 3 and not re.search(r"\w\d|\d\w", cell)

    def split(line: str, separator: str) -> list[str]:
        if _RULE.fullmatch(line) and (_FRAME.search(line) or ("-" in line and not dashes)):
            return []
        if _heading(line):
            return []
        if not separator and (framed := re.fullmatch(r"\s*\|([^|a-z]+)\|", line)):
            return list(framed[1])
        line = re.sub(r"^\s*[|\[]+|[|\]]+,?\s*$", "", line)
        if separator:
            cells = line.split(None if separator == " " else separator)
            return cells if all(is_mark(cell.strip()) for cell in cells) else []
        line = line.strip().rstrip(",;")
        return list(line) if not re.search(r"[\s,;]", line) and _is_row(line) else []

    blocks = []
    for separator in (",", ";", "\t", "|", " ", ""):
        rows = [_Row(number, split(line, separator)) for number, line in lines.items()]
        blocks.append([row for row in rows if len(row.cells) >= MIN_SIZE])
    return max(blocks, key=len)


def _is_row(line: str) -> bool:
    """Unlike a word or a ship's ends, a row has water in it or repeats its marks."""
    if re.search(r"[A-Za-z][1-9]", line):
        return False
    return sum(mark in _WATER for mark in line) > 2 or 2 * len(set(line)) <= len(line) + 1


def _drawing(rows: Mapping[int, _Row], *, numbered: bool, sheet: bool) -> Drawing | None:
    cells = {Square(x, y): cell for y, row in rows.items() for x, cell in enumerate(row.cells)}
    shown = Counter(map(_mark, cells.values()))
    water = sum(shown[mark] for mark in _WATER | _RINGS) or max(shown.values())
    numbers = sum(number for mark, number in shown.items() if mark.isdigit())
    # A table of numbers is not a drawing, and nor is a list of ships with their squares spaced.
    if water < len(cells) * (0.4 if numbers else 0.1):
        return None
    if shown.most_common(1)[0][0]:
        # Water is drawn, so an empty cell or row is no part of the grid.
        drawn = [_Row(n, [cell for cell in row if cell.strip()]) for n, row in rows.values()]
        if len({len(row.cells) for row in drawn} - {0}) == 1 and shown[""]:
            kept = dict(zip(rows, drawn, strict=True))
            kept = kept if numbered else dict(enumerate(row for row in drawn if row.cells))
            return _drawing(kept, numbered=numbered, sheet=False)
    [(width, _)] = Counter(len(row.cells) for row in rows.values()).most_common(1)
    for number, row in rows.values():
        if len(row) != width:
            raise Unclear(f"line {number} has {len(row)} cells, and other rows have {width}.")
    return Drawing(_marks(cells), width, len(rows), (False, numbered), sheet)


# Telling ships from water, and from one another


def _mark(cell: str) -> str:
    """What a cell shows, without the brackets of a cursor or the cross on a ship that is hit."""
    text = unicodedata.normalize("NFC", cell).strip().upper()
    if len(text) > 1:
        text = text.strip("[]!»«<>≈~ ")
    if len(text) == 2 and text[0] != text[1]:
        text = re.sub("[XO○]", "", text, count=1)
    return text[0] if len(set(text)) == 1 else text


def _marks(cells: Mapping[Square, str]) -> _Marks:
    shown = {square: _mark(cell) for square, cell in cells.items()}
    counts = Counter(shown.values())
    ships = set(counts) - _WATER
    if not set(counts) & (_WATER | _RINGS):
        ships -= {mark for mark, _ in counts.most_common(1)}
    if not ships - _RINGS and len(ships) < len(counts):
        ships &= _RINGS
    else:
        ships -= _RINGS
    if not ships:
        raise Unclear("no ship is drawn on the grid.")
    # Letters tell ships apart, but <==> is one ship.
    return {at: mark if mark[0].isalnum() else "" for at, mark in shown.items() if mark in ships}


def _groups(marks: _Marks) -> list[set[Square]]:
    """Squares with the same mark that are joined edge to edge."""
    groups, left = [], set(marks)
    while left:
        group, edge = set(), [min(left)]
        while edge:
            square = edge.pop()
            if square in left:
                left.remove(square)
                group.add(square)
                beside = (square.moved(*step) for step in ((1, 0), (-1, 0), (0, 1), (0, -1)))
                edge += [other for other in beside if marks.get(other) == marks[square]]
        groups.append(group)
    return groups


def _fleets(
    rules: Rules, marks: _Marks, placed: list[Ship], tries: Iterator[int]
) -> Iterator[list[Ship]]:
    """Each legal fleet that covers the marks. The first mark is always the start of a ship."""
    if not marks:
        yield placed
        return
    if next(tries) > _MOST_TRIES:
        raise Unclear("too many ships run together. Draw each with a letter of its own.")
    first, lengths = min(marks), missing_lengths(rules, placed)
    if _count_starts(marks) > len(lengths):
        return
    for step in ((1, 0), (0, 1)):
        rest, last = dict(marks), first
        while rest.pop(last, None) == marks[first]:
            ship, last = Ship(first, last), last.moved(*step)
            again = ship.length == 1 and step == (0, 1)
            if ship.length in lengths and not again and _may_lie(rules, ship, placed):
                yield from _fleets(rules, rest, [*placed, ship], tries)


def _count_starts(marks: _Marks) -> int:
    """A mark with none like it to its left or above can only be the start of a ship."""
    return sum(
        mark not in (marks.get(at.moved(-1, 0)), marks.get(at.moved(0, -1)))
        for at, mark in marks.items()
    )


def _may_lie(rules: Rules, ship: Ship, placed: Sequence[Ship]) -> bool:
    return rules.touching or all(ship.distance(other) > 1 for other in placed)
