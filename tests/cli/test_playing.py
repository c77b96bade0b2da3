"""Playing through pipes, with --plain and --json."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.program import COMMAND, GUEST_CALLS, HOST_CALLS, LOOPBACK, environment, events, run

EVERY_SQUARE = "".join(f"{column}{row}\n" for column in "ABCDE" for row in range(1, 6))
SMALL = ("--size", 5, "--ships", "3,2")


def test_the_events_of_a_whole_game(start):
    host = start.small_host(*LOOPBACK)
    guest = start.small_guest(host.address())
    guest.type(*GUEST_CALLS)
    host.type("say hi", "A0", *HOST_CALLS, "E5")
    assert (host.finish(), guest.finish()) == (0, 0)
    rules = {"game": 1, "size": 5, "ships": [3, 2], "touching": True, "turns": "alternate"}
    rules |= {"first": "host", "timer": None, "hints": False, "name_hits": False, "best_of": None}
    assert guest.all("offer") == [{"event": "offer", "by": "opponent", **rules, "watchers": False}]
    assert guest.all("rules") == [{"event": "rules", **rules}]
    assert guest.all("fleet") == [{"event": "fleet", "ships": ["A1-C1", "A3-A4"]}]
    assert guest.all("chat") == [{"event": "chat", "by": "opponent", "text": "hi"}]
    assert guest.all("shot")[3:5] == [
        {"event": "shot", "number": 4, "by": "you", "square": "E4", "result": "miss"},
        {"event": "shot", "number": 5, "by": "opponent", "square": "C1", "result": "sunk"}
        | {"length": 3},
    ]
    assert [(e["input"], e["reason"]) for e in host.all("rejected")] == [("A0", "off_grid")]
    assert [turn["shots"] for turn in host.all("turn")] == [1] * 6
    [over] = host.all("game_over")
    expected = {"winner": "you", "reason": "sunk", "verdict": "verified"}
    expected |= {"opponent_fleet": ["A1-C1", "A3-A4"], "score": {"you": 1, "opponent": 0}}
    assert expected.items() <= over.items()


def test_a_script_plays_a_game_and_a_rematch_and_left_over_calls_are_dropped(tmp_path):
    game = f"random\nready\n{EVERY_SQUARE}"
    typed = f"A1\n{game}rematch --ships 2\n{game}"
    done = run(tmp_path, "solo", *SMALL, "--json", typed=typed)
    assert [(e["input"], e["reason"]) for e in events(done, "rejected")] == [("A1", "not_now")]
    assert [rules["ships"] for rules in events(done, "rules")] == [[3, 2], [2]]
    assert [over["verdict"] for over in events(done, "game_over")] == ["verified"] * 2
    assert done.returncode == 0


def test_when_input_ends_and_more_is_needed_it_leaves_and_solo_resumes(tmp_path):
    left = run(tmp_path, "solo", *SMALL, "--fleet", "random", "--json", typed="A1\nhint")
    assert (left.returncode, len(events(left, "hint"))) == (4, 1)
    for command in ("solo", "resume"):
        again = run(tmp_path, command, "--json")
        assert events(again, "shot") == events(left, "shot") != []
    assert run(tmp_path, "resume", typed=EVERY_SQUARE).returncode == 0


def test_a_line_of_any_length_is_refused_and_the_next_is_read(tmp_path):
    done = run(tmp_path, "solo", "--json", typed="A" * 5_000_000 + "\rrandom\r\nready\nresign")
    assert [event["reason"] for event in events(done, "rejected")] == ["too_long"]
    assert [event["reason"] for event in events(done, "game_over")] == ["resigned"]


def test_plain_reads_out_a_row_a_column_and_what_is_afloat(start):
    host = start.small_host(*LOOPBACK)
    address = host.address()
    host.type("A1", "E1", "B1")
    typed = "A3\nA4\nboard 1\nboard a\nboard afloat\nboard 9\nboard\nhelp\n"
    said = run(start.folder, "join", address, "--yes", "--fleet", start.fleet, typed=typed).stdout
    assert "Ada calls A1: hit, your cruiser.\nYour turn. Call 1 square.\n" in said
    assert "Your shots: A3 sunk, A4 sunk.\nYour fleet: A1 cruiser hit, A3 destroyer, A4" in said
    assert re.search("Your shots: untried.\nYour fleet: A1 cruiser hit, .* E1 miss.", said)
    assert "Their lengths afloat: 3. Sunk: 2.\n" in said
    assert "The grid runs from A1 to E5." in said
    assert re.search(r" 3 D  \.  \.  \.  \. +3 #  \.", said)
    assert "place D4-D6: place a ship" in said


@pytest.mark.parametrize("how", [{"PYTHONIOENCODING": "cp437"}, {"LC_ALL": "C"}, {}])
def test_an_opponents_words_are_only_ever_text(start, how):
    host = start("host", "host", *LOOPBACK, "--name", "[/]Zoë\x1b[2J\u202e海")
    address = host.address()
    host.type("say \x1b]0;title\x07\x9b31m", "resign")
    done = run(start.folder, "join", address, "--fleet", "random", typed="A1", **how)
    assert done.returncode == 0
    assert ("[/]Zoe?[2J??" if how else "[/]Zoë?[2J?海") + " says: ?]0;title??31m" in done.stdout


def test_two_bots_play_a_series_and_are_announced_as_bots(start):
    host = start("host", "host", *LOOPBACK, "--bot", "hard", "--games", 3, "--rules", "russian")
    guest = start("guest", "join", host.address(), "--bot", "easy", "--games", 5)
    assert (host.finish(), guest.finish()) == (0, 0)
    assert guest.all("connected")[0]["bot"]
    assert sum(guest.all("game_over")[-1]["score"].values()) == 3
    assert len({rules["first"] for rules in guest.all("rules")[1:]} - {"coin"}) == 2


@pytest.mark.parametrize("level", ["easy", "normal", "hard"])
def test_solo_under_house_rules(tmp_path, level):
    rules = ("--size", 12, "--ships", "6,3,1,1", "--no-touching", "--turns", "salvo")
    done = run(tmp_path, "solo", "--level", level, "--bot", level, *rules, "--json")
    assert (done.returncode, events(done, "game_over")[0]["reason"]) == (0, "sunk")


def test_hard_learns_a_fleet_that_never_moves_from_one_match_to_the_next(start):
    fleet = start.folder / "same.txt"
    fleet.write_text("A1-E1\nA3-A6\nD4-D6\nH8-J8\nJ1-J2")
    every = "".join(f"{column}{row}\n" for column in "ABCDEFGHIJ" for row in range(1, 11))

    def shots_needed():
        done = run(start.folder, "solo", "--level", "hard", "--fleet", fleet, "--json", typed=every)
        return sum(shot["by"] == "opponent" for shot in events(done, "shot"))

    assert [shots_needed() for _ in range(6)][-1] <= 30


def test_the_name_is_remembered(start):
    run(start.folder / "host", "solo", "--name", "Ada")
    host = start("host", "host", *LOOPBACK)
    assert start("guest", "join", host.address()).expect("connected")["opponent"] == "Ada"


def test_a_reader_that_goes_away_ends_the_program_quietly(tmp_path):
    command = [COMMAND, "solo", "--bot", "easy", "--games", "1000"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=environment(tmp_path), **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_python_m_battleship_is_the_same_program(tmp_path):
    version = subprocess.check_output([sys.executable, "-m", "battleship", "--version"], text=True)
    assert version == run(tmp_path, "--version").stdout
    assert "protocol version 1" in version


def test_any_unfinished_match_can_be_resumed_by_its_opponents_name(tmp_path):
    for level in ("easy", "hard"):
        run(tmp_path, "solo", "--level", level)
    done = run(tmp_path, "resume", "computer (easy)", "--json")
    assert events(done, "connected")[0]["opponent"] == "Computer (easy)"
    assert "There is with: Computer" in run(tmp_path, "resume", "Bob").stderr


def test_accept_does_not_wait_for_an_offer_that_cannot_come(tmp_path):
    done = run(tmp_path, "solo", "--json", typed="resign\naccept\nrematch --size=--\nquit")
    assert [event["reason"] for event in events(done, "rejected")] == ["not_now", "unclear"]


def test_resume_says_which_of_two_namesakes_it_waits_for(start):
    for home in "older", "newer":
        host = start.small_host(*LOOPBACK)
        guest = start(home, "join", host.address(), "--yes", "--name", "Bob")
        key = host.expect("connected")["fingerprint"][:4]
        host.expect("rules")
        host.kill()
        guest.kill()
    assert start("host", "resume", "Bob", *LOOPBACK).expect("notice")["message"] == (
        f"Your match with Bob (key {key}) resumes when they are back. "
        "You have more than one under that name."
    )


def test_resume_waits_for_a_missing_identity_to_be_put_back(tmp_path):
    run(tmp_path, "solo")
    (tmp_path / "identity.json").rename(tmp_path / "aside")
    done = run(tmp_path, "resume")
    assert (done.returncode, "identity.json is missing" in done.stderr) == (1, True)
    (tmp_path / "aside").rename(tmp_path / "identity.json")
    shutil.rmtree(tmp_path / "unfinished")
    assert events(run(tmp_path, "resume", "--json"), "connected")[0]["resumed"]


def test_new_starts_afresh_though_the_computers_journal_is_damaged(tmp_path):
    run(tmp_path, "solo", "--fleet", "random")
    [path] = tmp_path.glob("computer/*/journals/*")
    path.write_bytes(path.read_bytes().replace(b"role", b"rule", 2))
    assert "--new" in run(tmp_path, "solo").stderr
    assert run(tmp_path, "solo", "--new", typed="resign").returncode == 0


def test_a_party_on_other_options_says_that_an_unfinished_one_is_kept(start):
    party = start("organiser", "party", *LOOPBACK, "--rules", "quick", "--players", 2)
    address = party.address()
    start("ada", "join", address)
    start("bob", "join", address).expect("rules")
    party.kill()
    assert "an unfinished party" in start("organiser", "resume").expect("error")["message"]
    said = start("organiser", "party", *LOOPBACK, "--new").expect("notice")["message"]
    assert "party on quick rules is kept" in said
    assert said.endswith("whatever is played here. To end it, --new needs its options.")


def test_a_new_party_ends_an_unfinished_one_only_once_a_game_begins(start):
    party = "party", *LOOPBACK, "--players", 2

    def open_party(*more):
        return start("organiser", *party, *more)

    def begin_a_game(organiser, *names, notice=None):
        address = organiser.address()
        guests = [start(name, "join", address, "--name", name) for name in names]
        guests[0].expect("rules")
        if notice:
            organiser.expect("notice", message=notice)
        for program in (organiser, *guests):
            program.kill()

    def players(organiser):
        names = {row["name"] for row in organiser.expect("standings")["players"]}
        organiser.kill()
        return names

    begin_a_game(open_party(), "Ada", "Bob")
    said = run(start.folder / "organiser", *party, "--new", typed="quit").stdout
    assert "party will be given up when a game begins" in said
    assert "your unfinished party is kept" in said
    assert players(open_party()) == {"Ada", "Bob"}
    begin_a_game(open_party("--new"), "Cy", "Di", notice="You have given up your unfinished party.")
    assert players(open_party()) == {"Cy", "Di"}
