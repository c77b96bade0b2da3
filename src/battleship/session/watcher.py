"""The watching end: a referee with no fleet, fed both logs of each match that it is shown."""

import math
from collections.abc import Iterable

import trio

from battleship.match import party_news
from battleship.match.spectator import Spectator
from battleship.net.channel import Channel
from battleship.net.multiplex import Multiplexer
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import ExitStatus
from battleship.protocol import limits
from battleship.protocol.errors import OutOfPlace
from battleship.protocol.frames import Goodbye
from battleship.protocol.log import Entry
from battleship.protocol.messages import Signed
from battleship.protocol.outcome import Stage
from battleship.protocol.party_frames import (
    Clocks,
    Following,
    PartyFrame,
    Ruling,
    StandingsFrame,
    Watch,
)
from battleship.protocol.record import Heading, Record
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import Role
from battleship.session import inputs as on
from battleship.session.driver import Session

_LET_IN = "You are watching. Each game is shown once it has begun."


class Watcher:
    """Follows a host's match, or every game of a party. It checks each signature itself."""

    def __init__(self, session: Session, host_key: bytes) -> None:
        self._session, self.host_key = session, host_key
        self._matches: dict[bytes, tuple[Record, Spectator]] = {}
        self._stage: Stage | None = None

    @property
    def status(self) -> ExitStatus:
        if self._stage is not None:
            return ExitStatus.DONE if self._stage is Stage.OVER else ExitStatus.UNFINISHED
        return ExitStatus.of_games([v for _, told in self._matches.values() for v in told.verdicts])

    def request(self) -> Watch:
        return Watch()

    def do(self, command: Command, typed: str) -> None:
        raise Rejection(Why.NOT_NOW, "You are only watching. Type quit to leave.")

    async def attend(self, channel: Channel) -> None:
        link, ending = Multiplexer(channel), None
        if self._stage is None and not self._matches:
            self._session.show(ev.Notice(_LET_IN, while_waiting=True))
        async with link.running():
            while not isinstance(frame := await self._receive(link), Goodbye):
                self._take(frame)
            ending = frame
        if link.fault:
            self._give_verdicts()
            self._session.fail(f"The host sent something that cannot be accepted: {link.fault}.")
        # An organiser who stops before the end may be back.
        elif self._stage is Stage.OVER or (ending and self._stage is None):
            self._give_verdicts()
            self._session.handle(on.Stop())

    async def _receive(self, link: Multiplexer) -> PartyFrame:
        while True:
            await self._session.wait_for_room()
            waiting = self._stage is None and any(
                t.awaits_reveal for _, t in self._matches.values()
            )
            with trio.move_on_after(limits.REVEAL_SECONDS if waiting else math.inf):
                return await link.receive()
            self._give_verdicts()

    def _take(self, frame: PartyFrame) -> None:
        match frame:
            case Following(pairing, host, guest) if pairing.id not in self._matches:
                if len(self._matches) >= limits.PLAYERS:
                    # Their ends were missed while the link was down.
                    del self._matches[next(iter(self._matches))]
                record = Record(Heading(pairing, host, guest, Role.HOST, 0), Referee(pairing))
                self._matches[pairing.id] = record, Spectator(record)
                self._show(self._matches[pairing.id][1].introduce())
            case Signed():
                self._apply(frame)
            case Clocks(match, host, guest) if match in self._matches:
                self._session.show(ev.Seen(match, ev.ForfeitClock(host, guest)))
            case Ruling() if frame.match in self._matches:
                record, spectator = self._matches.pop(frame.match)
                self._show(spectator.news(waiting=False))
                self._session.show(party_news.ruled(record.heading, frame, None))
            case StandingsFrame():
                self._stage = frame.stage
                self._session.show(party_news.standings(frame))

    def _apply(self, signed: Signed) -> None:
        claimed = Entry(signed).body
        if claimed.match not in self._matches:
            raise OutOfPlace("an entry belongs to no match that is being shown")
        (_, referee), spectator = self._matches[claimed.match]
        # After a reconnection, everything comes again from the first.
        if claimed.number > len(referee.logs[claimed.role]):
            referee.apply(entry := referee.logs.open(claimed.role, signed))
            self._show(spectator.news(entry))

    def _give_verdicts(self) -> None:
        for _, spectator in self._matches.values():
            self._show(spectator.news(waiting=False))

    def _show(self, events: Iterable[ev.Seen]) -> None:
        for event in events:
            self._session.show(event)
