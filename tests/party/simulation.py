"""Whole parties, in which players come late, leave, stall and cheat, and the organiser crashes.

`python -m tests.party.simulation [COUNT]` runs that many.
"""

import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path
from random import Random
from unittest import mock

import trio
import trio.testing

from battleship.player import events as ev
from battleship.player.events import ExitStatus
from battleship.protocol import record
from battleship.protocol.outcome import Reason, Stage, Verdict
from battleship.rules.ruleset import Role
from battleship.store import files
from tests.party.hall import Hall

CLOCK = 30
HABITS = ["steady", "steady", "late", "leaves", "returns", "stalls", "hangs", "cheats"]


async def take_part(hall, name, habit, rng, players):
    await trio.sleep(rng.uniform(0, 8) if habit == "late" else 0)
    players[name] = peer = hall.join(name)
    peer.cheats = habit == "cheats"
    await trio.sleep(rng.uniform(0, 10))
    if habit == "leaves":
        peer.type("quit")
    elif habit == "returns":
        peer.scope.cancel()
        await trio.sleep(rng.uniform(1, 2 * CLOCK))
        players[name] = hall.join(name)
    elif habit in ("stalls", "hangs"):
        peer.thinks = rng.uniform(1, 2 * CLOCK) if habit == "stalls" else 1e6
        await trio.sleep(1)
        peer.thinks = 0.1


async def crash_now_and_then(hall, rng):
    for _ in range(rng.randrange(3)):
        await trio.sleep(rng.uniform(0, 12))
        if hall.organiser.party.stage is Stage.OVER:
            return
        await hall.crash()
        for path in sorted(hall.home.parties.glob("*/games/*")):  # which are never synced
            data = path.read_bytes()
            path.write_bytes(data[: rng.choice([len(data), rng.randrange(len(data) + 1)])])
        await trio.sleep(rng.uniform(0, 3 * CLOCK))
        hall.open()


async def party(seed, folder):
    rng = Random(seed)
    habits = {f"P{n}": rng.choice(HABITS) for n in range(rng.randint(0, 3))}
    habits |= {"Ann": "steady", "Ben": "steady"}
    players = {}
    async with trio.open_nursery() as nursery:
        hall = Hall(nursery, folder, seed=seed, players=2, rounds=rng.randint(1, 2), clock=CLOCK)
        for name, habit in habits.items():
            nursery.start_soon(take_part, hall, name, habit, Random(rng.random()), players)
        await crash_now_and_then(hall, rng)
        await hall.end(3600)
        await trio.sleep(5)
        check(hall, habits, players)
        nursery.cancel_scope.cancel()
    return Counter(str(result.reason) for result in hall.results)


def check(hall, habits, players):
    assert hall.status is ExitStatus.DONE
    met = Counter(frozenset(result.players) for result in hall.results)
    assert max(met.values()) <= hall.settings.rounds
    assert met[frozenset(("Ann", "Ben"))] == hall.settings.rounds

    won, lost = Counter(), Counter()
    for result in hall.results:
        heading, referee = record.decode(Path(result.record).read_bytes())
        winner = result.winner
        if result.reason is Reason.FORFEIT:
            assert all(habits[name] != "steady" for name in result.players if name != winner)
        else:
            audit = referee.result(referee.game)
            assert audit.verdict is not Verdict.UNVERIFIED
            cheats = {role for role in Role if habits[heading.person(role).name] == "cheats"}
            assert bool(audit.lies) == bool(cheats)
            assert set(audit.lies) <= cheats
            winner = audit.winner and heading.person(audit.winner).name
        won.update(name for name in result.players if name == winner)
        lost.update(name for name in result.players if name != winner)
    table = hall.table
    assert {n: (p.won, p.lost) for n, p in table.items()} == {n: (won[n], lost[n]) for n in table}
    for name in ("Ann", "Ben"):
        assert players[name].last(ev.Standings).stage is Stage.OVER
        assert players[name].status in (ExitStatus.DONE, ExitStatus.CHEATED)
        assert not players[name].errors


def simulate(seed):
    """How its games ended. Trio's scheduling is not seeded, so one seed has many interleavings."""
    unsynced = mock.patch.multiple(files, _sync=lambda _: None, _sync_folder=lambda _: None)
    with tempfile.TemporaryDirectory() as folder, unsynced:
        return trio.run(party, seed, Path(folder), clock=trio.testing.MockClock(0, 0))


if __name__ == "__main__":
    count, failed, endings = int([*sys.argv, 120][1]), [], Counter()
    for seed in range(count):
        try:
            endings += simulate(seed)
        except Exception:
            failed.append(seed)
            print(f"Seed {seed}:", traceback.format_exc(), flush=True)
    print(f"{count - len(failed)} of {count} held. Games: {dict(endings)}")
    sys.exit(bool(failed))
