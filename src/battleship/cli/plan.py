"""A playing command's arguments, checked and turned into a plan before anything is shown."""

from __future__ import annotations

import argparse
import getpass
import os
from dataclasses import dataclass, replace
from random import SystemRandom
from typing import TYPE_CHECKING, Literal

from battleship.bots.level import Level
from battleship.cli.arguments import UsageError
from battleship.contest.entrants import FILE_FOLDER, BotFile, find_bot, folder_name, name_of
from battleship.match.options import Options
from battleship.net.address import Address, parse_address
from battleship.net.port import Port, open_port
from battleship.notation.fleetfile import MAX_FLEET_FILE, BadFleetFile, FleetFile
from battleship.protocol.code_text import make_code
from battleship.protocol.limits import NAME_BYTES, clipped
from battleship.rules.placement import check_playable
from battleship.rules.ruleset import CLASSIC, Role
from battleship.store import files
from battleship.store.files import InUse, StoreError
from battleship.store.home import Bookmark, Home, newer
from battleship.ui.houserules import changes_from

if TYPE_CHECKING:
    from battleship.store.journal import Journal


@dataclass(frozen=True, slots=True)
class Plan:
    """What a playing command is to do."""

    role: Role
    options: Options
    bot: Level | BotFile | None
    games: int | Literal["match"] | None
    port: Port | None = None
    """Open already, for a host."""
    web: Port | None = None
    """Open already, for a host who serves the page from the start."""
    address: Address | None = None
    """For a guest who was given one."""
    resume: Journal | None = None
    """Open already, for `resume`."""
    to_watch: bool = False
    opponent: Level | BotFile | None = None
    """For `solo`."""


def make_plan(args: argparse.Namespace, home: Home, *, can_ask: bool) -> Plan:
    if args.command == "watch":
        options = Options(usual_name(home), wait=args.wait, can_ask=can_ask, stays=can_ask)
        return _join(Plan(Role.GUEST, options, None, "match", to_watch=True), args)
    changes = changes_from(args)
    best_of = changes.pop("best_of", 1)
    rules = replace(CLASSIC, **changes)
    check_playable(rules)
    fleet = _read_fleet(args.fleet)
    if isinstance(fleet, FleetFile) and args.command in ("host", "solo"):
        fleet.under(rules)
    bot = None if args.bot is None else _find_bot(args.bot)
    options = Options(
        args.name or (name_of(bot) if isinstance(bot, BotFile) else usual_name(home)),
        rules,
        fleet,
        bot=bot is not None,
        afresh=getattr(args, "new", False),
        wait=args.wait,
        best_of=best_of,
        rules_by_default=not changes,
        watchers=getattr(args, "watchers", False),
        can_ask=can_ask and not bot,
        stays=getattr(args, "stay", False) or (can_ask and not bot),
    )
    plan = Plan(Role.HOST, options, bot, args.games or "match")
    match args.command:
        case "host":
            return _host(plan, args, home)
        case "join":
            return _join(plan, args)
        case "solo":
            opponent, hints = _find_bot(args.level), getattr(args, "hints", None)
            options = replace(options, solo=folder_name(opponent), solo_hints=hints)
            return replace(plan, options=options, opponent=opponent)
    return _resume(plan, args, home)


def _find_bot(given: str) -> Level | BotFile:
    bot = find_bot(given)
    if isinstance(bot, BotFile):
        from battleship.contest.faults import check_syntax

        check_syntax(bot)
    return bot


def _host(plan: Plan, args: argparse.Namespace, home: Home) -> Plan:
    code = make_code(SystemRandom()) if args.code is True else args.code
    marks = [] if args.new else home.bookmarks(Role.HOST)
    ports = (m.port for m in marks if m.port and not home.in_use(m))
    port = open_port(args.bind or "", args.port, next(ports, None))
    plan = replace(plan, options=replace(plan.options, code=code), port=port)
    if not asks_for_page(args):
        return plan
    web_ports = (m.web_port for m in marks if m.web_port and not home.in_use(m))
    return replace(plan, web=open_page_port(args, home, port, next(web_ports, None)))


def asks_for_page(args: argparse.Namespace) -> bool:
    return args.browser or args.browser_port is not None


def open_page_port(args: argparse.Namespace, home: Home, beside: Port, had: int | None) -> Port:
    from battleship.web.origin import open_web_port

    asked = 0 if args.browser_port is None and args.port == 0 else args.browser_port
    return open_web_port(home, beside.bind, asked, had)


def _join(plan: Plan, args: argparse.Namespace) -> Plan:
    if args.code is True and not plan.options.can_ask:
        raise UsageError("--code needs the code after it.\nIt is on the host's screen.")
    options = replace(
        plan.options,
        code=None if args.code is True else args.code,
        accept_rules=getattr(args, "yes", False) or plan.bot is not None,
    )
    address = None if args.address is None else parse_address(args.address, args.port)
    return replace(plan, role=Role.GUEST, options=options, address=address)


def _names_in(mark: Bookmark, home: Home) -> set[str]:
    """The opponent's latest name, and the one with which they began the match."""
    from battleship.store.journal import read_heading

    heading = read_heading(home.journal(mark.match, mark.role))
    first = heading.person(mark.role.other).name if heading else mark.opponent
    return {mark.opponent.casefold(), first.casefold()}


def _resume(plan: Plan, args: argparse.Namespace, home: Home) -> Plan:
    marks = [mark for mark in home.bookmarks(lost=True) if not home.in_use(mark)]
    name = args.opponent
    mark = next((m for m in marks if not name or name.casefold() in _names_in(m, home)), None)
    if mark is None and marks:
        others = ", ".join(dict.fromkeys(m.opponent for m in marks))
        raise StoreError(f"There is no unfinished match with {name}.\nThere is with: {others}.")
    if mark is None and home.bookmarks():
        raise InUse(
            "Every unfinished match is open in another battleship process.\n"
            "Play it there, or close that."
        )
    if mark is None:
        home.check_bookmarks()
        advice = unfinished_party(home) or "Start one with host, join or solo."
        raise StoreError(f"There is no unfinished match.\n{advice}")
    if mark.level and mark.level.startswith(FILE_FOLDER):
        raise StoreError(
            f"The unfinished match with {mark.opponent} is against a bot's file.\n"
            "To carry it on, give that file again: battleship solo --level FILE"
        )
    if mark.level and mark.level not in list(Level):
        raise newer(home.journal(mark.match, mark.role))
    solo = Level(mark.level) if mark.level else None
    journal = _open_journal(home, mark)
    game = journal.saved.referee.game
    best_of = game.series.best_of if game and game.series else 1
    options = replace(
        plan.options, rules=game.rules if game else CLASSIC, best_of=best_of, solo=solo
    )
    plan = replace(plan, role=mark.role, options=options, resume=journal, opponent=solo)
    if mark.role is Role.GUEST:
        address = Address(mark.address, args.port or mark.port) if mark.address else None
        return replace(plan, address=address)
    if solo:
        return plan
    port = open_port(args.bind or mark.address, args.port, mark.port)
    wanted = asks_for_page(args) or mark.web_port
    web = open_page_port(args, home, port, mark.web_port) if wanted else None
    return replace(
        plan, options=replace(options, code=journal.saved.venue.code), port=port, web=web
    )


def unfinished_party(home: Home) -> str:
    """For someone who typed `resume`, which takes no party. It is empty if there is none."""
    from battleship.store.party import kept_parties

    news = (
        "You have an unfinished party. To carry it on, type its `battleship party` command again."
    )
    return news if any(kept_parties(home)) else ""


def _open_journal(home: Home, mark: Bookmark) -> Journal:
    from battleship.protocol.crypto import Identity
    from battleship.store.journal import Journal
    from battleship.store.resumable import why_not_resumable

    # A missing identity must not be made afresh here: the player may be about to put it back.
    key = Identity(home.identity()).key if os.path.lexists(home.identity_file) else None
    if problem := why_not_resumable(home, mark, key):
        raise StoreError(problem)
    journal = Journal.open(home, mark.match, mark.role)
    if journal is None:
        raise StoreError(f"{home.journal(mark.match, mark.role)} holds another match.")
    return journal


def usual_name(home: Home) -> str:
    try:
        name = home.settings().name or getpass.getuser()
    except (OSError, KeyError, ImportError):
        name = ""
    return clipped(name, NAME_BYTES) or "Player"


def _read_fleet(given: str | None) -> FleetFile | Literal["random"] | None:
    if given is None:
        return None
    if given == "random":
        return "random"
    path = files.typed_path(given)
    try:
        data = files.read_at_most(path, MAX_FLEET_FILE)
    except FileNotFoundError:
        raise BadFleetFile(f"There is no file called {given}.") from None
    except OSError as error:
        why = "it is a folder" if os.path.isdir(path) else files.reason(error)  # noqa: PTH112
        raise BadFleetFile(f"Cannot read the fleet file {given}: {why}.") from None
    return FleetFile.parse(given, data)
