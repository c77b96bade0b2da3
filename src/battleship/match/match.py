"""One player's side of a match: the turn and its timer, the results, and when they are saved."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import Enum, auto
from random import Random

from battleship.match import narration
from battleship.match.draft import Draft
from battleship.match.narration import Narrator
from battleship.match.offers import Negotiation
from battleship.match.options import Options
from battleship.match.stored_match import StoredMatch
from battleship.match.timer import Timer, TurnTimer
from battleship.match.turn import Turn, check_on_grid
from battleship.notation.fleetfile import FleetFile
from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Command, Rejection, Why
from battleship.player.events import Event, LinkState
from battleship.protocol import limits
from battleship.protocol.commitments import Secret
from battleship.protocol.errors import IllegalMove
from battleship.protocol.game import Game, State
from battleship.protocol.log import Body
from battleship.protocol.messages import Call, Chat, Message, Resign
from battleship.protocol.outcome import Result, Verdict
from battleship.protocol.record import Person
from battleship.rules.fleet import Fleet
from battleship.rules.placement import random_fleet
from battleship.rules.ruleset import Role
from battleship.rules.square import Square
from battleship.store.files import reason
from battleship.store.journal_format import HintsTaken
from battleship.store.records import not_saved

_log = logging.getLogger(__name__)
_RETRY_SECONDS = 2


class Seating(Enum):
    """On what terms a host has given its seat to the opponent."""

    FIRM = auto()
    LINGERING = auto()
    """They have come back to a match that was over, and give way to whoever wants to play."""
    PROVISIONAL = auto()
    """Their only claim is an open game, which the entries that they bring may end."""


class Match:
    """Turns a player's commands into entries, and the entries of both logs into events.

    It knows of no network, and nothing in it waits: its owner calls `advance` after every change,
    and at `deadline`.
    """

    def __init__(
        self,
        stored: StoredMatch,
        options: Options,
        rng: Random,
        clock: Callable[[], float],
        show: Callable[[Event], None],
        *,
        resumed: bool,
        seating: Seating = Seating.FIRM,
    ) -> None:
        self._seating = seating
        self._old_games = stored.referee.count if seating is Seating.LINGERING else 0
        self._old_entries = len(stored.logs[Role.GUEST])
        self.stored, self._seat, self._role = stored, stored.seat, stored.role
        self._referee, self._resumed = stored.referee, resumed
        self._options, self._rng, self._show = options, rng, show
        self._negotiation = Negotiation(self._seat, options, self._old_games)
        self._attended = options.can_ask and not options.party
        """Whether there is a person to wait for. A program, or a party, must not be held up."""
        self._turn_timer = TurnTimer(clock, attended=self._attended)
        if resumed and (game := stored.referee.game) and game.first and not game.over:
            self._turn_timer.note_absence()
        self._reveal_timer, self._retry_timer = Timer(clock), Timer(clock)
        self._opponent: Person | None = None
        self._linked = self._left = False
        self._entries_told = 0
        self._narrator: Narrator | None = None
        self._draft: Draft | None = None
        self._turn: Turn | None = None
        """Ours, while it lasts."""
        self._results: dict[int, Result] = {}
        """Of each game whose end the player has been told."""
        self._choose_hints(options.solo_hints)

    @property
    def begun(self) -> bool:
        """Whether the opponent has been heard, and so the player has been told of the match."""
        return self._opponent is not None

    @property
    def provisional(self) -> bool:
        """Whether the guest's entries have yet to show that the open game still is open."""
        return self._seating is Seating.PROVISIONAL and not self.begun

    @property
    def opponent_name(self) -> str:
        known = self._opponent
        return known.name if known else self.stored.journal.saved.opponent

    @property
    def lingering(self) -> bool:
        """Whether it was over before this run, and the guest has not since asked for more."""
        offer = self._referee.offers.standing(Role.GUEST, self._seat.sight)
        asked = offer is not None and offer.body.number > self._old_entries
        return 0 < self._old_games == self._referee.count and not (asked or self.stored.in_play)

    @property
    def deserted(self) -> bool:
        """Whether the opponent has said goodbye, with nothing left to play or to settle."""
        return self._left and not (self.stored.in_play or self.stored.unfinished)

    @property
    def resumable(self) -> bool:
        """Whether a game or a series is open that could be left now, and carried on later."""
        return (
            self.begun
            and self.stored.in_play
            and self.stored.durable
            and not self.stored.lacks_fleet
        )

    @property
    def awaits_ack(self) -> bool:
        """Whether a game has ended, and a reveal is still on its way in one direction."""
        return not self.stored.in_game and self.stored.unfinished

    @property
    def end_is_unheard(self) -> bool:
        """A person's verdict then waits: nobody is blamed for a reveal that they cannot know of."""
        return self._attended and self._reveal_timer.running and not self.stored.end_is_known

    @property
    def verdicts(self) -> list[Verdict]:
        """Of the games in this run. One that has none yet counts as unverified."""
        told = [result.verdict for result in self._results.values()]
        is_open = self.begun and self.stored.started and self.result is None
        return [*told, Verdict.UNVERIFIED] if is_open else told

    @property
    def result(self) -> Result | None:
        """Of the newest game, once the player has been told it."""
        return self._results.get(self._referee.count)

    @property
    def deadline(self) -> float:
        """When `advance` is next due, if nothing else happens."""
        # While the disk refuses, a turn that has run out must wait for the next try too.
        action = self._retry_timer if self._retry_timer.running else self._turn_timer
        return min(action.ends, self._reveal_timer.ends)

    def resume(self, opponent: Person) -> None:
        """The opponent can be heard. The first time, the player is told all that was stored."""
        known, was_linked = self._opponent, self._linked
        self._opponent, self._linked, self._left = opponent, True, False
        self._turn_timer.note_link(up=True)
        if known is None:
            resumed = self._resumed and self.stored.started
            who = self.stored, opponent, self._options
            self._show_all(narration.introduction(*who, resumed, self._old_games))
            self.stored.journal.note_opponent(opponent.name)
            self._entries_told = len(self.stored.applied)
            self._retell()
            self._show_all(self._negotiation.standing_news())
            if self.lingering:
                self._show(narration.lingering(opponent))
            return
        if opponent != known:
            self._rename(known, opponent)
        if not was_linked:
            self._show(ev.LinkChanged(LinkState.RESTORED))
            if self._attended:
                self._reveal_timer.restart()
            self._reset_turn_timer()

    def pause(self, event: ev.LinkChanged) -> None:
        """The opponent cannot be heard, so the turn timer stops. Calls can still be made."""
        self._linked, self._left = False, event.state is LinkState.LEFT
        self._turn_timer.note_link(up=False)
        if self._left:
            self.stop_waiting()
        self._show(event)
        self._reset_turn_timer()

    def restart_timers(self) -> None:
        """Time in which this process was suspended counts against nobody."""
        self._reveal_timer.restart()
        if self._turn_timer.running:
            self._reset_turn_timer()

    def stop_waiting(self) -> None:
        """Give the verdict as it stands, since no reveal will come now."""
        if self._reveal_timer.running and not self.end_is_unheard:
            self._reveal_timer.start(0)
            self._follow_game()

    def advance(self) -> None:
        """Do all that takes no decision of the player's. Raises `BadFleetFile` or `FleetLost`."""
        self._tell_entries()
        self._follow_game()
        self.stored.check_fleet_is_held()
        try:
            while self.stored.may_sign and self._take_step():
                pass
            self._retry_timer.stop()
        except Rejection as rejection:
            if not self._retry_timer.running:
                self._show(ev.Failed(str(rejection)))
            self._retry_timer.start(_RETRY_SECONDS)
        if self._turn_timer.expired and not self.stored.may_sign:
            self._turn_timer.stop()  # it starts afresh with the next link
        if self.end_is_unheard and not self._linked:
            self._reveal_timer.restart()
        self._follow_game()
        self.stored.update_bookmark()

    def do(self, command: Command, typed: str = "") -> None:
        """Raises `BadFleetFile`."""
        try:
            self._obey(command)
        except Rejection as rejection:
            self._show(ev.Rejected(typed, rejection.why, str(rejection)))
            if self._turn and isinstance(command, cmd.Fire | cmd.Unreadable):
                self._show(ev.YourTurn(self._turn.left))

    # Commands

    def _obey(self, command: Command) -> None:
        match command:
            case cmd.Unreadable():
                raise Rejection(command.why, command.message)
            case cmd.Fire():
                self._fire(command.squares)
            case cmd.Remove() | cmd.Clear() if self._turn and self._turn.picked:
                self._show(self._turn.take_back(command))
            case cmd.AskHint():
                if not self._gives_hints(self._open_game()):
                    why = (
                        "are off in this match"
                        if self._options.solo
                        else "were not agreed for this game"
                    )
                    raise Rejection(Why.NOT_NOW, f"Hints {why} (--hints).")
                self._show(self._our_turn().hint())
            case cmd.Say():
                self._say(command.text)
            case cmd.ResignGame():
                self._write(Resign(self._open_game().number))
            case cmd.Propose():
                self._check_between_games()
                offer = self._negotiation.propose(command.changes)
                self._choose_hints(command.solo_hints)
                self._write(offer)
            case cmd.Answer():
                self._check_between_games()
                self._write(self._negotiation.answer(command.accept))
            case cmd.Challenge() | cmd.Withdraw() | cmd.ToLobby():
                raise Rejection(Why.NOT_NOW, "That is for a party, which this is not.")
            case cmd.FixFleet():
                self._fix(self._open_game(), self._open_draft().fleet())
            case _:
                self._show(self._open_draft().edit(command))

    def _fire(self, squares: tuple[Square, ...]) -> None:
        game = self._open_game()
        check_on_grid(squares, game.rules.size)
        turn = self._our_turn()
        picked = turn.adding(squares)
        if turn.is_full(picked):
            self._write(Call(game.number, picked), hinted=self._who_chose(game, turn, picked))
            if self._linked:
                self._turn_timer.note_return()
        else:
            turn.picked = picked
            self._show(ev.Picked(picked, turn.left))

    def _who_chose(self, game: Game, turn: Turn, picked: tuple[Square, ...]) -> HintsTaken | None:
        """Only what differs from the heading, since a bot and a person can take over in turn."""
        by_bot, began_as_bot = self._options.bot, self.stored.heading.person(self._role).bot
        stands_in = by_bot and not began_as_bot
        hinted = tuple(square for square in picked if stands_in or square in turn.suggested)
        takes_over = began_as_bot and not by_bot
        own = tuple(square for square in picked if takes_over and square not in hinted)
        return HintsTaken(game.number, hinted, own or None) if hinted or own else None

    def _choose_hints(self, given: bool | None) -> None:
        if self._options.solo and given is not None:
            self.stored.journal.note_solo_hints(given)

    def _gives_hints(self, game: Game) -> bool:
        return self.stored.journal.saved.solo_hints if self._options.solo else game.rules.hints

    def _say(self, text: str) -> None:
        data = text.encode(errors="replace")
        if len(data) > limits.CHAT_BYTES:
            raise Rejection(Why.TOO_LONG, f"A chat line is at most {limits.CHAT_BYTES:,} bytes.")
        self._write(Chat(data.decode()))

    def _open_game(self) -> Game:
        game = self._referee.game
        if game is None:
            raise Rejection(Why.NOT_NOW, "The rules are not agreed yet.")
        if game.over:
            raise Rejection(Why.NOT_NOW, "The game is over. Type rematch, or quit.")
        return game

    def _open_draft(self) -> Draft:
        self._open_game()
        if self._draft is None or self._seat.state is not State.PLACING:
            raise Rejection(Why.NOT_NOW, "Your fleet is fixed for this game.")
        return self._draft

    def _our_turn(self) -> Turn:
        if self._turn:
            return self._turn
        game = self._open_game()
        if self._role not in game.ready:
            raise Rejection(Why.NOT_NOW, "No shots yet: place your fleet, then type ready.")
        if game.first is None:
            raise Rejection(Why.NOT_NOW, "No shots yet: your opponent is still placing.")
        raise Rejection(Why.NOT_NOW, "It is not your turn.")

    def _check_between_games(self) -> None:
        if self._referee.game and not self.result:
            raise Rejection(Why.NOT_NOW, "Finish this game first, or resign.")

    # Entries of our own

    def _take_step(self) -> bool:
        game = self._referee.game
        if message := self._seat.owed() or self._negotiation.unasked(judged=bool(self.result)):
            self._write(message)
        elif game and self._seat.state is State.PLACING and self._options.gives_fleet(game.number):
            given = self._options.fleet
            from_file = given.under(game.rules) if isinstance(given, FleetFile) else None
            self._fix(game, from_file or random_fleet(game.rules, self._rng))
        elif self._turn and self._turn_timer.expired:
            squares = self._turn.at_random(self._rng)
            self._fire(squares)
            called = f"{' '.join(map(str, squares))} {'were' if squares[1:] else 'was'} called"
            self._show(ev.TimeRanOut(f"Time ran out, so {called}."))
        else:
            return False
        return True

    def _fix(self, game: Game, fleet: Fleet) -> None:
        secret = Secret.draw(game.number, fleet, self._rng)
        self._write(self._seat.commit(secret), secret)

    def _write(
        self, message: Message, secret: Secret | None = None, hinted: HintsTaken | None = None
    ) -> None:
        if not self.stored.may_sign:
            raise Rejection(Why.NOT_NOW, "Still getting in touch with your opponent.")
        try:
            self.stored.write(message, secret, hinted)
        except IllegalMove as error:
            raise Rejection(Why.NOT_NOW, f"Not sent: {error}.") from None
        except OSError as error:
            raise Rejection(
                Why.NOT_NOW,
                f"Nothing was sent, because the game cannot be saved: {reason(error)}.\n"
                "Mend that and carry on, or quit and resume later.",
            ) from None
        self._tell_entries()

    # Following the logs

    def _show_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self._show(event)

    def _retell(self) -> None:
        """The newest game so far, with the chat in its place."""
        chat = narration.earlier_chat(self.stored)
        self._show_all(chat.before)
        if game := self._referee.game:
            self._narrator = self._narrator or self._begin_game(game)
            for shots, line in chat.among:
                self._show_all([*self._narrator.news(self._seat.fleet(game), shots), line])
        self._follow_game()
        self._show_all(chat.after)

    def _tell_entries(self) -> None:
        for entry in self.stored.applied[self._entries_told :]:
            self._entries_told += 1
            self._note_name(entry.body)
            self._follow_game()
            if isinstance(entry.body.message, Chat):
                self._show(narration.chatted(entry, self._role))
            else:
                self._show_all(self._negotiation.news(entry))

    def _note_name(self, body: Body) -> None:
        """At a party, the names are the organiser's to give."""
        known, theirs = self._opponent, body.role is not self._role and not self._options.party
        if known and theirs and body.name and body.name != known.name:
            self._rename(known, replace(known, name=body.name))

    def _rename(self, before: Person, now: Person) -> None:
        self._opponent = now
        self.stored.journal.note_opponent(now.name)
        self._show(narration.renamed(before, now))

    def _follow_game(self) -> None:
        game, narrator = self._referee.game, self._narrator
        if game is None:
            return
        # The last game can still change, by a proof that crossed the start of this one.
        for last in self._referee.games[-2:-1]:
            if last.number in self._results or (narrator and narrator.game is last):
                self._give_verdict(last)
        if narrator is None or narrator.game is not game:
            narrator = self._narrator = self._begin_game(game)
        self._show_all(narrator.news(self._seat.fleet(game)))
        if game.over:
            self._follow_end(game)
        elif narrator.turn_has_changed():
            self._follow_turn(game)

    def _begin_game(self, game: Game) -> Narrator:
        self._reveal_timer.stop()
        self._draft = Draft(game.rules, self._rng)
        placing = self._seat.state is State.PLACING and not self._options.gives_fleet(game.number)
        hints = self._gives_hints(game)
        self._show(narration.started(self._referee, game, self._role, hints=hints, placing=placing))
        if self._options.watchers and not self._referee.may_be_watched:
            self._show(ev.Notice("Nobody can watch this game, since your guest has not agreed."))
        return Narrator(game, self._role, self.stored.journal.saved.hinted[game.number])

    def _follow_turn(self, game: Game) -> None:
        self._turn = None
        if game.caller is not self._role:
            self._show(ev.TheirTurn())
        elif game.call:
            self._show(ev.Fired(game.call.squares))
        else:
            self._turn = Turn(game.grids[self._role], game.call_size(self._role))
            self._show(ev.YourTurn(self._turn.left))
        self._turn_timer.note_turn()
        self._reset_turn_timer()

    def _reset_turn_timer(self) -> None:
        game = self._referee.game
        seconds = game.rules.timer if self._turn and game else None
        self._show_all(self._turn_timer.reset(seconds, linked=self._linked))

    def _follow_end(self, game: Game) -> None:
        self._turn = None
        self._turn_timer.stop()
        if self._linked:
            self._turn_timer.note_return()
        told = self._results.get(game.number)
        # A fleet that crossed a resignation can arrive after the verdict, just ahead of its reveal.
        if told is None or (self.stored.lacks_reveal and not told.withheld):
            if not self._reveal_timer.running:
                self._reveal_timer.start(limits.REVEAL_SECONDS)
                self._show_all([] if told else [ev.Auditing()])
            done = self._seat.state is State.AGREEING and self.stored.they_are_done(game)
            if not (done or self._reveal_timer.expired):
                return
        self._reveal_timer.stop()
        self._give_verdict(game)

    def _give_verdict(self, game: Game) -> None:
        result = self._referee.result(game)
        if result is None or result == self._results.get(game.number):
            return
        self._results[game.number] = result
        try:
            path = self.stored.save_record()
        except OSError as error:
            _log.info("The record was not saved", exc_info=True)
            path = None
            self._show(ev.Notice(not_saved(error)))
        them = self.opponent_name
        over = narration.game_over(self.stored.record, game, result, self._role, path, them)
        self._show_all([over, *narration.match_over(over)])
