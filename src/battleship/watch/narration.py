"""A match as someone with no fleet sees it: every shot, and no ship until it is revealed."""

from collections.abc import Iterator
from dataclasses import replace

from battleship.match import narration
from battleship.match.narration import Narrator
from battleship.player import events as ev
from battleship.player.events import Event
from battleship.protocol.game import Game
from battleship.protocol.log import Entry
from battleship.protocol.messages import Chat
from battleship.protocol.outcome import Result, Verdict
from battleship.protocol.record import Record
from battleship.rules.ruleset import Role

_HOST = Role.HOST


class WatcherNarrator:
    """Tells a match as a player's events, with the host as "you". Each comes inside a `Seen`."""

    def __init__(self, record: Record, *, friendly: bool = False) -> None:
        self._friendly = friendly
        self._record, self._referee = record, record.referee
        self._narrator: Narrator | None = None
        self._results: dict[int, Result] = {}

    @property
    def verdicts(self) -> list[Verdict]:
        results = map(self._referee.result, self._referee.games)
        return [result.verdict if result else Verdict.UNVERIFIED for result in results]

    @property
    def awaits_reveal(self) -> bool:
        game = self._referee.game
        return game is not None and game.over and game.number not in self._results

    def introduce(self) -> list[ev.Seen]:
        """Who is playing, and whatever the logs already hold of the newest game."""
        heading = self._record.heading
        guest, key = heading.guest, heading.pairing.fingerprint(Role.GUEST)
        met = ev.Connected(
            guest.name, guest.bot, False, _HOST, key, heading.host.name, friendly=self._friendly
        )
        return self._seen([met, *self._follow(waiting=True)])

    def news(self, entry: Entry | None = None, *, waiting: bool = True) -> list[ev.Seen]:
        """What follows from an entry just applied. Unless `waiting`, no reveal is waited for."""
        said = entry is not None and isinstance(entry.body.message, Chat)
        chat = [narration.chatted(entry, _HOST)] if entry and said else []
        return self._seen([*self._follow(waiting=waiting), *chat])

    def _seen(self, events: list[Event]) -> list[ev.Seen]:
        return [ev.Seen(self._record.heading.pairing.id, event) for event in events]

    def _follow(self, *, waiting: bool) -> Iterator[Event]:
        game = self._referee.game
        if game is None:
            return
        for last in self._referee.games[-2:-1]:
            yield from self._verdict(last)
        if self._narrator is None or self._narrator.game is not game:
            self._narrator = Narrator(game, _HOST)
            yield narration.started(self._referee, game, _HOST, hints=False, placing=False)
        if result := self._referee.result(game):
            yield from self._narrator.news(None)
            if not (waiting and result.withheld and game.number not in self._results):
                yield from self._narrator.news(narration.revealed(game, _HOST))
                yield from self._verdict(game)
            return
        yield from self._narrator.news(None)
        if self._narrator.turn_has_changed():
            yield ev.YourTurn(game.call_size(_HOST)) if game.caller is _HOST else ev.TheirTurn()

    def _verdict(self, game: Game) -> Iterator[Event]:
        result = self._referee.result(game)
        if result and result != self._results.get(game.number):
            self._results[game.number] = result
            over = narration.game_over(self._record, game, result, _HOST, None)
            names = {role: self._record.heading.person(role).name for role in Role}
            yield replace(over, message=narration.verdict_sentence(game, result, names))
            yield from narration.match_over(over)
