"""A player's side of challenges: making one, answering one, and hearing what became of it."""

from collections.abc import Callable
from dataclasses import replace

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.commands import Rejection, Why
from battleship.player.events import Event, Side
from battleship.protocol import limits
from battleship.protocol.outcome import CallOff
from battleship.protocol.party_frames import CalledOff, Challenge, ChallengeAnswer, PartyFrame
from battleship.rules.placement import check_playable
from battleship.rules.ruleset import BadRules, Rules

_CUT_OFF = "The challenge has lapsed, since the connection to the organiser was lost."


class Challenger:
    """Holds the one challenge that stands. It lasts for one connection."""

    def __init__(self, post: Callable[[PartyFrame], None], show: Callable[[Event], None]) -> None:
        self._post, self._show = post, show
        self._standing: Challenge | None = None
        self._typed = ""
        """Our last challenge as it was typed, in case the organiser refuses it."""
        self._unanswered = False

    def challenge(self, command: cmd.Challenge, usual: Rules, typed: str) -> None:
        changes = {key: value for key, value in command.changes.items() if key != "watchers"}
        best_of, name = changes.pop("best_of", 1), command.opponent
        if limits.clipped(name, limits.NAME_BYTES + 8) != name:
            raise Rejection(Why.UNCLEAR, "Nobody here has that name.")
        try:
            check_playable(rules := replace(usual, **changes))
        except BadRules as error:
            raise Rejection(Why.UNCLEAR, str(error)) from None
        self._typed, self._unanswered = typed, True
        self._post(Challenge(name, rules, best_of, command.computer or None))
        self._show(ev.Asked())

    def answer(self, *, accept: bool) -> None:
        challenge = self._standing
        if challenge is None or challenge.number is None or (accept and challenge.yours):
            raise Rejection(Why.NOT_NOW, "There is no challenge to answer.")
        if accept and isinstance(challenge.rules, Rules):
            try:
                check_playable(challenge.rules)
            except BadRules as error:
                self._post(ChallengeAnswer(challenge.number, accept=False))
                raise Rejection(Why.UNCLEAR, str(error)) from None
        self._post(ChallengeAnswer(challenge.number, accept))
        self._show(ev.Asked())

    def take(self, frame: Challenge | CalledOff) -> None:
        by = Side.YOU if frame.yours else Side.OPPONENT
        match frame:
            case Challenge(opponent, Rules() as rules, best_of):
                self._standing = frame
                self._unanswered &= not frame.yours
                self._show(ev.Challenged(by, opponent, rules, best_of))
            case Challenge(number=int(number)):  # on a later release's rules
                self._post(ChallengeAnswer(number, accept=False))
            case CalledOff(CallOff.REFUSED):
                self._unanswered = False
                self._show(ev.Rejected(self._typed, Why.NOT_NOW, frame.message))
            case CalledOff() if self._standing:
                self._standing = None
                self._show(ev.ChallengeOff(by, frame.message))

    def paired(self) -> None:
        self._standing, self._unanswered = None, False

    def cut_off(self) -> None:
        """The connection has ended, and any challenge with it."""
        if self._standing:
            self._show(ev.ChallengeOff(Side.OPPONENT, _CUT_OFF))
        elif self._unanswered:
            self._show(ev.Rejected(self._typed, Why.NOT_NOW, _CUT_OFF))
