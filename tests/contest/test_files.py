"""Files as pupils really save them, and each way in which one can go wrong."""

import re

import pytest

from battleship import Rules, play_game
from battleship.contest.child import Supervisor
from battleship.contest.entrants import BadBot, find_bots, names_of
from battleship.contest.faults import Kind
from battleship.contest.fixtures import Fixture, Terms, play_some
from tests.bot_files import IN_ORDER, RAISES, RANDOM, REPEATS, marked_line, save

SMALL = Rules(5, (3, 2))


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def outcome(*bots):
    terms = Terms(tuple(find_bots(bots)), SMALL, 1)
    return play_some(terms, [Fixture(1, (0, 1))], (), Supervisor())[0]


def returning(answer):
    return f"from battleship import *\ndef shoot(view):\n    return {answer}  # here\n"


def placing(answer):
    return f"from battleship import *\n{RANDOM}def place(rules, r):\n    return {answer}  # here\n"


CAFE = f"# café\n{RANDOM}"
GOOD = {
    "bom.py": CAFE.encode("utf-8-sig"),
    "crlf.py": CAFE.replace("\n", "\r\n").encode(),
    "utf16.py": CAFE.encode("utf-16"),
    "ansi.py": CAFE.encode("cp1252"),
    "Zoë's best-bot (1).PY": RANDOM,
    "random.py": "import random\ndef shoot(view):\n    return random.choice(view.untried)\n",
    "battleship.py": "from battleship import easy as shoot\n",
    "easy.py": RANDOM,
    "main.py": f"{RANDOM}if __name__ == '__main__':\n    input()\n",
    "typed.py": "from __future__ import annotations\nimport dataclasses\n"
    f"@dataclasses.dataclass\nclass Plan:\n    step: int\n{RANDOM}",
    "pickles.py": f"import pickle\nclass Plan: ...\npickle.loads(pickle.dumps(Plan()))\n{RANDOM}",
    "names.py": returning("str(view.untried[0]).lower()"),
    "pairs.py": returning("list(view.untried[0])"),
    "ships.py": placing('["a1-c1", Ship(Square(0, 4), Square(0, 3))]'),
    "squares.py": placing('([(0, 0), (1, 0), (2, 0)], ("A3", "A4"))'),
    "lazy.py": placing("(ship for ship in random_fleet(rules, r))"),
}


@pytest.mark.parametrize("name", GOOD)
def test_a_file_plays_however_it_was_saved_or_named(tmp_path, name):
    save(tmp_path, name, GOOD[name])
    played = outcome(name, "easy")
    assert played.faults == (None, None) and all(played.shots_to_sink)


BAD = [
    ("", Kind.RAISED, "no function called shoot"),
    ("def shoot(view)  # here\n    pass\n", Kind.RAISED, "SyntaxError: "),
    ("def shoot(view):\n\tx = 1\n        y = 2  # here\n", Kind.RAISED, "TabError: "),
    ("import nothing_at_all  # here\n", Kind.RAISED, "No module named 'nothing_at_all'"),
    (f"name = input('Name?')  # here\n{RANDOM}", Kind.RAISED, "cannot use input()"),
    ("def shoot():\n    pass\n", Kind.RAISED, "takes 0 positional arguments"),
    (RAISES, Kind.RAISED, "ZeroDivisionError: division by zero"),
    (returning("view.random.choice([])"), Kind.RAISED, "IndexError"),
    (returning("shoot(view)"), Kind.RAISED, "RecursionError"),
    (returning("view.untried.pop()"), Kind.RAISED, "AttributeError"),
    ("import sys\ndef shoot(view):\n    sys.exit(2)  # here\n", Kind.EXITED, "exit(2)"),
    (REPEATS, Kind.ILLEGAL, "returned A1, which it has called before"),
    (returning("None"), Kind.ILLEGAL, "None, which is not one square"),
    (returning("'A1 A2'"), Kind.ILLEGAL, "not one square"),
    (returning("view.untried"), Kind.ILLEGAL, "not one square"),
    (returning("(0.5, 1)"), Kind.ILLEGAL, "not one square"),
    (returning("'F1'"), Kind.ILLEGAL, "'F1', which is off the grid of A1 to E5"),
    (returning("Square(-1, 0)"), Kind.ILLEGAL, "Square(column=-1, row=0), which is off the grid"),
    (placing("None"), Kind.ILLEGAL, "None is not a list of ships"),
    (placing("'A1-C1 A3-A4'"), Kind.ILLEGAL, "is not a list of ships"),
    (placing("['A1-C1']"), Kind.ILLEGAL, "missing a ship of length 2"),
    (placing("['A1-C1', 'A1-A2']"), Kind.ILLEGAL, "overlaps"),
    (placing("['D1-F1', 'A3-A4']"), Kind.ILLEGAL, "off the grid"),
    (placing("['A1-C1', 7]"), Kind.ILLEGAL, "7 is not a ship"),
    (placing("[Ship(Square(0, 0), Square(1, 1)), 'A4-A5']"), Kind.ILLEGAL, "diagonal"),
    (placing("iter(lambda: 'A1-C1', 0)"), Kind.ILLEGAL, "no ship of that length is left"),
]


@pytest.mark.parametrize(("text", "kind", "cause"), BAD, ids=[cause for *_, cause in BAD])
def test_a_fault_loses_the_game_and_names_its_file_line_and_cause(tmp_path, text, kind, cause):
    save(tmp_path, "bad.py", text)
    played = outcome("easy", "bad.py")
    assert (played.winner, played.faults[0]) == (0, None)
    assert played.faults[1][:3] == (kind, "bad.py", marked_line(text))
    assert cause in played.faults[1].cause


def test_two_bots_that_cannot_be_loaded_both_lose(tmp_path):
    save(tmp_path, "empty.py", "")
    assert outcome("empty.py", "empty.py").winner is None


def test_a_fault_in_a_module_beside_the_bot_is_placed_there(tmp_path):
    save(tmp_path, "class/ada.py", "import aim\ndef shoot(view):\n    return aim.shoot(view)\n")
    save(tmp_path, "class/aim.py", RAISES)
    fault = outcome("class/ada.py", "easy").faults[0]
    assert (tmp_path / fault.file, fault.line) == (tmp_path / "class/aim.py", 2)
    assert [re.search(r"\w+\.py, line \d", line)[0] for line in fault.trace] == [
        "ada.py, line 3",
        "aim.py, line 2",
    ]


@pytest.mark.parametrize(
    ("module", "importing"),
    [
        ("helper.py", "import helper"),
        ("tools/helper.py", "from tools import helper"),
        ("tools/helper.py", "import tools.helper as helper"),
        ("helper/__init__.py", "import helper"),
    ],
)
def test_each_bot_has_its_own_modules_afresh_in_each_game(tmp_path, module, importing):
    bot = f"def shoot(view):\n    {importing}\n    return helper.left.pop()\n"
    for who, order in (("ada", "ABCDE"), ("bob", "EDCBA")):
        save(tmp_path, f"{who}/bot.py", bot)
        save(tmp_path, f"{who}/{module}", f"left = [c + r for c in '{order}' for r in '12345']")
    for seed in range(2):
        game = play_game("ada/bot.py", "bob/bot.py", SMALL, seed=seed)
        assert [str(shots[0].square) for shots in game.shots] == ["E5", "A5"]
    assert not list(tmp_path.rglob("__pycache__"))


def test_one_bots_use_of_the_random_module_does_not_sway_anothers(tmp_path):
    save(tmp_path, "plain.py", GOOD["random.py"])
    save(tmp_path, "calm.py", IN_ORDER)
    save(tmp_path, "seeds.py", "import random\n" + returning("random.seed(1) or view.untried[0]"))
    calm, seeds = (play_game("plain.py", bot, SMALL, seed=1) for bot in ("calm.py", "seeds.py"))
    assert calm == seeds


def test_a_file_that_has_been_mended_is_read_again(tmp_path):
    save(tmp_path, "bot.py", RAISES)
    assert outcome("bot.py", "easy").faults[0]
    save(tmp_path, "bot.py", RANDOM)
    assert not outcome("bot.py", "easy").faults[0]


def test_a_folder_gives_its_bots_and_not_their_helpers(tmp_path):
    files = {"bob.py": "import tools, ada", "ada.py": RANDOM, "tools.py": "x = 1", "cy.py": "("}
    for name, text in (files | {"._ada.py": "", "__init__.py": "", "notes.txt": ""}).items():
        save(tmp_path, f"class/{name}", text)
    assert names_of(find_bots(["class"])) == ["ada", "bob", "cy"]


def test_all_that_a_folder_leaves_out_is_named_once_with_its_reason(tmp_path):
    save(tmp_path, "class/amy.py", "import random, battleship, tools, kit.aim")
    names = "random.py battleship.py tools.py kit/aim.py tom.py.txt yan/mybot.py _old.py"
    for name in [*names.split(), ".DS_Store", "__pycache__/amy.pyc"]:
        save(tmp_path, f"class/{name}", "def shot(view): ...")
    told = []
    assert names_of(find_bots(["class"], told.append)) == ["amy", "battleship", "random"]
    reasons = {"_old.py": "_", "kit, tools.py": "helper", "tom.py.txt": ".py", "yan": "searched"}
    for notice, (left_out, why) in zip(told, reasons.items(), strict=True):
        assert why in notice.split(f"Left out of class: {left_out}. ")[1]


def test_a_folder_with_no_bot_says_what_it_holds_in_brief(tmp_path):
    for number in range(12):
        save(tmp_path, f"class/{number:02}.txt")
    with pytest.raises(BadBot, match=r"00\.txt, .* 09\.txt and 2 more"):
        find_bots(["class"])


def test_no_two_bots_have_one_name(tmp_path):
    for name in ("a/bot.py", "b/bot.py", "easy.py"):
        save(tmp_path, name)
    assert names_of(find_bots(["a", "b", "easy.py", "easy.py", "Easy", "easy"])) == [
        *("a/bot", "b/bot", "easy", "easy (2)"),
        *("Computer (easy)", "Computer (easy) (2)"),
    ]


@pytest.mark.parametrize(
    ("given", "said"),
    [("bot", "Did you mean bot.py"), ("empty", "no bot in"), ("", "no bot"), ("x" * 999, "no bot")],
    ids=range(4),
)
def test_an_argument_that_names_no_bot_is_refused(tmp_path, given, said):
    save(tmp_path, "bot.py")
    (tmp_path / "empty").mkdir()
    with pytest.raises(BadBot, match=said):
        find_bots([given])
