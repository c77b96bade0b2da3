"""The page at the hardest sizes. `python -m tests.web.page.fit` tries the rest."""

from tests.web.page import fit
from tests.web.page.guest import HOSTING, link_of


def test_every_screen_of_a_match_can_be_read_and_reached_with_large_text(browser):
    assert list(fit.survey(browser, fit.match, [(320, 568), (568, 320)], [200], None)) == []


def test_the_grid_stays_still_as_the_turn_and_its_clock_come_and_go(start, arrive):
    name = fit.LONG_NAMES[0]
    host, guest = start.small_host(*HOSTING, "--name", name, "--timer", 300), arrive()
    guest.begin(link_of(host))

    def places():
        for size in (320, 568, 100), (360, 640, 200):
            guest.resize(*size)
            assert guest.misfits() == []
            yield guest.grid("Your shots").bounding_box()

    guest.see(f"{name}'s turn")
    before = list(places())
    host.type("E5")
    guest.aim("A1")
    assert list(places()) == before
