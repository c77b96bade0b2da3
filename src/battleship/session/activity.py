"""What a command runs for its player: a match, watching, or either side of a party."""

from typing import NamedTuple, Protocol

import trio

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection
from battleship.player.events import ExitStatus
from battleship.player.interface import Do, Player

QUIT_SECONDS = 2


class Ending(NamedTuple):
    """How an activity ended."""

    status: ExitStatus
    message: str = ""
    """A last word for the player."""
    error: str = ""
    """What ended it, if an error did. The player has been shown it."""


class Activity(Protocol):
    """Takes a player's commands until it ends."""

    async def run(self) -> Ending: ...

    def do(self, command: Command, typed: str = "") -> None:
        """Any command but `Quit`. Raises `Rejection`."""

    def stop(self, patience: float) -> None:
        """End soon, waiting at most this many seconds for the other side's last word."""


async def run_for(player: Player, activity: Activity) -> Ending:
    """Run the two side by side, until both have finished."""
    async with trio.open_nursery() as nursery:
        nursery.start_soon(player.play, commands_to(activity, player))
        ending = await activity.run()
        player.show(ev.Ended(ending.status, ending.message))
    return ending


def commands_to(activity: Activity, player: Player) -> Do:
    def do(command: Command, typed: str = "") -> None:
        try:
            if isinstance(command, cmd.Quit):
                activity.stop(QUIT_SECONDS)
            else:
                activity.do(command, typed)
        except Rejection as rejection:
            player.show(ev.Rejected(typed, rejection.why, str(rejection)))

    return do


def refusal(command: Command, message: str) -> Rejection:
    """For a command that cannot apply now. A line that meant nothing keeps its own explanation."""
    if isinstance(command, cmd.Unreadable):
        return Rejection(command.why, command.message)
    return Rejection(cmd.Why.NOT_NOW, message)
