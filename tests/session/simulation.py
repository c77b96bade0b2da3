"""Two real peers play a game and a rematch while all that can go wrong does.

The link is cut, the power fails, a disk fills, a journal is restored from a backup, and files that
are made from the journals are lost.

`python -m tests.session.simulation [COUNT]` runs that many random schedules.
"""

import contextlib
import errno
import os
import sys
import tempfile
import traceback
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from random import Random
from unittest import mock

import trio
import trio.testing

from battleship.match import match_store
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import Side
from battleship.player.view import Phase
from battleship.protocol import record, wire
from battleship.protocol.outcome import Verdict
from battleship.rules.ruleset import First, Role, Rules, Turns
from battleship.rules.square import Ship, Square
from battleship.store import blocks, files
from battleship.store.files import LockedFile
from battleship.store.history import read_history
from battleship.store.home import Home
from battleship.store.journal import Journal
from battleship.store.rebuild import rebuild
from tests.peers import Network, Peer

GAMES = 2
HARMLESS = (
    "Gave up",
    "No opponent",
    "No answer",
    "Something at",
    "the disk is full",
    "cannot open",
    "two players",
)
"""Errors after which the same command works. The last meets a key that a full disk did not keep."""
CORNER = [Square(column, row) for column in range(2) for row in range(2)]
"""Every fleet lies here, and the players know it, so that games are short."""


@dataclass(frozen=True)
class Cut:
    inside: bool
    """Part of the frame gets through."""
    silent: bool
    """Neither side is told: the frames just stop."""


@dataclass(frozen=True)
class Crash:
    after: bool
    """The write or sync takes effect first."""
    both: bool
    power: bool = True
    """What was not synced is lost. Otherwise only the process dies."""
    backup: bool = False
    """Its newest journal comes back older, though not from before its newest fleet."""


@dataclass
class Schedule:
    seed: int
    cuts: dict[int, Cut] = field(default_factory=dict)
    """By the number of the frame, counting both directions."""
    crashes: dict[int, Crash] = field(default_factory=dict)
    """By the number of the write or sync, counting both machines."""
    full: dict[int, int] = field(default_factory=dict)
    """By the same numbers: how many writes a full disk then refuses."""
    losses: set[int] = field(default_factory=set)
    """By the same numbers: a record, a bookmark or an index is deleted or cut short."""

    @classmethod
    def random(cls, seed):
        rng = Random(seed)

        def flips(count):
            return (rng.random() < 0.5 for _ in range(count))

        cuts = {rng.randrange(90): Cut(*flips(2)) for _ in range(rng.randrange(4))}
        crashes = {rng.randrange(150): Crash(*flips(4)) for _ in range(rng.randrange(1, 5))}
        full = {rng.randrange(150): rng.randint(1, 8) for _ in range(rng.randrange(3))}
        return cls(seed, cuts, crashes, full, {rng.randrange(150) for _ in range(rng.randrange(4))})


verified = lru_cache(maxsize=8)(record.decode)


class Crashed(BaseException):
    """Thrown into a process that is dead, to unwind it."""


class Gambler(Peer):
    async def play(self, do):
        view, rng = self.view, self.setup.me.rng
        while not view.ended:
            await self.until(lambda: view.needs_you or view.ended)
            await trio.sleep(rng.random() / 50)
            told = len(self.events)
            if view.phase is Phase.PLACING:
                a, b, c, _ = sorted(CORNER, reverse=rng.random() < 0.5)
                do(cmd.PlaceFleet((Ship(*sorted([a, b])), Ship(c, c))))
                do(cmd.FixFleet())
            elif view.phase is Phase.YOUR_TURN:
                untried = view.grids[Side.YOU].untried()
                rng.shuffle(untried)
                untried.sort(key=lambda square: square not in CORNER)
                do(cmd.Fire(tuple(untried[: view.to_call])))
            elif view.phase is Phase.OVER and view.needs_you:
                do(cmd.Propose({}) if view.game < GAMES else cmd.Quit())
            await self.until(lambda told=told: len(self.events) > told or view.ended)
            if any(isinstance(event, ev.Rejected) for event in self.events[told:]):
                await trio.sleep(1)


class World(Network):
    def __init__(self, schedule, folder, *, syncs=True):
        super().__init__()
        self.schedule, self.folder, self.syncs = schedule, folder, syncs
        self.rng = Random(schedule.seed)
        turns, first = self.rng.choice(list(Turns)), self.rng.choice(list(First))
        self.rules = Rules(5, (2, 1), turns=turns, first=first)
        self.frames = self.writes = self.crashed = self.restores = self.lost = 0
        self.refusals, self.restoring, self.restorable = dict.fromkeys(Role, 0), set(), set(Role)
        self.lives, self.journals = [], []
        self.running, self.dead, self.unplugged = {}, set(), set()
        self.synced, self.named, self.open = {}, set(), set()

    # The wire

    async def carry(self, cable, data):
        await trio.sleep(self.rng.random() / 100)
        while data and not cable.dead:
            size = 4 + int.from_bytes(data[:4])
            frame, data = data[:size], data[size:]
            cut = self.schedule.cuts.get(self.frames)
            self.frames += 1
            if cut:
                frame = frame[: self.rng.randrange(1, size) if cut.inside else 0]
            if frame:
                await cable.stream.send_all(frame)
            if cut:
                cable.dead = cable.other.dead = True
                if not cut.silent:
                    await cable.stream.aclose()

    # The disk

    def _role(self, path):
        return Role(path.parts[len(self.folder.parts)])

    def _operate(self, path, operation, half_done=lambda: None):
        role = self._role(path)
        if role in self.dead:
            raise Crashed
        crash = self.schedule.crashes.get(self.writes)
        self.refusals[role] += self.schedule.full.get(self.writes, 0)
        if self.writes in self.schedule.losses:
            self._lose_a_derived_file(role)
        self.writes += 1
        if self.refusals[role]:
            self.refusals[role] -= 1
            half_done()
            raise OSError(errno.ENOSPC, "No space left on device")
        if crash and not self._all_are_stored():
            crash = None
        if not crash or crash.after:
            operation()
        if crash:
            self.crashed += 1
            # What both players have lost, nobody can hand back.
            if crash.backup and role in self.restorable:
                self.restorable = {role}
                self.restoring.add(role)
            for victim in Role if crash.both else [role]:
                self._kill(victim, crash.power)
            raise Crashed

    def _all_are_stored(self):
        """A player who began on a full disk was told that a crash would lose the match."""
        matches = [life.session.stored for life in self.running.values() if life and life.session]
        return all(match.durable or not match.logs[match.role] for match in matches if match)

    def _lose_a_derived_file(self, role):
        folder = self.folder / role
        patterns = ("records/*.record", "unfinished/*.json", "index.sqlite")
        if derived := sorted(path for pattern in patterns for path in folder.glob(pattern)):
            path = self.rng.choice(derived)
            self.lost += 1
            path.unlink() if self.rng.random() < 0.5 else os.truncate(path, 9)

    def _restore_a_backup(self, role):
        for path in [path for path in self.journals if self._role(path) is role][-1:]:
            pages = blocks.split(path.read_bytes()).payloads if path.exists() else []
            secrets = [n for n, page in enumerate(pages) if "secret" in wire.unpack(page)]
            if secrets:
                kept = pages[: self.rng.randint(secrets[-1] + 1, len(pages))]
                os.truncate(path, len(blocks.PREFACE + b"".join(map(blocks.block, kept))))
                self.restores += len(kept) < len(pages)
                self._lose_a_derived_file(role)

    def _kill(self, role, power):
        self.dead.add(role)
        if power:
            self.unplugged.add(role)
            for cable in self.cables:
                cable.dead = True
        if self.running.get(role):
            self.running[role].scope.cancel()
        elif role not in self.running:
            self._reboot(role)

    def _reboot(self, role):
        for file in [file for file in self.open if self._role(file.path) is role]:
            file.close()
        if role in self.unplugged:
            for path in sorted(p for p in (self.folder / role).rglob("*") if p.is_file()):
                status = path.stat()
                safe = min(self.synced.get(status.st_ino, 0), status.st_size)
                os.truncate(path, self.rng.choice([safe, self.rng.randint(safe, status.st_size)]))
                if path.suffix == ".journal" and path not in self.named:
                    path.unlink()
        if role in self.restoring:
            self._restore_a_backup(role)
        self.restoring.discard(role)
        self.dead.discard(role)
        self.unplugged.discard(role)

    @contextlib.contextmanager
    def disk(self):
        world = self
        create, write, close, unmark = (
            LockedFile.__init__,
            LockedFile.write,
            LockedFile.close,
            Home.unmark,
        )

        class File:
            def __init__(self, path, *, create_=create, **how):
                create_(self, path, **how)
                world.open.add(self)
                if how["create"]:
                    world.synced[path.stat().st_ino] = 0
                    world.journals += [path] * (path.suffix == ".journal")

            def write(self, offset, data):
                whole, half = data, data[: len(data) // 2]
                world._operate(self.path, *(partial(write, self, offset, d) for d in (whole, half)))

            def sync(self):
                status = self.path.stat()
                lazy = not world.syncs and self.path.suffix == ".journal"
                kept = {} if lazy else {status.st_ino: status.st_size}
                world._operate(self.path, lambda: world.synced.update(kept))

            def sync_name(self):
                world._operate(self.path, lambda: world.named.add(self.path))

            def close(self):
                if self in world.open:
                    world.open.remove(self)
                    close(self)

        def unmark_unless_dead(home, *match):
            if world._role(home.folder) not in world.dead:
                unmark(home, *match)

        def discard_unless_dead(journal, discard=Journal.discard):
            if journal.saved.heading.role not in world.dead:
                discard(journal)

        methods = {name: value for name, value in vars(File).items() if callable(value)}
        with (
            mock.patch.multiple(LockedFile, **methods),
            mock.patch.object(files, "_sync_folder"),
            mock.patch.object(match_store, "time", mock.Mock(time=trio.current_time)),
            mock.patch.object(Home, "unmark", unmark_unless_dead),
            mock.patch.object(Journal, "discard", discard_unless_dead),
        ):
            yield

    # The players

    async def _keep_typing_the_command(self, role):
        """Until it ends without a crash."""
        while True:
            options = {"rules": self.rules, "accept_rules": True, "wait": 30}
            self.running[role] = None
            try:
                peer = Gambler(self, role, self.folder / role, self.rng.random(), **options)
                self.running[role] = peer
                self.lives.append(peer)
                await peer.run()
            except* Crashed:
                pass
            del self.running[role]
            if role not in self.dead:
                return
            self._reboot(role)
            await trio.sleep(self.rng.choice([0.1, 1, 3, 12]))

    def _matches(self, role):
        """As `history` would find them, on a day when nothing goes wrong."""
        with mock.patch.object(self, "_operate", lambda path, operation, *_: operation()):
            assert rebuild(Home(self.folder / role)) == []
            assert read_history(Home(self.folder / role)).skipped == []
        loaded = map(
            verified, map(Path.read_bytes, Home(self.folder / role).records.glob("*.record"))
        )
        return {match.heading.pairing.id: match.referee for match in loaded}

    async def run(self):
        # If one side has left while the other was down, both type the same command again.
        for _ in range(6):
            self.refusals = dict.fromkeys(Role, 0)  # by now they have made room
            with trio.fail_after(1000):
                async with trio.open_nursery() as nursery:
                    for role in Role:
                        nursery.start_soon(self._keep_typing_the_command, role)
            host, _ = map(self._matches, Role)
            unfinished = any(Home(self.folder / role).bookmarks() for role in Role)
            rematched = any(referee.count == GAMES for referee in host.values())
            if rematched and not unfinished:
                return
        raise AssertionError("the players never finished a game and a rematch")

    def check(self):
        """Every finished game is in both histories, and nobody is accused."""
        host, guest = (self._matches(role) for role in Role)
        assert host.keys() == guest.keys()
        for match, referee in host.items():
            for ours, theirs in zip(referee.games, guest[match].games, strict=True):
                result = referee.result(ours)
                assert result and result.verdict is Verdict.VERIFIED
                assert (ours.played, result) == (theirs.played, guest[match].result(theirs))
        for role in Role:
            listed = read_history(Home(self.folder / role)).games
            games = sum(referee.count for referee in host.values())
            assert [game.verdict for _, game in listed] == ["verified"] * games
        told = [
            [(shot.by, shot.square, shot.reply) for shot in game.played]
            for referee in host.values()
            for game in referee.games
        ]
        for life in self.lives:
            self._check_life(life, told)

    def _check_life(self, life, games):
        """Whatever a player was shown is the start of a game that was finished."""
        shown = [[]]
        for event in life.events:
            if isinstance(event, ev.Started):
                shown.append([])
            elif isinstance(event, ev.Landed):
                assert event.number == len(shown[-1]) + 1
                by = life.role if event.by is Side.YOU else life.role.other
                shown[-1].append((by, event.square, event.reply))
            elif isinstance(event, ev.GameOver):
                assert event.verdict is not Verdict.CHEATED
            elif isinstance(event, ev.Failed):
                assert any(words in event.message for words in HARMLESS), event
        for shots in shown:
            assert any(game[: len(shots)] == shots for game in games)


def simulate(schedule, *, syncs=True):
    # trio shuffles its tasks. These two names are the ones that it gives Hypothesis, to stop that.
    scheduler = trio._core._run
    in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with (
        tempfile.TemporaryDirectory(dir=in_memory) as folder,
        mock.patch.object(scheduler, "_ALLOW_DETERMINISTIC_SCHEDULING", True),
        mock.patch.object(scheduler, "_r", Random(schedule.seed)),
    ):
        world = World(schedule, Path(folder), syncs=syncs)
        with world.disk():
            trio.run(world.run, clock=trio.testing.MockClock(autojump_threshold=0))
            world.check()
    return world


if __name__ == "__main__":
    count, failed, faults = int(sys.argv[1]) if sys.argv[1:] else 10_000, 0, Counter()
    for seed in range(count):
        schedule = Schedule.random(seed)
        try:
            world = simulate(schedule)
        except Exception as error:
            failed += 1
            print(
                f"{schedule}: {error!r}", traceback.format_tb(error.__traceback__)[-1], flush=True
            )
        else:
            faults["cuts"] += sum(frame < world.frames for frame in schedule.cuts)
            faults["full disks"] += sum(write < world.writes for write in schedule.full)
            faults.update(crashes=world.crashed, backups=world.restores, losses=world.lost)
    print(f"{count - failed:,} of {count:,} schedules ended verified, through {dict(faults)}")
    sys.exit(bool(failed))
