"""Steps through a recorded game, on the boards that it was played on."""

import math
import time
from collections.abc import Mapping, Sequence

from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.rules.ruleset import Role
from battleship.ui.look import Look
from battleship.ui.screen import ink, marks
from battleship.ui.screen.boards import Board, draw_boards, final_board, short
from battleship.ui.screen.canvas import Box, Canvas
from battleship.ui.screen.chrome import Binding, draw_header, draw_keys
from battleship.ui.screen.display import Page, show_page
from battleship.ui.screen.game import TOP, draw_history, game_layout
from battleship.ui.screen.state import State
from battleship.ui.terminal.keys import WHEEL, Input, Mouse

_PACE = 0.6
"""Seconds from one shot to the next, when playing by itself."""
_STEPS = {"left": -1, "right": 1, "up": -1, "down": 1, "pageup": -10, "pagedown": 10}


def replay(look: Look, tellings: Mapping[Role, Sequence[Event]], role: Role) -> None:
    """Each telling is the events of one game, as that role saw them."""
    show_page(look, Replay(tellings, role))


class Replay(Page):
    def __init__(self, tellings: Mapping[Role, Sequence[Event]], role: Role) -> None:
        self._tellings, self._role = tellings, role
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
        self._state = State(watching=True)
        for event in self._tellings[self._role]:
            if isinstance(event, ev.Landed) and len(self._state.view.shots) == self._shot:
                break
            self._state.apply(event)

    def tick(self) -> float:
        now = time.monotonic()
        if now >= self._due:
            self._go_to(self._shot + 1)
            self._due = now + _PACE if self._shot < self._last else math.inf
        return self._due - now

    def press(self, key: Input) -> None:
        match WHEEL.get(key.gesture) if isinstance(key, Mouse) else key:
            case str(step) if step in _STEPS:
                self._pause_at(self._shot + _STEPS[step])
            case "home":
                self._pause_at(0)
            case "end":
                self._pause_at(self._last)
            case str(click) if click.startswith("shot "):
                self._pause_at(int(click.removeprefix("shot ")))
            case " " | "enter" if self._due < math.inf:
                self._due = math.inf
            case " " | "enter":
                if self._shot == self._last:
                    self._go_to(0)
                self._due = time.monotonic()
            case "tab" if self._role.other in self._tellings:
                self._role = self._role.other
                self._go_to(self._shot)
            case "f":
                self._both = not self._both
            case "q" | "c-c" | "c-d":
                self.done = True

    def _pause_at(self, shot: int) -> None:
        self._due = math.inf
        self._go_to(shot)

    def draw(self, canvas: Canvas) -> None:
        state, view = self._state, self._state.view
        about = f"Replay of game {view.game} · {view.rules.title}"
        draw_header(canvas, about, [(f"as {short(view.name)} saw it", ink.BAR_STRONG)])
        layout = game_layout(canvas, view.rules.size)
        boards = {side: self._board(side) for side in Side}
        draw_boards(canvas, TOP, layout, view, boards, state.windows)
        box = layout.text_box(canvas, TOP + layout.height + 1, canvas.height - 1)
        self._draw_progress(canvas, box)
        draw_history(canvas, box._replace(y=box.y + 1, height=box.height - 1), state)
        keys = [
            Binding(" ", "pause" if self._due < math.inf else "play"),
            Binding("←→", "step"),
            Binding("tab", "other side"),
            Binding("f", "one fleet" if self._both else "both fleets"),
            Binding("q", "quit"),
        ]
        draw_keys(canvas, keys, box.x)

    def _board(self, side: Side) -> Board:
        view = self._state.view
        ships = self._fleets.get(self._role if side is Side.YOU else self._role.other)
        if view.result:
            return final_board(view, side, ships)
        name = short(view.name if side is Side.YOU else view.opponent)
        if ships and (side is Side.YOU or self._both):
            return Board(f"{name}'s fleet", marks.fleet_faces(view, side, ships))
        sunk = marks.deduce_sunk(view.grids[marks.other(side)])
        return Board(f"Shots at {name}", marks.shot_faces(view, side, sunk))

    def _draw_progress(self, canvas: Canvas, box: Box) -> None:
        badge = f" SHOT {self._shot:{len(str(self._last))}} OF {self._last} "
        left = canvas.write(box.x, box.y, (badge, ink.ACT)) + 1
        span = box.x + box.width - left - 1
        done = span * self._shot // max(1, self._last)
        canvas.write(left, box.y, ("─" * done + "◆", ink.ACCENT), ("·" * (span - done), ink.QUIET))
        for x in range(span + 1):
            canvas.on_click(Box(left + x, box.y, 1, 1), f"shot {round(x * self._last / span)}")
