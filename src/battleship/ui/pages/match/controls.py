"""From keys to commands. No letter is a shortcut while it could be a column."""

from dataclasses import asdict
from typing import Any

from battleship.notation.fleetfile import BadFleetFile, FleetFile
from battleship.notation.squares import fold
from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.interface import Do
from battleship.player.view import Phase, View
from battleship.rules.ruleset import First
from battleship.rules.square import Square
from battleship.ui import grammar
from battleship.ui.houserules import as_options
from battleship.ui.pages.help import HelpPage
from battleship.ui.pages.match.aiming import SALVO_FULL, Aim, Aiming, typed_aim
from battleship.ui.pages.match.at_party import TO_LOBBY
from battleship.ui.pages.match.invitation import press_invitation_key, show_invitation
from battleship.ui.pages.match.lobby import GameLine
from battleship.ui.pages.match.model import RENAME, MatchModel, Question
from battleship.ui.pages.match.party import press_party_key
from battleship.ui.pages.match.placing import Placing
from battleship.ui.pages.rules import RulesPage
from battleship.ui.terminal.keys import ARROWS, WHEEL, Gesture, Input, Mouse, Paste, is_press
from battleship.ui.widgets import colours
from battleship.ui.widgets.grid import GridSquare

_SCROLL = {"pageup": 3, "pagedown": -3}
_SYMBOLS = tuple("=@+-*&!#")
"""Each is a shortcut on some screen, and only a code can begin with one."""


class Controls:
    """Every key of the match page, when no other page covers it."""

    def __init__(self, model: MatchModel, do: Do) -> None:
        self._model, self._do = model, do
        self._placing, self._aiming = Placing(model, do), Aiming(model, do)

    def leave(self) -> None:
        self._model.leaving = True
        if not self._model.view.ended:
            self._do(cmd.Quit())

    def press(self, key: Input) -> None:
        model = self._model
        if is_press(key):
            model.news.remark = model.log.unread = None
            stray, model.typing.stray = model.typing.stray, ""
            if key == "/" and stray:
                model.typing.message.insert(stray)
            if model.has_boards:
                model.news.move_notices_to(model.log)
        if model.question:
            self._answer(key)
        elif key == "c-c" or (key == "c-d" and not model.typing.under_way):
            self._ask_to_leave()
        elif isinstance(key, str) and key in _SCROLL:
            model.log.scroll(_SCROLL[key])
        elif key == "f1" or (key == "?" and model.setup.bot_plays):
            model.overlay = HelpPage(model.view)
        elif press_invitation_key(model, key, self._do) or model.setup.bot_plays:
            pass
        elif model.typing.chatting and not isinstance(key, Mouse):
            self._chat(key)
        elif isinstance(key, Mouse):
            self._mouse(key)
        elif model.typing.line.text or not (self._shortcut(key) or key == " "):
            self._edit(key)

    def _answer(self, key: Input) -> None:
        """Each answer also has a key that is on every layout, and is no part of a call.

        No letter leads from leaving to resigning, or a word typed by mistake could.
        """
        model = self._model
        match model.question, fold(key).lower() if isinstance(key, str) else key:
            case Question.LEAVE, "y" | "+" | "enter" | "c-c":
                self.leave()
            case Question.LEAVE, "tab" if model.may_resign:
                model.question = Question.RESIGN
            case Question.RESIGN, "y" | "+":
                model.question = None
                self._do(cmd.ResignGame())
            case Question.RESIGN, "c-c":
                model.question = Question.LEAVE
            case _, "n" | "-" | "escape":
                model.question = None

    def _ask_to_leave(self) -> None:
        view, unsent = self._model.view, self._model.typing.message.text
        if not view.ended and (view.phase.before_verdict or unsent):
            self._model.question = Question.LEAVE
        else:
            self.leave()

    @property
    def _may_chat(self) -> bool:
        view = self._model.view
        return view.phase.value >= Phase.AGREEING.value and not view.ended

    def _chat(self, key: Input) -> None:
        model = self._model
        if key not in ("enter", "escape") and (key != "backspace" or model.typing.message.text):
            model.typing.message.press(key)
            return
        model.typing.chatting = False
        if key == "enter" and (text := model.typing.message.take().strip()):
            self._do(cmd.Say(text))
            if model.news.remark:
                # It was refused. Give it back to be shortened, and not typed again.
                model.typing.message.insert(text)
                model.typing.chatting = True

    def _mouse(self, mouse: Mouse) -> None:
        # A click while chatting is still a click, so that nobody is stuck there by mouse.
        if self._shortcut(mouse) or mouse.gesture not in WHEEL:
            return
        up = mouse.gesture is Gesture.WHEEL_UP
        if isinstance(mouse.target, GridSquare):
            self._model.grids.viewports[mouse.target.side].scroll(-1 if up else 1)
        else:
            self._model.log.scroll(1 if up else -1)

    def _shortcut(self, key: Input) -> bool:
        model, phase = self._model, self._model.view.phase
        if key == "?":
            model.overlay = HelpPage(model.view)
        elif key == RENAME and model.setup.login_name:
            model.typing.line.insert("name ")
        elif key == TO_LOBBY and model.may_part:
            self._do(cmd.ToLobby())
        elif model.view.at_party and not phase.in_game and press_party_key(model, key, self._do):
            pass
        elif key == "/" and self._may_chat:
            model.typing.chatting = True
        elif phase is Phase.PLACING:
            return self._paste_fleet(key) or self._placing.press(key)
        elif phase.in_game:
            return self._aiming.press(key)
        elif phase is Phase.CHOOSING:
            return self._choose(key)
        else:
            return phase.between_games and self._between_games(key)
        return True

    def _paste_fleet(self, key: Input) -> bool:
        """Several lines are read as a fleet file. Placing can be undone, unlike a call."""
        if not isinstance(key, Paste) or len(key.text.strip().splitlines()) < 2:
            return False
        rules = self._model.view.rules
        try:
            file = FleetFile.of_text("The paste", key.text)
            self._do(cmd.PlaceFleet(tuple(file.ships(rules))))
        except BadFleetFile as error:
            self._model.news.complain(str(error))
        return True

    def _choose(self, key: Input) -> bool:
        model, games = self._model, len(self._model.view.found.games)
        match key:
            case "up" | "down" if games:
                model.search.choice = (model.search.choice + (1 if key == "down" else -1)) % games
            case "enter" if games:
                self._do(cmd.Choose(model.search.choice))
            case Mouse(Gesture.PRESS, target=GameLine(number)):
                self._do(cmd.Choose(number))
            case _:
                return False
        return True

    def _between_games(self, key: Input) -> bool:
        model, view = self._model, self._model.view
        offered = Side.OPPONENT in view.offers
        match key:
            case "tab" if model.finished and view.phase is Phase.OVER:
                from battleship.ui.pages.review import ReviewPage

                model.overlay = ReviewPage(model.finished, model.setup.home)
            case str() if key in ARROWS:
                for viewport in model.grids.viewports.values():
                    viewport.scroll(ARROWS[key][1], ARROWS[key][0])
            case "enter" | "escape" if view.ended:
                self.leave()
            case _ if view.ended:
                return False
            case " " | "enter" if offered and view.seat_is_free:
                model.news.complain(f"{view.opponent} has left, so their offer must wait for them.")
            # Not Enter after a game: it may still be on its way down from the last call.
            case "enter" if view.phase is Phase.OVER:
                if offered:
                    model.news.remark = "After a game, it is Space that accepts.", colours.ACCENT
            case " " | "enter":
                if view.needs_you:
                    self._do(cmd.Answer(accept=True) if offered else cmd.Propose(_as_played(view)))
            case "-" if offered:
                self._do(cmd.Answer(accept=False))
            case "*" if offered and view.offers[Side.OPPONENT].watchers:
                self._do(cmd.Propose({"watchers": False}))
            case "+":
                model.overlay = RulesPage.for_match(
                    view, model.offer, model.setup.level, self._offer
                )
            case _:
                return False
        return True

    def _offer(self, values: dict[str, Any]) -> None:
        model, changes = self._model, dict(values)
        level, hints = changes.pop("level", None), None
        if level:
            # In solo that row is the player's own choice, and no house rule.
            hints, changes["hints"] = values["hints"], values["hints"] and model.view.rules.hints
        if level is not model.setup.level:
            options = as_options(changes | {"hints": None if hints else False})
            model.next_command = ["solo", "--level", level, *options]
            self.leave()
            return
        if changes["first"] is None:
            del changes["first"]
        self._do(cmd.Propose(_as_played(model.view) | changes, hints))

    def _edit(self, key: Input) -> None:
        model, line = self._model, self._model.typing.line
        aim = typed_aim(line.text) if model.view.phase.in_game else None
        if model.cursor.held and key in (" ", "enter") and line.text in ("r", "R"):
            line.take()
            self._placing.press(" ")
        elif key == "enter":
            self._submit(line.take())
        elif key in _SYMBOLS and not line.text and model.view.phase is not Phase.CODE:
            model.news.complain(f"The {key} key does nothing just now.")
        elif key == "escape" or _may_be_escape(key, line.text):
            line.take()
        elif aim and not aim.earlier and _takes_typed_square(key, aim):
            line.take()
            if not model.cursor.held:
                model.cursor.point_at(aim.highlight.within(model.cursor.square))
            self._shortcut(key)
        else:
            line.press(key)
            if model.cursor.held and line.text in ("r", "R"):
                # People try R to rotate, but it has to stay free for "random" and "ready".
                model.news.remark = "Space turns the ship.", colours.ACCENT

    def _misunderstand(self, line: str) -> None:
        """Words are kept for the chat, but nothing with a digit, which could be part of a fleet."""
        model = self._model
        is_talk = " " in line.strip() and not any(map(str.isdigit, line))
        if is_talk and self._may_chat and not model.typing.message.text:
            model.typing.stray = line
            model.news.complain("Not sent. To say that in the chat, press / and then Enter.")
        elif model.view.phase is Phase.PLACING:
            model.news.complain("That is unclear. Try place D4-D6, random or ready, or / to chat.")
        else:
            what = "a square like C7" if model.view.phase.in_game else "one of the keys below"
            model.news.complain(f"That is not {what}. Press / to chat, or ? for help.")

    def _submit(self, line: str) -> None:
        model = self._model
        request = grammar.parse(line, model.view)
        several = isinstance(request, cmd.Fire) and len(request.squares) > 1
        if model.view.phase is Phase.PLACING and (several or isinstance(request, cmd.Unreadable)):
            # With the grid in front of them, people leave out the word "place".
            request = grammar.parse_as_ship(line, model.view) or request
        match request:
            case _ if request in (grammar.NOT_A_COMMAND, grammar.NOT_A_PLACING):
                self._misunderstand(line)
            case None:
                pass
            case grammar.ShowHelp():
                model.overlay = HelpPage(model.view)
            case grammar.ShowBoard():
                model.news.remark = "Both grids are always in view here.", colours.STRONG
            case grammar.ShowStandings():
                model.news.remark = "The standings are shown between games.", colours.STRONG
            case cmd.InviteBrowser():
                show_invitation(model, self._do)
            case cmd.Quit():
                self._ask_to_leave()
            case cmd.ResignGame() if model.view.phase.in_game:
                model.question = Question.RESIGN
            case cmd.Fire() if model.cursor.last_pick:
                model.news.complain(SALVO_FULL)
            case cmd.Remove() if model.cursor.last_pick:
                self._aiming.take_back(request.square)
            case _ if model.view.ended:
                model.news.complain("The match is over. Press Enter to leave.")
            case cmd.PlaceShip(ship=ship):
                self._do(cmd.PlaceShip(ship, again=True), line)
                if not model.news.remark and (placed := model.view.own_ship(ship.first)):
                    model.news.remark = f"The {placed.name} is on {ship}.", colours.ACCENT
            case _:
                if isinstance(request, cmd.Clear):
                    model.cursor.last_pick = None
                if isinstance(request, cmd.FixFleet) and model.cursor.held:
                    self._placing.press("enter")
                    if model.cursor.held:
                        return
                if isinstance(request, cmd.Fire) and model.view.phase.in_game:
                    self._keep_aim(request.squares[-1])
                    if self._aiming.warns_of(request.squares):
                        # One square waits under the cursor, and several on the line.
                        model.typing.line.insert(line * several)
                        return
                self._do(request, line)

    def _keep_aim(self, square: Square) -> None:
        """A square typed out of turn stays under the cursor, one Enter from being called."""
        model = self._model
        if model.cursor.side is Side.OPPONENT and square.on_grid(model.view.rules.size):
            model.cursor.point_at(square)
        else:
            model.cursor.shown = False


def _as_played(view: View) -> dict[str, Any]:
    """What makes an offer a rematch again, where the match would repeat one that was declined."""
    if not (view.declined and view.game):
        return {}
    first = view.rules.first
    if view.first:
        first = First(view.role.other if view.first is Side.YOU else view.role)
    return asdict(view.rules) | {"first": first, "best_of": view.best_of}


def _takes_typed_square(key: Input, aim: Aim) -> bool:
    """Whether this key moves the cursor to what has been typed, and acts from there."""
    return isinstance(key, str) and (key in ARROWS or (key == "." and None not in aim.highlight))


def _may_be_escape(key: Input, line: str) -> bool:
    """Whether Alt and a key is better taken for a quick Esc, which clears the line.

    If it were passed over, A, Esc, C, 7 would call A7.
    """
    moves_by_word = key in ("m-b", "m-f", "m-d", "m-backspace") and " " in line
    return isinstance(key, str) and key.startswith("m-") and not moves_by_word
