"""The menu and the history, with no state folder behind them."""

from battleship.coach.faults import Fault
from battleship.coach.progress import Judged
from battleship.player.judging import Judgements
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


class Improving(Judgements):
    """The fewer shots a game took, the sounder they were."""

    def __init__(self):
        pass

    def of(self, played):
        shots = played[1].shots
        return Judged(100, 135 - shots if shots < 50 else 60, {Fault.DIAGONAL: 3})


def history_page(opponent="Bob", *keys, open_game=None, judgements=None):
    matches = [past_match("Cy", [40], "lost"), past_match(opponent, range(80, 40, -1))]
    page = HistoryPage(lambda report: History(matches, []), judgements or Improving(), open_game)
    wait_for(page)
    after(page, *keys)
    return page
