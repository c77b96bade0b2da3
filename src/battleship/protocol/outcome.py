"""The words in which a game's result, and a party's progress, are given."""

from enum import StrEnum
from typing import NamedTuple

from battleship.rules.ruleset import Role


class Reason(StrEnum):
    """Why the game ended."""

    SUNK = "sunk"
    RESIGNED = "resigned"
    CHEATED = "cheated"
    FORFEIT = "forfeit"
    """Only a party's organiser rules this. No log can show it."""


class Verdict(StrEnum):
    """What the audit of both players found."""

    VERIFIED = "verified"
    CHEATED = "cheated"
    UNVERIFIED = "unverified"


class Offence(StrEnum):
    """Each way of cheating. SPEC.md gives the exact check for each."""

    OUT_OF_TURN = "out_of_turn"
    BAD_CALL = "bad_call"
    BAD_REPLY = "bad_reply"
    IMPOSSIBLE_REPLY = "impossible_reply"
    FALSE_REPLY = "false_reply"
    FALSE_COIN = "false_coin"
    COPIED_COMMITMENT = "copied_commitment"
    BROKEN_COMMITMENT = "broken_commitment"
    ILLEGAL_FLEET = "illegal_fleet"
    FORK = "fork"


class Lie(NamedTuple):
    """One proved offence."""

    offence: Offence
    text: str
    """One clause that names the lie and not the liar, with no full stop."""


class Result(NamedTuple):
    """How a game ended, and what the audit found."""

    winner: Role | None
    reason: Reason
    verdict: Verdict
    lies: dict[Role, Lie]
    """Each cheat's first."""
    withheld: tuple[Role, ...]
    """Those whose reveal is missing."""


class Stage(StrEnum):
    """How far a party has got."""

    GATHERING = "gathering"
    PLAYING = "playing"
    ENDING = "ending"
    """No more games start, and those under way are being finished."""
    OVER = "over"


class Presence(StrEnum):
    """What one player at a party is doing."""

    READY = "ready"
    PLAYING = "playing"
    RESTING = "resting"
    """Here, and not ready for a game: just out of one, or sitting out."""
    AWAY = "away"
    REMOVED = "removed"


class Pause(StrEnum):
    """Why a party's clocks have stopped: its organiser could not have heard a move."""

    SUSPENDED = "suspended"
    CANNOT_SAVE = "cannot_save"
    RESTARTED = "restarted"
    LOST_EVERYBODY = "lost_everybody"


class CallOff(StrEnum):
    """Why a challenge came to nothing."""

    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    REFUSED = "refused"
    """The organiser would not pass it on."""
    LAPSED = "lapsed"
    """One of the two has gone, or has been given a game."""
