"""The menu and the history, with no state folder behind them."""

from battleship.store.history import History
from battleship.store.home import Settings
from battleship.store.summary import GameSummary, MatchSummary
from battleship.ui.pages.history import HistoryPage
from battleship.ui.pages.menu import MenuPage
from tests.ui.fake_match import drawn, text_of, wait_for


def after(page, *keys):
    for key in keys:
        page.press(key, 0)
        wait_for(page)
    return text_of(drawn(page))


def menu_page(unfinished=(), name="Ada", complaint=""):
    menu = MenuPage(Settings(name), "root", lambda **changes: True, history_page)
    menu.open(unfinished, complaint)
    return menu


def past_match(opponent, shots, result="won", reason="sunk", rules="classic rules"):
    games = [
        GameSummary(number, rules, 10, result, reason, "verified", count, None)
        for number, count in enumerate(shots, 1)
    ]
    return MatchSummary(f"{opponent}.record", 10**9, opponent, f"key of {opponent}", False, games)


def history_page(opponent="Bob", *keys, open_game=None):
    matches = [past_match("Cy", [30], "lost"), past_match(opponent, range(80, 40, -1))]
    page = HistoryPage(lambda reporting: History(matches, []), open_game)
    wait_for(page)
    after(page, *keys)
    return page
