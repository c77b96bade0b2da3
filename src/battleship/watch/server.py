"""Letting watchers in, and sending each of them the logs at its own pace."""

from dataclasses import dataclass, field
from itertools import islice

import trio

from battleship.net.channel import Channel, Refused
from battleship.net.handshake import GreetedGuest
from battleship.net.listener import Serve
from battleship.net.multiplex import Multiplexer
from battleship.protocol import limits
from battleship.protocol.frames import Cause, Goodbye, Welcome
from battleship.protocol.outcome import Stage
from battleship.protocol.party_frames import Clocks, Following, League, Part, PartyFrame, Ruling
from battleship.protocol.record import Record
from battleship.protocol.wire import Map
from battleship.rules.ruleset import Role

_BATCH = 32
_MOST_BEHIND = 256
"""Matches that one watcher may have left to read. Past that it is cut off, and starts again."""


@dataclass(eq=False)
class _Followed:
    record: Record
    public: dict[Role, int]
    """How much of each log may be shown."""
    friendly: bool
    ending: Ruling | Part | None = None


@dataclass(eq=False)
class _Watcher:
    link: Multiplexer
    behind: dict[_Followed, None]
    """The matches that have something new for it, in order."""
    standings: Map | None
    stays: bool
    """Whether it is shown friendly matches and the league, and stays after a tournament."""
    final: Map | None = None
    """Final standings that are yet to be sent, which no later ones may replace."""
    sent: dict[_Followed, dict[Role, int]] = field(default_factory=dict)
    woken: trio.Event = field(default_factory=trio.Event)


class WatchServer:
    """Everyone who is watching. Nothing that they do, or fail to read, reaches a game."""

    def __init__(self) -> None:
        self._matches: dict[bytes, _Followed] = {}
        self._standings: Map | None = None
        self._league: League | None = None
        self._watchers: set[_Watcher] = set()
        self._ending = False

    def follow(self, record: Record) -> None:
        """Show a host's match in place of any other, if both of its players have agreed."""
        if record.referee.may_be_watched:
            if record.heading.pairing.id not in self._matches:
                self._matches.clear()
            self.show(record)

    def show(self, record: Record, *, friendly: bool = False) -> None:
        """Let them see all that this match's logs now hold."""
        public = {role: len(record.referee.logs[role]) for role in Role}
        followed = self._matches.setdefault(
            record.heading.pairing.id, _Followed(record, {}, friendly)
        )
        if followed.public != public:
            followed.public = public
            self._tell(followed)

    def conclude(self, match: bytes, ending: Ruling | Part | None) -> None:
        """Those who come later will not be shown that match."""
        if followed := self._matches.pop(match, None):
            followed.ending = ending or Part(match)
            self._tell(followed)

    def show_standings(self, standings: Map) -> None:
        self._standings = standings
        for watcher in self._watchers:
            _queue(watcher, standings)

    def show_league(self, league: League) -> None:
        self._league = league
        for watcher in self._watchers:
            if watcher.stays:
                watcher.link.post(league)

    def post(self, clocks: Clocks) -> None:
        """Only to those who are up to date with that match, for whom alone it is news."""
        followed = self._matches.get(clocks.match)
        for watcher in self._watchers:
            if followed in watcher.sent and followed not in watcher.behind:
                watcher.link.post(clocks)

    async def dismiss(self, patience: float = 0.3) -> None:
        """Give each so many seconds to be sent the rest, and a goodbye."""
        self._ending = True
        for watcher in self._watchers:
            watcher.woken.set()
        with trio.move_on_after(patience):
            while self._watchers:  # noqa: ASYNC110, since it is for a moment only
                await trio.sleep(0.02)

    def admit(self, channel: Channel, guest: GreetedGuest, *, stays: bool = False) -> Serve:
        """Raises `Refused`."""
        if guest.barred:
            raise Refused(guest.barred, guest.barred.sentence)
        if len(self._watchers) >= limits.WATCHERS:
            raise Refused(
                Cause.FULL, f"There are {limits.WATCHERS} watchers already, which is the limit."
            )
        link = Multiplexer(channel, Welcome(guest.peer.pairing.id, settle=False))
        shown = (followed for followed in self._matches.values() if stays or not followed.friendly)
        watcher = _Watcher(link, dict.fromkeys(shown), None, stays)
        if self._standings:
            _queue(watcher, self._standings)
        if self._league and stays:
            link.post(self._league)
        self._watchers.add(watcher)

        async def serve() -> None:
            try:
                async with link.running(), trio.open_nursery() as nursery:
                    nursery.start_soon(_until_goodbye, link, nursery.cancel_scope)
                    await self._send(watcher, link)
                    nursery.cancel_scope.cancel()
            finally:
                self._watchers.discard(watcher)

        return serve

    def _tell(self, followed: _Followed) -> None:
        for watcher in self._watchers:
            if followed.friendly and not watcher.stays:
                continue
            watcher.behind[followed] = None
            watcher.woken.set()
            if len(watcher.behind) > _MOST_BEHIND:
                watcher.link.cut()

    async def _send(self, watcher: _Watcher, link: Multiplexer) -> None:
        while True:
            watcher.woken = trio.Event()
            while watcher.behind:
                await link.send(*_next_frames(watcher, next(iter(watcher.behind))))
                # One who never catches up must still get the standings. The final ones come last.
                if watcher.standings and not watcher.final:
                    break
            if final := watcher.final:
                watcher.final = None
                await link.send(final)
                if not watcher.stays:
                    return
            elif standings := watcher.standings:
                watcher.standings = None
                await link.send(standings)
            elif self._ending:
                return
            else:
                await watcher.woken.wait()


def _queue(watcher: _Watcher, standings: Map) -> None:
    if standings["stage"] == Stage.OVER:
        watcher.final, watcher.standings = standings, None
    else:
        watcher.standings = standings
    watcher.woken.set()


def _next_frames(watcher: _Watcher, followed: _Followed) -> list[PartyFrame]:
    heading, referee = followed.record
    frames: list[PartyFrame] = []
    if followed not in watcher.sent:
        watcher.sent[followed] = dict.fromkeys(Role, 0)
        frames.append(
            Following(heading.pairing, heading.host, heading.guest, followed.friendly or None)
        )
    sent = watcher.sent[followed]
    unsent = referee.logs.interleaved(sent.copy())
    public = (entry for entry in unsent if entry.body.number <= followed.public[entry.body.role])
    for entry in islice(public, _BATCH):
        sent[entry.body.role] = entry.body.number
        frames.append(entry.signed)
    # It goes to the back if it has more, so that a long match does not hold up the others.
    del watcher.behind[followed]
    if sent != followed.public:
        watcher.behind[followed] = None
    elif followed.ending:
        frames.append(followed.ending)
        del watcher.sent[followed]
    return frames


async def _until_goodbye(link: Multiplexer, scope: trio.CancelScope) -> None:
    while not isinstance(await link.receive(), Goodbye):
        pass
    scope.cancel()
