"""The installed program, played on a pseudo-terminal."""

from tests.ui.emulator import (
    CTRL_C,
    DOWN,
    ENTER,
    MOUSE,
    PROGRAM,
    RIGHT,
    TAB,
    UP,
    Emulator,
)
from tests.ui.fake_match import OURS
from tests.ui.real_match import as_guest, at_first_turn, exchange, hosting, joining, win

HOVER, DRAG, RIGHT_BUTTON = 35, 32, 2


def test_a_whole_game_by_keyboard_and_then_its_replay(tmp_path):
    with hosting(tmp_path) as ada, joining(tmp_path, ada) as bob:
        ada.see("Bob is ready(?s:.*)Press Enter to keep it")
        ada.type("".join(f"place {ship}{ENTER}" for ship in OURS))
        ada.type(TAB + RIGHT * 5 + ENTER)
        ada.see_mark("J1", " C ", own=True)
        ada.type(ENTER)
        ada.see("YOUR TURN")
        exchange(ada, bob, "F4", "B9", lambda _: ada.type(UP + UP + RIGHT + ENTER))
        ada.type(f"f4{ENTER}")
        ada.see("F4.* (already|before)")
        ada.type(f"/b4{ENTER}")
        bob.hear("chat", text="b4")
        win(ada, bob)
        assert ada.mark("B2") == "CX "
        assert "Ada hit 17 of 18" in ada.text

        ada.type(TAB)
        ada.see("A fleet like yours")
        ada.type(TAB)
        ada.see("Hits, shot by shot")
        ada.type("q ")
        bob.hear("offer", by="opponent")
        bob.send("decline", "quit")
        ada.see("Bob has left")
        ada.type(CTRL_C)
        assert ada.finish() == 0
        assert ada.as_found
        assert ada.mark("B2") == "CX "
        assert "Score: Ada 1, Bob 0." in ada.text

    with Emulator([PROGRAM, "replay"], tmp_path / "ada") as ada:
        ada.see("SHOT +0 OF 35")
        ada.type(RIGHT)
        ada.see_mark("F4", "»○«")
        ada.type("q")
        assert ada.finish() == 0
        assert ada.as_found


def test_a_whole_game_by_mouse(tmp_path):
    with hosting(tmp_path) as ada, joining(tmp_path, ada) as bob:
        ada.see("Press Enter to keep it")
        # The fleet is random, so it is first put where the clicks expect it.
        ada.paste("\n".join(map(str, OURS)))
        for ship, initial in zip(OURS, "CBRSD", strict=True):
            for square in ship.squares:
                ada.see_mark(str(square), f" {initial} ", own=True)
        start, end = (ada.place_of(square, own=True) for square in ("A1", "F1"))
        ada.mouse(0, start)
        ada.mouse(DRAG, end)
        ada.mouse(0, end, "m")
        ada.click(ada.place_of("H3", own=True), RIGHT_BUTTON)
        ada.click(ada.place_of("H3", own=True))
        ada.see_mark("J3", " R ", own=True)
        ada.click_on("Enter ready")
        assert bob.hear("opponent_ready")
        ada.see("YOUR TURN")
        assert [ada.mark(square, own=True) for square in ("J1", "J3")] == [" C ", " R "]

        ada.mouse(HOVER, ada.place_of("J10"))
        ada.see_mark("J10", "[+]")
        win(ada, bob, lambda square: ada.click(ada.place_of(square)))
        ada.click_on("Ctrl-C leave")
        assert ada.finish() == 0
        assert bob.hear("game_over")["verdict"] == "verified"


def test_the_menu_starts_a_game_changes_level_and_comes_back_for_the_history(tmp_path):
    with Emulator([PROGRAM], tmp_path) as ada:
        ada.click_on("Play the computer")
        ada.see("Press Enter to keep it")
        ada.type(f"ready{ENTER}")
        ada.see("YOUR TURN")
        ada.type("!")
        square = ada.see(r"Hint: (\w+),")[1]
        ada.type(ENTER)
        ada.see(f"You call {square}:")
        ada.type(f"resign{ENTER}y")
        ada.see("YOU LOSE")
        ada.type(f"+{RIGHT}{ENTER}")
        ada.see(r"Computer \(hard\)(?s:.*)Press Enter to keep it")
        ada.type(CTRL_C * 2)
        ada.see(r"Resume with Computer \(hard\)")
        ada.click_on("History")
        ada.see("unfinished(?s:.*)lost")
        ada.type(DOWN + TAB)
        ada.see("A fleet like yours")
        ada.type("o" + "o")
        ada.see("computer")
        ada.type(CTRL_C)
        assert ada.finish() == 4
        assert ada.as_found


def test_a_guest_gives_the_code_and_counters_the_house_rules(tmp_path):
    with as_guest(tmp_path, "--code", "walrus", "--rules", "quick") as (ada, bob):
        ada.see("Code ›")
        ada.type(f"walrus{ENTER}")
        ada.see(r"Bob offers a game: quick rules \(7 by 7")
        ada.type("+" + DOWN + RIGHT + ENTER)
        assert bob.hear("offer", by="opponent")["size"] == 8
        bob.send("accept")
        ada.see("Game 1 · 8 by 8(?s:.*)PLACE YOUR FLEET")


def test_the_countdown_runs_with_no_key_pressed(tmp_path):
    with at_first_turn(tmp_path, "--timer", "600") as (ada, _):
        ada.see(r" 9:\d\d")


def test_a_salvo_is_edited_before_it_goes(tmp_path):
    with at_first_turn(tmp_path, "--turns", "salvo") as (ada, bob):
        for square in ("A1", "B1", "C1", "D1", "E1", "B1", "J5"):
            ada.click(ada.place_of(square))
        ada.see("Salvo ready: A1, C1, D1, E1, J5")
        ada.type(ENTER)
        assert [bob.hear("shot")["square"] for _ in range(5)] == ["A1", "C1", "D1", "E1", "J5"]


def test_a_paste_is_text_and_fires_nothing_by_itself(tmp_path):
    with at_first_turn(tmp_path) as (ada, bob):
        ada.paste("C7\r")
        ada.see_mark("C7", "[+]")
        ada.type("\x15/")
        ada.paste("A1\rB2\x1b[2J\x03")
        ada.type(ENTER)
        assert bob.hear("chat")["text"] == "A1 B2?[2J?"
        ada.paste("x" * 100_000)
        ada.type(ENTER)
        ada.see("over the limit")
        ada.type(f"J1{ENTER}")
        assert bob.hear("shot", number=1)["square"] == "J1"


def test_the_screen_follows_the_window_and_says_when_it_is_too_small(tmp_path):
    with at_first_turn(tmp_path, COLUMNS="80", LINES="24") as (ada, _):

        def pitch():
            return ada.place_of("B1")[0] - ada.place_of("A1")[0]

        assert pitch() == 3
        ada.resize(40, 10)
        ada.see("needs at least 40 by 18")
        ada.resize(120, 40)
        ada.until(lambda: "leave" in ada.screen.rows[-1])
        assert pitch() == 5
        ada.type(DOWN)
        ada.see_mark("E5", "[+]")


def test_a_bell_and_the_title_say_that_the_turn_has_come(tmp_path):
    with at_first_turn(tmp_path) as (ada, bob):
        ada.type(f"A1{ENTER}")
        ada.see("THEIR TURN")
        assert "Waiting for Bob" in ada.screen.title
        rung = ada.screen.bells
        bob.send("A5")
        ada.until(lambda: ada.screen.bells > rung)
        assert "Your turn" in ada.screen.title


def test_no_bell_means_none(tmp_path):
    with at_first_turn(tmp_path, "--no-bell") as (ada, bob):
        exchange(ada, bob, "A1", "A5")
        ada.type("zz")
        ada.see("› zz")
        assert b"\a" not in ada.output


def test_the_line_to_type_can_be_selected_with_the_mouse(tmp_path):
    with hosting(tmp_path) as ada:
        ada.see("battleship join")
        assert MOUSE not in ada.screen.private


def test_a_hosts_bot_stays_for_as_long_as_its_guest_does(tmp_path):
    with hosting(tmp_path, "--bot", "easy") as ada, joining(tmp_path, ada) as bob:
        bob.send("resign", "rematch", "resign", "quit")
        ada.until(lambda: bob.process.poll() is not None, "Bob to leave")
        bob.hear("game_over", game=2)
        assert ada.finish() == 0
