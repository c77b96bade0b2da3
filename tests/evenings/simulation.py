"""Many evenings at one host's: a dozen runs of `host` and `resume`, and three guests who return.

Guests vanish, linger, open second tabs, reload, resign out of touch and come back late, and either
side is killed at any frame. In every fourth schedule no guest says `ended`, as none of an earlier
release does. model.py holds the promises.

    python -m tests.evenings.simulation [--seeds FIRST LAST] [--without MEND] [--trace]
"""

import argparse
import contextlib
import faulthandler
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from unittest import mock

import trio
import trio.testing

from battleship.match import match_store
from battleship.match.stored_match import StoredMatch
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.protocol import wire
from battleship.protocol.errors import innermost
from battleship.rules.ruleset import Role, Rules
from battleship.store.files import LockedFile
from battleship.store.home import Home
from tests.evenings.mends import WITHOUT
from tests.evenings.model import HOST, Broken, Model, Run, Stage, require
from tests.evenings.people import Onlooker, PageGuest, Terminal, TerminalGuest, stored_verdicts
from tests.page_core import EPOCH_MS, Pages
from tests.peers import Network

RUNS = 12
PAUSES = (0.02, 0.1, 0.3, 0.7, 0.7, 1.5, 1.5, 3)
FUSES = (
    *("auth", "admit", "seat", "welcome", "refuse", "heartbeat", "goodbye", "offer", "start"),
    *("ready", "coin", "call", "reply", "resign", "reveal", "reveal", "reveal", "reveal"),
)
SILENCE = 7
"""Seconds in which a dead link is noticed."""


class House(Network):
    """Where the host listens. Only watchers connect by it, since each guest has a `Line`."""

    def __init__(self, world):
        super().__init__()
        self.world = world

    async def carry(self, cable, data):
        # A watcher's goodbye is sent even by a task that is cancelled, as by no killed process.
        if not self.world.host.killed:
            await super().carry(cable, data)


class World:
    def __init__(self, seed, folder, runs, trace, between):
        self.between = between
        self.seed, self.folder, self.runs, self.trace = seed, folder, runs, trace
        self.rng, self.house = Random(seed), House(self)
        self.model = Model(announced=seed % 4 != 2)
        self.terminals, self.guests, self.host = [], [], None
        self.fuse = None
        """The kind of frame at which something goes wrong, and what does."""
        self.troubles = 0

    def say(self, *words):
        if self.trace:
            print(f"{trio.current_time():10.3f}", *words)

    def pause(self):
        """How long a person takes over a move."""
        return self.rng.uniform(0.02, 0.25)

    def look(self):
        for terminal in self.terminals:
            terminal.look()

    def trip(self, guest, frame):
        entry = wire.unpack(frame["body"])["message"] if frame["type"] == "entry" else frame
        if entry["type"] != "heartbeat":
            self.say("   ", guest.name, entry["type"], _brief(frame))
        if self.fuse and self.fuse[0] == entry["type"]:
            (_, mishap), self.fuse = self.fuse, None
            self.say("fuse:", mishap, guest.name)
            self.model.tally["mishaps at a frame"] += 1
            self.kill_host() if mishap == "kill_host" else getattr(guest, mishap)()

    async def wait(self, seconds):
        await trio.sleep(seconds)
        self.look()
        host = self.host
        if host and host.view.ended and not host.dismissed:
            host.dismissed = True
            self.model.host_left_unasked()

    # The host

    async def start_host(self, run, *, resume=False):
        if self.host and self.host.running:
            self.stop_host()
        while self.house._host:
            await self.wait(0.1)
        # A goodbye to watchers cannot be cancelled, and the journal is let go only after it.
        await self.wait(0.6 if self.model.run.watchers else 0.01)
        self.terminals = [terminal for terminal in self.terminals if terminal.running]
        [mark, *_] = (resume and Home(self.folder / HOST).resumable()) or [None]
        if mark:
            run = Run(bot=run.bot, seated=mark.match.hex(), earned=True)
        self.say("HOST", "resume" if mark else "host", run)
        run.awaited = [g.name for g in self.guests if not self.model.has_nothing_to_finish(g.name)]
        run.newest = self.model.last_opened
        self.model.run, self.troubles = run, self.troubles + 1
        self.model.tally["runs"] += 1
        options = {"code": run.code, "afresh": run.afresh, "bot": run.bot, "best_of": run.best_of}
        rules = Rules(5, (2,), timer=run.timer)
        options["watchers"] = run.watchers
        self.host = Terminal(self, self.house, Role.HOST, HOST, mark, rules=rules, **options)
        self.host.dismissed = False
        self.host.show(ev.Listening(1, (), run.code, (), rules))

    def stop_host(self):
        self.host.dismissed = True
        self.host.do(cmd.Quit())

    def kill_host(self):
        self.host.dismissed = True
        self.host.kill()

    def cut_the_power(self):
        for guest in self.guests:
            was = guest.in_reach
            guest.vanish()
            guest.in_reach = was
        self.kill_host()

    def start_afresh(self):
        if self.host.running and self.host.view.may_invite and not self.host.bot:
            self.look()
            self.host.do(cmd.StartAfresh())

    def host_resigns(self):
        self.host.resign()

    def host_asks_for_more(self):
        self.host.keen = True

    # An evening

    async def evening(self, number):
        rng, last = self.rng, self.model.run
        code = rng.choice([None, None, f"code-{number}", f"code-{number}", last.code])
        left_open = self.model.matches.get(self.model.last_opened)
        tired_of_it = 0.6 if left_open and left_open.has_claim else 0.15
        flags = rng.random() < tired_of_it, rng.random() < 0.25
        run = Run(code, *flags, rng.choice([1, 1, 3]), rng.choice([None, None, 20]))
        run.watchers = rng.random() < 0.1
        await self.start_host(run, resume=rng.random() < 0.15)
        if self.model.run.watchers:
            Onlooker(self, code)
        await self.wait(rng.choice(PAUSES))
        if rng.random() < 0.3:
            await self.invite(rng.choice(self.guests))
        guest = rng.choice(self.guests)
        for step in range(rng.randrange(8)):
            await self.step(guest, first=not step)
            if not self.host.running:
                break
        if rng.random() < 0.2:
            await self.invite(rng.choice(self.guests))
        if self.host.running:
            ending = rng.choice(
                [self.stop_host, self.kill_host, self.kill_host, self.cut_the_power]
            )
            self.say(ending.__name__)
            ending()
        await self.wait(rng.choice(PAUSES))
        for each in self.guests * self.between:
            if rng.random() < 0.5:
                whim = rng.choice([*each.whims, *["resign"] * 6])
                self.say(each.name, whim)
                getattr(each, whim)()
                await self.wait(rng.choice(PAUSES))
        if rng.random() < 0.15:
            self.say("a day passes, with every machine asleep")
            trio.lowlevel.current_clock().jump(86_400)
            self.troubles += 1

    async def step(self, guest, *, first):
        rng, code = self.rng, self.model.run.code
        guest = guest if first or rng.random() < 0.6 else rng.choice(self.guests)
        if rng.random() < 0.4:
            self.fuse = rng.choice(FUSES), rng.choice(["kill_host", "kill", "vanish", "vanish"])
        kind = 0 if first else rng.random()
        if kind < 0.2:
            given = code if rng.random() < 0.75 else None
            self.say(guest.name, "arrives with", given)
            guest.come_back()
            guest.arrive(given)
        else:
            who, whims = guest, (*guest.whims, "vanish", "vanish", "come_back", "come_back")
            if kind > 0.85:
                who, whims = self, ("start_afresh", "host_resigns", "host_asks_for_more")
            whim = rng.choice(whims)
            self.say(guest.name, whim)
            getattr(who, whim)()
        self.model.tally["steps"] += 1
        await self.wait(12 if rng.random() < 0.06 else rng.choice(PAUSES))
        for each in self.guests:
            each.check()

    async def invite(self, guest):
        """With nothing more going wrong, a guest who has the code must get a whole game."""
        self.say("INVITE", guest.name)
        self.model.tally["invitations"] += 1
        self.fuse = None
        guest.come_back()
        if isinstance(guest, TerminalGuest):
            guest.leave()
            await self.wait(3.1)  # for an acknowledgement, and then for its link to close
        if self.model.holder:
            await self.wait(SILENCE)
        for _ in range(len(self.guests) + 2):
            if not self.host.running:
                run = self.model.run
                await self.start_host(Run(run.code, run.afresh, run.bot))
                await self.wait(0.01)
            if await self._gets_a_game(guest):
                listed = guest.history()
                self.model.check_history(guest.name, listed)
                return
            await self._clear_the_seat(guest)
        raise Broken("an invited guest gets a game", guest.name, "the seat was never free")

    async def _gets_a_game(self, guest):
        model, host = self.model, self.host
        due, earlier = model.must_resume(guest.name), set(model.matches)
        judged = {key for key, told in model.verdicts.items() if guest.name in told}
        self.say(guest.name, "follows the invitation")
        guest.arrive(model.run.code)
        played = False
        for _ in range(300):
            await self.wait(0.1)
            seen = guest.seen
            if seen and seen.linked and seen.stage is Stage.OPEN and not played:
                played = True
                require(guest.taps < 2, "the link needs one tap at most", guest.name)
                require(due in (None, seen.match), "a game in play is resumed", guest.name, due)
                if seen.match not in earlier:
                    model.check_reveals(guest.name, guest.history())
            if played and seen and seen.verdict == "verified":
                if (seen.match, seen.game) not in judged:
                    return True
            elif guest.stuck or not (played or host.running):
                break
            else:
                guest.go_on()
                if seen and seen.verdict and not played:
                    guest.ask_for_more()  # the game that they came back to was over at once
        require(not played, "an invited guest gets a game", guest.name, "it was not finished")
        return False

    async def _clear_the_seat(self, guest):
        """Only someone with a right to the seat can be in the way. They go, and it is freed."""
        model = self.model
        holder = next((each for each in self.guests if each.name == model.holder), None)
        excused = holder and (holder is not guest or model.matches[model.run.seated].disowned)
        require(excused or not self.host.running, "an invited guest gets a game", guest.name)
        self.say("clearing the seat of", model.holder)
        if isinstance(guest, TerminalGuest):
            guest.leave()  # it may be waiting for the seat, and is about to be started again
        if holder:
            holder.leave()
            await self.wait(SILENCE)
        self.start_afresh()
        if self.host.bot and self.host.running:
            self.stop_host()
            await self.wait(2.1)

    async def run(self):
        async with trio.open_nursery() as self.nursery:
            self.pages = Pages(self.nursery, self.seed)
            for name in (HOST, "Bob", "Cy", "Dee"):
                Home(self.folder / name).identity(self.rng.randbytes(32))
            kinds = PageGuest, TerminalGuest, self.rng.choice([PageGuest, TerminalGuest])
            for kind, name in zip(kinds, ("Bob", "Cy", "Dee"), strict=True):
                self.guests.append(kind(self, name))
            for number in range(self.runs):
                await self.evening(number)
            await self.invite(self.rng.choice(self.guests))
            for terminal in self.terminals:
                terminal.kill()
            await self.wait(0.01)
            for name in (HOST, *(g.name for g in self.guests if isinstance(g, TerminalGuest))):
                self.model.check_history(name, stored_verdicts(self.folder / name))
            self.nursery.cancel_scope.cancel()

    @contextlib.contextmanager
    def machines(self):
        """Files are stamped by the mock clock, and a process that is killed saves nothing more."""
        write, close = LockedFile.write, StoredMatch.close

        def now():
            return EPOCH_MS / 1000 + trio.current_time()

        def stamped(file, offset, data):
            write(file, offset, data)
            os.utime(file.path, (now(), now()))

        def close_unless_killed(stored, **how):
            if any(each.killed and each.home is stored.home for each in self.terminals):
                return stored.release()
            return close(stored, **how)

        with (
            mock.patch.object(LockedFile, "write", stamped),
            mock.patch.object(StoredMatch, "close", close_unless_killed),
            mock.patch.object(match_store, "time", mock.Mock(time=now)),
        ):
            yield


def _brief(frame):
    def short(value):
        if isinstance(value, list):
            return [short(each) for each in value]
        return value.hex()[:6] if isinstance(value, bytes) else value

    wanted = ("match", "matches", "playing", "new", "settle", "cause", "code", "error", "name")
    if frame["type"] == "entry":
        return wire.unpack(frame["body"])["role"]
    return {key: short(frame[key]) for key in wanted if key in frame}


def simulate(seed, *, runs=RUNS, without=None, trace=False, between=True):
    """The tally of what happened. With `between`, guests also act while nobody is hosting.

    Raises `Broken`.
    """
    # trio shuffles its tasks. These two names are the ones that it gives Hypothesis, to stop that.
    scheduler = trio._core._run
    in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with (
        tempfile.TemporaryDirectory(dir=in_memory) as folder,
        mock.patch.object(scheduler, "_ALLOW_DETERMINISTIC_SCHEDULING", True),
        mock.patch.object(scheduler, "_r", Random(seed)),
        WITHOUT[without]() if without else contextlib.nullcontext(),
    ):
        world = World(seed, Path(folder), runs, trace, between)
        with world.machines():
            try:
                trio.run(world.run, clock=trio.testing.MockClock(autojump_threshold=0))
            except BaseExceptionGroup as group:
                raise innermost(group) from None
    return world.model.tally


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", nargs=2, type=int, default=(1, 2000), metavar=("FIRST", "LAST"))
    parser.add_argument("--without", choices=WITHOUT, help="take this mend out")
    parser.add_argument("--trace", action="store_true", help="print each step and frame")
    args = parser.parse_args()
    seeds, tally, broken = range(args.seeds[0], args.seeds[1] + 1), Counter(), Counter()
    for seed in seeds:
        faulthandler.dump_traceback_later(120, exit=True)  # a program that spins stops the clock
        try:
            tally += simulate(seed, without=args.without, trace=args.trace)
        except Broken as fault:
            broken[fault.args[0]] += 1
            print(f"seed {seed}: {fault.args}"[: None if args.trace else 200], flush=True)
        except Exception as error:
            error.add_note(f"in seed {seed}")
            raise
    kept = len(seeds) - broken.total()
    print(f"{kept:,} of {len(seeds):,} schedules kept every promise, through {dict(tally)}")
    for promise, count in broken.most_common():
        print(f"{count:,} broke: {promise}")
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())
