import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.keys import Keys

from battleship.ui.terminal.decoder import MAX_PASTE, Decoder, as_paste
from battleship.ui.terminal.keys import Gesture, Mouse, Paste

SENT = {
    "é": "é",
    "\x03": "c-c",
    "\x1b[1;5C": "right",
    "\x1bOA": "up",
    "\x1b[6~": "pagedown",
    "\x1b[<0;100;30M": Mouse(Gesture.PRESS, 99, 29),
    "\x1b[<35;1;2M": Mouse(Gesture.MOVE, 0, 1),
    as_paste("C7\r\x1b[A"): Paste("C7\r\x1b[A"),
}


@settings(deadline=None, database=None)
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


@pytest.mark.parametrize("unknown", ["\x1b[I", "\x1b[24~", "\x1b[?62;4c", "\x1b[M C7", "\x1b[[B"])
def test_a_sequence_that_means_nothing_here_types_nothing(unknown):
    assert Decoder().feed(unknown + "a") == ["a"]


def test_escape_is_a_key_only_once_nothing_follows_it():
    decoder = Decoder()
    assert [decoder.feed("\x1b"), decoder.pause()] == [[], ["escape"]]
    assert [decoder.feed("\x1b["), decoder.pause(), decoder.feed("A")] == [[], [], ["up"]]


def test_an_endless_paste_is_not_kept_and_does_not_disable_ctrl_c():
    assert Decoder().feed(as_paste("x" * 10**6)) == [Paste("x" * MAX_PASTE)]
    decoder = Decoder()
    assert [decoder.feed("\x1b[200~abc"), decoder.feed("\x03")] == [[], ["c-c"]]
