import json
import sys

import pytest

from battleship.notation.fleetfile import MAX_FLEET_FILE, BadFleetFile, FleetFile
from battleship.rules.fleet import ship_names
from battleship.rules.ruleset import CLASSIC, Rules
from tests.table import CLASSIC_FLEET, fleet

CLEAN = "A1-E1\nA3-A6\nD4-D6\nH8-J8\nJ1-J2\n"


def read(data, rules=CLASSIC):
    return FleetFile.parse("f", data.encode() if isinstance(data, str) else data).under(rules)


@pytest.mark.parametrize(
    "spelling",
    [
        *("D4-D6", "d6-d4", "D4 D6", "D4 to D6", "D4–D6", "D4;D6", "D4,D6", '"D4","D6"'),
        *("D4, D5, and D6", "Cruiser: D4-D6", "Cruiser,D4,D6", "place D4-D6"),
        *("D4\tD6", "D4 — D6", "D4..D6", "D4:D6", "3. D4-D6", "- D4-D6", "Cruiser (3): D4-D6"),
        *("Cruiser,3,D4,D6", "| Cruiser | D4 | D6 |", "D4\u00a0D6", "“D4”;“D6”", "Ｄ４－Ｄ６"),
        *("D4-D6 # the cruiser", "D4-D6 cruiser", "D4,D6,Cruiser", "D04-D06", "4D-6D"),
        *(
            "Cruiser,D4,D6,checked",
            "D4,D6,3",
            "my ship ⚓ D4-D6 hidden ok",
            "순양함 ⚓,D4,D6",
            "Croiseur le\u0301ger: D4-D6",
        ),
    ],
)
def test_each_spelling_is_the_same_ship(spelling):
    assert read(CLEAN.replace("D4-D6", spelling)) == CLASSIC_FLEET


SAVED = {
    "another order": "\n".join(reversed(CLEAN.split())),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n \n"),
    "comments": "# not on A1\n" + CLEAN + "# B2-B3",
    "tabs": CLEAN.replace("\n", "\t\n\t"),
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "trailing separators": CLEAN.replace("\n", ";;\n") + ",,\n",
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CRCRLF": CLEAN.replace("\n", "\r\r\n"),
    "no final newline": CLEAN.rstrip(),
    "a DOS end mark": CLEAN + "\x1a",
    "UTF-8 with a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 with no BOM": CLEAN.encode("utf-16-le"),
    "UTF-16 with no BOM, big-endian": CLEAN.encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
    "UTF-32, big-endian": ("\ufeff" + CLEAN).encode("utf-32-be"),
    "Windows-1252": ("Zoë’s fleet\n" + CLEAN.replace("-", "–")).encode("cp1252"),
    "UTF-8 that is unlike prose": ("Zoë\n" + CLEAN.replace("-", "→")).encode(),
    "a comment that names another encoding": "# coding: latin-1\n" + CLEAN.replace("-", "–"),
    "a title in another code page": ("艦隊ー\n" + CLEAN).encode("shift_jis"),
    "a byte that no code page has": b"Fleet \x81\n" + CLEAN.encode(),
    "a title and a header": "My fleet, 2026\nsep=;\nShip;From;To\n" + CLEAN,
    "at the size limit": CLEAN.ljust(MAX_FLEET_FILE),
}


@pytest.mark.parametrize("how", SAVED)
def test_how_it_was_saved_does_not_change_the_fleet(how):
    assert read(SAVED[how]) == CLASSIC_FLEET


def test_the_decoder_is_loaded_only_for_a_file(monkeypatch):
    monkeypatch.setitem(sys.modules, "charset_normalizer", None)
    assert FleetFile.of_text("The paste", CLEAN).under(CLASSIC) == CLASSIC_FLEET
    with pytest.raises(ImportError):
        read(CLEAN)


BY_DIRECTION = [
    "A1 H 5\nA3 V 4\nD4 V 3\nH8 H 3\nJ1 V 2",
    "Ship;Square;Way\r\nCarrier;A1;H\r\nBattleship;A3;V\r\nCruiser;D4;V\r\nSub;H8;H\r\nDestroyer;J1;V",
    "A,1,H,5\nA,3,V,4\nD,4,V,3\nH,8,H,3\nJ,1,V,2",
    "5,Carrier,A1,H\n2,Battleship,A3,V\n4,Cruiser,D4,V\n3,Submarine,H8,H\n1,Destroyer,J1,V",
    "carrier E1 left\nA6 up 4\nD4-D6\nH8 → 3\nJ1 down 2",
    CLEAN.replace("H8-J8", "Cruiser H8 H 3"),
]


@pytest.mark.parametrize("text", BY_DIRECTION)
def test_ships_may_be_given_by_one_end_and_a_direction(text):
    assert read(text) == read(text.encode("utf-16")) == CLASSIC_FLEET


def test_a_line_with_two_readings_follows_the_rest_of_its_table():
    ends, ways = "A,1,E,1\nA,3,A,6\nD,4,D,6\nJ,9,J,10\n", "A,1,H,5\nA,3,V,4\nD,4,V,3\nJ,9,V,2\n"
    assert set(read(ends + "H,1,H,3")) - set(read(ways + "H,1,H,3")) == set(fleet("H1-H3"))
    with pytest.raises(BadFleetFile, match="line 5: That could be H1-J1 or H1-H3"):
        read("A1-E1\nA3-A6\nD4-D6\nJ9-J10\nH 1 H 3")


def test_a_line_with_two_readings_takes_the_one_that_the_other_ships_leave_room_for():
    assert fleet("H1-H3")[0] in read("H 1 H 3\n" + CLEAN.replace("H8-J8", ""))


@pytest.mark.parametrize(
    "text",
    [
        "0,0;1,0;2,0;3,0;4,0\n0,2;0,3;0,4;0,5\n3,3;3,4;3,5",
        "x1,y1,x2,y2\n1,1,5,1\n1,3,1,6\n4,4,4,6\n8,8,10,8\n10,1,10,2",
        "5,0,0,4,0\n4,0,2,0,5\n3,3,3,3,5\n3,7,7,9,7\n2,9,0,9,1",
        "1 1 H 5\n1 3 V 4\n4 4 V 3\n8 8 H 3\n10 1 V 2",
        "Carrier,1,1,H\nBattleship,1,3,V",
        "[[[0, 0], [4, 0]], [[0, 2], [0, 5]]]",
        json.dumps([{"x": n, "y": 0, "length": 3, "way": "V"} for n in range(5)], indent=1),
    ],
)
def test_numbers_alone_are_refused_for_what_they_leave_unsaid(text):
    with pytest.raises(BadFleetFile, match="which number is the column, or whether counting"):
        read(text)


@pytest.mark.parametrize("ship", ["A1-E1", "H8-J8"])
def test_a_ship_in_another_alphabet_is_named_even_where_a_title_could_be(ship):
    with pytest.raises(BadFleetFile, match=r"line \d: [АН] is a Cyrillic letter"):
        read(CLEAN.replace(ship, ship.translate(str.maketrans("AEHJ", "АЕНЈ"))))
    assert read("Игра с 5 кораблями\n" + CLEAN) == CLASSIC_FLEET


SHIPS = dict(zip((name for _, name in ship_names(CLASSIC.ships)), CLASSIC_FLEET, strict=True))
IN_JSON = {
    "named squares": [{"ship": n, "squares": [*map(str, s.squares)]} for n, s in SHIPS.items()],
    "our own event": {"event": "fleet", "ships": CLEAN.split()},
    "bare squares": [[*map(str, ship.squares)] for ship in CLASSIC_FLEET],
    "by name": {"version": 1, "fleet": {n: [*map(str, s)] for n, s in SHIPS.items()}},
    "ends, with a field between": [
        {"end": str(s.last), "id": 1, "start": str(s.first)} for s in CLASSIC_FLEET
    ],
    "an end and a direction": [
        {
            "length": s.length,
            "start": str(s.first),
            "vertical": s.vertical,
            "across": not s.vertical,
        }
        for s in CLASSIC_FLEET
    ],
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("form", IN_JSON)
def test_json_gives_the_same_fleet_in_any_layout(form, indent):
    assert read(json.dumps(IN_JSON[form], indent=indent)) == CLASSIC_FLEET


def test_ships_end_to_end_in_json_stay_apart():
    assert read('{"ships": ["A1-B1", "C1-D1"]}', Rules(5, (2, 2))) == fleet("A1-B1 C1-D1")
    assert read('{"ships": ["A1", "A3"]}', Rules(5, (1, 1))) == fleet("A1 A3")


@pytest.mark.parametrize(
    "line", ["4,v,1,a", "5,h,2,c", "4 d 1 a", "v;4;a;1", "Battleship,4,v,1,a", "4,V,A,1"]
)
def test_a_direction_before_its_square_is_refused_without_naming_a_ship(line):
    with pytest.raises(BadFleetFile, match=r"line 2: That is unclear") as refusal:
        read(CLEAN.replace("A3-A6", line))
    assert "diagonal" not in str(refusal.value)


def test_a_ship_of_length_one_is_one_square():
    assert read("tug: B2\nD4-D4", Rules(5, (1, 1))) == fleet("B2 D4")


REFUSED = {
    "f, line 3: D4-F6 is diagonal": CLEAN.replace("D4-D6", "D4-F6"),
    "f, line 3: D4, D6, D7 has a gap": CLEAN.replace("D4-D6", "D4, D6, D7"),
    "f, line 3: D4, D4, D6 names a square twice": CLEAN.replace("D4-D6", "D4 D4 D6"),
    "f, line 4: H8-K8 is off the grid, which runs from A1 to J10.": CLEAN.replace("H8-J8", "H8-K8"),
    "f, line 3: C1-C3 overlaps the ship of line 1 at C1": CLEAN.replace("D4-D6", "C1-C3"),
    "f, line 6: J1-J2 overlaps the ship of line 5 at J1": CLEAN + "J1-J2",
    "f, line 3: That is unclear": CLEAN.replace("D4-D6", "D4-D"),
    "f, line 1: That is unclear": CLEAN.replace("A1-E1", "A1-E"),
    "f, line 2: That is unclear": CLEAN.replace("A3-A6", "AA-A6"),
    "f, line 4: That is unclear": CLEAN.replace("H8-J8", "somewhere"),
    "f: the fleet is missing a ship of length 4": CLEAN.replace("A3-A6\n", ""),
    "f: the fleet is missing ships of length 3, 3, 2": CLEAN[:12],
    "f, line 6: F4-F5 has length 2, and no ship of that length is left": CLEAN + "F4-F5",
    "f, line 25: no fleet has over 24 ships": "\n".join(f"A{row}" for row in range(1, 26)),
    "f, entry 3: D4-F6 is diagonal": json.dumps(CLEAN.replace("D6", "F6").split(), indent=1),
    "f, entry 6: J1-J2 overlaps the ship of entry 5": json.dumps([*CLEAN.split(), "J1-J2"]),
    "f, entry 1: That is unclear": '[{"start": "A1", "vertical": false, "length": 5}]',
    "f, line 2: this is not valid JSON": '{"ships":\n["A1-E1", "A3-A6",]}',
    "f, line 1: That is unclear. If V is a direction": '"4","v","1","a"\n"5","h","2","c"\n' * 3,
    "f is empty": "",
    "f has no ship in it": "My fleet\n",
    "f is a picture. A fleet file is plain text": b"\x89PNG\r\n\x1a\n" + bytes(100_000),
    "f is a spreadsheet": b"PK\x03\x04",
    "f is not text": b"\x7fELF\0\0",
    "f is over the limit of 64 KiB": CLEAN.ljust(MAX_FLEET_FILE + 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_fault_is_refused_with_its_cause_and_line(cause):
    with pytest.raises(BadFleetFile) as refusal:
        read(REFUSED[cause])
    assert str(refusal.value).startswith(cause)


@pytest.mark.parametrize(
    "slip", ["B2, B3, B", "B2 B3 4", "B2 B3 B4x", "BI B2 B3", "2-B3", "B2 or B3"]
)
def test_a_slip_is_not_read_as_a_shorter_ship(slip):
    with pytest.raises(BadFleetFile, match="unclear"):
        FleetFile.parse("f", slip.encode())


def test_touching_is_a_fault_only_where_the_rules_say_so():
    touching = CLEAN.replace("D4-D6", "B3-B5")
    assert len(read(touching)) == 5
    with pytest.raises(
        BadFleetFile, match=r"3: B3-B5 touches the ship of line 2, and ships may not touch\.$"
    ):
        read(touching, Rules(touching=False))
