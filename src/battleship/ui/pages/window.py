"""The window that every page is shown in."""

from typing import Generic, Protocol, Self, TypeVar

from rich.region import Region

from battleship.player.view import View
from battleship.ui.look import Look
from battleship.ui.terminal.canvas import Canvas, Capabilities
from battleship.ui.terminal.display import Display, Page
from battleship.ui.widgets import colours
from battleship.ui.widgets.label import Label

MIN_WIDTH, MIN_HEIGHT = 40, 18


def new_display(look: Look) -> Display:
    capabilities = Capabilities.detect(ascii_only=look.ascii_only)
    return Display("Battleship", (MIN_WIDTH, MIN_HEIGHT), capabilities)


class _Model(Protocol):
    view: View
    leaving: bool


_M = TypeVar("_M", bound=_Model)


class FullScreen(Generic[_M]):
    """A `Player` that has the whole terminal.

    Entering takes it over. Leaving gives it back, with the result in the scrollback.
    """

    def __init__(self, look: Look, model: _M) -> None:
        self._model, self._display = model, new_display(look)
        self.dismissed = False

    def __enter__(self) -> Self:
        self._display.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        display, view = self._display, self._model.view
        try:
            from battleship.ui.pages.printout import scrollback
            from battleship.ui.words import series_dropped

            ending, width = view.ended.message if view.ended else "", display.terminal.size()[0]
            game, party = self._last_game(), view.standings
            superseded = view.result is None
            ending = series_dropped(view) * superseded + ending
            display.terminal.print_on_exit(
                scrollback(game, ending, display.capabilities, width, party, superseded=superseded)
            )
        finally:
            display.__exit__()

    def _last_game(self) -> View | None:
        raise NotImplementedError

    def dismiss(self) -> None:
        """Make `play` return as soon as the session has ended, whatever is left to look at."""
        self.dismissed = self._model.leaving = True
        self._display.refresh()


def show_page(look: Look, page: Page) -> None:
    """Give a page the whole terminal, until it is done."""
    with new_display(look) as display:
        display.paint_first(page.draw)
        import trio

        try:
            trio.run(display.run, page)
        except* KeyboardInterrupt:
            page.leave()


def column(canvas: Canvas, widest: int = 76) -> Region:
    """Room for text in the middle of the screen, between the header and the keys."""
    width = min(widest, canvas.width - 4)
    return Region((canvas.width - width) // 2, 2, width, canvas.height - 4)


def draw_progress(canvas: Canvas, text: str, done: int, total: int) -> None:
    """A bar under a line of text, in the middle of the screen."""
    from rich.progress_bar import ProgressBar  # the first screen need not wait for it

    region, y, filled = column(canvas, 48), canvas.height // 2 - 1, colours.ACCENT
    canvas.draw(Label.of((text, colours.TEXT), centred=True), 0, y)
    bar = ProgressBar(
        total, done, style=colours.QUIET, complete_style=filled, finished_style=filled
    )
    canvas.draw(bar, region.x, y + 1, region.width)
