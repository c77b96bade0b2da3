"""The coach's judgement of each past game, worked out once and kept in the index. It blocks."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import cached_property

from battleship.coach.faults import Fault
from battleship.coach.progress import Judged
from battleship.store.files import StoreError
from battleship.store.history import Played
from battleship.store.home import Home
from battleship.store.index import consult, sealed, unsealed, update


class Judgements:
    """Of the games in one state folder. One thread may judge while another asks."""

    def __init__(self, home: Home) -> None:
        self._home = home

    @cached_property
    def _known(self) -> dict[str, bytes]:
        return consult(self._home, lambda index: dict(index.execute("SELECT * FROM judged")))

    def of(self, played: Played) -> Judged | None:
        if kept := self._known.get(_name(played)):
            with contextlib.suppress(TypeError, ValueError):  # one that is damaged is judged again
                calls, sound, faults = unsealed(kept)
                return Judged(calls, sound, {Fault(name): count for name, count in faults.items()})
        return None

    def waiting(self, games: Sequence[Played]) -> list[Played]:
        """Those that can be judged and have not been, newest first."""
        return [one for one in reversed(games) if _can_be_judged(one) and not self.of(one)]

    def judge(self, games: Sequence[Played]) -> Iterator[None]:
        """One game a step. A record that cannot be read is passed over."""
        for played in games:
            with contextlib.suppress(StoreError):
                self._keep(_name(played), sealed(_judge(self._home, played)))
            yield

    def _keep(self, name: str, judged: bytes) -> None:
        self._known[name] = judged
        statement = "REPLACE INTO judged VALUES (?, ?)"
        update(self._home, lambda index: index.execute(statement, [name, judged]))


def _name(played: Played) -> str:
    match, game = played
    return f"{match.file!a} {match.began} {game.number} {game.shots}"


def _can_be_judged(played: Played) -> bool:
    """A cheat's replies make nonsense of the odds."""
    _, game = played
    return game.shots > 0 and game.verdict not in ("unfinished", "cheated")


def _judge(home: Home, played: Played) -> Judged:
    # These load the odds and the cryptography, which a history that is already judged spares.
    from battleship.coach.review import Review, call_sizes, review_shots
    from battleship.store import journal, records

    match, summary = played
    path = home.records / match.file
    heading, referee = records.load_game(home, path, summary.number)
    if referee.count < summary.number:
        raise StoreError(f"{path} no longer holds that game.")
    game, saved = referee.numbered(summary.number), None
    with contextlib.suppress(StoreError):  # who chose a call is known only while the journal is
        saved = journal.read(home.journal(heading.pairing.id, heading.role))
    called = set(game.grids[heading.role].replies)
    hinted = saved.hinted[game.number] if saved else set()
    if heading.person(heading.role).bot:
        hinted = called - saved.own[game.number] if saved else called
    if hinted >= called:
        return Judged(0, 0, {})
    turns = call_sizes(shot.opens_call for shot in game.played if shot.by is heading.role)
    review = Review(tuple(review_shots(game.rules, game.grids[heading.role].shots, turns)))
    return Judged.of(review, hinted)
