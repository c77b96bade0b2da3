"""Letting a question in, within limits, and answering it off the event loop.

Nothing here is shown or logged, so the host's player never hears that a hint was asked for.
"""

import contextlib
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial

import trio

from battleship.coach_server.games import (
    KeptMatch,
    SeenGame,
    as_seen,
    find_kept,
    game_in,
    not_held,
    role_in,
)
from battleship.net.channel import Channel, Closed, Refused
from battleship.net.handshake import GreetedGuest
from battleship.net.listener import Serve
from battleship.protocol import limits, schema
from battleship.protocol.coach_frames import COACH_FRAMES, CoachFrame, NoAdvice, Question, Wanted
from battleship.protocol.frames import Heartbeat, Refuse, Welcome
from battleship.protocol.record import Record
from battleship.protocol.wire import Map
from battleship.rules.ruleset import Role
from battleship.store.home import Home

_Work = Callable[[], list[Map]]
_Think = Callable[[_Work], Awaitable[list[Map]]]

_PER_MINUTE = {Wanted.HINT: limits.HINTS_PER_MINUTE, Wanted.REVIEW: limits.REVIEWS_PER_MINUTE}
_BATCH = 32


class CoachServer:
    """Answers one question on each connection, for a player in the match that it is about."""

    def __init__(self, home: Home, live: Callable[[bytes], Record | None], think: _Think) -> None:
        """`live` gives a match that is under way, by its id. `think` works out the reviews."""
        self._home, self._live = home, live
        # A hint takes a moment and may be against a clock, so it waits behind no review.
        self._think: dict[Wanted, _Think] = {
            Wanted.HINT: trio.to_thread.run_sync,
            Wanted.REVIEW: think,
        }
        self._queues = {wanted: trio.StrictFIFOLock() for wanted in Wanted}
        self._disk = trio.CapacityLimiter(1)
        self._recent: deque[tuple[float, bytes, Wanted]] = deque()

    async def admit(self, channel: Channel, guest: GreetedGuest, asked: Map) -> Serve:
        """Raises `Refused` or `Malformed`. No code is needed, since the key has played here."""
        question, key = schema.read(Question, asked), guest.peer.pairing.guest_key
        work = await self._work_for(question, key)
        self._count(key, question.wanted)

        async def serve() -> None:
            with contextlib.suppress(Closed):
                await channel.send(Welcome(question.match, settle=False))
                frames = await _with_heartbeats(channel, partial(self._do, question.wanted, work))
                for start in range(0, len(frames), _BATCH):
                    if not await _sent(channel, *frames[start : start + _BATCH]):
                        return
                await channel.linger()

        return serve

    async def _work_for(self, question: Question, key: bytes) -> _Work:
        if live := self._live(question.match):
            role = role_in(live.heading, key)
            if game := game_in(live.referee, question.game):
                seen = as_seen(live.heading, game, role, question)
                return partial(_answer, question.wanted, seen)
        if question.wanted is Wanted.REVIEW:
            find = partial(find_kept, self._home, question.match)
            if kept := await trio.to_thread.run_sync(find, limiter=self._disk):
                return partial(_answer_from_disk, kept, role_in(kept.heading, key), question)
        raise not_held()

    def _count(self, key: bytes, wanted: Wanted) -> None:
        now, most = trio.current_time(), _PER_MINUTE[wanted]
        while self._recent and self._recent[0][0] <= now - 60:
            self._recent.popleft()
        if sum(earlier[1:] == (key, wanted) for earlier in self._recent) >= most:
            raise Refused(
                NoAdvice.TOO_OFTEN,
                f"The coach gives each player {most} {wanted}s a minute. Wait, and ask again.",
            )
        if self._queues[wanted].statistics().tasks_waiting >= limits.QUESTIONS_WAITING:
            raise Refused(NoAdvice.BUSY, "The coach is busy with others. Ask again in a moment.")
        self._recent.append((now, key, wanted))

    async def _do(self, wanted: Wanted, work: _Work) -> list[Map]:
        async with self._queues[wanted]:
            return await self._think[wanted](work)


async def _with_heartbeats(channel: Channel, work: Callable[[], Awaitable[list[Map]]]) -> list[Map]:
    """What the work gives, or nothing if the asker has gone. Work that has not begun is dropped."""
    frames: list[Map] = []
    done = trio.Event()

    async def run() -> None:
        frames.extend(await work())
        done.set()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(run)
        while True:
            with trio.move_on_after(limits.HEARTBEAT_SECONDS):
                await done.wait()
                return frames
            if not await _sent(channel, COACH_FRAMES.write(Heartbeat(0, 0))):
                nursery.cancel_scope.cancel()
                break
    return []


async def _sent(channel: Channel, *frames: Map) -> bool:
    """False if the asker has gone, or has stopped reading."""
    with contextlib.suppress(Closed), trio.move_on_after(limits.SILENCE_SECONDS):
        await channel.send(*frames)
        return True
    return False


def _answer(wanted: Wanted, game: SeenGame) -> list[Map]:
    from battleship.coach_server import answers  # heavy, and most hosts are asked nothing

    give = answers.give_hint if wanted is Wanted.HINT else answers.give_review
    try:
        frames: list[CoachFrame] = give(game)
    except Refused as refusal:
        return _refusing(refusal)
    return list(map(COACH_FRAMES.write, frames))


def _answer_from_disk(kept: KeptMatch, role: Role, question: Question) -> list[Map]:
    try:
        if not (game := game_in(kept.referee(question.game), question.game)):
            raise not_held()
        return _answer(question.wanted, as_seen(kept.heading, game, role, question))
    except Refused as refusal:
        return _refusing(refusal)


def _refusing(refusal: Refused) -> list[Map]:
    return [COACH_FRAMES.write(Refuse(refusal.cause, str(refusal)))]
