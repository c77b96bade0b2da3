"""The full-screen player of a match.

It loads only what the waiting screen needs. The rest of the page comes after the first paint.
"""

from collections.abc import Callable

from battleship.player.events import Event
from battleship.player.interface import Do
from battleship.player.view import View
from battleship.ui.look import Look
from battleship.ui.pages.match.lobby import draw_lobby
from battleship.ui.pages.match.model import MatchModel, Setup
from battleship.ui.pages.window import FullScreen


class Screen(FullScreen[MatchModel]):
    """The `Player` that is a person at a full screen."""

    def __init__(self, look: Look, setup: Setup) -> None:
        super().__init__(look, MatchModel(setup))
        self._animate, self._rings = look.animate, look.bell and not setup.bot_plays
        self._note: Callable[[Event, float], None] | None = None

    def __exit__(self, *_: object) -> None:
        self._model.close_overlay()
        super().__exit__()

    def _last_game(self) -> View | None:
        return self._model.finished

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

    async def play(self, do: Do) -> None:
        from battleship.ui.pages.match.page import MatchPage

        page = MatchPage(self._model, do, animate=self._animate, opened_at=self._display.now())
        self._note = page.note
        await self._display.run(page)
