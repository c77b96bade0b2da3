"""Reopening a finished match, only to hand over a reveal or an acknowledgement that got lost."""

from collections.abc import Callable

import trio

from battleship.match.narration import game_over
from battleship.match.stored import Ledger
from battleship.net.channel import Channel
from battleship.net.link import Link
from battleship.player import events as ev
from battleship.player.events import Event
from battleship.protocol import limits
from battleship.protocol.frames import Frame
from battleship.protocol.game import State


class Settlement:
    """It owns the ledger, and closes it. A match that a live link does not settle is given up."""

    def __init__(
        self, ledger: Ledger, channel: Channel, show: Callable[[Event], None], *opening: Frame
    ) -> None:
        self._ledger, self._show = ledger, show
        self._link = Link(channel, ledger, self._step, opening)
        self._give_up = False
        self._closed = trio.Event()

    async def run(self) -> None:
        link = self._link
        try:
            with trio.move_on_after(limits.REVEAL_SECONDS) as patience:
                await link.run()
            withheld = patience.cancelled_caught and not link.silent
            self._give_up |= withheld or bool(link.fault or link.goodbye)
            self._report()
        finally:
            self._ledger.close(give_up=self._give_up)
            self._closed.set()

    async def interrupt(self) -> None:
        """Let go of the journal, since the same guest has come back by another connection."""
        self._link.drop()
        await self._closed.wait()

    def _step(self) -> None:
        ledger = self._ledger
        if ledger.may_sign and ledger.seat.state is State.REVEALING:
            try:
                if reveal := ledger.seat.owed():
                    ledger.write(reveal)
            except OSError:
                self._give_up = True
        self._link.stir(ack=ledger.owes_ack)
        if self._link.synced and (self._give_up or not ledger.unfinished):
            self._link.leave()

    def _report(self) -> None:
        ledger, game = self._ledger, self._ledger.referee.game
        result = ledger.referee.result(game) if game else None
        if game and result and (self._give_up or not ledger.unfinished):
            verdict = game_over(ledger.record, game, result, ledger.role, None).message
            opponent = ledger.heading.person(ledger.role.other).name
            self._show(ev.Notice(f"Your last match with {opponent} is settled. {verdict}"))
