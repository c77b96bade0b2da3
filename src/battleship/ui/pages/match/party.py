"""A player's screens at a party, apart from the games: the lobby, a challenge and the podium."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from rich.console import Group
from rich.region import Region

from battleship.bots.level import Level
from battleship.player import commands as cmd
from battleship.player.events import Challenged, Side, Standing, Standings
from battleship.player.interface import Do
from battleship.protocol.outcome import Stage
from battleship.rules.ruleset import First, Role
from battleship.ui import party_words, words
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.pages.match.panels import draw_input, key_hints
from battleship.ui.pages.party.final import draw_final, draw_table
from battleship.ui.pages.rules import RulesPage
from battleship.ui.pages.window import column
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.keys import Input, as_key, clicked
from battleship.ui.widgets import colours
from battleship.ui.widgets.art import board_colours
from battleship.ui.widgets.bars import Header, KeyHint, StatusLine, draw_keys
from battleship.ui.widgets.label import Label, short_name, wrap
from battleship.ui.widgets.layout import below, draw_centred, fill, on_night
from battleship.ui.widgets.party import LARGE_LINES, RoomLine, draw_large
from battleship.ui.words import count


def press_party_key(model: MatchModel, key: Input, do: Do) -> bool:
    """For a player who is at a party, and in no match. False if the key means nothing here."""
    view, standings = model.view, model.view.standings
    if view.challenge:
        return _answer(view.challenge, key, do)
    if model.shows_podium:
        model.party.podium_due = not isinstance(key, str)
    elif key == " " or (key == "-" and model.may_sit_out):
        do(cmd.BeReady() if key == " " else cmd.SitOut())
    elif standings and model.may_challenge:
        return _choose(model, standings, key, do)
    else:
        return key in ("+", "/", "-")
    return True


def _answer(challenge: Challenged, key: Input, do: Do) -> bool:
    """Enter and Space never accept, since a challenge can come just as either is pressed."""
    theirs = challenge.by is Side.OPPONENT
    if theirs and key in ("y", "Y", "+"):
        do(cmd.Answer(accept=True))
    elif key in ("n", "N", "-", "escape"):
        do(cmd.Answer(accept=False) if theirs else cmd.Withdraw())
    else:
        return key in ("enter", " ", "/", "+")
    return True


def _others(standings: Standings) -> list[Standing]:
    """Those who can be challenged first, and each in a place that results do not change."""
    others = (player for player in standings.players if player != standings.you)
    return sorted(others, key=lambda player: (not player.free, player.name.casefold()))


def _chosen(model: MatchModel, others: list[Standing]) -> int:
    """The row, where 0 is the computer's."""
    names = [None, *(player.name for player in others)]
    return names.index(name) if (name := model.party.choice.name) in names else 0


def _choose(model: MatchModel, standings: Standings, key: Input, do: Do) -> bool:
    choice, others, levels = model.party.choice, _others(standings), list(Level)
    names, pressed = [None, *(player.name for player in others)], as_key(key)
    step = -1 if pressed in ("up", "left") else 1
    if pressed in ("up", "down"):
        choice.name = names[(_chosen(model, others) + step) % len(names)]
    elif pressed in ("left", "right"):
        choice.name, choice.level = None, levels[(levels.index(choice.level) + step) % len(levels)]
    elif isinstance(line := clicked(key), RoomLine):
        choice.name = None if line.computer else line.name
        _ask_for_rules(model, standings, others, do)
    elif pressed in ("enter", "+"):
        _ask_for_rules(model, standings, others, do)
    else:
        return key == "/"
    return True


def _ask_for_rules(model: MatchModel, standings: Standings, others: list[Standing], do: Do) -> None:
    row, level = _chosen(model, others), model.party.choice.level
    player = others[row - 1] if row else None
    if player and not player.free:
        doing = party_words.doing(player, standings)
        model.news.complain(f"{short_name(player.name)} cannot play now: {doing}.")
        return

    def challenge(values: dict[str, Any]) -> None:
        do(cmd.Challenge(player.name if player else level.value, values, computer=not player))

    whom = short_name(player.name) if player else "the computer"
    wording: dict[tuple[str, object], str] = {
        ("first", First(Role.HOST)): "you",
        ("first", First(Role.GUEST)): whom,
    }
    values = asdict(standings.rules) | {"first": First.COIN, "best_of": 1}
    title = f"Challenge {whom}" + f" ({level})" * (not player)
    model.overlay = RulesPage(values, challenge, "challenge", wording, title=title)


def draw_podium_page(canvas: Canvas, model: MatchModel, standings: Standings, now: float) -> None:
    draw_final(canvas, standings)
    closed = StatusLine("CLOSED", colours.WAIT, "The party is over.") if model.view.ended else None
    if status := model.party.hold_up(now) or closed:
        canvas.draw(status, 1, canvas.height - 2, canvas.width - 2)
    draw_keys(canvas, [KeyHint("enter", "leave" if model.view.ended else "lobby")], 1)


def draw_challenge(canvas: Canvas, model: MatchModel, challenge: Challenged) -> None:
    them, ours = short_name(challenge.opponent), challenge.by is Side.YOU
    starts = words.who_starts(challenge.rules, Role.HOST if ours else Role.GUEST, them)
    said = [(party_words.challenge(challenge), "G")]
    texts = *words.explain_rules(challenge.rules), starts
    header = Header("Party · a friendly match")
    region = _draw_top(canvas, header, challenge.opponent, said, len(texts) + 1)
    style = board_colours.style("T", "n", canvas.capabilities.colours)
    bullets = (
        Label(on_night(canvas, "  " if number else "• ", "i").parts + line.parts)
        for text in texts
        for number, line in enumerate(wrap(text, style, region.width - 4, canvas.ascii_only))
    )
    canvas.draw(Group(*bullets), region.x + 1, region.y, region.width - 1, region.height)
    if ours:
        status = StatusLine("WAITING", colours.WAIT, f"Waiting for {them} to answer.")
    else:
        status = StatusLine("CHALLENGE", colours.ACT, "Press y to play, or n to decline.")
    _draw_foot(canvas, model, status)


def draw_waiting(canvas: Canvas, model: MatchModel, standings: Standings, now: float) -> None:
    """The lobby: our place, and the table or, if we are free, whom we can challenge."""
    played = f"{standings.played} of {count(standings.total, 'game')} played"
    corner = ((played, colours.BAR),) * (standings.stage in (Stage.PLAYING, Stage.ENDING))
    news = model.news.remark[0] if model.news.remark else model.party.news(now)
    said = [
        (_greeting(standings), "T"),
        (model.party.forfeit, "O"),
        (party_words.set_aside(standings), "i"),
    ]
    # The news has a line kept for it, so that the list does not jump about.
    said = [*(each for each in said if each[0]), (news, "O" if model.news.remark else "i")]
    header = Header(f"Party · {standings.rules.title}", corner)
    region = _draw_top(canvas, header, _headline(standings), said, len(standings.players) + 2)
    if model.may_challenge:
        _draw_room(canvas, region, model, standings)
    else:
        draw_table(canvas, region, standings)
    _draw_foot(canvas, model, model.party.hold_up(now) or _status(model, standings))


def _draw_top(
    canvas: Canvas, header: Header, large: str, said: Iterable[tuple[str, str]], rows: int
) -> Region:
    """A large word over some sentences, each with its ink. Returns the room under them."""
    (x, y, width, _), bottom = column(canvas), canvas.height - 3
    canvas.draw(header, 0, 0)
    fill(canvas, Region(0, 1, canvas.width, bottom - 1), "n")
    tall = LARGE_LINES * (1 + (canvas.height >= 36))
    y += max(0, bottom - y - tall - max(rows, 6) - 5) // 3
    draw_large(canvas, Region(1, y, canvas.width - 2, tall), large, "G")
    y += tall + 1
    for text, ink in said:
        style = board_colours.style(ink, "n", canvas.capabilities.colours)
        for line in wrap(text, style, canvas.width - 2, canvas.ascii_only)[: min(3, bottom - y)]:
            draw_centred(canvas, line, 0, y, canvas.width)
            y += 1
    gap = bottom - y > rows
    return Region(x, y + gap, width, bottom - y - gap)


def _draw_foot(canvas: Canvas, model: MatchModel, status: StatusLine) -> None:
    x, _, width, _ = column(canvas)
    canvas.draw(status, x, canvas.height - 3, width)
    if model.typing.line.text:
        draw_input(canvas, Region(x, canvas.height - 2, width, 1), model)
    draw_keys(canvas, key_hints(model), x)


def _draw_room(canvas: Canvas, region: Region, model: MatchModel, standings: Standings) -> None:
    others, level = _others(standings), model.party.choice.level
    chosen = _chosen(model, others)
    lines = [RoomLine(f"The computer  ‹{level}›", "", "always free", free=True, computer=True)]
    for player in others:
        place = party_words.record(player) if standings.played else ""
        lines.append(
            RoomLine(player.name, place, party_words.doing(player, standings), player.free)
        )
    lines[chosen] = lines[chosen]._replace(chosen=True)
    if len(lines) <= region.height:
        room = region.height
    else:
        room = max(1, region.height - 1)
        more = on_night(canvas, f"{chosen + 1} of {len(lines)}", "i")
        draw_centred(canvas, more, *below(region, room)[:3])
    first = max(0, min(chosen - room // 2, len(lines) - room))
    for y, line in enumerate(lines[first:][:room], region.y):
        canvas.draw(line, region.x, y, region.width, target=line)


def _greeting(standings: Standings) -> str:
    you = standings.you
    if you and you.free and standings.stage is Stage.GATHERING:
        return f"You are {you.name}. Play anyone, until the organiser starts a tournament."
    return party_words.own_place(standings)


def _headline(standings: Standings) -> str:
    you = standings.you
    if you is None or not you.won + you.lost:
        return "Welcome"
    return f"{party_words.ordinal(you.place)} of {len(standings.players)}"


def _status(model: MatchModel, standings: Standings) -> StatusLine:
    if not model.view.ready and model.may_sit_out:
        return StatusLine("SITTING OUT", colours.ACT, "Press Space when you want a game.")
    if model.may_challenge:
        return StatusLine("FREE", colours.GOOD, "Pick someone to play, and press Enter.")
    if standings.stage is Stage.ENDING:
        return StatusLine("WAITING", colours.WAIT, "The last games are being finished.")
    if standings.stage is not Stage.PLAYING:
        return StatusLine("READY", colours.GOOD, "Waiting for the organiser to start.")
    whom = f"{short_name(standings.next.name)} to be free" if standings.next else "the others"
    return StatusLine("READY", colours.GOOD, f"Waiting for {whom}.")
