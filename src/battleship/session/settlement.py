"""Reopening a finished match, only to hand over a reveal or an acknowledgement that got lost."""

from collections.abc import Callable

import trio

from battleship.match.narration import game_over, last_words
from battleship.match.stored_match import StoredMatch
from battleship.net.channel import Channel
from battleship.net.handshake import Peer
from battleship.net.link import Link
from battleship.player import events as ev
from battleship.player.events import Event
from battleship.protocol import limits, series
from battleship.protocol.frames import Frame
from battleship.protocol.game import State
from battleship.store.files import reason


class Settlement:
    """A link to a finished match, beside the session. It closes the match when it ends.

    One that a live link does not settle is given up, unless it is our own disk that is at fault.
    """

    def __init__(
        self,
        stored: StoredMatch,
        channel: Channel,
        peer: Peer,
        show: Callable[[Event], None],
        *opening: Frame,
        to_refuse: bool = False,
    ) -> None:
        """`to_refuse` is for a guest who wants to stay in the match, and may not.

        Only a refusal can say why, so their link ends with no goodbye, and they dial again.
        """
        self.settled: bytes | None = None
        """The match's id, once a link can do no more for it."""
        self._stored, self._show, self._to_refuse = stored, show, to_refuse
        self._opponent = stored.journal.saved.opponent
        if stored.given_up:
            stored.keep_only_for_reveals()
        self._called_now = peer.person.name
        self._link = Link(channel, stored, self._step, opening=opening, hand_back=peer.hands_back)
        self._give_up = self._unsaved = False
        self._closed = trio.Event()

    async def run(self) -> None:
        link, ending = self._link, None
        try:
            with trio.move_on_after(limits.REVEAL_SECONDS) as patience:
                ending = await link.run()
            withheld = patience.cancelled_caught and not link.silent
            hopeless = (withheld or ending is not None) and not self._unsaved
            if hopeless:
                self.settled = self._stored.id
            self._give_up = hopeless and not self._stored.in_play
            self._report()
        finally:
            self._stored.close(give_up=self._give_up or self._stored.given_up)
            self._closed.set()

    async def interrupt(self) -> None:
        """Let go of the journal, since the same guest has come back by another connection."""
        self._link.drop()
        await self._closed.wait()

    def _step(self, _link: Link) -> None:
        stored = self._stored
        if stored.may_sign and stored.seat.state is State.REVEALING:
            try:
                if reveal := stored.seat.owed():
                    stored.write(reveal)
                self._unsaved = False
            except OSError as error:  # it is tried again at each heartbeat
                if not self._unsaved:
                    problem = f"Your last game cannot be finished and saved: {reason(error)}."
                    self._show(ev.Failed(f"{problem}\nMend that, and it carries on."))
                self._unsaved = True
        self._link.wake(ack=stored.owes_ack)
        # A game can turn out to be open, if we had lost its start. The next link then plays it.
        done = stored.caught_up and (stored.in_game or not stored.unfinished)
        if self._link.synced and done:
            self.settled = stored.id
            self._link.leave(goodbye=not self._to_refuse)

    def _report(self) -> None:
        stored, game = self._stored, self._stored.referee.game
        result = stored.referee.result(game) if game else None
        is_news = stored.applied or not self._to_refuse
        opponent = self._opponent
        if game and result and is_news and (self._give_up or not stored.unfinished):
            over = game_over(stored.record, game, result, stored.role, None, opponent)
            news = f"Your last game with {opponent} is settled. {over.message}"
            if over.series:
                you, them = over.series.score
                unplayed = "is undecided" if stored.in_play else "was given up"
                standing = unplayed if series.undecided(stored.referee) else "is over"
                news += f" The series {standing}: you {you}, they {them}."
            if self._called_now != opponent:
                news += f" {opponent} now plays as {self._called_now}."
            self._show(ev.Settled(news, match=stored.id, in_play=stored.in_play))
        for words in last_words(stored, opponent):
            self._show(words)
