"""What someone with no fleet knows of the matches that they follow, folded from their events."""

from battleship.player import events as ev
from battleship.player.events import Event
from battleship.player.view import View


class WatchedMatches:
    """A `View` of each match under way, with its host as "you"."""

    def __init__(self) -> None:
        self.matches: dict[bytes, View] = {}
        self._parted: list[bytes] = []

    def apply(self, event: Event) -> None:
        if isinstance(event, ev.Seen):
            if event.match not in self.matches:
                self.matches[event.match] = View()
            self.matches[event.match].apply(event.event)
            for match in self._parted:
                self.matches.pop(match, None)
            # It is kept until the next event, since whoever tells of this one needs it.
            self._parted = [event.match] * isinstance(event.event, ev.Parted)
        elif isinstance(event, ev.Ruling):
            self.matches.pop(event.match, None)
