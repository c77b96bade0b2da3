from dataclasses import replace
from random import Random

import pytest

from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import Rules, Turns
from battleship.rules.shots import HIT, MISS, Hit, Shot, ShotGrid, Sunk, named_ship
from battleship.rules.square import Square, all_squares
from battleship.rules.turns import Target, as_heard, call_size, contradiction, next_caller
from tests.table import GUEST, HOST, NAMED, NAMED_FLEET, SMALL, SMALL_FLEET, squares

A1, B1, C1, A3, A4, E5 = squares("A1 B1 C1 A3 A4 E5")


def test_a_ship_sinks_when_its_last_square_is_hit_and_tells_only_its_length():
    target = Target(SMALL_FLEET)
    assert target.reply(E5, set()) == MISS
    assert target.reply(B1, {A1, A3, A4}) == HIT
    assert target.reply(B1, {A1, C1}) == Sunk(3)


def test_a_sunk_needs_an_unbroken_line_of_hits_one_way():
    def possible(hits, length):
        grid = ShotGrid(Rules(7, (5, 4, 3, 2)), (Shot(square, HIT) for square in squares(hits)))
        return contradiction(grid, squares("C3")[0], Sunk(length)) is None

    assert possible("B3 D3", 3)
    assert possible("C1 C2 C4 C5", 5)
    assert possible("A3 B3 D3 E3", 5)
    assert not possible("C1 C2 C4", 5)
    assert not possible("B3 C2", 3)
    assert not possible("A3 E3 C1 C5 B2 D4", 2)


def test_a_miss_is_impossible_only_once_the_fleet_no_longer_fits():
    grid = ShotGrid(SMALL, (Shot(square, MISS) for square in all_squares(5)[:19]))
    assert contradiction(grid, E5, MISS) is None
    grid.mark(E5, MISS)
    assert "too few squares" in contradiction(grid, Square(3, 4), MISS)
    assert contradiction(grid, Square(3, 4), HIT) is None


def test_a_salvo_has_a_square_for_each_of_the_callers_ships_afloat():
    salvo = replace(SMALL, turns=Turns.SALVO)
    fresh, sank_one = ShotGrid(salvo), ShotGrid(salvo, [Shot(A3, HIT), Shot(A4, Sunk(2))])
    assert (call_size(sank_one, fresh), call_size(fresh, sank_one)) == (2, 1)
    assert call_size(ShotGrid(SMALL), ShotGrid(SMALL)) == 1


@pytest.mark.parametrize("turns", Turns)
def test_only_under_again_does_a_hit_keep_the_turn(turns):
    rules = replace(SMALL, turns=turns)
    assert next_caller(rules, HOST, [Shot(A1, MISS)]) is GUEST
    assert next_caller(rules, HOST, [Shot(A1, HIT)]) is (HOST if turns is Turns.AGAIN else GUEST)


def test_named_hits_tell_the_cruiser_from_the_submarine():
    shots = Target(NAMED_FLEET, NAMED).answer([A3, A1, B1, C1])
    assert [reply for _, reply in shots] == [Hit(0), Hit(1), Hit(1), Sunk(3, 1)]
    assert [named_ship(NAMED, reply).name for _, reply in shots[:2]] == ["cruiser", "submarine"]
    assert ShotGrid(NAMED, shots).hits_on == {0: [A3], 1: [A1, B1, C1]}


def test_a_name_counts_only_where_the_rules_ask_for_it():
    assert (as_heard(SMALL, Sunk(3, 0)), as_heard(NAMED, Sunk(3, 0))) == (Sunk(3), Sunk(3, 0))


@pytest.mark.parametrize("name_hits", [False, True])
def test_counting_never_rules_out_a_true_reply(name_hits):
    rules, rng = Rules(6, (4, 3, 3, 2, 1), name_hits=name_hits), Random(1)
    for _ in range(30):
        grid = ShotGrid(rules)
        for shot in Target(random_fleet(rules, rng), rules).answer(rng.sample(grid.untried(), 36)):
            assert contradiction(grid, *shot) is None
            grid.mark(*shot)
