"""Each way of cheating, played out by the guest. The tests and the vectors both use them."""

from dataclasses import replace

from battleship.protocol.log import Entry
from battleship.protocol.messages import Call, Chat, Coin, Ready, Replies, Resign, Reveal
from battleship.protocol.outcome import Offence
from battleship.rules.ruleset import First, Turns
from battleship.rules.shots import HIT, MISS, Hit, Shot, Sunk
from tests.table import (
    GUEST,
    HOST,
    IDENTITIES,
    NAMED,
    NAMED_FLEET,
    SMALL,
    SMALL_FLEET,
    Table,
    fleet,
    squares,
)

CHEATS = {}


def cheat(offence, named):
    """Register a cheat, with the offence that it is and the words that must name it."""

    def register(play):
        CHEATS[play.__name__] = (play, offence, named)
        return play

    return register


def answering(table, **lies):
    """Make the guest give these replies to these squares."""

    def tamper(message):
        if not isinstance(message, Replies):
            return message
        shots = (Shot(square, lies.get(str(square), reply)) for square, reply in message.shots)
        return replace(message, shots=tuple(shots))

    table.tamper[GUEST] = tamper
    return table


def until_the_host_resigns(table):
    if not table.game().over:
        table.say(HOST, Resign(1))
    return table.flow()


def lying(calls, rules=SMALL, **lies):
    return until_the_host_resigns(answering(Table().begin(rules), **lies).play(*calls.split()))


def forging(message, calls="", rules=SMALL):
    table = Table().begin(rules).play(*calls.split())
    table.forge(GUEST, message)
    return table.flow()


def hiding(ships, rules=SMALL):
    return until_the_host_resigns(Table().begin(rules, guest=fleet(ships)).play("E5", "E5"))


@cheat(Offence.FALSE_REPLY, "Shot 3: B1 was answered miss, but the cruiser lies on A1-C1")
def hit_called_a_miss():
    return lying("E5 E5 B1", B1=MISS)


@cheat(Offence.FALSE_REPLY, "Shot 1: E5 was answered hit, but no ship lies there")
def miss_called_a_hit():
    return lying("E5", E5=HIT)


@cheat(Offence.FALSE_REPLY, "C1 was answered sunk (length 2), but it sank the cruiser on A1-C1")
def wrong_length():
    return lying("A1 E5 B1 E4 C1", C1=Sunk(2))


@cheat(Offence.FALSE_REPLY, "A4 was answered hit, but it sank the destroyer on A3-A4")
def sunk_kept_quiet():
    return lying("A3 E5 A4", A4=HIT)


@cheat(Offence.FALSE_REPLY, "B1 was answered sunk (length 2), but the cruiser on A1-C1 was still")
def sunk_too_early():
    return lying("A1 E5 B1", B1=Sunk(2))


def impossible(calls, rules=SMALL, ships=SMALL_FLEET, **lies):
    """The guest does not reveal, so that only the count can catch it."""
    table = answering(Table().begin(rules, ships, ships), **lies)
    lie = table.tamper[GUEST]
    table.tamper[GUEST] = lambda message: None if isinstance(message, Reveal) else lie(message)
    return table.play(*calls.split())


@cheat(Offence.IMPOSSIBLE_REPLY, "no ship of that length was afloat")
def sunk_length_not_afloat():
    return impossible("A1", A1=Sunk(1))


@cheat(Offence.IMPOSSIBLE_REPLY, "no line of 2 hits runs through it")
def sunk_with_no_line():
    return impossible("A1", A1=Sunk(2))


@cheat(Offence.IMPOSSIBLE_REPLY, "the last square of the fleet")
def last_hit_not_sunk():
    return impossible("A1 B1 C1 A3 A4", replace(SMALL, turns=Turns.AGAIN), A4=HIT)


@cheat(Offence.IMPOSSIBLE_REPLY, "too few hits")
def fleet_sunk_with_too_few_hits():
    return impossible("A1 B1 C1", replace(SMALL, turns=Turns.AGAIN), B1=Sunk(2), C1=Sunk(3))


@cheat(Offence.IMPOSSIBLE_REPLY, "the whole fleet was sunk already")
def hit_after_the_last_sunk():
    calls = "A1,B1 E1,E2 C1,A3 E3 A4,E5"
    return impossible(calls, replace(SMALL, turns=Turns.SALVO), E5=HIT)


@cheat(Offence.IMPOSSIBLE_REPLY, "too few squares are left untried")
def nothing_but_misses():
    full = fleet("A1-E1 A2-E2 A3-E3 A4-E4 A5-E5")
    return impossible("A1", replace(SMALL, ships=(5,) * 5), full, A1=MISS)


def misnaming(calls, **lies):
    return impossible(calls, replace(NAMED, turns=Turns.AGAIN), NAMED_FLEET, **lies)


@cheat(
    Offence.FALSE_REPLY,
    "B1 was answered hit, naming the cruiser, but that is the wrong ship: the submarine lies on",
)
def wrong_ship_named():
    table = answering(Table().begin(NAMED, NAMED_FLEET, NAMED_FLEET), B1=Hit(0))
    return until_the_host_resigns(table.play("B1"))


@cheat(Offence.IMPOSSIBLE_REPLY, "it named no ship of the fleet")
def no_ship_named():
    return misnaming("A1", A1=HIT)


@cheat(Offence.IMPOSSIBLE_REPLY, "it named no ship of the fleet")
def ship_named_that_is_not_in_the_fleet():
    return misnaming("A1", A1=Hit(2))


@cheat(Offence.IMPOSSIBLE_REPLY, "the submarine was sunk already")
def ship_named_after_it_sank():
    return misnaming("A1 B1 C1 D1", D1=Hit(1))


@cheat(Offence.IMPOSSIBLE_REPLY, "that was hit 3 on the submarine, which is 3 long")
def named_ship_sunk_too_late():
    return misnaming("A1 B1 C1", C1=Hit(1))


@cheat(Offence.IMPOSSIBLE_REPLY, "that was hit 2 on the cruiser, which is 3 long")
def named_ship_sunk_too_early():
    return misnaming("A1 A3 A2", A2=Sunk(3, 0))


@cheat(Offence.IMPOSSIBLE_REPLY, "the cruiser is 3 long")
def named_ship_sunk_with_the_length_of_another():
    rules = replace(SMALL, turns=Turns.AGAIN, name_hits=True)
    return impossible("A1 B1 C1", rules, C1=Sunk(2, 0))


@cheat(Offence.IMPOSSIBLE_REPLY, "out of line with the submarine's other hits")
def named_hits_out_of_line():
    return misnaming("B1 A3", A3=Hit(1))


@cheat(Offence.IMPOSSIBLE_REPLY, "too far from the submarine's other hits")
def named_hits_too_far_apart():
    return misnaming("A1 A4", A4=Hit(1))


@cheat(Offence.BROKEN_COMMITMENT, "not the fleet committed to")
def ship_moved_after_committing():
    table = Table().begin()
    secrets = table.seats[GUEST].secrets
    secrets[1] = replace(secrets[1], fleet=fleet("A5-C5 A3-A4"))
    return until_the_host_resigns(table.play("A1"))


@cheat(Offence.ILLEGAL_FLEET, "A1-A2 overlaps the ship on A1-C1 at A1")
def fleet_overlaps():
    return hiding("A1-C1 A1-A2")


@cheat(Offence.ILLEGAL_FLEET, "D2-D3 touches the ship on A1-C1")
def fleet_touches():
    return hiding("A1-C1 D2-D3", replace(SMALL, touching=False))


@cheat(Offence.ILLEGAL_FLEET, "missing a ship of length 2")
def fleet_short_of_a_ship():
    return hiding("A1-C1")


@cheat(Offence.ILLEGAL_FLEET, "A3 has length 1")
def fleet_with_a_short_ship():
    return hiding("A1-C1 A3")


@cheat(Offence.ILLEGAL_FLEET, "no ship of that length is left")
def fleet_of_thirty_ships():
    return hiding("A1-C1 " * 30)


@cheat(Offence.ILLEGAL_FLEET, "F1-F2 is off the grid")
def fleet_off_the_grid():
    return hiding("A1-C1 F1-F2")


@cheat(Offence.COPIED_COMMITMENT, "copied")
def commitment_copied():
    table = Table().agree(SMALL)
    ready = table.ready(HOST, SMALL_FLEET).body.message
    table.flow().forge(GUEST, replace(ready, coin=bytes(32)))
    return table.flow()


@cheat(Offence.COPIED_COMMITMENT, "copied")
def commitment_copied_and_not_cited():
    table = Table().agree(SMALL)
    table.forge(GUEST, table.ready(HOST, SMALL_FLEET).body.message)
    table.seats[GUEST].secrets[1] = table.seats[HOST].secrets[1]
    return until_the_host_resigns(table.flow())


@cheat(Offence.FALSE_COIN, "not the coin committed to")
def false_coin():
    table = Table()
    table.tamper[GUEST] = lambda m: replace(m, value=bytes(32)) if isinstance(m, Coin) else m
    return table.begin(replace(SMALL, first=First.COIN))


@cheat(Offence.OUT_OF_TURN, "the coin came out of turn")
def coin_when_no_coin_decides():
    return forging(Coin(1, bytes(32)))


@cheat(Offence.OUT_OF_TURN, "the call B2 came out of turn")
def call_out_of_turn():
    return forging(Call(1, squares("B2")))


@cheat(Offence.OUT_OF_TURN, "the call B2 came out of turn")
def call_before_seeing_the_opponent_ready():
    table = Table().agree(replace(SMALL, first=First.GUEST))
    table.ready(HOST, SMALL_FLEET)
    table.ready(GUEST, SMALL_FLEET)
    table.forge(GUEST, Call(1, squares("B2")))
    return table.flow()


@cheat(Offence.OUT_OF_TURN, "the ready came out of turn")
def second_commitment():
    return forging(Ready(1, bytes(32), bytes(32)))


@cheat(Offence.OUT_OF_TURN, "the reply came out of turn")
def reply_to_no_call():
    return forging(Replies(1, (Shot(squares("A1")[0], MISS),)))


@cheat(Offence.OUT_OF_TURN, "the reveal came out of turn")
def early_reveal():
    table = Table().begin()
    secret = table.seats[GUEST].secrets[1]
    table.forge(GUEST, Reveal(1, secret.fleet, secret.salt))
    return table.flow()


@cheat(Offence.BAD_CALL, "the call E5 was a repeat")
def call_repeated():
    return forging(Call(1, squares("E5")), "E5 E5 E4")


@cheat(Offence.BAD_CALL, "F1 was called, off the grid of A1 to E5")
def call_off_the_grid():
    return forging(Call(1, squares("F1")), "E5")


@cheat(Offence.BAD_CALL, "2 squares were called in place of 1")
def call_of_two_squares():
    return forging(Call(1, squares("A1 B1")), "E5")


@cheat(Offence.BAD_CALL, "the call A1 was a repeat")
def one_square_twice_in_a_salvo():
    return forging(Call(1, squares("A1 A1")), "E5,E4", replace(SMALL, turns=Turns.SALVO))


@cheat(Offence.BAD_REPLY, "the reply to A1 was about other squares")
def reply_about_another_square():
    table = Table().begin()
    elsewhere = Replies(1, (Shot(squares("E5")[0], MISS),))
    table.tamper[GUEST] = lambda m: elsewhere if isinstance(m, Replies) else m
    return table.play("A1")


@cheat(Offence.FORK, "two different entries were signed with the number 3")
def two_entries_with_one_number():
    table = Table().begin()
    body = table.say(GUEST, Chat("one thing")).body
    other = Entry.sign(IDENTITIES[GUEST], replace(body, message=Chat("another")))
    table.in_flight[GUEST].append(other.signed)
    return table.flow()
