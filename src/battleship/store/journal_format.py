"""The blocks of a journal, and the match that they add up to. It opens no file."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Annotated, Any

from battleship.protocol import limits, schema, series, wire
from battleship.protocol.commitments import Secret
from battleship.protocol.errors import Malformed
from battleship.protocol.log import Entry
from battleship.protocol.messages import SQUARE, Signed
from battleship.protocol.outcome import Reason, Verdict
from battleship.protocol.record import Heading, Record
from battleship.protocol.referee import Referee
from battleship.rules.ruleset import Role
from battleship.rules.square import Square
from battleship.store.home import Bookmark
from battleship.store.summary import GameSummary, result_for, summarize_game, winners

_ANY_NUMBER = 2**32


@dataclass(frozen=True, slots=True)
class Venue:
    """Where a match was last played: what a bookmark holds that the logs do not."""

    address: Annotated[str, schema.text(limits.REASON_BYTES)] = ""
    port: Annotated[int, schema.integer(0, 65535)] = 0
    level: Annotated[str | None, schema.text(64)] = None
    web_port: Annotated[int | None, schema.integer(1, 65535)] = None
    party: Annotated[bool | None, schema.BOOLEAN] = None
    """A party's match is resumed only by its organiser, and so has no bookmark."""
    code: Annotated[str | None, schema.text(limits.REASON_BYTES)] = None
    """What we asked of newcomers as its host, and so what `resume` must ask too."""
    called: Annotated[str | None, schema.text(limits.NAME_BYTES)] = None
    """The opponent's latest name, if it is not the one in the record."""


def _read_summary(value: Any) -> GameSummary:
    try:
        return GameSummary._make(value)
    except TypeError:
        raise Malformed("must be the summary of a game") from None


_SUMMARIES = schema.array(schema.Kind(_read_summary, list), _ANY_NUMBER)


@dataclass(frozen=True, slots=True)
class HintsTaken:
    """The squares of one of our calls that a hint had suggested. The opponent is never told."""

    game: schema.Number
    squares: Annotated[tuple[Square, ...], schema.array(SQUARE)]
    own: Annotated[tuple[Square, ...] | None, schema.array(SQUARE)] = None
    """Those that a person chose, in a match that a bot began."""


@dataclass(frozen=True, slots=True)
class Ruling:
    """How a party's organiser counted the match's one game. Nothing proves it."""

    nth: schema.Number
    """The game's place among ours at that party."""
    forfeit: schema.Flag
    winner: Annotated[Role | None, schema.nullable(schema.one_of(Role))]
    rules: schema.Explanation
    """Their title. The logs of a game that never began name none."""
    size: schema.Number


@dataclass(frozen=True, slots=True)
class Page:
    """One write. A secret shares its page with the commitment to it: both survive, or neither."""

    entries: Annotated[tuple[Signed, ...], schema.array(schema.struct(Signed), _ANY_NUMBER)]
    secret: Annotated[Secret | None, schema.struct(Secret)] = None
    settled: Annotated[tuple[GameSummary, ...] | None, _SUMMARIES] = None
    venue: Annotated[Venue | None, schema.struct(Venue)] = None
    given_up: Annotated[bool | None, schema.BOOLEAN] = None
    hinted: Annotated[HintsTaken | None, schema.struct(HintsTaken)] = None
    solo_hints: Annotated[bool | None, schema.BOOLEAN] = None
    ruling: Annotated[Ruling | None, schema.struct(Ruling)] = None


@dataclass
class Saved:
    """What a journal holds."""

    heading: Heading
    referee: Referee
    secrets: dict[int, Secret] = field(default_factory=dict)
    settled: list[GameSummary] = field(default_factory=list)
    """The first games, which can no longer change, and so are not judged again on opening."""
    venue: Venue = field(default_factory=Venue)
    given_up: bool = False
    """Whether it is never to be played again. A missing reveal can still be handed over."""
    hinted: defaultdict[int, set[Square]] = field(default_factory=lambda: defaultdict(set))
    """For each game, the squares that we called on a hint."""
    own: defaultdict[int, set[Square]] = field(default_factory=lambda: defaultdict(set))
    """Likewise those that a person chose, if a bot began the match."""
    solo_hints: bool = True
    """Whether hints are given, if the opponent is the computer."""
    ruling: Ruling | None = None

    @property
    def record(self) -> Record:
        return Record(self.heading, self.referee)

    @property
    def opponent(self) -> str:
        return self.venue.called or self.record.name(self.heading.role.other)

    def take(self, hints: HintsTaken) -> None:
        self.hinted[hints.game].update(hints.squares)
        self.own[hints.game].update(hints.own or ())

    @property
    def summaries(self) -> list[GameSummary]:
        later = (game for game in self.referee.games if game.number > len(self.settled))
        return self.with_ruling([*self.settled, *(summarize_game(self.record, g) for g in later)])

    def with_ruling(self, games: list[GameSummary]) -> list[GameSummary]:
        """With a forfeit for the first game's result, unless its logs prove one, or agree."""
        if not (self.ruling and self.ruling.forfeit):
            return games
        result = result_for(self.heading.role, self.ruling.winner)
        unverified, forfeit = Verdict.UNVERIFIED.value, Reason.FORFEIT.value
        forfeited = GameSummary(
            1, self.ruling.rules, self.ruling.size, result, forfeit, unverified, 0, None
        )
        ours = games[0] if games else forfeited
        if ours.verdict == "unfinished" or (ours.verdict == unverified and ours.result != result):
            ours = forfeited._replace(shots=ours.shots)
        return [ours, *games[1:]]

    @property
    def bookmark(self) -> Bookmark:
        heading, venue, them = self.heading, self.venue, self.heading.role.other
        key, name = heading.pairing.key(them), venue.called or heading.person(them).name
        where = venue.address, venue.port, venue.level, venue.web_port
        ended = series.is_played_out(self.referee)
        return Bookmark(heading.pairing.id, heading.role, key, name, *where, ended)

    @property
    def is_open(self) -> bool:
        """Whether the logs show that we still need the opponent: for a move, a reveal or a game."""
        game, role = self.referee.game, self.heading.role
        if game is None or self.given_up or self.venue.party:
            return False
        result = self.referee.result(game)
        if result is None or role in result.withheld or series.undecided(self.referee):
            return True
        return role.other in result.withheld and role.other not in result.lies


def load(payloads: list[bytes]) -> Saved | None:
    """Replay a journal's blocks. Its entries were checked on the way in. Raises `PeerError`."""
    if not payloads:
        return None
    heading = schema.read(Heading, wire.unpack(payloads[0]))
    saved = Saved(heading, Referee(heading.pairing))
    logs: dict[Role, list[Entry]] = {role: [] for role in Role}
    for payload in payloads[1:]:
        value = wire.unpack_checked(payload)
        _sort_entries(value, logs)
        saved.given_up = False
        # Nearly every page holds entries alone, and a long match has thousands.
        if len(value) > 1:
            page = schema.read(Page, value)
            if page.secret:
                saved.secrets[page.secret.game] = page.secret
            if page.hinted:
                saved.take(page.hinted)
            if page.solo_hints is not None:
                saved.solo_hints = page.solo_hints
            saved.settled += page.settled or ()
            saved.ruling = page.ruling or saved.ruling
            saved.venue, saved.given_up = page.venue or saved.venue, bool(page.given_up)
    saved.referee = Referee.restore(heading.pairing, logs, winners(saved.settled, heading.role))
    return saved


def _sort_entries(page: Any, logs: dict[Role, list[Entry]]) -> None:
    try:
        for entry in page["entries"]:
            body, signature = entry["body"], entry["signature"]
            if type(signature) is not bytes:
                raise TypeError
            logs[wire.unpack_checked(body)["role"]].append(Entry(Signed(body, signature)))
    except (LookupError, TypeError, ValueError):
        raise Malformed("a block does not hold entries") from None
