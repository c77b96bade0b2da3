"""The full-screen player of a match.

It loads only what the waiting screen needs. The rest of the page comes after the first paint.
"""

from collections.abc import Callable
from typing import Self

from battleship.bots.level import Level
from battleship.player.events import Event
from battleship.player.interface import Do
from battleship.store.home import Home
from battleship.ui.look import Look
from battleship.ui.pages.match.lobby import draw_lobby
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.pages.window import new_display


class Screen:
    """The `Player` that is a person at a full screen.

    Entering takes over the terminal. Leaving gives it back, with the result in the scrollback.
    """

    def __init__(
        self,
        look: Look,
        *,
        watching: bool = False,
        home: Home | None = None,
        level: Level | None = None,
    ) -> None:
        """`watching` means that a bot has this seat, so that only help and leaving work."""
        self._look = look
        self._model = MatchModel(watching=watching)
        self._model.home, self._model.level = home, level
        self._display = new_display(look)
        self._note: Callable[[Event, float], None] | None = None

    def __enter__(self) -> Self:
        self._display.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        model, terminal = self._model, self._display.terminal
        try:
            from battleship.ui.pages.printout import scrollback

            model.close_overlay()
            ending = model.view.ended.message if model.view.ended else ""
            width, capabilities = terminal.size()[0], self._display.capabilities
            party = model.view.standings
            terminal.print_on_exit(scrollback(model.finished, ending, capabilities, width, party))
        finally:
            self._display.__exit__()

    @property
    def next_command(self) -> list[str]:
        """The command line that the player asked for in leaving, if any."""
        return self._model.next_command

    def paint(self) -> None:
        """Show the waiting screen, before `play`."""
        self._display.paint_first(lambda canvas, now: draw_lobby(canvas, self._model, now))

    def show(self, event: Event) -> None:
        now = self._display.now()
        if self._look.bell and self._model.needs_attention(event, now):
            self._display.ring()
        self._model.apply(event, now)
        if self._note:
            self._note(event, now)
        self._display.refresh()

    def dismiss(self) -> None:
        """Make `play` return as soon as the match has ended, whatever is left to look at."""
        self._model.leaving = True
        self._display.refresh()

    async def play(self, do: Do) -> None:
        from battleship.ui.pages.match.page import MatchPage

        page = MatchPage(self._model, do, animate=self._look.animate)
        self._note = page.note
        await self._display.run(page)
