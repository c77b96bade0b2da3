"""Events and rules in short sentences. They hold raw text: make them `printable` to show them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from battleship.coach.words import of_hint
from battleship.figures import count as count
from battleship.figures import percent as percent
from battleship.player import events as ev
from battleship.player.events import Event, LinkState, Side
from battleship.player.view import View
from battleship.rules.fleet import ship_names
from battleship.rules.ruleset import First, Role, Rules, Turns
from battleship.rules.shots import Miss, ShotGrid, Sunk, named_ship
from battleship.ui.houserules import HOUSE_RULES

QUICK = "For a short game on a small grid, host with --rules quick."
UNDELIVERED = " (not delivered yet, as they are away)"
WATCHED = "Others may watch, and read all the chat of this match."


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items)) or "none"


def sentence(event: Event, view: View) -> str | None:
    """What happened, with no word on what to type or press. The view has applied the event."""
    them = view.opponent
    match event:
        case ev.Dialing():
            return f"Connecting to {event.address}."
        case ev.Connected():
            who = f"{them}, a bot" if event.bot else them
            met = f"Resumed your match with {who}." if event.resumed else f"Playing {who}."
            met = f"Back in touch with {who}." if event.old_games else met
            return f"{met} {all_time(view)}" if any(view.all_time) else met
        case ev.Offered(accepting=True):
            return "You accept."
        case ev.Offered():
            return offer_in_full(event, view)
        case ev.Declined():
            who = "You" if event.by is Side.YOU else them
            return f"{who} declined" + (f": {event.reason}" if event.reason else ".")
        case ev.Started():
            return f"{series_dropped(view)}{game_title(view)}: {rules_in_full(event.rules)}."
        case ev.MatchOver():
            who = "You win" if event.winner is Side.YOU else f"{them} wins"
            high, low = sorted(event.series.score, reverse=True)
            return f"{who} the best of {event.series.best_of}, {high} to {low}."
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
            return of_hint(event.square, event.chance, event.message)
        case ev.Chatted(by=Side.YOU, earlier=False):
            return f"You say{UNDELIVERED * view.apart}: {event.text}"
        case ev.Chatted(earlier=False):
            return f"{them} says: {event.text}"
        case ev.Auditing() if view.link is not LinkState.RESTORED:
            return f"The game is over. Its verdict waits for {them}."
        case ev.LinkChanged() if view.ready is not None:
            return None  # at a party the link is to the organiser, who says where the opponent is
        case ev.LinkChanged(state=LinkState.RESTORED):
            return f"Back in touch with {them}."
        case ev.LinkChanged(state=LinkState.LEFT):
            waiting = " The game is saved; waiting for them to come back."
            return f"{them} has left." + (waiting if view.phase.in_game else "")
        case ev.LinkChanged():
            waiting = "The game is saved; waiting" if view.phase.in_game else "Waiting"
            return f"{silence(them, event.silent_for)} {waiting} for the link."
        case (
            ev.Rejected() | ev.GameOver() | ev.Notice() | ev.Failed() | ev.CodeNeeded() | ev.Ended()
        ):
            return event.message or None
    return None


def all_time(view: View) -> str:
    return f"All time: you {view.all_time.you}, {view.opponent} {view.all_time.opponent}."


def game_title(view: View) -> str:
    """Such as "Game 2", or in a series "Game 2, best of 5" or "Game 3, the decider".

    A game in a tournament goes by its place among the player's games there.
    """
    series = view.series_before
    if view.nth:
        return f"Party game {view.nth}"
    if series is None:
        return f"Game {view.game}"
    which = "the decider" if series.is_decider else f"best of {series.best_of}"
    return f"Game {series.game}, {which}"


def offered_game(offer: ev.Offered, view: View) -> str:
    if view.series and view.series.best_of == offer.best_of and not view.match_over:
        return "the next game"
    if offer.best_of > 1:
        return f"a best of {offer.best_of}"
    return "a rematch" if offer.game > 1 else "a game"


def terms(offer: ev.Offered, view: View) -> str:
    starts = who_starts(offer.rules, view.role, view.opponent)
    return f"{offered_game(offer, view)}: {rules_in_full(offer.rules)}. {starts}"


def offer_in_full(offer: ev.Offered, view: View) -> str:
    """What is offered, and all that it changes."""
    who = "You offer" if offer.by is Side.YOU else f"{view.opponent} offers"
    changed = changes(offer, view)
    parts = (
        f"{who} {terms(offer, view)}",
        f"Changes: {listed(changed)}." * bool(changed),
        series_lost(offer.best_of, view),
        WATCHED * offer.watchers,
        f"It waits, as {view.opponent} is away." * (offer.by is Side.YOU and view.apart),
    )
    return " ".join(filter(None, parts))


def changes(offer: ev.Offered, view: View) -> list[str]:
    """Each rule that differs from the former terms. Who starts is said in any case."""
    rules, best_of = view.former_terms or (offer.rules, offer.best_of)
    before = asdict(rules) | {"best_of": best_of}
    return [
        f"{HOUSE_RULES[name].label.lower()} ({HOUSE_RULES[name].shown(value)})"
        for name, value in (asdict(offer.rules) | {"best_of": offer.best_of}).items()
        if name != "first" and value != before[name]
    ]


def series_lost(best_of: int, view: View) -> str:
    """The warning, if a game at this length of series would end an undecided one."""
    series = view.series
    if series is None or view.match_over or series.best_of == best_of:
        return ""
    return _ends(series, view)


def series_dropped(view: View) -> str:
    """The same, once that game has been agreed, as a bot may have done. It leads a sentence."""
    series = view.series_dropped
    return f"Other terms were agreed. {_ends(series, view)} " if series else ""


def _ends(series: ev.Series, view: View) -> str:
    you, them = series.score
    leads = "you lead" if you > them else f"{view.opponent} leads"
    score = f"{max(you, them)}-{min(you, them)}"
    standing = f"at {score}" if you == them else f"though {leads} {score}"
    return f"This ends the best of {series.best_of} with no winner, {standing}."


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
    mine, reply = shot.by is Side.YOU, shot.reply
    call = f"You call {shot.square}" if mine else f"{view.opponent} calls {shot.square}"
    if isinstance(reply, Sunk):
        news = (sinking(shot, view), last_ship(shot, view))
        return " ".join(filter(None, (f"{call}: sunk, length {reply.length}.", *news)))
    if mine and (named := named_ship(view.rules, reply)):
        return f"{call}: {reply}, their {named.name}."
    ship = None if mine or isinstance(reply, Miss) else view.own_ship(shot.square)
    return f"{call}: {reply}, your {ship.name}." if ship else f"{call}: {reply}."


def call_of(shot: ev.Landed, view: View) -> list[ev.Landed]:
    """The shots of its call so far: several in a salvo, and else itself alone."""
    shots = []
    for earlier in reversed(view.shots):
        if earlier.number <= shot.number:
            shots.append(earlier)
            if earlier.opens_call:
                break
    return shots[::-1]


def salvo(shots: Sequence[ev.Landed], view: View) -> str:
    """A whole salvo as one sentence, with what matters most at its start."""
    mine = shots[0].by is Side.YOU
    parts = [
        f"sank {'their' if mine else 'your'} {sunk_ship(s, s.reply.length, view)} at {s.square}"
        for s in shots
        if isinstance(s.reply, Sunk)
    ]
    others: dict[str, list[str]] = {}
    for shot in sorted(shots, key=lambda shot: isinstance(shot.reply, Miss)):
        if not isinstance(shot.reply, Sunk):
            named = named_ship(view.rules, shot.reply) if mine else None
            verb = "missed" if isinstance(shot.reply, Miss) else "hit"
            what = f"hit their {named.name} at" if named else verb
            others.setdefault(what, []).append(str(shot.square))
    parts += [f"{what} {' '.join(squares)}" for what, squares in others.items()]
    whose = "Your" if mine else f"{view.opponent}'s"
    # A salvo that leaves one ship may go on to sink it.
    sinkings = [s for s in shots if isinstance(s.reply, Sunk)]
    warning = last_ship(sinkings[-1], view) if sinkings else None
    return " ".join(filter(None, (f"{whose} salvo: {'; '.join(parts)}.", warning)))


def sinking(shot: ev.Landed, view: View) -> str | None:
    """The announcement of a shot that sank a ship: "You sank Bob's destroyer!"."""
    if not isinstance(shot.reply, Sunk):
        return None
    if shot.by is Side.YOU:
        return f"You sank {view.opponent}'s {sunk_ship(shot, shot.reply.length, view)}!"
    return f"{view.opponent} sank your {sunk_ship(shot, shot.reply.length, view)}!"


def sunk_ship(shot: ev.Landed, length: int, view: View) -> str:
    """What to call the ship that this shot sank, saying no more than the player can know."""
    if shot.by is Side.OPPONENT:
        own = view.own_ship(shot.square)
        return own.name if own else f"ship of length {length}"
    if named := named_ship(view.rules, shot.reply):
        return named.name
    lengths = view.rules.ships
    names = [n.name for n, its in zip(ship_names(lengths), lengths, strict=True) if its == length]
    place = _sunk_by(shot, view).count(length)
    if len(names) == 1:
        return names[0]
    if len(names) == 2:
        return " or ".join(names) if place == 1 else f"other ship of length {length}"
    return f"{'last ' if place == len(names) else ''}ship of length {length}"


def last_ship(shot: ev.Landed, view: View) -> str | None:
    """The warning that this shot has left a fleet with one ship afloat."""
    if not isinstance(shot.reply, Sunk) or len(view.rules.ships) - len(_sunk_by(shot, view)) != 1:
        return None
    if shot.by is Side.YOU:
        return f"{view.opponent} is down to one last ship."
    return "You are down to your last ship."


def _sunk_by(shot: ev.Landed, view: View) -> list[int]:
    """The lengths that its caller had sunk once it landed, whatever has landed since."""
    return [
        earlier.reply.length
        for earlier in view.shots
        if earlier.by is shot.by
        and earlier.number <= shot.number
        and isinstance(earlier.reply, Sunk)
    ]


def rules_in_full(rules: Rules) -> str:
    """Spelt out, after the name of the preset that they are, but for a timer or hints."""
    bare = replace(rules, timer=None, hints=False)
    details = str(rules).removeprefix("classic rules; ")
    return f"{bare.title} ({details})" if bare.preset and not bare.is_classic else str(rules)


def who_starts(rules: Rules, role: Role, opponent: str) -> str:
    if rules.first is First.COIN:
        return "A coin decides who starts."
    return "You start." if rules.first.value == role.value else f"{opponent} starts."


def explain_rules(rules: Rules) -> list[str]:
    """The whole game under these rules, for someone who has never played."""
    turn = {
        Turns.ALTERNATE: "Take turns to call one square. A hit earns no extra call.",
        Turns.AGAIN: "Take turns to call one square. A hit earns another call.",
        Turns.SALVO: "Each turn is a salvo: one square for each of your ships still afloat.",
    }
    lines = [
        f"Each player hides {count(len(rules.ships), 'ship')} (of length {listed(rules.ships)}) "
        f"on a grid of {rules.size} by {rules.size}.",
        "Ships may touch." if rules.touching else "Ships may not touch, even at a corner.",
        turn[rules.turns],
        "The reply is miss, hit, or sunk with the ship's length. Sink every ship to win.",
    ]
    for name, value in asdict(rules).items():
        if value and (explained := HOUSE_RULES[name].explained):
            lines.append(explained.format(value))
    return lines


def tally(view: View, side: Side) -> str:
    """One side's shooting: "41 shots, 17 hits (41%)"."""
    grid = view.grids[side]
    shots, hits = len(grid.replies), len(grid.hits)
    rate = f" ({accuracy(grid)})" if shots else ""
    return f"{count(shots, 'shot')}, {count(hits, 'hit')}{rate}"


def accuracy(grid: ShotGrid) -> str:
    """A half goes up, as on the page."""
    return f"{int(100 * len(grid.hits) / len(grid.replies) + 0.5)}%"
