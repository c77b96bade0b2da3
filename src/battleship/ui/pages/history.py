"""The page of past games: a list to pick from, the standings, and whether we are improving."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from rich.console import Group
from rich.region import Region

from battleship.coach.progress import MOST_GAMES
from battleship.player.judging import Judgements
from battleship.store.files import StoreError
from battleship.store.history import History, Played
from battleship.store.rebuild import Report
from battleship.ui import rivalries
from battleship.ui.pages.window import column, draw_progress
from battleship.ui.progress_words import Progress, soundness
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.job import Job
from battleship.ui.terminal.keys import Input, as_key, clicked
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import Header, KeyHint, draw_keys
from battleship.ui.widgets.chart import BarChart
from battleship.ui.widgets.label import Label, first_lines, short_name

T = TypeVar("T")

_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}
_POLL, _POLL_JUDGING, _SHOW_PROGRESS_AFTER = 0.03, 0.3, 0.25
"""Seconds. Work that is done at once shows no progress bar."""
_WIDE = 70
"""With this many columns, the list has the date, the rules and the verdict."""
_FEWEST_ROWS, _TALLEST_BAR = 4, 6
_PANEL = {True: 13, False: 18}
"""Its lines, by whether the page is wide."""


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
        judgements: Judgements,
        open_game: Callable[[str, int], Opener],
    ) -> None:
        """`open_game` raises `StoreError`."""
        self._judgements, self._open_game = judgements, open_game
        self._progress = "Reading the history", 0, 1
        self._loading: Job[History] | None = Job(_once(lambda: load(self._report)))
        self._opening: Job[Opener] | None = None
        self._judging: Job[None] | None = None
        self._to_judge = 0
        self._to_review = False
        self._busy_since = math.inf
        self._games: list[Played] = []
        self._standings: list[rivalries.Rivalry] = []
        self._against: dict[tuple[str, str], rivalries.Rivalry] = {}
        self._trends: dict[str, Progress] = {}
        """By rules, as far as games had been judged at the last tick."""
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
                self._stop_judging()
                self._over = opened[0].review() if self._to_review else opened[0].replay()
        except StoreError as error:
            self._loading = self._opening = None
            self._complaint = str(error).splitlines()[0]
        if self._judging:
            if self._judging.results() is not None:
                self._judging = None
            self._trends.clear()
        if self._loading or self._opening:
            self._busy_since = min(self._busy_since, now)
            return _POLL
        self._busy_since = math.inf
        if self._over:
            return self._over.tick(now)
        return _POLL_JUDGING if self._judging else math.inf

    def _take(self, history: History) -> None:
        self._games = history.games[::-1]
        results = {rivalries.result_of(match, game) for match, game in self._games}
        self._result_width = max(map(len, {"Result", *results}))
        self._against = rivalries.by_opponent(history.matches)
        self._standings = [*reversed(self._against.values())]
        self._start_judging()
        if skipped := history.skipped:
            self._complaint = f"Skipped {len(skipped)}: {skipped[0]}"

    def _start_judging(self) -> None:
        waiting = self._judgements.waiting(self._games[::-1])
        self._to_judge = len(waiting)
        self._judging = Job(self._judgements.judge(waiting)) if waiting else None

    def _stop_judging(self) -> None:
        """It would take half of the processor from a review, or from a game."""
        if self._judging:
            self._judging.cancel()
        self._judging = None
        self._trends.clear()

    def leave(self) -> None:
        self._stop_judging()
        self._loading = self._opening = None
        if self._over:
            self._over.leave()
        self.done = True

    def press(self, key: Input, now: float) -> None:
        if over := self._over:
            over.press(key, now)
            if over.done:
                self._over = None
                self._start_judging()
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
        status = self._complaint, colours.WARNING
        if self._judging and not self._complaint:
            done = f"{self._judging.steps_done:,} of {self._to_judge:,}"
            status = f"Judging games, newest first: {done}", colours.QUIET
        canvas.draw(Label.of(status), region.x, canvas.height - 2)
        draw_keys(canvas, [*keys, KeyHint("escape", "back")], region.x)

    def _draw_games(self, canvas: Canvas, region: Region) -> None:
        x, y, width, height = region
        wide, result = width >= _WIDE, self._result_width
        # The panel's lines are kept whatever is chosen, so that the list stays still.
        rows = min(len(self._games), max(_FEWEST_ROWS, height - _PANEL[wide] - 2))
        columns: tuple[int, ...] = (5, width - 14 - result, result, 5)
        headings: tuple[str, ...] = ("#", "Opponent", "Result", "Sound")
        if wide:
            columns = (5, 10, 17, result, 5, 5, width - 49 - result)
            headings = ("#", "Date", "Opponent", "Result", "Shots", "Sound", "Rules")

        def cells(place: int) -> tuple[object, ...]:
            match, game = played = self._games[place]
            doubt = rivalries.doubt_of(game)
            row = {
                "#": len(self._games) - place,
                "Date": f"{rivalries.date_of(match):%Y-%m-%d}",
                "Opponent": match.opponent,
                "Result": rivalries.result_of(match, game),
                "Shots": game.shots,
                "Sound": soundness(self._judgements.of(played)),
                "Rules": f"{doubt}; " * bool(doubt) + rivalries.occasion_of(match, game),
            }
            return tuple(row[heading] for heading in headings)

        self._draw_table(canvas, region._replace(height=rows + 1), columns, headings, cells)
        self._draw_panel(canvas, Region(x, y + rows + 2, width, height - rows - 2))

    def _draw_panel(self, canvas: Canvas, region: Region) -> None:
        """The score against the chosen game's opponent, and our progress under its rules."""
        x, y, width, height = region
        match, game = self._games[self._place]
        standing = self._against[rivalries.opponent_of(match)]
        score = f"Against {short_name(match.opponent)}: won {standing.won}, lost {standing.lost}."
        if game.rules not in self._trends:
            self._trends[game.rules] = Progress.of(
                self._games[::-1], self._judgements.of, game.rules
            )
        progress, room = self._trends[game.rules], height - 1
        words: list[Label] = []
        settled = len(progress.played) == MOST_GAMES or not self._judging
        for sentence in progress.sentences() if settled else ():
            words += first_lines(
                sentence, colours.TEXT, width, room - len(words), canvas.ascii_only
            )
        bars = min(_TALLEST_BAR, room - len(words) - 2)
        title = Label.of((progress.title, colours.QUIET))
        chart = [title, BarChart(progress.percentages, bars, canvas.ascii_only)]
        shown = (*(chart if progress.played and bars > 0 else ()), *words)
        canvas.draw(Group(Label.of((score, colours.STRONG)), *shown), x, y, width, height)

    def _draw_standings(self, canvas: Canvas, region: Region) -> None:
        def cells(place: int) -> tuple[object, ...]:
            s = self._standings[place]
            return (
                s.opponent,
                f"{s.won}-{s.lost}",
                s.streak_in_words,
                s.mean_in_words,
                s.shown_key,
            )

        wide = region.width >= _WIDE
        columns = (18, 9, 8, 12, 24) if wide else (region.width - 23, 6, 7, 6)
        key = "Key" * any(rivalry.shown_key for rivalry in self._standings)
        headings = "Opponent", "Score", "Streak", "Shots to win" if wide else "Shots", key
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
