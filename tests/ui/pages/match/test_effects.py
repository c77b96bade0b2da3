"""Effects, frame by frame, with the time in the test's hands."""

import math
from dataclasses import replace

import pytest

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import Score, Series, Side
from battleship.protocol.outcome import Verdict
from battleship.rules.ruleset import CLASSIC, Role
from battleship.rules.shots import MISS
from battleship.ui.pages.match.effects import FRAME_RATE, Effects
from battleship.ui.pages.replay import ReplayPage
from battleship.ui.terminal.canvas import Capabilities
from battleship.ui.terminal.keys import Gesture, Mouse
from tests.ui.fake_match import OURS, FakeMatch, connected, drawn, game_over, square, text_of


def playing(*, animate=True):
    match = FakeMatch(animate=animate).playing()
    match.now = 100.0
    match.sent.clear()
    return match


def frames(match, size=(80, 24), capabilities=Capabilities()):  # noqa: B008
    """Every frame until the page asks for no more, and the still one after them."""
    shown = [drawn(match.page, size, capabilities, match.now)]
    while (wait := match.page.tick(match.now)) < math.inf:
        match.now += wait
        shown.append(drawn(match.page, size, capabilities, match.now))
    return shown


@pytest.mark.parametrize(("calls", "seconds"), [("J1", 0.4), ("B2", 0.4), ("E9 F9", 1.1)])
def test_a_shot_moves_for_a_moment_and_leaves_the_screen_as_it_is_without_effects(calls, seconds):
    *earlier, last = calls.split()
    match = playing()
    for call in earlier:
        frames(match.shoot(Side.YOU, call))
    shown = frames(match.shoot(Side.YOU, last))
    assert len(shown) - 1 == round(seconds * FRAME_RATE)
    assert len({text_of(canvas) for canvas in shown}) > 6
    [still] = frames(playing(animate=False).shoot(Side.YOU, calls))
    assert shown[-1].rows == still.rows


def test_a_frame_depends_on_its_age_and_not_on_the_frames_before_it():
    every = frames(playing().shoot(Side.YOU, "B2"))
    assert drawn(playing().shoot(Side.YOU, "B2").page, now=100.21).rows == every[6].rows


def test_a_key_cuts_an_effect_short_and_still_does_its_job_but_a_moving_mouse_does_not():
    match = playing().shoot(Side.OPPONENT, "A1").press(Mouse(Gesture.MOVE, 0, 0))
    assert match.page.tick(match.now) < math.inf
    assert match.press("c").page.tick(match.now) == math.inf
    assert match.press("7", "enter").sent == [cmd.Fire((square("C7"),))]


def test_however_fast_shots_come_there_are_at_most_three_flashes_a_second():
    effects, view, starts = Effects(), playing().view, set()
    for frame in range(0, 120, 2):
        effects.note(ev.Landed(frame, Side.YOU, square("A1"), MISS), view, frame / FRAME_RATE)
        starts |= {frame - effect.frame for effect in effects.playing(frame / FRAME_RATE)}
    assert len(starts) > 10
    assert all(len(starts & {*range(start, start + FRAME_RATE)}) <= 3 for start in starts)


def test_the_old_shots_of_a_resumed_game_do_not_land_again():
    match = FakeMatch(animate=True).tell(
        replace(connected(), resumed=True),
        ev.Started(1, CLASSIC, Score(), False),
        ev.FleetFixed(OURS),
        ev.Opened(Side.YOU),
        ev.Landed(1, Side.YOU, square("J1"), MISS),
    )
    assert len(frames(match)) == 1
    assert len(frames(match.shoot(Side.OPPONENT, "A1"))) > 1


def over_the_boards(canvas):
    return " ".join(text_of(canvas).splitlines()[:13])


def test_the_toss_and_a_sinking_are_announced_on_the_board():
    match = FakeMatch(animate=True).playing()
    assert "You won the toss" in over_the_boards(frames(match)[-2])
    sinking = frames(match.shoot(Side.OPPONENT, "J9 J10"))
    assert "Bob sank your destroyer!" in over_the_boards(sinking[-2])
    assert "sank" not in over_the_boards(sinking[-1])


def test_a_last_ship_stays_marked():
    match = playing(animate=False).shoot(Side.OPPONENT, "J9 J10 H3 H4 H5 C8 D8 E8 A2 B2 C2")
    assert "LAST SHIP" not in match.text
    assert "LAST SHIP" in match.shoot(Side.OPPONENT, "D2").text


def test_the_result_waits_for_the_last_shot_but_the_status_does_not():
    match = playing().shoot(Side.YOU, "E9 F9").tell(game_over())
    first, *_, last = map(text_of, frames(match))
    assert ("YOU WIN" in first, "Bob's fleet" in first) == (True, False)
    assert "Bob's fleet" in last


@pytest.mark.parametrize("size", [(46, 30), (80, 24), (200, 55)])
@pytest.mark.parametrize("verdict", Verdict)
def test_the_end_has_its_seal_its_score_and_the_shooting(size, verdict):
    match = playing(animate=False).shoot(Side.YOU, "B2 J1 C2 D2 E2")
    text = text_of(drawn(match.tell(replace(game_over(), verdict=verdict)).page, size))
    assert verdict.upper() in text.split()
    assert all(words in text for words in ("You 1 - 0 Bob", "Ada hit 4", "80%, best", "streak 3"))


def test_a_series_is_named_in_the_header_and_has_its_champion():
    started = ev.Started(3, CLASSIC, Score(1, 1), False, series=Series(3, 3, Score(1, 1)))
    match = FakeMatch().tell(connected(), started, ev.FleetFixed(OURS))
    assert "Game 3, the decider" in match.text.splitlines()[0]
    won = Series(3, 3, Score(2, 1))
    match.tell(replace(game_over(game=3), series=won), ev.MatchOver(Side.YOU, won))
    text = text_of(drawn(match.page, capabilities=Capabilities(ascii_only=True)))
    assert "C H A M P I O N" in text
    assert "You 2 - 1 Bob" in text


@pytest.mark.parametrize("size", [(40, 18), (46, 30), (120, 40)])
@pytest.mark.parametrize("capabilities", [Capabilities(None), Capabilities(ascii_only=True)])
def test_effects_keep_to_the_window_and_to_what_the_terminal_has(size, capabilities):
    match = FakeMatch(animate=True).playing().shoot(Side.OPPONENT, "J9 J10").shoot(Side.YOU, "A1")
    for canvas in frames(match.tell(game_over()), size, capabilities):
        assert {len(row) for row in canvas.rows} == {size[0]}
        assert text_of(canvas).isascii() or not capabilities.ascii_only


def test_a_replay_shows_a_step_forward_landing_and_a_step_back_at_once():
    events = [
        connected(),
        ev.Started(1, CLASSIC, Score(), False),
        ev.Landed(1, Side.YOU, square("J1"), MISS),
    ]
    page = ReplayPage({Role.HOST: events}, Role.HOST, animate=True)
    page.press("right", 0)
    assert page.tick(0) == pytest.approx(1 / FRAME_RATE)
    page.press("left", 0.1)
    assert page.tick(0.1) == math.inf
