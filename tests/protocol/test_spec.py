"""SPEC.md and the code may not drift apart: what is in one must be in the other."""

import hashlib
import hmac
import re
from dataclasses import MISSING, fields

import pytest
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from spake2 import ed25519_basic as curve

from battleship.protocol import limits, wire
from battleship.protocol.coach_frames import COACH_FRAMES, NoAdvice
from battleship.protocol.crypto import PublicKey, Tag, tagged
from battleship.protocol.errors import Malformed
from battleship.protocol.frames import FRAMES, Cause, Heartbeat
from battleship.protocol.game import MOVES
from battleship.protocol.log import Body
from battleship.protocol.messages import MESSAGES
from battleship.protocol.outcome import Offence, Verdict
from battleship.protocol.party_frames import PARTY_FRAMES
from battleship.rules.ruleset import Rules
from tests.protocol.make_vectors import FOLDER
from tests.protocol.test_vectors import load
from tests.table import PAIRING

SPEC = (FOLDER.parent / "SPEC.md").read_text(encoding="utf-8")


def table(heading):
    """The table whose first column has this heading, by its first cells."""
    [rows] = re.findall(rf"^\| {heading} \|.*\n\|[-|]+\n((?:\|.*\n)+)", SPEC, re.MULTILINE)
    cells = [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows.splitlines()]
    return {first.strip("`*"): rest for first, *rest in cells}


def example(name):
    return bytes.fromhex(re.search(rf"```hex {name}\n(.*?)```", SPEC, re.DOTALL)[1])


@pytest.mark.parametrize(
    ("heading", "union"),
    [
        ("Frame", FRAMES),
        ("Party frame", PARTY_FRAMES),
        ("Coach frame", COACH_FRAMES),
        ("Message", MESSAGES),
    ],
)
def test_frames_and_messages_have_the_same_fields_in_the_same_order(heading, union):
    written = {
        name: re.findall(r"`([a-z_]+)`(\??)", row[0]) for name, row in table(heading).items()
    }
    assert written == {
        name: [(f.name, "" if f.default is MISSING else "?") for f in fields(cls)]
        for name, cls in union.classes.items()
    }


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("Rule", [field.name for field in fields(Rules)]),
        ("Field", [field.name for field in fields(Body)]),
        ("Tag", [tag.value.decode() for tag in Tag]),
        ("Cause", list(Cause)),
        ("Refusal", list(NoAdvice)),
        ("Offence", list(Offence)),
        ("Verdict", list(Verdict)),
    ],
)
def test_the_names_are_the_same(heading, names):
    assert sorted(table(heading)) == sorted(names)


def test_the_limits_are_the_same():
    written = {name: int(row[0].replace(",", "")) for name, row in table("Limit").items()}
    assert written == {name: value for name, value in vars(limits).items() if name.isupper()}


def test_each_state_allows_the_same_moves():
    written = {state: re.findall("`(.*?)`", row[1]) for state, row in table("State").items()}
    assert written == {state: [MESSAGES.types[m] for m in moves] for state, moves in MOVES.items()}


def test_the_examples_are_right():
    assert example("frame-example") == wire.framed(FRAMES.write(Heartbeat(3, 4)))
    assert example("tagged-example") == tagged(Tag.COIN, b"hi")


def test_the_code_exchange_is_as_described():
    """Worked by the spec's formulas, with only the curve borrowed."""
    values, vector = table("Value"), load("code")
    m, n = (curve.bytes_to_element(bytes.fromhex(values[name][0].strip("`"))) for name in "MN")
    password = tagged(Tag.CODE, vector["code"].encode())
    w = int.from_bytes(HKDF(SHA256(), 48, None, b"SPAKE2 pw").derive(password)) % curve.L
    x, y = (int(vector[role]["random"], 16) % curve.L for role in ("guest", "host"))
    big_x = curve.Base.scalarmult(x).add(m.scalarmult(w)).to_bytes()
    big_y = curve.Base.scalarmult(y).add(n.scalarmult(w)).to_bytes()
    assert (vector["guest"]["spake"], vector["host"]["spake"]) == (
        (b"A" + big_x).hex(),
        (b"B" + big_y).hex(),
    )
    hashed = [hashlib.sha256(p).digest() for p in (password, PAIRING.guest_key, PAIRING.host_key)]
    shared = curve.Base.scalarmult(x * y % curve.L).to_bytes()
    key = hashlib.sha256(b"".join([*hashed, big_x, big_y, shared])).digest()
    for role in ("host", "guest"):
        confirm = hmac.digest(key, tagged(Tag.CONFIRM, role.encode(), PAIRING.id), "sha256")
        assert vector[role]["confirm"] == confirm.hex()


def test_all_eight_points_of_small_order_are_refused():
    c = int(re.search("`(0x[0-9a-f]{64})`", SPEC)[1], 16)
    point = curve.bytes_to_unknown_group_element(c.to_bytes(32, "little"))
    multiples = {point.scalarmult(k).to_bytes() for k in range(1, 9)}
    assert len(multiples) == 8
    assert point.scalarmult(8).to_bytes() == (1).to_bytes(32, "little")
    for key in multiples:
        with pytest.raises(Malformed):
            PublicKey(key)
