import errno
from itertools import takewhile
from unittest import mock

import pytest
import trio

from battleship.net.channel import Refused
from battleship.net.handshake import greet_host
from battleship.player import events as ev
from battleship.player.events import ExitStatus, Side
from battleship.player.view import Phase, View
from battleship.protocol import limits
from battleship.protocol.frames import SeatRequest, Welcome
from battleship.protocol.outcome import Presence, Reason, Stage
from battleship.store.files import LockedFile, StoreError
from battleship.store.party import PartyFolder
from battleship.ui.lines.plain import PlainWriter
from battleship.ui.look import Look
from tests.party.hall import two_in_a_game
from tests.peers import Peer


async def test_it_waits_for_the_organiser_and_fits_in_a_latecomer(hall, autojump_clock):
    party = hall()
    players = [party.join("Ada"), party.join("Bob")]
    await trio.sleep(100)
    assert (party.view.standings.stage, party.results) == (Stage.GATHERING, [])
    party.type("start")
    await trio.sleep(1)
    players.append(party.join("Cy"))
    await party.end()
    assert [(p.won + p.lost) for p in party.table.values()] == [2, 2, 2]
    assert [await player.exit() for player in players] == [ExitStatus.DONE] * 3
    assert players[0].last(ev.Standings).you == party.table["Ada"]
    assert not players[0].home.bookmarks()


async def test_two_on_one_machine_with_one_name_are_told_apart(hall, autojump_clock):
    party = hall(players=2)
    twins = [party.join("Ada"), party.join("Ada")]
    await party.end()
    assert sorted(party.table) == sorted(twin.view.name for twin in twins) == ["Ada", "Ada (2)"]


async def test_a_slow_player_forfeits_and_sits_out_and_chat_buys_no_time(hall, autojump_clock):
    party, slow, other = await two_in_a_game(hall, clock=30, rounds=2)
    await trio.sleep(22)
    assert slow.view.forfeit_clock == ev.ForfeitClock(10, None)
    slow.type("say one moment")
    await trio.sleep(8)
    assert (other.view.result.winner, other.view.result.reason) == (Side.YOU, Reason.FORFEIT)
    assert slow.view.result.winner is Side.OPPONENT
    other.type("next")
    await trio.sleep(10)
    assert party.table[slow.view.name].presence is Presence.RESTING
    slow.type("next")
    await other.reach(Phase.YOUR_TURN)


async def test_a_short_absence_costs_nothing_even_if_the_program_was_closed(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, clock=30)
    first.type("A1")
    await trio.sleep(1)
    second.scope.cancel()
    await trio.sleep(20)
    back = party.join(second.view.name, Peer)
    await back.reach(Phase.YOUR_TURN)
    assert (back.view.ships, len(back.view.shots)) == (second.view.ships, 1)
    assert party.results == []
    await trio.sleep(1)
    told = [notice.message.split(",")[0] for notice in first.all(ev.Notice)[-2:]]
    assert told == [f"{back.view.name} is away", f"{back.view.name} is back."]


async def test_no_clock_runs_while_the_organiser_is_dead(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, clock=30)
    first.type("A1")
    await trio.sleep(25)
    await party.crash()
    for path in party.home.parties.glob("*/games/*"):
        path.unlink()
    await trio.sleep(100)
    party.open()
    await trio.sleep(25)
    second.type("B2")
    await first.reach(Phase.YOUR_TURN)
    assert (party.results, len(first.view.shots)) == ([], 2)


async def test_a_player_is_ready_until_the_game_has_started(hall, autojump_clock):
    _, first, _ = await two_in_a_game(hall)
    view = View()
    for event in takewhile(lambda event: not isinstance(event, ev.Started), first.events):
        view.apply(event)
    assert (view.phase, view.ready, first.view.ready) == (Phase.AGREEING, True, False)


async def test_a_cheat_loses_and_is_named(hall, autojump_clock):
    party = hall(players=2)
    party.join("Ada"), setattr(party.join("Mal"), "cheats", True)
    await party.end()
    [result] = party.results
    assert (result.winner, result.reason) == ("Ada", Reason.CHEATED)
    assert "Mal cheated" in result.message
    assert party.table["Mal"].cheated == 1


async def test_a_removed_player_forfeits_and_cannot_come_back(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall, rounds=2)
    party.join("Cy", Peer), party.join("Di", Peer)
    await trio.sleep(1)
    party.type(f"remove {first.view.name.upper()}")
    assert await first.exit() is ExitStatus.UNFINISHED
    assert party.results[0].winner == second.view.name
    again = party.join(first.view.name, Peer)
    assert await again.exit() is ExitStatus.COULD_NOT
    assert "removed" in first.errors
    assert "removed" in again.errors


async def test_the_time_limit_lets_a_game_finish_and_starts_no_other(hall, autojump_clock):
    party = hall(players=2, rounds=50, seconds=2)
    party.join("Ada"), party.join("Bob")
    await party.end()
    assert [result.reason for result in party.results] == [Reason.SUNK]


async def test_ending_twice_stops_the_games_and_keeps_their_records(hall, autojump_clock):
    party, first, _ = await two_in_a_game(hall)
    party.type("end")
    await trio.sleep(5)
    assert party.view.standings.stage is Stage.ENDING
    party.type("end")
    assert await first.exit() is ExitStatus.DONE
    assert (first.view.result.winner, party.results) == (None, [])
    assert len(list(party.home.parties.glob("*/records/*"))) == 1


async def test_a_full_disk_holds_a_result_until_it_is_mended(hall, autojump_clock, monkeypatch):
    party, first, second = await two_in_a_game(hall)
    write = LockedFile.write

    def refuse(file, offset, data):
        if file.path.is_relative_to(party.home.folder):
            raise OSError(errno.ENOSPC, "No space left on device")
        write(file, offset, data)

    with monkeypatch.context() as patch:
        patch.setattr(LockedFile, "write", refuse)
        first.type("resign")
        await trio.sleep(100)
    assert sum(isinstance(event, ev.Failed) for event in party.events) == 1
    await party.end()
    assert [(r.winner, r.reason) for r in party.results] == [(second.view.name, Reason.RESIGNED)]


async def test_a_late_watcher_sees_every_shot_and_no_ship_before_the_end(hall, autojump_clock):
    party, first, second = await two_in_a_game(hall)
    first.type("A1"), await trio.sleep(1), second.type("B2"), await trio.sleep(1)
    watcher = party.watch()
    await trio.sleep(1)
    seen = [event.event for event in watcher.all(ev.Seen)]
    assert [str(event.square) for event in seen if isinstance(event, ev.Landed)] == ["A1", "B2"]
    assert not any(isinstance(event, ev.FleetFixed | ev.GameOver) for event in seen)
    second.type("resign")
    assert await watcher.exit() is ExitStatus.DONE
    assert watcher.last(ev.Ruling).winner == first.view.name


async def test_a_watcher_who_is_behind_gets_the_standings_meanwhile(hall, autojump_clock):
    party, first, _ = await two_in_a_game(hall)
    first.type(*["say more"] * 200)
    await trio.sleep(1)
    watcher = party.watch()
    await trio.sleep(1)
    kinds = [type(event) for event in watcher.events]
    assert ev.Seen in kinds[kinds.index(ev.Standings) :]


async def test_a_private_party_needs_its_code_of_players_and_watchers(hall, autojump_clock):
    party = hall(code="otter")
    strangers = [party.join("Eve", code="stoat"), party.watch()]
    party.join("Ada", code="otter")
    assert [await stranger.exit() for stranger in strangers] == [ExitStatus.COULD_NOT] * 2
    await trio.sleep(1)
    assert list(party.table) == ["Ada"]


async def test_one_more_than_the_limit_is_refused(hall, autojump_clock, monkeypatch):
    monkeypatch.setattr(limits, "PLAYERS", 2), monkeypatch.setattr(limits, "WATCHERS", 1)
    party = hall()
    party.join("Ada"), party.join("Bob"), party.watch()
    await trio.sleep(1)
    for late in (party.join("Cy"), party.watch()):
        assert await late.exit() is ExitStatus.COULD_NOT
        assert "which is the limit" in late.errors


async def test_a_guest_who_asks_for_a_seat_is_told_to_upgrade(hall, autojump_clock):
    party = hall()
    channel = await party.connect()
    await greet_host(channel, party.organiser.me, None)
    await channel.send(SeatRequest((), playing=False, new=True))
    with pytest.raises(Refused, match="Upgrade"):
        await channel.expect(Welcome)


async def test_a_party_from_a_newer_release_is_left_alone(hall, autojump_clock):
    party = hall()
    await party.crash()
    [path] = party.home.parties.glob("*/party.log")
    path.write_bytes(newer := path.read_bytes().replace(b"party\n\0\2", b"party\n\0\3"))
    with pytest.raises(StoreError, match="newer release"):
        PartyFolder.reopen(party.home, party.settings)
    assert path.read_bytes() == newer


@pytest.mark.parametrize(
    ("rounds", "ending", "prompts"), [(2, "resign", 1), (1, "resign", 0), (2, "remove", 0)]
)
async def test_plain_lines_ask_for_next_only_if_there_is_another_game(
    hall, autojump_clock, rounds, ending, prompts
):
    party, first, _ = await two_in_a_game(hall, rounds=rounds)
    first.type(ending) if ending == "resign" else party.type(f"remove {first.view.name}")
    await trio.sleep(2)
    writer = PlainWriter(output := mock.Mock(look=Look()))
    for event in first.events:
        writer.show(event)
    assert "Score:" in str(output.say.mock_calls)
    assert str(output.say.mock_calls).count("Type next") == prompts
