"""A line of text being typed."""

from battleship.ui.grammar import MAX_LINE
from battleship.ui.screen import ink
from battleship.ui.screen.canvas import Canvas
from battleship.ui.terminal.keys import Input, Paste
from battleship.ui.text import printable


class Field:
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
            case "c-w":
                before = before[: before.rstrip().rfind(" ") + 1]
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
        start = canvas.write(x, y, (prompt, ink.ACCENT))
        room = x + width - start
        before = canvas.cells((self.text[: self._caret][-room:], ink.STRONG))[-(room - 2) :]
        if before and not before[0][0]:
            before = before[1:]
        caret = canvas.put(start, y, before)
        after = (self.text[self._caret :][:room], ink.STRONG) if self.text else (example, ink.QUIET)
        canvas.write(caret, y, after, width=x + width - caret)
        canvas.caret = caret, y
