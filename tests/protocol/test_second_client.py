"""The JavaScript core, driven from Node: by its own tests, and against the real host."""

import json
import os
import shutil
import subprocess
from dataclasses import asdict, replace
from random import Random

import pytest

from battleship.match.narration import verdict_sentence
from battleship.protocol.crypto import PublicKey, Tag
from battleship.rules.ruleset import PRESETS, Role
from battleship.ui.words import rules_in_full
from tests.program import LOOPBACK, PATIENCE, run
from tests.protocol.make_vectors import FOLDER
from tests.protocol.test_vectors import load, replayed

CLIENT = FOLDER.parent / "js-client"


def has_node():
    """One that takes the package's files for modules, with no package.json beside them."""
    asked = ["node", "--input-type=commonjs", "-p", "process.features.require_module"]
    return shutil.which("node") and b"true" in subprocess.run(asked, capture_output=True).stdout


pytestmark = pytest.mark.skipif(not has_node(), reason="it needs Node 20.19, 22.12 or later")


def node(*args, given=""):
    done = subprocess.run(
        ["node", *args],
        input=given,
        cwd=CLIENT,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("rules", ["--rules russian", "--rules hasbro --turns salvo"])
def test_both_implementations_reach_the_same_verdicts(start, rules):
    host = start("host", "host", *LOOPBACK, "--bot", "easy", "--games", 2, *rules.split())
    played = node("client.js", *host.address().split(":"), "--games", "2")
    assert host.finish() == 0
    ours = host.all("game_over")
    assert [(game["winner"], game["verdict"]) for game in map(json.loads, played.splitlines())] == [
        ({"you": "host", "opponent": "guest"}[over["winner"]], "verified") for over in ours
    ]
    assert node("verify.js", ours[-1]["record"]) == played


def test_a_series_over_https_outlasts_its_host_and_leaves_a_record(start, tmp_path):
    rules = ("--size", 5, "--ships", "3,2", "--name-hits", "--best-of", 3, "--code", "otter-7")
    host = start("host", "host", *LOOPBACK, "--browser", "--bot", "easy", *rules)
    link, record = host.expect("listening")["link"], tmp_path / "guest.record"
    # Node stands in for a guest who has accepted the browser's warning about the certificate.
    with subprocess.Popen(
        ["node", "--experimental-eventsource", "--no-warnings", "test/over-https.js", link, record],
        cwd=CLIENT,
        env=os.environ | {"NODE_TLS_REJECT_UNAUTHORIZED": "0"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as guest:
        try:
            assert guest.stdout.readline() == "paused\n"
            host.kill()
            host = start.again(host)
            theirs = json.loads(guest.communicate(timeout=PATIENCE)[0])["score"]
        finally:
            guest.kill()
    ours = host.expect("match_over")["score"]
    assert (ours["you"], ours["opponent"]) == (theirs["opponent"], theirs["you"])
    verified = run(tmp_path / "elsewhere", "verify", record)
    assert verified.returncode == 0
    assert "Zoë (the guest)" in verified.stdout


def test_both_implementations_give_a_verdict_in_the_same_words():
    names = {Role.HOST: "Ann", Role.GUEST: "you"}
    cases = load("honest-games") + load("cheats")
    assert node("test/sentences.js").splitlines() == [
        verdict_sentence(game, referee.result(game), names, Role.GUEST)
        for referee in (replayed(case["logs"], Random(0)) for case in cases)
        for game in referee.games
        if game.over
    ]


def test_both_implementations_have_the_same_presets_and_words_for_rules():
    changes = {}, {"timer": 20, "hints": True}, {"turns": "salvo"}, {"ships": (3,)}
    varied = [replace(rules, **change) for rules in PRESETS.values() for change in changes]
    theirs, lines = json.loads(node("test/presets.js", json.dumps([*map(asdict, varied)])))
    assert lines == [*map(rules_in_full, varied)]
    assert {name: {"name_hits": False} | rules for name, rules in theirs.items()} == {
        name: asdict(rules) | {"ships": list(rules.ships)} for name, rules in PRESETS.items()
    }


def test_both_implementations_are_held_to_the_same_odd_signatures():
    for case in json.loads((CLIENT / "test" / "odd-signatures.json").read_text()):
        key, signature = bytes.fromhex(case["key"]), bytes.fromhex(case["signature"])
        assert PublicKey(key).signed(signature, Tag.ENTRY) == case["holds"], case["name"]


@pytest.mark.parametrize("file", sorted(path.name for path in CLIENT.glob("test/*.test.js")))
def test_it_passes_its_own_tests(file):
    assert "# fail 0" in node("--test-reporter=tap", f"test/{file}")
