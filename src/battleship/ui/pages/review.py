"""The review of a game: first the whole of it, then each shot beside the best one."""

import math

from rich.console import Group
from rich.progress_bar import ProgressBar
from rich.region import Region

from battleship.bots.hints import chances
from battleship.bots.review import Review, ShotReview
from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.shots import Miss, Shot, ShotGrid
from battleship.ui import coach
from battleship.ui.look import Look
from battleship.ui.pages.window import column, show_page
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.job import Job
from battleship.ui.terminal.keys import Input, as_key, clicked
from battleship.ui.text import percent
from battleship.ui.widgets import colours, marks
from battleship.ui.widgets.bars import GoToShot, Header, KeyHint, draw_keys
from battleship.ui.widgets.board import (
    name_of,
)
from battleship.ui.widgets.chart import HitChart
from battleship.ui.widgets.grid import LABEL_WIDTH, Grid, Highlight, Viewport, fit
from battleship.ui.widgets.marks import Marks
from battleship.ui.widgets.text import Label, Styled, wrap

_STEPS = {"left": -1, "right": 1, "up": -1, "down": 1, "pageup": -10, "pagedown": 10}
_LIST_WIDTH, _LIST_HEIGHT = 38, 16
_CHART_HEIGHTS = range(7, 25)
_VERDICT_LINES = 3
_POLL, _SHOW_PROGRESS_AFTER = 0.03, 0.25
"""Seconds. A review that is ready at once shows no progress bar."""
_PROGRESS_WIDTH = 48


def show_review(look: Look, view: View) -> None:
    show_page(look, ReviewPage(view, way_out="quit"))


class ReviewPage(Page):
    """A review. Until a thread has worked it out, the page shows how far that has got."""

    def __init__(self, view: View, way_out: str = "back") -> None:
        self._view, self._way_out = view, way_out
        self._job = Job(coach.judge_shots(view))
        self._opened_at = math.inf
        self._reviews: dict[Side, Review] = {}
        self._early_keys: list[Input] = []
        self._known: tuple[tuple[Side, int], Marks] | None = None
        """The grid that was last drawn, by its side and shot: its odds are slow to work out."""
        self._side = Side.YOU
        self._in_detail = False
        self._shot = 0
        self._viewport = Viewport()

    @property
    def _shots(self) -> tuple[ShotReview, ...]:
        return self._reviews[self._side].shots

    def tick(self, now: float) -> float:
        self._opened_at = min(self._opened_at, now)
        if not self._reviews and (judged := self._job.results()) is not None:
            self._reviews = coach.by_side(judged)
            for key in self._early_keys:
                self._navigate(key)
        return math.inf if self._reviews else _POLL

    def leave(self) -> None:
        self._job.cancel()
        self.done = True

    def press(self, key: Input, now: float) -> None:
        if key in ("q", "c-c") or (key == "escape" and self._way_out == "back"):
            self.leave()
        elif self._reviews:
            self._navigate(key)
        elif as_key(key):
            self._early_keys.append(key)

    def _navigate(self, key: Input) -> None:
        match clicked(key) or as_key(key):
            case "tab" | "enter" | " ":
                self._in_detail = not self._in_detail
            case "o":
                self._side = marks.other(self._side)
            case "w":
                wasted = [number for number, shot in enumerate(self._shots) if shot.wasted]
                later = [number for number in wasted if number > self._shot]
                self._in_detail, self._shot = True, (later or wasted or [self._shot])[0]
            case str(step) if step in _STEPS:
                self._shot += _STEPS[step] * self._in_detail
                self._in_detail = True
            case "home":
                self._shot = 0
            case "end":
                self._shot = len(self._shots)
            case GoToShot(number):
                self._shot = number
        self._shot = max(0, min(self._shot, len(self._shots) - 1))

    def draw(self, canvas: Canvas, now: float) -> None:
        view = self._view
        name = name_of(view, self._side)
        canvas.draw(Header(f"Review of game {view.game} · {name}'s shots"), 0, 0)
        region = column(canvas, 110)
        out = KeyHint("escape" if self._way_out == "back" else "q", self._way_out)
        if not self._reviews:
            if now - self._opened_at >= _SHOW_PROGRESS_AFTER:
                self._draw_progress(canvas)
            draw_keys(canvas, [out], region.x)
            return
        keys = [KeyHint("tab", "shot by shot")]
        if self._in_detail and self._shots:
            self._draw_detail(canvas, region)
            keys = [KeyHint("↑↓", "step"), KeyHint("tab", "overview")]
        else:
            self._draw_overview(canvas, region)
        keys += [KeyHint("w", "next wasted")] * any(shot.wasted for shot in self._shots)
        draw_keys(canvas, [*keys, KeyHint("o", "other player"), out], region.x)

    def _draw_progress(self, canvas: Canvas) -> None:
        done, total, y = self._job.steps_done, len(self._view.shots), canvas.height // 2 - 1
        text = f"Working out the odds: shot {done} of {total}"
        canvas.draw(Label.of((text, colours.TEXT), centred=True), 0, y)
        bar = ProgressBar(
            total,
            done,
            style=colours.QUIET,
            complete_style=colours.ACCENT,
            finished_style=colours.ACCENT,
        )
        canvas.draw(bar, (canvas.width - _PROGRESS_WIDTH) // 2, y + 1, _PROGRESS_WIDTH)

    def _draw_overview(self, canvas: Canvas, region: Region) -> None:
        x, y, width, height = region
        lines = [
            line
            for text in coach.summary(self._view, self._side, self._reviews[self._side])
            for line in wrap(text, colours.TEXT, width, canvas.ascii_only)
        ]
        canvas.draw(Group(*lines), *region)
        room = min(height - len(lines) - 1, _CHART_HEIGHTS[-1])
        if room in _CHART_HEIGHTS:
            canvas.draw(HitChart.of(self._view, room), x, y + len(lines) + 1, width)

    def _draw_detail(self, canvas: Canvas, region: Region) -> None:
        shot, size = self._shots[self._shot], self._view.rules.size
        height = region.height - _VERDICT_LINES - 1
        scale = fit(size, max(9, region.width - _LIST_WIDTH - LABEL_WIDTH - 2), height - 2)
        height = min(height, max(scale.height + 2, _LIST_HEIGHT))
        title = Label.of(("Chances then, in %", colours.STRONG))
        canvas.draw(title, region.x + LABEL_WIDTH, region.y, scale.width)
        if not self._known or self._known[0] != (self._side, self._shot):
            self._known = (self._side, self._shot), self._marks()
        self._viewport.focus = shot.square
        grid = Grid.of(marks.other(self._side), self._known[1], Highlight(*shot.square))
        canvas.draw(grid.fitted(scale, self._viewport), region.x, region.y + 1)
        left = region.x + LABEL_WIDTH + scale.width
        left += max(1, min(6, region.x + region.width - left - _LIST_WIDTH))
        self._draw_list(canvas, Region(left, region.y, _LIST_WIDTH, height))
        verdict = wrap(*_judged(shot), region.width, canvas.ascii_only)[:_VERDICT_LINES]
        canvas.draw(Group(*verdict), region.x, region.y + height + 1)

    def _marks(self) -> Marks:
        """The grid as it was known when the call was made: in a salvo, before all of it."""
        landed = [shot for shot in self._view.shots if shot.by is self._side]
        known = self._shot
        while known and not landed[known].opens_call:
            known -= 1
        grid = ShotGrid(self._view.rules, (Shot(s.square, s.reply) for s in landed[:known]))
        shot = self._shots[self._shot]
        extra = marks.heat_marks(chances(grid))
        extra[shot.best] = marks.BEST
        extra[shot.square] = marks.cursor(marks.MISS if isinstance(shot.reply, Miss) else marks.HIT)
        return marks.overlaid(marks.known_marks(grid), extra.items())

    def _draw_list(self, canvas: Canvas, region: Region) -> None:
        heading = Label.of(("Shot Call Reply Chance  Best then", colours.STRONG))
        canvas.draw(heading, region.x, region.y)
        room = region.height - 1
        first = max(0, min(self._shot - room // 2, len(self._shots) - room))
        for number, shot in enumerate(self._shots[first : first + room], first):
            best = (
                "this one"
                if shot.best == shot.square
                else f"{shot.best} {percent(shot.best_chance)}"
            )
            chance = "wasted" if shot.wasted else percent(shot.chance)
            reply = str(shot.reply).split()[0]
            text = f"{number + 1:4} {shot.square!s:4} {reply:5} {chance:>6}  {best}"
            style = colours.WARNING if shot.wasted else colours.TEXT
            style = colours.ACT if number == self._shot else style
            line = Label.of((text.ljust(region.width - 4), style))
            canvas.draw(line, region.x, region.y + 1 + number - first, target=GoToShot(number))


def _judged(shot: ShotReview) -> Styled:
    best = f"The best call was {shot.best} (◆), at {percent(shot.best_chance)}."
    if shot.wasted:
        return f"{shot.square} could not have hit. {shot.wasted} {best}", colours.WARNING
    if shot.best == shot.square:
        best = "No call was better."
    return f"{shot.square} had a chance of {percent(shot.chance)}. {best}", colours.TEXT
