"""The frames by which a player with no coach of their own asks the host's."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from battleship.protocol import limits, schema
from battleship.protocol.frames import Heartbeat, Refuse
from battleship.protocol.messages import SQUARE
from battleship.protocol.schema import Bytes32, Flag, Number, Tagged
from battleship.rules.ruleset import MAX_SIZE, Role
from battleship.rules.square import Square

COACH = "coach"
"""The feature in a host's `hello`, and the frame that a guest then sends in place of `seat`."""

_SENTENCES = schema.text(limits.ADVICE_BYTES)
_EACH_SQUARE = schema.blob(MAX_SIZE**2)
_Sentences = Annotated[str, _SENTENCES]
_Square = Annotated[Square, SQUARE]


class Wanted(StrEnum):
    """What a coach can be asked for."""

    HINT = "hint"
    REVIEW = "review"


class NoAdvice(StrEnum):
    """Why a coach refuses."""

    NO_MATCH = "no_match"
    NOT_NOW = "not_now"
    TOO_OFTEN = "too_often"
    TOO_LONG = "too_long"
    BUSY = "busy"


@dataclass(frozen=True, slots=True)
class Question:
    """A player's request for advice on one game, in place of a seat."""

    wanted: Annotated[Wanted, schema.one_of(Wanted)]
    match: Bytes32
    game: Number
    marked: Annotated[bytes, _EACH_SQUARE]
    """A byte for each square, in reading order: those aimed at, or those called on a hint."""


@dataclass(frozen=True, slots=True)
class Hinted:
    """The whole answer to a request for a hint."""

    square: _Square
    message: _Sentences


@dataclass(frozen=True, slots=True)
class JudgedShot:
    """One shot of a review. Each player's come in the order in which they were called."""

    by: Annotated[Role, schema.one_of(Role)]
    best: _Square
    worth: Annotated[int, schema.integer(0, 100)]
    sound: Flag
    message: _Sentences
    lesson: Annotated[int | None, schema.integer(1)] = None
    """The lesson that it shows, counted from 1."""
    chances: Annotated[bytes | None, _EACH_SQUARE] = None
    """With the first shot of each call: every square's chance then, in percent."""


@dataclass(frozen=True, slots=True)
class Taught:
    """One lesson: what the player did, and what to do instead."""

    message: _Sentences
    advice: _Sentences


@dataclass(frozen=True, slots=True)
class Reviewed:
    """The last frame of a review."""

    headline: _Sentences
    lessons: Annotated[tuple[Taught, ...], schema.array(schema.struct(Taught))]
    placement: _Sentences
    host: Annotated[tuple[str, ...], schema.array(_SENTENCES)]
    guest: Annotated[tuple[str, ...], schema.array(_SENTENCES)]
    """Each role's luck and choice."""


CoachFrame = Question | Hinted | JudgedShot | Reviewed | Refuse | Heartbeat
COACH_FRAMES = Tagged[CoachFrame](
    CoachFrame, coach=Question, hint=Hinted, judged=JudgedShot, review=Reviewed
)
