"""The page's real core under Node, in step with trio's mock clock, on the network of peers.py.

    pages = Pages(nursery, seed)
    tab = pages.browser(network).open(code="abc")
    tab.do("join", {"name": "Zoë"})
    await tab.until(lambda: tab.view["phase"] == "agreeing")

Each call blocks until the core has done all that follows from it, so no time passes meanwhile. The
other half is protocol/js-client/test/bridge.js.
"""

import atexit
import contextlib
import json
import math
import shutil
import subprocess
from base64 import b64decode, b64encode
from functools import cache
from itertools import count
from pathlib import Path

import pytest
import trio

from battleship.net.channel import StreamChannel

ROOT = Path(__file__).parents[1]
EPOCH_MS = 1_800_000_000_000
"""What `Date.now()` gives when trio's clock reads 0."""
_ENDED = trio.BrokenResourceError, trio.ClosedResourceError


class FromPage(StreamChannel):
    from_page = True


@cache
def _node(source):
    if not shutil.which("node"):
        pytest.skip("the page's core is run with Node, which is not here")
    command = ["node", ROOT / "protocol/js-client/test/bridge.js", source]
    node = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(node.communicate)
    return node


class Pages:
    """All the browsers of one test or schedule. It takes Node over from the one before."""

    def __init__(self, nursery, seed=0, source=ROOT):
        """`source` is the tree whose core is run, which may be an earlier release's."""
        self._nursery, self._node = nursery, _node(source)
        self._ids, self._tabs, self._outboxes = count(), {}, {}
        self._timer = trio.CancelScope()
        self.ask("reset", str(seed))
        nursery.start_soon(self._keep_time)

    def browser(self, network, address="10.0.0.3"):
        return Browser(self, next(self._ids), network, address)

    def add(self, tab):
        self._tabs[number := next(self._ids)] = tab
        return number

    def ask(self, *action):
        now = EPOCH_MS + round(trio.current_time() * 1000)
        self._node.stdin.write(json.dumps([now, *action]).encode() + b"\n")
        self._node.stdin.flush()
        reply = json.loads(self._node.stdout.readline())
        assert "error" not in reply, reply["error"]
        self._timer.deadline = ((reply["due"] or math.inf) - EPOCH_MS) / 1000
        for kind, connection, part in reply["wire"]:
            if kind == "open":
                self._outboxes[connection], outbox = trio.open_memory_channel(math.inf)
                self._nursery.start_soon(self._connect, connection, self._tabs[part], outbox)
            elif kind == "send":
                self._outboxes[connection].send_nowait(b64decode(part))
            else:
                self._outboxes.pop(connection).close()
        for number, shown in reply["shown"].items():
            self._tabs[int(number)].show(**shown)
        for number in reply["closed"]:
            self._tabs.pop(number).note_closed()
        return json.loads(reply.get("result", "null"))

    async def _keep_time(self):
        while True:
            with self._timer:
                await trio.sleep_forever()
            self._timer = trio.CancelScope()
            self.ask("tick")

    async def _connect(self, connection, tab, outbox):
        """With no path to the host a page hears nothing, and with no host it is refused at once."""
        network = tab.browser.network
        cable = network.plug_in(tab.browser.address, FromPage)

        async def receive():
            with contextlib.suppress(*_ENDED):
                while cable and (data := await cable.receive_some()):
                    self.ask("receive", connection, b64encode(data).decode())
            self.ask("receive", connection, None)

        async with trio.open_nursery() as nursery:
            if network.up:
                nursery.start_soon(receive)
            async for data in outbox:
                with contextlib.suppress(*_ENDED):
                    if cable:
                        await cable.send_all(data)
            nursery.cancel_scope.cancel()
        if cable:
            await cable.aclose()


class Browser:
    """One store, and the network by which its tabs reach the host."""

    def __init__(self, pages, number, network, address):
        self.pages, self.number, self.network, self.address = pages, number, network, address

    def open(self, code=None, kind=None):
        """A new tab, at a link with that code in it. `kind` is a subclass of `Tab`."""
        return (kind or Tab)(self, code)


class Tab:
    """A `Player` of core/player.js. Its `view` and `events` are those of core/types.js."""

    def __init__(self, browser, code):
        self.browser, self.code = browser, code
        self.view, self.events = None, []
        self._ask = browser.pages.ask
        self._changed = trio.Event()
        self._load()

    def _load(self):
        self.frozen = self.closed = False
        self._number = self.browser.pages.add(self)
        self._ask("open", self._number, self.browser.number, self.code)

    def show(self, view, events):
        self.view = view
        self.events += events
        self._changed.set()

    def note_closed(self):
        self.closed = True
        self._changed.set()

    def call(self, method, *parts):
        """What any method of the player gives, such as `games`. Bytes come as base64."""
        assert not (self.frozen or self.closed)
        return self._ask("call", self._number, method, parts)

    def do(self, command, *parts):
        """The code of the problem that kept a command from being carried out, or None."""
        return (self.call(command, *parts) or {}).get("code")

    def act(self):
        """Accept, place or call at random, if the view calls for one of those."""
        assert not (self.frozen or self.closed)
        self._ask("act", self._number)

    def reload(self):
        self.close()
        self._load()

    def freeze(self):
        """Its connections stay open, but it hears nothing and runs no timer until it is thawed."""
        self.frozen = True
        self._ask("freeze", self._number)

    def thaw(self):
        self.frozen = False
        self._ask("thaw", self._number)

    def close(self):
        self._ask("close", self._number)

    def close_after(self, writes):
        """It will be closed the moment that it has stored this many more things."""
        self._ask("closeAfter", self._number, writes)

    async def until(self, holds, seconds=60):
        with trio.fail_after(seconds):
            while not holds():
                if self._changed.is_set():
                    self._changed = trio.Event()
                await self._changed.wait()

    async def reach(self, phase, seconds=60):
        await self.until(lambda: self.view["phase"] == phase, seconds)

    async def play_until(self, holds, seconds=600):
        """`act` at each change of the view."""
        with trio.fail_after(seconds):
            while not holds():
                before = self.view
                self.act()
                await self.until(lambda before=before: self.view is not before or holds(), math.inf)
