"""Fleet files: a list of ships or a drawn grid, however the editor or spreadsheet saved it."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from battleship.notation import fleetjson
from battleship.notation.drawing import Drawing
from battleship.notation.ships import WrittenShip
from battleship.notation.squares import (
    NUMBERS_ONLY,
    PLAIN_SQUARE,
    Misshapen,
    Miswritten,
    Unclear,
    fold,
)
from battleship.rules.fleet import Fleet, Incomplete, Misplaced, as_fleet, check_clear, check_fleet
from battleship.rules.ruleset import MAX_SHIPS, Rules
from battleship.rules.square import Ship

MAX_FLEET_FILE = 64 * 1024

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_ADVICE = "A fleet file is plain text with one ship a line, like D4-D6."
_NOT_TEXT = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\0", b"MM\0*"): "a picture",
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a spreadsheet, a document or an archive",
    (b"%PDF",): "a PDF",
    (b"{\\rtf",): "rich text",
}
_SPACED_SQUARE = re.compile(r"\b[A-WZa-wz]\W{1,3}[0-9]{1,2}\b")
_AXES = re.compile(r"\bx[01]\W+y[01]\b", re.IGNORECASE)
"""The header x1,y1,x2,y2 of a table of numbers, whose names look like squares."""
_FEW_NUMBERS = 6
"""More than a title or a date has."""


class BadFleetFile(ValueError):
    """Names the file, the cause and, where there is one, the line."""


@dataclass(frozen=True, slots=True)
class FleetFile:
    """What a file says of a fleet, before the rules are known: a list of ships, or a drawing."""

    name: str
    listed: Mapping[int, WrittenShip]
    """Each ship, by the number of its line."""
    drawing: Drawing | None = None
    passed_over: str = ""
    """What was wrong with a line that was taken for a title, and may have been meant as a ship."""
    unit: str = "line"
    """What the numbers in `listed` count."""

    @classmethod
    def parse(cls, name: str, data: bytes) -> "FleetFile":
        """As `of_text`, from a file's bytes."""
        for starts, kind in _NOT_TEXT.items():
            if data.startswith(starts):
                raise BadFleetFile(f"{name} is {kind}. {_ADVICE}")
        _check_size(name, data)
        return cls.of_text(name, decoded(data))

    @classmethod
    def of_text(cls, name: str, text: str) -> "FleetFile":
        """Read the ships, and check whatever does not depend on the rules."""
        _check_size(name, text)
        if "\0\0" in text:
            raise BadFleetFile(f"{name} is not text. {_ADVICE}")
        # UTF-16 that has no byte-order mark arrives with a NUL beside each character.
        text = text.replace("\0", "")
        lines = re.split(r"\r{0,2}\n|\r", text)
        # A list wins over a drawing that only illustrates it.
        if not _is_list(lines):
            try:
                if drawing := Drawing.find(lines):
                    return cls(name, {}, drawing)
            except Unclear as error:
                raise BadFleetFile(f"{name}: {error}") from None
        file = cls._of_list(name, fleetjson.entries(text), "entry")
        try:
            file = file if file.listed else cls._of_list(name, lines, "line")
        except BadFleetFile:
            if fault := fleetjson.syntax_fault(text):
                raise BadFleetFile(f"{name}, {fault}") from None
            raise
        if file.listed:
            return file
        if file.passed_over:
            raise BadFleetFile(file.passed_over)
        if len(re.findall(r"\b[0-9]{1,2}\b", " ".join(map(_uncommented, lines)))) >= _FEW_NUMBERS:
            raise BadFleetFile(f"{name} has numbers and no squares. {NUMBERS_ONLY}")
        state = "has no ship in it" if text.strip() else "is empty"
        raise BadFleetFile(f"{name} {state}. Write one ship a line, like D4-D6, or draw the grid.")

    @classmethod
    def _of_list(cls, name: str, lines: Sequence[str], unit: str) -> "FleetFile":
        listed: dict[int, WrittenShip] = {}
        certain: dict[Ship, int] = {}
        passed_over = ""
        for number, line in enumerate(map(_uncommented, lines), 1):
            if not any(character.isalnum() for character in line):
                continue
            try:
                written = WrittenShip.parse(line)
                if written.ends and written.is_evident and not written.runs:
                    check_clear(written.ends, certain, touching=True)
                    certain[written.ends] = number
            except (Unclear, Misshapen) as error:
                fault = f"{name}, {unit} {number}: {error}"
                meant = isinstance(error, Misshapen) or PLAIN_SQUARE.search(fold(line))
                if listed or (meant and not _AXES.search(line)):
                    raise BadFleetFile(fault) from None
                if isinstance(error, Miswritten) or _SPACED_SQUARE.search(line):
                    passed_over = passed_over or fault
                continue  # a title, or the header row of a table
            except Misplaced as error:
                raise _complaint(name, unit, error, number, certain) from None
            if len(listed) == MAX_SHIPS:
                raise BadFleetFile(f"{name}, {unit} {number}: no fleet has over {MAX_SHIPS} ships.")
            listed[number] = written
        return cls(name, listed, passed_over=passed_over, unit=unit)

    def under(self, rules: Rules) -> Fleet:
        """The fleet, if it is legal under these rules."""
        ships = self.ships(rules)
        try:
            check_fleet(rules, ships)
        except Misplaced as error:
            if self.drawing:
                raise BadFleetFile(f"{self.name}: {error}.") from None
            numbered = list(zip(ships, self.listed, strict=True))
            number = max(number for ship, number in numbered if ship == error.ship)
            raise _complaint(self.name, self.unit, error, number, dict(numbered[::-1])) from None
        except Incomplete as error:
            raise BadFleetFile(f"{self.name}: {error}. {self.passed_over}".strip()) from None
        return as_fleet(sorted(ships))

    def ships(self, rules: Rules) -> list[Ship]:
        """Those that the file gives under these rules, be they a legal fleet or not."""
        try:
            return self.drawing.ships(rules) if self.drawing else self._settled(rules)
        except Unclear as error:
            raise BadFleetFile(f"{self.name}: {error}") from None

    def _settled(self, rules: Rules) -> list[Ship]:
        """Each line's ship. One with two readings waits to see what room the others leave it."""
        lines = list(self.listed.values())
        waiting = {number: written.like(lines) for number, written in self.listed.items()}
        ships: dict[int, Ship] = {}
        for patient in (True, *[False] * len(waiting)):
            faults = []
            for number, written in list(waiting.items()):
                try:
                    if not (patient and len(written.readings(rules)) > 1):
                        ships[number] = written.under(rules, list(ships.values()))
                        del waiting[number]
                except (Unclear, Misshapen) as error:
                    faults.append(f"{self.name}, {self.unit} {number}: {error}")
        if faults:
            raise BadFleetFile(faults[0])
        return [ships[number] for number in self.listed]


def _complaint(
    name: str, unit: str, error: Misplaced, number: int, lines: Mapping[Ship, int]
) -> BadFleetFile:
    other = f"the ship of {unit} {lines[error.other]}" if error.other else ""
    return BadFleetFile(f"{name}, {unit} {number}: {error.naming(other)}.")


def _uncommented(line: str) -> str:
    return re.split("[#＃]", line, maxsplit=1)[0]


def _is_list(lines: Sequence[str]) -> bool:
    """Whether several lines are each a ship, unlike the odd example on a copy of our screen."""
    ships = 0
    for line in map(_uncommented, lines):
        with suppress(Unclear, Misshapen):
            ships += WrittenShip.parse(line).is_evident
        if ships > 2:
            return True
    return False


def _check_size(name: str, content: bytes | str) -> None:
    if len(content) > MAX_FLEET_FILE:
        raise BadFleetFile(f"{name} is over the limit of {MAX_FLEET_FILE // 1024} KiB. {_ADVICE}")


def decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes  # it is slow to load, and most games read no file

    # A drawn grid is nothing like prose, and judged as prose it is misread. So the sample is too
    # small to count against any encoding, and the first one that fits the whole file is taken.
    found = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    return str(found.best())
