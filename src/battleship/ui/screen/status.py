"""What is going on, in a badge and a sentence, and the keys that work now."""

import math
import time
from typing import NamedTuple

from battleship.player import events as ev
from battleship.player.events import LinkState, Side
from battleship.player.view import Phase
from battleship.protocol.outcome import Verdict
from battleship.ui import words
from battleship.ui.screen import ink
from battleship.ui.screen.boards import short
from battleship.ui.screen.canvas import Box, Canvas
from battleship.ui.screen.chrome import HELP, LEAVE, Binding
from battleship.ui.screen.ink import Ink
from battleship.ui.screen.placing import fault
from battleship.ui.screen.state import Question, State
from battleship.ui.text import count, listed

_CHAT = Binding("/", "chat")
_HURRY = 5


class Status(NamedTuple):
    badge: str
    pen: Ink
    detail: str = ""


def status(state: State) -> Status:
    view, them = state.view, short(state.view.opponent)
    if state.question is Question.LEAVE:
        return Status("LEAVE?", ink.BAD, "Press y to leave. To carry on later: battleship resume")
    if state.question is Question.RESIGN:
        return Status("RESIGN?", ink.BAD, f"Press y to give this game to {them}.")
    match view.phase:
        case Phase.YOUR_TURN if view.link is not LinkState.RESTORED:
            return Status("YOUR TURN", ink.ACT, f"{them} is away. A call goes when they are back.")
        case Phase.READY | Phase.FIRED | Phase.THEIR_TURN if view.link is not LinkState.RESTORED:
            return Status("PAUSED", ink.WAIT, f"{them} is away.")
        case Phase.PLACING if state.held:
            name = view.names[state.held.number].name
            if reason := fault(state, state.held):
                return Status("NO ROOM", ink.BAD, f"{reason}.")
            return Status("MOVING", ink.ACT, f"The {name} fits on {state.held.ship}.")
        case Phase.PLACING:
            if missing := [n.name for n, s in zip(view.names, view.ships, strict=True) if not s]:
                return Status("PLACE YOUR FLEET", ink.ACT, f"Still to place: {listed(missing)}.")
            return Status("PLACE YOUR FLEET", ink.ACT, "Press Enter to keep it, or move any ship.")
        case Phase.READY:
            detail = "Starting." if view.opponent_ready else f"Waiting for {them} to place ships."
            return Status("READY", ink.WAIT, detail)
        case Phase.YOUR_TURN:
            return Status("YOUR TURN", ink.ACT, _what_to_call(state))
        case Phase.FIRED:
            return Status("FIRED", ink.WAIT, f"{listed(view.picked)}: waiting for the reply.")
        case Phase.THEIR_TURN:
            return Status("THEIR TURN", ink.WAIT, f"{them} is taking aim.")
        case Phase.AUDITING:
            return Status("CHECKING", ink.WAIT, f"Waiting for {them} to reveal their fleet.")
        case Phase.OVER if view.result:
            return Status(*outcome(view.result), _what_next(state))
        case Phase.AGREEING if view.needs_you:
            what = "accept these rules" if Side.OPPONENT in view.offers else "offer them again"
            return Status("YOUR ANSWER", ink.ACT, f"Press Enter to {what}, or + for others.")
        case Phase.AGREEING:
            return Status("WAITING", ink.WAIT, f"{them} is looking at the rules.")
    return Status("WAITING", ink.WAIT)


def outcome(result: ev.GameOver) -> tuple[str, Ink]:
    doubt = ", UNVERIFIED" if result.verdict is Verdict.UNVERIFIED else ""
    if result.winner is None:
        return f"NO WINNER{doubt}", ink.WAIT
    if result.winner is Side.YOU:
        return f"YOU WIN{doubt}", ink.GOOD
    return f"YOU LOSE{doubt}", ink.BAD


def _what_to_call(state: State) -> str:
    if state.watching:
        return "Your bot is taking aim."
    if state.last_pick:
        return f"Salvo ready: {listed(state.picks)}. Enter fires."
    if state.in_salvo and state.picks:
        return f"Salvo: {listed(state.picks)}, and {state.view.to_call} more."
    if state.in_salvo:
        return f"Pick {count(state.view.to_call, 'square')} for your salvo."
    return "Call a square: type it, use the arrows, or click."


def _what_next(state: State) -> str:
    view, them = state.view, short(state.view.opponent)
    if view.ended or view.link is LinkState.LEFT:
        return f"{them} has left."
    if Side.OPPONENT in view.offers:
        return f"{them} wants a rematch."
    if Side.YOU in view.offers:
        return f"Waiting for {them} to answer."
    return "" if state.watching else "Press Space to play again."


def draw_status(canvas: Canvas, box: Box, state: State) -> None:
    badge, pen, detail = status(state)
    end = box.x + box.width
    if state.deadline is not None:
        seconds = max(0, math.ceil(state.deadline - time.monotonic()))
        clock = f" {seconds // 60}:{seconds % 60:02} "
        end -= len(clock) + 1
        canvas.write(end + 1, box.y, (clock, ink.BAD if seconds <= _HURRY else ink.WAIT))
    x = canvas.write(box.x, box.y, (f" {badge} ", pen)) + 1
    canvas.write(x, box.y, (detail, ink.TEXT), width=end - x)


def link_line(state: State) -> str | None:
    view = state.view
    if view.link is LinkState.RESTORED or (view.link is LinkState.LEFT and not view.phase.in_game):
        return None
    return words.sentence(ev.LinkChanged(view.link, time.monotonic() - state.silent_since), view)


def next_tick(state: State) -> float:
    """Seconds until a clock on the screen reads differently."""
    now, waits = time.monotonic(), [math.inf]
    if state.deadline is not None and state.deadline > now:
        waits.append((state.deadline - now) % 1)
    if state.view.link is LinkState.LOST and not state.view.ended:
        # The silence is rounded to the nearest second.
        waits.append((state.silent_since + 0.5 - now) % 1)
    return min(waits)


def bindings(state: State) -> list[Binding]:
    if state.question is Question.LEAVE:
        may_resign = state.view.phase.in_game and not state.watching
        resign = [Binding("r", "resign instead")] * may_resign
        return [Binding("y", "leave"), Binding("n", "stay"), *resign]
    if state.question is Question.RESIGN:
        return [Binding("y", "resign"), Binding("n", "play on")]
    if state.watching:
        return [HELP, LEAVE]
    if state.chatting:
        return [Binding("enter", "send"), Binding("escape", "back to the game"), LEAVE]
    if state.line.text:
        return [Binding("enter", "go"), Binding("escape", "clear"), LEAVE]
    return [*_phase_bindings(state), HELP, LEAVE]


def _phase_bindings(state: State) -> list[Binding]:
    view = state.view
    hints = [Binding("!", "hint"), Binding("#", "odds")] * view.hints
    aim = Binding("←↑↓→", "aim")
    match view.phase:
        case Phase.PLACING if state.held:
            return [
                *(Binding("←↑↓→", "move"), Binding(" ", "turn"), Binding("enter", "drop")),
                *(Binding("escape", "put back"), Binding("tab", "next")),
            ]
        case Phase.PLACING:
            ready = Binding("enter", "ready")
            return [ready, Binding("tab", "move a ship"), Binding("*", "shuffle"), _CHAT]
        case Phase.YOUR_TURN if state.last_pick:
            return [Binding("enter", "fire the salvo"), Binding("backspace", "take back"), _CHAT]
        case Phase.YOUR_TURN if state.in_salvo:
            undo = [Binding("backspace", "take back")] if state.picks else [aim]
            return [Binding("enter", "pick"), *undo, *hints, _CHAT]
        case Phase.YOUR_TURN:
            return [Binding("enter", "fire"), aim, *hints, _CHAT]
        case Phase.READY | Phase.FIRED | Phase.THEIR_TURN:
            return [aim, *hints[1:], _CHAT]
        case Phase.AUDITING:
            return [_CHAT]
        case Phase.CHOOSING if view.found.games:
            return [Binding("enter", "join"), Binding("↑↓", "choose")]
        case Phase.OVER if view.ended:
            return [Binding("tab", "review")]
        case Phase.OVER | Phase.AGREEING:
            over = view.phase is Phase.OVER
            yes = " " if over else "enter"
            if Side.OPPONENT in view.offers:
                answers = [Binding(yes, "accept"), Binding("-", "decline")]
            else:
                answers = [Binding(yes, "rematch" if over else "offer again")] * view.needs_you
            review = [Binding("tab", "review")] * over
            return [*answers, Binding("+", "other rules"), *review, _CHAT]
    return []


def draw_input(canvas: Canvas, box: Box, state: State) -> None:
    if state.watching or state.question:
        return
    if state.chatting:
        prompt = f"Say to {short(state.view.opponent)} › "
        state.message.draw(canvas, box.x, box.y, box.width, prompt, "")
    else:
        state.line.draw(canvas, box.x, box.y, box.width, "› ", _example(state))


def _example(state: State) -> str:
    match state.view.phase:
        case Phase.PLACING:
            return "or type: place D4-D6"
        case phase if phase.in_game and state.pointing:
            return str(state.cursor)
        case Phase.YOUR_TURN:
            return "like C5"
        case _:
            return ""
