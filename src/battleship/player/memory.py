"""The fleets that `hard` remembers, read from its own history. All of this blocks."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from battleship.bots.habits import PastGame
from battleship.bots.level import Level
from battleship.notation.squares import parse_ship
from battleship.protocol.crypto import Identity, fingerprint
from battleship.rules.fleet import as_fleet
from battleship.store.files import StoreError
from battleship.store.history import read_history
from battleship.store.home import Home
from battleship.store.rebuild import rebuild
from battleship.store.summary import GameSummary, MatchSummary

_MOST_REMEMBERED = 200


class Recollection(NamedTuple):
    """What the solo `hard` remembers of this state folder's player."""

    now: tuple[PastGame, ...] = ()
    then: tuple[PastGame, ...] = ()
    """As it began one game. Empty if that game was not against it."""


def past_fleets(home: Home, opponent: str) -> list[PastGame]:
    """Those that the opponent with this fingerprint revealed, oldest first."""
    return _fleets(game for _, game in _games_against(home, opponent))


def recall(home: Home, record: str | None, number: int) -> Recollection:
    """`home` is the player's, and the game is that one of their `record`."""
    computer = home.of_computer(Level.HARD)
    if not (os.path.lexists(computer.folder) and os.path.lexists(home.identity_file)):
        return Recollection()
    try:
        games = _games_against(computer, fingerprint(Identity(home.identity()).key))
    except (OSError, StoreError):
        return Recollection()
    wanted = _match_id(record or ""), number
    places = (n for n, (m, game) in enumerate(games) if (_match_id(m.file), game.number) == wanted)
    played = [game for _, game in games]
    return Recollection(tuple(_fleets(played)), tuple(_fleets(played[: next(places, 0)])))


def _match_id(record: str) -> list[str]:
    """The part of a record's name that both players' copies share."""
    return Path(record).name.split("-")[-2:-1]


def _games_against(home: Home, opponent: str) -> list[tuple[MatchSummary, GameSummary]]:
    rebuild(home)
    return [pair for pair in read_history(home).games if pair[0].opponent_key == opponent]


def _fleets(games: Iterable[GameSummary]) -> list[PastGame]:
    return [
        PastGame(game.size, as_fleet(map(parse_ship, game.opponent_fleet or ())), game.touching)
        for game in [game for game in games if game.opponent_fleet][-_MOST_REMEMBERED:]
    ]
