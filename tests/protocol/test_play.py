"""The rules of shooting and ending, as the referee applies them."""

from dataclasses import replace

import pytest

from battleship.protocol import limits
from battleship.protocol.errors import IllegalMove, OutOfPlace
from battleship.protocol.game import State
from battleship.protocol.messages import (
    Call,
    Chat,
    Decline,
    Offer,
    Resign,
    Reveal,
    SeriesStart,
    Start,
)
from battleship.protocol.outcome import Reason, Verdict
from battleship.protocol.referee import best_of_in
from battleship.rules.ruleset import CLASSIC, First, Turns
from battleship.rules.shots import HIT, MISS, Sunk
from tests.protocol.cheats import CHEATS, answering
from tests.protocol.make_vectors import WIN
from tests.table import GUEST, HOST, SMALL, SMALL_FLEET, Table, fleet, squares


def test_no_shot_is_fired_until_both_are_ready():
    table = Table().agree(SMALL)
    table.ready(HOST, SMALL_FLEET)
    with pytest.raises(IllegalMove, match="out of turn"):
        table.flow().say(HOST, Call(1, squares("A1")))
    table.ready(GUEST, SMALL_FLEET)
    assert table.flow().caller is HOST


def test_no_ship_moves_after_ready():
    with pytest.raises(IllegalMove):
        Table().begin().ready(HOST, fleet("A5-C5 A3-A4"))


@pytest.mark.parametrize("first", [First.HOST, First.GUEST])
def test_the_players_choose_who_starts(first):
    assert Table().begin(replace(SMALL, first=first)).caller == first


def test_the_coin_falls_both_ways_and_both_players_see_it_fall():
    tables = [Table(seed).begin(replace(SMALL, first=First.COIN)) for seed in range(60)]
    assert all(table.game(HOST).first is table.game(GUEST).first for table in tables)
    assert 18 < sum(table.caller is HOST for table in tables) < 42


def test_no_coin_is_shown_until_the_opponent_has_committed_to_theirs():
    table = Table().agree(replace(SMALL, first=First.COIN))
    table.ready(HOST, SMALL_FLEET)
    table.ready(GUEST, SMALL_FLEET)
    assert table.seats[HOST].owed() is None
    table.deliver(GUEST)
    assert table.seats[HOST].state is State.TOSSING
    assert table.seats[HOST].owed().value != table.seats[HOST].secrets[1].salt


def test_turns_alternate_after_a_hit_too():
    assert Table().begin().play("A1").caller is GUEST


def test_under_again_a_hit_or_a_sunk_earns_another_call():
    table = Table().begin(replace(SMALL, turns=Turns.AGAIN))
    assert [table.play(call).caller for call in ("A3", "A4", "E5")] == [HOST, HOST, GUEST]


def test_a_salvo_is_one_call_for_each_own_ship_afloat():
    table = Table().begin(replace(SMALL, turns=Turns.SALVO)).play("A3 A4")
    assert [table.game().call_size(role) for role in (HOST, GUEST)] == [2, 1]
    assert [shot.opens_call for shot in table.game().played] == [True, False]


def test_a_salvo_is_smaller_if_fewer_squares_are_untried():
    ships = fleet(" ".join(f"{column}{row}" for column in "ABCDE" for row in "12345")[:-3])
    table = Table().begin(replace(SMALL, ships=(1,) * 24, turns=Turns.SALVO), ships, ships)
    table.play(" ".join(map(str, ships[1:])) + " E5", "E5")
    assert table.game().call_size(HOST) == 1


def test_a_repeat_is_never_signed_and_costs_no_turn():
    table = Table().begin().play("E5", "E5")
    with pytest.raises(IllegalMove, match="repeat"):
        table.play("E5")
    assert table.caller is HOST


def test_hitting_every_square_wins_and_both_fleets_are_shown():
    table = Table().begin().play(*WIN)
    assert table.result(GUEST) == (HOST, Reason.SUNK, Verdict.VERIFIED, {}, ())
    assert table.game(GUEST).reveals.keys() == {HOST, GUEST}
    assert table.seats[HOST].referee.wins(1) == {HOST: 1}


def test_the_winner_is_audited_too():
    table = answering(Table().begin(replace(SMALL, first=First.GUEST)), E5=HIT).play(*WIN)
    assert table.game().sunk is HOST
    assert (table.result().winner, list(table.result().lies)) == (HOST, [GUEST])


def test_a_late_reveal_completes_the_audit():
    table = Table().begin()
    table.tamper[HOST] = lambda message: None if table.game().over else message
    assert table.play(*WIN).result(GUEST) == (None, Reason.SUNK, Verdict.UNVERIFIED, {}, (HOST,))
    table.tamper[HOST] = lambda message: message
    assert table.flow().result(GUEST)[:3] == (HOST, Reason.SUNK, Verdict.VERIFIED)


def test_the_first_lie_is_named_though_a_later_one_ended_the_game():
    table = answering(Table().begin(), A1=MISS, C1=Sunk(3)).play(*WIN)
    assert table.game().caught[GUEST].text.startswith("Shot 5: C1")
    assert table.result().lies[GUEST].text.startswith("Shot 1: A1")


def test_a_game_that_a_lie_has_ended_takes_no_more_calls():
    table = CHEATS["sunk_with_no_line"][0]()
    assert (table.caller, table.game().sunk, len(table.game().played)) == (None, None, 1)


def test_an_early_reveal_is_still_the_cheats_reveal():
    reveal = CHEATS["early_reveal"][0]().game().reveals[GUEST]
    assert (reveal.stamp, reveal.message.ships) == ((GUEST, 3), SMALL_FLEET)


def test_a_decline_refuses_only_the_offers_that_it_had_seen():
    table = Table()
    table.say(GUEST, Offer(1, CLASSIC))
    table.flow().say(HOST, Decline(1, ""))
    assert table.seats[HOST].standing(GUEST) is None
    table.say(GUEST, Offer(1, SMALL))
    assert table.flow().seats[HOST].standing(GUEST) == SMALL


@pytest.mark.parametrize("since", [Decline(1, ""), Offer(1, CLASSIC)])
def test_a_game_cannot_start_on_an_offer_that_no_longer_stands(since):
    table = Table()
    offer = table.say(GUEST, Offer(1, SMALL))
    table.flow().say(HOST if isinstance(since, Decline) else GUEST, since)
    with pytest.raises(OutOfPlace, match="standing offer"):
        table.flow().forge(HOST, Start(1, offer.hash))


def test_a_player_offers_only_after_the_reveal_that_it_owes():
    table = Table().begin()
    table.say(HOST, Resign(1))
    with pytest.raises(IllegalMove, match="not the time"):
        table.say(HOST, Offer(2, SMALL))


def test_chat_is_limited_for_each_player_in_each_game():
    table = Table().begin()
    for _ in range(limits.CHATS_PER_GAME):
        table.say(HOST, Chat("ho"))
    with pytest.raises(IllegalMove, match="2,000 chat lines"):
        table.say(HOST, Chat("ho"))
    table.say(GUEST, Chat("enough"))
    table.say(HOST, Resign(1))
    assert table.flow().begin().say(HOST, Chat("ho")).body.number == limits.CHATS_PER_GAME + 9


def test_offers_and_void_moves_share_one_limit():
    table = Table().begin().play(*WIN)
    for _ in range(limits.OFFERS_PER_GAME // 2):
        table.forge(GUEST, Offer(2, SMALL))
        table.forge(GUEST, Resign(1))
    with pytest.raises(OutOfPlace, match="2,000 offers"):
        table.forge(GUEST, Decline(2, ""))


def test_talk_stops_short_of_the_limit_on_a_log_and_the_game_goes_on():
    table = Table().begin()
    table.seats[HOST].referee.logs.size[HOST] = limits.LOG_BYTES - 2**20
    with pytest.raises(IllegalMove, match="size limit"):
        table.say(HOST, Chat("ho"))
    assert table.play(*WIN).result().verdict is Verdict.VERIFIED
    table.seats[HOST].referee.logs.size[GUEST] = limits.LOG_BYTES
    table.say(GUEST, Chat("ho"))
    with pytest.raises(OutOfPlace, match="30 MiB"):
        table.flow()


def test_the_referee_follows_a_series_and_who_allows_watchers():
    table = Table()
    offers = table.seats[GUEST].referee.offers
    table.say(HOST, Offer(1, SMALL))
    table.flow()
    assert (offers.longest, offers.watchers, offers.newest(GUEST)) == (1, {HOST: False}, None)
    newest = table.say(HOST, Offer(1, SMALL, best_of=3, watchers=True))
    table.flow()
    assert (offers.longest, offers.watchers) == (3, {HOST: True})
    assert offers.newest(HOST).hash == newest.hash
    table.say(GUEST, Offer(1, SMALL, best_of=3))
    assert table.flow().game(GUEST).series == SeriesStart(best_of=3, since=1)


def test_a_fleet_that_is_shown_too_early_is_not_asked_for_again():
    table = Table().begin()
    secret = table.seats[HOST].secrets[1]
    table.forge(HOST, Reveal(1, secret.fleet, secret.salt))
    assert table.flow().seats[HOST].state is State.AGREEING


@pytest.mark.parametrize(("offered", "length"), [(None, None), (3, 3), (4, None), (9, 9)])
def test_only_an_odd_number_of_games_is_a_series(offered, length):
    assert best_of_in(Table().say(HOST, Offer(1, SMALL, best_of=offered))) == length


def test_nobody_may_watch_until_the_guest_has_said_so():
    referee = Table().seats[HOST].referee
    assert (referee.may_be_watched, referee.offers.longest) == (False, 1)
