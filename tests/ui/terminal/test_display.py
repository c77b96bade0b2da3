"""A terminal that has stopped reading holds up nothing but its own picture."""

import signal

from battleship.ui.terminal.painter import ASK_IF_CAUGHT_UP, END_FRAME
from tests.ui.emulator import ENTER, PATIENCE
from tests.ui.real_match import at_first_turn, exchange


def test_the_game_goes_on_behind_a_stalled_terminal_and_a_signal_still_ends_it(tmp_path):
    with at_first_turn(tmp_path) as (ada, bob):
        ada.stall()
        for number in range(20):
            ada.type(f"/line {number}{ENTER}")
            bob.hear("chat", text=f"line {number}")
        before = len(ada.output)
        ada.unstall()
        ada.see("line 19")
        assert ada.output[before:].count(END_FRAME.encode()) <= 3, "Frames were queued."

        ada.stall()
        ada.type(f"A1{ENTER}")
        bob.hear("shot", square="A1")
        ada.process.send_signal(signal.SIGTERM)
        assert ada.process.wait(PATIENCE) == 4
        bob.hear("link", state="left")
        ada.until(lambda: ada.as_found, "the terminal to be restored")


def test_a_terminal_that_answers_late_is_sent_no_more_frames_of_an_effect(tmp_path):
    with at_first_turn(tmp_path) as (ada, bob):
        exchange(ada, bob, "E9", "A5")
        ada.type("f9")
        ada.see("› f9")
        # It has caught up with everything so far, and will answer nothing after this.
        ada.type("\x1b[0n" * ada.output.count(ASK_IF_CAUGHT_UP.encode()))
        before = len(ada.output)
        ada.type(ENTER)
        ada.until(lambda: ada.mark("F9").endswith("X«"), "the sinking to end")
        assert ada.output[before:].count(ASK_IF_CAUGHT_UP.encode()) <= 2
