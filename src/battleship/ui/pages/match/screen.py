"""The full-screen player of a match.

It loads only what the waiting screen needs. The rest of the page comes after the first paint.
"""

from collections.abc import Callable
from typing import Self

from battleship.player.events import Event
from battleship.player.interface import Do
from battleship.ui.look import Look
from battleship.ui.pages.match.lobby import draw_lobby
from battleship.ui.pages.match.model import MatchModel, Setup
from battleship.ui.pages.window import close_display, new_display


class Screen:
    """The `Player` that is a person at a full screen.

    Entering takes over the terminal. Leaving gives it back, with the result in the scrollback.
    """

    def __init__(self, look: Look, setup: Setup) -> None:
        self._look, self._model = look, MatchModel(setup)
        self._rings = look.bell and not setup.bot_plays
        self._display = new_display(look)
        self._note: Callable[[Event, float], None] | None = None
        self.dismissed = False

    def __enter__(self) -> Self:
        self._display.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._model.close_overlay()
        close_display(self._display, self._model.view, self._model.finished)

    @property
    def next_command(self) -> list[str]:
        """The command line that the player asked for in leaving, if any."""
        return self._model.next_command

    def paint(self) -> None:
        """Show the waiting screen, before `play`."""
        self._display.paint_first(lambda canvas, now: draw_lobby(canvas, self._model, now))

    def show(self, event: Event) -> None:
        now = self._display.now()
        model = self._model
        if model.bell.rings_for(event, model.view, now) and self._rings:
            self._display.ring()
        model.apply(event, now)
        if self._note:
            self._note(event, now)
        self._display.refresh()

    def dismiss(self) -> None:
        """Make `play` return as soon as the match has ended, whatever is left to look at."""
        self.dismissed = self._model.leaving = True
        self._display.refresh()

    async def play(self, do: Do) -> None:
        from battleship.ui.pages.match.page import MatchPage

        page = MatchPage(self._model, do, animate=self._look.animate, opened_at=self._display.now())
        self._note = page.note
        await self._display.run(page)
