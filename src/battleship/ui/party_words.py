"""A party, and a game that is only watched, in sentences. They hold raw text, as in `words`."""

import math

from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.player.view import View
from battleship.protocol.outcome import Presence, Reason, Stage
from battleship.rules.shots import Sunk, named_ship
from battleship.ui import words
from battleship.ui.words import count, listed

RATES_FROM = 5
"""With this many rounds a party is a contest, and its table gives win rates."""
_Z = 1.96
_TIES = "Equal wins go by the games between those players, and then by fewest shots to win."
_ABSENCES = {Presence.AWAY: "away", Presence.REMOVED: "removed"}


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def win_interval(won: int, games: int) -> tuple[float, float]:
    """Wilson's 95% score interval, which stays sound for few games and for lopsided ones."""
    middle = won + _Z**2 / 2
    spread = _Z * math.sqrt(won * (games - won) / games + _Z**2 / 4)
    return max(0, (middle - spread) / (games + _Z**2)), (middle + spread) / (games + _Z**2)


def win_rate(player: ev.Standing) -> str:
    """Such as "62% (52% to 71%)", or nothing before their first game."""
    if not (games := player.won + player.lost):
        return ""
    low, high = win_interval(player.won, games)
    return f"{player.won / games:.0%} ({low:.0%} to {high:.0%})"


def has_rates(standings: ev.Standings) -> bool:
    return standings.rounds >= RATES_FROM


def result(ruled: ev.Ruling) -> str:
    """In a few words, unless there is more to it than a fleet sunk."""
    if ruled.winner and ruled.reason is Reason.SUNK:
        return f"{ruled.winner} beat {ruled.loser}."
    return ruled.message if ruled.winner else f"{' and '.join(ruled.players)}: {ruled.message}"


def forfeit_times(clock: ev.ForfeitClock, now: float) -> dict[Side, float]:
    """When each side that owes something will forfeit."""
    left = {Side.YOU: clock.you, Side.OPPONENT: clock.opponent}
    return {side: now + seconds for side, seconds in left.items() if seconds is not None}


def minutes(seconds: float) -> str:
    """Such as "1:05", for a clock that runs down."""
    return "{}:{:02}".format(*divmod(max(0, math.ceil(seconds)), 60))


def watch_line(join_line: str) -> str:
    return join_line.replace(" join ", " watch ", 1)


def table(standings: ev.Standings) -> list[str]:
    heading = f"After {standings.played} of {count(standings.total, 'game')}:"
    if standings.stage is Stage.OVER:
        heading = f"Final standings, after {count(standings.played, 'game')}:"
    rows = [_row(player, standings) for player in standings.players]
    level = len({player.won for player in standings.players}) < len(standings.players)
    return [heading, *rows, *[_TIES] * (level and standings.played > 0)]


def podium(standings: ev.Standings) -> str:
    first = [player.name for player in standings.players if player.place == 1]
    if not standings.played:
        return "The party is over, with no game played."
    return f"{listed(first)} {'wins' if len(first) == 1 else 'share'} the party."


def own_place(standings: ev.Standings) -> str:
    """For a player between games."""
    you, players = standings.you, standings.players
    if standings.stage is Stage.GATHERING or you is None:
        return f"You are at a party, on {standings.rules.title}. It starts when the organiser says."
    place = (
        f"You are {ordinal(you.place)} of {len(players)}, with {you.won} won and {you.lost} lost."
    )
    if standings.next:
        return f"{place} Next you play {standings.next.name}."
    return place if standings.stage is Stage.OVER else f"{place} You have nobody left to play."


def seen(event: Event, view: View) -> str | None:
    """What a watcher is told. The view is the host's, and has applied the event."""
    names = {Side.YOU: view.name, Side.OPPONENT: view.opponent}
    match event:
        case ev.Connected():
            return f"{view.name} plays {view.opponent}."
        case ev.Started():
            return f"{words.game_title(view)}: {event.rules}."
        case ev.Opened():
            return f"{names[event.first]} calls first."
        case ev.Landed(reply=reply):
            ship = named_ship(view.rules, reply)
            said = f"sunk, length {reply.length}" if isinstance(reply, Sunk) else str(reply)
            which = f", the {ship.name}" if ship else ""
            return f"{names[event.by]} calls {event.square}: {said}{which}."
        case ev.Chatted():
            return f"{names[event.by]} says: {event.text}"
        case ev.GameOver():
            return event.message
        case ev.MatchOver():
            high, low = sorted(event.series.score, reverse=True)
            return (
                f"{names[event.winner]} wins the best of {event.series.best_of}, {high} to {low}."
            )
    return None


def _row(player: ev.Standing, standings: ev.Standings) -> str:
    facts = [
        f"{player.won} won",
        f"{player.lost} lost",
        win_rate(player) if has_rates(standings) else "",
        f"{player.shots_to_win:.1f} shots to win" if player.shots_to_win else "",
        f"cheated in {count(player.cheated, 'game')}" if player.cheated else "",
        _ABSENCES.get(player.presence, "") if standings.stage is not Stage.OVER else "",
    ]
    return f"{player.place}. {player.name}: {', '.join(filter(None, facts))}."
