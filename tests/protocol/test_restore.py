"""A referee that skips the first games agrees with one that judged every entry."""

from dataclasses import replace

import pytest

from battleship.protocol import record
from battleship.protocol.messages import Chat
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import Role
from tests.table import GUEST, HOST, PAIRING, SMALL, SMALL_FLEET, Table

GAMES = 5


@pytest.fixture(scope="module")
def stored():
    """In each game, a line of the guest's crosses the start."""
    table = Table()
    for number in range(GAMES):
        rules = replace(SMALL, size=5 + number % 2)
        table.say(GUEST, table.seats[GUEST].offer(rules))
        table.flow().say(HOST, table.seats[HOST].offer(rules))
        table.say(GUEST, Chat(f"start {number}"))
        table.say(HOST, Chat(f"offer {number}"))
        table.flow()
        for role in Role:
            table.ready(role, SMALL_FLEET)
        table.finish()
    return table.record()


def restored(stored, skipped, last=None):
    whole = record.decode(stored).referee
    winners = [whole.result(game).winner for game in whole.games[:skipped]]
    return whole, Referee.restore(PAIRING, record.split(stored)[1], winners, last)


@pytest.mark.parametrize("skipped", range(GAMES))
def test_the_later_games_the_score_and_the_next_entry_are_the_same(stored, skipped):
    whole, part = restored(stored, skipped)
    assert [(g.number, g.rules, g.played, part.result(g)) for g in part.games] == [
        (g.number, g.rules, g.played, whole.result(g)) for g in whole.games[skipped:]
    ]
    assert [part.wins(n) for n in range(GAMES + 1)] == [whole.wins(n) for n in range(GAMES + 1)]
    assert part.logs.next_body(HOST, Chat("")) == whole.logs.next_body(HOST, Chat(""))
    assert record.encode(record.split(stored)[0], part.logs) == stored


def test_the_chat_of_skipped_games_is_still_found_in_order(stored):
    whole, part = restored(stored, GAMES - 1)
    said = [e.body for e in whole.logs.interleaved() if isinstance(e.body.message, Chat)]
    assert [entry.body for entry in part.logs.chat()] == said
    assert len(said) == 2 * GAMES


def test_it_can_stop_once_a_game_is_settled(stored):
    whole, part = restored(stored, 1, last=2)
    assert (part.count, part.result(part.numbered(2))) == (4, whole.result(whole.numbered(2)))
