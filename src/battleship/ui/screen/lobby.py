"""Draws the screens before the first game: waiting, choosing a game, a code, and house rules."""

from typing import NamedTuple

from battleship.player.events import Side
from battleship.player.view import Phase
from battleship.ui import words
from battleship.ui.screen import art, ink
from battleship.ui.screen.boards import short
from battleship.ui.screen.canvas import Box, Canvas, Cells
from battleship.ui.screen.chrome import column, draw_header, draw_keys
from battleship.ui.screen.game import draw_history, score
from battleship.ui.screen.ink import Ink
from battleship.ui.screen.state import State
from battleship.ui.screen.status import bindings, draw_input, draw_status

_OTHER_ADDRESSES = 3


class _Line(NamedTuple):
    cells: Cells = ()
    key: str | None = None
    """What a click on it presses."""


def draw_lobby(canvas: Canvas, state: State) -> None:
    view, box = state.view, column(canvas)
    if view.phase is Phase.AGREEING:
        _draw_offer(canvas, box, state)
    else:
        draw_header(canvas, f"Hosting · {view.listening.rules}" if view.listening else "")
        _draw_waiting(canvas, box, state)
    if view.phase is Phase.AGREEING or (state.line.text and view.phase is not Phase.CODE):
        draw_input(canvas, box._replace(y=canvas.height - 2), state)
    draw_keys(canvas, bindings(state), box.x)


def _draw_waiting(canvas: Canvas, box: Box, state: State) -> None:
    view = state.view

    def say(text: str, pen: Ink = ink.TEXT) -> list[_Line]:
        parts = text.split("\n", 1)
        return [_Line(line) for part in parts for line in canvas.wrap(part, pen, box.width)]

    news = [line for span in (*state.notices, state.remark) if span for line in say(*span)]
    gap = [_Line()]
    if view.phase is Phase.CHOOSING:
        lines = [*say("Games nearby", ink.STRONG), *gap]
        lines += _games(canvas, box, state, box.height - len(news) - 3)
        if not view.found.games:
            lines += say(view.found.advice or "Looking…")
    elif view.phase is Phase.CODE:
        lines = [*say(state.progress, ink.STRONG), *gap, *gap]
    elif view.listening and view.listening.lines:
        canvas.mouse = False
        first, *others = view.listening.lines
        lines = [*say("Waiting for your opponent. On their computer, they type:"), *gap]
        lines += say(f"  {first}  ", ink.ACT)
        if others:
            lines += [*gap, *say("or, if that does not reach you:", ink.QUIET)]
            lines += [line for text in others[:_OTHER_ADDRESSES] for line in say(text, ink.QUIET)]
    else:
        lines = say(state.progress or "Getting ready…")
    entry = len(lines) - 1
    lines += gap + news if news else []

    with_art = len(lines) + art.HEIGHT < box.height
    height = len(lines) + (art.HEIGHT + 1) * with_art
    top = box.y + max(0, (box.height - height) // 2)
    if with_art:
        art.draw_art(canvas, top)
        top += art.HEIGHT + 1
    for y, line in enumerate(lines[: box.height], top):
        x = (canvas.width - len(line.cells)) // 2
        canvas.put(x, y, line.cells)
        if line.key:
            canvas.on_click(Box(x, y, len(line.cells), 1), line.key)
    if view.phase is Phase.CODE:
        state.line.draw(canvas, canvas.width // 2 - 12, top + entry, 36, "Code › ", "")


def _games(canvas: Canvas, box: Box, state: State, room: int) -> list[_Line]:
    room = max(1, room)
    first = max(0, state.choice - room + 1)
    lines = []
    for index, game in enumerate(state.view.found.games[first : first + room], first):
        chosen = index == state.choice
        pen = ink.ACT if chosen else ink.TEXT
        row = Canvas(box.width, 1, canvas.theme)
        row.write(0, 0, (" " * box.width, pen))
        row.write(
            0, 0, (f"{'›' if chosen else ' '}{index + 1:2}  {short(game.name)}", pen), width=22
        )
        where = row.cells((f"{game.address[:24]} ", ink.ACT if chosen else ink.QUIET))
        where = where[: box.width // 3]
        row.put(box.width - len(where), 0, where)
        rules = words.nearby(game)
        row.write(23, 0, (rules, pen), width=box.width - len(where) - 24)
        lines.append(_Line(tuple(row.rows[0]), f"game {index}"))
    return lines


def _draw_offer(canvas: Canvas, box: Box, state: State) -> None:
    view = state.view
    draw_header(canvas, "House rules", score(state))
    lines: list[Cells] = []
    if view.offers:
        offer = [*view.offers.values()][-1]
        who = "You offer" if offer.by is Side.YOU else f"{short(view.opponent)} offers"
        lines += [*canvas.wrap(f"{who}: {offer.rules}", ink.ACCENT, box.width), ()]
        starts = words.who_starts(offer.rules, view.role, short(view.opponent))
        for text in (*words.explain_rules(offer.rules), starts):
            for number, line in enumerate(canvas.wrap(text, ink.TEXT, box.width - 2)):
                lines.append(canvas.cells(("  " if number else "• ", ink.QUIET)) + line)
    lines = lines[: box.height - 3]
    for y, line in enumerate(lines, box.y):
        canvas.put(box.x, y, line)
    used = len(lines) + 1
    draw_status(canvas, box._replace(y=box.y + used), state)
    draw_history(canvas, box._replace(y=box.y + used + 1, height=box.height - used - 1), state)
