"""A player's screen at a party, apart from the games: waiting for the next, and the podium."""

from rich.region import Region

from battleship.player.events import Standings
from battleship.protocol.outcome import Stage
from battleship.ui import party_words
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.pages.match.panels import draw_input, key_hints
from battleship.ui.pages.party.final import draw_final, draw_table
from battleship.ui.pages.window import column
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets import colours
from battleship.ui.widgets.art import board_colours
from battleship.ui.widgets.bars import Header, KeyHint, StatusLine, draw_keys
from battleship.ui.widgets.label import short_name, wrap
from battleship.ui.widgets.layout import draw_centred, fill
from battleship.ui.widgets.party import LARGE_LINES, draw_large
from battleship.ui.words import count


def draw_podium_page(canvas: Canvas, standings: Standings) -> None:
    draw_final(canvas, standings)
    draw_keys(canvas, [KeyHint("enter", "leave")], 1)


def draw_waiting(canvas: Canvas, model: MatchModel, standings: Standings) -> None:
    """Our place, our next opponent and the table, before the first game and between games."""
    (x, y, width, _), bottom = column(canvas), canvas.height - 3
    played = f"{standings.played} of {count(standings.total, 'game')} played"
    corner = ((played, colours.BAR),) * (standings.stage is not Stage.GATHERING)
    canvas.draw(Header(f"Party · {standings.rules.title}", corner), 0, 0)
    fill(canvas, Region(0, 1, canvas.width, bottom - 1), "n")
    lines = LARGE_LINES * (1 + (canvas.height >= 36))
    y += max(0, bottom - y - lines - len(standings.players) - 7) // 3
    draw_large(canvas, Region(1, y, canvas.width - 2, lines), _headline(standings), "G")
    y += lines + 1
    news = [text for text, _ in (*model.news.notices, *filter(None, [model.news.remark]))][-2:]
    for text, ink in ((party_words.own_place(standings), "T"), *((text, "i") for text in news)):
        style = board_colours.style(ink, "n", canvas.capabilities.colours)
        for line in wrap(text, style, canvas.width - 2, canvas.ascii_only)[:2]:
            draw_centred(canvas, line, 0, y, canvas.width)
            y += 1
    draw_table(canvas, Region(x, y + 1, width, bottom - y - 1), standings)
    canvas.draw(_status(model, standings), x, bottom, width)
    if model.typing.line.text:
        draw_input(canvas, Region(x, bottom + 1, width, 1), model)
    draw_keys(canvas, key_hints(model), x)


def _headline(standings: Standings) -> str:
    you = standings.you
    if you is None or not you.won + you.lost:
        return "Welcome"
    return f"{party_words.ordinal(you.place)} of {len(standings.players)}"


def _status(model: MatchModel, standings: Standings) -> StatusLine:
    if model.party.out_of_touch:
        return StatusLine("NO LINK", colours.BAD, "Waiting for the organiser to come back.")
    if standings.stage is Stage.ENDING:
        return StatusLine("WAITING", colours.WAIT, "The last games are being finished.")
    if not model.view.ready:
        return StatusLine("SITTING OUT", colours.ACT, "Press Space when you want a game.")
    if standings.stage is Stage.GATHERING:
        return StatusLine("READY", colours.GOOD, "Waiting for the organiser to start.")
    whom = f"{short_name(standings.next.name)} to be free" if standings.next else "the others"
    return StatusLine("READY", colours.GOOD, f"Waiting for {whom}.")
