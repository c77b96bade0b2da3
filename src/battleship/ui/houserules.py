"""The table of house rules, and their options, on the command line and after `rematch`."""

import argparse
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, NoReturn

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

MOST_ROUNDS, MOST_MINUTES, LONGEST_CLOCK = 10_000, 10_000, 86_400
"""For a tournament, on the command line and in the organiser's form."""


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


class HouseRule(NamedTuple):
    """How a house rule is chosen and spoken of. The defaults suit one that is on or off."""

    label: str
    """For its row in the form, and in an offer that changes it."""
    help: str
    explained: str = ""
    """A sentence for the rules of a game in which it is on, with {} for its value."""
    option: Mapping[str, Any] = {"action": argparse.BooleanOptionalAction}
    """How argparse reads it."""
    choices: Sequence[object] = (False, True)
    shown: Callable[[Any], str] = lambda on: "yes" if on else "no"
    typed: str = ""
    """What the form says, if a value can be typed as well as chosen."""


_TURNS = {
    Turns.ALTERNATE: "one call each",
    Turns.AGAIN: "a hit earns another",
    Turns.SALVO: "salvo",
}
_FLEETS = [(3, 2), (4, 3, 2), (5, 4, 3, 3, 2), PRESETS["russian"].ships, (6, 5, 4, 4, 3, 3, 2, 2)]

HOUSE_RULES = {
    "size": HouseRule(
        "Grid",
        f"N by N, {MIN_SIZE} to {MAX_SIZE}",
        option={"type": whole_number, "metavar": "N"},
        choices=range(MIN_SIZE, MAX_SIZE + 1),
        shown="{0} by {0}".format,
        typed="Or type a size.",
    ),
    "ships": HouseRule(
        "Ships",
        "the length of each ship",
        option={"type": _lengths, "metavar": "4,3,2"},
        choices=_FLEETS,
        shown=lambda lengths: ",".join(map(str, lengths)),
        typed="Or type the lengths of any fleet, like 4,3,3,2.",
    ),
    "touching": HouseRule("Ships may touch", "whether ships may touch"),
    "turns": HouseRule(
        "Turns",
        "again: a hit earns another call; salvo: one call per ship afloat",
        option={"choices": [turns.value for turns in Turns]},
        choices=list(Turns),
        shown=_TURNS.__getitem__,
    ),
    "first": HouseRule(
        "Who starts",
        "who calls first",
        option={"choices": [first.value for first in First]},
        choices=list(First),
        shown=lambda first: "a coin decides" if first is First.COIN else f"the {first}",
    ),
    "timer": HouseRule(
        "Timer",
        "call at random after this long",
        "After {} s, your program calls for you.",
        option={"type": whole_number, "metavar": "SECONDS"},
        choices=(None, 10, 20, 30, 60, 120),
        shown=lambda seconds: f"{seconds} s a turn" if seconds else "none",
        typed="Or type any number of seconds.",
    ),
    "hints": HouseRule(
        "Hints", "both players may ask for hints", "Both players may ask for hints."
    ),
    "name_hits": HouseRule(
        "Hits name ships",
        "a hit says which ship it is on",
        "Every hit and sinking also says which ship it is.",
    ),
    "best_of": HouseRule(
        "Series",
        "play a series; 1 for single games",
        option={"type": _odd_number, "metavar": "N"},
        choices=(1, 3, 5, 7, 9),
        shown=lambda games: "single games" if games == 1 else f"best of {games}",
        typed="Or type any odd number of games.",
    ),
}
"""Each field of `Rules`, and `best_of`. Options, the form and sentences are all drawn from it."""
DEFAULTS = asdict(CLASSIC) | {"hints": None, "best_of": 1}


def add_options(parser: argparse.ArgumentParser, *, for_party: bool = False) -> None:
    """Each option is named for its rule, and is absent unless it is given."""
    add = parser.add_argument_group("house rules", argument_default=argparse.SUPPRESS).add_argument
    add("--rules", choices=list(PRESETS), help="a preset, which the other options adjust")
    for name, rule in HOUSE_RULES.items():
        # A party shares out the first call, and has --rounds.
        if not (for_party and name in ("first", "best_of")):
            add(f"--{name.replace('_', '-')}", help=rule.help, **rule.option)
        if name == "timer":
            add("--no-timer", dest=name, action="store_const", const=None, help="undo --timer")


def changes_from(options: argparse.Namespace) -> dict[str, Any]:
    """The fields of `Rules` that the options set, and `best_of`. A preset leaves who starts."""
    given = vars(options)
    changes = asdict(PRESETS[given["rules"]]) if "rules" in given else {}
    changes.pop("first", None)
    changes |= {name: given[name] for name in HOUSE_RULES if name in given}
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
    options = []
    for name, default in DEFAULTS.items():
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


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadRules(f"Those are not house rules ({message}). Try: rematch --rules quick")
