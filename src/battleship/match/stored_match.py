"""One side's durable copy of a match. Nothing is sent that has not been through here."""

import contextlib
import logging
from collections.abc import Callable
from pathlib import Path

from battleship.protocol import series
from battleship.protocol.commitments import Secret
from battleship.protocol.crypto import Identity
from battleship.protocol.errors import UnprovedClaim
from battleship.protocol.game import Game, State
from battleship.protocol.log import Entry, Logs, Sight
from battleship.protocol.messages import Chat, Message, Offer, Signed, Start
from battleship.protocol.record import Record
from battleship.protocol.seat import Seat
from battleship.rules.ruleset import Role
from battleship.store import rebuild, records
from battleship.store.files import StoreError, reason
from battleship.store.home import Home
from battleship.store.journal import Journal
from battleship.store.journal_format import HintsTaken

_log = logging.getLogger(__name__)

# Rewriting a record after every game would cost the square of a long match's length. So past this
# size it is rewritten only when it has grown by a quarter, and when the match is closed. Whoever
# needs it sooner rebuilds it from the journal.
_SMALL_RECORD = 2**20


class FleetLost(Exception):
    """Our log commits us to a fleet that our journal does not hold."""


class StoredMatch:
    """A match's logs with their journal: it signs, stores and applies entries.

    It also knows how much of our log the opponent holds, and keeps the bookmark and the record in
    step. It is the `Replica` that a link is given.
    """

    def __init__(self, home: Home, journal: Journal, identity: Identity, name: str) -> None:
        saved = journal.saved
        self.heading, self.referee, self.role = saved.heading, saved.referee, saved.heading.role
        self.record = Record(self.heading, self.referee)
        self.seat = Seat(self.referee, self.role, identity, saved.secrets, name)
        self.home, self.journal, self._identity = home, journal, identity
        self.applied: list[Entry] = []
        """The entries of both logs since it was opened, in order. Each reader keeps its place."""
        self.adopted = 0
        """How many entries of our own the opponent has handed back."""
        self.may_sign = False
        """Only while the opponent's latest word is that we hold all of our log that they do."""
        self.owes_ack = False
        self.only_for_reveals = False
        """Whether its series is never to go on, and it was reopened only to be settled."""
        self.on_agreeing: Callable[[], None] | None = None
        """Called once, before the first entry of ours that can bring a game about."""
        self._theirs = self.logs[self.role.other]
        self._seen_by_them = 0
        self._claimed = (0, 0)
        self._bookmark = saved.bookmark if home.is_marked(self.id, self.role) else None
        self._recorded = 0
        self._record_path: Path | None = None

    @property
    def id(self) -> bytes:
        return self.heading.pairing.id

    @property
    def opponent_key(self) -> bytes:
        return self.heading.pairing.key(self.role.other)

    @property
    def logs(self) -> Logs:
        return self.referee.logs

    @property
    def durable(self) -> bool:
        return self.journal.durable

    @property
    def record_path(self) -> str | None:
        """Once one has been saved."""
        return str(self._record_path) if self._record_path else None

    @property
    def started(self) -> bool:
        return self.referee.game is not None

    @property
    def in_game(self) -> bool:
        return self.referee.game is not None and not self.referee.game.over

    @property
    def in_play(self) -> bool:
        """Whether there is more to play: a game is open, or a series is undecided."""
        undecided = series.undecided(self.referee) is not None
        return self.in_game or (undecided and not self.only_for_reveals)

    @property
    def caught_up(self) -> bool:
        """Whether we hold every entry that the opponent last said it had signed."""
        return self._claimed[1] <= len(self._theirs)

    @property
    def given_up(self) -> bool:
        return self.journal.saved.given_up or self.only_for_reveals

    @property
    def lacks_reveal(self) -> bool:
        result = self.referee.result(self.referee.game) if self.referee.game else None
        return result is not None and bool(result.withheld)

    @property
    def forked(self) -> bool:
        """Whether a fork is proved. Whatever follows from one is an error, and no news."""
        return self.seat.holds_proof or any(game.forked for game in self.referee.games[-2:])

    @property
    def unfinished(self) -> bool:
        """While a game is open, or a reveal is missing or unacknowledged."""
        game = self.referee.game
        if game is None:
            return False
        result = self.referee.result(game)
        if result is None or self.seat.state is not State.AGREEING:
            return True
        if self.role.other in result.lies:
            return False  # nothing is to be had by waiting for a cheat
        revealed = game.reveals.get(self.role)
        acknowledged = revealed is None or self._their_sight().sees(revealed.stamp)
        return not (acknowledged and self.they_are_done(game))

    @property
    def end_is_known(self) -> bool:
        """Whether the opponent is known to have seen the newest game end."""
        game = self.referee.game
        return bool(game and game.state(self._their_sight()) in (State.REVEALING, State.AGREEING))

    @property
    def lacks_fleet(self) -> bool:
        game = self.referee.game
        return game is not None and self.role in game.ready and self.seat.fleet(game) is None

    def check_fleet_is_held(self) -> None:
        if self.may_sign and self.lacks_fleet:
            raise FleetLost(
                "Your journal is from before you placed this game's fleet, so no call can be "
                "answered.\nRestore a later backup, or add --new to start afresh. An opponent in "
                "a terminal must add it too."
            )

    def they_are_done(self, game: Game) -> bool:
        """Whether the opponent knows that the game is over, and has nothing more to add to it."""
        return game.state(self._their_sight()) is State.AGREEING

    def make_durable(self) -> None:
        """Give the journal its file, beside the identity that it needs. Raises `OSError`."""
        try:
            kept = self.home.identity(self._identity.seed) == self._identity.seed
        except StoreError:
            kept = False
        if not kept:
            raise OSError("the state folder now has another identity")
        with rebuild.changing(self.home, self.home.journal(self.id, self.role)):
            self.journal.make_file()
        self._bookmark, self._recorded = None, 0

    def write(
        self, message: Message, secret: Secret | None = None, hinted: HintsTaken | None = None
    ) -> None:
        """Sign, store and apply. If it raises `OSError` or `IllegalMove`, nothing has changed."""
        entry = self.seat.sign(message)
        if self.on_agreeing and isinstance(message, Start if self.role is Role.HOST else Offer):
            self.on_agreeing()
            self.on_agreeing = None
        self._keep_on_disk()
        # Disk before wire: after a crash we must never sign a different entry with this number.
        self.journal.commit(entry.signed, secret, hinted)
        self.seat.apply_own(entry)
        self.applied.append(entry)

    def receive(self, entry: Signed) -> None:
        if new := self.seat.receive(entry):
            self.journal.note(entry)
            self.owes_ack = not isinstance(new.body.message, Chat) or self.owes_ack
            self.applied.append(new)

    def adopt(self, entry: Signed) -> None:
        self.applied.append(self.seat.adopt(entry))
        self.journal.note(entry, ours=True)
        self.adopted += 1

    def ack(self) -> int:
        self.owes_ack = False
        try:
            self.journal.flush()
        except OSError:  # the opponent simply keeps those entries for us a while longer
            _log.info("The opponent's entries were not stored", exc_info=True)
        return len(self._theirs) - self.journal.unwritten

    def acknowledged(self, ack: int, length: int) -> None:
        self.may_sign = ack <= len(self.logs[self.role])
        if not self.may_sign:
            raise UnprovedClaim(
                "it holds fewer of its own entries than you count, as after a backup"
            )
        self._seen_by_them = self._their_sight().seen
        self._claimed = (ack, length)

    def update_bookmark(self) -> None:
        saved = self.journal.saved
        resumable = (self.unfinished or self.in_play) and not saved.venue.party
        wanted = saved.bookmark if resumable else None
        if wanted == self._bookmark or not self.durable:
            return
        try:
            if wanted:
                self.home.mark(wanted)
            else:
                self.journal.flush()
                self.home.unmark(self.id, self.role)
            self._bookmark = wanted
        except OSError:  # it is tried again at the next change, and can be rebuilt
            _log.info("The bookmark was not updated", exc_info=True)

    def save_record(self, *, closing: bool = False) -> str | None:
        """Its path, or None if nothing is being stored. Raises `OSError`."""
        self._keep_on_disk()
        size = sum(self.logs.size.values())
        due = closing or size < _SMALL_RECORD or size > self._recorded * 1.25
        if self.durable and size != self._recorded and due:
            self.journal.flush()
            self._record_path = records.save(self.home, self.record)
            self._recorded = size
        return self.record_path

    def put_first(self) -> None:
        """So that `resume` takes this match, even if another has had a later move."""
        if [mark.match for mark in self.home.bookmarks()[:1]] != [self.id]:
            with contextlib.suppress(OSError):
                self.journal.touch()

    def keep_only_for_reveals(self) -> None:
        """Give it up while it is open. What a settlement then writes does not bring it back."""
        self.only_for_reveals = True
        with contextlib.suppress(OSError):  # the next write says it too
            self.journal.give_up()

    def release(self) -> None:
        """Let go of a match that was only looked at."""
        self.journal.close()

    def close(self, *, give_up: bool = False) -> str:
        """Returns what could not be saved, in words for the player."""
        problem = self._save_all(give_up=give_up) if self.started else ""
        # A guest's offer may have started a game that it has not heard of. Nothing else can have.
        if self.started or (self.role is Role.GUEST and self.logs[self.role]):
            self.journal.close()
        else:
            with rebuild.changing(self.home, self.home.journal(self.id, self.role)):
                self.journal.discard()
        return problem

    def _save_all(self, *, give_up: bool) -> str:
        try:
            self._keep_on_disk()
        except OSError as error:
            _log.info("The journal was not replaced", exc_info=True)
            return f"This match is not saved: its journal was deleted, and {reason(error)}."
        try:
            if give_up:
                self.journal.give_up()
                self.home.unmark(self.id, self.role)
            else:
                self.update_bookmark()
            self.save_record(closing=True)
        except OSError as error:
            _log.info("The last save failed", exc_info=True)
            return f"Your moves are saved. {records.not_saved(error)}"
        if self.durable:
            rebuild.note_closed(self.home, self.journal.saved)
        return ""

    def _keep_on_disk(self) -> None:
        """Save it all again if it was deleted under us, or at last if it never could be saved.

        Only the first raises `OSError`: of the second, the player was warned at the start.
        """
        if self.journal.deleted:
            self.make_durable()
        elif not self.durable:
            with contextlib.suppress(OSError):
                self.make_durable()

    def _their_sight(self) -> Sight:
        """What the opponent's next entry will have seen, at the least."""
        cited = self._theirs[-1].body.seen if self._theirs else 0
        ack, length = self._claimed
        # Their acknowledgement says nothing of entries that they signed before it.
        claimed = ack if length <= len(self._theirs) else 0
        return Sight(self.role.other, max(cited, claimed, self._seen_by_them))
