"""The entry point. Each command's code is imported only when it runs, to start quickly."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from battleship.cli.arguments import UsageError, build_parser, parse
from battleship.net.address import BadAddress, NetError
from battleship.player.events import ExitStatus
from battleship.protocol.errors import innermost
from battleship.rules.fleetfile import BadFleetFile
from battleship.rules.ruleset import BadRules
from battleship.store.files import StoreError
from battleship.store.home import Home
from battleship.ui.lines.output import Output
from battleship.ui.look import Look, needs_ascii


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Read ahead of the parser, since its errors are output too.
    look = Look(ascii_only="--ascii" in argv or needs_ascii(), bell="--no-bell" not in argv)
    output = Output(look, as_json="--json" in argv)
    try:
        return _run(parse(argv), output)
    except (UsageError, BadRules, BadFleetFile, BadAddress) as error:
        output.error(str(error))
        return ExitStatus.USAGE
    except (NetError, StoreError) as error:
        output.error(str(error))
    except KeyboardInterrupt:
        pass
    except Exception as error:
        if os.environ.get("BATTLESHIP_DEBUG"):
            raise
        output.error(
            f"Battleship stopped on an error of its own: {innermost(error)!r}.\n"
            "A game in play is saved: type the same command again. "
            "BATTLESHIP_DEBUG=1 shows where it happened."
        )
    return ExitStatus.COULD_NOT


def _run(args: argparse.Namespace, output: Output) -> ExitStatus:
    home = Home.of_user()
    screen = _wants_screen(args)
    if args.command is None and not screen:
        text = build_parser().format_help()
        if args.json:
            output.event("help", message=text)
        else:
            output.say(*text.splitlines())
        return ExitStatus.DONE
    if args.command is None:
        return _menu(home, output)
    if args.command == "history":
        from battleship.store.history import read_history
        from battleship.ui.lines.history import show_history

        tables = not args.plain and sys.stdout.isatty()
        show_history(read_history(home), home, output, tables=tables, full=args.all)
        return ExitStatus.DONE
    if args.command in ("verify", "replay", "review"):
        from battleship.cli.records import run_on_record

        return run_on_record(args, home, output, screen=screen)
    from battleship.cli.play import play

    return play(args, home, output, screen=screen)


def _wants_screen(args: argparse.Namespace) -> bool:
    if args.plain or args.json or args.command in ("history", "verify"):
        return False
    from battleship.ui.terminal.device import has_screen

    return has_screen()


def _menu(home: Home, output: Output) -> ExitStatus:
    from battleship.ui.pages.menu import choose

    while chosen := choose(output.look, [mark.opponent for mark in home.resumable()]):
        errors = output.errors
        status = _run(parse(chosen), output)
        could_not = status is ExitStatus.COULD_NOT and output.errors > errors
        if not (could_not or chosen == ["history"]):
            return status
        output.say("Press Enter to go back.")
        sys.stdin.readline()
    return ExitStatus.DONE
