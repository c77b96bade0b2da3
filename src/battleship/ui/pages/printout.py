"""A game's final boards away from the screen: in the scrollback, and as a picture."""

from rich.color import ColorSystem
from rich.console import Group

from battleship.player.events import Standings
from battleship.player.view import View
from battleship.protocol.outcome import Stage
from battleship.ui import party_words, words
from battleship.ui.look import Look
from battleship.ui.printable import printable
from battleship.ui.terminal.canvas import Canvas, Capabilities
from battleship.ui.terminal.painter import as_lines
from battleship.ui.terminal.svg import frame_svg
from battleship.ui.widgets import colours
from battleship.ui.widgets.board import HEADING_LINES, final_boards
from battleship.ui.widgets.grid import LABEL_WIDTH, new_viewports
from battleship.ui.widgets.label import Label, wrap
from battleship.ui.widgets.layout import BoardLayout

_EXTRA_LINES = HEADING_LINES + 2


def scrollback(
    game: View | None,
    ending: str,
    capabilities: Capabilities,
    width: int,
    party: Standings | None = None,
    *,
    superseded: bool = False,
) -> list[str]:
    """What stays once the screen has gone: a party's table or the last game, and why it ended.

    `superseded` is for a game that was no longer on the screen, since something else had begun.
    """
    lines, sentences = [], []
    if party and party.stage is not Stage.GATHERING:
        sentences = party_words.table(party)
        sentences += [party_words.podium(party)] * (party.stage is Stage.OVER)
    elif game and game.result:
        size = game.rules.size
        # Nothing here can scroll, so a narrow window gets long lines sooner than half a grid.
        least, most = (2 * (across * size + LABEL_WIDTH) + 2 for across in (2, 3))
        room = max(least, min(width, max(most + 6, 78)))
        layout = BoardLayout.of(game.rules, room, size + _EXTRA_LINES, notes=2)
        verdict = wrap(game.result.message, colours.TEXT, width, capabilities.ascii_only)
        boards = Canvas(room, layout.height + 1, capabilities)
        layout.draw(boards, 0, final_boards(game), new_viewports())
        which, series = f"game {game.game}", game.series
        if series:
            which = f"game {series.game} of a best of {series.best_of}"
        title = f"The last game that you finished was {which} with {game.opponent}:"
        you, them = series.score if series else game.score
        score = f"Series, best of {series.best_of}" if series else "Score"
        score += ", after that game" * superseded
        lines = [printable(title, ascii_only=capabilities.ascii_only)] * superseded
        lines += as_lines(boards)
        sentences = [
            *(line.text(capabilities.ascii_only).plain for line in verdict),
            f"{score}: {game.name} {you}, {game.opponent} {them}.",
            *[words.all_time(game)] * any(game.earlier),
        ]
    if ending:
        sentences += ending.split("\n", 1)
    return lines + [printable(text, ascii_only=capabilities.ascii_only) for text in sentences]


def svg(view: View, look: Look) -> str:
    """The final boards of a game, with its result."""
    size = view.rules.size
    width = max(76, 2 * (7 * size + LABEL_WIDTH) + 8)
    layout = BoardLayout.of(view.rules, width, 3 * size + _EXTRA_LINES, notes=2)
    message = view.result.message if view.result else "This game was not finished."
    verdict = wrap(message, colours.STRONG, width - 8, look.ascii_only, centred=True)
    height = layout.height + 3 + len(verdict)
    canvas = Canvas(width, height, Capabilities(ColorSystem.TRUECOLOR, look.ascii_only))
    about = f"  Game {view.game} · {view.rules.title}"
    title = Label.of(("BATTLESHIP", colours.ACCENT), (about, colours.QUIET), centred=True)
    canvas.draw(title, 0, 0)
    layout.draw(canvas, 2, final_boards(view), new_viewports())
    canvas.draw(Group(*verdict), 0, layout.height + 3)
    return frame_svg(canvas)
