"""`history` judges each game once, by the player's own calls."""

from dataclasses import replace
from unittest import mock

import pytest

from battleship.coach.progress import Judged
from battleship.player import judging
from battleship.player.judging import Judgements
from battleship.protocol.crypto import Identity, fingerprint
from battleship.store.history import History, read_history
from battleship.store.home import Home
from battleship.ui.progress_words import Progress
from tests.program import events, run
from tests.store.folders import BEGAN, keep, played, table_of
from tests.table import PAIRING, squares
from tests.ui.pages.samples import past_match


def test_a_game_is_judged_as_its_review_judges_it_but_for_the_hints(tmp_path):
    table = table_of(1).begin().finish()
    keep(
        Home(tmp_path), table, hinted=[shot.square for shot in table.game().grids["host"].shots[:3]]
    )
    shots = events(run(tmp_path, "review", "--json"), "review_shot")
    own = [shot["sound"] for shot in shots if shot["by"] == "you" and not shot["hinted"]]
    game, _, progress = events(run(tmp_path, "history", "--json"))
    assert (game["own_calls"], game["sound_calls"]) == (game["shots"] - 3, sum(own))
    assert (progress["shares"], progress["trend"]) == ([round(sum(own) / len(own), 3)], None)


def test_each_game_is_judged_once_and_an_unfinished_one_never(tmp_path):
    home = Home(tmp_path)
    keep(home, played(1), hinted=squares("A1 B1 C1 A3 A4"))
    keep(home, table_of(2).begin().play("A1", "E5"), BEGAN + 1)
    games = read_history(home).games
    with mock.patch.object(judging, "_judge", wraps=judging._judge) as judge:
        for _ in range(2):
            judgements = Judgements(home)
            list(judgements.judge(judgements.waiting(games)))
    assert judge.call_count == 1
    assert list(map(judgements.of, games)) == [Judged(0, 0, {}), None]


def test_a_bot_in_our_seat_earns_us_nothing(tmp_path):
    run(tmp_path, "solo", "--rules", "quick", "--bot", "hard")
    said = run(tmp_path, "history").stdout
    assert "The computer chose every call." in said
    assert "No trend to show yet" in said


def test_namesakes_are_told_apart_and_the_game_to_see_again_is_one_with_shots(tmp_path):
    home, other = Home(tmp_path), replace(PAIRING, guest_key=Identity(bytes(32)).key)
    keep(home, played(1))
    keep(home, table_of(2).begin(), BEGAN + 1, pairing=other)
    said = run(tmp_path, "history").stdout
    for number, pairing in enumerate((PAIRING, other), 1):
        assert f"Bob (key {fingerprint(pairing.guest_key)[:4]})," in said.splitlines()[number - 1]
    assert "battleship replay 1," in said


def test_a_game_under_an_old_name_gives_the_later_one(tmp_path):
    keep(Home(tmp_path), played(1))
    again = replace(PAIRING, guest_nonce=bytes(32))
    keep(Home(tmp_path), played(2), BEGAN + 1, pairing=again, opponent="Robert")
    old, new, *_ = run(tmp_path, "history").stdout.splitlines()
    assert (", Bob (later Robert), " in old, ", Robert, " in new) == (True, True)


def progress_of(matches, judged):
    return Progress.of(
        History(matches, []).games, lambda played: judged(played[1]), "classic rules"
    )


def test_games_won_and_lost_against_anybody_count_but_only_on_the_same_rules_and_our_own_calls():
    matches = [
        past_match("Bob", [60]),
        past_match("Cy", [20], "lost"),
        past_match("Bob", [9], reason="resigned"),
        past_match("Bob", [21], rules="quick rules"),
        past_match("Di", [40])._replace(shared_key=True),
    ]
    assert progress_of(matches, lambda game: Judged(game.shots, 9, {})).percentages == (15, 45)


@pytest.mark.parametrize(
    ("opponent", "won", "own", "sound", "level"),
    [
        ("Computer (easy)", 3, 50, 30, "normal"),
        ("Computer (normal)", 3, 50, 40, "hard"),
        ("Computer (normal)", 5, 50, 30, None),
        ("Computer (easy)", 2, 50, 50, None),
        ("Computer (easy)", 5, 12, 12, None),
        ("Computer (hard)", 5, 50, 50, None),
        ("Bob", 5, 50, 50, None),
    ],
)
def test_the_next_level_is_earned_by_wins_and_sound_calls(opponent, won, own, sound, level):
    matches = [past_match(opponent, [50] * won), past_match(opponent, [50] * (5 - won), "lost")]
    assert progress_of(matches, lambda game: Judged(own, sound, {})).next_level == level
