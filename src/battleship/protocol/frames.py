"""What travels on a connection. Only a `Signed` entry is part of a log."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from battleship.protocol import limits, schema
from battleship.protocol.messages import Signed
from battleship.protocol.schema import Bytes32, Count, Explanation, Flag, Name, Tagged

Versions = Annotated[tuple[int, ...], schema.array(schema.integer(1))]
MatchIds = Annotated[tuple[bytes, ...], schema.array(schema.binary(32))]
Confirmation = Annotated[bytes | None, schema.binary(32)]
Kept = Annotated[bool | None, schema.lenient(schema.BOOLEAN)]
"""Whether a match that the guest listed, and is not given now, can still go on another time."""

HAND_BACK = "handback"
"""The feature by which a peer proves that it holds entries that we have lost."""
AFRESH = "afresh"
"""In a host's hello, while it resumes no match. It asks nothing of a guest."""
PRIVATE = "private"
"""In a host's hello, if it has a code. It too is only news."""
VACANT = "vacant"
"""In a host's hello, while its seat is free for a newcomer. It too is only news."""
KEY_PROOF = "keyproof"
"""The feature by which each side signs for its key, where no certificate can vouch for one."""
REPLACED = "another connection with your key has taken the seat"


class Cause(StrEnum):
    """Why a guest is refused. A guest may be sent others, by a later release."""

    VERSION = "version"
    FULL = "full"
    RESERVED = "reserved"
    NO_MATCH = "no_match"
    CODE_NEEDED = "code_needed"
    WRONG_CODE = "wrong_code"
    TOO_MANY_CODES = "too_many_codes"
    UNAVAILABLE = "unavailable"
    UPGRADE = "upgrade"
    REMOVED = "removed"
    REPLACED = "replaced"

    @property
    def sentence(self) -> str:
        return _SENTENCES[self]


_SENTENCES = {
    Cause.VERSION: "The two programs speak no protocol version in common.",
    Cause.FULL: "This game already has two players.",
    Cause.RESERVED: "The host is keeping the seat for the player of an unfinished match.",
    Cause.NO_MATCH: "The two programs hold no match in common.",
    Cause.CODE_NEEDED: "This is a private game.",
    Cause.WRONG_CODE: "That is not this game's code.",
    Cause.TOO_MANY_CODES: "Too many wrong codes have come from this address in the last minute.",
    Cause.UNAVAILABLE: "The host cannot open its journal of this match.",
    Cause.UPGRADE: "This is a party, which your program does not know. Upgrade Battleship to join.",
    Cause.REMOVED: "The organiser has removed you from this party.",
    Cause.REPLACED: "You have joined this party again from another program. Play there.",
}


@dataclass(frozen=True, slots=True)
class Greeting:
    """The part of `hello` that no version of the protocol may change."""

    versions: Versions


@dataclass(frozen=True, slots=True)
class Hello(Greeting):
    """Each side's first frame: who it is, and what it can do."""

    features: Annotated[tuple[str, ...], schema.array(schema.text(64))]
    key: Bytes32
    nonce: Bytes32
    name: Name
    bot: Flag
    spake: Annotated[bytes | None, schema.binary(33)] = None


@dataclass(frozen=True, slots=True)
class Auth:
    """The guest's proof of its key, and perhaps of the code."""

    signature: Annotated[bytes, schema.binary(64)]
    confirm: Confirmation = None
    code: Annotated[str | None, schema.text(limits.REASON_BYTES)] = None
    """The code itself, from a page, which cannot run the exchange."""


@dataclass(frozen=True, slots=True)
class Admit:
    """The host's answer to a proved key: the matches that it would resume."""

    matches: MatchIds
    confirm: Confirmation = None
    signature: Annotated[bytes | None, schema.binary(64)] = None
    """The host's proof of its key, for a page, which cannot read a certificate."""
    unfinished: Annotated[tuple[bytes, ...] | None, schema.array(schema.binary(32))] = None
    """All that it has with this key, whether or not it would resume them now. It is only news."""
    ended: Annotated[tuple[bytes, ...] | None, schema.array(schema.binary(32))] = None
    """Those of them in which only a verdict is missing, as its copy stands."""


@dataclass(frozen=True, slots=True)
class SeatRequest:
    """The guest's request to resume one of these matches, or to start one."""

    matches: MatchIds
    playing: Flag
    """Whether the guest's process is already in the first of those matches."""
    new: Flag
    """Whether the guest would start a new match."""
    ended: Annotated[bool | None, schema.lenient(schema.BOOLEAN)] = None
    """Whether a game has ended in the guest's copy of the first match, unknown to the host."""


@dataclass(frozen=True, slots=True)
class Welcome:
    """The host's choice of match, which ends the handshake."""

    match: Bytes32
    settle: Flag
    """Whether the match is reopened only to hand over reveals."""
    kept: Kept = None


@dataclass(frozen=True, slots=True)
class Refuse:
    """The host's refusal, in place of any of its frames in a handshake."""

    cause: Annotated[str, schema.Kind(schema.text(64).read, str)]
    message: Explanation
    kept: Kept = None
    afresh: Annotated[bool | None, schema.lenient(schema.BOOLEAN)] = None
    """Whether what is kept may yet be given up, by a game between the host and anyone."""


@dataclass(frozen=True, slots=True)
class HandedBack:
    """An entry of the receiver's own, which it has lost."""

    body: Annotated[bytes, schema.blob(limits.PROOF_BYTES)]
    signature: Annotated[bytes, schema.binary(64)]


@dataclass(frozen=True, slots=True)
class Heartbeat:
    """A sign of life, which also says how much of each log the sender holds."""

    ack: Count
    """The number of the newest opposing entry that is safe on disk."""
    length: Count
    """Of the sender's own log."""


@dataclass(frozen=True, slots=True)
class Goodbye:
    """The last frame of a link that is ended on purpose."""

    ack: Count
    length: Count
    error: Annotated[str | None, schema.text(limits.REASON_BYTES)] = None
    replaced: Annotated[bool | None, schema.lenient(schema.BOOLEAN)] = None
    """Whether the host has given the seat to a newer connection with the same key."""


Frame = (
    Hello
    | Auth
    | Admit
    | SeatRequest
    | Welcome
    | Refuse
    | Signed
    | HandedBack
    | Heartbeat
    | Goodbye
)
FRAMES = Tagged[Frame](Frame, seat=SeatRequest, entry=Signed, handback=HandedBack)
