from collections import Counter
from itertools import combinations_with_replacement, product
from random import Random

import pytest

from battleship.rules import placement
from battleship.rules.bitboard import all_places, bit, place_of
from battleship.rules.fleet import Incomplete, Misplaced, check_fleet, ship_names
from battleship.rules.placement import check_playable, free_places, random_fleet
from battleship.rules.ruleset import CLASSIC, PRESETS, BadRules, Rules, Turns
from tests.table import fleet, squares


def fleets_by_brute_force(rules):
    """On sets of pairs, sharing no code with the game."""
    reach = [0] if rules.touching else [-1, 0, 1]

    def places(length):
        starts = list(product(range(rules.size), range(rules.size - length + 1)))
        across = {frozenset((c + i, r) for i in range(length)) for r, c in starts}
        return across | {frozenset((r, c) for c, r in ship) for ship in across}

    def fleets(choices, barred):
        if not choices:
            yield ()
            return
        for ship in filter(barred.isdisjoint, choices[0]):
            near = {(c + across, r + down) for c, r in ship for across in reach for down in reach}
            yield from ((ship, *rest) for rest in fleets(choices[1:], barred | near))

    return fleets(list(map(places, rules.ships)), set())


def every_fleet(rules):
    return set(fleets_by_brute_force(rules))


@pytest.fixture(autouse=True)
def nothing_remembered():
    placement._first_packing.cache_clear()
    all_places.cache_clear()


def as_sets(ships):
    return tuple(frozenset(ship.squares) for ship in ships)


def is_legal(rules, ships):
    try:
        check_fleet(rules, ships)
    except (Misplaced, Incomplete):
        return False
    return True


@pytest.mark.parametrize(
    "rules",
    [Rules(5, (3, 2)), Rules(5, (3, 2), False), Rules(5, (5, 4, 4)), Rules(5, (4, 4, 1), False)],
    ids=str,
)
def test_the_legal_fleets_are_those_that_brute_force_finds(rules):
    candidates = product(*([b.ship for b in all_places(rules.size, n)] for n in rules.ships))
    assert {as_sets(ships) for ships in candidates if is_legal(rules, ships)} == every_fleet(rules)


def test_free_places_count_the_same_fleets():
    rules = Rules(6, (4, 3), touching=False)
    counted = sum(len(free_places(rules, 3, [first.ship])) for first in all_places(6, 4))
    assert counted == len(every_fleet(rules))


@pytest.mark.parametrize("rules", [Rules(5, (5, 4), False), Rules(5, (5, 5, 4))], ids=str)
def test_every_legal_fleet_is_equally_likely(rules):
    legal, rng = every_fleet(rules), Random(1)
    drawn = Counter(as_sets(random_fleet(rules, rng)) for _ in range(200 * len(legal)))
    assert drawn.keys() == legal
    chi_squared, freedom = sum((n - 200) ** 2 / 200 for n in drawn.values()), len(legal) - 1
    assert chi_squared < freedom + 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize(
    "rules",
    [
        *PRESETS.values(),
        Rules(5, (5,) * 5),
        Rules(5, (1,) * 9, False),
        Rules(6, (6, 5, 3, 1), False),
        Rules(10, (5,) * 4 + (4,) * 20),
        Rules(26, tuple(range(1, 25)), False),
    ],
    ids=str,
)
def test_a_fleet_is_found_even_where_luck_would_not_find_one(rules):
    assert is_legal(rules, random_fleet(rules, Random(1)))


@pytest.mark.parametrize(
    "rules", [Rules(5, (5,) * 6), Rules(5, (1,) * 10, False), Rules(6, (4,) * 9)], ids=str
)
def test_more_ships_than_fit_are_refused(rules):
    with pytest.raises(BadRules, match="No way was found to fit"):
        check_playable(rules)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"size": 4}, "from 5 to 26, not 4"),
        ({"size": 27}, "from 5 to 26, not 27"),
        ({"ships": ()}, "1 to 24 ships, not 0"),
        ({"ships": (1,) * 25}, "1 to 24 ships, not 25"),
        ({"ships": (11,)}, "1 to 10, not 11"),
        ({"ships": (0,)}, "1 to 10, not 0"),
        ({"timer": 0}, "1 to 86400 seconds, not 0"),
        ({"timer": 86_401}, "not 86401"),
    ],
)
def test_rules_out_of_range_are_refused(changes, cause):
    with pytest.raises(BadRules, match=cause):
        Rules(**changes)


@pytest.mark.parametrize("count", [3, 4, 5])
def test_rules_are_refused_only_if_brute_force_finds_no_fleet_either(count):
    for ships in combinations_with_replacement(range(1, 6), count):
        rules = Rules(5, ships, touching=False)
        found = placement._first_packing(5, rules.ships, False)
        assert bool(found) == any(fleets_by_brute_force(rules)), ships
        assert not found or is_legal(rules, found)


def test_a_fleet_that_fits_only_as_a_pinwheel_is_found():
    rules = Rules(5, (4,) * 6)
    assert is_legal(rules, placement._known_fleet(rules))


def test_a_hopeless_search_stops_at_its_budget_and_a_plain_one_never_starts(monkeypatch):
    shapes, steps = placement._Packing._shapes, []

    def counted(packing):
        steps.append(packing)
        assert len(steps) <= placement._RESTARTS * placement._STEPS
        return shapes(packing)

    monkeypatch.setattr(placement._Packing, "_shapes", counted)
    with pytest.raises(BadRules, match="ships 5,5,5,1 on a 5 by 5 grid without touching"):
        check_playable(Rules(5, (5, 5, 5, 1), touching=False))
    assert not steps
    with pytest.raises(BadRules, match=r"on a 10 by 10 grid\. Use"):
        check_playable(Rules(10, (6,) * 15 + (5,) * 2))
    assert len(steps) == placement._RESTARTS * placement._STEPS


def test_roomy_rules_are_never_left_to_the_search(monkeypatch):
    monkeypatch.setattr(placement, "_loosen", None)
    assert all(random_fleet(PRESETS["russian"], Random(seed)) for seed in range(10))


def test_tight_rules_still_give_many_different_fleets(monkeypatch):
    """No ship here can move by itself, so each fleet comes from the search and the turning."""
    monkeypatch.setattr(placement, "_DRAWS", 0)

    def drawn(rules):
        fleets = {random_fleet(rules, Random(seed)) for seed in range(60)}
        assert all(is_legal(rules, ships) for ships in fleets)
        return len(set(map(frozenset, fleets)))

    full, apart = Rules(5, (5, 5, 5, 5, 3, 2)), Rules(5, (5, 5, 3, 1), touching=False)
    assert drawn(full) > 8 < drawn(apart)
    monkeypatch.setattr(placement, "_pack", lambda *search: None)
    assert drawn(full) == 8


def test_a_place_has_a_bit_for_each_square_and_a_halo_that_stays_on_the_grid():
    def bits(names):
        return sum(bit(5, square) for square in squares(names))

    [ship] = fleet("D5-E5")
    assert (bit(5, squares("A1")[0]), bit(5, squares("B2")[0])) == (1, 64)
    assert place_of(5, ship) == (ship, bits("D5 E5"), bits("C4 D4 E4 C5 D5 E5"))


def test_rules_at_the_ends_of_their_ranges_are_allowed():
    assert Rules(26, (1,) * 23 + (26,), timer=86_400).ships == (26,) + (1,) * 23
    assert Rules(5, (1,), timer=1).timer == 1


def test_the_presets():
    assert (CLASSIC.size, CLASSIC.ships, CLASSIC.touching) == (10, (5, 4, 3, 3, 2), True)
    assert (CLASSIC.turns, CLASSIC.timer, CLASSIC.hints) == (Turns.ALTERNATE, None, False)
    assert [str(rules) for rules in PRESETS.values()] == [
        "classic rules",
        "7 by 7; ships 4,3,2",
        "classic rules; hits name the ship",
        "10 by 10; ships 4,3,3,2,2,2,1,1,1,1; no touching; a hit earns another call",
    ]
    salvo = Rules(turns=Turns.SALVO, timer=5, hints=True)
    assert str(salvo) == "classic rules; salvo; 5 s a turn; hints"


def test_ships_may_touch_unless_agreed_otherwise_and_then_not_even_at_a_corner():
    corner_to_corner = fleet("A1-C1 D2-D3")
    assert is_legal(Rules(5, (3, 2)), corner_to_corner)
    assert not is_legal(Rules(5, (3, 2), touching=False), corner_to_corner)


def test_the_classic_ships_have_their_classic_initials():
    assert "".join(name.initial for name in ship_names(CLASSIC.ships)) == "CBRSD"
    assert "".join(name.initial for name in ship_names((6, 4, 3, 2, 2))) == "FBRDG"


@pytest.mark.parametrize("lengths", [(1,) * 24, (3,) * 24, tuple(range(24, 0, -1))])
def test_every_ship_has_its_own_initial_and_none_is_x_or_o(lengths):
    initials = {name.initial for name in ship_names(lengths)}
    assert initials == set("ABCDEFGHIJKLMNPQRSTUVWYZ")
