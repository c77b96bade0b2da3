"""An organiser's frames as events, for whoever plays, watches or organises."""

from battleship.match.narration import side_of
from battleship.player import events as ev
from battleship.protocol.crypto import fingerprint
from battleship.protocol.errors import Malformed
from battleship.protocol.party_frames import (
    Clocks,
    Counted,
    League,
    PlayerRow,
    Ruling,
    StandingsFrame,
)
from battleship.protocol.record import Heading
from battleship.rules.ruleset import Role, Rules


def standings(frame: StandingsFrame, *, stays: bool = False) -> ev.Standings:
    """Raises `Malformed`."""
    if not isinstance(frame.rules, Rules):
        raise Malformed("the party's rules are a later release's, so upgrade to take part")
    if max(frame.you or 0, frame.next or 0) >= max(1, len(frame.players)):
        raise Malformed("the standings point to a player who is not in them")
    players = tuple(map(_standing, frame.players))
    you, next_ = (None if i is None or not players else players[i] for i in (frame.you, frame.next))
    progress = frame.played, frame.total, frame.seconds
    terms = frame.stage, frame.rules, frame.clock, frame.rounds
    return ev.Standings(*terms, *progress, players, you, next_, frame.paused, frame.ends_in, stays)


def clocks(frame: Clocks, us: Role = Role.HOST) -> ev.ForfeitClock:
    seconds = {Role.HOST: frame.host, Role.GUEST: frame.guest}
    # In a pause it is the organiser who was away, and nobody is about to forfeit.
    away = () if frame.paused else tuple(side_of(role, us) for role in frame.away)
    return ev.ForfeitClock(seconds[us], seconds[us.other], away, frame.paused)


def league(frame: League) -> ev.League:
    rows = (ev.LeaguePlace(row.name, row.won, row.lost, row.parties) for row in frame.players)
    return ev.League(tuple(rows), frame.parties)


def parted(match: bytes) -> ev.Seen:
    """The last word of a match that has no ruling."""
    return ev.Seen(match, ev.Parted("The match has ended."))


def ruling(heading: Heading, frame: Ruling, record: str | None) -> ev.Ruling:
    won = frame.winner
    winner = heading.person(won).name if won else None
    loser = heading.person(won.other).name if won else None
    players = heading.host.name, heading.guest.name
    return ev.Ruling(frame.match, players, winner, loser, frame.reason, frame.message, record)


def _standing(row: PlayerRow) -> ev.Standing:
    def mean(wins: PlayerRow | Counted) -> float | None:
        return wins.shots / wins.sinkings if wins.sinkings else None

    who = row.name, fingerprint(row.key), row.bot, row.presence
    flags = bool(row.left), bool(row.awaited), bool(row.free)
    results = row.won, row.lost, mean(row), row.cheated
    counted = (row.counted.won, mean(row.counted)) if row.counted else None
    return ev.Standing(*who, row.place, *results, *flags, row.against, counted)
