"""The review of a game: first the whole of it, then each shot beside the best one."""

from battleship.bots.hints import chances
from battleship.bots.review import ShotReview
from battleship.player.events import Side
from battleship.player.view import View
from battleship.rules.shots import Miss, Shot, ShotGrid
from battleship.ui import coach
from battleship.ui.look import Look
from battleship.ui.screen import ink, marks
from battleship.ui.screen.boards import short
from battleship.ui.screen.canvas import Box, Canvas, Span
from battleship.ui.screen.chart import draw_chart
from battleship.ui.screen.chrome import Binding, column, draw_header, draw_keys
from battleship.ui.screen.display import Page, show_page
from battleship.ui.screen.grid import LABEL_WIDTH, Lit, Window, draw_grid, fit
from battleship.ui.screen.marks import Face, Faces
from battleship.ui.terminal.keys import WHEEL, Input, Mouse
from battleship.ui.text import percent

_STEPS = {"left": -1, "right": 1, "up": -1, "down": 1, "pageup": -10, "pagedown": 10}
_LIST_WIDTH, _LIST_HEIGHT = 38, 16
_CHART_HEIGHTS = range(7, 25)
_VERDICT_LINES = 3


def show_review(look: Look, view: View) -> None:
    show_page(look, ReviewPage(view, way_out="quit"))


class ReviewPage(Page):
    def __init__(self, view: View, way_out: str = "back") -> None:
        self._view, self._way_out = view, way_out
        self._reviews = coach.reviews(view)
        self._side = Side.YOU
        self._in_detail = False
        self._shot = 0
        self._window = Window()

    @property
    def _shots(self) -> tuple[ShotReview, ...]:
        return self._reviews[self._side].shots

    def press(self, key: Input) -> None:
        match WHEEL.get(key.gesture) if isinstance(key, Mouse) else key:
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
            case str(click) if click.startswith("shot "):
                self._shot = int(click.removeprefix("shot "))
            case "escape" if self._way_out == "back":
                self.done = True
            case "q" | "c-c":
                self.done = True
        self._shot = max(0, min(self._shot, len(self._shots) - 1))

    def draw(self, canvas: Canvas) -> None:
        view = self._view
        name = short(view.name if self._side is Side.YOU else view.opponent)
        draw_header(canvas, f"Review of game {view.game} · {name}'s shots")
        box = column(canvas, 110)
        keys = [Binding("tab", "shot by shot")]
        if self._in_detail and self._shots:
            self._draw_detail(canvas, box)
            keys = [Binding("↑↓", "step"), Binding("tab", "overview")]
        else:
            self._draw_overview(canvas, box)
        keys += [Binding("w", "next wasted")] * any(shot.wasted for shot in self._shots)
        out = Binding("escape" if self._way_out == "back" else "q", self._way_out)
        draw_keys(canvas, [*keys, Binding("o", "other player"), out], box.x)

    def _draw_overview(self, canvas: Canvas, box: Box) -> None:
        sentences = coach.summary(self._view, self._side, self._reviews[self._side])
        lines = [line for text in sentences for line in canvas.wrap(text, ink.TEXT, box.width)]
        for y, line in enumerate(lines[: box.height], box.y):
            canvas.put(box.x, y, line)
        room = min(box.height - len(lines) - 1, _CHART_HEIGHTS[-1])
        if room in _CHART_HEIGHTS:
            draw_chart(canvas, box._replace(y=box.y + len(lines) + 1, height=room), self._view)

    def _draw_detail(self, canvas: Canvas, box: Box) -> None:
        shot, size = self._shots[self._shot], self._view.rules.size
        height = box.height - _VERDICT_LINES - 1
        scale = fit(size, max(9, box.width - _LIST_WIDTH - LABEL_WIDTH - 2), height - 2)
        height = min(height, max(scale.height + 2, _LIST_HEIGHT))
        self._window.focus = shot.square
        corner = self._window.corner(scale, size)
        side, lit = marks.other(self._side), Lit(*shot.square)
        title = ("Chances then, in %", ink.STRONG)
        canvas.write(box.x + LABEL_WIDTH, box.y, title, width=scale.width)
        draw_grid(canvas, box.x, box.y + 1, side, self._faces(), scale, corner, lit)
        left = box.x + LABEL_WIDTH + scale.width
        left += max(1, min(6, box.x + box.width - left - _LIST_WIDTH))
        self._draw_list(canvas, Box(left, box.y, _LIST_WIDTH, height))
        verdict = canvas.wrap(*_judged(shot), box.width)[:_VERDICT_LINES]
        for y, line in enumerate(verdict, box.y + height + 1):
            canvas.put(box.x, y, line)

    def _faces(self) -> Faces:
        """The grid as it was known when the call was made: in a salvo, before all of it."""
        landed = [shot for shot in self._view.shots if shot.by is self._side]
        known = self._shot
        while known and not landed[known].opens_call:
            known -= 1
        grid = ShotGrid(self._view.rules, (Shot(s.square, s.reply) for s in landed[:known]))
        shot = self._shots[self._shot]
        extra = marks.heat_faces(chances(grid))
        extra[shot.best] = Face("(◆)", ink.HELD)
        extra[shot.square] = marks.cursor(marks.MISS if isinstance(shot.reply, Miss) else marks.HIT)
        return marks.overlaid(marks.known_faces(grid), extra.items())

    def _draw_list(self, canvas: Canvas, box: Box) -> None:
        canvas.write(box.x, box.y, ("Shot Call Reply Chance  Best then", ink.STRONG))
        room = box.height - 1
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
            pen = ink.WARNING if shot.wasted else ink.TEXT
            y = box.y + 1 + number - first
            canvas.write(
                box.x, y, (text.ljust(box.width - 4), ink.ACT if number == self._shot else pen)
            )
            canvas.on_click(box._replace(y=y, height=1), f"shot {number}")


def _judged(shot: ShotReview) -> Span:
    best = f"The best call was {shot.best} (◆), at {percent(shot.best_chance)}."
    if shot.wasted:
        return f"{shot.square} could not have hit. {shot.wasted} {best}", ink.WARNING
    if shot.best == shot.square:
        best = "No call was better."
    return f"{shot.square} had a chance of {percent(shot.chance)}. {best}", ink.TEXT
