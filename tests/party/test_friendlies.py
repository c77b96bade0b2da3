"""Friendly matches: challenges, and the ordinary match that follows one."""

from dataclasses import replace

import pytest
import trio

from battleship.net.handshake import Me, greet_host
from battleship.net.multiplex import Multiplexer
from battleship.player import events as ev
from battleship.player.events import ExitStatus, Score, Side
from battleship.player.view import Phase
from battleship.protocol import limits
from battleship.protocol.crypto import Identity
from battleship.protocol.frames import Goodbye, Welcome
from battleship.protocol.outcome import Presence, Verdict
from battleship.protocol.party_frames import PARTY_FRAMES, ROOM, CalledOff, Challenge, Enter, Pair
from battleship.protocol.record import Person
from battleship.store.history import read_history
from tests.party.hall import TINY, kill, lobby, notices, say
from tests.party.machines import full_disk, suspended
from tests.peers import Peer


async def in_a_friendly(hall, *others, terms="--first host", **settings):
    party, ada, bob, *rest = await lobby(hall, "Ada", "Bob", *others, **settings)
    await say(ada, f"challenge bob {terms}")
    await say(bob, "accept")
    return party, ada, bob, *rest


def refusal(peer):
    return peer.last(ev.Rejected).message


async def test_it_is_an_ordinary_match_that_counts_in_no_standings(hall, autojump_clock):
    party, ada, bob = await in_a_friendly(hall, terms="--size 6 --best-of 3", clock=3)
    assert bob.last(ev.Challenged) == ev.Challenged(Side.OPPONENT, "Ada", replace(TINY, size=6), 3)
    assert (party.table["Ada"].against, bob.view.rules.size) == ("Bob", 6)
    await trio.sleep(10)
    for loser, winner in (ada, bob), (bob, ada), (ada, bob):
        await say(loser, "say well played", "resign")
        if not winner.view.match_over:
            await say(loser, "rematch")
            await say(winner, "accept")
    assert bob.view.match_over.series.score == Score(2, 1)
    assert [chat.by for chat in bob.all(ev.Chatted)] == [Side.OPPONENT, Side.YOU, Side.OPPONENT]
    await say(ada, "rematch --size 7 --best-of 1")
    assert bob.view.offers[Side.OPPONENT].rules.size == 7
    await say(bob, "decline", "lobby")
    assert "Bob has left" in ada.last(ev.Parted).message
    assert [(row.won, row.free) for row in party.table.values()] == [(0, True)] * 2
    assert [game.verdict for _, game in read_history(ada.home).games] == [Verdict.VERIFIED] * 3
    ada.type("quit")
    assert await ada.exit() is ExitStatus.DONE


async def test_last_words_before_quitting_reach_the_opponent(hall, autojump_clock):
    party, ada, bob = await in_a_friendly(hall)
    await say(ada, "resign")
    ada.type("say good night", "quit")
    assert (await ada.exit(), ada.all(ev.LinkChanged)) == (ExitStatus.DONE, [])
    await bob.until(lambda: bob.view.in_lobby, 2)
    assert (bob.last(ev.Chatted).text, list(party.table)) == ("good night", ["Bob"])


async def test_the_computer_plays_under_its_own_name_and_takes_a_rematch(hall, autojump_clock):
    party, ada = await lobby(hall, "Ada")
    watcher, program = party.watch(stays=True), party.watch()
    await say(ada, "challenge Normal --best-of 3", "resign", "rematch", "resign")
    assert (ada.view.opponent, ada.view.match_over.winner) == ("Computer (normal)", Side.OPPONENT)
    await say(ada, "lobby")
    assert isinstance(watcher.last(ev.Seen).event, ev.Parted)
    assert (ada.view.in_lobby, program.all(ev.Seen)) == (True, [])


@pytest.mark.parametrize("killed", ["Ada", "Bob", "organiser"])
async def test_it_resumes_after_anyone_is_killed(hall, autojump_clock, killed):
    party, ada, bob = await in_a_friendly(hall)
    await say(ada, "A1")
    people = {"Ada": ada, "Bob": bob}
    if killed in people:
        kill(people[killed])
        await trio.sleep(1)
        people[killed] = party.join(killed, Peer, stays=True)
    else:
        await party.crash(fin=True)
        party.open()
    await trio.sleep(2)
    await say(people["Bob"], "B2", "resign")
    assert (len(people["Ada"].view.shots), people["Ada"].view.result.verdict) == (2, "verified")


async def test_the_computer_resumes_after_the_organiser_is_killed_or_suspended(
    hall, autojump_clock
):
    party, ada = await lobby(hall, "Ada")
    await say(ada, "challenge easy --first host", "A1")
    await party.crash(fin=True)
    party.open()
    await trio.sleep(2)
    with suspended(party):
        await say(ada, "A2")
        await trio.sleep(10)
    await ada.reach(Phase.YOUR_TURN)
    assert len(ada.view.shots) == 4


async def test_it_can_be_left_in_a_game_only_while_the_opponent_is_away(hall, autojump_clock):
    party, ada, bob = await in_a_friendly(hall)
    await say(ada, "lobby")
    assert "Finish this game" in refusal(ada)
    kill(bob)
    await trio.sleep(1)
    await say(ada, "lobby")
    back = party.join("Bob", Peer, stays=True)
    await trio.sleep(2)
    assert (ada.view.in_lobby, back.view.in_lobby) == (True, True)
    assert "Ada has left" in notices(back)


@pytest.mark.parametrize(("by", "line"), [(1, "decline"), (0, "withdraw"), (0, "quit")])
async def test_a_challenge_can_be_declined_or_withdrawn_or_lapse(hall, autojump_clock, by, line):
    _, *both = await lobby(hall, "Ada", "Bob")
    await say(both[0], "challenge Bob")
    await say(both[by], line)
    told = both[1 - by]
    assert (told.last(ev.ChallengeOff).by, told.view.challenge) == (Side.OPPONENT, None)
    await say(told, "decline")
    assert (refusal(told), told.view.ready) == ("There is no challenge to answer.", True)


async def test_a_challenge_lapses_with_the_connection(hall, autojump_clock):
    party, ada, bob = await lobby(hall, "Ada", "Bob")
    await say(ada, "challenge Bob")
    await party.crash(fin=True)
    assert "lapsed" in bob.last(ev.ChallengeOff).message


@pytest.mark.parametrize(("terms", "phase"), [("", Phase.YOUR_TURN), ("--size 6", Phase.AGREEING)])
async def test_two_that_cross_make_one_match(hall, autojump_clock, terms, phase):
    _, ada, bob = await lobby(hall, "Ada", "Bob")
    ada.type("challenge Bob"), bob.type(f"challenge Ada {terms}")
    await trio.sleep(1)
    assert [len(peer.all(ev.Connected)) for peer in (ada, bob)] == [1, 1]
    assert phase in (ada.view.phase, bob.view.phase)


async def test_nobody_can_pester(hall, autojump_clock, monkeypatch):
    monkeypatch.setattr(limits, "CHALLENGE_MEMORY_SECONDS", 10)
    _, ada, bob = await lobby(hall, "Ada", "Bob")
    await say(ada, *["challenge Bob"] * 5)
    assert (len(bob.all(ev.Challenged)), "enough" in refusal(ada)) == (3, True)
    await trio.sleep(10)
    await say(ada, "challenge Bob")
    assert len(bob.all(ev.Challenged)) == 4


async def test_the_computer_plays_only_so_many_at_once(hall, autojump_clock, monkeypatch):
    monkeypatch.setattr(limits, "COMPUTER_MATCHES", 1)
    _, ada, bob = await lobby(hall, "Ada", "Bob")
    await say(ada, "challenge easy")
    await say(bob, "challenge normal")
    assert "which is the limit" in refusal(bob)
    await say(ada, "resign", "lobby")
    await say(bob, "challenge normal")
    assert bob.view.phase.in_game


async def test_a_computer_that_cannot_play_harms_no_other_match(hall, autojump_clock):
    party, ada = await lobby(hall, "Ada")
    await say(ada, "challenge easy")
    await party.crash(fin=True)
    (party.home.of_computer("easy").folder / "identity.json").write_text("{")
    party.open()
    await ada.until(lambda: ada.view.in_lobby, 10)
    await say(ada, "challenge easy")
    assert (party.status, "cannot be read" in refusal(ada)) == (None, True)


async def test_a_full_disk_refuses_a_match_and_the_challenge_still_stands(hall, autojump_clock):
    party, ada, bob = await lobby(hall, "Ada", "Bob")
    await say(ada, "challenge Bob")
    with full_disk(party.home.folder):
        await say(bob, "accept")
    assert "disk is full" in refusal(bob)
    await say(bob, "accept")
    assert ada.view.phase.in_game


async def test_a_bad_line_gets_a_clear_error(hall, autojump_clock):
    party, ada, _, cy = await in_a_friendly(hall, "Cy")
    party.join("Program", Peer)
    errors = {
        "challenge": "Challenge whom?",
        "challenge Zed --size 6": "Nobody here is called Zed.",
        "challenge " + "z" * 200: "Nobody here has that name.",
        "challenge --size 6": "unrecognized",
        "challenge Cy": "cannot challenge yourself",
        "challenge Ada": "Ada is in a match.",
        "challenge Program": "plays only in the tournament",
        "challenge easy --best-of 2": "odd",
        "challenge easy --size 99": "99",
        "challenge easy --ships 5,5,5,5,5,5": "fit",
        "withdraw": "no challenge",
    }
    for line, error in errors.items():
        await say(cy, line)
        assert (cy.last(ev.Rejected).typed, error in refusal(cy)) == (line, True), refusal(cy)
    await say(ada, "challenge Cy")
    assert "type lobby" in refusal(ada)


async def test_a_bad_frame_ends_only_its_senders_part(hall, autojump_clock):
    party, ada, bob = await in_a_friendly(hall)
    channel = await party.connect()
    await greet_host(channel, Me(Identity(bytes(32)), Person("Eve", False), party.rng), None, ROOM)
    await channel.send(PARTY_FRAMES.write(Enter(bytes(32), ready=True)))
    await channel.expect(Welcome)
    link, good = Multiplexer(channel), PARTY_FRAMES.write(Challenge("easy", TINY, 1, computer=True))

    async def answer_to(frame):
        await link.send(frame)
        while not isinstance(answer := await link.receive(), CalledOff | Pair | Goodbye):
            pass
        return answer

    async with link.running():
        await link.send({"type": "part", "match": ada.session.state.match.id})
        await link.send({"type": "answer", "number": 1, "accept": True})
        assert "levels are" in (await answer_to(good | {"opponent": "../x"})).message
        assert "rules" in (await answer_to(good | {"best_of": 2})).message
        assert "rules" in (await answer_to(good | {"rules": good["rules"] | {"mines": 1}})).message
        ending = await answer_to(good | {"best_of": "three"})
    assert "best_of" in ending.error
    await say(ada, "A1")
    assert bob.view.phase is Phase.YOUR_TURN


async def test_one_who_is_in_a_friendly_is_fitted_in_when_it_ends(hall, autojump_clock):
    party, ada, bob, cy = await in_a_friendly(hall, "Cy", clock=3)
    await say(party, "start")
    await say(cy, "challenge easy")
    assert "no tournament needs you" in refusal(cy)
    await trio.sleep(10)
    assert (party.is_over, ada.view.standings.you.awaited) == (False, True)
    assert notices(ada).count("fitted in") == 1
    await say(bob, "resign", "lobby")
    assert [row.presence for row in party.table.values()].count(Presence.PLAYING) == 2


async def test_a_program_that_does_not_stay_is_never_put_back_in_a_friendly(hall, autojump_clock):
    party, ada, bob = await in_a_friendly(hall)
    kill(bob)
    await trio.sleep(1)
    program = party.join("Bob", Peer)
    await trio.sleep(2)
    assert (program.all(ev.Connected), ada.view.in_lobby) == ([], True)
    await say(program, "challenge Ada")
    assert "--stay" in refusal(program)


async def test_a_friendly_that_one_side_has_left_holds_up_no_tournament(hall, autojump_clock):
    party, ada, bob, _ = await in_a_friendly(hall, "Cy", clock=3)
    await say(party, "start")
    kill(bob)
    await party.until(lambda: party.is_over, 8)
    assert any(standings.ends_in for standings in ada.all(ev.Standings))
