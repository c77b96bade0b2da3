"""The full screen of a party's organiser, or of a watcher."""

import trio

from battleship.player.events import Event, Notice
from battleship.player.interface import Do
from battleship.player.view import View
from battleship.ui.browser import open_in_browser
from battleship.ui.look import Look
from battleship.ui.pages.party.model import WatcherModel
from battleship.ui.pages.party.page import WatcherPage
from battleship.ui.pages.window import FullScreen

_NO_BROWSER = "No browser was found on this machine. Open the link yourself, or use a phone."


class BigScreen(FullScreen[WatcherModel]):
    """The `Player` that has no fleet, and a full screen."""

    def __init__(self, look: Look) -> None:
        super().__init__(look, WatcherModel(animate=look.animate))
        self._page: WatcherPage | None = None

    def _last_game(self) -> View | None:
        return next((game.view for game in self._model.shown), None)

    def show(self, event: Event) -> None:
        self._model.apply(event, self._display.now())
        if self._page and self._page.idle:
            self._display.refresh()

    async def play(self, do: Do) -> None:
        async with trio.open_nursery() as nursery:
            self._page = WatcherPage(
                self._model, do, lambda link: nursery.start_soon(self._open, link)
            )
            await self._display.run(self._page)
            nursery.cancel_scope.cancel()

    async def _open(self, link: str) -> None:
        self.show(Notice("Opening the page in this machine's browser."))
        if not await open_in_browser(link):
            self.show(Notice(_NO_BROWSER))
