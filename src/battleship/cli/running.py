"""Running a plan under trio, until the session ends or a signal ends it."""

import signal
import sys
from collections.abc import Callable
from random import SystemRandom

import trio

from battleship.cli.plan import Plan
from battleship.net.address import Address
from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.player.interface import Player
from battleship.session.driver import Session
from battleship.store.files import StoreError
from battleship.store.home import Bookmark, Home

if sys.platform == "win32":
    _LEAVE_ON = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
else:
    _LEAVE_ON = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_BOT_PAUSE = 0.7
"""Seconds before the computer's call, so that someone watching a screen can follow it."""


def run(
    plan: Plan,
    home: Home,
    player: Player,
    shown: ev.Listening | None,
    *,
    on_signal: Callable[[], None] = lambda: None,
    paced: bool = False,
) -> tuple[ExitStatus, str]:
    """The exit status, and the error that ended the session, if one did."""
    rng, pause = SystemRandom(), _BOT_PAUSE if paced else 0

    async def connect(session: Session) -> None:
        if plan.resume:
            _reopen(session, plan, plan.resume)
        if plan.options.solo:
            from battleship.session.solo import play_computer

            await play_computer(session, plan.options.solo, rng, pause)
        elif plan.port and shown:
            from battleship.session.host import host

            await host(session, plan.port, shown)
        else:
            from battleship.session.route import join

            await join(session, plan.address)

    async def obey_signals() -> None:
        # One that was ignored when we started, as under nohup, stays ignored.
        wanted = [number for number in _LEAVE_ON if signal.getsignal(number) != signal.SIG_IGN]
        with trio.open_signal_receiver(*wanted) as signals:
            async for _ in signals:
                on_signal()
                session.stop()

    async def main() -> ExitStatus:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(obey_signals)
            status = await session.run(connect)
            nursery.cancel_scope.cancel()
        return status

    if plan.bot:
        from battleship.player.computer import Computer, Watched

        player = Watched(Computer(plan.bot, rng, home, plan.games, pause), player)
    session = Session(plan.role, plan.options, home, player, rng)
    return trio.run(main), session.last_error


def _reopen(session: Session, plan: Plan, mark: Bookmark) -> None:
    here = Address(plan.port.bind, plan.port.number) if plan.port else Address("", 0)
    ledger = session.shelf.reopen(mark.match, plan.address or here, mark.opponent_key)
    if ledger is None:
        session.shelf.give_up([mark])
        raise StoreError(
            f"The match with {mark.opponent} cannot be resumed: its journal is empty, or belongs "
            "to another identity.\nStart a new one with host, join or solo."
        )
    session.seat(ledger, ledger.heading.person(mark.role.other), resumed=True)
    session.why_alone = f"{mark.opponent} did not come back in time.\nThe match is still saved."
    if not plan.options.solo:
        session.show(ev.Notice(f"Your match with {mark.opponent} resumes when they are back."))
