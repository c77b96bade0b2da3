"""The library's games are the referee's games."""

from dataclasses import replace

import pytest

from battleship import Rules, normal, play_game
from battleship.protocol.messages import Call
from battleship.protocol.outcome import Reason, Verdict
from battleship.rules.ruleset import PRESETS, First, Role
from tests.table import Table

RULES = [
    *PRESETS.values(),
    Rules(7, (4, 3, 2), turns="salvo"),
    Rules(5, (4, 4, 4, 4), turns="salvo", name_hits=True),
]


@pytest.mark.parametrize("rules", RULES, ids=str)
@pytest.mark.parametrize("seed", range(2))
def test_the_referee_takes_the_same_calls_and_gives_the_same_game(rules, seed):
    calls = []

    def bot(role):
        def shoot(view):
            if not view.picked:
                calls.append((role, []))
            calls[-1][1].append(normal(view))
            return calls[-1][1][-1]

        return shoot

    game = play_game(*map(bot, Role), rules, seed=seed)
    table = Table().begin(replace(rules, first=First.HOST), *game.fleets)
    for role, squares in calls:
        assert table.caller is role
        table.say(role, Call(1, tuple(squares)))
        table.flow()
    assert table.result()[:3] == (list(Role)[game.winner], Reason.SUNK, Verdict.VERIFIED)
    assert tuple(tuple(table.game().grids[role].shots) for role in Role) == game.shots
