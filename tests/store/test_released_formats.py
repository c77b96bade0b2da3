"""What a release stored must open whole in every later one. Never rewrite these files.

format-1 holds both players' state folders, left with one game won by the host and a second in
play. Its private keys were made for this test and guard nothing.
"""

import shutil
from pathlib import Path

import pytest

from battleship.protocol.crypto import Identity
from battleship.rules.ruleset import Role
from battleship.store import records
from battleship.store.home import Home
from tests.program import LOOPBACK, events, play_out, run


@pytest.fixture
def homes(tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path, dirs_exist_ok=True)
    return {role: Home(tmp_path / role) for role in Role}


def test_the_identities_and_records_open(homes):
    for role, home in homes.items():
        [path] = records.newest_first(home)
        assert Identity(home.identity()).key == records.load(path).heading.pairing.key(role)
        verdicts = events(run(home.folder, "verify", path, "--json"))
        assert [(v["verdict"], v["winner"]) for v in verdicts] == [
            ("verified", "host"),
            ("unfinished", None),
        ]
    games = events(run(homes[Role.HOST].folder, "history", "--json"), "game")
    assert [(game["opponent"], game["result"]) for game in games] == [
        ("Bob", "won"),
        ("Bob", "unfinished"),
    ]


def test_the_journals_resume(homes, start):
    host = start("host", "resume", *LOOPBACK)
    guest = start("guest", "join", host.address())
    assert play_out(host, guest, done=1)["score"] == {"you": 2, "opponent": 0}
    assert homes[Role.HOST].settings().name == "Ada"
