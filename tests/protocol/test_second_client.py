"""The JavaScript client, written from the spec alone, against the real host."""

import json
import shutil
import subprocess

import pytest

from tests.program import LOOPBACK, PATIENCE
from tests.protocol.make_vectors import FOLDER

CLIENT = FOLDER.parent / "js-client"

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and (CLIENT / "node_modules").is_dir()),
    reason="the JavaScript client needs Node, and `npm install` in protocol/js-client",
)


def node(*args):
    done = subprocess.run(["node", *args], cwd=CLIENT, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0, done
    return done.stdout


@pytest.mark.parametrize(
    "rules", ["--rules classic", "--rules russian", "--turns salvo", "--rules hasbro"]
)
def test_both_implementations_reach_the_same_verdicts(start, rules):
    host = start("host", "host", *LOOPBACK, "--bot", "easy", "--games", 2, *rules.split())
    played = node("client.js", *host.address().split(":"), "--games", "2")
    assert host.finish() == 0
    ours = host.all("game_over")
    assert [(game["winner"], game["verdict"]) for game in map(json.loads, played.splitlines())] == [
        ({"you": "host", "opponent": "guest"}[over["winner"]], "verified") for over in ours
    ]
    assert node("verify.js", ours[-1]["record"]) == played


def test_it_passes_the_vectors():
    assert b"# fail 0" in node("--test", "--test-reporter=tap")
