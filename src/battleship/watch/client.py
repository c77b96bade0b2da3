"""The watching end: a referee with no fleet, fed both logs of each match that it is shown."""

import math
from collections.abc import Iterable

import trio

from battleship.net.address import NetError
from battleship.net.multiplex import Multiplexer
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import ExitStatus
from battleship.protocol import limits
from battleship.protocol.errors import OutOfPlace
from battleship.protocol.frames import Goodbye
from battleship.protocol.log import Entry
from battleship.protocol.messages import Signed
from battleship.protocol.outcome import Presence, Stage
from battleship.protocol.party_frames import (
    PARTY_FRAMES,
    ROOM,
    WATCH,
    Clocks,
    Following,
    League,
    Part,
    PartyFrame,
    Ruling,
    StandingsFrame,
    Watch,
)
from battleship.protocol.record import Heading, Record
from battleship.protocol.referee import Referee
from battleship.protocol.wire import Map
from battleship.rules.ruleset import Role
from battleship.session.activity import Ending
from battleship.session.dialer import Admitted, Dialer
from battleship.session.setup import Setup
from battleship.session.visit import NO_PARTY, Visit
from battleship.watch import party_news
from battleship.watch.narration import WatcherNarrator

_NO_WATCHERS = "That game cannot be watched.\nIts host would have to give --watchers."
_NO_LONGER = "The host is back, but no longer allows watchers.\nThey would have to give --watchers."
_LET_IN = "You are watching. Each game is shown once it has begun."


class Watcher:
    """Follows a host's match, or every game of a party. It checks each signature itself."""

    def __init__(self, setup: Setup, dialer: Dialer) -> None:
        self._setup, self._visit = setup, Visit(setup, dialer)
        self._matches: dict[bytes, tuple[Record, WatcherNarrator]] = {}
        self._stage: Stage | None = None
        self._stays = False
        self._unconfirmed: set[bytes] = set()
        """Matches from before the last lost connection, which may have ended meanwhile."""

    async def run(self) -> Ending:
        await self._visit.run(self._request, self._watch)
        if self._stage is not None:
            over = self._stage is Stage.OVER
            return self._visit.ending(ExitStatus.DONE if over else ExitStatus.UNFINISHED)
        verdicts = [v for _, narrator in self._matches.values() for v in narrator.verdicts]
        return self._visit.ending(ExitStatus.of_games(verdicts))

    def do(self, command: Command, typed: str = "") -> None:
        raise Rejection(Why.NOT_NOW, "You are only watching. Type quit to leave.")

    def stop(self, patience: float) -> None:
        self._visit.stop()

    def _request(self, admitted: Admitted) -> Map:
        if WATCH not in admitted.host.peer.features:
            gone = NO_PARTY if self._stage else _NO_LONGER
            raise NetError(gone if self._visit.host else _NO_WATCHERS)
        return PARTY_FRAMES.write(Watch())

    async def _watch(self, admitted: Admitted) -> None:
        link, ending = Multiplexer(admitted.channel, read_ahead=True), None
        self._stays = self._setup.options.stays and ROOM in admitted.host.peer.features
        self._unconfirmed = set(self._matches)
        if self._stage is None and not self._matches:
            self._setup.show(ev.Notice(_LET_IN, while_waiting=True))
        async with link.running():
            while not isinstance(frame := await self._receive(link), Goodbye):
                self._take(frame)
            ending = frame
        over = self._stage is Stage.OVER
        if link.fault:
            self._give_verdicts()
            self._visit.fail(f"The host sent something that cannot be accepted: {link.fault}.")
        # An organiser who stops before the end may be back.
        elif (over and not self._stays) or (ending and (over or self._stage is None)):
            self._give_verdicts()
            self._visit.stop()
        elif self._stage is not None:
            self._visit.wait_for_party(may_have_missed_end=link.went_silent)

    async def _receive(self, link: Multiplexer) -> PartyFrame:
        while True:
            await self._setup.wait_for_room()
            waiting = self._stage is None and any(
                t.awaits_reveal for _, t in self._matches.values()
            )
            with trio.move_on_after(limits.REVEAL_SECONDS if waiting else math.inf):
                return await link.receive()
            self._give_verdicts()

    def _take(self, frame: PartyFrame) -> None:
        match frame:
            case Following(pairing) if pairing.id in self._matches:
                self._unconfirmed.discard(pairing.id)
            case Following(pairing, host, guest):
                self._drop_ended({host.name, guest.name})
                if len(self._matches) >= limits.PLAYERS:
                    self._drop(next(iter(self._matches)))
                record = Record(Heading(pairing, host, guest, Role.HOST, 0), Referee(pairing))
                self._matches[pairing.id] = (
                    record,
                    WatcherNarrator(record, friendly=bool(frame.friendly)),
                )
                self._show(self._matches[pairing.id][1].introduce())
            case Signed():
                self._apply(frame)
            case Clocks(match) if match in self._matches:
                self._setup.show(ev.Seen(match, party_news.clocks(frame)))
            case Part(match) if match in self._matches:
                self._drop(match)
            case League():
                self._setup.show(party_news.league(frame))
            case Ruling() if frame.match in self._matches:
                record, narrator = self._matches.pop(frame.match)
                self._show(narrator.news(waiting=False))
                self._setup.show(party_news.ruling(record.heading, frame, None))
            case StandingsFrame():
                self._stage = frame.stage
                playing = {row.name for row in frame.players if row.presence is Presence.PLAYING}
                hosts = {record.heading.host.name for record, _ in self._matches.values()}
                self._drop_ended(hosts - playing)
                self._setup.show(party_news.standings(frame, stays=self._stays))

    def _drop_ended(self, elsewhere: set[str]) -> None:
        """These players are in no match that we followed before the last lost connection."""
        for match in self._unconfirmed & self._matches.keys():
            heading = self._matches[match][0].heading
            if self._stage and elsewhere & {heading.host.name, heading.guest.name}:
                self._drop(match)

    def _drop(self, match: bytes) -> None:
        self._show(self._matches.pop(match)[1].news(waiting=False))
        self._setup.show(party_news.parted(match))

    def _apply(self, signed: Signed) -> None:
        claimed = Entry(signed).body
        if claimed.match not in self._matches:
            raise OutOfPlace("an entry belongs to no match that is being shown")
        (_, referee), narrator = self._matches[claimed.match]
        # After a reconnection, everything comes again from the first.
        if claimed.number > len(referee.logs[claimed.role]):
            referee.apply(entry := referee.logs.open(claimed.role, signed))
            self._show(narrator.news(entry))

    def _give_verdicts(self) -> None:
        for _, narrator in self._matches.values():
            self._show(narrator.news(waiting=False))

    def _show(self, events: Iterable[ev.Seen]) -> None:
        for event in events:
            self._setup.show(event)
