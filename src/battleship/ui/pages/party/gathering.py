"""Draws the room between tournaments: how to join, who has, their friendlies, and the league."""

from collections.abc import Sequence

from rich.region import Region

from battleship.player.events import League, Listening
from battleship.ui import party_words, qr_encoding
from battleship.ui.pages.party.games import PAGE_SECONDS, draw_games, in_a_line, turn_page
from battleship.ui.pages.party.model import WatcherModel
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets.art import board_colours
from battleship.ui.widgets.label import first_lines, wrap
from battleship.ui.widgets.layout import below, draw_centred, on_night
from battleship.ui.widgets.logo import LOGO_HEIGHT, Logo
from battleship.ui.widgets.party import LARGE_LINES, LeagueTable, draw_large, draw_names
from battleship.ui.widgets.qr_code import QrCode
from battleship.ui.words import count, listed

_LEAST_BESIDE_CODE = 26
_LEAST_FOR_BOARDS, _LEAST_LINES_FOR_BOARDS = 50, 17
_LEAST_LINES_FOR_BOTH = 16
_LEAGUE_WIDTH = 56
_WARNING = "The browser will warn you. Choose Advanced or Show Details, and go on."


def draw_gathering(canvas: Canvas, model: WatcherModel, attempt: int, now: float) -> None:
    """Each `attempt` shows another of this machine's addresses."""
    listening, league = model.view.listening, model.view.league
    league = league if league and league.players else None
    region = Region(1, 1, canvas.width - 2, canvas.height - 3)
    canvas.mouse, busy = False, bool(model.shown or league)
    if listening and listening.lines:
        region = _draw_ways_in(canvas, region, listening, attempt, busy=busy)
    elif region.height > 2 * LOGO_HEIGHT and not busy:
        canvas.draw(Logo(), 0, 1)
        region = below(region, LOGO_HEIGHT + 1)
    else:
        region = below(region, 1)
    if league and region.height >= _LEAST_LINES_FOR_BOTH:
        lines = min(len(league.players) + 2, region.height // (3 if model.shown else 2))
        region = region._replace(height=region.height - lines - 1)
        _draw_league(canvas, region._replace(y=region.y + region.height + 1, height=lines), league)
    elif league and now // PAGE_SECONDS % 2:
        _draw_league(canvas, region, league)
        return
    _draw_people(canvas, region, model, now)


def _draw_people(canvas: Canvas, region: Region, model: WatcherModel, now: float) -> None:
    standings = model.view.standings
    here = party_words.present(standings) if standings else []
    # The standings do not say whether someone who is in a match is connected.
    where = " here" * (not any(player.against for player in here))
    text = count(len(here), "player") + where if here else "Nobody is here yet"
    if away := party_words.expected(standings) - len(here) if standings else 0:
        text += f", and {away} away"
    draw_centred(canvas, on_night(canvas, text, "i", bold=True), *region[:3])
    if not model.shown:
        draw_names(canvas, below(region, 1 + (region.height > 12)), [p.name for p in here])
        return
    region = _draw_list(canvas, below(region, 1), [p.name for p in here if not p.against])
    if region.width >= _LEAST_FOR_BOARDS and region.height >= _LEAST_LINES_FOR_BOARDS:
        draw_games(canvas, region, model.shown, now)
        return
    games, _ = turn_page(model.shown, region.height, now)
    for y, game in zip(range(region.y, region.y + region.height), games, strict=False):
        line = on_night(canvas, in_a_line(game, region.width), "G", bold=True)
        draw_centred(canvas, line, region.x, y, region.width)


def _draw_list(canvas: Canvas, region: Region, names: Sequence[str]) -> Region:
    """Returns the room that is left."""
    style = board_colours.style("T", "n", canvas.capabilities.colours, bold=True)
    most = min(3, region.height // 3) * bool(names)
    lines = first_lines(listed(names), style, region.width, most, canvas.ascii_only)
    for y, line in enumerate(lines, region.y):
        draw_centred(canvas, line, region.x, y, region.width)
    return below(region, len(lines) + (region.height > 6))


def _draw_league(canvas: Canvas, region: Region, league: League) -> None:
    title = f"The league, after {party_words.parties(league.parties)}"
    draw_centred(canvas, on_night(canvas, title, "i", bold=True), *region[:3])
    width = min(region.width, _LEAGUE_WIDTH)
    table = LeagueTable(league.players[: max(0, region.height - 2)])
    x = region.x + (region.width - width) // 2
    canvas.draw(table, x, region.y + 1, width, region.height - 1)


def _draw_ways_in(
    canvas: Canvas, region: Region, listening: Listening, attempt: int, *, busy: bool
) -> Region:
    """Returns the room that is left. If that is `busy`, nothing but the QR code is drawn large."""
    typed = listening.lines[attempt % len(listening.lines)]
    link = (
        listening.links[attempt // _inks(canvas) % len(listening.links)] if listening.links else ""
    )
    advice = ""
    if link:
        # These have the whole width, so that they can be copied in one piece.
        region = region._replace(height=region.height - 1)
        draw_centred(canvas, on_night(canvas, link, "i"), 0, region.y + region.height, canvas.width)
        room = region._replace(width=min(region.width - _LEAST_BESIDE_CODE, region.width // 2 + 8))
        if width := draw_code(canvas, room, link, dark_ink=attempt % _inks(canvas) == 1):
            region = region._replace(x=region.x + width + 3, width=region.width - width - 3)
            advice = f"On a phone: {qr_encoding.USE_CAMERA} {_WARNING}"
        else:
            advice = "Or open the link below. A larger window has a QR code."
    elif region.height >= 4 * LOGO_HEIGHT and not busy:
        canvas.draw(Logo(), 0, 1)
        region = below(region, LOGO_HEIGHT)

    def say(text: str, ink: str, paper: str = "n") -> None:
        nonlocal region
        style = board_colours.style(ink, paper, canvas.capabilities.colours, bold=paper != "n")
        for line in wrap(text, style, region.width, canvas.ascii_only):
            draw_centred(canvas, line, *region[:3])
            region = below(region, 1)

    region = below(region, 1)
    say("To join, type:", "T")
    say(f" {typed} ", "k", "G")
    if region.width >= 70 and region.height >= 16 and not (canvas.ascii_only or busy):
        address, lines = address_in(typed), LARGE_LINES * (1 + (region.width >= 150))
        draw_large(canvas, Region(region.x, region.y + 1, region.width, lines), address, "G")
        region = below(region, lines + 2)
        if listening.code:
            draw_large(canvas, region._replace(height=LARGE_LINES), listening.code, "i")
            region = below(region, LARGE_LINES + 1)
    if advice:
        say(advice, "t")
    return below(region, 1)


def _inks(canvas: Canvas) -> int:
    """Where the theme cannot be overruled, there is a code for each kind of theme."""
    return 1 if canvas.capabilities.colours else 2


def draw_code(canvas: Canvas, room: Region, link: str, *, dark_ink: bool = False) -> int:
    """Returns its width, which is 0 if there is no room."""
    code = QrCode(link, canvas.capabilities, dark_ink=dark_ink).fitted(room.width, room.height)
    if not code.fits(room.width, room.height):
        return 0
    width, height = code.size
    canvas.draw(code, room.x + 1, room.y + (room.height - height) // 2)
    return width


def address_in(join_line: str) -> str:
    return join_line.split()[2].strip('"')
