"""`--plain` at a party, and for a watcher: what is worth a line, of all that keeps changing."""

from battleship.bots.level import Level
from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.player.view import View
from battleship.protocol.outcome import Stage
from battleship.ui import party_words
from battleship.ui.lines.watched import WatchedMatches

_BAR = 20
_STAGES = {
    Stage.PLAYING: "The party is under way.",
    Stage.ENDING: "No more games start. Those under way are being finished.",
}


class PartyLines:
    """Says each thing once. The view has applied each event before it comes here."""

    def __init__(self, view: View) -> None:
        self._view, self._watched = view, WatchedMatches()
        self._before: ev.Standings | None = None
        self._place, self._free = "", ""
        self._hold_ups = party_words.HoldUps()

    def report(self, event: Event) -> list[str]:
        return [*self._report(event), *self._hold_ups.news(event)]

    def _report(self, event: Event) -> list[str]:
        self._watched.apply(event)
        match event:
            case ev.Challenged(by=by):
                answer = (
                    "Type accept or decline."
                    if by is Side.OPPONENT
                    else "To take it back, type withdraw."
                )
                return [party_words.challenge(event), answer]
            case ev.ChallengeOff():
                return [event.message or "The challenge is off."]
            case ev.League() if event.parties and self._before and self._before.stage is Stage.OVER:
                return party_words.league(event)
            # A party's shots would drown its results.
            case ev.Seen() if self._view.standings is None or isinstance(event.event, ev.Connected):
                said = party_words.seen(event.event, self._watched.matches[event.match])
                return [said] if said else []
            case ev.Ruling():
                return [f"{' and '.join(event.players)}: {event.message}"]
            case ev.Readied(ready=False) if self._before and not self._view.phase.in_game:
                return ["You are sitting out. Type next when you want a game."]
            case ev.Started() if self._before and not self._view.friendly:
                return [f"Take over {self._before.clock} seconds for a move, and you forfeit."]
            case ev.ForfeitClock(you=seconds) if self._before and seconds:
                return [f"You forfeit in {seconds} seconds."] * (seconds <= self._before.clock / 2)
            case ev.Standings() if not (self._view.friendly or self._view.phase.in_game):
                before, self._before = self._before, event
                if event.stage is Stage.OVER and not (before and before.stage is Stage.OVER):
                    again = ["To play another tournament, type again."] * (
                        event.stays and self._view.organising
                    )
                    lines = [*party_words.table(event), party_words.podium(event), *again]
                else:
                    lines = self._own_place(event) if event.you else _changes(before, event)
                return lines + self._who_is_free(event)
        return []

    def _who_is_free(self, standings: ev.Standings) -> list[str]:
        if not (standings.you and standings.you.free):
            self._free = ""
            return []
        others = [p.name for p in standings.players if p.free and p != standings.you]
        before, self._free = self._free, ", ".join([*others, *Level])
        return [f"For a friendly match, type challenge and one of: {self._free}."] * (
            self._free != before
        )

    def _own_place(self, standings: ev.Standings) -> list[str]:
        before, self._place = self._place, party_words.own_place(standings)
        return [self._place] if self._place != before else []


def _changes(before: ev.Standings | None, now: ev.Standings) -> list[str]:
    known = {player.name for player in before.players} if before else set()
    lines = [f"{player.name} has joined." for player in now.players if player.name not in known]
    if now.stage in _STAGES and (before is None or before.stage is not now.stage):
        lines.append(_STAGES[now.stage])
    if now.played and now.total and (before is None or before.played != now.played):
        done = _BAR * min(now.played, now.total) // now.total
        lines.append(f"[{'#' * done:.<{_BAR}}] {now.played} of {now.total} games played.")
    return lines
