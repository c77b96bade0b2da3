"""The big screen's page: which of its screens is drawn, what its keys do, and how often."""

import math
from enum import Enum, auto

from rich.region import Region

from battleship.player import commands as cmd
from battleship.player.events import ExitStatus
from battleship.player.interface import Do
from battleship.protocol.outcome import Presence, Stage
from battleship.ui.pages.match.page import MatchPage
from battleship.ui.pages.party import room
from battleship.ui.pages.party.final import draw_final
from battleship.ui.pages.party.games import draw_match
from battleship.ui.pages.party.model import WatcherModel
from battleship.ui.pages.window import column
from battleship.ui.terminal.canvas import BLANK, Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Input, as_key, clicked
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import KeyHint, StatusLine, draw_keys
from battleship.ui.widgets.party import ClickedPlayer, cut_name

FRAME = 1 / 5
"""The least seconds between paints that events ask for, however many shots there are."""
_EFFECT_FRAME = 1 / 15
_LAST_LOOK = 3.0
"""Seconds for which the last game is seen, before the podium."""


class _Asking(Enum):
    """What the organiser has begun, and is yet to confirm."""

    WHOM = auto()
    REMOVE = auto()
    END = auto()
    QUIT = auto()


class WatcherPage(Page):
    """A party or a watched match on the screen, apart from any terminal."""

    def __init__(self, model: WatcherModel, do: Do) -> None:
        self.idle = True
        """Whether no paint is soon due, so that an event must ask for one."""
        self._model, self._do = model, do
        self._lobby = MatchPage(model.lobby, do)
        self._asking: _Asking | None = None
        self._picked = ""
        self._inviting = False
        """Whether how to join covers the games."""
        self._attempt = 0
        self._podium_at = math.inf

    def leave(self) -> None:
        self._model.leaving = True
        if not self._model.view.ended:
            self._do(cmd.Quit())

    def tick(self, now: float) -> float:
        model = self._model
        model.arrange(now)
        if model.is_over and self._podium_at == math.inf:
            self._asking, self._inviting = None, False
            self._podium_at = now + _LAST_LOOK * any(game.ruled for game in model.shown)
        if ended := model.view.ended:
            watched = model.view.standings is None and any(g.view.result for g in model.shown)
            to_see = model.is_over or (watched and ended.status is not ExitStatus.COULD_NOT)
            self.done = model.leaving or model.lobby.leaving or not to_see
        moving = [game.effects.tick(now) < math.inf for game in model.shown]
        changed, model.changed = model.changed, False
        self.idle = not (changed or any(moving))
        if not self.idle:
            return _EFFECT_FRAME if any(moving) else FRAME
        still = not model.admitted or now >= self._podium_at
        return self._lobby.tick(now) if still else 1 - now % 1

    @property
    def _stage(self) -> Stage:
        standings = self._model.view.standings
        return standings.stage if standings else Stage.GATHERING

    @property
    def _removable(self) -> list[str]:
        players = self._model.view.standings.players if self._model.view.standings else ()
        return [player.name for player in players if player.presence is not Presence.REMOVED]

    def press(self, key: Input, now: float) -> None:
        model, pressed = self._model, as_key(key)
        if not model.admitted:
            self._lobby.press(key, now)
        elif model.is_over and now < self._podium_at:
            self._podium_at = now if isinstance(key, str) else self._podium_at
        elif model.is_over or model.view.ended:
            if isinstance(key, str):
                self.leave()
        elif self._asking is _Asking.WHOM:
            self._pick(key)
        elif self._asking:
            self._answer(pressed)
        elif model.view.organising:
            self._organise(pressed)
        elif pressed in ("q", "c-c", "c-d"):
            self.leave()
        elif pressed in ("up", "down", "pageup", "pagedown"):
            model.log.scroll((3 if "page" in pressed else 1) * (1 if "up" in pressed else -1))

    def _organise(self, key: str | None) -> None:
        listening, gathering = self._model.view.listening, self._stage is Stage.GATHERING
        match key:
            case "enter" if gathering:
                self._do(cmd.StartParty())
            case "@" if listening and not listening.links:
                self._do(cmd.InviteBrowser())
                self._inviting = not gathering
            case "@":
                self._attempt += gathering or self._inviting
                self._inviting = not gathering
            case "escape":
                self._inviting = False
            case "r" if self._removable:
                self._asking, self._picked = _Asking.WHOM, self._removable[0]
            case "e" if not gathering:
                self._asking = _Asking.END
            case "q" | "c-c" | "c-d" if self._removable:
                self._asking = _Asking.QUIT
            case "q" | "c-c" | "c-d":
                self.leave()

    def _pick(self, key: Input) -> None:
        names, pressed = self._removable, as_key(key)
        if isinstance(row := clicked(key), ClickedPlayer) and row.name in names:
            self._picked, self._asking = row.name, _Asking.REMOVE
        elif pressed in ("up", "down") and self._picked in names:
            step = 1 if pressed == "down" else -1
            self._picked = names[(names.index(self._picked) + step) % len(names)]
        elif pressed == "enter":
            self._asking = _Asking.REMOVE
        elif pressed in ("escape", "c-c", "q"):
            self._asking = None

    def _answer(self, key: str | None) -> None:
        asking = self._asking
        if key in ("y", "Y", "+") or (key == "c-c" and asking is _Asking.QUIT):
            self._asking = None
            if asking is _Asking.QUIT:
                self.leave()
            else:
                self._do(
                    cmd.EndParty() if asking is _Asking.END else cmd.RemovePlayer(self._picked)
                )
        elif key in ("n", "N", "-", "escape", "c-c"):
            self._asking = None

    def draw(self, canvas: Canvas, now: float) -> None:
        model, standings = self._model, self._model.view.standings
        if not model.admitted:
            self._lobby.draw(canvas, now)
            return
        if standings and now >= self._podium_at:
            draw_final(canvas, standings)
        elif standings is None and model.shown:
            draw_match(canvas, model, model.shown[0], now)
        else:
            self._draw_party(canvas, now)
        draw_keys(canvas, self._keys(), 1)

    def _draw_party(self, canvas: Canvas, now: float) -> None:
        model, standings = self._model, self._model.view.standings
        picked = self._picked if self._asking in (_Asking.WHOM, _Asking.REMOVE) else None
        gathering = self._stage is Stage.GATHERING or self._inviting
        room.draw_header(canvas, model, now)
        if standings and not gathering:
            room.draw_playing(canvas, model, standings, picked, now)
        elif standings and picked is not None:
            room.draw_paged_table(canvas, column(canvas), standings, picked, now)
        else:
            room.draw_gathering(canvas, model, self._attempt)
        if question := self._question():
            canvas.fill(Region(0, canvas.height - 2, canvas.width, 1), BLANK)
            canvas.draw(question, 0, canvas.height - 2)
        else:
            room.draw_footer(
                canvas, model, now, joining=self._stage is Stage.PLAYING and not gathering
            )

    def _question(self) -> StatusLine | None:
        match self._asking:
            case _Asking.WHOM:
                return StatusLine("REMOVE", colours.ACT, "Pick a player from the table.")
            case _Asking.REMOVE:
                text = f"{cut_name(self._picked, 24)} forfeits any game, and cannot come back."
                return StatusLine("REMOVE?", colours.BAD, text)
            case _Asking.END if self._stage is Stage.ENDING:
                return StatusLine("STOP?", colours.BAD, "The games under way count for nobody.")
            case _Asking.END:
                text = "No more games start, and those under way are finished."
                return StatusLine("END?", colours.BAD, text)
            case _Asking.QUIT:
                text = "The party is saved, and the same command carries on."
                return StatusLine("QUIT?", colours.BAD, text)
        return None

    def _keys(self) -> list[KeyHint]:
        model, back = self._model, KeyHint("escape", "back")
        if self._asking is _Asking.WHOM:
            return [KeyHint("↑↓", "choose"), KeyHint("enter", "remove"), back]
        if self._asking:
            return [KeyHint("y", "yes"), KeyHint("escape", "no")]
        if model.is_over or model.view.ended:
            return [KeyHint("enter", "leave")]
        if not (listening := model.view.listening):
            scroll = [KeyHint("↑↓", "scroll")] * (model.view.standings is None)
            return [*scroll, KeyHint("q", "leave")]
        gathering = self._stage is Stage.GATHERING
        keys = [KeyHint("enter", "start")] * gathering + [back] * self._inviting
        if not (listening.links and (gathering or self._inviting)):
            keys.append(KeyHint("@", "QR code for phones"))
        elif len(listening.links) > 1:
            keys.append(KeyHint("@", "another address"))
        keys += [KeyHint("r", "remove a player")] * bool(self._removable)
        end = KeyHint("e", "stop the games" if self._stage is Stage.ENDING else "end early")
        return [*keys, *[end] * (not gathering), KeyHint("q", "quit")]
