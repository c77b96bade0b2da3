"""Events and rules in short sentences. They hold raw text: make them `printable` to show them."""

from battleship.player import events as ev
from battleship.player.events import Event, LinkState, Side
from battleship.player.view import View
from battleship.rules.ruleset import First, Role, Rules, Turns
from battleship.rules.shots import Miss, Sunk
from battleship.ui.text import count, listed, percent


def sentence(event: Event, view: View) -> str | None:
    """What happened, with no word on what to type or press. The view has applied the event."""
    them = view.opponent
    match event:
        case ev.Dialing():
            return f"Connecting to {event.address}."
        case ev.Connected():
            who = f"{them}, a bot" if event.bot else them
            return f"Resumed your match with {who}." if event.resumed else f"Playing {who}."
        case ev.Offered(accepting=True):
            return "You accept."
        case ev.Offered():
            who = "You offer" if event.by is Side.YOU else f"{them} offers"
            what = "a rematch" if event.game > 1 else "a game"
            return f"{who} {what}: {event.rules}. {who_starts(event.rules, view.role, them)}"
        case ev.Declined():
            who = "You" if event.by is Side.YOU else them
            return f"{who} declined" + (f": {event.reason}" if event.reason else ".")
        case ev.Started():
            return f"Game {event.game}: {event.rules}."
        case ev.OpponentReady():
            return f"{them} is ready."
        case ev.Opened():
            toss = "won the toss and " if view.rules.first is First.COIN else ""
            if event.first is Side.YOU:
                return f"You {toss}call first."
            return f"{them} {toss}calls first."
        case ev.Landed():
            return _shot(event, view)
        case ev.Hinted():
            return f"Hint: {event.square}, {percent(event.chance)} to hit. {event.message}"
        case ev.Chatted() if not event.earlier:
            return (
                f"You say: {event.text}" if event.by is Side.YOU else f"{them} says: {event.text}"
            )
        case ev.LinkChanged(state=LinkState.RESTORED):
            return f"{them} is back."
        case ev.LinkChanged(state=LinkState.LEFT):
            waiting = " The game is saved; waiting for them to come back."
            return f"{them} has left." + (waiting if view.phase.in_game else "")
        case ev.LinkChanged():
            return f"{silence(them, event.silent_for)} Nothing is lost; waiting for the link."
        case (
            ev.Rejected() | ev.GameOver() | ev.Notice() | ev.Failed() | ev.CodeNeeded() | ev.Ended()
        ):
            return event.message or None
    return None


def nearby(game: ev.NearbyGame) -> str:
    if game.resumes:
        return "resume your match"
    return f"private; {game.rules}" if game.private else game.rules


def silence(name: str, seconds: float) -> str:
    if seconds < 3:
        return f"Lost touch with {name}."
    span = f"{seconds:.0f} s" if seconds < 120 else f"{seconds // 60:.0f} min"
    return f"No word from {name} for {span}."


def _shot(shot: ev.Landed, view: View) -> str:
    square, reply = shot.square, shot.reply
    if shot.by is Side.YOU:
        result = f"sunk, a ship of length {reply.length}" if isinstance(reply, Sunk) else reply
        return f"You call {square}: {result}."
    ship = view.own_ship(square)
    if isinstance(reply, Miss) or ship is None:
        return f"{view.opponent} calls {square}: {reply}."
    verb = "sunk" if isinstance(reply, Sunk) else "hit"
    return f"{view.opponent} calls {square}: {verb}, your {ship.name}."


def who_starts(rules: Rules, role: Role, opponent: str) -> str:
    if rules.first is First.COIN:
        return "A coin decides who starts."
    return "You start." if rules.first.value == role.value else f"{opponent} starts."


def explain_rules(rules: Rules) -> list[str]:
    """The whole game under these rules, for someone who has never played."""
    turn = {
        Turns.ALTERNATE: "Take turns to call one square, after a hit too.",
        Turns.AGAIN: "Take turns to call one square. A hit earns another call.",
        Turns.SALVO: "Each turn is a salvo: one square for each of your ships still afloat.",
    }
    lines = [
        f"Each player hides {count(len(rules.ships), 'ship')} (lengths {listed(rules.ships)}) "
        f"on a {rules.size} by {rules.size} grid.",
        "Ships may touch." if rules.touching else "Ships may not touch, even at a corner.",
        turn[rules.turns],
        "The reply is miss, hit, or sunk with the ship's length. Sink every ship to win.",
    ]
    if rules.timer:
        lines.append(f"After {rules.timer} s, your program calls a square for you.")
    if rules.hints:
        lines.append("Both players may ask for hints.")
    return lines


def tally(view: View, side: Side) -> str:
    """One side's shooting: "41 shots, 17 hits (41%)"."""
    grid = view.grids[side]
    shots, hits = len(grid.replies), len(grid.hits)
    rate = f" ({hits / shots:.0%})" if shots else ""
    return f"{count(shots, 'shot')}, {count(hits, 'hit')}{rate}"
