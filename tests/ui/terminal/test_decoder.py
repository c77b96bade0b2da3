import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.keys import Keys

from battleship.player import commands as cmd
from battleship.ui.terminal.decoder import ESCAPE_WAIT, MAX_PASTE, Decoder
from battleship.ui.terminal.keys import Gesture, Mouse, Paste
from tests.ui.fake_match import FakeMatch, square


def as_paste(text):
    return f"\x1b[200~{text}\x1b[201~"


def decoded(*pieces):
    """Text and the seconds between, put to a decoder as the terminal's reader does."""
    decoder, found, delay = Decoder(), [], 0
    for piece in (*pieces, 1):
        if isinstance(piece, str):
            found, delay = found + decoder.feed(piece, delay), 0
        elif (delay := piece) >= ESCAPE_WAIT:
            found += decoder.pause()
    return found


def cuts(sequence):
    for delay in (0, 0.12, 5):
        yield [piece for character in sequence for piece in (character, delay)]
        for at in range(1, len(sequence)):
            yield sequence[:at], delay, sequence[at:]


def typed(keys):
    return "".join(key for key in keys if isinstance(key, str) and len(key) == 1)


SENT = {
    "é": "é",
    "\x03": "c-c",
    "\x1b[1;2C": "right",
    "\x1b[1;5C": "word-right",
    "\x1b\x1b[D": "word-left",
    "\x1bOd": "word-left",
    "\x1bb": "m-b",
    "\x1bOp": "0",
    "\x1bOM": "enter",
    "\r\n": "enter",
    "\x1b[7$": "home",
    "\x1b\t": "s-tab",
    "\x1bOP": "f1",
    "\x9bA": "up",
    "\x1b[57400u": "1",
    "\x1b[99;5u": "c-c",
    "\x1bOA": "up",
    "\x1b[6~": "pagedown",
    "\x1b[<0;100;30M": Mouse(Gesture.PRESS, 99, 29),
    "\x1b[<35;1;2M": Mouse(Gesture.MOVE, 0, 1),
    as_paste("C7\r\x1b[A"): Paste("C7\r\x1b[A"),
}


@given(st.lists(st.sampled_from(list(SENT))), st.integers(1, 9))
def test_input_means_the_same_wherever_a_slow_link_cuts_it(sent, step):
    text, decoder = "".join(sent), Decoder()
    found = [key for at in range(0, len(text), step) for key in decoder.feed(text[at : at + step])]
    assert found == [SENT[item] for item in sent]


@pytest.mark.parametrize(
    "key",
    [Keys.Up, Keys.Down, Keys.Left, Keys.Right, Keys.Home, Keys.End, Keys.Delete, Keys.PageUp],
)
def test_every_spelling_of_a_key_that_prompt_toolkit_knows_is_read_alike(key):
    spellings = [text for text, meaning in ANSI_SEQUENCES.items() if meaning is key]
    assert {tuple(Decoder().feed(text)) for text in spellings} == {(key.value,)}


UNUSED = [
    *("\x1b[I", "\x1b[24~", "\x1b[?62;4c", "\x1b[M C7", "\x1b[[B", "\x1b[23$", "\x1b[11^"),
    *("\x1b[?2026;2$y", "\x1b[0 q", "\x1bO1;2Q", "\x1b[201~", "\x1b[" + "1;" * 80 + "c"),
    *("\x1b]11;rgb:c7/c7/c7\x07", "\x1b]52;c;" + "C7" * 60 + "\x1b\\", "\x1bP1$r0m\x1b\\"),
    *("\x1bP>|XTerm(380)\x1b\\", "\x1b_Gi=1;OK\x1b\\"),
]


@pytest.mark.parametrize("unused", UNUSED, ids=lambda text: ascii(text[:12]))
def test_a_sequence_that_means_nothing_here_types_nothing_however_it_is_cut(unused):
    assert decoded(unused + "a") == ["a"]
    assert {typed(decoded(*pieces, "a")) for pieces in cuts(unused)} == {"a"}


TERMINALS = [
    "xterm",
    "nsterm",
    "iTerm2.app",
    "ms-terminal",
    "putty",
    "rxvt",
    "rxvt-unicode",
    "tmux",
    "linux",
]
CAPABILITIES = {"kcuu1": "up", "kcud1": "down", "kcub1": "left", "kcuf1": "right", "khome": "home"}
CAPABILITIES |= {"kend": "end", "kdch1": "delete", "kpp": "pageup", "knp": "pagedown"}
CAPABILITIES |= {"kcbt": "s-tab", "kent": "enter", "kpZRO": "0", "kp7": "7", "kLFT5": "word-left"}


@pytest.mark.skipif(not shutil.which("infocmp"), reason="terminfo is read with ncurses' infocmp")
@pytest.mark.parametrize("terminal", TERMINALS)
def test_each_key_in_terminfo_is_one_key_however_it_is_cut(terminal):
    listing = subprocess.run(["infocmp", "-1", "-x", terminal], capture_output=True, text=True)
    if listing.returncode:
        pytest.skip(f"terminfo has no {terminal} here")
    keys = dict(re.findall(r"^\t(k(?!mous)\w+)=(\\E.+),$", listing.stdout, re.MULTILINE))
    assert "kcuu1" in keys
    for name, written in keys.items():
        sequence = written.replace("\\E", "\x1b").replace("^I", "\t").replace("\\^", "^")
        whole = decoded(sequence)
        assert whole == [CAPABILITIES[name]] if name in CAPABILITIES else len(whole) < 2
        assert not typed(whole) or re.fullmatch("\x1bO[j-y]", sequence)
        for pieces in cuts(sequence):
            # An Esc, a long wait and a letter is also how a person clears the line and types.
            if len(sequence) > 2 or 5 not in pieces:
                assert typed(decoded(*pieces, 5, "7")) == typed(whole) + "7"


def test_escape_is_a_key_only_once_nothing_follows_it():
    assert decoded("\x1b") == ["escape"]
    assert decoded("\x1b\x1b") == ["escape", "escape"]
    assert decoded("\x1b", 0.12, "[A") == decoded("\x1b[", 5, "A") == ["up"]
    assert decoded("\x1b", 5, "[A") == ["escape", "up"]
    assert decoded("\x1b\x1b[<35;1;2M") == ["escape", Mouse(Gesture.MOVE, 0, 1)]


@pytest.mark.parametrize("line", ["c7", "O7", "O15", "P1", "P10", "X3", "Place", "7o", "/hi"])
@pytest.mark.parametrize("delay", [0.12, 5])
def test_what_is_typed_after_escape_is_all_there(line, delay):
    keys = [piece for key in line + "\r" for piece in (delay, key)]
    assert decoded("\x1b", *keys) == decoded("\x1b", delay, line + "\r")
    assert decoded("\x1b", *keys) == ["escape", *line, "enter"]


@pytest.mark.parametrize(
    "start", ["\x1b", "\x1b[", "\x1b[M", "\x1bO", "\x1b]0;", "\x1bX", "\x1b[200~"]
)
def test_ctrl_c_gets_through_any_sequence_that_never_ends(start):
    assert decoded(start, "\x03")[-1] == decoded(start + "1\x03")[-1] == "c-c"


@pytest.mark.parametrize(
    ("pieces", "called"),
    [
        (["g1\x1bOp\r"], "G10"),
        (["c\x1b[24~7\x1bOM"], "C7"),
        (["a\x1b", 0.12, "c7\r"], "C7"),
        (["a\x1b", 5, "b7\r"], "B7"),
        (["\x1b", 0.12, "[A7\r"], None),
        (["\x1b", 5, "[A7\r"], None),
        (["/hi\x1bb5\r"], None),
        (["/hi\x1b", 0.12, "b5\r"], None),
        (["/hi\x1b", 0.12, "[D b5\r"], None),
        (["a\x1bc7\r"], None),
        (["a\x1bb7\r"], None),
        (["g1\x1b[0\r"], None),
        (["g1\x1b\r"], None),
    ],
)
def test_no_square_is_called_that_was_not_typed(pieces, called):
    sent = FakeMatch().playing().press(*decoded(*pieces)).sent
    calls = [command.squares for command in sent if isinstance(command, cmd.Fire)]
    assert calls == ([(square(called),)] if called else [])


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("\x1bb5", "one two 5three"),
        ("\x1b[1;3D\x1b\x1b[D\x1bf!", "one two! three"),
        ("\x01\x1bd\x05\x1b\x7f", "two"),
    ],
)
def test_the_caret_moves_by_words_as_in_a_shell(keys, said):
    match = FakeMatch().playing().press(*decoded(f"/one two three{keys}\r"))
    assert match.sent[-1] == cmd.Say(said)


def test_an_endless_paste_is_not_kept_and_does_not_disable_ctrl_c():
    assert Decoder().feed(as_paste("x" * 10**6)) == [Paste("x" * MAX_PASTE)]
    decoder = Decoder()
    assert [decoder.feed("\x1b[200~abc"), decoder.feed("\x03")] == [[], ["c-c"]]
