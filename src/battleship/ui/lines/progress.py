"""A progress bar on standard error, for work that turns out to be long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from battleship.store.history import Report
from battleship.ui.look import Look

_QUIET_SECONDS = 0.4
_FRAME_SECONDS = 0.1


@contextmanager
def progress(label: str, look: Look, *, plain: bool) -> Iterator[Report]:
    """Only on a terminal, and gone afterwards. `plain` gets the label alone, which moves nothing.

    If the work never reports, the bar just pulses.
    """
    finished = threading.Event()
    steps: tuple[int, int | None] = 0, None

    def report(done: int, total: int) -> None:
        nonlocal steps
        steps = done, total

    def show() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        if plain:
            print(f"{label}...", file=sys.stderr)
            return
        from rich.console import Console  # heavy, and most work is over too soon to need it
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        bar = [] if look.ascii_only else [BarColumn()]
        with Progress(
            *(TextColumn(label), *bar, TaskProgressColumn()),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as bars:
            task = bars.add_task(label, total=None)
            while not finished.is_set():
                bars.update(task, completed=steps[0], total=steps[1], refresh=True)
                finished.wait(_FRAME_SECONDS)

    thread = threading.Thread(target=show, daemon=True)
    if sys.stderr and sys.stderr.isatty():
        thread.start()
    try:
        yield report
    finally:
        finished.set()
        if thread.is_alive():
            thread.join()
