"""The host and the guests: real programs, each with a person who plays and tells the model."""

from base64 import b64decode
from functools import partial
from random import Random

import trio

from battleship.bots.level import Level
from battleship.cli.running import _reopen
from battleship.net.channel import StreamChannel
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.computer import Computer
from battleship.player.events import LinkState, Side
from battleship.player.view import Phase
from battleship.protocol import record, wire
from battleship.rules.ruleset import Role
from battleship.rules.square import Ship, Square
from battleship.session.dialer import Dialer
from battleship.session.driver import Session
from battleship.session.guest import join
from battleship.store.history import read_history
from battleship.store.home import Home
from battleship.store.journal import Journal
from battleship.ui.pages.match.model import MatchModel
from tests.evenings.model import PASSING, Seen, Stage, require
from tests.page_core import EPOCH_MS, Tab
from tests.peers import Network, Peer

CORNER = [Square(column, 0) for column in range(3)]
"""A person's one ship lies here, and people call here first, so that games are short."""
PATIENCE = 3
"""After this many calls a person resigns, as they must against a bot."""


async def at_once(work):
    return work()


class Line(Network):
    """The path from one program to the host. The model is told of each frame on it."""

    def __init__(self, guest):
        self.guest, self.world, self.cables = guest, guest.world, []
        self.welcomed = self.refused = None
        """The match of the last welcome; and when the last final refusal was dialed for."""
        self.settlements = []

    up = property(lambda self: self.guest.in_reach)
    _host = property(lambda self: self.world.house._host)

    def plug_in(self, source, kind=StreamChannel):
        if cable := super().plug_in(self.guest.address, kind):
            require(self.refused != self.guest.acts, "one who is turned away stops dialing")
            cable.acts, cable.other.acts = self.guest.acts, None
        return cable

    async def carry(self, cable, data):
        world, frames = self.world, wire.FrameBuffer()
        world.look()
        frames.feed(data)
        batch = list(iter(frames.take, None))
        for frame in batch:
            if frame["type"] == "welcome":
                world.model.welcomed(self.guest.name, frame["match"].hex(), frame["settle"])
            elif frame["type"] == "entry":
                world.model.sent(frame["body"])
            elif frame["type"] == "seat" and not world.model.announced:
                frame.pop("ended", None)
        await trio.sleep(world.rng.random() / 100)
        for frame in batch:
            world.trip(self.guest, frame)
            await trio.lowlevel.checkpoint_if_cancelled()
            if cable.dead:
                return
            await cable.stream.send_all(wire.framed(frame))
            if cable.acts is None:
                self._answered(frame, cable.other.acts)

    def _answered(self, frame, acts):
        if frame["type"] == "welcome":
            self.welcomed = frame["match"].hex()
            now = self.welcomed, acts, self.world.troubles
            self.settlements += [now] * frame["settle"]
            require(self.settlements.count(now) < 4, "one who is turned away stops dialing", now)
        elif frame["type"] == "refuse":
            idle = self.world.model.has_nothing_to_finish(self.guest.name)
            waits = frame["cause"] in PASSING or (frame["cause"] == "no_match" and "kept" in frame)
            if not waits or (frame["cause"] == "full" and idle):
                self.refused = acts
                self.world.model.tally["refusals"] += 1


class Terminal(Peer):
    """One process, and the person at it."""

    def __init__(self, world, line, role, person, resume=None, **options):
        folder, seed = world.folder / person, world.rng.random()
        options["can_ask"] = options["stays"] = not options.get("bot") and world.rng.random() < 0.7
        super().__init__(line, role, folder, seed, name=person, **options)
        self.world, self.person, self.match = world, person, None
        self.keen = self.killed = self.unread = False
        self.screen, self.bot = MatchModel() if role is Role.HOST else None, None
        if self.setup.options.bot:
            self.bot = Computer(Level.EASY, Random(seed), self.home, "match", 0.1, at_once)
        if resume and role is Role.GUEST:
            self.activity = Session(self.setup, partial(join, Dialer(self.setup, line)))
        if resume:
            _reopen(self.activity, Journal.open(self.home, resume.match, role))
        world.terminals.append(self)
        world.nursery.start_soon(self.run)

    @property
    def running(self):
        return not (self.killed or self.view.ended)

    def kill(self):
        self.killed = True
        self.scope.cancel()

    def do(self, command, typed=""):
        if self.running:
            super().do(command, typed)

    def show(self, event):
        if self.killed:
            return
        if isinstance(event, ev.Connected | ev.SetAside | ev.Started):
            self.look()
        if isinstance(event, ev.Connected):
            is_host = self.role is Role.HOST
            self.match = self.world.model.run.seated if is_host else self.network.welcomed
        if isinstance(event, ev.SetAside):
            self.world.model.seat_freed()
        if isinstance(event, ev.Notice | ev.Failed | ev.Ended | ev.Connected):
            self.world.say("  >", self.person, event)
            require("Someone else" not in str(event), "the same host is no stranger", self.person)
        super().show(event)
        if self.bot:
            self.bot.show(event)
        self.unread = True
        if self.screen:
            self.screen.apply(event, trio.current_time())
            unread = self.screen.log.unread
            from_them = not unread or unread.text.endswith(self.view.opponent)
            require(from_them, "a new guest has an empty chat", self.view.opponent)

    def look(self):
        if self.unread and self.seen:
            self.world.model.shown(self.person, self.seen)
        self.unread = False

    @property
    def seen(self):
        view, result = self.view, self.view.result
        if view.phase in (Phase.WAITING, Phase.CODE):
            return None
        host = Side.YOU if self.role is Role.HOST else Side.OPPONENT
        stage = Stage.OPEN if view.phase.in_game else Stage.ENDED if view.game else Stage.AGREEING
        return Seen(
            *(self.match, view.game, stage, view.link is LinkState.RESTORED),
            series_open=view.series is not None and not view.match_over,
            calls=tuple(
                tuple(str(shot.square) for shot in view.shots if shot.by is by)
                for by in (host, host.other)
            ),
            fleet=() if view.phase is Phase.PLACING else tuple(map(str, filter(None, view.ships))),
            verdict=result and result.verdict.value,
            host_won=result and result.winner and result.winner is host,
            asked=Side.OPPONENT in view.offers,
        )

    async def play(self, do):
        if self.bot:
            return await self.bot.play(do)
        while not self.view.ended:
            await self.until(lambda: self._next_move() or self.view.ended)
            await trio.sleep(self.world.pause())
            told = len(self.events)
            if move := self._next_move():
                move()
            if any(isinstance(event, ev.Rejected) for event in self.events[told:]):
                await trio.sleep(1)
        return None

    def _next_move(self):
        view, seen = self.view, self.seen
        if view.phase is Phase.CODE:
            return partial(self.do, cmd.Quit())
        if view.phase is Phase.PLACING:
            return self._place
        if view.phase is Phase.YOUR_TURN:
            return self._fire if len(view.grids[Side.YOU].shots) < PATIENCE else self.resign
        if not (view.phase.between_games and seen.linked):
            return None
        wanted = self.keen or seen.series_open
        if seen.asked and (wanted or not view.game or self.role is Role.HOST):
            return partial(self.do, cmd.Answer(accept=True))
        if wanted and view.game and not view.offers:
            return partial(self.do, cmd.Propose({}))
        return None

    def _place(self):
        start, self.keen = self.world.rng.randrange(2), False
        self.do(cmd.PlaceFleet((Ship(*CORNER[start : start + 2]),)))
        self.do(cmd.FixFleet())
        if self.role is Role.GUEST:
            self.do(cmd.Say(f"It is {self.person}"))

    def _fire(self):
        untried = self.view.grids[Side.YOU].untried()
        self.do(cmd.Fire((min(untried, key=lambda square: square not in CORNER),)))

    def resign(self):
        seen = self.seen
        if self.running and seen and seen.stage is Stage.OPEN and not self.bot:
            self.do(cmd.ResignGame())
            if not self.view.phase.in_game:
                self.world.model.matches[seen.match].resigned.add((self.person, seen.game))


def stored_verdicts(folder):
    history = read_history(Home(folder))
    require(not history.skipped, "a record is kept", history.skipped)
    return {(m.file.split("-")[-2], game.number): game.verdict for m, game in history.games}


class Guest:
    """A person, with one machine. `acts` counts what they have done that may lead to dialing."""

    def __init__(self, world, name):
        self.world, self.name, self.address = world, name, f"10.0.1.{len(world.guests)}"
        self.in_reach, self.acts, self.lines = True, 0, []

    def vanish(self):
        self.in_reach = False
        self.world.troubles += 1
        for line in self.lines:
            for cable in line.cables:
                cable.dead = True

    def come_back(self):
        self.in_reach = True

    def _new_line(self):
        self.lines.append(Line(self))
        return self.lines[-1]

    def _learn(self, code):
        self.acts += 1
        self.world.model.codes[self.name].add(code)


class TerminalGuest(Guest):
    whims = ("ask_for_more", "kill", "leave", "resign", "resume", "join_afresh")
    taps = 0

    def __init__(self, world, name):
        super().__init__(world, name)
        self.window = None
        """The newest. Older ones may still be running, forgotten."""

    @property
    def seen(self):
        return self.window.seen if self.window else None

    @property
    def stuck(self):
        queued = any("Still trying" in each.message for each in self.window.all(ev.Notice))
        return not self.window.running or (queued and not self.seen)

    def arrive(self, code, **options):
        self._learn(code)
        line = self._new_line()
        self.window = Terminal(self.world, line, Role.GUEST, self.name, code=code, **options)
        self.window.keen = True

    def go_on(self):
        """A terminal that has been given the right command needs nothing more."""

    def resume(self):
        if marks := Home(self.world.folder / self.name).resumable():
            self.arrive(None, resume=marks[0])

    def join_afresh(self):
        for match in self.world.model.of(self.name).values():
            match.disowned = True
        self.arrive(self.world.model.run.code, afresh=True)

    def ask_for_more(self):
        if self.window:
            self.window.keen = True
            self.window._changed.set()

    def resign(self):
        if self.window:
            self.window.resign()

    def kill(self):
        if self.window:
            self.window.kill()

    def leave(self):
        for window in self.world.terminals:
            if window.person == self.name and window.running:
                window.do(cmd.Quit())

    def check(self):
        for window in self.world.terminals:
            if window.person == self.name and window.network.refused is not None:
                told = window.errors or window.all(ev.CodeNeeded) or not window.running
                require(told, "one who is turned away is told why", self.name)

    def history(self):
        return stored_verdicts(self.world.folder / self.name)


class Onlooker(Peer):
    """Runs `watch`, and stays for as long as it does."""

    def __init__(self, world, code):
        super().__init__(world.house, Role.GUEST, world.folder / "Eve", 0, watch=True, code=code)
        self.world = world
        world.nursery.start_soon(self.run)

    def show(self, event):
        super().show(event)
        if isinstance(event, ev.Notice | ev.Failed):
            self.world.say("  > Eve", event)
            require("Someone else" not in event.message, "the same host is no stranger", event)


class WatchedTab(Tab):
    doomed = False
    """Whether it is to be closed at one of its next writes."""

    def show(self, view, events):
        super().show(view, events)
        self.browser.network.guest.shown(self)


class PageGuest(Guest):
    whims = (
        *("ask_for_more", "kill", "leave", "resign", "reload", "reload", "lock", "unlock"),
        *("go_on", "go_on", "go_back_a_tab", "give_up", "close_at_a_write", "chat"),
    )

    def __init__(self, world, name):
        super().__init__(world, name)
        self.line = self._new_line()
        self.browser = world.pages.browser(self.line, self.address)
        self.tabs, self.keen, self.taps = [], False, 0
        self.notes = {}
        """By match and game: the arrangement, the aim, and the time left at each turn."""
        self._woken = trio.Event()
        world.nursery.start_soon(self._play)

    @property
    def tab(self):
        """The one in front, if it is running."""
        tab = self.tabs[-1] if self.tabs else None
        return tab if tab and not (tab.closed or tab.frozen) else None

    @property
    def seen(self):
        return _seen(self.tab.view) if self.tab else None

    @property
    def stuck(self):
        view = self.tabs[-1].view
        return not self.tab or (view["problem"] and view["link"] != "up" and self.taps > 0)

    def shown(self, tab):
        view, seen = tab.view, _seen(tab.view)
        onward = set(view["ways"]) - {"games", "leave"}
        require(view["progressing"] or onward, "there is always a way on", view)
        code = (view["problem"] or {}).get("code")
        require(code not in ("fault", "claim", "protocol_error", "host_error"), "no errors", view)
        if code or not seen:
            self.world.say("  >", self.name, view["phase"], view["link"], code, view["ways"])
        if seen:
            self.world.model.shown(self.name, seen)
            self._check_notes(view, seen)
        self._woken.set()

    def _check_notes(self, view, seen):
        notes = self.notes.setdefault((seen.match, seen.game), {})
        if view["phase"] == "placing" and "arrangement" in notes:
            require(view["arrangement"] == notes["arrangement"], "an arrangement is kept", view)
        if seen.stage is Stage.OPEN and (aim := notes.get("aim")) and aim[0] not in seen.calls[1]:
            require(view["aim"] == aim, "an aim is kept", view)
        if view["deadline"]:
            left = (view["deadline"] - EPOCH_MS) / 1000 - trio.current_time()
            require(left < notes.get(seen.calls, left) + 1, "the time left is kept", notes, left)
            notes[seen.calls] = left

    async def _play(self):
        while True:
            await self._woken.wait()
            await trio.sleep(self.world.pause())
            self._woken = trio.Event()
            if self.seen:
                self._move(self.tab, self.tab.view, self.seen)

    def _move(self, tab, view, seen):
        ways, wanted = view["ways"], self.keen or seen.series_open
        self.keen &= view["phase"] != "placing"
        if "ready" in ways and not view["arrangement"]:
            self._note("arrange", "arrangement", [self.world.rng.choice(["A1-B1", "B1-C1"])])
        elif "ready" in ways:
            tab.do("ready", view["arrangement"])
        elif "fire" in ways and len(seen.calls[1]) >= PATIENCE:
            self.resign()
        elif "fire" in ways and not view["aim"]:
            untried = [str(square) for square in CORNER if str(square) not in seen.calls[1]]
            self._note("aim", "aim", untried[:1])
        elif "fire" in ways:
            tab.do("fire", view["aim"])
        elif "accept" in ways and (wanted or not seen.game):
            tab.do("accept")
        elif "offer" in ways and wanted:
            tab.do("offer")

    def _note(self, command, name, value):
        notes = self.notes[self.seen.match, self.seen.game]
        notes.pop(name, None)
        self.tab.do(command, value)
        if self.tab:
            notes[name] = value

    def arrive(self, code):
        """By the link: in a new tab, as a scan does, or else in the one that is open."""
        if self.tab and self.tab.doomed:
            self.tab.close()
        self._learn(code)
        self.keen, self.taps = True, 0
        if self.tab and self.world.rng.random() < 0.4:
            self.open_link_here(code)
        else:
            self.tabs = [tab for tab in self.tabs if not tab.closed]
            for tab in self.tabs[:-2]:
                tab.close()
            self.tabs.append(self.browser.open(code, WatchedTab))
        if self.tab and self.tab.view["phase"] == "name":
            self.go_on()

    def open_link_here(self, code):
        self.tab.code = code
        self.reload()

    def go_on(self):
        """Tap the first button, if it is one that asks the host for something."""
        way = next(iter(self.tab.view["ways"]), None) if self.tab else None
        taps = {
            "join": ("join", {"name": self.name}),
            "retry": ("retry",),
            "take_over": ("takeOver",),
        }
        if way in taps:
            self.acts += 1
            self.taps += 1
            self.tab.do(*taps[way])

    def reload(self):
        if self.tab:
            self.acts += 1
            if self.seen:
                self._check_notes(self.tab.view, self.seen)
            self.tab.reload()

    def lock(self):
        if self.tab:
            self.acts += 1
            self.tab.freeze()

    def unlock(self):
        for tab in self.tabs:
            if tab.frozen and not tab.closed:
                self.acts += 1
                tab.thaw()

    def go_back_a_tab(self):
        self.tabs = [*self.tabs[-1:], *self.tabs[:-1]]
        self.unlock()

    def give_up(self):
        if self.tab and "give_up" in self.tab.view["ways"]:
            self.acts += 1
            self.world.model.matches[self.tab.view["match"]].disowned = True
            self.tab.do("giveUp")

    def close_at_a_write(self):
        if self.tab:
            self.tab.doomed = True
            self.tab.close_after(self.world.rng.randint(1, 6))

    def ask_for_more(self):
        self.keen = True
        self._woken.set()

    def resign(self):
        seen = self.seen
        if seen and "resign" in self.tab.view["ways"] and not self.tab.do("resign") and self.tab:
            self.world.model.matches[seen.match].resigned.add((self.name, seen.game))

    def chat(self):
        if self.tab:
            self.tab.do("say", f"It is {self.name}")

    def kill(self):
        if self.tabs and not self.tabs[-1].closed:
            self.tabs[-1].close()

    def leave(self):
        if self.tab:
            self.tab.do("leave")
        for tab in self.tabs:
            tab.close()

    def check(self):
        awake = [tab.view for tab in self.tabs if not (tab.closed or tab.frozen)]
        owners = [view for view in awake if view["phase"] != "elsewhere"]
        require(len(owners) < 2, "the newest tab takes over", self.name)
        if owners and self.line.refused == self.acts:
            require(owners[0]["problem"], "one who is turned away is told why", owners[0])
        if self.tab and (self.tab.view["earlier"] or {}).get("fate") in ("given_up", "kept"):
            self._games()

    def _games(self):
        games = self.tab.call("games")
        for game in games:
            if "given_up" in (game["state"], game["series"]):
                self.world.model.called_given_up(game["match"])
        return games

    def history(self):
        """From Your games, with the newest record checked as `verify` would."""
        games = self._games()
        for game in [game for game in games if game["result"]][:1]:
            saved = record.decode(b64decode(self.tab.call("record", game["match"])["bytes"]))
            result = saved.referee.result(saved.referee.games[game["game"] - 1])
            require(result.verdict == game["result"]["verdict"], "a record is kept", game)
        return {(g["match"][:12], g["game"]): (g["result"] or {}).get("verdict") for g in games}


def _seen(view):
    stages = {"agreeing": Stage.AGREEING, "auditing": Stage.ENDED, "over": Stage.ENDED}
    if not view["match"] or view["phase"] in ("connecting", "code", "name"):
        return None
    result, series = view["result"], view["series"]
    return Seen(
        *(view["match"], view["game"], stages.get(view["phase"], Stage.OPEN), view["link"] == "up"),
        series_open=series is not None and not series["winner"],
        calls=tuple(tuple(shot["square"] for shot in view[g]["shots"]) for g in ("own", "target")),
        fleet=tuple(view["own"]["ships"]),
        verdict=result and result["verdict"],
        host_won=result and result["winner"] and result["winner"] == "opponent",
        asked=view["offers"]["opponent"] is not None,
    )
