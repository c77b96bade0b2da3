"""The functions that `battleship` exports. docs/library.md describes what is promised of them."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from random import Random
from random import seed as seed_random_module

from battleship.bots.strategy import Strategy
from battleship.bots.view import View
from battleship.contest import child
from battleship.contest.bot import Bot, read_fleet
from battleship.contest.defaults import CLOCK, ROUNDS
from battleship.contest.entrants import Entrant, find_bot, find_bots
from battleship.contest.fixtures import Terms, lending_random
from battleship.contest.game import Game, Play
from battleship.contest.results import Results
from battleship.contest.running import Contest, new_seed
from battleship.rules import placement
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import CLASSIC, MAX_TIMER, Rules
from battleship.rules.square import Ship

AnyBot = Callable[[View], tuple[int, int] | str] | str | os.PathLike[str]
"""A `shoot` function, a level or its name, or the path of a file."""


def random_fleet(rules: Rules = CLASSIC, random: Random | None = None) -> Fleet:
    """A legal fleet, longest ship first. Raises `ValueError` if the ships cannot be fitted in."""
    return placement.random_fleet(rules, random or Random())


def play_game(
    first: AnyBot,
    second: AnyBot,
    rules: Rules = CLASSIC,
    *,
    seed: int | None = None,
    fleets: Sequence[Iterable[Ship | str] | None] = (None, None),
    play_on: bool = False,
) -> Game:
    """Play one game in this process, with no clock. `first` calls first.

    A fleet in `fleets` is that bot's own, in place of any that it would choose. With `play_on`, the
    loser goes on alone until it has sunk the fleet too. A bot's fault raises `RuntimeError`.
    """
    seed = new_seed() if seed is None else seed
    bots, placed = [], []
    with lending_random():
        seed_random_module(f"{seed}")
        for side, (given, ships) in enumerate(zip((first, second), fleets, strict=True)):
            entrant = _function(given) if callable(given) else find_bot(os.fspath(given))
            bots.append(bot := Bot(entrant, rules, f"{seed} {side}"))
            fleet = bot.fleet() if ships is None else read_fleet(ships, rules)
            placed.append(fleet or random_fleet(rules, Random(f"{seed} {side} fleet")))
        game = Play(rules, bots, placed)
        winner = game.to_the_end()
        shots = tuple(bot.notes.shots() for bot in bots)
        if play_on:
            game.play_on()
    return Game(winner, tuple(placed), shots, game.shots_to_sink())


def run_contest(
    bots: Iterable[AnyBot],
    rules: Rules = CLASSIC,
    *,
    rounds: int = ROUNDS,
    seed: int | None = None,
    jobs: int | None = None,
    clock: float = CLOCK,
) -> Results:
    """Play each pair of bots `rounds` times, as `battleship contest` does. A path may be a folder.

    If any bot is a function of your own, all are played in this process, with no clock.
    """
    if child.is_child:  # each process would start more, without end
        raise RuntimeError('a bot cannot run a contest. Put it under if __name__ == "__main__":')
    entrants: list[Entrant] = []
    for given in [bots] if isinstance(bots, str) else bots:
        entrants += [_function(given)] if callable(given) else find_bots([os.fspath(given)])
    if len(entrants) < 2:
        raise ValueError("A contest needs two bots or more.")
    if rounds < 1 or (jobs is not None and jobs < 1) or not 0 < clock <= MAX_TIMER:
        raise ValueError("rounds and jobs must be 1 or more, and clock above 0 and at most a day.")
    placement.check_playable(rules)
    terms = Terms(tuple(entrants), rules, new_seed() if seed is None else seed)
    contest = Contest(terms, rounds, clock)
    with closing(contest.run(jobs)) as steps:
        for _ in steps:
            pass
    return contest.scorer.results()


def _function(shoot: Callable[[View], object]) -> Entrant:
    return shoot.level if isinstance(shoot, Strategy) else shoot
