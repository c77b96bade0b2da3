"""`--plain`: short sentences with no cursor movement, for screen readers and pipes."""

from battleship.player import events as ev
from battleship.player.commands import Why
from battleship.player.events import Event, Side
from battleship.player.view import View
from battleship.protocol.outcome import Presence
from battleship.rules.fleet import missing_lengths
from battleship.rules.square import Square, extent
from battleship.ui import party_words, qr_encoding, words
from battleship.ui.grammar import Query, ShowHelp, ShowStandings, help_for
from battleship.ui.lines.output import Output
from battleship.ui.lines.party import PartyLines
from battleship.ui.words import count, listed

_BROWSER_WARNING = "The browser will warn that the page is not private. Go on past that."


class PlainWriter:
    """Tells each event in sentences."""

    def __init__(self, output: Output, *, prompts: bool = True, recorded: bool = False) -> None:
        """With `prompts` it says what to type, unless the game is a recorded one."""
        self.view, self._output = View(), output
        self._party = PartyLines(self.view)
        self._prompts, self._recorded = prompts and not recorded, recorded
        self._listened = self._at_result = False

    def show(self, event: Event) -> None:
        self.view.apply(event)
        if isinstance(event, ev.Failed):
            self._output.error(event.message)
            return
        lines = [*self._report(event), *self._party.report(event)]
        if self._prompts and (prompt := self._prompt(event)):
            lines.append(prompt)
        self._listened |= isinstance(event, ev.Listening)
        if lines:
            self._output.say(*lines)

    def answer(self, request: Query, typed: str) -> None:
        view = self.view
        if isinstance(request, ShowHelp):
            rules = view.standings.rules if view.standings else view.rules
            commands = (f"{line}: {meaning}." for line, meaning in help_for(view))
            self._output.say(*words.explain_rules(rules), *commands)
        elif isinstance(request, ShowStandings):
            self._output.say(*party_words.table(view.standings) if view.standings else ())
        elif not view.game:
            self.show(ev.Rejected(typed, Why.NOT_NOW, "There are no boards until a game begins."))
        elif not Square(request.column or 0, request.row or 0).on_grid(view.rules.size):
            message = f"The grid runs from {extent(view.rules.size)}."
            self.show(ev.Rejected(typed, Why.OFF_GRID, message))
        else:
            from battleship.ui.lines.readout import read_out  # the first line need not wait for it

            self._output.say(*read_out(request, view))

    def _report(self, event: Event) -> list[str]:
        view = self.view
        match event:
            case ev.Listening():
                others = [f"Or, if that fails: {line}" for line in event.lines[1:4]]
                whom = "A party" if event.party else "Waiting for a guest"
                where = "each player's" if event.party else "the other"
                return [
                    f"{whom}, on {words.rules_in_full(event.rules)}. On {where} machine, type:",
                    event.lines[0],
                    *others,
                    *(f"Or, in a browser, open: {link}" for link in event.links[:4]),
                    *[_BROWSER_WARNING] * bool(event.links),
                    *[words.QUICK] * (event.rules.is_classic and not event.party),
                    *["To watch, type watch in place of join."] * event.watchers,
                ]
            case ev.Invitation() if self._output.look.ascii_only:
                return ["A QR code cannot be drawn in lines of ASCII. Use the link."]
            case ev.Invitation():
                return [
                    f"A QR code of the link follows. {qr_encoding.USE_CAMERA}",
                    *qr_encoding.in_blocks(qr_encoding.modules(event.link)),
                ]
            case ev.GamesFound():
                return _games(event)
            case ev.Drafted() | ev.FleetFixed():
                named = zip(view.ships, view.names, strict=True)
                ships = listed(f"{name.name} {ship}" for ship, name in named if ship)
                fixed = isinstance(event, ev.FleetFixed)
                return [f"Your fleet is fixed: {ships}." if fixed else f"Placed: {ships}."]
            case ev.Picked():
                return [f"Salvo so far: {listed(event.squares)}. {event.left} more to call."]
            case ev.Countdown() if event.seconds:
                return [f"You have {event.seconds:.0f} seconds."]
            case ev.GameOver():
                return _ending(event, view)
            case ev.Connected() if self._recorded:
                return [f"{event.name} against {event.opponent}, as {event.name} saw it."]
            case ev.Landed() if self._recorded:
                return [f"{event.number}. {words.sentence(event, view)}"]
        sentence = words.sentence(event, view)
        if sentence and isinstance(event, ev.Notice | ev.Rejected):
            return sentence.split("\n", 1)
        return [sentence] if sentence else []

    def _prompt(self, event: Event) -> str | None:
        view = self.view
        match event:
            case ev.Listening(party=True):
                return "Type start when everyone is here, browser for a QR code, or help."
            case ev.Listening() if event.links and not self._listened:
                return "Type browser for a QR code."
            case ev.GamesFound() if event.games:
                return "Type a game's number to join it."
            case ev.Offered(by=Side.OPPONENT, watchers=True):
                return "Type accept, decline, or rematch --no-watchers to play unwatched."
            case ev.Offered(by=Side.OPPONENT):
                return "Type accept, decline, or rematch with other house rules."
            case ev.Declined() if view.declined:
                return "Type rematch with other house rules, or quit."
            case ev.Started() if event.placing:
                return (
                    f"Place ships of length {listed(view.rules.ships)} on "
                    f"{extent(view.rules.size)}, like place A1-A{view.rules.ships[0]}, "
                    "or type random. Type help for more."
                )
            case ev.Drafted():
                left = missing_lengths(view.rules, filter(None, view.ships))
                return f"Still to place: length {listed(left)}." if left else "Type ready to begin."
            case ev.FleetFixed() if not view.opponent_ready:
                return f"Waiting for {view.opponent}."
            case ev.YourTurn():
                return f"Your turn. Call {count(event.shots, 'square')}."
            case ev.GameOver() if view.at_party:
                self._at_result = True  # the standings will say if there is another game
            case ev.Readied():
                self._at_result = False
            case ev.Standings(you=ev.Standing(presence=Presence.RESTING)) if event.next:
                asking, self._at_result = self._at_result, False
                return "Type next when you are ready for another game." if asking else None
            case ev.GameOver(series=None) | ev.MatchOver():
                return f"Type rematch, or {'lobby' if view.friendly else 'quit'}."
            case ev.GameOver(series=ev.Series(best_of, _, score)) if max(score) <= best_of // 2:
                standing = f"you {score.you}, {view.opponent} {score.opponent}"
                return f"Best of {best_of}: {standing}. Type rematch for the next game."
        return None


def _games(found: ev.GamesFound) -> list[str]:
    if not found.games:
        return found.advice.splitlines() or ["Looking for games on this network."]
    return [
        f"{number}. {game.name}, {words.nearby(game)}: battleship join {game.address}"
        for number, game in enumerate(found.games, 1)
    ]


def _ending(over: ev.GameOver, view: View) -> list[str]:
    from battleship.ui.lines.readout import grids

    return [
        *grids(view),
        over.message,
        f"You: {words.tally(view, Side.YOU)}. {view.opponent}: {words.tally(view, Side.OPPONENT)}.",
        f"Score: you {over.score.you}, {view.opponent} {over.score.opponent}.",
        *[words.all_time(view)] * any(view.earlier),
    ]
