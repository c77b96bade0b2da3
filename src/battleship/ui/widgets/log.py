"""What has been called and said, of which only the latest is kept."""

from collections import deque

from rich.console import Group
from rich.style import Style

from battleship.ui.widgets.text import Label, Styled, wrap

_KEPT = 400


class MessageLog:
    """Messages in order of arrival, and how far back the reader has scrolled."""

    def __init__(self) -> None:
        self.messages: deque[Styled] = deque(maxlen=_KEPT)
        self.scrolled = 0
        """Lines back from the newest."""

    def add(self, text: str, style: Style) -> None:
        self.messages.append((text, style))
        self.scrolled = 0

    def scroll(self, lines: int) -> None:
        self.scrolled = max(0, self.scrolled + lines)

    def in_view(self, width: int, height: int, ascii_only: bool) -> Group:
        """Only what is in view is wrapped, so a long log costs no more than a short one."""
        if height <= 0:
            return Group()
        lines: list[Label] = []
        for text, style in reversed(self.messages):
            if len(lines) >= height + self.scrolled:
                break
            lines += reversed(wrap(text, style, width, ascii_only))
        self.scrolled = max(0, min(self.scrolled, len(lines) - height))
        return Group(*reversed(lines[self.scrolled :][:height]))
