"""The organiser's form: the house rules, and how the next tournament is to be played."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from battleship.bots.level import Level
from battleship.player import commands as cmd
from battleship.player.events import Arranged
from battleship.player.interface import Do
from battleship.player.view import View
from battleship.protocol import limits
from battleship.ui import party_words
from battleship.ui.houserules import LONGEST_CLOCK, MOST_MINUTES, MOST_ROUNDS, HouseRule, rules_of
from battleship.ui.pages.rules import RulesPage
from battleship.ui.widgets import colours
from battleship.ui.widgets.label import Styled
from battleship.ui.words import count

_TYPED = "Or type any number."
_OWN_ROWS = {
    "rounds": HouseRule(
        "Rounds", "", choices=(1, 2, 3, 5, 10), shown=lambda n: count(n, "round"), typed=_TYPED
    ),
    "minutes": HouseRule(
        "Time limit",
        "",
        choices=(0, 15, 30, 45, 60, 90, 120),
        shown=lambda minutes: f"{minutes:g} min" if minutes else "none",
        typed=_TYPED,
    ),
    "clock": HouseRule(
        "Forfeit after", "", choices=(30, 60, 90, 120, 300), shown="{} s".format, typed=_TYPED
    ),
    **{
        level.value: HouseRule(
            f"{level.capitalize()} computer",
            "",
            choices=range(5),
            shown=lambda seats: count(seats, "seat") if seats else "no seat",
            typed=_TYPED,
        )
        for level in Level
    },
}


class PartyForm(RulesPage):
    """Enter arranges the tournament that it shows. Its note says how long that will take."""

    def __init__(self, arranged: Arranged, view: View, do: Do) -> None:
        values = asdict(arranged.rules) | {"best_of": 1, "minutes": arranged.minutes or 0}
        values |= {"rounds": arranged.rounds, "clock": arranged.clock}
        values |= {level.value: arranged.bots.count(level) for level in Level}
        super().__init__(values, self._arrange, "keep", {}, title="The next tournament")
        # A party shares out the first call, and has rounds in place of a series.
        kept = {name: row for name, row in self._rows.items() if name not in ("first", "best_of")}
        self._rows = kept | _OWN_ROWS
        self._before, self._party, self._do = arranged, view, do

    def _arrange(self, values: Mapping[str, Any]) -> None:
        plan = self._plan(values)
        self._do(cmd.Arrange(plan.rules, plan.rounds, plan.minutes, plan.clock, plan.bots))

    def _plan(self, values: Mapping[str, Any]) -> Arranged:
        """The computers that stay keep their order, by which the party knows them."""
        wanted, bots = Counter({level.value: values[level] for level in Level}), []
        for level in (*self._before.bots, *wanted.elements()):
            if level not in list(Level):  # a bot's file, which has no row here
                bots.append(level)
            elif wanted[level]:
                wanted[level] -= 1
                bots.append(level)
        times = {"rounds": values["rounds"], "minutes": values["minutes"] or None}
        terms = {"rules": rules_of(values), "clock": values["clock"], "bots": tuple(bots)}
        return replace(self._before, **times, **terms)

    def _fault(self) -> str:
        values = self._values
        if not 1 <= values["rounds"] <= MOST_ROUNDS:
            return f"A tournament has 1 to {MOST_ROUNDS:,} rounds."
        if values["minutes"] > MOST_MINUTES:
            return f"The time limit is at most {MOST_MINUTES:,} minutes."
        if not 1 <= values["clock"] <= LONGEST_CLOCK:
            return f"A forfeit comes after 1 to {LONGEST_CLOCK:,} seconds."
        if sum(values[level] for level in Level) > limits.PLAYERS:
            return f"A party holds {limits.PLAYERS} players."
        return super()._fault()

    def _note(self) -> Styled:
        text, style = super()._note()
        if style is colours.WARNING:
            return text, style
        plan, standings = self._plan(self._values), self._party.standings
        here = party_words.expected(standings) if standings else 0
        players = max(0, here - len(self._before.bots)) + len(plan.bots)
        length = party_words.length(plan, players) or "too few for a tournament"
        return f"{count(players, 'player')}: {length}. {text}", colours.STRONG
