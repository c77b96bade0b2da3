"""A progress bar on standard error, for work that turns out to be long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from battleship.store.rebuild import Report
from battleship.ui.look import Look

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.4


@contextmanager
def progress(label: str, look: Look, *, plain: bool) -> Iterator[Report]:
    """Only on a terminal, and gone afterwards. `plain` gets the label alone, which moves nothing.

    Until the work reports, the bar just pulses beside `label`.
    """
    bar: Progress | None = None

    def show() -> None:
        nonlocal bar
        if plain:
            print(f"{label}...", file=sys.stderr)
        else:
            bar = _start_bar(label, look)

    def report(stage: str, done: int, total: int) -> None:
        nonlocal label
        label = stage
        if bar:
            bar.update(bar.task_ids[0], description=stage, completed=done, total=total)

    # rich redraws the bar by itself, but has no way to begin late.
    delay = threading.Timer(_QUIET_SECONDS, show)
    if sys.stderr and sys.stderr.isatty():
        delay.start()
    try:
        yield report
    finally:
        delay.cancel()
        if delay.is_alive():
            delay.join()
        if bar:
            bar.stop()


def _start_bar(label: str, look: Look) -> "Progress":
    from rich.console import Console  # heavy, and most work is over too soon to need it
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    drawn = [] if look.ascii_only else [BarColumn()]
    bar = Progress(
        "{task.description}",
        *drawn,
        TaskProgressColumn(),
        console=Console(stderr=True, color_system="standard"),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task(label, total=None)
    bar.start()
    return bar
