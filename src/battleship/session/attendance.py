"""What a guest does in place of taking a seat."""

from typing import Protocol

from battleship.net.channel import Channel
from battleship.player.commands import Command
from battleship.player.events import ExitStatus
from battleship.protocol.party_frames import Enter, Watch


class Attendance(Protocol):
    """Watching, or playing at a party. It outlasts any one connection."""

    host_key: bytes

    @property
    def status(self) -> ExitStatus:
        """The exit status, if the program were to end now."""

    def request(self) -> Watch | Enter:
        """What to ask for in the next handshake."""

    async def attend(self, channel: Channel) -> None:
        """Until the connection ends."""

    def do(self, command: Command, typed: str) -> None:
        """Raises `Rejection`."""
