from battleship.rules.ruleset import Rules
from battleship.rules.shots import HIT, MISS, Shot, ShotGrid, Sunk
from battleship.rules.square import Square, all_squares
from battleship.rules.turns import Target, contradiction
from tests.table import SMALL, SMALL_FLEET, squares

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
