"""Draws the games that a watcher follows: a party's side by side, or one host's by itself."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from rich.region import Region

from battleship.player import events as ev
from battleship.player.events import Side
from battleship.player.view import Phase
from battleship.protocol.outcome import Reason
from battleship.ui import party_words, words
from battleship.ui.pages.match.effects import draw_boards, ending_progress
from battleship.ui.pages.match.ending import SEALS
from battleship.ui.pages.party.model import FollowedGame, WatcherModel
from battleship.ui.terminal.canvas import Canvas, CellBlock
from battleship.ui.widgets import colours
from battleship.ui.widgets.art import board_colours, lettering
from battleship.ui.widgets.banner import Headline, draw_banner
from battleship.ui.widgets.bars import Header, StatusLine
from battleship.ui.widgets.board import HEADING_LINES, Board, final_boards, playing_board
from battleship.ui.widgets.grid import LABEL_WIDTH, fit
from battleship.ui.widgets.label import Label, short_name
from battleship.ui.widgets.layout import BoardLayout, draw_centred, fill
from battleship.ui.widgets.party import LARGE_LINES, cut_name, draw_large, fits_large

PAGE_SECONDS = 8
"""For which each page of games, or of the standings, is shown."""
_AROUND = HEADING_LINES + 2
"""A game's lines apart from its squares: also its caption, and one for the ships afloat."""
_T = TypeVar("_T")
_HURRY = 10
_BELOW = 6
_CALLERS = {Phase.YOUR_TURN: Side.YOU, Phase.THEIR_TURN: Side.OPPONENT}


class Tiling(NamedTuple):
    """How many games stand across and down."""

    columns: int
    rows: int


@lru_cache(maxsize=16)
def tiling(games: int, size: int, width: int, height: int) -> Tiling:
    """As many of the games as can be seen whole, and then the largest squares, and large names."""

    def worth(option: Tiling) -> tuple[int, ...]:
        room = width // option.columns // 2 - LABEL_WIDTH, height // option.rows - _AROUND
        scale, places = fit(size, *room), option.columns * option.rows
        whole = scale.columns == scale.rows == size
        named = room[1] - scale.height >= LARGE_LINES
        return min(games, places) * whole, scale.square_width * whole, named * whole, -places

    return max((Tiling(across, down) for across in range(1, 7) for down in range(1, 7)), key=worth)


def turn_page(items: Sequence[_T], room: int, now: float) -> tuple[Sequence[_T], str]:
    """The items whose turn it is to be seen, and if there are others, such as "2/3"."""
    pages = max(1, -(-len(items) // max(1, room)))
    page = int(now // PAGE_SECONDS) % pages
    return items[page * room :][:room], f"{page + 1}/{pages}" * (pages > 1)


def draw_games(canvas: Canvas, region: Region, games: Sequence[FollowedGame], now: float) -> str:
    """Returns which page of them this is, if there are several."""
    size = max(game.view.rules.size for game in games)
    columns, rows = tiling(len(games), size, region.width, region.height)
    shown, page = turn_page(games, columns * rows, now)
    width, height = region.width // columns, region.height // rows
    for number, game in enumerate(shown):
        tile = Canvas(width, height, canvas.capabilities)
        _draw_tile(tile, game, now)
        row, column = divmod(number, columns)
        cells = CellBlock([tuple(line) for line in tile.rows])
        canvas.draw(cells, region.x + column * width, region.y + row * height)
    return page


def _draw_tile(tile: Canvas, game: FollowedGame, now: float) -> None:
    fill(tile, Region(0, 0, tile.width, tile.height), "n")
    layout = _layout(tile, game, tile.height - 1)
    named = _layout(tile, game, tile.height - 1 - LARGE_LINES)
    room = named.scale.width + LABEL_WIDTH
    fits = all(fits_large(tile, game.name(side), room) for side in Side)
    large = LARGE_LINES * (fits and named.scale == layout.scale and not named.stacked)
    layout = (named if large else layout)._replace(margin=0)
    top = max(0, (tile.height - 1 - layout.height - large) // 2)
    for side in Side if large else ():
        where = Region(layout.grid_region(side, 0).x - 2, top + 1, room, LARGE_LINES)
        draw_large(tile, where, game.name(side), "G" if side is _in_front(game) else "T")
    _draw_grids(tile, layout, top + 1 + large, game, now)
    text, paper = _caption(game, now)
    fill(tile, Region(1, top, tile.width - 2, 1), paper)
    system = tile.capabilities.colours
    style = board_colours.style(
        board_colours.ink_for(paper, system) if system else "T", paper, system, bold=True
    )
    draw_centred(tile, Label.of((text, style)), 1, top, tile.width - 2)


def _layout(canvas: Canvas, game: FollowedGame, height: int) -> BoardLayout:
    pictures = board_colours.shows_pictures(canvas.capabilities)
    return BoardLayout.of(game.view.rules, canvas.width, height, pictures=pictures)


def _in_front(game: FollowedGame) -> Side | None:
    """The winner, or whoever is to call."""
    if game.ruled:
        return next((side for side in Side if game.name(side) == game.ruled.winner), None)
    return game.view.result.winner if game.view.result else _CALLERS.get(game.view.phase)


def _caption(game: FollowedGame, now: float) -> tuple[str, str]:
    """A game's state in a few words, and the paint behind them."""
    if ruled := game.ruled:
        how = " by forfeit" * (ruled.reason is Reason.FORFEIT)
        return f"{cut_name(ruled.winner, 24)} wins{how}" if ruled.winner else "Nobody wins", "E"
    if game.view.friendly:
        return f"Friendly · {_doing(game)}", "E" if game.view.result else "V"
    if not game.forfeits:
        return _doing(game), "z"
    left = min(game.forfeits.values()) - now
    return f"{_doing(game)}  {party_words.minutes(left)}", "r" if left <= _HURRY else "z"


def _doing(game: FollowedGame) -> str:
    view = game.view
    if view.paused:
        return "Paused"
    if away := [cut_name(game.name(side), 24) for side in view.forfeit_clock.away]:
        caller = _CALLERS.get(view.phase)
        if caller and caller not in view.forfeit_clock.away:  # the clock beside this is theirs
            return f"{away[0]} is away; {cut_name(game.name(caller), 24)} to call"
        return f"{away[0]} is away" if len(away) == 1 else "Both are away"
    if view.result:
        winner = view.result.winner
        return f"{cut_name(game.name(winner), 24)} wins" if winner else "Nobody wins"
    if caller := _CALLERS.get(view.phase):
        return f"{cut_name(game.name(caller), 24)} to call"
    return "Checking the fleets" if view.shots else "Placing ships"


def in_a_line(game: FollowedGame, width: int) -> str:
    """For where there is no room for its boards."""
    view = game.view
    host, guest = (cut_name(game.name(side), max(8, width // 4)) for side in Side)
    sunk = "{}-{} in ships".format(*(len(view.grids[side].sunk) for side in Side))
    is_quiet = (
        view.result or view.forfeit_clock.away or not any(g.sunk for g in view.grids.values())
    )
    return f"{host} v {guest}: {_doing(game) if is_quiet else sunk}"


def _draw_grids(
    canvas: Canvas, layout: BoardLayout, top: int, game: FollowedGame, now: float
) -> None:
    view, width = game.view, layout.scale.width
    # An effect's own words are a player's: "You sank".
    effects = [
        each._replace(sentences=("Sunk!",) * bool(each.sentences))
        if isinstance(each.event, ev.Landed)
        else each._replace(sentences=(party_words.seen(each.event, view) or "",))
        for each in game.effects.playing(now)
    ]
    if view.result and ending_progress(effects) >= 0:
        final = final_boards(view)
        boards = {s: final[s]._replace(title=cut_name(game.name(s), width)) for s in Side}
    else:
        boards = {side: _board(game, side, width) for side in Side}
    draw_boards(canvas, layout, top, boards, game.grids.viewports, effects)


def _board(game: FollowedGame, side: Side, width: int) -> Board:
    """One player's waters, with the other's shots. Either turns red at its last ship."""
    title, active = cut_name(game.name(side), width), side is _in_front(game)
    board = playing_board(game.view, side, title, game.grids.shot_marks(side), active=active)
    grid = board.grid._replace(paper="N" if board.alarm else "n")
    return board._replace(grid=grid, alarm=board.alarm * (width >= len(title) + 12))


def draw_match(canvas: Canvas, model: WatcherModel, game: FollowedGame, now: float) -> None:
    """One host's match, on all but the last line of the screen."""
    view = game.view
    names = {side: short_name(game.name(side)) for side in Side}
    score = f"{names[Side.YOU]} {view.score.you} - {view.score.opponent} {names[Side.OPPONENT]}"
    about = f"{words.game_title(view)} · {view.rules.title}" if view.game else "no game yet"
    canvas.draw(Header(f"Watching · {about}", ((score, colours.BAR_STRONG),)), 0, 0)
    top, room = 1, canvas.height - 1 - _BELOW
    result = view.result if ending_progress(game.effects.playing(now)) >= 0 else None
    if result and canvas.height >= 24:
        lines = max(3, canvas.height // 7)
        won = f"{names[result.winner]} wins".upper() if result.winner else "NO WINNER"
        headline = Headline(won if lettering.can_spell(won) else "GAME OVER", lettering.GOLD, 0)
        where = Region(0, top, canvas.width, lines)
        draw_banner(canvas, where, headline._replace(starry=True), [score], SEALS[result.verdict])
        top, room = top + lines, room - lines
    layout = BoardLayout.of(view.rules, canvas.width, room, spare=3, notes=2 * bool(result))
    _draw_grids(canvas, layout, top, game, now)
    x, y, width, height = layout.text_region(canvas, top + layout.height, canvas.height - 1)
    canvas.draw(_status(model, game, now), x, y, width)
    canvas.draw(model.log.in_view(width, height - 1, canvas.ascii_only), x, y + 1, width)


def _status(model: WatcherModel, game: FollowedGame, now: float) -> StatusLine:
    view = game.view
    if model.view.ended:
        return StatusLine("OVER", colours.WAIT, "The match has ended. Press a key to leave.")
    if model.party.out_of_touch:
        return StatusLine("NO LINK", colours.BAD, "Lost touch with the host. Still trying.")
    if news := model.party.news(now):
        return StatusLine("NOTE", colours.WAIT, news)
    if view.result:
        return StatusLine("GAME OVER", colours.GOOD, "They may play again.")
    if not view.game:
        return StatusLine("WAITING", colours.WAIT, "They are agreeing on the rules.")
    return StatusLine("LIVE", colours.ACT, f"{_doing(game)}.")
