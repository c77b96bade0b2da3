import contextlib
from functools import partial
from types import SimpleNamespace

import pytest
import trio

from battleship.bots.level import Level
from battleship.player import computer
from battleship.player import events as ev
from battleship.player.view import Phase
from battleship.session.driver import Session
from battleship.session.solo import play_computer
from tests.peers import Peer
from tests.program import events, run
from tests.room import fill_disk
from tests.table import HOST, SMALL


@contextlib.asynccontextmanager
async def solo(folder, level, **options):
    ada = Peer(None, HOST, folder, rules=SMALL, fleet="random", solo=level, **options)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(ada.run, Session(ada.setup, partial(play_computer, level, 0)))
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
    monkeypatch.setattr(computer, "past_fleets", past_fleets)
    async with solo(tmp_path, Level.HARD) as ada:
        ada.type("A1")
        await ada.until(lambda: len(ada.all(ev.Landed)) == 2, 60)
    assert read == [True]


@pytest.mark.parametrize("given", [None, False])
async def test_solo_keeps_its_choice_of_hints_through_a_resume_and_a_rematch(tmp_path, given):
    async def gets_a_hint(ada):
        before = len(ada.all(ev.Hinted))
        ada.type("hint")
        assert ada.view.hints == (len(ada.all(ev.Hinted)) > before)
        return ada.view.hints

    async def rematch(ada, options):
        ada.type("resign")
        await ada.reach(Phase.OVER)
        ada.type(f"rematch {options}")
        await ada.reach(Phase.YOUR_TURN)

    async with solo(tmp_path, Level.EASY, solo_hints=given) as ada:
        assert await gets_a_hint(ada) is (given is None)
    async with solo(tmp_path, Level.EASY) as ada:
        assert ada.all(ev.Connected)[0].resumed
        assert await gets_a_hint(ada) is (given is None)
        await rematch(ada, "quick")
        assert await gets_a_hint(ada) is (given is None)
        await rematch(ada, "--no-hints" if given is None else "--hints")
        assert await gets_a_hint(ada) is (given is not None)


async def test_a_call_on_a_hint_is_known_after_a_resume_and_in_a_later_review(tmp_path):
    async with solo(tmp_path, Level.EASY) as ada:
        ada.type("hint")
        ada.type(str(ada.all(ev.Hinted)[0].square))
        await ada.until(lambda: len(ada.all(ev.Landed)) == 2, 60)
    async with solo(tmp_path, Level.EASY) as ada:
        assert [shot.hinted for shot in ada.all(ev.Landed)] == [True, False]
    reviewed = events(run(ada.home.folder, "review", "--json"))
    assert [event["hinted"] for event in reviewed if event["event"] == "review"] == [1, 0]


def test_the_review_says_what_hard_has_learnt_and_judges_its_calls_by_that(tmp_path):
    fleet = tmp_path / "fleet"
    fleet.write_text("A1-D1\nG5-G7\nA7-B7\n")
    options = "--level", "hard", "--rules", "quick", "--fleet", fleet, "--bot", "easy"
    for _ in range(3):
        run(tmp_path, "solo", *options)
    coaching, *rest = events(run(tmp_path, "review", "--json"))
    assert coaching["learnt"] == ["Your ships go back to the same places."]
    assert rest[-1]["sound"] == rest[-1]["shots"]
