"""What an earlier guest may have of a host that has been started again."""

import errno
from contextlib import nullcontext
from dataclasses import replace
from random import Random
from unittest import mock

import pytest
import trio

from battleship.bots.level import Level
from battleship.player import events as ev
from battleship.player.computer import Computer, Mirrored
from battleship.player.events import ExitStatus, LinkState, Score, Side
from battleship.player.judging import Judgements
from battleship.player.view import Phase
from battleship.protocol.frames import SeatRequest
from battleship.protocol.messages import Reveal
from battleship.rules.ruleset import CLASSIC, First, Rules
from battleship.session.activity import run_for
from battleship.session.settlement import Settlement
from battleship.store.files import LockedFile
from battleship.store.history import read_history
from battleship.store.journal import Journal
from battleship.ui.rivalries import result_of
from tests.peers import Peer
from tests.protocol.make_vectors import WIN
from tests.room import SMALL_FILE, journal, notices
from tests.session.test_seating import refusal
from tests.table import GUEST, HOST, SMALL


async def lingerer(room, **options):
    """A guest who has finished a game, and whose host was then killed."""
    host, guest = await room.pair(**options)
    await room.play(host, guest, *WIN)
    await room.quiet()
    await room.kill(host)
    return guest


async def invited(room, **options):
    guest = room.start(GUEST, "invited", name="Cy", accept_rules=True, **options)
    await guest.reach(Phase.PLACING)
    return guest


async def in_second_game(room, *, loser):
    """Of a best of 3, whose first game this side resigned."""
    host, guest = await room.pair(best_of=3, fleet="random")
    (host if loser is HOST else guest).type("resign")
    await room.quiet()
    host.type("rematch"), guest.type("rematch")
    await room.quiet()
    return host, guest


def cut_at_the_reveal(room, peer):
    """The network goes just as this side writes its reveal."""
    write = peer.session.stored.write

    def cutting(message, *more):
        if isinstance(message, Reveal):
            room.network.partition()
        write(message, *more)

    return mock.patch.object(peer.session.stored, "write", cutting)


def unannounced():
    """Guests do not say `ended`, as those of release 84c2c17 do not."""
    return mock.patch("battleship.session.guest.SeatRequest", lambda *said: SeatRequest(*said[:3]))


async def test_an_old_guest_needs_the_code_of_a_new_private_game(room, autojump_clock):
    old = await lingerer(room)
    host = room.start(HOST, code="abc")
    assert await old.exit() == ExitStatus.DONE
    assert "new game is private" in old.errors
    assert (host.all(ev.Connected), notices(host)) == ([], "")
    await invited(room, code="abc")


async def test_with_the_same_code_the_two_carry_on_their_score(room, autojump_clock):
    old = await lingerer(room, code="abc")
    host = room.start(HOST, code="abc")
    await host.reach(Phase.OVER)
    old.type("rematch")
    host.type("rematch")
    await host.reach(Phase.PLACING)
    assert host.view.score == Score(1, 0)


@pytest.mark.parametrize("how", [{"code": "abc"}, {"afresh": True}, {"busy": True}])
async def test_a_missing_reveal_can_always_be_collected(room, autojump_clock, how):
    host, old = await room.pair()
    await room.play(host, old, *WIN[:-1])
    with cut_at_the_reveal(room, host):
        await room.play(host, old, WIN[-1])
        await trio.sleep(15)
    assert old.view.result.verdict == "unverified"
    await room.kill(host)
    await room.kill(old)
    room.network.up = True
    busy = how.pop("busy", False)
    host = room.start(HOST, **how)
    if busy:
        await invited(room)
    old = room.start(GUEST)
    await old.until(lambda: "settled" in notices(old), 30)
    assert "is verified" in notices(old)


@pytest.mark.parametrize("gave", [None, "abc"])
async def test_whoever_has_finished_and_left_is_let_back_only_if_they_gave_the_code(
    room, autojump_clock, gave
):
    host, old = await room.pair()
    await room.kill(host), await room.kill(old)
    host, old = room.start(HOST, code="abc", can_ask=True), room.start(GUEST, code=gave)
    await room.quiet()
    host.session.seat_wanted_at = -60  # as someone else has asked, the host outlasts its guest
    old.type("resign")
    await room.quiet()
    old.type("quit")
    await old.exit()
    old = room.start(GUEST)
    await trio.sleep(5)
    assert ("private" in old.errors, bool(old.all(ev.Connected))) == (not gave, bool(gave))


async def test_a_guest_who_only_lingers_gives_way_and_is_told(room, autojump_clock):
    old = await lingerer(room)
    host = room.start(HOST)
    await host.reach(Phase.OVER)
    assert "anyone else who joins gets the seat" in notices(host)
    await invited(room)
    assert (host.view.opponent, host.view.game) == ("Cy", 1)
    assert await old.exit() == ExitStatus.DONE
    assert "the host has moved on" in old.errors


@pytest.mark.parametrize("how", [{"code": "abc"}, {"code": "abc", "bot": True}, {"can_ask": True}])
@pytest.mark.parametrize("guests", [nullcontext, unannounced])
async def test_to_bring_a_resignation_is_no_claim_on_the_seat(room, autojump_clock, how, guests):
    host, old = await room.pair()
    await room.kill(host)
    old.type("say Good night", "resign")
    with guests():
        host = room.start(HOST, **how)
        await trio.sleep(30)
    assert "Bob had said: Good night" in notices(host)
    told = [each.message for each in host.all(ev.Settled) + host.all(ev.GameOver)]
    assert "You win, as Bob resigned, and the game is verified" in told[0]
    assert bool(host.all(ev.Connected)) == ("code" not in how)
    await invited(room, code=how.get("code"))
    await old.exit()
    assert old.view.result.verdict == "verified"


@pytest.mark.parametrize("decides", [True, False])
async def test_an_unannounced_resignation_is_a_claim_only_if_its_series_goes_on(
    room, autojump_clock, decides
):
    host, old = await in_second_game(room, loser=GUEST if decides else HOST)
    await room.kill(host)
    old.type("resign")
    with unannounced():
        host = room.start(HOST, code="abc")
        await trio.sleep(60)
    assert ("new game is private" in old.errors) == decides
    assert bool(host.all(ev.Connected)) != decides


async def test_a_full_disk_only_delays_an_unannounced_resignation(room, autojump_clock):
    host, old = await room.pair()
    await room.kill(host)
    old.type("resign")
    with unannounced():
        host = room.start(HOST, code="abc")
        with mock.patch.object(LockedFile, "write", side_effect=OSError(errno.ENOSPC, "Full")):
            await trio.sleep(8)
        assert len(host.all(ev.SetAside)) == 1 and "cannot be finished and saved" in host.errors
        await old.exit()
    assert (old.view.result.verdict, host.all(ev.Connected)) == ("verified", [])


async def test_a_game_that_is_still_open_resumes_by_one_link_with_what_was_done_since(
    room, autojump_clock
):
    host, old = await room.pair()
    await room.kill(host)
    old.type("say Are you there?")
    host = room.start(HOST, code="abc")
    await trio.sleep(30)
    assert [(chat.text, chat.earlier) for chat in host.all(ev.Chatted)] == [
        ("Are you there?", False)
    ]
    assert [each.state for each in old.all(ev.LinkChanged)] == [LinkState.LOST, LinkState.RESTORED]


@pytest.mark.parametrize("reveals", [True, False])
async def test_a_reveal_that_decides_a_series_is_no_claim_on_the_seat(
    room, autojump_clock, reveals
):
    host, old = await in_second_game(room, loser=HOST)
    if not reveals:
        old.session.stored.seat.owed = lambda: None
    with cut_at_the_reveal(room, old):
        host.type("resign")
        await trio.sleep(15)
    await room.kill(host)
    room.network.up = True
    host = room.start(HOST, code="abc")
    await trio.sleep(60)
    assert ("new game is private" in old.errors) == reveals
    assert bool(host.all(ev.Connected)) != reveals


@pytest.mark.parametrize("best_of", [1, 3])
@pytest.mark.parametrize("restarts", [False, True])
async def test_a_resignation_counts_though_its_match_was_given_up_before_it_came(
    room, autojump_clock, best_of, restarts
):
    host, old = await room.pair(best_of=best_of)
    await room.kill(host)
    old.type("resign")
    await room.kill(old)
    host = room.start(HOST, afresh=True)
    newcomer = await invited(room)
    assert "given up your unfinished match with Bob" in notices(host)
    if restarts:
        await room.kill(newcomer), await room.kill(host)
        host = room.start(HOST)
    old = room.start(GUEST)
    await trio.sleep(30)
    assert "You win, as Bob resigned, and the game is verified" in notices(host)
    assert ("The series was given up: you 1, they 0." in notices(host)) == (best_of == 3)
    assert "is verified" in notices(old)
    assert not any(met.resumed for met in old.all(ev.Connected))
    results = [result_of(*played) for played in read_history(host.home).games]
    assert "won" in results and "given up" not in results


async def test_a_busy_host_still_hears_of_a_resignation(room, autojump_clock):
    host, old = await room.pair()
    await room.kill(host)
    old.type("resign")
    await room.kill(old)
    host = room.start(HOST)
    await invited(room)
    old = room.start(GUEST)
    await old.until(lambda: "is verified" in notices(old), 30)
    assert host.view.opponent == "Cy"


async def test_one_who_has_asked_for_a_rematch_keeps_the_seat(room, autojump_clock):
    old = await lingerer(room)
    await room.start(HOST).reach(Phase.OVER)
    await room.quiet()
    old.type("rematch")
    await room.quiet()
    assert await refusal(room.network) == "full"


async def test_a_host_outlasts_a_lingering_guest_and_can_send_one_away(room, autojump_clock):
    old = await lingerer(room)
    host = room.start(HOST)
    await host.reach(Phase.OVER)
    host.type("afresh")
    assert await old.exit() == ExitStatus.DONE
    assert (host.view.phase, len(host.all(ev.Connected))) == (Phase.WAITING, 1)

    await room.kill(host)
    old = await lingerer(room)
    host = room.start(HOST)
    await host.reach(Phase.OVER)
    old.type("quit")
    await host.reach(Phase.WAITING)
    await invited(room)


async def test_a_bot_does_not_count_the_old_game(room, autojump_clock):
    old = await lingerer(room)
    host = Peer(room.network, HOST, room.folder / HOST, bot=True, rules=SMALL)
    bot = Mirrored(Computer(Level.EASY, Random(0), host.home, "match"), host)
    object.__setattr__(host.setup, "show", bot.show)
    room.nursery.start_soon(run_for, bot, host.activity)
    await old.until(lambda: old.view.offers, 30)
    old.type("decline")
    await trio.sleep(30)
    assert not host.view.ended
    old.type("rematch")
    await old.reach(Phase.PLACING)
    old.type("resign")
    await host.until(lambda: host.view.ended, 30)


@pytest.mark.parametrize("marked_as_given_up", [True, False])
async def test_a_match_that_was_given_up_never_comes_back(
    room, autojump_clock, monkeypatch, marked_as_given_up
):
    if not marked_as_given_up:  # as by the first release, or on a full disk
        monkeypatch.setattr(Journal, "give_up", lambda journal: None)
        monkeypatch.setattr("battleship.match.match_store.time", trio_time)
    host, guest = await room.pair()
    first = host.session.stored.id
    for peer in host, guest:
        await room.kill(peer)
    host, guest = await room.pair(afresh=True)
    await room.play(host, guest, *WIN)
    for peer in host, guest:
        await room.kill(peer)
    room.start(HOST, code="abc")
    assert await refusal(room.network, guest.setup.me, matches=(first,)) == "code_needed"


class trio_time:
    time = staticmethod(trio.current_time)


async def test_a_guest_whose_game_was_given_up_stops_dialing(room, autojump_clock):
    host, old = await room.pair()
    await room.kill(host)
    room.network.partition()
    host = room.start(HOST, afresh=True, fleet=SMALL_FILE, rules=SMALL)
    room.network.up = True
    await invited(room)
    assert await old.exit() == ExitStatus.UNFINISHED
    assert "started afresh" in old.errors


async def test_a_host_hears_who_came_for_a_match_that_is_gone(room, autojump_clock):
    host, old = await room.pair()
    room.network.partition()
    await room.kill(host)
    journal(host).unlink()
    host = room.start(HOST)
    room.network.up = True
    await old.exit()
    assert "Bob came for a match that is gone, and must join again" in notices(host)


async def test_a_partys_game_is_no_claim_on_a_host(room, autojump_clock):
    host, guest = await room.pair(party=True)
    match = host.session.stored.id
    for peer in host, guest:
        await room.kill(peer)
    room.start(HOST, code="abc")
    assert await refusal(room.network, guest.setup.me, matches=(match,)) == "code_needed"


async def test_a_guest_hears_of_a_resignation_and_goes_on_to_a_new_game(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(guest)
    host.type("resign")
    await room.kill(host)
    room.start(HOST)
    guest = room.start(GUEST)
    await guest.reach(Phase.PLACING)
    assert "is settled. You win" in notices(guest)
    assert not guest.last(ev.Connected).resumed


async def test_a_series_that_is_given_up_still_hands_over_its_last_verdict(room, autojump_clock):
    host, guest = await room.pair(best_of=3)
    await room.kill(guest)
    host.type("resign")
    await room.kill(host)
    host, guest = room.start(HOST, afresh=True), room.start(GUEST)
    await host.reach(Phase.PLACING)
    assert all("verified" in notices(peer) for peer in (host, guest))
    [_, settled], [at_stake] = host.all(ev.Reminder), host.all(ev.AtStake)
    assert all("left with them ahead 1-0)" in each.message for each in (settled, at_stake))
    assert (host.view.game, guest.view.series) == (1, None)


@pytest.mark.parametrize("person", [True, False])
async def test_a_person_waits_for_a_guest_who_leaves_in_a_series(room, autojump_clock, person):
    host, guest = await room.pair(best_of=3, can_ask=person)
    await room.play(host, guest, *WIN)
    guest.type("quit")
    await trio.sleep(10)
    assert (host.status is None) == person


@pytest.mark.parametrize("afresh", [True, False])
async def test_a_reminder_gives_the_score_of_a_series(room, autojump_clock, afresh):
    host, guest = await room.pair(best_of=3)
    await room.play(host, guest, *WIN)
    await room.kill(host), await room.kill(guest)
    host = room.start(HOST, afresh=afresh)
    await room.quiet()
    assert "match with Bob (best of 3, left with you ahead 1-0)" in notices(host)


async def test_a_first_offer_is_made_again_in_place_of_one_that_we_declined(room, autojump_clock):
    host, guest = room.start(HOST, rules=SMALL), room.start(GUEST, can_ask=True)
    for peer, line in (guest, "decline"), (guest, "rematch --size 9"), (host, "decline"):
        await room.quiet()
        peer.type(line)
    await room.quiet()
    host.type("rematch")
    await room.quiet()
    assert guest.view.offer.rules == SMALL


async def test_a_host_is_told_when_a_resumed_match_has_other_rules(room, autojump_clock):
    for peer in await room.pair():
        await room.kill(peer)
    for rules, best_of, told in (SMALL, 1, False), (CLASSIC, 1, True), (SMALL, 3, True):
        host, guest = room.start(HOST, rules=rules, best_of=best_of), room.start(GUEST)
        await host.reach(Phase.YOUR_TURN)
        assert ("resumed on its own rules" in notices(host)) == told
        await room.kill(host), await room.kill(guest)


@pytest.mark.parametrize("best_of", [1, 3])
@pytest.mark.parametrize("who", [{"can_ask": True}, {"bot": True, "stays": True}])
async def test_the_rules_that_are_hosted_are_offered_once_a_resumed_match_is_over(
    room, autojump_clock, best_of, who
):
    for peer in await room.pair(best_of=best_of):
        await room.kill(peer)
    host, guest = room.start(HOST, rules=CLASSIC, **who), room.start(GUEST)
    await host.reach(Phase.YOUR_TURN)
    second_game = [(host, "rematch"), (guest, "accept"), (host, "resign")] * (best_of == 3)
    for peer, line in (host, "resign"), *second_game:
        assert all(offer.rules.size == SMALL.size for offer in guest.all(ev.Offered))
        peer.type(line)
        await trio.sleep(5)
    assert (guest.view.offer.rules.is_classic, guest.view.offer.best_of) == (True, 1)
    assert host.events.index(host.last(ev.GameOver)) < host.events.index(host.last(ev.Offered))
    guest.type("decline")
    await trio.sleep(5)
    assert guest.view.offers == {}


async def test_earlier_chat_is_retold_in_its_place_among_the_shots(room, autojump_clock):
    host, guest = await room.pair()
    await room.play(host, guest, "A1")
    guest.type("say ouch")
    await room.quiet()
    await room.play(host, guest, "E5", "B1")
    await room.kill(host)
    host = room.start(HOST)
    await room.quiet()
    told = [e for e in host.events if isinstance(e, ev.Landed | ev.Chatted)]
    assert [type(event) for event in told] == [ev.Landed, ev.Chatted, ev.Landed, ev.Landed]


async def test_the_chat_of_an_earlier_game_comes_before_the_one_that_resumes(room, autojump_clock):
    host, guest = await room.pair()
    for peer, line in [
        *((guest, "say old"), (host, "say older"), (host, "resign")),
        *((host, "rematch"), (guest, "accept"), (guest, "say recent")),
    ]:
        peer.type(line)
        await trio.sleep(5)
    await room.kill(host)
    host = room.start(HOST)
    await trio.sleep(10)
    told = [e for e in host.events if isinstance(e, ev.Chatted | ev.Started)]
    assert [getattr(e, "text", "game") for e in told] == ["old", "older", "game", "recent"]


async def test_an_untimed_turn_that_was_never_taken_is_not_owed_in_the_next_game(
    room, autojump_clock
):
    timed = replace(SMALL, timer=60)
    for peer in await room.pair(rules=timed):
        await room.kill(peer)
    host = room.start(HOST, rules=timed, can_ask=True, fleet="random")
    guest = room.start(GUEST, fleet="random")
    await host.reach(Phase.YOUR_TURN)
    for peer, line in (guest, "resign"), (guest, "rematch --first host"), (host, "accept"):
        peer.type(line)
        await trio.sleep(2)
    assert (len(host.all(ev.Untimed)), host.last(ev.Countdown).seconds) == (1, 60)


async def test_a_lingering_guests_own_offer_is_left_for_the_host_to_answer(room, autojump_clock):
    guest = await lingerer(room)
    host = room.start(HOST, rules=SMALL, can_ask=True)
    await host.reach(Phase.OVER)
    guest.type("rematch --size 9")
    await trio.sleep(5)
    assert (host.view.offer.by, host.view.offer.rules.size) == (Side.OPPONENT, 9)


async def test_a_fleet_that_crossed_a_resignation_unsettles_no_verdict(room, autojump_clock):
    host = room.start(HOST, rules=SMALL, fleet=SMALL_FILE)
    guest = room.start(GUEST, accept_rules=True)
    await guest.reach(Phase.PLACING)
    await room.quiet()
    room.network.partition()
    guest.type("random", "ready"), host.type("resign")
    await trio.sleep(15)
    room.network.up = True
    await guest.reach(Phase.OVER)
    await room.quiet()
    assert {over.verdict for over in host.all(ev.GameOver)} == {"verified"}


SEVEN = Rules(7, (3, 2))


@pytest.mark.parametrize("answer", ["decline", "say hmm"])
async def test_a_host_that_was_killed_before_any_game_offers_its_new_rules(
    room, autojump_clock, answer
):
    host, guest = room.start(HOST, rules=SMALL), room.start(GUEST)
    await room.quiet()
    guest.type(answer)
    await room.quiet()
    await room.kill(host)
    room.start(HOST, rules=SEVEN)
    await trio.sleep(10)
    assert guest.view.offers[Side.OPPONENT].rules == SEVEN


@pytest.mark.parametrize("left_an_offer", [None, HOST, GUEST])
async def test_a_guest_who_lingers_is_offered_what_is_hosted_now(
    room, autojump_clock, left_an_offer
):
    both = dict(zip((HOST, GUEST), await room.pair(), strict=True))
    await room.play(*both.values(), *WIN)
    if left_an_offer:
        both[left_an_offer].type("rematch")
    await room.quiet()
    await room.kill(both[HOST])
    host, old = room.start(HOST, rules=SEVEN, best_of=3, can_ask=True), both[GUEST]
    await trio.sleep(10)
    offer = old.view.offers[Side.OPPONENT]
    assert (offer.rules.size, offer.rules.first, offer.best_of) == (7, First.GUEST, 3)
    assert host.view.lingering
    assert host.view.offer.unprompted
    old.type("decline")
    await trio.sleep(10)
    assert not old.view.offers
    host.type("rematch")
    await room.quiet()
    old.type("accept")
    await old.reach(Phase.PLACING)
    assert (old.view.rules.size, old.view.score) == (7, Score(0, 1))


async def test_the_same_rules_are_not_offered_unasked(room, autojump_clock):
    old = await lingerer(room)
    room.start(HOST, rules=SMALL, can_ask=True)
    await trio.sleep(10)
    assert (old.view.link, old.view.offers) == (LinkState.RESTORED, {})


async def unfinished_with(room, name, folder=None):
    """Returns the fingerprint of that guest's key."""
    host = room.start(HOST, rules=SMALL)
    guest = room.start(GUEST, folder or name, name=name, accept_rules=True)
    await guest.reach(Phase.PLACING)
    await room.quiet()
    await room.kill(guest)
    await room.kill(host)
    return host.all(ev.Connected)[0].fingerprint


async def test_a_namesake_who_waits_for_the_seat_is_told_by_key(room, autojump_clock):
    key = (await unfinished_with(room, "Cy"))[:4]
    host = room.start(HOST, rules=SMALL)
    await invited(room)
    room.start(GUEST, "Cy", name="Cy", can_ask=True)
    await room.quiet()
    assert f"Cy (key {key}) is waiting for the seat, to finish a different match" in notices(host)


@pytest.mark.parametrize("typed", [["quit"], ["accept", "resign", "quit"]])
async def test_a_guest_who_leaves_makes_way_for_one_who_is_waiting(room, autojump_clock, typed):
    host, waiting = await room.pair()
    await room.kill(host)
    host = room.start(HOST, rules=SMALL, can_ask=True)
    await trio.sleep(0.01)  # the guest who is dialing is between two tries
    passer = room.start(GUEST, "passer", name="Cy")
    await trio.sleep(10)
    assert (host.view.opponent, notices(host).count("Bob is waiting for the seat")) == ("Cy", 1)
    for line in typed:
        passer.type(line)
        await trio.sleep(5)
    assert "Cy has left. The seat is free" in notices(host)
    assert host.view.phase.in_game
    assert waiting.view.link is LinkState.RESTORED


async def test_a_host_hears_again_who_is_waiting_once_their_guest_drops_out(room, autojump_clock):
    await room.kill((await room.pair())[0])
    host = room.start(HOST, rules=SMALL, can_ask=True)
    await trio.sleep(0.01)  # the guest who is dialing is between two tries
    passer = room.start(GUEST, "passer", name="Cy")
    await trio.sleep(10)
    passer.type("accept")
    await trio.sleep(10)
    await room.kill(passer)
    await trio.sleep(20)
    assert "Your guest is away, and Bob could play" in host.last(ev.SeatWanted).message


async def test_a_host_remembers_a_new_name_that_came_with_no_move(room, autojump_clock):
    await unfinished_with(room, "Bob")
    host, guest = room.start(HOST), room.start(GUEST, "Bob", name="Rob")
    await host.reach(Phase.PLACING)
    await room.quiet()
    await room.kill(guest)
    await room.kill(host)
    host = room.start(HOST)
    await room.quiet()
    assert "match with Rob resumes" in notices(host)


async def test_a_person_who_takes_over_from_a_bot_is_judged_on_their_own_calls(
    room, autojump_clock
):
    host, guest = await room.pair(bot=True)
    await room.play(host, guest, *WIN[:2])
    await room.kill(host)
    host = room.start(HOST)
    await trio.sleep(10)
    await room.play(host, guest, *WIN[2:])
    await room.quiet()
    [played] = games = read_history(host.home).games
    judgements = Judgements(host.home)
    list(judgements.judge(games))
    assert judgements.of(played).calls == played[1].shots - 1


async def test_a_host_hears_once_of_a_wrong_code_and_not_who_gave_it(room, autojump_clock):
    host = room.start(HOST, code="abc")
    for _ in range(2):
        await room.start(GUEST, code="abd").exit()
    assert notices(host) == "A guest was turned away, as their code was wrong or old."


async def test_resume_takes_the_match_that_was_last_left_though_it_had_no_move(
    room, autojump_clock
):
    for name in "Bob", "Cy":
        await unfinished_with(room, name)
    host, _ = room.start(HOST), room.start(GUEST, "Bob")
    await host.reach(Phase.PLACING)
    host.type("quit")
    await host.exit()
    assert [mark.opponent for mark in host.home.bookmarks()] == ["Bob", "Cy"]


async def test_a_host_is_reminded_of_each_unfinished_match_and_of_what_new_gives_up(
    room, autojump_clock
):
    for name in "Bob", "Cy":
        await unfinished_with(room, name)
    host = room.start(HOST)
    await room.quiet()
    assert all(f"match with {name} resumes" in notices(host) for name in ("Bob", "Cy"))
    await room.kill(host)
    host = room.start(HOST, afresh=True)
    await room.quiet()
    assert "match with Cy will be given up when a game begins." in notices(host)
    assert "A game with Bob gives up your match with Bob instead." in notices(host)
    host.type("quit")
    await host.exit()
    assert "nothing is given up" in host.view.ended.message


async def test_a_warning_that_comes_again_has_the_name_under_which_the_guest_has_just_come(
    room, autojump_clock
):
    await unfinished_with(room, "Bob")
    host = room.start(HOST, rules=SEVEN, afresh=True, can_ask=True)
    guest = room.start(GUEST, "Bob", name="Rob")
    await room.quiet()
    guest.type("quit")
    await room.quiet()
    assert "match with Rob will be given up" in host.last(ev.Reminder).message


async def test_reminders_tell_two_guests_of_one_name_apart(room, autojump_clock):
    keys = [(await unfinished_with(room, "Bob", folder))[:4] for folder in ("phone", "laptop")]
    host = room.start(HOST, afresh=True)
    await room.quiet()
    assert f"match with Bob (key {keys[1]}) will be given up when" in notices(host)
    assert f"gives up your match with Bob (key {keys[0]}) instead." in notices(host)


@pytest.mark.parametrize("afresh", [False, True])
@pytest.mark.parametrize("first_loser", [HOST, GUEST])
async def test_a_series_is_called_unfinished_only_if_the_verdict_to_come_leaves_it_open(
    room, autojump_clock, first_loser, afresh
):
    host, old = await in_second_game(room, loser=first_loser)
    await room.kill(old)
    host.type("resign")
    await room.kill(host)
    host = room.start(HOST, afresh=afresh)
    await room.quiet()
    standing = "match with Bob (best of 3, left level at 1-1, counting its last game)"
    assert standing in notices(host) if first_loser is GUEST else "Bob" not in notices(host)


@pytest.mark.parametrize("accepts", [False, True])
async def test_new_gives_matches_up_only_once_a_game_is_agreed(room, autojump_clock, accepts):
    for name in "Bob", "Cy":
        await unfinished_with(room, name)
    host = room.start(HOST, rules=SEVEN, afresh=True)
    guest = room.start(GUEST, "Bob", accept_rules=accepts)
    await room.quiet()
    assert "If this game begins, your unfinished match with Bob is given up" in notices(host)
    assert ("given up your unfinished match with Bob" in notices(host)) == accepts
    assert "given up your unfinished match with Cy" not in notices(host)
    await room.kill(host)
    host = room.start(HOST)
    await host.reach(Phase.PLACING)
    assert guest.view.rules.size == host.view.rules.size == (7 if accepts else SMALL.size)
    assert "with Cy resumes" in notices(host)


@pytest.mark.parametrize("afresh", [False, True])
async def test_a_person_who_joins_a_busy_host_waits_for_their_match(room, autojump_clock, afresh):
    for name in "Bob", "Dee":
        await unfinished_with(room, name)
    host = room.start(HOST, rules=SMALL, can_ask=True, afresh=afresh)
    other = await invited(room)
    program = room.start(GUEST, "Bob")
    assert await program.exit() == ExitStatus.COULD_NOT
    assert "Your unfinished match is kept" in program.errors
    person = room.start(GUEST, "Bob", can_ask=True)
    await trio.sleep(60)
    assert "Your unfinished match is kept. Still trying" in notices(person)
    assert "Bob is waiting for the seat" in notices(host)
    for line in "resign", "quit":
        other.type(line)
        await room.quiet()
    await person.reach(Phase.PLACING)
    assert person.last(ev.Connected).resumed


async def test_a_guest_is_not_told_to_wait_while_new_may_give_their_match_up(room, autojump_clock):
    await unfinished_with(room, "Bob")
    host = room.start(HOST, rules=SMALL, can_ask=True, afresh=True)
    room.start(GUEST, "undecided", name="Cy", can_ask=True)
    await room.quiet()
    old = room.start(GUEST, "Bob")
    await old.exit()
    assert "may give your match up.\nTo keep it, they must leave out --new." in old.errors
    assert "Bob came to finish a match with you" in notices(host)


async def test_a_private_host_hears_of_a_guest_whose_match_new_holds_back(room, autojump_clock):
    await unfinished_with(room, "Bob")
    host = room.start(HOST, code="abc", afresh=True)
    await room.start(GUEST, "Bob").exit()
    assert "Bob came to finish a match with you" in notices(host)


async def test_new_warns_again_once_a_guest_has_come_and_gone(room, autojump_clock):
    await unfinished_with(room, "Bob")
    host = room.start(HOST, rules=SMALL, can_ask=True, afresh=True)
    passer = room.start(GUEST, "passer", name="Cy", can_ask=True)
    await room.quiet()
    passer.type("quit")
    await room.quiet()
    assert notices(host).endswith("leave out --new. A new opponent does not need --new.")
    assert len(host.all(ev.Reminder)) == 2


async def test_a_guest_who_comes_for_their_match_under_a_new_name_is_given_both(
    room, autojump_clock
):
    for peer in await room.pair():
        await room.kill(peer)
    host = room.start(HOST, afresh=True, code="otter-8")
    room.start(GUEST, name="Robert", code="amber-7")
    await room.quiet()
    assert "Robert (who was Bob) came to finish a match with you." in notices(host)
    assert "A guest was turned away" not in notices(host)


async def test_a_guest_hears_whether_new_has_given_their_match_up_yet(room, autojump_clock):
    host, old = await room.pair()
    await room.kill(host)
    host = room.start(HOST, afresh=True)
    await old.exit()
    assert "has not given your match up yet" in old.errors
    await invited(room)
    old = room.start(GUEST, can_ask=True)
    await old.exit()
    assert "kept" not in old.errors
    await room.kill(host)
    results = [result_of(*played) for played in read_history(host.home).games]
    assert sorted(results) == ["given up", "unfinished"]


async def test_a_host_that_frees_the_seat_hears_whose_match_is_saved(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(guest)
    await trio.sleep(10)
    host.type("afresh")
    assert "Your unfinished match with Bob is still saved" in notices(host)
    host.type("quit")
    await host.exit()
    assert host.last(ev.Ended).message == "Your unfinished match with Bob is still saved."


@pytest.mark.parametrize("person", [True, False])
async def test_a_person_gets_no_verdict_on_an_end_that_was_never_heard(
    room, autojump_clock, person
):
    host, guest = await room.pair(can_ask=person)
    room.network.partition()
    guest.type("resign")
    await trio.sleep(59.9)
    assert (guest.view.phase is Phase.AUDITING) == person
    room.network.up = True
    await trio.sleep(10)
    verdicts = [over.verdict for over in guest.all(ev.GameOver)]
    assert verdicts == ["unverified"] * (not person) + ["verified"]
    assert host.view.result.winner is Side.YOU


async def test_nor_on_leaving_before_it_was_heard(room, autojump_clock):
    _, guest = await room.pair(can_ask=True)
    room.network.partition()
    await trio.sleep(10)
    guest.type("resign", "quit")
    assert await guest.exit() == ExitStatus.UNFINISHED
    assert guest.all(ev.GameOver) == []
    assert "Its verdict waits for Ada" in guest.view.ended.message


@pytest.mark.parametrize(("outage", "untimed"), [(15, False), (60, True)])
async def test_the_timer_plays_for_nobody_after_a_long_outage(
    room, autojump_clock, outage, untimed
):
    host, guest = await room.pair(replace(SMALL, timer=20), can_ask=True)
    room.network.partition()
    await trio.sleep(outage)
    room.network.up = True
    await trio.sleep(30)
    assert (host.view.shots == []) == untimed
    if untimed:
        await room.play(host, guest, "E5", "E5")
        await trio.sleep(21)
        assert "Time ran out" in notices(host)
        assert [shot.hinted for shot in host.view.shots[:3:2]] == [False, True]


async def test_a_guest_who_is_briefly_away_gives_a_person_no_more_time(room, autojump_clock):
    host, guest = await room.pair(replace(SMALL, timer=20), can_ask=True)
    await trio.sleep(12)
    await room.kill(guest)
    await trio.sleep(10)
    room.start(GUEST)
    await host.until(lambda: host.last(ev.Countdown).seconds)
    assert host.last(ev.Countdown).seconds == pytest.approx(8, abs=1)


async def test_the_timer_waits_for_a_person_who_resumes_a_game(room, autojump_clock):
    host, _ = await room.pair(replace(SMALL, timer=20))
    await room.kill(host)
    host = room.start(HOST, can_ask=True)
    await trio.sleep(60)
    assert (host.view.phase, host.view.shots) == (Phase.YOUR_TURN, [])
    assert "this turn is untimed" in notices(host)


async def test_new_does_not_call_a_game_unfinished_that_only_lacks_a_reveal(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(guest)
    host.type("resign")
    await room.kill(host)
    host = room.start(HOST, afresh=True)
    await invited(room)
    assert notices(host) == ""


async def test_a_host_can_free_the_seat_of_a_guest_who_answers_no_offer(room, autojump_clock):
    host, idle = room.start(HOST, rules=SMALL), room.start(GUEST)
    host.show(ev.Listening(1, (), None, (), SMALL))
    await room.quiet()
    assert await room.start(GUEST, "invited", name="Cy").exit() == ExitStatus.COULD_NOT
    assert "Cy connected, and was told" in notices(host)
    assert host.view.may_invite
    host.type("afresh")
    await idle.exit()
    assert idle.view.ended.message == "Ada left or freed the seat before a game was agreed."
    await invited(room)
    assert host.view.opponent == "Cy"


async def test_a_host_hears_who_wants_the_seat_of_an_absent_guest(room, autojump_clock):
    host, guest = await room.pair(code="abc")
    await room.kill(guest)
    await trio.sleep(10)
    await room.start(GUEST, "stranger", name="Eve").exit()
    await room.start(GUEST, "invited", name="Cy", code="abc").exit()
    [wanted] = host.all(ev.SeatWanted)
    assert wanted.message.startswith("Cy connected, and was told")


@pytest.mark.parametrize("stays", [False, True])
async def test_a_host_that_starts_afresh_still_hears_of_a_resignation(room, autojump_clock, stays):
    host, guest = await room.pair()
    await room.kill(host)
    guest.type("resign")
    if not stays:
        await room.kill(guest)
    host = room.start(HOST, afresh=True)
    if stays:
        await guest.exit()
    room.start(GUEST)
    await host.reach(Phase.PLACING)
    assert "You win, as Bob resigned, and the game is verified" in notices(host)
    assert host.last(ev.Settled).match == host.last(ev.Reminder).match
    assert (len(host.all(ev.Reminder)), host.all(ev.AtStake)) == (1, [])


async def test_a_game_settled_late_brings_its_chat_and_leaves_its_series_open(room, autojump_clock):
    host, guest = await room.pair(best_of=3)
    await room.kill(host)
    guest.type("say good night", "resign")
    host = room.start(HOST, afresh=True)
    await guest.exit()
    assert "The series is undecided: you 1, they 0.\nBob had said: good night" in notices(host)
    await room.quiet()
    assert "left with you ahead 1-0" in host.last(ev.Reminder).message
    assert host.last(ev.Settled).in_play
    room.start(GUEST, "newcomer", name="Cy", can_ask=True)
    await room.quiet()
    assert (
        "match with Bob (best of 3, left with you ahead 1-0) is given up"
        in host.last(ev.AtStake).message
    )


async def test_a_game_settled_late_is_told_under_the_name_that_played_it(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(host)
    guest.type("resign")
    await room.kill(guest)
    host = room.start(HOST, afresh=True)
    room.start(GUEST, name="Leo")
    await host.until(lambda: host.all(ev.Settled))
    assert "as Bob resigned" in notices(host)
    assert "Bob now plays as Leo." in notices(host)


async def test_a_resignation_heard_late_says_when_it_ends_the_series(room, autojump_clock):
    host, guest = await in_second_game(room, loser=GUEST)
    await room.kill(host)
    guest.type("resign")
    host = room.start(HOST, afresh=True)
    await guest.exit()
    assert "The series is over: you 2, they 0." in notices(host)


async def test_to_collect_a_reveal_under_new_does_not_give_up_the_series(room, autojump_clock):
    host, guest = await room.pair(best_of=3)
    await room.kill(guest)
    host.type("resign")
    await room.kill(host)
    host, guest = room.start(HOST, afresh=True), room.start(GUEST, can_ask=True, rules=SEVEN)
    await host.until(lambda: host.all(ev.Settled))
    await room.kill(guest), await room.kill(host)
    assert "The series is undecided: you 0, they 1." in notices(host)
    host, guest = room.start(HOST), room.start(GUEST)
    await host.until(lambda: host.all(ev.Connected))
    assert host.last(ev.Connected).resumed


async def test_one_who_was_told_to_ask_again_gets_the_seat_of_a_guest_who_has_left(
    room, autojump_clock
):
    host, guest = await room.pair(can_ask=True)
    await room.start(GUEST, "invited", name="Cy").exit()
    await trio.sleep(60)
    guest.type("resign", "quit")
    await trio.sleep(60)
    assert (host.view.phase, host.view.ended) == (Phase.OVER, None)
    await invited(room)


async def test_a_guest_who_is_back_under_a_new_name_is_known_by_both(room, autojump_clock):
    for peer in await room.pair():
        await room.kill(peer)
    host, _ = room.start(HOST, best_of=3), room.start(GUEST, name="Robert")
    await host.reach(Phase.YOUR_TURN)
    rules, name = host.all(ev.OfOpponent)  # a small screen keeps the last
    assert "resumed on its own rules" in rules.message
    assert name.message == "Robert is the player who was called Bob."


async def test_calls_that_are_retold_under_a_new_name_are_said_to_be(room, autojump_clock):
    host, guest = await room.pair()
    await room.play(host, guest, "A1", "A1")
    await room.kill(host), await room.kill(guest)
    host, _ = room.start(HOST), room.start(GUEST, name="Robert")
    await host.reach(Phase.YOUR_TURN)
    assert "was called Bob. Their earlier calls are shown under the new name." in notices(host)


async def test_a_name_taken_in_a_match_is_that_players_and_not_a_newcomers(room, autojump_clock):
    host, guest = await room.pair()
    guest.type("name Leo", "say it is me")
    await room.quiet()
    await room.kill(guest)
    host.type("quit")
    await host.exit()
    host, newcomer = room.start(HOST), room.start(GUEST, "newcomer", name="Leo")
    await room.quiet()
    assert "Leo has a new key" in notices(host)
    newcomer.type("resign", "quit")
    await host.exit()
    host = room.start(HOST)
    room.start(GUEST, name="Leo")
    await host.until(lambda: host.all(ev.Connected), 30)
    assert "also played another Leo" in notices(host)
    assert "new key" not in notices(host)


async def test_so_is_one_who_comes_for_a_new_match(room, autojump_clock):
    host, guest = await room.pair()
    await room.play(host, guest, *WIN)
    guest.type("quit")
    await host.exit(), await guest.exit()
    host, _ = room.start(HOST), room.start(GUEST, name="Leo")
    await room.quiet()
    assert "Leo is the player who was called Bob." in notices(host)


async def test_the_calls_of_a_bot_that_takes_over_are_not_the_persons(room, autojump_clock):
    for peer in await room.pair():
        await room.kill(peer)
    host, guest = room.start(HOST, bot=True), room.start(GUEST)
    await host.reach(Phase.YOUR_TURN)
    await room.play(host, guest, "E5", "E5")
    assert [shot.hinted for shot in (host.view.shots[0], guest.view.shots[1])] == [True, False]


async def test_a_guest_whose_match_is_settled_costs_nobody_else_theirs(room, autojump_clock):
    host, guest = await room.pair()
    await room.kill(host)
    guest.type("resign")
    await room.kill(guest)
    await unfinished_with(room, "Cy")
    host, guest = room.start(HOST, afresh=True), room.start(GUEST)
    await host.reach(Phase.PLACING)
    assert {mark.opponent for mark in host.home.bookmarks()} == {"Bob", "Cy"}


async def test_new_gives_up_a_series_that_is_being_settled_just_then(room, autojump_clock):
    host, old = await room.pair(best_of=3)
    await room.kill(host)
    old.type("resign")
    await room.kill(old)
    host = room.start(HOST, afresh=True, rules=SEVEN)
    newcomer = room.start(GUEST, "newcomer", name="Cy", can_ask=True)
    await newcomer.until(lambda: newcomer.view.offers, 30)
    step = Settlement._step

    def accept_meanwhile(settlement, link):
        if newcomer.view.game:
            step(settlement, link)
        elif newcomer.view.needs_you:
            newcomer.type("accept")

    with mock.patch.object(Settlement, "_step", accept_meanwhile):
        room.start(GUEST)
        await host.until(lambda: host.all(ev.Settled), 30)
    await room.quiet()
    assert "You have given up your unfinished match with Bob" in notices(host)
    assert [mark.opponent for mark in host.home.bookmarks(HOST)] == ["Cy"]


async def test_the_all_time_score_counts_a_killed_match_that_new_replaces(
    room, autojump_clock, monkeypatch
):
    host, guest = await room.pair(fleet="random")
    guest.type("resign")
    await room.quiet()
    host.type("rematch"), guest.type("rematch")
    await room.quiet()
    monkeypatch.setattr(host.session.stored, "close", host.session.stored.release)
    await room.kill(host), await room.kill(guest)
    host, guest = room.start(HOST, afresh=True), room.start(GUEST)
    await host.reach(Phase.PLACING)
    assert host.view.all_time == Score(1, 0)
