"""`contest`: play bots against each other and show the table, or show one of their games."""

import argparse
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace

from battleship.cli.arguments import UsageError
from battleship.contest.defaults import CLOCK
from battleship.contest.entrants import BotFile, find_bots, names_of
from battleship.contest.fixtures import Schedule, Terms
from battleship.contest.results import Meeting
from battleship.contest.running import Contest, new_seed, play_again
from battleship.figures import count
from battleship.player.events import ExitStatus
from battleship.rules.placement import check_playable
from battleship.rules.ruleset import CLASSIC
from battleship.ui.houserules import DEFAULTS, as_options, changes_from
from battleship.ui.lines import contest as shown
from battleship.ui.lines.output import Output
from battleship.ui.lines.progress import progress

_DEBUGGERS = ("bdb", "pydevd")


def hold_contest(args: argparse.Namespace, output: Output) -> ExitStatus:
    terms = _terms(args)
    try:
        return _show_game(terms, args, output) if args.game else _play_all(terms, args, output)
    except OSError as error:
        output.error(f"The bots cannot be run: {error}.")
        return ExitStatus.COULD_NOT


def _terms(args: argparse.Namespace) -> Terms:
    rules = replace(CLASSIC, **changes_from(args))
    check_playable(rules)
    if rules.timer or rules.hints:
        raise UsageError("A contest has no --timer and no --hints.\n--clock limits a bot's move.")
    bots = find_bots(args.bots)
    if len(bots) < 2:
        raise UsageError("A contest needs two bots or more.\nAdd another, or easy, normal or hard.")
    if args.game and len(bots) > 2:
        raise UsageError(
            "--game shows one game between two bots.\n"
            "Name only those two. With the same --seed, they play the same games as in the contest."
        )
    return Terms(tuple(bots), rules, new_seed() if args.seed is None else args.seed)


def _play_all(terms: Terms, args: argparse.Namespace, output: Output) -> ExitStatus:
    contest = Contest(terms, args.rounds, args.clock)
    scorer, total = contest.scorer, contest.schedule.total
    with _noting_signals() as signals:
        shown.announce(output, scorer.names, terms.rules, terms.seed, args.rounds, total)
        with (
            progress("Playing", output.look, plain=args.plain) as report,
            closing(contest.run(args.jobs)) as steps,
        ):
            for _ in steps:
                failed = len(scorer.first_faults)
                news = f", {count(failed, 'bot')} at fault" if failed else ""
                report(f"{scorer.played:,} of {total:,} games{news}", scorer.played, total)
                if signals or output.broken.is_set():
                    break
    tables = not args.plain and sys.stdout is not None and sys.stdout.isatty()
    ending = shown.Ending(
        scorer.results(), terms.rules, total, lambda game: _command(terms, game, args.clock)
    )
    shown.conclude(output, ending, tables=tables)
    return ExitStatus.DONE if scorer.played == total else ExitStatus.UNFINISHED


def _show_game(terms: Terms, args: argparse.Namespace, output: Output) -> ExitStatus:
    """As the bot that is named first saw it."""
    from battleship.cli.recorded_game import review_as_json
    from battleship.ui.lines.contest_game import GameTeller

    names, fixture = names_of(terms.entrants), Schedule(terms, args.game)[args.game - 1]
    shown.announce(output, names, terms.rules, terms.seed, rounds=1, total=1)
    teller = GameTeller(output, names, terms.rules, args.game, ours=fixture.bots.index(0))
    # A debugger that we were started under sees only this process.
    clock = None if any(name in sys.modules for name in _DEBUGGERS) else args.clock
    outcome = play_again(terms, fixture, clock, teller.hear)
    study = teller.conclude(outcome)
    if study and output.as_json:
        review_as_json(teller.view, study, output)
    for bot, fault in zip(fixture.bots, outcome.faults, strict=True):
        if fault:
            again = _command(terms, Meeting(bot, 1 - bot, args.game), args.clock)
            shown.fault_in_game(output, names[bot], fault, again)
    return ExitStatus.DONE


def _command(terms: Terms, game: Meeting, clock: float) -> str:
    """What shows this game again, when it is typed in the same folder."""
    bots = (terms.entrants[number] for number in (game.bot, game.opponent))
    words = [_argument(bot.typed) if isinstance(bot, BotFile) else str(bot) for bot in bots]
    preset = terms.rules.preset
    values = DEFAULTS | asdict(terms.rules) | {"hints": None}
    words += ["--rules", preset] if preset and preset != "classic" else as_options(values)
    words += ["--clock", f"{clock:g}"] * (clock != CLOCK)
    words += ["--seed", str(terms.seed), "--game", str(game.round)]
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return f"battleship contest {quoted(words)}"


def _argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """Ctrl-C and SIGTERM are only listed, so that neither comes while a game is half scored."""
    noted: list[int] = []
    # One that was ignored when we started stays ignored.
    wanted = (n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN)
    before = {n: signal.signal(n, lambda number, frame: noted.append(number)) for n in wanted}
    try:
        yield noted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
