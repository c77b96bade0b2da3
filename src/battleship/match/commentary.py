"""Keeping a live player up to date: what they have been told, and what they now wait for."""

import math
from collections.abc import Callable, Iterable

from battleship.match.narration import Narrator, earlier_chat, game_over, score, side_of
from battleship.match.offers import Terms
from battleship.match.options import Options
from battleship.match.stored import Ledger
from battleship.match.turn import Turn
from battleship.player import events as ev
from battleship.player.events import Event
from battleship.protocol import limits
from battleship.protocol.game import Game, State
from battleship.protocol.log import Entry
from battleship.protocol.messages import Chat
from battleship.protocol.outcome import Result, Verdict
from battleship.store.files import reason


class Commentary:
    """It follows the ledger, and never writes to it."""

    def __init__(
        self,
        ledger: Ledger,
        terms: Terms,
        options: Options,
        clock: Callable[[], float],
        show: Callable[[Event], None],
    ) -> None:
        self._ledger, self._seat, self._role = ledger, ledger.seat, ledger.role
        self._terms, self._options, self._clock, self._show = terms, options, clock, show
        self.results: dict[int, Result] = {}
        """Of each game whose end the player has been told."""
        self.turn: Turn | None = None
        """Ours, while it lasts."""
        self.turn_ends = self.reveal_due = math.inf
        self._narrator: Narrator | None = None
        self._told_turn: tuple[int, bool, bool] | None = None
        self._linked = True

    @property
    def in_game(self) -> bool:
        game = self._ledger.referee.game
        return game is not None and not game.over

    @property
    def verdicts(self) -> list[Verdict]:
        told = [result.verdict for result in self.results.values()]
        return [*told, Verdict.UNVERIFIED] if self.in_game else told

    def begin(self) -> None:
        """Tell the player whatever the journal held, and from now on whatever happens."""
        self._ledger.on_entry = self._tell
        self.catch_up()
        self._show_all(earlier_chat(self._ledger.referee, self._role))
        self._show_all(self._terms.standing_news())

    def set_linked(self, linked: bool) -> None:
        """The timer stops while the link is down, and starts afresh when it is back."""
        self._linked = linked
        if self.turn:
            self._start_timer()

    def stop_waiting(self) -> None:
        """Give the verdict as it stands, since no reveal will come now."""
        if self.reveal_due < math.inf:
            self.reveal_due = -math.inf
            self.catch_up()

    def prompt_again(self) -> None:
        if self.turn:
            self._show(ev.YourTurn(self.turn.left))

    def _show_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self._show(event)

    def _tell(self, entry: Entry) -> None:
        self.catch_up()
        if isinstance(entry.body.message, Chat):
            self._show(ev.Chatted(side_of(entry.body.role, self._role), entry.body.message.text))
        else:
            self._show_all(self._terms.news(entry))

    def catch_up(self) -> None:
        game = self._ledger.referee.game
        if game is None:
            return
        # The last game can still change, by a proof that crossed the start of this one.
        for last in self._ledger.referee.games[-2:-1]:
            if last.number in self.results or (self._narrator and self._narrator.game is last):
                self._give_verdict(last)
        if self._narrator is None or self._narrator.game is not game:
            self._narrator = self._introduce(game)
        secret = self._seat.secrets.get(game.number)
        self._show_all(self._narrator.news(secret.fleet if secret else None))
        if game.over:
            self._narrate_end(game)
        elif game.first:
            self._narrate_turn(game)

    def _introduce(self, game: Game) -> Narrator:
        self._told_turn, self.reveal_due = None, math.inf
        placing = self._seat.state is State.PLACING and not self._options.gives_fleet(game.number)
        before = score(self._ledger.referee, self._role, game.number - 1)
        self._show(
            ev.Started(
                game.number, game.rules, before, self._options.hints_under(game.rules), placing
            )
        )
        return Narrator(game, self._role)

    def _narrate_turn(self, game: Game) -> None:
        ours = game.caller is self._role
        turn = (len(game.played), ours, ours and game.call is not None)
        if turn == self._told_turn:
            return
        self._told_turn, self.turn, self.turn_ends = turn, None, math.inf
        if not ours:
            self._show(ev.TheirTurn())
        elif game.call:
            self._show(ev.Fired(game.call.squares))
        else:
            self.turn = Turn(game.grids[self._role], game.call_size(self._role))
            self.prompt_again()
            self._start_timer()

    def _start_timer(self) -> None:
        game = self._ledger.referee.game
        if game and (seconds := game.rules.timer):
            self.turn_ends = self._clock() + seconds if self._linked else math.inf
            self._show(ev.Countdown(seconds if self._linked else None))

    def _narrate_end(self, game: Game) -> None:
        self.turn, self.turn_ends = None, math.inf
        if game.number not in self.results:
            if self.reveal_due == math.inf:
                self.reveal_due = self._clock() + limits.REVEAL_SECONDS
                self._show(ev.Auditing())
            done = self._seat.state is State.AGREEING and self._ledger.they_are_done(game)
            if not done and self._clock() < self.reveal_due:
                return
        self.reveal_due = math.inf
        self._give_verdict(game)

    def _give_verdict(self, game: Game) -> None:
        result = self._ledger.referee.result(game)
        if result is None or result == self.results.get(game.number):
            return
        self.results[game.number] = result
        try:
            path = self._ledger.save_record()
        except OSError as error:
            path = None
            self._show(ev.Notice(f"The record of this game cannot be saved: {reason(error)}."))
        self._show(game_over(self._ledger.record, game, result, self._role, path))
