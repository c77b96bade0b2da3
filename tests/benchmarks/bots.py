"""Measure the computer player and the hints: `python -m tests.benchmarks.bots --help`."""

import argparse
import math
import statistics
from random import Random

from rich.console import Console
from rich.progress import track
from rich.table import Table

from battleship.bots.habits import PastGame
from battleship.coach.exposure import Concealment, review_placement
from battleship.coach.learnt import learnt_habits
from battleship.coach.lessons import lessons
from battleship.rules.ruleset import CLASSIC, PRESETS
from tests.benchmarks import bots_coaching as coach
from tests.benchmarks.bots_calibration import calibrate
from tests.benchmarks.bots_opponents import uniform
from tests.benchmarks.bots_strength import FIGURES, density_against
from tests.benchmarks.bots_timing import CASES, time_games

MEDIAN_MS, WORST_MS = 5, 100
CALIBRATION_GAP = 0.03
NAMED_FIRST, HARD_FAULTED, FALSE_HABITS = 0.9, 0.1, 0.02
CALIBRATIONS = {
    "calibration": "classic",
    "calibration-russian": "russian",
    "calibration-named": "hasbro",
}

console = Console()


def seeded(seed, name, games):
    """A generator for each game, so that a figure does not depend on which others are run."""
    numbers = track(range(games), name, console=Console(stderr=True), transient=True)
    return (Random(f"{seed} {name} {number}") for number in numbers)


def verdict(met):
    return "[green]met[/]" if met else "[red]MISSED[/]"


def strength(name, seed, games):
    what, game, least, most = FIGURES[name]
    shots = [game(rng) for rng in seeded(seed, name, games)]
    mean, error = statistics.fmean(shots), statistics.stdev(shots) / math.sqrt(games)
    met = (least is None or mean >= least) and (most is None or mean <= most)
    bounds = [f"{word} {n}" for word, n in (("at least", least), ("at most", most)) if n]
    target = f"  {', '.join(bounds)}: {verdict(met)}" if bounds else ""
    console.print(f"{what:<48}{mean:6.2f} ± {error:.2f}{target}", highlight=False, soft_wrap=True)
    return met


def calibration(name, seed, games):
    preset = CALIBRATIONS[name]
    tenths = [
        tenth for tenth in calibrate(PRESETS[preset], seeded(seed, name, games)) if tenth.squares
    ]
    table = Table("squares", "given", "hit", "gap", "", title=f"Chances in percent, {preset}")
    for tenth in tenths:
        table.add_row(
            f"{tenth.squares:,}",
            f"{100 * tenth.given / tenth.squares:.1f}",
            f"{100 * tenth.hits / tenth.squares:.1f}",
            f"{100 * tenth.gap:+.1f} ± {100 * tenth.standard_error:.1f}",
            verdict(abs(tenth.gap) <= CALIBRATION_GAP),
        )
    console.print(table)
    return all(abs(tenth.gap) <= CALIBRATION_GAP for tenth in tenths)


def timing(name, seed, games):
    table = Table("rules", "played", "move", "hint", "sunk marks", "", title="Median / worst, ms")
    results = []
    for case, rules in CASES.items():
        # Every position is timed, so a few games are thousands of measurements.
        few = max(4, games * 10 // rules.size**2 // len(rules.ships) // 4)
        times = time_games(rules, seeded(seed, f"{name} {case}", few))
        for play in ("by hard", "at random"):
            samples = [times[play, what] for what in ("move", "hint", "sunk marks")]
            figures = [(statistics.median(sample), max(sample)) for sample in samples]
            results.append(all(mid <= MEDIAN_MS and top <= WORST_MS for mid, top in figures))
            cells = [f"{mid:.1f} / {top:.0f}" for mid, top in figures]
            table.add_row(case, play, *cells, verdict(results[-1]))
    console.print(table)
    return all(results)


def coaching(name, seed, games):
    """A review is slow beside a game, so this plays a hundredth as many of each kind."""
    few, results = max(2, games // 100), []
    headings = ("rules", "player", "games", "showed", "named first", "")
    table = Table(*headings, title="Lessons")
    for case, rules in coach.RULES.items():
        for fault in [fault for fault in coach.HABITS if coach.can_show(fault, rules)]:
            rngs = seeded(seed, f"{name} {case} {fault}", few)
            played = [coach.coached_game(fault, rules, rng) for rng in rngs]
            showed = [game.first_lesson is fault for game in played if game.showed]
            results.append(sum(showed) >= NAMED_FIRST * len(showed))
            figures = map(str, (few, len(showed), sum(showed)))
            table.add_row(case, fault, *figures, verdict(results[-1]))
    console.print(table)
    return all(results)


def choice(name, seed, games):
    few, results = max(2, games // 100), []
    table = Table("rules", "player", "shots", "sound calls", "games with a lesson", title="Choice")
    for case, rules in coach.RULES.items():
        shares = {}
        for player, shooter in coach.SHOOTERS.items():
            rngs = seeded(seed, f"{name} {case}", few)
            reviews = [coach.reviewed_game(rules, rng, shooter(rng)) for rng in rngs]
            shots = sum(len(review.shots) for review in reviews)
            shares[player] = sum(review.sound_calls for review in reviews) / shots
            faulted = statistics.fmean(bool(lessons(review)) for review in reviews)
            results.append(player != "hard" or faulted <= HARD_FAULTED)
            cells = (f"{shots / few:.1f}", f"{shares[player]:.1%}", f"{faulted:.1%}")
            table.add_row(case, player, *cells)
        results.append(round(shares["hard"], 2) == round(max(shares.values()), 2))
    console.print(table)
    return all(results)


def placements(name, seed, games):
    """Whether a fleet that is judged harder to find really takes longer to sink."""
    shots = {grade: [] for grade in Concealment}
    for rng in seeded(seed, name, games):
        fleet = uniform(rng)
        grade = review_placement(CLASSIC, fleet).concealment
        shots[grade].append(density_against(lambda _, fleet=fleet: fleet, rng))
    means = []
    for grade, sample in shots.items():
        if len(sample) > 1:
            means.append(statistics.fmean(sample))
            error = statistics.stdev(sample) / math.sqrt(len(sample))
            console.print(f"{grade}, {len(sample):,} fleets: {means[-1]:.2f} ± {error:.2f}")
    return means == sorted(means)


def false_habits(name, seed, games):
    """How often `hard` claims to have learnt something of a player who places at random."""
    few, claims = max(2, games // 10), 0
    for rng in seeded(seed, name, few):
        past = [PastGame(CLASSIC.size, uniform(rng)) for _ in range(rng.randint(1, 30))]
        claims += bool(learnt_habits(CLASSIC, past))
    console.print(f"A habit was named for {claims} of {few:,} histories of uniform fleets.")
    return claims <= FALSE_HABITS * few


def main():
    runs = dict.fromkeys(FIGURES, strength) | dict.fromkeys(CALIBRATIONS, calibration)
    runs |= {"timing": timing, "lessons": coaching, "choice": choice}
    runs |= {"concealment": placements, "false-habits": false_habits}
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.bots")
    parser.add_argument("figures", nargs="*", metavar="FIGURE", help=f"any of: {', '.join(runs)}")
    parser.add_argument("--games", type=int, default=20_000, help="a figure (default: 20,000)")
    parser.add_argument("--seed", default="published", help="use another one for tuning")
    options = parser.parse_args()
    if unknown := [name for name in options.figures if name not in runs]:
        parser.error(f"there is no figure called {unknown[0]}; choose from {', '.join(runs)}")
    if options.games < 2:
        parser.error("a standard error needs at least 2 games")
    met = [runs[name](name, options.seed, options.games) for name in options.figures or runs]
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
