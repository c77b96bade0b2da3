"""What release 84c2c17 stored must open whole in every later one. Never rewrite these files.

Each folder in release-84c2c17 holds state folders as that release left them. Their private keys
were made for this test and guard nothing. Fleets are A1-C1 and A3-A4, on a 5 by 5 grid.

match           A best of 5 with named hits. Ada has won two games, and the third is in play.
page            Ada hosts a guest who came through the web port.
solo            Ada gave up one match against the computer, and plays another without hints.
party           Bob lost one game, forfeited the next on the clock, and is playing a third.
finished-party  Ada beat Bob, who was removed in their second game.
"""

import json
import shutil
import ssl
from datetime import UTC, datetime
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import Encoding

from battleship.store.home import Home
from battleship.web.certificate import web_certificate
from tests.program import LOOPBACK, events, play_out, run

FROZEN = Path(__file__).with_name("release-84c2c17")
RULES = ("--size", 5, "--ships", "3,2")
PARTY = ("party", *LOOPBACK, *RULES, "--players", 2)


@pytest.fixture
def thaw(tmp_path):
    return lambda name: shutil.copytree(FROZEN / name, tmp_path, dirs_exist_ok=True)


def verdicts(home, record):
    return [(v["verdict"], v["winner"]) for v in events(run(home, "verify", record, "--json"))]


def results(home):
    return [game["result"] for game in events(run(home, "history", "--json"), "game")]


def table(standings):
    return {row["name"]: (row["won"], row["lost"]) for row in standings["players"]}


def test_a_record_in_format_2_is_verified(tmp_path):
    [record] = FROZEN.glob("match/guest/records/*")
    assert verdicts(tmp_path, record) == [*[("verified", "host")] * 2, ("unfinished", None)]


def test_a_series_resumes_with_its_score_its_named_hits_and_its_private_hints(thaw, start):
    home = thaw("match") / "host"
    reviewed = events(run(home, "review", 2, "--json"), "review_shot")
    assert [(shot["square"], shot["hinted"]) for shot in reviewed if shot["by"] == "you"] == [
        ("C2", True)
    ]
    host = start("host", "resume", *LOOPBACK)
    guest = start("guest", "join", host.address())
    play_out(host, guest, done=1)
    assert host.expect("match_over")["score"] == {"you": 3, "opponent": 0}
    assert host.all("shot")[0]["ship"] == "cruiser"


def test_the_web_certificate_is_kept(thaw):
    home = Home(thaw("page") / "host")
    stored = json.loads((FROZEN / "page/host/web.json").read_bytes())["certificate"]
    kept = web_certificate(home, [], datetime(2027, 1, 1, tzinfo=UTC)).certificate
    assert kept.public_bytes(Encoding.DER) == ssl.PEM_cert_to_DER_cert(stored)


def test_a_journal_remembers_that_its_guest_was_a_page(thaw, start):
    home = thaw("page") / "host"
    [bookmark] = home.glob("unfinished/*")
    before = json.loads(bookmark.read_bytes())
    bookmark.unlink()
    host = start("host", "resume", *LOOPBACK)
    while "link" not in host.expect("listening"):
        pass
    assert json.loads(bookmark.read_bytes())["web_port"] == before["web_port"]


def test_journals_alone_say_which_solo_match_goes_on_and_that_it_has_no_hints(thaw):
    home = thaw("solo") / "ada"
    for made_again in ("unfinished", "records"):
        shutil.rmtree(home / made_again)
    done = run(home, "resume", "--json", typed="hint\nresign\n")
    assert [shot["square"] for shot in events(done, "shot")] == ["C3", "A1"]
    assert [event["input"] for event in events(done, "rejected")] == ["hint"]
    assert sorted(results(home)) == ["lost", "unfinished"]
    assert not list(home.glob("unfinished/*"))


def test_a_party_carries_on_with_its_forfeit_and_its_game_in_play(thaw, start):
    thaw("party")
    organiser = start("organiser", *PARTY, "--rounds", 3)
    address = organiser.address()
    before = organiser.expect("standings")
    assert (before["played"], table(before)) == (2, {"Ada": (2, 0), "Bob": (0, 2)})
    ada, bob = start("ada", "join", address), start("bob", "join", address)
    play_out(ada, bob, done=1)
    assert table(ada.expect("standings", final=True)) == {"Ada": (3, 0), "Bob": (0, 3)}
    assert [program.finish() for program in (organiser, ada, bob)] == [0, 0, 0]
    assert sorted(results(ada.home)) == ["unfinished", "won", "won"]


def test_a_finished_party_is_left_as_it_is_and_its_games_stay_on_record(thaw, start):
    folder = thaw("finished-party")
    [log] = folder.glob("organiser/parties/*/party.log")
    organiser = start("organiser", *PARTY, "--rounds", 2, "--minutes", 60)
    assert organiser.expect("standings")["players"] == []
    assert log.read_bytes() == (FROZEN / "finished-party" / log.relative_to(folder)).read_bytes()
    found = sorted(verdicts(folder, record) for record in log.parent.glob("records/*"))
    assert found == [[("unfinished", None)], [("verified", "host")]]
    assert sorted(results(folder / "bob")) == ["lost", "unfinished"]
    assert "no unfinished" in run(folder / "bob", "resume").stderr
