"""Finding the game that a question is about, and taking from it only what its asker has seen."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from battleship.net.channel import Refused
from battleship.protocol import limits, record
from battleship.protocol.coach_frames import NoAdvice, Question, Wanted
from battleship.protocol.errors import PeerError
from battleship.protocol.game import Game, Played
from battleship.protocol.record import Heading
from battleship.protocol.referee import Referee
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import Role, Rules
from battleship.rules.square import Square, all_squares
from battleship.store import journal, records
from battleship.store.files import StoreError
from battleship.store.home import Home


class SeenGame(NamedTuple):
    """One game as one of its players has seen it. The coach is given nothing else."""

    rules: Rules
    role: Role
    opponent: str
    played: tuple[Played, ...]
    fleet: Fleet
    """The player's own, once they have revealed it. Until then it is empty."""
    marked: frozenset[Square]
    """As in the question."""


class KeptMatch(NamedTuple):
    """A match on this disk: a host's journal, or a party's record."""

    heading: Heading
    path: Path
    is_journal: bool

    def referee(self, game: int) -> Referee:
        """One that holds this game, if the match does. It blocks, and raises `Refused`."""
        with contextlib.suppress(StoreError, PeerError):
            if not self.is_journal:
                return records.load(self.path).referee
            if saved := journal.read(self.path):
                logs = {role: saved.referee.logs[role] for role in Role}
                return Referee.restore(self.heading.pairing, logs, last=game)
        raise not_held()


def not_held() -> Refused:
    """A stranger is told the same, and so cannot learn which matches are here."""
    why = "This host has no copy of that game."
    return Refused(NoAdvice.NO_MATCH, f"{why} Ask when that game's own host is here.")


def find_kept(home: Home, match: bytes) -> KeptMatch | None:
    """It blocks."""
    from battleship.store.party import records_of  # a host starts sooner without it

    path = home.journal(match, Role.HOST)
    if heading := journal.read_heading(path):
        return KeptMatch(heading, path, is_journal=True)
    for path in records_of(home, match):
        with contextlib.suppress(StoreError, PeerError):
            heading, _ = record.split(records.read(path))
            if heading.pairing.id == match:
                return KeptMatch(heading, path, is_journal=False)
    return None


def role_in(heading: Heading, key: bytes) -> Role:
    """Raises `Refused` unless that key played in the match."""
    for role in Role.GUEST, Role.HOST:
        if heading.pairing.key(role) == key:
            return role
    raise not_held()


def game_in(referee: Referee, number: int) -> Game | None:
    return next((game for game in referee.games if game.number == number), None)


def as_seen(heading: Heading, game: Game, role: Role, question: Question) -> SeenGame:
    """Raises `Refused` unless this player may have that advice now."""
    if question.wanted is Wanted.HINT:
        if not game.rules.hints:
            raise Refused(NoAdvice.NOT_NOW, "Hints were not agreed for this game.")
        if game.over or game.caller is not role or game.call:
            raise Refused(NoAdvice.NOT_NOW, "A hint is given only on your turn.")
    elif not game.over or (role in game.ready and role not in game.reveals):
        raise Refused(NoAdvice.NOT_NOW, "A game is reviewed only after its verdict.")
    elif len(game.played) > limits.REVIEW_SHOTS:
        raise Refused(
            NoAdvice.TOO_LONG,
            f"That game has over {limits.REVIEW_SHOTS:,} shots, which is the limit here. "
            "Save its record, and give that to `battleship review`.",
        )
    marks = zip(all_squares(game.rules.size), question.marked, strict=False)
    return SeenGame(
        game.rules,
        role,
        heading.person(role.other).name,
        tuple(game.played),
        game.reveals[role].message.ships if role in game.reveals else (),
        frozenset(square for square, mark in marks if mark),
    )
