"""Each parser, with the errors that it may raise and some valid inputs to start from."""

import contextlib
import json
from dataclasses import replace
from unittest import mock

from battleship.coach_server.answers import give_hint, give_review
from battleship.coach_server.games import as_seen
from battleship.match.narration import retell
from battleship.net.address import BadAddress, join_arguments, parse_address
from battleship.net.channel import Refused
from battleship.notation.fleetfile import BadFleetFile, FleetFile
from battleship.party.own_challenge import Challenger
from battleship.player import events as ev
from battleship.player.view import Phase, View
from battleship.protocol import record, schema, wire
from battleship.protocol.coach_frames import COACH_FRAMES, Question, Wanted
from battleship.protocol.crypto import PublicKey, Tag, digest
from battleship.protocol.errors import PeerError
from battleship.protocol.frames import FRAMES
from battleship.protocol.log import Entry
from battleship.protocol.messages import MESSAGES, Signed
from battleship.protocol.outcome import Stage
from battleship.protocol.party_frames import (
    PARTY_FRAMES,
    CalledOff,
    Challenge,
    Clocks,
    League,
    StandingsFrame,
)
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import CLASSIC, Role
from battleship.store import blocks, journal_format
from battleship.ui import party_words
from battleship.ui.grammar import HELP, parse
from battleship.ui.lines.jsonlines import standings_fields
from battleship.ui.lines.plain import PlainWriter
from battleship.ui.printable import printable
from battleship.watch import party_news
from tests.notation.test_drawing import DRAWN
from tests.protocol.make_vectors import FOLDER, WIN
from tests.table import PAIRING, SMALL, Table

HEADING, PLAYED = record.decode(Table().begin().play(*WIN).record())
ENTRIES = list(PLAYED.logs.interleaved())
HINTED = Table().begin(replace(SMALL, hints=True)).play(*WIN[:4]).game()


def vector(name, key):
    return [bytes.fromhex(case[key]) for case in json.loads((FOLDER / name).read_text())]


def tell(match):
    """Whatever is accepted must also be fit to show."""
    for game in match.referee.games:
        for role in Role:
            view = View()
            for event in retell(match, game, role):
                view.apply(event)


def frame(data):
    buffer = wire.FrameBuffer()
    buffer.feed(data)
    with contextlib.suppress(PeerError):
        while (value := buffer.take()) is not None:
            FRAMES.read(value)


def party_frame(data):
    """As one frame's payload. Whatever a player or a watcher accepts must be fit to show."""
    with contextlib.suppress(PeerError):
        writer = PlainWriter(mock.Mock())
        match PARTY_FRAMES.read(wire.unpack(data)):
            case StandingsFrame() as standings:
                writer.show(shown := party_news.standings(standings, stays=True))
                json.dumps(standings_fields(shown))
            case League() as league:
                party_words.league(party_news.league(league))
            case Clocks() as clocks:
                writer.show(party_news.clocks(clocks))
            case Challenge() | CalledOff() as news:
                Challenger(PARTY_FRAMES.write, writer.show).take(news)


def question(data):
    """Whatever is asked of a game in play or a finished one is answered or refused."""
    with contextlib.suppress(PeerError, Refused):
        asked = COACH_FRAMES.read(wire.unpack(data))
        if isinstance(asked, Question):
            hint = asked.wanted is Wanted.HINT
            seen = as_seen(HEADING, HINTED if hint else PLAYED.game, Role.HOST, asked)
            for answer in (give_hint if hint else give_review)(seen):
                COACH_FRAMES.read(COACH_FRAMES.write(answer))


def message(data):
    """The first byte picks a moment in a game, and whose message it is."""
    moment, role = divmod(data[0] if data else 0, 2)
    with contextlib.suppress(PeerError):
        said = MESSAGES.read(wire.unpack(data[1:]))
        referee = Referee(PAIRING)
        for entry in ENTRIES[: moment % (len(ENTRIES) + 1)]:
            referee.apply(entry)
        body = wire.pack(schema.write(referee.logs.next_body(list(Role)[role], said)))
        referee.apply(Entry(Signed(body, bytes(64))))
        tell(record.Record(HEADING, referee))


def journal_file(data):
    """As it is, and again as payloads, which a fuzzer could not get past the checksums."""
    with contextlib.suppress(PeerError, blocks.Damaged, blocks.Newer):
        journal_format.load(blocks.split(data).payloads)
    with contextlib.suppress(PeerError):
        journal_format.load(data.split(b"<block>"))


def record_file(data):
    """With a good checksum, and every signature taken as good, to reach what lies behind them."""
    with contextlib.suppress(PeerError), mock.patch.object(PublicKey, "signed", lambda *_: True):
        tell(record.decode(data + digest(Tag.RECORD, data)))


def line(data):
    text = data.decode(errors="replace")
    for phase in (Phase.WAITING, Phase.PLACING):
        view = View()
        view.phase = phase
        parse(text, view)
    view.ready, view.standings = True, ev.Standings(Stage.GATHERING, CLASSIC, 9, 1, 0, 0, None, ())
    parse(text, view)
    assert printable(text, ascii_only=True).isascii()
    assert not any(c < " " or "\x7f" <= c < "\xa0" for c in printable(text))


def fleet_file(data):
    with contextlib.suppress(BadFleetFile):
        FleetFile.parse("fleet", data).under(CLASSIC)


def address(data):
    """What is read must read the same when the host's screen shows it."""
    with contextlib.suppress(BadAddress):
        shown, *_ = join_arguments(data.decode(errors="replace"))
        assert parse_address(shown).short == shown


def _payloads():
    page = {"entries": [schema.write(entry.signed) for entry in ENTRIES[:9]]}
    return [wire.pack(schema.write(HEADING)), wire.pack(page)]


_MESSAGES = [wire.unpack(body)["message"] for body in vector("messages.json", "body")]
_LINES = [*(line for line, _ in HELP), "rematch --ships 3,2 --timer 5", "board row 7", "7c, (D 8)"]
_LINES += ["place cruiser H1 H 3", "place down 3 from D 4"]
_LINES += ["challenge Ada Lovelace --best-of 3", "challenge hard quick", "lobby"]
_FLEETS = [
    "Fleet\nCarrier: A1-E1\nA3 to A6\nD4,D5,D6\nH8-J8 # x\nJ1-J2\n",
    "Carrier,A1,H\nA6 up 4\nD 4 V 3\nH 8 H 3\n2 J1 down\n",
    *(DRAWN[how] for how in ("dots and crosses", "labels", "a sheet", "a sheet with labels")),
]

TARGETS = {
    "frame": (frame, vector("frames.json", "frame") + vector("odd-frames.json", "frame")),
    "party_frame": (party_frame, [frame[4:] for frame in vector("party-frames.json", "frame")]),
    "question": (question, [frame[4:] for frame in vector("coach-frames.json", "frame")]),
    "message": (message, [bytes([at]) + wire.pack(m) for m in _MESSAGES for at in (0, 7, 10, 13)]),
    "journal": (
        journal_file,
        [blocks.PREFACE + b"".join(map(blocks.block, _payloads())), b"<block>".join(_payloads())],
    ),
    "record": (record_file, [Table().begin().play(*WIN[:n]).record()[:-32] for n in (0, 9)]),
    "line": (line, [text.encode() for text in _LINES]),
    "fleet": (fleet_file, [text.encode() for text in _FLEETS]),
    "address": (address, [b"'http://192.168.001.5:7441/'", b"battleship join [::1]:80 --code a"]),
}
