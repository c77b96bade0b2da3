"""A match as a player meets it: what each typed line does, and what each is told."""

from dataclasses import replace

import pytest
import trio

from battleship.notation.squares import parse_ship
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import ExitStatus, Score, Side
from battleship.player.view import Phase
from battleship.protocol.messages import Offer, UnknownRules, write_rules
from battleship.rules.fleet import check_fleet
from battleship.rules.ruleset import CLASSIC, First, Rules, Turns
from tests.protocol.make_vectors import WIN
from tests.room import SMALL_FILE
from tests.table import GUEST, HOST, HOST_FIRST, SMALL, squares

TYPED = {
    "C7": ["C7", "c7", " c7 ", "c 7", "C-7", "C,7", "(C, 7)", "C07", "7C", "7 c", "Ｃ７", "C7."],
    "A10": ["A10", "10a"],
    "J10": ["j10"],
    "I1": ["I1"],
    "off_grid": ["A0", "A11", "A20", "A100", "K1", "Z26"],
    "unclear": [
        *("C", "7", "11", "3,7", "CC7", "C7x", "C7X", "C1O", "C1 0", "C7 D8", "C7.5", "C²"),
        *("\N{CYRILLIC CAPITAL LETTER ES}7", "C٧", "C7D8", "fire", "say", "ready now", "\0"),
    ],
    "too_long": ["C7" + " " * 4095, "say " + "é" * 1001],
}
TYPED["C7"].append("fire C7")


def why(events):
    return [event.why for event in events if isinstance(event, ev.Rejected)]


@pytest.mark.parametrize(("line", "meant"), [(li, m) for m in TYPED for li in TYPED[m]])
async def test_a_call_is_read_or_asked_for_again_and_never_guessed(
    room, autojump_clock, line, meant
):
    host, _ = await room.pair(HOST_FIRST, "random")
    told = host.type(line)
    if meant[0].isupper():
        assert told == [ev.Fired(squares(meant))]
    else:
        assert (why(told), told[0].typed, host.view.phase) == ([meant], line, Phase.YOUR_TURN)
        assert host.type("A10") == [ev.Fired(squares("A10"))]


async def test_a_repeat_is_pointed_out_and_costs_no_turn(room, autojump_clock):
    host, guest = await room.pair()
    await room.play(host, guest, "A1", "E5")
    rejected, again = host.type("a1")
    assert (rejected.why, again) == ("repeat", ev.YourTurn(1))
    assert rejected.message == "You called A1 before: hit. Call again."


async def test_a_call_while_the_opponent_is_placing_fires_no_shot(room, autojump_clock):
    host, guest = await room.pair(fleet=None)
    assert why(host.type("A1", "random", "ready", "A1")) == ["not_now", "not_now"]
    guest.type("random", "ready")
    await room.quiet()
    assert (host.view.phase, host.view.shots) == (Phase.YOUR_TURN, [])
    assert why(guest.type("A1")) == ["not_now"]


async def test_a_bad_line_at_any_moment_is_explained_and_changes_nothing(room, autojump_clock):
    def try_everything(peer, *lines):
        logs = peer.session.stored and len(peer.session.stored.logs[peer.role])
        before = peer.view.phase, peer.view.ships, logs
        for line in ("%%", "place", "place A1-B2", "remove Z9", "rematch --size 3", "K9", *lines):
            assert len(why(peer.type(line))) == 1, line
            assert peer.last(ev.Rejected).message.endswith((".", "quick", "luck"))
        logs = peer.session.stored and len(peer.session.stored.logs[peer.role])
        assert (peer.view.phase, peer.view.ships, logs) == before

    host = room.start(HOST, rules=SMALL)
    try_everything(host, "A1", "say hi", "ready", "resign", "accept")
    guest = room.start(GUEST)
    await room.quiet()
    try_everything(guest, "A1", "ready", "resign", "hint", "rematch --ships 5,5,5,5,5,5")
    guest.type("accept")
    await room.quiet()
    try_everything(host, "A1", "ready", "accept", "rematch", "remove A1", "place A1-A5")
    for peer in (host, guest):
        peer.type("place A1-C1", "place A3-A4", "ready")
    await room.quiet()
    for peer in (host, guest):
        try_everything(peer, "random", "clear", "ready", "hint", "decline", "remove A1")
    await room.play(host, guest, *WIN)
    try_everything(host, "A2", "random", "resign", "accept", "rematch --mines", "rematch --help")


async def test_ships_are_placed_by_their_ends_and_taken_back(room, autojump_clock):
    host, _ = await room.pair(fleet=None)
    assert host.type("place A3 A4") == [ev.Drafted((None, parse_ship("A3-A4")))]
    assert why(host.type("place A2-A4", "place E1-E2", "ready")) == ["bad_placement"] * 3
    host.type("remove A4", "place A2-A4", "place E1-E2", "ready")
    assert list(map(str, host.last(ev.FleetFixed).fleet)) == ["A2-A4", "E1-E2"]


async def test_dealt_ships_make_way_for_a_typed_one_but_not_for_a_dragged_one(room, autojump_clock):
    host, _ = await room.pair(CLASSIC, None)
    for _ in range(20):
        host.type("random")
        host.session.do(
            cmd.MoveShip(1, host.view.ships[0]._replace(last=host.view.ships[0].squares[3]))
        )
        assert "overlaps" in host.events[-1].message
        wanted = ["A1-E1", "A3-A6", "D4-D6", "H8-J8", "J1-J2"]
        for ship in wanted:
            assert not why(host.type(f"place {ship}"))
            check_fleet(CLASSIC, host.view.ships)
        assert sorted(map(str, host.view.ships)) == wanted


async def test_a_salvo_is_built_up_edited_and_sent_when_full(room, autojump_clock):
    host, _ = await room.pair(replace(HOST_FIRST, turns=Turns.SALVO), "random")
    host.type("A1", "B1, C1")
    assert host.type("D1 A1")[1:] == [ev.YourTurn(2)]
    assert why(host.type("D1 D1", "D1 K1", "D1 E1 F1")) == ["repeat", "off_grid", "unclear"]
    assert host.type("remove B1") == [ev.Picked(squares("A1 C1"), 3)]
    assert host.type("D1 E1 F1") == [ev.Fired(squares("A1 C1 D1 E1 F1"))]
    await room.quiet()
    assert [shot.number for shot in host.view.shots] == [1, 2, 3, 4, 5]


async def test_the_loser_is_shown_the_winners_fleet_and_the_verdict(room, autojump_clock):
    host, guest = await room.pair()
    await room.play(host, guest, *WIN)
    over = guest.last(ev.GameOver)
    assert (over.winner, over.reason, over.score) == (Side.OPPONENT, "sunk", Score(0, 1))
    assert list(map(str, over.opponent_fleet)) == ["A1-C1", "A3-A4"]
    assert over.message == ("Ada wins in 5 shots, and the game is verified: nobody lied.")
    host.type("quit")
    assert [await host.exit(), await guest.exit()] == [ExitStatus.DONE] * 2
    assert host.home.bookmarks() == guest.home.bookmarks() == []


async def test_a_rematch_keeps_the_rules_and_the_other_player_starts(room, autojump_clock):
    host, guest = await room.pair()
    await room.play(host, guest, *WIN)
    host.type("rematch")
    guest.type("rematch")
    await room.quiet()
    started = ev.Started(2, replace(SMALL, first=First.GUEST), Score(1, 0), False)
    assert (host.last(ev.Started), host.view.phase) == (started, Phase.PLACING)


@pytest.mark.parametrize("first", [0, 1])
async def test_a_declined_offer_is_gone_and_so_is_the_one_that_it_answered(
    room, autojump_clock, first
):
    pair = await room.pair()
    await room.play(*pair, *WIN)
    one, other = pair[first], pair[1 - first]
    for peer, line in (one, "rematch"), (other, "rematch --size 7 --best-of 3"), (one, "decline"):
        peer.type(line)
        await room.quiet()
    assert (one.view.offers, other.view.offers) == ({}, {})
    one.type("rematch")
    await room.quiet()
    offer = other.view.offers[Side.OPPONENT]
    assert (offer.rules, offer.best_of) == (replace(SMALL, first=First.GUEST), 1)


async def test_a_classic_opening_is_accepted_unasked_and_unmentioned(room, autojump_clock):
    host, guest = room.start(HOST, rules=HOST_FIRST), room.start(GUEST)
    await guest.reach(Phase.PLACING)
    assert host.all(ev.Offered) == guest.all(ev.Offered) == []


async def test_house_rules_can_be_declined_countered_and_accepted(room, autojump_clock):
    host, guest = room.start(HOST, rules=SMALL), room.start(GUEST)
    await room.quiet()
    guest.type("rematch --size 6 --no-touching")
    await room.quiet()
    assert host.view.offers[Side.OPPONENT].rules == replace(SMALL, size=6, touching=False)
    host.type("decline")
    await room.quiet()
    assert guest.view.offers[Side.OPPONENT].rules == SMALL
    guest.type("decline", "rematch quick")
    await room.quiet()
    host.type("accept")
    await guest.reach(Phase.PLACING)
    assert guest.view.rules == Rules(7, (4, 3, 2), first=First.HOST)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (UnknownRules("", write_rules(SMALL) | {"mines": 2}), "no rule called 'mines'"),
        (UnknownRules("", write_rules(SMALL) | {"size": 40}), "from 5 to 26, not 40"),
        (Rules(5, (5,) * 6), "No way was found to fit"),
    ],
)
async def test_rules_that_cannot_be_played_are_declined_with_the_reason(
    room, autojump_clock, rules, reason
):
    host, guest = room.start(HOST, rules=SMALL), room.start(GUEST)
    await room.quiet()
    guest.session.stored.write(Offer(1, rules))
    await trio.sleep(3)
    host.type("accept")
    await room.quiet()
    assert reason in guest.last(ev.Declined).reason


async def test_a_guest_whose_fleet_file_does_not_fit_leaves_before_a_game_begins(
    room, autojump_clock
):
    host, guest = room.start(HOST), room.start(GUEST, fleet=SMALL_FILE)
    assert [await guest.exit(), await host.exit()] == [ExitStatus.USAGE, ExitStatus.UNFINISHED]
    assert "missing ships of length 5, 4, 3" in guest.errors


@pytest.mark.parametrize("fleet", [None, "random"])
async def test_two_resignations_that_cross_have_no_winner(room, autojump_clock, fleet):
    peers = await room.pair(fleet=fleet)
    for peer in peers:
        peer.type("resign")
    await room.quiet()
    for peer in peers:
        assert [(o.winner, o.verdict) for o in peer.all(ev.GameOver)] == [(None, "verified")]


async def test_when_time_runs_out_the_players_own_program_fills_the_call(room, autojump_clock):
    host, _ = await room.pair(replace(SMALL, timer=5, turns=Turns.SALVO))
    host.type("E5")
    await trio.sleep(3)
    assert not host.view.shots
    await trio.sleep(2)
    assert (len(host.view.shots), str(host.view.shots[0].square)) == (2, "E5")


async def test_the_timer_stops_while_the_link_is_down(room, autojump_clock):
    host, _ = await room.pair(replace(SMALL, timer=10))
    room.network.partition()
    await trio.sleep(60)
    assert (host.view.phase, host.last(ev.Countdown).seconds) == (Phase.YOUR_TURN, None)


async def test_hints_are_given_only_if_agreed(room, autojump_clock):
    host, guest = await room.pair(replace(SMALL, hints=True))
    await room.play(host, guest, "A1", "E5")
    [hint] = host.type("hint")
    assert str(hint.square) in ("A2", "B1")
    assert "A1" in hint.message


async def test_chat_fires_nothing(room, autojump_clock):
    host, guest = await room.pair()
    host.type("say  b4 [/] \x1b[2J")
    await room.quiet()
    assert (guest.last(ev.Chatted), host.view.shots) == (
        ev.Chatted(Side.OPPONENT, "b4 [/] \x1b[2J"),
        [],
    )


async def test_a_ship_placed_by_hand_is_moved_only_when_asked(room, autojump_clock):
    host, _ = await room.pair(CLASSIC, None)
    assert why(host.type("place A1-C1", "place A9-C9", "place A8-C8")) == ["bad_placement"]
    for ship in ("A8-C8", "A8-C8", "J9-J11"):
        host.session.do(cmd.PlaceShip(parse_ship(ship), again=True))
    assert [str(ship) for ship in host.view.ships if ship] == ["A1-C1", "A8-C8"]
