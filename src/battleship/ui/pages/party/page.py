"""The big screen's page: which of its screens is drawn, what its keys do, and how often."""

import math
from collections.abc import Callable
from enum import Enum, auto

from rich.region import Region

from battleship.player import commands as cmd
from battleship.player.events import ExitStatus
from battleship.player.interface import Do
from battleship.protocol.outcome import Presence, Stage
from battleship.ui import party_words
from battleship.ui.pages.match.page import MatchPage
from battleship.ui.pages.match.repeats import Repeats
from battleship.ui.pages.party import room
from battleship.ui.pages.party.final import draw_final
from battleship.ui.pages.party.form import PartyForm
from battleship.ui.pages.party.games import draw_match
from battleship.ui.pages.party.gathering import draw_gathering
from battleship.ui.pages.party.model import Scene, WatcherModel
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
_QUIT_KEYS = ("q", "c-c", "c-d")


class _Asking(Enum):
    """What the organiser has begun, and is yet to confirm."""

    WHOM = auto()
    REMOVE = auto()
    END = auto()
    GO_ON = auto()
    SEASON = auto()
    QUIT = auto()


class WatcherPage(Page):
    """A party or a watched match on the screen, apart from any terminal."""

    def __init__(self, model: WatcherModel, do: Do, open_link: Callable[[str], None]) -> None:
        """`open_link` opens one in this machine's browser."""
        self.idle = True
        """Whether no paint is soon due, so that an event must ask for one."""
        self._model, self._do, self._open_link = model, do, open_link
        self._lobby, self._repeats = MatchPage(model.lobby, do), Repeats(-math.inf)
        self._asking: _Asking | None = None
        self._form: PartyForm | None = None
        self._picked = ""
        self._inviting = False
        """Whether how to join covers the games."""
        self._attempt = 0
        self._wants_browser = False
        """Whether the page is to be opened here, once it has a link."""

    def leave(self) -> None:
        self._model.leaving = True
        if not self._model.view.ended:
            self._do(cmd.Quit())

    def tick(self, now: float) -> float:
        model, listening = self._model, self._model.view.listening
        model.arrange(now)
        self._drop_what_is_outdated()
        if self._wants_browser and listening and listening.links:
            self._wants_browser = False
            self._open_link(listening.links[0])
        if ended := model.view.ended:
            watched = model.view.standings is None and any(g.view.result for g in model.shown)
            to_see = model.is_over or (watched and ended.status is not ExitStatus.COULD_NOT)
            self.done = model.leaving or model.lobby.leaving or not to_see
        moving = [game.effects.tick(now) < math.inf for game in model.shown]
        changed, model.changed = model.changed, False
        self.idle = not (changed or any(moving))
        if not self.idle:
            return _EFFECT_FRAME if any(moving) else FRAME
        still = not model.admitted or (ended and model.scene(now) is Scene.PODIUM)
        return self._lobby.tick(now) if still else 1 - now % 1

    def _drop_what_is_outdated(self) -> None:
        under_way = self._model.is_under_way
        still_holds = {
            _Asking.END: under_way,
            _Asking.GO_ON: bool(self._awaited),
            _Asking.SEASON: not under_way,
        }
        if self._model.view.ended or (self._asking and not still_holds.get(self._asking, True)):
            self._asking = None
        if self._form and (self._form.done or under_way):
            self._form = None
        self._inviting &= under_way

    @property
    def _awaited(self) -> str:
        standings = self._model.view.standings
        return party_words.awaited(standings) if standings and not standings.paused else ""

    @property
    def _removable(self) -> list[str]:
        players = self._model.view.standings.players if self._model.view.standings else ()
        return [player.name for player in players if player.presence is not Presence.REMOVED]

    def press(self, key: Input, now: float) -> None:
        model, pressed, scene = self._model, as_key(key), self._model.scene(now)
        if not model.admitted:
            self._lobby.press(key, now)
        elif self._repeats.left_over(key, (scene, self._asking, self._form), now):
            pass
        elif self._form:
            self._form.press("escape" if key == "c-c" else key, now)
        elif self._asking is _Asking.WHOM:
            self._pick(key)
        elif self._asking:
            self._answer(pressed)
        elif scene is Scene.LAST_GAME:
            if isinstance(key, str):
                model.show_podium(now)
        elif model.view.ended:
            if isinstance(key, str):
                self.leave()
        elif pressed == "tab" and model.is_over:
            model.podium = (-math.inf, -math.inf) if scene is Scene.PODIUM else (now, math.inf)
        elif model.view.organising:
            self._organise(pressed, scene)
        elif pressed in _QUIT_KEYS:
            self.leave()
        elif pressed in ("up", "down", "pageup", "pagedown"):
            model.log.scroll((3 if "page" in pressed else 1) * (1 if "up" in pressed else -1))

    def _organise(self, key: str | None, scene: Scene) -> None:
        model, view, between = self._model, self._model.view, not self._model.is_under_way
        has_link = bool(view.listening and view.listening.links)
        match key:
            case "enter" if between:
                self._do(cmd.PlayAgain() if model.is_over else cmd.StartParty())
            case "+" if between and view.arranged:
                self._form = PartyForm(view.arranged, view, self._do)
            case "n" if between and view.league and view.league.parties:
                self._asking = _Asking.SEASON
            case "b":
                self._wants_browser = True
                if not has_link:
                    self._do(cmd.InviteBrowser())
            case "@":
                self._attempt += has_link and (scene is Scene.ROOM or self._inviting)
                self._inviting, model.podium = not between, (-math.inf, -math.inf)
                if not has_link:
                    self._do(cmd.InviteBrowser())
            case "escape":
                self._inviting = False
            case "r" if self._removable:
                self._asking, self._picked = _Asking.WHOM, self._removable[0]
            case "e" if not between:
                self._asking = _Asking.GO_ON if self._awaited else _Asking.END
            case _ if key in _QUIT_KEYS and self._removable:
                self._asking = _Asking.QUIT
            case _ if key in _QUIT_KEYS:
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
            match asking:
                case _Asking.QUIT:
                    self.leave()
                case _Asking.REMOVE:
                    self._do(cmd.RemovePlayer(self._picked))
                case _Asking.SEASON:
                    self._do(cmd.NewSeason())
                case _:
                    self._do(cmd.EndParty())
        elif key in ("n", "N", "-", "escape", "c-c"):
            self._asking = None

    def draw(self, canvas: Canvas, now: float) -> None:
        model = self._model
        if covering := (self._form if model.admitted else self._lobby):
            covering.draw(canvas, now)
            return
        if model.view.standings is None and model.shown:
            draw_match(canvas, model, model.shown[0], now)
        else:
            self._draw_party(canvas, model.scene(now), now)
        draw_keys(canvas, self._keys(model.scene(now)), 1)

    def _draw_party(self, canvas: Canvas, scene: Scene, now: float) -> None:
        model, standings = self._model, self._model.view.standings
        picked = self._picked if self._asking in (_Asking.WHOM, _Asking.REMOVE) else None
        games = scene in (Scene.GAMES, Scene.LAST_GAME) and not self._inviting
        room.draw_header(canvas, model, now)
        if standings and games:
            room.draw_playing(canvas, model, standings, picked, now)
        elif standings and picked is not None:
            room.draw_paged_table(canvas, column(canvas), standings, picked, now)
        elif standings and scene is Scene.PODIUM:
            draw_final(canvas, standings)
        else:
            draw_gathering(canvas, model, self._attempt, now)
        if question := self._question():
            canvas.fill(Region(0, canvas.height - 2, canvas.width, 1), BLANK)
            canvas.draw(question, 0, canvas.height - 2)
        else:
            room.draw_footer(canvas, model, scene, now)

    def _question(self) -> StatusLine | None:
        standings = self._model.view.standings
        match self._asking:
            case _Asking.WHOM:
                return StatusLine("REMOVE", colours.ACT, "Pick a player from the table.")
            case _Asking.REMOVE:
                text = f"{cut_name(self._picked, 24)} forfeits any game, and cannot come back."
                return StatusLine("REMOVE?", colours.BAD, text)
            case _Asking.END if standings and standings.stage is Stage.ENDING:
                return StatusLine("STOP?", colours.BAD, "The games under way count for nobody.")
            case _Asking.END:
                text = "No more games start, and those under way are finished."
                return StatusLine("END?", colours.BAD, text)
            case _Asking.GO_ON:
                text = f"The final standings follow, without waiting for {self._awaited}."
                return StatusLine("GO ON?", colours.BAD, text)
            case _Asking.SEASON:
                text = "The league begins afresh. Past parties stay in the history."
                return StatusLine("NEW SEASON?", colours.BAD, text)
            case _Asking.QUIT if self._model.is_over:
                text = "The room closes. Its results stay in the history."
                return StatusLine("QUIT?", colours.BAD, text)
            case _Asking.QUIT:
                text = "It is saved: the same command, less any --new, carries on."
                return StatusLine("QUIT?", colours.BAD, text)
        return None

    def _keys(self, scene: Scene) -> list[KeyHint]:
        model, view = self._model, self._model.view
        if self._asking is _Asking.WHOM:
            return [KeyHint("↑↓", "choose"), KeyHint("enter", "remove"), KeyHint("escape", "back")]
        if self._asking:
            return [KeyHint("y", "yes"), KeyHint("escape", "no")]
        if scene is Scene.LAST_GAME:
            return [KeyHint("enter", "final standings")]
        if view.ended:
            return [KeyHint("enter", "leave")]
        other = [KeyHint("tab", "room" if scene is Scene.PODIUM else "podium")] * model.is_over
        if not view.listening:
            scroll = [KeyHint("↑↓", "scroll")] * (view.standings is None)
            return [*scroll, *other, KeyHint("q", "leave")]
        links = view.listening.links
        code = [KeyHint("@", "QR code")]
        if links and (scene is Scene.ROOM or self._inviting):
            code = [KeyHint("@", "another address")] * (len(links) > 1)
        remove = [KeyHint("r", "remove")] * bool(self._removable)
        here, leave = KeyHint("b", "play here"), KeyHint("q", "quit")
        if model.is_under_way:
            back = [KeyHint("escape", "back")] * self._inviting
            return [*back, *code, here, *remove, KeyHint("e", self._ending()), leave]
        start = KeyHint("enter", "play again" if model.is_over else "start a tournament")
        season = [KeyHint("n", "new season")] * bool(
            scene is Scene.ROOM and view.league and view.league.parties
        )
        first, last = ([], code) if links else (code, [])
        return [start, KeyHint("+", "set up"), *first, *other, *season, *last, *remove, here, leave]

    def _ending(self) -> str:
        standings = self._model.view.standings
        if standings and standings.stage is Stage.ENDING:
            return "stop the games"
        return "go on without them" if self._awaited else "end early"
