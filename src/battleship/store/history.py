"""Past matches, summed up from their records."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from battleship.store import history_index
from battleship.store.files import StoreError, stamps
from battleship.store.history_index import Row
from battleship.store.home import Home
from battleship.store.summary import GameSummary, MatchSummary, summarize_game, summarize_match

Report = Callable[[int, int], None]
"""Is told how many steps of some long work are done, and how many there are."""


class History(NamedTuple):
    """Every match that has a record."""

    matches: list[MatchSummary]
    """Oldest first."""
    skipped: list[str]
    """What is wrong with each record that could not be read."""

    @property
    def games(self) -> list[tuple[MatchSummary, GameSummary]]:
        """Oldest first. A game's place here, from 1, is the number that players know it by."""
        return [(match, game) for match in self.matches for game in match.games]


def read_history(
    home: Home, report: Report = lambda done, total: None, *, indexed_only: bool = False
) -> History:
    """With `indexed_only` no record is opened, so one that is new to the index is left out."""
    index, files = history_index.read(home), stamps(home.records, ".record")
    known = {row.sha256: row.match for row in index.values()}
    kept = {name: row for name, row in index.items() if files.get(name) == row.stamp}
    unseen = [] if indexed_only else [name for name in files if name not in kept]
    skipped = []
    for done, name in enumerate(unseen):
        report(done, len(unseen))
        try:
            kept[name] = _read_row(home.records / name, files[name], known)
        except StoreError as error:
            skipped.append(str(error).splitlines()[0])
    if not indexed_only and kept != index:
        history_index.write(home, kept)
    in_order = sorted(kept.values(), key=lambda row: (row.match.began, row.stamp[1]))
    return History([row.match for row in in_order], skipped)


def _read_row(path: Path, stamp: list[int], known: dict[str, MatchSummary]) -> Row:
    """A record that was only copied or moved, as to a new machine, is not checked again."""
    from battleship.store import records  # it loads the cryptography, which a whole index spares

    data = records.read(path)
    sha256 = history_index.sha256(data)
    if sha256 not in known:
        record = records.decode(path, data)
        games = [summarize_game(record, game) for game in record.referee.games]
        known[sha256] = summarize_match(path.name, record, games)
    return Row(stamp, sha256, known[sha256]._replace(file=path.name))
