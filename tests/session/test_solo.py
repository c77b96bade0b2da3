import contextlib
from random import Random
from types import SimpleNamespace

import pytest
import trio

from battleship.bots.level import Level
from battleship.player import computer
from battleship.player import events as ev
from battleship.player.view import Phase
from battleship.session.solo import play_computer
from tests.peers import Peer
from tests.room import fill_disk
from tests.table import HOST, SMALL


@contextlib.asynccontextmanager
async def solo(folder, level):
    ada = Peer(None, HOST, folder, rules=SMALL, fleet="random", solo=level)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(ada.session.run, lambda s: play_computer(s, level, Random(0), 0))
        await ada.reach(Phase.YOUR_TURN)
        yield ada
        nursery.cancel_scope.cancel()


async def test_a_full_disk_that_stops_the_computer_is_told_to_the_player(tmp_path, monkeypatch):
    async with solo(tmp_path, Level.EASY) as ada:
        fill_disk(monkeypatch, SimpleNamespace(home=ada.home.of_computer(Level.EASY)))
        ada.type("A1")
        await ada.until(lambda: ada.errors, 60)
        assert "the disk is full" in ada.errors


async def test_hard_reads_its_old_games_off_the_event_loop(tmp_path, monkeypatch):
    def past_fleets(*_):
        with pytest.raises(RuntimeError):
            trio.current_time()
        return read.append(True) or []

    read = []
    monkeypatch.setattr(computer, "_past_fleets", past_fleets)
    async with solo(tmp_path, Level.HARD) as ada:
        ada.type("A1")
        await ada.until(lambda: len(ada.all(ev.Landed)) == 2, 60)
    assert read == [True]
