"""Running a plan under trio, until the session ends or a signal ends it."""

import gc
import signal
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from random import SystemRandom

import trio

from battleship.cli import USUAL_GC_THRESHOLD
from battleship.cli.plan import Plan
from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.player.interface import Player
from battleship.session.driver import Session
from battleship.session.inputs import Delayed, Stop
from battleship.store.home import Home
from battleship.store.journal import Journal

if sys.platform == "win32":
    _LEAVE_ON = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
else:
    _LEAVE_ON = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_SIGNAL_PATIENCE = 0.2
"""Seconds to wait for a last acknowledgement. With the goodbye, a signal ends us within 2."""
BOT_PAUSE = 0.7
"""Seconds before the computer's call, so that the last shot is seen to land first."""


def run(
    plan: Plan,
    home: Home,
    player: Player,
    shown: ev.Listening | None,
    *,
    on_signal: Callable[[], None] = lambda: None,
    congested: Callable[[], bool] = lambda: False,
    paced: bool = False,
) -> tuple[ExitStatus, str]:
    """The exit status, and the error that ended the session, if one did."""
    rng, pause = SystemRandom(), BOT_PAUSE if paced else 0

    async def connect(session: Session) -> None:
        if plan.resume:
            _reopen(session, plan.resume)
        if plan.options.solo:
            from battleship.session.solo import play_computer

            await play_computer(session, plan.options.solo, rng, pause)
        elif plan.port and shown:
            from battleship.session.host import host

            await host(session, plan.port, shown, plan.web)
        else:
            from battleship.session.route import join

            await join(session, plan.address)

    def stop() -> None:
        on_signal()
        session.handle(Stop(patience=_SIGNAL_PATIENCE))

    if plan.bot:
        from battleship.player.computer import Computer, Watched

        player = Watched(Computer(plan.bot, rng, home, plan.games, pause), player)
    session = Session(plan.role, plan.options, home, player, rng, congested)
    return trio.run(until_signalled, partial(session.run, connect), stop), session.error


async def until_signalled(
    work: Callable[[], Awaitable[ExitStatus]], stop: Callable[[], None]
) -> ExitStatus:
    """Do the work, calling `stop` at each signal that asks us to leave."""
    gc.freeze()
    gc.set_threshold(*USUAL_GC_THRESHOLD)

    async def obey_signals() -> None:
        # One that was ignored when we started, as under nohup, stays ignored.
        wanted = [number for number in _LEAVE_ON if signal.getsignal(number) != signal.SIG_IGN]
        with trio.open_signal_receiver(*wanted) as signals:
            async for _ in signals:
                stop()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(obey_signals)
        status = await work()
        nursery.cancel_scope.cancel()
    return status


def _reopen(session: Session, journal: Journal) -> None:
    opponent = journal.saved.bookmark.opponent
    session.reopen(session.store.holding(journal))
    session.handle(Delayed(f"{opponent} did not come back in time.\nThe match is still saved."))
    if not session.options.solo:
        waiting = f"Your match with {opponent} resumes when they are back."
        session.show(ev.Notice(waiting, while_waiting=True))
