"""The Python and JavaScript schemas have the same fields, and make the same of each value there."""

import json
from dataclasses import fields
from functools import cache

import msgpack
import pytest

from battleship.protocol import limits, schema
from battleship.protocol.coach_frames import COACH_FRAMES, Wanted
from battleship.protocol.errors import Malformed
from battleship.protocol.frames import FRAMES
from battleship.protocol.log import Body
from battleship.protocol.messages import MESSAGES, Proof
from battleship.protocol.outcome import CallOff, Pause, Presence, Reason, Stage
from battleship.protocol.party_frames import PARTY_FRAMES
from tests.protocol.make_vectors import plain
from tests.protocol.test_second_client import has_node, node
from tests.protocol.test_vectors import load
from tests.table import PAIRING

pytestmark = pytest.mark.skipif(not has_node(), reason="it needs Node 20.19, 22.12 or later")

UNIONS = {
    "FRAMES": FRAMES,
    "PARTY_FRAMES": PARTY_FRAMES,
    "COACH_FRAMES": COACH_FRAMES,
    "MESSAGES": MESSAGES,
}
ABSENT = object()
TEXT_LIMITS = (64, limits.NAME_BYTES, limits.NAME_BYTES + 8, limits.REASON_BYTES, limits.CHAT_BYTES)
OF_ANY_TYPE = [ABSENT, None, True, 1, 1.5, "", b"", [], {}]
# What is tried in place of a value of the same type. Each limit is met, and then passed.
OF_ITS_TYPE = {
    # An even `best_of` is dropped by one language's schema, and by the other's referee.
    int: [-1, 0, 3, 23, 25, 27, 99, 100, 101, limits.PLAYERS - 1, limits.PLAYERS, 2**32 - 1, 2**32],
    str: [
        *("x" * (most + more) for most in TEXT_LIMITS for more in (0, 1)),
        *("host", "guest", "miss", "hit", "sunk", "Z26", "A27", "A1-A2", "A2-A1", "A1-B2"),
        *map(str, [*CallOff, *Pause, *Presence, *Reason, *Stage, *Wanted]),
    ],
    bytes: [
        PAIRING.host_key,
        *(b"x" * n for n in (31, 33, 34, 63, 64, 65, 676, 677, limits.PROOF_BYTES + 1)),
    ],
}


def examples():
    """The vectors, and a body for each optional field that those lack."""
    for name in "FRAMES", "PARTY_FRAMES", "COACH_FRAMES":
        file = name.lower().replace("_", "-")
        yield from ((name, msgpack.unpackb(bytes.fromhex(v["frame"])[4:])) for v in load(file))
    optional = {
        "offer": {"best_of": 3, "watchers": True},
        "start": {"series": {"best_of": 3, "since": 1}},
        "reply": {"shots": [{"square": "A1", "result": "sunk", "length": 2, "ship": 1}]},
    }
    for vector in load("messages"):
        body = msgpack.unpackb(bytes.fromhex(vector["body"]))
        message = body["message"] | optional.get(body["message"]["type"], {})
        yield "MESSAGES", body | {"message": message, "name": "Zoë"}


def variations(value, path=""):
    """Copies of a map or a list, each with one thing in it changed, and where that is."""
    is_map = isinstance(value, dict)
    # Rules are declined and not refused, and a carried frame is read later as one of FRAMES.
    for key in [k for k in value if k not in ("type", "rules", "frame")] if is_map else [0]:
        item, where = value[key], f"{path} {key}"
        others = [(where, other) for other in OF_ANY_TYPE + OF_ITS_TYPE.get(type(item), [])]
        if item and isinstance(item, list):
            others += [(where, item[:1] * (limits.LIST_ITEMS + more)) for more in (0, 1)]
        if item and isinstance(item, dict | list):
            others += variations(item, where)
        for place, other in others:
            changed = value.copy()
            changed[key] = other
            if other is ABSENT:
                del changed[key]
            yield place, changed


def read_in_python(name, value):
    try:
        if name == "MESSAGES":
            body = schema.read(Body, value)
            most = limits.PROOF_BYTES if isinstance(body.message, Proof) else limits.ENTRY_BYTES
            return plain(schema.write(body)) if len(msgpack.packb(value)) <= most else "refused"
        frame = UNIONS[name].read(value)
        return plain(UNIONS[name].write(frame))
    except Malformed:
        return "refused"


@cache
def cases():
    return [
        (f"{name} {value.get('type') or value['message']['type']}{place}", name, changed)
        for name, value in examples()
        for place, changed in [("", value), *variations(value)]
    ]


def differences(*taken_out):
    given = json.dumps([(name, msgpack.packb(value).hex()) for _, name, value in cases()])
    theirs = json.loads(node("test/schemas.js", *taken_out, given=given))
    ours = {
        f"{name} {kind}": [field.name for field in fields(cls)]
        for name, union in UNIONS.items()
        for kind, cls in union.classes.items()
    }
    found = {
        kind for kind in ours | theirs["fields"] if ours.get(kind) != theirs["fields"].get(kind)
    }
    for (place, name, value), reading in zip(cases(), theirs["readings"], strict=True):
        if read_in_python(name, value) != reading:
            found.add(place)
    return found


def test_both_schemas_read_every_field_alike():
    assert differences() == set()


def test_a_field_that_one_schema_lacks_is_noticed():
    assert "PARTY_FRAMES clocks away" in differences("PARTY_FRAMES", "clocks", "away")
