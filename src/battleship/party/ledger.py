"""What a party's stored happenings add up to: its players, its pairings and its results. Pure."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from battleship.contest.standings import Tally, early_leavers, ranked
from battleship.party.pairing import Meetings
from battleship.protocol.names import unlike
from battleship.protocol.outcome import Presence, Stage
from battleship.protocol.party_frames import Counted, Part, PlayerRow, Ruling
from battleship.protocol.record import Person
from battleship.rules.ruleset import Role
from battleship.store import party_format as stored
from battleship.store.party_format import Happening, PartySettings

AnyPaired = stored.Paired | stored.PairedFriendly


@dataclass(eq=False)
class Entrant:
    """One player at a party, whether or not they are connected."""

    number: int
    key: bytes
    given_name: str
    person: Person
    """With a name that no other player has."""
    runs: list[bytes]
    """Of their program, the latest last."""
    remote: bool
    """Whether they first came from another machine than the organiser's."""
    removed: bool = False
    match: bytes | None = None
    """The one that they are in."""
    untold: bytes | None = None
    """A match of theirs whose end they may not have heard."""

    # The rest holds only for this run of the organiser.
    connected: bool = False
    seen: bool = False
    ready: bool = False
    quit: bool = False
    """Whether they have said goodbye, or forfeited while away."""
    stays: bool = False
    """Whether their program has the feature `room`."""
    own: bool = False
    """Whether they are one of the organiser's own bots."""
    awaited_until: float = -math.inf
    """Before this, the tournament does not end with a game's verdict untold to them."""

    @property
    def presence(self) -> Presence:
        if self.removed or self.match:
            return Presence.REMOVED if self.removed else Presence.PLAYING
        if not self.connected:
            return Presence.AWAY
        return Presence.READY if self.ready else Presence.RESTING


@dataclass
class Tournament:
    """One round of everyone playing everyone. A party that stays open has one after another."""

    settings: PartySettings
    number: int = 1
    began: int | None = None
    stage: Stage = Stage.GATHERING
    elapsed: int = 0
    absent: tuple[int, ...] = ()
    """Once it is over, those who had left."""
    tally: Tally = field(default_factory=Tally)
    met: Meetings = field(init=False)

    def __post_init__(self) -> None:
        self.met = Meetings(self.settings.rounds)


class Ledger:
    """Applies each happening in turn, as it is stored or as it is read back."""

    def __init__(self, settings: PartySettings) -> None:
        self.settings = settings
        """For the tournament that is to come, or else this one."""
        self.tournament = Tournament(settings)
        self.players: dict[int, Entrant] = {}
        self.pairings: dict[bytes, AnyPaired] = {}
        """Of the matches under way."""
        self.ended: dict[bytes, tuple[AnyPaired, Ruling | Part]] = {}
        self.joined = 0
        """How many ever have. Each takes the next number."""
        self._left_untold: dict[tuple[bytes, str], Entrant] = {}
        """By key and name, those taken off the list before they heard how their match ended."""

    def apply(self, happening: Happening) -> None:
        tournament = self.tournament
        match happening:
            case stored.Joined(key, name, bot, run, remote):
                person = Person(unlike(name, (p.person.name for p in self.players.values())), bot)
                runs = [run] if run else []
                self.players[self.joined] = Entrant(self.joined, key, name, person, runs, remote)
                if former := self._left_untold.pop((key, name), None):
                    self._hand_on_result(former, self.players[self.joined])
                self.joined += 1
            case stored.Returned(number, run):
                self.players[number].runs.append(run)
            case stored.Forgotten(number):
                if (player := self.players.pop(number)).untold in self.ended:
                    self._left_untold[player.key, player.given_name] = player
            case stored.Untold(number, match):
                self.players[number].untold = match
            case stored.Removed(number):
                self.players[number].removed = True
            case stored.Changed(settings):
                self.settings = settings
                if tournament.stage is Stage.GATHERING:
                    self.tournament = Tournament(settings, tournament.number, tournament.began)
            case stored.Again(began):
                self.tournament = Tournament(self.settings, tournament.number + 1, began)
            case stored.Begun():
                tournament.stage = Stage.PLAYING
            case stored.Stopped(final=False):
                tournament.stage = Stage.ENDING
            case stored.Stopped():
                tournament.stage, tournament.absent = Stage.OVER, happening.absent
                for match in self.tournament_games():
                    self._unpair(match)
            case stored.Elapsed(seconds):
                tournament.elapsed = seconds
            case stored.Paired() | stored.PairedFriendly():
                self._pair(happening)
            case stored.Ruling():
                self._score(happening)
            case Part(match):
                self.ended[match] = self._unpair(match), happening

    def tournament_games(self) -> list[bytes]:
        """Those under way."""
        return [match for match, p in self.pairings.items() if isinstance(p, stored.Paired)]

    def entrants(self) -> set[int]:
        """Those who are due to play each other, here or not."""
        return {number for number, player in self.players.items() if not player.removed}

    def order(self) -> tuple[list[tuple[Entrant, int]], Collection[int]]:
        """Each player with their place, and those whose games do not decide it."""
        tally, players = self.tournament.tally, self.players
        if self.tournament.stage is not Stage.OVER:
            listed = [n for n, p in players.items() if not p.removed or p.match or tally.results(n)]
            absent = [n for n in listed if players[n].quit or players[n].removed]
            unplayed, cut_short = [], False
        else:
            listed = [n for n in players if tally.results(n)]
            absent = [n for n in listed if n in self.tournament.absent]
            unplayed = [n for n in self.entrants() if players[n].connected and not tally.results(n)]
            cut_short = self.tournament.met.all_left({*listed} - {*absent}) > 0
        games_each = (len(listed) - 1) * self.tournament.settings.rounds
        if cut_short:
            games_each = max(map(tally.played, listed))
        leavers = early_leavers(absent, games_each, tally) if len(absent) < len(listed) else set()
        places = ranked(listed, tally, leavers) + [(n, len(listed) + 1) for n in sorted(unplayed)]
        return [(players[n], place) for n, place in places], leavers

    def row(self, player: Entrant, place: int, leavers: Collection[int]) -> PlayerRow:
        tally, number = self.tournament.tally, player.number
        wins, who = tally.wins[number], (player.person.name, player.key, player.person.bot)
        results = wins.games, tally.lost[number], wins.sinkings, wins.shots, tally.cheated[number]
        left = number in leavers and tally.results(number) > 0
        rest = tally.counted(number, leavers)
        counted = Counted(rest.games, rest.sinkings, rest.shots) if rest != wins else None
        return PlayerRow(*who, player.presence, place, *results, left or None, counted=counted)

    def _hand_on_result(self, former: Entrant, player: Entrant) -> None:
        assert former.untold
        paired, ending = self.ended[former.untold]
        if paired.host == former.number:
            paired = replace(paired, host=player.number)
        else:
            paired = replace(paired, guest=player.number)
        self.ended[former.untold], player.untold = (paired, ending), former.untold

    def _pair(self, paired: AnyPaired) -> None:
        self.pairings[paired.pairing.id] = paired
        for number in players_of(paired).values():
            self.players[number].match = paired.pairing.id
        if isinstance(paired, stored.Paired):
            self.tournament.met.add(paired.host, paired.guest)
            self.tournament.began = self.tournament.began or paired.began

    def _unpair(self, match: bytes) -> AnyPaired:
        paired = self.pairings.pop(match)
        for number in players_of(paired).values():
            self.players[number].match = None
        return paired

    def _score(self, ruling: stored.Ruling) -> None:
        paired = self._unpair(ruling.match)
        told = Ruling(ruling.match, ruling.winner, ruling.reason, ruling.message)
        self.ended[ruling.match], numbers = (paired, told), players_of(paired)
        winner = numbers[ruling.winner] if ruling.winner else None
        cheats = [numbers[role] for role in ruling.cheats]
        self.tournament.tally.add(numbers.values(), winner, ruling.reason, ruling.shots, cheats)


def players_of(paired: AnyPaired) -> dict[Role, int]:
    """The computer in a friendly match is no player at the party."""
    numbers = {Role.HOST: paired.host, Role.GUEST: paired.guest}
    return {role: number for role, number in numbers.items() if number is not None}
