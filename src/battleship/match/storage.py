"""Taking matches out of the state folder, and putting new ones in."""

import time
from collections.abc import Callable, Iterable

from battleship.match.options import Options
from battleship.match.stored import Ledger
from battleship.net.address import Address
from battleship.net.handshake import Me
from battleship.player import events as ev
from battleship.player.events import Event
from battleship.protocol import limits
from battleship.protocol.log import Pairing
from battleship.protocol.record import Heading, Person
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import Role
from battleship.store.files import StoreError, reason
from battleship.store.home import Bookmark, Home
from battleship.store.journal import Journal, Saved


def cannot_store(home: Home, error: OSError) -> Event:
    return ev.Notice(
        f"Nothing can be saved in {home.folder}: {reason(error)}.\n"
        "You can play, but this game cannot be resumed and leaves no record."
    )


class Shelf:
    def __init__(
        self, home: Home, role: Role, me: Me, options: Options, show: Callable[[Event], None]
    ) -> None:
        self.home, self.role = home, role
        self.storing = True
        self._me, self._options, self._show = me, options, show
        self._unwanted: list[Bookmark] = []

    def unfinished_with(self, key: bytes) -> list[bytes]:
        """The ids of our unfinished matches with this key, newest first."""
        if self._options.afresh:
            return []
        marks = self.home.bookmarks(self.role)
        return [mark.match for mark in marks if mark.opponent_key == key][: limits.LIST_ITEMS // 2]

    def holds(self, match: bytes) -> bool:
        return not self._options.afresh and self.home.journal(match, self.role).exists()

    def reopen(self, match: bytes, where: Address, opponent: bytes) -> Ledger | None:
        """None unless we hold that match, between these two keys. Raises `StoreError`."""
        journal = Journal.open(self.home, match, self.role) if self.holds(match) else None
        if journal is None:
            return None
        pairing = journal.saved.heading.pairing
        keys = pairing.key(self.role), pairing.key(self.role.other)
        if journal.saved.frozen or keys != (self._me.identity.key, opponent):
            journal.close()
            return None
        return self._ledger(journal, where)

    def start(self, pairing: Pairing, opponent: Person, where: Address) -> Ledger:
        """A new match. The opponent could resume none of ours, so those are given up."""
        key = pairing.key(self.role.other)
        self.give_up(mark for mark in self.home.bookmarks(self.role) if mark.opponent_key == key)
        self.give_up(self._unwanted)
        people = {self.role: self._me.person, self.role.other: opponent}
        heading = Heading(
            pairing, people[Role.HOST], people[Role.GUEST], self.role, int(time.time())
        )
        if self.storing:
            try:
                return self._ledger(Journal.create(self.home, heading), where)
            except OSError as error:
                self.storing = False
                self._show(cannot_store(self.home, error))
        return self._ledger(Journal(Saved(heading, Referee(pairing))), where)

    def give_up(self, marks: Iterable[Bookmark]) -> None:
        for mark in marks:
            if not self.home.in_use(mark):
                self.home.unmark(mark.match, mark.role)

    def remind(self, where: Address) -> None:
        """Tell a host of the match that it left unfinished. With --new, the next replaces it."""
        for mark in self.home.bookmarks(self.role):
            if mark.level is not None or self.home.in_use(mark):
                continue
            if self._options.afresh:
                self._unwanted = [mark]
                return
            try:
                ledger = self.reopen(mark.match, where, mark.opponent_key)
            except StoreError as error:
                self._show(ev.Failed(str(error)))
                return
            if ledger:
                ledger.release()
                self._show(
                    ev.Notice(
                        f"Your unfinished match with {mark.opponent} resumes if they join. "
                        "To start afresh, add --new."
                    )
                )
                return

    def _ledger(self, journal: Journal, where: Address) -> Ledger:
        heading, them = journal.saved.heading, self.role.other
        key, name = heading.pairing.key(them), heading.person(them).name
        mark = Bookmark(heading.pairing.id, self.role, key, name, *where, self._options.solo)
        return Ledger(self.home, journal, self._me.identity, mark)
