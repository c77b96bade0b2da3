"""A page's link, in a real session."""

import pytest

from battleship.player import events as ev
from battleship.player.view import Phase
from battleship.protocol.outcome import Verdict
from tests.table import SMALL
from tests.web.served import Page, serving


async def play_out(*peers):
    """Each calls the squares in order, until both have a verdict."""
    while not all(peer.view.result for peer in peers):
        for peer in peers:
            await peer.until(lambda p=peer: p.view.phase in (Phase.YOUR_TURN, Phase.OVER), 20)
            if peer.view.phase is Phase.YOUR_TURN:
                row, column = divmod(len(peer.all(ev.Fired)), SMALL.size)
                peer.type(f"{'ABCDE'[column]}{row + 1}")


@pytest.mark.parametrize("http2", [False, True])
async def test_a_page_plays_a_whole_game(tmp_path, http2):
    async with serving(tmp_path / "ada", rules=SMALL, fleet="random") as ada:
        bob = Page(ada, tmp_path / "bob", http2, fleet="random")
        await play_out(ada, bob)
        assert ada.view.result.verdict is bob.view.result.verdict is Verdict.VERIFIED
