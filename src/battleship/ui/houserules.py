"""The house-rule options, which are the same on the command line and after `rematch`."""

import argparse
import re
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any, NoReturn

from battleship.notation.squares import fold
from battleship.player.commands import Propose
from battleship.protocol.limits import BEST_OF
from battleship.rules.ruleset import (
    CLASSIC,
    MAX_SIZE,
    MIN_SIZE,
    PRESETS,
    BadRules,
    First,
    Rules,
    Turns,
)


def add_options(parser: argparse.ArgumentParser, *, for_party: bool = False) -> None:
    """Each option is named for its field of `Rules`, and is absent unless it is given."""
    add = parser.add_argument_group("house rules", argument_default=argparse.SUPPRESS).add_argument
    add("--rules", choices=list(PRESETS), help="a preset, which the other options adjust")
    add("--size", type=whole_number, metavar="N", help=f"N by N, {MIN_SIZE} to {MAX_SIZE}")
    add("--ships", type=_lengths, metavar="4,3,2", help="the length of each ship")
    add("--touching", action=argparse.BooleanOptionalAction, help="whether ships may touch")
    add(
        "--turns",
        choices=[turns.value for turns in Turns],
        help="again: a hit earns another call; salvo: one call per ship afloat",
    )
    add("--timer", type=whole_number, metavar="SECONDS", help="call at random after this long")
    add("--no-timer", dest="timer", action="store_const", const=None, help="undo --timer")
    add("--hints", action=argparse.BooleanOptionalAction, help="both players may ask for hints")
    add("--name-hits", action=argparse.BooleanOptionalAction, help="a hit says which ship it is on")
    if not for_party:  # which shares out the first call, and has --rounds
        add("--first", choices=[first.value for first in First], help="who calls first")
        add("--best-of", type=_odd_number, metavar="N", help="play a series; 1 for single games")


def changes_from(options: argparse.Namespace) -> dict[str, Any]:
    """The fields of `Rules` that the options set, and `best_of`. A preset leaves who starts."""
    given = vars(options)
    changes = asdict(PRESETS[given["rules"]]) if "rules" in given else {}
    changes.pop("first", None)
    names = [*(field.name for field in fields(Rules)), "best_of"]
    changes |= {name: given[name] for name in names if name in given}
    for name, kind in (("turns", Turns), ("first", First)):
        if name in changes:
            changes[name] = kind(changes[name])
    return changes


def parse_offer(text: str) -> Propose:
    """Read what follows `rematch`. A preset's name may stand alone. Raises `BadRules`."""
    words = re.sub(r" *, *", ",", fold(text)).lower().split()
    if words and words[0] in PRESETS:
        words.insert(0, "--rules")
    parser = _Parser(add_help=False, allow_abbrev=False)
    add_options(parser)
    parser.add_argument("--watchers", action=argparse.BooleanOptionalAction)
    options = checked(parser, parser.parse_args(words))
    watchers = {} if options.watchers is None else {"watchers": options.watchers}
    return Propose(changes_from(options) | watchers, getattr(options, "hints", None))


def rules_of(values: Mapping[str, Any]) -> Rules:
    """The rules among a form's values, where None is the default. Raises `BadRules`."""
    if values["best_of"] % 2 == 0 or values["best_of"] > BEST_OF:
        raise BadRules(f"A series is an odd number of games, from 1 to {BEST_OF}.")
    return Rules(**{name: values[name] for name in asdict(CLASSIC) if values[name] is not None})


def in_words(values: Mapping[str, Any]) -> str:
    series = f"; best of {values['best_of']}" * (values["best_of"] > 1)
    return f"{rules_of(values)}{series}" + "; no hints" * (values["hints"] is False)


def with_preset(values: Mapping[str, Any], preset: str) -> dict[str, Any]:
    """A form's values with a preset chosen. That leaves who starts, and whether hints are given."""
    return {**values, **asdict(PRESETS[preset]), "first": values["first"], "hints": values["hints"]}


def preset_of(values: Mapping[str, Any]) -> str | None:
    return next((name for name in PRESETS if with_preset(values, name) == values), None)


def as_options(values: Mapping[str, Any]) -> list[str]:
    """The options that choose a form's values. `--no-hints` is not a default: solo obeys it."""
    defaults = asdict(CLASSIC) | {"hints": None, "best_of": 1}
    options = []
    for name, default in defaults.items():
        flag, value = name.replace("_", "-"), values[name]
        if value is None or value == default:
            continue
        if isinstance(value, bool):
            options.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            options += [f"--{flag}", ",".join(map(str, value)) if name == "ships" else str(value)]
    return options


def checked(parser: argparse.ArgumentParser, options: argparse.Namespace) -> argparse.Namespace:
    """argparse reads --size=-- as an empty list, and skips its own checks."""
    for name, value in vars(options).items():
        if value == []:
            parser.error(f"--{name} needs a value")
    return options


def whole_number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _odd_number(text: str) -> int:
    if whole_number(text) % 2 == 0 or int(text) > BEST_OF:
        raise argparse.ArgumentTypeError(f"must be an odd number from 1 to {BEST_OF}, like 3")
    return int(text)


def _lengths(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[ ,]*(?:[0-9]{1,9}(?:[ ,]+|$))+", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of lengths, like 4,3,2")
    return tuple(map(int, re.findall("[0-9]+", text)))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadRules(f"Those are not house rules ({message}). Try: rematch --rules quick")
