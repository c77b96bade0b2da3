"""Two people who have met before, and the names that they know each other by."""

from battleship.player import events as ev
from battleship.player.view import Phase
from battleship.rules.ruleset import CLASSIC
from battleship.ui.lines.jsonlines import describe
from tests.protocol.make_vectors import WIN
from tests.table import GUEST, HOST, SMALL


def all_time(peer):
    return describe(peer.last(ev.Connected), CLASSIC)[1]["all_time"]


async def test_the_all_time_score_counts_each_earlier_game_once(room, autojump_clock):
    for wins in range(3):
        host, guest = await room.pair()
        assert all_time(host) == {"you": wins, "opponent": 0}
        assert all_time(guest) == {"you": 0, "opponent": wins}
        await room.play(host, guest, *WIN)
        host.type("quit")
        await host.exit(), await guest.exit()


async def test_a_name_that_is_changed_while_placing_is_seen_and_kept(room, autojump_clock):
    host, guest = room.start(HOST, rules=SMALL), room.start(GUEST, accept_rules=True)
    await guest.reach(Phase.PLACING)
    guest.type("name Robert", "random", "ready")
    await room.quiet()
    assert (host.view.opponent, guest.home.settings().name) == ("Robert", "Robert")
