"""A QR code that a camera can read, whatever the terminal's theme."""

from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

from battleship.ui import qr
from battleship.ui.terminal.canvas import Capabilities

# A theme changes the first 16 colours, and leaves these.
_COLOUR = {True: "color(16)", False: "color(231)"}
_LEAST_BORDER = 2


class QrCode(NamedTuple):
    """A link, as square modules: half a character each, or in ASCII two spaces."""

    link: str
    capabilities: Capabilities
    border: int = qr.BORDER
    dark_ink: bool = False
    """Whether the terminal's text is dark on light. It matters only where there is no colour."""

    @property
    def size(self) -> tuple[int, int]:
        """In columns and rows."""
        side = len(qr.modules(self.link, self.border))
        return (2 * side, side) if self.capabilities.ascii_only else (side, (side + 1) // 2)

    def narrowed(self, width: int, height: int) -> "QrCode":
        """With the widest border that fits this room, or else the least that will do."""
        code = self
        while code.border > _LEAST_BORDER and (code.size[0] > width or code.size[1] > height):
            code = code._replace(border=code.border - 1)
        return code

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for row in self._rows():
            yield from row
            yield Segment.line()

    def _rows(self) -> list[list[Segment]]:
        code = qr.modules(self.link, self.border)
        if self.capabilities.ascii_only:
            return [[Segment("  ", self._filled(dark)) for dark in row] for row in code]
        if self.capabilities.colours is None:
            return [[Segment(row)] for row in qr.in_blocks(code, dark_ink=self.dark_ink)]
        return [[self._halves(*pair) for pair in row] for row in qr.stacked(code)]

    def _filled(self, dark: bool) -> Style:
        if self.capabilities.colours is None:
            return Style(reverse=dark == self.dark_ink)
        return Style(bgcolor=_COLOUR[dark])

    def _halves(self, upper: bool, lower: bool) -> Segment:
        # A background fills its cell, where a font's block may leave a gap between rows.
        if upper == lower:
            return Segment(" ", self._filled(upper))
        return Segment("▄", Style(color=_COLOUR[lower], bgcolor=_COLOUR[upper]))
