"""Everything that a player is told. Any text in an event may have come from the opponent."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from battleship.player.commands import Why
from battleship.protocol.outcome import Offence, Pause, Presence, Reason, Stage, Verdict
from battleship.rules.fleet import Fleet
from battleship.rules.ruleset import Role, Rules
from battleship.rules.shots import Reply
from battleship.rules.square import Ship, Square

FORGOTTEN_SECONDS = 30
"""After so long out of touch a person may have gone, and the timer must not play for them."""


class Side(StrEnum):
    """A player, from the point of view of the one who is told."""

    YOU = "you"
    OPPONENT = "opponent"

    @property
    def other(self) -> "Side":
        return Side.OPPONENT if self is Side.YOU else Side.YOU


class Score(NamedTuple):
    """The games won so far in a match."""

    you: int = 0
    opponent: int = 0

    def plus(self, other: "Score") -> "Score":
        return Score(self.you + other.you, self.opponent + other.opponent)


_NO_GAMES = Score()


class Series(NamedTuple):
    """A best-of-N series as it stands."""

    best_of: int
    game: int
    """The game's number within the series."""
    score: Score

    @property
    def is_decider(self) -> bool:
        """Whether either player would take the series with one more win."""
        return self.score == (self.best_of // 2,) * 2


class LinkState(StrEnum):
    """Whether the opponent can be heard."""

    LOST = "lost"
    RESTORED = "restored"
    LEFT = "left"


class ExitStatus(IntEnum):
    """The program's exit status."""

    DONE = 0
    COULD_NOT = 1
    USAGE = 2
    CHEATED = 3
    UNFINISHED = 4

    @classmethod
    def of_games(cls, verdicts: Collection[Verdict]) -> "ExitStatus":
        """The worst of them decides. A game that is still open counts as unverified."""
        if Verdict.CHEATED in verdicts:
            return cls.CHEATED
        return cls.UNFINISHED if Verdict.UNVERIFIED in verdicts or not verdicts else cls.DONE


class NearbyGame(NamedTuple):
    """A game that is advertised on the LAN."""

    name: str
    rules: str
    address: str
    private: bool
    resumes: bool = False
    """Whether we have an unfinished match with that host."""


@dataclass(frozen=True, slots=True)
class Listening:
    """The host is waiting for a guest. Sent again if the addresses or the code change."""

    port: int
    addresses: tuple[str, ...]
    code: str | None
    lines: tuple[str, ...]
    """What the guest types, for each address. The likeliest is first."""
    rules: Rules
    links: tuple[str, ...] = ()
    """What a browser opens, likewise. There are none unless the page is being served."""
    party: bool = False
    """Whether it is an organiser who is waiting, for any number of players."""
    watchers: bool = False


@dataclass(frozen=True, slots=True)
class Invitation:
    """The answer to `InviteBrowser`."""

    link: str


@dataclass(frozen=True, slots=True)
class Dialing:
    """We are trying to reach a host."""

    address: str


@dataclass(frozen=True, slots=True)
class GamesFound:
    """The games on the LAN now. `advice` is given once a fair search has found none."""

    games: tuple[NearbyGame, ...]
    advice: str = ""


@dataclass(frozen=True, slots=True)
class CodeNeeded:
    """The host's game is private. `GiveCode` answers it."""

    message: str


@dataclass(frozen=True, slots=True)
class Connected:
    """A match begins or is resumed. Whatever was known of an earlier one no longer holds."""

    opponent: str
    bot: bool
    resumed: bool
    role: Role
    """Our own."""
    fingerprint: str
    """Of the opponent's key."""
    name: str
    """Our own."""
    solo: bool = False
    old_games: int = 0
    """How many games were over before this run, if the guest has only come back to them."""
    friendly: bool = False
    """Whether it is at a party, and counts in no standings."""
    nth: int | None = None
    """For a game in a tournament, its place among this player's games there."""
    earlier: Score = _NO_GAMES
    """Over all our other matches against them."""
    score: Score = _NO_GAMES
    """In this match so far."""


@dataclass(frozen=True, slots=True)
class Offered:
    """Rules have been proposed for the next game."""

    by: Side
    game: int
    rules: Rules
    accepting: bool = False
    """Whether it only takes up the other side's offer, so that `Started` will follow."""
    best_of: int = 1
    watchers: bool = False
    """Whether others could follow the match, and read all of its chat."""
    unprompted: bool = False
    """Whether it only puts the rules that are being hosted to a guest who lingers."""


@dataclass(frozen=True, slots=True)
class Declined:
    """An offer has been turned down."""

    by: Side
    reason: str


@dataclass(frozen=True, slots=True)
class Started:
    """The rules are agreed, and placing begins."""

    game: int
    rules: Rules
    score: Score
    hints: bool
    """Whether we may ask for hints: by the rules, or because the game is solo."""
    placing: bool = True
    """False if our fleet is already chosen, so that `FleetFixed` follows at once."""
    series: Series | None = None


@dataclass(frozen=True, slots=True)
class Drafted:
    """The fleet as it stands while placing: a ship or None for each of the rules' lengths."""

    ships: tuple[Ship | None, ...]


@dataclass(frozen=True, slots=True)
class FleetFixed:
    """We have committed to this fleet."""

    fleet: Fleet


@dataclass(frozen=True, slots=True)
class OpponentReady:
    """The opponent has committed to a fleet."""


@dataclass(frozen=True, slots=True)
class Opened:
    """Both fleets are fixed, and it is known who calls first."""

    first: Side


@dataclass(frozen=True, slots=True)
class YourTurn:
    """We are to call. Sent again after each rejected call."""

    shots: int
    """How many squares are still to call."""


@dataclass(frozen=True, slots=True)
class Countdown:
    """The turn's timer has this long to run. None: it is stopped, while the link is down."""

    seconds: float | None


@dataclass(frozen=True, slots=True)
class Picked:
    """The squares so far of a salvo that has not gone."""

    squares: tuple[Square, ...]
    left: int


@dataclass(frozen=True, slots=True)
class Fired:
    """Our call has gone, and awaits its reply."""

    squares: tuple[Square, ...]


@dataclass(frozen=True, slots=True)
class TheirTurn:
    """The opponent is to call."""


@dataclass(frozen=True, slots=True)
class Landed:
    """One square of a call, with its reply."""

    number: int
    by: Side
    square: Square
    reply: Reply
    opens_call: bool = True
    """False for the second and later squares of a salvo."""
    hinted: bool = False
    """Whether a hint, the timer or a bot chose it for us. It is never known of the opponent."""


@dataclass(frozen=True, slots=True)
class Hinted:
    """The answer to `AskHint`: the likeliest square, and why."""

    square: Square
    chance: float
    message: str


@dataclass(frozen=True, slots=True)
class Chatted:
    """A line of chat, from either player."""

    by: Side
    text: str
    earlier: bool = False
    """Said before this process resumed the match. Only a screen shows it again."""


@dataclass(frozen=True, slots=True)
class Rejected:
    """A command could not be carried out, and has changed nothing."""

    typed: str
    why: Why
    message: str


@dataclass(frozen=True, slots=True)
class LinkChanged:
    """The opponent has gone silent, come back or left."""

    state: LinkState
    silent_for: float = 0.0
    """When lost: the seconds that had passed since the opponent was last heard."""


@dataclass(frozen=True, slots=True)
class Auditing:
    """Play has stopped, and the verdict waits for the opponent's reveal."""


@dataclass(frozen=True, slots=True)
class GameOver:
    """A game's result and verdict. Sent again if a late reveal changes it."""

    game: int
    winner: Side | None
    reason: Reason
    verdict: Verdict
    opponent_fleet: Fleet | None
    """As revealed. A cheat's may be illegal in any way, even off the grid."""
    score: Score
    record: str | None
    message: str
    """Result and verdict, in one plain sentence."""
    offence: Offence | None = None
    """The opponent's first, or else ours."""
    series: Series | None = None
    """With this game counted."""


class Forfeited(GameOver):
    """At a party: the organiser has ended our game before it was played out."""


@dataclass(frozen=True, slots=True)
class MatchOver:
    """A best-of-N series is won. It follows the `GameOver` that decided it."""

    winner: Side
    series: Series


class Standing(NamedTuple):
    """One player's line in a party's standings."""

    name: str
    fingerprint: str
    bot: bool
    presence: Presence
    place: int
    won: int
    lost: int
    shots_to_win: float | None
    """The mean, over the games that they won by sinking the fleet."""
    cheated: int
    left: bool = False
    """Whether they left before half of their games, which then do not decide the order."""
    awaited: bool = False
    """Whether no more games can start without them."""
    free: bool = False
    """Whether they can be challenged."""
    against: str | None = None
    """Their opponent, in a friendly match."""
    counted: tuple[int, float | None] | None = None
    """`won` and `shots_to_win` without their wins over those who `left`, if they have any."""


@dataclass(frozen=True, slots=True)
class Standings:
    """A party as it stands. The last of each tournament has the stage `OVER`."""

    stage: Stage
    rules: Rules
    clock: int
    rounds: int
    played: int
    total: int
    """The games that there will have been, if nobody comes or goes."""
    seconds: int | None
    """Until no more games start, if there is a limit."""
    players: tuple[Standing, ...]
    you: Standing | None = None
    next: Standing | None = None
    """Our likeliest next opponent."""
    paused: Pause | None = None
    ends_in: int | None = None
    """The seconds until it ends without those who are awaited, unless a person will decide that."""
    stays: bool = False
    """Whether this program stays on after the final standings."""


@dataclass(frozen=True, slots=True)
class Arranged:
    """For an organiser: how the next tournament is to be played, or this one is."""

    rules: Rules
    rounds: int
    minutes: float | None
    clock: int
    bots: tuple[str, ...]


class LeaguePlace(NamedTuple):
    """One name's results, over all the tournaments of a season."""

    name: str
    won: int
    lost: int
    parties: int


@dataclass(frozen=True, slots=True)
class League:
    """The running table of a season, best first."""

    players: tuple[LeaguePlace, ...]
    parties: int


@dataclass(frozen=True, slots=True)
class Challenged:
    """At a party: a friendly match is on offer. `Connected` or `ChallengeOff` follows."""

    by: Side
    opponent: str
    rules: Rules
    best_of: int


@dataclass(frozen=True, slots=True)
class ChallengeOff:
    """The challenge that stood has been declined or withdrawn, or has lapsed."""

    by: Side
    message: str


@dataclass(frozen=True, slots=True)
class Asked:
    """At a party: a challenge, an answer to one or a parting has gone to the organiser.

    Nothing is needed of us until `Challenged`, `ChallengeOff`, `Connected`, `Parted` or `Rejected`.
    """


@dataclass(frozen=True, slots=True)
class Readied:
    """At a party: whether we are to be paired. `BeReady` and `SitOut` change it."""

    ready: bool


@dataclass(frozen=True, slots=True)
class ForfeitClock:
    """At a party: the seconds until each side forfeits, or None for one who owes nothing."""

    you: int | None
    opponent: int | None
    away: tuple[Side, ...] = ()
    paused: Pause | None = None


@dataclass(frozen=True, slots=True)
class Seen:
    """For someone with no fleet: an event of a match that they follow, with its host as "you"."""

    match: bytes
    event: "Event"


@dataclass(frozen=True, slots=True)
class Ruling:
    """For someone with no fleet: the organiser's result, which is the last word of that match."""

    match: bytes
    players: tuple[str, str]
    winner: str | None
    loser: str | None
    """If there is no winner, both have lost, and this is None too."""
    reason: Reason
    message: str
    record: str | None


@dataclass(frozen=True, slots=True)
class Notice:
    """Worth knowing, and no cause to stop."""

    message: str
    while_waiting: bool = False
    """Whether it holds only until an opponent has come, or a game starts."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Reminder(Notice):
    """A host has left this match in play."""

    match: bytes
    while_waiting: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class Settled(Notice):
    """This match, which is not the one in hand, has had its last verdict."""

    match: bytes
    in_play: bool = False
    """Whether its series can still go on."""


class AtStake(Notice):
    """What the start of a game will give up."""


class TimeRanOut(Notice):
    """The turn timer has made our call."""


class Untimed(Notice):
    """The timer waits for this turn's call, however long that takes."""


class OfOpponent(Notice):
    """About the opponent who has just come, and so untrue of any who takes their place."""


@dataclass(frozen=True, slots=True, kw_only=True)
class OwnRules(OfOpponent):
    """A match has resumed on other rules than those that are hosted now."""

    game: int


class Lingering(OfOpponent):
    """The guest has no claim on the seat, unless they ask for a game."""


class SeatWanted(Notice):
    """Someone was refused the seat of a guest who is absent or idle. `StartAfresh` frees it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Renamed(Notice):
    """A player goes by another name from now on."""

    who: Side
    name: str


class SetAside(Notice):
    """The host has started afresh, and is waiting for any guest."""


class OutOfTouch(Notice):
    """The link to a party, or to a watched host, is down."""


class InTouch(Notice):
    """That link is back."""


@dataclass(frozen=True, slots=True)
class Parted(Notice):
    """A friendly match has ended, and we are back among the others."""

    by: Side = Side.OPPONENT


@dataclass(frozen=True, slots=True)
class Failed:
    """An error: what happened, and on a second line what to do. `Ended` follows if it is fatal."""

    message: str


@dataclass(frozen=True, slots=True)
class Ended:
    """The last event. No command has any effect after it."""

    status: ExitStatus
    message: str = ""


Event = (
    Listening
    | Invitation
    | Dialing
    | GamesFound
    | CodeNeeded
    | Connected
    | Offered
    | Declined
    | Started
    | Drafted
    | FleetFixed
    | OpponentReady
    | Opened
    | YourTurn
    | Countdown
    | Picked
    | Fired
    | TheirTurn
    | Landed
    | Hinted
    | Chatted
    | Rejected
    | LinkChanged
    | Auditing
    | GameOver
    | MatchOver
    | Standings
    | Arranged
    | League
    | Challenged
    | ChallengeOff
    | Asked
    | Readied
    | ForfeitClock
    | Seen
    | Ruling
    | Notice
    | Failed
    | Ended
)
