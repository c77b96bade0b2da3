"""From keys to commands. No letter is a shortcut while it could be a column."""

from collections.abc import Callable
from contextlib import suppress

from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.interface import Do
from battleship.player.view import Phase
from battleship.rules.notation import Misshapen, Unclear, parse_ship
from battleship.rules.ruleset import MAX_SHIPS
from battleship.rules.square import Square
from battleship.ui import grammar
from battleship.ui.screen import ink
from battleship.ui.screen.aiming import SALVO_FULL, Aiming, typed_aim
from battleship.ui.screen.display import Page
from battleship.ui.screen.help import HelpPage
from battleship.ui.screen.placing import Placing
from battleship.ui.screen.rulesform import RulesForm
from battleship.ui.screen.state import Question, State
from battleship.ui.terminal.keys import ARROWS, WHEEL, Gesture, Input, Mouse, Paste

_SCROLL = {"pageup": 3, "pagedown": -3}


class Controls:
    def __init__(
        self, state: State, do: Do, open_page: Callable[[Page], None], leave: Callable[[], None]
    ) -> None:
        self._state, self._do, self._open, self._leave = state, do, open_page, leave
        self._placing, self._aiming = Placing(state, do), Aiming(state, do)

    def press(self, key: Input) -> None:
        state = self._state
        if not isinstance(key, Mouse) or key.gesture is Gesture.PRESS:
            state.remark = None
            if state.at_sea:
                state.file_notices()
        if state.question:
            self._answer(key)
        elif key == "c-c" or (key == "c-d" and not state.line.text and not state.chatting):
            self._ask_to_leave()
        elif isinstance(key, str) and key in _SCROLL:
            self._scroll(_SCROLL[key])
        elif state.watching:
            if key == "?":
                self._open(HelpPage(state.view))
        elif state.chatting and not isinstance(key, Mouse):
            self._chat(key)
        elif isinstance(key, Mouse):
            self._mouse(key)
        elif state.line.text or not (self._shortcut(key) or key == " "):
            self._edit(key)

    def _answer(self, key: Input) -> None:
        state = self._state
        match state.question, key.lower() if isinstance(key, str) else key:
            case Question.LEAVE, "y" | "enter" | "c-c":
                self._leave()
            case Question.LEAVE, "r" if state.view.phase.in_game and not state.watching:
                state.question = Question.RESIGN
            case Question.RESIGN, "y":
                state.question = None
                self._do(cmd.ResignGame())
            case Question.RESIGN, "c-c":
                state.question = Question.LEAVE
            case _, "n" | "escape":
                state.question = None

    def _ask_to_leave(self) -> None:
        view = self._state.view
        if not view.ended and (view.phase.in_game or view.phase is Phase.AUDITING):
            self._state.question = Question.LEAVE
        else:
            self._leave()

    def _scroll(self, lines: int) -> None:
        self._state.calls.scroll(lines)
        self._state.chat.scroll(lines)

    def _chat(self, key: Input) -> None:
        state = self._state
        if key not in ("enter", "escape") and (key != "backspace" or state.message.text):
            state.message.press(key)
            return
        state.chatting = False
        if key == "enter" and (text := state.message.take().strip()):
            self._do(cmd.Say(text))
            if state.remark:
                # It was refused. Give it back to be shortened, and not typed again.
                state.message.insert(text)
                state.chatting = True

    def _mouse(self, mouse: Mouse) -> None:
        # A click while chatting is still a click, so that nobody is stuck there by mouse.
        if self._shortcut(mouse) or mouse.gesture not in WHEEL:
            return
        up = mouse.gesture is Gesture.WHEEL_UP
        if mouse.spot:
            self._state.windows[mouse.spot.side].scroll(-1 if up else 1)
        else:
            self._scroll(1 if up else -1)

    def _shortcut(self, key: Input) -> bool:
        state, phase = self._state, self._state.view.phase
        if key == "?":
            self._open(HelpPage(state.view))
        elif key == "/" and phase.value >= Phase.AGREEING.value and not state.view.ended:
            state.chatting = True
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
        """Several lines that are each a ship are a fleet. Placing can be undone, unlike a call."""
        if isinstance(key, Paste) and len(key.text) <= grammar.MAX_LINE:
            lines = [line for line in key.text.splitlines() if line.strip()]
            with suppress(Unclear, Misshapen):
                if 1 < len(lines) <= MAX_SHIPS:
                    self._do(cmd.PlaceFleet(tuple(map(parse_ship, lines))))
                    return True
        return False

    def _choose(self, key: Input) -> bool:
        state, games = self._state, len(self._state.view.found.games)
        match key:
            case "up" | "down" if games:
                state.choice = (state.choice + (1 if key == "down" else -1)) % games
            case "enter" if games:
                self._do(cmd.Choose(state.choice))
            case str() if key.startswith("game "):
                self._do(cmd.Choose(int(key.removeprefix("game "))))
            case _:
                return False
        return True

    def _between_games(self, key: Input) -> bool:
        state, view = self._state, self._state.view
        offered = Side.OPPONENT in view.offers
        match key:
            case "tab" if state.finished and view.phase is Phase.OVER:
                from battleship.ui.screen.review import ReviewPage

                self._open(ReviewPage(state.finished))
            case str() if key in ARROWS:
                for window in state.windows.values():
                    window.scroll(ARROWS[key][1], ARROWS[key][0])
            case "enter" | "escape" if view.ended:
                self._leave()
            case _ if view.ended:
                return False
            # Not Enter after a game: it may still be on its way down from the last call.
            case " " | "enter" if key == " " or view.phase is Phase.AGREEING:
                if view.needs_you:
                    self._do(cmd.Answer(accept=True) if offered else cmd.Propose({}))
            case "-" if offered:
                self._do(cmd.Answer(accept=False))
            case "+":
                self._open(RulesForm(view, self._do))
            case _:
                return False
        return True

    def _edit(self, key: Input) -> None:
        state = self._state
        aim = typed_aim(state.line.text) if state.view.phase.in_game else None
        if state.held and key in (" ", "enter") and state.line.text in ("r", "R"):
            state.line.take()
            self._placing.press(" ")
        elif key == "enter":
            self._submit(state.line.take())
        elif key == "escape":
            state.line.take()
        elif aim and not aim.earlier and isinstance(key, str) and key in ARROWS:
            state.line.take()
            if not state.held:
                state.point_at(aim.lit.within(state.cursor))
            self._shortcut(key)
        else:
            state.line.press(key)
            if state.held and state.line.text in ("r", "R"):
                # People try R to rotate, but it has to stay free for "random" and "ready".
                state.remark = "Space turns the ship.", ink.ACCENT

    def _submit(self, line: str) -> None:
        state = self._state
        request = grammar.parse(line, state.view)
        if state.view.phase is Phase.PLACING and isinstance(request, cmd.Unreadable):
            # With the grid in front of them, people leave out the word "place".
            with suppress(Unclear, Misshapen):
                request = cmd.PlaceShip(parse_ship(line))
        match request:
            case cmd.Unreadable(message=grammar.NOT_A_COMMAND):
                state.complain("That is not a square like C7. Press / to chat, or ? for help.")
            case None:
                pass
            case grammar.ShowHelp():
                self._open(HelpPage(state.view))
            case grammar.ShowBoard():
                state.remark = "Both grids are always in view here.", ink.STRONG
            case cmd.Quit():
                self._ask_to_leave()
            case cmd.ResignGame() if state.view.phase.in_game:
                state.question = Question.RESIGN
            case cmd.Fire() if state.last_pick:
                state.complain(SALVO_FULL)
            case cmd.Remove() if state.last_pick:
                self._aiming.take_back(request.square)
            case _ if state.view.ended:
                state.complain("The match is over. Press Enter to leave.")
            case cmd.PlaceShip(ship=ship):
                self._do(cmd.PlaceShip(ship, again=True), line)
                if not state.remark and (placed := state.view.own_ship(ship.first)):
                    state.remark = f"The {placed.name} is on {ship}.", ink.ACCENT
            case _:
                if isinstance(request, cmd.Clear):
                    state.last_pick = None
                if isinstance(request, cmd.FixFleet) and state.held:
                    self._placing.press("enter")
                    if state.held:
                        return
                if isinstance(request, cmd.Fire) and state.view.phase.in_game:
                    self._keep_aim(request.squares[-1])
                self._do(request, line)

    def _keep_aim(self, square: Square) -> None:
        """A square typed out of turn stays under the cursor, one Enter from being called."""
        state = self._state
        if state.pointed_side is Side.OPPONENT and square.on_grid(state.view.rules.size):
            state.point_at(square)
        else:
            state.pointing = False
