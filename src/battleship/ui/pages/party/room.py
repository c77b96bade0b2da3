"""Draws a tournament for the room, with its games and standings, and the lines round any scene."""

from dataclasses import replace

from rich.console import Group
from rich.region import Region

from battleship.player.events import Standings
from battleship.protocol.outcome import Stage
from battleship.ui import party_words, qr_encoding
from battleship.ui.pages.party.games import draw_games, turn_page
from battleship.ui.pages.party.gathering import address_in, draw_code
from battleship.ui.pages.party.model import Scene, WatcherModel
from battleship.ui.terminal.canvas import BLANK, Canvas
from battleship.ui.widgets import colours
from battleship.ui.widgets.art import board_colours
from battleship.ui.widgets.bars import Header
from battleship.ui.widgets.label import Label, wrap
from battleship.ui.widgets.layout import below, draw_centred, fill, on_night
from battleship.ui.widgets.party import (
    LARGE_LINES,
    StandingsTable,
    draw_large,
    draw_large_table,
    fits_large,
)
from battleship.ui.words import count

_LEAST_FOR_GAMES, _LEAST_LINES_FOR_GAMES = 46, 11
_LEADERS = 3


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


def draw_playing(
    canvas: Canvas, model: WatcherModel, standings: Standings, picked: str | None, now: float
) -> None:
    """The games on the left, over the latest results, and the standings on the right."""
    rates = party_words.has_rates(standings)
    side = max(48 if rates else 30, min(canvas.width // 3, 72))
    left, height = canvas.width - side, canvas.height - 4
    if note := party_words.set_aside(standings):
        canvas.draw(on_night(canvas, note, "i"), 1, height, canvas.width - 2)
        height -= 1
    results = max(2, height // 12)
    table, games = Region(left, 2, side - 1, height - 1), Region(0, 2, left, height - 1 - results)
    if left >= _LEAST_FOR_GAMES:
        _draw_results(canvas, Region(1, games.y + games.height, left - 2, results), model)
    else:
        # The table has the whole width, and a game goes under it if there is room.
        table = Region(0, 1, canvas.width, min(height, len(standings.players) + 1))
        games = below(table._replace(height=height), table.height)
    _draw_side(canvas, table, model, standings, picked, now)
    page = ""
    if games.height >= _LEAST_LINES_FOR_GAMES and model.shown:
        page = draw_games(canvas, games, model.shown, now)
    elif games.height >= _LEAST_LINES_FOR_GAMES:
        _draw_lull(canvas, games, model, standings, now)
    _draw_progress(canvas, canvas.height - 3, standings, page)


def _draw_lull(
    canvas: Canvas, region: Region, model: WatcherModel, standings: Standings, now: float
) -> None:
    """Why no game is being played."""
    text = party_words.hold_up(standings, model.party.seconds_left(now))
    x, y, width = region.x + 2, region.y + region.height // 2 - 1, region.width - 4
    if text:
        tall = LARGE_LINES * (1 + (region.height >= 24))
        word = "Paused" if standings.paused else "Waiting"
        draw_large(canvas, Region(x, y - tall - 1, width, tall), word, "O")
    else:
        text = "Waiting for two players who are ready."
    style = board_colours.style("T", "n", canvas.capabilities.colours, bold=True)
    for row, line in enumerate(wrap(text, style, width, canvas.ascii_only)[:4], y):
        draw_centred(canvas, line, x, row, width)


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
        used += draw_paged_table(canvas, below(region, used), rest, picked, now)
    listening = model.view.listening
    if not (listening and listening.lines and standings.stage is Stage.PLAYING):
        return
    x, y, width, height = spare = below(inset, used + 1)
    if listening.links and draw_code(canvas, below(spare, 1), listening.links[0]):
        canvas.draw(on_night(canvas, qr_encoding.USE_CAMERA, "i"), x + 1, y, width - 1)
        return
    if height > 2 * LARGE_LINES and fits_large(
        canvas, address := address_in(listening.lines[0]), width
    ):
        y += height - LARGE_LINES - 2
        draw_centred(canvas, on_night(canvas, "Latecomers can join", "i"), x, y, width)
        draw_large(canvas, Region(x, y + 1, width, LARGE_LINES), address, "i")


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


def draw_footer(canvas: Canvas, model: WatcherModel, scene: Scene, now: float) -> None:
    """The line over the keys: a hold-up, or news while it is new, or else what is most use."""
    view, y = model.view, canvas.height - 2
    listening, news = view.listening, model.party.news(now)
    # Where the games would be, a hold-up is drawn large. The news may be of its cause.
    if (held := model.party.hold_up(now)) and not (news and view.organising and not model.shown):
        canvas.fill(Region(0, y, canvas.width, 1), BLANK)
        canvas.draw(held, 0, y)
        return
    if news:
        line = on_night(canvas, news, "O", bold=True)
    elif scene is Scene.GAMES and view.standings:
        line = on_night(canvas, party_words.away(view.standings), "O")
        if listening and listening.lines and view.standings.stage is Stage.PLAYING:
            typed = on_night(canvas, f"{listening.lines[0]}   ", "G", bold=True)
            line = Label(on_night(canvas, "To join: ", "i").parts + typed.parts + line.parts)
    elif scene is not Scene.LAST_GAME and view.arranged and view.standings and not view.ended:
        length = party_words.length(view.arranged, party_words.expected(view.standings))
        terms = on_night(canvas, f"Tournament: {party_words.terms(view.arranged)}", "i")
        line = Label(terms.parts + on_night(canvas, f" · {length}" * bool(length), "T").parts)
    else:
        return
    canvas.draw(line, 1, y, canvas.width - 2)
