"""The QR code, read back from pictures of the screen by a decoder that is not ours."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from rich.color import Color, ColorSystem

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import LinkState, Side
from battleship.rules.ruleset import CLASSIC
from battleship.ui.lines.output import Output
from battleship.ui.lines.plain import PlainWriter
from battleship.ui.look import Look
from battleship.ui.terminal.canvas import Capabilities
from tests.ui.fake_match import FakeMatch, connected, drawn, game_over, text_of
from tests.ui.real_match import hosting, joining

LINK = "https://192.168.100.100:7480/#code=clever-compass-123"
"""As long as one with a code that the game made."""
OTHER = "https://[2001:db8:1234:5678:9abc:def0:1234:5678]:7480/#code=clever-compass-123"
DARK, LIGHT = (220, 20), (30, 255)
"""The brightness of a theme's text, and of its background."""
_INKED = {"█": (True, True), "▀": (True, False), "▄": (False, True)}

needs_zbar = pytest.mark.skipif(not shutil.which("zbarimg"), reason="zbarimg is not installed")


def listening(*links):
    lines = ("battleship join 192.168.100.100 --code clever-compass-123",)
    return ev.Listening(7440, (), None, lines, CLASSIC, links)


def brightness(colour, plain):
    return sum(Color.get_truecolor(colour)) // 3 if colour else plain


def scan(folder, cells, theme):
    """What zbar reads in a picture of these rows of a character, its ink and its background."""
    pixels = []
    for row in cells:
        for half in (0, 1):
            shades = [
                brightness(ink, theme[0])
                if _INKED.get(text, (0, 0))[half]
                else brightness(back, theme[1])
                for text, ink, back in row
            ]
            pixels += [bytes(shade for shade in shades for _ in range(4))] * 4
    picture = folder / "screen.pgm"
    picture.write_bytes(b"P5 %d %d 255\n" % (len(pixels[0]), len(pixels)) + b"".join(pixels))
    read = subprocess.run(["zbarimg", "-q", "--raw", "--nodbus", picture], capture_output=True)
    return read.stdout.decode().strip()


def cells_of(canvas):
    return [[(text, style.color, style.bgcolor) for text, style in row] for row in canvas.rows]


@needs_zbar
def test_one_key_on_the_real_screen_gives_a_code_that_scans_in_any_theme(tmp_path):
    with hosting(tmp_path, "--code") as ada:
        ada.see("@ QR code")
        ada.type("@")
        link = ada.see(r"https://\S+#code=\S+")[0]
        cells = cells_of(ada.photograph())
        assert [scan(tmp_path, cells, theme) for theme in (DARK, LIGHT)] == [link] * 2
        assert "battleship join 127.0.0.1" in ada.text


def test_a_host_for_phones_outlasts_a_guest_in_a_terminal(tmp_path):
    with hosting(tmp_path, "--browser") as ada, joining(tmp_path, ada) as bob:
        bob.hear("rules")
        bob.send("resign")
        bob.hear("game_over")
        bob.send("quit")
        ada.see("Bob has left, so anyone can join")


def test_a_free_seat_in_a_private_game_is_given_with_its_code():
    match = FakeMatch().tell(replace(listening(LINK), code="amber-7")).playing().tell(game_over())
    assert "can join with the code amber-7." in match.tell(ev.LinkChanged(LinkState.LEFT)).text


@needs_zbar
def test_each_address_has_a_code_that_fits_80_by_24(tmp_path):
    match = FakeMatch().tell(listening(LINK, OTHER))
    for link in (LINK, OTHER, LINK):
        assert scan(tmp_path, cells_of(drawn(match.page)), DARK) == link
        assert link in match.text
        match.press("@")


@needs_zbar
def test_a_window_with_room_has_a_code_of_background_colours_alone(tmp_path):
    match = FakeMatch().tell(listening(LINK))
    large = drawn(match.page, (120, 40))
    backgrounds = [[(" ", None, back) for _, _, back in row] for row in cells_of(large)]
    assert [scan(tmp_path, backgrounds, theme) for theme in (DARK, LIGHT)] == [LINK] * 2
    assert "Camera app" in text_of(large)
    assert "Camera app" in match.text


@needs_zbar
def test_without_colour_there_is_a_code_for_each_kind_of_theme(tmp_path):
    match = FakeMatch().tell(listening(LINK))
    for theme in (DARK, LIGHT):
        canvas = drawn(match.page, capabilities=Capabilities(None))
        assert (
            scan(tmp_path, [[(c[0], None, None) for c in row] for row in canvas.rows], theme)
            == LINK
        )
        match.press("@")


@needs_zbar
def test_ascii_needs_a_larger_window_and_says_how_large(tmp_path):
    match, in_ascii = FakeMatch().tell(listening(LINK)), Capabilities(ColorSystem.EIGHT_BIT, True)
    small = text_of(drawn(match.page, capabilities=in_ascii))
    assert "80 by 38" in small
    assert LINK in small
    large = drawn(match.page, (80, 38), in_ascii)
    assert text_of(large).isascii()
    assert scan(tmp_path, cells_of(large), LIGHT) == LINK


@needs_zbar
def test_plain_lines_give_the_link_and_draw_the_code_only_when_asked(tmp_path, capfd):
    writer = PlainWriter(Output(Look(), as_json=False))
    writer.show(listening(LINK))
    said = capfd.readouterr().out
    assert LINK in said
    assert said.isascii()
    writer.show(ev.Invitation(LINK))
    advice, *rows = capfd.readouterr().out.splitlines()
    assert "Camera app" in advice
    assert scan(tmp_path, [[(text, None, None) for text in row] for row in rows], DARK) == LINK


def test_a_host_sees_the_classic_rules_that_a_page_has_yet_to_accept():
    match = FakeMatch().tell(listening(LINK), connected())
    assert "Bob is looking at the rules" in match.text
    assert "Each player hides 5 ships" in match.text


def test_what_was_said_of_one_guest_goes_when_another_takes_the_seat():
    match = FakeMatch().tell(listening(LINK), connected(), ev.OfOpponent("Bob has a new key."))
    assert "new key" in match.text
    assert "new key" not in match.tell(connected()).text


def test_the_way_to_free_the_seat_goes_when_its_guest_is_back():
    match = FakeMatch().tell(listening(LINK)).playing().tell(ev.LinkChanged(LinkState.LOST))
    assert "Cy wants to join" in match.tell(ev.SeatWanted("Cy wants to join.")).text
    assert "Cy wants to join" not in match.tell(ev.LinkChanged(LinkState.RESTORED)).text


def test_the_keys_work_in_a_game_only_while_the_guest_is_away():
    match = FakeMatch().tell(listening(LINK)).playing()
    match.press("=", "escape", "@", "escape")
    assert (match.sent[1:], "QR code" in match.text) == ([], False)
    match.tell(ev.LinkChanged(LinkState.LOST))
    assert "= free the seat" in match.text
    assert LINK in match.press("@").text
    assert LINK not in match.tell(ev.LinkChanged(LinkState.RESTORED)).text
    match.tell(ev.LinkChanged(LinkState.LOST)).press("=")
    assert match.sent[-2:] == [cmd.InviteBrowser(), cmd.StartAfresh()]
    assert LINK in match.tell(ev.SetAside("The seat is free.")).text
    assert "The seat is free." in match.text


def test_the_status_of_a_game_covers_no_part_of_the_code():
    waiting = FakeMatch().tell(listening(OTHER))
    away = FakeMatch().tell(listening(OTHER)).playing().tell(ev.LinkChanged(LinkState.LOST))

    def light_cells(match):
        cells = [cell for row in cells_of(drawn(match.page)) for cell in row]
        return sum(brightness(back, 0) == 255 for text, _, back in cells if text in " ▄")

    assert light_cells(away.press("@")) == light_cells(waiting) > 0


def test_the_offer_of_a_guest_who_has_left_is_not_taken_up_by_a_key():
    match = FakeMatch().tell(listening(LINK)).playing().tell(game_over())
    match.tell(ev.Offered(Side.OPPONENT, 2, match.view.rules), ev.LinkChanged(LinkState.LEFT))
    assert "accept" not in match.text
    assert match.press(" ").sent == []
    match.tell(ev.LinkChanged(LinkState.RESTORED)).wait(3)
    assert match.press(" ").sent == [cmd.Answer(True)]


def test_a_guest_has_neither_key():
    match = FakeMatch().playing().tell(ev.LinkChanged(LinkState.LOST))
    assert "afresh" not in match.text
    assert cmd.StartAfresh() not in match.press("=").sent


@pytest.mark.parametrize("between", [[ev.SetAside("The seat is free.")], []])
def test_nothing_of_the_last_guest_but_a_result_is_left_for_the_next(between):
    match = FakeMatch().tell(listening(LINK)).playing().shoot(Side.YOU, "A1").tell(game_over())
    match.press("/", *"unsent").tell(ev.Chatted(Side.OPPONENT, "a secret"))
    if between:  # it takes a key to free the seat, and the line is then taken as read
        assert "a secret" in match.text
        match.press("=")
    match.tell(ev.LinkChanged(LinkState.LOST), *between)
    fresh = FakeMatch().tell(listening(LINK), *between)
    if between:
        result, _ = match.model.news.notices.popleft()
        assert result.startswith("Earlier, against Bob: You win.")
        assert match.text == fresh.text
    assert match.tell(connected("Cy")).text == fresh.tell(connected("Cy")).text
    assert (
        match.playing(opponent="Cy").press("/").text == fresh.playing(opponent="Cy").press("/").text
    )
    assert match.model.finished is None
