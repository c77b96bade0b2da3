"""A party's players: as a table, as a list of who is here, and on a podium."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.region import Region

from battleship.bots.level import Level
from battleship.player.events import LeaguePlace, Standing
from battleship.protocol.outcome import Presence
from battleship.ui import party_words
from battleship.ui.printable import printable
from battleship.ui.terminal.canvas import Canvas, Capabilities, CellBlock
from battleship.ui.widgets.art import board_colours, lettering
from battleship.ui.widgets.art.board_colours import Pixels
from battleship.ui.widgets.banner import CUP
from battleship.ui.widgets.label import Label
from battleship.ui.widgets.layout import draw_centred, fill, on_night

LARGE_LINES = 3
"""What a line of large lettering takes."""
_MEDALS = {1: "G", 2: "t", 3: "w"}
_SIDES = {1: "O", 2: "h", 3: "W"}
_DOING = {
    Presence.READY: "ready",
    Presence.PLAYING: "playing",
    Presence.RESTING: "resting",
    Presence.AWAY: "away",
    Presence.REMOVED: "removed",
}
_LEAST_NAME = 21
_RATE, _SHOTS, _NOTE = 21, 10, 11


class ClickedPlayer(NamedTuple):
    """What a click on a line of the standings means."""

    name: str


def draw_large(canvas: Canvas, region: Region, text: str, ink: str) -> None:
    """Centred at the foot of the region, in the largest lettering that fits, if any does."""
    x, y, width, height = region
    if word := _large(text, ink, width, height, canvas.ascii_only):
        top = y + height - (len(word) + 1) // 2
        _draw_pixels(canvas, word, x + (width - len(word[0])) // 2, top, "n")
    else:
        line = on_night(canvas, cut_name(text, width), ink, bold=True)
        draw_centred(canvas, line, x, y + max(0, height - 2), width)


def fits_large(canvas: Canvas, text: str, width: int) -> bool:
    return _large(text, "T", width, LARGE_LINES, canvas.ascii_only) is not None


def cut_name(name: str, width: int) -> str:
    """Cut in the middle, since it is the end that tells "Ada" from "Ada (2)"."""
    if len(name) > width:
        name = _brief(name)
    return name if len(name) <= width or width < 8 else f"{name[: width - 5]}…{name[-4:]}"


def _brief(name: str) -> str:
    """Where room is short, the computer's level is name enough."""
    for level in Level:
        name = name.replace(level.player_name, level)
    return name


def _large(text: str, ink: str, width: int, lines: int, ascii_only: bool) -> Pixels | None:
    text = re.sub(r"\((\d+)\)$", r"\1", _brief(text))
    text = printable(text, ascii_only=True).upper()  # the face has no accents
    if ascii_only or not lettering.can_spell(text):
        return None
    words = (lettering.word(text, ink * 5, scale) for scale in range(min(3, lines // 3), 0, -1))
    return next((word for word in words if len(word[0]) <= width), None)


def _draw_pixels(canvas: Canvas, picture: Pixels, x: int, y: int, paper: str) -> None:
    canvas.draw(_Picture(picture, paper), x, y)


class _Picture(NamedTuple):
    pixels: Pixels
    paper: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        height = len(self.pixels) + len(self.pixels) % 2
        back = board_colours.flat(self.paper, len(self.pixels[0]), height)
        pixels = board_colours.over(back, self.pixels, 0, height - len(self.pixels))
        yield CellBlock(board_colours.lines_of(pixels, Capabilities.of(console, options)))


class StandingsTable(NamedTuple):
    """Players in order under a line of headings, with as many columns as there is room for."""

    players: tuple[Standing, ...]
    rates: bool = False
    final: bool = False
    marked: str | None = None
    """The name whose line stands out."""

    def target_at(self, x: int, y: int, options: ConsoleOptions) -> ClickedPlayer | None:
        return ClickedPlayer(self.players[y - 1].name) if 0 < y <= len(self.players) else None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        capabilities = Capabilities.of(console, options)
        room = options.max_width - 14
        rate = _RATE * (self.rates and room >= _RATE + 12)
        note = _NOTE * (room - rate >= _NOTE + _LEAST_NAME)
        shots = _SHOTS * (room - rate - note >= _SHOTS + _LEAST_NAME)
        room -= rate + note + shots

        def line(texts: Sequence[str], inks: str, paper: str = "n") -> Label:
            place, name, won, lost, *others = texts
            fitted = Label.of((cut_name(name, room), board_colours.style("T", "n", None)))
            cells = [f"{place:>3} ", fitted.text(options.ascii_only, room, pad=True).plain]
            cells.append(f"{won:>4}{lost:>5}")
            widths = rate, shots, note
            cells += [f"{text:>{w}}" * bool(w) for text, w in zip(others, widths, strict=True)]
            styles = (
                board_colours.style(i, paper, capabilities.colours, bold=i != "i") for i in inks
            )
            return Label.of(*zip([*cells, " "], styles, strict=True))

        yield line(("", "Player", "Won", "Lost", "Win rate (95%)", "Shots/win", ""), "i" * 7)
        for player in self.players:
            ink, marked = _ink(player), player.name == self.marked
            won, mean = party_words.wins(player), party_words.shots_to_win(player)
            texts = (
                *(f"{'›' * (marked and player.place < 100)}{player.place}", player.name),
                *(won, str(player.lost), party_words.win_rate(player), mean),
                _note(player, final=self.final),
            )
            if not note and (prefix := _prefix(player, final=self.final)):
                texts = (texts[0], f"{prefix}: {_brief(player.name)}", *texts[2:])
            inks = f"{ink}{ink}Tii{'o' if player.cheated else 'i'}i"
            yield line(texts, "k" * 7, "G") if marked else line(texts, inks)


def _ink(player: Standing) -> str:
    if player.presence is Presence.REMOVED:
        return "d"
    return "G" if player.place == 1 and player.won else "T"


def _note(player: Standing, *, final: bool) -> str:
    if player.cheated:
        return "cheated"
    if player.left and player.presence is not Presence.REMOVED:
        return "left early"
    if player.against and not final:
        return "friendly"
    return "" if final and player.presence is not Presence.REMOVED else _DOING[player.presence]


def _prefix(player: Standing, *, final: bool) -> str:
    """What must be said even where the notes have no column."""
    away = player.presence is Presence.AWAY and not final
    return "cheat" if player.cheated else "left" if player.left else "away" * away


class RoomLine(NamedTuple):
    """Someone in the lobby's list, and what a click on them means."""

    name: str
    record: str
    doing: str
    free: bool
    computer: bool = False
    chosen: bool = False

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        system, room = Capabilities.of(console, options).colours, options.max_width - 3
        record, doing = 20 * (room >= 66), min(26, room * 2 // 5)
        name = room - record - doing
        cells = (
            (" › " if self.chosen else "", 3, "T"),
            (cut_name(self.name, name - 1), name, "T" if self.free else "h"),
            (self.record, record, "i"),
            (self.doing, doing, "E" if self.free else "h"),
        )
        parts = []
        for text, width, ink in cells:
            paints = ("k", "G") if self.chosen else (ink, "n")
            style = board_colours.style(*paints, system, bold=self.free)
            fitted = Label.of((text, style)).text(options.ascii_only, width, pad=True)
            parts.append((fitted.plain, style))
        yield Label.of(*parts)


class LeagueTable(NamedTuple):
    """The season's names in order, under a line of headings."""

    players: tuple[LeaguePlace, ...]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        system, room = Capabilities.of(console, options).colours, options.max_width - 22

        def line(place: object, name: str, figures: Sequence[object], ink: str) -> Label:
            style = board_colours.style(ink, "n", system, bold=ink != "i")
            fitted = Label.of((cut_name(name, room), style))
            cells = fitted.text(options.ascii_only, room, pad=True).plain
            return Label.of((f"{place:>3} {cells}" + "{:>4}{:>5}{:>8}".format(*figures), style))

        yield line("", "Player", ("Won", "Lost", "Parties"), "i")
        scores = [(player.won, player.lost) for player in self.players]
        for name, *figures in self.players:
            place = scores.index((figures[0], figures[1])) + 1
            yield line(place, name, figures, "G" if place == 1 else "T")


def draw_large_table(
    canvas: Canvas, region: Region, players: Sequence[Standing], *, rates: bool
) -> int:
    """The standings in large lettering. Returns the lines taken, which is 0 if they do not fit."""
    x, top, width, height = region
    pitch = LARGE_LINES + (rates or (LARGE_LINES + 1) * len(players) <= height)
    if canvas.ascii_only or width < 44 or pitch * len(players) > height:
        return 0
    scores = [lettering.word(f"{party_words.wins(p)}-{p.lost}", "iiiii") for p in players]
    indent = 2 + 4 * len(str(len(players)))
    room = width - indent - 3 - max((len(score[0]) for score in scores), default=0)
    if room < _LEAST_NAME:
        return 0
    for y, player, score in zip(range(top, top + height, pitch), players, scores, strict=False):
        ink = _ink(player)
        _draw_pixels(canvas, lettering.word(str(player.place), "ddddd"), x, y, "n")
        _draw_pixels(canvas, score, x + width - 1 - len(score[0]), y, "n")
        name = _large(player.name, ink, room, LARGE_LINES, ascii_only=False)
        if name:
            _draw_pixels(canvas, name, x + indent, y, "n")
        else:
            plain = on_night(canvas, cut_name(player.name, room), ink, bold=True)
            canvas.draw(plain, x + indent, y + 1, room)
        absent = player.presence in (Presence.AWAY, Presence.REMOVED)
        facts = party_words.win_rate(player) * rates, _note(player, final=not absent)
        if pitch > LARGE_LINES:
            text = "  ".join(filter(None, facts))
            canvas.draw(on_night(canvas, text, "i"), x + indent, y + LARGE_LINES, width - indent)
    return pitch * len(players)


def draw_names(canvas: Canvas, region: Region, names: Sequence[str]) -> None:
    """Who is here, in columns: large while there is room, and at last only the newest."""
    x, y, width, height = region
    if not names or height < 1:
        return
    for lines, least in ((LARGE_LINES + 1, 36), (LARGE_LINES, 36), (1, 23)):
        rows, most = height // lines, max(1, width // least)
        if lines == 1 or (len(names) <= rows * most and width >= least and not canvas.ascii_only):
            break
    if (hidden := len(names) - rows * most) > 0:
        names = [*names[hidden + 1 :], f"and {hidden + 1} more"]
    columns = -(-len(names) // rows)
    rows, pitch = -(-len(names) // columns), width // columns
    for number, name in enumerate(names):
        at = x + number // rows * pitch, y + number % rows * lines
        draw_large(canvas, Region(*at, pitch - 1, min(lines, LARGE_LINES)), name, "T")


def draw_podium(canvas: Canvas, region: Region, players: Sequence[Standing]) -> None:
    """The first three, with the first in the middle. Those who are level stand level.

    Any more who are level with the third are counted after that name.
    """
    x, y, width, height = region
    pitch = min(width // 3, 52)
    scale = 0 if canvas.ascii_only else (height >= 16) + (height >= 24)
    name_lines = 1 + LARGE_LINES * scale
    cup_lines = (
        len(CUP) // 2 if board_colours.shows_pictures(canvas.capabilities) and height >= 12 else 0
    )
    tallest = min(height - name_lines - cup_lines, 12)
    floor = y + height
    top_three = list(players[:3])
    if level := sum(player.place == top_three[-1].place for player in players[3:]):
        top_three[-1] = top_three[-1]._replace(name=f"{top_three[-1].name} +{level}")
    order = list(_middle_first(top_three))
    for left, player in zip(range(x + (width - pitch * len(order)) // 2, width, pitch), order):  # noqa: B905
        place = _step(player)
        lines = max(2, tallest - (place - 1) * max(1, tallest // 4))
        _draw_step(canvas, Region(left + 1, floor - lines, pitch - 2, lines), player)
        top = floor - lines - name_lines
        where = Region(left + 1, top, pitch - 2, max(1, name_lines - 1))
        draw_large(canvas, where, player.name, "G" if place == 1 else "T")
        if place == 1 and cup_lines:
            _draw_pixels(canvas, CUP, left + (pitch - len(CUP[0])) // 2, top - cup_lines, "n")


def _step(player: Standing) -> int:
    """From 1 to 3, whatever place an organiser has sent."""
    return max(1, min(player.place, 3))


def _middle_first(players: Sequence[Standing]) -> Iterator[Standing]:
    return (players[at] for at in (1, 0, 2) if at < len(players))


def _draw_step(canvas: Canvas, region: Region, player: Standing) -> None:
    x, y, width, height = region
    paint = _MEDALS[_step(player)]
    fill(canvas, region, paint)
    fill(canvas, Region(x + width - 2, y, 2, height), _SIDES[_step(player)])
    style = board_colours.style("k", paint, canvas.capabilities.colours, bold=True)
    place = party_words.ordinal(player.place)
    word = _large(place, "k", width - 4, min(LARGE_LINES, height - 1), canvas.ascii_only)
    lines = (len(word) + 1) // 2 if word else 1
    top = y + (height - lines - 1) // 2
    if word:
        _draw_pixels(canvas, word, x + (width - 2 - len(word[0])) // 2, top, paint)
    else:
        draw_centred(canvas, Label.of((place, style)), x, top, width - 2)
    score = Label.of((f"{party_words.wins(player)} won, {player.lost} lost", style))
    draw_centred(canvas, score, x, top + lines, width - 2)
