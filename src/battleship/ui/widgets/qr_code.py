"""A QR code that a camera can read, whatever the terminal's theme."""

from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

from battleship.ui import qr_encoding
from battleship.ui.terminal.canvas import Capabilities

# A theme changes the first 16 colours, and leaves these.
_COLOUR = {True: "color(16)", False: "color(231)"}
_LEAST_BORDER = 2


class QrCode(NamedTuple):
    """A link, as square modules: half a character each, or two spaces."""

    link: str
    capabilities: Capabilities
    border: int = qr_encoding.BORDER
    solid: bool = False
    """Whether it is all background colour. A terminal's line spacing can stripe half blocks."""
    dark_ink: bool = False
    """Whether the terminal's text is dark on light. It matters only where there is no colour."""

    @property
    def size(self) -> tuple[int, int]:
        """In columns and rows."""
        side = len(qr_encoding.modules(self.link, self.border))
        return (2 * side, side) if self.solid else (side, (side + 1) // 2)

    def fits(self, width: int, height: int) -> bool:
        return self.size[0] <= width and self.size[1] <= height

    def fitted(self, width: int, height: int) -> "QrCode":
        """The surest form that fits this room, or else the smallest."""
        forms = [
            self._replace(solid=solid or self.capabilities.ascii_only, border=border)
            for solid in (True, False)
            for border in range(qr_encoding.BORDER, _LEAST_BORDER - 1, -1)
        ]
        return next((code for code in forms if code.fits(width, height)), forms[-1])

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for row in self._rows():
            yield from row
            yield Segment.line()

    def _rows(self) -> list[list[Segment]]:
        code = qr_encoding.modules(self.link, self.border)
        if self.solid:
            return [[Segment("  ", self._filled(dark)) for dark in row] for row in code]
        if self.capabilities.colours is None:
            return [[Segment(row)] for row in qr_encoding.in_blocks(code, dark_ink=self.dark_ink)]
        return [[self._halves(*pair) for pair in row] for row in qr_encoding.stacked(code)]

    def _filled(self, dark: bool) -> Style:
        if self.capabilities.colours is None:
            return Style(reverse=dark == self.dark_ink)
        return Style(bgcolor=_COLOUR[dark])

    def _halves(self, upper: bool, lower: bool) -> Segment:
        # A background fills its cell, where a font's block may leave a gap between rows.
        if upper == lower:
            return Segment(" ", self._filled(upper))
        return Segment("▄", Style(color=_COLOUR[lower], bgcolor=_COLOUR[upper]))
