"""The referee's state as one player's events. Live play, resuming and replay all come this way."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import astuple
from typing import NamedTuple

from battleship.match.options import Options
from battleship.match.stored_match import StoredMatch
from battleship.player import events as ev
from battleship.player.events import Event, Score, Side
from battleship.protocol import series
from battleship.protocol.game import Game
from battleship.protocol.log import Entry
from battleship.protocol.messages import Chat, Replies, Start
from battleship.protocol.outcome import Reason, Result, Verdict
from battleship.protocol.record import Person, Record
from battleship.protocol.referee import Referee
from battleship.rules.fleet import Fleet, as_fleet
from battleship.rules.ruleset import MAX_SHIPS, Role
from battleship.rules.square import Square
from battleship.store.history import all_time, has_new_key, last_name


def side_of(role: Role, ours: Role) -> Side:
    return Side.YOU if role is ours else Side.OPPONENT


def score(referee: Referee, role: Role, games: int) -> Score:
    """After this many games."""
    wins = referee.wins(games)
    return Score(wins[role], wins[role.other])


def started(referee: Referee, game: Game, role: Role, *, hints: bool, placing: bool) -> ev.Started:
    before = _series(series.before(referee, game), game, role)
    return ev.Started(
        game.number, game.rules, score(referee, role, game.number - 1), hints, placing, before
    )


def match_over(over: ev.GameOver) -> Iterator[Event]:
    """If that game has decided its series."""
    if over.series and max(over.series.score) > over.series.best_of // 2:
        won = over.series.score.you > over.series.score.opponent
        yield ev.MatchOver(Side.YOU if won else Side.OPPONENT, over.series)


def _series(standing: series.SeriesScore | None, game: Game, role: Role) -> ev.Series | None:
    if standing is None:
        return None
    (best_of, since), wins = astuple(standing.start), standing.wins
    return ev.Series(best_of, game.number - since + 1, Score(wins[role], wins[role.other]))


class Narrator:
    """Tells one game to one player, each thing once, however far behind it starts."""

    def __init__(self, game: Game, role: Role, hinted: Container[Square] = ()) -> None:
        """`hinted` holds the squares that this player called on a hint."""
        self.game, self._role, self._hinted = game, role, hinted
        self._told: set[type] = set()
        self._shots = 0
        self._turn: tuple[int, Role | None, bool] | None = None

    def news(self, fleet: Fleet | None, shots: int | None = None) -> Iterator[Event]:
        """Whatever is untold, up to the end of play or this many shots."""
        game, role = self.game, self._role
        if fleet and self._untold(ev.FleetFixed):
            yield ev.FleetFixed(fleet)
        if role.other in game.ready and self._untold(ev.OpponentReady):
            yield ev.OpponentReady()
        if game.first and self._untold(ev.Opened):
            yield ev.Opened(side_of(game.first, role))
        for by, square, reply, opens_call in game.played[self._shots : shots]:
            self._shots += 1
            hinted = by is role and square in self._hinted
            yield ev.Landed(self._shots, side_of(by, role), square, reply, opens_call, hinted)

    def turn_has_changed(self) -> bool:
        """Since this was last asked: whose turn it is, or whether our call has gone."""
        game = self.game
        turn = len(game.played), game.caller, game.caller is self._role and game.call is not None
        before, self._turn = self._turn, turn
        return game.first is not None and turn != before

    def _untold(self, kind: type) -> bool:
        untold = kind not in self._told
        self._told.add(kind)
        return untold


def revealed(game: Game, role: Role) -> Fleet | None:
    """A cheat may reveal more ships than there are initials for."""
    reveal = game.reveals.get(role)
    return as_fleet(reveal.message.ships)[:MAX_SHIPS] if reveal else None


def game_over(
    match: Record, game: Game, result: Result, role: Role, record: str | None, opponent: str = ""
) -> ev.GameOver:
    names = {role: "you", role.other: opponent or match.heading.person(role.other).name}
    lie = result.lies.get(role.other) or result.lies.get(role)
    return ev.GameOver(
        game.number,
        side_of(result.winner, role) if result.winner else None,
        result.reason,
        result.verdict,
        revealed(game, role.other),
        score(match.referee, role, game.number),
        record,
        verdict_sentence(game, result, names, role),
        lie.offence if lie else None,
        _series(series.after(match.referee, game), game, role),
    )


class _Described(str):
    """Words of ours that stand for a player. Unlike a name, they may be given a capital."""


def attributed(match: Record, role: Role) -> str:
    """A player as a record may be said to show them. Only a signed name is stated as fact."""
    if name := match.signed_name(role):
        return f"{name} (the {role})"
    return _Described(f'the {role} (unproved name "{match.heading.person(role).name}")')


def verdict_sentence(
    game: Game, result: Result, names: Mapping[Role, str], reader: Role | None = None
) -> str:
    """Who won, how, and what the audit found."""
    name = names.__getitem__
    if result.winner is None:
        won = "Nobody wins"
    else:
        won = "You win" if result.winner is reader else f"{name(result.winner)} wins"
        if isinstance(name(result.winner), _Described):
            won = won[0].upper() + won[1:]
    if len(result.lies) == 2:
        lies = "; ".join(f"{name(role)} ({lie.text})" for role, lie in result.lies.items())
        return f"{won}, since both cheated: {lies}."
    for role, lie in result.lies.items():
        return f"{won}, since {name(role)} cheated ({lie.text})."

    if result.reason is Reason.SUNK and game.sunk:
        caller = game.sunk.other
        shots = len(game.grids[caller].replies)
        how = f" in {shots} shot{'s' * (shots != 1)}" if result.winner else ""
    elif len(game.resigned) == 2:
        how = ", as both resigned"
    else:
        how = f", as {name(next(iter(game.resigned)))} resigned"
    if result.verdict is Verdict.UNVERIFIED:
        silent = " and ".join(map(name, result.withheld))
        return f"{won}{how}, and the game is unverified: no fleet was revealed by {silent}."
    return f"{won}{how}, and the game is verified: nobody lied."


def chatted(entry: Entry, role: Role, *, earlier: bool = False) -> ev.Chatted:
    assert isinstance(entry.body.message, Chat)
    return ev.Chatted(side_of(entry.body.role, role), entry.body.message.text, earlier)


def _chat_of(referee: Referee, game: Game) -> Iterator[tuple[int, Entry]]:
    """Each line of that game, after the number of shots that came before it."""
    current, shots = referee.games[0].number, 0
    for entry in referee.logs.interleaved():
        message = entry.body.message
        if isinstance(message, Start):
            current = message.game
        elif isinstance(message, Replies) and message.game == game.number:
            shots += len(message.shots)
        elif isinstance(message, Chat) and current == game.number:
            yield shots, entry


class EarlierChat(NamedTuple):
    """A resumed match's chat, by where it goes among the shots of the newest game."""

    before: list[Event]
    among: list[tuple[int, Event]]
    """Each line with the number of shots that came before it."""
    after: list[Event]
    """Whatever has only now come is here too, so that it is seen."""


def earlier_chat(stored: StoredMatch) -> EarlierChat:
    game, new = stored.referee.game, {entry.stamp for entry in stored.applied}
    lines, chat = stored.logs.chat(), EarlierChat([], [], [])
    places = {e.stamp: n for n, e in _chat_of(stored.referee, game)} if game and lines else {}
    for entry in lines:
        body, is_new = entry.body, entry.stamp in new
        line = chatted(entry, stored.role, earlier=not is_new or bool(stored.adopted))
        hosts_entries = body.number if body.role is Role.HOST else body.seen
        if game is None or is_new:
            chat.after.append(line)
        elif hosts_entries < game.start.number:
            chat.before.append(line)
        elif (shots := places.get(entry.stamp, 0)) < len(game.played):
            chat.among.append((shots, line))
        else:
            chat.after.append(line)
    chat.among.sort(key=lambda placed: placed[0])
    return chat


def last_words(stored: StoredMatch, opponent: str) -> list[ev.Notice]:
    """The last three lines of the opponent's chat that have come to a match which is not shown."""
    theirs = (entry.body.message for entry in stored.applied if entry.body.role != stored.role)
    lines = [" ".join(said.text.split()) for said in theirs if isinstance(said, Chat)]
    return [ev.Notice(f"{opponent} had said: {line}") for line in lines[-3:]]


def renamed(before: Person, now: Person) -> ev.Renamed:
    how = (", a bot" if now.bot else ", in person") * (now.bot != before.bot)
    message = f"Your opponent now plays as {now.name}{how}."
    return ev.Renamed(message, who=Side.OPPONENT, name=now.name)


def lingering(them: Person) -> ev.Notice:
    return ev.Lingering(
        f"{them.name} is only here from last time, so anyone else who joins gets the seat."
    )


def introduction(
    stored: StoredMatch, them: Person, options: Options, resumed: bool, old_games: int
) -> Iterator[Event]:
    """Who the opponent is, and whatever is worth knowing before the match goes on."""
    key, solo = stored.heading.pairing.fingerprint(stored.role.other), options.solo is not None
    name, referee = options.known_as or stored.seat.name or options.name, stored.referee
    earlier = Score(*all_time(stored.home, stored.opponent_key, them.name, besides=stored.id))
    how = solo, old_games, options.friendly, options.nth
    scores = earlier, score(referee, stored.role, referee.count)
    yield ev.Connected(them.name, them.bot, resumed, stored.role, key, name, *how, *scores)
    if stored.journal.was_torn:
        yield ev.Notice("The last save was cut short, and dropped. Nothing sent is lost.")
    if stored.adopted:
        yield ev.Notice(
            f"Your journal was older than the match, as a backup is. {them.name} has handed back "
            "the moves that it lacked, each with your own signature. Nothing is lost."
        )
    if options.party:
        return  # where two may well have one name
    if resumed and not old_games and options.hosts_other(stored.role, referee.game):
        advice = " To give it up, quit, and host again with --new."
        news = f"Your match with {them.name} resumed on its own rules."
        news += advice * options.is_attended
        yield ev.OwnRules(news, game=referee.count)
    # Who they are comes last, since a screen that is short of room keeps the latest notice.
    recorded = last_name(stored.home, key)
    before = stored.journal.saved.opponent if resumed or solo else recorded
    if before and before != them.name:
        played = referee.game.played if resumed and referee.game else ()
        has_called = any(by is not stored.role for by, *_ in played)
        retold = " Their earlier calls are shown under the new name." * has_called
        yield ev.OfOpponent(f"{them.name} is the player who was called {before}.{retold}")
    if not _has_namesake(stored, them.name, key, is_known=bool(recorded)):
        return
    if before:
        yield ev.OfOpponent(f"You have also played another {them.name}, with a different key.")
    else:
        yield ev.OfOpponent(
            f"{them.name} has a new key ({key}), not the one you played before. "
            "It is another machine, or another person."
        )


def _has_namesake(stored: StoredMatch, name: str, key: str, *, is_known: bool) -> bool:
    """A record has the name that its match began with, and a bookmark the one taken since."""
    marks = stored.home.bookmarks(stored.role)
    keys = {mark.opponent_key for mark in marks if mark.opponent.casefold() == name.casefold()}
    only_others = bool(keys) and stored.opponent_key not in keys
    return has_new_key(stored.home, name, key) or (only_others and not is_known)


def retell(
    match: Record, game: Game, role: Role, record: str | None = None, hinted: Container[Square] = ()
) -> list[Event]:
    """One recorded game, as this role would have been told it, with the chat in its place."""
    heading, referee = match
    them, fleet = match.name(role.other), revealed(game, role)
    bot, key = heading.person(role.other).bot, heading.pairing.fingerprint(role.other)
    narrator = Narrator(game, role, hinted)
    told: list[Event] = [
        ev.Connected(them, bot, False, role, key, match.name(role)),
        started(referee, game, role, hints=False, placing=False),
        *narrator.news(fleet, 0),
    ]
    for shots, entry in _chat_of(referee, game):
        told += [*narrator.news(fleet, shots), chatted(entry, role)]
    told += narrator.news(fleet)
    if result := referee.result(game):
        accused_by_name = result.lies and match.signed_name(role.other) is None
        them = attributed(match, role.other) if accused_by_name else them
        over = game_over(match, game, result, role, record, them)
        told += [over, *match_over(over)]
    return told
