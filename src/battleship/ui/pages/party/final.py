"""Draws the end of a party, which is the same for its organiser, its watchers and its players."""

from rich.region import Region

from battleship.player.events import Standings
from battleship.protocol.outcome import Stage
from battleship.ui import party_words
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets.bars import Header
from battleship.ui.widgets.layout import draw_centred, fill, on_night
from battleship.ui.widgets.party import StandingsTable, draw_podium
from battleship.ui.words import count

_TABLE_WIDTH = 76


def draw_final(canvas: Canvas, standings: Standings) -> None:
    """On all but the last line of the screen."""
    width, height = canvas.width, canvas.height - 2
    canvas.draw(Header(f"Final standings · {count(standings.played, 'game')}"), 0, 0)
    fill(canvas, Region(0, 1, width, height), "n")
    draw_centred(canvas, on_night(canvas, party_words.podium(standings), bold=True), 0, 2, width)
    if note := party_words.set_aside(standings):
        draw_centred(canvas, on_night(canvas, note, "i"), 0, 3, width)
    height -= 1  # the last line is for news
    table = min(len(standings.players) + 1, max(5, height // 3))
    first = 3 + bool(note)
    lines = min(height - table - first, 24) if standings.played else 0
    top = first + (height - first - table - lines) // 2
    if lines:
        draw_podium(canvas, Region(0, top, width, lines), standings.players)
    room = min(width - 2, _TABLE_WIDTH)
    draw_table(canvas, Region((width - room) // 2, top + lines + 1, room, table), standings)


def draw_table(canvas: Canvas, region: Region, standings: Standings) -> None:
    """As many of the first as fit. A player's own line is always among them."""
    players, you = standings.players[: region.height - 1], standings.you
    if you and players and you not in players:
        players = (*players[:-1], you)
    rates, final = party_words.has_rates(standings), standings.stage is Stage.OVER
    canvas.draw(StandingsTable(players, rates, final, you.name if you else None), *region)
