"""What an organiser does when its disk refuses, or its party's folder is deleted."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from battleship.party.party import Party
from battleship.player import events as ev
from battleship.player.events import Event
from battleship.protocol.crypto import Identity
from battleship.store.files import StoreError, reason
from battleship.store.home import Home

_log = logging.getLogger(__name__)

_REWRITTEN = "The party's folder was deleted, and has been written again."


class Saving:
    """While the disk refuses, nothing that must be stored can happen, and no clock runs."""

    def __init__(
        self, party: Party, home: Home, identity: Identity, show: Callable[[Event], None]
    ) -> None:
        self._party, self._home, self._identity, self._show = party, home, identity, show
        self._trouble, self._rewritten = "", 0
        party.tables.on_disk_error = self._refused

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """What the disk refuses does not happen, and is tried again at the next tick."""
        try:
            yield
        except OSError as error:
            self._refused(error)

    def check(self) -> None:
        folder = self._party.folder
        with self.attempt():
            folder.keep_on_disk()
            if self._trouble:
                folder.check_room()
                self._trouble, self._party.can_save = "", True
                self._show(ev.Notice("The party is being saved again."))
        if folder.rewritten != self._rewritten:
            self._rewritten = folder.rewritten
            self._show(ev.Notice(_REWRITTEN))
            with suppress(OSError, StoreError):  # the players know us by it
                self._home.identity(self._identity.seed)

    def _refused(self, error: OSError) -> None:
        _log.info("The party could not be saved", exc_info=error)
        before, self._trouble, self._party.can_save = self._trouble, reason(error), False
        if self._trouble != before:
            waits = "It waits until that is mended."
            self._show(ev.Failed(f"The party cannot be saved: {self._trouble}.\n{waits}"))
