"""The host decides who gets the seat, so its rule holds against each release's `join`.

One story a release runs with the tests. Set BATTLESHIP_EVERY_STORY to run them all.
"""

import os
import signal

import pytest

from tests.program import LOOPBACK, play_out
from tests.releases import RELEASES

pytestmark = pytest.mark.parametrize("release", RELEASES)
slow = pytest.mark.skipif(
    not os.environ.get("BATTLESHIP_EVERY_STORY"), reason="BATTLESHIP_EVERY_STORY is not set"
)
PLACE = ("place A1-C1", "place A3-A4", "ready")


class Evening:
    """A first evening at which a game has begun, and the later ones at the same port."""

    def __init__(self, start, host_how, guest_how, *args):
        self.start, self.host_how = start, host_how
        self.host = start.small_host(*LOOPBACK, *args, **host_how)
        self.address = self.host.address()
        self.guest = start.small_guest(self.address, **guest_how)

    def host_again(self, *args):
        self.host.kill()
        where = ("--bind", "127.0.0.1", "--port", self.address.split(":")[1])
        self.host = self.start.small_host(*where, *args, **self.host_how)
        self.host.address()
        return self.host

    def invite(self, *args):
        return self.start("invited", "join", self.address, "--name", "Cy", "--yes", *args)


@pytest.fixture
def evening(start, old):
    return Evening(start, {}, old)


def why_it_stopped(guest):
    """It ends by itself, with its input still open."""
    message = guest.expect("error")["message"]
    assert guest.process.wait(30) == 0
    return message


def test_a_lingering_guest_is_kept_out_of_a_private_game_told_and_stops(evening):
    play_out(evening.host, evening.guest)
    host = evening.host_again("--code", "abc")
    assert "new game is private" in why_it_stopped(evening.guest)
    evening.invite("--code", "abc")
    assert host.expect("connected")["opponent"] == "Cy"


@slow
@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="there is no SIGSTOP here")
def test_it_collects_a_missing_reveal_with_no_code(evening):
    host, guest = evening.host, evening.guest
    host.expect("turn"), guest.expect("opponent_ready")
    # The host reads the resignation only once the guest has let go of that link.
    host.process.send_signal(signal.SIGSTOP)
    guest.type("resign")
    assert guest.expect("game_over")["verdict"] == "unverified"
    guest.process.send_signal(signal.SIGSTOP)
    host.process.send_signal(signal.SIGCONT)
    host.expect("game_over")
    evening.host_again("--code", "abc")
    guest.process.send_signal(signal.SIGCONT)
    assert guest.expect("game_over")["verdict"] == "verified"
    assert "new game is private" in why_it_stopped(guest)


@slow
@pytest.mark.parametrize("how", [(), ("--bot", "easy")])
def test_to_bring_a_resignation_is_no_claim_on_a_private_game(evening, how):
    evening.host.expect("turn"), evening.guest.expect("opponent_ready")
    evening.host.kill()
    evening.guest.expect("link")
    evening.guest.type("resign")
    host = evening.host_again("--code", "abc", *how)
    evening.guest.expect("game_over", verdict="verified")
    assert "new game is private" in why_it_stopped(evening.guest)
    evening.invite("--code", "abc")
    assert host.expect("connected")["opponent"] == "Cy"


@slow
def test_it_carries_on_a_series_with_no_code_once_it_has_shown_its_fleet(start, old):
    evening = Evening(start, {}, old, "--best-of", 3)
    evening.host.expect("turn"), evening.guest.expect("opponent_ready")
    evening.guest.kill()
    evening.host.expect("link")
    evening.host.type("resign")
    assert evening.host.expect("game_over")["verdict"] == "unverified"
    host = evening.host_again("--code", "abc")
    guest = start.again(evening.guest)
    assert host.expect("connected")["resumed"] and guest.expect("connected")["resumed"]
    assert guest.expect("game_over")["verdict"] == "verified"


@slow
@pytest.mark.parametrize("old_part", ["guest", "host"])
def test_in_an_open_game_the_two_carry_on_their_score(start, old, old_part):
    evening = Evening(start, *(({}, old) if old_part == "guest" else (old, {})))
    play_out(evening.host, evening.guest)
    host, guest = evening.host_again(), evening.guest
    host.expect("game_over"), guest.expect("link", state="restored")
    for side in (host, guest):
        side.type("rematch", *PLACE)
    guest.expect("turn")
    guest.type("resign")
    assert host.expect("game_over")["score"] == {"you": 2, "opponent": 0}


@slow
@pytest.mark.parametrize("how", [(), ("--bot", "easy")])
def test_it_gives_way_to_one_who_wants_to_play(evening, how):
    play_out(evening.host, evening.guest)
    host = evening.host_again(*how)
    assert host.expect("connected")["opponent"] == "Bob"
    evening.invite()
    assert host.expect("connected")["opponent"] == "Cy"
    assert host.expect("rules")["game"] == 1
    assert "has moved on" in why_it_stopped(evening.guest)


@slow
def test_todays_guest_stops_when_an_earlier_host_has_started_afresh(start, old):
    evening = Evening(start, old, {})
    evening.host.expect("turn"), evening.guest.expect("opponent_ready")
    evening.host_again("--new")
    assert "refused" in evening.guest.expect("error")["message"]
    assert evening.guest.process.wait(30) == 4


@slow
def test_todays_guest_hears_that_an_earlier_host_resigned_and_plays_on(start, old):
    evening = Evening(start, old, {})
    evening.host.expect("turn"), evening.guest.expect("opponent_ready")
    evening.guest.kill()
    evening.host.expect("link")
    evening.host.type("resign")
    evening.host.expect("game_over")
    host = evening.host_again()
    guest = start.again(evening.guest)
    assert "verified" in guest.expect("notice")["message"].lower()
    assert not guest.expect("connected")["resumed"]
    play_out(host, guest)
