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
from battleship.contest.faults import DebuggerQuit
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
    notices: list[str] = []
    terms = _terms(args, notices)
    try:
        if args.lost is not None:
            return _show_loss(terms, args, output, notices)
        if args.game:
            return _show_game(terms, args.game, args.clock, output, notices)
        return _play_all(terms, args, output, notices)
    except OSError as error:
        output.error(f"The bots cannot be run: {error}.")
        return ExitStatus.COULD_NOT


def _terms(args: argparse.Namespace, notices: list[str]) -> Terms:
    """What a folder holds besides bots is added to `notices`."""
    rules = replace(CLASSIC, **changes_from(args))
    check_playable(rules)
    if rules.timer or rules.hints:
        raise UsageError("A contest has no --timer and no --hints.\n--clock limits a bot's move.")
    bots = find_bots(args.bots, notices.append)
    if len(bots) < 2:
        advice = " ".join(["Add another, or easy, normal or hard.", *notices])
        raise UsageError(f"A contest needs two bots or more.\n{advice}")
    if args.game and args.lost is not None:
        raise UsageError("--game and --lost each pick a game.\nGive only one of them.")
    if args.game and len(bots) > 2:
        raise UsageError(
            "--game shows one game between two bots.\n"
            "Name only those two. With the same --seed, they play the same games as in the contest."
            " Or use --lost NAME, which finds a game that one bot lost."
        )
    return Terms(tuple(bots), rules, new_seed() if args.seed is None else args.seed)


def _play_all(
    terms: Terms, args: argparse.Namespace, output: Output, notices: list[str]
) -> ExitStatus:
    contest = Contest(terms, args.rounds, args.clock)
    scorer, total = contest.scorer, contest.schedule.total
    with _noting_signals() as signals:
        shown.announce(output, scorer.names, terms.rules, terms.seed, args.rounds, total)
        shown.notify(output, notices)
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


def _show_loss(
    terms: Terms, args: argparse.Namespace, output: Output, notices: list[str]
) -> ExitStatus:
    """The contest is played, unseen, only as far as that bot's first loss."""
    contest = Contest(terms, args.rounds, args.clock)
    names, losses = contest.scorer.names, contest.scorer.first_losses
    bot = _number_of(args.lost, terms, names)
    with closing(contest.run(args.jobs)) as steps:
        for _ in steps:
            if bot in losses:
                break
    if not (loss := losses.get(bot)):
        shown.notify(output, [*notices, f"{names[bot]} lost no game with --seed {terms.seed}."])
        return ExitStatus.DONE
    found = f"The first game that {names[bot]} lost: {_command(terms, loss, args.clock)}"
    pair = replace(terms, entrants=(terms.entrants[bot], terms.entrants[loss.opponent]))
    return _show_game(pair, loss.round, args.clock, output, [found])


def _number_of(given: str, terms: Terms, names: list[str]) -> int:
    """By its name in the table, or else by its file or its level."""
    if given in names:
        return names.index(given)
    for number, (bot, name) in enumerate(zip(terms.entrants, names, strict=True)):
        others = (bot.typed, bot.path.name) if isinstance(bot, BotFile) else (str(bot),)
        if given.casefold() in map(str.casefold, (name, *others)):
            return number
    raise UsageError(f"No bot in this contest is called {given}.\nThey are {', '.join(names)}.")


def _show_game(
    terms: Terms, game: int, clock: float, output: Output, notices: list[str]
) -> ExitStatus:
    """As the bot that is named first saw it."""
    from battleship.cli.recorded_game import review_as_json
    from battleship.ui.lines.contest_game import GameTeller

    names, fixture = names_of(terms.entrants), Schedule(terms, game)[game - 1]
    shown.announce(output, names, terms.rules, terms.seed, rounds=1, total=1)
    shown.notify(output, notices)
    teller = GameTeller(output, names, terms.rules, game, ours=fixture.bots.index(0))
    # A debugger that we were started under sees only this process.
    debugged = any(name in sys.modules for name in _DEBUGGERS)
    try:
        outcome = play_again(terms, fixture, None if debugged else clock, teller.hear)
    except DebuggerQuit:
        teller.end_line()
        shown.notify(output, ["You quit the debugger, so the game stops here."])
        return ExitStatus.UNFINISHED
    study = teller.conclude(outcome)
    if study and output.as_json:
        review_as_json(teller.view, study, output)
    for bot, fault in zip(fixture.bots, outcome.faults, strict=True):
        if fault:
            again = _command(terms, Meeting(bot, 1 - bot, game), clock)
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
