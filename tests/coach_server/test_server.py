from dataclasses import replace
from functools import partial

import pytest
import trio

from battleship.coach.hints import hint
from battleship.coach.words import of_hint
from battleship.net.channel import Refused
from battleship.net.handshake import greet_host
from battleship.player import events as ev
from battleship.player.events import Side
from battleship.player.view import Phase
from battleship.protocol import limits
from battleship.protocol.coach_frames import (
    COACH,
    COACH_FRAMES,
    Hinted,
    NoAdvice,
    Question,
    Reviewed,
    Wanted,
)
from battleship.protocol.crypto import Identity
from battleship.protocol.frames import Heartbeat, Refuse, Welcome
from battleship.rules.square import all_squares
from battleship.store import records
from battleship.ui import review_words
from tests.party.hall import Hall
from tests.table import GUEST, HOST, SMALL

HINTED = replace(SMALL, hints=True)
GAME = ["A1", "A1", "B1", "E4", "C1", "E3", "A3", "B1", "A4"]


@pytest.fixture(autouse=True)
def no_threads(monkeypatch):
    """The mock clock would run on while one worked."""

    async def run_sync(work, *args, **_):
        return work(*args)

    monkeypatch.setattr(trio.to_thread, "run_sync", run_sync)


def marks(*squares):
    return bytes(str(square) in squares for square in all_squares(SMALL.size))


async def ask(network, me, wanted, match, game=1, marked=b""):
    """Every frame after the welcome. A refusal is raised, whenever it comes."""
    channel = await network.connect()
    assert COACH in (await greet_host(channel, me, None)).peer.features
    await channel.send(COACH_FRAMES.write(Question(wanted, match, game, marked)))
    await channel.expect(Welcome)
    frames = []
    while not (frames and isinstance(frames[-1], Hinted | Reviewed)):
        frames.append(frame := COACH_FRAMES.read(await channel.receive_map()))
        if isinstance(frame, Refuse):
            raise Refused(frame.cause, frame.message)
    await channel.aclose()
    return frames


async def refusal(asking):
    with pytest.raises(Refused) as refused:
        await asking
    return refused.value.cause


async def pair(room, rules=HINTED, **options):
    host, guest = await room.pair(rules, **options)
    match = host.session.stored.id
    return host, guest, partial(ask, room.network, guest.setup.me, match=match)


async def test_a_hint_is_the_terminals_and_the_hosts_player_hears_nothing(room, autojump_clock):
    host, guest, asking = await pair(room)
    await room.play(host, guest, *GAME[:3])
    before = len(host.events), len(guest.events)
    [answer] = await asking(Wanted.HINT)
    await room.quiet()
    assert (len(host.events), len(guest.events)) == before
    [own] = guest.type("hint")
    assert answer == Hinted(own.square, of_hint(own.square, own.chance, own.message))
    [another] = await asking(Wanted.HINT, marked=marks(str(own.square)))
    assert another.square == hint(guest.view.grids[Side.YOU], [own.square]).square != own.square
    assert await refusal(asking(Wanted.HINT, marked=b"x" * 676)) == NoAdvice.NOT_NOW


async def test_no_hint_is_given_against_the_rules(room, autojump_clock):
    host, guest, asking = await pair(room, SMALL)
    await room.play(host, guest, "A1")
    assert await refusal(asking(Wanted.HINT)) == NoAdvice.NOT_NOW


async def test_advice_waits_for_the_askers_turn_or_for_the_verdict(room, autojump_clock):
    host, guest, asking = await pair(room)
    assert await refusal(asking(Wanted.HINT)) == NoAdvice.NOT_NOW
    await room.play(host, guest, "A1")
    assert await refusal(asking(Wanted.REVIEW)) == NoAdvice.NOT_NOW
    assert await refusal(asking(Wanted.REVIEW, game=2)) == NoAdvice.NO_MATCH
    guest.type("resign")
    await room.quiet()
    assert await refusal(asking(Wanted.HINT)) == NoAdvice.NOT_NOW
    assert (await asking(Wanted.REVIEW))[-1].guest == ("You fired no shots.",)


async def test_a_stranger_cannot_tell_a_match_that_is_here_from_none(room, autojump_clock):
    host, guest, _ = await pair(room)
    await room.play(host, guest, *GAME)
    stranger = replace(guest.setup.me, identity=Identity(bytes(32)))
    told = set()
    for wanted in Wanted:
        for match in host.session.stored.id, bytes(32):
            with pytest.raises(Refused) as refused:
                await ask(room.network, stranger, wanted, match)
            told.add((refused.value.cause, str(refused.value)))
    assert [cause for cause, _ in told] == [NoAdvice.NO_MATCH]


async def test_a_review_is_the_terminals_and_gives_no_credit_for_hints(room, autojump_clock):
    host, guest, asking = await pair(room)
    await room.play(host, guest, *GAME)
    *shots, review = await asking(Wanted.REVIEW)
    *_, study = review_words.studying(guest.view, None)
    assert (review.headline, review.placement) == (study.headline, study.of_placement)
    assert [lesson.message for lesson in review.lessons] == [one.text for one in study.lessons]
    assert review.lessons
    for role, side in (GUEST, Side.YOU), (HOST, Side.OPPONENT):
        judged = study.reviews[side]
        assert list(getattr(review, role)) == review_words.summary(guest.view, side, judged)
        theirs = [shot for shot in shots if shot.by is role]
        assert [(s.best, s.sound) for s in theirs] == [(s.best, s.sound) for s in judged.shots]
        for sent, shot in zip(theirs, judged.shots, strict=True):
            at = all_squares(SMALL.size).index(shot.square)
            assert abs(sent.chances[at] - 100 * shot.chance) <= 1
    assert [nth for nth, shot in enumerate(shots, 1) if shot.lesson == 1] == list(
        study.lessons[0].shots
    )
    *_, helped = await asking(Wanted.REVIEW, marked=marks("A1", "B1"))
    assert helped.guest[2].startswith("Choice: the computer chose 2 of the 4 calls.")
    assert helped.host == review.host


async def test_a_later_host_reviews_an_early_game_and_needs_no_code(room, autojump_clock):
    host, guest, asking = await pair(room)
    await room.play(host, guest, *GAME)
    first = await asking(Wanted.REVIEW)
    for _ in range(3):
        host.type("rematch"), guest.type("rematch")
        await room.quiet()
        guest.type("resign")
        await room.quiet()
    assert guest.view.game == 4
    await room.kill(guest), await room.kill(host)
    later = room.start(HOST, code="amber-7")
    await room.quiet()
    assert await asking(Wanted.REVIEW) == first
    assert later.all(ev.Connected) == []


async def test_the_rate_and_the_size_are_limited(room, autojump_clock, monkeypatch):
    host, guest, asking = await pair(room)
    await room.play(host, guest, *GAME)
    for _ in range(limits.REVIEWS_PER_MINUTE):
        await asking(Wanted.REVIEW)
    assert await refusal(asking(Wanted.REVIEW)) == NoAdvice.TOO_OFTEN
    await trio.sleep(61)
    await asking(Wanted.REVIEW)
    monkeypatch.setattr(limits, "REVIEW_SHOTS", len(GAME) - 1)
    assert await refusal(asking(Wanted.REVIEW)) == NoAdvice.TOO_LONG


async def test_a_slow_review_holds_up_no_move_and_no_hint(room, autojump_clock, monkeypatch):
    async def slowly(work):
        await trio.sleep(30)
        return work()

    monkeypatch.setattr("tests.peers.think", slowly)
    monkeypatch.setattr(limits, "QUESTIONS_WAITING", 1)
    host, guest, asking = await pair(room)
    await room.play(host, guest, *GAME)
    host.type("rematch"), guest.type("rematch")
    await room.quiet()
    for peer in host, guest:
        peer.type("random", "ready")
    await room.quiet()
    answers = []

    async def review():
        answers.append(await asking(Wanted.REVIEW))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(review), nursery.start_soon(review)
        await room.quiet()
        assert await refusal(asking(Wanted.REVIEW)) == NoAdvice.BUSY
        await room.play(host, guest, "A1")
        if guest.view.phase is not Phase.YOUR_TURN:
            await room.play(host, guest, "A1")
        await asking(Wanted.HINT, game=2)
        assert answers == []
    assert all(isinstance(frames[0], Heartbeat) for frames in answers)


async def test_both_players_at_a_party_are_coached_after_the_ruling(
    nursery, tmp_path, autojump_clock
):
    hall = Hall(nursery, tmp_path, stays=True, players=2)
    players = [hall.join(name) for name in ("Ann", "Zoë")]
    await hall.until(lambda: hall.results)
    [path] = hall.organiser.party.folder.records.iterdir()
    match = records.load(path)
    assert match.heading.pairing.id not in hall.organiser.party.tables
    for player in players:
        *shots, review = await ask(hall, player.setup.me, Wanted.REVIEW, match.heading.pairing.id)
        assert len(shots) == len(match.referee.game.played)
        assert getattr(review, player.view.role)[0].startswith("You made")
        assert not getattr(review, player.view.role.other)[0].startswith("You")
