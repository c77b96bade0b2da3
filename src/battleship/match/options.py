"""What a player settled on the command line, before any match began."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from battleship.notation.fleetfile import FleetFile
from battleship.rules.ruleset import CLASSIC, Role, Rules

if TYPE_CHECKING:  # the first screen does not wait for the cryptography
    from battleship.protocol.game import Game


@dataclass(frozen=True, slots=True)
class Options:
    """One player's choices, which hold for a whole run of the program."""

    name: str
    rules: Rules = CLASSIC
    """What a host offers first."""
    fleet: FleetFile | Literal["random"] | None = None
    code: str | None = None
    bot: bool = False
    accept_rules: bool = False
    afresh: bool = False
    wait: float | None = None
    """Give up after this many seconds without an opponent."""
    can_ask: bool = False
    """Whether a person is there to choose a game or type a code."""
    solo: str | None = None
    """Against the computer, the name of its state folder: a level, or one made for a file."""
    solo_hints: bool | None = None
    """Whether hints are given against the computer. None leaves it as the match has it."""
    best_of: int = 1
    """The length of series that a host offers first."""
    watchers: bool = False
    """Whether a host lets others watch, if the guest agrees."""
    party: bool = False
    """Whether the match is one that a party's organiser has arranged."""
    agreed: bool = False
    """Whether the first game's rules were settled before the match began, and so are no news."""
    nth: int | None = None
    """For a game in a tournament, its place among this player's games there."""
    friendly: bool = False
    stays: bool = False
    """Whether to stay at a party between tournaments, and take part in friendly matches.

    A host who stays keeps serving the page once its guest has left.
    """
    rules_by_default: bool = False
    """Whether the player named no rule, so that a match on others is no surprise."""
    known_as: str | None = None
    """The name to show the player, where that is not the one that they gave."""

    def gives_fleet(self, game: int) -> bool:
        """A file serves one game only, since its fleet is revealed at the end."""
        return self.fleet == "random" or (self.fleet is not None and game == 1)

    @property
    def is_attended(self) -> bool:
        """Whether a person is there, to play or to watch their bot."""
        return self.can_ask or (self.bot and self.stays)

    def hosts_other(self, role: Role, game: "Game | None") -> bool:
        """Whether a host has named rules, or a length of series, that are not this game's."""
        if game is None or role is not Role.HOST or self.solo or self.party:
            return False
        best_of = game.series.best_of if game.series else 1
        same = replace(self.rules, first=game.rules.first) == game.rules
        return self.best_of not in (1, best_of) or not (same or self.rules_by_default)
