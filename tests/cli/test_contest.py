"""`contest`, and a bot's file in a player's seat, as the installed program runs them."""

import os
import shlex
import signal
import subprocess
import time

import pytest

from battleship.cli.main import main
from battleship.store.party import read_log
from tests.bot_files import CRASHES, RAISES, RANDOM, REPEATS, SLEEPS, save
from tests.platforms import needs_unix
from tests.program import COMMAND, LOOPBACK, PATIENCE, environment, events, run

SMALL = ("--size", 5, "--ships", "3,2")
NOISY = """
    import os, sys
    sys.stdout.reconfigure(encoding="utf-8")
    def shoot(view):
        print("\\x1b[2Jnoise", len(view.shots))
        print("noise", file=sys.stderr)
        os.write(1, b"noise")
        return view.untried[0]
"""


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@needs_unix("the shell's way of quoting")
def test_a_contest_goes_on_past_faults_and_says_how_to_repeat_each(tmp_path, home):
    save(tmp_path, "class/my bot.py", REPEATS)
    save(tmp_path, "class/noisy.py", NOISY)
    save(tmp_path, "random.py", "raise SystemExit('the working folder was searched')")
    save(tmp_path, "class/tom.py.txt")
    done = run(home, "contest", "class", *SMALL, "easy", "--rounds", 4, "--json")
    assert (done.returncode, done.stderr, home.exists()) == (0, "", False)
    opening, notice, fault, *_, standings = events(done)
    assert events(done, "notice") == [notice] and "tom.py.txt" in notice["message"]
    assert [bot["won_by_forfeit"] for bot in events(done, "bot")] == [4, 4, 0]
    assert opening["bots"] == ["my bot", "noisy", "Computer (easy)"]
    assert (standings["final"], standings["played"]) == (True, 12)
    assert standings["players"][-1].items() >= {"name": "my bot", "won": 0, "lost": 8}.items()
    assert (fault["file"], fault["line"]) == ("class/my bot.py", 3)

    again = run(home, *shlex.split(fault["command"])[1:], "--json")
    assert events(again, "fault") == [fault]
    assert events(again, "game_over")[0]["winner"] == "opponent"
    assert not events(again, "coaching") and not events(again, "review")
    assert "noise 0" in again.stderr and "\x1b" not in again.stderr


def test_one_game_is_shown_among_its_prints_and_stops_for_a_debugger(tmp_path, home):
    bot = """
        def shoot(view):
            print("left:", len(view.untried), end="")
            if len(view.shots) == 1:
                breakpoint()
            return view.untried[0]
    """
    save(tmp_path, "bot.py", bot)
    typed = "p 6 * 7, view.afloat\ncontinue\n"
    said = run(home, "contest", "bot.py", "easy", *SMALL, "--game", 1, typed=typed).stdout
    parts = (
        "left: 25\n",
        "You call A1",
        "(Pdb) (42, (3, 2))",
        "You call B1",
        "Their fleet",
        "the same on purpose",
        "Luck",
    )
    places = list(map(said.index, parts))
    assert places == sorted(places)


def test_a_flood_of_prints_is_cut_and_quitting_the_debugger_is_no_fault(tmp_path, home):
    bot = """
        def shoot(view):
            for _ in range(5000):
                print("flood")
            if view.shots:
                breakpoint()
            return view.untried[0]
    """
    save(tmp_path, "bot.py", bot)
    done = run(home, "contest", "bot.py", "easy", *SMALL, "--game", 1, typed="p 6 * 7\nq\ny\n")
    first, second, rest = done.stdout.split("this move prints is left out")
    assert (first.count("flood\n"), second.count("flood\n")) == (200, 200)
    assert "(Pdb) 42" in rest and rest.endswith("so the game stops here.\n")
    assert (done.returncode, done.stderr) == (4, "")


def test_a_named_bots_first_loss_is_found_in_a_contest_of_many(tmp_path, home):
    save(tmp_path, "class/Ada.py"), save(tmp_path, "class/bob.py", RAISES)
    contest = ("contest", "class", "easy", *SMALL, "--seed", 1, "--rounds", 4, "--jobs", 1)
    scores = {bot["name"]: bot for bot in events(run(home, *contest, "--json"), "bot")}
    shown = run(home, *contest, "--lost", "ada", "--json")
    assert events(shown, "notice")[0]["message"].endswith(scores["Ada"]["first_loss"])
    assert events(shown, "game_over")[0]["winner"] == "opponent" and events(shown, "coaching")


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["contest", "easy"], "two bots or more"),
        (["contest", "easy", "hrad"], "no bot called hrad"),
        (["contest", "easy", "hard", "normal", "--game", "1"], "Name only those two"),
        (["contest", "easy", "hard", "--lost", "ada"], "They are Computer (easy), Computer (hard)"),
        (["contest", "easy", "hard", "--lost", "easy", "--game", "1"], "only one of them"),
        (["contest", "easy", "hard", "--timer", "5"], "--clock"),
        (["contest", "easy", "hard", "--clock", "1e99"], "at most"),
        (["host", *LOOPBACK, "--bot", "typo.py"], "typo.py, line 1: SyntaxError"),
        (["solo", "--level", "."], "is a folder"),
        (["party", *LOOPBACK, "--bots", "easy,nobody.py"], "no bot called nobody.py"),
    ],
)
def test_a_bad_argument_is_refused_with_its_cause(tmp_path, capfd, args, said):
    save(tmp_path, "typo.py", "def shoot(view)")
    assert main(args) == 2
    assert said in capfd.readouterr().err


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@needs_unix("signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_a_contest_and_a_signal_gives_the_table_so_far(tmp_path, home, name):
    bot = """
        import os, pathlib, subprocess, sys
        def shoot(view):
            child = subprocess.Popen(["sleep", "1000"])
            pathlib.Path(f"pids-{os.getpid()}-{child.pid}").touch()
            9**9**9**9 if sys.platform == "linux" else child.wait()  # the first lets no thread run
    """
    command = [COMMAND, "contest", save(tmp_path, "bot.py", bot), "easy", "--jobs=2", "--clock=999"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment(home)) as contest:
        wait_until(lambda: len(list(tmp_path.glob("pids-*"))) == 2)
        os.kill(contest.pid, getattr(signal, name))
        said = contest.communicate(timeout=PATIENCE)[0].decode()
    pids = [pid for path in tmp_path.glob("pids-*") for pid in path.name.split("-")[1:]]
    wait_until(lambda: not any(map(is_running, pids)))
    if name != "SIGKILL":
        assert contest.returncode == 4 and "After 0 of 100 games:" in said


def test_files_play_each_other_through_host_and_join_and_print_nothing(tmp_path, start):
    ada, bob = save(tmp_path, "ada.py", NOISY), save(tmp_path, "bob.py", RANDOM)
    host = start("host", "host", *LOOPBACK, *SMALL, "--turns", "salvo", "--bot", ada)
    guest = start("guest", "join", host.address(), "--bot", bob)
    guest.expect("connected", opponent="ada", bot=True)
    assert (host.finish(), guest.finish()) == (0, 0)
    assert [(over["reason"], over["verdict"]) for over in host.all("game_over")] == [
        ("sunk", "verified")
    ]
    calls = [shot["square"] for shot in host.all("shot") if shot["by"] == "you"]
    assert calls[:3] == ["A1", "B1", "C1"]


def test_a_person_plays_a_file_that_has_its_own_key_and_is_resumed(tmp_path, home):
    def solo(bot, typed):
        args = ("solo", "--level", bot, *SMALL, "--fleet", "random", "--first", "host", "--json")
        return run(home, *args, typed=typed)

    save(tmp_path, "a/bot.py"), save(tmp_path, "b/bot.py", RAISES)
    [first] = events(solo("a/bot.py", "A1\n"), "connected")
    assert "solo --level FILE" in run(home, "resume").stderr
    other = solo("b/bot.py", "A1\n")
    assert events(other, "connected")[0]["fingerprint"] != first["fingerprint"]
    assert "b/bot.py, line 2: ZeroDivisionError" in other.stderr
    assert events(other, "game_over")[0].items() >= {"winner": "you", "reason": "resigned"}.items()
    assert events(solo("a/bot.py", "B1\n"), "connected") == [first | {"resumed": True}]


def test_at_a_party_a_file_that_fails_gives_up_by_itself(tmp_path, home):
    long = f"{'long ' * 20}name/sleeps.py"
    for name, text in ((long, SLEEPS), ("crashes.py", CRASHES)):
        save(tmp_path, name, text)
    party = ("party", *LOOPBACK, *SMALL, "--players", 2, "--clock", 2, "--json")
    done = run(home, *party, "--bots", f"{long},easy")
    assert "sleeps.py, line 3: it gave no answer in 1 s" in done.stderr
    assert events(done, "result")[0].items() >= {"loser": "sleeps", "reason": "resigned"}.items()
    [stored] = home.glob("parties/*/party.log")
    assert read_log(stored).settings.bots == (str(tmp_path / long), "easy")

    done = run(home, *party, "--bots", "crashes.py,easy", "--rounds", 5)
    assert [result["loser"] for result in events(done, "result")] == ["crashes"] * 5
    assert ["every later one" in e["message"] for e in events(done, "error")] == [0, 0, 1]
