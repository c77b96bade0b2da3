"""Large announcements: the result over the final boards, and a card over a grid."""

from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.region import Region

from battleship.ui.terminal.canvas import Canvas, Capabilities, CellBlock
from battleship.ui.widgets.art import board_colours, lettering
from battleship.ui.widgets.art.board_colours import Pixels
from battleship.ui.widgets.label import Label, wrap_all
from battleship.ui.widgets.layout import draw_centred, fill, on_night

_WING = 19
"""The columns that the score needs on one side of the word, and the seal on the other."""
CUP = board_colours.picture("""
    ..YyyyyyO..
    yyYyyyyyOOO
    y.YyyyyyO.O
    y.YyyyyyO.O
    .yyYyyyOOO.
    ...yyyOO...
    ....yOO....
    .....O.....
    ....yOO....
    ..xxxxxxx..
    """)


class Headline(NamedTuple):
    """One word, as large as its lines allow, in the middle of the backdrop."""

    text: str
    shades: str
    lines: int
    margin: int = 0
    """Columns on each side that it keeps out of."""
    cups: bool = False
    starry: bool = False
    gleam: float | None = None
    """How far a gleam of light has got across it, from 0 to 1."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        capabilities, width = Capabilities.of(console, options), options.max_width
        cups = self.cups and 2 * self.lines >= len(CUP)
        room = width - 2 * (self.margin + (len(CUP[0]) + 3) * cups)
        if cups and not self._largest(room):
            cups, room = False, width - 2 * self.margin
        word = None if options.ascii_only else self._largest(room)
        if word is None:
            style = board_colours.style(self.shades[1], "n", capabilities.colours, bold=True)
            yield from [Label()] * ((self.lines - 1) // 2)
            yield Label.of((" ".join(self.text).center(width), style))
            return
        x, y = (width - len(word[0])) // 2, self.lines - len(word) // 2
        pixels = board_colours.over(self._sky(width, x), self._gleaming(word), x, y)
        if cups:
            for left in (x - len(CUP[0]) - 3, x + len(word[0]) + 3):
                pixels = board_colours.over(pixels, CUP, left, self.lines - len(CUP) // 2)
        yield CellBlock(board_colours.lines_of(pixels, capabilities))

    def _largest(self, width: int) -> Pixels | None:
        words = (lettering.word(self.text, self.shades, scale) for scale in (3, 2, 1))
        return next((w for w in words if len(w) < 2 * self.lines and len(w[0]) <= width), None)

    def _sky(self, width: int, word_x: int) -> Pixels:
        rows = [["n"] * width for _ in range(2 * self.lines)]
        edges = (1, len(rows) - 2) if self.lines > 6 else ()
        for star in range(width * self.lines // 12 * self.starry):
            x = int(board_colours.scatter(star, 1) * width)
            y = int(board_colours.scatter(star, 2) * len(rows))
            if min(x, width - x) < word_x - 2 and (min(x, width - x) > self.margin or y in edges):
                rows[y][x] = "yOeiec"[star % 6]
        return tuple(map("".join, rows))

    def _gleaming(self, word: Pixels) -> Pixels:
        if self.gleam is None:
            return word
        at = self.gleam * (len(word[0]) + len(word))
        return tuple(
            "".join(
                "T" if abs(x + y - at) < len(word) / 3 and paint in self.shades else paint
                for x, paint in enumerate(row)
            )
            for y, row in enumerate(word)
        )


class Seal(NamedTuple):
    """The audit's verdict, as a stamp."""

    verdict: str
    detail: str
    ink: str

    def lines(self, room: int, ascii_only: bool) -> list[str]:
        texts = [self.verdict, self.detail][: max(1, room - 2)]
        width = max(map(len, texts)) + 2
        top, side, bottom = ("+=+", "|", "+=+") if ascii_only else ("╔═╗", "║", "╚═╝")
        return [
            top[0] + top[1] * width + top[2],
            *(side + text.center(width) + side for text in texts),
            bottom[0] + bottom[1] * width + bottom[2],
        ]


def draw_banner(
    canvas: Canvas, region: Region, headline: Headline, score: list[str], seal: Seal | None
) -> None:
    """The word between the score and the seal, or in a narrow window over them."""
    x, y, width, height = region

    def label(text: str, ink: str) -> Label:
        return on_night(canvas, text, ink, bold=ink != "i")

    fill(canvas, region, "n")
    if width < 2 * _WING + 38 or height < 3:
        parts = [*label(headline.text + "  ", headline.shades[1]).parts] * (height == 1)
        parts += label(f"{seal.verdict}  ", seal.ink).parts if seal else ()
        parts += label(score[0], "T").parts
        canvas.draw(headline._replace(lines=height - 1), x, y, width, height - 1)
        draw_centred(canvas, Label.of(*parts), x, y + height - 1, width)
        return
    wing = max(_WING, width // 5)
    canvas.draw(headline._replace(lines=height, margin=wing), *region)
    for line, (text, ink) in enumerate(zip(score, "Ti", strict=False), y + height // 2):
        draw_centred(canvas, label(text, ink), x + 1, line, wing)
    if seal:
        stamp = seal.lines(height, canvas.ascii_only)
        for line, text in enumerate(stamp, y + (height - len(stamp) + 1) // 2):
            draw_centred(canvas, label(text, seal.ink), x + width - wing, line, wing)


def draw_card(
    canvas: Canvas, grid: Region, sentences: tuple[str, ...], *, low: bool, good: bool, word: str
) -> None:
    """An announcement across the top or the bottom of a grid."""
    paper, ink = ("q", "G") if good else ("R", "T")
    style = board_colours.style(ink, paper, canvas.capabilities.colours, bold=True)
    lines = wrap_all(((text, style) for text in sentences), grid.width, canvas.ascii_only)
    shades, scale = lettering.GOLD if good else lettering.STEEL, 1 + (grid.height >= 40)
    large = word and not canvas.ascii_only and grid.height >= 20
    letters = lettering.word(word, shades, scale) if large else ()
    padding = int(grid.height > 10 and not large)
    above = len(letters) // 2 + 1 if large else padding
    height = min(grid.height, above + len(lines) + padding)
    top = grid.y + (grid.height - height if low else 0)
    fill(canvas, grid._replace(y=top, height=height), paper)
    if large:
        pixels = board_colours.flat(paper, grid.width, 2 * above)
        pixels = board_colours.over(pixels, letters, (grid.width - len(letters[0])) // 2, 1)
        canvas.draw(CellBlock(board_colours.lines_of(pixels, canvas.capabilities)), grid.x, top)
    for y, line in enumerate(lines[: height - above], top + above):
        draw_centred(canvas, line, grid.x, y, grid.width)
