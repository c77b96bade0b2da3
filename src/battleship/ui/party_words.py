"""A party, and a game that is only watched, in sentences. They hold raw text, as in `words`."""

import math

from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.player.view import View
from battleship.protocol.outcome import Pause, Presence, Reason, Stage
from battleship.rules.shots import Sunk, named_ship
from battleship.ui import words
from battleship.ui.words import count, listed

RATES_FROM = 5
"""With this many rounds a party is a contest, and its table gives win rates."""
UNDER_WAY = (Stage.PLAYING, Stage.ENDING)
_Z = 1.96
_MOST_NAMED = 4
_MINUTES_TO_PLACE, _SECONDS_A_CALL = 1, 4
_TIES = "Equal wins go by the games between those players, and then by fewest shots to win."
_ABSENCES = {Presence.AWAY: "away", Presence.REMOVED: "removed"}


_PAUSES = {
    Pause.SUSPENDED: "the organiser's machine was asleep",
    Pause.CANNOT_SAVE: "the organiser's machine cannot save it",
    Pause.RESTARTED: "the organiser has started again, and is waiting for the players",
    Pause.LOST_EVERYBODY: "the organiser lost touch with everybody at once",
}


def paused(pause: Pause) -> str:
    return f"The party is paused, and no clock runs: {_PAUSES[pause]}."


def why_paused(pause: Pause) -> str:
    return f"{_PAUSES[pause].capitalize()}."


def awaited(standings: ev.Standings) -> str:
    """Those without whom no game can start, if there are any."""
    you = standings.you
    names = ["you"] * bool(you and you.awaited)
    names += [player.name for player in standings.players if player.awaited and player != you]
    return _some_of(names)


def away(standings: ev.Standings) -> str:
    names = [player.name for player in standings.players if player.presence is Presence.AWAY]
    return f"Away: {_some_of(names)}." * bool(names)


def _some_of(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return ", ".join(names)


def hold_up(standings: ev.Standings, seconds: float | None) -> str:
    """What keeps the party from going on, if anything. `seconds` is what is left of `ends_in`."""
    if standings.paused:
        return paused(standings.paused)
    if not (names := awaited(standings)):
        return ""
    ends = "" if seconds is None else f" Otherwise it ends in {minutes(seconds)}."
    return f"The party is waiting for {names} to be ready.{ends}"


class HoldUps:
    """For lines of output: says once that the party is paused, or whom it is waiting for."""

    def __init__(self) -> None:
        self._pause: Pause | None = None
        self._awaited: list[str] = []

    def news(self, event: Event) -> list[str]:
        if not isinstance(event, ev.Standings | ev.ForfeitClock):
            return []
        before, self._pause = self._pause, event.paused
        if event.paused is not before and (event.paused or not _is_over(event)):
            self._awaited = []
            return [paused(event.paused) if event.paused else "The party goes on."]
        if event.paused or not isinstance(event, ev.Standings):
            return []
        told, self._awaited = self._awaited, [p.name for p in event.players if p.awaited]
        return [hold_up(event, event.ends_in)] * bool(set(self._awaited) - set(told))


def _is_over(event: Event) -> bool:
    return isinstance(event, ev.Standings) and event.stage is Stage.OVER


def set_aside(standings: ev.Standings) -> str:
    """Why the order is not that of the wins, if it is not."""
    names = [player.name for player in standings.players if player.left]
    whose = f"Wins after a + are over {_some_of(names)}, who left early,"
    return f"{whose} and do not decide the order." * any(p.counted for p in standings.players)


def wins(player: ev.Standing) -> str:
    """Such as "2", or "1+1" if one of them is set aside."""
    counted, _ = _counted(player)
    return f"{counted}+{player.won - counted}" if player.counted else str(counted)


def shots_to_win(player: ev.Standing) -> str:
    """Over the wins that decide the order."""
    _, mean = _counted(player)
    return f"{mean:.1f}" if mean else ""


def _counted(player: ev.Standing) -> tuple[int, float | None]:
    return player.counted or (player.won, player.shots_to_win)


def present(standings: ev.Standings) -> list[ev.Standing]:
    return [player for player in standings.players if player.presence not in _ABSENCES]


def expected(standings: ev.Standings) -> int:
    """How many the next tournament would have. A first one waits for those who are away."""
    away = sum(player.presence is Presence.AWAY for player in standings.players)
    return len(present(standings)) + away * (standings.stage is Stage.GATHERING)


def doing(player: ev.Standing, standings: ev.Standings) -> str:
    """For the lobby."""
    if player.presence in _ABSENCES:
        return _ABSENCES[player.presence]
    if player.against:
        return f"playing {player.against}"
    if player.free:
        return "free"
    return "in the tournament" if standings.stage in UNDER_WAY else "plays tournaments only"


def record(player: ev.Standing) -> str:
    return f"{ordinal(player.place)}, won {player.won} of {player.won + player.lost}"


def minutes_needed(plan: ev.Arranged, players: int) -> float:
    """An estimate for people who play at a steady pace. docs/parties.md gives the method."""
    calls = plan.rules.size**2  # half of the squares, by each of the two
    game = _MINUTES_TO_PLACE + calls * _SECONDS_A_CALL / 60
    # With an odd number, one player sits out of each set of games.
    whole = game * plan.rounds * (players - 1 + players % 2)
    return min(whole, plan.minutes + game) if plan.minutes else whole


def length(plan: ev.Arranged, players: int) -> str:
    """Such as "6 games, about 25 min", or nothing if there are too few players."""
    if players < 2:
        return ""
    needed, games = minutes_needed(plan, players), plan.rounds * math.comb(players, 2)
    step = 1 if needed < 10 else 5
    hours, rest = divmod(step * round(needed / step), 60)
    span = " ".join([f"{hours:,} h"] * bool(hours) + [f"{rest} min"] * bool(rest))
    return f"{'up to ' * bool(plan.minutes)}{count(games, 'game')}, about {span}"


def terms(plan: ev.Arranged) -> str:
    limit = f", for {plan.minutes:g} min" if plan.minutes else ""
    return f"{count(plan.rounds, 'round')}{limit}, {plan.clock} s a move"


def parties(number: int) -> str:
    return f"{number:,} {'party' if number == 1 else 'parties'}"


def league(table: ev.League) -> list[str]:
    rows = (
        f"{row.name}: {row.won} won, {row.lost} lost, at {parties(row.parties)}."
        for row in table.players
    )
    return [f"The league, after {parties(table.parties)}:", *rows]


def challenge(event: ev.Challenged) -> str:
    series = f"a best of {event.best_of}" if event.best_of > 1 else "a game"
    who = (
        f"You challenge {event.opponent}"
        if event.by is Side.YOU
        else f"{event.opponent} challenges you"
    )
    return f"{who} to {series}, on {words.rules_in_full(event.rules)}."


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
    level = len({_counted(player)[0] for player in standings.players}) < len(standings.players)
    notes = _TIES * (level and standings.played > 0), set_aside(standings)
    return [heading, *rows, *filter(None, notes)]


def podium(standings: ev.Standings) -> str:
    first = [player.name for player in standings.players if player.place == 1]
    if not standings.played:
        return "The party is over, with no game played."
    return f"{listed(first)} {'wins' if len(first) == 1 else 'share'} the party."


def own_place(standings: ev.Standings) -> str:
    """For a player between games."""
    you, players = standings.you, standings.players
    if you and standings.stage is Stage.OVER and not you.won + you.lost:
        return "You are at a party, between tournaments."
    if standings.stage is Stage.GATHERING or you is None:
        return f"You are at a party, on {standings.rules.title}. It starts when the organiser says."
    place = (
        f"You are {ordinal(you.place)} of {len(players)}, with {you.won} won and {you.lost} lost."
    )
    if standings.next:
        return f"{place} Next you play {standings.next.name}."
    return place if standings.stage is Stage.OVER else f"{place} You have played all who are here."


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
        f"{wins(player)} won",
        f"{player.lost} lost",
        win_rate(player) if has_rates(standings) else "",
        f"{mean} shots to win" if (mean := shots_to_win(player)) else "",
        "left early" if player.left else "",
        f"cheated in {count(player.cheated, 'game')}" if player.cheated else "",
        _ABSENCES.get(player.presence, "") if standings.stage is not Stage.OVER else "",
        f"playing {player.against}" if player.against else "",
    ]
    return f"{player.place}. {player.name}: {', '.join(filter(None, facts))}."
