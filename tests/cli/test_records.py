"""`verify`, `replay`, `review` and `history`."""

import json
import os
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from battleship.cli.main import main
from battleship.protocol import limits
from battleship.protocol.crypto import fingerprint
from battleship.protocol.messages import Chat, Replies, Resign, Reveal
from battleship.rules.ruleset import First
from battleship.rules.shots import MISS, Shot
from tests.protocol.cheats import CHEATS
from tests.protocol.make_vectors import WIN
from tests.table import GUEST, HOST, PAIRING, SMALL, Table, on_later_rules

NAMES = "Ada", "Bob"
LOSE = replace(SMALL, first=First.GUEST)


@pytest.fixture
def battleship(capsys):
    def run(*args):
        status = main(list(map(str, args)))
        out, error = (text.replace(os.linesep, "\n") for text in capsys.readouterr())
        assert "an error of its own" not in error
        return status, [
            json.loads(li) for li in out.splitlines()
        ] if "--json" in args else out + error

    return run


@pytest.fixture
def saved(tmp_path):
    folder = tmp_path / "home" / "records"
    folder.mkdir(parents=True)

    def save(data, name="match"):
        path = folder / f"{name}.record"
        path.write_bytes(data)
        os.utime(path, (0, len(list(folder.iterdir()))))
        return path

    return save


def won():
    return Table(names=NAMES).begin().play(*WIN)


def withheld():
    table = Table(names=NAMES).begin()
    table.tamper[HOST] = lambda message: None if isinstance(message, Reveal) else message
    return table.play(*WIN)


@pytest.mark.parametrize(
    ("play", "status", "verdicts", "said"),
    [
        (won, 0, ["verified"], "Ada (the host) wins in 5 shots"),
        (CHEATS["hit_called_a_miss"][0], 3, ["cheated"], 'name "Bob") cheated (Shot 3: B1'),
        (withheld, 4, ["unverified"], "no fleet was revealed by Ada"),
        (lambda: won().begin().play("A1"), 4, ["verified", "unfinished"], "stops after 1 shot,"),
    ],
)
def test_verify_tells_the_verdicts_apart(battleship, saved, play, status, verdicts, said):
    path = saved(play().record())
    got, events = battleship("verify", path, "--json")
    assert (got, [event["verdict"] for event in events]) == (status, verdicts)
    _, text = battleship("verify", path)
    assert said in text
    assert re.search(f"Key {fingerprint(PAIRING.guest_key)}: .*Bob", text)


def test_verify_neither_passes_nor_accuses_on_an_altered_record(battleship, saved):
    path = saved(CHEATS["hit_called_a_miss"][0]().record()[:-1])
    status, events = battleship("verify", path, "--json")
    assert (status, events[0]["verdict"]) == (1, "altered")
    assert "cheated" not in battleship("verify", path)[1]


def test_a_record_over_the_limit_is_refused_unread(battleship, saved):
    path = saved(b"")
    os.truncate(path, limits.RECORD_BYTES + 1)
    assert battleship("verify", path) == (1, f"{path} is over the limit of 64 MiB for a record.\n")


def test_replay_prints_the_moves_with_the_chat_in_its_place(battleship, saved):
    table = Table().begin().play(*WIN[:2])
    table.say(GUEST, Chat("close"))
    saved(table.flow().play(*WIN[2:]).begin(LOSE).play(*WIN).record())
    _, text = battleship("replay", "--game", 1)
    assert "2. Bob calls E5: miss.\nBob says: close\n3. You call B1: hit.\n" in text
    assert "You win in 5 shots" in battleship("replay", "--side", "guest")[1]
    assert battleship("replay", "--game", 3)[0] == 2


@pytest.mark.parametrize("name", CHEATS)
def test_any_cheats_game_can_be_replayed_reviewed_and_drawn(battleship, saved, tmp_path, name):
    table = CHEATS[name][0]()
    saved(table.record())
    review = [["review"]] if table.game().played else []
    for command in (["replay"], *review, ["replay", "--svg", tmp_path / "game.svg"]):
        assert [battleship(*command, "--side", side)[0] for side in (HOST, GUEST)] == [0, 0]


def test_a_name_stays_text_in_the_picture(battleship, saved, tmp_path):
    saved(Table(names=("Ada", "<b>&\x1b")).begin().play(*WIN).record())
    battleship("replay", "--svg", tmp_path / "game.svg")
    picture = ElementTree.parse(tmp_path / "game.svg").getroot()
    assert "<b>&?" in "".join(picture.itertext())
    assert not [element for element in picture.iter() if element.tag.endswith("}b")]


def test_review_sets_each_shot_beside_the_best_and_says_why_one_was_wasted(battleship, saved):
    table = Table().begin().play("E4", "E5", "D5", "E4", "E5")
    table.say(HOST, Resign(1))
    saved(table.flow().record())
    _, events = battleship("review", "--json")
    first, _, last, total = (event for event in events if event.get("by") == "you")
    assert 0 < first["chance"] < first["best_chance"]
    assert (last["square"], last["chance"], bool(last["wasted"])) == ("E5", 0, True)
    assert total["luck"] == pytest.approx(-total["expected_hits"])
    assert last["wasted"] in battleship("review")[1]


def test_history_sums_up_by_key_and_skips_a_damaged_record(battleship, saved):
    saved(Table().begin(LOSE).play(*WIN).begin().play(*WIN).record(), "a")
    saved(Table(names=("Ada", "Robert")).begin().play(*WIN).begin().record(), "b")
    saved(Table(names=("Robert", "Ada")).begin().play(*WIN).record(GUEST), "c")
    damaged = saved(won().record(), "d")
    assert len(battleship("history", "--json")[1]) == 9
    damaged.write_bytes(damaged.read_bytes()[:-1])
    status, (skipped, *games, bob, other, _) = battleship("history", "--json")
    assert (status, "d.record" in skipped["message"]) == (0, True)
    assert [game["result"] for game in games] == ["lost", "won", "won", "unfinished", "lost"]
    assert [bob[key] for key in ("opponent", "won", "lost", "streak", "mean_shots")] == [
        *("Robert", 2, 1, 2, 5)
    ]
    assert (other["opponent"], other["streak"], other["mean_shots"]) == ("Robert", -1, None)
    assert "won 2, lost 1; streak won 2; mean shots to win 5.0" in battleship("history")[1]


def test_history_is_the_same_without_its_index(battleship, saved, tmp_path):
    saved(won().record())
    first = battleship("history")
    assert battleship("history") == first
    (tmp_path / "home" / "index.sqlite").write_text("no index")
    assert battleship("history") == first


def test_the_default_game_is_the_last_with_a_shot_and_any_can_be_had_by_number(battleship, saved):
    saved(won().begin(LOSE).play(*WIN).begin().record(), "a")
    saved(Table().begin().record(), "b")
    assert "Bob wins" in battleship("replay")[1]
    assert "You win" in battleship("replay", 1)[1]
    assert "Game 3" in battleship("verify", "a.record")[1]
    assert "3. 2027-01-1" in battleship("history")[1]
    assert battleship("review", 3)[1].startswith("No shot was fired")
    assert battleship("review", 5)[1].startswith("There is no game 5")
    assert battleship("verify", 1, 2) == (2, "battleship verify takes one record at a time.\n")


def with_names_swapped(table):
    return table.record(names=NAMES[::-1])


def a_liar(names):
    table = Table(names=names).begin()
    table.tamper[GUEST] = lambda m: (
        replace(m, shots=(Shot(m.shots[0].square, MISS),)) if isinstance(m, Replies) else m
    )
    table.play("A1").say(HOST, Resign(1))
    return table.flow()


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_name_that_its_key_did_not_sign_is_never_stated_as_fact(battleship, saved, command):
    signed = battleship(command, saved(with_names_swapped(a_liar(NAMES))))[1]
    assert re.search(r"since Bob( \(the guest\))? cheated", signed)
    unsigned = battleship(command, saved(with_names_swapped(a_liar((None, None)))))[1]
    assert 'since the guest (unproved name "Ada") cheated' in unsigned


def test_a_verdict_names_the_offence_and_says_which_names_are_signed(battleship, saved):
    _, [verdict] = battleship("verify", saved(a_liar(("Ada", None)).record()), "--json")
    assert (verdict["offence"], verdict["owed"]) == ("false_reply", [])
    assert [(verdict[r]["name_signed"], verdict[r]["offence"]) for r in (HOST, GUEST)] == [
        (True, None),
        (False, "false_reply"),
    ]


def test_a_name_of_any_other_type_is_ignored_as_an_unknown_key_is(battleship, saved):
    status, [verdict] = battleship(
        "verify", saved(Table(names=(7, "é" * 65)).begin().play(*WIN).record()), "--json"
    )
    assert (status, verdict["host"]["name_signed"], verdict["guest"]["name"]) == (0, False, "Bob")


def test_an_unfinished_game_says_who_owed_the_next_move(battleship, saved):
    table = Table(names=NAMES).agree(SMALL)
    assert battleship("verify", saved(table.record()), "--json")[1][0]["owed"] == ["host", "guest"]
    table = Table(names=NAMES).begin().play("A1")
    assert "when Bob (the guest) owed a call." in battleship("verify", saved(table.record()))[1]


def test_a_record_on_a_later_releases_rules_needs_that_release(battleship, saved):
    data = on_later_rules()
    status, text = battleship("verify", saved(data))
    assert (status, "needs a newer release" in text, "altered" in text) == (1, True, False)
    assert (data[19], won().record()[19]) == (2, 1)
