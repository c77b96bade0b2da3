"""One typed line to one command, for every front end. Any line at all gives an answer."""

import re
from dataclasses import dataclass
from itertools import takewhile

from battleship.bots.level import Level
from battleship.notation.ships import WrittenShip
from battleship.notation.squares import (
    Misshapen,
    Miswritten,
    Unclear,
    check_latin,
    fold,
    parse_ship,
    parse_squares,
)
from battleship.player import commands as cmd
from battleship.player.commands import Command, Unreadable, Why
from battleship.player.events import Standings
from battleship.player.view import Phase, View
from battleship.protocol.names import plain_name
from battleship.rules.ruleset import BadRules
from battleship.rules.square import COLUMNS
from battleship.ui.houserules import parse_offer

MAX_LINE = 4096
NOT_A_COMMAND = Unreadable(
    Why.UNCLEAR, "That is not a square like C7. To chat, begin with say; or type help."
)
NOT_A_PLACING = Unreadable(
    Why.UNCLEAR, "That is unclear. Try place D4-D6, random or ready. To chat, begin with say."
)
_CHALLENGE_WHOM = "Challenge whom? Put a player's name after it, or easy, normal or hard."

HELP = [
    ("C7", "call a square; a salvo's squares go on one line or several"),
    ("place D4-D6", "place a ship by its ends, or like place D4 down 3"),
    ("remove D5", "take back a ship, or a square of a salvo"),
    ("random", "deal a random fleet"),
    ("clear", "take back every ship"),
    ("ready", "fix your fleet"),
    ("board", "show both grids; also board 7, board C, board C7, board afloat"),
    ("hint", "suggest a square, where hints are allowed"),
    ("say TEXT", "chat"),
    ("name NAME", "change what your opponents call you; it is remembered"),
    ("rematch", "offer a game; house rules may follow, as in rematch --size 7"),
    ("accept", "take up an offer"),
    ("decline", "turn down an offer"),
    ("resign", "give up this game"),
    ("browser", "as host, show the link and QR code for a guest's phone"),
    ("afresh", "as host, free the seat of a guest who is away"),
    ("quit", "leave, with the match saved"),
    ("help", "show this list"),
]
PARTY_HELP = [
    ("next", "at a party, be ready for your next game; rematch does the same"),
    ("sit out", "at a party, take no game until you type next"),
    ("standings", "at a party, show the table"),
]
FRIENDLY_HELP = [
    (
        "challenge NAME",
        "offer a friendly match to a player, or to easy, normal or hard; house rules may follow",
    ),
    ("withdraw", "take back your challenge"),
    ("lobby", "leave a friendly match, between games"),
]
ORGANISER_HELP = [
    ("start", "begin to pair the players"),
    ("standings", "show the table"),
    ("remove NAME", "put a player out"),
    ("end", "start no more games; typed again, stop those under way"),
    ("again", "once it is over, start a new tournament with those who are here"),
    ("new season", "begin the league afresh; nothing is deleted"),
    ("browser", "show the link and QR code for phones"),
    ("quit", "stop, with the party saved"),
    ("help", "show this list"),
]


@dataclass(frozen=True, slots=True)
class ShowHelp:
    """A request for the list of lines that can be typed."""


@dataclass(frozen=True, slots=True)
class ShowBoard:
    """Both grids, or one row, one column, one square (both given), or what is afloat."""

    column: int | None = None
    row: int | None = None
    afloat: bool = False


@dataclass(frozen=True, slots=True)
class ShowStandings:
    """A request for a party's table."""


Query = ShowHelp | ShowBoard | ShowStandings
"""What the front end answers itself."""
Request = Command | Query

_ALONE: dict[str, Request] = {
    "random": cmd.Deal(),
    "clear": cmd.Clear(),
    "ready": cmd.FixFleet(),
    "hint": cmd.AskHint(),
    "accept": cmd.Answer(accept=True),
    "decline": cmd.Answer(accept=False),
    "resign": cmd.ResignGame(),
    "browser": cmd.InviteBrowser(),
    "afresh": cmd.StartAfresh(),
    "=": cmd.StartAfresh(),
    "quit": cmd.Quit(),
    "exit": cmd.Quit(),
    "help": ShowHelp(),
    "?": ShowHelp(),
}
_AT_A_PARTY: dict[str, Request] = {
    "sitout": cmd.SitOut(),
    "next": cmd.BeReady(),
    "lobby": cmd.ToLobby(),
    "withdraw": cmd.Withdraw(),
    "standings": ShowStandings(),
}
_ORGANISERS: dict[str, Request] = {
    "start": cmd.StartParty(),
    "end": cmd.EndParty(),
    "again": cmd.PlayAgain(),
    "newseason": cmd.NewSeason(),
    "standings": ShowStandings(),
    **{word: _ALONE[word] for word in ("browser", "quit", "exit", "help", "?")},
}
_VERBS = [*_ALONE, "say", "place", "remove", "rematch", "board", "fire", "call", "shoot"]


def parse(line: str, view: View) -> Request | None:
    """None for a blank line. The view says only what sort of answer the player was asked for."""
    request = read_line(line, view)
    return request and meant_by(request, view)


def meant_by(request: Request, view: View) -> Request:
    """At a party, the words for agreeing on a game say only whether the player wants one.

    A challenge can be read only once the players are known.
    """
    match request:
        case cmd.Challenge(text, computer=False) if not request.changes and view.standings:
            return _challenge(text, view.standings)
        case cmd.Answer(accept) if view.at_party and not (view.challenge or view.in_lobby):
            return cmd.BeReady() if accept else cmd.SitOut()
        case cmd.Propose(changes) if view.at_party and not changes:
            return cmd.BeReady()
    return request


def read_line(line: str, view: View) -> Request | None:
    """What the words say, for a line that may wait. `meant_by` finishes it when its turn comes."""
    if len(line.encode(errors="replace")) > MAX_LINE:
        return Unreadable(Why.TOO_LONG, f"That line is over the limit of {MAX_LINE // 1024} KiB.")
    words = line.lstrip("\ufeff").split(maxsplit=1)
    if not words:
        return None
    verb, rest = fold(words[0]).lower(), "".join(words[1:]).strip()
    if view.organising:
        return _parse_as_organiser(verb, rest)
    in_a_room = view.ready is not None or verb in ("lobby", "withdraw")
    if in_a_room and (request := _AT_A_PARTY.get(verb + rest.lower())):
        return request
    if verb == "challenge":
        return cmd.Challenge(rest, {}) if rest else Unreadable(Why.UNCLEAR, _CHALLENGE_WHOM)
    if not rest and (request := _ALONE.get(verb.rstrip(".!"))):
        return request
    if view.phase is Phase.CODE:
        return cmd.GiveCode(line.strip())
    if view.phase is Phase.CHOOSING and not rest and re.fullmatch("[0-9]{1,4}", verb):
        return cmd.Choose(int(verb) - 1)
    try:
        return _parse(verb, rest, line, view)
    except Misshapen as error:
        return Unreadable(Why.BAD_PLACEMENT, str(error))
    except (Unclear, BadRules) as error:
        return Unreadable(Why.UNCLEAR, str(error))


def parse_as_ship(line: str, view: View) -> Request | None:
    """What the line would mean after "place", unless it has no square or is another command."""
    verb = "".join(fold(line).lower().split()[:1])
    if verb in _VERBS or not re.search("[0-9]", fold(line)):
        return None
    return parse(f"place {line}", view)


def help_for(view: View) -> list[tuple[str, str]]:
    if view.organising:
        return ORGANISER_HELP
    return (
        HELP
        + PARTY_HELP * view.at_party
        + FRIENDLY_HELP * bool(view.standings and view.standings.stays)
    )


def is_yes(line: str) -> bool:
    """+ is for keyboards that have no Latin letters."""
    return fold(line).lower().rstrip(".!") in ("y", "yes", "+")


def _parse_as_organiser(verb: str, rest: str) -> Request:
    if verb == "remove" and rest:
        return cmd.RemovePlayer(rest)
    request = _ORGANISERS.get((verb + rest.lower()).rstrip(".!"))
    return request or Unreadable(
        Why.UNCLEAR, "Type start, standings, remove NAME, end, again or quit."
    )


def _challenge(text: str, standings: Standings) -> Request:
    """A name may have spaces in it, so only the list of players says where the rules begin."""
    names, words = {plain_name(player.name) for player in standings.players}, text.split()
    starts = (
        count for count in range(len(words), 0, -1) if plain_name(" ".join(words[:count])) in names
    )
    if length := next(starts, 0):
        name, computer = " ".join(words[:length]), False
    elif computer := words[0].lower() in list(Level):
        name, length = words[0].lower(), 1
    else:
        # The organiser may know of someone who has only just come.
        name = " ".join(takewhile(lambda word: not word.startswith("--"), words)) or words[0]
        length = len(name.split())
    try:
        return cmd.Challenge(name, parse_offer(" ".join(words[length:])).changes, computer)
    except BadRules as error:
        return Unreadable(Why.UNCLEAR, str(error))


def _parse(verb: str, rest: str, line: str, view: View) -> Request:
    match verb:
        case "say":
            if not rest:
                raise Unclear("Say what? Put the words after it, like: say good luck")
            return cmd.Say(rest)
        case "name":
            if not rest:
                raise Unclear("Put your name after it, like: name Ada")
            return cmd.Rename(rest)
        case "place":
            return _place(WrittenShip.parse(rest), view)
        case "remove":
            return cmd.Remove(parse_ship(rest).first)
        case "rematch":
            return parse_offer(rest)
        case "board":
            return _board(fold(rest).upper())
        case "fire" | "call" | "shoot":
            return cmd.Fire(tuple(parse_squares(rest)))
    if verb in _ALONE:
        raise Unclear(f"Type {verb} by itself, or begin with say to chat.")
    try:
        return cmd.Fire(tuple(parse_squares(line)))
    except Miswritten:
        raise
    except Unclear:
        if re.search("[a-z]", verb) and any(_looks_like(verb, known) for known in _VERBS):
            check_latin(verb)
        if view.phase is Phase.PLACING:
            return NOT_A_PLACING
        has_words = any(len(word) > 2 and word.isalpha() for word in line.split())
        if view.phase is not Phase.YOUR_TURN or has_words:
            return NOT_A_COMMAND
        raise


def _place(written: WrittenShip, view: View) -> Command:
    if view.phase is Phase.PLACING or not written.runs:
        return cmd.PlaceShip(written.under(view.rules))
    # A script's line is read before its game's rules are agreed.
    return cmd.PlaceWritten(written)


def _looks_like(word: str, verb: str) -> bool:
    """Whether only letters of another alphabet keep the word from being that verb."""
    return bool(re.fullmatch(re.sub("[^a-z]", r"\\w", word), verb))


def _board(what: str) -> ShowBoard:
    what = re.sub(r"^(ROW|COLUMN|COL) *", "", what)
    if not what:
        return ShowBoard()
    if what in ("AFLOAT", "SHIPS"):
        return ShowBoard(afloat=True)
    if re.fullmatch("[A-Z]", what):
        return ShowBoard(column=COLUMNS.index(what))
    if re.fullmatch("[0-9]{1,4}", what):
        return ShowBoard(row=int(what) - 1)
    try:
        check_latin(what)
        [square] = parse_squares(what)
    except Miswritten:
        raise
    except ValueError:
        raise Unclear("Try board, board 7, board C, board C7 or board afloat.") from None
    return ShowBoard(square.column, square.row)
