from itertools import product

import pytest

from battleship.notation.ships import WrittenShip
from battleship.notation.squares import Misshapen, Miswritten, Unclear, parse_ship, parse_squares
from battleship.rules.ruleset import CLASSIC, PRESETS, Rules
from battleship.rules.square import Ship, all_squares


def read(text, rules=CLASSIC):
    return str(WrittenShip.parse(text).under(rules))


@pytest.mark.parametrize(
    "spelling",
    [
        *("D4 V 3", "d4 v 3", "D4,V,3", '"D4";"V";"3"', "D4\tV\t3", "D4 3 V", "D4 3V", "D4-V-3"),
        *("3 D4 V", "D4V 3", "D 4 V 3", "D,4,V,3", "4D V 3", "Ｄ４　Ｖ　３", "D4 (V, 3)", "D4 ↓ 3"),
        *("D4 down 3", "D4 3 down", "down 3 from D4", "D4 vertical, length 3", "D4 south 3"),
        *("D6 up 3", "D6 N 3", "D6 vertically up 3", "D4 S 3", "2. D4 V 3", "Ship 2: D4 V 3"),
        *("Cruiser,D4,V", "cruiser D4 down", "D4 V cruiser", "Sub D4V", "vertical cruiser at D4"),
        *(
            "Cruiser (3): D4 V",
            "Cruiser,D,4,V",
            "| Cruiser | D4 | Vertical | 3 |",
            "7,Cruiser,D4,V",
        ),
        *("Destroyer D4 V 3", "Kreuzer D4 V 3", "U-boat D4 V 3", "submarine at D4 going down."),
    ],
)
def test_a_ship_is_read_from_one_end_and_a_direction(spelling):
    assert read(spelling) == "D4-D6"


@pytest.mark.parametrize("form", ["{} {} {}", "{0},{2},{1}"])
def test_a_direction_letter_is_never_taken_for_a_column(form):
    for start, length, way in product(all_squares(10), (2, 3, 4, 5), "HV"):
        ship = Ship.at(start, length, way == "V")
        try:
            found = read(form.format(start, way, length))
        except Unclear as error:
            assert not ship.on_grid(10) and str(ship) in str(error)
        else:
            assert found == str(ship)


@pytest.mark.parametrize(
    ("text", "ship"),
    [
        *(("H6 H3", "H3-H6"), ("H6-H 3", "H3-H6"), ("H6 to H 3", "H3-H6"), ("H6 H 8", "H6-H8")),
        *(("H 6 H 8", "H6-H8"), ("D 4 D 5", "D4-D5"), ("B 2 E 2", "B2-E2"), ("D1 D 3", "D1-D3")),
        *(("Carrier D4-D6 horizontal", "D4-D6"), ("horizontal F 2 → E 2", "E2-F2")),
        ("4,D | 4,A", "A4-D4"),
    ],
)
def test_two_ends_stay_two_ends(text, ship):
    assert read(text) == ship


@pytest.mark.parametrize(
    ("text", "both"),
    [
        ("H 6 H 3", "H6-J6 or H3-H6"),
        ("H,1,H,3", "H1-J1 or H1-H3"),
        ("H 1 H 3 cruiser", "H1-J1 or H1-H3"),
        ("D4 D 3", "D4-D6 or D3-D4"),
        ("B2 E 2", "B2-C2 or B2-E2"),
        ("H7 H 5", "H7-L7 or H5-H7"),
        ("Battleship H6 H 3", "H6-J6 or H3-H6"),
        ("Cruiser 2 D4 V", "D4-D5 or D4-D6"),
    ],
)
def test_two_readings_are_both_named_and_neither_is_taken(text, both):
    with pytest.raises(Unclear, match=f"could be {both}"):
        read(text)


def test_a_name_has_the_length_that_the_rules_give_it():
    assert read("frigate A1 H", Rules(ships=(6, 2))) == "A1-F1"
    assert read("patrol boat A1 H", PRESETS["russian"]) == "A1"
    with pytest.raises(Unclear, match="one ship's name: battleship, cruiser, destroyer"):
        read("carrier A1 H", PRESETS["quick"])


def test_words_before_a_square_do_not_make_it_a_ship_of_one_square():
    assert read("down 3 B2", PRESETS["russian"]) == "B2-B4"
    with pytest.raises(Unclear, match="How long"):
        read("horizontal B2", PRESETS["russian"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B2 down", "How long is it"),
        ("B2 left 3", "B2 left 3 runs off the grid"),
        ("Carrier B2 up", "B2 up 5 runs off the grid"),
        ("Z1 across 2", "runs off the grid"),
        ("B2 H 0", "has no length"),
        ("B2 H5", "diagonal.*If H is a direction, write B2 across 5"),
        ("B 2 D 4", "diagonal.*write B2 down 4"),
        *(("B2 down right 3", "unclear"), ("B2 diagonally down 3", "unclear")),
        *(("B2 horizontal up 3", "unclear"), ("B2 down 3 4", "unclear"), ("B2 3", "unclear")),
        *((numbers, "which number is the column") for numbers in ("1,1;2,1", "Carrier 1 1 H")),
        *((numbers, "which number is the column") for numbers in ("(2,2) V 3", "x=2 y=2 down 3")),
        *(("С5-С7", "С is a Cyrillic letter"), ("B2 Н 5", "Н is a Cyrillic letter")),
        *(("Β2 down 3", "Β is a Greek letter"), ("C5 C6 С7", "С is a Cyrillic letter")),
    ],
)
def test_a_refusal_gives_the_true_cause(text, cause):
    with pytest.raises((Unclear, Misshapen), match=cause):
        read(text)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        *(("С7", "С is a Cyrillic letter"), ("б5", "б is a Cyrillic"), ("7 е", "е is a Cyrillic")),
        *(("A1 Ε2", "Ε is a Greek letter"), ("C٧", "٧ is an Arabic-Indic digit")),
        *(("Ç7", "Ç is not one of the plain letters"), ("3,7", "which number is the column")),
    ],
)
def test_a_call_in_another_alphabet_is_told_as_that(call, cause):
    with pytest.raises(Miswritten, match=cause):
        parse_squares(call)


def test_a_label_may_be_in_any_alphabet():
    assert str(parse_ship("Крейсер: D4-D6")) == read("Крейсер: D4 V 3") == "D4-D6"
