"""The full-screen player of a match."""

import math
import time
from typing import Self

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import Event, LinkState
from battleship.player.interface import Do
from battleship.player.view import Phase
from battleship.ui.look import Look
from battleship.ui.screen.boards import short
from battleship.ui.screen.canvas import Canvas
from battleship.ui.screen.controls import Controls
from battleship.ui.screen.display import Display, Page
from battleship.ui.screen.farewell import farewell
from battleship.ui.screen.game import draw_game
from battleship.ui.screen.help import HelpPage
from battleship.ui.screen.lobby import draw_lobby
from battleship.ui.screen.state import State
from battleship.ui.screen.status import next_tick, status
from battleship.ui.terminal.keys import Input

_ATTENTIVE = 5.0
"""Seconds after a key in which a player who faces a bot is taken to be still looking."""
_LAST_MOMENT = 0.3


class MatchPage(Page):
    """A match on the screen, apart from any terminal."""

    def __init__(self, *, watching: bool = False) -> None:
        self.state = State(watching=watching)
        self.wants_attention = False
        """Set when the match has come to need the player, for whoever rings the bell to clear."""
        self._do: Do | None = None
        self._controls: Controls | None = None
        self._over: Page | None = None
        self._must_deal = self._leaving = False
        self._last_key = -math.inf

    def connect(self, do: Do) -> None:
        self._do = do
        self._controls = Controls(self.state, do, self._open, self.leave)

    def show(self, event: Event) -> None:
        state, view = self.state, self.state.view
        before = view.phase
        state.apply(event)
        match event:
            case ev.Started():
                self._must_deal = event.placing and not state.watching
                if not isinstance(self._over, HelpPage):
                    self._over = None
            case ev.Failed():
                self._over = None
        turn_came = isinstance(event, ev.YourTurn) and before in (Phase.THEIR_TURN, Phase.READY)
        guest_came = isinstance(event, ev.Connected) and view.listening is not None
        if (turn_came or guest_came) and not state.watching:
            looking = state.against_bot and time.monotonic() - self._last_key < _ATTENTIVE
            self.wants_attention |= not looking

    def dismiss(self) -> None:
        self._leaving = True

    def leave(self) -> None:
        self.dismiss()
        if self._do and not self.state.view.ended:
            self._do(cmd.Quit())

    def tick(self) -> float:
        view = self.state.view
        if self._must_deal and self._do:
            self._must_deal = False
            if view.phase is Phase.PLACING and not any(view.ships):
                self._do(cmd.Deal())
        wait = next_tick(self.state)
        if self._do and self.state.last_pick and self.state.deadline is not None:
            # The match does not know of this square, and would call one at random in its place.
            spare = self.state.deadline - _LAST_MOMENT - time.monotonic()
            wait = min(wait, max(0, spare))
            if spare <= 0:
                last, self.state.last_pick = self.state.last_pick, None
                self._do(cmd.Fire((last,)))
        if view.ended:
            left_alone = view.phase is Phase.OVER and view.link is LinkState.LEFT
            self.done = self._leaving or self.state.watching or not left_alone
        return wait

    def press(self, key: Input) -> None:
        self._last_key = time.monotonic()
        if key == "c-c":
            self._over = None
        if over := self._over:
            over.press(key)
            if over.done:
                self._over = None
        elif self._controls and not self._leaving:
            self._controls.press(key)

    def draw(self, canvas: Canvas) -> None:
        state, view = self.state, self.state.view
        badge, pen, _ = status(state)
        if self._over:
            self._over.draw(canvas)
            if view.phase.in_game:
                canvas.write(canvas.width - len(badge) - 2, 0, (f" {badge} ", pen))
        elif state.at_sea:
            draw_game(canvas, state)
        else:
            draw_lobby(canvas, state)
        if view.phase is Phase.YOUR_TURN and not state.watching:
            canvas.title = "Your turn - Battleship"
        elif view.phase in (Phase.READY, Phase.FIRED, Phase.THEIR_TURN):
            canvas.title = f"Waiting for {short(view.opponent)} - Battleship"

    def _open(self, page: Page) -> None:
        self._over = page


class Screen:
    """A `Player`. Entering takes over the terminal; leaving gives it back, with the result."""

    def __init__(self, look: Look, *, watching: bool = False) -> None:
        """`watching` means that a bot has this seat, so that only help and leaving work."""
        self._look = look
        self._page = MatchPage(watching=watching)
        self._display = Display(look, self._page)

    def __enter__(self) -> Self:
        self._display.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._display.__exit__()
        terminal = self._display.terminal
        lines = farewell(self._page.state, self._display.theme, terminal.size()[0])
        terminal.write("".join(f"{line}\r\n" for line in lines))

    def paint(self) -> None:
        self._display.paint()

    def show(self, event: Event) -> None:
        self._page.show(event)
        if self._page.wants_attention:
            self._page.wants_attention = False
            if self._look.bell:
                self._display.ring()
        self._display.refresh()

    def dismiss(self) -> None:
        """Make `play` return as soon as the match has ended, whatever is left to look at."""
        self._page.dismiss()
        self._display.refresh()

    async def play(self, do: Do) -> None:
        self._page.connect(do)
        await self._display.run()
