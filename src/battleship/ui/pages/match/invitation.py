"""Bringing a guest by browser: the QR code, and the host's keys while nobody has the seat."""

import math

from rich.console import Group
from rich.region import Region

from battleship.player import commands as cmd
from battleship.player.events import LinkState
from battleship.player.interface import Do
from battleship.player.view import Phase, View
from battleship.ui import party_words, qr_encoding, words
from battleship.ui.pages.match.model import MatchModel
from battleship.ui.terminal.canvas import Canvas
from battleship.ui.terminal.display import Page
from battleship.ui.terminal.keys import Input, is_press
from battleship.ui.widgets import colours
from battleship.ui.widgets.bars import Header, KeyHint, draw_keys
from battleship.ui.widgets.label import Label, Styled, wrap_all
from battleship.ui.widgets.qr_code import QrCode

_SHOW, _AFRESH = "@", "="
_LEAST_TEXT = 24
_MOST_TEXT = 44
_GAP = 3


def invitation_hints(model: MatchModel) -> list[KeyHint]:
    view = model.view
    if not view.may_invite:
        return []
    has_match = view.seat_wanted or view.lingering or view.link is not LinkState.RESTORED
    show = KeyHint(_SHOW, "if it fails" if shows_invitation(model) else "QR code for a phone")
    return [KeyHint(_AFRESH, "free the seat")] * (has_match and not view.seat_is_free) + [show]


def press_invitation_key(model: MatchModel, key: Input, do: Do) -> bool:
    """False if it is not one of the keys in `invitation_hints`."""
    view = model.view
    if not view.may_invite or model.typing.under_way or key not in (_SHOW, _AFRESH):
        return False
    if key == _AFRESH:
        do(cmd.StartAfresh())
    else:
        show_invitation(model, do)
    return True


def show_invitation(model: MatchModel, do: Do) -> None:
    view = model.view
    if shows_invitation(model):
        model.overlay = InvitationPage(model, do, attempt=1)
        return
    do(cmd.InviteBrowser())
    if view.may_invite and view.phase is not Phase.WAITING and not model.awaits_guest:
        model.overlay = InvitationPage(model, do)


def shows_invitation(model: MatchModel) -> bool:
    """Whether the waiting screen is the QR code."""
    waiting, listening = model.view.phase is Phase.WAITING, model.view.listening
    return (waiting or model.awaits_guest) and bool(listening and listening.links)


class InvitationPage(Page):
    """The QR code over a match whose guest has dropped out, or other codes to try for the first."""

    def __init__(self, model: MatchModel, do: Do, attempt: int = 0) -> None:
        self._model, self._do, self._attempt = model, do, attempt

    def tick(self, now: float) -> float:
        self.done = self.done or not self._model.view.may_invite
        return math.inf

    def press(self, key: Input, now: float) -> None:
        if key == _SHOW:
            self._attempt += 1
        elif is_press(key):
            self.done = True
            press_invitation_key(self._model, key, self._do)

    def draw(self, canvas: Canvas, now: float) -> None:
        canvas.draw(Header("Join by browser"), 0, 0)
        draw_invitation(canvas, self._model, self._attempt, top=2)  # under the match's status
        afresh = [hint for hint in invitation_hints(self._model) if hint.key == _AFRESH]
        another = [KeyHint(_SHOW, "try another code")] * (len(_codes(canvas, self._model.view)) > 1)
        draw_keys(canvas, [*afresh, *another, KeyHint("escape", "back")], 2)


def draw_invitation(canvas: Canvas, model: MatchModel, attempt: int = 0, top: int = 1) -> None:
    """All but three rows of the screen, from `top` down. Each `attempt` is another code."""
    codes = _codes(canvas, model.view)
    if not codes:  # the port is still being opened
        return
    canvas.mouse = False
    code = codes[attempt % len(codes)]
    # These have the whole width, so that they can be copied in one piece.
    typed = model.view.listening.lines[:1] if model.view.listening else ()
    ways = [
        (code.link, colours.STRONG),
        *((f"or, in a terminal: {line}", colours.TEXT) for line in typed),
    ]
    if model.view.listening and model.view.listening.watchers:
        ways += [(f"To watch: {party_words.watch_line(line)}", colours.TEXT) for line in typed]
    link = wrap_all(ways, canvas.width, canvas.ascii_only, centred=True)
    room = Region(0, top, canvas.width, canvas.height - 3 - len(link))
    code = code.fitted(room.width - _GAP - _LEAST_TEXT, room.height)
    (width, height), fits = code.size, code.fits(room.width, room.height)
    if fits:
        first = f"{qr_encoding.USE_CAMERA} Or open the link below in a browser."
    else:
        least = f"{max(width, canvas.width)} by {canvas.height + max(0, height - room.height)}"
        first = f"Open the link below in a browser. For a QR code, make this window {least}."
        width = height = 0
    gap = _GAP * fits
    text_width = min(room.width - width - gap - 2, _MOST_TEXT if fits else 76)
    lines = _text(model, first, attempt, text_width, canvas.ascii_only)[: room.height]
    if text_width < _LEAST_TEXT - 2:
        lines, text_width, gap = [], 0, 0
    tallest = max(height, len(lines))
    left, y = (room.width - width - gap - text_width) // 2, room.y + (room.height - tallest) // 2
    if fits:
        canvas.draw(code, left, y + (tallest - height) // 2)
    canvas.draw(Group(*lines), left + width + gap, y + (tallest - len(lines)) // 2, text_width)
    canvas.draw(Group(*link), 0, y + tallest + (tallest < room.height))


def _codes(canvas: Canvas, view: View) -> list[QrCode]:
    """One for each address and, where the theme cannot be overruled, for each kind of theme."""
    inks = (False,) if canvas.capabilities.colours else (False, True)
    links = view.listening.links if view.listening else ()
    return [QrCode(link, canvas.capabilities, dark_ink=ink) for link in links for ink in inks]


def _text(model: MatchModel, first: str, attempt: int, width: int, ascii_only: bool) -> list[Label]:
    """What matters most comes first, since the end may not fit."""
    blank: Styled = ("", colours.TEXT)
    paragraphs: list[Styled] = [(first, colours.STRONG), blank]
    for news in (model.news.remark, *model.news.notices):
        paragraphs += [news, blank] if news else []
    if model.offers_renaming:
        paragraphs += [(model.name_line, colours.ACCENT), blank]
    if attempt:
        advice = (
            "The phone must be on this computer's network, and a firewall here must let in the "
            "link's port. The page needs Safari 17, Firefox 129 or Chrome 137."
        )
    else:
        advice = (
            "The browser will warn that the page is not private. Choose Advanced or Show Details, "
            "and go on."
        )
    paragraphs.append((advice, colours.TEXT))
    if (
        model.view.listening
        and model.view.listening.rules.is_classic
        and not (attempt or model.news.notices)
    ):
        paragraphs += [blank, (words.QUICK, colours.QUIET)]
    return wrap_all(paragraphs, width, ascii_only)
