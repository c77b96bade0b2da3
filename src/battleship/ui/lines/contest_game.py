"""One game of a contest, told as it is played, among whatever the bots print."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from battleship.contest.child import Printed
from battleship.contest.fixtures import Called, Outcome, Placed, Won
from battleship.player import events as ev
from battleship.player.events import Side
from battleship.protocol.outcome import Reason, Verdict
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import First, Role, Rules
from battleship.ui import review_words, words
from battleship.ui.lines.jsonlines import JsonWriter
from battleship.ui.lines.output import Output
from battleship.ui.lines.plain import PlainWriter
from battleship.ui.printable import printable

_SHARED = (
    "The two fleets are the same on purpose. Bots that do not place their own are given one fleet, "
    "so that neither has an easier one to find."
)


class GameTeller:
    """Turns a game's news into the events that a player in one bot's seat would be shown."""

    def __init__(
        self, output: Output, names: Sequence[str], rules: Rules, number: int, *, ours: int
    ) -> None:
        """`names` has ours and then the opponent's. `ours` is 0 if we call first, and else 1."""
        self._output, self._ours = output, ours
        writer = JsonWriter(output) if output.as_json else PlainWriter(output, recorded=True)
        self._show, self.view = writer.show, writer.view
        self._their_fleet: Fleet | None = None
        self._shared = self._line_is_open = False
        self._show(ev.Connected(names[1], True, False, Role.HOST, "", names[0]))
        rules = replace(rules, first=First.GUEST if ours else First.HOST)
        self._show(ev.Started(number, rules, ev.Score(), hints=False, placing=False))

    def hear(self, news: Printed | Placed | Called | Won) -> None:
        if isinstance(news, Printed):
            self._print(news)
            return
        self.end_line()
        match news:
            case Placed(fleets, shared):
                self._their_fleet, self._shared = fleets[1 - self._ours], shared
                self._show(ev.FleetFixed(fleets[self._ours]))
            case Called(side, shots):
                for index, shot in enumerate(shots):
                    number = len(self.view.shots) + 1
                    self._land(ev.Landed(number, self._side(side), *shot, opens_call=not index))
            case Won(side):
                self._end(self._side(side), Reason.SUNK)
                loser = self._name(self._side(side).other)
                self._show(ev.Notice(f"{loser} plays on alone, so that its shots can be counted."))

    def conclude(self, outcome: Outcome) -> review_words.Study | None:
        """Returns the review, unless we failed or fired no shot, or the game was a forfeit."""
        self.end_line()
        view = self.view
        if view.result is None:
            self._end(
                None if outcome.winner is None else self._side(outcome.winner), Reason.FORFEIT
            )
            return None
        if outcome.faults[self._ours] or not view.grids[Side.YOU].replies:
            return None
        *_, study = review_words.studying(view, None)
        assert study
        if not self._output.as_json:
            shots = outcome.shots_to_sink[self._ours]
            needed = [f"{view.name} needed {shots} shots to sink the fleet."] if shots else []
            lessons = (f"{lesson.text} {lesson.advice}" for lesson in study.lessons)
            summary = review_words.summary(view, Side.YOU, study.reviews[Side.YOU])
            self._output.say(*needed, "", *summary, "", study.headline, *lessons)
        return study

    def end_line(self) -> None:
        """If a bot or a debugger has left one open."""
        self._print("\n" * self._line_is_open)

    def _land(self, shot: ev.Landed) -> None:
        if self._output.as_json:
            self._show(shot)
            return
        self.view.apply(shot)
        own_number = len(self.view.grids[shot.by].replies)  # which is how the lessons count
        self._output.say(f"{own_number}. {words.sentence(shot, self.view)}")

    def _end(self, winner: Side | None, reason: Reason) -> None:
        how = " by forfeit" * (reason is Reason.FORFEIT)
        message = f"{self._name(winner)} wins{how}." if winner else "Both bots forfeit."
        if self._their_fleet or self._output.as_json:
            score = ev.Score(int(winner is Side.YOU), int(winner is Side.OPPONENT))
            fleet, game = self._their_fleet, self.view.game
            self._show(
                ev.GameOver(game, winner, reason, Verdict.VERIFIED, fleet, score, None, message)
            )
            if self._shared:
                self._show(ev.Notice(_SHARED))
        else:  # there are no boards to draw
            self._output.say(message)

    def _side(self, side: int) -> Side:
        return Side.YOU if side == self._ours else Side.OPPONENT

    def _name(self, side: Side) -> str:
        return self.view.name if side is Side.YOU else self.view.opponent

    def _print(self, text: str) -> None:
        """As text and never as terminal control, and apart from any JSON."""
        lines = text.expandtabs().split("\n")
        safe = "\n".join(printable(line, ascii_only=self._output.look.ascii_only) for line in lines)
        if not self._output.as_json:
            self._output.write(safe)
        elif sys.stderr:
            print(safe, end="", file=sys.stderr, flush=True)
        if text:
            self._line_is_open = not text.endswith("\n")
