"""Draws the screen of a game, from the placing of ships to the verdict."""

from collections.abc import Iterator

from battleship.player import commands as cmd
from battleship.player.events import Side
from battleship.player.view import Phase
from battleship.rules.square import Square
from battleship.ui import grammar, words
from battleship.ui.screen import ink, marks
from battleship.ui.screen.aiming import Aim, typed_aim
from battleship.ui.screen.boards import Board, Layout, draw_boards, final_boards, short
from battleship.ui.screen.canvas import Box, Canvas, Span
from battleship.ui.screen.chrome import draw_header, draw_keys
from battleship.ui.screen.grid import Lit
from battleship.ui.screen.marks import Face, Faces
from battleship.ui.screen.placing import fault
from battleship.ui.screen.state import State
from battleship.ui.screen.status import bindings, draw_input, draw_status, link_line

TOP = 2
_BELOW = 6
"""The least that goes under the boards: a gap, the status, two lines of log, input and keys."""
_MORE_HISTORY = 3
"""Squares grow only if the log can grow by this many lines too."""
_LONGEST_CALL = 39


def draw_game(canvas: Canvas, state: State) -> None:
    view = state.view
    draw_header(canvas, f"Game {view.game} · {view.rules.title}", score(state))
    layout = game_layout(canvas, view.rules.size)
    if view.phase is Phase.OVER:
        boards = final_boards(view)
    else:
        boards = {Side.YOU: _fleet(state), Side.OPPONENT: _shots(state)}
    draw_boards(canvas, TOP, layout, view, boards, state.windows)

    box = layout.text_box(canvas, TOP + layout.height + 1, canvas.height - 2)
    draw_status(canvas, box, state)
    air = box.height > 8
    draw_history(canvas, box._replace(y=box.y + 1 + air, height=box.height - 1 - 2 * air), state)
    draw_input(canvas, box._replace(y=canvas.height - 2), state)
    draw_keys(canvas, bindings(state), box.x)


def game_layout(canvas: Canvas, size: int) -> Layout:
    return Layout.of(size, canvas.width, canvas.height - TOP - _BELOW, spare=_MORE_HISTORY)


def score(state: State) -> list[Span]:
    view = state.view
    return [
        (f"{short(view.name)} ", ink.BAR),
        (f"{view.score.you} - {view.score.opponent}", ink.BAR_STRONG),
        (f" {short(view.opponent)}", ink.BAR),
    ]


def draw_history(canvas: Canvas, box: Box, state: State) -> None:
    """What must be seen comes first. Calls and chat share the rest, so neither buries the other."""
    pinned = [line for span in _pinned(state, box) for line in canvas.wrap(*span, box.width)]
    pinned = pinned[-box.height :]
    rest = box._replace(height=box.height - len(pinned))
    over = state.view.phase is Phase.OVER
    for y, line in enumerate(pinned, box.y if over else rest.y + rest.height):
        canvas.put(box.x, y, line)
    if over:
        # The grids show every call now, and this is when people want to talk.
        state.chat.draw(canvas, rest._replace(y=box.y + len(pinned)))
        return
    if state.chat.entries:
        split = max((box.width + 5) // 2, min(_LONGEST_CALL + 2, box.width * 3 // 5))
        state.chat.draw(canvas, rest._replace(x=box.x + split, width=box.width - split))
        rest = rest._replace(width=split - 2)
    state.calls.draw(canvas, rest)


def _pinned(state: State, box: Box) -> Iterator[Span]:
    """If there are too many lines, the later ones win."""
    view = state.view
    if view.phase is Phase.OVER and view.result:
        yield view.result.message, ink.STRONG
        if view.offers:
            yield words.sentence([*view.offers.values()][-1], view) or "", ink.ACCENT
        elif path := view.result.record:
            room = box.width - len("Record: ...")
            if len(path) > box.width - len("Record: "):
                # The whole path goes to the scrollback. Here it would break in mid-name.
                path = "…" + path[-room:]
            yield f"Record: {path}", ink.QUIET
    yield from state.notices
    if line := link_line(state):
        yield line, ink.STRONG
    if state.remark:
        yield state.remark


def _fleet(state: State) -> Board:
    view, faces = state.view, state.faces(Side.YOU)
    if view.phase is not Phase.PLACING:
        return Board("Your fleet", faces)
    extra: dict[Square, Face] = {}
    lit = Lit(*state.cursor) if state.pointing else Lit()
    if held := state.held:
        if lifted := view.ships[held.number]:
            extra |= dict.fromkeys(lifted.squares, marks.WATER)
        initial = view.names[held.number].initial
        extra |= marks.held_faces(held.ship.squares, initial, fits=not fault(state, held))
    elif isinstance(typed := grammar.parse(state.line.text, view), cmd.PlaceShip):
        size = view.rules.size
        extra |= marks.held_faces(
            marks.on_grid(typed.ship, size), "+", fits=typed.ship.on_grid(size)
        )
        state.windows[Side.YOU].focus, lit = typed.ship.last, Lit()
    elif state.pointing:
        extra[state.cursor] = marks.cursor(faces[state.cursor.row][state.cursor.column])
    return Board("Your fleet", marks.overlaid(faces, extra.items()), lit=lit, active=True)


def _shots(state: State) -> Board:
    view, faces = state.view, state.faces(Side.OPPONENT)
    title = f"Your shots at {short(view.opponent)}"
    if view.phase in (Phase.PLACING, Phase.READY):
        title = f"{short(view.opponent)} is {'ready' if view.opponent_ready else 'placing ships'}"
    if view.phase is Phase.PLACING:
        return Board(title, faces)
    aim = Aim(Lit(*state.cursor) if state.pointing else Lit())
    if state.line.text:
        aim = typed_aim(state.line.text) or Aim(Lit())
        _bring_into_view(state, aim.lit)
    extra = dict(state.heat_faces()) if state.heat else {}
    if state.heat:
        title = "Chance of a hit, in %"
    extra |= dict.fromkeys((*state.picks, *aim.earlier), marks.PICKED)
    faces = _sighted(marks.overlaid(faces, extra.items()), aim.lit)
    return Board(title, faces, lit=aim.lit, active=view.phase is Phase.YOUR_TURN)


def _bring_into_view(state: State, lit: Lit) -> None:
    window = state.windows[Side.OPPONENT]
    if lit != Lit():
        window.focus = lit.within(window.focus or Square(0, 0))


def _sighted(faces: Faces, lit: Lit) -> Faces:
    """Draw the lines of a gunsight over the open water, and the cursor where they cross."""
    column, row = (at if at is not None and 0 <= at < len(faces) else None for at in lit)
    if column is not None:
        for line in faces:
            if line[column] is marks.WATER:
                line[column] = marks.SIGHT_COLUMN
    if row is not None:
        faces[row] = [marks.SIGHT_ROW if face is marks.WATER else face for face in faces[row]]
        if column is not None:
            faces[row][column] = marks.cursor(faces[row][column])
    return faces
