"""One side's durable copy of a match. Nothing is sent that has not been through here."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from battleship.net.address import Address
from battleship.protocol.commitments import Secret
from battleship.protocol.crypto import Identity
from battleship.protocol.errors import PeerError
from battleship.protocol.game import Game, State
from battleship.protocol.log import Entry, Sight
from battleship.protocol.messages import Chat, Message, Signed, Start
from battleship.protocol.record import Record
from battleship.protocol.seat import Seat
from battleship.rules.ruleset import Role
from battleship.store import history, records
from battleship.store.home import Bookmark, Home
from battleship.store.journal import Journal

# Rewriting a record after every game would cost the square of a long match's length. So past this
# size it is rewritten only when it has grown by a quarter, and when the match is closed.
_SMALL_RECORD = 2**20


class Forgotten(PeerError):
    """The opponent holds more of our log than we do."""


class Ledger:
    """The link's `End`. It calls `on_entry` with each new entry of either log, once applied."""

    def __init__(self, home: Home, journal: Journal, identity: Identity, mark: Bookmark) -> None:
        saved = journal.saved
        self.heading, self.referee, self.role = saved.heading, saved.referee, saved.heading.role
        self.record = Record(self.heading, self.referee)
        self.seat = Seat(self.referee, self.role, identity, saved.secrets)
        self.journal = journal
        self.on_entry: Callable[[Entry], None] = lambda entry: None
        self.may_sign = False
        """Not until the opponent has said how much of our log they hold."""
        self.owes_ack = False
        self._home, self._mark = home, mark
        self._marked: bool | None = None
        self._theirs = self.referee.logs[self.role.other]
        self._seen_by_them = 0
        self._claimed = (0, 0)
        self._recorded = 0
        self._record_path: Path | None = None

    @property
    def id(self) -> bytes:
        return self.heading.pairing.id

    @property
    def opponent_key(self) -> bytes:
        return self.heading.pairing.key(self.role.other)

    @property
    def log(self) -> Sequence[Entry]:
        return self.referee.logs[self.role]

    def write(self, message: Message, secret: Secret | None = None) -> None:
        """Sign, store and apply. If it raises `OSError` or `IllegalMove`, nothing has changed."""
        entry = self.seat.sign(message)
        if isinstance(message, Start):
            self._set_mark(True)
        # Disk before wire: after a crash we must never sign a different entry with this number.
        self.journal.commit(entry.signed, secret)
        if secret:
            self.seat.secrets[secret.game] = secret
        self.referee.apply(entry)
        self.on_entry(entry)

    def receive(self, entry: Signed) -> None:
        if new := self.seat.receive(entry):
            self.journal.note(entry)
            self.owes_ack = not isinstance(new.body.message, Chat) or self.owes_ack
            self.on_entry(new)

    def ack(self) -> int:
        self.owes_ack = False
        # If the disk refuses, the opponent simply keeps those entries for us a while longer.
        with contextlib.suppress(OSError):
            self.journal.flush()
        return len(self._theirs) - self.journal.unwritten

    def acknowledged(self, ack: int, length: int) -> None:
        if ack > len(self.log):
            self.may_sign = False
            with contextlib.suppress(OSError):
                self.journal.freeze()
            raise Forgotten("one journal is older than the match, as if restored from a backup")
        self.may_sign = not self.journal.saved.frozen
        self._seen_by_them = self._their_sight().seen
        self._claimed = (ack, length)

    def they_are_done(self, game: Game) -> bool:
        """Whether the opponent knows that the game is over, and has nothing more to add to it."""
        return game.state(self._their_sight()) is State.AGREEING

    @property
    def unfinished(self) -> bool:
        """While a game is open, or a reveal is missing or unacknowledged."""
        game = self.referee.game
        if game is None or self.journal.saved.frozen:
            return False
        result = self.referee.result(game)
        if result is None or self.seat.state is not State.AGREEING:
            return True
        if self.role.other in result.lies:
            return False  # nothing is to be had by waiting for a cheat
        revealed = game.reveals.get(self.role)
        acknowledged = revealed is None or self._their_sight().sees(revealed.stamp)
        return not (acknowledged and self.they_are_done(game))

    def tidy(self) -> None:
        """Keep the bookmark in step with the match."""
        with contextlib.suppress(OSError):
            unfinished = self.unfinished
            if self._marked is not False and not unfinished:
                self.journal.flush()
            self._set_mark(unfinished)

    def save_record(self, *, closing: bool = False) -> str | None:
        """Its path, or None if nothing is being stored. Raises `OSError`."""
        size = sum(self.referee.logs.size.values())
        due = closing or size < _SMALL_RECORD or size > self._recorded * 1.25
        if self.journal.durable and size != self._recorded and due:
            self.journal.flush()
            self._record_path = records.save(self._home, self.record)
            self._recorded = size
        return str(self._record_path) if self._record_path else None

    def note_address(self, address: Address) -> None:
        """So that `resume` dials the host where it was last, and not where it was first."""
        if (self._mark.address, self._mark.port) != address:
            self._mark = self._mark._replace(address=address.host, port=address.port)
            self._marked = None

    def release(self) -> None:
        """Let go of a match that was only looked at."""
        self.journal.close()

    def close(self, *, give_up: bool = False) -> None:
        self.ack()
        if self.referee.games:
            with contextlib.suppress(OSError):
                if path := self.save_record(closing=True):
                    history.note_record(self._home, Path(path), self.record)
        if give_up or not self.unfinished:
            self._home.unmark(self.id, self.role)
        # A guest's offer may have started a game that it has not heard of. Nothing else can have.
        if self.referee.games or (self.role is Role.GUEST and self.log):
            self.journal.close()
        else:
            self.journal.discard()

    def _their_sight(self) -> Sight:
        """What the opponent's next entry will have seen, at the least."""
        cited = self._theirs[-1].body.seen if self._theirs else 0
        ack, length = self._claimed
        # Their acknowledgement says nothing of entries that they signed before it.
        claimed = ack if length <= len(self._theirs) else 0
        return Sight(self.role.other, max(cited, claimed, self._seen_by_them))

    def _set_mark(self, marked: bool) -> None:
        if marked != self._marked and self.journal.durable:
            if marked:
                self._home.mark(self._mark)
            else:
                self._home.unmark(self.id, self.role)
        self._marked = marked
