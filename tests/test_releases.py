"""The two promises, held against each earlier release as it really was."""

import json
from pathlib import Path

import pytest

from battleship.rules.ruleset import Role
from battleship.store.home import Home
from tests.program import GUEST_CALLS, HOST_CALLS, LOOPBACK, PATIENCE, events, play_out, run
from tests.releases import RELEASES, as_far_as
from tests.store.folders import keep
from tests.store.test_rulings import rule, under_way
from tests.table import on_later_rules

TINY = ("--size", 5, "--ships", 2)
every_release = pytest.mark.parametrize("release", RELEASES)
first_release = pytest.mark.parametrize("release", RELEASES[:1])
since_parties = pytest.mark.parametrize("release", RELEASES[1:])


def whole_game(start, host_how, guest_how):
    host = start.small_host(*LOOPBACK, **host_how)
    guest = start.small_guest(host.address(), **guest_how)
    host.type("say hello")
    play_out(host, guest)
    assert (host.finish(), guest.finish()) == (0, 0)
    return host, guest


@every_release
@pytest.mark.parametrize("old_role", ["host", "guest"])
def test_it_plays_this_release_and_each_verifies_the_others_record(start, old, old_role):
    hows = [old if role == old_role else {} for role in ("host", "guest")]
    for side in whole_game(start, *hows):
        [over] = side.all("game_over")
        for how in (old, {}):
            done = run(start.folder / "elsewhere", "verify", over["record"], "--json", **how)
            assert [event["verdict"] for event in events(done)] == ["verified"]


@every_release
def test_every_event_and_field_that_it_gave_is_still_given(start, old):
    varying = {"port", "record", "fingerprint", "message"}
    for before, now in zip(whole_game(start, old, old), whole_game(start, {}, {}), strict=True):
        # How one side's events fall between the other's is a race, and so is who leaves first.
        for name in {event["event"] for event in before.seen} - {"link"}:
            for then, again in zip(before.all(name), now.all(name), strict=True):
                assert then.keys() <= again.keys()
                assert all(again[field] == then[field] for field in then.keys() - varying)


@pytest.mark.parametrize(
    ("release", "upgraded"),
    [("d79b988", "host"), ("d79b988", "guest"), ("d79b988", "host+guest"), ("84c2c17", "host")],
)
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


@first_release
def test_it_says_that_a_record_which_it_cannot_judge_needs_a_newer_release(tmp_path, old):
    (tmp_path / "later.record").write_bytes(on_later_rules())
    assert (
        "needs a newer release" in run(tmp_path, "verify", tmp_path / "later.record", **old).stderr
    )


@first_release
def test_it_sees_a_series_as_rematches(start, old):
    host = start("host", "host", *LOOPBACK, *TINY, "--bot", "easy", "--best-of", 3)
    guest = start("guest", "join", host.address(), "--bot", "easy", "--games", 9, **old)
    assert (host.finish(), guest.finish()) == (0, 0)
    [over] = host.all("match_over")
    assert (max(over["score"].values()), len(guest.all("rules"))) == (
        2,
        sum(over["score"].values()),
    )


@first_release
def test_it_declines_named_hits_with_a_reason_that_the_host_sees(start, old):
    host = start("host", "host", *LOOPBACK, "--rules", "hasbro")
    start("guest", "join", host.address(), **old)
    assert "no rule called 'name_hits'" in host.expect("declined")["reason"]


@first_release
def test_at_a_party_it_is_told_to_upgrade(start, old):
    party = start("organiser", "party", *LOOPBACK)
    done = run(start.folder / "guest", "join", party.address(), **old)
    assert (done.returncode, "Upgrade Battleship" in done.stderr) == (1, True)


@first_release
def test_as_a_guest_it_is_never_watched(start, old):
    host = start.small_host(*LOOPBACK, "--watchers")
    address = host.address()
    watcher = start("watcher", "watch", address)
    play_out(host, start.small_guest(address, **old))
    assert "has not agreed" in host.all("notice")[0]["message"]
    watcher.kill(), watcher.finish()
    assert {event["event"] for event in watcher.seen} <= {"notice"}


def party_of_three_games(start, organiser_how, others_how):
    """Ada wins, Ada resigns, and Bob forfeits. Each step waits for the one before it."""
    rules = ("--size", 5, "--ships", "3,2", "--rounds", 3)
    organiser = start("organiser", "party", *LOOPBACK, *rules, **organiser_how)
    address = organiser.address()
    ada = start("ada", "join", address, "--name", "Ada", **others_how)
    ada.expect("standings")
    bob = start("bob", "join", address, "--name", "Bob", **others_how)
    watcher = start("watcher", "watch", address, **others_how)
    for program in (organiser, ada, bob, watcher):
        while len(program.expect("standings")["players"]) < 2:
            pass

    def place(first, second):
        first.expect("rules"), second.expect("rules")
        for one, other in ((first, second), (second, first)):
            one.type("place A1-C1", "place A3-A4", "ready")
            one.expect("fleet"), other.expect("opponent_ready")

    def between_games(played, resting, sit_out, waiting, ready, ready_too):
        for program in (ada, bob, watcher):
            program.expect("standings", played=played)
        # Each refusal shows that the line before it was taken, and that no game has begun.
        waiting.type(ready, "nonsense")
        waiting.expect("rejected")
        resting.type(sit_out, "rematch --size 6")
        resting.expect("rejected")
        resting.type(ready_too)

    organiser.type("start")
    place(ada, bob)
    play_out(ada, bob)
    between_games(1, bob, "decline", ada, "rematch", "accept")
    place(bob, ada)
    bob.type("E5")
    ada.expect("turn")
    ada.type("rematch")
    ada.expect("rejected")
    ada.type("resign")
    between_games(2, ada, "sit out", bob, "next", "next")
    place(ada, bob)
    ada.type("A1")
    ada.expect("shot"), bob.expect("turn"), watcher.expect("shot")
    organiser.type("remove Bob")
    for program in (organiser, ada, watcher):
        program.expect("standings", final=True)
    bob.expect("error")
    programs = {"organiser": organiser, "ada": ada, "bob": bob, "watcher": watcher}
    assert [program.finish() for program in programs.values()] == [0, 0, 4, 0]
    return {name: steady(program.seen) for name, program in programs.items()}


def steady(seen):
    """Standings are sent by the clock, so of several in a row only the last is sure to come."""
    # Whom the party is waiting for is said only if they take over a second.
    seen = [event for event in seen if "party is waiting" not in event.get("message", "")]
    names = [event["event"] for event in seen]
    return [
        event
        for event, following in zip(seen, [*names[1:], None], strict=True)
        if (event["event"], following) != ("standings", "standings")
    ]


def watched_game(start, host_how, others_how):
    """A series with named hits, which the host wins: the guest is sunk, and then resigns."""
    host = start.small_host(*LOOPBACK, "--watchers", "--name-hits", "--best-of", 3, **host_how)
    address = host.address()
    watcher = start("watcher", "watch", address, **others_how)
    watcher.expect("notice")
    guest = start.small_guest(address, **others_how)
    watcher.expect("rules")
    guest.type("say Good luck")
    watcher.expect("chat")
    play_out(host, guest)
    watcher.expect("game_over")
    for player in (host, guest):
        player.type("rematch", "place A1-C1", "place A3-A4", "ready")
    guest.expect("turn")
    guest.type("resign")
    watcher.expect("match_over")
    return {"watcher of a host": watcher.seen}


def assert_printed_as_by_84c2c17(printed):
    """The file holds what that release printed in these same stories. Never rewrite it."""
    frozen = json.loads(Path(__file__).with_name("events-84c2c17.json").read_text("utf-8"))
    for name, now in printed.items():
        then = frozen[name]
        assert [event["event"] for event in now] == [event["event"] for event in then], name
        assert as_far_as(then, now) == then, name


def test_a_party_gives_everyone_the_released_events_in_the_released_order(start):
    assert_printed_as_by_84c2c17(party_of_three_games(start, {}, {}))


@since_parties
@pytest.mark.parametrize("story", [party_of_three_games, watched_game])
@pytest.mark.parametrize("old_part", ["listens", "dials"])
def test_it_shares_a_party_and_a_watched_game_with_this_release(start, old, story, old_part):
    hows = (old, {}) if old_part == "listens" else ({}, old)
    assert_printed_as_by_84c2c17(story(start, *hows))


@since_parties
def test_it_shares_a_folder_with_this_release_and_hides_no_forfeit(tmp_path, old):
    def listed(**how):
        games = events(run(tmp_path, "history", "--json", **how), "game")
        return [game["result"] for game in games]

    home = Home(tmp_path)
    keep(home, under_way())
    rule(home, nth=1, forfeit=True, winner=Role.HOST)
    run(tmp_path, "solo", *TINY, "--bot", "easy", "--json", **old)
    unruled, added = listed(**old)
    assert (unruled, listed()) == ("unfinished", ["won", added])
    home.index.unlink()
    assert listed() == ["won", added]


@since_parties
def test_in_an_open_room_it_is_never_challenged_and_ends_at_the_final_standings(start, old):
    organiser = start("organiser", "party", *LOOPBACK, *TINY, "--stay")
    address = organiser.address()
    bob = start("bob", "join", address, "--name", "Bob", "--bot", "easy", **old)
    bob.expect("standings")
    ada = start("ada", "join", address, "--name", "Ada", "--stay")
    ada.type("challenge Bob", "challenge easy", "resign", "lobby")
    assert "only in the tournament" in ada.expect("rejected")["message"]
    ada.expect("game_over")
    organiser.type("start", "again")
    ada.expect("connected", opponent="Bob")
    ada.type("resign")
    assert (bob.finish(), bob.seen[-1]["final"], len(bob.all("connected"))) == (0, True, 1)
    ada.expect("standings", final=True)
    ada.expect("standings", final=False)


@since_parties
def test_its_party_has_no_room_to_stay_in(start, old):
    organiser = start("organiser", "party", *LOOPBACK, *TINY, "--bots", "easy", **old)
    ada = start("ada", "join", organiser.address(), "--stay")
    ada.type("challenge easy", "resign")
    assert "organiser would have to add --stay" in ada.expect("rejected")["message"]
    organiser.type("start")
    ada.expect("standings", final=True)
    assert (ada.process.wait(PATIENCE), organiser.finish()) == (0, 0)
