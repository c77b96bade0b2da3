"""The window that every page is shown in."""

from rich.region import Region

from battleship.ui.look import Look
from battleship.ui.terminal.canvas import Canvas, Capabilities
from battleship.ui.terminal.display import Display, Page

MIN_WIDTH, MIN_HEIGHT = 40, 18


def new_display(look: Look) -> Display:
    capabilities = Capabilities.detect(ascii_only=look.ascii_only)
    return Display("Battleship", (MIN_WIDTH, MIN_HEIGHT), capabilities)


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
