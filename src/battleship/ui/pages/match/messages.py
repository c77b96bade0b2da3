"""What the match page has to say in words: the log of calls and chat, notices, and a remark."""

from collections import deque

from battleship.player import events as ev
from battleship.player.events import Event, LinkState, Side
from battleship.player.view import View
from battleship.protocol.outcome import Reason
from battleship.rules.shots import Miss
from battleship.ui import words
from battleship.ui.widgets import colours
from battleship.ui.widgets.label import Styled, short_name
from battleship.ui.widgets.log import LogEntry, MessageLog


def _is_news(event: Event) -> bool:
    """A first meeting is not, nor a late call: each needs only its line in the log."""
    if isinstance(event, ev.Connected):
        return event.resumed or any(event.earlier)
    return not isinstance(event, ev.TimeRanOut)


def _outdates(event: Event, news: Event | None, view: View) -> bool:
    match news, event:
        case ev.Reminder(match=reminded), ev.Settled(match=settled, in_play=False):
            return reminded == settled
        case ev.Reminder(match=reminded), ev.Reminder(match=again):
            return reminded == again
        case ev.OwnRules(game=resumed), ev.Started(game=game):
            return game > resumed
        case ev.Lingering(), ev.Offered(unprompted=unprompted):
            return not unprompted
        case ev.Settled(), ev.Opened() | ev.GameOver():
            return not view.lingering  # or the invitation, which stays, would say nothing of it
        case ev.Settled(), ev.Offered(unprompted=False):
            return view.old_games > 0  # the verdict then takes the invitation's place
        case (
            (ev.Connected(), ev.GameOver() | ev.Connected())  # it has the all-time score
            | (ev.Notice(while_waiting=True), ev.Connected() | ev.Started())
            | (ev.AtStake() | ev.Lingering() | ev.Settled(in_play=True), ev.Started())
            | (ev.AtStake(), ev.AtStake())
            | (ev.GameOver(), ev.GameOver())
            | (ev.SeatWanted(), ev.LinkChanged(state=LinkState.RESTORED))
            | (ev.OwnRules(), ev.Offered(unprompted=True))
            | (ev.Untimed(), ev.Auditing() | ev.GameOver())
            | (ev.OfOpponent(), ev.Connected())
        ):
            return True
    return False


class Transcript(MessageLog):
    """The calls and chat of one match, and the two entries that are kept in sight."""

    def __init__(self) -> None:
        super().__init__()
        self.last_call: LogEntry | None = None
        self.unread: LogEntry | None = None
        """The opponent's latest chat, or ours if it waits, until a key is pressed in its sight."""
        self._waiting: list[LogEntry] = []
        """Our chat since the opponent was last in touch."""
        self.has_talk = False
        """Whether either player has said anything in this run."""
        self._earlier: list[LogEntry] = []
        """The chat of earlier runs, which is shown only with the game that was resumed."""
        self._has_game = False

    def report(self, event: Event, text: str | None, view: View) -> None:
        """`text` is the event's sentence."""
        while self._waiting and not view.apart:
            entry = self._waiting.pop()
            entry.text = entry.text.replace(words.UNDELIVERED, "", 1)
        match event:
            case ev.Chatted():
                self._add_chat(event, view)
            case ev.Landed() if text:
                self._add_call(event, text, view)
            case ev.Connected() if text and not _is_news(event):
                self.add(text, colours.QUIET)
            case ev.TimeRanOut(message):
                self.add(message, colours.STRONG)
            case ev.Started() if text:
                if event.game > 1:
                    self.keep_only_chat(but=self._earlier * self._has_game)
                self.last_call, self._has_game = None, True
                self.add(text, colours.QUIET)
            case ev.GameOver(reason=Reason.RESIGNED | Reason.FORFEIT) if event is view.result:
                self.last_call = None
                self.keep_only_chat()  # or under the verdict, they would seem to come after it
            case ev.OpponentReady() | ev.Opened() | ev.LinkChanged(state=LinkState.RESTORED) if (
                text and not (self.entries and self.entries[-1].text == text)
            ):
                self.add(text, colours.QUIET)

    def _add_chat(self, chat: ev.Chatted, view: View) -> None:
        mine = chat.by is Side.YOU
        who = "You" if mine else short_name(view.opponent)
        style = colours.QUIET if chat.earlier else colours.TEXT if mine else colours.ACCENT
        waits = mine and view.apart and not chat.earlier
        when = ", earlier" if chat.earlier else words.UNDELIVERED * waits
        entry = self.add(f"{who}{when}: {chat.text}", style, chat=True)
        self.has_talk |= not chat.earlier
        self._waiting += [entry] * waits
        self._earlier += [entry] * chat.earlier
        if waits or not (mine or chat.earlier):
            self.unread = entry

    def _add_call(self, shot: ev.Landed, text: str, view: View) -> None:
        shots = words.call_of(shot, view)
        hit = colours.SUCCESS if shot.by is Side.YOU else colours.WARNING
        style = colours.TEXT if all(isinstance(s.reply, Miss) for s in shots) else hit
        if self.last_call and len(shots) > 1:
            self.last_call.text, self.last_call.style = words.salvo(shots, view), style
        else:
            self.last_call = self.add(text, style)


class News:
    """What is in plain sight until the player next presses a key."""

    def __init__(self) -> None:
        self.notices: deque[Styled] = deque(maxlen=6)
        self.remark: Styled | None = None
        """The answer to the last key. A new situation clears it too."""
        self._sources: dict[Styled, Event] = {}
        self._before_the_game: list[Styled] = []

    def complain(self, text: str) -> None:
        self.remark = text, colours.WARNING

    def add(self, notice: Styled, source: Event) -> None:
        """It goes once its source is outdated."""
        self.notices += [notice] * (notice not in self.notices)
        self._sources[notice] = source

    def move_notices_to(self, log: MessageLog) -> None:
        """One from before this game goes above its lines, or it would seem to be said of it."""
        for notice in reversed(self._before_the_game):
            if notice in self.notices:
                log.add_first(*notice)
        for notice in self.notices:
            if notice not in self._before_the_game:
                log.add(*notice)
        self.notices.clear()
        self._before_the_game = []

    def report(self, event: Event, text: str | None, view: View) -> None:
        """`text` is the event's sentence."""
        for notice in [*self.notices]:
            if _outdates(event, self._sources.get(notice), view):
                self.notices.remove(notice)
        if isinstance(event, ev.Started):
            self._before_the_game = [*self.notices]
        if not text:
            return
        match event:
            case ev.Rejected():
                self.complain(text)
            case ev.Hinted():
                self.remark = text, colours.ACCENT
            case ev.Declined():
                self.remark = text, colours.STRONG
            case ev.Parted() | ev.OutOfTouch() | ev.InTouch() if view.standings:
                pass  # the status line says it, for as long as it holds
            case ev.Notice() | ev.Failed() | ev.Connected() if _is_news(event):
                style = colours.WARNING if isinstance(event, ev.Failed) else colours.STRONG
                # In one piece, so that where room is short its advice is never shown without it.
                self.add((text.replace("\n", " ", 1), style), event)
            case ev.Offered(unprompted=True):
                self.remark = f"{view.opponent} has been offered these rules.", colours.STRONG
            case ev.GameOver() if event is not view.result:
                self.notices.append((f"Game {event.game}: {text}", colours.STRONG))
