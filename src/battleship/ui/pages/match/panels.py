"""What surrounds the boards: the score, the status line, the logs, the input and the keys."""

import math

from rich.console import Group
from rich.region import Region
from rich.style import Style

from battleship.player import events as ev
from battleship.player.events import LinkState, Side
from battleship.player.view import Phase, View
from battleship.protocol.outcome import Reason, Stage, Verdict
from battleship.ui import party_words, words
from battleship.ui.pages.help import HelpPage
from battleship.ui.pages.match.at_party import TO_LOBBY
from battleship.ui.pages.match.invitation import invitation_hints
from battleship.ui.pages.match.model import RENAME, MatchModel, Question
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import KeyHint, StatusLine
from battleship.ui.widgets.label import Label, Styled, first_lines, short_name, wrap
from battleship.ui.words import count, listed

_CHAT = KeyHint("/", "chat")
_HELP = KeyHint("?", "help")
_LEAVE = KeyHint("c-c", "leave")


def status(model: MatchModel, now: float) -> StatusLine:
    view, line, deadline = model.view, _situation(model), model.clocks.deadline
    held = None if model.question else model.party.hold_up(now)
    if held and view.at_party and view.phase is Phase.OVER and not view.paused:
        return held._replace(badge=line.badge, style=line.style)
    if held and (model.party.out_of_touch or not (view.friendly or view.phase.in_game)):
        return held
    if (paused := model.clocks.their_pause(now)) and not (model.question or view.apart):
        line = line._replace(detail=f"{short_name(view.opponent)}'s timer {paused}.")
    if view.standings and model.clocks.forfeits:
        side = Side.YOU if Side.YOU in model.clocks.forfeits else Side.OPPONENT
        due, away = model.clocks.forfeits[side], view.opponent_is_away
        slow = due - now <= view.standings.clock / 2
        if (slow or away or side is Side.YOU) and (deadline is None or due < deadline):
            deadline = due
            if side is Side.OPPONENT and not model.question:
                who = short_name(view.opponent) + " is away, and" * away
                line = line._replace(detail=f"{who} forfeits at 0:00.")
            elif slow and not model.question:
                line = line._replace(detail=f"You forfeit at 0:00. {line.detail}")
    seconds = None if deadline is None else max(0, math.ceil(deadline - now))
    return line._replace(seconds=seconds)


def _situation(model: MatchModel) -> StatusLine:
    view, held, them = model.view, model.cursor.held, short_name(model.view.opponent)
    if model.question is Question.LEAVE:
        detail = "Press y or Enter to leave. To carry on later: battleship resume"
        if view.at_party and view.phase.before_verdict:
            detail = "You forfeit this game, unless you join again in time."
        elif view.phase is Phase.PLACING and not model.setup.bot_plays:
            detail = "Press y or Enter to leave. All is saved but this layout."
        elif model.typing.message.text:
            detail = "Press y or Enter to leave. Your line of chat has not been sent."
        elif view.friendly:
            detail = "Press y or Enter to leave. To carry on, join the party again."
        return StatusLine("LEAVE?", colours.BAD, detail)
    if model.question is Question.RESIGN:
        return StatusLine("RESIGN?", colours.BAD, f"Press y or + to give this game to {them}.")
    away = view.apart
    match view.phase:
        case Phase.YOUR_TURN if away and view.at_party:
            return _to_act("YOUR TURN", f"{them} is away, but this clock is yours until you call.")
        case Phase.YOUR_TURN if away:
            return _to_act("YOUR TURN", f"{them} is away. A call goes when they are back.")
        case Phase.FIRED if away:
            detail = f"{them} is away. You have called {listed(view.picked)}, and the reply waits."
            return _to_wait("WAITING" if view.at_party else "PAUSED", detail)
        case Phase.READY | Phase.THEIR_TURN if away:
            return _to_wait("WAITING" if view.at_party else "PAUSED", f"{them} is away.")
        case Phase.PLACING if held:
            if reason := model.cursor.misplaced(held):
                return StatusLine("NO ROOM", colours.BAD, f"{reason}.")
            return _to_act("MOVING", f"The {view.names[held.number].name} fits on {held.ship}.")
        case Phase.PLACING:
            if missing := [n.name for n, s in zip(view.names, view.ships, strict=True) if not s]:
                return _to_act("PLACE YOUR FLEET", f"Still to place: {listed(missing)}.")
            return _to_act("PLACE YOUR FLEET", "Press Enter to keep it, or move any ship.")
        case Phase.READY:
            detail = "Starting." if view.opponent_ready else f"Waiting for {them} to place ships."
            return _to_wait("READY", detail)
        case Phase.YOUR_TURN:
            return _to_act("YOUR TURN", _what_to_call(model))
        case Phase.FIRED:
            return _to_wait("FIRED", f"{listed(view.picked)}: waiting for the reply.")
        case Phase.THEIR_TURN:
            return _to_wait("THEIR TURN", f"Waiting for {them} to call.")
        case Phase.AUDITING if away:
            return _to_wait("WAITING", f"The game is over. Its verdict waits for {them}.")
        case Phase.AUDITING:
            return _to_wait("CHECKING", f"Waiting for {them} to reveal their fleet.")
        case Phase.OVER if view.result:
            return StatusLine(*outcome(view.result), _what_next(model))
        case Phase.AGREEING if view.declined and model.setup.bot_plays:
            return _to_wait("WAITING", f"The bot will accept any rules that {them} offers.")
        case Phase.AGREEING if view.needs_you and not model.setup.bot_plays:
            if Side.OPPONENT in view.offers:
                return _to_act("YOUR ANSWER", "Press Enter to accept these rules, or + for others.")
            return _to_act("DECLINED", "Press Enter to offer these rules again, or + for others.")
        case Phase.AGREEING:
            return _to_wait("WAITING", f"{them} is {'away' if away else 'looking at the rules'}.")
    return StatusLine("WAITING", colours.WAIT)


def _to_act(badge: str, detail: str) -> StatusLine:
    return StatusLine(badge, colours.ACT, detail)


def _to_wait(badge: str, detail: str) -> StatusLine:
    return StatusLine(badge, colours.WAIT, detail)


def outcome(result: ev.GameOver) -> tuple[str, Style]:
    doubt = ", UNVERIFIED" if result.verdict is Verdict.UNVERIFIED else ""
    if result.reason is Reason.FORFEIT:
        doubt = " BY FORFEIT" if result.winner else ""
    if result.winner is None:
        return f"NO WINNER{doubt}", colours.WAIT
    if result.winner is Side.YOU:
        return f"YOU WIN{doubt}", colours.GOOD
    return f"YOU LOSE{doubt}", colours.BAD


def _what_to_call(model: MatchModel) -> str:
    if model.setup.bot_plays:
        return "Your bot is taking aim."
    if model.cursor.last_pick:
        return f"Salvo ready: {listed(model.cursor.picks)}. Enter fires."
    if model.in_salvo and model.cursor.picks:
        return f"Salvo: {listed(model.cursor.picks)}, and {model.view.to_call} more."
    if model.in_salvo:
        return f"Pick {count(model.view.to_call, 'square')} for your salvo."
    return "Call a square: type it, use the arrows, or click."


def _what_next(model: MatchModel) -> str:
    view, them = model.view, short_name(model.view.opponent)
    if view.at_party and view.standings and view.standings.you and not model.party.deserted:
        standings, you = view.standings, view.standings.you
        place = f"You are {party_words.ordinal(you.place)} of {len(standings.players)}."
        if standings.stage is Stage.OVER:
            return f"That was the last game. {place}"
        return f"{place} Next: {standings.next.name}." if standings.next else place
    if view.ended and view.listening:
        return f"{them} has left, so hosting has stopped. Host again for another guest."
    if view.seat_is_free:
        code = view.listening and view.listening.code
        return f"{them} has left, so anyone can join{f' with the code {code}' if code else ''}."
    if view.ended or view.link is LinkState.LEFT or model.party.deserted:
        return f"{them} has left."
    if view.apart:
        return f"{them} is away."
    if _changes_the_rules(view):
        return f"{them} wants other rules."
    if Side.OPPONENT in view.offers:
        return f"{them} wants {words.offered_game(view.offers[Side.OPPONENT], view)}."
    if Side.YOU in view.offers:
        return f"Waiting for {them} to answer."
    other = f"{TO_LOBBY} goes back to the lobby" if view.friendly else "+ for changes"
    what = "the next game" if view.series and not view.match_over else "again"
    return "" if model.setup.bot_plays else f"Space plays {what}; {other}."


def _link_line(model: MatchModel, now: float) -> str | None:
    view = model.view
    if view.ready is not None:
        # Our link is to the organiser, and says nothing of the opponent.
        held = model.party.hold_up(now)
        if not held or held.detail == status(model, now).detail:
            return None
        return party_words.paused(view.paused) if view.paused else held.detail
    if view.link is LinkState.RESTORED or (view.link is LinkState.LEFT and not view.phase.in_game):
        return None
    return words.sentence(ev.LinkChanged(view.link, now - model.clocks.silent_since), view)


def score(model: MatchModel) -> tuple[Styled, ...]:
    view = model.view
    you, them = view.series.score if view.series else view.score
    return (
        (f"{short_name(view.name)} ", colours.BAR),
        (f"{you} - {them}", colours.BAR_STRONG),
        (f" {short_name(view.opponent)}", colours.BAR),
    )


def draw_logs(canvas: Canvas, region: Region, model: MatchModel, now: float) -> None:
    """What must be seen takes its lines first, and the log of calls and chat has the rest."""
    x, y, width, height = region
    left = height

    def take(text: Styled | None, spare: int = 0) -> list[Label]:
        nonlocal left
        lines = first_lines(*text, width, left - spare, canvas.ascii_only) if text else []
        left -= len(lines)
        return lines

    view = model.view
    result = view.result if view.phase is Phase.OVER else None
    offered = _offer(view)
    # The status line has the gist of it, and the way to free the seat needs the room.
    silence = None if view.seat_wanted and model.news.notices else _link_line(model, now)
    # The result always has a line. After a game is also when people want to talk.
    talk = bool(result and model.log.unread)
    # Only the end of a verified result can be spared for the winning call: the seal repeats it.
    logged = talk or bool(result and result.verdict is Verdict.VERIFIED and model.log.last_call)
    offer = take(offered)
    news = min(left - 1, bool(model.news.remark) + logged)
    verdict = take((result.message, colours.STRONG) if result else None, news)
    remark = take(model.news.remark)
    link = take((silence, colours.STRONG) if silence else None, talk)
    needed = bool(result and model.log.last_call) + talk
    notices: list[Label] = []
    for notice in reversed(model.news.notices):
        notices[:0] = take(notice, needed)
    if call := model.log.last_call:
        needed = len(wrap(call.text, call.style, width, canvas.ascii_only)) + talk
    aside = take(_aside(model), needed)

    above, below = [*verdict, *offer], [*aside, *notices, *link, *remark]
    canvas.draw(Group(*above), x, y, width)
    log = model.log.in_view(width, left, canvas.ascii_only, (model.log.last_call, model.log.unread))
    canvas.draw(log, x, y + len(above), width)
    canvas.draw(Group(*below), x, y + height - len(below), width)


def _offer(view: View) -> Styled | None:
    if view.phase is not Phase.OVER or view.offer is None or view.ended:
        return None
    return words.sentence(view.offer, view) or "", colours.ACCENT


def least_log_lines(model: MatchModel, width: int, ascii_only: bool) -> int:
    """What `draw_logs` needs for all of an offer, and a line each of result, remark and chat."""
    if not (offer := _offer(model.view)):
        return 0
    others = 1 + bool(model.news.remark) + bool(model.log.unread)
    return len(wrap(*offer, width, ascii_only)) + others


def _changes_the_rules(view: View) -> bool:
    """Whether the opponent's offer does, apart from who starts."""
    offer = view.offers.get(Side.OPPONENT)
    return offer is not None and bool(words.changes(offer, view))


def _aside(model: MatchModel) -> Styled | None:
    """What is worth a line, if there is one to spare."""
    view = model.view
    if model.offers_renaming:
        return model.name_line, colours.ACCENT
    if view.phase is Phase.OVER and any(view.earlier) and not _offer(view):
        return words.all_time(view), colours.STRONG
    return None


def draw_news(canvas: Canvas, model: MatchModel, now: float) -> None:
    """What the match has to say while another page covers it, on the two lines that pages spare."""
    if line := _news(model, now):
        seconds = status(model, now).seconds if line.seconds is None else line.seconds
        canvas.draw(line._replace(seconds=seconds), 1, 1, canvas.width - 2)
    if chat := model.log.unread:
        canvas.draw(Label.of((chat.text, chat.style)), 1, canvas.height - 2, canvas.width - 2)


def _news(model: MatchModel, now: float) -> StatusLine | None:
    view, them = model.view, short_name(model.view.opponent)
    if view.challenge and view.challenge.by is Side.OPPONENT:
        return _to_act("CHALLENGE", f"From {short_name(view.challenge.opponent)}. Esc to answer.")
    if (held := model.party.hold_up(now)) or model.awaits_pairing:
        return held
    if (
        view.ended
        or model.party.deserted
        or (view.link is not LinkState.RESTORED and not view.at_party)
    ):
        return _to_wait("AWAY", _link_line(model, now) or f"{them} has left.")
    if offer := view.offers.get(Side.OPPONENT):
        what = words.offered_game(offer, view)
        return _to_act("OFFER", f"{them} offers {what}. Esc to answer.")
    if view.declined and model.news.remark:
        return _to_wait("DECLINED", model.news.remark[0])
    line = status(model, now)
    to_act = view.phase is Phase.YOUR_TURN or (view.phase is Phase.PLACING and view.opponent_ready)
    if to_act and not model.setup.bot_plays:
        return line._replace(detail=f"{them} is waiting.")
    if view.phase is Phase.OVER and view.offers:
        return line
    # A game that ends behind the help is news. The review and the form were opened after it.
    if view.phase.between_games and not isinstance(model.overlay, HelpPage):
        return None
    return line._replace(detail="") if view.game else None


def key_hints(model: MatchModel) -> list[KeyHint]:
    if model.view.ended and model.party.podium_due:
        return [KeyHint("enter", "final standings"), _LEAVE]
    if model.question is Question.LEAVE:
        resign = [KeyHint("tab", "resign instead")] * model.may_resign
        return [KeyHint("y", "leave"), KeyHint("escape", "stay"), *resign]
    if model.question is Question.RESIGN:
        return [KeyHint("y", "resign"), KeyHint("escape", "play on")]
    if model.setup.bot_plays:
        return [*invitation_hints(model), _HELP, _LEAVE]
    if model.typing.chatting:
        return [KeyHint("enter", "send"), KeyHint("escape", "back to the game"), _LEAVE]
    if model.typing.line.text:
        return [KeyHint("enter", "go"), KeyHint("escape", "clear"), _LEAVE]
    # The last two are shown in any window.
    reviewable = model.view.phase is Phase.OVER and not model.view.challenge
    review = [KeyHint("tab", "review")] * reviewable
    lobby = [KeyHint(TO_LOBBY, "lobby")] * model.may_part
    name = [KeyHint(RENAME, "name")] * model.offers_renaming
    own = _phase_hints(model)
    if model.awaits_guest:
        return [*own, *invitation_hints(model), _HELP, _LEAVE]
    return [*invitation_hints(model), *own[:1], *lobby, *name, *own[1:], _HELP, *review, _LEAVE]


def _party_hints(model: MatchModel) -> list[KeyHint]:
    view = model.view
    if view.challenge and view.challenge.by is Side.OPPONENT:
        return [KeyHint("y", "play"), KeyHint("n", "decline")]
    if view.challenge:
        return [KeyHint("escape", "withdraw")]
    sit_out = [KeyHint("-", "sit out")] * model.may_sit_out
    if not model.awaits_pairing:
        onward = "next game" if model.may_sit_out and not view.ready else "lobby"
        return [KeyHint(" ", "final standings" if model.party.podium_due else onward), *sit_out]
    picking = [KeyHint("enter", "challenge"), KeyHint("↑↓", "choose"), KeyHint("←→", "level")]
    ready = sit_out if view.ready else [KeyHint(" ", "next game")] * model.may_sit_out
    return picking * model.may_challenge + ready


def _phase_hints(model: MatchModel) -> list[KeyHint]:
    view = model.view
    hints = [KeyHint("!", "hint"), KeyHint("#", "odds")] * view.hints
    aim = KeyHint("←↑↓→", "aim")
    if view.at_party and not view.phase.in_game:
        return _party_hints(model)
    match view.phase:
        case Phase.PLACING if model.cursor.held:
            return [
                *(KeyHint("←↑↓→", "move"), KeyHint(" ", "turn"), KeyHint("enter", "drop")),
                *(KeyHint("escape", "put back"), KeyHint("tab", "next")),
            ]
        case Phase.PLACING:
            ready = KeyHint("enter", "ready")
            return [ready, KeyHint("tab", "move a ship"), KeyHint("*", "shuffle"), _CHAT]
        case Phase.YOUR_TURN if model.cursor.last_pick:
            return [KeyHint("enter", "fire the salvo"), KeyHint("backspace", "take back"), _CHAT]
        case Phase.YOUR_TURN if model.in_salvo:
            undo = [KeyHint("backspace", "take back")] if model.cursor.picks else [aim]
            return [KeyHint("enter", "pick"), *undo, *hints, _CHAT]
        case Phase.YOUR_TURN:
            return [KeyHint("enter", "fire"), aim, *hints, _CHAT, KeyHint(".", "pencil")]
        case Phase.READY | Phase.FIRED | Phase.THEIR_TURN:
            return [aim, *hints[1:], _CHAT, KeyHint(".", "pencil")]
        case Phase.AUDITING:
            return [_CHAT]
        case Phase.CHOOSING if view.found.games:
            return [KeyHint("enter", "join"), KeyHint("↑↓", "choose")]
        case Phase.OVER if view.ended:
            return []
        case Phase.OVER if view.seat_is_free and Side.OPPONENT in view.offers:
            return [KeyHint("-", "decline")]
        case Phase.OVER if model.awaits_guest:
            return [KeyHint(" ", "rematch")] * view.needs_you
        case Phase.OVER | Phase.AGREEING:
            over = view.phase is Phase.OVER
            yes = " " if over else "enter"
            again = "next game" if view.series and not view.match_over else "rematch"
            if Side.OPPONENT in view.offers:
                answers = [KeyHint(yes, "accept"), KeyHint("-", "decline")]
                answers += [KeyHint("*", "play unwatched")] * view.offers[Side.OPPONENT].watchers
            else:
                answers = [KeyHint(yes, again if over else "offer again")] * view.needs_you
            change = KeyHint("+", "level, rules" if model.setup.level else "other rules")
            return [*answers, change, _CHAT]
    return []


def draw_input(canvas: Canvas, region: Region, model: MatchModel) -> None:
    if model.setup.bot_plays or model.question:
        return
    if model.typing.chatting:
        prompt = f"Say to {short_name(model.view.opponent)} › "
        model.typing.message.draw(canvas, region.x, region.y, region.width, prompt, "")
    else:
        model.typing.line.draw(canvas, region.x, region.y, region.width, "› ", _example(model))


def _example(model: MatchModel) -> str:
    match model.view.phase:
        case Phase.PLACING:
            return "or type: place D4-D6"
        case phase if phase.in_game and model.cursor.shown:
            return str(model.cursor.square)
        case Phase.YOUR_TURN:
            return "like C5"
        case _:
            return ""
