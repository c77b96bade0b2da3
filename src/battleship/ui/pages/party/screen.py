"""The full screen of a party's organiser, or of a watcher."""

from typing import Self

from battleship.player.events import Event
from battleship.player.interface import Do
from battleship.ui.look import Look
from battleship.ui.pages.party.model import WatcherModel
from battleship.ui.pages.party.page import WatcherPage
from battleship.ui.pages.window import close_display, new_display


class BigScreen:
    """The `Player` that has no fleet, and a full screen.

    Entering takes over the terminal. Leaving gives it back, with the result in the scrollback.
    """

    def __init__(self, look: Look) -> None:
        self._model, self._display = WatcherModel(animate=look.animate), new_display(look)
        self._page: WatcherPage | None = None
        self.dismissed = False

    def __enter__(self) -> Self:
        self._display.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        view = self._model.view
        games = (game.view for game in self._model.shown if view.standings is None)
        close_display(self._display, view, next(games, None))

    def show(self, event: Event) -> None:
        self._model.apply(event, self._display.now())
        if self._page and self._page.idle:
            self._display.refresh()

    def dismiss(self) -> None:
        """Make `play` return as soon as the session has ended, whatever is left to look at."""
        self.dismissed = self._model.leaving = True
        self._display.refresh()

    async def play(self, do: Do) -> None:
        self._page = WatcherPage(self._model, do)
        await self._display.run(self._page)
