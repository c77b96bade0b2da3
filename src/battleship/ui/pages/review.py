"""The review of a game: its lessons, its figures, and each shot beside the best one."""

import math
from collections.abc import Iterable, Iterator
from enum import Enum

from rich.console import Group
from rich.region import Region
from rich.style import Style

from battleship.coach.review import ShotReview
from battleship.coach.words import of_shot
from battleship.inference.odds import chances
from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.shots import Miss, Shot, ShotGrid
from battleship.store.home import Home
from battleship.ui import review_words
from battleship.ui.pages.window import column, draw_progress
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.job import Job
from battleship.ui.terminal.keys import Input, as_key, clicked
from battleship.ui.widgets import colours, marks
from battleship.ui.widgets.bars import GoToShot, Header, KeyHint, draw_keys
from battleship.ui.widgets.board import name_of
from battleship.ui.widgets.chart import HitChart
from battleship.ui.widgets.grid import LABEL_WIDTH, Grid, Highlight, Viewport, fit
from battleship.ui.widgets.label import Label, Styled, wrap, wrap_all
from battleship.ui.widgets.marks import Marks
from battleship.ui.words import call_of, percent

_STEPS = {"left": -1, "right": 1, "up": -1, "down": 1, "pageup": -10, "pagedown": 10}
_SCROLLS = ("up", "down", "pageup", "pagedown")
_LIST_WIDTH, _LIST_HEIGHT = 38, 16
_CHART_HEIGHTS = range(7, 19)
_VERDICT_LINES = 3
_POLL, _SHOW_PROGRESS_AFTER = 0.03, 0.25
"""Seconds. A review that is ready at once shows no progress bar."""
_AIRY = 20
"""With this many lines, lessons have a blank one between them."""


class _Part(Enum):
    """In the order that Tab takes them, each under its name."""

    LESSONS = "lessons"
    FIGURES = "luck, choice"
    SHOTS = "shot by shot"


class ReviewPage(Page):
    """A review. Until a thread has worked it out, the page shows how far that has got."""

    def __init__(self, view: View, home: Home | None = None, way_out: str = "back") -> None:
        self._view, self._way_out = view, way_out
        self._job = Job(review_words.studying(view, home))
        self._opened_at = math.inf
        self._study: review_words.Study | None = None
        self._early_keys: list[Input] = []
        self._known: tuple[tuple[Side, int], Marks] | None = None
        """The grid that was last drawn, by its side and shot: its odds are slow to work out."""
        self._side, self._part = Side.YOU, _Part.LESSONS
        self._shot = self._scrolled = 0
        self._overflows = self._figures_fit = False
        """How the lessons lay in the window, when they were last drawn."""
        self._viewport = Viewport()

    @property
    def _shots(self) -> tuple[ShotReview, ...]:
        return self._study.reviews[self._side].shots if self._study else ()

    @property
    def _next_part(self) -> _Part:
        parts = [part for part in _Part if part is not _Part.FIGURES or not self._figures_fit]
        here = parts.index(self._part) if self._part in parts else 0
        return parts[(here + 1) % len(parts)]

    def tick(self, now: float) -> float:
        self._opened_at = min(self._opened_at, now)
        if not self._study and (steps := self._job.results()) and (study := steps[-1]):
            self._study = study
            for key in self._early_keys:
                self._navigate(key, study)
        return math.inf if self._study else _POLL

    def leave(self) -> None:
        self._job.cancel()
        self.done = True

    def press(self, key: Input, now: float) -> None:
        if key in ("q", "c-c") or (key == "escape" and self._way_out == "back"):
            self.leave()
        elif self._study:
            self._navigate(key, self._study)
        elif as_key(key):
            self._early_keys.append(key)

    def _navigate(self, key: Input, study: review_words.Study) -> None:
        match clicked(key) or as_key(key):
            case "tab" | "enter" | " ":
                self._part = self._next_part
            case "o":
                self._side = self._side.other
                self._part = _Part.SHOTS
            case "w":
                self._visit([number for number, shot in enumerate(self._shots) if shot.wasted])
            # A click on the key bar gives its whole range.
            case "1" | "2" | "3" | "1-2" | "1-3" as keys if int(keys[0]) <= len(study.lessons):
                self._side = Side.YOU
                self._visit([number - 1 for number in study.lessons[int(keys[0]) - 1].shots])
            case str(step) if step in _SCROLLS and self._part is _Part.LESSONS and self._overflows:
                self._scrolled += _STEPS[step]
            case str(step) if step in _STEPS:
                self._shot += _STEPS[step] * (self._part is _Part.SHOTS)
                self._part = _Part.SHOTS
            case "home":
                self._shot = 0
            case "end":
                self._shot = len(self._shots)
            case GoToShot(number):
                self._shot = number
        self._shot = max(0, min(self._shot, len(self._shots) - 1))

    def _visit(self, shots: list[int]) -> None:
        """Go to the first of these or, from one of them, to the next."""
        here = self._part is _Part.SHOTS and self._shot in shots
        later = [number for number in shots if here and number > self._shot]
        self._part, self._shot = _Part.SHOTS, (later or shots or [self._shot])[0]

    def draw(self, canvas: Canvas, now: float) -> None:
        view, study = self._view, self._study
        in_detail = self._part is _Part.SHOTS and bool(self._shots)
        about = f"Review of game {view.game} against {name_of(view, Side.OPPONENT)}"
        shots = f"Review of {name_of(view, self._side)}'s shots"
        canvas.draw(Header(shots if in_detail else about), 0, 0)
        region = column(canvas, 110 if in_detail else 96)
        out = KeyHint("escape" if self._way_out == "back" else "q", self._way_out)
        if not study:
            if now - self._opened_at >= _SHOW_PROGRESS_AFTER:
                done, total = min(self._job.steps_done, len(view.shots)), len(view.shots)
                draw_progress(canvas, f"Working out the odds: shot {done} of {total}", done, total)
            draw_keys(canvas, [out], region.x)
            return
        keys = []
        if in_detail:
            self._draw_detail(canvas, region, study)
            keys = [KeyHint("↑↓", "step")]
        elif self._part is _Part.LESSONS:
            self._draw_lessons(canvas, region, study)
            keys = [KeyHint("↑↓", "more")] * self._overflows
        else:
            self._draw_figures(canvas, region, study)
        if lessons := len(study.lessons):
            keys.append(KeyHint("1" if lessons == 1 else f"1-{lessons}", "show me"))
        keys += [KeyHint("o", "other player")] * in_detail
        keys += [KeyHint("w", "next wasted")] * any(shot.wasted for shot in self._shots)
        draw_keys(canvas, [*keys, KeyHint("tab", self._next_part.value), out], region.x)

    def _draw_lessons(self, canvas: Canvas, region: Region, study: review_words.Study) -> None:
        x, y, width, height = region
        lines: list[tuple[Label, str | None]] = []

        def add(text: str, style: Style, key: str | None = None, badge: str = "") -> None:
            indent = 4 if key else 0
            for line in wrap(text, style, width - indent, canvas.ascii_only):
                lead = (badge, colours.ACT), (" " * (indent - len(badge)), colours.TEXT)
                lines.append((Label.of(*lead, *line.parts), key))
                badge = ""

        add(study.headline, colours.ACCENT if study.lessons else colours.SUCCESS)
        for number, lesson in enumerate(study.lessons, 1):
            lines += [(Label(), None)] * (height >= _AIRY)
            add(lesson.text, colours.STRONG, str(number), f" {number} ")
            add(lesson.advice, colours.TEXT, str(number))
        for text, style in ((study.of_placement, colours.TEXT), (study.of_habits, colours.WARNING)):
            if text:
                lines.append((Label(), None))
                add(text, style)
        self._overflows = len(lines) > height
        self._scrolled = max(0, min(self._scrolled, len(lines) - height))
        for row, (line, key) in enumerate(lines[self._scrolled :][:height], y):
            canvas.draw(line, x, row, width, target=key)
        rest = Region(x, y + len(lines) + 1, width, height - len(lines) - 1)
        self._figures_fit = (
            rest.height - len(self._figures(canvas, width, study)) >= _CHART_HEIGHTS[0]
        )
        if self._figures_fit:
            self._draw_figures(canvas, rest, study)
        elif len(ours := self._figures(canvas, width, study, [Side.YOU])) <= rest.height + 1:
            canvas.draw(Group(*ours), *rest)

    def _figures(
        self, canvas: Canvas, width: int, study: review_words.Study, sides: Iterable[Side] = Side
    ) -> list[Label]:
        lines: list[Label] = []
        for side in sides:
            for text in review_words.summary(self._view, side, study.reviews[side]):
                lines += wrap(text, colours.TEXT, width, canvas.ascii_only)
            lines.append(Label())
        return lines

    def _draw_figures(self, canvas: Canvas, region: Region, study: review_words.Study) -> None:
        x, y, width, height = region
        lines = self._figures(canvas, width, study)
        canvas.draw(Group(*lines), *region)
        room = min(height - len(lines), _CHART_HEIGHTS[-1])
        if room in _CHART_HEIGHTS and self._view.shots:
            canvas.draw(HitChart.of(self._view, room), x, y + len(lines), width)

    def _draw_detail(self, canvas: Canvas, region: Region, study: review_words.Study) -> None:
        shot, size = self._shots[self._shot], self._view.rules.size
        verdict = wrap_all(self._verdict(shot, study), region.width, canvas.ascii_only)
        beside = region.width - _LIST_WIDTH - LABEL_WIDTH - 2
        stacked = beside < 2 * min(size, 10)
        kept = _VERDICT_LINES * (2 if stacked else 1)
        height = region.height - kept - 1
        scale = fit(size, region.width - LABEL_WIDTH if stacked else beside, height - 2)
        height = height if stacked else min(height, max(scale.height + 2, _LIST_HEIGHT))
        title = Label.of(("Chances then, in %", colours.STRONG))
        canvas.draw(title, region.x + LABEL_WIDTH, region.y, scale.width)
        if not self._known or self._known[0] != (self._side, self._shot):
            self._known = (self._side, self._shot), self._marks()
        self._viewport.focus = shot.square
        grid = Grid.of(self._side.other, self._known[1], Highlight(*shot.square))
        canvas.draw(grid.fitted(scale, self._viewport), region.x, region.y + 1)
        if stacked:
            used = scale.height + 3
            self._draw_list(canvas, region._replace(y=region.y + used, height=height - used))
        else:
            left = region.x + LABEL_WIDTH + scale.width
            left += max(1, min(6, region.x + region.width - left - _LIST_WIDTH))
            self._draw_list(canvas, Region(left, region.y, _LIST_WIDTH, height))
        y = region.y + height + (len(verdict) < region.height - height)
        canvas.draw(Group(*verdict), region.x, y, height=region.y + region.height - y)

    def _verdict(self, shot: ShotReview, study: review_words.Study) -> Iterator[Styled]:
        yield of_shot(shot), colours.WARNING if shot.wasted else colours.TEXT
        for lesson in study.lessons * (self._side is Side.YOU):
            if self._shot + 1 in lesson.shots:
                yield lesson.advice, colours.ACCENT

    def _marks(self) -> Marks:
        """The grid as it was known when the call was made: in a salvo, before all of it."""
        landed = [shot for shot in self._view.shots if shot.by is self._side]
        known = self._shot + 1 - len(call_of(landed[self._shot], self._view))
        grid = ShotGrid(self._view.rules, (Shot(s.square, s.reply) for s in landed[:known]))
        shot = self._shots[self._shot]
        extra = marks.heat_marks(chances(grid))
        extra[shot.best] = marks.BEST
        extra[shot.square] = marks.cursor(marks.MISS if isinstance(shot.reply, Miss) else marks.HIT)
        return marks.overlaid(marks.known_marks(grid), extra.items())

    def _draw_list(self, canvas: Canvas, region: Region) -> None:
        if region.height < 2:
            return
        hinted = review_words.hinted(self._view, self._side)
        heading = Label.of(("Shot Call Reply Chance  Best then", colours.STRONG))
        canvas.draw(heading, region.x, region.y)
        room = region.height - 1
        first = max(0, min(self._shot - room // 2, len(self._shots) - room))
        for number, shot in enumerate(self._shots[first : first + room], first):
            best = f"{shot.best} {percent(shot.best_chance)}"
            best = "this one" if shot.best == shot.square else best
            best = "computer" if hinted[number] else best
            chance = "wasted" if shot.wasted else percent(shot.chance)
            reply = Shot(shot.square, shot.reply).described()["result"]
            text = f"{number + 1:4} {shot.square!s:4} {reply:5} {chance:>6}  {best}"
            style = colours.WARNING if shot.wasted else colours.TEXT
            style = colours.ACT if number == self._shot else style
            line = Label.of((text.ljust(_LIST_WIDTH - 4), style))
            canvas.draw(line, region.x, region.y + 1 + number - first, target=GoToShot(number))
