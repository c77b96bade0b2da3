"""What each person did and was shown, and the promises that must hold of it.

It is told of screens, of commands and of the frames on the wire. It reads no state of any program.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from battleship.protocol import wire

HOST = "Ada"
PASSING = ("full", "reserved", "unavailable")
"""Refusals that may not last."""


class Broken(AssertionError):
    """A promise has not been kept. Its first argument names which."""


def require(holds, promise, *facts):
    if not holds:
        raise Broken(promise, *facts)


class Stage(Enum):
    AGREEING = auto()
    OPEN = auto()
    ENDED = auto()


class Seen(NamedTuple):
    """One screen, whether a terminal's or a page's."""

    match: str
    game: int
    stage: Stage
    linked: bool
    series_open: bool
    calls: tuple
    """The squares answered so far: the host's, and then the guest's."""
    fleet: tuple
    verdict: str | None
    host_won: bool | None
    asked: bool
    """Whether the opponent's offer of a game stands."""

    @property
    def in_play(self):
        return self.stage is Stage.OPEN or self.series_open


class Fate(Enum):
    KEPT = auto()
    GIVEN_UP = auto()
    DOUBTFUL = auto()
    """It may be the one that `--new` gave up, or a new match may have got as far as a game."""


@dataclass
class Match:
    guest: str
    fate: Fate = Fate.KEPT
    screens: dict = field(default_factory=dict)
    """The last that each of the two was shown of it."""
    games: dict = field(default_factory=dict)
    """By person and game, the most that they were shown."""
    resigned: set = field(default_factory=set)
    begun_in: object = None
    replaces: list = field(default_factory=list)
    disowned: bool = False
    """Whether its guest has given it up, which the host cannot know."""

    @property
    def has_claim(self):
        seen = self.screens.get(HOST)
        return self.fate is not Fate.GIVEN_UP and seen is not None and seen.in_play


@dataclass
class Run:
    """One run of `host` or `resume`."""

    code: str | None = None
    afresh: bool = False
    bot: bool = False
    best_of: int = 1
    timer: int | None = None
    watchers: bool = False
    seated: str | None = None
    """The match that has the seat."""
    earned: bool = False
    """Whether its guest has a right to the seat, and is not only lingering."""
    uninvited: bool = False
    """Whether its guest is let in only because the host cannot yet know that the game is over."""
    old_games: int = 0
    began_a_match: bool = False
    awaited: tuple = ()
    """The guests who may have had something to finish when it began."""
    newest: str | None = None
    """The match that had last been opened when it began."""


class Model:
    def __init__(self, *, announced):
        """`announced` is whether guests say `ended`."""
        self.announced = announced
        self.matches, self.run, self.last_opened = {}, Run(), None
        self.codes = defaultdict(set)
        self.signed, self.verdicts, self.provisional = {}, defaultdict(dict), set()
        self.tally = Counter()

    @property
    def holder(self):
        """The guest for whom the host may keep the seat."""
        return self.matches[self.run.seated].guest if self.run.earned else None

    def of(self, guest):
        return {id_: match for id_, match in self.matches.items() if match.guest == guest}

    def must_resume(self, guest):
        """The match that both were last shown in the middle of, unless something has ended it."""
        for id_, match in reversed(self.of(guest).items()):
            both = [match.screens.get(person) for person in (HOST, guest)]
            kept = match.fate is Fate.KEPT and not (match.disowned or self.run.afresh)
            return id_ if kept and all(s and s.stage is Stage.OPEN for s in both) else None
        return None

    def has_nothing_to_finish(self, guest):
        screens = (m.screens.get(who) for m in self.of(guest).values() for who in (HOST, guest))
        return all(not s or (s.verdict == "verified" and not s.series_open) for s in screens)

    # The seat

    def welcomed(self, guest, id_, settle):
        run, match = self.run, self.matches.get(id_)
        self.tally["settlements" if settle else "seatings"] += 1
        if not settle:
            staying = id_ == run.seated and run.earned and not run.uninvited
            claim = staying or (match is not None and match.has_claim)
            require(not match or match.fate is not Fate.GIVEN_UP, "given up for good", guest, id_)
            invited = run.code is None or run.code in self.codes[guest]
            ours = match and match.screens.get(guest)
            seen = match and match.screens.get(HOST)
            over = ours and seen and ours.game >= seen.game > 0 and not ours.in_play
            owed = staying or (claim and not over)
            run.uninvited = not (invited or owed)
            excused = claim and not self.announced
            require(not run.uninvited or excused, "a private game needs its code", guest, id_)
            if not match:
                self._begin(guest, id_)
            run.seated, run.earned = id_, claim or not (seen and seen.game)
            run.old_games = seen.game if seen else 0
            if match and match.begun_in is not run:  # whose --new ended with it
                match.replaces.clear()
        self.last_opened = id_

    def _begin(self, guest, id_):
        """What a new match replaces is in doubt until the host is shown its first game."""
        self.matches[id_] = new = Match(guest, begun_in=self.run)
        newest = self.run.newest if guest not in self.run.awaited else None
        for other_id, other in self.matches.items():
            replaced = self.run.afresh and not self.run.began_a_match
            if not (other.has_claim and (replaced or other.guest == guest)):
                continue
            other.fate = Fate.DOUBTFUL
            # Whether a series is decided can hang on a reveal that the host was not shown.
            sure = other.screens[HOST].stage is Stage.OPEN or bool(other.screens[HOST].verdict)
            # A host that was killed may have stored the game's end without showing it.
            theirs = other.screens.get(other.guest)
            sure &= not (theirs and theirs.stage is not Stage.OPEN and not theirs.series_open)
            if sure and (other.guest == guest or other_id == newest):
                new.replaces.append(other)
        self.run.began_a_match = True

    def called_given_up(self, id_):
        """A page has said so, and `welcomed` holds it to that."""
        if not self.matches[id_].disowned:
            self.matches[id_].fate = Fate.GIVEN_UP

    def seat_freed(self):
        self.run.seated, self.run.earned = None, False

    def host_left_unasked(self):
        require(self.run.earned, "an old game is not the one that a host came to play")

    # One signature for each entry

    def sent(self, body):
        fields = wire.unpack(body)
        place = fields["match"], fields["role"], fields["number"]
        require(self.signed.setdefault(place, body) == body, "nothing is signed twice", place)

    # Nothing is lost

    def shown(self, person, seen):
        match, key = self.matches[seen.match], (person, seen.game)
        match.screens[person], before = seen, match.games.get(key)
        run = self.run
        while person == HOST and seen.game and match.replaces:
            match.replaces.pop().fate = Fate.GIVEN_UP
            self.tally["matches given up"] += 1
        if person == HOST and seen.match == run.seated:
            require(not run.uninvited, "a private game needs its code", seen)
            run.earned |= seen.asked or seen.game > run.old_games
        if seen.verdict:
            self._judged(person, seen)
        undone = key in match.resigned and seen.stage is Stage.OPEN
        require(not undone, "a resignation is kept", person, seen)
        if before:
            require(before.fleet in ((), seen.fleet), "a fleet is kept", before, seen)
            # Until the end, the opponent's last entries may still be on their way again.
            behind = seen.verdict != "verified" and _extends(before.calls, seen.calls)
            if behind and seen.calls != before.calls:
                return
            require(_extends(seen.calls, before.calls), "moves are kept", before, seen)
        match.games[key] = seen

    def _judged(self, person, seen):
        require(seen.verdict != "cheated", "nobody honest is accused", person, seen)
        verdicts = self.verdicts[seen.match, seen.game]
        self.tally["games"] += not verdicts
        before = verdicts.get(person)
        # A program that resigns out of touch, before it has heard of the other's fleet, is given a
        # verdict all the same. That fleet, or a resignation, may yet cross it.
        if not (before or seen.linked or any(seen.calls)):
            self.provisional.add((seen.match, seen.game))
        provisional = (seen.match, seen.game) in self.provisional
        kept = not before or before.verdict != "verified" or seen.verdict == "verified"
        require(kept or provisional, "a verdict is kept", person, seen)
        verdicts[person] = seen
        if provisional:
            return
        winners = {each.host_won for each in verdicts.values() if each.verdict == "verified"}
        require(len(winners) < 2, "both are told of the same winner", seen)

    def check_history(self, person, listed):
        """`listed` has the verdict of each stored game, by the start of its match's id."""
        for (id_, game), verdicts in self.verdicts.items():
            if seen := verdicts.get(person):
                stored = listed.get((id_[:12], game))
                require(stored in (seen.verdict, "verified"), "a verdict is kept", seen, stored)

    def check_reveals(self, guest, listed):
        """Once the two have met again, no game that both saw end is short of a reveal."""
        for id_, match in self.of(guest).items():
            ours, theirs = (match.screens.get(person) for person in (HOST, guest))
            if not (ours and theirs) or match.disowned or ours.in_play or theirs.in_play:
                continue
            if ours.stage is theirs.stage is Stage.ENDED and ours.game == theirs.game:
                stored = listed.get((id_[:12], theirs.game))
                require(stored == "verified", "a reveal can be collected", guest, theirs, stored)


def _extends(later, earlier):
    return all(new[: len(old)] == old for new, old in zip(later, earlier, strict=True))
