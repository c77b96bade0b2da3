"""The JavaScript core as a player in either role, and as a watcher, with the real organiser."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.program import LOOPBACK, PATIENCE
from tests.protocol.test_second_client import CLIENT, has_node

pytestmark = pytest.mark.skipif(not has_node(), reason="it needs Node 20.19, 22.12 or later")
SMALL = ("--size", 5, "--ships", "3,2")


@contextmanager
def pages(script, link):
    """Node stands in for guests who have accepted the browser's warning about the certificate."""
    with subprocess.Popen(
        ["node", "--experimental-eventsource", "--no-warnings", f"test/{script}", link],
        cwd=CLIENT,
        env=os.environ | {"NODE_TLS_REJECT_UNAUTHORIZED": "0"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_two_pages_outlast_a_reload_and_an_organiser_who_loses_their_moves(start, tmp_path):
    options = ("--browser", "--players", 2, "--rounds", 2, "--code", "otter-7")
    party = start("organiser", "party", *LOOPBACK, *SMALL, *options)
    with pages("at-a-party.js", party.expect("listening")["link"]) as node:
        assert node.stdout.readline() == "placing\n"
        shutil.copytree(party.home / "parties", tmp_path / "before the moves")
        print(file=node.stdin, flush=True)
        assert node.stdout.readline() == "paused\n"
        party.kill()
        shutil.rmtree(party.home / "parties")
        shutil.copytree(tmp_path / "before the moves", party.home / "parties")
        party = start.again(party)
        seen = json.loads(node.communicate(timeout=PATIENCE)[0])

    final = party.expect("standings", final=True)["players"]
    winners = [result["winner"] for result in party.all("result")]
    assert [result["reason"] for result in party.all("result")] == ["sunk", "sunk"]
    assert seen["table"] == [[player["name"], player["won"]] for player in final]
    assert seen["watched"] == [[winner, "verified", 4] for winner in winners]
    assert [page["you"]["name"] for page in seen["played"]] == ["Zoë", "Max"]
    for page in seen["played"]:
        roles, outcomes, verdicts = zip(*page["games"], strict=True)
        assert sorted(roles) == ["guest", "host"]
        assert [won == "you" for won in outcomes] == [w == page["you"]["name"] for w in winners]
        assert verdicts == ("verified", "verified")
