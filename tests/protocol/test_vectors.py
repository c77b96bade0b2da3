"""The published vectors, read from their files and run against the code."""

import json
from dataclasses import fields
from random import Random

import pytest

from battleship.protocol import record, schema, wire
from battleship.protocol.coach_frames import COACH_FRAMES
from battleship.protocol.crypto import PublicKey, Tag
from battleship.protocol.errors import Altered, Malformed, OutOfPlace
from battleship.protocol.frames import FRAMES
from battleship.protocol.log import Logs
from battleship.protocol.messages import MESSAGES, Proof, Signed
from battleship.protocol.outcome import Offence
from battleship.protocol.party_frames import PARTY_FRAMES
from battleship.protocol.referee import Referee
from battleship.protocol.schema import UnknownType
from battleship.protocol.seat import Seat
from battleship.rules.ruleset import Role
from tests.protocol.make_vectors import FOLDER, plain, vectors
from tests.table import IDENTITIES, PAIRING

ERRORS = {"altered": Altered, "malformed": Malformed, "out of place": OutOfPlace}


def load(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def each(*names):
    cases = [case for name in names for case in load(name)]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.get("name"))


def signed(entry):
    return Signed(bytes.fromhex(entry["body"]), bytes.fromhex(entry["signature"]))


def replayed(logs, rng):
    """In a random one of the orders that the citations allow."""
    referee = Referee(PAIRING)
    left = {role: [referee.logs.open(role, signed(e)) for e in logs[role]] for role in Role}
    while any(left.values()):
        can = [r for r in Role if left[r] and left[r][0].body.seen <= len(referee.logs[r.other])]
        referee.apply(left[rng.choice(can)].pop(0))
    return referee


def outcomes(referee):
    return [
        result
        and {
            "winner": result.winner,
            "reason": result.reason,
            "verdict": result.verdict,
            "lies": {role: lie.offence for role, lie in result.lies.items()},
        }
        for result in map(referee.result, referee.games)
    ]


def taken(frame, union=FRAMES):
    buffer = wire.FrameBuffer()
    buffer.feed(bytes.fromhex(frame))
    return union.read(buffer.take())


def test_entries_that_are_handed_back_make_the_logs_whole():
    vector = load("handback")
    seat = Seat(replayed(vector["backup"], Random(0)), Role.GUEST, IDENTITIES[Role.GUEST], {})
    claim, *frames = map(taken, vector["frames"])
    for frame in frames:
        take = seat.receive if isinstance(frame, Signed) else seat.adopt
        take(Signed(frame.body, frame.signature))
    logs = {role: [entry.signed for entry in seat.referee.logs[role]] for role in Role}
    assert logs == {role: list(map(signed, vector["logs"][role])) for role in Role}
    assert claim.ack == len(logs[Role.GUEST]) > len(vector["backup"][Role.GUEST])


def test_the_files_are_what_the_code_writes():
    assert {path.name: path.read_text() for path in FOLDER.glob("*.json")} == vectors()


@pytest.mark.parametrize(
    ("name", "union"),
    [("frames", FRAMES), ("party-frames", PARTY_FRAMES), ("coach-frames", COACH_FRAMES)],
)
def test_every_field_of_every_frame_has_a_vector(name, union):
    shown = {(case["value"]["type"], key) for case in load(name) for key in case["value"]}
    assert shown == {
        (kind, key)
        for kind, cls in union.classes.items()
        for key in ("type", *(field.name for field in fields(cls)))
    }


def test_every_message_and_offence_has_a_vector():
    assert {case["value"]["message"]["type"] for case in load("messages")} == set(MESSAGES.classes)
    lies = {lie for case in load("cheats") for lie in case["games"][0]["lies"].values()}
    assert lies == set(Offence)


@each("frames")
def test_a_frame_decodes_to_its_value(case):
    assert plain(FRAMES.write(taken(case["frame"]))) == case["value"]


@each("coach-frames")
def test_a_coach_frame_decodes_to_its_value(case):
    assert plain(COACH_FRAMES.write(taken(case["frame"], COACH_FRAMES))) == case["value"]


@each("party-frames")
def test_a_party_frame_decodes_to_its_value(case):
    assert plain(PARTY_FRAMES.write(taken(case["frame"], PARTY_FRAMES))) == case["value"]


@each("odd-frames")
def test_an_odd_frame_has_its_outcome(case):
    try:
        frame = taken(case["frame"])
    except Malformed as error:
        assert case["outcome"] == ("ignored" if isinstance(error, UnknownType) else "malformed")
    else:
        assert (case["outcome"], frame.ack, frame.length) == ("accepted", 3, 4)


@each("messages")
def test_an_entry_decodes_to_its_value(case):
    entry = Logs(PAIRING).open(Role(case["value"]["role"]), signed(case))
    assert (plain(schema.write(entry.body)), entry.hash.hex()) == (case["value"], case["hash"])


@each("honest-games", "cheats")
def test_logs_give_their_result_in_any_order(case):
    for seed in range(4):
        assert outcomes(replayed(case["logs"], Random(seed))) == case["games"]


@each("refused-entries")
def test_a_bad_entry_is_refused_and_changes_nothing(case):
    referee = replayed(case["logs"], Random(0))
    sender = Role(case["role"])
    seat = Seat(referee, sender.other, IDENTITIES[sender.other], {})
    before = outcomes(referee), len(referee.logs[sender])
    if case["error"] in ERRORS:
        with pytest.raises(ERRORS[case["error"]], match=r"[a-z]+ [a-z]+"):
            seat.receive(signed(case["entry"]))
    else:
        assert seat.receive(signed(case["entry"])) is None
        assert isinstance(seat.owed(), Proof) == (case["error"] == "fork")
    assert (outcomes(referee), len(referee.logs[sender])) == before


@each("records")
def test_a_record_has_its_outcome(case):
    data = bytes.fromhex(case["record"])
    if "error" in case:
        with pytest.raises(ERRORS[case["error"]]):
            record.decode(data)
    else:
        assert outcomes(record.decode(data).referee) == case["games"]


def test_the_keys_hold():
    keys = load("keys")
    signature, certificate = (bytes.fromhex(keys[n]) for n in ("auth_signature", "certificate"))
    assert PublicKey(PAIRING.guest_key).signed(signature, Tag.GUEST, certificate, PAIRING.id)
    for key in keys["refused_keys"]:
        with pytest.raises(Malformed):
            PublicKey(bytes.fromhex(key))
