"""A match page with no terminal and no match: it is told events, and its commands are kept."""

import math
import time

from battleship.notation.squares import parse_ship, parse_squares
from battleship.player import events as ev
from battleship.player.events import Score, Side
from battleship.protocol.outcome import Reason, Verdict
from battleship.rules.ruleset import CLASSIC, Role
from battleship.rules.turns import Target
from battleship.ui.pages.match.model import MatchModel, Setup
from battleship.ui.pages.match.page import MatchPage
from battleship.ui.pages.review import ReviewPage
from battleship.ui.terminal.canvas import Canvas, Capabilities
from battleship.ui.terminal.keys import Gesture, Mouse
from tests.ui.reading import mark_at

OURS = tuple(map(parse_ship, ["A1-E1", "A2-D2", "H3-H5", "C8-E8", "J9-J10"]))
THEIRS = tuple(map(parse_ship, ["B2-F2", "H4-H7", "A6-C6", "A7-C7", "E9-F9"]))


def square(text):
    [only] = parse_squares(text)
    return only


def connected(opponent="Bob", role=Role.HOST, name="Ada", bot=False):
    return ev.Connected(opponent, bot, False, role, "0123 4567", name)


def game_over(fleet=THEIRS, game=1, message="You win. Bob's replies were all true."):
    return ev.GameOver(
        game, Side.YOU, Reason.SUNK, Verdict.VERIFIED, fleet, Score(1, 0), "/tmp/a.record", message
    )


def drawn(page, size=(80, 24), capabilities=Capabilities(), now=0.0):  # noqa: B008
    canvas = Canvas(*size, capabilities)
    page.draw(canvas, now)
    return canvas


def rows_of(canvas):
    return ["".join(text[:1] or "\0" for text, _ in row) for row in canvas.rows]


def text_of(canvas):
    return "\n".join("".join(text for text, _ in row).rstrip() for row in canvas.rows)


def click_on(page, words):
    canvas = drawn(page)
    y, row = [(y, row) for y, row in enumerate(rows_of(canvas)) if words in row][-1]
    x = row.index(words)
    target = canvas.target_at(x, y)
    page.press(target if isinstance(target, str) else Mouse(Gesture.PRESS, x, y, target), 0)


def wait_for(review):
    while review.tick(0) < float("inf"):
        time.sleep(0.001)


class FakeMatch:
    def __init__(self, *, animate=False, opened_at=-math.inf, **setup):
        self.model = MatchModel(Setup(**setup))
        self.view = self.model.view
        self.sent = []
        self.now = 0.0
        self.page = MatchPage(
            self.model,
            lambda command, typed="": self.sent.append(command),
            animate=animate,
            opened_at=opened_at,
        )

    def tell(self, *events):
        for event in events:
            self.model.apply(event, self.now)
            self.page.note(event, self.now)
        self.page.tick(self.now)
        return self

    def placing(self, rules=CLASSIC, opponent="Bob", hints=False):
        started = ev.Started(1, rules, Score(), hints)
        return self.tell(connected(opponent), started, ev.Drafted(OURS))

    def playing(self, rules=CLASSIC, opponent="Bob", hints=False, shots=1):
        self.placing(rules, opponent, hints)
        return self.tell(ev.FleetFixed(OURS), ev.Opened(Side.YOU), ev.YourTurn(shots))

    def shoot(self, by, squares, *, salvo=False):
        target = Target(THEIRS if by is Side.YOU else OURS)
        for place, at in enumerate(parse_squares(squares)):
            reply = target.reply(at, self.view.grids[by].replies)
            self.tell(ev.Landed(len(self.view.shots) + 1, by, at, reply, not (salvo and place)))
        return self

    def press(self, *keys):
        for key in keys:
            self.page.press(key, self.now)
            if isinstance(self.model.overlay, ReviewPage):
                wait_for(self.model.overlay)
        return self

    def wait(self, seconds=1):
        self.now += seconds
        return self.tell()

    def click_on(self, words):
        click_on(self.page, words)
        return self

    @property
    def text(self):
        return text_of(drawn(self.page, now=self.now))

    def mark(self, at, *, own=False, size=(80, 24), capabilities=Capabilities()):  # noqa: B008
        return mark_at(rows_of(drawn(self.page, size, capabilities, self.now)), at, own=own)
