"""Everything that a player can do, whether they typed it, clicked it or are a bot."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from battleship.notation.ships import WrittenShip
from battleship.rules.ruleset import Rules
from battleship.rules.square import Ship, Square


class Why(StrEnum):
    """Why a command was rejected."""

    UNCLEAR = "unclear"
    OFF_GRID = "off_grid"
    REPEAT = "repeat"
    BAD_PLACEMENT = "bad_placement"
    NOT_NOW = "not_now"
    TOO_LONG = "too_long"


class Rejection(Exception):
    """A command cannot be carried out, and has changed nothing."""

    def __init__(self, why: Why, message: str) -> None:
        super().__init__(message)
        self.why = why


@dataclass(frozen=True, slots=True)
class Fire:
    """Call squares. In a salvo they are kept until it is full, and then it goes."""

    squares: tuple[Square, ...]


@dataclass(frozen=True, slots=True)
class PlaceShip:
    """Place a ship, picked by its length. Ships that were dealt at random make way for it."""

    ship: Ship
    again: bool = False
    """If every ship of that length was placed by hand, move the nearest."""


@dataclass(frozen=True, slots=True)
class PlaceWritten:
    """Place a ship that was written down before the rules that settle its reading were known."""

    written: WrittenShip


@dataclass(frozen=True, slots=True)
class MoveShip:
    """Put one ship of the draft, by its index, somewhere else. No other ship moves."""

    index: int
    ship: Ship


@dataclass(frozen=True, slots=True)
class PlaceFleet:
    """Replace the whole draft."""

    ships: tuple[Ship, ...]


@dataclass(frozen=True, slots=True)
class Remove:
    """Take back the ship on this square or, in a salvo, the square itself."""

    square: Square


@dataclass(frozen=True, slots=True)
class Deal:
    """Replace the whole draft by a random fleet."""


@dataclass(frozen=True, slots=True)
class Clear:
    """Take back every ship or, in a salvo, every square."""


@dataclass(frozen=True, slots=True)
class FixFleet:
    """Commit to the draft, and be ready."""


@dataclass(frozen=True, slots=True)
class AskHint:
    """Ask for the likeliest square."""


@dataclass(frozen=True, slots=True)
class Say:
    """Send a line of chat."""

    text: str


@dataclass(frozen=True, slots=True)
class Rename:
    """Go by another name, and remember it. The opponent learns it from our next entry."""

    name: str


@dataclass(frozen=True, slots=True)
class Propose:
    """Offer a game on the rules last played or offered, with these changes.

    Each is a field of `Rules`, `best_of` or `watchers`.
    """

    changes: Mapping[str, Any]
    solo_hints: bool | None = None
    """Against the computer, hints need no agreeing: this turns them on or off from now on."""


@dataclass(frozen=True, slots=True)
class Answer:
    """Accept or decline the opponent's offer, or their challenge. To decline ours withdraws it."""

    accept: bool


@dataclass(frozen=True, slots=True)
class ResignGame:
    """Give up this game."""


@dataclass(frozen=True, slots=True)
class Quit:
    """Leave, with the match saved."""


@dataclass(frozen=True, slots=True)
class Choose:
    """Join one of the games in the latest `GamesFound`, by its index."""

    index: int


@dataclass(frozen=True, slots=True)
class GiveCode:
    """The answer to `CodeNeeded`."""

    code: str


@dataclass(frozen=True, slots=True)
class InviteBrowser:
    """Serve the page from now on, and give its link. For a host with no opponent present."""


@dataclass(frozen=True, slots=True)
class StartAfresh:
    """Stop keeping the seat for an absent guest. Their match stays stored."""


@dataclass(frozen=True, slots=True)
class BeReady:
    """At a party, ask to be paired for the next game."""


@dataclass(frozen=True, slots=True)
class SitOut:
    """At a party, take no game until `BeReady`."""


@dataclass(frozen=True, slots=True)
class Challenge:
    """At a party, offer a friendly match on the party's rules, with these changes."""

    opponent: str
    """A player or, with `computer`, a level."""
    changes: Mapping[str, Any]
    computer: bool = False


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Take back our challenge."""


@dataclass(frozen=True, slots=True)
class ToLobby:
    """Leave a friendly match, between games."""


@dataclass(frozen=True, slots=True)
class Arrange:
    """As organiser, choose how the next tournament is to be played."""

    rules: Rules
    rounds: int
    minutes: float | None
    clock: int
    bots: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PlayAgain:
    """As organiser, start a new tournament with those who are here."""


@dataclass(frozen=True, slots=True)
class NewSeason:
    """As organiser, begin the league afresh. Nothing is deleted."""


@dataclass(frozen=True, slots=True)
class StartParty:
    """As organiser, begin to pair the players."""


@dataclass(frozen=True, slots=True)
class EndParty:
    """As organiser, start no more games. A second time, stop those under way too."""


@dataclass(frozen=True, slots=True)
class RemovePlayer:
    """As organiser, put a player out, by their name in the standings."""

    name: str


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A line that meant nothing. It takes the same path as any other, to be rejected in order."""

    why: Why
    message: str


Command = (
    Fire
    | PlaceShip
    | PlaceWritten
    | MoveShip
    | PlaceFleet
    | Remove
    | Deal
    | Clear
    | FixFleet
    | AskHint
    | Say
    | Rename
    | Propose
    | Answer
    | ResignGame
    | Quit
    | Choose
    | GiveCode
    | InviteBrowser
    | StartAfresh
    | BeReady
    | SitOut
    | Challenge
    | Withdraw
    | ToLobby
    | Arrange
    | PlayAgain
    | NewSeason
    | StartParty
    | EndParty
    | RemovePlayer
    | Unreadable
)
