"""The commands that play or watch: open the port, show the first screen, then load the rest."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace

from battleship.cli.plan import Plan, make_plan
from battleship.player import events as ev
from battleship.player.events import Event, ExitStatus
from battleship.session.listening import listening
from battleship.store.home import Home
from battleship.ui.lines.output import Output
from battleship.ui.terminal.streams import is_terminal


def play(args: argparse.Namespace, home: Home, output: Output, *, screen: bool) -> ExitStatus:
    typed = is_terminal(sys.stdin)
    if args.command == "resume":
        from battleship.cli.past import catch_up

        catch_up(args, home, output, bookmarks_only=True)
    plan = make_plan(args, home, can_ask=typed and not args.json)
    if getattr(args, "name", None):
        home.remember(name=args.name)
    screen = screen and not plan.options.watch
    return _on_screen(plan, home, output) if screen else _in_lines(plan, home, output, typed)


def _on_screen(plan: Plan, home: Home, output: Output) -> ExitStatus:
    from battleship.ui.pages.match.screen import Screen

    with Screen(output.look, watching=plan.bot is not None) as screen:
        shown = _announce(plan, screen.show)
        screen.paint()
        from battleship.cli.running import run

        status, error = run(plan, home, screen, shown, on_signal=screen.dismiss, paced=True)
    if error:
        output.error(error)
    return status


def _in_lines(plan: Plan, home: Home, output: Output, typed: bool) -> ExitStatus:
    from battleship.ui.lines.jsonlines import JsonWriter
    from battleship.ui.lines.plain import PlainWriter

    watching = plan.bot is not None or plan.options.watch
    writer = JsonWriter(output) if output.as_json else PlainWriter(output, watching=watching)
    with output.queued() as queue:
        shown = _announce(plan, writer.show)
        from battleship.cli.running import run
        from battleship.ui.lines.frontend import LineFrontEnd

        player = LineFrontEnd(writer, output, queue, typed=typed, watching=watching)
        return run(plan, home, player, shown, on_signal=queue.hurry, congested=queue.is_full)[0]


def _announce(plan: Plan, show: Callable[[Event], None]) -> ev.Listening | None:
    if plan.port is None:
        return None
    shown = listening(plan.port, plan.options.code, plan.options.rules, plan.web)
    shown = replace(shown, watchers=plan.options.watchers)
    show(shown)
    for port in (plan.port, plan.web):
        if port and port.notice:
            show(ev.Notice(port.notice))
    return shown
