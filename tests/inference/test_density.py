from random import Random

import pytest

from battleship.bots.habits import learn
from battleship.inference.density import OpenPlaces
from battleship.inference.geometry import geometry
from battleship.rules.bitboard import all_places, bit
from battleship.rules.ruleset import Rules


@pytest.mark.parametrize("rules", [Rules(5, (5, 2, 1)), Rules(), Rules(26, (26, 7, 2))], ids=str)
def test_lanes_add_up_as_a_loop_over_every_place_does(rules):
    size, rng = rules.size, Random(1)
    board, weights = geometry(size, True), learn(rules, [])
    water = board.mask(square for square in board.squares if rng.random() < 0.9)
    ships = {length: rng.uniform(0.1, 3) for length in rules.ships}
    expected = dict.fromkeys(board.squares, 0.0)
    for length, count in ships.items():
        places = {
            ship: weights.tables[length, size if ship.vertical else 1][
                bit(size, ship.first).bit_length() - 1
            ]
            for ship, mask, _ in all_places(size, length)
            if not mask & ~water
        }
        total = sum(places.values())
        for ship, weight in places.items():
            for square in ship.squares:
                expected[square] += count * weight / total
    assert OpenPlaces(board, water, ships, weights).density(ships) == pytest.approx(
        [*expected.values()]
    )


@pytest.mark.parametrize("length", [1, 2, 6, 7])
def test_places_made_by_shifting_are_the_places_of_the_rules(length):
    board = geometry(7, False)
    expected = {(mask, halo) for _, mask, halo in all_places(7, length)}
    assert {place[:2] for place in board.within(board.everything, length)} == expected
    for index in range(49):
        found = sorted(place[:2] for place in board.through(index, length))
        assert found == sorted(pair for pair in expected if pair[0] >> index & 1)
