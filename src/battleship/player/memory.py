"""The fleets that `hard` remembers, read from its own history. All of this blocks."""

import os
from collections.abc import Iterable
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from battleship.bots.habits import PastGame
from battleship.bots.level import Level
from battleship.notation.squares import parse_ship
from battleship.protocol.crypto import Identity, fingerprint
from battleship.rules.fleet import as_fleet
from battleship.store.files import StoreError
from battleship.store.history import Played, games_against
from battleship.store.home import Home
from battleship.store.index import Index, consult
from battleship.store.rebuild import rebuild_latest

_MOST_REMEMBERED = 200


class Recollection(NamedTuple):
    """What the solo `hard` remembers of this state folder's player."""

    now: tuple[PastGame, ...] = ()
    then: tuple[PastGame, ...] = ()
    """As it began one game. Empty if that game was not against it."""


def past_fleets(home: Home, opponent: str) -> list[PastGame]:
    """The latest that the opponent with this fingerprint revealed, oldest first."""
    return consult(home, lambda index: _latest_fleets(index, home, opponent))


def recall(home: Home, record: str | None, number: int) -> Recollection:
    """`home` is the player's, and the game is that one of their `record`."""
    computer = home.of_computer(Level.HARD)
    if not (os.path.lexists(computer.folder) and os.path.lexists(home.identity_file)):
        return Recollection()
    try:
        player = fingerprint(Identity(home.identity()).key)
    except (OSError, StoreError):
        return Recollection()

    def is_another(played: Played) -> bool:
        return (_match_id(played[0].file), played[1].number) != (_match_id(record or ""), number)

    def read(index: Index) -> Recollection:
        now = _latest_fleets(index, computer, player)
        earlier = islice(dropwhile(is_another, games_against(index, player)), 1, None)
        return Recollection(tuple(now), tuple(_fleets(earlier)))

    return consult(computer, read)


def _match_id(record: str) -> list[str]:
    """The part of a record's name that both players' copies share."""
    return Path(record).name.split("-")[-2:-1]


def _latest_fleets(index: Index, home: Home, opponent: str) -> list[PastGame]:
    """If the index was lost, no more journals are read than there is room for their fleets."""
    rebuild_latest(index, home)
    fleets = _fleets(games_against(index, opponent))
    if rebuild_latest(index, home, _MOST_REMEMBERED - len(fleets)):
        return _fleets(games_against(index, opponent))
    return fleets


def _fleets(newest_first: Iterable[Played]) -> list[PastGame]:
    revealed = (game for _, game in newest_first if game.opponent_fleet)
    return [
        PastGame(game.size, as_fleet(map(parse_ship, game.opponent_fleet or ())), game.touching)
        for game in reversed(list(islice(revealed, _MOST_REMEMBERED)))
    ]
