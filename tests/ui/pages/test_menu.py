"""Everything can be done from the menu, and the rules form."""

from dataclasses import asdict

import pytest

from battleship.bots.level import Level
from battleship.cli.arguments import parse
from battleship.player import commands as cmd
from battleship.rules.ruleset import CLASSIC, PRESETS
from battleship.store.home import Home, Settings
from battleship.ui.houserules import as_options, changes_from
from battleship.ui.pages.menu import MenuPage
from battleship.ui.terminal.keys import Paste
from tests.ui.fake_match import FakeMatch, click_on, drawn, game_over, text_of
from tests.ui.pages.samples import after, menu_page


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        (["enter"], ["solo", "--level", "normal"]),
        (["right", "tab", "enter"], ["solo", "--level", "hard", "--size", "7", "--ships", "4,3,2"]),
        (["down", "left", "enter"], ["host", "--code"]),
        (["3"], ["join"]),
        (["5"], ["party", "--browser"]),
        (["6"], ["watch"]),
        (["4", *"battleship join pc --code ab", "enter"], ["join", "pc", "--code", "ab"]),
        (["up", "enter"], None),
        (["4", "c-c"], None),
    ],
)
def test_the_menu_composes_a_command_line(keys, command):
    menu = menu_page()
    for key in keys:
        assert not menu.done
        menu.press(key, 0)
    assert (menu.done, menu.command) == (True, command)


def test_the_menu_reads_a_pasted_line_as_join_does():
    menu = menu_page()
    for key in [
        "4",
        Paste("“battleship join 192.168.001.5：7441 --code amber-otter-427”"),
        "enter",
    ]:
        menu.press(key, 0)
    assert menu.command == ["join", "192.168.1.5:7441", "--code", "amber-otter-427"]


def test_a_mistyped_address_is_corrected_in_the_menu():
    menu = menu_page()
    for key in ["4", *"192.168.1,5", "enter"]:
        menu.press(key, 0)
    assert (menu.done, "four numbers" in text_of(drawn(menu))) == (False, True)
    for key in ["backspace", "backspace", *".5", "enter"]:
        menu.press(key, 0)
    assert menu.command == ["join", "192.168.1.5"]


def test_the_menu_offers_each_unfinished_match():
    menu = menu_page(["Ann", "-Bob", "Ann"])
    menu.press("2", 0)
    assert parse(menu.command).opponent == "-Bob"


def test_a_click_changes_a_setting_in_the_menu():
    menu = menu_page()
    click_on(menu, "‹normal›")
    click_on(menu, "Play the computer")
    assert menu.command == ["solo", "--level", "hard"]


def test_a_newcomer_is_invited_to_give_a_name_and_asked_before_meeting_anyone():
    menu = menu_page(name=None)
    assert "You are root. Press n" in after(menu)
    assert "What should your opponents call you?" in after(menu, "2")
    assert "at most 128 bytes" in after(menu, Paste("x" * 129), "enter")
    after(menu, "c-u", *"Ada", "enter")
    assert (menu.settings.name, menu.command) == ("Ada", ["host"])


def test_settings_are_remembered_beside_unknown_ones_and_can_be_changed_back(tmp_path):
    home, file = Home(tmp_path), tmp_path / "settings.json"
    file.write_text('{"format": 1, "later": 7}')
    menu = MenuPage(home.settings(), "root", home.remember, None)
    after(menu, "n", *"Ada", "enter", "down", "enter")
    assert home.settings() == Settings("Ada", animation=False)
    after(menu, "enter")
    assert home.settings().animation
    assert '"later": 7' in file.read_text()


def test_a_setting_that_cannot_be_saved_holds_for_now_and_says_so(tmp_path):
    home, file = Home(tmp_path), tmp_path / "settings.json"
    file.write_text('{"format": 2}')
    menu = MenuPage(home.settings(), "root", home.remember, None)
    assert "cannot be saved" in after(menu, "up", "up", "enter")
    assert (menu.settings.animation, file.read_text()) == (False, '{"format": 2}')


def test_any_fleet_can_be_typed_and_one_that_cannot_fit_is_kept_to_be_mended():
    menu = menu_page()
    text = after(menu, "+", "down", "5", "down", *"5 5 5 5 5 5", "enter")
    assert ("5,5,5,5,5,5" in text, "Play the computer" in text) == (True, False)
    assert "Type lengths" in after(menu, *"2,x", "enter")
    after(menu, "backspace", *"1,4", "enter", "enter")
    assert menu.command == ["solo", "--level", "normal", "--size", "5", "--ships", "4,2,1"]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_form_s_values_survive_the_command_line(preset):
    values = asdict(PRESETS[preset]) | {"timer": 7, "best_of": 3, "first": "guest"}
    changes = changes_from(parse(["host", *as_options(values)]))
    assert asdict(CLASSIC) | changes == values


def solo_ended():
    return FakeMatch(level=Level.NORMAL).playing(hints=True).tell(game_over())


def test_the_level_is_changed_from_the_end_screen_and_the_rules_go_with_it():
    match = solo_ended().press("+", "right", "down", "down", "8", "enter")
    assert match.model.next_command == ["solo", "--level", "hard", "--size", "8"]
    assert match.sent[-1] == cmd.Quit()


def test_the_hints_row_is_true_in_solo():
    match = solo_ended().press("+")
    assert "yes" in next(line for line in match.text.splitlines() if "Hints" in line)
    offer = match.press("enter").sent[-1]
    assert (offer.changes["hints"], offer.solo_hints) == (False, True)
    assert match.press("+", "up", "up", "up", "right", "enter").sent[-1].solo_hints is False
