"""The one interface between a match and whoever plays it: a screen, a pipe or a bot."""

from typing import Protocol

from battleship.player.commands import Command
from battleship.player.events import Event


class Do(Protocol):
    """How a player sends a command."""

    def __call__(self, command: Command, typed: str = "") -> None:
        """Carry out a command. Its events, `Rejected` included, are shown before this returns."""


class Player(Protocol):
    """Whoever has a seat: it is shown events, and sends commands."""

    def show(self, event: Event) -> None:
        """Take note of an event. This must be quick, and must not send a command."""

    async def play(self, do: Do) -> None:
        """Send commands. Return once `Ended` has been shown, and there is no more to look at."""
