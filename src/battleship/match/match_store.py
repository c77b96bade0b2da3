"""Opening the matches in the state folder, starting new ones, and giving up old ones."""

import logging
import time
from collections.abc import Callable, Container
from contextlib import closing
from functools import partial
from itertools import islice
from weakref import WeakValueDictionary

from battleship.match import reminders
from battleship.match.options import Options
from battleship.match.reminders import LeftInPlay
from battleship.match.stored_match import StoredMatch
from battleship.player import events as ev
from battleship.player.events import Event
from battleship.protocol import limits, series
from battleship.protocol.code_text import normalized
from battleship.protocol.crypto import Identity
from battleship.protocol.log import Pairing
from battleship.protocol.record import Heading, Person
from battleship.rules.ruleset import Role, Rules
from battleship.store import records
from battleship.store.files import InUse, StoreError, reason
from battleship.store.home import Bookmark, Home
from battleship.store.journal import Journal, read_heading
from battleship.store.journal_format import Ruling, Venue
from battleship.store.rebuild import changing, find_unfinished, note_closed
from battleship.store.resumable import is_superseded, why_not_resumable

_log = logging.getLogger(__name__)

_READ_ON_CONNECTING = 4
_MOST_REMINDERS = 3


class MatchStore:
    """The stored matches of one identity, in one role."""

    def __init__(
        self,
        home: Home,
        role: Role,
        identity: Identity,
        options: Options,
        show: Callable[[Event], None],
    ) -> None:
        self.home, self._role = home, role
        self._identity, self._options, self._show = identity, options, show
        self.name = options.name
        self._warned = False
        self.afresh = options.afresh
        """It lasts until a new game is agreed. Whatever that does not give up can then go on."""
        self._named: list[LeftInPlay] = []
        """The matches of which --new has warned, newest first."""
        self._beyond_keeping: set[bytes] = set()
        """The matches that --new is there to get past, since they could not go on without it."""
        self._called_now: dict[bytes, str] = {}
        """By key, the name under which each opponent has come for a new match in this run."""
        self._reopened: WeakValueDictionary[bytes, StoredMatch] = WeakValueDictionary()

    @property
    def has_warned_in_vain(self) -> bool:
        """Whether --new has named a match to give up, and no game has come to do so."""
        return any(self.home.is_marked(left.mark.match, self._role) for left in self._named)

    def unfinished_with(self, key: bytes, *, free: bool = False) -> list[bytes]:
        """The ids of our unfinished matches with this key, newest first.

        `free` leaves out those that are open in some process.
        """
        if self.afresh:
            return []
        # A bookmark may have gone since we started, and a new match would then bury its game.
        find_unfinished(self.home, _READ_ON_CONNECTING)
        marks = self.marked_with(key)
        ids = [mark.match for mark in marks if not (free and self.home.in_use(mark))]
        return ids[: limits.LIST_ITEMS // 2]

    def holds_back(self, key: bytes, matches: Container[bytes]) -> bool:
        """Whether one of them is unfinished, and is left out only because we start afresh."""
        return self.afresh and any(mark.match in matches for mark in self.marked_with(key))

    def marked_with(self, key: bytes) -> list[Bookmark]:
        """Our unfinished matches with this key, even those that cannot go on now."""
        marks = (m for m in self.home.bookmarks(self._role) if m.match not in self._beyond_keeping)
        return [mark for mark in marks if mark.opponent_key == key][: limits.LIST_ITEMS]

    def reopen(
        self, match: bytes, opponent: bytes, *, to_settle: bool = False
    ) -> StoredMatch | None:
        """None unless we hold that match, between these two keys. Raises `StoreError`.

        A match in play that was given up never comes back. A finished one can always be reopened,
        since a reveal may be missing. `to_settle` gives even one that --new holds back, or gave up.
        """
        role, afresh = self._role, self.afresh
        # Before the lock is asked for, so that a stranger learns nothing of a match in use.
        heading = read_heading(self.home.journal(match, role))
        keys = heading and (heading.pairing.key(role), heading.pairing.key(role.other))
        if keys and keys != (self._identity.key, opponent):
            return None
        try:
            journal = Journal.open(self.home, match, role)
        except StoreError:
            if afresh:
                return None
            raise
        stored = self.holding(journal) if journal else None
        dead = (
            stored and stored.in_play and ((afresh and not to_settle) or self._is_given_up(stored))
        )
        ends = stored and (
            stored.lacks_reveal or (to_settle and not stored.journal.saved.venue.party)
        )
        if stored and keys and dead and role is Role.HOST and ends:
            stored.only_for_reveals = True
        elif stored and (dead or not keys):
            stored.release()
            return None
        if stored:
            self._reopened[match] = stored
        return stored

    def holding(self, journal: Journal) -> StoredMatch:
        return StoredMatch(self.home, journal, self._identity, self.name)

    def note_address(
        self, stored: StoredMatch, address: str, port: int, web_port: int | None = None
    ) -> None:
        """So that `resume` goes to where the match was last played."""
        solo, party = self._options.solo, self._options.party or None
        code = self._options.code if self._role is Role.HOST else None
        if code and len(code.encode()) > limits.REASON_BYTES:
            code = normalized(code)  # the same code, and short enough to store
        stored.journal.note_venue(Venue(address, port, solo, web_port, party, code))

    def start(self, pairing: Pairing, opponent: Person) -> StoredMatch:
        """A new match. The opponent can resume none of ours, so its first game gives those up.

        With --new, an opponent of whose match there was no warning takes the place of the newest.
        """
        key = pairing.key(self._role.other)
        self._called_now[key] = opponent.name
        self.update_scores()
        marks = [] if self._options.party else self.home.bookmarks(self._role)
        old = [mark for mark in marks if mark.opponent_key == key and self._is_ours(mark)]
        kept = [mark for mark in old if mark.match not in self._beyond_keeping]
        is_named = kept != old or any(left.mark.opponent_key == key for left in self._named)
        newest = {left.mark.match for left in self._named[:1] if not is_named}
        replaced = [mark for mark in marks if mark.match in newest]
        if old and not self.afresh:
            self._show(
                ev.Notice(
                    f"{opponent.name} cannot resume your unfinished match, or chose not to, so "
                    "this is a new one."
                )
            )
        elif self._role is Role.HOST:
            at_stake = self._named if replaced else filter(None, map(self._if_in_play, kept))
            for left in islice(at_stake, 1):
                self._show(reminders.at_stake(left))
        stored = self.holding(self._new_journal(pairing, opponent))
        stored.on_agreeing = partial(self._give_up, old + replaced)
        try:
            stored.make_durable()
        except OSError as error:
            self.warn_unsaved(error)
        return stored

    def note_ruling(
        self,
        pairing: Pairing,
        opponent: Person,
        rules: Rules,
        *,
        nth: int,
        forfeit: bool,
        winner: Role | None,
    ) -> None:
        """Keep the organiser's word on a party's game, once that match is closed.

        `nth` is its place, from 1, among our games at the party. A game that never began is given
        a journal here. A fault of the disk loses the ruling, and raises nothing.
        """
        try:
            found = Journal.open(self.home, pairing.id, self._role)
            with closing(found or self._new_journal(pairing, opponent)) as journal:
                journal.note_venue(Venue(party=True))
                journal.note_ruling(Ruling(nth, forfeit, winner, rules.title, rules.size))
                if not found:
                    with changing(self.home, self.home.journal(pairing.id, self._role)):
                        journal.make_file()
                if journal.saved.summaries:
                    records.save(self.home, journal.saved.record)
                    note_closed(self.home, journal.saved)
        except (StoreError, OSError):
            _log.info("A ruling was not stored", exc_info=True)

    def warn_unsaved(self, error: OSError) -> None:
        if not self._warned:
            self._warned = True
            self._show(
                ev.Notice(
                    f"Nothing can be saved in {self.home.folder}: {reason(error)}.\nYou can play, "
                    "but unless that is mended this game cannot be resumed and leaves no record."
                )
            )

    def report_lost(self) -> None:
        """Say what became of each unfinished match that this command can no longer resume."""
        # If a match is not to be resumed, the all-time score needs the games that a crash left out.
        find_unfinished(self.home, index_all=self.afresh)
        for mark in self.home.bookmarks(self._role, lost=True):
            if mark.level != self._options.solo or self._options.afresh:
                continue
            if problem := why_not_resumable(self.home, mark, self._identity.key):
                self._show(ev.Notice(problem))

    def remind(self, *, serves_page: bool = False) -> None:
        """Tell a host of the matches that it left in play, and of what --new will do to them."""
        ours = (m for m in self.home.bookmarks(self._role) if m.level is None and self._is_ours(m))
        try:
            found = list(islice(filter(None, map(self._if_in_play, ours)), _MOST_REMINDERS))
        except StoreError as error:
            self._show(ev.Failed(str(error)))
            return
        for left in [left for left in found if left.lacks_fleet]:
            self._show(reminders.cannot_go_on(left, self.afresh))
            self._beyond_keeping |= {left.mark.match} if self.afresh else set()
            found.remove(left)
        if self.afresh:
            self._named = found
            self.warn_of_giving_up()
            return
        for reminder in reminders.of_resuming(found, self._options, serves_page):
            self._show(reminder)

    def update_scores(self) -> bool:
        """Of the matches that --new has named. True if a game that was settled has changed one."""
        before = self._named
        self._named = [self._if_in_play(left.mark) or left for left in before]
        return [left.series for left in self._named] != [left.series for left in before]

    def warn_of_giving_up(self) -> None:
        """Of each match that --new has named, and may yet give up."""
        for reminder in reminders.of_giving_up(self._named):
            if self.home.is_marked(reminder.match, self._role):
                self._show(reminder)

    def _if_in_play(self, mark: Bookmark) -> LeftInPlay | None:
        """Raises `StoreError`, unless --new is there to get past a journal that is damaged."""
        try:
            journal = Journal.open(self.home, mark.match, mark.role)
        except StoreError:
            if self.afresh:
                return LeftInPlay(mark, self._told_apart(mark.opponent, mark))
            raise
        if journal is None:
            return None
        with closing(journal):
            stored = self.holding(journal)
            game = stored.referee.game
            if game is None or stored.given_up or series.is_played_out(stored.referee):
                return None
            to_come = series.once_revealed(stored.referee, game)
            name = self._told_apart(journal.saved.opponent, mark)
            score = to_come or series.after(stored.referee, game)
            return LeftInPlay(mark, name, score, to_come is not None, stored.lacks_fleet)

    def _told_apart(self, name: str, mark: Bookmark) -> str:
        name = self._called_now.get(mark.opponent_key, name)
        return reminders.told_apart(name, mark.opponent_key, self.home.bookmarks(self._role))

    def _new_journal(self, pairing: Pairing, opponent: Person) -> Journal:
        ours = Person(self.name, self._options.bot)
        host, guest = (ours, opponent) if self._role is Role.HOST else (opponent, ours)
        return Journal.new(self.home, Heading(pairing, host, guest, self._role, int(time.time())))

    def _is_given_up(self, stored: StoredMatch) -> bool:
        """A party's match is for its organiser alone to carry on, or to give up."""
        saved = stored.journal.saved
        if self._options.party or saved.venue.party:
            return not self._options.party
        marked = self.home.is_marked(stored.id, self._role)
        return saved.given_up or (not marked and is_superseded(self.home, saved.heading))

    def _is_ours(self, mark: Bookmark) -> bool:
        """Not if it is another process's or another identity's to finish."""
        heading = read_heading(self.home.journal(mark.match, mark.role))
        theirs = heading and heading.pairing.key(mark.role) != self._identity.key
        return not (theirs or self.home.in_use(mark))

    def _give_up(self, marks: list[Bookmark]) -> None:
        matches = {mark.match for mark in marks}
        gone = [left for left in self._named if left.mark.match in matches]
        self.afresh, self._named = False, []
        for left in gone:
            self._show(reminders.given_up(left))
        for mark in marks:
            try:
                if (being_settled := self._reopened.get(mark.match)) and being_settled.durable:
                    being_settled.keep_only_for_reveals()
                elif journal := Journal.open(self.home, mark.match, mark.role):
                    with closing(journal):
                        journal.give_up()
            except InUse:
                continue
            except (StoreError, OSError):  # a damaged journal or a full disk must not stop a game
                _log.info("A journal was not marked as given up", exc_info=True)
            self.home.unmark(mark.match, mark.role)
