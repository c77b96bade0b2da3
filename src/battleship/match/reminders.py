"""What a host is told of the matches that it left in play, and of what --new does to them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from battleship.match.options import Options
from battleship.player import events as ev
from battleship.protocol.crypto import fingerprint
from battleship.protocol.series import SeriesScore
from battleship.rules.ruleset import Role
from battleship.store.home import Bookmark

KEEP_IT = "To keep it, quit now, and leave out --new."


@dataclass(frozen=True, slots=True)
class LeftInPlay:
    """A stored match with a game or a series still to finish."""

    mark: Bookmark
    opponent: str
    """Their latest name, with the start of their key if another opponent shares it."""
    series: SeriesScore | None = None

    def __str__(self) -> str:
        """Such as "Bob", or "Bob (best of 3, left with you ahead 1-0)" after a win."""
        if not (self.series and any(self.series.wins[role] for role in Role)):
            return self.opponent
        you, them = self.series.wins[self.mark.role], self.series.wins[self.mark.role.other]
        leader = "level at" if you == them else f"with {'you' if you > them else 'them'} ahead"
        score = f"{leader} {max(you, them)}-{min(you, them)}"
        return f"{self.opponent} (best of {self.series.start.best_of}, left {score})"


def left_in_play(
    mark: Bookmark, among: Iterable[Bookmark], name: str, series: SeriesScore | None = None
) -> LeftInPlay:
    others = {each.opponent.casefold() for each in among if each.opponent_key != mark.opponent_key}
    key = f" (key {fingerprint(mark.opponent_key)[:4]})" * (name.casefold() in others)
    return LeftInPlay(mark, name + key, series)


def of_resuming(
    matches: Sequence[LeftInPlay], options: Options, serves_page: bool
) -> Iterator[ev.Reminder]:
    """One for each match. What holds for them all is said of the first."""
    more = f", on its own rules{' and with no code' * bool(options.code)}."
    if options.bot:
        then = "and any rematch" if options.stays else "in place of a new one"
        more += f" The bot then plays your side of it, {then}."
    more += " Anyone with no such match gets a new game. To give it up, add --new."
    for left in matches:
        needs = " and you add --browser" if left.mark.web_port and not serves_page else ""
        news = f"Your unfinished match with {left} resumes if they join{needs}"
        yield ev.Reminder(news + (more if left is matches[0] else "."), match=left.mark.match)


def of_giving_up(matches: Sequence[LeftInPlay]) -> Iterator[ev.Reminder]:
    """`matches` are all that --new names, newest first. A new game gives up only one of them."""
    for left in matches[:1]:
        others = " or ".join(other.opponent for other in matches[1:])
        unless = f", unless the guest is {others}" * bool(others)
        news = f"A new game gives up your unfinished match with {left}{unless}."
        advice = "To keep it, leave out --new: other guests still get a new game."
        yield ev.Reminder(f"{news} {advice}", match=left.mark.match)
    for left in matches[1:]:
        news = f"A new game against {left.opponent} gives up your match with {left} instead."
        yield ev.Reminder(news, match=left.mark.match)


def at_stake(opponent: str) -> ev.AtStake:
    news = f"If this game begins, your unfinished match with {opponent} is given up."
    return ev.AtStake(f"{news} {KEEP_IT}")


def given_up(left: LeftInPlay) -> ev.Notice:
    return ev.Notice(f"You have given up your unfinished match with {left}.")
