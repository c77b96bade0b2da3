"""Draws the screens before the first game: waiting, choosing a game, a code, and house rules."""

from dataclasses import replace
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, Group, RenderResult
from rich.region import Region
from rich.style import Style

from battleship.player.events import NearbyGame
from battleship.player.view import Phase
from battleship.ui import party_words, words
from battleship.ui.pages.match.invitation import draw_invitation, shows_invitation
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.pages.match.panels import draw_input, draw_logs, key_hints, score, status
from battleship.ui.pages.window import column
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import Header, draw_keys
from battleship.ui.widgets.label import Label, short_name, wrap, wrap_all
from battleship.ui.widgets.logo import LOGO_HEIGHT, Logo

_OTHER_ADDRESSES = 3


class GameLine(NamedTuple):
    """A line in the list of nearby games, and what a click on it means."""

    number: int
    game: NearbyGame
    chosen: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        game, width, ascii_only = self.game, options.max_width, options.ascii_only
        style, quiet = (colours.ACT,) * 2 if self.chosen else (colours.TEXT, colours.QUIET)
        who = f"{'›' if self.chosen else ' '}{self.number + 1:2}  {short_name(game.name)}"
        name = Label.of((who, style)).text(ascii_only, 22, pad=True)
        where = Label.of((f"{game.address[:24]} ", quiet)).text(ascii_only)
        where.truncate(width // 3, overflow="crop")
        room = width - where.cell_len - 24
        rules = Label.of((words.nearby(game), style)).text(ascii_only, room, pad=True)
        yield Label.of((f"{name} {rules} ", style), (where.plain, quiet))


def draw_lobby(canvas: Canvas, model: MatchModel, now: float) -> None:
    view, region = model.view, column(canvas)
    if view.phase is Phase.AGREEING:
        _draw_offer(canvas, region, model, now)
    else:
        series = f"best of {model.setup.best_of} · " * (model.setup.best_of > 1)
        about = f"Hosting · {series}{view.listening.rules.title}" if view.listening else ""
        canvas.draw(Header(about), 0, 0)
        if shows_invitation(model):
            draw_invitation(canvas, model)
        else:
            _draw_waiting(canvas, region, model)
    if view.phase is Phase.AGREEING or (model.typing.line.text and view.phase is not Phase.CODE):
        draw_input(canvas, region._replace(y=canvas.height - 2), model)
    draw_keys(canvas, key_hints(model), region.x)


def _draw_waiting(canvas: Canvas, region: Region, model: MatchModel) -> None:
    view = model.view

    def say(text: str, style: Style = colours.TEXT) -> list[Label]:
        parts = ((part, style) for part in text.split("\n", 1))
        return wrap_all(parts, region.width, canvas.ascii_only, centred=True)

    spans = filter(None, (*model.news.notices, model.news.remark))
    news, gap = [line for span in spans for line in say(*span)], [Label()]
    lines: list[Label | GameLine]
    if view.phase is Phase.CHOOSING:
        lines = [*say("Games nearby", colours.STRONG), *gap]
        lines += _games(model, region.height - len(news) - 3)
        if not view.found.games:
            lines += say(view.found.advice or "Looking…")
    elif view.phase is Phase.CODE:
        lines = [*say(model.search.progress, colours.STRONG), *gap, *gap]
    elif view.listening and view.listening.lines:
        canvas.mouse = False
        first, *others = view.listening.lines
        lines = [*say("Waiting for your opponent. On their computer, they type:"), *gap]
        lines += say(f"  {first}  ", colours.ACT)
        if view.listening.watchers:
            lines += [*gap, *say(f"To watch: {party_words.watch_line(first)}")]
        if others:
            lines += [*gap, *say("or, if that does not reach you:", colours.QUIET)]
            for text in others[:_OTHER_ADDRESSES]:
                lines += say(text, colours.QUIET)
        if view.listening.rules.is_classic and not news:
            lines += [*gap, *say(words.QUICK, colours.QUIET)]
    else:
        lines = [*say(model.search.progress or "Getting ready…")]
    code_line = len(lines) - 1
    lines += gap + news if news else []
    lines += gap + say(model.name_line, colours.ACCENT) if model.offers_renaming else []

    with_logo = len(lines) + LOGO_HEIGHT < region.height
    height = len(lines) + (LOGO_HEIGHT + 1) * with_logo
    top = region.y + max(0, (region.height - height) // 2)
    if with_logo:
        canvas.draw(Logo(), 0, top)
        top += LOGO_HEIGHT + 1
    for y, line in enumerate(lines[: region.height], top):
        if isinstance(line, Label):
            canvas.draw(line, 0, y)
        else:
            canvas.draw(line, region.x, y, region.width, target=line)
    if view.phase is Phase.CODE:
        model.typing.line.draw(canvas, canvas.width // 2 - 12, top + code_line, 36, "Code › ", "")


def _games(model: MatchModel, room: int) -> list[GameLine]:
    room = max(1, room)
    first = max(0, model.search.choice - room + 1)
    shown = enumerate(model.view.found.games[first : first + room], first)
    return [GameLine(number, game, number == model.search.choice) for number, game in shown]


def _draw_offer(canvas: Canvas, region: Region, model: MatchModel, now: float) -> None:
    view, (x, y, width, height) = model.view, region
    canvas.draw(Header("House rules", score(model)), 0, 0)
    lines: list[Label] = []
    if offer := model.offer:
        offered = words.offer_in_full(replace(offer, watchers=False), view)
        if not view.offer:
            offered = f"The declined offer was {words.terms(offer, view)}"
        lines += [*wrap(offered, colours.ACCENT, width, canvas.ascii_only), Label()]
        if offer.watchers:
            lines += [*wrap(words.WATCHED, colours.WARNING, width, canvas.ascii_only), Label()]
    # A host's first offer is no event if it is of the classic rules.
    if terms := offer or view.listening:
        for text in words.explain_rules(terms.rules):
            for number, line in enumerate(wrap(text, colours.TEXT, width - 2, canvas.ascii_only)):
                lines.append(Label.of(("  " if number else "• ", colours.QUIET), *line.parts))
    lines = [*lines[: height - 3], Label()]
    canvas.draw(Group(*lines, status(model, now)), *region)
    used = len(lines) + 1
    draw_logs(canvas, Region(x, y + used, width, height - used), model, now)
