"""Running a plan under trio, until it ends or a signal ends it."""

import gc
import signal
import sys
from collections.abc import Callable
from functools import partial
from random import SystemRandom

import trio

from battleship.cli import USUAL_GC_THRESHOLD
from battleship.cli.plan import Plan, unfinished_party
from battleship.match.reminders import told_apart
from battleship.net.link import WaitForRoom, always_room
from battleship.player import events as ev
from battleship.player.interface import Player
from battleship.rules.ruleset import Role
from battleship.session.activity import Activity, Ending, run_for
from battleship.session.driver import Session
from battleship.session.inputs import Delayed
from battleship.session.setup import Setup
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
    wait_for_room: WaitForRoom = always_room,
    paced: bool = False,
) -> Ending:
    rng, pause = SystemRandom(), BOT_PAUSE if paced else 0
    show, faults = player.show, []

    def on_fault(message: str) -> None:
        faults.append(message)
        show(ev.Failed(message))

    if plan.bot:
        from battleship.player.computer import Computer, Mirrored

        player = Mirrored(Computer(plan.bot, rng, home, plan.games, pause, report=on_fault), player)
    setup = Setup.load(plan.role, plan.options, home, rng, player.show, wait_for_room)

    async def main() -> Ending:
        if not plan.to_watch:
            setup.store.report_lost()
        if plan.resume and (news := unfinished_party(home)):
            setup.show(ev.Notice(news, while_waiting=True))
        if plan.role is Role.GUEST and not plan.resume:
            from battleship.cli.joining import joining

            activity: Activity = joining(setup, plan.address, to_watch=plan.to_watch)
        else:
            activity = _session(plan, setup, shown, pause, on_fault)
        return await until_signalled(player, activity, on_signal)

    ending = trio.run(main)
    # A screen takes its messages with it, and the bot's author will want this one.
    return ending._replace(error=faults[-1]) if faults and not ending.error else ending


def _session(
    plan: Plan,
    setup: Setup,
    shown: ev.Listening | None,
    pause: float,
    on_fault: Callable[[str], None],
) -> Session:
    """For every command that is sure to be one match: `solo`, `host` and `resume`."""
    if plan.opponent:
        from battleship.session.solo import play_computer

        session = Session(setup, partial(play_computer, plan.opponent, pause, on_fault=on_fault))
    elif plan.port and shown:
        from battleship.cli.hosting import hosting

        session = hosting(setup, plan.port, plan.web, shown)
    else:
        from battleship.cli.joining import rejoining

        session = rejoining(setup, plan.address)
    if plan.resume:
        _reopen(session, plan.resume)
    return session


async def until_signalled(
    player: Player, activity: Activity, on_signal: Callable[[], None]
) -> Ending:
    """Run the activity, stopping it at any signal that asks us to leave."""
    gc.freeze()
    gc.set_threshold(*USUAL_GC_THRESHOLD)

    async def obey_signals() -> None:
        # One that was ignored when we started, as under nohup, stays ignored.
        wanted = [number for number in _LEAVE_ON if signal.getsignal(number) != signal.SIG_IGN]
        with trio.open_signal_receiver(*wanted) as signals:
            async for _ in signals:
                on_signal()
                activity.stop(_SIGNAL_PATIENCE)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(obey_signals)
        ending = await run_for(player, activity)
        nursery.cancel_scope.cancel()
    return ending


def _reopen(session: Session, journal: Journal) -> None:
    stored, name = session.store.holding(journal), journal.saved.opponent
    opponent = told_apart(name, stored.opponent_key, session.store.home.bookmarks(stored.role))
    session.reopen(stored)
    session.handle(Delayed(f"{opponent} did not come back in time.\nThe match is still saved."))
    if not session.options.solo:
        waiting = f"Your match with {opponent} resumes when they are back."
        waiting += " You have more than one under that name." * (opponent != name)
        session.show(ev.Notice(waiting, while_waiting=True))
