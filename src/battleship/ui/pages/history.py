"""The page of past games: a list to pick from, the standings, and whether we are improving."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from rich.console import Group
from rich.region import Region

from battleship.store.files import StoreError
from battleship.store.history import History
from battleship.store.rebuild import Report
from battleship.store.summary import GameSummary, MatchSummary
from battleship.ui import standings
from battleship.ui.pages.window import column, draw_progress
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.job import Job
from battleship.ui.terminal.keys import Input, as_key, clicked
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import Header, KeyHint, draw_keys
from battleship.ui.widgets.chart import BarChart
from battleship.ui.widgets.label import Label, short_name, wrap

T = TypeVar("T")

_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}
_POLL, _SHOW_PROGRESS_AFTER = 0.03, 0.25
"""Seconds. Work that is done at once shows no progress bar."""
_WIDE = 70
"""With this many columns, the list has the date, the rules and the verdict."""
_FEWEST_ROWS = 4


class Opener(NamedTuple):
    """A game that has been read from its record, and the pages that can show it."""

    replay: Callable[[], Page]
    review: Callable[[], Page]


class _Row(NamedTuple):
    """What a click on a game means: its place in the list."""

    place: int


class _Left(Exception):
    """Stops the checking of records, once nobody is waiting for it."""


class HistoryPage(Page):
    """Past games, newest first. Files are read on a thread, while the page goes on answering."""

    def __init__(
        self,
        load: Callable[[Report], History],
        open_game: Callable[[str, int], Opener],
    ) -> None:
        """`open_game` raises `StoreError`."""
        self._open_game = open_game
        self._progress = "Reading the history", 0, 1
        self._loading: Job[History] | None = Job(_once(lambda: load(self._report)))
        self._opening: Job[Opener] | None = None
        self._to_review = False
        self._busy_since = math.inf
        self._games: list[tuple[MatchSummary, GameSummary]] = []
        self._standings: list[standings.Rivalry] = []
        self._against: dict[tuple[str, str], standings.Rivalry] = {}
        self._trends: dict[tuple[str, ...], standings.Trend] = {}
        self._place = self._top = self._result_width = 0
        self._show_standings = False
        self._complaint = ""
        self._over: Page | None = None

    def _report(self, stage: str, done: int, total: int) -> None:
        if self.done:
            raise _Left
        self._progress = f"{stage}: {done:,} of {total:,}", done, total

    def tick(self, now: float) -> float:
        try:
            if self._loading and (loaded := self._loading.results()):
                self._loading = None
                self._take(loaded[0])
            if self._opening and (opened := self._opening.results()):
                self._opening = None
                self._over = opened[0].review() if self._to_review else opened[0].replay()
        except StoreError as error:
            self._loading = self._opening = None
            self._complaint = str(error).splitlines()[0]
        if self._loading or self._opening:
            self._busy_since = min(self._busy_since, now)
            return _POLL
        self._busy_since = math.inf
        return self._over.tick(now) if self._over else math.inf

    def _take(self, history: History) -> None:
        self._games = history.games[::-1]
        results = {standings.result_of(game) for _, game in self._games}
        self._result_width = max(map(len, {"Result", *results}))
        self._against = standings.standings(history.matches)
        self._standings = [*reversed(self._against.values())]
        self._trends = standings.trends(history.matches)
        if skipped := history.skipped:
            self._complaint = f"Skipped {len(skipped)}: {skipped[0]}"

    def leave(self) -> None:
        self._loading = self._opening = None
        if self._over:
            self._over.leave()
        self.done = True

    def press(self, key: Input, now: float) -> None:
        if over := self._over:
            over.press(key, now)
            if over.done:
                self._over = None
        elif key in ("escape", "q") and self._opening:
            self._opening = None
        elif key in ("escape", "q"):
            self.leave()
        elif self._games and not self._opening:
            self._navigate(clicked(key) or as_key(key))

    def _navigate(self, action: object) -> None:
        self._complaint = "" if action else self._complaint
        rows = len(self._standings if self._show_standings else self._games)
        match action:
            case "s":
                self._show_standings, self._place = not self._show_standings, 0
            case str() if action in _STEPS:
                self._place = max(0, min(self._place + _STEPS[action], rows - 1))
            case "home" | "end":
                self._place = 0 if action == "home" else rows - 1
            case _Row(place) if place != self._place:
                self._place = place
            case "enter" | " " | "tab" | _Row() if not self._show_standings:
                self._open(review=action == "tab")

    def _open(self, *, review: bool) -> None:
        match, game = self._games[self._place]
        self._to_review, self._progress = review, ("Checking the record", 0, 1)
        self._opening = Job(_once(lambda: self._open_game(match.file, game.number)))

    def draw(self, canvas: Canvas, now: float) -> None:
        if self._over:
            self._over.draw(canvas, now)
            return
        canvas.draw(Header("Standings" if self._show_standings else "History"), 0, 0)
        region, keys = column(canvas, 96), []
        if now - self._busy_since >= _SHOW_PROGRESS_AFTER:
            draw_progress(canvas, *self._progress)
        elif self._show_standings:
            self._draw_standings(canvas, region)
            keys = [KeyHint("↑↓", "scroll"), KeyHint("s", "games")]
        elif self._games:
            self._draw_games(canvas, region)
            keys = [KeyHint("enter", "replay"), KeyHint("tab", "review")]
            keys += [KeyHint("s", "scores")]
            keys += [KeyHint("↑↓", "choose")] * (region.width >= _WIDE)
        elif not self._loading:
            empty = Label.of(("No games yet. Play one!", colours.TEXT), centred=True)
            canvas.draw(empty, 0, canvas.height // 2 - 1)
        canvas.draw(Label.of((self._complaint, colours.WARNING)), region.x, canvas.height - 2)
        draw_keys(canvas, [*keys, KeyHint("escape", "back")], region.x)

    def _draw_games(self, canvas: Canvas, region: Region) -> None:
        x, y, width, height = region
        match, game = self._games[self._place]
        trend = self._trends[standings.kind_of_game(match, game)]
        wide, tall = width >= _WIDE, min(6, height // 6)
        # Its lines are kept whatever is chosen, so that the list stays still.
        panel = min(tall + (5 if wide else 8), height - 1 - _FEWEST_ROWS)
        rows = min(len(self._games), height - panel - 2)
        result = self._result_width
        columns = (
            (4, 10, 14, result, 5, width - 39 - result)
            if wide
            else (4, width - 13 - result, result, 5)
        )

        def cells(place: int) -> tuple[object, ...]:
            match, game = self._games[place]
            number = len(self._games) - place
            outcome = match.opponent, standings.result_of(game), game.shots
            plain = game.verdict in ("verified", "unfinished") or game.reason == "forfeit"
            rules = f"{game.verdict}; " * (not plain) + standings.occasion_of(match, game)
            date = f"{standings.date_of(match):%Y-%m-%d}"
            return (number, date, *outcome, rules) if wide else (number, *outcome)

        headings = ("#", *["Date"] * wide, "Opponent", "Result", "Shots", "Rules")
        self._draw_table(canvas, region._replace(height=rows + 1), columns, headings, cells)
        y += rows + 2
        standing = self._against[standings.opponent_of(match)]
        score = f"Against {short_name(match.opponent)}: won {standing.won}, lost {standing.lost}."
        canvas.draw(Label.of((score, colours.STRONG)), x, y, width)
        title = f"Shots to win, {trend.rules}" + ", oldest first" * wide
        verdict = wrap(trend.verdict, colours.TEXT, width, canvas.ascii_only)
        bars = min(tall, region.y + height - y - 3 - len(verdict))
        chart = [Label.of((title, colours.QUIET)), BarChart(trend.shots, bars, canvas.ascii_only)]
        shown = Group(*(chart if trend.shots and bars > 0 else ()), *verdict)
        canvas.draw(shown, x, y + 1, width, region.y + height - y - 1)

    def _draw_standings(self, canvas: Canvas, region: Region) -> None:
        def cells(place: int) -> tuple[object, ...]:
            s = self._standings[place]
            return (
                s.opponent,
                f"{s.won}-{s.lost}",
                s.streak_in_words,
                s.mean_in_words,
                s.fingerprint,
            )

        wide = region.width >= _WIDE
        columns = (18, 9, 8, 12, 24) if wide else (region.width - 23, 6, 7, 6)
        headings = "Opponent", "Score", "Streak", "Shots to win" if wide else "Shots", "Key"
        height = min(region.height, len(self._standings) + 1)
        self._draw_table(canvas, region._replace(height=height), columns, headings, cells)

    def _draw_table(
        self,
        canvas: Canvas,
        region: Region,
        columns: tuple[int, ...],
        headings: tuple[str, ...],
        cells: Callable[[int], tuple[object, ...]],
    ) -> None:
        """Only the rows in view are made, so a long history costs no more than a short one."""

        def line(values: tuple[object, ...]) -> str:
            pairs = zip(values, columns, strict=False)
            cut = (
                Label.of((str(value), colours.TEXT)).text(canvas.ascii_only, width, pad=True)
                for value, width in pairs
            )
            return " ".join(text.plain for text in cut)

        x, y, width, rows = region._replace(height=region.height - 1)
        total = len(self._standings if self._show_standings else self._games)
        self._top = max(self._place - rows + 1, min(self._top, self._place, total - rows))
        canvas.draw(Label.of((f" {line(headings)}".rstrip(), colours.STRONG)), x, y, width)
        for row, place in enumerate(range(self._top, self._top + rows), y + 1):
            chosen = place == self._place
            text = ("›" if chosen else " ") + line(cells(place))
            label = Label.of((text[:width], colours.ACT if chosen else colours.TEXT))
            canvas.draw(label, x, row, width, target=_Row(place))


def _once(work: Callable[[], T]) -> Iterator[T]:
    yield work()
