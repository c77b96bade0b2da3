"""One game, from `start` to the reveals: the only place where the rules of play are applied.

Each move is judged by what its author had seen, never by what has arrived here since. That is
why moves may cross on the wire and both players still come to the same game.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from battleship.protocol.commitments import Binding, toss
from battleship.protocol.log import Sight, Stamp
from battleship.protocol.messages import (
    MESSAGES,
    Call,
    Coin,
    Move,
    Ready,
    Replies,
    Resign,
    Reveal,
    SeriesStart,
)
from battleship.protocol.outcome import Lie, Offence
from battleship.rules import shots, turns
from battleship.rules.ruleset import First, Role, Rules
from battleship.rules.shots import ShotGrid
from battleship.rules.square import Square, extent

M = TypeVar("M")

COPIED = Lie(Offence.COPIED_COMMITMENT, "a commitment was copied from the opponent")


class State(StrEnum):
    """Where one player stands, as far as they can see."""

    AGREEING = "agreeing"
    PLACING = "placing"
    TOSSING = "tossing"
    WAITING = "waiting"
    CALLING = "calling"
    REPLYING = "replying"
    REVEALING = "revealing"


MOVES: dict[State, tuple[type, ...]] = {
    State.AGREEING: (),
    State.PLACING: (Ready, Resign),
    State.TOSSING: (Coin, Resign),
    State.WAITING: (Resign,),
    State.CALLING: (Call, Resign),
    State.REPLYING: (Replies, Resign),
    State.REVEALING: (Reveal,),
}
"""What may be sent in each state. Before the end anything else is cheating; after it, void."""


class Said(NamedTuple, Generic[M]):
    """A message, with where in the logs it was said."""

    stamp: Stamp
    message: M


class Played(NamedTuple):
    """One square of a call, with its reply."""

    by: Role
    square: Square
    reply: shots.Reply
    opens_call: bool


class Game:
    """The moves of one game so far, and what each player may do next."""

    def __init__(
        self, rules: Rules, binding: Binding, start: Stamp, series: SeriesStart | None
    ) -> None:
        self.series = series
        self.number, self.rules, self.binding, self.start = binding.game, rules, binding, start
        self.ready: dict[Role, Said[Ready]] = {}
        self.coins: dict[Role, Said[Coin]] = {}
        self.reveals: dict[Role, Said[Reveal]] = {}
        self.first: Role | None = None
        self.played: list[Played] = []
        self.grids = {role: ShotGrid(rules) for role in Role}
        """Each role's own calls."""
        self.call: Call | None = None
        """The call that awaits its reply."""

        # The ways in which a game ends. More than one may hold, if they crossed.
        self.sunk: Role | None = None
        self.resigned: set[Role] = set()
        self.caught: dict[Role, Lie] = {}
        self.forked: dict[Role, Lie] = {}
        self._endings: list[Stamp] = []

        self.caller: Role | None = None
        self._cue: Sequence[Stamp] = ()
        """What the next call or reply must have seen."""

    @property
    def over(self) -> bool:
        return bool(self._endings)

    def state(self, sight: Sight) -> State:
        role = sight.role
        if self._endings and any(map(sight.sees, self._endings)):
            owes = role in self.ready and role not in self.reveals
            return State.REVEALING if owes else State.AGREEING
        if role not in self.ready:
            return State.PLACING
        if self.rules.first is First.COIN and role not in self.coins:
            theirs = self.ready.get(role.other)
            return State.TOSSING if theirs and sight.sees(theirs.stamp) else State.WAITING
        if self.caller is None or not all(map(sight.sees, self._cue)):
            return State.WAITING
        if self.caller is role:
            return State.WAITING if self.call else State.CALLING
        return State.REPLYING if self.call else State.WAITING

    def call_size(self, role: Role) -> int:
        return turns.call_size(self.grids[role], self.grids[role.other])

    def is_void(self, sight: Sight, move: Move) -> bool:
        """Whether the move comes after the end, when it can neither count nor deceive."""
        if not self._endings:
            return False
        state = self.state(sight)
        return state in (State.REVEALING, State.AGREEING) and not isinstance(move, MOVES[state])

    def objection(self, sight: Sight, move: Move) -> Lie | None:
        """What is wrong with a move that is not void, short of the truth of its replies."""
        if not isinstance(move, MOVES[self.state(sight)]):
            what = MESSAGES.types[type(move)]
            if isinstance(move, Call):
                what += f" {_written(move.squares)}"
            return Lie(Offence.OUT_OF_TURN, f"the {what} came out of turn")
        match move:
            case Call():
                return self._check_call(sight.role, move.squares)
            case Replies() if self.call:
                if tuple(shot.square for shot in move.shots) != self.call.squares:
                    called = _written(self.call.squares)
                    return Lie(Offence.BAD_REPLY, f"the reply to {called} was about other squares")
            case Ready():
                theirs = self.ready.get(sight.role.other)
                if theirs and sight.sees(theirs.stamp) and copies(move, theirs.message):
                    return COPIED
            case Coin():
                if self.binding.coin(sight.role, move.value) != self.ready[sight.role].message.coin:
                    return Lie(Offence.FALSE_COIN, "the coin shown was not the coin committed to")
        return None

    def apply(self, stamp: Stamp, sight: Sight, move: Move) -> None:
        """Take in a move that is not void. If it is a cheat's, that ends the game."""
        role = stamp.role
        if lie := self.objection(sight, move):
            self._catch(stamp, lie)
            if isinstance(move, Reveal) and role in self.ready:
                self.reveals[role] = Said(stamp, move)
            return
        match move:
            case Call():
                self.call, self._cue = move, (stamp,)
            case Replies():
                self._reply(stamp, move)
            case Ready():
                self.ready[role] = Said(stamp, move)
                if len(self.ready) == 2 and self.rules.first is not First.COIN:
                    self._open(Role(self.rules.first), [s.stamp for s in self.ready.values()])
            case Coin():
                self.coins[role] = Said(stamp, move)
                if len(self.coins) == 2:
                    one, other = self.coins.values()
                    winner = toss(one.message.value, other.message.value)
                    self._open(winner, [one.stamp, other.stamp])
            case Resign():
                self.resigned.add(role)
                self._endings.append(stamp)
            case Reveal():
                self.reveals[role] = Said(stamp, move)

    def prove_fork(self, stamp: Stamp, number: int) -> None:
        lie = Lie(Offence.FORK, f"two different entries were signed with the number {number}")
        if stamp.role.other not in self.forked:
            self.forked[stamp.role.other] = lie
            self._endings.append(stamp)

    def _open(self, first: Role, cue: Sequence[Stamp]) -> None:
        self.first = self.caller = first
        self._cue = cue

    def _catch(self, stamp: Stamp, lie: Lie) -> None:
        self.caught[stamp.role] = lie
        self._endings.append(stamp)

    def _check_call(self, role: Role, squares: Sequence[Square]) -> Lie | None:
        if len(squares) != (due := self.call_size(role)):
            return Lie(Offence.BAD_CALL, f"{len(squares)} squares were called in place of {due}")
        for index, square in enumerate(squares):
            if not square.on_grid(self.rules.size):
                grid = extent(self.rules.size)
                return Lie(Offence.BAD_CALL, f"{square} was called, off the grid of {grid}")
            if square in self.grids[role].replies or square in squares[:index]:
                return Lie(Offence.BAD_CALL, f"the call {square} was a repeat")
        return None

    def _reply(self, stamp: Stamp, move: Replies) -> None:
        caller = stamp.role.other
        grid = self.grids[caller]
        self.call, self._cue = None, (stamp,)
        for index, (square, said) in enumerate(move.shots):
            reply = turns.as_heard(self.rules, said)
            why = turns.contradiction(grid, square, reply)
            grid.mark(square, reply)
            self.played.append(Played(caller, square, reply, opens_call=index == 0))
            if why:
                text = answered(self.rules, len(self.played), self.played[-1], why)
                self._catch(stamp, Lie(Offence.IMPOSSIBLE_REPLY, text))
                break
        if stamp.role in self.caught:
            self.caller = None
        elif not grid.afloat:
            self.sunk, self.caller = stamp.role, None
            self._endings.append(stamp)
        else:
            self.caller = turns.next_caller(self.rules, caller, move.shots)


def copies(one: Ready, other: Ready) -> bool:
    return one.fleet == other.fleet or one.coin == other.coin


def answered(rules: Rules, number: int, shot: Played, truth: str) -> str:
    named = shots.named_ship(rules, shot.reply)
    which = f", naming the {named.name}" if named else ""
    return f"Shot {number}: {shot.square} was answered {shot.reply}{which}, but {truth}"


def _written(squares: Sequence[Square]) -> str:
    return " ".join(map(str, squares[:24]))
