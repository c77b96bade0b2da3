"""What two players agree on before they place their ships."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Literal

MIN_SIZE = 5
MAX_SIZE = 26
MAX_SHIPS = 24
MAX_TIMER = 86_400


class BadRules(ValueError):
    """Rules under which no game can be played."""


class Role(StrEnum):
    """Which of the two players: the one who listens, or the one who dials."""

    HOST = "host"
    GUEST = "guest"

    @property
    def other(self) -> Role:
        return _OTHER[self]


_OTHER = {Role.HOST: Role.GUEST, Role.GUEST: Role.HOST}


class First(StrEnum):
    """Who calls first."""

    COIN = "coin"
    HOST = "host"
    GUEST = "guest"


class Turns(StrEnum):
    """How many squares a turn calls, and whether a hit keeps the turn."""

    ALTERNATE = "alternate"
    AGAIN = "again"
    SALVO = "salvo"


@dataclass(frozen=True, slots=True)
class Rules:
    """The grid, the fleet and the house rules of one game. The defaults are the classic game.

    Whether the fleet fits is `placement`'s question.
    """

    size: int = 10
    ships: tuple[int, ...] = (5, 4, 3, 3, 2)
    touching: bool = True
    turns: Turns = Turns.ALTERNATE
    first: First = First.COIN
    timer: int | None = None
    hints: bool = False
    name_hits: bool = False

    if TYPE_CHECKING:
        # What may be given is wider than what is kept.
        def __init__(
            self,
            size: int = ...,
            ships: Sequence[int] = ...,
            touching: bool = ...,
            turns: Turns | Literal["alternate", "again", "salvo"] = ...,
            first: First = ...,
            timer: int | None = ...,
            hints: bool = ...,
            name_hits: bool = ...,
        ) -> None: ...

    def __post_init__(self) -> None:
        object.__setattr__(self, "ships", tuple(sorted(self.ships, reverse=True)))
        # Callers of the library write this as a plain string.
        object.__setattr__(self, "turns", Turns(self.turns))
        if not MIN_SIZE <= self.size <= MAX_SIZE:
            raise BadRules(f"The size must be from {MIN_SIZE} to {MAX_SIZE}, not {self.size}.")
        if not 1 <= len(self.ships) <= MAX_SHIPS:
            raise BadRules(f"A fleet has 1 to {MAX_SHIPS} ships, not {len(self.ships)}.")
        for length in self.ships:
            if not 1 <= length <= self.size:
                raise BadRules(
                    f"On a {self.size} by {self.size} grid a ship's length is 1 to {self.size}, "
                    f"not {length}."
                )
        if self.timer is not None and not 1 <= self.timer <= MAX_TIMER:
            raise BadRules(f"The timer must be from 1 to {MAX_TIMER} seconds, not {self.timer}.")

    @staticmethod
    def named(preset: str) -> Rules:
        """The preset of this name, as `--rules` takes it."""
        if preset not in PRESETS:
            raise BadRules(f"The presets are {', '.join(PRESETS)}, and not {preset!r}.")
        return PRESETS[preset]

    @property
    def preset(self) -> str | None:
        """The name of the preset that they are, whoever starts."""
        plain = replace(self, first=First.COIN)
        return next((name for name in PRESETS if PRESETS[name] == plain), None)

    @property
    def is_classic(self) -> bool:
        return self.preset == "classic"

    @property
    def title(self) -> str:
        return f"{preset} rules" if (preset := self.preset) else str(self)

    def __str__(self) -> str:
        """The house rules in one short line. Who starts is not one of them."""
        ships = "ships" if len(self.ships) > 1 else "one ship, of length"
        grid = f"{self.size} by {self.size}; {ships} {','.join(map(str, self.ships))}"
        parts = [
            "classic rules" if (self.size, self.ships) == (CLASSIC.size, CLASSIC.ships) else grid,
            "" if self.touching else "no touching",
            {Turns.AGAIN: "a hit earns another call", Turns.SALVO: "salvo"}.get(self.turns, ""),
            "hits name the ship" if self.name_hits else "",
            f"{self.timer} s a turn" if self.timer else "",
            "hints" if self.hints else "",
        ]
        return "; ".join(filter(None, parts))


CLASSIC = Rules()
PRESETS = {
    "classic": CLASSIC,
    "quick": Rules(size=7, ships=(4, 3, 2)),
    "hasbro": Rules(name_hits=True),
    "russian": Rules(ships=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching=False, turns=Turns.AGAIN),
}
