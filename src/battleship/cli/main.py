"""The entry point. Each command's code is imported only when it runs, to start quickly."""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import replace

from battleship.cli.arguments import HelpAsked, UsageError, build_parser, parse
from battleship.contest.entrants import BadBot
from battleship.net.address import BadAddress, NetError
from battleship.notation.fleetfile import BadFleetFile
from battleship.player.events import ExitStatus
from battleship.protocol.errors import innermost
from battleship.rules.ruleset import BadRules
from battleship.store.files import StoreError
from battleship.store.home import Home
from battleship.ui.lines.output import Output
from battleship.ui.look import Look, needs_ascii


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # Read ahead of the parser, since its errors are output too.
    look = Look(ascii_only="--ascii" in argv or needs_ascii(), bell="--no-bell" not in argv)
    output = Output(look, as_json="--json" in argv)
    status = _run_and_report(argv, output)
    if output.lost:
        output.error(f"Cannot write to standard output: {output.lost}. Some output was lost.")
        return ExitStatus.COULD_NOT
    return status


def _run_and_report(argv: Sequence[str], output: Output) -> ExitStatus:
    try:
        return _run(parse(argv), output)
    except HelpAsked as asked:
        output.write(str(asked))
        return ExitStatus.DONE
    except (UsageError, BadRules, BadFleetFile, BadAddress, BadBot) as error:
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
            "A game in play is saved: type the same command again, less any --new. "
            "BATTLESHIP_DEBUG=1 shows where it happened."
        )
    return ExitStatus.COULD_NOT


def _run(args: argparse.Namespace, output: Output) -> ExitStatus:
    if args.command == "contest":  # which leaves the state folder alone
        from battleship.cli.contest import hold_contest

        return hold_contest(args, output)
    home = Home.of_user()
    if os.environ.get("BATTLESHIP_DEBUG"):
        from battleship.cli.debug import start_log

        start_log(home, args.command)
    screen = _wants_screen(args)
    if screen:
        animate = home.settings().animation if args.animation is None else args.animation
        output.look = replace(output.look, animate=animate)
    if args.command is None and not screen:
        text = build_parser().format_help()
        if args.json:
            output.event("help", message=text)
        else:
            output.say(*text.splitlines())
        return ExitStatus.DONE
    if args.command is None:
        from battleship.cli.menu import run_menu

        return run_menu(home, output)
    if args.command == "history":
        _history(args, home, output)
        return ExitStatus.DONE
    if args.command in ("verify", "replay", "review"):
        from battleship.cli.recorded_game import run_on_record

        return run_on_record(args, home, output, screen=screen)
    if args.command == "party":
        from battleship.cli.party import hold_party

        return hold_party(args, home, output, screen=screen)
    from battleship.cli.play import play

    return play(args, home, output, screen=screen)


def _history(args: argparse.Namespace, home: Home, output: Output) -> None:
    only_parties = args.party or args.new_season
    if not only_parties:
        from battleship.cli.history import list_history

        list_history(args, home, output)
    if only_parties or home.parties.exists():
        from battleship.cli.past_parties import list_parties

        list_parties(args, home, output)


def _wants_screen(args: argparse.Namespace) -> bool:
    if args.plain or args.json or args.command in ("history", "verify"):
        return False
    from battleship.ui.terminal.device import has_screen

    return has_screen()
