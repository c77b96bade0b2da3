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
_PACE_SECONDS = 0.002
"""For each watcher that there is, news is gathered so much longer, so that many cost few writes."""
_MOST_BEHIND = 256
"""Matches that one watcher may have left to read. Past that it is cut off, and starts again."""


@dataclass(eq=False)
class _Followed:
    record: Record
    public: dict[Role, int]
    """How much of each log may be shown."""
    friendly: bool
    clocks: Clocks | None = None
    ending: Ruling | Part | None = None


@dataclass
class _Sent:
    """How much of one match a watcher has had."""

    entries: dict[Role, int] = field(default_factory=lambda: dict.fromkeys(Role, 0))
    clocks: Clocks | None = None


@dataclass(eq=False)
class _Watcher:
    """Of all that changes, only the latest is kept for it, so a slow one costs no more."""

    link: Multiplexer
    behind: dict[_Followed, None]
    """The matches that have something new for it, in order."""
    stays: bool
    """Whether it is shown friendly matches and the league, and stays after a tournament."""
    league: League | None
    standings: Map | None = None
    final: Map | None = None
    """Final standings that are yet to be sent, which no later ones may replace."""
    sent: dict[_Followed, _Sent] = field(default_factory=dict)
    woken: trio.Event = field(default_factory=trio.Event)


class WatchServer:
    """Everyone who is watching. Nothing that they do, or fail to read, reaches a game."""

    def __init__(self) -> None:
        self._matches: dict[bytes, _Followed] = {}
        self._standings: Map | None = None
        self._league: League | None = None
        self._watchers: list[_Watcher] = []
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
        followed.record = record  # it is another object once the match has been opened again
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
                watcher.league = league
                watcher.woken.set()

    def show_clocks(self, clocks: Clocks) -> None:
        if followed := self._matches.get(clocks.match):
            followed.clocks = clocks
            self._tell(followed)

    async def dismiss(self, patience: float = 0.3) -> None:
        """Give each so many seconds to be sent the rest, and a goodbye."""
        self._ending = True
        for watcher in self._watchers:
            watcher.woken.set()
        with trio.move_on_after(patience):
            while self._watchers:  # noqa: ASYNC110, since it is for a moment only
                await trio.sleep(0.02)

    async def admit(
        self, channel: Channel, guest: GreetedGuest, asked: Map, *, stays: bool = False
    ) -> Serve:
        """Raises `Refused`."""
        if guest.barred:
            raise Refused(guest.barred, guest.barred.sentence)
        if len(self._watchers) >= limits.WATCHERS:
            raise Refused(
                Cause.FULL, f"There are {limits.WATCHERS} watchers already, which is the limit."
            )
        link = Multiplexer(channel, Welcome(guest.peer.pairing.id, settle=False), queued=0)
        shown = (followed for followed in self._matches.values() if stays or not followed.friendly)
        watcher = _Watcher(link, dict.fromkeys(shown), stays, self._league if stays else None)
        if self._standings:
            _queue(watcher, self._standings)
        self._watchers.append(watcher)

        async def serve() -> None:
            try:
                async with link.running(), trio.open_nursery() as nursery:
                    nursery.start_soon(_until_goodbye, link, nursery.cancel_scope)
                    await self._send(watcher, link)
                    link.see_off()
                    nursery.cancel_scope.cancel()
            finally:
                self._watchers.remove(watcher)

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
            frames: list[PartyFrame | Map] = []
            while watcher.behind and len(frames) < _BATCH:
                frames += _next_frames(watcher, next(iter(watcher.behind)))
            # One who never catches up must still get the standings. The final ones come last.
            if watcher.final and not watcher.behind:
                frames.append(watcher.final)
                watcher.final = None
                if not watcher.stays:
                    await link.send(*frames)
                    return
            if not watcher.final:
                frames += filter(None, (watcher.standings, watcher.league))
                watcher.standings = watcher.league = None
            if frames:
                await link.send(*frames)
                await trio.sleep(0 if watcher.behind else _PACE_SECONDS * len(self._watchers))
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
        watcher.sent[followed] = _Sent()
        frames.append(
            Following(heading.pairing, heading.host, heading.guest, followed.friendly or None)
        )
    sent = watcher.sent[followed]
    unsent = referee.logs.interleaved(sent.entries.copy())
    public = (entry for entry in unsent if entry.body.number <= followed.public[entry.body.role])
    for entry in islice(public, _BATCH):
        sent.entries[entry.body.role] = entry.body.number
        frames.append(entry.signed)
    # It goes to the back if it has more, so that a long match does not hold up the others.
    del watcher.behind[followed]
    if any(sent.entries[role] < count for role, count in followed.public.items()):
        watcher.behind[followed] = None
    elif followed.ending:
        frames.append(followed.ending)
        del watcher.sent[followed]
    elif followed.clocks and followed.clocks is not sent.clocks:
        frames.append(followed.clocks)
        sent.clocks = followed.clocks
    return frames


async def _until_goodbye(link: Multiplexer, scope: trio.CancelScope) -> None:
    while not isinstance(await link.receive(), Goodbye):
        pass
    scope.cancel()
