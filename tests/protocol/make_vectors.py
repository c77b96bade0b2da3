"""Writes protocol/vectors: `python -m tests.protocol.make_vectors`.

Every required outcome is stated here by hand, and never read back from the referee.
"""

import base64
import json
from dataclasses import astuple, replace
from pathlib import Path
from random import Random

import msgpack

from battleship.net.tls import HostTls
from battleship.protocol import coach_frames, frames, limits, party_frames, schema, wire
from battleship.protocol.code_exchange import CodeExchange
from battleship.protocol.code_text import normalized
from battleship.protocol.commitments import Binding, toss
from battleship.protocol.crypto import Tag, digest, fingerprint, tagged
from battleship.protocol.frames import FRAMES
from battleship.protocol.messages import (
    MESSAGES,
    Call,
    Chat,
    Decline,
    Offer,
    Proof,
    Resign,
    Reveal,
    Signed,
    Start,
    UnknownRules,
    write_rules,
)
from battleship.protocol.outcome import CallOff, Pause, Presence, Reason, Stage
from battleship.protocol.record import Person
from battleship.rules.ruleset import CLASSIC, First, Role, Turns
from battleship.rules.shots import HIT, Hit
from battleship.rules.square import all_squares
from tests.protocol.cheats import CHEATS, answering
from tests.table import (
    CLASSIC_FLEET,
    GUEST,
    HOST,
    IDENTITIES,
    NAMED,
    NAMED_FLEET,
    PAIRING,
    SEEDS,
    SMALL,
    SMALL_FLEET,
    Table,
    fleet,
    squares,
)

FOLDER = Path(__file__).parents[2] / "protocol" / "vectors"
WIN = ["A1", "E5", "B1", "E4", "C1", "E3", "A3", "E2", "A4"]
"""With these calls the host sinks `SMALL_FLEET`."""


def plain(value):
    """msgpack's values as JSON's."""
    if isinstance(value, bytes):
        return {"hex": value.hex()}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def entry(signed):
    return {"body": signed.body.hex(), "signature": signed.signature.hex()}


def logs(table):
    held = table.seats[HOST].referee.logs
    return {role: [entry(each.signed) for each in held[role]] for role in Role}


def outcome(winner, reason, verdict="verified", **lies):
    return {"winner": winner, "reason": reason, "verdict": verdict, "lies": lies}


def keys():
    certificate = HostTls(IDENTITIES[HOST]).certificate
    refused = [0, 1, 2**255 - 20, 2**255 - 19, 2**255 + 1]
    order_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
    refused += [order_8, 2**255 - 19 - order_8]
    return {
        **{
            role: {
                "seed": SEEDS[role].hex(),
                "key": PAIRING.key(role).hex(),
                "nonce": getattr(PAIRING, f"{role}_nonce").hex(),
                "fingerprint": fingerprint(PAIRING.key(role)),
            }
            for role in Role
        },
        "match": PAIRING.id.hex(),
        "certificate": certificate.hex(),
        "auth_signed_bytes": tagged(Tag.GUEST, certificate, PAIRING.id).hex(),
        "auth_signature": IDENTITIES[GUEST].sign(Tag.GUEST, certificate, PAIRING.id).hex(),
        "refused_keys": [y.to_bytes(32, "little").hex() for y in refused],
    }


def commitments():
    rng, made = Random(1), []
    for game, role, ships in [(1, HOST, CLASSIC_FLEET), (300, GUEST, fleet("Z25-Z26 B2"))]:
        offer, salt, coin = (rng.randbytes(32) for _ in range(3))
        binding = Binding(PAIRING.id, game, offer)
        given = {"game": game, "role": role, "offer": offer.hex(), "salt": salt.hex()}
        made.append(
            given
            | {"ships": list(map(str, ships)), "value": coin.hex()}
            | {
                "fleet": binding.fleet(role, salt, ships).hex(),
                "coin": binding.coin(role, coin).hex(),
            }
        )
    pairs = [(rng.randbytes(32), rng.randbytes(32)) for _ in range(6)]
    tosses = [{"host": a.hex(), "guest": b.hex(), "first": toss(a, b)} for a, b in pairs]
    return {"commitments": made, "tosses": tosses}


def code():
    typed, seeds = "Amber Otter-427", {GUEST: 1, HOST: 2}
    sides = {
        role: CodeExchange(role, typed, PAIRING.host_key, PAIRING.guest_key, Random(seeds[role]))
        for role in Role
    }
    return {"typed": typed, "code": normalized(typed)} | {
        role: {
            "random": Random(seeds[role]).randbytes(64).hex(),
            "spake": sides[role].message.hex(),
            "confirm": sides[role].confirmations(sides[role.other].message, PAIRING.id)[role].hex(),
        }
        for role in Role
    }


def good_frames():
    signed = Table().say(HOST, Offer(1, CLASSIC)).signed
    hello = frames.Hello((1,), (), PAIRING.guest_key, PAIRING.guest_nonce, "Zoë", False)
    examples = [
        hello,
        replace(hello, spake=bytes.fromhex(code()[GUEST]["spake"])),
        frames.Auth(bytes.fromhex(keys()["auth_signature"])),
        frames.Admit((PAIRING.id,), bytes.fromhex(code()[HOST]["confirm"])),
        frames.SeatRequest((), False, True),
        frames.Welcome(PAIRING.id, False),
        frames.Welcome(PAIRING.id, False, kept=True),
        frames.SeatRequest((PAIRING.id,), False, True, ended=True),
        frames.Refuse("full", "This game already has two players.", kept=True),
        frames.Refuse("full", "The host has started afresh.", kept=True, afresh=True),
        signed,
        frames.Heartbeat(300, 70_000),
        frames.Goodbye(3, 4),
        frames.Goodbye(3, 4, "not a map"),
        frames.Goodbye(0, 4, frames.REPLACED, replaced=True),
        frames.HandedBack(signed.body, signed.signature),
        frames.Auth(bytes(64), bytes.fromhex(code()[GUEST]["confirm"]), "amber-otter-427"),
        frames.Admit((), signature=bytes.fromhex(over_https()[HOST]["signature"])),
        frames.Admit((), unfinished=(PAIRING.id,)),
        frames.Admit((PAIRING.id,), unfinished=(PAIRING.id,), ended=(PAIRING.id,)),
    ]
    return written(FRAMES, examples)


def good_coach_frames():
    question, [square] = coach_frames.Question, squares("C3")
    lesson = coach_frames.Taught("You left a wounded ship once (at shot 2).", "Stay with it.")
    examples = [
        question(coach_frames.Wanted.HINT, PAIRING.id, 1, b""),
        question(coach_frames.Wanted.REVIEW, PAIRING.id, 2, bytes([0, 1, *[0] * 23])),
        coach_frames.Hinted(square, "Hint: C3, 36% to hit."),
        coach_frames.JudgedShot(GUEST, square, 100, True, "C3 had a chance of 36%."),
        coach_frames.JudgedShot(HOST, square, 0, False, "Zoë missed.", 1, bytes(range(25))),
        coach_frames.Reviewed("One lesson:", (lesson,), "", ("You fired no shots.",), ("Luck",)),
        frames.Refuse("not_now", "A hint is given only on your turn.", kept=False, afresh=False),
        frames.Heartbeat(0, 0),
    ]
    return written(coach_frames.COACH_FRAMES, examples)


def written(union, examples):
    values = map(union.write, examples)
    return [{"value": plain(value), "frame": wire.framed(value).hex()} for value in values]


def good_party_frames():
    ann, zoe = Person("Ann", True), Person("Zoë", False)
    rows = (
        party_frames.PlayerRow("Ann", PAIRING.host_key, True, Presence.READY, 1, 2, 0, 1, 41, 0),
        party_frames.PlayerRow("Zoë", PAIRING.guest_key, False, Presence.AWAY, 2, 0, 2, 0, 0, 1),
    )
    standings = party_frames.StandingsFrame(Stage.GATHERING, CLASSIC, 60, 1, 0, 0, None, ())
    examples = [
        party_frames.Watch(),
        party_frames.Enter(PAIRING.guest_nonce, True),
        party_frames.Enter(PAIRING.guest_nonce, False, PAIRING.id, looking=True),
        party_frames.Following(PAIRING, ann, zoe),
        Table().say(HOST, Offer(1, CLASSIC)).signed,
        party_frames.Pair(PAIRING, GUEST, ann, NAMED),
        party_frames.Carry(PAIRING.id, FRAMES.write(frames.Heartbeat(3, 4))),
        party_frames.Readiness(True),
        party_frames.Clocks(PAIRING.id, 59, None, (HOST,)),
        party_frames.Clocks(PAIRING.id, None, 0),
        party_frames.Ruling(PAIRING.id, HOST, Reason.FORFEIT, "Ann wins by forfeit."),
        party_frames.Ruling(PAIRING.id, None, Reason.CHEATED, "Both cheated."),
        replace(standings, stage=Stage.PLAYING, total=3, seconds=600, players=rows, you=1, next=0),
        standings,
        replace(
            standings,
            players=(
                replace(rows[0], left=True, awaited=True, free=True, against="Zoë"),
                replace(rows[0], counted=party_frames.Counted(1, 0, 0)),
            ),
            tournament=bytes(range(8)),
            paused=Pause.RESTARTED,
            ends_in=90,
        ),
        party_frames.Following(PAIRING, ann, zoe, friendly=True),
        party_frames.Pair(PAIRING, HOST, zoe, CLASSIC, party_frames.Friendly(3, True), True, 2),
        party_frames.Clocks(PAIRING.id, None, None, (), Pause.LOST_EVERYBODY),
        party_frames.Challenge("hard", CLASSIC, 1, computer=True),
        party_frames.Challenge("Zoë", NAMED, 3, number=7, yours=False),
        party_frames.ChallengeAnswer(7, accept=True),
        party_frames.CalledOff(CallOff.DECLINED, False, "Zoë has declined the challenge."),
        party_frames.Part(PAIRING.id, GUEST),
        party_frames.League((party_frames.LeagueRow("Zoë", 5, 3, 2),), 2),
        frames.Heartbeat(0, 0),
        frames.Goodbye(0, 0, "you were removed", replaced=False),
    ]
    return written(party_frames.PARTY_FRAMES, examples)


def odd_frames():
    """Each is a heartbeat, or was meant to be."""
    beat = {"type": "heartbeat", "ack": 3, "length": 4}
    packed = msgpack.packb(beat)

    def with_key(raw):
        return b"\x84" + packed[1:] + raw

    def nested(depth):
        return with_key(b"\xa1x" + b"\x91" * (depth - 2) + b"\x90")

    accepted = {
        "an unknown key": msgpack.packb(beat | {"mood": [1.5, None, {"a": b""}]}),
        "keys in another order": msgpack.packb(dict(reversed(beat.items()))),
        "a longer encoding of an integer": packed[:-1] + b"\xd3" + (4).to_bytes(8),
        "nesting at the limit": nested(limits.NESTING),
    }
    errors = {
        "empty": b"",
        "not a map": msgpack.packb([1]),
        "cut short": packed[:-1],
        "bytes after the map": packed + b"\xc0",
        "a key twice": with_key(b"\xa3ack\x03"),
        "an integer key": with_key(b"\x01\x01"),
        "a binary key": with_key(b"\xc4\x01x\x01"),
        "an extension type": with_key(b"\xa1x\xd4\x05\x00"),
        "an empty extension type": with_key(b"\xa1x\xc7\x00\x05"),
        "a timestamp": with_key(b"\xa1x\xd6\xff\x00\x00\x00\x01"),
        "a string that is not UTF-8": with_key(b"\xa1x\xa1\xff"),
        "a list longer than the frame": with_key(b"\xa1x\xdd\xff\xff\xff\xff"),
        "nesting past the limit": nested(limits.NESTING + 1),
        "no type": msgpack.packb({"ack": 3, "length": 4}),
        "a missing field": msgpack.packb({"type": "heartbeat", "ack": 3}),
        "a boolean for a count": msgpack.packb(beat | {"ack": True}),
        "a float for a count": msgpack.packb(beat | {"ack": 3.0}),
        "a negative count": msgpack.packb(beat | {"ack": -1}),
        "too great a count": msgpack.packb(beat | {"ack": 2**32}),
        "nil for an optional field": msgpack.packb(beat | {"type": "goodbye", "error": None}),
    }
    cases = [(name, raw, "accepted") for name, raw in accepted.items()]
    cases += [(name, raw, "malformed") for name, raw in errors.items()]
    cases += [("an unknown type", msgpack.packb({"type": "wave"}), "ignored")]
    return [
        *(
            {"name": name, "frame": (len(raw).to_bytes(4) + raw).hex(), "outcome": required}
            for name, raw, required in cases
        ),
        {"name": "a length past the limit", "frame": "00010001", "outcome": "malformed"},
    ]


def messages():
    table = Table()
    table.say(HOST, Offer(1, CLASSIC))
    table.flow().say(GUEST, Decline(1, "Something shorter?"))
    table.flow().say(GUEST, Chat("Good luck ⚓"))
    table.flow().begin(replace(SMALL, first=First.COIN, turns=Turns.SALVO)).play("A3 A4")
    table.say(HOST, Resign(1))
    tables = [table.flow(), CHEATS["two_entries_with_one_number"][0]()]
    first = {}
    for each in (e for t in tables for role in Role for e in t.seats[HOST].referee.logs[role]):
        first.setdefault(type(each.body.message), each)
    return [
        {"value": plain(schema.write(e.body)), **entry(e.signed), "hash": e.hash.hex()}
        for e in (first[kind] for kind in MESSAGES.classes.values())
    ]


def crossing(table, host, guest):
    table.say(HOST, host)
    table.say(GUEST, guest)
    return table.flow()


def honest_games():
    def won(rules=SMALL):
        return Table().begin(rules).play(*WIN)

    yield "a small game", won(), [outcome(HOST, "sunk")]
    table = Table(names=("Ada", "Zoë")).begin().play(*WIN)
    yield "signed names", table, [outcome(HOST, "sunk")]
    table = Table(2).begin(CLASSIC, CLASSIC_FLEET, CLASSIC_FLEET)
    starter = table.caller
    hits = [str(square) for ship in CLASSIC_FLEET for square in ship.squares]
    table.play(*(square for square in hits for _ in Role))
    yield "a classic game, with the coin", table, [outcome(starter, "sunk")]
    calls = ["A1", "B1", "E5", "A3", "E5", "C1", "A3", "A4"]
    table = Table().begin(replace(SMALL, turns=Turns.AGAIN)).play(*calls)
    yield "a hit earns another call", table, [outcome(HOST, "sunk")]
    calls = ["A3 A4", "E5", "A1 B1", "E4", "C1 E5"]
    table = Table().begin(replace(SMALL, turns=Turns.SALVO)).play(*calls)
    yield "a salvo that shrinks, and goes on past the last sunk", table, [outcome(HOST, "sunk")]
    names = [str(square) for square in all_squares(5)]
    ships = fleet(" ".join(names[:24]))
    table = Table().begin(replace(SMALL, ships=(1,) * 24, turns=Turns.SALVO), ships, ships)
    table.play(" ".join(reversed(names[1:])), "E5", "A1")
    yield "a salvo on a full grid", table, [outcome(HOST, "sunk")]
    ships = fleet("A1-E1 A2-E2 A3-E3 A4-E4")
    table = Table().begin(replace(SMALL, ships=(5,) * 4, turns=Turns.SALVO), ships, ships)
    order = [*names[20:], *(n for n in names[:20] if n[0] != "A"), "A1", "A2", "A3", "A4"]
    table.play(*(" ".join(order[i : i + 4]) for i in range(0, 20, 4) for _ in Role))
    table.play(" ".join(order[20:24]), order[20], order[24])
    yield "a salvo cut down to the squares left untried", table, [outcome(HOST, "sunk")]
    table = Table().begin(replace(NAMED, turns=Turns.AGAIN), NAMED_FLEET, NAMED_FLEET)
    table.play("A1", "A3", "E5", "A5", "E5", "C1", "B1", "A4", "A5")
    yield "hits name the ship", table, [outcome(HOST, "sunk")]
    table = answering(Table().begin(), A1=Hit(1), B1=Hit("any value")).play(*WIN)
    yield "a ship named without the rule is an unknown key", table, [outcome(HOST, "sunk")]
    table = won().begin(replace(SMALL, first=First.GUEST)).play(*WIN)
    yield "a rematch", table, [outcome(HOST, "sunk"), outcome(GUEST, "sunk")]
    yield "a game in play", Table().begin().play("A1"), [None]

    table = crossing(Table().begin(), Call(1, squares("A1")), Resign(1))
    yield "a call crosses a resignation", table, [outcome(HOST, "resigned")]
    table = crossing(Table().begin(), Resign(1), Resign(1))
    yield "two resignations cross", table, [outcome(None, "resigned")]
    table = Table().begin().play(*WIN[:-1])
    table.say(HOST, Call(1, squares(WIN[-1])))
    table.deliver(HOST)
    table.pay(GUEST)
    table.say(HOST, Resign(1))
    yield "the last sunk crosses a resignation", table.flow(), [outcome(HOST, "sunk")]
    table = Table().agree(SMALL)
    table.ready(GUEST, SMALL_FLEET)
    table.say(HOST, Resign(1))
    yield "a ready crosses a resignation", table.flow(), [outcome(GUEST, "resigned")]
    table = crossing(Table(), Offer(1, CLASSIC), Offer(1, SMALL))
    yield "two different offers cross", table, []
    table = crossing(Table(), Offer(1, CLASSIC), Offer(1, SMALL))
    table = crossing(table, table.seats[HOST].offer(SMALL), Offer(1, CLASSIC))
    table.ready(HOST, SMALL_FLEET)
    table.ready(GUEST, SMALL_FLEET)
    yield "an offer crosses the start", table.flow().play(*WIN), [outcome(HOST, "sunk")]
    table = Table()
    table.say(HOST, Offer(1, UnknownRules("", write_rules(SMALL) | {"mines": 2})))
    yield "an unknown rule is declined", table.flow(), []
    table = won()
    table.forge(GUEST, Resign(1))
    yield "a move after the end is void", table.flow(), [outcome(HOST, "sunk")]

    for role, winner in [(GUEST, HOST), (HOST, None)]:
        table = Table().begin()
        table.tamper[role] = lambda message: None if isinstance(message, Reveal) else message
        yield f"the {role} withholds", table.play(*WIN), [outcome(winner, "sunk", "unverified")]


def cheating_games():
    for name, (play, offence, _) in CHEATS.items():
        yield name.replace("_", " "), play(), [outcome(HOST, "cheated", "cheated", guest=offence)]
    table = answering(Table().begin(host=fleet("A1-C1")), E5=HIT).play("E5")
    table.say(HOST, Resign(1))
    both = outcome(None, "cheated", "cheated", host="illegal_fleet", guest="false_reply")
    yield "both cheat", table.flow(), [both]


def games(cases):
    return [{"name": name, "logs": logs(table), "games": results} for name, table, results in cases]


def refused_entries():
    """An entry that follows the given logs, and why it must not be applied."""

    def case(name, error, table=None, role=GUEST, signer=None, **changes):
        table = table or Table().begin()
        body = schema.write(table.seats[role].referee.logs.next_body(role, Chat("hello")))
        message = changes.get("message")
        if message and not isinstance(message, dict):
            changes["message"] = MESSAGES.write(message)
        data = wire.pack(body | changes)
        signed = Signed(data, IDENTITIES[signer or role].sign(Tag.ENTRY, data))
        arrives = {"role": role, "entry": entry(signed)}
        return {"name": name, "logs": logs(table), **arrives, "error": error}

    def start(name, *said, table=None):
        """The host cites the first thing said here."""
        table, hashes = table or Table(), []
        for role, message in said:
            hashes.append(table.forge(role, message).hash)
            table.deliver(role)
        cited = hashes[0] if said else table.game().binding.offer
        return case(name, "out of place", table, HOST, message=Start(1 + (not said), cited))

    held = Table().begin().seats[HOST].referee.logs
    first, second = (each.signed for each in held[HOST][:2])
    call = {"type": "call", "game": 1}
    reveal = {"type": "reveal", "game": 1, "salt": bytes(32)}
    offered = Table()
    offer = offered.say(GUEST, Offer(1, SMALL))
    repeat = {"role": HOST, "entry": entry(second), "error": "repeat"}
    unsigned = Signed(first.body + b"!", first.signature)
    small, unknown = Offer(1, SMALL), UnknownRules("", write_rules(SMALL) | {"size": 5.0})
    return [
        {"name": "an entry sent again", "logs": logs(Table().begin()), **repeat},
        case("a fork in a game", "fork", role=HOST, number=2),
        start("a start on an offer since replaced", (GUEST, small), (GUEST, Offer(1, CLASSIC))),
        start("a start on a declined offer", (GUEST, small), (HOST, Decline(1, ""))),
        start("a start on the host's own offer", (HOST, small)),
        start("a start on rules that are not known", (GUEST, Offer(1, unknown))),
        start("a start on the last game's offer", table=Table().begin().play(*WIN)),
        case("signed by the wrong key", "altered", signer=HOST),
        case("another match", "altered", match=bytes(32)),
        case("the other role", "altered", Table(), HOST, signer=GUEST) | {"role": GUEST},
        case("a number skipped", "altered", number=4),
        case("a wrong previous hash", "altered", previous=bytes(32)),
        case("cites an entry that does not exist", "altered", seen=9),
        case("cites a wrong hash", "altered", seen_hash=bytes(32)),
        case("cites less than before", "altered", seen=0, seen_hash=bytes(32)),
        case("a fork before any game", "altered", offered.flow(), number=1),
        case("the number 0", "malformed", number=0),
        case("an unknown message", "malformed", message={"type": "mine", "game": 1}),
        case("a square in lower case", "malformed", message=call | {"squares": ["a1"]}),
        case("a square past Z26", "malformed", message=call | {"squares": ["A27"]}),
        case("a ship from its lower end", "malformed", message=reveal | {"ships": ["A3-A1"]}),
        case("a diagonal ship", "malformed", message=reveal | {"ships": ["A1-B2"]}),
        case("one square as two ends", "malformed", message=reveal | {"ships": ["A1-A1"]}),
        case(
            "sunk with no length",
            "malformed",
            message={"type": "reply", "game": 1, "shots": [{"square": "A1", "result": "sunk"}]},
        ),
        case("too long a chat line", "malformed", message=Chat("é" * 1001)),
        case("too long a body", "malformed", padding=bytes(limits.ENTRY_BYTES)),
        case("a move in another game", "out of place", message=Resign(2)),
        case("a move before any game", "out of place", Table(), message=Resign(1)),
        case("an offer during a game", "out of place", message=Offer(2, SMALL)),
        case("an offer for the wrong game", "out of place", Table(), message=Offer(2, SMALL)),
        case("a start by the guest", "out of place", offered, message=Start(1, offer.hash)),
        case("a proof of one entry twice", "out of place", message=Proof(1, first, first)),
        case("a proof for another game", "out of place", message=Proof(2, first, unsigned)),
        case("a proof of two numbers", "out of place", message=Proof(1, first, second)),
        case("a proof that is not signed", "altered", message=Proof(1, first, unsigned)),
    ]


def records():
    whole = Table().begin().play(*WIN).record()
    content = whole[:-32]
    forged = content[:-1] + bytes([content[-1] ^ 1])
    return [
        {"name": "a whole match", "record": whole.hex(), "games": [outcome(HOST, "sunk")]},
        {"name": "not a record", "record": whole[1:100].hex(), "error": "malformed"},
        {"name": "cut short", "record": whole[:400].hex(), "error": "altered"},
        {
            "name": "a signature changed, and the checksum made again",
            "record": (forged + digest(Tag.RECORD, forged)).hex(),
            "error": "altered",
        },
    ]


def handing_back():
    """The guest's backup is from before its first call, and the host has a call on its way."""
    table = Table().begin().play(*WIN[:1])
    kept = logs(table)
    table.play(*WIN[1:4]).say(HOST, Call(1, squares(WIN[4])))
    held = table.seats[HOST].referee.logs
    sent = [
        each.signed if each.body.role is HOST else frames.HandedBack(*astuple(each.signed))
        for each in held.interleaved({role: len(kept[role]) for role in Role})
    ]
    first = frames.Heartbeat(len(held[GUEST]), len(held[HOST]))
    return {
        "backup": kept,
        "frames": [wire.framed(FRAMES.write(frame)).hex() for frame in [first, *sent]],
        "logs": {role: [entry(each.signed) for each in held[role]] for role in Role},
    }


def over_https():
    tags = {HOST: Tag.KEYPROOF_HOST, GUEST: Tag.KEYPROOF_GUEST}
    proofs = {role: IDENTITIES[role].sign(tags[role], PAIRING.id) for role in Role}
    features = (frames.HAND_BACK, frames.KEY_PROOF)
    up = [
        frames.Hello((1,), features, PAIRING.guest_key, PAIRING.guest_nonce, "Zoë", False),
        frames.Auth(proofs[GUEST], code="Amber Otter-427"),
        frames.SeatRequest((), False, True),
    ]
    down = [
        [frames.Hello((1,), features, PAIRING.host_key, PAIRING.host_nonce, "Ann", False)],
        [frames.Admit((), signature=proofs[HOST])],
        [frames.Welcome(PAIRING.id, False), frames.Heartbeat(0, 0)],
    ]
    other = replace(PAIRING, host_nonce=bytes(32), guest_nonce=bytes(32)).id
    refused = [
        ("a proof for TCP", GUEST, bytes.fromhex(keys()["auth_signature"])),
        ("the guest's proof for another link", GUEST, IDENTITIES[GUEST].sign(tags[GUEST], other)),
        ("the host's proof for another link", HOST, IDENTITIES[HOST].sign(tags[HOST], other)),
        (
            "the host's key under the guest's tag",
            HOST,
            IDENTITIES[HOST].sign(tags[GUEST], PAIRING.id),
        ),
        ("the guest's proof sent back", HOST, proofs[GUEST]),
    ]

    def joined(some):
        return b"".join(wire.framed(FRAMES.write(frame)) for frame in some)

    return {
        **{
            role: {
                "signed_bytes": tagged(tags[role], PAIRING.id).hex(),
                "signature": proofs[role].hex(),
            }
            for role in Role
        },
        "posts": [joined([frame]).hex() for frame in up],
        "events": [f"data: {base64.b64encode(joined(some)).decode()}\n\n" for some in down],
        "refused_proofs": [
            {"name": name, "role": role, "signature": proof.hex()} for name, role, proof in refused
        ],
    }


def vectors():
    made = {
        "keys": keys(),
        "commitments": commitments(),
        "code": code(),
        "frames": good_frames(),
        "party-frames": good_party_frames(),
        "coach-frames": good_coach_frames(),
        "odd-frames": odd_frames(),
        "messages": messages(),
        "honest-games": games(honest_games()),
        "cheats": games(cheating_games()),
        "refused-entries": refused_entries(),
        "records": records(),
        "handback": handing_back(),
        "web": over_https(),
    }
    return {f"{name}.json": json.dumps(value, indent=1) + "\n" for name, value in made.items()}


if __name__ == "__main__":
    for name, text in vectors().items():
        (FOLDER / name).write_text(text, newline="\n")
