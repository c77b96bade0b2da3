"""A game and a match in brief: what the history lists, and what a journal keeps of old games."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from battleship.protocol.outcome import Verdict
from battleship.rules.ruleset import PRESETS, Role

if TYPE_CHECKING:  # the history is listed without loading the referee or the cryptography
    from battleship.protocol.game import Game
    from battleship.protocol.record import Record


class GameSummary(NamedTuple):
    """One game, from the side of whoever stored it. It is stored as a list, in this order."""

    number: int
    rules: str
    size: int
    result: str
    """won, lost, no winner or unfinished."""
    reason: str | None
    verdict: str
    shots: int
    """Our own."""
    opponent_fleet: list[str] | None
    """Only where the game was verified."""

    @property
    def touching(self) -> bool:
        """Whether ships were allowed to touch, which the rules' title always tells."""
        apart = [rules.title for rules in PRESETS.values() if not rules.touching]
        return self.rules not in apart and "no touching" not in self.rules


class MatchSummary(NamedTuple):
    """One record: whom it was against, and each of its games."""

    file: str
    began: int
    opponent: str
    opponent_key: str
    """Its fingerprint."""
    shared_key: bool
    """Whether both players used this one state folder."""
    games: list[GameSummary]
    party_game: int | None = None
    """Its place among our games at a party, if it was one."""
    given_up: bool = False
    """Whether whatever is unfinished in it will stay so."""


def result_for(us: Role, winner: Role | None) -> str:
    return {us: "won", us.other: "lost", None: "no winner"}[winner]


def summarize_game(record: Record, game: Game) -> GameSummary:
    us, result = record.heading.role, record.referee.result(game)
    verified = result is not None and result.verdict is Verdict.VERIFIED
    reveal = game.reveals.get(us.other) if verified else None
    return GameSummary(
        game.number,
        game.rules.title,
        game.rules.size,
        result_for(us, result.winner) if result else "unfinished",
        result.reason.value if result else None,
        result.verdict.value if result else "unfinished",
        len(game.grids[us].replies),
        [str(ship) for ship in reveal.message.ships] if reveal else None,
    )


def summarize_match(file: str, record: Record, games: list[GameSummary]) -> MatchSummary:
    heading, them = record.heading, record.heading.role.other
    shared = heading.pairing.host_key == heading.pairing.guest_key
    key = heading.pairing.fingerprint(them)
    return MatchSummary(file, heading.began, record.name(them), key, shared, games)


def winners(games: Iterable[GameSummary], us: Role) -> list[Role | None]:
    return [us if g.result == "won" else us.other if g.result == "lost" else None for g in games]
