"""What `battleship` exports is promised for ever. Add to these lists, and never take from them."""

import ast
import inspect
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import battleship
from battleship import Rules, Ship, Square, easy, hard, play_game, random_fleet, run_contest
from battleship.rules.fleet import check_fleet
from battleship.rules.ruleset import Turns
from tests.test_docs import blocks, page, rows

NAMES = "PROTOCOL_VERSION __version__ Rules Square Ship View random_fleet easy normal hard"
NAMES += " play_game run_contest"
PARAMETERS = {
    "random_fleet": "rules random",
    "play_game": "first second rules * seed fleets play_on",
    "run_contest": "bots rules * rounds seed jobs clock",
    "Square": "column row",
    "Ship": "first last",
}
ATTRIBUTES = {
    "`Rules`": "size ships touching turns name_hits named",
    "`Square`": "column row neighbours moved on_grid",
    "`Ship`": "first last at length vertical squares on_grid",
    "`View`": "rules untried hits picked afloat shots random",
    "a game": "winner fleets shots shots_to_sink",
    "the results": "seed played table",
    "a score": "name place won lost shots_to_win shots_to_sink wins_over won_by_forfeit"
    " faults fault retired",
}
QUICK = Rules.named("quick")


def documented(heading):
    return {n for row in rows(page("library"), heading) for n in re.findall(r"`(\w+)", row[0])}


def test_the_names_are_a_dozen_and_are_those_in_the_manual():
    assert sorted(battleship.__all__) == sorted(NAMES.split()) == sorted(documented("Name"))
    assert all(getattr(battleship, name) for name in battleship.__all__)
    assert not hasattr(battleship, "nothing")


def test_a_type_checker_sees_each_name_that_is_loaded_late():
    tree = ast.parse(Path(battleship.__file__).read_text())
    [checked] = [node for node in tree.body if isinstance(node, ast.If)]
    seen = {alias.name: line.module for line in checked.body for alias in line.names}
    assert seen.keys() | {"PROTOCOL_VERSION", "__version__"} == set(battleship.__all__)
    assert all(getattr(battleship, name) is vars(sys.modules[seen[name]])[name] for name in seen)


def test_no_command_loads_the_library_in_order_to_start():
    code = "import sys, battleship.cli.main, battleship.cli.play; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = {name for name in loaded if re.match(r"battleship\.(contest|bots)\.", name)}
    light = ("bots.level", "contest.defaults", "contest.entrants")
    assert ours == {f"battleship.{name}" for name in light}


@pytest.mark.parametrize("name", PARAMETERS)
def test_the_parameters_keep_their_names_and_their_order(name):
    parameters = inspect.signature(getattr(battleship, name)).parameters.values()
    by_place = [p.name for p in parameters if p.kind is not p.KEYWORD_ONLY]
    by_name = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
    assert " ".join(by_place + ["*"] * bool(by_name) + by_name) == PARAMETERS[name]


def test_the_attributes_are_those_in_the_manual():
    def shoot(view):
        return view.untried[0]

    results = run_contest([shoot, easy], QUICK, rounds=1)
    things = Rules, Square, Ship, battleship.View, play_game(shoot, easy), results, results.table[0]
    for (heading, names), thing in zip(ATTRIBUTES.items(), things, strict=True):
        assert documented(f"Of {heading}") == set(names.split())
        assert all(hasattr(thing, name) for name in names.split())


def test_the_manuals_example_runs(capsys):
    exec(*blocks(page("library"), "python"), {})
    printed = capsys.readouterr().out.splitlines()
    assert printed[1].startswith("A1 ")
    assert {line.split()[1] for line in printed[-2:]} == {"corner_first", "Computer"}


def test_rules_take_plain_strings_and_refuse_nonsense():
    assert Rules(turns="salvo").turns is Turns.SALVO
    for nonsense in (lambda: Rules(turns="slavo"), lambda: Rules.named("fast"), lambda: Rules(3)):
        with pytest.raises(ValueError, match=r"slavo|presets|size"):
            nonsense()


def test_a_random_fleet_is_legal_and_follows_its_generator():
    check_fleet(Rules(), random_fleet())
    assert random_fleet(QUICK, random.Random(1)) == random_fleet(QUICK, random.Random(1))


def test_a_seed_repeats_a_game_and_leaves_the_random_module_as_it_was():
    def shoot(view):
        return random.choice(view.untried)

    state = random.getstate()
    games = [play_game(shoot, hard, QUICK, seed=seed) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]
    assert random.getstate() == state


def test_given_fleets_are_used_and_a_loser_may_play_on():
    def in_order(view):
        return view.untried[0]

    rules, fleets = Rules(5, (2,)), (["D5-E5"], [Ship(Square(0, 0), Square(1, 0))])
    game = play_game(in_order, in_order, rules, fleets=fleets)
    assert (game.winner, game.shots_to_sink, list(map(len, game.shots))) == (0, (2, None), [2, 1])
    again = play_game(in_order, in_order, rules, fleets=fleets, play_on=True)
    assert again == game._replace(shots_to_sink=(2, 25))


def test_a_bots_fault_is_raised_with_its_line_and_its_cause():
    def shoot(view):
        return {}["key"]

    line = shoot.__code__.co_firstlineno + 1
    with pytest.raises(RuntimeError, match=f"test_library.py, line {line}: KeyError") as raised:
        play_game(shoot, easy)
    assert isinstance(raised.value.__cause__, KeyError)


@pytest.mark.parametrize(
    "arguments",
    [{"bots": ["easy"]}, {"bots": ["easy", "nobody.py"]}, {"rounds": 0}, {"jobs": 0}, {"clock": 0}],
)
def test_a_contest_refuses_what_it_cannot_play(arguments):
    with pytest.raises(ValueError, match=r"two bots|no bot called|must be"):
        run_contest(**{"bots": [easy, hard]} | arguments)
