"""What a host is told of the matches that it left in play, and of what --new does to them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from battleship.match.options import Options
from battleship.player import events as ev
from battleship.protocol.crypto import fingerprint
from battleship.protocol.series import SeriesScore
from battleship.store.home import Bookmark

KEEP_IT = "To keep it, quit now, and leave out --new."


@dataclass(frozen=True, slots=True)
class LeftInPlay:
    """A stored match with a game or a series still to finish."""

    mark: Bookmark
    opponent: str
    """Their latest name."""
    series: SeriesScore | None = None
    awaits_verdict: bool = False
    """Whether that score counts a game whose winner has yet to reveal."""
    lacks_fleet: bool = False
    """Whether our journal is a backup from before we placed this game's fleet."""

    def __str__(self) -> str:
        """Such as "Bob", or "Bob (best of 3, left with you ahead 1-0)" after a win."""
        if self.series is None:
            return self.opponent
        you, them = self.series.wins[self.mark.role], self.series.wins[self.mark.role.other]
        leader = "level at" if you == them else f"with {'you' if you > them else 'them'} ahead"
        facts = [f"left {leader} {max(you, them)}-{min(you, them)}"] * bool(you or them)
        facts += ["counting its last game"] * self.awaits_verdict
        series = f" (best of {self.series.start.best_of}, {', '.join(facts)})"
        return self.opponent + series * bool(facts)


def with_key(name: str, key: bytes) -> str:
    return f"{name} (key {fingerprint(key)[:4]})"


def told_apart(name: str, key: bytes, among: Iterable[Bookmark]) -> str:
    """An opponent's name, with the start of their key if another shares it."""
    others = {each.opponent.casefold() for each in among if each.opponent_key != key}
    return with_key(name, key) if name.casefold() in others else name


def of_resuming(
    matches: Sequence[LeftInPlay], options: Options, serves_page: bool
) -> Iterator[ev.Reminder]:
    """One for each match. What holds for them all is said of the first."""
    more = f", on its own rules{' and with no code' * bool(options.code)}."
    if options.bot:
        then = "and any rematch" if options.stays else "in place of a new one"
        more += f" The bot then plays your side of it, {then}."
    which = "one of your matches" if matches[1:] else "your match"
    more += f" Anyone with no such match gets a new game. To give up {which}, add --new."
    for left in matches:
        needs = " and you add --browser" if left.mark.web_port and not serves_page else ""
        news = f"Your unfinished match with {left} resumes if they join{needs}"
        if left.awaits_verdict:
            news = f"Your match with {left} gets that game's verdict if they join{needs}."
            news += " It then resumes"
        yield ev.Reminder(news + (more if left is matches[0] else "."), match=left.mark.match)


def of_giving_up(matches: Sequence[LeftInPlay]) -> Iterator[ev.Reminder]:
    """`matches` are all that --new names, newest first. A new game gives up only one of them."""
    for left in matches:
        if left is matches[0]:
            news = f"Your unfinished match with {left} will be given up when a game begins."
            news += f" {KEEP_IT} A new opponent does not need --new."
        else:
            news = f"A game with {left.opponent} gives up your match with {left} instead."
        yield ev.Reminder(news, match=left.mark.match)


def cannot_go_on(left: LeftInPlay, afresh: bool) -> ev.Reminder:
    news = f"Your match with {left} cannot go on, as your journal is from before you had a fleet."
    then = "A new game with them gives it up." if afresh else "To play them afresh, add --new."
    return ev.Reminder(f"{news} A later backup would save it. {then}", match=left.mark.match)


def at_stake(left: LeftInPlay) -> ev.AtStake:
    news = f"If this game begins, your unfinished match with {left} is given up."
    return ev.AtStake(f"{news} {KEEP_IT}")


def given_up(left: LeftInPlay) -> ev.Notice:
    return ev.Notice(f"You have given up your unfinished match with {left}.")
