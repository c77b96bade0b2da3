"""What a run of games is said to show."""

from random import Random

from battleship.coach.faults import Fault
from battleship.coach.progress import Habit, Judged, Trend

DIAGONAL, BUNCHED = {Fault.DIAGONAL: 4}, {Fault.BUNCHED: 9}


def games(*sound, faults=None):
    return [Judged(50, count, faults or {}) for count in sound]


def test_a_change_is_claimed_only_beyond_what_luck_would_give():
    before = games(30, 33, 28, 31, 35, 29)
    assert Trend(before + games(46, 48, 45, 47)).change == 6
    assert Trend(games(46, 48, 45, 47) + before).change == 4
    assert Trend(before + games(36, 38, 30, 37)).change is None
    assert Trend(games(30, 30, 30, 30, 31, 31, 31, 31)).change is None, (
        "however steady each half is"
    )
    assert Trend(games(10, 10, 10, 50, 50)).change is None, "five games are too few"


def test_a_player_who_looks_after_every_game_is_seldom_told_of_a_change_that_never_was():
    def game(rng):
        form = rng.uniform(0.5, 0.8)
        faults = {fault: 1 for fault in list(Fault)[:4] if rng.random() < 0.5}
        return Judged(40, sum(rng.random() < form for _ in range(40)), faults)

    told = 0
    for seed in range(100):
        rng = Random(seed)
        played = [game(rng) for _ in range(20)]
        told += any(t.change or t.gone for t in (Trend(played[:n]) for n in range(21)))
    assert told <= 5


def test_the_fault_that_keeps_coming_back_is_the_costliest_of_those_in_most_recent_games():
    both = games(30, 30, 30, faults=DIAGONAL | BUNCHED)
    assert Trend(both + games(30, 30, faults=DIAGONAL)).recurring == Habit(Fault.BUNCHED, 3, 5)
    assert Trend(both + games(30, 30, 30, faults=DIAGONAL)).recurring == Habit(Fault.DIAGONAL, 5, 5)
    assert Trend(both[:1]).recurring is None


def test_a_fault_has_gone_once_its_absence_is_more_than_luck():
    habit = games(*[30] * 10, faults=DIAGONAL)
    assert Trend(habit + games(*[30] * 3)).gone is None
    assert Trend(habit + games(*[30] * 4)).gone == Habit(Fault.DIAGONAL, 10, 10)
    assert Trend(habit + games(*[30] * 5) + habit[:1]).gone is None
    assert Trend(habit[:1] + games(*[30] * 19)).gone is None, "once is no habit"
