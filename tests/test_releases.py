"""The two promises, held against each earlier release as it really was."""

import pytest

from tests.program import GUEST_CALLS, HOST_CALLS, LOOPBACK, events, play_out, run
from tests.releases import RELEASES, install
from tests.table import on_later_rules

TINY = ("--size", 5, "--ships", 2)


@pytest.fixture(scope="module", params=RELEASES)
def old(request, tmp_path_factory):
    return {"command": install(request.param, tmp_path_factory.mktemp("release"))}


def whole_game(start, host_how, guest_how):
    host = start.small_host(*LOOPBACK, **host_how)
    guest = start.small_guest(host.address(), **guest_how)
    host.type("say hello")
    play_out(host, guest)
    assert (host.finish(), guest.finish()) == (0, 0)
    return host, guest


@pytest.mark.parametrize("old_role", ["host", "guest"])
def test_it_plays_this_release_and_each_verifies_the_others_record(start, old, old_role):
    hows = [old if role == old_role else {} for role in ("host", "guest")]
    for side in whole_game(start, *hows):
        [over] = side.all("game_over")
        for how in (old, {}):
            done = run(start.folder / "elsewhere", "verify", over["record"], "--json", **how)
            assert [event["verdict"] for event in events(done)] == ["verified"]


def test_every_event_and_field_that_it_gave_is_still_given(start, old):
    varying = {"port", "record", "fingerprint", "message"}
    for before, now in zip(whole_game(start, old, old), whole_game(start, {}, {}), strict=True):
        # How one side's events fall between the other's is a race, and so is who leaves first.
        for name in {event["event"] for event in before.seen} - {"link"}:
            for then, again in zip(before.all(name), now.all(name), strict=True):
                assert then.keys() <= again.keys()
                assert all(again[field] == then[field] for field in then.keys() - varying)


@pytest.mark.parametrize("upgraded", [["host"], ["guest"], ["host", "guest"]], ids="+".join)
def test_a_match_that_it_stored_is_resumed(start, old, upgraded):
    host = start.small_host(*LOOPBACK, **old)
    guest = start.small_guest(host.address(), **old)
    host.type(*HOST_CALLS[:2])
    guest.type(*GUEST_CALLS[:2])
    for side in (host, guest):
        side.expect("shot", number=4)
    host.kill(), guest.kill()
    hows = {role: {} if role in upgraded else old for role in ("host", "guest")}
    host = start("host", "resume", *LOOPBACK, **hows["host"])
    guest = start.small_guest(host.address(), **hows["guest"])
    assert guest.expect("connected")["resumed"]
    assert play_out(host, guest, done=2)["score"] == {"you": 1, "opponent": 0}


def test_it_says_that_a_record_which_it_cannot_judge_needs_a_newer_release(tmp_path, old):
    (tmp_path / "later.record").write_bytes(on_later_rules())
    assert (
        "needs a newer release" in run(tmp_path, "verify", tmp_path / "later.record", **old).stderr
    )


def test_it_sees_a_series_as_rematches(start, old):
    host = start("host", "host", *LOOPBACK, *TINY, "--bot", "easy", "--best-of", 3)
    guest = start("guest", "join", host.address(), "--bot", "easy", "--games", 9, **old)
    assert (host.finish(), guest.finish()) == (0, 0)
    [over] = host.all("match_over")
    assert (max(over["score"].values()), len(guest.all("rules"))) == (
        2,
        sum(over["score"].values()),
    )


def test_it_declines_named_hits_with_a_reason_that_the_host_sees(start, old):
    host = start("host", "host", *LOOPBACK, "--rules", "hasbro")
    start("guest", "join", host.address(), **old)
    assert "no rule called 'name_hits'" in host.expect("declined")["reason"]


def test_at_a_party_it_is_told_to_upgrade(start, old):
    party = start("organiser", "party", *LOOPBACK)
    done = run(start.folder / "guest", "join", party.address(), **old)
    assert (done.returncode, "Upgrade Battleship" in done.stderr) == (1, True)


def test_as_a_guest_it_is_never_watched(start, old):
    host = start.small_host(*LOOPBACK, "--watchers")
    address = host.address()
    watcher = start("watcher", "watch", address)
    play_out(host, start.small_guest(address, **old))
    assert "has not agreed" in host.all("notice")[0]["message"]
    watcher.kill(), watcher.finish()
    assert {event["event"] for event in watcher.seen} <= {"notice"}
