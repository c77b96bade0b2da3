"""Whole evenings at a party, with its guests' habits and its organiser's troubles.

`python -m tests.party.simulation` runs many, and `--help` says how. One seed always gives the same
evening, down to the order of trio's tasks.
"""

import argparse
import math
import os
import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from random import Random
from unittest import mock

import trio
import trio.testing
from trio._core import _run as scheduler

from battleship.party import ledger
from battleship.party.connection import PlayerConnection
from battleship.party.pauses import Hearing
from battleship.player import events as ev
from battleship.protocol.outcome import Stage, Verdict
from battleship.store.party import PartyFolder
from tests.party.guests import CLOCK, PLAYERS_HABITS, RULES, WATCHERS_HABITS, Guest, Spectator
from tests.party.hall import Hall
from tests.party.machines import full_disk, on_the_mock_clock, suspended
from tests.party.phone import PHONES_HABITS, Phone
from tests.party.promises import Tournament, as_seen, histories_agree, need

WITHOUT = {
    "pauses": mock.patch.object(Hearing, "until", lambda _, now, can_save: now),
    "listening-for-twins": mock.patch.object(PlayerConnection, "heard", math.inf),
    "setting-leavers-aside": mock.patch.object(ledger, "early_leavers", lambda *_: set()),
    "refreshing": mock.patch.object(PlayerConnection, "refresh", PlayerConnection.wake),
    "rewriting": mock.patch.object(PartyFolder, "keep_on_disk", lambda _: None),
}
"""Each takes one safeguard out of the program, to show that the simulation would miss it."""
TROUBLES = ["sleeps", "loses_its_network", "fills_its_disk", "loses_its_folder", "is_killed"]


class TroubledHall(Hall):
    """An organiser whose machine has each of the `TROUBLES`, which are its methods."""

    def __init__(self, *args, **how):
        self.shown, self.went_on, self.steady_from = [], False, 0
        super().__init__(*args, **how)

    def show(self, event):
        self.shown.append((trio.current_time(), event))
        super().show(event)

    async def sleeps(self, seconds):
        with suspended(self):
            await trio.sleep(seconds)

    async def loses_its_network(self, seconds):
        with self.outage():
            await trio.sleep(seconds)

    async def fills_its_disk(self, seconds):
        with full_disk(self.home.folder):
            await trio.sleep(seconds)

    async def loses_its_folder(self, seconds):
        shutil.rmtree(self.home.parties, ignore_errors=True)

    async def is_killed(self, seconds):
        await self.crash(fin=self.rng.random() < 0.5)
        for path in sorted(self.home.parties.glob("*/games/*")):  # which are never synced
            data = path.read_bytes()
            path.write_bytes(data[: round(len(data) * min(1, self.rng.uniform(0, 2)))])
        await trio.sleep(seconds)
        self.open()


class Evening:
    """One or two tournaments: in a room that stays open, or in one party after another."""

    def __init__(self, seed, folder):
        self.rng, self.folder, self.tally = Random(seed), folder, Counter()

    async def run(self):
        rng = self.rng
        async with trio.open_nursery() as nursery:
            stays = rng.random() < 0.5
            how = {"stays": stays, "attended": stays and rng.random() < 0.5, "seed": rng.random()}
            terms = {"rules": RULES, "clock": CLOCK, "rounds": rng.choice([1, 1, 1, 2])}
            bots = ("easy",) * (rng.random() < 0.2)
            self.hall = hall = TroubledHall(nursery, self.folder, bots=bots, **how, **terms)
            self._invite()
            nursery.start_soon(self._look_round)
            tournaments = []
            for number in range(rng.choice([1, 1, 2])):
                tournaments.append(await self._tournament(first=not number))
                tournaments[-1].check()
            histories_agree(tournaments)
            met = (seen for seen in hall.all(ev.Seen) if isinstance(seen.event, ev.Connected))
            self.tally["friendly matches"] += len(
                {seen.match for seen in met if seen.event.friendly}
            )
            self.tally["tournaments"] += len(tournaments)
            self.tally.update(str(result.reason) for result in hall.results)
            nursery.cancel_scope.cancel()

    def _invite(self):
        rng, hall = self.rng, self.hall
        habits = [("Ann", "steady"), ("Ben", rng.choice(PLAYERS_HABITS[:6]))]
        habits += [(f"P{n}", rng.choice(PLAYERS_HABITS)) for n in range(rng.choice([0, 1, 1, 2]))]
        habits += [("Ada", "twin")] * 2 * (rng.random() < 0.15)
        self.players = [Guest(hall, *each, rng.random() < 0.7, rng) for each in habits]
        if (habit := rng.choice([None, *PHONES_HABITS])) and shutil.which("node"):
            self.players.append(Phone(hall, habit, rng))
        watchers = [rng.choice(WATCHERS_HABITS) for _ in range(rng.randint(0, 2))]
        self.watchers = [Spectator(hall, "Wes", h, rng.random() < 0.7, rng) for h in watchers]
        self.everyone = self.players + self.watchers

    async def _tournament(self, *, first):
        hall, rng = self.hall, self.rng
        if not first and not hall.stays:
            hall.open()
        for guest in (guest for guest in self.everyone if first or guest.has_ended):
            if not (guest.gone or (hall.stays and not first)):
                guest.start()
        await trio.sleep(4)
        async with trio.open_nursery() as nursery:
            if hall.stays:
                await self._friendlies(rng.uniform(0, 10))
            hall.type("start" if first or not hall.stays else "again")
            hall.shown, hall.went_on = hall.shown[-1:], False
            await trio.sleep(0.6)
            for guest in self.everyone:
                guest.shown = [(0, e) for e in [guest.standings] if e and e.stage is Stage.PLAYING]
                if guest.has_ended and not guest.gone:
                    guest.start()
                if not guest.gone:
                    nursery.start_soon(self._indulge, guest, rng.uniform(1, 12))
            await self._trouble_the_organiser()
            await self._see_it_through()
        if hall.stays:
            await self._friendlies(rng.uniform(0, 5))
        await self._settle()
        return Tournament(hall, self.players, self.watchers)

    async def _indulge(self, guest, after):
        await trio.sleep(after)
        if not self.hall.is_over:
            self.tally[f"{type(guest).__name__} {guest.habit}"] += 1
            await getattr(guest, guest.habit)()

    async def _trouble_the_organiser(self):
        hall, rng = self.hall, self.rng
        for _ in range(rng.randint(0, 3)):
            await trio.sleep(rng.uniform(2, 10))
            if hall.is_over:
                return
            trouble, seconds = rng.choice(TROUBLES), rng.uniform(0, 3 * CLOCK)
            self.tally[trouble] += 1
            hall.steady_from, before = math.inf, len(hall.shown)
            await getattr(hall, trouble)(seconds)
            hall.steady_from = trio.current_time() + 8
            await trio.sleep(1)
            told = [e for _, e in hall.shown[before:] if isinstance(e, ev.Standings)]
            if seconds > 5 and trouble in ("sleeps", "loses_its_network", "is_killed"):
                playing = hall.view.standings.stage is Stage.PLAYING
                need(not playing or any(e.paused for e in told), "clocks", "no pause", trouble)

    async def _see_it_through(self):
        """At the full screen, the organiser goes on without those who will not be back."""
        hall, began = self.hall, trio.current_time()
        while not hall.is_over:
            need(trio.current_time() < began + 40 * CLOCK, "ending", "never", hall.view.standings)
            await trio.sleep(1)
            if hall.view.standings.stage is Stage.GATHERING:  # `again` had found too few
                hall.type("start")
            awaited = {player.name for player in hall.view.standings.players if player.awaited}
            gone = {guest.name for guest in self.players if guest.gone}
            if hall.attended and awaited and awaited <= gone and not hall.went_on:
                hall.went_on = True
                hall.type("end")

    async def _friendlies(self, seconds):
        with trio.move_on_after(seconds):
            while True:
                guest = self.rng.choice(self.players)
                if not guest.gone:
                    guest.challenge_someone()
                await trio.sleep(self.rng.expovariate(1))

    async def _settle(self):
        """Until every friendly match has been left, and whoever is to stop has stopped."""

        def is_settled(guest):
            stays = self.hall.stays and guest.stays
            return guest.gone or guest.has_ended or (stays and guest.is_at_rest)

        await trio.sleep(2)
        with trio.move_on_after(20 * CLOCK):
            while not all(map(is_settled, self.everyone)):  # noqa: ASYNC110
                await trio.sleep(1)
        for guest in self.everyone:
            need(is_settled(guest), "agreement", guest.name, guest.habit, "is stuck")
        await trio.sleep(8)
        cheat = any(guest.habit == "cheats" for guest in self.players)
        for guest in self.players:
            for game in (e for e in guest.all(ev.GameOver) if e.game > 1):
                need(
                    cheat or game.verdict is Verdict.VERIFIED or not guest.innocent, "results", game
                )

    async def _look_round(self):
        """Each screen that is in touch shows what the organiser's has shown for a second."""
        hall = self.hall
        while True:
            table, since = hall.view.standings, trio.current_time()
            seen = len(hall.events)
            await trio.sleep(1)
            unchanged = not any(isinstance(event, ev.Standings) for event in hall.events[seen:])
            for guest in (guest for guest in self.everyone if guest.program and not guest.gone):
                if not hall.is_over and hall.listening:
                    guest.come_back_if_told_to()
                if not guest.has_ended and self.rng.random() < 0.5:
                    guest.leave_if_deserted()
                steady = max(hall.steady_from, guest.steady_from) < since and not guest.has_ended
                if (
                    unchanged
                    and steady
                    and hall.listening
                    and guest.is_told_the_standings(hall.stays)
                ):
                    self.tally["screens compared"] += 1
                    agrees = as_seen(guest.standings) == as_seen(table)
                    need(agrees, "agreement", guest.name, guest.habit, guest.standings, table)


def simulate(seed, without=None):
    """Returns the evening. Raises `Broken`, in a group."""
    in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with (
        tempfile.TemporaryDirectory(dir=in_memory) as folder,
        mock.patch.object(scheduler, "_ALLOW_DETERMINISTIC_SCHEDULING", True),
        mock.patch.object(scheduler, "_r", Random(seed)),
        mock.patch.object(os, "urandom", Random(f"keys {seed}").randbytes),
        on_the_mock_clock(),
        WITHOUT[without] if without else nullcontext(),
    ):
        evening = Evening(seed, Path(folder))
        trio.run(evening.run, clock=trio.testing.MockClock(autojump_threshold=0))
    return evening


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="of processor time to spend")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument(
        "--without", choices=WITHOUT, help="a safeguard to take out, until it is missed"
    )
    args, failed, tally = parser.parse_args(), [], Counter()
    for seed in count(args.seed):
        try:
            tally += simulate(seed, args.without).tally
        except* KeyboardInterrupt:
            args.seconds, seed = 0, seed - 1
        except* Exception:
            failed.append(seed)
            print(f"Seed {seed}:", traceback.format_exc(limit=-3), flush=True)
        if time.process_time() > args.seconds or (failed and args.without):
            break
    print(
        f"Of {seed + 1 - args.seed} evenings in {time.process_time():.0f} s, these failed: {failed}"
    )
    print(dict(sorted(tally.items())))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
