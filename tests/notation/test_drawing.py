from random import Random

import pytest

from battleship.notation.fleetfile import BadFleetFile
from battleship.player import events as ev
from battleship.player.view import View
from battleship.rules.fleet import as_fleet, ship_names
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules
from battleship.rules.square import COLUMNS, Square, all_squares
from battleship.rules.turns import Target
from battleship.ui.grammar import ShowBoard
from battleship.ui.lines.readout import read_out
from tests.notation.test_fleetfile import read
from tests.table import fleet

FLEET = as_fleet(sorted(fleet("C3-G3 B5-B8 E6-G6 J6-J8 E9-F9")))


def cells(ships=FLEET, water=".", marks="XXXXX", size=10):
    on = {at: mark for ship, mark in zip(ships, marks, strict=False) for at in ship.squares}
    return [[on.get(Square(x, y), water) for x in range(size)] for y in range(size)]


def labelled(rows, corner=" ", across=COLUMNS, down=range(1, 27)):
    width = len(corner) and 2
    body = [[f"{label:>{width}}", *row] for label, row in zip(down, rows, strict=False)]
    return [[corner * 2, *map(str, across[: len(rows)])], *body]


def text(rows, between="", line="{}\n"):
    return "".join(line.format(between.join(row)) for row in rows)


NAMES = [name for _, name in ship_names(CLASSIC.ships)]
RULE = "+---" * 11 + "+\n"
DRAWN = {
    "dots and crosses": text(cells()),
    "hashes, which also begin comments": "# Not on A1\n" + text(cells(marks="#####"), " "),
    "waves and initials": text(cells(water="~", marks="cbrsd")),
    "dashes and rings": text(cells(water="-", marks="OOOOO")),
    "rings and crosses": text(cells(water="o"), " "),
    "zeros and ones": text(cells(water="0", marks="11111")),
    "commas, and no letter that prose has": text(cells(water="~", marks="OOOOO"), ","),
    "lengths": text(cells(water="0", marks="54332"), ","),
    "nested lists": "[\n" + text(cells(water="0", marks="11111"), ", ", "  [{}],\n") + "]",
    "emoji": text(cells(water="🌊", marks="🚢" * 5)),
    "an unknown mark for water": text(cells(water="w"), " "),
    "brackets": text(cells(water="[ ]", marks=["[X]"] * 5)),
    "a frame": "+----------+\n" + text(cells(water=" "), "", "|{}|\n") + "+----------+",
    "a title, blank lines and a key": "My fleet, 2026\n\n"
    + text(cells(), "", "{}\n\n")
    + "X: ship",
    "comments after rows": text(cells(), "", "{}  # one row\n"),
    "labels": text(labelled(cells()), " "),
    "labels, and no spaces": "   ABCDEFGHIJ\n"
    + text([[n, " ", *r] for n, *r in labelled(cells())[1:]]),
    "labels that do not line up": text(labelled(cells(), ""), " "),
    "labels, with water left blank": text(labelled(cells(water=" ")), " "),
    "lettered rows, under 1234567890": "  1234567890\n"
    + text([c, " ", *r] for c, r in zip(COLUMNS, zip(*cells(), strict=True), strict=False)),
    "lettered rows, under 1 to 0 spaced": text(
        labelled([*zip(*cells(), strict=True)], across="1234567890", down=COLUMNS), " "
    ),
    "row numbers alone": text(labelled(cells())[1:], " "),
    "numbers from zero": text(labelled(cells(), across=range(10), down=range(10)), " "),
    "rows counted upward": text(labelled(cells()[::-1], down=range(10, 0, -1)), " "),
    "lettered rows": text(labelled([*zip(*cells(), strict=True)], " ", range(1, 11), COLUMNS), " "),
    "a Russian heading": text(labelled(cells(), across="АБВГДЕЖЗИК"), " "),
    "a ruled table": RULE + text(labelled(cells(water=" ")), " | ", "|{} |\n" + RULE),
    "box lines": text(labelled(cells(water=" ")), " │ ", "│{} │\n├────┼───┤\n"),
    "a sheet": text(cells(water=""), ","),
    "a sheet, quoted": text(cells(water=""), '";"', '"{}"\r\n'),
    "a sheet without its last empty row": text(cells(water="")[:9], "\t"),
    "a sheet of numbers with empty rows": ",,,,,,\n" + text(cells(water="0"), ",", "{},\n"),
    "a sheet of names": text(cells(water="", marks=NAMES), ","),
    "a sheet with labels": text(labelled(cells(water=""), ""), ","),
    "a sheet with a title and a margin": "Fleet;;;\n;;;\n"
    + text(labelled(cells(water="", marks=NAMES), "")[:10], ";", ";{};;\n"),
    "a sheet with row numbers": text(labelled(cells(water=""), "")[1:], ","),
    "a sheet of dots with empty cells": ",,,,,,\n" + text(cells(), ",", "{},,\n"),
    "UTF-16 with CRLF": text(cells(water="·", marks="■" * 5), " ", "{} \r\n").encode("utf-16"),
    "Windows-1252": text(cells(water="·")).encode("cp1252"),
}


@pytest.mark.parametrize("how", DRAWN)
def test_each_drawing_is_the_same_fleet(how):
    assert read(DRAWN[how]) == FLEET


def played(rules, rng, shots):
    ships, view = random_fleet(rules, rng), View()
    for event in (ev.Started(1, rules, ev.Score(), False), ev.FleetFixed(ships)):
        view.apply(event)
    for side in ev.Side:
        target = Target(ships if side is ev.Side.OPPONENT else random_fleet(rules, rng))
        for at in rng.sample(all_squares(rules.size), shots):
            reply = target.reply(at, view.grids[side].replies)
            view.apply(ev.Landed(len(view.shots) + 1, side, at, reply))
    return view


@pytest.mark.parametrize("rules", [*PRESETS.values(), Rules(26, (2,) * 24)], ids=str)
def test_what_board_prints_is_read_back(rules):
    for shots in (0, 5, 45):
        view = played(rules, Random(shots), shots)
        lines = read_out(ShowBoard(), view)
        for copy in ("\n".join(lines), "\n".join(lines[1:]).strip()):
            assert set(read(copy, rules)) == set(view.ships)


def test_ships_that_touch_are_read_if_only_one_fleet_fits_and_never_misread():
    outcomes = set()
    for seed in range(60):
        ships = random_fleet(CLASSIC, Random(seed))
        assert set(read(text(cells(ships, marks="CBRSD")))) == set(ships)
        try:
            assert set(read(text(cells(ships)))) == set(ships)
            outcomes.add("read")
        except BadFleetFile as refusal:
            outcomes.add(str(refusal).partition(",")[0])
    assert outcomes == {"read", "f: ships run together"}


def drawn(ships):
    return text(cells(fleet(ships)))


REFUSED = {
    "f: ships run together, and could be A5-B5 and C5-E5, or else A5-C5 and D5-E5": text(
        cells(fleet("A1-F1 A5-C5 D5-E5 J1-J4"))
    ),
    "f: ships run together at A1, A2, B1, B2": drawn("A1-B1 A2-B2"),
    "f: the fleet is missing a ship of length 2": text(cells(FLEET[:4])),
    "f: A1-F1 has length 6": drawn("A1-F1"),
    "f: no ship is drawn": drawn(""),
    "f: the drawing has 9 rows and the grid has 10": text(cells()[1:]),
    "f: the drawing has 11 rows": text(cells(water="")[:1] + cells(water=""), ","),
    "f: the drawing has 11 columns and the grid has 10, so it could begin at its column 1 or 2": (
        text(cells(water=""), ",", "{},\n")
    ),
    "f: the drawing has 7 rows": text(cells(water="")[2:9], ","),
    "f: the drawing has 9 columns": text([row[1:] for row in cells()]),
    "f: line 3 has 9 cells, and other rows have 10": text(cells()).replace("..XXXXX", ".XXXXX"),
    "f: line 4 does not have one cell": DRAWN["labels"].replace(". . X X X X X", ". X X X X X"),
    "f: line 2 does not have one cell": DRAWN["labels, with water left blank"].lstrip(),
    "f: a second grid is drawn below line 11": DRAWN["labels"] * 2,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_drawing_with_no_single_reading_is_refused_with_its_cause(cause):
    with pytest.raises(BadFleetFile) as refusal:
        read(REFUSED[cause], Rules(ships=(6, 4, 3, 2)) if "could be" in cause else CLASSIC)
    assert str(refusal.value).startswith(cause)


def test_a_list_of_ships_is_read_and_not_the_picture_above_it():
    listed = "\n".join(map(str, FLEET))
    assert read(drawn("A1-E1 A3-D3 A5-C5 A7-C7 A9-B9") + listed) == FLEET
    assert read(text(cells()[:7], " ", "# {}\n") + listed) == FLEET


def test_a_block_of_ships_too_large_to_divide_is_refused():
    rules = Rules(26, (*range(3, 15), *range(3, 15)))
    block = [["X" if x < 12 and y < 17 else "." for x in range(26)] for y in range(26)]
    with pytest.raises(BadFleetFile, match="run together"):
        read(text(block), rules)


def test_a_row_labelled_0_after_9_is_the_tenth():
    low = as_fleet(sorted(fleet("C3-G3 B5-B8 E6-G6 J6-J8 E10-F10")))
    assert read(text(labelled(cells(low), down="1234567890"), " ")) == low
    nine = as_fleet(sorted(fleet("A1-C1 E9-F9")))
    keyed = text(labelled(cells(nine, water="0", size=9)), " ") + "0 = water"
    assert read(keyed, Rules(9, (3, 2))) == nine


@pytest.mark.parametrize("seed", range(10))
def test_many_ships_that_do_not_touch_are_read_as_drawn(seed):
    rules = Rules(18, (5, 4, 4, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 1))
    ships = as_fleet(sorted(random_fleet(Rules(18, rules.ships, touching=False), Random(seed))))
    assert read(text(cells(ships, marks="X" * 15, size=18)), rules) == ships
