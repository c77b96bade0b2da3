"""The commands that play or watch: open the port, show the first screen, then load the rest."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from battleship.bots.level import Level
from battleship.cli.arguments import parse
from battleship.cli.plan import Plan, make_plan
from battleship.player import events as ev
from battleship.player.events import Event, ExitStatus
from battleship.session.listening import announce, listening
from battleship.store.home import Home
from battleship.ui.lines.output import Output
from battleship.ui.terminal.streams import is_terminal


class ScreenExit(NamedTuple):
    """How playing on the screen ended."""

    status: ExitStatus
    error: str
    signalled: bool
    """Whether a signal ended it, so that the program must end too."""
    level: Level | None
    """The computer's, in the last match."""


def play(args: argparse.Namespace, home: Home, output: Output, *, screen: bool) -> ExitStatus:
    if screen:
        return play_on_screen(args, home, output).status
    return _in_lines(_plan(args, home, output), home, output, is_terminal(sys.stdin))


def play_on_screen(args: argparse.Namespace, home: Home, output: Output) -> ScreenExit:
    """One match, and then another each time that the player changes the computer's level."""
    if args.command == "watch":
        return _watch_on_screen(_plan(args, home, output), home, output)
    played, command = _on_screen(_plan(args, home, output), home, output)
    while command and not (played.signalled or played.error):
        following = parse(command)
        following.name, following.fleet = args.name, "random" if args.fleet == "random" else None
        earlier = played.status
        played, command = _on_screen(_plan(following, home, output), home, output)
        if earlier is ExitStatus.CHEATED:
            played = played._replace(status=earlier)
    return played


def _plan(args: argparse.Namespace, home: Home, output: Output) -> Plan:
    if args.command == "resume":
        from battleship.cli.history import catch_up

        catch_up(args, home, output, bookmarks_only=True)
    plan = make_plan(args, home, can_ask=is_terminal(sys.stdin) and not args.json)
    if getattr(args, "name", None):
        home.remember(name=args.name)
    return plan


def _on_screen(plan: Plan, home: Home, output: Output) -> tuple[ScreenExit, list[str]]:
    from battleship.ui.pages.match.model import Setup
    from battleship.ui.pages.match.screen import Screen

    if plan.bot and plan.port and plan.games == "match":
        # A phone's review comes from the host, so the person at the screen says when it ends.
        plan = replace(plan, games=None, options=replace(plan.options, stays=True))
    level = plan.opponent if isinstance(plan.opponent, Level) else None
    setup = Setup(plan.bot is not None, home, level, _login_name(plan, home), plan.options.best_of)
    with Screen(output.look, setup) as screen:
        shown = _announce(plan, screen.show)
        screen.paint()
        from battleship.cli.running import run

        status, _, error = run(plan, home, screen, shown, on_signal=screen.dismiss, paced=True)
    if error:
        output.error(error)
    return ScreenExit(status, error, screen.dismissed, level), screen.next_command


def _watch_on_screen(plan: Plan, home: Home, output: Output) -> ScreenExit:
    from battleship.cli.running import run
    from battleship.ui.pages.party.screen import BigScreen

    with BigScreen(output.look) as screen:
        status, _, error = run(plan, home, screen, None, on_signal=screen.dismiss)
    if error:
        output.error(error)
    return ScreenExit(status, error, screen.dismissed, None)


def _in_lines(plan: Plan, home: Home, output: Output, typed: bool) -> ExitStatus:
    from battleship.ui.lines.jsonlines import JsonWriter
    from battleship.ui.lines.plain import PlainWriter

    reads_input = plan.bot is None and not plan.to_watch
    writer = JsonWriter(output) if output.as_json else PlainWriter(output, prompts=reads_input)
    with output.queued():
        shown = _announce(plan, writer.show)
        if name := _login_name(plan, home):
            writer.show(ev.Notice(f"You are {name}. To change that, type name and your own."))
        from battleship.cli.running import run
        from battleship.ui.lines.frontend import LineFrontEnd

        player = LineFrontEnd(writer, output, typed=typed, reads_input=reads_input)
        room = output.wait_for_room
        return run(plan, home, player, shown, on_signal=output.hurry, wait_for_room=room).status


def _login_name(plan: Plan, home: Home) -> str:
    """If that is what a person is about to be called by another."""
    meets_someone = plan.options.can_ask and not (plan.opponent or plan.to_watch)
    return plan.options.name if meets_someone and not home.settings().name else ""


def _announce(plan: Plan, show: Callable[[Event], None]) -> ev.Listening | None:
    if plan.port is None:
        return None
    shown = listening(plan.port, plan.options.code, plan.options.rules, plan.web)
    shown = replace(shown, watchers=plan.options.watchers)
    announce(shown, plan.port, plan.web, show)
    return shown
