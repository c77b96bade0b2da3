"""The match page: which of its screens is drawn, where a key goes, and what time does."""

import math

from battleship.player import commands as cmd
from battleship.player.events import Event, LinkState, Started
from battleship.player.interface import Do
from battleship.player.view import Phase
from battleship.ui.pages.match.controls import Controls
from battleship.ui.pages.match.effects import Effects
from battleship.ui.pages.match.game import draw_game
from battleship.ui.pages.match.lobby import draw_lobby
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.pages.match.panels import draw_news
from battleship.ui.pages.match.party import draw_challenge, draw_podium_page, draw_waiting
from battleship.ui.pages.match.repeats import Repeats
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Input
from battleship.ui.widgets.label import short_name

_LAST_MOMENT = 0.3
_LAST_RESULT, _PODIUM = 5.0, 8.0
"""Seconds for which a party that closes shows our last result, and then the podium."""


class MatchPage(Page):
    """A match on the screen, apart from any terminal: its model, and the way to send commands."""

    def __init__(
        self, model: MatchModel, do: Do, *, animate: bool = False, opened_at: float = -math.inf
    ) -> None:
        self._model, self._do = model, do
        self._controls = Controls(model, do)
        self._effects = Effects(animate=animate)
        self._repeats = Repeats(opened_at)
        self._podium_at = math.inf
        self._must_deal = model.view.phase is Phase.PLACING and not model.setup.bot_plays
        """Whether a game has begun for which no random fleet has been asked yet."""

    def note(self, event: Event, now: float) -> None:
        """Act on an event that the model has just applied."""
        if isinstance(event, Started):
            self._must_deal = event.placing and not self._model.setup.bot_plays
        self._effects.note(event, self._model.view, now)

    def leave(self) -> None:
        self._controls.leave()

    def tick(self, now: float) -> float:
        model, view = self._model, self._model.view
        if self._must_deal:
            self._must_deal = False
            if view.phase is Phase.PLACING and not any(view.ships):
                self._do(cmd.Deal())
        wait = min(
            model.clocks.next_tick(now), model.overlay.tick(now) if model.overlay else math.inf
        )
        if model.overlay and model.overlay.done:
            model.close_overlay()
        if model.cursor.last_pick and model.clocks.deadline is not None:
            # The match does not know of this square, and would call one at random in its place.
            spare = model.clocks.deadline - _LAST_MOMENT - now
            wait = min(wait, max(0, spare))
            if spare <= 0:
                last, model.cursor.last_pick = model.cursor.last_pick, None
                self._do(cmd.Fire((last,)))
        wait = min(wait, model.party.next_tick(now))
        if view.ended and model.party.podium_due:
            wait = min(wait, self._end_party(now))
        elif view.ended:
            left_alone = view.phase is Phase.OVER and view.link is LinkState.LEFT
            left_alone &= view.standings is None
            self.done = model.leaving or model.setup.bot_plays or not left_alone
        return min(wait, self._effects.tick(now))

    def _end_party(self, now: float) -> float:
        """The program ends by itself, once the podium has been seen."""
        model = self._model
        if self._podium_at == math.inf:
            model.close_overlay()
            model.question = None
            self._podium_at = now + _LAST_RESULT * (not model.awaits_pairing)
        left = self._podium_at + _PODIUM - now
        self.done = model.leaving or left <= 0
        return self._podium_at - now if now < self._podium_at else left if left > 0 else math.inf

    def press(self, key: Input, now: float) -> None:
        model = self._model
        model.bell.last_key_at = now
        if self._repeats.left_over(key, model.screen, now):
            return
        self._effects.press(key)
        if self._podium_at < math.inf:
            if key == "c-c" or (now >= self._podium_at and isinstance(key, str)):
                self.leave()
            elif isinstance(key, str):
                self._podium_at = now
            return
        if key == "c-c":
            model.close_overlay()
        if overlay := model.overlay:
            overlay.press(key, now)
            if overlay.done:
                model.close_overlay()
        elif not model.leaving:
            self._controls.press(key)

    def draw(self, canvas: Canvas, now: float) -> None:
        model, view = self._model, self._model.view
        if model.overlay:
            model.overlay.draw(canvas, now)
            draw_news(canvas, model, now)
        elif view.standings and (model.shows_podium or now >= self._podium_at):
            draw_podium_page(canvas, model, view.standings, now)
        elif view.challenge:
            draw_challenge(canvas, model, view.challenge)
        elif view.standings and model.awaits_pairing:
            draw_waiting(canvas, model, view.standings, now)
        elif model.has_boards:
            draw_game(canvas, model, self._effects.playing(now), now)
        else:
            draw_lobby(canvas, model, now)
        if view.phase is Phase.YOUR_TURN and not model.setup.bot_plays:
            canvas.title = "Your turn"
        elif view.phase in (Phase.READY, Phase.FIRED, Phase.THEIR_TURN):
            canvas.title = f"Waiting for {short_name(view.opponent)}"
