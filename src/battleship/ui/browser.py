"""Opening a link in this machine's own browser, while a full screen has the terminal."""

import os
import subprocess
import sys
from functools import partial

import trio

_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"


async def open_in_browser(link: str) -> bool:
    """False if there is no browser to open it."""
    # A browser inherits the terminal from whoever calls `webbrowser`, so that is a process with
    # none. Without TERM, `webbrowser` also looks for no text browser.
    run = partial(
        subprocess.call,
        [sys.executable, "-I", "-c", _OPEN, link],
        env={name: value for name, value in os.environ.items() if name != "TERM"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        # trio's own `run_process` would end the browser along with the party.
        return await trio.to_thread.run_sync(run, abandon_on_cancel=True) == 0
    except OSError:
        return False
