"""Draws a party for the room: how to join while it gathers, and then its games and standings."""

from dataclasses import replace

from rich.console import Group
from rich.region import Region

from battleship.player.events import Listening, Standings
from battleship.protocol.outcome import Presence, Stage
from battleship.ui import party_words, qr_encoding
from battleship.ui.pages.party.games import draw_games, turn_page
from battleship.ui.pages.party.model import WatcherModel
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets import colours
from battleship.ui.widgets.art import board_colours
from battleship.ui.widgets.bars import Header
from battleship.ui.widgets.label import Label, wrap
from battleship.ui.widgets.layout import draw_centred, fill, on_night
from battleship.ui.widgets.logo import LOGO_HEIGHT, Logo
from battleship.ui.widgets.party import (
    LARGE_LINES,
    StandingsTable,
    draw_large,
    draw_large_table,
    draw_names,
    fits_large,
)
from battleship.ui.widgets.qr_code import QrCode
from battleship.ui.words import count

_LEAST_FOR_GAMES, _LEAST_LINES_FOR_GAMES = 46, 11
_LEADERS = 3
_LEAST_BESIDE_CODE = 26
_WARNING = "The browser will warn you. Choose Advanced or Show Details, and go on."


def draw_header(canvas: Canvas, model: WatcherModel, now: float) -> None:
    standings, listening = model.view.standings, model.view.listening
    rules = standings.rules if standings else listening.rules if listening else None
    about, corner = f"Party · {rules.title}" if rules else "Party", ""
    if standings and standings.stage is Stage.ENDING:
        corner = "The last games"
    elif standings and standings.stage is Stage.PLAYING and model.ends_at is not None:
        corner = f"{party_words.minutes(model.ends_at - now)} left"
    canvas.draw(Header(about, ((corner, colours.BAR_STRONG),)), 0, 0)
    fill(canvas, Region(0, 1, canvas.width, canvas.height - 2), "n")


def draw_gathering(canvas: Canvas, model: WatcherModel, attempt: int) -> None:
    """How to join, and who has. Each `attempt` shows another of this machine's addresses."""
    standings, listening = model.view.standings, model.view.listening
    region = Region(1, 1, canvas.width - 2, canvas.height - 3)
    canvas.mouse = False
    if listening and listening.lines:
        region = _draw_ways_in(canvas, region, listening, attempt)
    elif region.height > 2 * LOGO_HEIGHT:
        canvas.draw(Logo(), 0, 1)
        region = _below(region, LOGO_HEIGHT + 1)
    players = standings.players if standings else ()
    here = [p.name for p in players if p.presence not in (Presence.REMOVED, Presence.AWAY)]
    text = f"{count(len(here), 'player')} here" if here else "Nobody is here yet"
    draw_centred(canvas, on_night(canvas, text, "i", bold=True), *region[:3])
    draw_names(canvas, _below(region, 1 + (region.height > 12)), here)


def _below(region: Region, lines: int) -> Region:
    return region._replace(y=region.y + lines, height=region.height - lines)


def _draw_ways_in(canvas: Canvas, region: Region, listening: Listening, attempt: int) -> Region:
    """Returns the room that is left."""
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
        if width := _draw_code(canvas, room, link, dark_ink=attempt % _inks(canvas) == 1):
            region = region._replace(x=region.x + width + 3, width=region.width - width - 3)
            advice = f"On a phone: {qr_encoding.USE_CAMERA} {_WARNING}"
        else:
            advice = "Or open the link below. A larger window has a QR code."
    elif region.height >= 4 * LOGO_HEIGHT:
        canvas.draw(Logo(), 0, 1)
        region = _below(region, LOGO_HEIGHT)

    def say(text: str, ink: str, paper: str = "n") -> None:
        nonlocal region
        style = board_colours.style(ink, paper, canvas.capabilities.colours, bold=paper != "n")
        for line in wrap(text, style, region.width, canvas.ascii_only):
            draw_centred(canvas, line, *region[:3])
            region = _below(region, 1)

    region = _below(region, 1)
    say("To join, type:", "T")
    say(f" {typed} ", "k", "G")
    if region.width >= 70 and region.height >= 16 and not canvas.ascii_only:
        address, lines = _address(typed), LARGE_LINES * (1 + (region.width >= 150))
        draw_large(canvas, Region(region.x, region.y + 1, region.width, lines), address, "G")
        region = _below(region, lines + 2)
        if listening.code:
            draw_large(canvas, region._replace(height=LARGE_LINES), listening.code, "i")
            region = _below(region, LARGE_LINES + 1)
    if advice:
        say(advice, "t")
    return _below(region, 1)


def _inks(canvas: Canvas) -> int:
    """Where the theme cannot be overruled, there is a code for each kind of theme."""
    return 1 if canvas.capabilities.colours else 2


def _draw_code(canvas: Canvas, room: Region, link: str, *, dark_ink: bool = False) -> int:
    """Returns its width, which is 0 if there is no room."""
    code = QrCode(link, canvas.capabilities, dark_ink=dark_ink).fitted(room.width, room.height)
    if not code.fits(room.width, room.height):
        return 0
    width, height = code.size
    canvas.draw(code, room.x + 1, room.y + (room.height - height) // 2)
    return width


def draw_playing(
    canvas: Canvas, model: WatcherModel, standings: Standings, picked: str | None, now: float
) -> None:
    """The games on the left, over the latest results, and the standings on the right."""
    rates = party_words.has_rates(standings)
    side = max(48 if rates else 30, min(canvas.width // 3, 72))
    left, height = canvas.width - side, canvas.height - 4
    results = max(2, height // 12)
    table, games = Region(left, 2, side - 1, height - 1), Region(0, 2, left, height - 1 - results)
    if left >= _LEAST_FOR_GAMES:
        _draw_results(canvas, Region(1, games.y + games.height, left - 2, results), model)
    else:
        # The table has the whole width, and a game goes under it if there is room.
        table = Region(0, 1, canvas.width, min(height, len(standings.players) + 1))
        games = _below(table._replace(height=height), table.height)
    _draw_side(canvas, table, model, standings, picked, now)
    page = ""
    if games.height >= _LEAST_LINES_FOR_GAMES and model.shown:
        page = draw_games(canvas, games, model.shown, now)
    elif games.height >= _LEAST_LINES_FOR_GAMES:
        waiting = on_night(canvas, "Waiting for two players who are ready.", "i")
        draw_centred(canvas, waiting, 0, games.y + games.height // 2, games.width)
    _draw_progress(canvas, canvas.height - 3, standings, page)


def _draw_results(canvas: Canvas, region: Region, model: WatcherModel) -> None:
    lines: list[Label] = []
    for ruled in reversed([*model.results][-region.height :]):
        text = party_words.result(ruled)
        lines.append(on_night(canvas, text, "t" if lines else "T", bold=not lines))
    canvas.draw(Group(*lines), *region)


def _draw_side(
    canvas: Canvas,
    region: Region,
    model: WatcherModel,
    standings: Standings,
    picked: str | None,
    now: float,
) -> None:
    players, rates = standings.players, party_words.has_rates(standings)
    inset = region._replace(x=region.x + 1, width=region.width - 1)
    used = first = 0
    if picked is None and canvas.height >= 30:
        for first in (len(players), _LEADERS, 0):
            if used := draw_large_table(canvas, inset, players[:first], rates=rates):
                break
    if others := players[first:]:
        rest = replace(standings, players=others)
        used += draw_paged_table(canvas, _below(region, used), rest, picked, now)
    listening = model.view.listening
    if not (listening and listening.lines and standings.stage is Stage.PLAYING):
        return
    x, y, width, height = spare = _below(inset, used + 1)
    if listening.links and _draw_code(canvas, _below(spare, 1), listening.links[0]):
        canvas.draw(on_night(canvas, qr_encoding.USE_CAMERA, "i"), x + 1, y, width - 1)
        return
    if height > 2 * LARGE_LINES and fits_large(
        canvas, address := _address(listening.lines[0]), width
    ):
        y += height - LARGE_LINES - 2
        draw_centred(canvas, on_night(canvas, "Latecomers can join", "i"), x, y, width)
        draw_large(canvas, Region(x, y + 1, width, LARGE_LINES), address, "i")


def _address(join_line: str) -> str:
    return join_line.split()[2].strip('"')


def draw_paged_table(
    canvas: Canvas, region: Region, standings: Standings, picked: str | None, now: float
) -> int:
    """The page with the player who is picked, or else each in turn. Returns the lines taken."""
    players, room = standings.players, region.height - 1
    paged = len(players) > room and picked is None
    # The leaders are on every page, if this table has them.
    leaders = _LEADERS * (paged and players[0].place == 1)
    shown, page = turn_page(players[leaders:], room - leaders - paged, now)
    if picked is not None:
        at = next((at for at, player in enumerate(players) if player.name == picked), 0)
        shown, page = players[at - at % room :][:room], ""
    rows = (*players[:leaders], *shown)
    canvas.draw(StandingsTable(rows, party_words.has_rates(standings), marked=picked), *region)
    if page:
        draw_centred(canvas, on_night(canvas, page, "i"), region.x, region.y + room, region.width)
    return region.height if page else 1 + len(rows)


def _draw_progress(canvas: Canvas, y: int, standings: Standings, page: str) -> None:
    text = f" {standings.played:,} of {count(standings.total, 'game')} played"
    text += f" · boards {page}" * bool(page)
    span = max(0, canvas.width - 2 - len(text))
    done = span * min(standings.played, standings.total) // max(1, standings.total)
    parts = (("━" * done, "G"), ("─" * (span - done), "e"), (text, "T"))
    canvas.draw(Label.of(*(on_night(canvas, *part).parts[0] for part in parts)), 1, y)


def draw_footer(canvas: Canvas, model: WatcherModel, now: float, *, joining: bool) -> None:
    """The line over the keys: news while it is new, and else, if `joining`, how to join."""
    (news, until), listening = model.news, model.view.listening
    if now < until:
        line = on_night(canvas, news, "O", bold=True)
    elif joining and listening and listening.lines:
        typed = on_night(canvas, listening.lines[0], "G", bold=True)
        line = Label(on_night(canvas, "To join: ", "i").parts + typed.parts)
    else:
        return
    canvas.draw(line, 1, canvas.height - 2, canvas.width - 2)
