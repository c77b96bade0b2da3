"""What the page's core is told by a real host that has been started again."""

from tests.page_core import Pages
from tests.room import SMALL_FILE
from tests.table import HOST, SMALL


async def test_a_host_who_resigned_and_is_back_is_not_said_to_have_left(room, autojump_clock):
    host = room.start(HOST, rules=SMALL, fleet=SMALL_FILE)
    browser = Pages(room.nursery).browser(room.network)
    tab = browser.open()
    tab.do("join", {"name": "Zoë"})
    await tab.play_until(lambda: tab.view["first"])
    tab.close()
    await room.quiet()
    host.type("resign")
    await room.kill(host)
    room.start(HOST)
    await room.quiet()
    tab = browser.open()
    await tab.until(lambda: tab.view["link"] == "stopped")
    assert (tab.view["result"]["verdict"], tab.view["problem"]["code"]) == ("verified", "no_match")
    tab.do("join")
    await tab.reach("agreeing")
