"""A line of text being typed."""

from rich.segment import Segment

from battleship.ui.grammar import MAX_LINE
from battleship.ui.printable import drawable, printable
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.keys import Input, Paste
from battleship.ui.widgets import colours
from battleship.ui.widgets.label import Label


class LineEditor:
    """The text of a line and the place of its caret, as keys change them."""

    def __init__(self) -> None:
        self.text = ""
        self._caret = 0

    def take(self) -> str:
        text, self.text, self._caret = self.text, "", 0
        return text

    def insert(self, text: str) -> None:
        # One character over the limit is kept, so that a long line is refused and not cut short.
        text = text[: MAX_LINE + 1 - len(self.text)]
        self.text = self.text[: self._caret] + text + self.text[self._caret :]
        self._caret += len(text)

    def press(self, key: Input) -> None:
        """The usual keys of a shell. A paste is only ever text: its line ends press no Enter."""
        before, after = self.text[: self._caret], self.text[self._caret :]
        word_start = before.rstrip().rfind(" ") + 1
        word_end = len(self.text) - len(after.lstrip()) + len(after.lstrip().partition(" ")[0])
        match key:
            case Paste():
                return self.insert(printable(" ".join(key.text.split())))
            case str() if len(key) == 1:
                return self.insert(key)
            case "backspace":
                before = before[:-1]
            case "delete":
                after = after[1:]
            case "c-u":
                before = ""
            case "c-k":
                after = ""
            case "c-w" | "m-backspace":
                before = before[:word_start]
            case "m-d":
                after = self.text[word_end:]
            case "word-left" | "m-b":
                before, after = self.text[:word_start], self.text[word_start:]
            case "word-right" | "m-f":
                before, after = self.text[:word_end], self.text[word_end:]
            case "left":
                before, after = before[:-1], before[-1:] + after
            case "right":
                before, after = before + after[:1], after[1:]
            case "home" | "c-a":
                before, after = "", self.text
            case "end" | "c-e":
                before, after = self.text, ""
        self.text, self._caret = before + after, len(before)
        return None

    def draw(self, canvas: Canvas, x: int, y: int, width: int, prompt: str, example: str) -> None:
        """It scrolls to keep the caret in view. The example shows while the line is empty."""
        before, after = self.text[: self._caret][-width:], self.text[self._caret :][:width]
        ascii_only, lead = canvas.ascii_only, (prompt, colours.ACCENT)
        room = width - Label.of(lead).width(ascii_only) - 2
        typed = Segment(drawable(before, ascii_only=ascii_only))
        _, in_view = typed.split_cells(max(0, typed.cell_length - room))
        start = Label.of(lead, (in_view.text, colours.STRONG))
        rest = (after, colours.STRONG) if self.text else (example, colours.QUIET)
        canvas.draw(Label.of(*start.parts, rest), x, y, width)
        canvas.caret = x + start.width(ascii_only), y
