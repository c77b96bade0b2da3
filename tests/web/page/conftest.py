import pytest

from tests.web.page.guest import Guest, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def arrive(browser):
    """Makes guests, none of whom may meet an uncaught error or break the page's policy."""
    guests = []
    yield lambda **device: guests.append(Guest.arrive(browser, **device)) or guests[-1]
    for guest in guests:
        guest.page.context.close()
    assert [fault for guest in guests for fault in guest.faults] == []
