"""What a guest may have to ask its player before it gets in: which game, and its code."""

from collections.abc import Callable

import trio

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Rejection, Why
from battleship.player.events import Event
from battleship.protocol.code_text import is_code


class Questions:
    """Puts one question at a time, and waits for an answer that fits it."""

    def __init__(self, show: Callable[[Event], None]) -> None:
        self.asked: ev.GamesFound | ev.CodeNeeded | None = None
        self._show = show
        self._answered, self._answers = trio.open_memory_channel[ev.NearbyGame | str](1)

    def ask(self, question: ev.GamesFound | ev.CodeNeeded) -> None:
        """It takes the place of any that is unanswered."""
        self.asked = question
        self._show(question)

    def take(self, command: cmd.Choose | cmd.GiveCode) -> None:
        """Raises `Rejection`."""
        match self.asked, command:
            case ev.GamesFound(games), cmd.Choose(index) if 0 <= index < len(games):
                self._answered.send_nowait(games[index])
            case ev.CodeNeeded(), cmd.GiveCode(code) if is_code(code):
                self._answered.send_nowait(code)
            case ev.GamesFound(), _:
                raise Rejection(Why.UNCLEAR, "That is not the number of a game in the list.")
            case _:
                raise Rejection(Why.UNCLEAR, "Type the code that is on the host's screen.")
        self.asked = None

    async def answer(self) -> ev.NearbyGame | str:
        return await self._answers.receive()
