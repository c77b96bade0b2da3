"""Runs a page on the terminal: keys go to it, and it is painted when it may have changed."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from rich.text import Text

from battleship.ui.terminal.canvas import Canvas, Capabilities
from battleship.ui.terminal.device import Terminal
from battleship.ui.terminal.keys import CAUGHT_UP, Gesture, Input, Mouse
from battleship.ui.terminal.painter import ASK_IF_CAUGHT_UP, changes

if TYPE_CHECKING:
    import trio

_FRAME = 1 / 60
"""Seconds between paints that no key asked for, however many events there were."""
_MOVING = 1 / 25
"""A page that wants its next frame sooner than this is playing an animation."""
_MOST_UNSEEN = 2
"""Frames of an animation that may be on their way to the terminal."""
_ANSWER_WAIT, _ANSWER_LOST = 0.5, 10
"""Seconds to wait for an answer on leaving, and at any other time."""


class Page:
    """Something that fills the screen. It reads no clock: `now` is in seconds, from any start."""

    done = False

    def draw(self, canvas: Canvas, now: float) -> None:
        raise NotImplementedError

    def press(self, key: Input, now: float) -> None:
        raise NotImplementedError

    def tick(self, now: float) -> float:
        """Do whatever is due. Returns the seconds until the passing of time will next matter."""
        return math.inf

    def leave(self) -> None:
        """End without asking, as when the terminal has gone."""
        self.done = True


class Display:
    """The terminal as a place to show pages, from entering to leaving.

    While the terminal has not taken one frame, no other is drawn. The next shows the latest state.
    The system and ssh take many frames before they refuse one, so each frame of an animation also
    asks the terminal for an answer, and those of a terminal that answers late are dropped.
    """

    now = staticmethod(time.monotonic)

    def __init__(self, name: str, min_size: tuple[int, int], capabilities: Capabilities) -> None:
        """`name` is the program's, for the window's title."""
        self.capabilities = capabilities
        self.terminal = Terminal()
        self._name, self._min_size = name, min_size
        self._shown: Canvas | None = None
        self._garbled = self._ringing = self._behind = False
        self._unseen, self._asked_at = 0, -math.inf
        self._answers = False
        self._woken: trio.Event | None = None

    def __enter__(self) -> Self:
        self.terminal.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.terminal.__exit__()

    def refresh(self) -> None:
        """Ask for a paint soon. This costs nothing, however often it is called."""
        if self._woken is not None:
            self._woken.set()

    def ring(self) -> None:
        """Sound the bell with the next paint."""
        self._ringing = True

    def paint_first(self, draw: Callable[[Canvas, float], None]) -> None:
        """Show one frame before `run`, and so before trio has been loaded."""
        self._paint(draw)
        self.terminal.flush()

    async def run(self, page: Page) -> None:
        """Until the page is done."""
        import trio

        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.terminal.notice_disturbances, self._repaint_all)
            nursery.start_soon(self._read, page)
            while True:
                self._woken = trio.Event()
                wait = page.tick(self.now())
                if page.done:
                    break
                due, moving = trio.current_time() + wait, wait < _MOVING
                if self.now() > self._asked_at + _ANSWER_LOST:
                    self._unseen = 0
                if not (moving and self._answers and self._unseen >= _MOST_UNSEEN):
                    self._paint_or_drop(page, ask=moving)
                await trio.sleep(min(_FRAME, wait) if moving else _FRAME)
                with trio.move_on_at(due):
                    await self._woken.wait()
            # An answer that came after we had gone would be typed at the shell.
            with trio.move_on_after(_ANSWER_WAIT):
                while self._answers and self._unseen:
                    self._woken = trio.Event()
                    await self._woken.wait()
            nursery.cancel_scope.cancel()

    async def _read(self, page: Page) -> None:
        await self.terminal.read(lambda keys: self._deliver(page, keys))
        page.leave()
        self.refresh()

    def _deliver(self, page: Page, keys: list[Input]) -> None:
        if answers := keys.count(CAUGHT_UP):
            self._answers, self._unseen = True, max(0, self._unseen - answers)
            if not (keys := [key for key in keys if key != CAUGHT_UP]) and not page.done:
                return
        for key in keys:
            page.tick(self.now())
            if key == "c-z":
                self.terminal.suspend()
            if key in ("c-z", "c-l"):
                self._repaint_all()
            elif not page.done:
                page.press(self._locate(key) if isinstance(key, Mouse) else key, self.now())
        if page.tick(self.now()) < math.inf or page.done:
            self.refresh()
        self._paint_or_drop(page)

    def _locate(self, mouse: Mouse) -> Input:
        target = self._shown.target_at(mouse.x, mouse.y) if self._shown else None
        if isinstance(target, str):
            return target if mouse.gesture is Gesture.PRESS else mouse
        return mouse._replace(target=target)

    def _paint_or_drop(self, page: Page, *, ask: bool = False) -> None:
        if not self.terminal.writer.backlog:
            self._paint(page.draw, ask=ask)
        elif not self._behind:
            self._behind = True
            self.terminal.writer.when_down_to(0, self._catch_up)

    def _catch_up(self) -> None:
        self._behind = False
        self.refresh()

    def _paint(self, draw: Callable[[Canvas, float], None], *, ask: bool = False) -> None:
        canvas = Canvas(*self.terminal.size(), self.capabilities)
        width, height = self._min_size
        if canvas.width < width or canvas.height < height:
            needed = f"{self._name} needs at least {width} by {height}."
            found = f"This window is {canvas.width} by {canvas.height}."
            canvas.draw(Text(f"{needed} {found}", "bold"), 0, 0)
        else:
            draw(canvas, self.now())
        canvas.title = f"{canvas.title} - {self._name}" if canvas.title else self._name
        if text := changes(None if self._garbled else self._shown, canvas) + "\a" * self._ringing:
            self.terminal.write(text + ASK_IF_CAUGHT_UP * ask)
            if ask:
                self._unseen, self._asked_at = self._unseen + 1, self.now()
        self._shown, self._garbled, self._ringing = canvas, False, False

    def _repaint_all(self) -> None:
        # A suspension throws away what the terminal had answered.
        self._garbled, self._unseen = True, 0
        self.refresh()
