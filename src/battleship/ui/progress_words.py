"""Whether the player is getting better, in sentences, for the screen and for plain text."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from battleship.bots.level import Level
from battleship.coach.lessons import FEWEST_CALLS, TEACHINGS
from battleship.coach.progress import (
    FEWEST_GAMES,
    MOST_GAMES,
    RECENT_GAMES,
    Judged,
    Trend,
    share,
)
from battleship.store.history import Played
from battleship.ui.words import count, percent

_STEPS_UP = {Level.EASY: (Level.NORMAL, 0.5), Level.NORMAL: (Level.HARD, 0.75)}
"""The next level, and the share of sound calls that earns it: well over the level's own."""


def soundness(judged: Judged | None) -> str:
    """One game's share of sound calls, for a list. A few calls are counted instead."""
    if not (judged and judged.calls):
        return "-"
    few = judged.calls < FEWEST_CALLS
    return f"{judged.sound}/{judged.calls}" if few else percent(share([judged]))


class Progress(NamedTuple):
    """What the latest games under one set of rules say of the player."""

    rules: str
    played: list[Played]
    trend: Trend
    """Of those same games."""

    @classmethod
    def of(
        cls, games: Sequence[Played], judged: Callable[[Played], Judged | None], rules: str
    ) -> "Progress":
        """Where two players shared this folder, nobody can say whose a game was."""
        alike = (p for p in reversed(games) if p[1].rules == rules and not p[0].shared_key)
        telling = ((p, j) for p in alike if (j := judged(p)) and j.calls >= FEWEST_CALLS)
        latest = list(islice(telling, MOST_GAMES))[::-1]
        return cls(rules, [played for played, _ in latest], Trend([j for _, j in latest]))

    @property
    def title(self) -> str:
        return f"Share of your calls that were sound, {self.rules}, oldest first"

    @property
    def percentages(self) -> tuple[int, ...]:
        return tuple(round(100 * share([game])) for game in self.trend.games)

    @property
    def direction(self) -> str | None:
        """improving, slipped or steady. None until there are enough games to say."""
        games, split = self.trend.games, self.trend.change
        if split:
            return "improving" if share(games[split:]) > share(games[:split]) else "slipped"
        return "steady" if len(games) >= FEWEST_GAMES else None

    @property
    def next_level(self) -> Level | None:
        """Due when the recent games were all against one level, mostly won, and by skill."""
        recent, judged = self.played[-RECENT_GAMES:], self.trend.games[-RECENT_GAMES:]
        won = sum(
            game.result == "won" and 2 * own.calls > game.shots
            for (_, game), own in zip(recent, judged, strict=True)
        )
        for level, (harder, earns) in _STEPS_UP.items():
            if [match.opponent for match, _ in recent] == [level.player_name] * RECENT_GAMES:
                return harder if 2 * won > RECENT_GAMES and share(judged) >= earns else None
        return None

    def sentences(self) -> Iterator[str]:
        """The most needed first, since a small screen shows only some."""
        yield self._verdict()
        if level := self.next_level:
            yield f"You are ready for the next level (battleship solo --level {level})."
        if gone := self.trend.gone:
            since = len(self.trend.games) - gone.out_of
            yield (
                f"Gone: you {TEACHINGS[gone.fault].did} in {gone.games} of {gone.out_of} games, "
                f"and in none of the {since} since."
            )
        if habit := self.trend.recurring:
            teaching = TEACHINGS[habit.fault]
            yield (
                f"To work on: you {teaching.did} in {habit.games} of the last {habit.out_of} "
                f"games. {teaching.advice}"
            )

    def _verdict(self) -> str:
        games, split = self.trend.games, self.trend.change
        if not games:
            return (
                f"No trend to show yet: that takes a finished game with {FEWEST_CALLS} calls of "
                "your own, not from hints."
            )
        if split:
            verdict = "You are improving" if self.direction == "improving" else "You have slipped"
            return (
                f"{verdict}: {percent(share(games[split:]))} of your own calls were sound in the "
                f"last {len(games) - split} games, and {percent(share(games[:split]))} in the "
                f"{split} before."
            )
        sound = f"{percent(share(games))} of your own calls were sound"
        if self.direction:
            return f"No clear change: {sound} in these {len(games)} games."
        more = count(FEWEST_GAMES - len(games), "more game")
        return (
            f"So far {sound}, that is, nearly as good as the best. A trend takes at least {more}."
        )
