"""Lines of text. This is the one place where a widget's strings become rich's `Text`.

rich reads a bare string as markup, and `Text` passes control codes on. So strings are cleaned here,
before anything is measured, and rich then does the wrapping, cutting and centring.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.align import Align
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.text import Text

from battleship.ui.printable import drawable, printable
from battleship.ui.terminal.canvas import Capabilities, console_for

Styled = tuple[str, Style]
"""Any text, however untrusted, and its style."""

_NAME_WIDTH = 17


class Label(NamedTuple):
    """One line of styled text, which ends in an ellipsis if it does not fit."""

    parts: tuple[Styled, ...] = ()
    centred: bool = False

    @classmethod
    def of(cls, *parts: Styled, centred: bool = False) -> "Label":
        return cls(parts, centred)

    def text(self, ascii_only: bool, width: int | None = None, *, pad: bool = False) -> Text:
        """The line, cleaned and cut to a width."""
        cleaned = [(drawable(text, ascii_only=ascii_only), style) for text, style in self.parts]
        text = Text.assemble(*cleaned, no_wrap=True)
        if width is None:
            return text
        if width <= 0:
            return Text()
        if ascii_only and text.cell_len > width:
            text.plain = f"{text.plain[: max(0, width - 3)]}..."[:width]
        text.truncate(width, overflow="ellipsis", pad=pad)
        return text

    def width(self, ascii_only: bool) -> int:
        return sum(cell_len(drawable(text, ascii_only=ascii_only)) for text, _ in self.parts)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        text = self.text(options.ascii_only, options.max_width)
        if self.centred and text:
            yield Align.center(text, pad=False)
        else:
            yield from text.render(console, end="\n")


@lru_cache(maxsize=96)
def wrap(
    text: str, style: Style, width: int, ascii_only: bool, *, centred: bool = False
) -> tuple[Label, ...]:
    """A paragraph as lines, so that a page can count them before it lays them out."""
    whole = Label.of((text, style)).text(ascii_only)
    *lines, last = whole.wrap(console_for(Capabilities()), max(2, width), no_wrap=False)
    texts = [*(line.plain.rstrip() for line in lines), last.plain]
    return tuple(Label.of((line, style), centred=centred) for line in texts)


def wrap_all(
    paragraphs: Iterable[Styled], width: int, ascii_only: bool, *, centred: bool = False
) -> list[Label]:
    return [line for each in paragraphs for line in wrap(*each, width, ascii_only, centred=centred)]


def first_lines(text: str, style: Style, width: int, most: int, ascii_only: bool) -> list[Label]:
    """The start of a paragraph. If there is more, its last line ends in an ellipsis."""
    lines = wrap(text, style, width, ascii_only)
    if not 0 < most < len(lines):
        return list(lines[: max(0, most)])
    rest = " ".join(line.parts[0][0] for line in lines[most - 1 :])
    return [*lines[: most - 1], Label.of((rest, style))]


@lru_cache(maxsize=64)
def short_name(name: str) -> str:
    """A player's name, cut so that it leaves room for what stands beside it."""
    text = Text(printable(name))
    if text.cell_len <= _NAME_WIDTH:
        return text.plain
    text.truncate(_NAME_WIDTH - 1)
    return text.plain.rstrip() + "…"
