"""A contest's schedule, and its results in any number of processes."""

from collections import Counter
from functools import partial

import pytest
import trio

from battleship import Rules, run_contest
from battleship.bots.level import Level
from battleship.contest.child import Supervisor
from battleship.contest.entrants import find_bots
from battleship.contest.faults import STOPS_ALLOWED, Kind
from battleship.contest.fixtures import Fixture, Placed, Schedule, Terms, follow
from battleship.contest.running import play_again
from battleship.player.thinker import Thinker
from tests.bot_files import CRASHES, IN_ORDER, RANDOM, marked_line, save

SMALL = Rules(5, (3, 2))
FORGETFUL = """
    import random
    random.seed()
    names = list({column + row for column in "ABCDE" for row in "12345"})
    random.shuffle(names)
    def shoot(view):
        print("thinking")
        breakpoint()
        return names.pop()
"""
CRASHES_AT_TIMES = """
    import os
    def shoot(view):
        if view.random.random() < 0.02:
            os._exit(1)
        return view.untried[0]
"""


def test_the_same_seed_gives_the_same_results_in_any_number_of_processes(tmp_path):
    files = {"a.py": RANDOM, "b.py": FORGETFUL, "c.py": CRASHES_AT_TIMES, "d.py": ""}
    for name, text in files.items():
        save(tmp_path, name, text)
    one, three = (
        run_contest([tmp_path, "easy"], SMALL, rounds=30, seed=5, jobs=jobs, clock=60)
        for jobs in (1, 3)
    )
    assert one == three and one.played == 300
    scores = {score.name: score for score in one.table}
    assert [scores[name].faults for name in "abcd"] == [0, 0, STOPS_ALLOWED, 120]
    assert [name for name, score in scores.items() if score.retired] == ["c"]
    assert scores["c"].won < 20 and scores["d"].won == 0
    assert all(s.won == sum(s.wins_over.values()) and s.won + s.lost == 120 for s in one.table)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("def shoot(view):\n    return 9**9**9**9  # here\n", Kind.HUNG),
        ("import ctypes\ndef shoot(view):\n    ctypes.string_at(0)  # here\n", Kind.EXITED),
        (CRASHES, Kind.EXITED),
        ("import battleship\nbattleship.run_contest([__file__, 'easy'])  # here\n", Kind.RAISED),
    ],
    ids=["holds the interpreter", "segfaults", "exits", "starts a contest"],
)
def test_a_bot_that_would_take_its_process_with_it_is_placed_at_its_line(tmp_path, text, kind):
    path = save(tmp_path, "é/böt.py", text)
    terms, clock = Terms(tuple(find_bots([str(path), "easy"])), SMALL, 1), 60
    outcome = play_again(terms, Fixture(1, (0, 1)), 0.5 if kind is Kind.HUNG else clock, str)
    assert outcome.winner == 1
    assert outcome.faults[0][1:3] == (str(path), marked_line(text))
    assert outcome.faults[0].kind in (kind, Kind.RAISED if "ctypes" in text else kind)  # Windows


def test_each_pair_meets_once_a_round_and_takes_turns_to_call_first():
    schedule = Schedule(Terms((*Level, Level.EASY), SMALL, 1), rounds=4)
    games = [schedule[number] for number in range(schedule.total)]
    assert [game.round for game in games] == sorted([1, 2, 3, 4] * 6)
    assert list(Counter(game.bots for game in games).values()) == [2] * 12
    assert [game.bots[::-1] for game in games[:6]] == [game.bots for game in games[6:12]]


def news_of(bots, pair, round):
    terms, news = Terms(tuple(find_bots(map(str, bots))), SMALL, 1), []
    games = map(Schedule(terms, round).__getitem__, range(Schedule(terms, round).total))
    [fixture] = [game for game in games if game.round == round and set(game.bots) == pair]
    follow(terms, fixture, Supervisor(news.append))
    return news


def test_a_game_does_not_depend_on_the_other_bots_or_on_their_order(tmp_path):
    a, b = save(tmp_path, "a.py"), save(tmp_path, "b.py")
    game = news_of([a, b], {0, 1}, 2)
    assert game == news_of([b, a], {0, 1}, 2) == news_of(["easy", b, "hard", a], {1, 3}, 2)
    assert game != news_of([a, b], {0, 1}, 4)


def test_bots_that_do_not_place_meet_the_same_fleets_and_cannot_work_them_out(tmp_path):
    copies = f"{IN_ORDER}from battleship import random_fleet as place\n"
    bots = [save(tmp_path, "a.py"), "easy", "normal", save(tmp_path, "copies.py", copies)]

    def fleets(pair, round):
        return {f for news in news_of(bots, pair, round) if type(news) is Placed for f in news[0]}

    assert len(common := fleets({0, 1}, 1)) == 1
    assert fleets({1, 2}, 1) == common != fleets({0, 1}, 2)
    assert fleets({0, 3}, 1) > common


def test_shots_to_sink_counts_the_games_that_were_lost_too():
    def first(view):
        return view.untried[0]

    def last(view):
        return view.untried[-1]

    first.place = last.place = lambda rules, random: ["A1-C1", "D1-E1"]
    table = run_contest([last, first], SMALL, rounds=2).table
    assert [(s.name, s.won, s.shots_to_win, s.shots_to_sink) for s in table] == [
        ("first", 2, 5, 5),
        ("last", 0, None, 25),
    ]


def test_a_levels_move_is_made_though_its_process_has_gone():
    thinker = Thinker()
    assert trio.run(thinker, partial(divmod, 7, 2)) == (3, 1)
    thinker.close()
    assert trio.run(thinker, partial(divmod, 9, 2)) == (4, 1)
