"""Bringing the state folder up to date with its journals, for the commands that look back."""

import argparse
import sys
from contextlib import AbstractContextManager

from battleship.store.history import History, read_history
from battleship.store.home import Home
from battleship.store.rebuild import Report, rebuild
from battleship.ui.lines.output import Output
from battleship.ui.lines.progress import progress


def working(label: str, args: argparse.Namespace, output: Output) -> AbstractContextManager[Report]:
    return progress(label, output.look, plain=args.plain)


def catch_up(
    args: argparse.Namespace, home: Home, output: Output, *, bookmarks_only: bool = False
) -> list[str]:
    with working("Reading journals", args, output) as report:
        return rebuild(home, report, bookmarks_only=bookmarks_only)


def whole_history(args: argparse.Namespace, home: Home, output: Output) -> History:
    with working("Reading the history", args, output) as report:
        return read_history(home, report)


def list_history(args: argparse.Namespace, home: Home, output: Output) -> None:
    from battleship.player.judging import Judgements
    from battleship.ui.lines.history import LISTED, show_history

    history, judgements = whole_history(args, home, output), Judgements(home)
    # Only the latest, so that thousands of old games cannot hold up the list.
    waiting = judgements.waiting(history.games[-LISTED:])
    with working("Judging games", args, output) as report:
        for done, _ in enumerate(judgements.judge(waiting), 1):
            report("Judging games", done, len(waiting))
    tables = not args.plain and sys.stdout is not None and sys.stdout.isatty()
    show_history(history, judgements.of, home, output, tables=tables, full=args.all)
