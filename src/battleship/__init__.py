"""Peer-to-peer Battleship in the terminal, with proof that nobody lied.

The supported interfaces are the `battleship` command, its JSON events, the wire protocol, and the
names here, which docs/library.md describes. Every module below this one is internal, and may change
in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "PROTOCOL_VERSION",
    "Rules",
    "Ship",
    "Square",
    "View",
    "__version__",
    "easy",
    "hard",
    "normal",
    "play_game",
    "random_fleet",
    "run_contest",
]

__version__ = "1.0.0"
PROTOCOL_VERSION = 1

if TYPE_CHECKING:
    from battleship.bots.strategy import easy, hard, normal
    from battleship.bots.view import View
    from battleship.contest.library import play_game, random_fleet, run_contest
    from battleship.rules.ruleset import Rules
    from battleship.rules.square import Ship, Square
else:
    # Every command imports this module, so each name is loaded only when it is asked for.
    _MODULES = {
        "bots.strategy": ("easy", "hard", "normal"),
        "bots.view": ("View",),
        "contest.library": ("play_game", "random_fleet", "run_contest"),
        "rules.ruleset": ("Rules",),
        "rules.square": ("Ship", "Square"),
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = found = getattr(import_module(f"{__name__}.{module}"), name)
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
