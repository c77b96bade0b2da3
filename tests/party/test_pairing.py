import heapq
from collections import Counter
from itertools import combinations
from random import Random

import pytest

from battleship.contest.standings import Tally, ranked
from battleship.party.pairing import Meetings, pair_up
from battleship.protocol.outcome import Reason
from battleship.ui.party_words import win_interval


def schedule(players, rounds, rng):
    """The games in order, and when the last ends. Each takes from 0.5 to 1.5."""
    everyone, met = range(players), Meetings(rounds)
    free, playing, games, now = set(everyone), [], [], 0
    while True:
        for pair in pair_up(free, everyone, met):
            met.add(*pair)
            free -= set(pair)
            games.append(pair)
            heapq.heappush(playing, (now + rng.uniform(0.5, 1.5), pair))
        assert not any(met.due(*pair) for pair in combinations(free, 2))
        if not playing:
            return games, now
        now, pair = heapq.heappop(playing)
        free |= set(pair)


@pytest.mark.parametrize("rounds", [1, 2, 3])
@pytest.mark.parametrize("players", [2, 3, 6, 7, 12])
def test_everyone_meets_everyone_and_first_calls_are_shared(players, rounds):
    games, _ = schedule(players, rounds, Random(players))
    expected = dict.fromkeys(map(frozenset, combinations(range(players), 2)), rounds)
    assert Counter(map(frozenset, games)) == expected
    firsts, seconds = (Counter(side) for side in zip(*games, strict=True))
    assert all(abs(firsts[player] - seconds[player]) <= 1 for player in range(players))


def test_the_last_pairs_do_not_drag_the_party_out():
    """Eleven games each cannot take under 11 on average, and rounds that wait would take 15."""
    ends = [schedule(12, 1, Random(seed))[1] for seed in range(20)]
    assert sum(ends) / len(ends) < 15


def test_two_who_have_met_are_each_given_one_of_the_others():
    met = Meetings(1)
    for pair in [(2, 3), (0, 3), (1, 2), *((n, m) for n in (2, 3) for m in (4, 5))]:
        met.add(*pair)
    assert {frozenset(p) for p in pair_up(range(4), range(6), met)} == {
        frozenset((0, 2)),
        frozenset((1, 3)),
    }


def beat(winner, loser, shots=40, reason=Reason.SUNK):
    return (winner, loser), winner, reason, shots


@pytest.mark.parametrize(
    ("results", "order"),
    [
        ([], [(0, 1), (1, 1), (2, 1)]),
        ([beat(2, 0), beat(2, 1), beat(1, 0)], [(2, 1), (1, 2), (0, 3)]),
        # Their own game comes before shots.
        ([beat(1, 0, 90), beat(0, 2, 20)], [(1, 1), (0, 2), (2, 3)]),
        ([beat(0, 1, 50), beat(1, 2, 40), beat(2, 0, 30)], [(2, 1), (1, 2), (0, 3)]),
        # A forfeit after three shots is no win in three shots.
        ([beat(0, 2, 3, Reason.FORFEIT), beat(1, 2, 70)], [(1, 1), (0, 2), (2, 3)]),
    ],
)
def test_the_order_is_by_wins_then_games_between_then_shots(results, order):
    tally = Tally()
    for result in results:
        tally.add(*result)
    assert ranked(range(3), tally) == order


@pytest.mark.parametrize(
    ("won", "games", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))]
)
def test_the_interval_is_wilsons(won, games, interval):
    """The values are from Newcombe, Statistics in Medicine 17 (1998), table I."""
    assert win_interval(won, games) == pytest.approx(interval, abs=1e-4)
