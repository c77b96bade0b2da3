"""What has been called and said, of which only the latest is kept."""

from collections import deque
from collections.abc import Container, Iterable
from dataclasses import dataclass

from rich.console import Group
from rich.style import Style

from battleship.ui.widgets.label import Label, first_lines, wrap

_KEPT = 400


@dataclass(eq=False, slots=True)
class LogEntry:
    """One message in a log. A salvo's is rewritten as each of its shots lands."""

    text: str
    style: Style
    chat: bool = False


class MessageLog:
    """Messages in order of arrival, and how far back the reader has scrolled."""

    def __init__(self) -> None:
        self.entries: deque[LogEntry] = deque(maxlen=_KEPT)
        self.scrolled = 0
        """Lines back from the newest."""

    def add(self, text: str, style: Style, *, chat: bool = False) -> LogEntry:
        self.entries.append(LogEntry(text, style, chat))
        self.scrolled = 0
        return self.entries[-1]

    def add_first(self, text: str, style: Style) -> None:
        if len(self.entries) < _KEPT:
            self.entries.appendleft(LogEntry(text, style))

    def keep_only_chat(self, but: Container[LogEntry] = ()) -> None:
        chat = (entry for entry in self.entries if entry.chat and entry not in but)
        self.entries = deque(chat, maxlen=_KEPT)

    def scroll(self, lines: int) -> None:
        self.scrolled = max(0, self.scrolled + lines)

    def in_view(
        self, width: int, height: int, ascii_only: bool, held: Iterable[LogEntry | None] = ()
    ) -> Group:
        """Only what is in view is wrapped, so a long log costs no more than a short one.

        An entry that is `held` stays on a line at the top, when later ones would push it out.
        """
        if height <= 0:
            return Group()
        lines: list[tuple[LogEntry, Label]] = []
        for entry in reversed(self.entries):
            if len(lines) >= height + self.scrolled:
                break
            wrapped = wrap(entry.text, entry.style, width, ascii_only)
            lines += ((entry, line) for line in reversed(wrapped))
        self.scrolled = max(0, min(self.scrolled, len(lines) - height))
        lines = lines[self.scrolled :][:height]
        top: list[LogEntry] = []
        waiting = [entry for entry in held if entry and not self.scrolled]
        # Holding one entry takes a line, which may be the line of another.
        while len(lines) > 1 or (lines and lines[0][0] not in waiting):
            shown = {*top, *(entry for entry, _ in lines)}
            if not (hidden := [entry for entry in waiting if entry not in shown]):
                break
            top.append(hidden[0])
            lines.pop()
        shown_lines = [line for _, line in reversed(lines)]
        if lines and not self.scrolled and not lines[-1][0].chat:
            # Of a call that is cut, it is the start that matters. Long chat is scrolled through.
            oldest = lines[-1][0]
            room = sum(entry is oldest for entry, _ in lines)
            shown_lines[:room] = first_lines(oldest.text, oldest.style, width, room, ascii_only)
        return Group(*(Label.of((entry.text, entry.style)) for entry in top), *shown_lines)
