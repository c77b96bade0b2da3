"""What must hold for any rules, any play and any order of delivery."""

from dataclasses import replace

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from battleship.protocol import record
from battleship.protocol.game import State
from battleship.protocol.messages import Call, Chat, Ready, Replies, Resign, Reveal
from battleship.protocol.outcome import Verdict
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import First, Role, Rules, Turns
from battleship.rules.shots import HIT, MISS, Shot, Sunk
from tests.table import GUEST, HOST, SMALL, SMALL_FLEET, Table, fleet, squares

seeds = st.integers(0, 2**32)
any_rules = st.builds(
    Rules,
    size=st.integers(5, 6),
    ships=st.lists(st.integers(1, 4), min_size=1, max_size=3).map(tuple),
    touching=st.booleans(),
    turns=st.sampled_from(Turns),
    first=st.sampled_from(First),
    name_hits=st.booleans(),
)


def act(table, role, choices, resigning):
    """One thing that an honest player might do now, on what has reached them so far."""
    seat, rng = table.seats[role], table.rng
    game, state = table.game(role), seat.state
    if rng.random() < 0.05:
        table.say(role, Chat("hm"))
    elif state not in (State.AGREEING, State.REVEALING) and rng.random() < resigning:
        table.say(role, Resign(game.number))
    elif table.pay(role):
        pass
    elif state is State.AGREEING and len(seat.referee.games) < 2:
        declining = seat.standing(role.other) and rng.random() < 0.2
        table.say(role, seat.decline("") if declining else seat.offer(rng.choice(choices)))
    elif state is State.PLACING:
        table.ready(role, random_fleet(game.rules, rng))
    elif state is State.CALLING:
        table.random_call(role)


def summary(referee):
    return [(game.rules, game.played, referee.result(game)) for game in referee.games]


@settings(max_examples=100)
@given(st.lists(any_rules, min_size=1, max_size=2), seeds, st.sampled_from([0, 0.02, 0.3]))
def test_honest_players_agree_however_their_messages_cross(choices, seed, resigning):
    table = Table(seed)

    def finished(seat):
        return len(seat.referee.games) == 2 and seat.state is State.AGREEING

    while not all(map(finished, table.seats.values())):
        role = table.rng.choice([HOST, GUEST])
        if table.in_flight[role] and table.rng.random() < 0.5:
            table.deliver(role)
        else:
            act(table, role, choices, resigning)
    host, guest = (summary(seat.referee) for seat in table.flow().seats.values())
    assert host == guest == summary(record.decode(table.record()).referee)
    assert [result.verdict for _, _, result in host] == [Verdict.VERIFIED] * 2


def test_every_order_of_delivery_at_the_end_of_a_game_gives_one_result():
    """Exhaustively: either player may resign at any point around the last call."""
    rules, results = Rules(5, (1,), first=First.HOST), set()

    def step(table, role, what):
        state = table.seats[role].state
        if what == "deliver":
            return bool(table.in_flight[role]) and not table.deliver(role)
        if what == "resign":
            return state not in (State.AGREEING, State.REVEALING) and table.say(role, Resign(1))
        if state is State.CALLING:
            return table.say(role, Call(1, squares("A1")))
        return state is not State.REVEALING and table.pay(role)

    def explore(path):
        def replayed():
            table = Table().begin(rules, fleet("A1"), fleet("A1"))
            for taken in path:
                step(table, *taken)
            return table

        moves = [(role, what) for role in Role for what in ("deliver", "resign", "move")]
        open_moves = [move for move in moves if step(replayed(), *move)]
        for move in open_moves:
            explore([*path, move])
        if not open_moves:
            table = replayed().flow()
            assert table.result(HOST) == table.result(GUEST)
            results.add(table.result()[:3])

    explore([])
    assert results == {
        (HOST, "sunk", "verified"),
        (HOST, "resigned", "verified"),
        (GUEST, "resigned", "verified"),
        (None, "resigned", "verified"),
    }


@settings(max_examples=150)
@given(any_rules, seeds, st.sampled_from(Role), st.integers(0, 15), st.data())
def test_any_single_false_reply_is_caught(rules, seed, liar, nth, data):
    table, answered = Table(seed), []

    def lie_once(message):
        if not isinstance(message, Replies):
            return message
        shots = []
        for square, reply in message.shots:
            if len(answered) == nth:
                false = [r for r in (MISS, HIT, *map(Sunk, range(1, 6))) if r != reply]
                reply = data.draw(st.sampled_from(false))
            answered.append(square)
            shots.append(Shot(square, reply))
        return replace(message, shots=tuple(shots))

    table.tamper[liar] = lie_once
    table.begin(rules, random_fleet(rules, table.rng), random_fleet(rules, table.rng)).finish()
    assume(len(answered) > nth)
    result = table.result(liar.other)
    assert (result.winner, list(result.lies)) == (liar.other, [liar])
    assert f": {answered[nth]} was answered" in result.lies[liar].text


def test_two_fleets_that_give_the_same_replies_give_the_same_messages():
    def sent(ships):
        table = Table(7).begin(replace(SMALL, first=First.COIN), SMALL_FLEET, ships)
        table.play(
            *(call for square in ["A3", "A4", "B1", "E5", "E1"] for call in (square, square))
        )
        table.say(HOST, Resign(1))
        return table.flow().seats[HOST].referee.logs[GUEST]

    def without_the_commitment(entry):
        message = entry.body.message
        blanked = replace(message, fleet=b"") if isinstance(message, Ready) else message
        body = replace(entry.body, previous=b"", seen_hash=b"", message=blanked)
        return body, len(entry.signed.body)

    *one, first_reveal = sent(SMALL_FLEET)
    *other, second_reveal = sent(fleet("B1-B3 A3-A4"))
    assert list(map(without_the_commitment, one)) == list(map(without_the_commitment, other))
    assert one[1].body.message.fleet != other[1].body.message.fleet
    assert isinstance(first_reveal.body.message, Reveal)
    assert first_reveal.body.message.ships != second_reveal.body.message.ships


def test_the_same_fleet_never_gives_the_same_commitment_twice():
    entries = (Table(seed).agree(SMALL).ready(HOST, SMALL_FLEET) for seed in range(5))
    assert len({entry.body.message.fleet for entry in entries}) == 5
