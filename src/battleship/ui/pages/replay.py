"""Steps through a recorded game, on the boards that it was played on."""

import math
from collections.abc import Iterator, Mapping, Sequence

from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.rules.ruleset import Role
from battleship.ui.pages.match.effects import Effects
from battleship.ui.pages.match.game import draw_scene, has_ended
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.pages.match.panels import draw_logs
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Input, as_key, clicked
from battleship.ui.widgets import colours, marks
from battleship.ui.widgets.bars import GoToShot, Header, KeyHint, Timeline, draw_keys
from battleship.ui.widgets.board import Board, final_board, name_of, playing_board
from battleship.ui.widgets.label import short_name

_PACE = 0.6
"""Seconds from one shot to the next, when playing by itself."""
_LONG_AGO = -math.inf
"""When a recorded event is taken to have happened."""
_STEPS = {"left": -1, "up": -1, "pageup": -10, "pagedown": 10}


class ReplayPage(Page):
    """A recorded game at one of its shots, as one of its players saw it."""

    def __init__(
        self,
        tellings: Mapping[Role, Sequence[Event]],
        role: Role,
        way_out: str = "quit",
        *,
        animate: bool = False,
    ) -> None:
        """Each telling is the events of one game, as that role saw them."""
        self._tellings, self._role, self._way_out = tellings, role, way_out
        self._effects = Effects(animate=animate)
        self._last = sum(isinstance(event, ev.Landed) for event in tellings[role])
        self._fleets = {
            teller: event.fleet
            for teller, events in tellings.items()
            for event in events
            if isinstance(event, ev.FleetFixed)
        }
        self._both = False
        self._due = math.inf
        self._go_to(0)

    def _go_to(self, shot: int) -> None:
        """Tell the game again from its start, as far as the next shot."""
        self._shot = max(0, min(self._last, shot))
        self._model, self._told = MatchModel(), 0
        for _ in self._tell():
            pass

    def _step(self, now: float) -> None:
        """Go on by one shot, and show it landing."""
        self._shot = min(self._last, self._shot + 1)
        for event in self._tell():
            self._effects.note(event, self._model.view, now)

    def _tell(self) -> Iterator[Event]:
        for event in self._tellings[self._role][self._told :]:
            if isinstance(event, ev.Landed) and len(self._model.view.shots) == self._shot:
                return
            self._model.apply(event, _LONG_AGO)
            self._told += 1
            yield event

    def tick(self, now: float) -> float:
        if now >= self._due and not self._effects.playing(now):
            self._step(now)
            self._due = now + _PACE if self._shot < self._last else math.inf
        return self._effects.tick(now) if self._effects.playing(now) else self._due - now

    def press(self, key: Input, now: float) -> None:
        self._effects.press(key)
        match clicked(key) or as_key(key):
            case "right" | "down":
                self._due = math.inf
                self._step(now)
            case str(step) if step in _STEPS:
                self._pause_at(self._shot + _STEPS[step])
            case "home":
                self._pause_at(0)
            case "end":
                self._pause_at(self._last)
            case GoToShot(number):
                self._pause_at(number)
            case " " | "enter" if self._due < math.inf:
                self._due = math.inf
            case " " | "enter":
                if self._shot == self._last:
                    self._go_to(0)
                self._due = now
            case "tab":
                self._role = self._role.other
                self._go_to(self._shot)
            case "f":
                self._both = not self._both
            case "escape" if self._way_out == "back":
                self.done = True
            case "q" | "c-c" | "c-d":
                self.done = True

    def _pause_at(self, shot: int) -> None:
        self._due = math.inf
        self._go_to(shot)

    def draw(self, canvas: Canvas, now: float) -> None:
        model, view = self._model, self._model.view
        about = f"Replay of game {view.game} · {view.rules.title}"
        whose = f"as {short_name(view.name)} saw it", colours.BAR_STRONG
        canvas.draw(Header(about, (whose,)), 0, 0)
        effects = self._effects.playing(now)
        boards = {side: self._board(side, final=has_ended(view, effects)) for side in Side}
        region = draw_scene(canvas, model, boards, effects)
        canvas.draw(Timeline(self._shot, self._last), *region)
        draw_logs(canvas, region._replace(y=region.y + 1), model, now)
        keys = [
            KeyHint(" ", "pause" if self._due < math.inf else "play"),
            KeyHint("←→", "step"),
            KeyHint("tab", "other side"),
            KeyHint("f", "one fleet" if self._both else "both fleets"),
            KeyHint("escape" if self._way_out == "back" else "q", self._way_out),
        ]
        draw_keys(canvas, keys, region.x)

    def _board(self, side: Side, *, final: bool) -> Board:
        view = self._model.view
        ships = self._fleets.get(self._role if side is Side.YOU else self._role.other)
        if final:
            return final_board(view, side, ships)
        name = name_of(view, side)
        if ships and (side is Side.YOU or self._both):
            rows = marks.fleet_marks(view, side, ships)
            return playing_board(view, side, f"{name}'s fleet", rows)
        return playing_board(view, side, f"Shots at {name}", self._model.grids.shot_marks(side))
