from random import Random

import pytest

from battleship.coach_server.answers import give_hint, give_review
from battleship.coach_server.games import SeenGame
from battleship.protocol.coach_frames import COACH_FRAMES
from battleship.protocol.game import Played
from battleship.rules.ruleset import Role, Rules
from battleship.rules.shots import MISS, Hit, Sunk
from battleship.rules.square import all_squares


@pytest.mark.parametrize("seed", range(20))
def test_no_lie_stops_the_coach_or_spoils_its_frames(seed):
    """It runs in the host's program, where an error would end somebody's game."""
    rng = Random(seed)
    named = rng.random() < 0.3
    rules = Rules(5, (3, 2, 2), touching=rng.random() < 0.5, name_hits=named)

    def reply():
        ship = rng.randrange(3) if named else None
        return rng.choice([MISS, MISS, MISS, Hit(ship), Sunk(rng.randint(1, 4), ship)])

    played = tuple(
        Played(role, square, reply(), opens_call=not number or rng.random() < 0.7)
        for role in Role
        for number, square in enumerate(rng.sample(all_squares(5), rng.randrange(25)))
    )
    game = SeenGame(rules, Role.GUEST, "عبد", played, (), frozenset(all_squares(5)[:1]))
    frames = give_review(game) + give_hint(game._replace(marked=frozenset()))
    assert [COACH_FRAMES.read(COACH_FRAMES.write(frame)) for frame in frames] == frames
    assert len(frames) == len(played) + 2
