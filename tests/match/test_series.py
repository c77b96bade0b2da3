"""Best of N."""

import pytest

from battleship.player import events as ev
from battleship.player.events import Score, Series, Side
from battleship.player.view import Phase
from battleship.protocol import series
from battleship.protocol.messages import SeriesStart, Start
from battleship.store.rebuild import rebuild
from tests.table import GUEST, HOST, SMALL, Table


async def next_game(room, *peers, line="rematch"):
    peers[0].type(line)
    await room.quiet()
    peers[1].type("accept")
    await room.quiet()


async def resign(room, *peers):
    for peer in peers:
        peer.type("resign")
    await room.quiet()


async def test_a_series_goes_to_a_decider_and_then_a_rematch_begins_another(room, autojump_clock):
    host, guest = await room.pair(fleet="random", best_of=3)
    await resign(room, guest)
    await next_game(room, guest, host)
    await resign(room, host)
    await next_game(room, host, guest)
    assert guest.view.series == Series(3, 3, Score(1, 1))
    assert (guest.view.series.is_decider, guest.all(ev.MatchOver)) == (True, [])
    await resign(room, host)
    assert guest.events[-1] == ev.MatchOver(Side.YOU, Series(3, 3, Score(2, 1)))
    assert (host.view.match_over.winner, host.home.bookmarks()) == (Side.OPPONENT, [])
    await next_game(room, host, guest)
    assert (guest.view.series, guest.view.score) == (Series(3, 1, Score()), Score(2, 1))


async def test_a_game_with_no_winner_does_not_count(room, autojump_clock):
    host, guest = await room.pair(fleet="random", best_of=3)
    await resign(room, host, guest)
    await next_game(room, host, guest)
    assert host.view.series == Series(3, 2, Score())


@pytest.mark.parametrize("lose_bookmarks", [False, True])
async def test_a_series_that_is_left_between_games_is_resumed(room, autojump_clock, lose_bookmarks):
    host, guest = await room.pair(fleet="random", best_of=3)
    await resign(room, guest)
    guest.type("quit")
    for peer in (host, guest):
        await peer.exit()
        assert "battleship resume" in peer.view.ended.message
        if lose_bookmarks:
            peer.home.unmark(peer.session.stored.id, peer.role)
            rebuild(peer.home, bookmarks_only=True)
    host, guest = (room.start(role, fleet="random") for role in (HOST, GUEST))
    await guest.reach(Phase.OVER)
    await next_game(room, guest, host)
    await resign(room, guest)
    assert host.view.match_over == ev.MatchOver(Side.YOU, Series(3, 2, Score(2, 0)))


@pytest.mark.parametrize("proposer", [HOST, GUEST])
async def test_either_player_can_propose_a_series_or_an_end_to_one(room, autojump_clock, proposer):
    host, guest = await room.pair(fleet="random")
    peers = (host, guest) if proposer is HOST else (guest, host)
    for games, expected in [(5, Series(5, 1, Score())), (1, None)]:
        await resign(room, guest)
        await next_game(room, *peers, line=f"rematch --best-of {games}")
        assert peers[1].last(ev.Offered).best_of == games
        assert host.view.series == guest.view.series == expected


async def test_offers_that_differ_only_in_length_start_nothing(room, autojump_clock):
    host, guest = await room.pair(fleet="random")
    await resign(room, guest)
    host.type("rematch --best-of 3")
    guest.type("rematch --best-of 5")
    await room.quiet()
    assert (host.view.game, host.view.offers[Side.OPPONENT].best_of) == (1, 5)


@pytest.mark.parametrize("claimed", [SeriesStart(4, 1), SeriesStart(3, 2), SeriesStart(101, 1)])
def test_a_series_that_cannot_be_is_only_a_game(claimed):
    table = Table()
    offer = table.say(GUEST, table.seats[GUEST].offer(SMALL))
    table.flow().forge(HOST, Start(1, offer.hash, claimed))
    referee = table.flow().seats[GUEST].referee
    assert (referee.count, series.before(referee, referee.game)) == (1, None)
