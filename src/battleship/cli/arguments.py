"""The commands and their options."""

import argparse
import contextlib
import math
import os
import sys
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any, NoReturn

from battleship import PROTOCOL_VERSION, __version__
from battleship.bots.level import Level
from battleship.contest.defaults import CLOCK, ROUNDS
from battleship.net.address import join_arguments
from battleship.protocol.code_text import MAX_CODE, is_code
from battleship.protocol.limits import NAME_BYTES, PLAYERS
from battleship.rules.ruleset import MAX_TIMER
from battleship.ui import houserules
from battleship.ui.houserules import LONGEST_CLOCK, MOST_MINUTES, MOST_ROUNDS, whole_number

_EXAMPLES = """examples:
  battleship host                 wait for a friend, and see what they type
  battleship join 192.168.1.5     join them; with no address, look nearby
  battleship host --browser       show a QR code, for a friend with a phone
  battleship host --rules quick   a short game on a small grid
  battleship host --code          a private game
  battleship party --browser      let phones play each other, or the computer
  battleship solo --level hard    play the computer
  battleship contest bot.py hard  try out a bot that you have written
  battleship review               see what each of your last shots was worth"""

_PHONES_ALONE = """solo is played in this window, and has no --browser.
For phones to play the computer or each other, type: battleship party --browser"""
_YOU_PLAY = "You play here. For two phones to play each other, use: battleship party --browser"
_PARTY = """Open a room for everyone in the house. With --browser, each phone scans the QR
code, and picks another phone or the computer to play: nobody needs to touch this
machine again. Press Enter for a tournament, in which everyone plays everyone."""


class UsageError(Exception):
    """What is wrong, and on a second line what to do."""


class HelpAsked(Exception):
    """The arguments asked only for help or the version, and this is it."""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{self.prog}: {message}\nSee `{self.prog} --help`.")

    def _print_message(self, message: str, file: object = None) -> NoReturn:
        """argparse would write it itself, and hide any failure."""
        raise HelpAsked(message)

    def format_help(self) -> str:
        if sys.stdout and sys.stdout.isatty() and "--plain" not in sys.argv:
            from rich_argparse import RawDescriptionRichHelpFormatter

            self.formatter_class = RawDescriptionRichHelpFormatter
        else:
            self.formatter_class = argparse.RawDescriptionHelpFormatter
        return super().format_help()


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = build_parser()
    argv = _without_litter(argv)
    args, extra = parser.parse_known_args(argv)
    houserules.checked(parser, args)
    code = getattr(args, "code", None)
    if extra and isinstance(code, str) and not any(word.startswith("-") for word in extra):
        _mend_code(args, extra, argv)
    elif args.command == "contest" and not any(word.startswith("-") for word in extra):
        args.bots += extra  # argparse stops taking them at the first option
    elif extra and getattr(args, "record", None) and not extra[0].startswith("-"):
        raise UsageError(f"battleship {args.command} takes one record at a time.")
    elif args.command == "solo" and "--browser" in extra:
        raise UsageError(_PHONES_ALONE)
    elif extra:
        prog = f"{parser.prog} {args.command or ''}".strip()
        raise UsageError(f"{prog}: does not take {' '.join(extra)}\nSee `{prog} --help`.")
    if getattr(args, "games", None) and not args.bot:
        raise UsageError("--games counts a bot's games.\nAdd --bot, or leave it out.")
    return args


def _without_litter(argv: Sequence[str]) -> Sequence[str]:
    """What is pasted after `join` may be the host's whole line, in one argument or in several."""
    pasted = list(takewhile(lambda word: not word.startswith("-"), argv[1:]))
    if not pasted or argv[0] not in ("join", "watch") or len(" ".join(pasted).split()) == 1:
        return argv
    return [argv[0], *join_arguments(" ".join(pasted)), *argv[1 + len(pasted) :]]


def _mend_code(args: argparse.Namespace, extra: list[str], argv: Sequence[str]) -> None:
    """A code may be typed with spaces, and then its words are taken for other arguments."""
    after_code = argv[argv.index("--code") :] if "--code" in argv else ()
    if getattr(args, "address", None) in after_code:
        words = [args.address, *extra]
        args.address = next((word for word in words if set(".:") & set(word)), None)
        extra = [word for word in words if word != args.address]
    args.code = " ".join([args.code, *extra])


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="battleship",
        description="Battleship for two people on one network, with proof that nobody lied.",
        epilog=_EXAMPLES,
    )
    version = f"battleship {__version__} (protocol version {PROTOCOL_VERSION})"
    parser.add_argument("--version", action="version", version=version)
    _output_options(parser, default=False)
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(name: str, does: str, example: str) -> argparse.ArgumentParser:
        made = commands.add_parser(
            name,
            help=does,
            description=f"{does[0].upper()}{does[1:]}.",
            epilog=f"example:\n  battleship {name} {example}".rstrip(),
        )
        _output_options(made, default=argparse.SUPPRESS)
        return made

    host = command("host", "wait for a guest, and show what they should type", "--rules quick")
    host.description = f"{host.description}\n{_YOU_PLAY}"
    _listening_options(host)
    _watchers_option(host)
    _code_option(host, "admit only a guest who knows this code; one is made if none is given")
    _playing_options(host)
    houserules.add_options(host)

    join = command("join", "join a host, by address or from the games nearby", "192.168.1.5")
    _dialing_options(join)
    join.add_argument("--yes", action="store_true", help="accept the host's house rules unasked")
    join.add_argument(
        "--stay", action="store_true", help="as a program too, stay at a party for friendly matches"
    )
    _playing_options(join)

    party = command("party", "let phones play each other, or hold a tournament", "--browser")
    party.description = _PARTY
    _listening_options(party)
    _code_option(party, "admit only those who know this code; one is made if none is given")
    _party_options(party)
    houserules.add_options(party, for_party=True)

    watch = command("watch", "follow a game or a party, with no fleet of your own", "192.168.1.5")
    _dialing_options(watch)
    _wait_option(watch.add_argument, "a host")

    solo = command("solo", "play the computer", "--level hard")
    solo.add_argument("--level", metavar=_BOT, default=Level.NORMAL, help="normal, unless given")
    _playing_options(solo)
    houserules.add_options(solo)

    contest = command("contest", "play bots against each other, and rank them", "mybot.py hard")
    _contest_options(contest)
    houserules.add_options(contest, for_party=True)

    resume = command("resume", "carry on the newest unfinished match", "")
    resume.add_argument("opponent", nargs="?", metavar="NAME", help="the one with this opponent")
    _listening_options(resume)
    _watchers_option(resume)
    _playing_options(resume, can_start=False)

    history = command("history", "list past games, and the score against each opponent", "--all")
    history.add_argument("--all", action="store_true", help="every game, not only the last 20")
    parties = history.add_mutually_exclusive_group()
    parties.add_argument(
        "--party", type=_between(1, 10**9 - 1), metavar="N", help="show a past party's final table"
    )
    parties.add_argument(
        "--new-season", action="store_true", help="begin the league afresh; nothing is deleted"
    )

    replay = command("replay", "step through a recorded game", "--svg game.svg")
    _record_options(replay)
    replay.add_argument("--svg", metavar="FILE", help="save the final boards as a picture")
    _record_options(command("review", "see what each shot of a game was worth", "7"))

    verify = command("verify", "audit a record, on any machine", "match.record")
    verify.add_argument("record", metavar="RECORD", help="a file, or a game's number in history")
    return parser


def _between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= whole_number(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return number


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")


def _minutes(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < float(text) <= MOST_MINUTES:
            return float(text)
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a number of minutes above 0, up to {MOST_MINUTES}"
    )


def _clock(text: str) -> float:
    if _seconds(text) > MAX_TIMER:
        raise argparse.ArgumentTypeError(f"must be at most {MAX_TIMER}")
    return float(text)


def _bots(text: str) -> tuple[str, ...]:
    """Commas separate them, as do spaces between levels. A file's name may hold either."""
    parts = [text] if os.path.exists(text) else text.split(",")  # noqa: PTH110
    names: list[str] = []
    for part in map(str.strip, parts):
        names += part.split() if set(part.lower().split()) <= set(Level) else [part]
    if not names:
        raise argparse.ArgumentTypeError(f"give {', '.join(Level)} or files, with commas")
    return tuple(names)


def _name(text: str) -> str:
    data = text.strip().encode(errors="replace")
    if not 0 < len(data) <= NAME_BYTES:
        raise argparse.ArgumentTypeError(f"a name is 1 to {NAME_BYTES} bytes long")
    return data.decode()


def _code(text: str) -> str:
    if not is_code(text):
        raise argparse.ArgumentTypeError(f"a code has 1 to {MAX_CODE} letters and digits")
    return text.encode(errors="replace").decode()


_BOT = "|".join([*Level, "FILE"])


def _output_options(parser: argparse.ArgumentParser, default: object) -> None:
    """They are taken before the command and after it."""
    add = parser.add_argument_group("output").add_argument
    flag: dict[str, Any] = {"action": "store_true", "default": default}
    add("--plain", **flag, help="lines of text, for screen readers and pipes")
    add("--json", **flag, help="one JSON object a line")
    add("--ascii", **flag, help="ASCII characters only")
    add("--no-bell", **flag, help="do not ring when your turn comes")
    add(
        "--animation",
        action=argparse.BooleanOptionalAction,
        default=default or None,  # None leaves it to the settings
        help="play effects on the screen; on, unless the menu turned them off",
    )


def _listening_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=_between(0, 65535), metavar="N", help="listen here; 0 for any free port")
    add("--bind", metavar="ADDRESS", help="listen and advertise on this address only")
    add("--browser", action="store_true", help="show a QR code, for those who play on a phone")
    add("--browser-port", type=_between(0, 65535), metavar="N", help="serve that page on this port")


def _watchers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--watchers", action="store_true", help="let others watch, if both agree")


def _dialing_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("address", nargs="?", metavar="ADDRESS", help="as on the host's screen")
    parser.add_argument("--port", type=_between(1, 65535), metavar="N", help="if not 7440")
    _code_option(parser, "the code of a private game")


def _party_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the party").add_argument
    add("--name", type=_name, help="whose party it is, as those nearby see it")
    add("--players", type=_between(2, PLAYERS), metavar="N", help="start once so many have come")
    add(
        "--rounds", type=_between(1, MOST_ROUNDS), metavar="N", help="how often each two meet; once"
    )
    add("--minutes", type=_minutes, metavar="M", help="start no game after so long")
    add(
        "--clock",
        type=_between(1, LONGEST_CLOCK),
        metavar="SECONDS",
        help="forfeit a player who owes a move for so long; 90",
    )
    add("--bots", type=_bots, default=(), metavar="hard,mybot.py", help="seat levels and bot files")
    add("--new", action="store_true", help="start afresh, though this party is unfinished")
    add("--stay", action="store_true", help="as a program too, stay open for friendly matches")


def _contest_options(parser: argparse.ArgumentParser) -> None:
    does = "a Python file, a folder of them, easy, normal or hard. Files run as you, unsandboxed"
    parser.add_argument("bots", nargs="+", metavar="BOT", help=does)
    add = parser.add_argument_group("the contest").add_argument
    count: dict[str, Any] = {"type": _between(1, 10**9 - 1), "metavar": "N"}
    add("--rounds", **count, default=ROUNDS, help=f"how often each two meet; {ROUNDS}")
    add("--seed", type=whole_number, metavar="N", help="the same seed gives the same games")
    add("--jobs", type=_between(1, 256), metavar="N", help="how many processes; one for each core")
    add("--clock", type=_clock, default=CLOCK, metavar="SECONDS", help=f"for each move; {CLOCK}")
    add("--game", **count, help="show only this game of two bots, with all that they print")
    add("--lost", metavar="NAME", help="show only the first game that this bot loses")


def _wait_option(add: Callable[..., object], whom: str) -> None:
    add("--wait", type=_seconds, metavar="SECONDS", help=f"give up after so long without {whom}")


def _code_option(parser: argparse.ArgumentParser, does: str) -> None:
    # A string as `const` would be checked like a given code, so a bare --code gives True.
    parser.add_argument("--code", nargs="?", const=True, type=_code, metavar="CODE", help=does)


def _playing_options(parser: argparse.ArgumentParser, *, can_start: bool = True) -> None:
    add = parser.add_argument_group("playing").add_argument
    add("--name", type=_name, help="what your opponent sees; it is remembered")
    add("--fleet", metavar="FILE|random", help="place this fleet, and be ready")
    add("--bot", metavar=_BOT, help="the computer, or a bot of yours, takes your seat")
    add("--games", type=_between(1, 100_000), metavar="N", help="how many games the bot plays")
    _wait_option(add, "an opponent")
    if can_start:
        add("--new", action="store_true", help="start afresh, though a match is unfinished")


def _record_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "record",
        nargs="?",
        metavar="RECORD",
        help="a file, or a game's number in history; else the newest",
    )
    add("--game", type=_between(1, 10**9 - 1), metavar="N", help="the last, unless given")
    add("--side", choices=["host", "guest"], help="whose view; the record's owner's, unless given")
