"""Runs a page on the terminal: keys go to it, and it is painted when it may have changed."""

import math
from collections.abc import Callable
from typing import Self

from battleship.ui.look import Look
from battleship.ui.screen import ink
from battleship.ui.screen.canvas import Canvas
from battleship.ui.screen.ink import Theme
from battleship.ui.screen.painter import changes
from battleship.ui.terminal.device import Terminal
from battleship.ui.terminal.keys import Gesture, Input, Mouse

MIN_WIDTH, MIN_HEIGHT = 52, 18
_FRAME = 1 / 60
"""Seconds between paints that no key asked for, however many events there were."""


class Page:
    """Something that fills the screen."""

    done = False

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def press(self, key: Input) -> None:
        raise NotImplementedError

    def tick(self) -> float:
        """Do whatever is due. Returns the seconds until the passing of time will next matter."""
        return math.inf

    def leave(self) -> None:
        """End without asking. It is called if the terminal has gone."""
        self.done = True


class Display:
    def __init__(self, look: Look, page: Page) -> None:
        self.theme = Theme.of(look)
        self.terminal = Terminal()
        self._page = page
        self._shown: Canvas | None = None
        self._garbled = self._ringing = False
        self._wake: Callable[[], None] = lambda: None

    def __enter__(self) -> Self:
        self.terminal.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.terminal.__exit__()

    def refresh(self) -> None:
        """Ask for a paint soon. This costs nothing, however often it is called."""
        self._wake()

    def ring(self) -> None:
        """Sound the bell with the next paint."""
        self._ringing = True

    def paint(self) -> None:
        canvas = Canvas(*self.terminal.size(), self.theme)
        if canvas.width < MIN_WIDTH or canvas.height < MIN_HEIGHT:
            _ask_for_room(canvas)
        else:
            self._page.draw(canvas)
        if text := changes(None if self._garbled else self._shown, canvas) + "\a" * self._ringing:
            self.terminal.write(text)
        self._shown, self._garbled, self._ringing = canvas, False, False

    async def run(self) -> None:
        """Until the page is done."""
        import trio

        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.terminal.watch, self._start_afresh)
            nursery.start_soon(self._read)
            while True:
                woken = trio.Event()
                self._wake = woken.set
                wait = self._page.tick()
                if self._page.done:
                    break
                self.paint()
                await trio.sleep(_FRAME)
                with trio.move_on_after(max(0, wait - _FRAME)):
                    await woken.wait()
            nursery.cancel_scope.cancel()

    async def _read(self) -> None:
        await self.terminal.read(self._deliver)
        self._page.leave()
        self.refresh()

    def _deliver(self, keys: list[Input]) -> None:
        for key in keys:
            self._page.tick()
            if key == "c-z":
                self.terminal.suspend()
            if key in ("c-z", "c-l"):
                self._start_afresh()
            elif not self._page.done:
                self._page.press(self._locate(key) if isinstance(key, Mouse) else key)
        if self._page.tick() < math.inf or self._page.done:
            self._wake()
        self.paint()

    def _locate(self, mouse: Mouse) -> Input:
        found = self._shown.at(mouse.x, mouse.y) if self._shown else None
        if isinstance(found, str):
            return found if mouse.gesture is Gesture.PRESS else mouse
        return mouse._replace(spot=found)

    def _start_afresh(self) -> None:
        self._garbled = True
        self.refresh()


def show_page(look: Look, page: Page) -> None:
    """Give a page the whole terminal, until it is done."""
    with Display(look, page) as display:
        display.paint()
        import trio

        try:
            trio.run(display.run)
        except* KeyboardInterrupt:
            page.leave()


def _ask_for_room(canvas: Canvas) -> None:
    text = (
        f"Battleship needs at least {MIN_WIDTH} by {MIN_HEIGHT}. "
        f"This window is {canvas.width} by {canvas.height}."
    )
    for y, line in enumerate(canvas.wrap(text, ink.STRONG, canvas.width)):
        canvas.put(0, y, line)
