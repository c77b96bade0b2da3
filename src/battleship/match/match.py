"""A player's commands, and the moves that need none, as entries. Nothing here waits."""

import math
from collections.abc import Callable
from random import Random

from battleship.match.commentary import Commentary
from battleship.match.draft import Draft
from battleship.match.offers import Terms
from battleship.match.options import Options
from battleship.match.stored import Ledger
from battleship.match.turn import Turn, check_on_grid
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import Event
from battleship.protocol import limits
from battleship.protocol.commitments import Secret
from battleship.protocol.errors import IllegalMove
from battleship.protocol.game import Game, State
from battleship.protocol.messages import Call, Chat, Message, Resign
from battleship.rules.fleet import Fleet
from battleship.rules.fleetfile import FleetFile
from battleship.rules.placement import random_fleet
from battleship.rules.square import Square
from battleship.store.files import reason

_RETRY_SECONDS = 2


class Match:
    def __init__(
        self,
        ledger: Ledger,
        options: Options,
        rng: Random,
        clock: Callable[[], float],
        show: Callable[[Event], None],
    ) -> None:
        self.ledger, self._seat, self._role = ledger, ledger.seat, ledger.role
        self._options, self._rng, self._clock, self._show = options, rng, clock, show
        self._terms = Terms(self._seat, options)
        self.told = Commentary(ledger, self._terms, options, clock, show)
        self._drafts: dict[int, Draft] = {}
        self._stuck = ""
        self._retry_at = math.inf

    @property
    def deadline(self) -> float:
        """When `advance` is next due, if nothing else happens."""
        # While the disk refuses, a turn that has run out must wait for the next try too.
        return min(self.told.reveal_due, self._retry_at if self._stuck else self.told.turn_ends)

    def advance(self) -> None:
        """Do all that takes no decision of the player's. Raises `BadFleetFile`."""
        try:
            while self.ledger.may_sign and self._take_step():
                pass
            self._stuck = ""
        except Rejection as rejection:
            self._retry_at = self._clock() + _RETRY_SECONDS
            if self._stuck != str(rejection):
                self._stuck = str(rejection)
                self._show(ev.Failed(self._stuck))
        self.told.catch_up()
        self.ledger.tidy()

    def do(self, command: Command) -> None:
        """Raises `Rejection` or `BadFleetFile`."""
        match command:
            case cmd.Fire():
                self._fire(command.squares)
            case cmd.Remove() | cmd.Clear() if self.told.turn and self.told.turn.picked:
                self._unpick(self.told.turn, command)
            case cmd.AskHint():
                if not self._options.hints_under(self._open_game().rules):
                    raise Rejection(Why.NOT_NOW, "Hints were not agreed for this game (--hints).")
                self._show(self._our_turn().hint())
            case cmd.Say():
                self._say(command.text)
            case cmd.ResignGame():
                self._write(Resign(self._open_game().number))
            case cmd.Propose():
                self._check_between_games()
                self._write(self._terms.propose(command.changes))
            case cmd.Answer():
                self._check_between_games()
                self._write(self._terms.answer(command.accept))
            case _:
                self._edit_fleet(command)

    def _fire(self, squares: tuple[Square, ...]) -> None:
        game = self._open_game()
        check_on_grid(squares, game.rules.size)
        turn = self._our_turn()
        picked = turn.adding(squares)
        if turn.is_full(picked):
            self._write(Call(game.number, picked))
        else:
            turn.picked = picked
            self._show(ev.Picked(picked, turn.left))

    def _unpick(self, turn: Turn, command: cmd.Remove | cmd.Clear) -> None:
        for square in [command.square] if isinstance(command, cmd.Remove) else turn.picked:
            turn.remove(square)
        self._show(ev.Picked(turn.picked, turn.left))

    def _say(self, text: str) -> None:
        data = text.encode(errors="replace")
        if len(data) > limits.CHAT_BYTES:
            raise Rejection(Why.TOO_LONG, f"A chat line is at most {limits.CHAT_BYTES:,} bytes.")
        self._write(Chat(data.decode()))

    def _edit_fleet(self, command: Command) -> None:
        game = self._open_game()
        if self._seat.state is not State.PLACING:
            raise Rejection(Why.NOT_NOW, "Your fleet is fixed for this game.")
        draft = self._drafts.setdefault(game.number, Draft(game.rules, self._rng))
        match command:
            case cmd.PlaceShip():
                draft.place(command.ship, again=command.again)
            case cmd.PlaceWritten():
                draft.place(draft.read(command.written))
            case cmd.MoveShip():
                draft.move(command.index, command.ship)
            case cmd.Remove():
                check_on_grid([command.square], game.rules.size)
                draft.remove(command.square)
            case cmd.PlaceFleet():
                draft.replace(command.ships)
            case cmd.Deal():
                draft.deal()
            case cmd.Clear():
                draft.clear()
            case cmd.FixFleet():
                self._fix(game, draft.fleet())
                return
            case _:
                raise Rejection(Why.NOT_NOW, "You are in a match already.")
        self._show(ev.Drafted(tuple(draft.ships)))

    def _open_game(self) -> Game:
        game = self.ledger.referee.game
        if game is None:
            raise Rejection(Why.NOT_NOW, "The rules are not agreed yet.")
        if game.over:
            raise Rejection(Why.NOT_NOW, "The game is over. Type rematch, or quit.")
        return game

    def _our_turn(self) -> Turn:
        if self.told.turn:
            return self.told.turn
        game = self._open_game()
        if self._role not in game.ready:
            raise Rejection(Why.NOT_NOW, "No shots yet: place your fleet, then type ready.")
        if game.first is None:
            raise Rejection(Why.NOT_NOW, "No shots yet: your opponent is still placing.")
        raise Rejection(Why.NOT_NOW, "It is not your turn.")

    def _check_between_games(self) -> None:
        game = self.ledger.referee.game
        if game and game.number not in self.told.results:
            raise Rejection(Why.NOT_NOW, "Finish this game first, or resign.")

    def _write(self, message: Message, secret: Secret | None = None) -> None:
        if not self.ledger.may_sign:
            raise Rejection(Why.NOT_NOW, "Still getting in touch with your opponent.")
        try:
            self.ledger.write(message, secret)
        except IllegalMove as error:
            raise Rejection(Why.NOT_NOW, f"Not sent: {error}.") from None
        except OSError as error:
            raise Rejection(
                Why.NOT_NOW,
                f"Nothing was sent, because the game cannot be saved: {reason(error)}.\n"
                "Mend that and carry on, or quit and resume later.",
            ) from None

    def _fix(self, game: Game, fleet: Fleet) -> None:
        secret = Secret.draw(game.number, fleet, self._rng)
        self._write(self._seat.commit(secret), secret)

    def _take_step(self) -> bool:
        game = self.ledger.referee.game
        if message := self._seat.owed() or self._terms.unasked():
            self._write(message)
        elif game and self._seat.state is State.PLACING and self._options.gives_fleet(game.number):
            given = self._options.fleet
            from_file = given.under(game.rules) if isinstance(given, FleetFile) else None
            self._fix(game, from_file or random_fleet(game.rules, self._rng))
        elif self.told.turn and self._clock() >= self.told.turn_ends:
            squares = self.told.turn.at_random(self._rng)
            self._fire(squares)
            self._show(ev.Notice(f"Time ran out, so {' '.join(map(str, squares))} was called."))
        else:
            return False
        return True
