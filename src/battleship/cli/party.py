"""`party`: take up the unfinished party or make a new one, open its ports, and organise it."""

import argparse
import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from random import SystemRandom

import trio

from battleship.cli.plan import asks_for_page, open_page_port, usual_name
from battleship.cli.play import ScreenExit
from battleship.cli.running import BOT_PAUSE, until_signalled
from battleship.coach_server.server import CoachServer
from battleship.contest.entrants import find_bots, stored_form
from battleship.match.reminders import KEEP_IT
from battleship.net.handshake import Me
from battleship.net.port import Port, open_port
from battleship.party.computers import Computers
from battleship.party.hosting import let_in, staying_awake
from battleship.party.organiser import Organiser
from battleship.party.party import Party
from battleship.player import events as ev
from battleship.player.computer import in_a_thread
from battleship.player.events import ExitStatus
from battleship.player.interface import Player
from battleship.player.thinker import Thinker
from battleship.protocol.coach_frames import COACH
from battleship.protocol.code_text import make_code
from battleship.protocol.crypto import Identity
from battleship.protocol.record import Person
from battleship.rules.placement import check_playable
from battleship.rules.ruleset import CLASSIC, Rules
from battleship.session.activity import Ending
from battleship.session.entrance import Entrance
from battleship.session.listening import announce, listening
from battleship.store.files import StoreError, reason
from battleship.store.home import Home
from battleship.store.party import PartyFolder, kept_parties
from battleship.store.party_format import PartyLog, PartySettings, Reached
from battleship.ui.houserules import changes_from
from battleship.ui.lines.frontend import LineFrontEnd
from battleship.ui.lines.jsonlines import JsonWriter
from battleship.ui.lines.output import Output
from battleship.ui.lines.plain import PlainWriter
from battleship.ui.terminal.streams import is_terminal


@dataclass(frozen=True, slots=True)
class PartyPlan:
    """A party whose folder and ports are open."""

    folder: PartyFolder
    rules: Rules
    me: Me
    code: str | None
    port: Port
    web: Port | None
    stays: bool
    kept: list[PartyLog]
    """The unfinished parties of this state folder."""
    notes: list[str]
    """What the organiser is told at the start, such as of a file that is no bot."""
    faults: dict[str, str] = field(default_factory=dict)
    """The first of each of its own bots that has failed, by name."""


def hold_party(args: argparse.Namespace, home: Home, output: Output, *, screen: bool) -> ExitStatus:
    if screen:
        return party_on_screen(args, home, output).status
    plan = _make_plan(args, home)
    writer = JsonWriter(output) if output.as_json else PlainWriter(output)
    with output.queued():
        front_end = LineFrontEnd(writer, output, typed=is_terminal(sys.stdin), reads_input=True)
        return _organise(plan, home, front_end, output.hurry, output.has_room, screen=False).status


def party_on_screen(args: argparse.Namespace, home: Home, output: Output) -> ScreenExit:
    from battleship.ui.pages.party.screen import BigScreen

    plan = _make_plan(args, home)
    with BigScreen(output.look) as screen:
        status, _, error = _organise(plan, home, screen, screen.dismiss, screen=True)
    for fault in plan.faults.values():  # the screen showed each only for a moment
        output.error(fault)
    if error:
        output.error(error)
    return ScreenExit(status, error, screen.dismissed, None)


def _make_plan(args: argparse.Namespace, home: Home) -> PartyPlan:
    rules = replace(CLASSIC, **changes_from(args))
    check_playable(rules)
    seconds = math.ceil(args.minutes * 60) if args.minutes else None
    given = {name: value for name in ("rounds", "clock") if (value := getattr(args, name))}
    notes: list[str] = []
    bots = tuple(map(stored_form, find_bots(args.bots, notes.append)))
    settings = PartySettings(rules, seconds=seconds, players=args.players, bots=bots, **given)
    stays = args.stay or (is_terminal(sys.stdin) and not args.json)
    try:
        identity = Identity(home.identity())
        kept = list(kept_parties(home))
        is_kept = any(log.settings == settings for log in kept)
        folder = (
            None if args.new else PartyFolder.reopen(home, settings, stays=stays, is_kept=is_kept)
        )
        if args.new and is_kept:
            notes.append(f"Your unfinished party will be given up when a game begins. {KEEP_IT}")
        elif not folder and kept and (other := kept[0].settings) != settings:
            on = f" on {other.rules.title}" if isinstance(other.rules, Rules) else ""
            how = "To end it, --new needs its options" if args.new else "Its options carry it on"
            notes.append(f"Your unfinished party{on} is kept, whatever is played here. {how}.")
        had = folder.reached if folder else Reached(0, 0, "")
        port, web = _open_ports(args, home, had)
        folder = folder or PartyFolder.create(home, settings, time.strftime("%Y-%m-%d"))
    except OSError as error:
        raise StoreError(
            f"A party cannot be saved in {home.folder}: {reason(error)}.\n"
            "Mend that, or set BATTLESHIP_HOME to another folder."
        ) from None
    rng = SystemRandom()
    code = (had.code or make_code(rng)) if args.code is True else args.code
    me = Me(identity, Person(args.name or usual_name(home), bot=False), rng)
    rules_now = folder.latest_settings.rules
    assert isinstance(rules_now, Rules)
    return PartyPlan(folder, rules_now, me, code, port, web, stays, kept, notes)


def _open_ports(args: argparse.Namespace, home: Home, had: Reached) -> tuple[Port, Port | None]:
    port = open_port(args.bind or "", args.port, had.port)
    wanted = asks_for_page(args) or had.web_port
    return port, open_page_port(args, home, port, had.web_port) if wanted else None


def _organise(
    plan: PartyPlan,
    home: Home,
    front_end: Player,
    on_signal: Callable[[], None],
    has_room: Callable[[], bool] = lambda: True,
    *,
    screen: bool,
) -> Ending:
    shown = listening(plan.port, plan.code, plan.rules, plan.web)
    shown = replace(shown, party=True, watchers=True)
    announce(shown, plan.port, plan.web, front_end.show)
    if plan.notes:
        front_end.show(ev.Notice(" ".join(plan.notes)))
    if plan.folder.past:
        advice = "To start another in its place, add --new to the same command."
        front_end.show(ev.Notice(f"Your party carries on. {advice}"))

    def on_fault(name: str, fault: str) -> None:
        plan.faults.setdefault(name, fault)
        front_end.show(ev.Failed(fault))

    async def main() -> Ending:
        show, entrance = front_end.show, Entrance(plan.port, plan.web, shown, front_end.show)
        party = Party(
            plan.folder, plan.me.rng, trio.current_time, attended=screen, stays=plan.stays
        )
        computers = Computers(
            home,
            plan.me.rng,
            pause=BOT_PAUSE * screen,
            think=Thinker(),
            bots_think=in_a_thread,
            on_fault=on_fault,
        )
        listen = partial(let_in, entrance=entrance, home=home)
        organiser = Organiser(
            *(party, home, plan.me, plan.code, show, [listen]),
            computers=computers,
            invite=entrance.invite,
            boards=screen,
            kept=plan.kept,
            has_room=has_room,
            extras={COACH: CoachServer(home, party.tables.record_of, Thinker()).admit},
        )
        return await until_signalled(front_end, organiser, on_signal)

    with staying_awake():
        return trio.run(main)
